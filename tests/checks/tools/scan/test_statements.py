"""Statements in the styles of many authors: none that is true is refuted, and its misprint is."""

import re
from pathlib import Path

import pytest

from checks.tools.scan import tool

CHOICE = re.compile(r"<<(.*?)\|(.*?)>>")


def lines(name):
    text = Path(__file__).with_name(name).read_text()
    return [line for line in text.splitlines() if not line.startswith("#")]


@pytest.fixture
def relations(tmp_path, monkeypatch):
    monkeypatch.setattr(tool, "proved", lambda *_: None)  # proofs are slow, and tested elsewhere

    def scanned(text):
        (tmp_path / "a.tex").write_text(text)
        found = tool.scan(tmp_path / "a.tex").relations
        assert not [relation for relation in found if "the scan failed" in relation.reason]
        return found

    return scanned


@pytest.mark.parametrize("line", lines("true.txt"))
def test_a_true_statement_stands_and_its_misprint_falls(relations, line):
    right, wrong = (
        {r.verdict for r in relations(CHOICE.sub(form, line))} for form in (r"\1", r"\2")
    )
    assert "supported" in right
    assert "refuted" not in right
    assert "refuted" in wrong


@pytest.mark.parametrize("line", lines("in_context.txt"))
def test_no_false_alarm(relations, line):
    assert "refuted" not in {relation.verdict for relation in relations(line)}
