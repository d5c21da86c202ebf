"""Theorem 4, the gap in sample complexity, and each step of its proof."""

import numpy as np
import sympy as sp
from hypothesis import strategies as st
from scipy.stats import norm

from checks.engine import Evidence
from checks.experiments.protocols.sawtooth.regimes import REGIMES, spectrum
from checks.papers.dichotomy import paper, ridge_evidence
from checks.papers.dichotomy.argued import argued_bound
from numerics.targets import Sawtooth
from theory import regimes, ridge_lower, ridge_upper, theorem4
from theory.minimax_counterexamples import sample_mean_risk, slope
from theory.shrinkage import k_star, mu_0
from theory.symbols import D, L, R, epsilon, n, sigma, w
from theory.theorem4 import F, N, delta

GAP_SURVIVES = "The gap is still exponential in L, with base 2."


@paper.claim(
    "theorem4.g1",
    "Theorem 4, step G1",
    "A target that concentrates at a high frequency has a large squared RKHS norm.",
    depends_on=["eq1.upper-uniform", "spectrum.mercer"],
    derivation=theorem4.derive,
)
def norm_from_one_frequency(evidence: Evidence) -> None:
    bound = theorem4.norm_from_one_frequency().rate
    evidence.derived(
        bound,
        "One term of the Mercer norm, with the upper side of Eq. (1)",
        side="lower",
        growing=[delta, k_star, F, D],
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
    "For any kernel, the minimax risk over an RKHS ball of squared radius N has this order, with "
    "a constant set by the noise and the spectrum.",
    derivation=theorem4.derive,
)
def ball_risk(evidence: Evidence) -> None:
    evidence.derived(
        sample_mean_risk().subs(slope, 0),
        "For the constant kernel the sample mean has this risk at every radius",
        side="upper",
        growing=N,
    )
    evidence.confirm(
        theorem4.ntk_breaks_g2(),
        "For the NTK at N = n the risk tends to 0, where the step claims a constant "
        f"({ridge_upper.PROOF})",
        kind="argued",
    )
    two_points = theorem4.two_point_risk()
    evidence.derived(
        two_points.subs(N, sp.oo),
        "What Le Cam's two-point argument gives for a large ball",
        kind="cited",
        side="lower",
        growing=N,
    )

    def best_test_obeys(size: int, noise: float, radius: float) -> bool:
        gap = min(radius, noise / size**0.5)
        bayes_risk = (gap / 2) ** 2 * norm.cdf(-gap * size**0.5 / (2 * noise))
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
        printed="sigma**2/n",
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
        checked=two_points.subs({N: sp.oo}).subs(sigma, sp.sqrt(N)) == N / (16 * n),
    )


@paper.claim(
    "theorem4.g3",
    "Theorem 4, step G3",
    "The bound for the ball applies to the one target, so ridge regression needs this many "
    "samples.",
    depends_on=["theorem4.g1", "theorem4.g2"],
    derivation=theorem4.derive,
)
def one_target(evidence: Evidence) -> None:
    evidence.note(
        "The step drops the supremum. Its infimum over estimators is then 0, reached by the one "
        "that always answers with the target",
        kind="reading",
    )
    argued_bound(
        evidence,
        ridge_upper.samples(6 * L),
        f"For the sawtooth, tuned ridge needs no more ({ridge_upper.PROOF})",
        at=theorem4.sawtooth(),
        growing=L,
    )
    evidence.derived(
        ridge_lower.too_few(),
        f"For any ridge fixed before the data, and a small enough error ({ridge_lower.PROOF})",
        kind="argued",
        side="lower",
        growing=k_star,
    )
    ridge_evidence.tie_lower_bound(evidence)
    evidence.correction(
        "A bound for one target comes from the sample's spacing and not from the norm: n >= c(D) "
        "k*.",
        severity="proof",
        survives=GAP_SURVIVES,
        printed="k_star",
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
    "Granting step G3, dividing by the minimax upper bound gives this lower bound on the ratio. "
    "The paper leaves the logarithm's argument blank, and the audit fills it in.",
    depends_on=["theorem2.upper"],
    derivation=theorem4.derive,
)
def quotient(evidence: Evidence) -> None:
    ratio = theorem4.stated_ratio()
    evidence.derived(
        ratio.rate,
        "A lower bound over an upper bound, by the algebra of bounds",
        side=ratio.side,
        growing=[delta, k_star, F, D, L, w, R],
        vanishing=epsilon,
    )


@paper.claim(
    "theorem4.ratio",
    "Theorem 4",
    "For any target of the class that concentrates at k*, the samples needed by ridge regression "
    "(read: with the best ridge, at a fixed error) exceed the minimax number by this ratio.",
    depends_on=["theorem4.g3", "theorem4.g4"],
    derivation=theorem4.derive,
    figure=ridge_evidence.samples_figure,
)
def ratio(evidence: Evidence) -> None:
    argued_bound(
        evidence,
        theorem4.sawtooth_ratio_at_most(),
        f"For the sawtooth at the paper's noise level, since n_minimax >= 1 ({ridge_upper.PROOF}, "
        "which cites Chernoff's bound)",
        at=theorem4.sawtooth(),
        growing=L,
    )
    evidence.confirm(
        theorem4.counterexample(0).proved,
        f"It fails without noise too, by the same bound ({ridge_upper.PROOF}). "
        "`python -m theory.theorem4` reruns the counterexample",
        kind="argued",
    )
    argued_bound(
        evidence,
        theorem4.repaired_ratio(),
        f"For every such target, with large k* and a small error ({ridge_lower.PROOF})",
        growing=[k_star, L, w, R],
    )
    ridge_evidence.confirm_doubling(evidence, ridge_evidence.sawtooth_run(evidence))
    ridge_evidence.tie_upper_bound(evidence)
    evidence.correction(
        "Replace delta k*^2 F/D^2 by c(D) k* epsilon^2, for epsilon^2 under half of |c(k*)|^2 "
        "and large k*.",
        severity="result",
        survives=GAP_SURVIVES,
        printed="k_star*epsilon**2/(L**2*w**2*R**2*log(L*w*R/epsilon))",
    )
    evidence.defence(
        "The error tends to 0 first.",
        outcome="With noise the inequality is then true, and would be with any other function of "
        "k*, since ridge is slower than 1/epsilon^2. The theorem states no such limit.",
        checked=regimes.regime("tuned ridge").theorem4(regimes.VANISHING_ERROR) == "true",
    )
    evidence.defence(
        "The ridge is sigma^2/n, as for a Gaussian process.",
        outcome="On the sawtooth, at a fixed error, the ratio is then true. But the paper never "
        "names this rule, and tunes the ridge in its experiments.",
        checked=regimes.regime("ridge sigma^2/n").theorem4(regimes.FIXED_ERROR) == "true",
    )
    evidence.defence(
        "The estimator is the limit of no ridge.",
        outcome="With noise and a small error the ratio is then infinite for every target, "
        "smooth ones included, so the theorem says nothing of frequency. Without noise it is "
        "still false.",
        checked=REGIMES["ridgeless"].exact_samples(1) == np.inf
        and regimes.regime("tuned or no ridge").theorem4(regimes.FIXED_ERROR) == "false",
    )
