"""The samples that kernel ridge regression needs on a parity: what is true of Proposition 6."""

from functools import cache

import sympy as sp

from theory.decide import decide
from theory.derivation import Derivation, derivation
from theory.proof.written import written_proof
from theory.symbols import d, epsilon, k, n, sigma

PROOF = written_proof(__file__)

M = sp.Symbol("M", integer=True, positive=True)  # the number of parities of order k
FEWEST_PARITIES = d**k / k**k  # binomial(d, k) is at least this


def _add_risk_floor(steps: Derivation) -> sp.Expr:
    a, x = sp.symbols("a x", positive=True)
    risk = steps.argued(
        "risk along one singular direction",
        (a * sp.sqrt(x) - 1) ** 2 / M + sigma**2 * a**2,
        "KRR is linear in y and blind to the order of the coordinates, so its risk on one parity "
        "is its mean risk on all M of that order. Let x be a squared singular value of their n by "
        "M table of values, and a the estimator's gain along it.",
    )
    (best,) = sp.solve(risk.diff(a), a)
    least = steps.computed("its minimum", sp.factor(risk.subs(a, best)), "A quadratic in a.")
    convex = sp.Gt(sp.factor(least.diff(x, 2)), 0, evaluate=False)
    steps.proved("convex in x", convex, "Differentiate twice.", decide(convex))
    return steps.cited(
        "least risk",
        M * least.subs(x, n),
        "Jensen's inequality over the M directions: the table's entries are +-1, so the mean of x "
        "is n.",
        name="Jensen's inequality",
    )


@cache
def risk_floor() -> sp.Expr:
    """Below the risk of KRR on a parity, for any kernel in u and any ridge fixed in advance."""
    return _add_risk_floor(Derivation("The risk on a parity"))


def rank_floor() -> sp.Expr:
    """Another floor, for any noise and any ridge: n samples leave M - n directions unseen."""
    return 1 - n / M


@cache
def samples_needed(floor: sp.Expr) -> sp.Expr:
    """The n at which a floor on the risk falls to epsilon**2."""
    (solution,) = sp.solve(floor - epsilon**2, n)
    return sp.factor_terms(sp.expand(solution))


def simple_bound() -> sp.Expr:
    """Below the samples needed for epsilon <= 1/2."""
    scaled = sp.cancel(samples_needed(risk_floor()) * epsilon**2)
    return scaled.subs({epsilon: sp.S.Half, M: FEWEST_PARITIES}) / epsilon**2


@derivation("The samples that a parity needs", proof=PROOF)
def derive(steps: Derivation) -> None:
    steps.section("The risk")
    noisy = _add_risk_floor(steps)
    noiseless = steps.argued(
        "least risk with no noise", rank_floor(), "At least M - n of the directions have x = 0."
    )
    steps.section("The samples")
    steps.uses(steps.part("The risk"))
    for name, floor in (("with noise", noisy), ("with or without", noiseless)):
        count = steps.computed(f"n {name}", samples_needed(floor), "Set the floor to epsilon^2.")
        steps.constant(f"least n, {name}", count.subs(M, sp.binomial(d, k)))
    steps.argued("parities", M >= FEWEST_PARITIES, "Each of binomial(d, k)'s k factors is >= d/k.")
    needed = samples_needed(noisy).subs(M, FEWEST_PARITIES)
    decision = decide(simple_bound() <= needed, where=[epsilon <= sp.S.Half])
    steps.proved("for epsilon <= 1/2", n >= simple_bound(), "With noise.", decision)
