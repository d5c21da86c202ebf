"""Steps U1 to U4 of the proof of Theorem 2's upper bound."""

import sympy as sp
import torch
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import class_trials, paper
from numerics.architecture import Architecture
from numerics.architecture.members import tents
from numerics.architecture.rademacher import all_signs, class_complexity, finite_complexity
from numerics.architecture.samples import draw
from theory import architecture, minimax_upper, theorem2
from theory.bounds import bounded
from theory.symbols import R, n, sigma
from theory.theorem2 import V

_points, _radii = st.integers(1, 7), st.floats(0.5, 30)


@paper.claim(
    "theorem2.u1",
    "Section 11.1, step U1",
    "The class has VC dimension at most of this order.",
    depends_on=["class.parameter-count"],
    derivation=theorem2.derive,
)
def vc_dimension(evidence: Evidence) -> None:
    evidence.note(
        "W L log W is the bound that the paper quotes, and is taken as given", kind="cited"
    )
    evidence.derived(theorem2.vc_dimension().rate, "with the parameters counted", side="upper")


def _positive_class_agrees(points: int, radius: float) -> bool:
    signs = all_signs(points)
    complexity = finite_complexity(radius * (3 + signs) / 4, signs)
    expected = float(theorem2.positive_class_complexity().subs(R, radius))
    return abs(complexity - expected) < class_trials.ROUNDING


@paper.claim(
    "theorem2.u2",
    "Section 11.1, step U2",
    "The VC dimension of a bounded real-valued class bounds its Rademacher complexity.",
    depends_on=["theorem2.u1"],
    derivation=theorem2.derive,
)
def rademacher(evidence: Evidence) -> None:
    with evidence.reading("VC dimension of the signs"):
        evidence.test(
            not theorem2.signs_break_massart().proved,
            "the functions into [R/2, R] and the constant -R have dimension 1, and complexity at "
            f"least {theorem2.positive_class_complexity()} at every n",
            kind="exact",
        )
        evidence.tie("so does enumeration", _positive_class_agrees, points=_points, radius=_radii)
    with evidence.reading("VC dimension of the subgraphs"):
        bound = theorem2.subgraph_complexity()
        evidence.test(
            bound.implies(theorem2.massart()).proved,
            "Sauer and Massart apply to the rounded values (notes/proofs/minimax-upper-bound.md)",
            kind="argued",
        )
        z = torch.as_tensor(evidence.rng.random(200))
        signs = torch.as_tensor(evidence.rng.choice([-1.0, 1.0], (16, len(z))))
        found = class_complexity(Architecture(1, 2), 1.0, z, signs, evidence.rng, steps=30)
        evidence.confirm(
            found <= bound.rate.subs({R: 1, V: 1, n: len(z)}),
            f"a search over C(1, 2, 1) finds complexity {found:.2f} on 200 points, within the "
            "bound even at V = 1",
            kind="statistical",
        )
    evidence.correction(
        "Say pseudo-dimension, the VC dimension of the subgraphs.",
        severity="slip",
        survives="The step: a threshold is one more input to the network, so U1 bounds that too.",
        checked=bound.implies(theorem2.massart()).proved,
    )


@paper.claim(
    "theorem2.u3",
    "Section 11.1, step U3",
    "Contraction passes from the class to its squared losses, at a cost of 4R.",
    depends_on=["theorem2.u2"],
    derivation=theorem2.derive,
)
def contraction(evidence: Evidence) -> None:
    chance = theorem2.chance_of_large_label().subs(sigma, R)
    evidence.step(
        chance == 0,
        f"the slope {theorem2.loss_slope(R)} needs |y| <= R, and at sigma = R each label breaks "
        f"that with probability {float(chance):.3f} or more",
        kind="exact",
    )
    _, labels = draw(tents([0.5]).times(0), 20_000, 1.0, evidence.rng)
    low, high = class_trials.mean_interval(labels.abs() > 1)
    evidence.confirm(low < chance < high, "as do 20,000 simulated labels", kind="statistical")
    largest = R + R * sp.sqrt(2 * sp.log(2 * n))  # the mean of the largest of n Gaussians, at most
    evidence.correction(
        "Use the slope 2 (R + max |y|), whose mean is of order R sqrt(log n).",
        severity="slip",
        survives="The step's conclusion, whose notation hides logarithms.",
        checked=bounded(theorem2.loss_slope(largest) / (R * sp.sqrt(sp.log(n)))).proved,
    )


def _constants_deviate_slowly(points: int, radius: float) -> bool:
    """Khintchine's inequality, which is an equality at two points."""
    constants = radius * all_signs(1).expand(2, points)
    complexity = finite_complexity(constants, all_signs(points))
    return complexity >= radius / (2 * points) ** 0.5 - class_trials.ROUNDING


@paper.claim(
    "theorem2.u4",
    "Section 11.1, step U4",
    "The uniform deviation of the losses gives a risk of order V/n.",
    depends_on=["theorem2.u3"],
    derivation=theorem2.derive,
)
def fast_rate(evidence: Evidence) -> None:
    decision = theorem2.fast_rate_follows()
    evidence.step(
        decision.proved,
        f"U2 and U3 give {theorem2.uniform_deviation()}, and {decision.reason}",
        kind="exact",
    )
    evidence.tie(
        "no sharper count would help: the constants alone have complexity R/sqrt(2n) or more",
        _constants_deviate_slowly,
        points=_points,
        radius=_radii,
    )
    evidence.correction(
        "Bound least squares on a net directly (notes/proofs/minimax-upper-bound.md).",
        severity="proof",
        survives="The upper bound of Theorem 2, exactly as stated.",
        checked=minimax_upper.proves(
            theorem2.stated_upper(), architecture.most_parameters()
        ).proved,
    )
    evidence.defence(
        "The textbook bound for least squares over a VC class is meant, as the main text says.",
        outcome="Succeeds: that bound has the rate V/n up to logarithms. But it rests on relative "
        "deviations, and makes no use of U2 or U3.",
    )
