"""The Taylor coefficients of a dot-product kernel: the limit of its spectrum, and their decay."""

from functools import cache

import sympy as sp

from theory.derivation import Derivation, derivation
from theory.endpoints.expansion import expand
from theory.endpoints.series import Window
from theory.harmonics.formulas import multiplicity, power_eigenvalue, stirling
from theory.papers.deep_equals_shallow import deep, sphere
from theory.papers.deep_equals_shallow.sphere import nu
from theory.symbols import d, k, t, u

BINOMIAL = sp.gamma(k - nu) / (sp.gamma(-nu) * sp.gamma(k + 1))  # of u^k in (1 - u)^nu
_DUPLICATED = 2 ** (d - 1) * sp.gamma(d / 2) ** 2 * sp.sqrt(d / 2) / sp.sqrt(sp.pi)
FOURFOLD = 1 - sp.sqrt(1 - u**4)  # a kernel that is singular at u = i and u = -i too


def law() -> sp.Expr:
    """The leading term of b_k, the coefficient of u^k."""
    return sphere.amplitude() * stirling(BINOMIAL, k)


def _mass() -> sp.Expr:
    return multiplicity(d, k) * power_eigenvalue(d, nu, k)


@cache
def limit_in_high_dimension() -> sp.Expr:
    """Of N(d, k) mu_k, for (1 - u)**nu."""
    large = stirling(_mass().subs(2 * k + d - 2, d), d).subs(sp.gamma(d), _DUPLICATED)
    return sp.gammasimp(sp.powsimp(sp.expand_power_base(large)))


def even_coefficient() -> sp.Expr:
    """Of u**k in (1 - u**2)**nu, for even k."""
    return BINOMIAL.subs(k, k / 2)


def lemma8_constant() -> sp.Expr:
    """`even_coefficient` over 2**k Gamma((k + 1)/2) Gamma(k/2 - nu)/k!."""
    half = sp.gamma((k + 1) / 2)
    factorial = 2**k * half * sp.gamma(k / 2 + 1) / sp.sqrt(sp.pi)  # by the duplication formula
    return even_coefficient() * factorial / (2**k * half * sp.gamma(k / 2 - nu))


@cache
def fourfold_series(end: int) -> sp.Expr:
    return expand(FOURFOLD, end, Window(6)).to_sympy()


def fourfold_amplitude() -> sp.Expr:
    """c_1 + c_-1, at nu = 1/2."""
    return sp.Add(*(fourfold_series(end).coeff(sp.sqrt(t)) for end in (1, -1)))


def skips_every_other_even_degree(kernel: sp.Expr) -> bool:
    """Turning u by a right angle multiplies b_k by i**k, so only multiples of 4 can stay."""
    return sp.expand(kernel.subs(u, sp.I * u) - kernel) == 0


@derivation("Taylor coefficients from the endpoints", proof=sphere.PROOF)
def derive(steps: Derivation) -> None:
    steps.section("For (1 - u)^nu")
    steps.uses(sphere.derive().part("The eigenvalues of"))
    steps.cited("b_k", BINOMIAL, "the binomial series")
    steps.computed("N(d, k) mu_k", _mass(), "exact")
    reason = "Legendre's duplication formula, and Stirling"
    steps.cited("leading term of Gamma(d)", _DUPLICATED, reason)
    reason = "so b_k is recovered from mu_k"
    steps.checked("its limit for large d", limit_in_high_dimension(), BINOMIAL, reason)
    leading = steps.computed("leading term of b_k", stirling(BINOMIAL, k), "Stirling, for large k")
    exponent = steps.constant("exponent", sphere.power_of(leading, k))

    steps.section("For (1 - u^2)^nu")
    steps.cited("b_k, even k", even_coefficient(), "the binomial series")
    steps.cited("C_nu", lemma8_constant(), "free of k", "Legendre's duplication formula")

    steps.section("A counterexample to Corollary 9")
    reason = "its series has no negative term, and converges on [-1, 1]"
    steps.cited("kernel", FOURFOLD, reason, "the binomial series")
    for end, place in (1, "1 - t"), (-1, "-1 + t"):
        steps.computed(
            f"at u = {place}", fourfold_series(end), "first terms of a convergent series"
        )
    steps.computed(
        "c_1 + c_-1", fourfold_amplitude(), "not 0, so no large even k should have b_k = 0"
    )
    skips = skips_every_other_even_degree(FOURFOLD)
    steps.checked("b_2 = b_6 = b_10 = ... = 0", skips, True, "the kernel is the same at u and i u")

    steps.section("For a kernel whose Taylor series converges absolutely on [-1, 1]")
    reason = "each power's weights N(d, k) mu_k sum to 1, and gather at its own degree"
    steps.argued("limit of N(d, k) mu_k for large d", sp.Symbol("b_k", real=True), reason)

    steps.section("For a kernel that is analytic on the closed unit disc, but for u = 1 and u = -1")
    steps.uses(steps.part("For (1 - u)"))
    steps.cited(
        "leading term of b_k",
        law(),
        "given a continuation a little past the disc, on which the two expansions still hold",
        name="Flajolet and Odlyzko's transfer theorem",
    )
    steps.constant("b_k", law())
    for name in ("RF", "NTK"):
        ends = deep.endpoints(name)
        steps.uses(deep.derive().part(f"{name} kernel"))
        steps.cited(
            f"nu for the {name} kernel",
            ends.nu,
            "the ReLU kernels have that continuation, with their expansions",
            name="Chen and Xu's continuation of the ReLU kernels",
        )
        steps.constant(f"exponent for the {name} kernel", exponent.subs(nu, ends.nu))
