"""Ridge regression learns the sawtooth from about 2^L random samples, with explicit constants."""

from functools import cache

import sympy as sp

from theory.bounds import Bound, at_most
from theory.decide import Decision, Domain, dominated
from theory.derivation import Derivation, DerivationError, derivation
from theory.papers.dichotomy import lemma1
from theory.papers.dichotomy.shrinkage import (
    K,
    a,
    assume_bracket,
    b,
    balance,
    fundamental_power,
    k_star,
    kappa,
    mu_0,
    shallow_constants,
)
from theory.papers.dichotomy.stated_rates import PAPERS_NOISE
from theory.proof.written import written_proof
from theory.symbols import D, L, epsilon, n, sigma, t

PROOF = written_proof(__file__)

m = sp.Symbol("m", positive=True)  # number of equal arcs
N = sp.Symbol("N", positive=True)  # a bound on the target's squared RKHS norm
UNIT_KERNEL = dict.fromkeys([a, b, mu_0, kappa], sp.S.One)


def sawtooth_norm() -> sp.Expr:
    """N for the sawtooth, whose slope is k*/pi in size and whose mean is 1/2."""
    return lemma1.harmonic(0) ** 2 / mu_0 + (k_star / sp.pi) ** 2 / a


def chosen_ridge() -> sp.Expr:
    """The ridge at which the penalty pays for the oscillation within one of m arcs."""
    return b * (2 * sp.pi / m) ** 2 / 4


@cache
def risk_terms() -> tuple[sp.Expr, sp.Expr, sp.Expr]:
    """Bias, variance, and the cost of a sample that leaves some arc short of points."""
    effective_dimension = 1 + 2 * sp.integrate(1 / (1 + chosen_ridge() * t**2 / b), (t, 0, sp.oo))
    unlucky = m * sp.exp(-n / (8 * m))
    return (
        4 * chosen_ridge() * N,
        5 * sigma**2 * effective_dimension / n,
        kappa * (N + sigma**2 / (n * chosen_ridge())) * unlucky,
    )


def split_bias(smooth: sp.Expr, rough: sp.Expr) -> sp.Expr:
    """The bias again, for a target in two parts.

    `smooth` is the sum of |c_k/mu_k|^2 over one, and `rough` the squared RKHS norm of the other.
    """
    return 2 * (4 * chosen_ridge()) ** 2 * smooth + 2 * risk_terms()[0].subs(N, rough)


@cache
def sawtooth_bias() -> sp.Expr:
    """Above the sawtooth's bias for m >= k*, from a split after harmonic m/k*."""
    harmonics = m / k_star
    each = lemma1.harmonic(0) ** 2 / mu_0**2 + fundamental_power() / a**2
    beyond = fundamental_power() / a * 3 / (2 * harmonics)
    return sp.factor(split_bias(each * k_star**4 * harmonics, beyond * k_star**2))


def ball_risk() -> sp.Expr:
    """The bound at its best m, to leading order in n: the worst risk over a ball of the RKHS."""
    bias, spread, _ = (term.subs(m, K) for term in risk_terms())
    return balance(bias, spread.diff(K) * K)[1]


@cache
def enough_arcs(bias: sp.Expr | None = None) -> sp.Expr:
    """The m at which a bound on the bias, by default that for any target, is epsilon^2/3."""
    coefficient, power = (risk_terms()[0] if bias is None else bias).as_coeff_exponent(m)
    return sp.expand_power_base((3 * coefficient / epsilon**2) ** (-1 / power))


@cache
def enough_samples() -> tuple[sp.Expr, sp.Expr]:
    """Sizes from which the variance, and then also the last term, are a third of epsilon^2."""
    for_noise = 3 * n * risk_terms()[1] / epsilon**2
    stake = kappa * (N + epsilon**2 * m / (15 * sp.pi**2 * b))  # since n >= 15 sigma^2 m/epsilon^2
    return for_noise, 8 * m * sp.log(3 * m * stake / epsilon**2)


def order_of_samples(bias: sp.Expr, logarithm: sp.Expr) -> sp.Expr:
    """`enough_samples` at enough arcs, without the kernel's constants. `suffices` checks it."""
    arcs = enough_arcs(bias).as_independent(epsilon, k_star, K, N, as_Add=False)[1]
    return sigma**2 * arcs / epsilon**2 + arcs * logarithm


def suffices(
    order: sp.Expr, bias: sp.Expr, norm: sp.Expr, target: dict[sp.Symbol, sp.Expr]
) -> Decision:
    """Whether the theorem's own n is at most of this order, for a target of this bias and norm.

    The arcs are rounded up. The kernel's constants only weigh positive terms, so at one depth they
    move neither size by more than a factor, and are set to 1.
    """
    arcs = enough_arcs(bias).as_independent(epsilon, k_star, K, N, as_Add=False)[1]
    size = sp.Add(*enough_samples()).subs({m: arcs + 1, N: norm}).subs(UNIT_KERNEL | target)
    large = [each >= 1 for each in order.free_symbols & {K, N}]
    return dominated(size, order, Domain([epsilon <= sp.S.Half, *large]))


def samples(noise: sp.Expr | int = sigma) -> Bound:
    """n_KRR(g_L) with the best ridge, under either embedding, for every epsilon <= 1/2."""
    order = order_of_samples(sawtooth_bias(), L - sp.log(epsilon))
    return at_most("n_KRR", order.subs({k_star: lemma1.fundamental(), sigma: noise}), [D])


