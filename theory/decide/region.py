"""A box of independent variables, and how a condition on them gives another such box.

A box may hold more points than were asked for, never fewer. So what is proved on it is proved,
while a witness found in it must still be checked against the conditions.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import sympy as sp

from theory.decide.algebra import over_one_bar
from theory.decide.balls import sign_at
from theory.decide.extremes import Max, Min
from theory.decide.intervals import Interval, enclose, of_ends

Substitution = Mapping[sp.Symbol, sp.Expr]
ANY_SIGN = frozenset({-1, 0, 1})
_MARK = "#"


def plainly(text: str) -> str:
    """With each variable under the name of the symbol that it comes from."""
    return re.sub(rf"{_MARK}\d+", "", text)


def compared(first: sp.Expr, second: sp.Expr) -> int | None:
    """The sign of first - second, for numbers that may be infinite."""
    if first == second:
        return 0
    if first.is_infinite or second.is_infinite:
        return 1 if first == sp.oo or second == -sp.oo else -1
    return sign_at(first - second, {})


@dataclass(frozen=True)
class Range:
    """The ends are exact numbers. An infinite end counts as open."""

    low: sp.Expr = -sp.oo
    high: sp.Expr = sp.oo
    open_low: bool = False
    open_high: bool = False
    integer: bool = False

    def __neg__(self) -> "Range":
        return Range(-self.high, -self.low, self.open_high, self.open_low, self.integer)

    def above(self, end: sp.Expr, strict: bool = False) -> "Range":
        if self.integer:
            end, strict = sp.floor(end) + 1 if strict else sp.ceiling(end), False
        order = compared(end, self.low)
        return (
            replace(self, low=end, open_low=strict)
            if order == 1 or (order == 0 and strict)
            else self
        )

    def below(self, end: sp.Expr, strict: bool = False) -> "Range":
        return -(-self).above(-end, strict)

    @property
    def is_empty(self) -> bool:
        order = compared(self.low, self.high)
        return order == 1 or (order == 0 and (self.open_low or self.open_high))

    @cached_property
    def signs(self) -> frozenset[int]:
        low, high = compared(self.low, sp.S.Zero), compared(self.high, sp.S.Zero)
        positive = low == 1 or (low == 0 and self.open_low)
        negative = high == -1 or (high == 0 and self.open_high)
        excluded = {-1: low in (0, 1), 0: positive or negative, 1: high in (0, -1)}
        return frozenset(sign for sign in ANY_SIGN if not excluded[sign])


RAY = Range(sp.S.One)


@dataclass(frozen=True, eq=False)
class Region:
    """`fixed` are the variables on which a hidden constant may depend."""

    ranges: Mapping[sp.Symbol, Range]
    fixed: frozenset[sp.Symbol] = frozenset()
    memo: dict[object, bool] = field(default_factory=dict, init=False)

    def with_range(self, variable: sp.Symbol, span: Range, fixed: bool = False) -> "Region":
        return Region(
            {**self.ranges, variable: span}, self.fixed | ({variable} if fixed else set())
        )

    def extended(self, name: str, span: Range, fixed: bool = False) -> tuple[sp.Symbol, "Region"]:
        """A new variable. It is never declared an integer, so that derivatives in it are true ones.

        Its name depends on its place alone, which lets SymPy's cache serve the next question too.
        """
        sign = "positive" if span.signs == {1} else "real" if -1 in span.signs else "nonnegative"
        variable = sp.Symbol(f"{name.partition(_MARK)[0]}{_MARK}{len(self.ranges)}", **{sign: True})
        return variable, self.with_range(variable, span, fixed)

    def up_to_zero(self, high: sp.Expr) -> tuple[sp.Symbol, "Region"]:
        """A variable in [0, high] that SymPy takes as positive, for a continuation to zero."""
        t, wider = self.extended("t", Range(sp.S.Zero, high, open_low=True))
        return t, wider.with_range(t, Range(sp.S.Zero, high))

    def variables_of(self, *expressions: sp.Basic) -> list[sp.Symbol]:
        present = sp.Tuple(*expressions).free_symbols
        return [variable for variable in self.ranges if variable in present]

    @cached_property
    def _intervals(self) -> dict[sp.Expr, Interval]:
        return of_ends({x: (span.low, span.high) for x, span in self.ranges.items()})

    def enclose(self, expr: sp.Expr) -> Interval:
        return enclose(expr, self._intervals)

    def signs(self, expr: sp.Expr) -> frozenset[int]:
        """The signs that a real value may take, as far as intervals and the rule of signs show."""
        if expr.is_Symbol:
            return self.ranges[expr].signs
        low, high = self.enclose(expr)
        possible = {-1: low < 0, 0: low <= 0 <= high, 1: high > 0}
        signs = frozenset(sign for sign in ANY_SIGN if possible[sign])
        return signs if len(signs) == 1 else signs & self._rule_of_signs(expr)

    def _rule_of_signs(self, expr: sp.Expr) -> frozenset[int]:
        if expr.is_Mul:
            signs = frozenset({1})
            for factor in map(self.signs, expr.args):
                signs = frozenset(a * b for a in signs for b in factor)
            return signs
        if isinstance(expr, sp.Add | sp.Max | sp.Min):
            parts = [self.signs(part) for part in expr.args]
            for sign in (1, -1):
                strict = all if isinstance(expr, sp.Min if sign == 1 else sp.Max) else any
                if all(-sign not in part for part in parts):
                    zero = not strict(part == {sign} for part in parts)
                    return frozenset({sign, 0} if zero else {sign})
        if isinstance(expr, sp.exp | sp.erfc) or (expr.is_Pow and self.signs(expr.base) == {1}):
            return frozenset({1})
        return ANY_SIGN


Chart = tuple[Substitution, Region]


def _essential(gap: sp.Expr, region: Region) -> sp.Expr:
    """An expression with the same sign, less the factors whose sign is known."""
    factors = sp.Mul.make_args(over_one_bar(gap))
    signs = [region.signs(factor) for factor in factors]
    kept = (min(s) if s in ({1}, {-1}) else f for f, s in zip(factors, signs, strict=True))
    return sp.expand_mul(sp.Mul(*kept))


def _solved(gap: sp.Expr, x: sp.Symbol, region: Region) -> tuple[int, sp.Expr] | None:
    """`gap >= 0` as x >= bound (side 1) or x <= bound (side -1), if that is what it says."""
    rest, varying = gap.as_independent(x, as_Add=True)
    slope, shape = sp.factor_terms(varying).as_independent(x, as_Add=False)
    if (signs := region.signs(slope)) not in ({1}, {-1}):
        return None
    side, level = min(signs), -rest / slope
    if shape == x:
        return side, level
    if shape == sp.log(x):
        return side, sp.exp(level)
    base, exponent = shape.as_base_exp()
    if region.signs(level) == {1} == region.signs(base):
        if base == x and exponent.is_Rational:
            return side * sp.sign(exponent), level ** (1 / exponent)
        if exponent == x and not base.has(x) and region.signs(base - 1) == {1}:
            return side, sp.log(level) / sp.log(base)
    return None


def restricted(region: Region, gap: sp.Expr, strict: bool = False) -> Iterator[Chart]:
    """Boxes that each cover the part where gap >= 0, the tightest first. None if it is empty."""
    signs = region.signs(gap)
    if 1 not in signs and (strict or 0 not in signs):
        return
    gap = _essential(gap, region)
    variables = region.variables_of(gap) if -1 in signs or (strict and 0 in signs) else []
    bounds = [(x, *solved) for x in variables if (solved := _solved(gap, x, region))]
    for x, side, bound in bounds:
        if bound.is_number:
            span = region.ranges[x]
            span = span.above(bound, strict) if side == 1 else span.below(bound, strict)
            if not span.is_empty:
                yield {x: span.low} if span.low == span.high else {}, region.with_range(x, span)
            return
    bounds.sort(key=lambda entry: _awkwardness(region, *entry))
    for x, side, bound in bounds[:2]:
        yield from _with_slack(region, x, side, bound, strict)
    yield {}, region


def _awkwardness(region: Region, x: sp.Symbol, side: int, bound: sp.Expr) -> tuple[bool, ...]:
    """A change of variable is best if it keeps the fixed ones, and forgets no end of x's range."""
    span = region.ranges[x]
    forgets = span.high != sp.oo or (side == -1 and span.low not in (0, -sp.oo))
    return x in region.fixed, forgets, bound.has(sp.log, sp.exp) or not bound.is_polynomial()


def _with_slack(
    region: Region, x: sp.Symbol, side: int, bound: sp.Expr, strict: bool
) -> Iterator[Chart]:
    span = region.ranges[x]
    own = span.low if side == 1 else span.high
    ends = [(bound, strict)]
    if own.is_finite and own != 0 and -side in region.signs(bound - own):
        ends.insert(0, ((Max if side == 1 else Min)(own, bound), False))
    for end, is_open in ends:
        as_factor = region.signs(end) == {1} and (side == 1 or span.signs == {1})
        slack_span = Range(sp.S.One if as_factor else sp.S.Zero, open_low=is_open)
        slack, wider = region.extended(x.name, slack_span, {x, *bound.free_symbols} <= region.fixed)
        yield {x: end * slack**side if as_factor else end + side * slack}, wider
