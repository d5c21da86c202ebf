"""Values that a limit may have, the cheapest to find first. None is trusted until it is proved."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sympy as sp
from flint import arb, ctx

from theory.decide.balls import ball_function
from theory.decide.procedure import SYMPY_ERRORS

# Powers of 2 at which an expression is read: exponentials need the first, logarithms the second.
_FAR = (100, 2**40)
_CLOSE = 1e-9
_LARGEST_DENOMINATOR = 64


def likely_limits(expr: sp.Expr, symbol: sp.Symbol, to: Any) -> Iterator[sp.Expr]:
    """As the symbol tends to `to`, which is 0 or infinity."""
    for bits in _FAR:
        seen = {_read_at(expr, symbol, -bits if to == 0 else bits, start) for start in (3, 8)}
        if len(seen) == 1 and None not in seen:
            yield seen.pop()
            break
    yield from _by_sympy(expr, symbol, to)
    yield from (sp.S.Zero, sp.oo, -sp.oo)
    parts = expr.args if isinstance(expr, sp.Max | sp.Min) else ()
    pieces = [piece.expr for piece in expr.args] if isinstance(expr, sp.Piecewise) else []
    yield from (part for part in (*parts, *pieces) if not part.has(symbol))


def _read_at(expr: sp.Expr, symbol: sp.Symbol, bits: int, start: int) -> sp.Expr | None:
    """The simple fraction or the infinity that it is near, with the symbol at 2^bits."""
    others = sorted(expr.free_symbols - {symbol}, key=sp.default_sort_key)
    with ctx.workprec(512):
        balls = {x: arb(start + place) for place, x in enumerate(others)}
        value = ball_function(expr)(balls | {symbol: arb((1, bits))})
        if abs(value) > 1 / _CLOSE:
            return sp.oo if value > 0 else -sp.oo
        if not value.rad() < _CLOSE:
            return None
        nearest = sp.Rational(float(value)).limit_denominator(_LARGEST_DENOMINATOR)
        return nearest if abs(float(value) - float(nearest)) < _CLOSE else None


def _by_sympy(expr: sp.Expr, symbol: sp.Symbol, to: Any) -> list[sp.Expr]:
    real = sp.Dummy(positive=True)
    with suppress(*SYMPY_ERRORS, sp.PoleError):
        guess = sp.limit(expr.subs(symbol, real), real, to)
        if not guess.has(sp.Limit, sp.AccumBounds, sp.nan, sp.zoo, sp.oo, -sp.oo):
            return [guess]
        if guess.has(sp.oo):
            return [sp.oo]
    return []
