"""Arithmetic on balls, and on power series of balls, which carry derivatives exactly."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from flint import acb, arb, arb_series, ctx

Value = Any  # an arb, an acb or an arb_series
_ROUNDING, _LARGEST_COUNT = arb(1e-20), arb(1e60)


class Undefined(ArithmeticError):
    """There is no real value here, or none that can be told at this precision."""


class Pole(Undefined):
    """Of the Gamma function. Its reciprocal is zero."""


class Divergent(Undefined):
    """A sum of infinitely many equal terms."""


class TooSlow(Undefined):
    pass


class Endless(Undefined):
    """A recursion that goes on at one point will do so at the others."""


def coefficients(value: Value) -> list[arb]:
    return (value.coeffs() or [arb(0)]) if isinstance(value, arb_series) else [value]


def centre(value: Value) -> arb:
    return value if type(value) is arb else coefficients(value)[0]


def size(value: Value) -> arb:
    """An upper bound on every coefficient."""
    if type(value) is not arb_series:
        return value.abs_upper()
    return reduce(arb.max, (part.abs_upper() for part in coefficients(value)))


def finite(value: Value) -> Value:
    is_series = type(value) is arb_series
    if not (all(map(arb.is_finite, value.coeffs())) if is_series else value.is_finite()):
        raise Undefined("a side has no real value")
    return value


def widened(value: Value, error: arb) -> Value:
    ball = arb(0, error.abs_upper())
    if isinstance(value, arb_series):
        return value + arb_series([ball] * value.prec, prec=value.prec)
    return value + (acb(ball, ball) if isinstance(value, acb) else ball)


def as_integer(value: Value) -> int | None:
    if isinstance(value, arb) and value.is_integer() and abs(value) < _LARGEST_COUNT:
        return int(value.unique_fmpz())
    if isinstance(value, arb) and value.rad() < _ROUNDING and abs(value) < _LARGEST_COUNT:
        found = value.unique_fmpz()
        return None if found is None else int(found)
    return None


def whole(value: Value) -> int:
    if (found := as_integer(value)) is None:
        raise Undefined("a count is not a whole number")
    return found


def power(base: Value, exponent: Value) -> Value:
    if type(base) is acb or type(exponent) is acb:
        return acb(base) ** exponent
    if centre(base) > 0:
        return base**exponent
    if isinstance(exponent, arb) and exponent.is_integer() and 0 <= exponent <= 16:
        return reduce(operator.mul, [base] * whole(exponent), arb(1))  # flint may give NaN
    if isinstance(base, arb):
        if (count := as_integer(exponent)) is not None:
            return base**count
        if (
            isinstance(exponent, arb)
            and base.contains(0)
            and base.rad() < 2.0**-20
            and exponent > 0
        ):
            return arb(0).union(base.abs_upper() ** exponent)
    return base**exponent


def differentiated(function: Callable[[Value], Value], order: int, at: Value) -> Value:
    """From Taylor coefficients, so with no step size and no error beyond the balls'."""
    length = at.prec if isinstance(at, arb_series) else 1
    ctx.cap = max(ctx.cap, order + length)
    series = function(arb_series([centre(at), 1], prec=order + length) if order else centre(at))
    if order == 0:
        return function(at) if length > 1 else series
    if isinstance(series, arb_series) and series.prec < order + length:
        raise Undefined("a derivative cannot be taken here")
    found = series if isinstance(series, arb_series) else arb_series([series])
    shifted = [found[order + j] * arb(j + 1).rising(arb(order)) for j in range(length)]
    if length == 1:
        return shifted[0]
    step = arb_series([0, *coefficients(at)[1:]], prec=length)
    return reduce(lambda total, part: total * step + part, reversed(shifted), arb(0))
