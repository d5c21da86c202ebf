"""Theorem 2: the minimax rate of C(L, w, R). The steps of its proof have files of their own."""

import math

import sympy as sp
import torch

from checks.engine import Evidence
from checks.papers.dichotomy import class_trials, paper
from numerics.architecture import Architecture, Network
from numerics.architecture.net import WaveNet
from numerics.architecture.regressogram import regressogram_risks
from theory.decide import limit
from theory.learning import least_squares
from theory.papers.dichotomy import (
    architecture,
    formal_ties,
    lipschitz,
    minimax_lower,
    minimax_upper,
    theorem2_upper,
)
from theory.papers.dichotomy import minimax_counterexamples as counterexamples
from theory.papers.dichotomy.minimax_counterexamples import bins, slope
from theory.papers.dichotomy.stated_rates import SAWTOOTH, enough_samples, stated_lower
from theory.symbols import L, R, n, sigma, w

NOISE = 0.5  # equal to the largest value of a member of a `WaveNet`, as sigma = R asks


def _lemma(net: WaveNet) -> float:
    bound = least_squares.finite_class_risk(math.log(net.size))
    return float(bound.subs({sigma: NOISE, R: NOISE, n: net.n}))


def _exponent(rate: sp.Expr) -> sp.Expr:
    return limit(sp.expand_log(sp.log(rate.as_independent(n, as_Add=False)[1])) / sp.log(n), n)


def _measure_the_rate(evidence: Evidence, rate: sp.Expr) -> None:
    """Of the proof's estimator, on a subfamily small enough to search."""
    few, many = nets = WaveNet(3, 2**5), WaveNet(3, 2**10)
    ranges = [class_trials.mean_interval(net.losses(NOISE, 300, evidence.rng)) for net in nets]
    evidence.confirm(
        all(0 < low < high < _lemma(net) for net, (low, high) in zip(nets, ranges, strict=True)),
        f"least squares over a net of {many.size} members of C(3, 2, 18) has risk "
        f"{sum(ranges[1]) / 2:.1e} from {many.n} samples; the lemma allows {_lemma(many):.1e}",
        kind="statistical",
    )
    (low, high), (later_low, later_high) = ranges
    least, most = (math.log(r, many.n / few.n) for r in (later_low / high, later_high / low))
    lemma = least_squares.finite_class_risk(sp.S.One)
    for bound, name in (rate, "the theorem"), (lemma, "the lemma"):
        evidence.derived(_exponent(bound), f"the power of n in {name}", name="exponent")
    evidence.measured(
        (least + most) / 2,
        f"the power of n in that risk, from {few.n} samples to {many.n}",
        name="exponent",
        kind="statistical",
        interval=(least, most),
        rival=float(_exponent(theorem2_upper.uniform_deviation().rate)),
        over="a subfamily of C(3, 2, 18)",
        reason="five standard errors at each end; the rival is what steps U2 and U3 give",
    )


@paper.claim(
    "theorem2.upper",
    "Theorem 2",
    "With Gaussian noise of the order of R, and n >= L^2 w^2 log(L w), the minimax risk of the "
    "class is at most C L^2 w^2 R^2 log(L w n)/n, for an absolute C.",
    depends_on=["theorem2.u1", "theorem2.u2", "theorem2.u3", "theorem2.u4"],
    derivation=minimax_upper.derive,
)
def upper(evidence: Evidence) -> None:
    bound = minimax_upper.general_bound().rate
    evidence.derived(
        bound,
        "by least squares on a net, which is another proof than the paper's",
        side="upper",
        where=[enough_samples(), n >= 2],
        growing=R,
        vanishing=R,
        fixed=(),
        by=minimax_upper.derive(),
    )
    evidence.note("n >= 2 is understood: at L = w = n = 1 the logarithm is 0", kind="reading")
    evidence.derived(
        minimax_lower.at_the_papers_noise(minimax_lower.coded_waves()).substitute(SAWTOOTH),
        "in the paper's own case no estimator does better, but for the logarithm",
        at=SAWTOOTH,
        where=[L >= minimax_lower.LEAST_CODED_DEPTH, enough_samples().subs(SAWTOOTH)],
        fixed=(),
        by=minimax_lower.derive().part("Coded waves"),
    )
    _measure_the_rate(evidence, bound)


def _is_under_the_cap(network: Network) -> bool:
    size = {L: network.architecture.depth, R: float(network.variation_norm())}
    cap = float(lipschitz.cap().subs(size))
    return network.lipschitz_constant(counterexamples.LONGEST) <= cap * (1 + class_trials.ROUNDING)


