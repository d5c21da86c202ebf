"""Statements in the styles of many authors: none that is true is refuted, and its misprint is."""

import re
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.formulas.tokens import spelled, tokenize
from checks.source.paper import read_paper
from checks.tools.scan import judging, tool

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


PASSAGES = [
    [token.text for token in tokenize(CHOICE.sub(r"\1", line))] for line in lines("true.txt")
]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.sampled_from(PASSAGES), st.sampled_from(PASSAGES), st.data())
def test_spliced_passages_are_judged_without_a_crash(tmp_path_factory, first, second, data):
    at, start = (data.draw(st.integers(0, len(tokens))) for tokens in (first, second))
    dropped, added = data.draw(st.tuples(st.integers(0, 3), st.integers(0, 5)))
    file = tmp_path_factory.getbasetemp() / "spliced.tex"
    file.write_text(spelled(first[:at] + second[start : start + added] + first[at + dropped :]))
    paper = read_paper(file)
    with mock.patch.object(judging, "MAX_STEPS", 20_000):
        for link in paper.links():
            found = judging.judge(paper, link)
            assert (found.witness is not None) == (found.verdict == "refuted")
