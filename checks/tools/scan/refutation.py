"""Makes a finding of a failed reading, with the repair that shows it to be a misprint."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from checks.formulas.printing import latex
from checks.formulas.tokens import Token
from checks.formulas.tree import ONE, Node, Unreadable, node
from checks.source.chains import Side
from checks.source.conditions import ORDERINGS
from checks.source.meaning import TERM_BY_TERM
from checks.source.opaque import IN_ONE_DIMENSION
from checks.source.paper import Link, Paper
from checks.source.reading import Reading
from checks.source.readings import sides
from checks.tools.scan import equations, inequalities, repairs
from checks.tools.scan.compiling import Budget, OutOfSteps
from checks.tools.scan.context import (
    could_be_a_slip,
    footprint,
    is_conclusive,
)
from checks.tools.scan.evaluation import Evaluator, Point
from checks.tools.scan.outcome import Outcome, Witness
from checks.tools.scan.trials import trial
from checks.tools.scan.trying import MAX_STEPS, outcome
from checks.tools.scan.values import Undefined

_STEPS_PER_TOKEN, _STEPS_PER_PART = 15, 25  # what it costs to read a side, and to write it out

_ALLOWED = {
    "=": (0,),
    "<": (-1, 0),
    r"\le": (-1, 0),
    ">": (0, 1),
    r"\ge": (0, 1),
}  # of left - right

Verdict = Literal["holds", "supported", "refuted", "open"]


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str
    witness: Witness | None = None
    repair: str | None = None
    conditions: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    reading: Reading | None = None  # under which it is supported
    is_silent: bool = False  # no reading gave both sides a value


def _repaired(link: Link, letters: list[str]) -> Iterator[tuple[str, Link]]:
    """A side with no integral first, since it is cheaper to try."""
    for title in sorted(("right", "left"), key=lambda title: r"\int" in getattr(link, title).texts):
        for edit in repairs.edits(getattr(link, title).texts, letters):
            side = Side(tuple(map(Token, edit.applied(getattr(link, title).texts))))
            yield f"the {title} side may be meant as ${side}$", replace(link, **{title: side})  # type: ignore[arg-type]


def _unchanged(reading: Reading) -> object:
    """What a repair must leave as it is."""
    parts = reading.parts(reading.left) + reading.parts(reading.right)
    opaque = sorted(p.text for p in parts if p.text in reading.notes.opaque)
    raised_orders = sum(p.kind == "pow" and p.args[0].kind == "order" for p in parts)
    return footprint(reading), reading.symbols, opaque, raised_orders


def _is_negated(link: Link, changed: Link) -> bool:
    """A minus sign in front makes most inequalities true, and repairs none."""
    pairs = ((link.left, changed.left), (link.right, changed.right))
    return any(new.texts == ["-", *old.texts] for old, new in pairs)


def _point(witness: Witness) -> Point:
    return {symbol: Fraction(value) for symbol, value in witness.point.items()}


def _fails_there(reading: Reading, sign: str, witness: Witness | None, budget: Budget) -> bool:
    """Most changes fail where the link does, which is far cheaper to see."""
    if not witness or witness.limit or sign not in _ALLOWED:
        return False
    point = _point(witness)
    try:
        return (
            trial(reading, Evaluator(reading.notes.rules, budget), point).sign not in _ALLOWED[sign]
        )
    except Undefined:
        return sign == "="


def _repair(
    paper: Paper, link: Link, reading: Reading, witness: Witness | None, budget: Budget
) -> str | None:
    before, seen = _unchanged(reading), {(reading.left, reading.right)}
    for description, changed in _repaired(link, reading.symbols):
        budget.spend(_STEPS_PER_TOKEN * len(link.left.tokens + link.right.tokens))
        with suppress(Unreadable):
            other, resolver = sides(paper, changed, reading.choices)
            budget.spend(_STEPS_PER_PART * resolver.steps)
            if (other.left, other.right) in seen or _unchanged(other) != before:
                continue
            seen.add((other.left, other.right))
            notes = replace(other.notes, whole=reading.notes.whole)
            other = replace(reading, left=other.left, right=other.right, notes=notes)
            is_empty = changed.left.texts == changed.right.texts
            is_empty |= link.sign in ORDERINGS and _is_negated(link, changed)
            if is_empty or _fails_there(other, link.sign, witness, budget):
                continue
            if outcome(other, link.sign, budget, quick=True).kind == "agrees":
                return description
    return None


def _holds_at_one(link: Link, reading: Reading, budget: Budget) -> bool:
    """Whether it is true once a matrix is orthogonal or a projection, or a constrained letter 1."""
    is_scalar = bool(reading.choices.get(IN_ONE_DIMENSION))
    matrices = {x for x in reading.symbols if is_scalar and x[0].isupper()}
    signs = reading.tied - reading.notes.whole
    for symbol in sorted({*reading.symbols} & (reading.notes.opaque | signs | matrices)):
        fixed = node("relation", Node("symbol", symbol), ONE, text="=")
        notes = replace(reading.notes, whole=reading.notes.whole | {symbol})
        other = replace(reading, conditions=[fixed], notes=notes)
        if link.sign == "=" and outcome(other, "=", budget, quick=True).kind == "agrees":
            return True
    return False


def refutation(
    paper: Paper, link: Link, reading: Reading, found: Outcome, budget: Budget
) -> Judgement | None:
    conclusive, repair = is_conclusive(paper, link, reading, found), None
    if not (conclusive or could_be_a_slip(link, reading, found)):
        return None
    left, right = footprint(reading)
    is_chained = link.place > 0 or "function of" not in (found.factor or "")
    if found.factor and (conclusive or (left == right and is_chained)):
        made = paper.definitions.made_by(link.clause, link.place)
        if (
            made
            and made.kind == "restated"
            and found.factor != equations.EITHER_SIGN
            and not any(link.clause.sees(d.clause) for d in reading.notes.used)
        ):
            return None  # another section may normalise it otherwise
        repair = f"the right side must be multiplied by ${found.factor}$"
    elif found.repairable or link.sign not in ORDERINGS:
        with suppress(OutOfSteps):
            funds = Budget(MAX_STEPS // 6, budget) if conclusive else budget
            repair = _repair(paper, link, reading, found.witness, funds)
    if found.reason == inequalities.EVERYWHERE:
        repair = ", or ".join(filter(None, ("the inequality may be reversed", repair)))
    if not conclusive and (not repair or _holds_at_one(link, reading, budget)):
        return None
    if found.witness:  # a limit may leave a range that is stated far away
        point, evaluator = _point(found.witness), Evaluator(reading.notes.rules, Budget(MAX_STEPS))
        reading.dropped = {x for x in reading.conditions if not evaluator.holds(x, point)}
    return described(Judgement("refuted", found.reason, found.witness, repair), reading)


def described(judgement: Judgement, reading: Reading) -> Judgement:
    conditions = tuple(latex(x) for x in reading.conditions if x not in reading.dropped)
    used = tuple(d.source for d in reading.notes.used)
    ways = [way for way in (IN_ONE_DIMENSION, TERM_BY_TERM) if reading.choices.get(way)]
    reason = ", ".join([*reading.notes.ways, *ways, judgement.reason])
    return replace(judgement, reason=reason, conditions=conditions, definitions=used)
