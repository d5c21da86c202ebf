"""The table of the functions that a formula may use.

The parser, ball arithmetic, the series, and the proofs of positivity, regularity and smoothness all
read it, so a new function is one entry here. Floats find it by its first name in NumPy and torch.
"""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Flag, auto
from functools import cache
from itertools import combinations
from operator import methodcaller
from typing import Any

import sympy as sp
from flint import acb, arb

from theory.endpoints import elementary
from theory.endpoints.elementary import Ball, either, wave
from theory.endpoints.kernels import K0, K1, Nngp, Ntk, Step
from theory.networks.kernels import Layered
from theory.symbols import u


class Trait(Flag):
    NONE = 0
    ENTIRE = auto()
    PERIODIC = auto()  # it repeats after 2 pi
    EXPLOSIVE = auto()  # it grows as exp(abs(x))
    PARTIAL = auto()  # it is real only where its margins are positive
    ARC = auto()  # it has square-root branch points at -1 and 1
    KINK = auto()
    JUMP = auto()
    ROUNDING = auto()
    FOLDED = auto()  # it takes two or more arguments, and its rules take two


def _from_zero(trend: int, start: arb) -> int:
    """For a function that has no negative Taylor coefficient about any point from 0 on."""
    return trend > 0 and start >= 0


@dataclass(frozen=True)
class Function:
    """`names` are what users type. The function is analytic wherever no `margins` vanish.

    Its series comes from `quotient`, from `series`, or from `slope`, the derivative in u: a number
    times a function of this table, or times a power or the exponential of a quadratic.
    `trend` takes the sign that its argument's Taylor coefficients share after the constant one, and
    that constant. It returns the sign that its own then share, or 0 if that is not known.
    """

    names: tuple[str, ...]
    ball: Callable[..., Ball]
    traits: Trait = Trait.NONE
    margins: Callable[..., Iterable[sp.Expr]] = lambda *_: ()
    slope: Any = None
    quotient: tuple[type, type] | None = None
    series: Callable[..., Any] | None = None
    trend: Callable[[int, arb], int] = lambda *_: 0


def _stays_inside(cosine: sp.Expr) -> bool:
    """Whether it maps (-1, 1) into (-1, 1) by construction: k0 and k1 increase strictly to 1."""
    if isinstance(cosine, K0 | K1 | Nngp | Step):
        return _stays_inside(cosine.cosine)
    return bool(cosine in (u, -u))


def _arc(names: tuple[str, ...], ball: Callable, slope: sp.Expr, sign: int = 1) -> Function:
    return Function(
        names,
        ball,
        Trait.ARC | Trait.PARTIAL,
        lambda *parts: () if _stays_inside(parts[-1]) else (1 - parts[-1], 1 + parts[-1]),
        slope,
        trend=lambda trend, start: sign * _from_zero(trend, start),
    )


def _extreme(names: tuple[str, ...], ball: Callable, direction: int) -> Function:
    return Function(
        names,
        ball,
        Trait.KINK | Trait.FOLDED,
        lambda *parts: (first - second for first, second in combinations(parts, 2)),
        series=lambda first, second: first.extreme(second, direction),
    )


def _rounding(name: str, ball: Callable) -> Function:
    return Function((name,), ball, Trait.JUMP | Trait.ROUNDING, lambda x: [sp.sin(sp.pi * x)])


_WAVE, _HYPERBOLIC = Trait.ENTIRE | Trait.PERIODIC, Trait.ENTIRE | Trait.EXPLOSIVE
_ARC_SLOPE = 1 / sp.sqrt(1 - u**2)

FUNCTIONS: dict[type, Function] = {
    sp.Add: Function((), operator.add, Trait.ENTIRE | Trait.FOLDED, series=operator.add),
    sp.Mul: Function((), operator.mul, Trait.ENTIRE | Trait.FOLDED, series=operator.mul),
    sp.exp: Function(
        ("exp",), methodcaller("exp"), Trait.ENTIRE, slope=sp.exp(u), trend=lambda way, _: way > 0
    ),
    sp.log: Function(
        ("log", "ln"),
        either(arb.log, acb.log),
        Trait.PARTIAL,
        lambda x: [x],
        slope=1 / u,
        trend=lambda trend, start: -(trend < 0 and start > 0),
    ),
    sp.sin: Function(("sin",), wave("sin", "cos"), _WAVE, slope=sp.cos(u)),
    sp.cos: Function(("cos",), wave("cos", "sin"), _WAVE, slope=-sp.sin(u)),
    sp.tan: Function(
        ("tan",),
        methodcaller("tan"),
        Trait.PERIODIC,
        lambda x: [sp.cos(x)],
        quotient=(sp.sin, sp.cos),
        trend=lambda trend, start: _from_zero(trend, start) and start < arb.pi() / 2,
    ),
    sp.cot: Function(  # SymPy writes tan(pi/2 - x) so
        (), methodcaller("cot"), Trait.PERIODIC, lambda x: [sp.sin(x)], quotient=(sp.cos, sp.sin)
    ),
    sp.sinh: Function(
        ("sinh",), methodcaller("sinh"), _HYPERBOLIC, slope=sp.cosh(u), trend=_from_zero
    ),
    sp.cosh: Function(
        ("cosh",), methodcaller("cosh"), _HYPERBOLIC, slope=sp.sinh(u), trend=_from_zero
    ),
    sp.tanh: Function(("tanh",), methodcaller("tanh"), quotient=(sp.sinh, sp.cosh)),
    sp.erf: Function(("erf",), methodcaller("erf"), Trait.ENTIRE, slope=sp.erf(u).diff(u)),
    sp.atan: Function(("atan", "arctan"), elementary.atan, slope=1 / (1 + u**2)),
    sp.asin: _arc(("asin", "arcsin"), elementary.asin, _ARC_SLOPE),
    sp.acos: _arc(("acos", "arccos"), elementary.acos, -_ARC_SLOPE, sign=-1),
    K0: _arc((), elementary.k0, _ARC_SLOPE / sp.pi),
    K1: _arc((), elementary.k1, K0(u)),
    sp.Abs: Function(
        ("abs",), either(abs, acb.real_abs), Trait.KINK, lambda x: [x], series=operator.abs
    ),
    sp.sign: Function(
        ("sign",),
        either(arb.sgn, acb.real_sgn),
        Trait.JUMP,
        lambda x: [x],
        series=methodcaller("signed"),
    ),
    sp.floor: _rounding("floor", either(arb.floor, acb.real_floor)),
    sp.ceiling: _rounding("ceil", either(arb.ceil, acb.real_ceil)),
    sp.Max: _extreme(("max",), either(arb.max, acb.real_max), 1),
    sp.Min: _extreme(("min",), either(arb.min, acb.real_min), -1),
}


def entry(node: sp.Expr) -> Function | None:
    """Of the outermost function. A deep kernel has the traits, margins and trend of a layer."""
    return FUNCTIONS.get(K1 if isinstance(node, Nngp | Ntk | Step | Layered) else node.func)


@cache
def having(traits: Trait) -> tuple[Any, ...]:
    """The functions that have any of these traits."""
    return tuple(function for function, known in FUNCTIONS.items() if known.traits & traits)
