"""Corollary 1 on the kernel's side: the paper's headline."""

import math

import numpy as np
import pandas as pd
import sympy as sp

from checks.engine import Evidence
from checks.papers.dichotomy import paper, ridge_evidence
from checks.papers.dichotomy.experiments.sawtooth.regimes import ERROR, KERNEL_DEPTH
from checks.papers.dichotomy.experiments.sawtooth.tables import growth
from checks.papers.dichotomy.ridge_evidence import SAWTOOTH_RANGE, on_the_sawtooth, rows_of
from theory.decide import Domain, dominated
from theory.papers.dichotomy import (
    corollary1,
    formal_ties,
    regimes,
    ridge_lower,
    ridge_rate,
    ridge_upper,
)
from theory.papers.dichotomy.shrinkage import k_star
from theory.papers.dichotomy.stated_rates import PAPERS_NOISE
from theory.symbols import D, L, epsilon, sigma

GAP_SURVIVES = "Ridge regression still needs exponentially many samples, and networks do not."
TRUE_ORDER = "L**2*2**L/epsilon**(8/3)"


def _bound_both_sides(evidence: Evidence) -> None:
    steps = corollary1.derive()
    on_the_sawtooth(
        evidence,
        ridge_upper.samples(PAPERS_NOISE),
        "Enough with the best ridge, for every L on the paper's random design",
        steps.part("Enough samples"),
    )
    on_the_sawtooth(
        evidence,
        corollary1.true_samples(),
        "Needed for every ridge fixed before the data",
        steps.part("Samples needed"),
    )


@paper.claim(
    "corollary1.krr",
    "Corollary 1; abstract; section 8",
    "At every kernel depth D, ridge regression needs Omega(4^L/(D epsilon)^2) samples to learn "
    "the depth-L sawtooth (read: with the best ridge, the paper's noise sigma = 6L, and epsilon <= "
    "1/7).",
    depends_on=["theorem4.g3", "lemma1.delta"],
    derivation=corollary1.derive,
    figure=ridge_evidence.samples_figure,
)
def samples(evidence: Evidence) -> None:
    _bound_both_sides(evidence)
    evidence.formal(
        formal_ties.enough_samples(),
        "Enough for the minimiser of the penalised loss, on the paper's random design",
        at=formal_ties.HEADLINE_CASE,
        fixed=(),
    )
    on_the_sawtooth(
        evidence,
        corollary1.uniform_samples(),
        "Needed too, with a constant that is free of the kernel's depth",
        ridge_lower.derive().part("A constant that is free"),
    )
    depth, error = 50, sp.Rational(1, 50)
    size, _ = ridge_upper.certificate(depth, 6 * depth, error)
    share = float(size * 2**2 * error / 4**depth)
    evidence.confirm(
        share < 1e-6,
        f"At D = 2, L = {depth}, sigma = 6L and a mean squared error of {error}, the upper "
        f"bound is {share:.1e} of the printed one with c = 1. `python -m theory.ridge_upper` "
        "reruns it",
        by=ridge_upper.derive().part("Numbers"),
    )
    run = ridge_evidence.sawtooth_run(evidence)
    ridge_evidence.confirm_doubling(evidence, run)
    ridge_evidence.tie_upper_bound(evidence)
    ridge_evidence.tie_split_bias(evidence)
    evidence.correction(
        "The base is 2: n >= c L^2 2^L epsilon^(-8/3), where c depends on D alone. With 2^L for "
        "4^L, the printed form holds with an absolute c. It is the squared RKHS norm that is of "
        "order 4^L/D^2.",
        severity="result",
        survives=GAP_SURVIVES,
        printed=TRUE_ORDER,
        fixed=[D],
    )
    _defend_the_setting(evidence, run)
    _defend_the_estimator(evidence, run)


