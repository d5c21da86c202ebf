"""The spectrum of a kernel on given rows: the eigenvalues of K/n, and what they tell."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from numerics.arguments import require_integer
from numerics.devices import device_for
from numerics.kernels import Kernel, as_kernel
from numerics.memory import require_memory
from numerics.spectra.krylov import Eigenpairs, leading_eigenpairs
from numerics.spectra.spectrum import EPSILON
from numerics.tensors import point_tensor, real_tensor

MAX_ROWS = 100_000
MOST_DENSE = 4_096  # up to this many rows every eigenvalue is found
MOST_LEADING = 300  # and past it, at most this many
RESOLVED = 0.25
_USUAL_LEADING = 100
_INDEFINITE = 1e-5  # of the largest eigenvalue: beyond the rounding of a kernel in float32
_FEWEST_FITTED = 8
_SPLITS, _MOST_HALVED = 12, 400


class DecayFit(NamedTuple):
    """The least-squares law `constant * rank**exponent`, over the ranks `first` to `last`.

    It describes those ranks and is no law of the kernel. No eigenvalue there is further from it
    than the factor `misfit`.
    """

    exponent: float
    constant: float
    first: int
    last: int
    misfit: float


@dataclass(frozen=True, eq=False)
class GramSpectrum:
    """The eigenvalues of K/n from the largest: all of them, or for many rows the leading ones.

    `errors` are of the computation. `doubts` estimate how far, as a share, each value may be from
    the eigenvalue of the same rank for the distribution that the rows were drawn from.
    `effective_rank` is the squared sum of all the eigenvalues over the sum of their squares.
    With labels y, `label_shares` split their mean square among the eigenvectors, and `alignment` is
    the cosine between the matrices K and y y'.
    """

    values: np.ndarray
    errors: np.ndarray
    doubts: np.ndarray
    trace: float
    effective_rank: float
    label_shares: np.ndarray | None
    alignment: float | None

    @property
    def resolved(self) -> int:
        """How many of the first eigenvalues should be within 25% of the distribution's."""
        return int(np.append(self.doubts <= RESOLVED, False).argmin())

    @property
    def decay(self) -> DecayFit | None:
        """Over the resolved ranks, without the first, which is mostly the kernel's mean."""
        ranks = np.arange(2, self.resolved + 1)
        if len(ranks) < _FEWEST_FITTED:
            return None
        heights = np.log(self.values[ranks - 1])
        line = np.polyfit(np.log(ranks), heights, 1, w=ranks**-0.5)  # each octave counts alike
        misfit = np.exp(abs(heights - np.polyval(line, np.log(ranks))).max())
        return DecayFit(float(line[0]), float(np.exp(line[1])), 2, int(ranks[-1]), float(misfit))


def gram_spectrum(
    kernel: Any,
    x: Any,
    y: Any = None,
    *,
    leading: int = _USUAL_LEADING,
    device: str | torch.device | None = None,
) -> GramSpectrum:
    """Of a `Kernel` or a callable on the rows of `x`, as they are, with the labels `y` if given.

    Past 4,096 rows only the `leading` eigenvalues are found, in bounded memory.

    >>> gram_spectrum(lambda x, y: x @ y.T, [[2.0, 0], [0, 1]]).values.tolist()
    [2.0, 0.5]
    """
    kernel, rows = as_kernel(kernel), point_tensor(x, "x").to(device_for(x, requested=device))
    require_integer(len(rows), "the number of rows", 1, MAX_ROWS)
    labels = None if y is None else unit_labels(y, rows)[0]
    with torch.no_grad():
        if len(rows) <= MOST_DENSE:
            pairs, count = all_eigenpairs(kernel, rows, labels), len(rows)
        else:
            require_integer(leading, f"past {MOST_DENSE:,} rows the count", 1, MOST_LEADING)
            pairs, count = leading_eigenpairs(kernel, rows, labels, leading), leading
    values, errors = pairs.values.cpu().numpy(), pairs.errors[:count].cpu().numpy()
    errors = errors + negative_part(values)
    _require_in_range(pairs)
    vectors, shares, alignment = pairs.vectors[:, :count], None, None
    if labels is not None:
        shares = (vectors.T @ labels).square().sum(dim=1).cpu().numpy()
        # y y' and y'y have the same norm.
        alignment = pairs.labels_form / pairs.squares**0.5 / float((labels.T @ labels).norm())
    doubts = _doubts(pairs, errors)
    rank = pairs.trace**2 / pairs.squares
    return GramSpectrum(values[:count], errors, doubts, pairs.trace, rank, shares, alignment)


