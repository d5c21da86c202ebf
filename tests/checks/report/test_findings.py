"""Findings: their order, their certainty, and words that never outlive their evidence."""

import pytest

from checks.engine import Paper
from checks.engine.paper import check_references
from checks.errors import InputError
from checks.report.errata import as_latex, as_markdown
from tests.checks.report.toy import WORDS, reviewed, toy


def findings(paper, **options):
    return reviewed(paper, **options).papers[0].findings


def test_one_cause_is_one_finding_and_the_slip_comes_last():
    headline, slip = findings(toy())
    assert (headline.title, headline.severity) == ("The base is 2, not 4", "result")
    assert (headline.claims, headline.says) == (["main.base", "main.step"], "It quadruples.")
    assert (slip.title, slip.worded) == ("Lemma 1: slip is 2^L, not 2^(L - 1)", False)
    assert (slip.true, slip.survives) == ("Print 2^L.", "All else.")


def test_how_sure_follows_from_the_evidence():
    headline, slip = findings(toy())
    assert slip.how_sure == "Refuted: exact algebra. Corrected: exact algebra."
    assert headline.failure.words == "measured"
    assert headline.repair.words == "measured"
    assert headline.survival.words == "exact algebra, in part checked by Coq"


def test_only_a_shipped_proof_is_called_model_written():
    paper = Paper("p")
    paper.claim("a", "A", "")(lambda evidence: evidence.test(False, "Mine", kind="argued"))
    assert findings(paper)[0].how_sure == "Refuted: a written proof."


def test_a_number_in_the_words_moves_with_the_seed():
    for seed in 0, 1:
        paper = reviewed(toy(), seed=seed).papers[0]
        assert f"and {paper.claim('main.base').measured['value']} is" in paper.findings[0].true
    assert findings(toy())[0].true != paper.findings[0].true


@pytest.mark.parametrize(
    ("paper", "options"),
    [
        (toy(), {"only": ["main.base"]}),
        (toy(crash="main.gap"), {}),
        (toy(gap=lambda evidence: False), {}),
        (toy(), {"printed": {"main.base": "3"}}),
    ],
    ids=["partial", "crash", "the survivor falls", "revised"],
)
def test_words_give_way_when_their_evidence_does(paper, options):
    headline = findings(paper, **options)[0]
    assert (headline.worded, headline.claims[0]) == (False, "main.base")
    assert "The gap stands" not in headline.survives


def test_a_revision_is_never_shown_as_the_paper_or_with_prose_about_it():
    review = reviewed(toy(), printed={"main.base": "3", "slip": "2**L", "share": "12/pi**4"})
    (headline,) = review.papers[0].findings
    assert headline.says == "The revision prints: growth per layer 3."
    assert headline.true == "The evidence gives: growth per layer 2."
    assert review.notices[0].items == ["slip: refuted -> holds", "main.base: still refuted"]
    for errata in as_markdown(review), as_latex(review):
        assert "the paper printed 4; revised to 3" in errata and "not the paper's" in errata
        assert "Halve the 4" not in errata and "another ridge" not in errata


@pytest.mark.parametrize(
    ("crash", "only", "notice"),
    [("slip", ["slip"], "ZeroDivisionError"), (None, ["share"], "Only 1 of 5 claims ran")],
)
def test_errata_never_clear_a_paper_that_was_not_judged_whole(crash, only, notice):
    review = reviewed(toy(crash=crash), only=only)
    for errata in as_markdown(review), as_latex(review):
        assert notice in errata and "Not every claim was judged" in errata
        assert "No claim is refuted" not in errata


def test_the_errata_start_with_the_findings_and_then_the_constants():
    errata = as_markdown(reviewed(toy()))
    order = ["The base is 2, not 4", "slip is 2^L", "12/π⁴ = 0.12319", "Claim by claim"]
    assert sorted(order, key=errata.index) == order


def test_words_that_gather_causes_are_as_sure_as_the_least_sure():
    (both,) = findings(toy(words={"finding": [{"title": "Both", "claims": ["slip", "main.base"]}]}))
    assert (both.place, both.failure.basis, len(both.claims)) == ("2 places", "numerical", 3)


def test_a_sentence_about_what_stands_needs_its_claims():
    assert [each.title for each in reviewed(toy()).papers[0].successes] == ["The share is 12/pi^4"]
    assert reviewed(toy(), printed={"share": "1/2"}).papers[0].successes == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ({"findings": []}, "Did you mean 'finding'"),
        ({"finding": {"title": "A"}}, r"\[\[finding\]\]"),
        ({"finding": [{"title": "A"}]}, "must have `claims`"),
        ({"finding": [WORDS["finding"][0] | {"true": 2}]}, "must be text"),
        ({"stands": [{"title": "{derived shares}", "claims": "share"}]}, "Did you mean 'share'"),
        ({"names": {"share": 3}}, "must be text"),
    ],
)
def test_bad_words_are_refused_with_the_cause(words, message):
    with pytest.raises(InputError, match=message):
        check_references(toy(words=words))
