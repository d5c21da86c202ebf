"""The Laplace kernel, which shares the NTK's RKHS, and its generalisation."""

import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import (
    DIMS,
    enclosed_sign,
    exact_law,
    follows_its_derived_law,
    measure_slope,
    measure_term,
    measured_spectrum,
)
from checks.tools.decay import compare_rkhs
from theory.decide import limit
from theory.papers.deep_equals_shallow import deep, laplace, sphere
from theory.symbols import L, d, k

LAPLACE = "exp(-sqrt(1-u))"


@paper.claim(
    "laplace.same-rkhs",
    "Section 3.3",
    "On the sphere, the Laplace kernel has the deep NTK's nu = 1/2 and its decay k^-d, and so its "
    "RKHS.",
    depends_on=["deep.ntk", "sphere.decay-fixes-rkhs"],
    derivation=laplace.derive,
)
def same_rkhs(evidence: Evidence) -> None:
    nu = exact_law(LAPLACE, 3).nu
    evidence.derived(nu, "The first fractional power at u = 1", name="nu")
    evidence.derived(sphere.exponent(nu), "Theorem 1", name="exponent", fixed=[d])
    measure_slope(evidence, LAPLACE, parity=0)
    evidence.test(
        deep.endpoints("NTK").nu == nu and deep.has_both_parities("NTK"),
        "For L >= 3 the ratio of the eigenvalues has a positive limit on each parity, and neither "
        "kernel has a zero eigenvalue",
    )
    evidence.confirm(
        compare_rkhs("ntk(2, bias=true)", LAPLACE, 3).same
        and compare_rkhs("ntk(2)", LAPLACE, 3).same is False,
        "At depth 2 it is true with a bias and false without",
    )

    def ratio_has_its_limit(depth: int, dim: int) -> bool:
        expected = laplace.ntk_over_laplace(1).subs({L: depth, laplace.c: 1})
        top, bottom = (measured_spectrum(text, dim).values for text in (f"ntk({depth})", LAPLACE))
        return (top / bottom).min() > 0 and abs(top[-1] / bottom[-1] / float(expected) - 1) < 0.01

    evidence.tie(
        "The ratio is positive up to degree 301, and there within the next term's 1% of its limit",
        ratio_has_its_limit,
        examples=8,
        depth=st.integers(3, 8),
        dim=DIMS,
    )


@paper.claim(
    "laplace.generalised",
    "Section 3.3",
    "For a fractional gamma > 0, the eigenvalues of exp(-c (1 - u)^gamma) decay as k^(1 - d - 2 "
    "gamma), which nears the smoothness (d - 1)/2 as gamma falls to 0. At gamma = 1, the Gaussian "
    "kernel, they decay faster than any power.",
    depends_on=["sphere.decay-theorem", "laplace.series"],
    derivation=laplace.derive,
)
def generalised(evidence: Evidence) -> None:
    law, steps = laplace.law(), laplace.derive().part("For gamma")
    evidence.derived(law, "Theorem 1, with nu = gamma and c_1 = -c", by=steps)
    evidence.test(sphere.power_of(law, k) == 1 - d - 2 * laplace.gamma, "Its power of k", by=steps)
    gaussian = exact_law("exp(-(1-u))", 3).kind == "faster-than-power"
    evidence.test(
        gaussian, "At gamma = 1 it is smooth on [-1, 1]", by=sphere.derive().part("Smooth")
    )
    order = limit(-sphere.power_of(law, k) / 2, laplace.gamma, 0)
    evidence.derived(order, "The Sobolev order's limit", name="smoothness", by=steps)
    signs = [enclosed_sign("exp(-(1-u)**(3/2))", degree) for degree in (5, 6)]
    evidence.confirm(
        -1 in signs,
        "Past gamma = 1 the law holds, but the function need not be a kernel: at gamma = 3/2 it "
        "has a negative eigenvalue on the 2-sphere. The paper does not say so",
        kind="certified",
    )

    def agrees(rate: int, tenths: int, dim: int) -> bool:
        text = f"exp(-{rate}*(1-u)**({tenths}/10))"
        at = {laplace.c: rate, laplace.gamma: sp.Rational(tenths, 10), d: dim}
        same = laplace.amplitude().subs(at) == exact_law(text, dim, 1).amplitude
        return same and follows_its_derived_law(text, dim)

    evidence.tie(
        "Computed spectra follow the law",
        agrees,
        examples=8,
        rate=st.integers(1, 3),
        tenths=st.sampled_from([3, 4, 5, 7, 9, 12, 15]),
        dim=DIMS,
    )


@paper.claim(
    "laplace.series",
    "Section 3.3, footnote",
    "The generalised Laplace kernel is the sum over k of c^k/k! times (1 - u)^(gamma k).",
    derivation=laplace.derive,
)
def series(evidence: Evidence) -> None:
    steps = laplace.derive().part("The series")
    evidence.derived(laplace.series_coefficient(), "The exponential series, at -c", by=steps)
    measure_term(evidence, f"{LAPLACE} - 1", 1 / 2, at={laplace.c: 1, k: 1})
    evidence.correction(
        "Write (-c)^k for c^k.",
        severity="slip",
        survives="The decay: the text's own expansion has the right sign.",
        printed="(-c)**k/factorial(k)",
    )
    evidence.defence(
        "The footnote needs only that the series may be differentiated term by term.",
        outcome="True with either sign.",
    )
