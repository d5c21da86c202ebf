"""Kernel sums over points of the circle in O(n) time, exact to rounding.

With the kernel a polynomial on each pair of arcs, a sum needs only the moments sum_j w_j t_j^b of
each arc. An FFT convolves them with the table. The kinks at the angles 0 and pi add a term for
the sources that come before the target on its own and on the opposite arc: a running sum.
"""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import fft
from torch import Tensor

from numerics.ridge.arrays import on_circle
from numerics.ridge.circle.table import ARC, ARCS, Array, KernelTable
from numerics.ridge.solution import KernelSum

_HALF = ARCS // 2
_CHUNK = 8192  # targets at a time, so that the temporaries stay in cache


def sorted_positions(points: Tensor) -> tuple[Array, NDArray[np.intp]]:
    """The angles in units of one arc, increasing in [0, ARCS), and the order that sorts them."""
    cosine, sine = points.cpu().numpy().T
    positions = ((np.arctan2(sine, cosine) + np.pi) / ARC) % ARCS
    order = np.argsort(positions)
    return positions[order], order


class CircleProduct:
    """The Gram matrix between sorted targets and sorted sources, as an operator."""

    def __init__(self, table: KernelTable, sources: Array, targets: Array):
        self._table = table
        self._source_offsets = 2 * (sources % 1) - 1
        self._arc_starts = np.searchsorted(sources, np.arange(ARCS + 1))
        self._arcs = targets.astype(np.intp)
        self._offsets = 2 * (targets % 1) - 1
        antipodes = np.where(targets < _HALF, targets + _HALF, targets - _HALF)
        self._ranks = np.searchsorted(sources, targets), np.searchsorted(sources, antipodes)
        self._running = np.zeros((table.order, len(sources) + 1))

    def __call__(self, weights: Array) -> Array:
        same_jump, opposite_jump = self._table.jumps
        running = self._running_moments(weights)
        at_starts = running[:, self._arc_starts]
        moments = fft.rfft(np.diff(at_starts)).T[:, :, None]
        per_arc = fft.irfft((self._table.spectrum @ moments)[:, :, 0].T)
        # The running sums start at the first source, not at the arc: take the excess off here.
        per_arc -= same_jump @ at_starts[:, :-1]
        per_arc -= opposite_jump @ np.roll(at_starts[:, :-1], _HALF, axis=1)

        values = np.empty(len(self._arcs))
        for start in range(0, len(values), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            terms = per_arc.take(self._arcs[chunk], axis=1)
            terms += same_jump @ running.take(self._ranks[0][chunk], axis=1)
            terms += opposite_jump @ running.take(self._ranks[1][chunk], axis=1)
            values[chunk] = np.polynomial.polynomial.polyval(
                self._offsets[chunk], terms, tensor=False
            )
        return values

    def _running_moments(self, weights: Array) -> Array:
        """Entry [b, i] is the sum of w_j t_j^b over the first i sources."""
        term = weights.copy()
        for row in self._running:
            torch.cumsum(torch.from_numpy(term), 0, out=torch.from_numpy(row[1:]))
            term *= self._source_offsets
        return self._running


@dataclass(frozen=True)
class CircleSum:
    """Fast at points of the circle; anywhere else, and for a gradient, it is the plain sum."""

    table: KernelTable
    plain: KernelSum

    def __call__(self, points: Tensor) -> Tensor:
        if points.requires_grad or not on_circle(points):
            return self.plain(points)
        sources, source_order = sorted_positions(self.plain.centres)
        targets, target_order = sorted_positions(points)
        product = CircleProduct(self.table, sources, targets)
        weights = self.plain.weights.cpu().numpy()
        values = np.empty((len(points), weights.shape[1]))
        for column, its_weights in zip(values.T, weights.T, strict=True):
            column[target_order] = product(its_weights[source_order])
        return torch.from_numpy(values).to(points.device)