def _measure_regressogram(evidence: Evidence, width: int) -> None:
    """On the steepest member of C(1, w, 1), the line, whose bias is the largest possible."""
    case = {L: 1, w: width, R: 1, sigma: 1, slope: 1}
    case[n] = math.ceil(enough_samples().rhs.subs(case))
    case[bins] = math.ceil(counterexamples.best_bins().subs(case))
    line = Network(Architecture(1, 1), torch.tensor([1, 0, 0, 1, 0], dtype=torch.float64))
    risk = float(regressogram_risks(line, case[n], 1.0, case[bins], 6, evidence.rng).mean())
    evidence.confirm(
        risk <= counterexamples.regressogram_risk(length=1).subs(case),
        f"at L = 1, w = {width} and n = {case[n]} the regressogram is within its bound, and its "
        f"risk is {risk / float(stated_lower().rate.subs(case)):.1e} of the stated rate",
        kind="statistical",
    )


@paper.claim(
    "theorem2.lower",
    "Theorem 2",
    "With Gaussian noise of the order of R, and n >= L^2 w^2 log(L w), the minimax risk of the "
    "class is at least c L w^2 R^2/n, for an absolute c > 0.",
    depends_on=["theorem2.l1", "theorem2.l2", "theorem2.l3", "theorem2.l4"],
    derivation=counterexamples.derive,
)
def lower(evidence: Evidence) -> None:
    any_radius, wide = counterexamples.any_radius(), counterexamples.wide_networks()
    deep = counterexamples.deep_networks()
    for example, case in (wide, {L: 2, R: 12}), (any_radius, {L: 1}), (deep, deep.case):
        class_trials.add_counterexample(evidence, example, case)
    evidence.formal(
        formal_ties.sample_mean(),
        "The sample mean's risk on the whole class, for scalar layers and sigma = R",
        side="upper",
        at={**deep.case, n: 8 * L**3},
        where=[L >= 2],
        fixed=(),
    )
    evidence.tie(
        "no network is steeper than (R/L)^L", _is_under_the_cap, network=class_trials.networks
    )
    for width in (8, 32, 128):
        _measure_regressogram(evidence, width)

    evidence.derived(
        minimax_lower.at_the_papers_noise(minimax_lower.constants()),
        "by Fano's inequality on constants",
        where=[n >= 1, enough_samples()],
        growing=R,
        vanishing=R,
        fixed=(),
        by=minimax_lower.derive().part("Constants"),
    )
    evidence.correction(
        "The bound that holds for all L, w and R is R^2/n. It rises to L^2 R^2/n for R >= 6L, and "
        "to w R^2/n for R >= 2L and n >= w^5.",
        severity="result",
        survives="The upper bound, the sawtooth's floor and the gap, which divides by that bound.",
        printed="R**2/n",
    )
    evidence.defence(
        "R is large enough, as step L1 says.",
        outcome="Fails: the first counterexample holds for every R, at L = 1 on any reading.",
        checked=any_radius.decision.proved and not any_radius.largest_constant.has(R),
    )
    evidence.defence(
        "Layers are vector-valued, and the constant may depend on L and R.",
        outcome="Fails: the regressogram covers both. An R that grows with w is not decided there.",
        checked=wide.decision.proved and wide.limit == 0,
    )
    long_run, fits = minimax_lower.long_run_bound()
    evidence.defence(
        "n tends to infinity first.",
        outcome="Succeeds for L >= 2 or w >= 3, but the theorem names its own range of n.",
        checked=fits and limit(long_run.rate / stated_lower().rate, n, where=[n >= 2]) == sp.oo,
    )
    evidence.defence(
        "Only w = 2 and R = 6L are ever used.",
        outcome="Succeeds there, by a packing of triangle waves in place of the paper's.",
        checked=minimax_lower.proves_the_papers_case().proved,
    )


@paper.claim(
    "theorem2.tightness",
    "Abstract, Theorem 2, Section 8",
    "With Gaussian noise of the order of R, and n >= L^2 w^2 log(L w), the minimax risk lies "
    "between L w^2 R^2/n and L^2 w^2 R^2/n, logarithms aside, which pins it down to one factor of "
    "L.",
    depends_on=["theorem2.upper", "theorem2.lower"],
    derivation=counterexamples.derive,
)
def tightness(evidence: Evidence) -> None:
    wide = counterexamples.wide_networks()
    evidence.test(
        wide.limit != 0,
        "for any fixed L and R the rate lies below both bounds, by a power of w, at the least "
        "n allowed",
        by=counterexamples.derive().part(wide.heading),
    )
    scalar = minimax_upper.scalar_bound()
    evidence.correction(
        "With scalar layers, R >= 6L and n >= w^5 + L^2, the rate lies between max(L^2, w) R^2/n "
        "and L^2 w R^2 log(L w n)/n: tight in each of L and w, up to a logarithm.",
        severity="result",
        survives="At w = 2 and R = 6L the rate is pinned down, at the upper bound.",
        checked=minimax_upper.proves(scalar, architecture.scalar_parameters()).proved
        and minimax_lower.fits(minimax_lower.coded_waves(), n >= L**2).proved
        and minimax_lower.fits(minimax_lower.coded_hats(), n >= minimax_lower.hats**5).proved,
    )
    evidence.defence(
        "The notation hides logarithms.",
        outcome="Fails: the lower bound is still too large after dividing it by log(n)^10.",
        checked=wide.survives_logarithms(10),
    )
