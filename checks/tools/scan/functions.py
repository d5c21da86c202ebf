"""The named functions: the judge's own, extended to power series and to what it lacks."""

import itertools
import math
import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import sympy as sp
from flint import arb, arb_series

from checks.tools.scan.values import (
    Pole,
    TooSlow,
    Undefined,
    Value,
    as_integer,
    centre,
    size,
    whole,
)
from theory.decide.balls import BALL_FUNCTIONS

_RECIPROCALS = {"sec": "cos", "csc": "sin", "sech": "cosh", "csch": "sinh", "coth": "tanh"}
_LARGEST_PARAMETER = 10_000  # flint's hypergeometric series take time in proportion


class SlowSeries(Undefined):
    """On the edge of its disc of convergence, where flint gives up. Holds the terms."""


def _clamped(method: str, low: float, high: float) -> Callable[[Value], Value]:
    """A monotone function, on a ball that rounding has pushed over the end of its domain."""

    def function(x: Value) -> Value:
        value = getattr(x, method)()
        if isinstance(x, arb) and not value.is_finite() and x.rad() < 2.0**-20:
            ends = [min(max(end, arb(low)), arb(high)) for end in (x.lower(), x.upper())]
            if x.contains(low) or x.contains(high):
                return getattr(ends[0], method)().union(getattr(ends[1], method)())
        return value

    return function


def gamma(x: Value) -> Value:
    if not centre(x) > 0 and (count := as_integer(x)) is not None and count <= 0:
        raise Pole("it is at a pole of the Gamma function")
    return x.gamma()


def rising(x: Value, count: Value) -> Value:
    if isinstance(x, arb) and isinstance(count, arb):
        return x.rising(count)
    return gamma(x + count) / gamma(x)


def binomial(n: Value, k: Value) -> Value:
    if (count := as_integer(k)) is not None and count < 1000:
        return arb(0) if count < 0 else rising(n - count + 1, arb(count)) / arb.fac_ui(count)
    return gamma(n + 1) * (k + 1).rgamma() * (n - k + 1).rgamma()


def double_factorial(x: Value) -> arb:
    value = arb(2) ** (x / 2) * gamma(x / 2 + 1)
    return value * (2 / arb.pi()).sqrt() if whole(x) % 2 else value


def hypergeometric(upper: arb, *args: Value) -> Value:
    above, below, x = args[: whole(upper)], args[whole(upper) : -1], args[-1]
    if any(size(parameter) > _LARGEST_PARAMETER for parameter in args):
        raise TooSlow("a hypergeometric function has too large a parameter")
    ends = [-count for a in above if (count := as_integer(a)) is not None and count <= 0]

    def terms() -> Iterator[Value]:
        term = arb(1)
        for s in itertools.count():
            yield term
            term = (
                term
                * x
                * math.prod(a + s for a in above)
                / math.prod(b + s for b in below)
                / (s + 1)
            )

    if ends and (isinstance(x, arb_series) or len(above) != 2):
        return sum(itertools.islice(terms(), min(ends) + 1), arb(0))
    if len(above) == 2 and len(below) == 1:
        return x.hypgeom_2f1(*above, *below)
    if len(above) == len(below) + 1 and abs(x) == 1:
        raise SlowSeries(terms())
    return x.hypgeom(list(above), list(below))


def _signed(x: Value) -> int:
    if not (centre(x) > 0 or centre(x) < 0):
        raise Undefined("it has a kink here")
    return 1 if centre(x) > 0 else -1


def _larger(a: Value, b: Value) -> Value:
    if isinstance(a, arb) and isinstance(b, arb):
        return a.max(b)
    return a if _signed(a - b) > 0 else b


def _rounded(method: str) -> Callable[[Value], arb]:
    def function(x: Value) -> arb:
        count = as_integer(x)
        return getattr(centre(x), method)() if count is None else arb(count)

    return function


def _bessel(kind: str) -> Callable[[Value, Value], Value]:
    return lambda order, x: getattr(x, f"bessel_{kind}")(order)


def _reciprocal(title: str) -> Callable[[Value], Value]:
    return lambda x: 1 / FUNCTIONS[title](x)


def _or_series(title: str, formula: Callable[..., Value]) -> Callable[..., Value]:
    """The judge's function, with a formula for power series, where flint has no method."""
    own = BALL_FUNCTIONS[IN_SYMPY[title]]
    return lambda *args: (formula if any(type(x) is arb_series for x in args) else own)(*args)


_SAME_NAME = (
    "sin cos tan cot sinh cosh tanh exp log erf erfc digamma floor gamma factorial binomial"
)
IN_SYMPY: dict[str, Any] = {
    **{title: getattr(sp, title) for title in _SAME_NAME.split()},
    **{f"arc{f}": getattr(sp, f"a{f}") for f in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "ln": sp.log,
    "abs": sp.Abs,
    "max": sp.Max,
    "min": sp.Min,
    "ceil": sp.ceiling,
}
_OF_SERIES: dict[str, Callable[[Value], Value]] = {
    "cot": lambda x: x.cos() / x.sin(),
    "sinh": lambda x: (x.exp() - (-x).exp()) / 2,
    "cosh": lambda x: (x.exp() + (-x).exp()) / 2,
    "tanh": lambda x: 1 - 2 / ((2 * x).exp() + 1),
    "arcsinh": lambda x: (x + (x * x + 1).sqrt()).log(),
    "arccosh": lambda x: (x + (x * x - 1).sqrt()).log(),
    "arctanh": lambda x: ((1 + x) / (1 - x)).log() / 2,
    "abs": lambda x: x * _signed(x),
}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{title: BALL_FUNCTIONS[function] for title, function in IN_SYMPY.items()},
    **{title: _or_series(title, formula) for title, formula in _OF_SERIES.items()},
    "max": _or_series("max", lambda *args: reduce(_larger, args)),
    "min": _or_series("min", lambda *args: -reduce(_larger, (-x for x in args))),
}
# The judge leaves these undefined at a pole, or within rounding of an end or a jump.
_AT_THE_EDGES: dict[str, Callable[..., Value]] = {
    "sqrt": _clamped("sqrt", 0, 1e300),
    "arcsin": _clamped("asin", -1, 1),
    "arccos": _clamped("acos", -1, 1),
    "floor": _rounded("floor"),
    "ceil": _rounded("ceil"),
    "sign": lambda x: arb(_signed(x)),
    "gamma": gamma,
    "factorial": lambda x: gamma(x + 1),
    "binomial": binomial,
}
_LACKING: dict[str, Callable[..., Value]] = {
    "real": lambda x: x.real,
    "relu": lambda x: _larger(x, arb(0)),
    "uppergamma": lambda s, x: x.gamma_upper(s),
    "lowergamma": lambda s, x: x.gamma_lower(s),
    "beta": lambda a, b: gamma(a) * gamma(b) / gamma(a + b),
    "factorial2": double_factorial,
    "rising": rising,
    "falling": lambda x, count: rising(x - count + 1, count),
}
FUNCTIONS |= _AT_THE_EDGES | _LACKING
FUNCTIONS |= {title: operator.methodcaller(title) for title in ("zeta", "erfi")}
FUNCTIONS |= {f"bessel{kind}": _bessel(kind) for kind in "ijky"}
FUNCTIONS |= {title: _reciprocal(other) for title, other in _RECIPROCALS.items()}
