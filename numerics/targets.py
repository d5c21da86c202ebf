"""Target functions: the sawtooth, the parities of the hypercube, any function of a few coordinates.

Values are computed with operators alone, so NumPy arrays give arrays and tensors stay tensors on
their device. Fourier coefficients are c_k = mean of f(theta) exp(-i k theta), as NumPy arrays.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import pi
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from numerics.arguments import require_choice, require_integer

EMBEDDINGS = ("reflection", "periodic")
# Each tent doubles the rounding error of its input: at this depth a float64 value keeps 3 digits.
MAX_SAWTOOTH_DEPTH = 40
# The sawtooth's energy beyond its j-th harmonic is under 1/(6 j^3) of its variance: 3e-13 here.
_HARMONICS = 8192
MAX_VALUE = 1e50  # of a function of coordinates: a standard error takes its fourth power


def sawtooth(z: Any, depth: int) -> Any:
    """g_L on [0, 1]: the tent map 2 relu(z) - 4 relu(z - 1/2), applied `depth` times."""
    for _ in range(depth):
        z = (z + abs(z)) - 2 * ((z - 0.5) + abs(z - 0.5))
    return z


def unit_interval(theta: Any, embedding: str = "reflection") -> Any:
    """The z in [0, 1] at which a function on that interval is read for the angle theta.

    `reflection` is the paper's: z = theta / pi up to theta = pi, and then back again.
    `periodic` is z = theta / (2 pi).
    """
    require_choice(embedding, "the embedding", EMBEDDINGS)
    turn = theta / (2 * pi) % 1
    return turn if embedding == "periodic" else 1 - abs(1 - 2 * turn)


class CircleTarget(ABC):
    """A real function on the circle, with its Fourier series."""

    decay: float | None = None  # p where |c_k| is known to fall as k^-p: 1 at a jump, 2 at a kink
    trusted_up_to: int | None = None  # for samples: the highest frequency that they determine
    warnings: tuple[str, ...] = ()  # what whoever supplied the target should be told

    @abstractmethod
    def __call__(self, theta: Any) -> Any:
        """The values at these angles, in radians."""

    @abstractmethod
    def coefficients(self, frequencies: ArrayLike) -> NDArray[np.complex128]:
        """c_k at these integers, of either sign."""

    @property
    @abstractmethod
    def frequencies(self) -> NDArray[np.int64]:
        """The k >= 0 that carry the energy, in order from 0. A sum may skip all others."""

    @property
    @abstractmethod
    def mean_square(self) -> float:
        """The mean of f^2 over the circle: the energy of the whole series."""

    def energies(self) -> NDArray[np.float64]:
        """|c_k|^2 + |c_-k|^2 at each of `frequencies`, and |c_0|^2 at 0."""
        return np.where(self.frequencies == 0, 1, 2) * abs(self.coefficients(self.frequencies)) ** 2

    def unlisted_power(self) -> float:
        """What the series leaves of the mean square: frequencies past its reach, and its error."""
        unlisted = self.mean_square - float(self.energies().sum())
        return unlisted if abs(unlisted) > 64 * np.finfo(float).eps * self.mean_square else 0.0

    def errors(self) -> NDArray[np.float64]:
        """How far the coefficient at each of `frequencies` may be off."""
        return np.zeros(len(self.frequencies))

    def dominant_frequency(self) -> int:
        """The smallest k >= 1 that maximises |c_k|. Sizes that agree within their errors tie."""
        if len(self.frequencies) == 1:
            return 1
        sizes, errors = abs(self.coefficients(self.frequencies[1:])), self.errors()[1:]
        return int(self.frequencies[1:][np.argmax(sizes + errors >= (sizes - errors).max())])


@dataclass(frozen=True)
class Sawtooth(CircleTarget):
    """g_L on the circle: a triangle wave between 0 and 1, with `fundamental` periods.

    >>> Sawtooth(6).fundamental, Sawtooth(6, embedding="periodic").fundamental
    (64, 32)
    """

    depth: int
    embedding: str = "reflection"
    decay = 2

    def __post_init__(self) -> None:
        require_choice(self.embedding, "the embedding", EMBEDDINGS)
        require_integer(self.depth, "the sawtooth's depth", 1, MAX_SAWTOOTH_DEPTH)

    @property
    def fundamental(self) -> int:
        return 2 ** int(self.depth if self.embedding == "reflection" else self.depth - 1)

    def __call__(self, theta: Any) -> Any:
        return sawtooth(unit_interval(theta, self.embedding), self.depth)

    def coefficients(self, frequencies: ArrayLike) -> NDArray[np.complex128]:
        k = np.asarray(frequencies)
        odd_harmonic = k % (2 * self.fundamental) == self.fundamental
        values = np.where(k == 0, 0.5 + 0j, 0)
        values[odd_harmonic] = -2 / (pi * k[odd_harmonic] / self.fundamental) ** 2
        return values

    @property
    def frequencies(self) -> NDArray[np.int64]:
        return self.fundamental * np.r_[0, 1:_HARMONICS:2]

    @property
    def mean_square(self) -> float:
        return 1 / 3


@dataclass(frozen=True)
class Parity:
    """The product of the first `order` coordinates of a row of signs.

    It is one Walsh character, so all of its energy, which is 1, lies at the degree `order`.
    """

    order: int

    def __post_init__(self) -> None:
        require_integer(self.order, "a parity's order", 1)

    def require_coordinates(self, dim: int) -> None:
        if dim < (k := self.order):
            raise ValueError(f"dim must be larger: parity({k}) needs {k} coordinates, not {dim}")

    def __call__(self, x: Any) -> Any:
        self.require_coordinates(x.shape[-1])
        return x[..., : self.order].prod(-1)


@dataclass(frozen=True)
class CoordinateTarget:
    """A function of some `columns` of a point. It gets one NumPy array for each; they broadcast.

    `turned`, if there is one, is the same function after a rotation that leaves it fewer columns.

    >>> CoordinateTarget(lambda x: x[0] * x[1], columns=(0, 2))(np.array([[2.0, 5, 3]])).tolist()
    [6.0]
    """

    function: Callable[[Sequence[NDArray]], NDArray]
    columns: tuple[int, ...]
    turned: "CoordinateTarget | None" = None

    def require_coordinates(self, dim: int) -> None:
        if dim < (last := max(self.columns) + 1):
            raise ValueError(f"dim must be larger: the target uses x{last}, and dim is {dim}")

    def __call__(self, x: NDArray) -> NDArray:
        self.require_coordinates(x.shape[-1])
        return self.at([x[..., column] for column in self.columns])

    def at(self, coordinates: Sequence[NDArray]) -> NDArray:
        """The values where its own coordinates are these."""
        with np.errstate(all="ignore"):
            values, *spread = np.broadcast_arrays(self.function(coordinates), *coordinates)
        if (bad := ~(abs(values) <= MAX_VALUE)).any():
            pairs = zip(self.columns, spread, strict=True)
            place = ", ".join(f"x{column + 1} = {x[bad][0]:.4g}" for column, x in pairs)
            raise ValueError(
                f"the target must be a real number up to {MAX_VALUE:g}, and is "
                f"{values[bad][0]:.3g} at {place}"
            )
        return values


Target = CircleTarget | Parity | CoordinateTarget
