"""The activations that have a name. A new one is an entry in `NAMED`, with a dual if it has one."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from numerics.gradients import arctangent, root
from numerics.networks.duals import Dual, MomentDual
from numerics.networks.state import Pairs

_STEEP = 32  # below this spread, 1 - x^2 loses at most four bits


class _ClosedForm(MomentDual):
    edges = torch.tensor([-9.0, -4.5, -2, 0, 2, 4.5, 9], dtype=torch.float64, device="cpu")
    mean: Tensor | None = None

    def _describe_by_diagonal(self, variance: Tensor) -> None:
        same = Pairs(..., ..., torch.zeros_like(variance), torch.ones_like(variance), None)
        self._describe(variance, *self.moments(same))


class _Arcsine(_ClosedForm):
    """Duals in asin(x), where x = r(a) r(b) u, with r^2 = 1 - t^2 and t^2 = 1 / (1 + spread)."""

    def _shrink(self, spread: Tensor) -> None:
        self._t2 = 1 / (1 + spread)
        self._r2 = spread * self._t2
        self._r, self._t = root(self._r2), self._t2.sqrt()
        self._steep, self._one = bool((spread > _STEEP).any()), spread.new_ones(())

    def _arc(self, pairs: Pairs) -> tuple[Tensor, Tensor, Tensor]:
        """x, 1 / sqrt(1 - x^2) and asin(x), with no cancellation as x nears 1."""
        cosine = pairs.cosine
        x = torch.mul(pairs.product(self._r), cosine, out=pairs.reuse(cosine))
        if self._steep:
            first, second = pairs.ends(self._t2)
            rest = torch.addcmul(first + second, first, second, value=-1)
            rest = torch.addcmul(rest, pairs.product(self._r2), pairs.quarter_sine_squared, value=4)
        else:
            rest = torch.addcmul(self._one, x, x, value=-1)
        secant = rest.rsqrt()
        return x, secant, arctangent(x, torch.mul(rest, secant, out=pairs.reuse(rest)))


class Erf(_Arcsine):
    function = staticmethod(torch.erf)

    def __init__(self, variance: Tensor) -> None:
        self._shrink(2 * variance)
        self._height = self._t * (2 / math.sqrt(math.pi))
        self._describe_by_diagonal(variance)

    def moments(self, pairs: Pairs) -> tuple[Tensor, Tensor]:
        _, secant, arcsine = self._arc(pairs)
        slope = torch.mul(secant, pairs.product(self._height), out=pairs.reuse(secant))
        return torch.mul(arcsine, 2 / math.pi, out=pairs.reuse(arcsine)), slope


class Gelu(_Arcsine):
    function = staticmethod(functional.gelu)

    def __init__(self, variance: Tensor) -> None:
        self._shrink(variance)
        self.std = root(variance)
        self.mean = variance * self._t / math.sqrt(math.tau)
        self._describe_by_diagonal(variance)

    def moments(self, pairs: Pairs) -> tuple[Tensor, Tensor]:
        x, secant, arcsine = self._arc(pairs)
        u, tangent, tails = pairs.cosine, x * secant, pairs.product(self._t2)
        both_on = 1 / 4 + arcsine / math.tau
        rest = pairs.product(self._r) * (u.square() * tails * secant + 1 / secant)
        first, second = pairs.ends(self._t2)
        bumps = tangent * (first + second + tails * (1 + tangent.square()))
        return pairs.product(self.std) * (u * both_on + rest / math.tau), both_on + bumps / math.tau


class Sine(_ClosedForm):
    """exp(-(E[a^2] + E[b^2]) / 2) times the sinh and the cosh of E[a b]."""

    function = staticmethod(torch.sin)

    def __init__(self, variance: Tensor) -> None:
        self.std = root(variance)
        self._describe_by_diagonal(variance)

    def moments(self, pairs: Pairs) -> tuple[Tensor, Tensor]:
        first, second = pairs.ends(self.std)
        both, unlike = first * second, (first - second).square() / 2
        halves = (torch.exp(-unlike - 2 * both * half) for half in (pairs.apart, pairs.facing))
        slope = torch.add(*halves) / 2
        return slope * torch.tanh(both * pairs.cosine), slope


class Named(NamedTuple):
    function: Callable[[Tensor], Tensor]
    dual: Callable[[Tensor], Dual] | None = None  # from the variances; None to expand the function
    slopes: tuple[float, float] | None = None  # above and below 0, if it is linear on each side


NAMED = {
    "abs": Named(torch.abs, slopes=(1.0, -1.0)),
    "erf": Named(torch.erf, Erf),
    "gelu": Named(functional.gelu, Gelu),
    "leaky_relu": Named(functional.leaky_relu, slopes=(1.0, 0.01)),
    "relu": Named(torch.relu, slopes=(1.0, 0.0)),
    "silu": Named(functional.silu),
    "sin": Named(torch.sin, Sine),
    "tanh": Named(torch.tanh),
}
