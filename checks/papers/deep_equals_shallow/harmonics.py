"""The Mercer decomposition on the sphere: multiplicities, and what fixes an RKHS."""

import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import (
    enclosed_sign,
    measured_spectrum,
    polynomial_rank,
    vanishing_degrees,
)
from checks.tools.decay import compare_rkhs, decay
from theory.harmonics.formulas import multiplicity
from theory.papers.deep_equals_shallow import sphere
from theory.symbols import d, k


@paper.claim(
    "sphere.multiplicity",
    "Section 2.2",
    "Each degree k >= 1 has one eigenvalue, with (2k + d - 2) B/k harmonics, which grows as "
    "k^(d-2). B is the binomial coefficient of k + d - 3 over d - 2.",
    derivation=sphere.derive,
)
def multiplicities(evidence: Evidence) -> None:
    count = multiplicity(d, k).replace(sp.binomial(k + d - 3, d - 2), sp.Symbol("B", positive=True))
    steps = sphere.derive().part("Counting harmonics", "One eigenvalue")
    evidence.derived(
        count, "Homogeneous polynomials less their Laplacians, k >= 1", name="count", by=steps
    )
    growth = sphere.power_of(sphere.multiplicity_growth(), k)
    evidence.derived(growth, "By Stirling", name="growth", by=steps)
    evidence.tie(
        "Degree k adds N(d, k) to the rank of a polynomial kernel's Gram matrix",
        lambda dim, degree: (
            multiplicity(dim, degree)
            == polynomial_rank(evidence.rng, dim, degree)
            - polynomial_rank(evidence.rng, dim, degree - 1)
        ),
        dim=st.integers(2, 4),
        degree=st.integers(0, 3),
    )


@paper.claim(
    "sphere.decay-fixes-rkhs",
    "Section 2.2",
    "Two kernels whose eigenvalues have the same asymptotic decay, up to a constant, have "
    "equivalent norms, and so the same RKHS.",
    derivation=sphere.derive,
)
def decay_fixes_rkhs(evidence: Evidence) -> None:
    full, gapped = "k0(u)", "2*k0(u) - 1"  # both are 1 at u = 1, as the paper advises
    laws = [decay(text, 3) for text in (full, gapped)]
    alike = all(report.definiteness.positive for report in laws) and all(
        (first.kind, first.exponent) == (second.kind, second.exponent)
        for first, second in ((laws[0].even, laws[1].even), (laws[0].odd, laws[1].odd))
    )
    summary = f"{full} and {gapped} are kernels that decay alike"
    evidence.confirm(alike, summary, by=sphere.derive().part("The law", "Signs"))
    constants = [enclosed_sign(text, 0) for text in (full, gapped)]
    evidence.test(
        set(constants) != {0, 1},
        f"On the 2-sphere, their eigenvalues of degree 0 have the signs {constants}. Only a "
        "positive one puts the constants in the RKHS",
        kind="certified",
        over="these two kernels",
    )
    lost = set(vanishing_degrees(gapped, 3)) - set(vanishing_degrees(full, 3))
    evidence.confirm(lost == {0}, "Quadrature finds that one extra zero", kind="numerical")
    evidence.correction(
        f"Add: provided that their eigenvalues vanish at the same degrees ({sphere.PROOF}).",
        severity="slip",
        survives="Every use that the paper makes of it: no deep ReLU kernel has a zero eigenvalue.",
        checked=compare_rkhs(full, f"(999*({gapped}) + 1)/1000", 3).same,
    )
    first, second = (measured_spectrum(text, 3) for text in (full, gapped))
    doubled = abs(2 * first.values - second.values) <= 2 * first.errors + second.errors
    evidence.defence(
        "The remark is about smoothness, which finitely many degrees do not change.",
        outcome="True: the two spaces differ by finitely many degrees, here the constants alone.",
        checked=doubled[1:].all(),
    )
