"""Eq. (1): the NTK's eigenvalues on the circle, and which side of the bracket holds."""

from functools import cache

import sympy as sp

from theory.arccosine import (
    READINGS,
    aligned,
    by_parity,
    cosine_coefficient,
    decay_constant,
    kinks,
    ntk,
    on_circle,
    phi,
    shallow_eigenvalue,
)
from theory.arccosine.bracket import add_lower_bound, add_upper_bound, mu, trace
from theory.derivation import Derivation, main
from theory.symbols import D, k, t, u


@cache
def upper_bound() -> sp.Expr:
    """Above mu_k of the biased NTK, for all D >= 2 and k >= 1."""
    return add_upper_bound(Derivation("The upper side of Eq. (1)"))


@cache
def lower_constant() -> sp.Expr:
    """An absolute c with mu_k >= c min(1, D**2/k**2). The proof makes no attempt at a large one."""
    return add_lower_bound(Derivation("The lower side of Eq. (1)"))


def trace_bound() -> sp.Expr:
    """Above every mu_k with k != 0: the trace counts both k and -k."""
    return trace() / 2


def composed_step_exponent() -> sp.Expr:
    """nu in k0(k0(...(1 - t))) = 1 - c t**nu + ..., with D - 1 steps: exponents multiply."""
    _, exponent = (1 - aligned(1, 2).step.in_cosine()).as_coeff_exponent(t)
    return exponent ** (D - 1)


def _shallow(steps: Derivation) -> None:
    steps.section("Depth 2, in closed form")
    steps.computed(
        "g(phi)",
        on_circle(ntk(2, bias=True)),
        "The kernel (1 + u) k0(u) + k1(u) at u = cos(phi). Its eigenvalue mu_k is the mean of "
        "g(phi) cos(k phi) over [0, pi].",
    )
    low = sp.Tuple(*(shallow_eigenvalue(frequency, bias=True) for frequency in (0, 1)))
    steps.computed("(mu_0, mu_1)", low, "Integrate by parts.")
    even, odd = by_parity(shallow_eigenvalue(k, bias=True))
    steps.computed("mu_k at even k >= 2", even, "The same for a symbolic k.")
    steps.computed("mu_k at odd k >= 3", odd, "None is zero.")
    steps.checked(
        "without the bias, at odd k >= 3",
        odd - by_parity(cosine_coefficient(on_circle(ntk(2, bias=True) - ntk(2, u)), k))[1],
        by_parity(shallow_eigenvalue(k))[1],
        "The bias adds k0(u), which supplies all of each of these: its rank is infinite.",
    )
    steps.checked(
        "limit of k^2 mu_k",
        sp.limit(k**2 * even, k, sp.oo),
        sp.limit(k**2 * odd, k, sp.oo),
        "The two parities agree in the limit.",
    )


def _limits(steps: Derivation) -> None:
    steps.section("Any fixed depth, as k grows")
    g = sp.Function("g")(phi)
    boundary = steps.defined(
        "B(phi)",
        g * sp.sin(k * phi) / k + g.diff(phi) * sp.cos(k * phi) / k**2,
        "The boundary term of two integrations by parts. The profile g is smooth on [0, pi].",
    )
    steps.checked(
        "g cos(k phi) - B'",
        g * sp.cos(k * phi) - boundary.diff(phi),
        -g.diff(phi, 2) * sp.cos(k * phi) / k**2,
        "What is left integrates to o(1/k^2), by the Riemann-Lebesgue lemma. So pi k^2 mu_k is "
        "(-1)^k g'(pi) - g'(0) + o(1).",
    )
    steps.computed(
        "(g'(0), -g'(pi))", sp.Tuple(*kinks("A")), "With a bias, by the induction in theory.arccos."
    )
    steps.checked(
        "A_2",
        decay_constant().subs(D, 2),
        sp.limit(k**2 * by_parity(shallow_eigenvalue(k, bias=True))[0], k, sp.oo),
        "At depth 2 this limit agrees with the closed form.",
    )
    for name in "AVBC":
        reason = f"Reading {name}: {READINGS[name]}."
        steps.computed("limit of k^2 mu_k", decay_constant(name), reason)
    steps.computed(
        "nu",
        composed_step_exponent(),
        f"Reading E: {READINGS['E']}. Each step halves the exponent at u = 1. From D = 3 on the "
        "profile has a cusp, so k^2 mu_k is unbounded.",
    )


def _counterexample(steps: Derivation) -> None:
    steps.section("The lower side fails at low frequencies")
    steps.computed("sum of all mu_k", trace(), "The kernel at u = 1, by Mercer's theorem.")
    steps.argued("trace", mu <= trace_bound(), "No eigenvalue is negative, and mu_(-k) = mu_k.")
    limit = sp.limit(trace_bound() / D**2, D, sp.oo)
    steps.replayed(
        "limit of that bound over D^2",
        limit,
        "The paper's mu_k >= c D^2/k^2, for one c > 0 at every depth, needs this to be positive.",
        follows=bool(limit > 0),
    )


@cache
def derive() -> Derivation:
    steps = Derivation("Eq. (1): the eigenvalues of the NTK on the circle")
    _shallow(steps)
    _limits(steps)
    _counterexample(steps)
    upper, lower = add_upper_bound(steps), add_lower_bound(steps)
    steps.constant("A_D, the limit of k^2 mu_k", decay_constant())
    steps.constant("C in mu_k <= C D^2/k^2", upper * k**2 / D**2)
    steps.constant("c in mu_k >= c min(1, D^2/k^2)", lower)
    return steps


if __name__ == "__main__":
    main(derive)
