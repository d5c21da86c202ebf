"""Corollary 2: no gap for bandlimited targets."""

from functools import partial

import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import paper
from checks.papers.dichotomy.corollary2 import BANDS
from checks.papers.dichotomy.experiments.sawtooth.regimes import REGIMES, spectrum
from checks.papers.dichotomy.ridge_evidence import cosine, tie_variance_floor
from numerics.curves.equispaced import EquispacedRisk
from theory.decide import Domain, decide, dominated
from theory.papers.dichotomy import corollary2, regimes, ridge_lower, saturation
from theory.papers.dichotomy.shrinkage import A, K
from theory.symbols import D, epsilon, n, sigma

# The target has mean square 1, and the paper's noise is as large as the target.
NOISY = [*BANDS, sigma >= 1, epsilon <= sp.Rational(1, 4)]


@paper.claim(
    "corollary2.krr",
    "Corollary 2",
    "On a small network with no frequency above a constant K, ridge regression needs O(K^2/(D "
    "epsilon)^2) samples (read: with the best ridge, and a fixed noise level at least as large as "
    "the target).",
    # It fails at a fixed depth, where the norm bound is right, so that slip is not its cause.
    depends_on=["corollary2.bandwidth", "eq1.decay"],
    derivation=corollary2.derive,
)
def samples(evidence: Evidence) -> None:
    steps = saturation.derive()
    derived = partial(evidence.derived, fixed=[sigma], where=NOISY, vanishing=epsilon)
    derived(
        saturation.samples(),
        "For any ridge fixed before the data, on every non-zero target, the constant 1 included. "
        "`python -m theory.corollary2` reruns the counterexample",
        by=steps.part("No ridge is faster"),
    )
    derived(
        saturation.band_samples(),
        "Enough with the best ridge, on the random design",
        by=steps.part("The best ridge"),
    )
    derived(
        saturation.cosine_samples(),
        "Needed for the cosine at the edge of the band",
        by=steps.part("No ridge is faster"),
    )
    tie_variance_floor(evidence)
    risk = saturation.tuned_risk()

    def law_is_reached(frequency: int, decades: int, noise: float) -> bool:
        target, kernel = cosine(frequency), spectrum(4)
        mode = {saturation.mu: kernel.head[frequency], saturation.power: target.mean_square}
        values = mode | {A: kernel.constant, n: 10**decades, sigma: noise}
        derived = float(risk.xreplace({x: sp.Float(value) for x, value in values.items()}))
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
        "With noise the order is K epsilon^(-5/2), and random points may cost a further "
        "K log(K) epsilon^(-1/2). The constant depends on D and sigma.",
        severity="result",
        survives="The samples needed are still polynomial in K: there is no exponential gap.",
        printed="K/epsilon**(5/2) + K*log(K)/epsilon**(1/2)",
        fixed=[D],
    )
    _defend_the_rate(evidence)


def _defend_the_rate(evidence: Evidence) -> None:
    evidence.defence(
        "The error is fixed and K grows, as L does in Corollary 1.",
        outcome="The bound is then true at a fixed depth, since n is at most of order K log K. "
        "But the corollary calls K a constant, and prints the power of epsilon.",
        checked=dominated(
            saturation.band_samples().rate, K**2, Domain(NOISY), [D, sigma, epsilon]
        ).proved,
    )
    law: regimes.Estimator
    for regime, law, text, outcome in (
        (
            "noiseless",
            "tuned or no ridge",
            "There is no noise, as in E2.",
            "The bound is then true at a fixed depth. With that estimator Corollary 1 is false.",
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
    "For a network of size polynomial in a constant K, with no frequency above K, ridge "
    "regression and the best estimator both need a number of samples that is polynomial in K.",
    depends_on=["eq1.decay", "theorem2.upper"],
    derivation=corollary2.derive,
)
def no_gap(evidence: Evidence) -> None:
    steps = corollary2.derive()
    with evidence.reading("the best ridge, as in the bound that the proof cites"):
        evidence.test(
            corollary2.both_are_polynomial().proved,
            "At each kernel depth, both are at most a polynomial in K, L, w, R and 1/epsilon",
            by=steps.part("No gap"),
        )
    with evidence.reading("the limit of no ridge, as section 3 defines the estimator"):
        evidence.test(
            not decide(ridge_lower.ridgeless_floor() > 0).proved,
            "With noise no n reaches a small error, even on a constant",
            by=steps.part("No ridge at all"),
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
