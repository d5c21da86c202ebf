"""Each step of the proof of Theorem 4."""

from functools import partial

import scipy
import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import paper, ridge_evidence
from checks.papers.dichotomy.experiments.sawtooth.regimes import REGIMES, spectrum
from numerics.targets import Sawtooth
from theory.decide import Domain, dominated
from theory.papers.dichotomy import ridge_lower, ridge_upper, theorem4
from theory.papers.dichotomy.shrinkage import mu_0
from theory.papers.dichotomy.theorem4 import F, N, delta
from theory.symbols import D, L, R, epsilon, n, sigma

GAP_SURVIVES = "The gap is still exponential in L, with base 2."
# A coefficient has a conjugate of its own size, and the target's size has no lower end.
CONCENTRATED = [D >= 2, delta <= sp.S.Half, sp.Gt(F, 0, evaluate=False)]
# At a larger error the frequency k* need not be learned, and no lower bound could hold.
MUST_BE_LEARNED = [*CONCENTRATED, epsilon**2 < delta * F / (4 * sp.pi)]
WITHIN_RADIUS = epsilon <= R / 2  # which follows, since the target is at most R in size


@paper.claim(
    "theorem4.g1",
    "Theorem 4, step G1",
    "If frequency k* holds a share delta of F, the integral of the target's square, then the "
    "squared RKHS norm is Omega(delta k*^2 F/D^2).",
    depends_on=["eq1.upper-uniform", "spectrum.mercer"],
    derivation=theorem4.derive,
)
def norm_from_one_frequency(evidence: Evidence) -> None:
    bound = theorem4.norm_from_one_frequency().rate
    evidence.derived(
        bound,
        "One term of the Mercer norm, with the upper side of Eq. (1)",
        side="lower",
        by=theorem4.derive().part("Step G1"),
        fixed=(),
        where=CONCENTRATED,
    )

    def sawtooth_obeys(depth: int, kernel_depth: int) -> bool:
        target = Sawtooth(depth, "periodic")
        squared_norm = (target.energies() / spectrum(kernel_depth)(target.frequencies)).sum()
        return squared_norm >= bound.subs(theorem4.sawtooth()).subs({L: depth, D: kernel_depth})

    evidence.tie(
        "The sawtooth's norm, summed over the computed spectrum, obeys it",
        sawtooth_obeys,
        depth=st.integers(1, 30),
        kernel_depth=st.integers(2, 4),
    )


@paper.claim(
    "theorem4.g2",
    "Theorem 4, step G2",
    "For any kernel, the minimax risk over an RKHS ball of squared radius N is Omega(N/n), with a "
    "constant set by the noise and the spectrum.",
    derivation=theorem4.derive,
)
def ball_risk(evidence: Evidence) -> None:
    steps, two_points = theorem4.derive(), theorem4.two_point_risk()
    derived = partial(evidence.derived, fixed=[sigma, mu_0], where=[n >= 1], growing=N, vanishing=N)
    derived(
        theorem4.sample_mean_risk(),
        "For the constant kernel the sample mean has this risk at every radius",
        side="upper",
        over="the constant kernel",
        by=steps.part("The constant kernel"),
    )
    evidence.confirm(
        theorem4.ntk_breaks_g2(),
        "For the NTK at N = n the risk tends to 0, where the step claims a constant",
        by=steps.part("The NTK's ball"),
    )
    derived(
        two_points,
        "What the step's own two-point argument gives",
        side="lower",
        by=steps.part("Step G2"),
    )

    def best_test_obeys(size: int, noise: float, radius: float) -> bool:
        gap = min(radius, noise / size**0.5)
        bayes_risk = (gap / 2) ** 2 * scipy.stats.norm.cdf(-gap * size**0.5 / (2 * noise))
        return bayes_risk >= two_points.subs({mu_0: 1, N: radius**2, sigma: noise, n: size})

    scales = st.floats(0.01, 100)
    evidence.tie(
        "The best test between two constants errs at least as Le Cam's bound says",
        best_test_obeys,
        size=st.integers(1, 10**6),
        noise=scales,
        radius=scales,
    )
    evidence.correction(
        "Two points give min(mu_0 N, sigma^2/n)/16, which does not grow with the radius.",
        severity="proof",
        survives="Theorem 4 and Proposition 6 need another argument for their lower bounds.",
        printed="min(N, 1/n)",
    )
    evidence.defence(
        "The bound is meant for n -> oo at a fixed radius.",
        outcome="For the NTK it is then true, since the minimax rate is n^(-2/3). But that rate "
        "passes N/n only from n of order N^2, which is 16^L for the sawtooth, and the step is "
        "used at n of order N.",
        checked=sp.solve((ridge_upper.ball_risk() * n / N).as_independent(n, N)[1] - 1, n)
        == [N**2],
    )
    evidence.defence(
        "The noise is as large as the radius, as in Theorem 2.",
        outcome="Two points then do give the order N/n. But for the sawtooth that is a noise of "
        "order 2^L, and step G4 divides by a floor that assumes a noise of order 6L.",
        checked=dominated(
            N / n, two_points.subs(sigma, sp.sqrt(N)), Domain([n >= 1]), [mu_0]
        ).proved,
    )


