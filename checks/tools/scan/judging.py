"""From the readings of a link to its verdict.

A link is refuted only if no reading holds, and one that can be trusted fails in a way that the
context cannot explain: it is self-contained, or one slip of the pen away from being true.
"""

from dataclasses import replace

from checks.formulas.tokens import split
from checks.formulas.tree import Unreadable
from checks.source.definitions import EQUALS
from checks.source.paper import Link, Paper
from checks.source.reading import Reading
from checks.source.readings import readings
from checks.tools.scan.compiling import Budget, OutOfSteps
from checks.tools.scan.context import (
    could_be_a_slip,
    footprint,
    is_another_example,
    is_bare,
    is_conclusive,
    why_not_asserted,
)
from checks.tools.scan.equations import VANISH
from checks.tools.scan.outcome import Outcome
from checks.tools.scan.refutation import Judgement, described, refutation
from checks.tools.scan.trying import MAX_STEPS, is_sampled, outcome, outcome_within

_MOST_SUSPECTS = 3

Results = list[tuple[Reading, Outcome]]


def _is_telling(reading: Reading, known: Results) -> bool:
    """Any bound on a term holds for some values: that is no excuse if it has a formula."""
    left, right = footprint(reading)
    undefined = {x for x in (left ^ right) & reading.notes.dependent if "_" in x}
    first, found = known[0]
    is_sure = first.notes.trust == "sure" and found.kind == "fails"
    if "range" in reading.choices and is_sure and found.is_stated:
        return False
    return reading.notes.trust != "excuse" and not (undefined and is_sure)


def _outcomes(
    paper: Paper, link: Link, budget: Budget, known: Results, excuses: bool
) -> Judgement | None:
    """Adds to `known`, until a reading saves the link."""
    for reading in readings(paper, link, excuses):
        if any(reading.choices == other.choices for other, _ in known):
            continue
        if is_bare(link, reading):
            found = Outcome("silent", "a side is a symbol that has no formula")
        else:
            found = outcome_within(reading, link.sign, budget)
        is_own = paper.definitions.made_by(link.clause, link.place) in reading.notes.used
        if (
            found.kind == "agrees"
            and reading.notes.used
            and (is_own or reading.left == reading.right)
        ):
            found = Outcome("silent", "it repeats a definition")
        if found.kind == "agrees":
            return described(Judgement("supported", found.reason, reading=reading), reading)
        if found.reason == VANISH and reading.notes.trust == "excuse" and not reading.notes.used:
            return Judgement("open", found.reason)
        known.append((reading, found))
    mixed = (found for r, found in known if found.kind == "mixed" and _is_telling(r, known))
    return next((Judgement("open", found.reason) for found in mixed), None)


def _judge(paper: Paper, link: Link) -> Judgement:
    budget, results = Budget(MAX_STEPS), Results()
    if saved := _outcomes(paper, link, budget, results, excuses=False):
        return saved
    if not (failed := [pair for pair in results if pair[1].kind == "fails"]):
        return Judgement("open", results[0][1].reason, is_silent=True)
    if reason := why_not_asserted(paper, link):
        return Judgement("open", reason)
    suspects = [
        (reading, found)
        for reading, found in sorted(failed, key=lambda pair: not pair[1].factor)
        if is_conclusive(paper, link, reading, found) or could_be_a_slip(link, reading, found)
        if not is_another_example(paper, link, reading)
    ]
    if suspects and (
        saved := _outcomes(paper, link, Budget(2 * MAX_STEPS, budget), results, excuses=True)
    ):
        return saved
    budget = Budget(MAX_STEPS, budget)
    for reading, found in suspects[:_MOST_SUSPECTS]:
        whole = outcome(reading, link.sign, budget) if is_sampled(reading) else found
        if whole.kind != "fails":
            break
        if refuted := refutation(paper, link, reading, whole, budget):
            return refuted
    return Judgement("open", "it is not true of all values, so it rests on its context")


def _guarded(paper: Paper, link: Link) -> Judgement:
    try:
        return _judge(paper, link)
    except Unreadable as error:
        return Judgement("open", f"it cannot be read: {error}", is_silent=True)
    except OutOfSteps:
        return Judgement("open", f"it needs more than {MAX_STEPS:,} operations, the limit")


def judge(paper: Paper, link: Link) -> Judgement:
    """In a chain A = B = C whose B has no value, C is compared with A."""
    judgement, clause = _guarded(paper, link), link.clause
    is_split = any(len(split(side.texts, r"\\")) > 1 for side in clause.sides)  # two chains?
    for place in reversed(range(max(0, link.place - 2), link.place)):
        if not judgement.is_silent or clause.signs[place].text not in EQUALS or is_split:
            break
        other = _guarded(paper, replace(link, left=clause.sides[place], place=place))
        if other.verdict != "open":
            reason = f"set against ${clause.sides[place]}$, earlier in its chain, {other.reason}"
            return replace(other, reason=reason, reading=None)
    return judgement
