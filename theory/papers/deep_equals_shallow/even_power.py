"""Bietti and Bach's Lemma 6: the eigenvalues of (1 - u^2)^nu, by Watson's theorem."""

from functools import cache

import sympy as sp
from sympy import gamma

from theory.derivation import Derivation, derivation
from theory.harmonics.formulas import decay_constant, stirling
from theory.papers.deep_equals_shallow.legendre import hypergeometric_sum
from theory.papers.deep_equals_shallow.sphere import nu, power_of, ratio
from theory.symbols import d, k

a, b, c = sp.symbols("a b c", real=True)
EVEN = sp.Eq(sp.Mod(k, 2), 0)
PARAMETERS = {a: -k, b: k + d - 2, c: nu + (d - 1) / 2}
_HALF = sp.S.Half


@cache
def watson() -> sp.Expr:
    """3F2(a, b, c; (a + b + 1)/2, 2c; 1)."""
    above = (_HALF, c + _HALF, (a + b + 1) / 2, c + (1 - a - b) / 2)
    below = ((a + 1) / 2, (b + 1) / 2, c + (1 - a) / 2, c + (1 - b) / 2)
    return sp.Mul(*map(gamma, above)) / sp.Mul(*map(gamma, below))


def summed(case: dict[sp.Symbol, sp.Expr]) -> sp.Expr:
    """The same 3F2 term by term, in a case where a is a negative integer."""
    upper, lower = sp.Tuple(a, b, c).subs(case), sp.Tuple((a + b + 1) / 2, 2 * c).subs(case)
    return sp.factor(hypergeometric_sum(list(upper), list(lower), sp.S.One))


def summed_at(case: dict[sp.Symbol, sp.Expr]) -> sp.Expr:
    """`summed`, for values of k, d and nu."""
    return summed({name: value.subs(case) for name, value in PARAMETERS.items()})


def mean() -> sp.Expr:
    """Of (1 - u**2)**nu over the sphere, by the beta integral. mu_k is this times the 3F2."""
    density = gamma(d / 2) / (sp.sqrt(sp.pi) * gamma((d - 1) / 2))
    return 2 ** (2 * nu + d - 2) * density * gamma(nu + (d - 1) / 2) ** 2 / gamma(2 * nu + d - 1)


@cache
def series() -> sp.Expr:
    """The 3F2 of degree k. It vanishes for odd k, at a pole of Gamma((1 - k)/2)."""
    return watson().subs(PARAMETERS, simultaneous=True)


@cache
def even_series() -> sp.Expr:
    """`series` for even k, with the two gamma functions of -k/2 reflected.

    Each brings the sign (-1)**(k/2), so the signs cancel.
    """

    def reflected(x: sp.Expr) -> sp.Expr:
        start = x + k / 2
        return gamma(start) * gamma(1 - start) / gamma(1 - x) if x.coeff(k) == -_HALF else gamma(x)

    return series().replace(gamma, reflected)


@cache
def leading_term(parity: int) -> sp.Expr:
    """Of mu_k, for (1 - u**2)**nu at even k, and for u times it at odd k."""
    even = sp.powsimp(sp.expand_power_base(stirling(mean() * even_series(), k)))
    if parity == 0:
        return even
    # The neighbours k - 1 and k + 1 have the same leading term, and their weights add up.
    return even * sp.cancel(k / (2 * k + d - 2) + (k + d - 2) / (2 * k + d - 2))


def constant() -> sp.Expr:
    return leading_term(0).subs(k, 1)


def exponent(parity: int) -> sp.Expr:
    return power_of(leading_term(parity), k)


def duplicated(expression: sp.Expr) -> sp.Expr:
    """With Legendre's duplication formula applied to Gamma(2 nu + d - 1)."""
    x = PARAMETERS[c]
    halves = 2 ** (2 * x - 1) * gamma(x) * gamma(x + _HALF) / sp.sqrt(sp.pi)
    return sp.powsimp(expression.subs(gamma(2 * x), halves))


@derivation("The eigenvalues of (1 - u^2)^nu")
def derive(steps: Derivation) -> None:
    steps.section("A series that ends")
    short = steps.computed("3F2 at a = -2", summed({a: -2}), "its three terms")

    steps.section("Watson's theorem")
    steps.cited("3F2", watson(), "where the series converges", "Watson's theorem")
    steps.checked("its ratio to those terms", ratio(watson().subs(a, -2), short), 1, "at a = -2")

    steps.section("The closed form")
    steps.uses(steps.part("Watson"))
    reason = "mu_k is this times a 3F2, by integrating the 2F1 of P_k term by term"
    steps.cited("mu_0", mean(), reason, "Euler's beta integral")
    steps.computed("3F2 of degree k", series(), "at a = -k, b = k + d - 2, c = nu + (d - 1)/2")
    steps.cited("for even k", even_series(), "Euler's reflection formula")
    steps.constant("mu_k, even k", mean() * even_series())

    steps.section("The decay")
    steps.uses(steps.part("The closed form"))
    steps.computed("leading term, even k", leading_term(0), "Stirling, for large k")
    reason = "for u (1 - u^2)^nu, a weighted mean of the two neighbours"
    steps.cited("leading term, odd k", leading_term(1), reason, "the three-term recurrence")
    steps.constant("exponent", exponent(0))
    steps.cited("C(d, nu)", duplicated(constant()), "Legendre's duplication formula")
    steps.checked(
        "its ratio to that of (1 - u)^nu",
        sp.powsimp(duplicated(constant()) / decay_constant(d, nu)),
        2 ** (nu + 1),
        "each end brings 2^nu; that constant comes from Rodrigues' formula, and not from Watson's",
    )
    steps.constant("C(d, nu)", duplicated(constant()))
