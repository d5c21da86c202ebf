"""The moment of an activation with no closed form: a Hermite series with a proved remainder.

With h_n the orthonormal Hermite polynomials and a_n = E[f(s z) h_n(z)] for a standard normal z,
the moment at variance s**2 is the sum of a_n**2 u**n (Mehler). The bounds are proved in hermite.md.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from flint import acb, arb, arb_mat, arb_poly, ctx

from theory.networks.degrees import Degrees

RESOLUTION = 110  # bits: no more terms are kept than this needs
_TERMS = 1024
PRECISION = 160
_LEAST_ACCURACY = 1e-4


class VarianceError(ValueError):
    """The variance is so large that the series converges too slowly."""


class _Grid(NamedTuple):
    """Of the trapezoidal rule: its nodes in a unit, and the units that they reach."""

    density: int
    reach: int


_WIDE, _FINE = _Grid(16, 18), _Grid(32, 14)
_FINE_FROM = 4  # the variance from which aliasing matters more than the tails


@dataclass(frozen=True, eq=False)
class Analytic:
    """A function of balls whose `slope` is at most `bound` wherever |Im z| <= `strip`.

    f(x)**2 + f(-x)**2 must increase with |x|, and f must have no singularity but poles.
    `degrees` are those of its Hermite series.
    """

    function: Callable[[Any], Any]
    slope: Callable[[Any], Any]
    strip: arb
    bound: arb
    degrees: Degrees

    def mean_square(self, variance: arb, order: int = 0) -> arb:
        """Of the function (order 0) or its slope (order 1), by quadrature: for any variance."""
        function, scale = (self.function, self.slope)[order], variance.sqrt()
        if variance.is_zero():
            return function(variance) ** 2

        def integrand(z: acb, _: bool) -> acb:
            return (function(scale * z) ** 2 + function(-scale * z) ** 2) * (-z * z / 2).exp()

        goal = min(RESOLUTION, ctx.prec - 8, variance.rel_accuracy_bits() - 8)
        reach = math.isqrt(2 * RESOLUTION)
        inside = acb.integral(integrand, 0, reach, rel_tol=arb(2) ** -goal, abs_tol=arb(0)).real
        growth = self.bound if order else abs(self.function(arb(0))) + self.bound * scale
        outside = (-arb(reach**2) / 2).exp() * reach * growth**2  # over the mean of z**2 there
        return inside / (2 * arb.pi()).sqrt() + arb(0, outside.upper())


@cache
def _rule(grid: _Grid) -> tuple[list[arb], list[arb], tuple[arb_mat, arb_mat]]:
    """The nodes from 0 on, their weights, and the even and the odd h_n there."""
    nodes = [arb(j) / grid.density for j in range(grid.reach * grid.density + 1)]
    with ctx.workprec(PRECISION + 2 * grid.reach * math.isqrt(_TERMS)):  # the recurrence inflates
        rows = [arb_mat([[1] * len(nodes)]), arb_mat([nodes])]
        for n in range(1, _TERMS - 1):
            raised = arb_mat([[x * h for x, h in zip(nodes, rows[-1].entries(), strict=True)]])
            rows.append((raised - rows[-2] * arb(n).sqrt()) * arb(n + 1).rsqrt())
    with ctx.workprec(PRECISION):
        weights = [(-x * x / 2).exp() / (2 * arb.pi()).sqrt() / grid.density for x in nodes]
        weights[0] /= 2
        even, odd = (arb_mat([(row * 1).entries() for row in rows[p::2]]) for p in (0, 1))
    return nodes, weights, (even, odd)


def _quadrature_error(grid: _Grid, bound: arb, strip: arb, degree: int) -> arb:
    on_line = bound * (strip * (strip / 2 + arb(degree).sqrt())).exp()
    aliased = 2 * on_line / (2 * arb.pi() * strip * grid.density).expm1()
    return arb(0, (aliased + 2 * bound * (arb(grid.reach) / 2).erfc()).upper())


class Expansion:
    """The moment as `polynomial`, which has no negative coefficient, and a remainder."""

    def __init__(self, name: str, activation: Analytic, variance: arb) -> None:
        self._activation, self._variance = activation, variance
        self._remainders: dict[int, arb] = {}
        with ctx.workprec(PRECISION):
            small = variance.min(1) * arb(2) ** -RESOLUTION
            counts = range(64, _TERMS, 64)
            self._count = next((n for n in counts if self._beyond(n, 1) < small), _TERMS)
            coefficients = self._coefficients()
            self.mean, self.polynomial = coefficients[0], arb_poly([a * a for a in coefficients])
            # It increases with the variance. Summing the series would inflate a ball at each layer.
            low, high = map(activation.mean_square, (variance.lower(), variance.upper()))
            self.mean_square = low.union(high)
            if self._count == _TERMS:
                self._sharpen()
            accurate = self.remainder(0).rad() < _LEAST_ACCURACY * self.mean_square.mid()
        if not accurate:
            raise VarianceError(
                f"{name} has no closed form, and its Hermite series cannot be certified at the "
                f"variance {float(variance):.3g}: the variance must be smaller"
            )

    def remainder(self, order: int) -> arb:
        """Holds the derivative of this order of the terms that were left out, for |u| <= 1."""
        if order not in self._remainders:
            self._remainders[order] = arb(0, self._beyond(self._count, order))
        return self._remainders[order]

    def remainder_at(self, order: int, cosine: arb) -> arb:
        """Likewise at one point: none of those terms is negative, or of a low degree."""
        return self.remainder(order) * cosine.abs_upper().min(1) ** (self._count - order)

    def _sharpen(self) -> None:
        """Parseval's identity gives the first two remainders at u = 1, where they are largest."""
        totals = self.mean_square, self._variance * self._activation.mean_square(self._variance, 1)
        for order, kept in enumerate((self.polynomial, self.polynomial.derivative())):
            rest = (totals[order] - kept(arb(1))).abs_upper()
            self._remainders[order] = arb(0, rest.min(self._beyond(self._count, order)))

    def _beyond(self, count: int, order: int) -> arb:
        """A bound on the sum of a_n**2 n!/(n - order)! over n >= count, from a higher order's."""
        strip, bound, variance = self._activation.strip, self._activation.bound, self._variance
        best = float(strip * (count / variance).sqrt().min(count))
        higher = max(order, 1, min(round(best), count // 2))
        derivative = bound * math.factorial(higher - 1) / strip ** (higher - 1)
        total = variance**higher * derivative**2
        return (total / math.perm(count - order, higher - order)).upper()

    def _coefficients(self) -> list[arb]:
        """From the slope's, which is bounded: a_(n+1) = s E[f'(s z) h_n(z)] / sqrt(n + 1)."""
        activation, scale = self._activation, self._variance.sqrt()
        grid = _FINE if self._variance > _FINE_FROM else _WIDE
        nodes, weights, tables = _rule(grid)
        strip = (activation.strip / scale).min(2).lower()

        def folded(function: Callable[[arb], arb], sign: int) -> list[arb]:
            pairs = zip(nodes, weights, strict=True)
            return [w * (function(scale * x) + sign * function(-scale * x)) for x, w in pairs]

        sums = [
            table * arb_mat([[value] for value in folded(activation.slope, sign)])
            for table, sign in zip(tables, (1, -1), strict=True)
        ]
        growth = abs(activation.function(arb(0))) + activation.bound * scale * (1 + strip)
        mean = sum(folded(activation.function, 1)) + _quadrature_error(grid, growth, strip, 0)
        slopes = (
            sums[n % 2][n // 2, 0] + _quadrature_error(grid, activation.bound, strip, n)
            for n in range(self._count - 1)
        )
        found = [mean, *(scale * b * arb(n + 1).rsqrt() for n, b in enumerate(slopes))]
        present = activation.degrees.of_parity
        return [a if n <= present(n % 2) else arb(0) for n, a in enumerate(found)]
