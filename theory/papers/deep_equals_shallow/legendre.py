"""Bietti and Bach's Appendix A: the textbook identities of the Legendre polynomials P_k."""

from collections.abc import Callable
from functools import cache

import sympy as sp

from theory.derivation import Derivation, derivation
from theory.harmonics.formulas import multiplicity
from theory.symbols import d, u

DEGREES = range(1, 4)  # at which each identity is checked, in every dimension at once


def hypergeometric_sum(upper: list[sp.Expr], lower: list[sp.Expr], argument: sp.Expr) -> sp.Expr:
    """A hypergeometric series that ends, as the first of `upper` is a negative integer or 0."""
    terms = [sp.S.One]
    for s in range(-upper[0]):
        step = sp.Mul(*(x + s for x in upper)) / sp.Mul(*(x + s for x in lower))
        terms.append(terms[-1] * step * argument / (s + 1))
    return sp.Add(*terms)


@cache
def polynomial(degree: int) -> sp.Poly:
    """P_degree, from its hypergeometric form."""
    form = hypergeometric_sum([-degree, degree + d - 2], [(d - 1) / 2], (1 - u) / 2)
    return sp.Poly(sp.cancel(form), u, domain=sp.QQ.frac_field(d))


def _mean(integrand: sp.Poly) -> sp.Expr:
    """Over the sphere, where u**(2 m) has the mean (2m - 1)!!/(d (d + 2) ... (d + 2m - 2))."""
    even = [(power // 2, size) for (power,), size in integrand.terms() if power % 2 == 0]
    return sp.Add(*(size * sp.rf(sp.S.Half, m) / sp.rf(d / 2, m) for m, size in even))


def _rodrigues(k: int) -> sp.Poly:
    """Each derivative of p(u) (1 - u**2)**power lowers the power by one, and changes p."""
    p = polynomial(0)
    for j in range(k):
        p = p.diff(u) * (1 - u**2) - p * (u * (2 * (k - j) + d - 3))
    return p * (sp.Rational(-1, 2) ** k / sp.rf((d - 1) / 2, k)) - polynomial(k)


def _norm(k: int) -> sp.Expr:
    return _mean(polynomial(k) ** 2) * sp.expand_func(multiplicity(d, k).rewrite(sp.gamma)) - 1


def _recurrence(k: int) -> sp.Poly:
    neighbours = polynomial(k - 1) * k + polynomial(k + 1) * (k + d - 2)
    return polynomial(k) * (u * (2 * k + d - 2)) - neighbours


def _equation(k: int) -> sp.Poly:
    p = polynomial(k)
    return p.diff((u, 2)) * (1 - u**2) + p.diff(u) * ((1 - d) * u) + p * (k * (k + d - 2))


GAPS: dict[str, Callable[[int], sp.Expr]] = {
    "Rodrigues' formula": _rodrigues,
    "the norm 1/N(d, k)": _norm,
    "orthogonality": lambda k: _mean(polynomial(k) * u ** max(k - 2, 0)),
    "the three-term recurrence": _recurrence,
    "Legendre's differential equation": _equation,
}


@cache
def is_exact(name: str) -> bool:
    """Whether the two sides of one of `GAPS` agree at `DEGREES`, for a symbolic d."""
    return all(sp.cancel(GAPS[name](degree).as_expr()) == 0 for degree in DEGREES)


@derivation("Legendre polynomials in d dimensions")
def derive(steps: Derivation) -> None:
    steps.section("At low degrees, in every dimension")
    for degree in DEGREES:
        form = sp.factor(polynomial(degree).as_expr())
        steps.computed(f"P_{degree}", form, "2F1(-k, k + d - 2; (d - 1)/2; (1 - u)/2)")
    for name in GAPS:
        steps.checked(name, is_exact(name), True, "for these polynomials")
    steps.section("At every degree")
    reason = "the classical theory of Gegenbauer polynomials"
    steps.cited("the same identities", True, reason)
