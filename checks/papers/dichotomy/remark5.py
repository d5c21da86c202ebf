"""Remark 5: the gap is exponential "exactly when" the two complexities decouple."""

import numpy as np
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import paper, ridge_evidence
from numerics.targets import Sawtooth
from theory.decide import decide, limit
from theory.papers.dichotomy import lemma1, remark5
from theory.symbols import L


@paper.claim(
    "remark5.sufficient",
    "Remark 5; abstract",
    "The gap is exponential whenever a compact network has an exponentially high frequency (read: "
    "at a fixed error).",
    depends_on=["eq1.decay", "theorem2.upper"],
    derivation=remark5.derive,
)
def decoupling_suffices(evidence: Evidence) -> None:
    evidence.test(
        limit(remark5.faint_mean_square(), L) > 0,
        "The sawtooth times 2^(-L/2) has the same class, k* and delta. But its mean square tends "
        "to 0, so with a large ridge one sample is enough",
        over="the faint sawtooth",
        by=remark5.derive().part("A faint sawtooth"),
    )
    evidence.confirm(
        remark5.frequency_outweighs_architecture().proved,
        "If epsilon^2 < |c(k*)|^2/2 and sigma = R, the gap is at least k* over a polynomial",
        by=remark5.derive().part("A high frequency"),
    )
    ridge_evidence.tie_lower_bound(evidence)
    evidence.correction(
        "Add that the wave at k* must be larger than the error: epsilon^2 < |c(k*)|^2/2.",
        severity="slip",
        survives="The dichotomy, for targets that do not fade. Theorem 4 counts their size.",
        checked=remark5.frequency_outweighs_architecture().proved,
    )
    evidence.defence(
        "Fourier complexity is the Sobolev norm, as in section 1, which counts the target's size.",
        outcome="The same target has a squared Sobolev norm of order 2^L.",
        checked=limit(remark5.faint_sobolev_norm() / 2**L, L) > 0,
    )


@paper.claim(
    "remark5.independent",
    "Remark 5",
    "A target's dominant frequency and its architectural complexity are independent: neither "
    "determines the other.",
    depends_on=["sawtooth.membership"],
    derivation=remark5.derive,
)
def independent(evidence: Evidence) -> None:
    steps = remark5.derive()
    evidence.test(
        remark5.padding_is_free()
        and decide(lemma1.fundamental(L + 1) > lemma1.fundamental()).proved,
        "The class of g_L holds every shallower sawtooth, each with a frequency of its own, and so "
        "each frequency occurs in every deeper class",
        by=steps.part("One class"),
    )
    evidence.note(
        f"Not every pair occurs: k* is at most {remark5.highest_frequency()}, so only depth can "
        "make it exponential",
        by=steps.part("The architecture caps"),
    )


@paper.claim(
    "remark5.exactly-when",
    "Remark 5; abstract; sections 7 and 8",
    "The gap is exponential only when Fourier and architectural complexity decouple.",
    depends_on=["eq1.decay"],
    derivation=remark5.derive,
)
def decoupling_is_needed(evidence: Evidence) -> None:
    steps = remark5.derive()
    evidence.note(
        "The paper argues only the other direction. Its Fourier complexity is the dominant "
        "frequency in Remark 5, and the Sobolev norm in section 1",
        kind="reading",
    )
    with evidence.reading("Fourier complexity is the dominant frequency"):
        evidence.test(
            not decide(remark5.slow_coefficient() > remark5.fast_coefficient(4)).proved,
            "A sawtooth on half of the circle has the dominant frequency 1, and still needs 2^L "
            "samples",
            by=steps.part("A low dominant frequency"),
        )
    with evidence.reading("it is the Sobolev norm"):
        evidence.test(
            remark5.norm_bounds_samples().proved,
            "With the best ridge, a polynomial norm makes n polynomial",
            by=steps.part("A polynomial Sobolev norm"),
        )

    def spectrum_agrees(depth: int) -> bool:
        z = np.arange(2**14) / 2**13
        sizes = abs(np.fft.rfft(Sawtooth(depth)(np.pi * z) * (z < 1))) / len(z)
        # Aliasing adds about (2^depth/2^14)^2 of a coefficient.
        return (
            sizes[1:].argmax() == 0
            and abs(sizes[2**depth] / remark5.fast_coefficient(depth) - 1) < 1e-3
        )

    evidence.tie(
        "An FFT of that target peaks at 1 and has the derived coefficient at 2^L",
        spectrum_agrees,
        examples=5,
        depth=st.integers(3, 7),
    )
