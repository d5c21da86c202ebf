"""Corollary 1 on the kernel's side: the paper's headline."""

import numpy as np
import pandas as pd
import sympy as sp

from checks.engine import Evidence
from checks.experiments.protocols.sawtooth.regimes import ERROR, KERNEL_DEPTH
from checks.experiments.protocols.sawtooth.tables import growth
from checks.papers.dichotomy import paper, ridge_evidence
from checks.papers.dichotomy.argued import argued_bound
from checks.papers.dichotomy.ridge_evidence import rows_of
from theory import corollary1, regimes, ridge_lower, ridge_rate, ridge_upper, theorem4
from theory.shrinkage import k_star
from theory.symbols import L, epsilon, sigma

GAP_SURVIVES = "Ridge regression still needs exponentially many samples, and networks do not."


@paper.claim(
    "corollary1.krr",
    "Corollary 1; abstract; section 8",
    "At any kernel depth, ridge regression (read: with the best ridge, at a fixed error) needs "
    "at least this many samples to learn the depth-L sawtooth.",
    depends_on=["theorem4.g3", "lemma1.delta"],
    derivation=corollary1.derive,
    figure=ridge_evidence.samples_figure,
)
def samples(evidence: Evidence) -> None:
    argued_bound(
        evidence,
        ridge_upper.samples(),
        f"Enough for every L on the paper's random design ({ridge_upper.PROOF}, which cites "
        "Chernoff's bound)",
        growing=L,
    )
    argued_bound(
        evidence,
        ridge_lower.samples(),
        f"Needed for every ridge fixed before the data ({ridge_lower.PROOF})",
        growing=L,
    )
    depth, error = 50, sp.Rational(1, 50)
    size, _ = ridge_upper.certificate(depth, 6 * depth, error)
    share = float(size * 2**2 * error / 4**depth)
    evidence.confirm(
        share < 1e-6,
        f"At D = 2, L = {depth}, sigma = 6L and epsilon^2 = {error}, the upper bound evaluates to "
        f"{share:.1e} of the printed one with c = 1. `python -m theory.ridge_upper` reruns it",
        kind="exact",
    )
    run = ridge_evidence.sawtooth_run(evidence)
    ridge_evidence.confirm_doubling(evidence, run)
    ridge_evidence.tie_upper_bound(evidence)
    constant = float(ridge_rate.tuned_samples() / (sigma**2 * k_star) * epsilon ** (sp.S(8) / 3))
    evidence.correction(
        "The base is 2: n >= c(D) 2^L. With noise, the best ridge and a small error, n is near "
        f"{constant:.3f} sigma^2 k* epsilon^(-8/3). It is the squared RKHS norm that is of order "
        "4^L/D^2.",
        severity="result",
        survives=GAP_SURVIVES,
        printed="2**L",
    )
    _defend_the_setting(evidence, run)
    _defend_the_estimator(evidence, run)


def _defend_the_setting(evidence: Evidence, run: pd.DataFrame) -> None:
    exact = rows_of(run, "exact", "paper-noise").set_index("L").n
    shares = exact * KERNEL_DEPTH**2 * ERROR / 4**exact.index
    last = corollary1.last_depth_met(ERROR, KERNEL_DEPTH)
    evidence.defence(
        "The noise is sigma = R = 6L, far more than in a small experiment.",
        outcome=f"Then n is of order L^2 2^L. With c = 1, D = {KERNEL_DEPTH} and epsilon^2 = "
        f"{ERROR} the printed bound is met up to L = {last}, and fails after: at L = 30, on "
        f"equispaced points, n is {shares[30]:.4f} of it.",
        checked=shares[shares >= 1].index.max() == last and corollary1.counterexample().proved,
    )
    evidence.defence(
        "The error tends to 0 first.",
        outcome="With noise the inequality is then true, for epsilon under a multiple of "
        "2^(-3L/2). So is the same inequality with 8^L. The corollary states no such limit, and "
        "its ratio and table hold epsilon fixed.",
        checked=regimes.regime("tuned ridge").corollary1(regimes.VANISHING_ERROR) == "true",
    )


def _defend_the_estimator(evidence: Evidence, run: pd.DataFrame) -> None:
    bayes, _ = growth(rows_of(run, "exact", "bayes"))
    evidence.defence(
        "The ridge is sigma^2/n, as for a Gaussian process.",
        outcome=f"At a fixed error 4^L/D^2 is then right (exactly, n grows by {bayes.value:.3f} a "
        "layer). But the paper never names this rule: it asks whether some estimator reaches the "
        "error, and tunes the ridge in its experiments.",
        checked=round(bayes.value) == 4
        and regimes.regime("ridge sigma^2/n").corollary1(regimes.FIXED_ERROR) == "true",
    )
    orders = run[run.kind == "orders"].set_index("regime").growth
    evidence.defence(
        "The estimator is the limit of no ridge, or has a ridge from a fixed list.",
        outcome="With noise no n then reaches a small error, so the bound is true but says "
        "nothing of 4^L. With no noise and no ridge it is false.",
        checked=np.isinf(orders[["ridgeless", "fixed"]]).all() and round(orders["noiseless"]) == 2,
    )
    validated, span = growth(rows_of(run, "search", "tuned", "validated"))
    evidence.defence(
        "The best ridge depends on the target, which no user knows.",
        outcome="With the ridge chosen by validation among the n samples, n grows by "
        f"{validated.value:.2f} a layer over L = {span} (95% interval {validated.low:.2f} to "
        f"{validated.high:.2f}).",
        checked=validated.high < 4,
    )


