"""Proposition 6, the kernel side: the NTK's eigenvalues and samples on a parity."""

import math
from functools import partial

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import class_trials, paper
from numerics.kernels import NTK, AngleKernel
from numerics.papers.dichotomy.parities import corners, mean_parity_risk
from numerics.papers.dichotomy.parity_ridge import drawn_parity_risk
from numerics.spectra import cube_spectrum
from theory.arccosine import ntk
from theory.bounds import at_least
from theory.decide import Domain, dominated
from theory.papers.dichotomy import hypercube, parity, parity_upper, prop6
from theory.papers.dichotomy.bracket import mu, trace
from theory.papers.dichotomy.parity_upper import SMALL_ERROR
from theory.symbols import D, d, epsilon, k, n, sigma

DEPTH = 4  # as in the paper's experiments
KERNEL = NTK(DEPTH, bias=True)
SPARSE = {d: 2 * k}


@paper.claim(
    "prop6.eigenvalues",
    "Sections 5 and 13",
    "On the hypercube, the NTK's eigenvalue on a parity of order k is Theta(d^-k) (read: with "
    "constants that are free of k, as the gap in k needs).",
    derivation=hypercube.derive,
)
def eigenvalues(evidence: Evidence) -> None:
    floor, ceiling = hypercube.eigenvalue_floor(), hypercube.eigenvalue_ceiling()
    plain = hypercube.plain_floor()
    for name in "lower", "upper":
        bound = partial(evidence.derived, name=name, where=[d >= k, D >= 2], fixed=[D])
        bound(plain, "The power u^k alone holds the parity in k! ways", side="lower")
        bound(ceiling, "All the parities of order k share the trace", side="upper")
    orders = [2, 4, 8, 16]
    spectrum = cube_spectrum(KERNEL, 30, orders)
    low, high = (
        30.0 ** np.array(orders) * (spectrum.values + s * spectrum.errors) for s in (-1, 1)
    )
    evidence.confirm(
        (low[1:] > high[:-1]).all(),
        f"At the paper's d = 30 and D = {DEPTH}, d^k mu_k is "
        + ", ".join(f"{value:.2g} at k = {at}" for value, at in zip(low, orders, strict=True)),
        kind="numerical",
    )
    evidence.correction(
        "Say that k is fixed. As k grows, d^k mu_k grows like k!, up to a factor exponential in k.",
        severity="proof",
        survives="The power of d at each fixed order, and the lower side for all orders.",
        printed={"upper": "k**k/d**k"},
    )
    evidence.defence(
        "The cited result holds k fixed, as is usual for parities.",
        outcome="Succeeds at each fixed k. But the paper does not say so, its constants are "
        "absolute, and it concludes from this that the gap is exponential in k.",
        checked=dominated(ceiling, d**-k, Domain([d >= k]), fixed=[k, D]).proved,
    )
    unbiased = cube_spectrum(NTK(2), 8, [3, 5, 7])
    evidence.confirm(
        (abs(unbiased.values) <= unbiased.errors).all(),
        "The bias is needed: without it, at depth 2 and d = 8, the eigenvalues of odd order "
        "k >= 3 are zero",
        kind="numerical",
    )

    def between(depth: int, dim: int, order: int) -> bool:
        at = {D: depth, d: dim, k: order}
        value = cube_spectrum(NTK(depth, bias=True), dim, [order]).values[0]
        return plain.subs(at) <= floor.subs(at) <= value <= ceiling.subs(at)

    def agree(dim: int, order: int) -> bool:
        spectrum = cube_spectrum(NTK(2, bias=True), dim, [order])
        exact = hypercube.cube_eigenvalue(ntk(2, bias=True), dim, order).evalf(20)
        return abs(exact - spectrum.values[0]) <= spectrum.errors[0]

    some = st.integers(1, 5)
    summary = "The measured eigenvalues lie between the bounds"
    evidence.tie(summary, between, depth=st.integers(2, 8), dim=st.integers(5, 100), order=some)
    summary = "The exact eigenvalues lie within the measured error bounds"
    evidence.tie(summary, agree, examples=6, dim=st.integers(5, 8), order=some)


