"""A mistake is laid at the right door, and reaches no further than it does."""

import pytest

from checks.engine.paper import claims_of
from checks.papers.deep_equals_shallow import REMARKS, paper
from tests.checks.papers.audited import AUDIT, CLAIMS, audited, verdict_with


def is_a_remark(claim):
    return claim.id.startswith(tuple(REMARKS))


def test_the_summarys_remarks_say_so_and_come_last():
    claims = claims_of(paper)
    for claim in claims:
        assert claim.location.startswith("Summary") == is_a_remark(claim)
        assert claim.statement.startswith("The summary, not the authors:") == is_a_remark(claim)
    assert claims == sorted(claims, key=is_a_remark)


def test_nothing_of_the_authors_rests_on_a_remark():
    for claim in claims_of(paper):
        assert is_a_remark(claim) or not any(map(is_a_remark, claim.premises + claim.same_cause))


def test_the_factor_two_comes_from_the_reflection_and_not_from_watsons_theorem():
    for id in "watson", "series", "closed-form", "constant":
        audited(f"lemma6.{id}")
    audited("theorem7.constant")
    assert AUDIT.cause(CLAIMS["theorem7.constant"]).id == "lemma6.closed-form"


@pytest.mark.parametrize("id", ["lemma6.closed-form", "lemma6.constant", "theorem7.constant"])
def test_twice_the_printed_value_stands_and_four_times_does_not(id):
    printed = CLAIMS[id].printed["value"].formula
    assert verdict_with(id, f"2*{printed}") in ("holds", "supported")
    assert verdict_with(id, f"4*{printed}") == "refuted"
