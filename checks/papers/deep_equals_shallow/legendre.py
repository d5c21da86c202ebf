"""Appendix A, and Lemmas 4 and 5: Legendre polynomials, and integration by parts against them."""

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import DIMS, eigenvalues, measured_exponent
from numerics.spectra.sphere import gegenbauer
from theory.papers.deep_equals_shallow import by_parts, legendre, sphere
from theory.papers.deep_equals_shallow.sphere import nu
from theory.symbols import d, k, u

_ROUNDING = 1e-12  # of eigenvalues good to 1e-15, times k (k + d - 2) <= 100


@paper.claim(
    "sphere.legendre",
    "Appendix A",
    "The Legendre polynomials in d dimensions obey Rodrigues' formula, are orthogonal with mean "
    "square 1/N(d, k), and have the stated recurrence, differential equation and 2F1 form.",
    derivation=legendre.derive,
)
def identities(evidence: Evidence) -> None:
    evidence.test(
        all(map(legendre.is_exact, legendre.GAPS)),
        f"They are classical, and are checked for a symbolic d up to degree {legendre.DEGREES[-1]}",
    )
    points = np.linspace(-1, 1, 9)

    def agrees(dim: int, degree: int) -> bool:
        exact = [float(size.subs(d, dim)) for size in legendre.polynomial(degree).all_coeffs()]
        found = gegenbauer(dim, degree, points)
        return np.allclose(found, np.polyval(exact, points), rtol=0, atol=_ROUNDING)

    evidence.tie(
        "The 2F1 form gives the polynomials that the quadrature uses",
        agrees,
        examples=8,
        dim=st.integers(2, 9),
        degree=st.integers(1, 4),
    )


def _parts_gap(function: sp.Expr, slope: sp.Expr, dim: int) -> float:
    """How far Lemma 4 is from true up to degree 8, if `slope` multiplies f' in its operator."""
    image = by_parts.coefficient(2) * function.diff(u, 2) + slope.subs(d, dim) * function.diff(u)
    degrees = np.arange(1, 9)
    before, after = (eigenvalues(str(each), dim, degrees) for each in (function, image))
    return abs(degrees * (degrees + dim - 2) * before - after).max()


@paper.claim(
    "lemma4.by-parts",
    "Lemma 4",
    "For k >= 1 and f smooth on (-1, 1), with f' (1 - u^2)^((d-1)/2) bounded, k (k + d - 2) times "
    "the coefficient of f is, but for boundary terms, that of -(1 - u^2) f'' + (d - 1) u f'.",
    depends_on=["sphere.legendre"],
    derivation=by_parts.derive,
)
def integration_by_parts(evidence: Evidence) -> None:
    steps = by_parts.derive().part("One integration")
    for name, order in ("first", 1), ("second", 2):
        summary = f"The factor of the {name} derivative, for any f"
        evidence.derived(by_parts.coefficient(order), summary, name=name, by=steps)
    summary = "Nothing else is left once the boundary terms are differentiated"
    evidence.test(by_parts.is_of_second_order(), summary, by=steps)
    evidence.tie(
        "Quadrature of both sides agrees",
        lambda function, dim: _parts_gap(function, by_parts.coefficient(1), dim) < _ROUNDING,
        examples=4,
        function=st.sampled_from([sp.exp(u), 1 / (3 - u)]),
        dim=DIMS,
    )


@paper.claim(
    "lemma5.operator",
    "Lemma 5, Eq. 33",
    "Lemma 4 is applied over and over, to f_j = -(1 - u^2) f_(j-1)'' + (d - 1) f_(j-1)'.",
    depends_on=["lemma4.by-parts"],
    derivation=by_parts.derive,
)
def operator(evidence: Evidence) -> None:
    slope = by_parts.coefficient(1)
    steps = by_parts.derive().part("One integration")
    evidence.derived(slope, "The factor of f' that Lemma 4 needs", where=[d >= 2], by=steps)
    right, without = (_parts_gap(u**2, each, 3) for each in (slope, slope / u))
    evidence.confirm(
        right < _ROUNDING < without,
        f"For f = u^2 on the 2-sphere, Lemma 4's sides differ by {without:.2f} without the u",
        kind="numerical",
    )
    evidence.correction(
        "Restore the factor u of f', as in Lemma 4.",
        severity="slip",
        survives="Lemma 5, and the rest of its proof.",
        printed="(d - 1)*u",
    )
    evidence.defence(
        "Lemma 4 prints the right operator, and the proof says that it applies Lemma 4.",
        outcome="True: this is a misprint.",
        checked=right < _ROUNDING,
    )


@paper.claim(
    "lemma5.bound",
    "Lemma 5",
    "If f is smooth on (-1, 1) and, at each end, its j-th derivative is a polynomial plus "
    "O(t^(nu - j)) for every j, with nu > 0, then mu_k = O(k^(3 - d - 2 nu)).",
    depends_on=["lemma4.by-parts", "lemma5.operator"],
    derivation=by_parts.derive,
)
def weak_bound(evidence: Evidence) -> None:
    bound = by_parts.weak_bound()
    summary = "By the authors' argument, for nu > 0"
    evidence.derived(bound, summary, side="upper", fixed=[d, nu], where=[d >= 2])
    allowed = sphere.power_of(bound, k).subs({d: 3, nu: sp.Rational(3, 4)})
    slope = measured_exponent("(1-u)**0.75", 3, 0)
    evidence.confirm(
        slope < allowed,
        f"On the 2-sphere (1 - u)^(3/4) has the slope {slope:.2f}, where {allowed} is allowed",
        kind="numerical",
    )
