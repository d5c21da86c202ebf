"""Integrals by the tanh-sinh rule, between the places where the integrand is not smooth.

The result is widened by an estimate of the rule's error, which is not a bound.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from flint import arb, ctx

from checks.tools.scan.values import Undefined, Value, centre, finite, size, widened

_REACH = 4.0  # of the tanh-sinh variable: the last node is 2^-124 from the end
_LEVELS = 8
_GOAL = 1e-9  # between two levels; the finer then has about twice the digits
_NEGLIGIBLE = 1e-24  # of the integrand's mass
_MISPLACED = 1e-13  # the share of a piece that is lost by finding its end as a float
_GRID = [0.0, *(sign * 2.0**power for sign in (1, -1) for power in (-40, *range(-4, 7), 12, 40))]

Function = Callable[[Value], Value]


@lru_cache(maxsize=64)
def _nodes(level: int, bits: int) -> list[tuple[float, arb, arb, arb]]:
    """The new nodes of a level, with their distances from the ends of [0, 1], and weights."""
    nodes = []
    for j in range(1, int(_REACH * 2**level) + 1, 2 if level else 1):
        t = arb(j) / 2**level
        near = (1 / (1 + (arb.pi() * t.sinh()).exp())).mid()
        nodes.append((j / 2**level, near, 1 - near, arb.pi() * t.cosh() * near * (1 - near)))
    return nodes


def _terms(
    at: Callable[[arb, arb], Value], level: int, towards_end: bool, reach: float
) -> Iterator[tuple[float, Value]]:
    for t, near, far, weight in _nodes(level, ctx.prec):
        if t > reach:
            return
        try:
            yield t, finite(at(far, near) if towards_end else at(near, far)) * weight
        except Undefined as failure:
            if near > 1e-9 or type(failure) is not Undefined:
                raise
            return


def _tanh_sinh(at: Callable[[arb, arb], Value]) -> Value:
    """Over (0, 1). `at` gets the distances from both ends, so it may be singular at either."""
    total = finite(at(arb(0.5), arb(0.5))) * arb.pi() / 4
    mass, previous, error = size(total), None, arb(0)
    reach, seen = [_REACH, _REACH], (list[tuple[float, arb]](), list[tuple[float, arb]]())
    for level in range(_LEVELS):
        edge = arb(0)
        for side in (0, 1):
            last = arb(0)
            for t, term in _terms(at, level, bool(side), reach[side]):
                total, last = total + term, size(term)
                mass += last
                seen[side].append((t, last))
            edge += last
        if level == 1 and edge > 1e-3 * mass:
            raise Undefined("an integral does not settle")
        if level in (1, 2) and mass > 0:  # finer levels stop where the integrand has died away
            alive = ([t for t, x in own if x > _NEGLIGIBLE * mass] for own in seen)
            reach = [max(places, default=0) + 2 / 2**level for places in alive]
        value = total / 2**level
        if level > 2:
            error = size(value - previous) + edge
            if error <= _GOAL * size(value) or error <= _GOAL**2 * mass / 2**level:
                break
        previous = value
    if not error < 1e-3 * mass / 2**level and not error.is_zero():
        raise Undefined("an integral does not settle")
    return widened(value, error)


def _sign(function: Function, x: float) -> int | None:
    try:
        value = centre(finite(function(arb(x))))
    except (Undefined, KeyError):  # it may need the variable of an inner operator
        return None
    return (value > 0) - (value < 0)


def _root(function: Function, low: float, high: float) -> float:
    sign = _sign(function, low)
    while low < (middle := (low + high) / 2) < high and (found := _sign(function, middle)):
        low, high = (middle, high) if found == sign else (low, middle)
    return middle


def _breaks(kinks: Sequence[Function], low: float, high: float) -> list[float]:
    """Where one of them changes sign, as far as a grid shows."""
    even = [low + (high - low) * j / 8 for j in range(9)] if kinks else []
    found: set[float] = set()
    for kink in kinks:
        places = {*_GRID, *even, low, high, *found}
        grid = sorted(x for x in places if math.isfinite(x) and low <= x <= high)
        signs = {x: _sign(kink, x) for x in grid}
        roots = {x for x in grid if signs[x] == 0} if any(signs.values()) else set()
        roots |= {_root(kink, a, b) for a, b in pairwise(grid) if {signs[a], signs[b]} == {1, -1}}
        values = (kink(arb(x)) for x in roots)
        if any(size(value - centre(value)) > 1e-12 for value in values):
            raise Undefined("a kink moves with the variable of a derivative")
        found |= roots
    return sorted(x for x in found if low < x < high)


def _smooth(function: Function, start: Value, end: Value) -> Value:
    if not centre(end).is_finite():
        return _tanh_sinh(lambda a, b: function(finite(start) + a / b) / (b * b))
    if not centre(start).is_finite():
        return _tanh_sinh(lambda a, b: function(end - a / b) / (b * b))
    width = end - start
    return width * _tanh_sinh(
        lambda a, b: function(start + width * a if a < b else end - width * b)
    )


def integral(function: Function, start: Value, end: Value, kinks: Sequence[Function]) -> Value:
    """An infinite end is an infinite ball."""
    low, high = float(centre(start)), float(centre(end))
    if centre(start) > centre(end):
        return -integral(function, end, start, kinks)
    breaks = _breaks(kinks, low, high)
    if math.isinf(low) and math.isinf(high):
        breaks = sorted({*breaks, 0.0})
    # A break is only the nearest float, so each piece stops just short of it.
    starts = [start, *(arb(x + 4 * math.ulp(x) * bool(x)) for x in breaks)]
    ends = [*(arb(x - 4 * math.ulp(x) * bool(x)) for x in breaks), end]
    pieces = [_smooth(function, *pair) for pair in zip(starts, ends, strict=True)]
    mass = sum(map(size, pieces), arb(0))
    if kinks and mass.is_zero():
        raise Undefined("an integrand vanishes wherever it was tried")
    return widened(sum(pieces, arb(0)), _MISPLACED * mass * any(breaks))
