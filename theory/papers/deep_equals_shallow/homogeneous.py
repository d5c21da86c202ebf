"""Two-layer random-feature kernels of the activations max(0, x)^s: their decay and their parity."""

import sympy as sp

from theory.derivation import Derivation, derivation
from theory.papers.deep_equals_shallow import shallow, sphere
from theory.proof.written import written_proof
from theory.symbols import t

PROOF = written_proof(__file__)

s = sp.Symbol("s", integer=True, nonnegative=True)


def singular_power() -> sp.Expr:
    """Each integration adds one to that of k0."""
    return shallow.first_root(1).as_coeff_exponent(t)[1] + s


def amplitude(parity: sp.Expr) -> sp.Expr:
    """c_1 +- c_-1, up to a positive factor. An integration in u turns the sign of c_1 alone."""
    plus, minus = (shallow.first_root(end).as_coeff_exponent(t)[0] for end in (1, -1))
    return sp.factor(sp.powsimp((-1) ** s * plus + (-1) ** parity * minus))


@derivation("Kernels of homogeneous activations", proof=PROOF)
def derive(steps: Derivation) -> None:
    steps.section("For a whole s")
    steps.uses(shallow.derive().part("k0: series"), sphere.derive().part("The law"))
    power = steps.argued("nu", singular_power(), "the kernel is k0 integrated s times")
    steps.constant("exponent", steps.computed("exponent", sphere.exponent(power), "Theorem 1"))
    steps.computed("amplitude at k = s + 1", amplitude(s + 1), "it is not zero")
    steps.checked("amplitude at k = s", amplitude(s), 0, "the two ends cancel")
    steps.argued("mu_k for k = s + 2, s + 4, ...", 0, "that part of the kernel is a polynomial")
