"""Remark 5: the gap can be exponential while the target's dominant frequency is 1."""

from functools import cache

import sympy as sp

from theory import ridge_lower
from theory.derivation import Derivation, main
from theory.piecewise import PiecewiseLinear, fourier_coefficient, sawtooth

PROOF = ridge_lower.PROOF


def half_sawtooth(depth: int) -> PiecewiseLinear:
    """The paper's own network at z = theta/pi, in turns: teeth on one half, and 0 on the other."""
    return sawtooth(depth).compose(PiecewiseLinear.line(2))


def fast_coefficient(depth: int) -> sp.Expr:
    """|c_k| at the teeth's frequency k = 2^L."""
    return abs(fourier_coefficient(half_sawtooth(depth), 2**depth))


def slow_coefficient() -> sp.Expr:
    """The limit of |c_1| as L grows, when the teeth average out to a step of height 1/2."""
    z = sp.Symbol("z", real=True)
    return abs(sp.integrate(sp.exp(-2 * sp.pi * sp.I * z) / 2, (z, 0, sp.S.Half)))


@cache
def derive() -> Derivation:
    steps = Derivation('Remark 5: is the gap exponential "exactly when" the complexities decouple?')
    fast = steps.checked(
        "|c(2^L)|",
        fast_coefficient(6),
        fast_coefficient(3),
        "Take the sawtooth on half of the circle and 0 on the rest. At the teeth's frequency it "
        "has half of the sawtooth's coefficient, whatever L is.",
    )
    slow = steps.computed(
        "|c_1|, in the limit",
        slow_coefficient(),
        "The step between the halves is larger, so the dominant frequency is 1.",
    )
    steps.argued(
        "",
        ridge_lower.samples().relation,
        f"Yet the lower bound applies at k = 2^L, for mean squared errors under {fast**2 / 2} "
        f"({PROOF}). What decides the gap is the energy at high frequencies, not which frequency "
        "is dominant.",
    )
    steps.constant("|c_1| / |c(2^L)|", slow / fast)
    return steps


if __name__ == "__main__":
    main(derive)
