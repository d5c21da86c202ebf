"""A quick part of `python -m tests.device_census`."""

import pytest

from checks.engine.audit import Audit
from checks.engine.loading import built_in_papers
from tests.device_census import Census


@pytest.mark.cuda
@pytest.mark.parametrize(
    ("name", "worker"),
    [
        ("spectrum.mercer", "gram.assemble"),
        ("corollary1.floor", "subfamily._zigzag_errors"),
        ("fisher.plateaus", "RandomNetwork.tangent_gram"),
        # These three recompute a cell of a run that was recorded on a CPU.
        ("s3.rates", "dense._by_eigendecomposition"),
        ("s3.random-features", "random_features._ridge_weights"),
        ("e3a.plateau", "deep.train_deep"),
    ],
)
def test_a_claim_that_names_no_device_computes_on_the_audits(name, worker):
    audit = Audit.start(built_in_papers, device="cuda")
    (claim,) = (claim for claim in audit.claims if claim.id == name)
    with Census() as census:
        audit.run(claim)
    assert not audit.problems
    assert any(caller.endswith(worker) for caller in census.callers("cuda"))
    assert not any(caller.endswith(worker) for caller in census.callers("cpu"))
