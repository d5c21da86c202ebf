"""Remarks 3 and 9: where between its two bounds the minimax rate lies."""

import math

import numpy as np
import sympy as sp
import torch
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import class_trials, paper
from checks.papers.dichotomy.argued import argued_bound
from numerics.architecture import Network
from numerics.architecture.members import tents
from numerics.architecture.symmetries import faded
from theory import architecture, minimax_counterexamples, minimax_lower, minimax_upper
from theory.architecture import eta
from theory.symbols import L, R, n, w
from theory.table1 import without_logarithms
from theory.theorem2 import enough_samples, stated_lower, stated_upper


def _fading_keeps_signs(network: Network) -> bool:
    factor, z = 2.0**-10, torch.linspace(0, 2, 50, dtype=torch.float64)  # exact in floating point
    small = faded(network, factor)
    bound = architecture.rescaled_norm(float(network.variation_norm())).subs(eta, factor)
    return (
        torch.equal(small(z).sign(), network(z).sign()) and float(small.variation_norm()) <= bound
    )


@paper.claim(
    "remark3.norm-ball",
    "Remarks 3 and 9",
    "The networks that attain the VC lower bound lie outside the norm ball.",
    derivation=architecture.derive,
)
def norm_ball(evidence: Evidence) -> None:
    least_norm = sp.limit(architecture.rescaled_norm(sp.Symbol("N", positive=True)), eta, 0)
    evidence.test(
        least_norm > 0,
        "scaling layer l by eta^l keeps every sign and takes any network's norm to 0, so the VC "
        "dimension does not depend on R (notes/proofs/architecture-class.md)",
        kind="argued",
    )
    evidence.tie(
        "rescaled networks keep their signs",
        _fading_keeps_signs,
        network=class_trials.scalar_networks,
    )
    depth, factor, z = 6, 2.0**-10, torch.linspace(0, 1, 65, dtype=torch.float64)
    sawtooth = tents([0.5] * depth)
    small = faded(sawtooth, factor)
    enters_the_ball = bool(small.variation_norm() < 1 < sawtooth.variation_norm())
    evidence.correction(
        "They fit in the ball only with a vanishing margin: the norm limits the fat-shattering "
        "dimension, not the VC dimension.",
        severity="slip",
        survives="The remark's point, that the VC lower bound gives no lower bound on the risk.",
        checked=enters_the_ball and float(small(z).abs().max()) == factor**depth,
    )
    evidence.defence(
        "The construction as published, unscaled, is meant.",
        outcome="Its weights may well be large, but Remark 9 says that only such networks attain "
        "the bound, and their rescaled copies do too.",
        checked=enters_the_ball and torch.equal(small(z).sign(), sawtooth(z).sign()),
    )


@paper.claim(
    "remark3.conjecture",
    "Remarks 3 and 9",
    "Conjecture: the minimax risk is of the order of the theorem's lower rate.",
    depends_on=["theorem2.lower"],
    derivation=minimax_lower.derive,
)
def conjecture(evidence: Evidence) -> None:
    wide = minimax_counterexamples.wide_networks()
    risk, case = class_trials.at_least_samples(wide)
    summary = "smaller as w grows (notes/proofs/minimax-counterexamples.md)"
    evidence.derived(risk, summary, kind="argued", side="upper", at=case, growing=w)
    long_run, fits = minimax_lower.long_run_bound()
    argued_bound(
        evidence,
        long_run,
        "larger as n grows, by a moving hat (notes/proofs/minimax-lower-bounds.md)",
        growing=n,
    )
    scalar = minimax_upper.scalar_bound()
    evidence.correction(
        "For a fixed class with L >= 2 or w >= 3 the rate in n is log(n)/n. With scalar layers the "
        "rate in w is linear, up to a logarithm.",
        severity="result",
        survives="Everything else: the paper offers this as a conjecture, and uses it nowhere.",
        checked=fits and minimax_upper.proves(scalar, architecture.scalar_parameters()).proved,
    )
    evidence.defence(
        "The conjecture is meant up to logarithms.",
        outcome="That answers the moving hat, but the rate is still too large by a power of w.",
        checked=wide.survives_logarithms(10),
    )


def _coded_waves_are_a_packing(parts: int, folds: int, rng: np.random.Generator) -> bool:
    letters = np.arange(math.ceil(2**folds / (4 * parts)), 2**folds // (2 * parts) + 1)
    words = torch.as_tensor(2 * rng.choice(letters, (2, parts)))
    first, second = (class_trials.coded_wave(word, folds) for word in words)
    differing, one_part = float((words[0] != words[1]).double().mean()), minimax_lower.waves()
    least = differing * float(one_part.nearest) - class_trials.ROUNDING
    most = differing * float(one_part.farthest) + class_trials.ROUNDING
    in_class = float(first.variation_norm()) <= 4 * (parts + folds)
    return in_class and least <= first.squared_distance(second) <= most


@paper.claim(
    "remark3.conjecture.depth",
    "Remarks 3 and 9",
    "The conjecture's core: at a fixed width the risk over R^2/n is linear in L, not quadratic.",
    derivation=minimax_lower.derive,
)
def depth_linear(evidence: Evidence) -> None:
    packing, case = minimax_lower.coded_waves(), {w: 2, R: 6 * L}
    least = minimax_lower.at_the_papers_noise(packing).substitute(case)
    excess = least.rate / stated_lower().rate.subs(case)
    evidence.test(
        sp.limit(excess, L, sp.oo).is_finite,
        f"at w = 2 and R = 6L, a code of triangle waves forces a risk of order {sp.LM(excess, L)} "
        "times the conjectured rate (notes/proofs/minimax-lower-bounds.md)",
        kind="argued",
    )
    evidence.confirm(
        minimax_lower.coded_waves_are_enough()
        and minimax_lower.fits(packing, enough_samples()).proved,
        f"the code has {packing.bits} bits, and its height fits for every n in the theorem's range",
        kind="exact",
    )
    evidence.tie(
        "coded waves lie in the class, as far apart as their words say",
        _coded_waves_are_a_packing,
        examples=10,
        parts=st.integers(2, 4),
        folds=st.integers(5, 7),
        rng=class_trials.rngs,
    )
    most = stated_upper().rate.subs(case)
    evidence.correction(
        "At a fixed width and R >= 6L the rate is quadratic in L: the theorem's upper bound is the "
        "tight one, up to its logarithm.",
        severity="result",
        survives="Everything else: the paper poses this as open, and its gap uses the upper bound.",
        checked=(without_logarithms(most) / least.rate).is_number,
    )
    fewest = enough_samples().rhs.subs(case)
    evidence.defence(
        "The conjecture is meant up to logarithms.",
        outcome="Fails at the least n allowed. A power of log(n) covers the factor L only once n "
        "is exponential in a power of L.",
        checked=sp.limit(excess / sp.log(fewest) ** 10, L, sp.oo) == sp.oo,
    )
