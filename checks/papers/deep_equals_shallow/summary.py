"""Remarks in a third party's summary of the paper. Bietti and Bach make none of them."""

import math

import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.inputs.kernels import parse_kernel
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import (
    CALLS,
    DIMS,
    SLOPE_TOLERANCE,
    enclosed_sign,
    exact_law,
    follows,
    measure_slope,
    measured_exponent,
    polynomial_rank,
    vanishing_degrees,
)
from checks.tools.decay import compare_rkhs
from theory.decide import decide
from theory.endpoints.expansion import expand
from theory.endpoints.series import Window
from theory.papers.deep_equals_shallow import deep, sphere
from theory.papers.deep_equals_shallow.sphere import c_minus, c_plus
from theory.symbols import L, d, k


@paper.claim(
    "deep.same-rkhs",
    "Summary, headline",
    "The summary, not the authors: ReLU networks of any depth have the same RKHS as two-layer "
    "ones, for the random-feature kernel and for the NTK.",
    depends_on=["deep.up-to-parity"],
    derivation=deep.derive,
)
def same_rkhs(evidence: Evidence) -> None:
    comparisons = {call: compare_rkhs(f"{call}(3)", f"{call}(2)", 3) for call in CALLS.values()}
    for call in comparisons:
        two, three = (enclosed_sign(f"{call}({depth})", 3) for depth in (2, 3))
        evidence.test(
            {two, three} != {0, 1},
            f"On the 2-sphere, the eigenvalue of degree 3 has the sign {two} for {call}(2) and "
            f"{three} for {call}(3)",
            kind="certified",
            over="depths 2 and 3",
        )
        at_two, at_three = (vanishing_degrees(f"{call}({depth})", 3) for depth in (2, 3))
        evidence.confirm(
            3 in at_two and not at_three, f"Quadrature agrees for {call}", kind="numerical"
        )
    evidence.note(
        "The summary itself reports the parity gap under Corollary 3, so only its headline "
        "overstates. The authors claim this only up to parity, which holds: deep.up-to-parity.",
        kind="reading",
    )
    repaired = (("ntk(3)", "ntk(2, bias=true)"), ("nngp(3)", "(1+u)*k1(u)"))
    evidence.correction(
        "Compare with the two-layer kernels that have no parity gap: the biased NTK, and "
        "(1 + u) k1(u).",
        severity="slip",
        survives="The exponent is free of the depth, and all depths from 3 on share one RKHS.",
        checked=all(map(deep.has_both_parities, CALLS))
        and all(compare_rkhs(*pair, 3).same for pair in repaired),
    )
    evidence.defence(
        "The spaces are the same up to parity.",
        outcome="True: they hold the same even functions, and the shallow space lies in the "
        "deep one.",
        checked=all(
            found.second_in_first.holds
            and exact_law(f"{call}(2)", 3).nu == exact_law(f"{call}(3)", 3).nu
            for call, found in comparisons.items()
        ),
    )


@paper.claim(
    "sphere.aligned-endpoint",
    "Summary, key insight",
    "The summary, not the authors: a kernel that is smooth where the inputs align has a "
    "fast-decaying spectrum, and one with a square-root kink there has a slow-decaying one.",
    depends_on=["sphere.decay-theorem"],
    derivation=sphere.derive,
)
def aligned_endpoint(evidence: Evidence) -> None:
    even, odd = sp.symbols("even odd", nonnegative=True)
    ends = sp.solve([sphere.amplitude(0) - even, sphere.amplitude(1) - odd], [c_plus, c_minus])
    evidence.step(
        decide(ends[c_minus] ** 2 <= ends[c_plus] ** 2).proved,
        "A kernel is positive definite, so both parities' leading terms have one sign, and "
        "|c_-1| <= |c_1|: u = 1 sets the slower parity's power",
        by=sphere.derive().part("The aligned endpoint", "Smooth kernels"),
    )
    evidence.confirm(
        vanishing_degrees("ntk(2)", 3) == list(range(3, 40, 2)),
        "That is the envelope only: u = -1 silences the two-layer NTK's odd degrees",
        kind="numerical",
    )

    def slower_parity_has_the_aligned_power(text: str, dim: int) -> bool:
        terms = expand(parse_kernel(text).expression, 1, Window(4)).terms
        power = min(exponent for exponent in terms if exponent.denominator > 1)
        slope = measured_exponent(text, dim, 0)
        return math.isclose(
            slope, sphere.exponent(sp.Rational(power), dim), abs_tol=SLOPE_TOLERANCE
        )

    evidence.tie(
        "The series at u = 1 alone gives the slope of the even eigenvalues",
        slower_parity_has_the_aligned_power,
        examples=8,
        text=st.sampled_from(["ntk(2)", "ntk(4)", "k1(u)", "nngp(4)", "exp(-sqrt(1-u))"]),
        dim=DIMS,
    )


