"""Searches for a path in a domain along which a ratio grows without bound.

Ball arithmetic picks the candidates. A path counts once its escape, and its staying in the domain,
are proved for all large m.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, combinations, islice, product
from math import lcm

import sympy as sp
from flint import arb, ctx

from theory.decide import rays, switches
from theory.decide.algebra import put_in
from theory.decide.balls import ball_function, truth
from theory.decide.decision import m
from theory.decide.domain import Case, Domain, gaps_of, has_declared_kinds, substituted
from theory.decide.extremes import with_quick_extremes
from theory.decide.growth import LOWER, Growth
from theory.decide.memory import remembered
from theory.decide.orders import OrderProver, is_eventually_positive
from theory.decide.region import RAY, Region, Substitution
from theory.decide.samples import points
from theory.decide.scales import OutsideAlgebraError
from theory.decide.signs import SignProver
from theory.decide.witnesses import rounded, symbol_values

SPEEDS = (m, m**2, 2**m, m**3, 4**m)
MOST_PROOFS = 8
_HELD_VALUES = 48  # of the variables that are fixed or bounded
_BITS = 2000

Path = Mapping[sp.Symbol, sp.Expr]


def escaping_path(
    small: sp.Expr,
    large: sp.Expr,
    domain: Domain,
    cases: list[Case],
    fixed: Collection[sp.Symbol],
    *,
    eventually: bool = False,
    stays: bool = False,
    among: range = range(200),
) -> Path | None:
    """A path on which |small / large| tends to infinity, or a point where `large` alone is zero.

    With `stays`, every ray must grow, and it is enough that the ratio stays away from zero.
    """
    proofs = MOST_PROOFS
    for values, speeds in islice(_candidates(small, large, cases, stays), among.start, among.stop):
        moves = any(speed.has(m) for speed in speeds.values())
        if (moves or not eventually) and _may_escape(small, large, values, speeds, stays):
            for path in rounded({x: value.xreplace(speeds) for x, value in values.items()}):
                with suppress(ValueError, TypeError, OverflowError):
                    if not any(path[x].has(m) for x in fixed if x in path) and stays_inside(
                        path, domain
                    ):
                        if _escapes(small, large, path, stays):
                            return path
                        proofs -= 1
                        break
            if proofs <= 0:
                break
    return None


def overtaking_path(
    left: sp.Expr, right: sp.Expr, domain: Domain, cases: list[Case]
) -> Path | None:
    """A path on which left > right for all large m, as when they cross too far out for a point."""
    for small, large in (left, right), (left - right, sp.S.One):
        path = escaping_path(small, large, domain, cases, (), eventually=True)
        with suppress(ValueError, TypeError, OverflowError):
            if path and _has_slack(put_in(with_quick_extremes(left - right), path), strict=True):
                return path
    return None


def _candidates(
    small: sp.Expr, large: sp.Expr, cases: list[Case], all_move: bool
) -> Iterator[tuple[Substitution, Path]]:
    """The symbols in terms of a chart's rays, and a speed for each ray. Simple paths come first."""
    searches = []
    for case in cases:
        for chart, region in [*case.charts[:1], *case.charts[1:][-1:]]:
            values = symbol_values(case, chart)
            variables = region.variables_of(*values.values())
            with suppress(OutsideAlgebraError):
                for piece in rays.pieces(region, variables):
                    change, behind, box = rays.with_rays(piece, variables)
                    placed = {x: value.xreplace(change) for x, value in values.items()}
                    searches.append(_on_piece(small, large, placed, list(behind), box, all_move))
    while searches:
        for search in list(searches):
            if (candidate := next(search, None)) is None:
                searches.remove(search)
            else:
                yield candidate


