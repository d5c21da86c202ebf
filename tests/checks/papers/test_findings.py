"""The built-in papers' findings, as a reviewer first sees them."""

import pytest

from checks.engine.audit import Audit
from checks.engine.findings import FAILING
from checks.engine.paper import is_key, wording_of
from checks.report import terminal
from checks.report.document import document
from checks.report.review import read_review
from tests.checks.papers.audited import CLAIMS, PAPERS, audited


@pytest.fixture(scope="module")
def audit():
    """Of the claims that the opening uses, which other tests have gathered already."""
    worded = {id for paper in PAPERS for id in wording_of(paper).mentioned}
    used = [c for c in CLAIMS.values() if c.id in worded or c.recorded_verdict in FAILING]
    audit = Audit(used, device="cpu")
    for claim in used:
        audit.record(claim, audited(claim.id))
    return audit


def test_the_words_fit_the_evidence_and_each_key_value_has_a_name(audit):
    for paper, review in zip(PAPERS, read_review(document(audit)).papers, strict=True):
        wording = wording_of(paper)
        assert review.summary and len(review.successes) == len(wording.standing)
        assert sum(finding.worded for finding in review.findings) == len(wording.findings)
        assert " value named " not in repr(review.findings)
        assert len(review.featured) == len(wording.featured)
    for claim in filter(is_key, CLAIMS.values()):
        assert len(wording_of(claim.paper).names.get(claim.id, ())) == len(claim.printed)


@pytest.mark.parametrize("width", [80, 100])
def test_the_terminal_has_room_for_every_part_of_each_major_finding(audit, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    text = terminal.render(terminal.summary(audit))
    major = [each for each in document(audit)["findings"] if each["severity"] == "result"]
    assert len(text.splitlines()) <= 75
    assert text.count("   Paper") == text.count("Survives") == len(major)
    assert "1. The headline rate is about 2^L, not 4^L" in text and "12/π⁴ = 0.12319" in text
