"""Findings: their order, their certainty, and words that never outlive their evidence."""

import pytest

from checks.engine import Paper
from checks.engine.paper import check_references
from checks.errors import InputError
from checks.report.errata import as_latex, as_markdown
from tests.checks.report.toy import WORDS, derive, reviewed, toy
from theory.symbols import L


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
    assert slip.how_sure == "Refuted: exact algebra. Correction: exact algebra."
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
    review = reviewed(paper, **options).papers[0]
    headline = review.findings[0]
    assert review.summary == ""
    assert (headline.worded, headline.claims[0]) == (False, "main.base")
    assert "The gap stands" not in headline.survives


def test_a_revision_is_never_shown_as_the_paper_or_with_prose_about_it():
    review = reviewed(toy(), printed={"main.base": "3", "slip": "2**L", "share": "12/pi**4"})
    (headline,) = review.papers[0].findings
    assert headline.says == "The revision prints 3 (growth per layer)."
    assert headline.true == "The evidence gives 2 (growth per layer)."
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


def test_the_summary_gives_way_to_a_failure_that_it_does_not_know():
    assert reviewed(toy()).papers[0].summary == "The gap is real."
    paper = toy()
    paper.claim("new", "Theorem 3", "")(lambda evidence: evidence.test(False, "At n = 1"))
    assert reviewed(paper).papers[0].summary == ""


def test_a_failed_step_is_not_called_a_failed_theorem():
    paper = Paper("p")
    paper.claim("a", "Theorem 7, proof; Eq. 3", "")(lambda evidence: evidence.test(False, "No"))
    assert findings(paper)[0].title == "A claim in Theorem 7, proof is refuted"


def test_a_right_value_is_not_refuted_with_its_neighbour_and_an_order_has_no_constant():
    paper = Paper("p", printed={"a": {"right": "<~ L**2", "wrong": "3"}})

    @paper.claim("a", "Lemma 1", "")
    def both(evidence):
        evidence.derived(L, "The rate", name="right", side="upper", fixed=())
        evidence.derived(2, "By counting", name="wrong")

    rows = [line for line in as_markdown(reviewed(paper)).splitlines() if line.startswith("| L")]
    assert rows == [
        "| Lemma 1: right | ≲ L² | ≲ L |  | agrees |",
        "| Lemma 1: wrong | 3 | 2 |  | refuted |",
    ]


def test_the_errata_name_a_written_proof_by_its_title():
    paper = Paper("p")
    paper.claim("a", "A", "", derivation=derive)(lambda evidence: evidence.test(False, "So"))
    errata = as_markdown(reviewed(paper))
    assert "model-written proof “" in errata and ".md" not in errata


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
        ({"summary": "All is well."}, r"\[summary\]"),
        ({"featured": "share"}, "must be a list"),
        ({"featured": ["shares"]}, "Did you mean 'share'"),
        ({"names": {"share": 3}}, "must be text"),
    ],
)
def test_bad_words_are_refused_with_the_cause(words, message):
    with pytest.raises(InputError, match=message):
        check_references(toy(words=words))
