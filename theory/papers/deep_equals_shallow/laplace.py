"""The Laplace kernel and its generalisation exp(-c (1 - u)^gamma), against the NTK."""

from functools import cache

import sympy as sp

from theory.derivation import Derivation, derivation
from theory.papers.deep_equals_shallow import deep, sphere
from theory.symbols import k, t, u

c, gamma, _x = sp.symbols("c gamma x", positive=True)
KERNEL = sp.exp(-c * (1 - u) ** gamma)


@cache
def _series() -> sp.Expr:
    """At u = 1 - t, in x = t^gamma."""
    return KERNEL.subs(u, 1 - t).subs(t**gamma, _x).series(_x, 0, 3).removeO()


def amplitude() -> sp.Expr:
    return _series().coeff(_x, 1)


def series_coefficient() -> sp.Expr:
    """Of (1 - u)**(gamma k) in the kernel."""
    return amplitude() ** k / sp.factorial(k)


def law() -> sp.Expr:
    return sphere.law(amplitude(), gamma)


def ntk_over_laplace(parity: int) -> sp.Expr:
    """The limit of the ratio of their eigenvalues, at gamma = 1/2."""
    return sp.powsimp(deep.endpoints("NTK").law(parity) / law().subs(gamma, sp.S.Half))


@derivation("The generalised Laplace kernel on the sphere", proof=sphere.PROOF)
def derive(steps: Derivation) -> None:
    steps.section("The series")
    outer = steps.defined("kernel, in x = (1 - u)^gamma", sp.exp(-c * _x), "entire in x")
    steps.checked("its derivative over it", outer.diff(_x) / outer, amplitude(), "a constant")
    steps.computed("coefficient of x^k", series_coefficient(), "derivative k at 0, over k!")

    steps.section("For gamma > 0 that is not an integer")
    steps.uses(sphere.derive().part("The law"))
    steps.defined("kernel", KERNEL, "positive definite when gamma <= 1")
    steps.computed("at u = 1 - t", _series().subs(_x, t**gamma), "the series of exp, in t^gamma")
    steps.constant("c_1", steps.computed("c_1", amplitude(), "at nu = gamma"))
    steps.argued("c_-1", 0, "the kernel is analytic at u = -1")
    steps.constant("mu_k", steps.computed("leading term of mu_k", law(), "Theorem 1"))
    steps.constant("exponent", sphere.power_of(law(), k))

    steps.section("Against the NTK, at gamma = 1/2")
    steps.uses(steps.part("For gamma"), deep.derive().part("NTK kernel"))
    steps.uses(sphere.derive().part("Inclusion"))
    for parity, word in enumerate(("even", "odd")):
        ratio = steps.computed(word, ntk_over_laplace(parity), "free of k and d")
        steps.constant(f"limit of NTK over Laplace, {word} k", ratio)
