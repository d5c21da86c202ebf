"""What the kernel recursion asks of a kind of number.

Values add and multiply by their own operators, with a constant on the right. A subclass of
`Numbers` supplies the rest for balls, for series at an endpoint, or for Taylor series.
"""

import operator
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import sympy as sp

from theory.networks.activations import ArcCosine, Definition, q
from theory.networks.degrees import CONSTANT, Degrees
from theory.networks.hermite import Analytic, Expansion
from theory.symbols import u

Value = Any


class Dual(NamedTuple):
    """`bend(c, sloped)` is the moment at the correlation c over `mean_square`, and its slope.

    The slope may be None unless `sloped`.
    """

    mean_square: Value
    bend: Callable[[Value, bool], tuple[Value, Value]]


@lru_cache(maxsize=1024)
def _split(formula: sp.Expr) -> tuple[sp.Expr, tuple[sp.Expr, ...]]:
    """The part of a sum or product that is constant, and the terms or factors that vary."""
    constant, varying = formula.as_independent(u, as_Add=formula.is_Add)
    return constant, formula.func.make_args(varying)


class Numbers:
    """SymPy expressions."""

    def constant(self, number: sp.Expr) -> Value:
        return number

    def power(self, base: Value, exponent: sp.Rational) -> Value:
        return base**exponent

    def apply(self, function: type, argument: Value) -> Value:
        return function(argument)

    def arc(self, order: int, cosine: Value) -> Value:
        return ArcCosine(order, cosine)

    def mix(self, *terms: tuple[Value, Value]) -> Value:
        """Of correlations, each with its share. The shares sum to 1."""
        return reduce(operator.add, (value * share for value, share in terms))

    def expanded(self, name: str, activation: Analytic, variance: Value) -> Dual:
        raise ValueError(f"the kernel of {name} has no closed form")

    def dual(self, name: str, definition: Definition, variance: Value) -> Dual:
        if isinstance(definition.moment, Analytic):
            return self.expanded(name, definition.moment, variance)
        mean_square, value, slope = self.closed_dual(definition, variance)
        return Dual(mean_square, lambda c, sloped: (value(c), slope(c) if sloped else None))

    def closed_dual(self, definition: Definition, variance: Value) -> tuple[Value, Any, Any]:
        """The mean square, and the dual and its slope as functions of the correlation."""
        value, slope = (self._function(f, variance) for f in definition.closed_forms[1:])
        return self.mean_square(definition, variance), value, slope

    def mean_square(self, definition: Definition, variance: Value) -> Value:
        return self.at(definition.closed_forms[0], variance)

    def mean(self, name: str, definition: Definition, variance: Value) -> Value:
        if isinstance(definition.moment, Analytic):
            return self.expanded_mean(name, definition.moment, variance)
        return self.at(definition.mean, variance)

    def expanded_mean(self, name: str, activation: Analytic, variance: Value) -> Value:
        """As a ball. Numbers that have no `expanded` refuse the activation before this."""
        return Expansion(name, activation, variance).mean

    def higher_arc(self, order: int, cosine: Value) -> Value:
        """From order 2 on, by Cho and Saul's recurrence."""
        sine_squared = cosine * cosine * self.constant(-sp.S.One) + self.constant(sp.S.One)
        before, last = self.arc(0, cosine), self.arc(1, cosine)
        for n in range(1, order):
            weight = self.constant(sp.Rational(n * n, 4 * n * n - 1))
            before, last = last, last * cosine + before * sine_squared * weight
        return last

    def at(self, formula: sp.Expr, variance: Value) -> Value:
        """The value of a formula in q."""
        if not formula.has(q):
            return self.constant(formula)
        if formula == q:
            return variance
        if formula.is_Pow:
            return self.power(self.at(formula.base, variance), formula.exp)
        parts = [self.at(part, variance) for part in formula.args]
        if formula.is_Add or formula.is_Mul:
            return reduce(operator.add if formula.is_Add else operator.mul, parts)
        return self.apply(formula.func, *parts)

    def _function(self, formula: sp.Expr, variance: Value) -> Callable[[Value], Value]:
        """A formula in q and u, as a function of u whose constants are worked out once."""
        if formula == u:
            return lambda c: c
        if not formula.has(u):
            value = self.at(formula, variance)
            return lambda _: value
        if formula.is_Add or formula.is_Mul:
            constant, varying = _split(formula)
            terms = varying if constant == formula.identity else (*varying, constant)
            parts = [self._function(term, variance) for term in terms]
            combine = operator.add if formula.is_Add else operator.mul
            return lambda c: reduce(combine, [part(c) for part in parts])
        inner = self._function(formula.base if formula.is_Pow else formula.args[-1], variance)
        if formula.is_Pow:
            return lambda c: self.power(inner(c), formula.exp)
        if isinstance(formula, ArcCosine):
            order = int(formula.args[0])
            return lambda c: self.arc(order, inner(c))
        return lambda c: self.apply(formula.func, inner(c))


class WithArcs(Numbers):
    """Exact constants, and any values on which these two functions act as k0 and k1."""

    def __init__(self, k0: Callable[[Value], Value], k1: Callable[[Value], Value]) -> None:
        self._arcs = k0, k1

    def arc(self, order: int, cosine: Value) -> Value:
        return self._arcs[order](cosine) if order < 2 else self.higher_arc(order, cosine)


class TopDegrees(Numbers):
    """`Degrees`. Every constant that the recursion multiplies by is positive."""

    def constant(self, number: sp.Expr) -> Degrees:
        return Degrees() if number == 0 else CONSTANT

    def power(self, base: Degrees, exponent: sp.Rational) -> Degrees:
        return CONSTANT

    def dual(self, name: str, definition: Definition, variance: Degrees) -> Dual:
        own = definition.degrees
        return Dual(CONSTANT, lambda c, _: (own.of(c), own.derivative().of(c)))

    def mean(self, name: str, definition: Definition, variance: Degrees) -> Degrees:
        """It may be negative, but adds only a constant, beside higher even powers."""
        return CONSTANT
