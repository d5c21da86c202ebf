"""Theorem 1: the two endpoints set the decay."""

from typing import TYPE_CHECKING

import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import (
    COMPOSITIONS,
    DIMS,
    exact_law,
    follows,
    follows_its_derived_law,
    measure_slope,
    vanishing_degrees,
)
from checks.tools.decay import decay
from checks.tools.spectrum import spectrum
from theory.decide import limit
from theory.harmonics.formulas import decay_constant
from theory.papers.deep_equals_shallow import sphere
from theory.papers.deep_equals_shallow.sphere import c_minus, c_plus, nu
from theory.symbols import d, k

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _figure() -> "Figure":
    from checks.tools.spectrum_plot import plot_spectrum  # Matplotlib is slow to import

    return plot_spectrum(spectrum("ntk(3)", range(1, 41), dim=3))


@paper.claim(
    "sphere.decay-theorem",
    "Theorem 1",
    "Let a function be smooth on (-1, 1), and at each end a polynomial plus c t^nu + o(t^nu), for "
    "a fractional nu > 0. If these expansions may be differentiated, then "
    "mu_k ~ (c_1 + (-1)^k c_-1) C(d, nu) k^(1 - d - 2 nu), on each parity where that is not zero.",
    depends_on=["theorem7.decay"],
    derivation=sphere.derive,
    figure=_figure,
)
def decay_theorem(evidence: Evidence) -> None:
    steps = sphere.derive().part("The law")
    summary = "From the eigenvalues of (1 - u)^nu"
    evidence.derived(sphere.exponent(nu), summary, name="exponent", fixed=[d, nu], by=steps)
    for parity, word in enumerate(("even", "odd")):
        evidence.derived(sphere.amplitude(parity), "By reflection", name=word, by=steps)
    evidence.note(f"C(d, nu) = {decay_constant(d, nu)}", by=steps)
    evidence.note(
        "The authors prove Theorem 7, which assumes more, and say so. The written proof here needs "
        "only these hypotheses.",
        kind="reading",
    )
    measure_slope(evidence, "(1-u)**0.75", parity=0, at={d: 3, nu: sp.Rational(3, 4)})
    evidence.tie(
        "Sums, products and compositions of kernels follow their derived laws",
        follows_its_derived_law,
        examples=16,
        text=COMPOSITIONS,
        dim=DIMS,
    )


@paper.claim(
    "sphere.cancellation",
    "Theorem 1",
    "If the endpoints' coefficients are equal in size, mu_k = o(k^(1 - d - 2 nu)) on one parity, "
    "or on both if they are zero. A function that is smooth on [-1, 1] decays faster than any "
    "power.",
    depends_on=["sphere.decay-theorem", "lemma5.bound"],
    derivation=sphere.derive,
)
def cancellation(evidence: Evidence) -> None:
    product = sphere.amplitude(0) * sphere.amplitude(1)
    cancels = all(product.subs(c_minus, sign * c_plus) == 0 for sign in (1, -1))
    summary = "One parity's leading term vanishes when c_-1 = c_1 or -c_1"
    evidence.test(cancels, summary, by=sphere.derive().part("The law"))
    smooth, m = sphere.derive().part("Smooth kernels"), sphere.LAPLACIANS
    power = sphere.power_of(sphere.SMOOTH_DECAY, k)
    summary = f"For a smooth kernel, k^({power}) bounds the eigenvalues for every {m}"
    evidence.test(limit(power, m) == -sp.oo, summary, by=smooth)
    laws = decay("exp(u)", 3)
    evidence.confirm(
        laws.even.kind == laws.odd.kind == "faster-than-power",
        "exp(u) has no fractional power at any order",
        by=smooth,
    )
    below_rounding = set(range(20, 40)) <= set(vanishing_degrees("exp(u)", 3))
    evidence.confirm(
        below_rounding, "Its spectrum is below rounding from degree 20", kind="numerical"
    )

    def goes_on_to_the_next_term(power: int, dim: int) -> bool:
        text = f"k0(u) - (1-u)**({power}/4)"  # the roots of k0 cancel for even k
        law = exact_law(text, dim)
        return law.nu == sp.Rational(power, 4) and follows(
            sphere.law(law.amplitude, law.nu), text, dim, 0
        )

    evidence.tie(
        "The cancelled parity follows the next power",
        goes_on_to_the_next_term,
        examples=3,
        power=st.sampled_from([3, 5, 6]),
        dim=DIMS,
    )
