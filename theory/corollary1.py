"""Corollary 1, the sawtooth: where 4^L and 144 L^4 come from, and why the truth is 2^L."""

from functools import cache

import sympy as sp

from theory import ridge_lower, ridge_rate, ridge_upper, theorem2, theorem4
from theory.bounds import Bound, Decision, at_least, at_most
from theory.derivation import Derivation, main
from theory.shrinkage import k_star
from theory.symbols import D, L, R, epsilon, sigma, w
from theory.theorem2 import PAPERS_NOISE


def stated_samples() -> Bound:
    """The kernel's side, as the paper derives it."""
    return theorem4.stated_samples().substitute(theorem4.sawtooth())


def floor() -> Bound:
    """The network's side: Theorem 2's upper bound at w = 2 and R = 6L."""
    return theorem2.sample_floor().substitute(theorem4.sawtooth())


def fixed_error_floor() -> Bound:
    """The floor as the paper divides by it: at a fixed error, its logarithm is that of L."""
    return at_most("n_minimax", L**4 * sp.log(L), [epsilon])


def stated_ratio() -> Bound:
    return at_least("n_KRR", 4**L / D**2, [epsilon]) / fixed_error_floor()


def counterexample(noise: sp.Expr | int = PAPERS_NOISE) -> Decision:
    """Whether the upper bound contradicts the corollary, with D and epsilon held fixed."""
    upper = ridge_upper.samples(noise).substitute(theorem4.FIXED_ERROR)
    return upper.contradicts(stated_samples().substitute(theorem4.FIXED_ERROR))


def true_ratio() -> Bound:
    """The gap that does hold at the paper's noise level, at a fixed small error."""
    lower = ridge_lower.noisy_samples().substitute({sigma: PAPERS_NOISE})
    order = lower.rate.as_independent(L, as_Add=False)[1]
    return at_least(lower.quantity, order, [D, epsilon]) / fixed_error_floor()


def base(size: sp.Expr) -> sp.Expr:
    """The factor by which a sample size grows with each layer, in the limit."""
    return sp.limit(size.subs(L, L + 1) / size, L, sp.oo)


def last_depth_met(error: float, kernel_depth: int) -> int:
    """The largest L at which tuned ridge with sigma = 6L still needs 4^L/(D epsilon)^2 samples."""
    per_period = float(ridge_rate.samples_per_period(error))
    needed = per_period * PAPERS_NOISE**2 * 2**L
    printed = 4**L / (kernel_depth**2 * error)
    is_met = sp.lambdify(L, needed >= printed, "math")
    return max(filter(is_met, range(1, 200)))


def _replay(steps: Derivation) -> None:
    steps.section("The paper's proof")
    values = theorem4.sawtooth()
    for symbol in k_star, theorem4.delta, theorem4.F:
        steps.computed(str(symbol), values[symbol], "From Lemma 1, with z = theta/(2 pi).")
    printed = at_least("n_KRR", 4**L / (D * epsilon) ** 2)
    steps.replayed(
        "granting G3",
        stated_samples().relation,
        "Substitute into step G3 of Theorem 4. The substitution is right, but G3 is false.",
        follows=stated_samples().implies(printed).proved,
    )
    both_sides = at_most("n_KRR", printed.rate)
    steps.replayed(
        "Theta",
        both_sides.relation,
        "The proof calls this order exact, but has only a lower bound.",
        follows=stated_samples().implies(both_sides).proved,
    )
    steps.checked(
        "L^2 w^2 R^2",
        (L**2 * w**2 * R**2).subs(values),
        144 * L**4,
        "The sawtooth has width 2 and norm 6L.",
    )
    steps.replayed(
        "the floor",
        floor().relation,
        "Theorem 2's upper bound, solved for n. At a fixed error its logarithm is that of L.",
        follows=floor().implies(fixed_error_floor()).proved,
    )
    quotient = stated_samples() / floor()
    steps.replayed(
        "the ratio",
        stated_ratio().relation,
        "The quotient of the two.",
        follows=quotient.implies(stated_ratio()).proved,
    )


def _correct(steps: Derivation) -> None:
    steps.section("What is true, for tuned ridge at a fixed error")
    for label, noise in ("no noise", 0), ("sigma = 6L", PAPERS_NOISE):
        steps.argued(
            label,
            ridge_upper.samples(noise).relation,
            f"By {ridge_upper.PROOF}. The contradiction with the corollary is "
            f"{counterexample(noise)}.",
        )
    steps.argued("any noise", ridge_lower.samples().relation, f"By {ridge_lower.PROOF}.")
    steps.checked(
        "growth per layer",
        base(ridge_upper.samples(PAPERS_NOISE).rate),
        base(ridge_lower.samples().rate),
        "The two bounds grow alike.",
    )
    steps.computed("", true_ratio().relation, "The gap at sigma = 6L is still exponential.")
    steps.computed(
        "last L that meets the printed bound",
        last_depth_met(0.02, 4),
        "With c = 1, D = 4, epsilon^2 = 0.02 and sigma = 6L, by the sharp rate. So no experiment "
        "at the paper's noise level could show the failure.",
    )


@cache
def derive() -> Derivation:
    steps = Derivation("Corollary 1: the samples needed for the sawtooth")
    _replay(steps)
    _correct(steps)
    steps.constant("growth per layer, as printed", base(stated_samples().rate))
    steps.constant("growth per layer, true", base(ridge_lower.samples().rate))
    steps.constant("the paper's ratio", stated_ratio().rate)
    steps.constant("the true ratio, at least", true_ratio().rate)
    return steps


if __name__ == "__main__":
    main(derive)
