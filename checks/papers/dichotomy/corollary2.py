"""Corollary 2: no gap for bandlimited targets."""

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.experiments.protocols.sawtooth.regimes import REGIMES, spectrum
from checks.papers.dichotomy import paper
from checks.papers.dichotomy.argued import argued_bound
from checks.papers.dichotomy.ridge_evidence import cosine, tie_variance_floor
from numerics.curves.equispaced import EquispacedRisk
from theory import corollary2, regimes, ridge_upper, saturation, theorem2
from theory.shrinkage import A, K
from theory.symbols import D, L, R, epsilon, k, n, sigma, t, w


def _k_log_k_samples_suffice() -> bool:
    return bool(sp.limit(corollary2.fixed_error_samples() / (K * sp.log(K)), K, sp.oo).is_finite)


@paper.claim(
    "corollary2.realisable",
    "Corollary 2; section 6, E2",
    "The hypothesis, that a target is bandlimited and computed by a small network, covers smooth "
    "targets such as the cosines of E2.",
    derivation=corollary2.derive,
)
def realisable(evidence: Evidence) -> None:
    curvature = corollary2.curvature_gain()
    with evidence.reading("computed exactly"):
        evidence.test(
            curvature.is_zero,
            "A network is linear on some interval. By the identity theorem for analytic functions, "
            "the only such trigonometric polynomials are the constants",
            kind="cited",
        )
    with evidence.reading("computed to within epsilon"):
        error = -curvature * (sp.pi / w) ** 2 / 8
        evidence.test(
            sp.limit(error, w, sp.oo) == 0,
            f"By the error bound for linear interpolation, a broken line of w pieces is within "
            f"{error} of a cosine. The width, and with it the floor, grows as epsilon falls",
            kind="cited",
        )

    def broken_line_obeys(frequency: int, width: int) -> bool:
        z, knots = np.linspace(0, 1, 2001), np.linspace(0, 1, width + 1)
        line = np.interp(z, knots, np.cos(frequency * np.pi * knots))
        miss = abs(line - np.cos(frequency * np.pi * z)).max()
        return 0 < miss <= error.subs({k: frequency, w: width})

    evidence.tie(
        "Interpolation misses each cosine, by no more than that",
        broken_line_obeys,
        frequency=st.integers(1, 5),
        width=st.integers(2, 200),
    )


@paper.claim(
    "corollary2.bandwidth",
    "Corollary 2, proof",
    "For a target of mean square 1 with no frequency above K, the sum of k^2 |c_k|^2 is at most "
    "this.",
    derivation=corollary2.derive,
)
def bandwidth(evidence: Evidence) -> None:
    evidence.confirm(
        corollary2.bernstein_slack().is_nonnegative,
        "No frequency in the band weighs more than its edge",
        kind="exact",
    )
    evidence.derived(
        -corollary2.curvature_gain().subs(k, K),
        "The weight at the edge, which cos(K theta) attains",
    )

    def slope_obeys(band: int) -> bool:
        coefficients = evidence.rng.standard_normal(band + 1)
        values = np.fft.irfft(coefficients, 1024)
        slopes = (np.roll(values, -1) - values) * 1024 / (2 * np.pi)
        return (slopes**2).sum() <= band**2 * (values**2).sum()

    evidence.tie(
        "Random bandlimited functions have no steeper differences",
        slope_obeys,
        band=st.integers(1, 50),
    )


@paper.claim(
    "corollary2.norm",
    "Corollary 2, proof",
    "Such a target's squared RKHS norm is at most of this order, with an absolute constant.",
    depends_on=["corollary2.bandwidth", "prop1.norm"],
    derivation=corollary2.derive,
)
def norm(evidence: Evidence) -> None:
    least = corollary2.norm_of_constant()
    argued_bound(
        evidence,
        least,
        "The constant 1 has the squared norm 1/mu_0, and mu_0 is at most the trace "
        "(notes/proofs/spectrum.md)",
        growing=D,
    )
    evidence.derived(
        corollary2.repaired_norm(),
        "By the true lower side of Eq. (1) (notes/proofs/spectrum.md)",
        kind="argued",
        side="upper",
        growing=[D, K],
    )
    evidence.tie(
        "The computed 1/mu_0 is at least that",
        lambda depth: 1 / spectrum(depth).head[0] >= least.rate.subs(D, depth),
        examples=8,
        depth=st.integers(2, 12),
    )
    evidence.correction(
        "Add 1: the norm is at most of order 1 + K^2/D^2.",
        severity="slip",
        survives="Yes, at any fixed depth.",
        printed="1 + K**2/D**2",
    )
    evidence.defence(
        "The depth D is fixed.",
        outcome="Then the order K^2 is right. But the paper calls its constants absolute, and "
        "prints the factor D^-2.",
        checked=sp.limit(corollary2.repaired_norm() / K**2, K, sp.oo) == D**-2,
    )


