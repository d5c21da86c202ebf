"""Proposition 6: the sparse parity on the hypercube."""

from math import comb

import numpy as np
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import paper
from numerics.kernels import NTK, AngleKernel
from numerics.parities import corners, mean_parity_risk, run_parity_tree
from numerics.spectra import cube_spectrum
from theory import hypercube, parity, prop6
from theory.arccosine import ntk
from theory.symbols import D, d, epsilon, k, n, sigma

KERNEL = NTK(4, bias=True)


@paper.claim(
    "prop6.eigenvalues",
    "Sections 5 and 13",
    "Parities diagonalise the NTK on the hypercube, and at a fixed order k their eigenvalue falls "
    "as a power of the dimension.",
    derivation=hypercube.derive,
)
def eigenvalues(evidence: Evidence) -> None:
    floor, ceiling = hypercube.eigenvalue_floor(), hypercube.eigenvalue_ceiling()
    summary = "Proved in notes/proofs/parity.md"
    evidence.derived(floor, summary, name="lower", kind="argued", side="lower", growing=d)
    evidence.derived(ceiling, summary, name="upper", kind="argued", side="upper", growing=d)
    evidence.note("The constants are allowed to depend on k and D.", kind="reading")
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
        return floor.subs(at) <= value <= ceiling.subs(at)

    def agree(dim: int, order: int) -> bool:
        spectrum = cube_spectrum(NTK(2, bias=True), dim, [order])
        exact = hypercube.cube_eigenvalue(ntk(2, bias=True), dim, order).evalf(20)
        return abs(exact - spectrum.values[0]) <= spectrum.errors[0]

    orders = st.integers(1, 5)
    summary = "The measured eigenvalues lie between the bounds"
    evidence.tie(summary, between, depth=st.integers(2, 8), dim=st.integers(5, 100), order=orders)
    summary = "The exact eigenvalues lie within the measured error bounds"
    evidence.tie(summary, agree, examples=6, dim=st.integers(5, 8), order=orders)


@paper.claim(
    "prop6.samples",
    "Proposition 6",
    "At a fixed order and with noisy labels, the samples that KRR needs on a parity grow as powers "
    "of the dimension and of 1/epsilon.",
    derivation=parity.derive,
)
def samples(evidence: Evidence) -> None:
    evidence.derived(
        parity.simple_bound(),
        "By symmetry and not by the paper's proof: see notes/proofs/parity.md",
        kind="argued",
        side="lower",
        growing=d,
        vanishing=epsilon,
    )
    evidence.note(
        "The ridge is fixed in advance, as in Section 3 and E3, and not tuned on the sample. The "
        "order is taken as fixed: the bound's constant falls as k^-k.",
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
        at = {parity.M: comb(6, order), n: len(rows), sigma: noise}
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
    "That bound follows from step G2, applied at the parity's RKHS norm.",
    depends_on=["prop6.eigenvalues", "theorem4.g2", "theorem4.g3"],
    derivation=prop6.derive,
)
def proof(evidence: Evidence) -> None:
    evidence.note(
        "Step G2 concerns the worst member of a ball, and its constant depends on the spectrum, "
        "and so on d. The two steps below are judged from that transcription.",
        kind="reading",
    )
    summary = "The worst risk over a ball bounds the risk on the parity from above, not from below"
    evidence.step(prop6.ball_bounds_target(), summary, kind="reading")
    decision = prop6.proved_bound().implies(prop6.stated_bound())
    summary = f"The growth in d needs a constant that is free of d, and {decision.reason}"
    evidence.step(decision.proved, summary, kind="reading")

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
        "Use the symmetry among the parities of one order: see notes/proofs/parity.md.",
        severity="proof",
        survives="The proposition, for a fixed order and noisy labels.",
        checked=prop6.true_bound().implies(prop6.stated_bound()).proved,
    )


@paper.claim(
    "prop6.network",
    "Proposition 6",
    "A shallow tree of ReLUs, with few neurons, computes the parity.",
    derivation=prop6.derive,
)
def network(evidence: Evidence) -> None:
    evidence.test(prop6.gate_is_exact(), "Two ReLUs multiply two signs exactly", kind="exact")
    depth = prop6.tree_depth()
    summary = "The hidden layers of a balanced tree of them: see notes/proofs/parity.md"
    evidence.derived(depth, summary, name="depth", kind="argued")
    most = prop6.tree_neurons(depth.args[0] + 1).expand()
    evidence.derived(most, "Rounding the depth up adds under 1", name="neurons", side="upper")

    def agree(order: int) -> bool:
        signs = corners(order)
        values, widths = run_parity_tree(signs)
        size = depth.subs(k, order), prop6.tree_neurons(depth).subs(k, order)
        return np.array_equal(values, signs.prod(axis=1)) and (len(widths), sum(widths)) == size

    evidence.tie(
        "The tree has that size and the right truth table", agree, order=st.integers(1, 12)
    )


@paper.claim(
    "prop6.sgd",
    "Sections 5 and 13",
    "SGD on a two-layer network provably learns the parity, with a width and a sample size that "
    "are polynomial in d and exponential only in k.",
)
def sgd(evidence: Evidence) -> None:
    evidence.note(
        "Two well-known results, by their abstracts, say less. Daniely and Malach (Learning "
        "Parities with Neural Networks, 2020) learn parities under certain distributions. Barak "
        "et al. (Hidden Progress in Deep Learning, 2022) report d^O(k) examples and iterations.",
        kind="cited",
    )
    evidence.undecided(
        "The claim rests on references [36] and [43], and the audited text has no bibliography, so "
        "they could not be identified. No finite run decides it."
    )
