"""A function under Gaussian noise, tabulated in its input and in the noise's size."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
import scipy
import torch
from torch import Tensor

from numerics.networks.pieces import Pieces
from numerics.networks.quadrature import gaussian_rule

_NODES = 24
_CHEBYSHEV = np.cos(math.pi * (np.arange(_NODES) + 0.5) / _NODES)
# Cuts around a kink, in units of the least noise. The far ones keep small values' digits.
_LAYER = np.array([3.5, 8, 16, 2.0**9, 2.0**14])
_TOLERANCE = 2e-13  # of the last two coefficients; those left out are smaller
_ROUNDS = 6


class Smoothed:
    """For a standard normal w: E f(y + noise w), E f'(y + noise w), and Var f(...) / noise^2.

    The noise lies between 2^octave and twice that. Each panel in y has a Chebyshev series.
    """

    def __init__(self, octave: int, ends: Tensor, coefficients: Tensor) -> None:
        self._octave, self.ends = octave, ends
        self._coefficients = coefficients  # by order in the noise, then panel, order in y, part

    def __call__(self, y: Tensor, noise: Tensor) -> Tensor:
        """The three, stacked. `y` is noises x groups x points, and a group lies in one panel."""
        ends, table = self.ends.to(y.device), self._coefficients.to(y.device)
        angle = (2 * (noise.log2() - self._octave) - 1).clamp(-1, 1).acos()
        basis = (angle[:, None] * torch.arange(_NODES, device=y.device)).cos()
        series = (basis @ table.flatten(1)).view(-1, *table.shape[2:])
        panel = torch.searchsorted(ends[1:-1], y.mean(dim=2))
        offsets = (len(ends) - 1) * torch.arange(len(y), device=y.device)[:, None]
        first, second, *rest = series[panel + offsets].permute(2, 3, 0, 1)[..., None].unbind()
        start, stop = ends[panel, None], ends[panel + 1, None]
        x = ((y - start) / (stop - start)).mul_(2).sub_(1).clamp_(-1, 1)
        lower, higher, total = torch.ones_like(x), x.clone(), torch.addcmul(first, second, x)
        for coefficient in rest:
            lower, higher = higher, lower.neg_().addcmul_(x, higher, value=2)
            total.addcmul_(coefficient, higher)
        return total


@lru_cache(maxsize=128)
def smoothed(pieces: Pieces, octave: int) -> Smoothed | None:
    """None if a few bisections do not resolve it."""
    reach = pieces.reach * 2 / 3  # the rest is room for the noise
    layers = np.array(pieces.sharpest)[:, None] + 2.0**octave * np.r_[-_LAYER, 0, _LAYER]
    cuts = np.unique(np.r_[layers.ravel(), pieces.edges.numpy(), -reach, reach].clip(-reach, reach))
    waiting, done = list(pairwise(cuts)), {}
    for _ in range(_ROUNDS):
        tried, waiting = waiting, []
        for start, stop in tried:
            if (series := _fit(pieces, start, stop, octave)) is None:
                waiting += [(start, (start + stop) / 2), ((start + stop) / 2, stop)]
            else:
                done[start] = series
        if not waiting:
            starts = sorted(done)
            table = np.stack([done[start] for start in starts], axis=1)
            return Smoothed(octave, *map(torch.from_numpy, (np.array([*starts, reach]), table)))
    return None


def _fit(pieces: Pieces, start: float, stop: float, octave: int) -> np.ndarray | None:
    y = torch.from_numpy((start + stop) / 2 + (stop - start) / 2 * _CHEBYSHEV)[:, None]
    noise = torch.from_numpy(2 ** (octave + (1 + _CHEBYSHEV) / 2))[:, None, None]
    w, weights = gaussian_rule((pieces.edges - y) / noise)
    values, slopes = (pieces(y + noise * w, order) for order in (0, 1))
    mean = (weights * values).sum(dim=2)
    deviations = (values - mean[..., None]) / noise
    parts = mean, (weights * slopes).sum(dim=2), (weights * deviations.square()).sum(dim=2)
    samples = torch.stack(parts, dim=2).numpy()
    series = scipy.fft.dctn(samples, axes=(0, 1)) / _NODES**2
    series[0] /= 2
    series[:, 0] /= 2
    # What rounding excuses: of the nodes in a narrow panel, and of values in a small deviation.
    height, slope = np.maximum(np.abs(samples[..., :2]).max(axis=(0, 1)), pieces.size)
    far = max(1, abs(start) / (stop - start) / 16)
    sizes = np.array([height, slope * far, slope * max(slope * far, height / 2.0**octave / 16)])
    last = np.abs(np.concatenate([series[-2:], series[:, -2:].swapaxes(0, 1)])).max(axis=(0, 1))
    return series if (last <= _TOLERANCE * sizes).all() else None
