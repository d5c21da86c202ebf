"""Bietti and Bach's paper (ICLR 2021), as a third party's summary reports it."""

from pathlib import Path

from checks.engine import Paper

_HERE = Path(__file__).parent

paper = Paper(
    "deep-equals-shallow",
    "Deep Equals Shallow for ReLU Networks in Kernel Regimes (from a summary)",
    printed=_HERE / "printed.toml",
    verdicts=_HERE / "verdicts.toml",
    order=[
        *("sphere", "sphere.taylor", "shallow", "deep", "laplace"),
        *("s3", "images", "fisher", "prior"),
    ],
    key_claims=["deep.nngp", "deep.ntk", "laplace.same-rkhs"],
)
