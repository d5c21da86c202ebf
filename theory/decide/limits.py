"""Limits, proved as orders of growth."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import sympy as sp
from sympy.utilities.iterables import uniq

from theory.decide import paths, witnesses
from theory.decide.decision import Decision, described
from theory.decide.domain import Case, Domain
from theory.decide.guesses import likely_limits
from theory.decide.memory import remembered
from theory.decide.orders import OrderProver
from theory.decide.procedure import evaluated, is_inhabited, proved_on
from theory.decide.region import RAY, Region


def tends_to(
    expr: Any,
    target: Any,
    domain: Domain,
    growing: Iterable[sp.Symbol] = (),
    vanishing: Iterable[sp.Symbol] = (),
) -> Decision:
    """Whether `expr` tends to `target` as these symbols grow and those fall to 0, all together.

    It must do so for every value of the other symbols.
    """
    expr, target = (evaluated(side) for side in (expr, target))
    growing, vanishing = list(growing), list(vanishing)
    statement = f"{expr} -> {target}"
    far = [sp.Ge(x, 1, evaluate=False) for x in growing]
    far += [
        side
        for x in vanishing
        for side in (sp.Gt(x, 0, evaluate=False), sp.Le(x, 1, evaluate=False))
    ]
    # A strict bound by a number would give its symbol a second end to run to.
    closed = [
        sp.Ge(c.gts, c.lts + 1, evaluate=False)
        if isinstance(c, sp.Gt | sp.Lt) and c.gts in growing and not c.lts.has(*growing, *vanishing)
        else sp.Le(c.lts, c.gts / 2, evaluate=False)
        if isinstance(c, sp.Gt | sp.Lt)
        and c.lts in vanishing
        and not c.gts.has(*growing, *vanishing)
        else c
        for c in domain.conditions
    ]
    domain = Domain([*closed, *far])
    fixed = set(domain.symbols(expr, target)) - {*growing, *vanishing}
    gap = 1 / expr if target.is_infinite else expr - target
    cases = domain.cases(gap, fixed=fixed)
    cases = [Case(case.values, case.charts[:1]) for case in cases]
    runners = [_runners(case, growing, vanishing) for case in cases]
    if not (is_inhabited(domain, cases) and all(runners)):
        return Decision(
            "not proved", "the conditions must let each symbol reach its limit by itself"
        )

    def prove(running: list[sp.Symbol], sides: Sequence[sp.Expr], region: Region) -> bool:
        if target.is_infinite and not OrderProver(True).keeps_sign(
            sides[0] * sp.sign(target), region
        ):
            return False
        return OrderProver(True, running).dominates(sides, region)

    pairs = zip(cases, runners, strict=True)
    if all(proved_on([case], [gap, sp.S.One], partial(prove, running)) for case, running in pairs):
        return Decision("proved", statement)
    path = paths.escaping_path(gap, sp.S.One, domain, cases, fixed, eventually=True, stays=True)
    if path is None:
        return Decision("not proved", f"{statement} has no proof, and failed on no path tried")
    return Decision("false", f"{statement} fails along {described(path)} as m -> oo", path)


def _runners(case: Case, growing: list[sp.Symbol], vanishing: list[sp.Symbol]) -> list[sp.Symbol]:
    """The variable of the chart that runs off just when each symbol reaches its limit, or none."""
    chart, region = case.charts[0]
    runners = []
    for symbol in [*growing, *vanishing]:
        value = witnesses.symbol_values(case, chart)[symbol]
        moving = [x for x in region.variables_of(value) if x not in region.fixed]
        if len(moving) != 1:
            return []
        x, span = moving[0], region.ranges[moving[0]]
        if symbol in growing:
            runs = span.high == sp.oo and not (span.open_low or value.diff(x).has(x))
        else:
            runs = (span.low == 0 and span.high != sp.oo and not span.open_high and value == x) or (
                span == RAY and not (value * x).has(x)
            )
        if not runs:
            return []
        runners.append(x)
    return runners


def limit(expr: Any, symbol: sp.Symbol, to: Any = sp.oo, where: Any = ()) -> sp.Expr:
    """The limit as the symbol grows, or falls to 0. It is guessed, and then proved.

    >>> from theory.symbols import L
    >>> limit((L + 1) * 2 ** (L + 1) / (L * 2**L), L)
    2
    """
    if to not in (0, sp.oo):
        raise ValueError(f"a limit must be taken at 0 or at infinity, not at {to}")
    return _limit(sp.sympify(expr, strict=True), symbol, to, Domain(where))


@remembered
def _limit(expr: sp.Expr, symbol: sp.Symbol, to: Any, domain: Domain) -> sp.Expr:
    moves = {"vanishing" if to == 0 else "growing": [symbol]}
    for guess in uniq(likely_limits(expr, symbol, to)):
        if tends_to(expr, guess, domain, **moves).proved:
            return guess
    raise ValueError(f"no limit of {expr} as {symbol} -> {to} was proved")
