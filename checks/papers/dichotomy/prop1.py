"""Proposition 1. Both norms are sums over the modes, so they compare as the modes' costs do."""

import numpy as np
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import paper
from numerics.kernels import NTK
from numerics.spectra import circle_spectrum
from theory import prop1
from theory.arccosine.bracket import trace
from theory.symbols import D, k

POINTS = 512


def _norm_squared(depth: int, frequency: int) -> float:
    """Of cos(k theta)'s interpolant on a fine grid, from the Gram matrix and not the spectrum."""
    angles = np.linspace(0, 2 * np.pi, POINTS, endpoint=False)
    gram = NTK(depth, bias=True)(np.column_stack([np.cos(angles), np.sin(angles)]))
    values = np.cos(frequency * angles)
    return float(values @ np.linalg.solve(gram, values))


def _tie_costs(evidence: Evidence) -> None:
    def agree(depth: int, frequency: int) -> bool:
        cost = 1 / circle_spectrum(NTK(depth, bias=True), [frequency]).values[0]
        at = {D: depth, k: frequency}
        return prop1.least_cost().subs(at) <= cost <= prop1.greatest_cost().subs(at)

    summary = "The measured cost of a mode lies between the derived bounds"
    evidence.tie(summary, agree, depth=st.integers(2, 30), frequency=st.integers(0, 300))


@paper.claim(
    "prop1.norm",
    "Proposition 1; Section 10, step 4",
    "The squared RKHS norm is at most an absolute multiple of the displayed Sobolev sum.",
    depends_on=["eq1.lower-uniform"],
    derivation=prop1.derive,
)
def norm(evidence: Evidence) -> None:
    summary = "The cost of f = 1, by the trace bound of notes/proofs/spectrum.md"
    evidence.derived(1 / trace(), summary, kind="argued", side="lower", at={k: 0})
    summary = "The cost of any other mode, by the trace bound of notes/proofs/spectrum.md"
    evidence.derived(prop1.cosine_ratio() / D**2, summary, kind="argued", side="lower", growing=D)
    evidence.derived(
        prop1.greatest_cost(), "Proved in notes/proofs/spectrum.md", kind="argued", side="upper"
    )
    _tie_costs(evidence)
    evidence.correction(
        "Add the squared L^2 norm to the upper side: the cost of mode k is at most a multiple of "
        "1 + k^2/D^2.",
        severity="result",
        survives="The RKHS is H^1 at each depth, and the lower side, which Theorem 4 uses, holds.",
        printed="1 + k**2/D**2",
    )
    ratios = {depth: 2 * depth**2 * _norm_squared(depth, 1) for depth in (2, 10, 100)}
    shown = ", ".join(f"{ratio:.3g} at D = {depth}" for depth, ratio in ratios.items())
    evidence.defence(
        "The proof sets the k = 0 term aside as harmless.",
        outcome=f"It is. But for cos(theta) the ratio of the two sides has no bound in D: {shown}.",
        checked=all(ratio >= prop1.cosine_ratio().subs(D, at) for at, ratio in ratios.items()),
    )


@paper.claim(
    "prop1.lower",
    "Proposition 1; Section 10, step 4",
    "The squared RKHS norm is at least an absolute multiple of the displayed Sobolev sum.",
    depends_on=["spectrum.mercer", "eq1.upper-uniform"],
    derivation=prop1.derive,
)
def lower(evidence: Evidence) -> None:
    summary = "The cost of mode k, from the upper side of Eq. (1): see notes/proofs/spectrum.md"
    evidence.derived(prop1.least_cost(), summary, kind="argued", side="lower")
    _tie_costs(evidence)


@paper.claim(
    "prop1.sobolev",
    "Proposition 1",
    "At each depth the RKHS is the Sobolev space H^1, with an equivalent norm.",
    depends_on=["spectrum.mercer", "eq1.decay", "ntk.bias-fills-gaps"],
    derivation=prop1.derive,
)
def sobolev(evidence: Evidence) -> None:
    evidence.derived(prop1.limiting_cost(), "The cost of mode k, as k grows", growing=k)
    evidence.test(
        prop1.greatest_cost().is_finite,
        "Every mode has a finite cost: see notes/proofs/spectrum.md",
        kind="argued",
    )
    _tie_costs(evidence)


@paper.claim(
    "prop1.frequency-cost",
    "Sections 1 and 3",
    "Fourier mass at a high frequency has a cost in the RKHS that grows with that frequency.",
    depends_on=["prop1.lower"],
    derivation=prop1.derive,
)
def frequency_cost(evidence: Evidence) -> None:
    evidence.note(
        'The text says "norm". Step G1 shows that it means the squared norm, per unit of mass.',
        kind="reading",
    )
    summary = "At every frequency: see notes/proofs/spectrum.md"
    evidence.derived(prop1.least_cost(), summary, kind="argued", side="lower")
    evidence.derived(prop1.limiting_cost(), "As the frequency grows, so the order is right")

    def agree(depth: int, frequency: int) -> bool:
        limit = prop1.limiting_cost().subs({D: depth, k: frequency})
        aliasing = (np.pi * frequency / POINTS) ** 2 / 3
        error = abs(2 * _norm_squared(depth, frequency) / limit - 1)
        return error < aliasing + (2 * depth / frequency) ** 2

    evidence.tie(
        "Interpolating cos(k theta) costs that much, up to aliasing and the next term in D/k",
        agree,
        examples=8,
        depth=st.integers(3, 5),
        frequency=st.integers(30, 60),
    )
