"""What the discussion says of kernels."""

import numpy as np
import sympy as sp
from hypothesis import strategies as st
from scipy.special import ive

from checks.engine import Evidence
from checks.experiments.protocols.sawtooth.regimes import spectrum
from checks.inputs.kernels import parse_kernel
from checks.papers.dichotomy import paper, ridge_evidence
from numerics.curves.equispaced import EquispacedRisk
from numerics.spectra import circle_spectrum
from theory import ridge_upper
from theory.harmonics.laws import decay_law
from theory.symbols import n, sigma


@paper.claim(
    "discussion.near-optimal",
    "Section 7",
    "NTK regression is near-optimal for targets in H^1 (read: over a ball of H^1, with the best "
    "ridge).",
    depends_on=["prop1.sobolev"],
    derivation=ridge_upper.derive,
)
def near_optimal(evidence: Evidence) -> None:
    smoothness = 1
    minimax = -sp.Rational(2 * smoothness, 2 * smoothness + 1)
    evidence.note(
        f"Pinsker's theorem: the minimax risk over a ball of H^1 is of order n^({minimax})",
        kind="cited",
    )
    exponent = ridge_upper.ball_risk().as_coeff_exponent(n)[1]
    evidence.test(
        exponent == minimax,
        f"Tuned ridge has the order n^({exponent}) on the random design ({ridge_upper.PROOF}). "
        "The sawtooth is in H^1 too: what is large is its norm",
        kind="argued",
    )

    def worst_mode_obeys(frequency: int, size: int) -> bool:
        target = ridge_evidence.cosine(frequency)
        values = {ridge_upper.N: 0.5 / spectrum(2).head[frequency], n: size, sigma: 1.0}
        risk = EquispacedRisk(spectrum(2), target, size, 1.0).tuned().risk
        return risk <= ridge_evidence.at_depth_two(ridge_upper.ball_risk(), values)

    evidence.tie(
        "The exact tuned risk on a cosine obeys the bound for its ball",
        worst_mode_obeys,
        examples=8,
        frequency=st.integers(1, 50),
        size=st.integers(10**4, 10**9),
    )


@paper.claim(
    "discussion.gaussian",
    "Section 7",
    "Besides the Laplace kernel, a Gaussian kernel can have eigenvalues that decay comparably to "
    "the NTK's.",
    depends_on=["spectrum.laplace-gaussian"],
)
def gaussian(evidence: Evidence) -> None:
    ntk, laplace, bell = (
        decay_law(parse_kernel(text).expression, 2)[0]
        for text in ("ntk(2, bias=true)", "exp(-sqrt(1-u))", "exp(u-1)")
    )
    evidence.test(
        bell.kind == ntk.kind,
        f"The decay of exp(u - 1) is {bell.kind}, as the paper's own section 2 says, and every "
        f"width is as smooth (notes/proofs/decay.md). The NTK's is k^{ntk.exponent}",
        kind="argued",
    )

    def bessel_agrees(sharpness: int) -> bool:
        values = circle_spectrum(parse_kernel(f"exp({sharpness}*(u-1))").kernel, range(40)).values
        return np.allclose(values, ive(np.arange(40), sharpness), rtol=0, atol=1e-13)

    evidence.tie(
        "The computed eigenvalues are Bessel's I_k, which fall as 1/k!",
        bessel_agrees,
        examples=5,
        sharpness=st.integers(1, 30),
    )
    evidence.correction(
        'Attach "of comparable decay" to the Laplace kernel alone.',
        severity="slip",
        survives="The point is that other fixed kernels fare no better.",
        checked=(laplace.kind, laplace.exponent) == (ntk.kind, ntk.exponent),
    )
    frequencies = np.arange(1, 128, 2) * 2
    evidence.defence(
        "A Gaussian kernel pays at least as much for high frequencies.",
        outcome="True at any fixed width, from some frequency on. For exp(u - 1), each of the "
        "first 64 harmonics of g_1 costs it more RKHS norm than it costs the depth-4 NTK.",
        checked=(ive(frequencies, 1) < spectrum(4)(frequencies)).all(),
    )
