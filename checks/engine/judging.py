"""From findings and printed values to a verdict."""

from dataclasses import dataclass, field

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
from checks.inputs.printed import SINGLE, Values, revised

Judged = tuple[Finding, bool | None]


@dataclass(frozen=True)
class Judgement:
    """`outcomes` pairs each finding with whether it bears the claim out, or None if neither."""

    verdict: Verdict
    outcomes: list[Judged]
    readings: dict[str, Verdict] = field(default_factory=dict)


def _outcome(finding: Finding, printed: Values) -> bool | None:
    if isinstance(finding, Proposition):
        return finding.outcome
    if isinstance(finding, Quantity) and finding.name in printed:
        return compare(finding, printed[finding.name])
    return None


def _can_refute(finding: Finding) -> bool:
    if isinstance(finding, Quantity):
        return not finding.reproduction
    return isinstance(finding, Proposition) and finding.role == "test"


def _verdict(outcomes: list[Judged], printed: Values, undecided: bool) -> Verdict:
    against = [finding for finding, outcome in outcomes if outcome is False]
    if any(map(_can_refute, against)):
        return "refuted"
    if undecided:
        return "open"
    if against:
        return "unsupported"
    # Each printed value is a part of the claim, and so are its propositions taken together.
    parts: dict[str | None, list[Finding]] = {}
    for finding, outcome in outcomes:
        if isinstance(finding, Proposition):
            parts.setdefault(None, []).append(finding)
        elif isinstance(finding, Quantity) and finding.name in printed:
            parts.setdefault(finding.name, []).extend([finding] if outcome else [])
    if not parts:
        raise AuditError("no evidence bears on the claim: give a test, or a value that is printed")
    if not all(parts.values()):
        return "unsupported"
    in_full = all(any(finding.over is None for finding in part) for part in parts.values())
    return "holds" if in_full else "supported"


def judge(findings: Findings, printed: Values) -> Judgement:
    undecided = findings.undecided is not None
    unexamined = printed.keys() - {quantity.name for quantity in findings.quantities}
    if unexamined and not undecided:
        raise AuditError(f"nothing is derived or measured for the printed {sorted(unexamined)}")
    outcomes = [(finding, _outcome(finding, printed)) for finding in findings.items]
    readings = {
        name: _verdict([o for o in outcomes if o[0].reading in (None, name)], printed, undecided)
        for name in findings.readings
    }
    verdicts = set(readings.values()) or {_verdict(outcomes, printed, undecided)}
    if len(verdicts) == 1:
        return Judgement(verdicts.pop(), outcomes, readings)
    if verdicts.isdisjoint([*STANDING, "open"]):  # no reading saves it, and not all refute it
        return Judgement("unsupported", outcomes, readings)
    return Judgement("supported" if verdicts <= {*STANDING} else "ambiguous", outcomes, readings)


def checked_correction(findings: Findings, printed: Values) -> Correction | None:
    """The claim's own correction, once its printed values are seen to make the claim stand."""
    correction = findings.correction
    if correction and correction.printed:
        verdict = judge(findings, revised(printed, correction.printed)).verdict
        if verdict not in STANDING:
            raise AuditError(f"with its correction the claim is still {verdict}")
    return correction


def correction_from_derived(judgement: Judgement) -> Correction | None:
    """For a claim that gives none: print what was derived for the whole range and every reading."""
    edits = [
        str(finding) if finding.name == SINGLE else f"{finding} for {finding.name}"
        for finding, outcome in judgement.outcomes
        if outcome is False
        and isinstance(finding, Quantity)
        and not finding.measured
        and finding.over is None
        and not finding.reading
    ]
    return Correction(f"Print {', '.join(edits)}.") if edits else None
