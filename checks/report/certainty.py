"""How sure a verdict or a correction is, in words that follow from its basis."""

from collections.abc import Sequence
from dataclasses import dataclass

from checks.report.entries import Entry
from theory.proof.grounds import STRONGEST_FIRST
from theory.proof.written import is_shipped_proof

_PHRASES = {
    "formal": "checked by Coq",
    "exact": "exact algebra",
    "certified": "interval arithmetic",
    "cited": "algebra and cited theorems",
    "numerical": "measured",
    "statistical": "measured",
    "argued": "a written proof",
    "reading": "a reading of the text",
}
MODEL_WRITTEN = "a model-written proof"
MODEL_WRITTEN_MEANS = (
    "Model-written proofs are by an AI model, and no person or proof assistant has verified them."
)
_LONGEST_CASE = 24  # characters


@dataclass(frozen=True)
class Certainty:
    """`basis` is a kind of evidence, or None where none is recorded."""

    basis: str | None
    words: str


def _weakest(parts: Sequence[tuple[str, list[str]]]) -> tuple[str, str]:
    """Of several bases, each with what it assumes: the weakest, and its phrase."""
    basis = max((basis for basis, _ in parts), key=list(map(str, STRONGEST_FIRST)).index)
    assumed = [name for _, names in parts for name in names]
    if basis == "argued" and any(map(is_shipped_proof, assumed)):
        return basis, MODEL_WRITTEN
    given = ", given cited theorems" if basis == "formal" and assumed else ""
    return basis, _PHRASES[basis] + given


def of_verdicts(claims: Sequence[Entry]) -> Certainty:
    """Several verdicts together are as sure as the least sure."""
    if not all(claim.basis for claim in claims):
        return Certainty(None, "no deciding evidence is recorded")
    basis, words = _weakest([(str(claim.basis), claim.assumes) for claim in claims])
    if case := basis == "formal" and next(filter(None, (c.basis_range for c in claims)), None):
        if len(case) <= _LONGEST_CASE:
            words += f" at {case}"
        elif any(claim.verdict != "refuted" for claim in claims):  # one case refutes in full
            words += " in one case"
    elif basis != "formal" and any(claim.theorems for claim in claims):
        words += ", in part checked by Coq"
    if any(claim.verdict == "supported" for claim in claims):
        words += ", on part of its range"
    return Certainty(basis, words)


def of_corrections(claims: Sequence[Entry]) -> Certainty | None:
    """None if there is no correction."""
    corrected = [claim for claim in claims if claim.correction]
    if not corrected:
        return None
    if not all(claim.correction_basis or claim.correction_checked for claim in corrected):
        return Certainty(None, "only suggested")
    if not all(claim.correction_basis for claim in corrected):
        return Certainty(None, "checked by a test")
    basis, words = _weakest([(str(c.correction_basis), c.correction_assumes) for c in corrected])
    if any(claim.correction_verdict == "supported" for claim in corrected):
        words += ", on part of its range"
    rows = [row for claim in corrected for row in claim.value_rows if row.fails]
    if not words.startswith("measured") and any(row.derived and row.measured for row in rows):
        words += ", and measured"
    return Certainty(basis, words)
