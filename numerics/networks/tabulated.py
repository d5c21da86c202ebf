"""A dual at one variance that all rows share, as tables in the angle.

Only E[f'(a) f'(b)] is interpolated. The rest is its integral from the nearer end (Price's theorem),
so a small angle keeps its digits.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import scipy
import torch
from numpy.polynomial import Chebyshev
from torch import Tensor

from numerics.gradients import reciprocal, within_unit
from numerics.kernels.table import Table
from numerics.networks.duals import Dual, Image
from numerics.networks.expansion import HermiteDual
from numerics.networks.functions import Snapshot
from numerics.networks.quadrature import legendre_rule
from numerics.networks.state import Pairs

_ORDERS = (64, 128, 256, 512)
_TOLERANCE = 1e-13
_CPU = torch.device("cpu")


class Tabulated(Dual):
    def __init__(self, expansion: HermiteDual, slope: Chebyshev) -> None:
        self.variance, self.mean = expansion.variance, expansion.mean
        self.has_kink = expansion.has_kink
        gain = (expansion.std.square() * reciprocal(expansion.variance)).item() / 2
        order = len(slope.coef)
        self._slope = _table(slope)
        self._from_aligned = _table(gain * _integral(slope, order))
        self._from_opposite = _table(gain * _integral(lambda angle: slope(math.pi - angle), order))
        row, minus = torch.zeros(1, dtype=torch.long, device=_CPU), -torch.ones_like(expansion.std)
        opposite = Pairs(row, row, -minus, 0 * minus, None)
        self._at_opposite = [expansion.gap(opposite, minus, sign).item() for sign in (1, -1)]

    def __call__(self, pairs: Pairs) -> Image:
        sine, cosine = pairs.apart.sqrt(), pairs.facing.sqrt()
        aligned = sine <= cosine
        nearer = 2 * torch.minimum(sine, cosine).asin()
        square = nearer.square()
        rise, fall = square * self._from_aligned(nearer), square * self._from_opposite(nearer)
        apart = rise.where(aligned, self._at_opposite[0] - fall)
        opposed = (1 - rise).where(aligned, self._at_opposite[1] + fall)
        slope = self._slope(nearer.where(aligned, math.pi - nearer))
        return Image(within_unit(apart), within_unit(opposed), slope)


class _OnOneRow(Dual):
    """The expansion itself, for a dual too sharp to tabulate."""

    def __init__(self, expansion: HermiteDual) -> None:
        self._expansion, self.has_kink = expansion, expansion.has_kink
        self.variance, self.mean = expansion.variance, expansion.mean

    def __call__(self, pairs: Pairs) -> Image:
        on_cpu = Pairs(0, 0, pairs.apart.cpu(), pairs.facing.cpu(), None, refine=True)
        return Image(*(part.to(pairs.apart.device) for part in self._expansion(on_cpu)))  # type: ignore[union-attr]


@lru_cache(maxsize=256)
def shared_dual(variance: float, function: Snapshot) -> Dual:
    expansion = HermiteDual(torch.tensor([variance], dtype=torch.float64, device=_CPU), function)

    def slope(angles: np.ndarray) -> np.ndarray:
        half = torch.from_numpy(angles / 2)
        return expansion(Pairs(0, 0, half.sin().square(), half.cos().square(), None)).slope.numpy()

    for order in _ORDERS:
        series = _interpolate(slope, order)
        if np.abs(series.coef[-8:]).max() <= _TOLERANCE / 8 * np.abs(series.coef).sum():
            return Tabulated(expansion, series)
    return _OnOneRow(expansion)


def _integral(slope: Callable[[np.ndarray], np.ndarray], order: int) -> Chebyshev:
    """Of slope(t) sin(t) from 0 to the angle, over the angle squared."""
    nodes, weights = (part.numpy() for part in legendre_rule(order, _CPU))

    def mean(angles: np.ndarray) -> np.ndarray:
        inner = angles[:, None] * nodes
        return (slope(inner) * np.sin(inner)) @ weights / angles

    return _interpolate(mean, order)


def _interpolate(function: Callable[[np.ndarray], np.ndarray], order: int) -> Chebyshev:
    # By a cosine transform, which keeps two more digits than `Chebyshev.interpolate`.
    angles = math.pi * np.cos(math.pi * (np.arange(order) + 0.5) / (2 * order)) ** 2
    coefficients = scipy.fft.dct(function(angles)) / order
    coefficients[0] /= 2
    return Chebyshev(coefficients, domain=(0, math.pi))


def _table(series: Chebyshev) -> Callable[[Tensor], Tensor]:
    return Table(lambda angle: torch.from_numpy(series(angle.numpy())))