@paper.claim(
    "theorem4.g3",
    "Theorem 4, step G3",
    "The bound for the ball applies to one target, so ridge regression needs "
    "Omega(delta k*^2 F/(D epsilon)^2) samples (read: with the best ridge, noise at least |c(k*)|, "
    "and an error under half its square).",
    depends_on=["theorem4.g1", "theorem4.g2"],
    derivation=theorem4.derive,
)
def one_target(evidence: Evidence) -> None:
    evidence.note(
        "The step drops the supremum. Its infimum over estimators is then 0, reached by the one "
        "that always answers with the target",
        kind="reading",
    )
    # Step G2 lets the constant depend on the kernel and the noise.
    noisy = [*MUST_BE_LEARNED, sigma**2 >= delta * F / (2 * sp.pi)]
    derived = partial(evidence.derived, fixed=[D, sigma], where=noisy)
    derived(
        ridge_upper.samples(),
        "For the sawtooth, tuned ridge needs no more",
        at=theorem4.sawtooth(),
        by=ridge_upper.derive().part("The sawtooth"),
    )
    derived(
        ridge_lower.one_frequency_samples().substitute(theorem4.LEAST_HEIGHT),
        "For any ridge fixed before the data",
        by=ridge_lower.derive().part("With noise"),
    )
    ridge_evidence.tie_lower_bound(evidence)
    evidence.correction(
        "A bound for one target comes from the frequency and not from the norm: "
        "n >= c sigma^2 k* (delta F)^(1/4) epsilon^(-5/2), where c depends on D alone.",
        severity="proof",
        survives=GAP_SURVIVES,
        printed="k_star*(delta*F)**(1/4)/epsilon**(5/2)",
    )
    risks = [REGIMES["tuned"].exact_risk(Sawtooth(depth), 0.5, 64 * 2**depth) for depth in (6, 16)]
    evidence.defence(
        "The step is about ridge regression alone, not about every estimator.",
        outcome=f"It is false for that too. On n = 64 k* equispaced points the exact risk is "
        f"{risks[0]:.4f} for L = 6 and {risks[1]:.4f} for L = 16, while the claimed bound grows "
        "1,024-fold.",
        checked=risks[1] < 1.01 * risks[0],
    )


@paper.claim(
    "theorem4.g4",
    "Theorem 4, step G4",
    "Granting step G3, dividing by the minimax upper bound gives a ratio of Omega(delta k*^2 "
    "F/((D L w R)^2 log(L w R/epsilon))). The paper leaves the logarithm's argument blank, and the "
    "audit fills it in.",
    depends_on=["theorem2.upper"],
    derivation=theorem4.derive,
)
def quotient(evidence: Evidence) -> None:
    ratio = theorem4.stated_ratio()
    evidence.derived(
        ratio.rate,
        "A lower bound over an upper bound, by the algebra of bounds",
        side=ratio.side,
        by=theorem4.derive().part("Step G4"),
        fixed=(),
        where=[*CONCENTRATED, WITHIN_RADIUS],
    )
