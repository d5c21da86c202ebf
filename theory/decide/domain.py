"""The points that a comparison is about."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product
from math import lcm, prod
from typing import Any

import sympy as sp
from flint import ctx

from theory.decide.algebra import put_in, without_decimals
from theory.decide.balls import Point, balls_at, truth
from theory.decide.extremes import with_quick_extremes
from theory.decide.region import Chart, Range, Region, Substitution, restricted
from theory.symbols import u

MOST_CHARTS = 4
MOST_RESIDUES = 36
MOST_ALTERNATIVES = 8
_KINDS = ("integer", "noninteger", "odd", "even", "prime", "composite", "rational", "irrational")

Gap = tuple[sp.Expr, bool]  # an expression that is at least 0, and whether strictly


def gaps_of(condition: sp.Basic) -> list[Gap]:
    """The inequalities that a condition amounts to, if it is one or an equation."""
    if isinstance(condition, sp.Eq):
        return [(condition.lhs - condition.rhs, False), (condition.rhs - condition.lhs, False)]
    if isinstance(condition, sp.Ge | sp.Le | sp.Gt | sp.Lt):
        return [(condition.gts - condition.lts, isinstance(condition, sp.Gt | sp.Lt))]
    return []


def declared(symbol: sp.Symbol) -> list[sp.Rel]:
    """What a symbol's assumptions say of its range. A symbol with none is taken to be real."""
    relations = {"positive": sp.Gt, "nonnegative": sp.Ge, "negative": sp.Lt, "nonpositive": sp.Le}
    held = [
        rel
        for name, rel in (relations | {"nonzero": sp.Ne}).items()
        if getattr(symbol, f"is_{name}")
    ]
    parity = [sp.Eq(sp.Mod(symbol, 2, evaluate=False), int(bool(symbol.is_odd)), evaluate=False)]
    ranges = [relation(symbol, 0, evaluate=False) for relation in held[:1]]
    return ranges + (parity if symbol.is_odd or symbol.is_even else [])


def _put_in(side: sp.Expr, values: Substitution) -> sp.Expr:
    if side.is_Atom:  # as most are, and `subs` is slow
        return side.xreplace(values)
    return side.subs({x: value for x, value in values.items() if side.has(x)}, simultaneous=True)


def substituted(condition: sp.Basic, values: Substitution) -> sp.Basic:
    """SymPy's own comparison of numbers is kept out of it, since that trusts a few digits."""
    if isinstance(condition, sp.Rel):
        return condition.func(*(_put_in(side, values) for side in condition.args), evaluate=False)
    if isinstance(condition, sp.Or):
        return sp.Or(*(substituted(part, values) for part in condition.args), evaluate=False)
    return condition.subs(values, simultaneous=True)


@dataclass(frozen=True, init=False)
class Domain:
    """The real points that meet some SymPy conditions, and their symbols' assumptions.

    The cosine `theory.symbols.u` lies in [-1, 1].
    """

    conditions: tuple[sp.Basic, ...]

    def __init__(self, where: Any = ()) -> None:
        conditions: list[sp.Basic] = []
        for given in (
            where if isinstance(where, Iterable) and not isinstance(where, str) else [where]
        ):
            if not isinstance(given, bool | sp.logic.boolalg.Boolean) or isinstance(
                given, sp.Symbol
            ):
                raise ValueError(
                    f"a condition must be a SymPy relation such as L >= 2, not {given!r}"
                )
            if isinstance(given, bool):
                raise ValueError(
                    f"a condition must be a SymPy relation, not {given}: write Eq(k, 1) for "
                    "k == 1, and Ne(k, 1) for k != 1"
                )
            if given is sp.false:
                raise ValueError("a condition is false for every value that its symbols may take")
            conditions += [] if given is sp.true else sp.And.make_args(without_decimals(given))
        object.__setattr__(self, "conditions", tuple(dict.fromkeys(conditions)))

    def __str__(self) -> str:
        return ", ".join(map(str, self.conditions))

    def symbols(self, *expressions: sp.Basic) -> list[sp.Symbol]:
        return sorted(
            sp.Tuple(*expressions, *self.conditions).free_symbols, key=sp.default_sort_key
        )

    def all_conditions(self, symbols: Iterable[sp.Symbol]) -> list[sp.Basic]:
        conditions = [condition for symbol in symbols for condition in declared(symbol)]
        return conditions + ([u >= -1, u <= 1] if u in symbols else []) + list(self.conditions)

    def contains(self, point: Point) -> bool:
        """Whether the point is certainly inside. It has a number for every symbol."""
        if not has_declared_kinds(point):
            return False
        with ctx.workprec(256):
            balls = balls_at(point)
            for condition in self.all_conditions(list(point)):
                holds = truth(condition, balls)
                if holds is None and isinstance(condition, sp.Eq | sp.Ge | sp.Le):
                    holds = sp.expand((condition.lhs - condition.rhs).subs(point)) == 0
                if not holds:
                    return False
        return all(ball.is_finite() for ball in balls.values())

    def cases(self, *expressions: sp.Expr, fixed: Iterable[sp.Symbol] = ()) -> list["Case"]:
        """The domain in parts, one for each side of an Or, and each remainder that matters."""
        symbols = self.symbols(*expressions)
        conditions = self.all_conditions(symbols)
        periods = _periods(sp.Tuple(*expressions, *conditions), symbols)
        cases = []
        for remainders in product(*map(range, periods.values())):
            values = {x: x for x in symbols}
            for (x, period), remainder in zip(periods.items(), remainders, strict=True):
                values[x] = period * sp.Dummy(x.name, integer=True) + remainder
            held = {new for x in fixed if x in values for new in values[x].free_symbols}
            rewritten = (
                [substituted(condition, values) for condition in conditions]
                if periods
                else conditions
            )
            for alternative in _alternatives(rewritten):
                if charts := _charts(alternative, sp.Tuple(*values.values()).free_symbols, held):
                    cases.append(Case(values, charts))
        return cases


