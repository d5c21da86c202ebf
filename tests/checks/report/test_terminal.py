import io

import pytest

from checks.engine import Paper
from checks.engine.paper import check_references
from checks.errors import InputError
from checks.report import terminal
from checks.report.layout import table
from tests.checks.report.toy import WORDS, audited, toy


def shown(parts):
    return terminal.render(parts)


def crowded(size):
    """Failures of every severity, each with a long value and a long correction."""
    paper = Paper("many", printed={f"c{n}": "1" for n in range(size)})
    for n in range(size):

        @paper.claim(f"c{n}", f"Lemma {n}", "A long statement. " * 9)
        def wrong(evidence, n=n):
            evidence.derived(10**25 + n, "By hand")
            severity = ("result", "conjecture", "proof", "slip")[n % 4]
            evidence.correction("A long repair. " * 9, severity=severity, survives="Much. " * 20)

    return paper


@pytest.mark.parametrize("width", [80, 100])
@pytest.mark.parametrize("size", [3, 12, 90])
def test_the_default_fits_and_verbose_has_every_claim(monkeypatch, width, size):
    monkeypatch.setenv("COLUMNS", str(width))
    audit = audited(crowded(size))
    brief, whole = (shown(terminal.summary(audit, v)).splitlines() for v in (False, True))
    assert len(brief) <= 75 and max(map(len, brief + whole)) <= width
    assert brief[2].startswith("1. A claim in Lemma 0 is refuted")
    assert all(any(line.startswith(f"c{n} ") for line in whole) for n in range(size))


def test_findings_come_before_named_constants_with_their_decimals():
    text = shown(terminal.summary(audited(toy())))
    assert text.index("The base is 2, not 4") < text.index("slip is") < text.index("energy share")
    assert "12/π⁴ = 0.12319" in text and "**" not in text


def test_a_run_says_first_that_it_failed_is_partial_and_is_revised():
    audit = audited(toy(crash="share"), only=["share", "slip"], printed={"slip": "3**L"})
    text = shown(terminal.summary(audit))
    order = ["This run fails", "ZeroDivisionError", "Only 2 of 5", "Revised", "A toy", "(revised)"]
    assert sorted(order, key=text.index) == order


def test_a_featured_value_must_be_printed():
    with pytest.raises(InputError, match="'shaer' of share, which prints no such value"):
        check_references(toy(words=WORDS | {"featured": ["share shaer"]}))


def test_only_featured_values_are_in_the_default_table():
    audit = audited(toy(words=WORDS | {"featured": ["share"]}))
    brief, whole = shown(terminal.summary(audit)), shown(terminal.constants(audit))
    assert "energy share" in brief and "growth per layer" not in brief
    assert "growth per layer" in whole


def test_explain_says_what_uses_a_claim():
    audit = audited(toy(), only=["share"])
    (result,) = audit.results.values()
    assert "Used by       main.step" in shown(terminal.explanation(audit, result, []))


def test_a_narrow_encoding_gets_ascii(monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    text = "\n".join(map(str, terminal.summary(audited(toy()))))
    assert text.isascii() and "12/pi^4 = 0.12319" in text


def test_a_table_breaks_between_words_alone():
    rows = [["name", "printed"], ["a rather long name " * 3, "epsilon^(8/3) + 4^L/(D^2 k) " * 3]]
    lines = list(map(str, table(rows, 40)))
    assert max(map(len, lines)) <= 40
    assert sorted(" ".join(lines).split()) == sorted(" ".join(map(" ".join, rows)).split())
