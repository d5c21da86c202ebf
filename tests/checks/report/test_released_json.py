"""The audit's JSON as release 0.1.0 wrote it, cut to three claims."""

import json
import runpy
from dataclasses import asdict
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from checks.report.entries import read_papers
from checks.report.errata import as_latex, as_markdown
from checks.report.review import read_review
from theory.proof.notation import in_unicode

RELEASED = Path(__file__).with_name("audit_by_0.1.0.json")
DOCUMENT = json.loads(RELEASED.read_bytes())


def test_every_field_is_read():
    entries = [asdict(entry) for _, claims in read_papers(DOCUMENT) for entry in claims]
    for old, new in zip(DOCUMENT["claims"], entries, strict=True):
        assert (old | {"evidence": new["evidence"]}).items() <= new.items()
        for old_item, new_item in zip(old["evidence"], new["evidence"], strict=True):
            assert old_item.items() <= new_item.items()


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_the_findings_page_shows_every_claim(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["findings", str(RELEASED)])
    runpy.run_module("checks.report.findings", run_name="__main__")
    tokens = MarkdownIt().enable("table").parse(capsys.readouterr().out)
    shown = "".join(child.content for token in tokens for child in token.children or [])
    assert all(title in shown for title in DOCUMENT["papers"].values())
    for claim in DOCUMENT["claims"]:
        assert "".join(claim[name] for name in ("id", "location", "statement", "verdict")) in shown
        assert in_unicode(claim["survives"] or "") in shown


def test_its_findings_are_generated_and_claim_no_basis():
    review = read_review(DOCUMENT)
    failing = {c["id"] for c in DOCUMENT["claims"] if c["verdict"] in ("refuted", "unsupported")}
    findings = [finding for paper in review.papers for finding in paper.findings]
    assert failing and {id for finding in findings for id in finding.claims} == failing
    assert {finding.failure.basis for finding in findings} == {None}
    assert all(id in as_markdown(review) and id in as_latex(review) for id in failing)
