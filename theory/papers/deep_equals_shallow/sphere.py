"""Bietti and Bach's Theorem 1: multiplicities, C(d, nu) and the decay law on any sphere."""

from functools import cache

import sympy as sp

from theory.decide import limit
from theory.derivation import Derivation, derivation
from theory.harmonics.formulas import decay_constant, multiplicity, power_eigenvalue, stirling
from theory.harmonics.laws import PROOF
from theory.symbols import d, k, u

nu = sp.Symbol("nu", positive=True)
K = sp.Symbol("K", integer=True, positive=True)
LAPLACIANS = sp.Symbol("m", integer=True, positive=True)  # how often it is applied
c_plus, c_minus = sp.symbols("c_plus c_minus", real=True)
HARMONICS_BELOW = multiplicity(d + 1, K - 1)  # of degree under K
SMOOTH_DECAY = k ** (-2 * LAPLACIANS)
FRACTIONAL = sp.floor(nu, evaluate=False) < nu


def ratio(first: sp.Expr, second: sp.Expr) -> sp.Expr:
    """Of two products of gamma functions, in lowest terms."""
    return sp.cancel(sp.gammasimp(sp.expand_func((first / second).rewrite(sp.gamma))))


def power_of(monomial: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    """The exponent of `variable` in a constant times a power of it."""
    return sp.expand(sp.powsimp(sp.expand(variable * monomial.diff(variable) / monomial)))


def multiplicity_growth() -> sp.Expr:
    """The leading term of N(d, k), for large k."""
    return stirling(multiplicity(d, k).subs(2 * k + d - 2, 2 * k), k)


@cache
def count_growth() -> sp.Expr:
    """The leading term of `HARMONICS_BELOW`, for large K."""
    simpler = 2 * sp.binomial(K + d - 3, d - 1)
    return limit(ratio(HARMONICS_BELOW, simpler), K, where=[K >= 3]) * stirling(simpler, K)


def amplitude(degree: sp.Expr | int = k) -> sp.Expr:
    """What the two endpoints' coefficients add up to at this degree."""
    gegenbauer = sp.gegenbauer(k, d / 2 - 1, u)
    return c_plus + (gegenbauer.subs(u, -u) / gegenbauer).subs(k, degree) * c_minus


@cache
def exponent(power: sp.Expr, dim: sp.Expr | int = d) -> sp.Expr:
    """The exponent of k, for the fractional power t**power."""
    return power_of(stirling(power_eigenvalue(d, nu, k), k), k).subs({nu: power, d: dim})


def law(size: sp.Expr, power: sp.Expr, dim: sp.Expr | int = d) -> sp.Expr:
    """The equivalent of mu_k along a parity on which the amplitude is `size`."""
    return size * decay_constant(dim, power) * k ** exponent(power, dim)


def _count_harmonics(steps: Derivation) -> None:
    steps.section("Counting harmonics")
    forms = sp.binomial(k + d - 1, d - 1)
    steps.cited("polynomials", forms, "homogeneous of degree k in d variables", "stars and bars")
    count = forms - forms.subs(k, k - 2)
    reason = "the Laplacian maps degree k onto degree k - 2"
    steps.cited("harmonic ones", count, reason, "the harmonic decomposition of polynomials")
    steps.checked("their ratio to N(d, k)", ratio(count, multiplicity(d, k)), 1, "gamma functions")
    steps.constant("N(d, k)", multiplicity(d, k))
    growth = multiplicity_growth()
    steps.constant("growth of N", steps.computed("leading term", growth, "Stirling, for large k"))

    below = HARMONICS_BELOW
    added = ratio(below.subs(K, K + 1), multiplicity(d, K)) - ratio(below, multiplicity(d, K))
    steps.checked("N(d+1, K) - N(d+1, K-1), over N(d, K)", added, 1, "so the sum telescopes")
    steps.checked(
        "degrees 0 and 1", 1 + multiplicity(d, 1), below.subs(K, 2).simplify(), "base case"
    )
    steps.constant("harmonics below degree K", below)
    steps.constant(
        "growth of their number", steps.computed("leading term", count_growth(), "Stirling")
    )


def _eigenvalue_of_a_power(steps: Derivation) -> sp.Expr:
    steps.section("One eigenvalue for each degree")
    a = (d - 3) / 2
    density = sp.gamma(d / 2) / (sp.sqrt(sp.pi) * sp.gamma(a + 1))
    polynomial = sp.Function("P_k")(u)
    integral = sp.Integral((1 - u) ** nu * polynomial * (1 - u**2) ** a, (u, -1, 1))
    reason = "a kernel, here (1 - u)^nu, multiplies every harmonic of degree k by one number"
    steps.cited("mu_k", density * integral, reason, "the Funk-Hecke theorem")

    steps.section("The eigenvalues of (1 - u)^nu")
    steps.uses(steps.part("One eigenvalue"))
    rodrigues = sp.gamma(a + 1) / (2**k * sp.gamma(k + a + 1))
    derivative = sp.Derivative((1 - u**2) ** (k + a), (u, k))
    steps.cited("P_k (1 - u^2)^((d-3)/2)", (-1) ** k * rodrigues * derivative, "Rodrigues' formula")

    rising = sp.gamma(k - nu) / sp.gamma(-nu)
    kth = rising * (1 - u) ** (nu - k)
    steps.checked("derivative 0", kth.subs(k, 0), (1 - u) ** nu, "base case")
    steps.checked("step", ratio(kth.diff(u), kth.subs(k, k + 1)), 1, "one more derivative")
    steps.computed("derivative k of (1 - u)^nu", kth, "by that induction")
    left = sp.Integral((1 - u) ** (nu + a) * (1 + u) ** (k + a), (u, -1, 1))
    reason = "k integrations by parts; the boundary terms vanish as (1 - u)^(nu + (d-1)/2)"
    steps.argued("mu_k", density * rodrigues * rising * left, reason)
    p, q = nu + a + 1, k + a + 1
    beta = 2 ** (p + q - 1) * sp.gamma(p) * sp.gamma(q) / sp.gamma(sp.expand(p + q))
    steps.cited("the integral", beta, "Euler's beta integral")
    value = steps.computed("mu_k", sp.powsimp(density * rodrigues * rising * beta), "substituted")
    steps.checked("mu_k", value, power_eigenvalue(d, nu, k), "the closed form used everywhere")
    return value


def _consequences(steps: Derivation) -> None:
    mu, other, factor = sp.symbols("mu_k mu'_k C", positive=True)
    steps.section("Smooth kernels")
    steps.uses(steps.part("One eigenvalue"))
    reason = "for every m, with C the largest value of the m-th Laplacian of the kernel"
    steps.argued("bound", mu <= factor * SMOOTH_DECAY, reason)
    steps.constant("exponent for a smooth kernel", power_of(SMOOTH_DECAY, k))

    steps.section("Signs")
    steps.uses(steps.part("One eigenvalue"))
    reason = "if no Taylor coefficient is negative, and the part of k's parity is no polynomial"
    steps.argued("sign", sp.Gt(mu, 0, evaluate=False), reason)

    steps.section("Inclusion of two RKHSs")
    steps.uses(steps.part("The law", "Signs"))
    reason = "for one C and every k: necessary and sufficient for the first to lie in the second"
    steps.argued("condition", mu <= factor * other, reason)

    steps.section("The aligned endpoint")
    steps.uses(steps.part("The law"))
    product = steps.checked(
        "product of the two parities' amplitudes",
        amplitude(2) * amplitude(1),
        c_plus**2 - c_minus**2,
        "a difference of squares",
    )
    steps.argued("for a positive definite kernel", product >= 0, "neither leading term is negative")


@derivation("Eigenvalue decay on the sphere, from the two endpoints", proof=PROOF)
def derive(steps: Derivation) -> None:
    _count_harmonics(steps)
    leading = stirling(_eigenvalue_of_a_power(steps), k)

    steps.section("The law")
    steps.uses(steps.part("The eigenvalues of"))
    steps.computed("leading term of mu_k", leading, "Stirling, for large k")
    steps.constant("exponent", steps.computed("exponent", exponent(nu), "read off"))
    constant = steps.checked("C(d, nu)", leading.subs(k, 1), decay_constant(d, nu), "read off")
    steps.constant("C(d, nu)", constant)
    steps.computed("P_k(-u)/P_k(u)", amplitude().coeff(c_minus), "so u = -1 counts with this sign")
    steps.constant("amplitude", amplitude())
    reason = "what the two singular terms leave is smoother, and decays faster"
    steps.argued("leading term of mu_k", law(amplitude(), nu), reason)
    _consequences(steps)