def _on_piece(
    small: sp.Expr,
    large: sp.Expr,
    values: Substitution,
    moving: list[sp.Symbol],
    box: Region,
    all_move: bool,
) -> Iterator[tuple[Substitution, Path]]:
    others = [(x, box.ranges[x]) for x in box.variables_of(*values.values()) if x not in moving]
    # A held value may become an exponent, so none is astronomical. The first point is the corner.
    first, *rest = islice(points(others), _HELD_VALUES)
    spots = [
        first,
        *(spot for spot in rest if all(max(abs(x), abs(1 / x)) < 5000 for x in spot.values() if x)),
    ]
    one, two = sp.S.One, sp.Integer(2)

    def paths(count: int, speeds: Sequence[sp.Expr], held: sp.Expr, many: int) -> Iterator[Path]:
        if count == len(moving) or not all_move:
            for spot, chosen in product(spots[:many], product(speeds, repeat=count)):
                for movers in combinations(moving, count):
                    yield {
                        **spot,
                        **dict.fromkeys(moving, held),
                        **dict(zip(movers, chosen, strict=True)),
                    }

    sizes = range(2, len(moving) + 1)
    stages = chain(
        paths(0, [], one, 2 if moving else len(spots)),
        paths(1, [m], one, 2),
        *(paths(size, [m], one, 1) for size in sizes),
        paths(1, [m], two, 2),
        paths(1, [m], one, len(spots)),
        paths(1, [m], sp.Integer(64), 2),
        *(paths(size, [m], two, 4) for size in sizes),
        *(paths(size, SPEEDS[: 5 if size < 4 else 3], one, 1) for size in sizes if size < 3),
        () if all_move else _guided(small, large, values, spots[0], moving, box),
        *(paths(size, SPEEDS[: 5 if size < 4 else 3], one, 1) for size in sizes if size > 2),
    )
    return ((values, speeds) for speeds in stages)


def _guided(
    small: sp.Expr,
    large: sp.Expr,
    values: Substitution,
    spot: Path,
    moving: list[sp.Symbol],
    box: Region,
) -> Iterator[Path]:
    """Powers of m, at the exponents with which one term above the bar outgrows all below it."""
    with suppress(ValueError, TypeError, OverflowError):
        ratio = put_in(put_in(with_quick_extremes(small / large), values), spot)
        growth = Growth(moving, box, SignProver(), tail=False)
        order = growth.order(switches.standard_form(ratio), LOWER) if len(moving) > 1 else None
        for scale in order.above[:6] if order else ():
            if order and (game := growth.scales.game([other - scale for other in order.below])):
                whole = lcm(*(share.q for share in game[1]))
                yield {
                    **spot,
                    **{s: m ** (share * whole) for s, share in zip(moving, game[1], strict=True)},
                }


def _may_escape(
    small: sp.Expr, large: sp.Expr, values: Substitution, speeds: Path, stays: bool
) -> bool:
    is_steep = any(node.exp.has(m) for speed in speeds.values() for node in speed.atoms(sp.Pow))
    degree = max(
        (speed.exp for speed in speeds.values() if speed.is_Pow and speed.base == m), default=1
    )
    marks = (
        (arb(200), arb(800))
        if is_steep
        else (arb(2) ** (300 // int(degree) + 8), arb(2) ** (1200 // int(degree) + 16))
    )
    ratios = []
    with ctx.workprec(_BITS):
        for mark in marks:
            inner = {s: ball_function(speed)({m: mark}) for s, speed in speeds.items()}
            balls = {x: ball_function(value)(inner) for x, value in values.items()}
            above, below = (abs(ball_function(side)(balls)) for side in (small, large))
            if below.is_zero():
                return bool(above > 0)
            ratios.append(above / below)
        return bool(ratios[1] > ratios[0] * (0.98 if stays else 1.02))


def _along(expr: sp.Expr) -> tuple[sp.Expr, sp.Symbol, Region]:
    s, region = Region({}).extended("m", RAY)
    return switches.standard_form(with_quick_extremes(expr).xreplace({m: s})), s, region


def stays_inside(path: Path, domain: Domain) -> bool:
    """Whether it is proved to meet the conditions for all large m."""

    def eventually(condition: sp.Basic) -> bool:
        if not condition.has(m) and (holds := truth(condition, {})) is not None:
            return holds
        if isinstance(condition, sp.Or):
            return any(map(eventually, condition.args))
        if isinstance(condition, sp.Ne):
            return any(
                eventually(strict(*condition.args, evaluate=False)) for strict in (sp.Lt, sp.Gt)
            )
        gaps = gaps_of(condition)
        return bool(gaps) and all(_has_slack(gap, strict) for gap, strict in gaps)

    conditions = domain.all_conditions(list(path))
    return has_declared_kinds(path) and all(eventually(substituted(c, path)) for c in conditions)


@remembered
def _has_slack(gap: sp.Expr, strict: bool) -> bool:
    return (gap == 0 and not strict) or is_eventually_positive(*_along(gap), strict)


def _escapes(small: sp.Expr, large: sp.Expr, path: Path, stays: bool) -> bool:
    above, below = (put_in(with_quick_extremes(side), path) for side in (small, large))
    sides, s, region = _along(sp.Tuple(below, above))
    if below == 0:
        return any(is_eventually_positive(sign * sides[1], s, region, True) for sign in (1, -1))
    return OrderProver(True, () if stays else [s]).dominates(sides, region)
