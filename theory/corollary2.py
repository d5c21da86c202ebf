"""Corollary 2, bandlimited targets: its proof replayed, and the rate that ridge really has."""

from functools import cache

import sympy as sp

from theory import eq1, prop1, ridge_upper, saturation
from theory.bounds import Bound, Decision, at_least, at_most
from theory.derivation import Derivation, main
from theory.shrinkage import A, K, a, mu_0, ridge, variance
from theory.symbols import D, epsilon, k, n, sigma, t, theta

N = sp.Symbol("N", positive=True)  # the squared RKHS norm of a target of mean square 1


def bernstein_slack() -> sp.Expr:
    """K^2 - k^2 for a frequency k inside the band, with K = k + t: never negative."""
    return sp.expand((K**2 - k**2).subs(K, k + t))


def stated_norm() -> Bound:
    return at_most(N, K**2 / D**2)


def norm_of_constant() -> Bound:
    """The constant 1 lies in every band, and its eigenvalue is at most the trace."""
    return at_least(N, 1 / (2 * eq1.trace_bound()))


def constant_breaks_norm() -> Decision:
    return norm_of_constant().contradicts(stated_norm())


def repaired_norm() -> sp.Expr:
    """Above N, up to an absolute constant: the greatest cost of a mode in the band."""
    return eq1.lower_constant() * prop1.greatest_cost().subs(k, K)


def classical_samples() -> Bound:
    """The classical bound: a bias of lambda N, and a variance of order 1/sqrt(lambda)."""
    spread = variance("ridge").subs(K, sp.sqrt(A / ridge)).subs(ridge, epsilon**2 / N)
    order = spread.as_independent(n, N, epsilon)[1]
    return at_most("risk", order, [D, sigma]).solve_for(n, epsilon**2, "n_KRR")


def band_norm() -> sp.Expr:
    """Above N at a fixed depth, where mu_k >= a/k^2."""
    return 1 / mu_0 + K**2 / a


def fixed_error_samples() -> sp.Expr:
    """Enough samples for tuned ridge, as a function of K: every other symbol is set to 1."""
    size = sp.Add(*ridge_upper.enough_samples()).subs(ridge_upper.m, ridge_upper.enough_arcs())
    size = size.subs(ridge_upper.N, band_norm())
    return size.subs(dict.fromkeys(size.free_symbols - {K}, 1))


def stated_samples() -> Bound:
    """The corollary's bound, with its constant allowed to depend on the noise."""
    return at_most("n_KRR", K**2 / (D * epsilon) ** 2, [sigma])


def counterexample() -> Decision:
    return saturation.samples().contradicts(stated_samples())


def curvature_gain() -> sp.Expr:
    """What a second derivative does to frequency k. It is never 0, so a trigonometric polynomial
    that is linear on an interval, and by analyticity has no curvature anywhere, is constant."""
    return sp.cos(k * theta).diff(theta, 2) / sp.cos(k * theta)


@cache
def derive() -> Derivation:
    steps = Derivation("Corollary 2: no gap for bandlimited targets")
    steps.section("The paper's proof, for a target of mean square 1")
    steps.computed(
        "f''/f at frequency k",
        curvature_gain(),
        "A network is linear on some interval, so the only bandlimited functions that one "
        "computes exactly are the constants. The hypothesis has content only if it is read as "
        "approximation.",
    )
    steps.replayed(
        "K^2 - k^2",
        bernstein_slack(),
        "Inside the band, K = k + t. So the sum of k^2 |c_k|^2 is at most K^2.",
        follows=bool(bernstein_slack().is_nonnegative),
    )
    steps.replayed(
        "the norm",
        stated_norm().relation,
        "This uses the false side of Proposition 1. For the constant 1, the contradiction is "
        f"{constant_breaks_norm()}.",
        follows=not constant_breaks_norm().proved,
    )
    steps.computed("order of N, at most", repaired_norm(), "By the true lower side of Eq. (1).")
    steps.cited(
        "",
        classical_samples().relation,
        "The classical bound on ridge regression: bias lambda N, and variance sigma^2/n times "
        "the effective dimension.",
    )
    for_one_target = at_most("n_KRR", stated_samples().rate, [D, sigma, N, K])
    steps.replayed(
        "the samples",
        stated_samples().relation,
        "The paper takes the classical bound to be N/epsilon^2, which leaves out the growth of "
        "the effective dimension.",
        follows=classical_samples().implies(for_one_target).proved,
    )
    steps.section("What is true with noise")
    steps.argued(
        "",
        saturation.samples().relation,
        f"For every non-zero target, the constant 1 included ({saturation.PROOF}). The "
        f"contradiction with the corollary is {counterexample()}.",
    )
    steps.constant(
        "exponent of epsilon, as printed", stated_samples().rate.as_coeff_exponent(epsilon)[1]
    )
    steps.constant(
        "exponent of epsilon, true", saturation.samples().rate.as_coeff_exponent(epsilon)[1]
    )
    return steps


if __name__ == "__main__":
    main(derive)
