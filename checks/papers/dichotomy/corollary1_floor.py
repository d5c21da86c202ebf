"""Corollary 1, the network side: the samples needed on the sawtooth's class."""

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import class_trials, paper
from checks.papers.dichotomy.argued import argued_bound
from numerics.architecture import subfamily_risk
from theory import minimax_lower, table1, theorem2
from theory.bounds import at_most
from theory.symbols import L, R, epsilon, n, sigma


@paper.claim(
    "corollary1.floor",
    "Corollary 1",
    "On the sawtooth's class this many samples suffice, logarithms aside.",
    depends_on=["theorem2.upper", "sawtooth.membership"],
    derivation=theorem2.derive,
)
def floor(evidence: Evidence) -> None:
    samples = theorem2.sample_floor().substitute(table1.SAWTOOTH)
    plain = table1.without_logarithms(samples.rate)
    evidence.derived(plain * epsilon**2, "L^2 w^2 R^2 at w = 2 and R = 6L", name="size")
    evidence.derived(
        plain,
        "the upper bound, solved for n",
        name="samples",
        side="upper",
        growing=L,
        vanishing=epsilon,
    )
    evidence.confirm(
        samples.implies(at_most(samples.quantity, plain * sp.log(L / epsilon))).proved,
        "the hidden factor is log(L/epsilon)",
        kind="exact",
    )
    depth, size = 12, 1000
    evidence.confirm(
        subfamily_risk(depth, size, 0.5, evidence.rng) == 0,
        f"with noise 1/2, exact ERM over a subfamily of {2**depth} networks finds the sawtooth of "
        f"depth {depth} from {size} samples, fewer than its teeth",
        kind="statistical",
    )


def _no_estimator_beats_the_waves(depth: int, size: int, rng: np.random.Generator) -> bool:
    exact, packing = minimax_lower.waves(), class_trials.wave_packing(depth)
    case = {L: depth, R: 6 * depth, sigma: 6 * depth, n: size * 300 * depth}
    height = float(exact.squared_height.subs(case)) ** 0.5
    assert packing.members.times(height).variation_norm().max() <= 6 * depth
    # The bound depends on sigma^2/n alone, so fewer samples with less noise test the same one.
    noise = 6 * depth / height * (size / case[n]) ** 0.5
    _, losses = packing.bayes_trials(size, noise, 400, rng)
    fano = height**2 * packing.fano_risk(size, noise)
    bound = float(exact.risk.subs(case)) * (1 - class_trials.ROUNDING)
    return height**2 * float(losses.mean()) >= fano >= bound


@paper.claim(
    "corollary1.floor-range",
    "Corollary 1",
    "As the depth grows, the samples needed on the sawtooth's class lie between these orders.",
    depends_on=["corollary1.floor", "theorem2.lower"],
    derivation=minimax_lower.derive,
)
def floor_range(evidence: Evidence) -> None:
    argued_bound(
        evidence,
        minimax_lower.sawtooth_class_samples(),
        "at the theorem's noise, sigma = R: by 2^L triangle waves in the class, and not by the "
        "paper's lower bound, which is false in general (notes/proofs/minimax-lower-bounds.md)",
        name="lower",
        growing=L,
    )
    most = table1.without_logarithms(theorem2.sample_floor().substitute(table1.SAWTOOTH).rate)
    evidence.derived(most, "logarithms aside", name="upper", side="upper", growing=L)
    evidence.note(
        "A larger packing puts the floor at the upper end of this range "
        "(notes/proofs/minimax-lower-bounds.md)",
        kind="argued",
    )
    evidence.tie(
        "the waves lie in the class, and the best estimator's risk on them is above the bound",
        _no_estimator_beats_the_waves,
        examples=8,
        depth=st.integers(2, 4),
        size=st.integers(4, 30),
        rng=class_trials.rngs,
    )
