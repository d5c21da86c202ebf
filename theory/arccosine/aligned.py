"""The recursion near u = 1, to any order, at any depth or at a symbolic one.

Write S_l = cos(a_l). Then a_(l+1) = F(a_l) with cos F(a) = k1(cos a), and k0(S_l) = 1 - a_l/pi.
F is a power series, a - a**2/(3 pi) + ..., so every layer is one too.
"""

import sympy as sp
from flint import fmpq

from theory.arccosine.angle_series import AngleSeries, LayerSeries
from theory.arccosine.kernels import require_depth
from theory.arccosine.power_series import (
    Series,
    SeriesRing,
    arc_taylor,
    cosine_taylor,
    root_taylor,
    sine_taylor,
)
from theory.networks.layers import relu_layer
from theory.symbols import D

State = tuple[Series, Series]  # a_l and T_l


class _Recursion:
    def __init__(self, order: int, bias: bool) -> None:
        self.ring = ring = SeriesRing(order, D)
        self.first = ring.truncate(ring.x), int(bias) + ring.apply(cosine_taylor, ring.x)
        self.angle_map = _angle_map(SeriesRing(order + 2, D))
        # The layer is handed the angles before and after it, in place of a cosine.
        self.advance = relu_layer(
            lambda angles: 1 - angles[0] * ring.inverse_pi,
            lambda angles: ring.apply(cosine_taylor, angles[1]),
        )

    def next(self, state: State) -> State:
        angle, tangent = state
        following = self.ring.compose(self.angle_map, angle)
        return following, self.ring.truncate(self.advance((angle, following), tangent)[1])

    def up_to(self, depth: int) -> list[State]:
        states = [self.first]
        while len(states) < depth:
            states.append(self.next(states[-1]))
        return states

    def layer(self, state: State) -> LayerSeries:
        ring, (angle, tangent) = self.ring, state
        parts = ring.apply(cosine_taylor, angle), tangent, 1 - angle * ring.inverse_pi
        return LayerSeries(*(AngleSeries(ring, part) for part in parts))


def _angle_map(ring: SeriesRing) -> Series:
    """F as the arc over the chord sqrt(2 - 2 k1). Dividing by x**2 costs two orders of `ring`."""
    x, cos, sin = ring.x, ring.apply(cosine_taylor, ring.x), ring.apply(sine_taylor, ring.x)
    covariance = ring.truncate(cos + (sin - x * cos) * ring.inverse_pi)
    chord = x * ring.apply(root_taylor, (2 - 2 * covariance) / x**2 - 1)
    return ring.apply(arc_taylor, chord)


def _interpolate(values: list[Series], depth: Series) -> Series:
    """Newton's polynomial in `depth` that takes these values at depths 1, 2, ..."""
    total, binomial = 0 * depth, depth**0
    for j in range(1, len(values) + 1):
        total += values[0] * binomial
        binomial *= (depth - j) * fmpq(1, j)
        values = [values[i + 1] - values[i] for i in range(len(values) - 1)]
    return total


def _by_induction(recursion: _Recursion) -> State:
    """Guess that the coefficient of x**j is a polynomial of degree j + 1 in D, then prove it.

    The guess is right at D = 1, which it interpolates. One layer applied to it, with D a free
    variable, must give the guess at D + 1: an identity of polynomials, so it covers every depth.
    """
    ring, (depth,) = recursion.ring, recursion.ring.constants
    states = recursion.up_to(ring.order + 1)
    angle, tangent = (_interpolate(list(part), depth) for part in zip(*states, strict=True))
    shifted = tuple(part.compose(ring.x, ring.inverse_pi, depth + 1) for part in (angle, tangent))
    if recursion.next((angle, tangent)) != shifted:
        raise ArithmeticError("the induction step must take depth D to D + 1, but it fails")
    return angle, tangent


def aligned(depth: int | sp.Symbol, order: int, *, bias: bool = False) -> LayerSeries:
    """The layer at u = cos(phi), up to O(phi**order). Pass the symbol D for every depth at once."""
    recursion = _Recursion(order, bias)
    if depth == D:
        return recursion.layer(_by_induction(recursion))
    require_depth(depth)
    return recursion.layer(recursion.up_to(depth)[-1])
