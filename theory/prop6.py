"""Proposition 6 replayed: the parity's cost to the kernel, and the network that computes it."""

from functools import cache
from itertools import product

import sympy as sp

from theory import hypercube, parity
from theory.bounds import Bound, at_least, at_most
from theory.derivation import Derivation, main
from theory.symbols import D, d, epsilon, k, n, sigma


def stated_bound() -> Bound:
    """The proposition's bound, for a fixed order, noise level and kernel depth."""
    return at_least("n_KRR", d**k / epsilon**2, depends_on=[k, sigma, D])


def squared_norm() -> Bound:
    """The parity's squared RKHS norm, from the upper bound on its eigenvalue."""
    eigenvalue = at_most("mu", d**-k, depends_on=[k, D])
    return at_least("norm^2", 1 / eigenvalue.quantity).using(eigenvalue)


def ball_risk() -> Bound:
    """Step G2 at that norm. Its constant depends on the noise and the spectrum, and so on d."""
    norm = squared_norm()
    return at_least("worst risk", norm.quantity / n, depends_on=[sigma, d, D]).using(norm)


def ball_bounds_target() -> bool:
    """Whether the worst risk over a ball bounds the risk on one member from below."""
    worst = ball_risk().quantity
    return at_most("risk", worst).implies(at_least("risk", worst)).proved


def proved_bound() -> Bound:
    """What the proof would give if that step were granted."""
    return ball_risk().solve_for(n, epsilon**2, "n_KRR")


def true_bound() -> Bound:
    """The parity bound, whose constant is absolute."""
    return at_least("n_KRR", parity.simple_bound())


def gate_is_exact() -> bool:
    """Whether two ReLUs multiply two signs."""
    pairs = product((-1, 1), repeat=2)
    return all(max(a + b, 0) + max(-a - b, 0) - 1 == a * b for a, b in pairs)


def tree_depth() -> sp.Expr:
    """Each layer of gates halves the inputs, which are padded with ones to a power of 2."""
    layers = sp.Dummy(real=True)
    (one_left,) = sp.solve(k / 2**layers - 1, layers)
    return sp.ceiling(one_left)


def tree_neurons(depth: sp.Expr) -> sp.Expr:
    """Two ReLUs for each gate."""
    level = sp.Dummy(integer=True)
    return sp.summation(2 * 2**level, (level, 0, depth - 1))


def _kernel(steps: Derivation) -> None:
    steps.section("The kernel: the paper's proof")
    sides = hypercube.eigenvalue_floor() * d**k, hypercube.eigenvalue_ceiling() * d**k
    steps.replayed(
        "range of d^k mu",
        sp.Tuple(*sides),
        "The eigenvalue is of the order of d^-k, with constants that depend on k and D: see "
        "theory.hypercube.",
        follows=all(side.is_positive and not side.has(d) for side in sides),
    )
    steps.computed("norm", squared_norm().relation, "The squared RKHS norm is 1/mu.")
    steps.defined(
        "step G2",
        ball_risk().relation,
        "Granted here, though it is false in general: see theory.theorem4.",
    )
    steps.replayed(
        "on the parity",
        at_least("risk", ball_risk().rate, ball_risk().depends_on).relation,
        "The worst risk over the ball is taken for the risk on the parity, which is at most that.",
        follows=ball_bounds_target(),
    )
    steps.computed("solved for n", proved_bound().relation, "Set the risk to epsilon^2.")
    decision = proved_bound().implies(stated_bound())
    steps.replayed(
        "as stated",
        stated_bound().relation,
        f"The growth in d needs a constant free of d ({decision}).",
        follows=decision.proved,
    )
    steps.section("The kernel: a proof that works")
    steps.computed("parity bound", true_bound().relation, "See theory.parity.")
    steps.replayed(
        "as stated",
        stated_bound().relation,
        "For a fixed k and noise sigma > 0, the parity bound gives the proposition.",
        follows=true_bound().implies(stated_bound()).proved,
    )


@cache
def derive() -> Derivation:
    steps = Derivation("Proposition 6: the parity on the hypercube")
    _kernel(steps)
    steps.section("The network")
    steps.checked(
        "ab = relu(a + b) + relu(-a - b) - 1",
        gate_is_exact(),
        True,
        "On all four pairs of signs, so the paper's approximate square is not needed.",
    )
    depth = steps.computed("depth", tree_depth(), "A balanced tree of these gates.")
    steps.computed("neurons", tree_neurons(depth), "Fewer than 4k.")
    steps.constant("least n_KRR", true_bound().rate)
    steps.constant("depth", depth)
    steps.constant("neurons", tree_neurons(depth))
    return steps


if __name__ == "__main__":
    main(derive)