def _measure_the_counterexample(evidence: Evidence) -> None:
    dim, size = 10, 20 * 2**10
    risk = drawn_parity_risk(KERNEL, dim, dim, size, 0.0, 1.0, evidence.rng)
    case = {d: dim, k: dim, sigma: 1, n: size, epsilon: risk**0.5}
    needed = parity_upper.ridgeless_risk().subs(parity_upper.K, 0).subs(parity_upper.cube())
    evidence.confirm(
        2**dim / size <= risk <= needed.subs(case),  # on the left: the samples shared out evenly
        f"At k = d = {dim} and sigma = 1, with the ridge tending to 0, {size:,} samples reach the "
        f"squared error {risk:.3f}. That is {size / prop6.stated_bound().rate.subs(case):.0e} "
        "of d^k/epsilon^2",
        kind="statistical",
    )


def _reaches_the_error(
    dim: int, order: int, noise: float, error: float, ridged: bool, rng: np.random.Generator
) -> bool:
    """From the samples that either proof asks for. One design serves: they have room to spare."""
    case = {d: dim, k: order, D: DEPTH, sigma: noise, epsilon: error}
    size, ridge = parity_upper.ridgeless_samples().subs(parity_upper.cube()), sp.S.Zero
    if ridged:
        choice, size = parity_upper.ridge_choice(), parity_upper.ridge_samples()
        ridge = (choice[parity_upper.penalty] / choice[n]).subs(mu, hypercube.plain_floor())
        ridge = ridge.subs(parity_upper.kappa, trace())
    count, ridge = math.ceil(size.subs(case)), float(ridge.subs(case))
    return drawn_parity_risk(KERNEL, dim, order, count, ridge, noise, rng) <= error**2


def _counterexamples(evidence: Evidence) -> None:
    for bound, section, summary in (
        (
            parity_upper.ridgeless_bound(),
            "As the ridge",
            "With the paper's ridge, which tends to 0",
        ),
        (parity_upper.ridge_bound(), "With a ridge", "With a ridge fixed in advance"),
    ):
        evidence.derived(
            bound.substitute(SPARSE),
            f"{summary}, so many samples suffice",
            at=SPARSE,
            where=[SMALL_ERROR],
            vanishing=epsilon,
            fixed=[sigma, D],
            by=parity_upper.derive().part(section),
        )
    _measure_the_counterexample(evidence)
    evidence.tie(
        "In small dimensions, KRR reaches the error from the samples that either bound names",
        _reaches_the_error,
        examples=10,
        dim=st.integers(4, 6),
        order=st.integers(1, 4),
        noise=st.floats(0.1, 2),
        error=st.floats(0.05, 0.5),
        ridged=st.booleans(),
        rng=class_trials.rngs,
    )
    evidence.correction(
        "Print (d/k)^k/epsilon^2, or say that k is fixed. At a fixed error the samples are "
        "binomial(d, k), up to a factor exponential in k.",
        severity="result",
        survives="The power d^k at each fixed order, and a gap exponential in k for k <= d/2.",
        printed="(d/k)**k/epsilon**2",
    )
    evidence.defence(
        "The order k is fixed, as is usual for parities.",
        outcome="Succeeds, with noisy labels. But the paper's constants are absolute, and the "
        "proposition's next sentence draws from this bound a conclusion about growth in k.",
        checked=prop6.true_bound().implies(prop6.fixed_order_bound()).proved,
    )
    at_a_half = parity_upper.ridge_bound().substitute({epsilon: sp.S.Half})
    weaker = at_least("n_KRR", d**k / 1000**k, [sigma, D])
    evidence.defence(
        "Sparse means that k is far below d, or the bound hides a factor exponential in k.",
        outcome="Fails: with a ridge the bound is too large by about k!, whatever d is.",
        checked=not (at_a_half.rate / weaker.rate).has(d) and at_a_half.contradicts(weaker).proved,
    )


