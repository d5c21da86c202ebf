"""Bietti and Bach's Theorem 7: their proof of the decay law, with its misprints put right."""

from functools import cache

import sympy as sp

from theory.decide import decide
from theory.derivation import Derivation, derivation
from theory.papers.deep_equals_shallow import by_parts, even_power
from theory.papers.deep_equals_shallow.sphere import c_minus, c_plus, nu, power_of
from theory.proof.written import written_proof
from theory.symbols import epsilon, k, t, u

PROOF = written_proof(__file__)

# psi is this times (1 - u**2)**nu.
_FACTOR = (c_plus * (1 + u) + c_minus * (1 - u)) / 2 ** (nu + 1)


@cache
def coefficient(end: int, order: int) -> sp.Expr:
    """Of t**(nu + order) in psi, at u = 1 - t if `end` is 1, and at u = -1 + t if it is -1."""
    analytic = _FACTOR.subs(u, end * (1 - t)) * (2 - t) ** nu
    return sp.factor(sp.expand(analytic.diff(t, order).subs(t, 0) / sp.factorial(order)))


def share(parity: int) -> sp.Expr:
    """The multiple of u**parity (1 - u**2)**nu in psi."""
    return sp.factor(_FACTOR.diff(u, parity).subs(u, 0))


def amplitude(parity: int) -> sp.Expr:
    return sp.powsimp(share(parity) * 2 ** (nu + 1))


def constant() -> sp.Expr:
    """The factor of (c_1 +- c_-1) k**(1 - d - 2 nu)."""
    return even_power.duplicated(even_power.constant() * share(0) / amplitude(0))


def extra_eigenvalue(degree: int) -> sp.Expr:
    """mu_degree of psi_(r+1), which cancels the second terms of psi_1, for an even degree."""
    cancelling = {c_plus: -coefficient(1, 1), c_minus: -coefficient(-1, 1), nu: nu + 1}
    eigenvalue = share(0) * even_power.mean() * even_power.even_series().subs(k, degree)
    return eigenvalue.subs(cancelling, simultaneous=True)


def margin(power: sp.Expr) -> sp.Expr:
    """By how many powers of k Lemma 5 puts a remainder O(t**power) below the leading term."""
    return sp.expand(even_power.exponent(0) - power_of(by_parts.weak_bound(), k).subs(nu, power))


@derivation("The decay law, by the authors' route", proof=PROOF)
def derive(steps: Derivation) -> None:
    steps.section("The function psi")
    steps.defined("psi", _FACTOR * (1 - u**2) ** nu, "a sum of the two functions of Lemma 6")
    for end, first in (1, c_plus), (-1, c_minus):
        steps.checked(f"coefficient of t^nu at u = {end}", coefficient(end, 0), first, "series")
        steps.computed(f"coefficient of t^(nu+1) at u = {end}", coefficient(end, 1), "series")

    steps.section("The extra term")
    steps.uses(steps.part("The function"), even_power.derive().part("The closed form"))
    steps.computed("mu_2 of psi_(r+1)", extra_eigenvalue(2), "it cancels those second terms")

    steps.section("The constant")
    steps.uses(steps.part("The function"), even_power.derive())
    steps.constant("constant", steps.computed("constant", constant(), "Lemma 6's, over 2^(nu+1)"))

    steps.section("The law")
    steps.uses(steps.part("The constant"), by_parts.derive())
    gain = steps.computed("margin", margin(nu + 1 + epsilon), "of the remainder, by Lemma 5")
    steps.proved(
        "it is negligible", sp.Gt(gain, 0, evaluate=False), "as epsilon > 0", decide(gain > 0)
    )
    for parity, word in enumerate(("even", "odd")):
        law = amplitude(parity) * constant() * k ** even_power.exponent(parity)
        steps.argued(f"leading term of mu_k, {word} k", law, "every other term decays faster")
