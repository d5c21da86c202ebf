"""Bietti and Bach's paper (ICLR 2021; arXiv 2009.14397v4), and a third party's remarks on it."""

from pathlib import Path

from checks.engine import Paper

_HERE = Path(__file__).parent

# These test a third party's summary of the paper. The authors make none of them.
REMARKS = [
    *("deep.same-rkhs", "sphere.aligned-endpoint", "sphere.dimension-convention"),
    *("sphere.harmonic-count", "fisher", "prior", "deep.constant"),
]

paper = Paper(
    "deep-equals-shallow",
    "Deep Equals Shallow for ReLU Networks in Kernel Regimes",
    printed=_HERE / "printed.toml",
    verdicts=_HERE / "verdicts.toml",
    findings=_HERE / "findings.toml",
    order=[
        *("deep.normalisation", "sphere.multiplicity", "sphere.decay-fixes-rkhs", "shallow.parity"),
        *("sphere.decay-theorem", "sphere.cancellation", "shallow", "deep", "shallow.features"),
        *("laplace", "deep.step", "s3", "images", "sphere.legendre", "lemma4", "lemma5", "lemma6"),
        *("theorem7", "lemma8", "sphere.taylor", "deep.expansions", "deep.nngp.recursion"),
        *("deep.step.constant", *REMARKS),
    ],
    key_claims=["deep.nngp", "deep.ntk", "lemma6.decay", "deep.step.constant"],
)