@paper.claim(
    "corollary2.krr",
    "Corollary 2",
    "On such a target, ridge regression (read: with the best ridge, in the paper's noisy model, "
    "as the error falls) needs at most this many samples.",
    # It fails at a fixed depth, where the norm bound is right, so that slip is not its cause.
    depends_on=["corollary2.bandwidth", "eq1.decay"],
    derivation=saturation.derive,
)
def samples(evidence: Evidence) -> None:
    evidence.derived(
        saturation.samples().rate,
        "With the best ridge on the random design, for every non-zero bandlimited target, the "
        f"constant 1 included ({saturation.PROOF}). `python -m theory.corollary2` reruns the "
        "counterexample",
        kind="argued",
        vanishing=epsilon,
    )
    tie_variance_floor(evidence)
    risk = saturation.tuned_risk()

    def law_is_reached(frequency: int, decades: int, noise: float) -> bool:
        target, kernel = cosine(frequency), spectrum(4)
        mode = {saturation.mu: kernel.head[frequency], saturation.power: target.mean_square}
        derived = risk.subs(mode | {A: kernel.constant, n: 10**decades, sigma: noise})
        exact = EquispacedRisk(kernel, target, 10**decades, noise).tuned().risk
        # The law leaves out terms in D/K, and K is above 1000 here.
        return abs(exact / derived - 1) < 5e-3

    evidence.tie(
        "The exact tuned risk on equispaced points follows the derived n^(-4/5) law",
        law_is_reached,
        examples=10,
        frequency=st.integers(0, 5),
        decades=st.integers(16, 20),
        noise=st.floats(0.1, 1),
    )
    evidence.correction(
        "With noise, ridge regression needs of order sigma^2 K epsilon^(-5/2) samples.",
        severity="result",
        survives="The samples needed are still polynomial in K: there is no exponential gap.",
        printed="K/epsilon**(5/2)",
        # The printed value is judged in epsilon alone, so this checks the powers of sigma and K.
        checked=not risk.subs({saturation.mu: A / K**2, n: sigma**2 * K}).has(K, sigma),
    )
    _defend_the_rate(evidence)


def _defend_the_rate(evidence: Evidence) -> None:
    evidence.defence(
        "The error is fixed and K grows, as L does in Corollary 1.",
        outcome="The bound is then true at a fixed depth, since n is at most of order K log K. "
        "But the corollary calls K a constant, and prints the power of epsilon.",
        checked=_k_log_k_samples_suffice(),
    )
    for regime, law, text, outcome in (
        (
            "noiseless",
            "tuned or no ridge",
            "There is no noise, as in E2.",
            "The bound is then true at a fixed depth, and Corollary 1 is false in both limits.",
        ),
        (
            "cut-off",
            "spectral cut-off",
            '"Some estimator" includes least squares on the band.',
            "That meets the bound at a fixed depth. But it is not ridge regression, and it too "
            "learns the sawtooth from about 2^L samples.",
        ),
    ):
        coarse, fine = (
            REGIMES[regime].exact_samples(1, error, target=cosine(1)) for error in (1e-3, 1e-6)
        )
        # The slack is the search's, and that of rounding n up.
        exact_agrees = fine / coarse <= 1.01 * 1e3
        evidence.defence(
            text,
            outcome=outcome,
            checked=exact_agrees
            and regimes.regime(law).corollary2() == "true"
            and regimes.regime(law).corollary1(regimes.FIXED_ERROR) == "false",
        )


@paper.claim(
    "corollary2.no-gap",
    "Section 5, before Corollary 2",
    "For such targets, the samples needed by ridge regression and by the best estimator are both "
    "polynomial in K.",
    depends_on=["eq1.decay", "theorem2.upper"],
    derivation=ridge_upper.derive,
)
def no_gap(evidence: Evidence) -> None:
    evidence.test(
        _k_log_k_samples_suffice(),
        f"Tuned ridge needs at most of order K log K samples ({ridge_upper.PROOF})",
        kind="argued",
    )
    floor = theorem2.sample_floor().rate.subs(dict.fromkeys([L, w, R], t))
    evidence.test(
        sp.limit(floor / t**7, t, sp.oo) == 0, "The floor is polynomial in L, w and R", kind="exact"
    )

    def doubling_doubles(frequency: int) -> bool:
        risks = [
            REGIMES["tuned"].exact_risk(cosine(j), 0.5, 100 * j) for j in (frequency, 2 * frequency)
        ]
        return abs(risks[1] / risks[0] - 1) < 0.05  # terms in D/K, with K above 25

    evidence.tie(
        "Twice the band takes twice the samples for the same exact risk",
        doubling_doubles,
        examples=6,
        frequency=st.integers(8, 200),
    )