def samples_by_norm() -> Bound:
    """n_KRR with the best ridge on any target of squared RKHS norm at most N, for N >= 1."""
    return at_most("n_KRR", order_of_samples(risk_terms()[0], sp.log(N / epsilon)), [D])


def certificate(depth: int, noise: sp.Expr | int, error: sp.Expr) -> tuple[int, sp.Expr]:
    """An n and a ridge for which the depth-2 kernel has mean squared error <= `error` on g_L.

    The bound is evaluated there, and the call raises if it does not hold.
    """
    values = shallow_constants() | {sigma: sp.S(noise), epsilon: sp.sqrt(error)}
    values[N] = sawtooth_norm().subs(values | {k_star: lemma1.fundamental(depth)})
    values[m] = _above(enough_arcs().subs(values))
    values[n] = max(_above(size.subs(values)) for size in enough_samples())
    if not sp.Add(*risk_terms()).subs(values) <= error:
        raise DerivationError(f"the bound must not exceed {error} at L = {depth}")
    return int(values[n]), chosen_ridge().subs(values)


def _above(value: sp.Expr) -> sp.Integer:
    return sp.Integer(int(value.n(60)) + 1)


def _bound_the_risk(steps: Derivation) -> None:
    mean_square, empirical, slope = sp.symbols("U U_n U_1", positive=True)
    steps.section("From the sample to the circle")
    assume_bracket(steps)
    steps.cited(
        "P(some arc is short)",
        m * sp.exp(-n / (8 * m)),
        "Cut the circle into m equal arcs. By Chernoff's bound, this is at least the chance that "
        "one has under half its share of the n points.",
        name="Chernoff's bound",
    )
    steps.argued(
        "",
        sp.Le(mean_square, 4 * empirical + (2 * sp.pi / m) ** 2 * slope),
        "If none is short, a function's mean square U is bounded by its mean square U_n on the "
        f"sample and the mean square U_1 of its slope ({PROOF}, step 1).",
    )
    steps.checked(
        "lambda",
        chosen_ridge(),
        sp.pi**2 * b / m**2,
        "U_1 is at most b times the squared RKHS norm, so at this ridge U is at most 4 times the "
        "penalised loss.",
    )
    steps.section("Bias and variance, for any target of squared norm at most N")
    steps.uses(steps.part("From the sample"))
    bias, spread, unlucky = risk_terms()
    steps.argued(
        "bias", bias, "The error of the noiseless fit has penalised loss at most lambda N (step 2)."
    )
    steps.checked(
        "variance",
        spread,
        5 * sigma**2 * (m + 1) / n,
        "The variance is at most 5 sigma^2/n times the sum of mu_k/(mu_k + lambda) (step 3). An "
        "integral bounds that sum by m + 1.",
    )
    steps.argued(
        "rest",
        unlucky,
        "With a short arc, crude bounds on both serve (step 4). The risk is at most the sum of "
        "the three.",
    )
    steps.argued(
        "bias, for a target in two parts",
        split_bias(*sp.symbols("M N_1", positive=True)),
        "M is the sum of |c_k/mu_k|^2 over one part, and N_1 the other's squared norm (step 2).",
    )
    for_noise, for_coverage = enough_samples()
    steps.checked(
        "variance",
        spread.subs(n, for_noise),
        epsilon**2 / 3,
        f"A third of the budget, from n = {for_noise} on.",
    )
    steps.argued("n", for_coverage, "From this n on, the rest is at most a third too (step 5).")
    steps.proved(
        "",
        samples_by_norm().relation,
        "Add the two sizes, at the m where the bias is the last third.",
        suffices(samples_by_norm().rate, bias, N, {}),
    )


def _solve_for_samples(steps: Derivation) -> None:
    steps.section("The sawtooth")
    steps.uses(steps.part("Bias and variance"), lemma1.derive())
    steps.computed(
        "N", sawtooth_norm(), "The norm is of order k*^2: that part of the paper is right."
    )
    bias = steps.argued("bias", sawtooth_bias(), "Split it after harmonic m/k* (step 5).")
    steps.checked(
        "bias",
        bias.subs(m, enough_arcs(bias)),
        epsilon**2 / 3,
        "At an m of order k*/epsilon^(2/3): the arcs needed grow as the root of the norm.",
    )
    steps.proved(
        "",
        samples().relation,
        "Add the two sizes at that m, with k* <= 2^L.",
        suffices(samples().rate, bias, sawtooth_norm(), {k_star: lemma1.fundamental()}),
    )


def _certify(steps: Derivation) -> None:
    steps.section("Numbers: D = 2, epsilon^2 = 1/50, and the paper's own noise sigma = 6L")
    steps.uses(steps.part("Bias and variance"))
    for symbol, value in shallow_constants().items():
        steps.computed(str(symbol), value, "From the closed form of the depth-2 spectrum.")
    error = sp.Rational(1, 50)
    for depth in (30, 50, 100):
        size, _ = certificate(depth, PAPERS_NOISE.subs(L, depth), error)
        share = (size * 2**2 * error / 4**depth).n(3)
        steps.computed(
            f"n/(4^L/(D epsilon)^2) at L = {depth}",
            share,
            f"The bound is evaluated: {size:.3g} random samples are enough.",
        )


@derivation(
    "An upper bound on the samples that ridge regression needs (random design)", proof=PROOF
)
def derive(steps: Derivation) -> None:
    for part in _bound_the_risk, _solve_for_samples, _certify:
        part(steps)
    steps.constant("order of n_KRR, at most", samples().rate)
