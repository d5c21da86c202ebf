"""From findings and printed values to a verdict, with the evidence that forces it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import sympy as sp

from checks.engine.answers import Comparison, directions
from checks.engine.comparison import compare
from checks.engine.findings import (
    STANDING,
    AuditError,
    Correction,
    Finding,
    Findings,
    Proposition,
    Quantity,
    Verdict,
)
from checks.inputs.printed import SINGLE, Printed, Values, revised
from theory.proof.grounds import Grounds, jointly
from theory.symbols import u


class Judged(NamedTuple):
    """`comparison` is empty unless the finding was set against a printed value."""

    finding: Finding
    comparison: Comparison = Comparison()

    @property
    def outcome(self) -> bool | None:
        """Whether it bears the claim out, or None if it does neither."""
        return (
            self.finding.outcome
            if isinstance(self.finding, Proposition)
            else self.comparison.outcome
        )

    @property
    def is_partial(self) -> bool:
        return self.finding.is_partial or self.comparison.partial


@dataclass(frozen=True)
class Judgement:
    """`forcing` is the strongest evidence that alone gives the verdict."""

    verdict: Verdict
    judged: list[Judged]
    forcing: list[Judged]
    readings: dict[str, Verdict] = field(default_factory=dict)

    @property
    def outcomes(self) -> list[tuple[Finding, bool | None]]:
        return [(each.finding, each.outcome) for each in self.judged]

    @property
    def grounds(self) -> Grounds | None:
        return jointly(each.finding.grounds for each in self.forcing) if self.forcing else None

    @property
    def witness(self) -> dict[str, str] | None:
        """The point or path of a refutation by comparison. With no symbols it is empty."""
        return self.forcing[0].comparison.witness if self.verdict == "refuted" else None

    @property
    def fixed(self) -> list[str]:
        return sorted(
            {x.name for each in self.forcing or self.judged for x in each.comparison.fixed}
        )


def _strongest(candidates: Iterable[Judged]) -> list[Judged]:
    ranked = sorted(candidates, key=lambda each: (each.is_partial, each.finding.grounds.weakness))
    return ranked[:1]


def _can_refute(finding: Finding) -> bool:
    if isinstance(finding, Quantity):
        return not (finding.reproduction or finding.extrapolated)
    return isinstance(finding, Proposition) and finding.role == "test"


def _needs(bearing: list[Judged], printed: Printed) -> Iterator[list[Judged]]:
    """The evidence for each direction on each stated domain. Evidence on a wider one serves too."""

    def conditions(each: Judged) -> frozenset[sp.Basic]:
        return frozenset(each.finding.scope.where.conditions)

    whole = [each for each in bearing if not each.finding.is_partial]
    is_stuck = any(each.comparison.stuck for each in whole)
    for case in dict.fromkeys(map(conditions, whole)) or [frozenset()]:
        for direction in sorted(directions(printed)):
            showing = [
                each for each in bearing if each.outcome and direction in each.comparison.proves
            ]
            yield _strongest(
                each
                for each in showing
                if each.is_partial or (conditions(each) <= case and not is_stuck)
            )


def _verdict(
    judged: list[Judged], printed: Values, undecided: bool
) -> tuple[Verdict, list[Judged]]:
    against = sorted(
        (each for each in judged if each.outcome is False),
        key=lambda each: each.finding.grounds.weakness,
    )
    if refuting := [each for each in against if _can_refute(each.finding)]:
        return "refuted", refuting[:1]
    if undecided:
        return "open", []
    if against:
        return "unsupported", against[:1]
    # Each printed value is a part of the claim, and so are its propositions taken together.
    parts = []
    if propositions := [each for each in judged if isinstance(each.finding, Proposition)]:
        parts.append([each for each in propositions if not each.is_partial] or propositions)
    for name, value in printed.items():
        named = [
            each
            for each in judged
            if isinstance(each.finding, Quantity) and each.finding.name == name
        ]
        parts += _needs(named, value)
    if not parts:
        raise AuditError("no evidence bears on the claim: give a test, or a value that is printed")
    if not all(parts):
        return "unsupported", []
    forcing = [each for part in parts for each in part]
    return "supported" if any(each.is_partial for each in forcing) else "holds", forcing


def _judged(findings: Findings, printed: Values) -> list[Judged]:
    quantities = findings.quantities
    symbols = {x.name: x for q in quantities for x in q.value.free_symbols | q.scope.symbols}
    judged = []
    for finding in findings.items:
        if isinstance(finding, Quantity) and finding.name in printed:
            alike = [q for q in quantities if q.name == finding.name]
            limits = {x.name for q in alike for x in q.scope.limits}
            judged.append(
                Judged(finding, compare(finding, printed[finding.name], {"u": u} | symbols, limits))
            )
        else:
            judged.append(Judged(finding))
    return judged


def judge(findings: Findings, printed: Values) -> Judgement:
    undecided = findings.undecided is not None
    unexamined = printed.keys() - {quantity.name for quantity in findings.quantities}
    if unexamined and not undecided:
        raise AuditError(f"nothing is derived or measured for the printed {sorted(unexamined)}")
    judged = _judged(findings, printed)
    answers = {}
    for reading in findings.readings or [""]:
        seen = [each for each in judged if each.finding.reading in (None, reading)]
        # A reading may be settled by a test alone, and give no value.
        named = {each.finding.name for each in seen if isinstance(each.finding, Quantity)}
        answers[reading] = _verdict(
            seen, {n: v for n, v in printed.items() if n in named}, undecided
        )
    verdicts = {verdict for verdict, _ in answers.values()}
    verdict: Verdict = "supported" if verdicts <= {*STANDING} else "ambiguous"
    if len(verdicts) == 1:
        verdict = verdicts.pop()
    elif verdicts.isdisjoint([*STANDING, "open"]):  # no reading saves it, and not all refute it
        verdict = "unsupported"
    forcing = [each for _, evidence in answers.values() for each in evidence]
    return Judgement(
        verdict, judged, forcing, {name: v for name, (v, _) in answers.items() if name}
    )


def corrected(findings: Findings, printed: Values) -> tuple[Findings, Values]:
    """The evidence and the values of the claim as its correction restates it."""
    correction = findings.correction
    assert correction is not None
    values = revised(printed, correction.printed)

    def restated(item: Finding) -> Finding:
        if not isinstance(item, Quantity) or not (correction.fixed or correction.where.conditions):
            return item
        return replace(
            item,
            scope=item.scope.widened(correction.fixed, correction.where, item.value.free_symbols),
        )

    return replace(findings, items=list(map(restated, findings.items))), values


def checked_correction(findings: Findings, printed: Values) -> Correction | None:
    """The claim's own correction, once its printed values are seen to make the claim stand."""
    correction = findings.correction
    if correction and correction.printed:
        judgement = judge(*corrected(findings, printed))
        if judgement.verdict not in STANDING:
            reasons = "; ".join(filter(None, (each.comparison.reason for each in judgement.judged)))
            raise AuditError(
                f"with its correction the claim is still {judgement.verdict}: {reasons}"
            )
        return replace(correction, verdict=judgement.verdict, grounds=judgement.grounds)
    return correction


def correction_from_derived(judgement: Judgement) -> Correction | None:
    """For a claim that gives none: print what was derived for the whole range and every reading."""
    derived = [
        finding
        for finding, outcome in judgement.outcomes
        if outcome is False
        and isinstance(finding, Quantity)
        and not (finding.measured or finding.is_partial or finding.reading)
    ]
    edits = [str(each) if each.name == SINGLE else f"{each} for {each.name}" for each in derived]
    grounds = jointly(each.grounds for each in derived)
    return Correction(f"Print {', '.join(edits)}.", grounds=grounds) if edits else None