def _defend_the_setting(evidence: Evidence, run: pd.DataFrame) -> None:
    exact = rows_of(run, "exact", "paper-noise").set_index("L").n
    shares = exact * KERNEL_DEPTH**2 * ERROR / 4**exact.index
    last, integral = (
        corollary1.last_depth_met(ERROR, KERNEL_DEPTH, each) for each in (1, math.tau)
    )
    evidence.derived(
        last,
        f"The last L at which the printed bound is met, with c = 1, D = {KERNEL_DEPTH} and a mean "
        f"squared error of {ERROR}",
        name="last-depth-met",
        by=ridge_rate.derive(),
    )
    evidence.defence(
        "The noise is sigma = R = 6L, far more than in a small experiment.",
        outcome=f"Then n is of order L^2 2^L. With c = 1, D = {KERNEL_DEPTH} and a mean squared "
        f"error of {ERROR}, the printed bound is met up to L = {last} ({integral} if epsilon^2 is "
        f"an integral), and fails after: at L = 30, on equispaced points, n is {shares[30]:.4f} of "
        "it.",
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
        "error, cites the bound for a tuned ridge in Corollary 2, and tunes it in E2.",
        checked=round(bayes.value) == 4
        and regimes.regime("ridge sigma^2/n").corollary1(regimes.FIXED_ERROR) == "true",
    )
    orders = run[run.kind == "orders"].set_index("regime").growth
    evidence.defence(
        "Section 3 defines the estimator as the limit of no ridge, and the experiments choose "
        "among three fixed ridges.",
        outcome="With noise and no ridge no n reaches a small error on any target, and with a "
        "fixed ridge none does on a deep sawtooth. So the bound is true, as it would be with 8^L. "
        "With no noise and no ridge it is false.",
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
    "As L grows, each further layer of the sawtooth multiplies the samples that ridge regression "
    "needs by 4 (read: with the best ridge, at a fixed error).",
    depends_on=["corollary1.krr"],
    derivation=corollary1.derive,
)
def growth_per_layer(evidence: Evidence) -> None:
    evidence.derived(
        corollary1.base(ridge_upper.samples(PAPERS_NOISE).rate),
        "The lower and upper bounds grow alike",
        by=corollary1.derive().part("Growth"),
    )
    run = ridge_evidence.sawtooth_run(evidence)
    factor, span = growth(rows_of(run, "search", "tuned"), confidence=1 - 1e-4)
    evidence.measured(
        factor.value,
        "On random points, with sigma = 1/2 and tuned ridge",
        interval=(factor.low, factor.high),
        reason="Student's 99.99% interval",
        kind="statistical",
        over=f"L = {span}",
        rival=4,
    )
    exact, depths = rows_of(run, "exact", "paper-noise").set_index("L").n, [12, 18, 24, 30]
    evidence.tends_to(
        depths,
        [exact[depth] / exact[depth - 1] for depth in depths],
        "On equispaced points, at sigma = 6L",
        power=1,
        errors=5e-6,  # the search finds each n to a millionth
        rival=4,
    )
    evidence.correction("The factor is 2.", severity="result", survives=GAP_SURVIVES, printed="2")
    evidence.defence(
        "The ridge is sigma^2/n.",
        outcome="The factor is then 4, but the paper never names this rule.",
        checked=corollary1.base(regimes.regime("ridge sigma^2/n").sawtooth) == 4,
    )


def _has_the_stated_order(size: sp.Expr) -> bool:
    stated, domain = corollary1.stated_samples().rate, Domain(SAWTOOTH_RANGE)
    held = (size * stated).free_symbols - {L, epsilon}
    return not any(
        dominated(*pair, domain, held).false for pair in ((size, stated), (stated, size))
    )


@paper.claim(
    "corollary1.exact-order",
    "Corollary 1, proof",
    "Ridge regression needs Theta(4^L/(D epsilon)^2) samples on the sawtooth, no more and no "
    "fewer (read: as in corollary1.krr).",
    depends_on=["corollary1.krr"],
    derivation=corollary1.derive,
)
def exact_order(evidence: Evidence) -> None:
    _bound_both_sides(evidence)
    constant = float(ridge_rate.tuned_samples() / (sigma**2 * k_star) * epsilon ** (sp.S(8) / 3))
    evidence.note(
        f"As the mean squared error epsilon^2 falls, n tends to {constant:.3f} sigma^2 k* "
        "epsilon^(-8/3) at every kernel depth",
        by=ridge_rate.derive(),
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
        "The proof has only a lower bound. The order is L^2 2^L epsilon^(-8/3), with constants "
        "that depend on D alone.",
        severity="proof",
        survives="The corollary itself states only the lower bound, and is judged apart.",
        printed=TRUE_ORDER,
        fixed=[D],
    )
    finite = [each.sawtooth for each in regimes.regimes() if each.sawtooth.is_finite]
    evidence.defence(
        "Another ridge or estimator has this order.",
        outcome="None of those examined has both the base 4 and the power epsilon^-2.",
        checked=not any(map(_has_the_stated_order, finite)),
    )
