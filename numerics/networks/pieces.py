"""A function on an interval as a few polynomial pieces, whose ends show where its kinks are."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import scipy
import torch
from numpy.polynomial import Chebyshev
from torch import Tensor

from numerics.gradients import carries_gradient
from numerics.networks.functions import Snapshot

_DEGREE = 22
_NODES = np.cos(np.linspace(0, np.pi, 33))  # the ends are nodes, so no kink hides beside one
_TOLERANCE = 1e-14
_NARROWEST = 1e-14
_LARGEST_JUMP = 1e-8  # torch's softplus jumps by 2e-9 where it turns to the identity
_MAX_PIECES = 2000
# On pieces this wide, a slope may be off the fit's by this many times the error of the values.
_WIDE, _SLOPE_SLACK = 1e-3, 1e7


class Pieces:
    """A function on [-reach, reach], with derivatives of every order that autograd can follow."""

    def __init__(self, function: Snapshot, reach: float) -> None:
        self._function, self.reach = function, reach
        self._follows_autograd = function.follows_autograd
        powers = 2.0 ** np.arange(4, max(4, np.log2(reach) + 1))
        positive = np.append(np.arange(0, min(8, reach) + 0.5, 0.5), powers)
        self.size = np.abs(self._values(np.linspace(-1, 1, 65))).max()
        self._ends = self._merged(self._bisected(np.append(-positive[:0:-1], positive)))
        inner = self._ends[1:-1]
        widths = np.diff(self._ends)
        radii = np.maximum(np.minimum(widths[1:], widths[:-1]) / 8, 1e-3)
        kinked = [not self._resolves(z - r, z + r) for z, r in zip(inner, radii, strict=True)]
        self.kinks = _distinct(inner[kinked])
        self.edges = _distinct(inner)
        if self._follows_autograd:
            self._require_true_slope()
        self.narrowest = float(widths.min())
        self.sharpest = self.kinks.tolist() or [float(self._ends[widths.argmin()])]

    def __call__(self, z: Tensor, order: int = 0) -> Tensor:
        return _Elementwise.apply(z, self, order) if carries_gradient(z) else self.at(z, order)

    def at(self, z: Tensor, order: int) -> Tensor:
        if order == 0:
            return self._function(z)
        if not self._follows_autograd:
            return self._fitted(z, order)
        values = self._function.derivative(z, order)
        if values.sum().isfinite():
            return values
        lost = ~values.isfinite()  # as in 1 / (1 + exp(-z)), where exp overflows
        return values.masked_scatter(lost, self._fitted(z[lost], order))

    def _require_true_slope(self) -> None:
        for start, stop in pairwise(self._ends):
            if stop - start <= _WIDE:
                continue
            z = torch.from_numpy((start + stop) / 2 + (stop - start) / 2 * _NODES[2:-2])
            allowed = _SLOPE_SLACK * self._fit(start, stop)[1] / (stop - start)
            wrong = (self.at(z, 1) - self._fitted(z, 1)).abs() > allowed
            if wrong.any():
                raise ValueError(
                    "the activation's slope under autograd must be its derivative, and is not at "
                    f"{z[wrong][0]:.6g}: it must use no detach and no surrogate gradient"
                )

    def _fitted(self, z: Tensor, order: int) -> Tensor:
        points = z.detach().cpu().numpy()
        piece = np.searchsorted(self._ends[1:-1], points)
        values = np.empty_like(points)
        for number in np.unique(piece):
            series = self._fit(*self._ends[number : number + 2])[0].truncate(_DEGREE + 4)
            values[piece == number] = series.deriv(order)(points[piece == number])
        return torch.from_numpy(values).to(z.device)

    def _values(self, z: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            values = self._function(torch.from_numpy(z)).numpy()
        if not np.isfinite(values).all():
            place = z[~np.isfinite(values)][0]
            raise ValueError(f"the activation must be finite, and is not finite at {place:.6g}")
        return values

    def _fit(self, start: float, stop: float) -> tuple[Chebyshev, float]:
        """The interpolant, and the error that rounding excuses."""
        z = (start + stop) / 2 + (stop - start) / 2 * _NODES
        values = self._values(z)
        coefficients = scipy.fft.dct(values, type=1) / (len(z) - 1)
        coefficients[[0, -1]] /= 2
        size = max(self.size, np.abs(values).max())
        return Chebyshev(coefficients, domain=(start, stop)), _TOLERANCE * size

    def _resolves(self, start: float, stop: float, also: np.ndarray = _NODES[:0]) -> bool:
        series, allowed = self._fit(start, stop)
        allowed *= max(1, min(abs(start), abs(stop)) / 16)  # the nodes themselves are rounded
        if np.abs(series.coef[_DEGREE + 1 :]).max() > allowed:
            return False
        return not len(also) or np.abs(series(also) - self._values(also)).max() <= 8 * allowed

    def _bisected(self, ends: np.ndarray) -> list[float]:
        kept, waiting = [ends[0]], list(pairwise(ends))[::-1]
        while waiting:
            start, stop = waiting.pop()
            if self._resolves(start, stop):
                kept.append(stop)
            elif stop - start > _NARROWEST * max(1, abs(start)):
                waiting += [((start + stop) / 2, stop), (start, (start + stop) / 2)]
            else:
                low, high = self._values(np.array([start, stop]))
                if abs(high - low) > _LARGEST_JUMP * max(self.size, abs(low)):
                    raise ValueError(
                        "the activation must be continuous, of finite slope and in float64, "
                        f"but it jumps at {start:.6g}"
                    )
                kept.append(stop)
            if len(kept) > _MAX_PIECES:
                raise ValueError(
                    f"the activation must be smooth but for a few kinks between {ends[0]:g} and "
                    f"{ends[-1]:g}, where its input lies, and must compute in float64"
                )
        return kept

    def _merged(self, ends: list[float]) -> np.ndarray:
        middles = (np.array(ends[1:]) + ends[:-1]) / 2
        kept = [0]
        for stop in range(2, len(ends)):
            if not self._resolves(ends[kept[-1]], ends[stop], middles[kept[-1] : stop]):
                kept.append(stop - 1)
        return np.array(ends)[[*kept, -1]]


@lru_cache(maxsize=64)
@torch.inference_mode(False)
def pieces_of(function: Snapshot, reach: float) -> Pieces:
    return Pieces(function, reach)


def _distinct(points: np.ndarray) -> Tensor:
    """Sorted points, with one for each kink that bisection left between two."""
    far = np.diff(points, prepend=-np.inf) > 8 * _NARROWEST * np.maximum(1, np.abs(points))
    return torch.from_numpy(points[far])


class _Elementwise(torch.autograd.Function):
    generate_vmap_rule = True

    @staticmethod
    def forward(z: Tensor, pieces: Pieces, order: int) -> Tensor:
        return pieces.at(z, order)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Tensor, Pieces, int], output: Tensor) -> None:
        z, ctx.pieces, ctx.order = inputs
        ctx.save_for_backward(z)
        ctx.save_for_forward(z)

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor, None, None]:
        return _Elementwise.jvp(ctx, *slopes), None, None

    @staticmethod
    def jvp(ctx: Any, *slopes: Tensor) -> Tensor:
        return slopes[0] * _Elementwise.apply(ctx.saved_tensors[0], ctx.pieces, ctx.order + 1)
