"""Every built-in claim can be set beside its paper. The papers themselves are not needed here."""

import pytest

from checks.engine.loading import built_in_papers
from checks.engine.paper import claims_of
from checks.source.passages.fingerprint import Fingerprint
from checks.tools.beside.locating import anchors_of

PAPERS = built_in_papers()
each_paper = pytest.mark.parametrize("paper", PAPERS, ids=lambda paper: paper.name)


@each_paper
def test_every_claim_has_an_anchor_and_every_anchor_a_claim(paper):
    anchored = {anchor.claim for anchor in anchors_of(paper) if anchor.claim}
    assert anchored == {claim.id for claim in claims_of(paper)}, "see `ntk-audit anchor --help`"
    assert all(Fingerprint.read(anchor.fingerprint) for anchor in anchors_of(paper))


@each_paper
def test_every_recorded_place_is_that_of_a_printed_value(paper):
    printed = {(claim.id, name) for claim in claims_of(paper) for name in claim.printed}
    assert {(a.claim, name) for a in anchors_of(paper) for name in a.values} <= printed