@paper.claim(
    "prop6.samples",
    "Proposition 6",
    "KRR with the NTK needs Omega(d^k/epsilon^2) samples on a parity of order k (read: with a "
    "constant that is free of k, as the gap in k needs).",
    depends_on=["prop6.eigenvalues"],
    derivation=prop6.derive,
)
def samples(evidence: Evidence) -> None:
    _counterexamples(evidence)
    evidence.derived(
        prop6.true_bound(),
        "So many are needed, by symmetry, at any ridge fixed in advance",
        where=[d >= k, SMALL_ERROR],
        vanishing=epsilon,
        fixed=[sigma, D],
        by=parity.derive(),
    )
    evidence.note(
        "The constant may depend on the noise and the kernel, as step G2's does. The error is "
        "taken as small, at most 1/2: predicting zero has the error 1.",
        kind="reading",
    )
    exact = mean_parity_risk(KERNEL, corners(6), order=3, ridge=0.0, noise=0.0)
    evidence.confirm(
        exact < 1e-20,
        "The noise of the paper's model is needed for the growth in 1/epsilon, though not in d: "
        "without it, the risk is zero once every corner has been seen",
        kind="numerical",
    )

    def obeys(rows: list[int], order: int, ridge: float, noise: float) -> bool:
        at = {parity.M: math.comb(6, order), n: len(rows), sigma: noise}
        assert parity.FEWEST_PARITIES.subs({d: 6, k: order}) <= at[parity.M]
        floor = max(parity.risk_floor().subs(at), parity.rank_floor().subs(at))
        return mean_parity_risk(KERNEL, corners(6)[rows], order, ridge, noise) >= floor

    evidence.tie(
        "On each design in six dimensions, the exact risk of KRR is above both floors",
        obeys,
        rows=st.lists(st.integers(0, 63), min_size=5, max_size=80),
        order=st.integers(1, 5),
        ridge=st.floats(1e-6, 1),
        noise=st.floats(0, 2),
    )


@paper.claim(
    "prop6.proof",
    "Section 13",
    "At a fixed order k, step G2 at the parity's RKHS norm gives the bound Omega(d^k/epsilon^2).",
    depends_on=["theorem4.g2", "theorem4.g3"],
    derivation=prop6.derive,
)
def proof(evidence: Evidence) -> None:
    replay = prop6.derive().part("The paper's proof")
    summary = "The worst risk over a ball bounds the risk on the parity from above, not from below"
    evidence.step(prop6.ball_bounds_target(), summary, by=replay)
    decision = prop6.proved_bound().implies(prop6.fixed_order_bound())
    summary = f"Step G2's constant depends on the spectrum, and so on d: {decision.reason}"
    evidence.step(decision.proved, summary, by=replay)

    def same_risk(scale: float) -> bool:
        scaled, design = AngleKernel(lambda angle: scale * KERNEL.profile(angle)), corners(5)[::3]
        risk = mean_parity_risk(scaled, design, order=2, ridge=scale * 1e-3, noise=0.5)
        return abs(risk - mean_parity_risk(KERNEL, design, order=2, ridge=1e-3, noise=0.5)) < 1e-9

    evidence.tie(
        "A norm alone fixes nothing: scaling the kernel and the ridge changes it, and not the risk",
        same_risk,
        examples=8,
        scale=st.floats(1e-4, 1),
    )
    evidence.correction(
        "Use the symmetry among the parities of one order.",
        severity="proof",
        survives="The proposition, for a fixed order and noisy labels.",
        checked=prop6.true_bound().implies(prop6.fixed_order_bound()).proved,
    )
