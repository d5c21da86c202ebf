"""A network's kernel on the series of `theory.endpoints`, whose constants are `Coefficient`s."""

import math
from dataclasses import replace
from fractions import Fraction

import sympy as sp
from flint import arb, ctx

from theory.endpoints.balls import constant_ball
from theory.endpoints.coefficients import PRECISION, Coefficient, rational
from theory.endpoints.composition import apply, arc_cosine_at_end
from theory.endpoints.kernels import K0, K1
from theory.endpoints.lattice import Lattice
from theory.endpoints.series import Series
from theory.networks.activations import Definition
from theory.networks.balls import Balls, require_moderate
from theory.networks.degrees import ABSENT
from theory.networks.hermite import Analytic, Expansion
from theory.networks.kernels import Blueprint
from theory.networks.numbers import Dual, Numbers, Value

_BITS_PER_LAYER = 16  # each layer can bring a correlation much closer to 1
_LONGEST_EXACT = 150  # characters in a leading coefficient, past which exact forms are given up


def _unwritten(ball: arb) -> Coefficient:
    return Coefficient(ball, lambda: sp.Dummy(real=True))


def _end(correlation: Series | Coefficient) -> int:
    """1 or -1 if the series starts at exactly that; otherwise 0."""
    start = correlation.terms.get(0) if isinstance(correlation, Series) else correlation
    return next((end for end in (1, -1) if start and start.ball == end), 0)


def _starting_at(series: Series, end: int) -> Series:
    """Balls cannot show that a correlation is exactly 1, though it is so by construction."""
    return series.without(0) + end if end else series


class _OnSeries(Numbers):
    def __init__(self) -> None:
        self.readable = True

    def constant(self, number: sp.Expr) -> Coefficient:
        return Coefficient.of(number)

    def power(self, base: Value, exponent: sp.Rational) -> Value:
        return base ** Fraction(exponent.p, exponent.q)

    def apply(self, function: type, argument: Value) -> Value:
        return (
            apply(function, argument) if isinstance(argument, Series) else argument.apply(function)
        )

    def arc(self, order: int, cosine: Series) -> Series:
        if end := _end(cosine):  # the recurrence would cancel the first fractional powers
            return arc_cosine_at_end(order, end, cosine.without(0) * rational(-end))
        return apply((K0, K1)[order], cosine) if order < 2 else self.higher_arc(order, cosine)

    def mix(self, *terms: tuple[Value, Value]) -> Series:
        ends = {_end(value) for value, _ in terms}
        return _starting_at(super().mix(*terms), ends.pop() if len(ends) == 1 else 0)

    def mean_square(self, definition: Definition, variance: Coefficient) -> Coefficient:
        found: Coefficient = super().mean_square(definition, variance)
        found.ball = Balls(constant_ball).mean_square(definition, variance.ball)
        return found

    def expanded(self, name: str, activation: Analytic, variance: Coefficient) -> Dual:
        """By Taylor's theorem on [-1, 1], where each derivative is largest at 1."""
        series = Expansion(name, activation, variance.ball)
        self.readable = False

        def derivative(first: int, c: Series) -> Series:
            centre, polynomial, taylor = c.terms.get(0, rational(0)).ball, series.polynomial, []
            for _ in range(first):
                polynomial = polynomial.derivative()
            for j in range(c.window.length + 1):
                value = polynomial(centre if j < c.window.length else arb(1))
                total = series.mean_square * math.factorial(j)
                taylor.append((value + series.remainder(first + j)) / total)
                polynomial = polynomial.derivative()
            terms, majorant = list(map(_unwritten, taylor[:-1])), taylor[-1].abs_upper()
            return c.without(0).substituted_in(terms, arb(1), majorant, Lattice(0, 1))

        return Dual(
            _unwritten(series.mean_square),
            lambda c, sloped: (derivative(0, c), derivative(1, c) if sloped else None),
        )

    def expanded_mean(self, name: str, activation: Analytic, variance: Coefficient) -> Coefficient:
        return _unwritten(super().expanded_mean(name, activation, variance.ball))

    def dual(self, name: str, definition: Definition, variance: Coefficient) -> Dual:
        require_moderate(variance.ball)
        plain, degrees = super().dual(name, definition, variance), definition.degrees
        ends = {0: 0, 1: 1, -1: (degrees.odd == ABSENT) - (degrees.even == ABSENT)}

        def bend(c: Series, sloped: bool) -> tuple[Series, Series | None]:
            leading = [variance, *list(c.terms.values())[:2]]
            self.readable = self.readable and all(map(_is_short, leading))
            value, slope = plain.bend(c, sloped)
            return _starting_at(value, ends[_end(c)]), slope

        return Dual(plain.mean_square, bend)


def _is_short(number: Coefficient) -> bool:
    exact = number.exact()
    return not exact.has(sp.Dummy) and len(str(exact)) <= _LONGEST_EXACT


def kernel_series(blueprint: Blueprint, cosine: Series) -> Series:
    """The coefficients keep exact forms only as long as those stay short enough to read."""
    numbers = _OnSeries()
    with ctx.workprec(PRECISION + _BITS_PER_LAYER * min(len(blueprint.definitions), 200)):
        series = blueprint.network.kernel(blueprint.tangent, numbers)(cosine)
    if numbers.readable:
        return series
    terms = {exponent: _unwritten(value.ball) for exponent, value in series.terms.items()}
    if _end(cosine) == 1 and blueprint.on_diagonal is not None:
        terms[0] = Coefficient.of(blueprint.on_diagonal)
    return replace(series, terms=terms)
