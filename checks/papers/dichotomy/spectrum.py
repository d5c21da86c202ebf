"""The general facts behind Eq. (1): Mercer's theorem, kinks, endpoints and the kindred kernels."""

import numpy as np
from hypothesis import strategies as st
from scipy.special import ive

from checks.engine import Evidence
from checks.inputs.kernels import parse_kernel
from checks.papers.dichotomy import paper
from numerics.kernels import NTK, AngleKernel, Laplace
from numerics.spectra import circle_spectrum
from theory.arccosine import by_parity, decay_constant, phi, shallow_eigenvalue, singularity
from theory.endpoints.positivity import has_nonnegative_taylor_series
from theory.harmonics.rkhs import compare_rkhs
from theory.papers.deep_equals_shallow import laplace, sphere
from theory.papers.dichotomy import eq1
from theory.symbols import D, k


@paper.claim(
    "spectrum.mercer",
    "Section 10, step 1; Eq. (2)",
    "On the circle the kernel is positive semidefinite and diagonal in the Fourier basis, and its "
    "squared RKHS norm weighs each mode by 1/mu_k.",
    depends_on=["arccos.definition"],
    derivation=eq1.derive,
)
def mercer(evidence: Evidence) -> None:
    blocks = [parse_kernel(text).expression for text in ("1 + u", "k0(u)", "k1(u)")]
    evidence.test(
        all(map(has_nonnegative_taylor_series, blocks)),
        "1 + u, k0 and k1 have no negative Taylor coefficient, so they map covariances to "
        "covariances. Mercer's theorem gives the expansion and the norm",
        by=eq1.derive().part("Signs"),
    )
    top = 2000

    def agree(depth: int, terms: list[tuple[float, float]]) -> bool:
        kernel, (angles, weights) = NTK(depth, bias=True), np.array(terms).T
        by_gram = weights @ kernel(np.column_stack([np.cos(angles), np.sin(angles)])) @ weights
        spectrum = circle_spectrum(kernel, range(top))
        power = abs(np.exp(1j * np.outer(range(top), angles)) @ weights) ** 2
        by_modes = np.sum(spectrum.multiplicities * spectrum.values * power)
        return -1e-12 <= by_gram - by_modes <= spectrum.tail_mass * sum(abs(weights)) ** 2 + 1e-12

    evidence.tie(
        "On sums of kernel sections, Eq. (2) gives the Gram matrix's norm, less the modes cut off",
        agree,
        depth=st.integers(2, 8),
        terms=st.lists(
            st.tuples(st.floats(0, 2 * np.pi), st.floats(-1, 1)), min_size=1, max_size=5
        ),
    )


@paper.claim(
    "spectrum.kink",
    "Section 3; Section 10, step 2",
    "A square root of 1 - u is a kink in the angle, and a kink's coefficients decay as 1/k^2.",
    derivation=eq1.derive,
)
def kink(evidence: Evidence) -> None:
    steps, coefficient = eq1.derive().part("A kink"), eq1.kink_coefficient()
    evidence.derived(
        eq1.squared_half_chord(),
        "The leading term of 1 - cos(phi)",
        name="distance",
        vanishing=phi,
        fixed=(),
        by=steps,
    )
    summary = "For a parabola whose one kink has slope 1"
    evidence.derived(coefficient, summary, name="coefficient", fixed=(), by=steps)

    def agree(slope: float, frequency: int) -> bool:
        cusp = AngleKernel(lambda angle: (-slope * (angle / 2).sin()).exp())
        measured = circle_spectrum(cusp, [frequency]).values[0]
        return abs(measured / (slope / 2 * coefficient.subs(k, frequency)) - 1) < 10 / frequency**2

    evidence.tie(
        "Another profile with a kink has those coefficients times its slope, up to O(1/k^2)",
        agree,
        slope=st.floats(0.5, 4),
        frequency=st.integers(50, 300),
    )