def has_declared_kinds(values: Substitution) -> bool:
    """Whether each integer symbol has an integer value, and so on."""
    return all(
        getattr(value, f"is_{kind}")
        for symbol, value in values.items()
        for kind in _KINDS
        if getattr(symbol, f"is_{kind}")
    )


@dataclass(frozen=True)
class Case:
    """One part of a domain. Each of its charts covers all of it."""

    values: Substitution
    charts: list[Chart]

    def views(self, *expressions: sp.Expr) -> Iterator[tuple[list[sp.Expr], Region]]:
        """The expressions in the variables of each chart."""
        changed = {x: value for x, value in self.values.items() if x != value}
        resolved = [with_quick_extremes(expr).xreplace(changed) for expr in expressions]
        for substitution, region in self.charts:
            # On a looser chart, a Max may be of something undefined.
            with suppress(ValueError, TypeError, OverflowError):
                yield [put_in(expr, substitution) for expr in resolved], region


def _alternatives(conditions: list[sp.Basic]) -> list[list[sp.Basic]]:
    """Lists of conditions that together cover these, with each Or and Ne opened while few."""
    lists: list[list[sp.Basic]] = [[]]
    for condition in conditions:
        options = condition.args if isinstance(condition, sp.Or) else [condition]
        if isinstance(condition, sp.Ne):
            options = [side(*condition.args, evaluate=False) for side in (sp.Gt, sp.Lt)]
        if len(lists) * len(options) > MOST_ALTERNATIVES:
            options = [condition]
        lists = [[*each, *sp.And.make_args(option)] for each in lists for option in options]
    return lists


def _periods(expr: sp.Basic, symbols: list[sp.Symbol]) -> dict[sp.Symbol, int]:
    """Each integer symbol whose remainder decides a floor, a sign or a wave, with the modulus."""
    turns = [node.args[0] for node in expr.atoms(sp.floor, sp.ceiling, sp.frac)]
    turns += [node.args[0] / node.args[1] for node in expr.atoms(sp.Mod)]
    turns += [node.exp / 2 for node in expr.atoms(sp.Pow) if node.base.is_negative]
    turns += [node.args[0] / (2 * sp.pi) for node in expr.atoms(sp.sin, sp.cos)]
    periods: dict[sp.Symbol, int] = {}
    for turn in sorted(turns, key=sp.default_sort_key):
        variables = [x for x in symbols if turn.has(x)]
        if variables and all(x.is_integer for x in variables) and turn.is_polynomial(*variables):
            coefficients = sp.Poly(turn, *variables).coeffs()
            if all(coefficient.is_Rational for coefficient in coefficients):
                period = lcm(*(coefficient.q for coefficient in coefficients))
                wider = periods | {x: lcm(periods.get(x, 1), period) for x in variables}
                periods = wider if period > 1 and prod(wider.values()) <= MOST_RESIDUES else periods
    return periods


def _charts(
    conditions: list[sp.Basic], symbols: set[sp.Symbol], fixed: set[sp.Symbol]
) -> list[Chart]:
    """Bounds by numbers narrow the box; the other conditions then change its variables."""
    if any(not c.free_symbols and truth(c, {}) is False for c in conditions):
        return []
    gaps = [
        (with_quick_extremes(gap), strict)
        for c in conditions
        if c.free_symbols
        for gap, strict in gaps_of(c)
    ]
    ordered = sorted(symbols, key=sp.default_sort_key)

    plain, box = _renamed({x: Range(integer=bool(x.is_integer)) for x in ordered}, set())
    for gap, strict in gaps:
        if len(gap.free_symbols) == 1:
            if not (narrowed := next(restricted(box, gap.xreplace(plain), strict), None)):
                return []
            box = narrowed[1]
    spans = {x: box.ranges[plain[x]] for x in ordered}
    renamed, region = _renamed(spans, fixed)
    start = {x: span.low if span.low == span.high else renamed[x] for x, span in spans.items()}
    equations = [c for c in conditions if isinstance(c, sp.Eq) and len(c.free_symbols) > 1]
    for left, right in (sides for c in equations for sides in (c.args, c.args[::-1])):
        variable, value = left.xreplace(start), right.xreplace(start)
        if variable.is_Symbol and variable not in region.fixed and not value.has(variable):
            start = {x: old.xreplace({variable: value}) for x, old in start.items()}
    joint = [(gap, strict) for gap, strict in gaps if len(gap.free_symbols) > 1]
    return list(islice(_restrictions(start, region, joint), MOST_CHARTS))


def _renamed(spans: dict[sp.Symbol, Range], fixed: set[sp.Symbol]) -> Chart:
    variables, region = {}, Region({})
    for symbol, span in spans.items():
        variables[symbol], region = region.extended(symbol.name, span, symbol in fixed)
    return variables, region


def _restrictions(values: Substitution, region: Region, gaps: list[Gap]) -> Iterator[Chart]:
    if not gaps:
        yield values, region
        return
    (gap, strict), *rest = gaps
    for change, smaller in restricted(region, gap.xreplace(values), strict):
        moved = {x: value.xreplace(change) for x, value in values.items()}
        yield from _restrictions(moved, smaller, rest)
