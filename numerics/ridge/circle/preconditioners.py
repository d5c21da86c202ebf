"""Approximate inverses of K + shift I on the circle, each applied in O(n) time."""

import numpy as np
from scipy import linalg, sparse

from numerics.ridge.circle.design import Design, eigenvalues, folds
from numerics.ridge.circle.table import ARCS, Array, KernelTable

# Interpolating from 512 knots moves the eigenvalues by about 1e-11, and from 2048 by 1e-13.
_FEW_KNOTS, _MANY_KNOTS, _SMALL_RIDGE = 512, 2048, 1e-10
_MATCHED_FREQUENCIES = 128


def has_kink(table: KernelTable) -> bool:
    """Whether the eigenvalues fall like 1/k^2 at all the frequencies that the kernel has."""
    aligned, antipodal = table.slopes
    # The slope of a smooth kernel comes out as rounding divided by the length of an arc.
    kinked = aligned > 1e-6 * np.abs(table.samples).max()
    return kinked and (folds(table) or abs(antipodal) < 0.9 * aligned)


class MarkovPreconditioner:
    """Inverts the kernel with eigenvalues height / (k^2 + rate^2), matched to the same kink.

    That kernel is the covariance C of a periodic Ornstein-Uhlenbeck process: on sorted points
    f_i - decay_i f_(i-1) are independent innovations. With B that bidiagonal map and D their
    variances, (C + shift I)^-1 = B' (D + shift B B')^-1 B, a cyclic tridiagonal solve that
    never divides by a gap. The linear term of a folding kernel joins by Woodbury's identity.
    """

    def __init__(self, table: KernelTable, design: Design, shift: float):
        self._order = design.order
        rate = _matching_rate(table, stride=2 if design.folded else 1)
        self._decay = np.exp(-rate * design.gaps)
        innovations = -table.slopes[0] / rate * np.expm1(-2 * rate * design.gaps)
        typical = innovations.sum() / np.count_nonzero(innovations)
        if shift < 0.01 * typical:
            # B gives 0 at a repeat for any vector in K's range, so this only keeps D invertible.
            innovations[design.gaps == 0] = typical

        # The cyclic matrix is a tridiagonal one less corner * ends ends'.
        corner = shift * self._decay[0]
        ends = np.zeros(len(innovations))
        np.add.at(ends, [0, -1], 1)
        diagonal = innovations + shift * (1 + self._decay**2) + corner * ends
        # LAPACK's wrapper wants an off-diagonal entry even for one point.
        off_diagonal = -shift * self._decay[1:] if len(ends) > 1 else np.zeros(1)
        *self._factors, _ = linalg.lapack.dpttrf(diagonal, off_diagonal)
        response = self._tridiagonal_solve(ends)
        self._wrap = corner * response / (1 - corner * (response[0] + response[-1]))

        self._linear, self._images = design.linear, np.empty_like(design.linear)
        for image, feature in zip(self._images.T, design.linear.T, strict=True):
            image[:] = self._markov_solve(feature)
        self._core = np.linalg.inv(np.eye(design.linear.shape[1]) + design.linear.T @ self._images)

    def __call__(self, residual: Array) -> Array:
        solved = self._markov_solve(residual)
        if self._core.size:
            loadings = self._core @ (residual @ self._images)
            solved -= self._images @ loadings
            # That cancels terms of size 1/gap, and the linear term would magnify what rounding
            # leaves. The exact solution has linear' solved = loadings, so restore this.
            solved += self._images @ (self._core @ (loadings - solved @ self._linear))
        return solved

    def _tridiagonal_solve(self, values: Array) -> Array:
        return linalg.lapack.dpttrs(*self._factors, values)[0]

    def _markov_solve(self, values: Array) -> Array:
        ordered = values[self._order]
        inner = self._tridiagonal_solve(ordered - self._decay * np.roll(ordered, 1))
        inner += (inner[0] + inner[-1]) * self._wrap
        solved = np.empty_like(values)
        solved[self._order] = inner - np.roll(self._decay * inner, -1)
        return solved


def _matching_rate(table: KernelTable, stride: int) -> float:
    """The rate that keeps mu_k (k^2 + rate^2) flattest. It grows with the depth."""
    frequencies = stride * np.arange(1, _MATCHED_FREQUENCIES)
    rates = np.geomspace(0.5, 100, 24)
    ratios = eigenvalues(table)[frequencies] * (frequencies**2 + rates[:, None] ** 2)
    return float(rates[np.argmin(ratios.std(axis=1) / ratios.mean(axis=1))])


class GridPreconditioner:
    """For a kernel with no kink: inverts W G W' + shift I, for a positive shift.

    G is the Gram matrix of a coarse grid, and W interpolates linearly from it. A smooth kernel has
    few eigenvalues above the shift, and the grid resolves those.
    """

    def __init__(self, table: KernelTable, positions: Array, shift: float):
        self._shift = shift
        small = shift < _SMALL_RIDGE * len(positions) * table.samples[0]
        count = _MANY_KNOTS if small else _FEW_KNOTS
        stride = ARCS // count
        knots, fractions = np.divmod(positions / stride, 1)
        self._interpolation = sparse.csr_array(
            (
                np.stack([1 - fractions, fractions], 1).ravel(),
                np.stack([knots, (knots + 1) % count], 1).ravel().astype(np.int32),
                2 * np.arange(len(positions) + 1),
            ),
            shape=(len(positions), count),
        )
        coarse = table.samples[::stride]
        spectrum = np.fft.rfft(np.concatenate([coarse, coarse[-2:0:-1]])).real
        root = linalg.circulant(np.fft.irfft(np.sqrt(np.abs(spectrum))))
        overlaps = self._interpolation.T @ self._interpolation
        core = shift * np.eye(count) + root @ (overlaps @ root)
        self._root, self._core = root, linalg.lu_factor(core)

    def __call__(self, residual: Array) -> Array:
        on_grid = self._root @ (self._interpolation.T @ residual)
        smooth_part = self._interpolation @ (self._root @ linalg.lu_solve(self._core, on_grid))
        return (residual - smooth_part) / self._shift