@paper.claim(
    "spectrum.one-endpoint",
    "Section 10, step 2",
    "If a kernel is smooth on (-1, 1), and its first fractional power at u = 1 - t is t^nu, its "
    "eigenvalues have the order k^(1 - d - 2 nu).",
    derivation=eq1.derive,
)
def one_endpoint(evidence: Evidence) -> None:
    plain, biased = singularity("ntk"), singularity("ntk", bias=True)
    at_one, at_minus_one = plain.at_one.subs(D, 2), plain.at_minus_one.subs(D, 2).doit()
    summary = f"The depth-2 NTK with no bias meets the hypothesis, with the coefficient {at_one}"
    steps = eq1.derive().part("Depth 2")
    evidence.confirm(at_one != 0, summary, by=steps)
    _, odd = by_parity(shallow_eigenvalue(k))
    evidence.test(odd != 0, f"Its eigenvalues at odd k >= 3 are {odd}", by=steps)

    def vanishes(half: int) -> bool:
        spectrum = circle_spectrum(NTK(2), [2 * half + 1])
        return abs(spectrum.values[0] - odd) <= spectrum.errors[0]

    evidence.tie("Quadrature finds them zero too", vanishes, half=st.integers(1, 200))
    evidence.correction(
        "Restore the source's hypotheses: an expansion at u = -1 too, with a coefficient of "
        "another magnitude, and expansions that can be differentiated.",
        severity="slip",
        survives="Every use of the fact: only its quotation is at fault, since the biased kernel "
        "meets these hypotheses.",
        checked=at_one == at_minus_one and biased.at_minus_one == 0,
    )
    evidence.defence(
        "The fact is used only from depth 3 on, and step 3 treats the parity gaps.",
        outcome="There its conclusion is true, but because of the other endpoint, never examined.",
        checked=all(limit.subs(D, 3).doit() > 0 for limit in by_parity(decay_constant("V"))),
    )


@paper.claim(
    "spectrum.laplace-gaussian",
    "Sections 2 and 3",
    "On the circle the NTK has the RKHS of the Laplace kernel, and the Gaussian's lies strictly "
    "inside it.",
    depends_on=["eq1.decay", "ntk.bias-fills-gaps"],
    derivation=laplace.derive,
)
def laplace_gaussian(evidence: Evidence) -> None:
    formulas = "ntk(2, bias=true)", "exp(-sqrt(1-u))", "exp(u-1)"
    ntk, kinked, gaussian = (parse_kernel(text).expression for text in formulas)
    inclusion = sphere.derive().part("Inclusion", "Smooth kernels")
    evidence.test(
        compare_rkhs(ntk, kinked, 2).same,
        "The Laplace kernel and the depth-2 NTK have one rate of decay and no zero eigenvalue. A "
        "bandwidth changes only the constants, and so does the depth",
        by=[inclusion, laplace.derive(), eq1.derive().part("The lower side holds")],
    )
    found = compare_rkhs(gaussian, ntk, 2)
    evidence.test(
        found.first_in_second.holds and found.second_in_first.holds is False,
        "The Gaussian's eigenvalues fall faster than any power",
        by=inclusion,
    )

    def agree(depth: int, c: float) -> bool:
        top = 400
        kernels = NTK(depth, bias=True), Laplace(c)
        first, second = (circle_spectrum(kernel, [top]).values[0] for kernel in kernels)
        limit = decay_constant().subs(D, depth) * np.sqrt(2) * np.pi / c
        close = abs(first / second / limit - 1) < (2 * depth / top) ** 2
        return close and ive(top, c) < 1e-100 * first

    evidence.tie(
        "At k = 400 the NTK's eigenvalue is the derived multiple of the Laplace kernel's, and "
        "dwarfs the Gaussian's",
        agree,
        depth=st.integers(2, 8),
        c=st.floats(0.5, 2),
    )