@paper.claim(
    "sphere.dimension-convention",
    "Summary, connections",
    "The summary, not the authors: Cao et al.'s decay k^(-d-1) on S^d is the NTK's k^-d on the "
    "sphere of R^d.",
    depends_on=["sphere.decay-theorem"],
    derivation=sphere.derive,
)
def dimension_convention(evidence: Evidence) -> None:
    nu = exact_law("ntk(2)", 3).nu
    for name, dim, summary in (
        ("ambient", d, "On the sphere of R^d"),
        ("intrinsic", d + 1, "S^d is the sphere of R^(d+1)"),
    ):
        steps = sphere.derive().part("The law")
        evidence.derived(sphere.exponent(nu, dim), summary, name=name, fixed=[d], by=steps)
    measure_slope(evidence, "ntk(2)", parity=0, name="intrinsic", dim=4, at={d: 3})


@paper.claim(
    "sphere.harmonic-count",
    "Summary, remarks",
    "The summary, not the authors: the number of harmonics of degree below K grows as K^(d-1). "
    "Its sentence breaks off, and this audit supplies the exponent.",
    depends_on=["sphere.multiplicity"],
    derivation=sphere.derive,
)
def harmonic_count(evidence: Evidence) -> None:
    below, leading = sphere.HARMONICS_BELOW, sphere.count_growth()
    steps = sphere.derive().part("Counting harmonics")
    summary = "The sum telescopes to N(d + 1, K - 1), whose leading term this is"
    evidence.derived(leading, summary, by=steps)
    evidence.test(sphere.power_of(leading, sphere.K) == d - 1, "Its power of K", by=steps)
    evidence.note(
        "The sentence ends at K, its exponent lost; that is no claim of linear growth.",
        kind="reading",
    )
    evidence.tie(
        "The closed form is the rank of a polynomial kernel of degree K - 1",
        lambda dim, cut: (
            below.subs({d: dim, sphere.K: cut}) == polynomial_rank(evidence.rng, dim, cut - 1)
        ),
        dim=st.integers(2, 4),
        cut=st.integers(2, 4),
    )


@paper.claim(
    "deep.constant",
    "Summary, limitations",
    "The summary, not the authors: the theorem fixes the exponent, and leaves the constants C(d, "
    "L) uncharacterised.",
    depends_on=["deep.ntk"],
    derivation=deep.derive,
)
def constants_left_open(evidence: Evidence) -> None:
    constant = deep.endpoints("NTK").law(0).subs(k, 1)
    evidence.derived(constant, "The NTK's constant for even k has this closed form")
    evidence.confirm(
        follows(deep.endpoints("NTK").law(0).subs(L, 4), "ntk(4)", 3, 0),
        "Quadrature agrees",
        kind="numerical",
    )
    with evidence.reading("no closed form is given"):
        evidence.test(
            True, "None is printed, though Eq. 44 and Appendix C give the parts", kind="reading"
        )
    with evidence.reading("the method says nothing of them"):
        unknown = constant.free_symbols - {d, L}
        evidence.test(
            bool(unknown),
            "Theorem 1 fixes them in d and L, and Corollaries 2 and 3 give their growth",
        )