def unit_labels(y: Any, rows: Tensor) -> tuple[Tensor, float]:
    """The labels as a matrix of norm 1 beside the rows, and their mean square."""
    labels = real_tensor(y, "y").to(rows.device)
    if labels.ndim not in (1, 2) or len(labels) != len(rows) or not labels.numel():
        raise ValueError(f"y must have a label for each of {len(rows):,} rows, not {labels.shape}")
    if not (largest := float(labels.abs().max())):
        raise ValueError("the labels must not all be zero")
    labels = labels.reshape(len(rows), -1) / largest
    norm = float(labels.norm())
    return labels / norm, largest * largest * norm**2 / len(rows)


def all_eigenpairs(kernel: Kernel, x: Tensor, y: Tensor | None = None) -> Eigenpairs:
    n = len(x)
    require_memory(40 * n * n, f"an eigendecomposition for {n:,} rows", "use fewer", x.device)
    gram = kernel(x) / n
    values, vectors = (part.flip(-1) for part in torch.linalg.eigh(gram))
    errors = torch.full_like(values, max(n**0.5, 8) * EPSILON * float(values.abs().max()))
    form = 0.0 if y is None else float((y * (gram @ y)).sum())
    return Eigenpairs(values, vectors, errors, float(gram.trace()), float(values @ values), form)


def negative_part(values: np.ndarray) -> float:
    """How far the least of these falling values is below 0, which measures their rounding."""
    if values[-1] < -_INDEFINITE * values[0]:
        raise ValueError(
            "the kernel must be positive semi-definite on these rows, and K/n has eigenvalues "
            f"from {values[-1]:.3g} to {values[0]:.3g}"
        )
    if not values[0] > 0:
        raise ValueError("the kernel must not be zero on these rows")
    return max(-float(values[-1]), 0.0)


def _require_in_range(pairs: Eigenpairs) -> None:
    if not 1e-140 < pairs.trace < 1e140:
        raise ValueError(
            f"the kernel's mean on the diagonal must be from 1e-140 to 1e140, the limit, not "
            f"{pairs.trace:.3g}: rescale the rows"
        )


def _doubts(pairs: Eigenpairs, errors: np.ndarray) -> np.ndarray:
    """From how far the eigenvalues move when half of the rows are left out.

    That shows their scatter in full. Of their bias it shows at least sqrt(2) - 1, since the spread
    of a cluster of m like eigenvalues, 2 sqrt(m/n) by Marchenko and Pastur's law, falls slowest.
    The halves use the leading eigenvectors only. The others add their trace over n, as a ridge
    would, and count towards m as the square of their ratio to the eigenvalue.
    """
    n, doubts = len(pairs.vectors), np.full(len(errors), np.inf)
    leading = pairs.values[: min(pairs.vectors.shape[1], _MOST_HALVED)].clamp_min(0)
    factor, generator = pairs.vectors[:, : len(leading)] * leading.sqrt(), np.random.default_rng(0)
    values, moved = leading.cpu().numpy(), []
    clear = np.flatnonzero(values[: len(errors)] > 10 * errors[: len(values)])
    for _ in range(_SPLITS * (n > 1)):
        for half in torch.from_numpy(generator.permutation(n)).tensor_split(2):
            part = factor[half]
            found = torch.linalg.eigvalsh(part.T @ part).flip(0) * n / len(half)
            moved.append(found.cpu().numpy()[clear] / values[clear] - 1)
    if moved:
        rest = max(pairs.trace - values.sum(), 0.0)
        squares = np.clip(pairs.squares - values @ values, 0, rest * values[-1])
        unseen = rest / n + 2 * (squares / n) ** 0.5 + errors[clear]
        doubts[clear] = 3 * np.sqrt(np.mean(np.square(moved), axis=0)) + unseen / values[clear]
    return doubts
