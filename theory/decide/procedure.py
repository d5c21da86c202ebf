"""The questions that can be put. "proved" rests on a proof, and "false" on a confirmed witness."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import sympy as sp

from theory.decide import paths, rays, switches, witnesses
from theory.decide.algebra import sealed, shown, without_decimals
from theory.decide.decision import Decision, described, m
from theory.decide.domain import Case, Domain
from theory.decide.identities import is_zero
from theory.decide.memory import remembered
from theory.decide.orders import OrderProver
from theory.decide.region import Region, plainly
from theory.decide.signs import SignProver

# The likeliest witnesses are tried before a proof, and the rest only if that fails.
FIRST_POINTS, MOST_POINTS = 40, 600
FIRST_PATHS, LATER_PATHS = range(30), range(30, 2500)
# SymPy raises these on a value that is undefined or not real, as in a Max outside its domain.
SYMPY_ERRORS = (
    ValueError,
    TypeError,
    ZeroDivisionError,
    OverflowError,
    NotImplementedError,
    sp.PolynomialError,
    RecursionError,
)
_NO_POINT = "no point that meets the conditions was found: check that they agree with each other"
_NO_TERM = "no term below the bar is seen to outgrow each term above it"


def evaluated(value: Any) -> sp.Expr:
    """With its sums, products, integrals and derivatives done, where SymPy can. Never from text."""
    expr = sp.sympify(value, strict=True)
    return expr.doit() if expr.has(sp.Sum, sp.Product, sp.Integral, sp.Derivative) else expr


def proved_on(cases: list[Case], expressions: Sequence[sp.Expr], prove: switches.Prover) -> bool:
    def in_some_chart(case: Case) -> bool:
        for charted, region in case.views(
            *(sealed(without_decimals(expr)) for expr in expressions)
        ):
            with suppress(*SYMPY_ERRORS):
                if prove([switches.standard_form(expr) for expr in charted], region):
                    return True
        return False

    return all(map(in_some_chart, cases))


def is_inhabited(domain: Domain, cases: list[Case]) -> bool:
    """Anything would be proved of an empty domain."""
    return next(witnesses.domain_points(domain, cases, MOST_POINTS), None) is not None


def compare(left: Any, relation: str, right: Any, domain: Domain) -> Decision:
    """Whether `left relation right` on the whole domain. The relation is ==, <=, <, >= or >.

    An equation is proved wherever both of its sides are defined.
    """
    left, right = (evaluated(side) for side in (left, right))
    statement = f"{shown(left)} {relation} {shown(right)}"
    if relation in (">=", ">"):
        left, right, relation = right, left, relation.replace(">", "<")
    cases = domain.cases(left, right)
    if not is_inhabited(domain, cases):
        return Decision("not proved", _NO_POINT)
    if left.is_infinite or right.is_infinite:
        return _compare_infinite(left, relation, right, statement)
    signs = {"==": {-1, 1}, "<=": {-1}, "<": {-1, 0}}[relation]
    search = partial(witnesses.failing_point, left, right, signs, domain, cases)

    def prove(gaps: Sequence[sp.Expr], region: Region) -> bool:
        if relation != "==" and SignProver().holds(gaps[0], region, strict=relation == "<"):
            return True
        return relation != "<" and is_zero(gaps[0], region, SignProver())

    point = None if left == right and relation != "<" else search(FIRST_POINTS, thorough=False)
    if point is None and proved_on(cases, [right - left], prove):
        return Decision("proved", statement)
    if point is None and (point := search(MOST_POINTS, thorough=True)) is None:
        if left.free_symbols | right.free_symbols:
            if (path := paths.overtaking_path(left, right, domain, cases)) is not None:
                return Decision(
                    "false", f"{statement} fails along {described(path)} as m -> oo", path
                )
            advice = "simplify it, split its range with `where`, or show the steps in a derivation"
            return Decision(
                "not proved", f"{statement} has no proof and failed at no point tried: {advice}"
            )
        return Decision(
            "not proved",
            f"{statement} is not decided: the sides are not real, or they agree to 9,000 "
            "digits with no proof that they are equal",
        )
    return Decision(
        "false", f"{statement} fails" + (f" at {described(point)}" if point else ""), point
    )


def _compare_infinite(left: sp.Expr, relation: str, right: sp.Expr, statement: str) -> Decision:
    ranks = [
        {sp.oo: 1, -sp.oo: -1}.get(side, 0 if side.is_real else None) for side in (left, right)
    ]
    if ranks[0] is None or ranks[1] is None:
        return Decision("not proved", f"{statement} has a side that may not be real")
    holds = {"==": ranks[0] == ranks[1], "<=": ranks[0] <= ranks[1], "<": ranks[0] < ranks[1]}
    return (
        Decision("proved", statement)
        if holds[relation]
        else Decision("false", f"{statement} fails")
    )


def decide(statement: Any, where: Any = ()) -> Decision:
    """Whether an equation or an inequality holds at every point that meets the conditions.

    SymPy settles some relations as they are written, by its own rules. `compare` prevents that.

    >>> x = sp.Symbol("x", positive=True)
    >>> print(decide(sp.log(x) <= x - 1))
    proved: log(x) <= x - 1
    >>> print(decide(x**2 <= 1000 * x, where=[x >= 1]))
    false: x**2 <= 1000*x fails at x = 1025
    """
    if statement is False:
        return Decision("not proved", "Python's == compares how sides are written: use Eq")
    if statement in (True, sp.true, sp.false):
        return Decision("proved" if statement else "false", "SymPy settled it as it was written")
    if not isinstance(statement, sp.Rel) or isinstance(statement, sp.Ne):
        raise ValueError(f"a statement must be an equation or an inequality, not {statement!r}")
    return compare(statement.lhs, statement.rel_op, statement.rhs, Domain(where))


def dominated(
    small: Any,
    large: Any,
    domain: Domain,
    fixed: Iterable[sp.Symbol] = (),
    *,
    eventually: bool = False,
) -> Decision:
    """Whether |small| <= C |large| on the domain, where C depends on the `fixed` symbols alone.

    With `eventually`, a bounded set of points may be left out.

    >>> from theory.symbols import L, w
    >>> print(dominated(L * w, L + w, Domain()))
    false: L*w/(L + w) -> oo along L = m, w = m as m -> oo
    """
    return _dominated(evaluated(small), evaluated(large), domain, frozenset(fixed), eventually)


@remembered
def _dominated(
    small: sp.Expr, large: sp.Expr, domain: Domain, fixed: frozenset[sp.Symbol], eventually: bool
) -> Decision:
    cases = domain.cases(small, large, fixed=fixed)
    if not is_inhabited(domain, cases):
        return Decision("not proved", _NO_POINT)
    provers: list[OrderProver] = []

    def prove(sides: Sequence[sp.Expr], region: Region) -> bool:
        free = rays.count_free(region, region.variables_of(sides[2]))
        provers.append(OrderProver(eventually, free=free))
        return provers[-1].dominates(sides[:2], region)

    eventually_only = eventually and not fixed.issuperset(domain.symbols(small, large))
    search = partial(
        paths.escaping_path, small, large, domain, cases, fixed, eventually=eventually_only
    )
    path = search(among=FIRST_PATHS)
    symbols = sp.Tuple(*small.free_symbols | large.free_symbols)
    if path is None and proved_on(cases, [small, large, symbols], prove):
        return Decision("proved", f"{_ratio(small, large, tidy=False)} is bounded")
    ratio = _ratio(small, large, tidy=True)
    path = search(among=LATER_PATHS) if path is None else path
    if path is None and proved_on(cases, [small, large - small], _are_never_negative):
        return Decision("proved", f"{ratio} is at most 1")
    if path is None:
        obstacle = plainly(next(filter(None, (prover.obstacle for prover in provers)), _NO_TERM))
        return Decision(
            "not proved", f"{ratio} has no proved bound, and no path tried escapes: {obstacle}"
        )
    if any(value.has(m) for value in path.values()):
        return Decision("false", f"{ratio} -> oo along {described(path)} as m -> oo", path)
    return Decision(
        "false",
        f"{shown(large)} is zero and {shown(small)} is not"
        + (f", at {described(path)}" if path else ""),
        path,
    )


def _ratio(small: sp.Expr, large: sp.Expr, *, tidy: bool) -> str:
    """Tidying can take as long as a proof, so it is kept for a ratio that someone must look at."""
    if large == 0:
        return f"{shown(small)} over 0"
    return shown(sp.powsimp(small / large) if tidy else small / large)


def _are_never_negative(sides: Sequence[sp.Expr], region: Region) -> bool:
    return all(SignProver().holds(side, region) for side in sides)


def keeps_sign(
    expr: Any, domain: Domain, fixed: Iterable[sp.Symbol] = (), *, eventually: bool = False
) -> bool:
    """Whether `expr` >= 0 is proved on the domain or, with `eventually`, outside a bounded part."""
    return _keeps_sign(evaluated(expr), domain, frozenset(fixed), eventually)


@remembered
def _keeps_sign(
    expr: sp.Expr, domain: Domain, fixed: frozenset[sp.Symbol], eventually: bool
) -> bool:
    def prove(sides: Sequence[sp.Expr], region: Region) -> bool:
        return SignProver().holds(sides[0], region) or (
            eventually and OrderProver(True).keeps_sign(sides[0], region)
        )

    return bool(expr.is_nonnegative) or proved_on(domain.cases(expr, fixed=fixed), [expr], prove)
