"""The kernel of step activations, k0 composed L - 1 times: its decay slows with the depth."""

from functools import cache

import sympy as sp

from theory.decide import limit
from theory.derivation import Derivation, derivation
from theory.endpoints.expansion import expand
from theory.endpoints.kernels import K0
from theory.endpoints.series import Window
from theory.papers.deep_equals_shallow import sphere
from theory.symbols import L, t, u


def _first_layer() -> sp.Expr:
    return 1 - expand(K0(u), 1, Window(2)).to_sympy()


@cache
def _through_the_layers(first: int, added: int) -> sp.Expr:
    """An exponent at depth L, where each layer takes k0's root of it and then adds to it."""
    x, (_, root) = sp.Function("x"), _first_layer().as_coeff_exponent(t)
    return sp.rsolve(x(L + 1) - added - root * x(L), x(L), {x(1): first})


def singular_power() -> sp.Expr:
    return _through_the_layers(first=1, added=0)


def coefficient() -> sp.Expr:
    """Of t**nu in the kernel at u = 1 - t."""
    factor, _ = _first_layer().as_coeff_exponent(t)
    return -(factor ** _through_the_layers(first=0, added=1))


def _sobolev_order() -> sp.Expr:
    return -sphere.exponent(singular_power()) / 2


def limiting_order() -> sp.Expr:
    return limit(_sobolev_order(), L)


@derivation("Deep step kernels on the sphere", proof=sphere.PROOF)
def derive(steps: Derivation) -> None:
    steps.section("At u = 1, each layer halves the power")
    first = steps.computed("leading term of 1 - k0(1 - t)", _first_layer(), "series")
    factor, root = first.as_coeff_exponent(t)
    steps.defined("1 - kernel(1 - t)", t, "at depth 1, where the kernel is u")
    nu = steps.computed("nu", singular_power(), "a t^nu becomes k0's factor times (a t^nu)^(1/2)")
    count = _through_the_layers(first=0, added=1)
    a = sp.Symbol("a", positive=True)
    steps.checked(
        "induction step",
        sp.powsimp(a * (a**count) ** root),
        sp.powsimp(a ** count.subs(L, L + 1)),
        f"with a = {factor}",
    )
    plus = steps.computed("c_1", coefficient(), "the solution of that recurrence")

    steps.section("The law, for L >= 3")
    steps.uses(steps.part("At u = 1"), sphere.derive().part("The law"))
    reason = "later layers are analytic at k0(-1) = 0, so the power stays 1/2 > nu"
    steps.argued("c_-1", 0, reason)
    steps.constant("nu", nu)
    steps.constant("c_1", plus)
    steps.constant(
        "mu_k", steps.computed("leading term of mu_k", sphere.law(plus, nu), "Theorem 1")
    )
    steps.computed("Sobolev order", _sobolev_order(), "mu_k of order k^(-2s)")
    steps.constant("limiting order", steps.computed("its limit", limiting_order(), "deep"))
