"""How the mean square of a function of a few coordinates is shared among the degrees."""

import math
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigvalsh_tridiagonal

from numerics.spectra.sphere import orthonormal, recurrence_link
from numerics.targets import CoordinateTarget

MOST_ON_CUBE, MOST_ON_SPHERE = 21, 10  # coordinates that the function uses
_MOST_POINTS, _MOST_NODES = 2**21, 256
ROUNDING = 1e-26  # of the mean square: an energy below it is the square of a rounding error


class Energies(NamedTuple):
    """The mean square within each degree from 0, and last within all the higher ones."""

    values: np.ndarray
    errors: np.ndarray  # estimates
    mean: float

    @property
    def mean_square(self) -> float:
        return float(self.values.sum())

    def resolved(self) -> np.ndarray:
        """By degree, with 0 for those that are not clear of their errors."""
        return np.where(self.values > 2 * self.errors, self.values, 0.0)[:-1]

    @property
    def are_known(self) -> bool:
        """Whether they are good to 5% of the mean square in all."""
        return bool(self.errors.sum() <= 0.05 * self.mean_square)


_UNKNOWN = Energies(np.array([0.0, 1]), np.full(2, np.inf), math.nan)


@lru_cache(4)
def cube_energies(target: CoordinateTarget, dim: int) -> Energies:
    """By the Walsh-Hadamard transform of its values at the corners, which is exact."""
    target.require_coordinates(dim)
    if (count := len(target.columns)) > MOST_ON_CUBE:
        return _UNKNOWN
    terms = target.at(np.ix_(*[[1.0, -1.0]] * count)).ravel()
    for _ in range(count):
        first, second = terms.reshape(2, -1)
        terms = np.column_stack([first + second, first - second]).ravel() / 2
    values = np.bincount(np.bitwise_count(np.arange(len(terms))), terms**2, count + 2)
    return _without_rounding(values, np.zeros(count + 2), terms[0])


@lru_cache(4)
def sphere_energies(target: CoordinateTarget, dim: int) -> Energies:
    """By Gauss's rule in each coordinate. The errors are the change from a coarser rule."""
    target.require_coordinates(dim)
    if target.turned:
        try:
            return sphere_energies(target.turned, dim)
        except ValueError as error:
            raise ValueError(f"{error}, in axes that lie along its linear forms") from None
    if (count := len(target.columns)) > MOST_ON_SPHERE:
        return _UNKNOWN
    # An even number of nodes has none at 0, where a formula such as x1/abs(x1) is undefined.
    nodes = min(_MOST_NODES, 2 * int(_MOST_POINTS ** (1 / count) / 2))
    fine, mean = _on_sphere(target, dim, nodes)
    coarse, _ = _on_sphere(target, dim, min(nodes - 2, 2 * round(3 * nodes / 8)))
    shared = len(coarse) - 1
    # What only the finer rule resolves may be misplaced, and is all in doubt.
    errors = np.r_[abs(fine[:shared] - coarse[:shared]), fine[shared:]]
    errors[-1] += abs(fine[shared:].sum() - coarse[-1])
    return _without_rounding(fine, errors, mean)


def _without_rounding(values: np.ndarray, errors: np.ndarray, mean: float) -> Energies:
    return Energies(np.where(values > ROUNDING * values.sum(), values, 0.0), errors, float(mean))


def _on_sphere(target: CoordinateTarget, dim: int, size: int) -> tuple[np.ndarray, float]:
    """The energies and the mean, by a transform of one coordinate at a time, from the last.

    A point is (t, sqrt(1 - t^2) z), with z uniform on a sphere of one dimension less. A harmonic
    of degree m in z gives one of each degree from m up, when it is multiplied by (1 - t^2)^(m/2)
    and a Gegenbauer polynomial in t of dimension dim + 2m.
    """
    dims = range(dim, dim - len(target.columns), -1)
    rules = [_gauss(inner, size) for inner in dims]
    coordinates, radius = [], np.ones(())
    for t in np.ix_(*(nodes for nodes, _ in rules)):
        coordinates.append(radius * t)
        radius = radius * np.sqrt(1 - t**2)
    weights = math.prod(np.ix_(*(roots for _, roots in rules)))
    values = target.at(coordinates) * weights
    terms = values.reshape(-1, 1, 1)  # by the nodes still to do, the degree so far, and the rest
    for inner, (t, roots) in zip(dims[::-1], rules[::-1], strict=True):
        terms = terms.reshape(-1, len(t), *terms.shape[1:])
        done = np.zeros_like(terms)
        for m in range(terms.shape[2]):
            start = roots * (1 - t**2) ** (m / 2)
            basis = orthonormal(t, inner + 2 * m, start / np.linalg.norm(start))
            done[:, m:, m] = np.array(list(islice(basis, len(t) - m))) @ terms[:, :, m]
        terms = done.reshape(len(done), len(t), -1)
    energies, mean_square = np.square(terms[0]).sum(axis=1), np.square(values).sum()
    rest = mean_square - energies.sum()
    return np.append(energies, rest if rest > 1e-13 * mean_square else 0.0), terms[0, 0, 0]


def _gauss(dim: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Nodes for one coordinate of a uniform unit vector of R^dim, and their weights' roots."""
    if dim == 1:
        return np.array([1.0, -1.0]), np.full(2, 0.5**0.5)
    links = [recurrence_link(dim, k) for k in range(1, size)]
    nodes = eigvalsh_tridiagonal(np.zeros(size), links)
    polynomials = np.array(list(islice(orthonormal(nodes, dim, np.ones(size)), size)))
    return nodes, 1 / np.linalg.norm(polynomials, axis=0)