@paper.claim(
    "corollary1.growth",
    "Corollary 1; Table 1",
    "Each further layer of the sawtooth multiplies the samples needed (read: with the best "
    "ridge, at a fixed error) by this factor.",
    depends_on=["corollary1.krr"],
    derivation=corollary1.derive,
)
def growth_per_layer(evidence: Evidence) -> None:
    lower, upper = (corollary1.base(bound.samples().rate) for bound in (ridge_lower, ridge_upper))
    evidence.confirm(lower == upper, "The lower and upper bounds grow alike", kind="exact")
    evidence.derived(upper, f"From those bounds ({ridge_upper.PROOF})", kind="argued")
    run = ridge_evidence.sawtooth_run(evidence)
    factor, span = growth(rows_of(run, "search", "tuned"), confidence=1 - 1e-4)
    evidence.measured(
        factor.value,
        "On random points, with sigma = 1/2 and tuned ridge",
        interval=(factor.low, factor.high),
        reason="Student's 99.99% interval",
        kind="statistical",
        over=f"L = {span}",
    )
    evidence.correction("The factor is 2.", severity="result", survives=GAP_SURVIVES, printed="2")
    evidence.defence(
        "The ridge is sigma^2/n.",
        outcome="The factor is then 4, but the paper never names this rule.",
        checked=corollary1.base(regimes.regime("ridge sigma^2/n").sawtooth) == 4,
    )


@paper.claim(
    "corollary1.exact-order",
    "Corollary 1, proof",
    "That number of samples is the exact order, and not only a lower bound.",
    depends_on=["corollary1.krr"],
    derivation=ridge_rate.derive,
)
def exact_order(evidence: Evidence) -> None:
    sharp = ridge_rate.tuned_samples().subs({k_star: 2**L, sigma: 6 * L})
    evidence.derived(
        sharp,
        f"At the paper's noise level, on its random design ({ridge_rate.PROOF})",
        kind="argued",
        growing=L,
        vanishing=epsilon,
    )
    ridge_evidence.tie_sharp_rate(evidence)
    run = ridge_evidence.sawtooth_run(evidence)
    rows = run[run.kind == "agreement"]
    worst = (rows.measured / rows.predicted - 1).abs().max()
    evidence.confirm(
        worst < 0.1,
        f"On random points with tuned ridge, the measured risk is within {worst:.1%} of the "
        f"predicted one in all {len(rows)} cells, those at sigma = 6L included",
        kind="statistical",
    )
    evidence.correction(
        "The order is sigma^2 2^L epsilon^(-8/3), with sigma = 6L, and it is free of D.",
        severity="result",
        survives=GAP_SURVIVES,
        printed="L**2*2**L/epsilon**(8/3)",
    )
    powers = {
        (each.sawtooth * epsilon**2).limit(epsilon, 0)
        for each in regimes.regimes()
        if each.sawtooth.is_finite
    }
    evidence.defence(
        "Another ridge or estimator has this order.",
        outcome="None of those examined has the power epsilon^-2, with or without noise.",
        checked=all(power == 0 or power.is_infinite for power in powers),
    )


@paper.claim(
    "corollary1.ratio",
    "Corollary 1",
    "On the sawtooth, the samples needed by ridge regression (read: with the best ridge) exceed "
    "the minimax number by this ratio.",
    depends_on=["corollary1.krr", "corollary1.floor"],
    derivation=corollary1.derive,
)
def ratio(evidence: Evidence) -> None:
    argued_bound(
        evidence,
        theorem4.sawtooth_ratio_at_most(),
        f"At sigma = 6L, since n_minimax >= 1 ({ridge_upper.PROOF})",
        growing=L,
    )
    argued_bound(
        evidence, corollary1.true_ratio(), f"At sigma = 6L ({ridge_lower.PROOF})", growing=L
    )
    ridge_evidence.tie_sharp_rate(evidence)
    evidence.correction(
        "The ratio is at least c 2^L/(L^2 log L).",
        severity="result",
        survives=GAP_SURVIVES,
        printed="2**L/(L**2*log(L))",
    )
    evidence.defence(
        "The true floor may be far lower than its upper bound, which would raise the ratio.",
        outcome="Not enough: the ratio fails even if one sample were enough for the network.",
        checked=theorem4.counterexample().proved,
    )


@paper.claim(
    "corollary1.exponential",
    "Corollary 1; title",
    "On the sawtooth, the gap between ridge regression and the minimax floor is exponential in L "
    "(read: at a fixed small error).",
    depends_on=["eq1.decay", "corollary1.floor"],
    derivation=ridge_lower.derive,
    figure=ridge_evidence.samples_figure,
)
def exponential(evidence: Evidence) -> None:
    base = corollary1.base(corollary1.true_ratio().rate)
    evidence.test(
        base > 1,
        f"For every ridge fixed before the data the ratio grows by at least {base} a layer in the "
        f"limit, by a proof other than the paper's ({ridge_lower.PROOF})",
        kind="argued",
    )
    run = ridge_evidence.sawtooth_run(evidence)
    network = rows_of(run, "search", "tuned", "subfamily").sort_values("L").iloc[-1]
    kernel = rows_of(run, "search", "tuned").set_index("L").loc[network.L]
    evidence.confirm(
        kernel.low > network.high,
        f"At L = {network.L:.0f} and sigma = 1/2 the kernel needs {kernel.n:,.0f} samples, and "
        f"exact ERM over a subfamily of the class {network.n:.0f}",
        kind="statistical",
    )
    ridge_evidence.tie_lower_bound(evidence)
