"""Steps U1 to U4 of the proof of Theorem 2's upper bound."""

import numpy as np
import sympy as sp
import torch
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import class_trials, paper
from numerics.architecture import Architecture
from numerics.architecture.members import tents
from numerics.architecture.rademacher import all_signs, class_complexity, finite_complexity
from numerics.architecture.samples import draw
from theory.decide import Domain, dominated
from theory.learning import vc
from theory.learning.symbols import V
from theory.papers.dichotomy import theorem2, theorem2_upper, vc_bounds
from theory.papers.dichotomy.table1 import without_logarithms
from theory.symbols import L, R, n, sigma, w

_points, _radii = st.integers(1, 7), st.floats(0.5, 30)


@paper.claim(
    "theorem2.u1",
    "Section 11.1, step U1",
    "The class has VC dimension O(L^2 w^2 log(L w)).",
    depends_on=["class.parameter-count"],
    derivation=theorem2.derive,
)
def vc_dimension(evidence: Evidence) -> None:
    evidence.derived(
        theorem2_upper.vc_dimension(),
        "the bound W L log W that the paper quotes, with the parameters counted",
        where=[L * w >= 2],
        fixed=(),
        by=theorem2.derive().part("U1"),
    )
    evidence.note("L w >= 2 is understood: at L = w = 1 the logarithm is 0", kind="reading")


def _positive_class_agrees(points: int, radius: float) -> bool:
    signs = all_signs(points)
    complexity = finite_complexity(radius * (3 + signs) / 4, signs)
    expected = float(theorem2_upper.positive_class_complexity().subs(R, radius))
    return abs(complexity - expected) < class_trials.ROUNDING


@paper.claim(
    "theorem2.u2",
    "Section 11.1, step U2",
    "A class of VC dimension V with values in [-R, R] has empirical Rademacher complexity O(R "
    "sqrt(V log(n)/n)).",
    depends_on=["theorem2.u1"],
    derivation=theorem2.derive,
)
def rademacher(evidence: Evidence) -> None:
    with evidence.reading("VC dimension of the signs"):
        evidence.test(
            not class_trials.settled(theorem2_upper.signs_break_massart()),
            "the functions into [R/2, R] and the constant -R have dimension 1, and complexity at "
            f"least {theorem2_upper.positive_class_complexity()} at every n",
            by=theorem2.derive().part("U2, for the VC dimension of the signs"),
        )
        evidence.tie("so does enumeration", _positive_class_agrees, points=_points, radius=_radii)
    with evidence.reading("VC dimension of the subgraphs"):
        bound = vc.subgraph_complexity()
        evidence.test(
            class_trials.settled(theorem2_upper.subgraphs_give_massart()),
            "Sauer and Massart apply to the rounded values",
            by=theorem2.derive().part("U2, for the VC dimension of the subgraphs"),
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
        checked=theorem2_upper.subgraphs_give_massart().proved,
    )


@paper.claim(
    "theorem2.u3",
    "Section 11.1, step U3",
    "For |y| <= R the squared loss is 4R-Lipschitz. So, by contraction, the losses in the "
    "theorem's noisy model have at most 4R times the class's Rademacher complexity.",
    depends_on=["theorem2.u2"],
    derivation=theorem2.derive,
)
def contraction(evidence: Evidence) -> None:
    chance = theorem2_upper.chance_of_large_label().subs(sigma, R)
    evidence.step(
        chance == 0,
        f"the slope {theorem2_upper.loss_slope(R)} needs |y| <= R, and at sigma = R each label "
        f"breaks that with probability {float(chance):.3f} or more",
        by=theorem2.derive().part("U3"),
    )
    _, labels = draw(tents([0.5]).times(0), 20_000, 1.0, evidence.rng)
    low, high = class_trials.mean_interval(labels.abs() > 1)
    evidence.confirm(low < chance < high, "as do 20,000 simulated labels", kind="statistical")
    largest = R + R * sp.sqrt(2 * sp.log(2 * n))  # the mean of the largest of n Gaussians, at most
    evidence.correction(
        "Use the slope 2 (R + max |y|), whose mean is of order R sqrt(log n).",
        severity="slip",
        survives="The step's conclusion, whose notation hides logarithms.",
        checked=dominated(
            theorem2_upper.loss_slope(largest), R * sp.sqrt(sp.log(n)), Domain([n >= 2]), fixed=[]
        ).proved,
    )


def _constants_deviate_slowly(points: int, radius: float) -> bool:
    """Khintchine's inequality, which is an equality at two points."""
    constants = radius * all_signs(1).expand(2, points)
    complexity = finite_complexity(constants, all_signs(points))
    return complexity >= radius / (2 * points) ** 0.5 - class_trials.ROUNDING


@paper.claim(
    "theorem2.u4",
    "Section 11.1, step U4",
    "A standard bound for VC classes gives a risk of order (sigma^2 + R^2) V/n, logarithms aside.",
    depends_on=["theorem2.u3"],
    derivation=vc_bounds.derive,
)
def fast_rate(evidence: Evidence) -> None:
    with evidence.reading("the bound on the uniform deviation, from U2 and U3"):
        decision = theorem2_upper.fast_rate_follows()
        evidence.step(
            decision.proved,
            f"U2 and U3 give {theorem2_upper.uniform_deviation()}, and {decision.reason}",
            by=theorem2.derive().part("U4"),
        )
        evidence.tie(
            "no sharper count would help: the constants alone have complexity R/sqrt(2n) or more",
            _constants_deviate_slowly,
            points=_points,
            radius=_radii,
        )
    evidence.derived(
        without_logarithms(vc.noisy_bound().rate),
        "by least squares on a net of the class, logarithms aside",
        side="upper",
        growing=(sigma, R),
        vanishing=(sigma, R),
        fixed=(),
        by=vc_bounds.derive().part("With noise"),
    )
    with evidence.reading("the textbook bound for least squares"):
        evidence.note("The main text calls it the standard VC excess-risk bound", kind="reading")
    evidence.correction(
        "Cite the bound for least squares, which rests on relative deviations, and drop U2 and U3.",
        severity="slip",
        survives="The step's conclusion, and the upper bound of Theorem 2, exactly as stated.",
        checked=vc.noisy_bound().substitute({sigma: R}).implies(theorem2_upper.fast_rate()).proved,
    )


def _worst_fit_is_within_the_bound(size: int, rng: np.random.Generator) -> bool:
    """Ramps relu(z - b)/(1 - b), for which V = 1. The worst starts at the last sample of zero."""
    last = rng.random((200, size)).max(axis=1)
    _, high = class_trials.mean_interval(torch.as_tensor((1 - last) / 3))
    bound = vc.noiseless_risk().subs({R: 0.5, V: 1, n: size})
    return high < bound


@paper.claim(
    "theorem2.u4.noiseless",
    "Section 11.1, step U4",
    "With no noise and a target in the class, ERM over a VC class has risk of order R^2 V/n, "
    "logarithms aside.",
    depends_on=["theorem2.u1"],
    derivation=vc_bounds.derive,
)
def noiseless(evidence: Evidence) -> None:
    evidence.derived(
        without_logarithms(vc.noiseless_bound().rate),
        "for every member that fits the labels, with V the VC dimension of the subgraphs",
        side="upper",
        growing=R,
        vanishing=R,
        fixed=(),
        by=vc_bounds.derive().part("Without noise"),
    )
    evidence.tie(
        "among ramps, the worst exact fit to the target zero is within the bound",
        _worst_fit_is_within_the_bound,
        examples=8,
        size=st.integers(1, 2000),
        rng=class_trials.rngs,
    )
