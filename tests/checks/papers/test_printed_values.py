"""The audit can fail: every built-in claim is judged again with its printed values moved."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from checks.engine.audit import Audit
from checks.engine.findings import STANDING
from checks.engine.judging import judge
from checks.engine.paper import check_references, claims_of
from checks.inputs.printed import revised
from checks.papers import built_in_papers

ROOT = Path(__file__).parents[3]
PAPERS = built_in_papers()
CLAIMS = [claim for paper in PAPERS for claim in claims_of(paper)]
PRINTING = [claim for claim in CLAIMS if claim.printed]
CORRECTED_IN_WORDS = {
    "remark3.conjecture",  # no sharp rate is known that could be printed in its place
    "e3b.every-cell",  # its values are the table's entries, and what fails is the prose about them
}
each_printing = pytest.mark.parametrize("claim", PRINTING, ids=lambda claim: claim.id)


@cache
def audited(claim):
    return Audit(CLAIMS, device="cpu").run(claim)


def growing_factor(quantities):
    """A formula that tends to infinity in every limit that the evidence takes."""
    terms = set()
    for quantity in quantities:
        limits = quantity.limits or dict.fromkeys(quantity.value.free_symbols, 1)
        terms |= {f"1/{symbol}" if point == 0 else str(symbol) for symbol, point in limits.items()}
    return f"({' + '.join(sorted(terms))})**3" if terms else "1000"


def falsified(printed, quantities):
    """Each move that should make a true printed value false."""
    formula = f"({printed.formula})"
    if "~" in printed.marker:
        factor = growing_factor(quantities)
        moves = {">": f"{formula}*{factor}", "<": f"{formula}/{factor}"}
    elif printed.marker in ("<=", ">="):  # a true inequality may have slack
        moves = {">": f"{formula}*10", "<": f"{formula}/10"}
    elif any(quantity.reproduction for quantity in quantities):  # reruns scatter
        moves = {">": f"{formula}*10000", "<": f"{formula}/10000"}
    else:
        step = 4 * printed.half_unit if printed.relation == "rounded" else "1/100"
        moves = {">": f"{formula} + {step}", "<": f"{formula} - {step}"}
    sides = [side for side in moves if side in printed.marker] or moves
    return [replace(printed, formula=moves[side]) for side in sides]


@each_printing
def test_moving_a_printed_value_is_noticed(claim):
    result = audited(claim)
    if result.verdict == "open":
        pytest.skip("open, so there is no verdict to move")
    true = result.printed
    if result.correction and result.correction.printed:
        true = revised(true, result.correction.printed)
    for name, printed in true.items():
        quantities = [q for q in result.findings.quantities if q.name == name]
        for moved in falsified(printed, quantities):
            judgement = judge(result.findings, true | {name: moved})
            outcomes = [ok for finding, ok in judgement.outcomes if finding in quantities]
            assert judgement.verdict not in STANDING, f"{name} = {moved}"
            assert False in outcomes or True not in outcomes, f"{name} = {moved}"


@each_printing
def test_a_refuted_value_holds_once_corrected(claim):
    result = audited(claim)
    if result.verdict == "refuted" and claim.id not in CORRECTED_IN_WORDS:
        corrected = revised(result.printed, result.correction.printed)
        assert judge(result.findings, corrected).verdict in STANDING
    assert result.verdict == claim.recorded_verdict


@pytest.mark.parametrize(
    "claim", [c for c in CLAIMS if c.recorded_verdict == "refuted"], ids=lambda claim: claim.id
)
def test_a_refutation_has_a_severity_a_checked_correction_and_a_defence(claim):
    result = audited(claim)
    assert result.severity
    assert result.correction.checked
    assert result.findings.defences


def test_argued_evidence_names_a_written_proof():
    """Over the claims that the tests above gather anyway."""
    gathered = [claim for claim in CLAIMS if claim.printed or claim.recorded_verdict == "refuted"]
    findings = [finding for claim in gathered for finding in audited(claim).findings.items]
    summaries = [finding.summary for finding in findings if finding.kind == "argued"]
    assert summaries
    for summary in summaries:
        pages = re.findall(r"notes/proofs/[\w-]+\.md", summary)
        assert pages and all((ROOT / page).is_file() for page in pages), summary


@pytest.mark.parametrize("paper", PAPERS, ids=lambda paper: paper.name)
def test_every_claim_has_a_recorded_verdict_and_known_premises(paper):
    check_references(paper)
    assert [claim.id for claim in claims_of(paper) if not claim.recorded_verdict] == []


def test_most_claims_print_a_value_and_the_rest_are_listed(capsys):
    silent = [claim.id for claim in CLAIMS if not claim.printed]
    with capsys.disabled():
        print(f"\n{len(silent)} claims have no printed value to move: {', '.join(silent)}")
    assert len(silent) < len(PRINTING)
