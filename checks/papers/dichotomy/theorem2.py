"""Theorem 2: the minimax rate of C(L, w, R). The steps of its proof have files of their own."""

import math

import numpy as np
import sympy as sp
import torch
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import class_trials, paper
from checks.papers.dichotomy.argued import argued_bound
from numerics.architecture import Architecture, Network, subfamily_risk
from numerics.architecture.regressogram import regressogram_risks
from theory import architecture, lipschitz, minimax_lower, minimax_upper
from theory import minimax_counterexamples as counterexamples
from theory.minimax_counterexamples import bins, slope
from theory.symbols import L, R, n, sigma, w
from theory.theorem2 import enough_samples, stated_lower


def _finite_erm_is_within_its_bound(depth: int, size: int, rng: np.random.Generator) -> bool:
    bound = minimax_upper.finite_class_risk(depth * math.log(2))
    return subfamily_risk(depth, size, 0.5, rng) <= bound.subs({sigma: 0.5, R: 0.5, n: size})


@paper.claim(
    "theorem2.upper",
    "Theorem 2",
    "The minimax risk of the class is at most this rate, up to an absolute constant.",
    depends_on=["theorem2.u1", "theorem2.u2", "theorem2.u3", "theorem2.u4"],
    derivation=minimax_upper.derive,
)
def upper(evidence: Evidence) -> None:
    parameters = architecture.most_parameters()
    bound = minimax_upper.leading_order(parameters)
    argued_bound(
        evidence, bound, "by another proof than the paper's: notes/proofs/minimax-upper-bound.md"
    )
    evidence.note("That proof uses Warren's bound on sign patterns of polynomials", kind="cited")
    evidence.confirm(
        minimax_upper.proves(bound, parameters).proved,
        "one constant serves all L, w, R and n together, once L w n >= 2 makes the log positive",
        kind="exact",
    )
    evidence.tie(
        "exact ERM over a finite subfamily is within the lemma's bound; this does not test the "
        "rate, since at these sizes it finds the target itself",
        _finite_erm_is_within_its_bound,
        examples=10,
        depth=st.integers(1, 6),
        size=st.integers(2000, 4000),
        rng=class_trials.rngs,
    )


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
    "The minimax risk of the class is at least this rate, up to an absolute constant.",
    depends_on=["theorem2.l1", "theorem2.l2", "theorem2.l3", "theorem2.l4"],
    derivation=counterexamples.derive,
)
def lower(evidence: Evidence) -> None:
    any_radius, wide = counterexamples.any_radius(), counterexamples.wide_networks()
    for example in (any_radius, wide, counterexamples.deep_networks()):
        risk, case = class_trials.at_least_samples(example)
        summary = f"{example.heading} (notes/proofs/minimax-counterexamples.md)"
        evidence.derived(
            risk, summary, kind="argued", side="upper", at=case, growing=example.growing
        )
    evidence.tie(
        "no network is steeper than (R/L)^L", _is_under_the_cap, network=class_trials.networks
    )
    evidence.confirm(
        counterexamples.regressogram_bound().implies(counterexamples.regressogram_order()).proved,
        "the regressogram's explicit bound is of that order",
        kind="exact",
    )
    for width in (8, 32, 128):
        _measure_regressogram(evidence, width)

    always = minimax_lower.at_the_papers_noise(minimax_lower.constants())
    argued_bound(
        evidence, always, "by Fano's inequality on constants (notes/proofs/minimax-lower-bounds.md)"
    )
    evidence.correction(
        "The bound that holds for all L, w and R is R^2/n. It rises to L^2 R^2/n for R >= 6L, and "
        "to w R^2/n for R >= 2L and n >= w^5 (notes/proofs/minimax-lower-bounds.md).",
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
        checked=fits and sp.limit(long_run.rate / stated_lower().rate, n, sp.oo) == sp.oo,
    )
    evidence.defence(
        "Only w = 2 and R = 6L are ever used.",
        outcome="Succeeds there, by a packing of triangle waves in place of the paper's.",
        checked=minimax_lower.proves_the_papers_case().proved,
    )


@paper.claim(
    "theorem2.tightness",
    "Abstract, Theorem 2, Section 8",
    "The two bounds pin the minimax rate down to one factor of L, logarithms aside.",
    depends_on=["theorem2.upper", "theorem2.lower"],
    derivation=counterexamples.derive,
)
def tightness(evidence: Evidence) -> None:
    wide = counterexamples.wide_networks()
    evidence.test(
        wide.limit != 0,
        "for any fixed L and R the rate lies below both bounds, by a power of w, at the least "
        "n allowed (notes/proofs/minimax-counterexamples.md)",
        kind="argued",
    )
    scalar = minimax_upper.scalar_bound()
    evidence.correction(
        "With scalar layers, R >= 6L and n >= w^5 + L^2, the rate lies between max(L^2, w) R^2/n "
        "and L^2 w R^2 log(L w n)/n: tight in each of L and w, up to a logarithm.",
        severity="result",
        survives="At w = 2 and R = 6L the rate is pinned down, at the upper bound.",
        checked=minimax_upper.proves(scalar, architecture.scalar_parameters()).proved
        and all(step.basis != "does not follow" for step in minimax_lower.derive().steps),
    )
    evidence.defence(
        "The notation hides logarithms.",
        outcome="Fails: the lower bound is still too large after dividing it by log(n)^10.",
        checked=wide.survives_logarithms(10),
    )
