"""The arc-cosine duals: of a function that is linear on each side of 0, and of ReLU's powers."""

import math
from typing import Any

import torch
from torch import Tensor

from numerics.gradients import arctangent, carries_gradient, plus_multiple, root, within_unit
from numerics.networks.duals import Dual, Image
from numerics.networks.state import Pairs

_TINY = 1e-300


class Rectifier(Dual):
    """Of f(z) = rising * z above 0, and falling * z below.

    With bend = (rising - falling)^2 / (rising^2 + falling^2), the cosine gains
    bend * (sin(angle) - angle cos(angle)) / pi. At 0 the slope is the mean of the two.
    """

    has_kink = True

    def __init__(self, variance: Tensor, rising: float, falling: Any) -> None:
        self._gain = (rising**2 + falling**2) / 2
        self._bend = (rising - falling) ** 2 / (2 * self._gain + _TINY)
        self.variance = self._gain * variance
        self.mean = (rising - falling) / math.sqrt(math.tau) * root(variance)
        self._zero = None if variance.all() else variance == 0

    def __call__(self, pairs: Pairs) -> Image:
        if self._zero is not None:
            zero = torch.logical_or(*pairs.ends(self._zero))
            opposed = None if pairs.opposed is None else pairs.opposed.where(~zero, 0.5)
            pairs = pairs._replace(apart=pairs.apart.where(~zero, 0.5), opposed=opposed)
        sine, cosine = _half_sine(pairs), 0.5 - pairs.apart  # both halved
        angle = arctangent(sine, cosine)
        weight = self._bend / math.pi
        arc = torch.addcmul(sine, angle, cosine, value=-1, out=pairs.reuse(sine))
        slope = plus_multiple(self._gain, -self._gain * weight, angle, pairs.reuse(angle))
        apart = plus_multiple(pairs.apart, -weight, arc, pairs.reuse(arc))
        if pairs.opposed is None:
            return Image(within_unit(apart), None, slope)
        # The same from the other end, where abs makes opposite rows parallel.
        excess = torch.addcmul(sine, torch.atan2(sine, -cosine), cosine)
        folded = (1 - self._bend / 2) + (self._bend - 1) * pairs.opposed - weight * excess
        apart = apart.where(cosine >= 0, folded)
        return Image(within_unit(apart), within_unit(pairs.opposed + weight * arc), slope)


class RectifiedPower(Dual):
    """Of max(z, 0)^power. With u the cosine, the duals k_n, scaled to k_n(1) = 1, obey

    k_{n+1} = u k_n + n^2 (1 - u^2) k_{n-1} / (4 n^2 - 1).
    """

    has_kink = True

    def __init__(self, variance: Tensor, power: int) -> None:
        self._power = power
        self.variance = variance**power * _even_moment(power)
        self.mean = root(variance) ** power * _even_moment(power / 2)
        self._slope = power * root(variance ** (power - 1) * _even_moment(power - 1))

    def __call__(self, pairs: Pairs) -> Image:
        sine, cosine = _half_sine(pairs), pairs.cosine
        angle = torch.atan2(sine, cosine / 2)
        # (1 - k_n) / 2, from n = 0 and 1.
        lower, apart = angle / math.tau, pairs.apart - (sine - angle * cosine / 2) / math.pi
        for n in range(1, self._power):
            bent = 2 * n**2 / (4 * n**2 - 1) * pairs.quarter_sine_squared * (1 - 2 * lower)
            lower, apart = apart, torch.addcmul(pairs.apart - bent, cosine, apart)
        slope = pairs.product(self._slope) * (1 - 2 * lower)
        return Image(within_unit(apart), None, slope)


def _half_sine(pairs: Pairs) -> Tensor:
    square = pairs.quarter_sine_squared
    # torch splits even a small `sqrt` among its threads, but not `rsqrt`.
    return (
        root(square) if carries_gradient(square) else square.clamp(min=_TINY).rsqrt_().mul_(square)
    )


def _even_moment(n: float) -> float:
    """E[max(z, 0)^(2 n)] for a standard normal z."""
    return 2 ** (n - 1) * math.gamma(n + 0.5) / math.sqrt(math.pi)
