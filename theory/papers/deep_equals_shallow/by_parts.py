"""Bietti and Bach's Lemmas 4 and 5: integration by parts, and the weak bound that it gives."""

from functools import cache

import sympy as sp

from theory.decide import decide
from theory.derivation import Derivation, derivation
from theory.papers.deep_equals_shallow.sphere import nu
from theory.proof.written import written_proof
from theory.symbols import d, k, t, u

PROOF = written_proof(__file__)

EIGENVALUE = k * (k + d - 2)
_f, _p = sp.Function("f")(u), sp.Function("P_k")(u)
_WEIGHT = (1 - u**2) ** ((d - 3) / 2)
_BOUNDARY = (1 - u**2) * (_f.diff(u) * _p - _f * _p.diff(u))  # times the weight
_INTEGRABLE = nu + (d - 3) / 2  # the power of t in (singular part) * weight


@cache
def operator() -> sp.Expr:
    """The g for which k (k + d - 2) f P_k = (boundary term)' + g P_k, all times the weight."""
    derivative = _BOUNDARY.diff(u) + sp.cancel(_BOUNDARY * (d - 3) * -u / (1 - u**2))
    second = ((d - 1) * u * _p.diff(u) - EIGENVALUE * _p) / (1 - u**2)
    return sp.expand(
        sp.cancel((EIGENVALUE * _f * _p - derivative.subs(_p.diff(u, 2), second)) / _p)
    )


def coefficient(order: int) -> sp.Expr:
    """Of the derivative of this order in `operator`."""
    return sp.factor(operator().coeff(_f.diff(u, order)))


def is_of_second_order() -> bool:
    """Whether the first two derivatives of f are all that `operator` holds."""
    return sp.expand(operator() - sum(coefficient(j) * _f.diff(u, j) for j in (1, 2))) == 0


def weak_bound() -> sp.Expr:
    """Each of at least nu + (d - 3)/2 integrations by parts gains the degree of `EIGENVALUE`."""
    return k ** sp.expand(-sp.degree(EIGENVALUE, k) * _INTEGRABLE)


@derivation("Integration by parts on the sphere", proof=PROOF)
def derive(steps: Derivation) -> None:
    steps.section("One integration by parts")
    steps.defined("weight", _WEIGHT, "the density of the cosine u, up to a constant")
    slope = sp.powsimp(_WEIGHT.diff(u) / _WEIGHT)
    steps.checked("its logarithmic derivative", slope, (d - 3) * -u / (1 - u**2), "chain rule")
    steps.defined("boundary term", _BOUNDARY * _WEIGHT, "for any smooth f")
    equation = (1 - u**2) * _p.diff(u, 2) - (d - 1) * u * _p.diff(u) + EIGENVALUE * _p
    steps.defined("P_k", sp.Eq(equation, 0), "Legendre's differential equation")
    reason = "k (k + d - 2) f P_k weight = (boundary term)' + g P_k weight"
    steps.constant("g", steps.computed("g", operator(), reason))

    steps.section("The weak bound")
    steps.uses(steps.part("One integration"))
    image = sum(coefficient(j).subs(u, 1 - t) * (-1) ** j * (t**nu).diff(t, j) for j in (1, 2))
    steps.checked(
        "g for f = t^nu, at u = 1 - t",
        image,
        nu * (nu + d - 2) * t**nu - nu * (2 * nu + d - 3) * t ** (nu - 1),
        "so each integration loses one power of t",
    )
    x = sp.Symbol("x", real=True)
    count = steps.defined("m", sp.ceiling(x), f"the number of integrations, for x = {_INTEGRABLE}")
    for statement, reason in (
        (x - count > -1, "the last integrand is integrable, and no boundary term is left"),
        (sp.Ge(count - x, 0, evaluate=False), "so k^(-2m) is at most k^(-2x)"),
    ):
        steps.proved("for every x", statement, reason, decide(statement))
    steps.constant("bound", steps.argued("order of mu_k, at most", weak_bound(), "as |P_k| <= 1"))
