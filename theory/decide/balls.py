"""An expression at a point, in ball arithmetic. The ball is NaN where it is not real."""

import math
import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Any

import sympy as sp
from flint import arb, ctx, fmpq

from theory.decide.extremes import Max, Min

UNDEFINED = arb("nan")
PRECISIONS = (64, 512, 4096, 32768)  # bits; the last separates erf(150) from 1
_LARGEST_EXACT_ARGUMENT = 64  # of a sum, a product or another function that SymPy must write out

Balls = Mapping[sp.Symbol, arb]
Point = Mapping[sp.Symbol, sp.Expr]

_METHODS = {
    **{getattr(sp, name): name for name in ("exp", "log", "sin", "cos", "tan", "cot", "erf")},
    **{getattr(sp, name): name for name in ("asin", "acos", "atan", "sinh", "cosh", "tanh")},
    **{getattr(sp, name): name for name in ("asinh", "acosh", "atanh", "erfc", "gamma", "floor")},
    sp.ceiling: "ceil",
    sp.sign: "sgn",
    sp.loggamma: "lgamma",
    sp.digamma: "digamma",
}
_CONSTANTS = {sp.pi: arb.pi, sp.E: arb.const_e, sp.EulerGamma: arb.const_euler}


def _folded(pair: Callable[[arb, arb], arb]) -> Callable[..., arb]:
    return lambda *values: reduce(pair, values)


def _power(base: arb, exponent: arb) -> arb:
    if base.contains(0) and exponent.is_integer() and 0 < exponent < 1000:
        return reduce(operator.mul, [base] * int(exponent.unique_fmpz()))  # flint would give NaN
    return base**exponent


def _harmonic(x: arb, order: arb | None = None) -> arb:
    if order is None:
        return (x + 1).digamma() + arb.const_euler()
    return order.zeta() - order.zeta(x + 1)


BALL_FUNCTIONS: dict[type, Callable[..., arb]] = {
    **{function: operator.methodcaller(name) for function, name in _METHODS.items()},
    sp.Add: _folded(operator.add),
    sp.Mul: _folded(operator.mul),
    **dict.fromkeys((sp.Max, Max), _folded(arb.max)),
    **dict.fromkeys((sp.Min, Min), _folded(arb.min)),
    sp.Pow: _power,
    sp.Abs: abs,
    sp.zeta: arb.zeta,
    sp.Mod: lambda x, y: x - y * (x / y).floor(),
    sp.frac: lambda x: x - x.floor(),
    sp.factorial: lambda x: (x + 1).gamma(),
    sp.binomial: lambda x, y: (x + 1).gamma() * (y + 1).rgamma() * (x - y + 1).rgamma(),
    sp.harmonic: _harmonic,
}
_ORDERED = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def truth(condition: Any, balls: Balls) -> bool | None:
    """Whether a condition holds, or None if the balls are too wide to tell."""
    if condition in (sp.true, sp.false):
        return bool(condition)
    if isinstance(condition, sp.And | sp.Or):
        answers = {truth(part, balls) for part in condition.args}
        decisive = isinstance(condition, sp.Or)
        return decisive if decisive in answers else None if None in answers else not decisive
    if not isinstance(condition, sp.Rel):
        return None
    gap = ball_function(condition.lhs)(balls) - ball_function(condition.rhs)(balls)
    if not (gap.is_zero() or gap > 0 or gap < 0):
        return None
    if condition.rel_op in _ORDERED:
        return bool(_ORDERED[condition.rel_op](gap, 0))
    return gap.is_zero() == (condition.rel_op == "==")


def _piecewise(expr: sp.Piecewise, balls: Balls) -> arb:
    for value, condition in expr.args:
        if (holds := truth(condition, balls)) is not False:
            return ball_function(value)(balls) if holds else UNDEFINED
    return UNDEFINED


def _written_out(expr: sp.Expr, balls: Balls) -> arb:
    """A function that flint lacks, at small exact arguments."""
    from theory.endpoints.balls import constant_ball

    point = {}
    for symbol in expr.free_symbols:
        if not (balls[symbol].is_exact() and abs(balls[symbol]) <= _LARGEST_EXACT_ARGUMENT):
            return UNDEFINED
        mantissa, exponent = map(int, balls[symbol].man_exp())
        if abs(exponent) > ctx.prec:
            return UNDEFINED
        point[symbol] = mantissa * sp.Integer(2) ** exponent
    with suppress(ValueError, TypeError, NotImplementedError):
        number = expr.subs(point).doit()
        return constant_ball(number) if number == expr else ball_function(number)({})
    return UNDEFINED


@lru_cache(maxsize=20_000)
def ball_function(expr: sp.Expr) -> Callable[[Balls], arb]:
    """The expression as a function of its symbols' balls, at flint's working precision."""
    if expr.is_Symbol:
        return operator.itemgetter(expr)
    if expr.is_Rational:
        rational = fmpq(expr.p, expr.q)
        return lambda _: arb(rational)
    if expr.is_Float:  # its last few bits may be rounding errors
        middle, spread = ball_function(sp.Rational(expr)), math.ldexp(1, 4 - min(expr._prec, 999))
        return lambda balls: middle(balls) * arb(1, spread)
    if expr in _CONSTANTS:
        return lambda _: _CONSTANTS[expr]()
    if not expr.args:
        return lambda _: UNDEFINED
    if isinstance(expr, sp.Piecewise):
        return lambda balls: _piecewise(expr, balls)
    if expr.func not in BALL_FUNCTIONS or (expr.func is sp.zeta and len(expr.args) > 1):
        return lambda balls: _written_out(expr, balls)
    function, parts = BALL_FUNCTIONS[expr.func], [ball_function(part) for part in expr.args]

    def evaluate(balls: Balls) -> arb:
        values = [part(balls) for part in parts]
        return function(*values) if all(value.is_finite() for value in values) else UNDEFINED

    return evaluate


def balls_at(point: Point) -> dict[sp.Symbol, arb]:
    return {symbol: ball_function(value)({}) for symbol, value in point.items()}


def sign_at(expr: sp.Expr, point: Point, precisions: tuple[int, ...] = PRECISIONS) -> int | None:
    """The certain sign. A ball around zero is not zero: the answer is then None.

    >>> sign_at(1 - sp.erf(30), {})
    1
    """
    for bits in precisions:
        with ctx.workprec(bits):
            value = ball_function(expr)(balls_at(point))
        if value.is_finite() and (value.is_zero() or value > 0 or value < 0):
            return (value > 0) - (value < 0)
    return None
