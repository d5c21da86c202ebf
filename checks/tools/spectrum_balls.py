"""A kernel's eigenvalues as balls: proved from its formula, or estimated by floating point."""

from collections.abc import Sequence
from functools import lru_cache

import sympy as sp
from flint import arb

from checks.inputs.kernels import KernelFormula
from theory.endpoints.functions import Trait, having
from theory.endpoints.parity import parity_part
from theory.endpoints.regularity import require_analytic, without_kinks
from theory.harmonics.enclosures import MAX_BITS, cube_enclosures, sphere_enclosures
from theory.harmonics.formulas import multiplicity
from theory.symbols import u

_BITS_AT_A_BREAK = 300


def estimated(formula: KernelFormula, domain: str, dim: int, degrees: Sequence[int]) -> list[arb]:
    """The radius is a cautious estimate of the error, and no proof."""
    from numerics.spectra import cube_spectrum, sphere_spectrum  # imports torch

    found = (cube_spectrum if domain == "cube" else sphere_spectrum)(formula.kernel, dim, degrees)
    return list(map(arb, found.values.tolist(), found.errors.tolist()))


def enclosed(expression: sp.Expr, domain: str, dim: int, degrees: Sequence[int]) -> list[arb]:
    """Each ball is proved to hold its eigenvalue."""
    if domain == "cube":
        return cube_enclosures(expression, dim, degrees)
    found: dict[int, arb] = {}
    for parity in sorted({degree % 2 for degree in degrees}):
        wanted = [degree for degree in degrees if degree % 2 == parity]
        part = _polynomial_part(expression, parity)
        bits = most_bits(parity_part(expression, parity), dim, max(wanted))
        balls = sphere_enclosures(expression if part is None else part, dim, wanted, most_bits=bits)
        found |= zip(wanted, balls, strict=True)
    return [found[degree] for degree in degrees]


def most_bits(expression: sp.Expr, dim: int, degree: int) -> int:
    """The precision that is worth spending on a ball that still holds 0.

    At a kink or a jump the work grows as the square of the bits, while the eigenvalues fall only
    as a power, times the density there. Such a ball is a true zero, which no precision settles.
    """
    if not _has_break(expression):
        return MAX_BITS
    return _BITS_AT_A_BREAK + 4 * dim + int(multiplicity(dim, degree)).bit_length()


def _has_break(expression: sp.Expr) -> bool:
    return expression.has(*having(Trait.KINK | Trait.JUMP)) and _unbroken(expression) is None


@lru_cache(16)
def _unbroken(expression: sp.Expr) -> sp.Expr | None:
    """With abs, floor and so on put on their branch, if none changes it within (-1, 1)."""
    try:
        require_analytic(expression)
    except ValueError:
        return None
    return without_kinks(expression)


def _polynomial_part(expression: sp.Expr, parity: int) -> sp.Expr | None:
    """The even or odd part, where it is a polynomial made of one on each side of a break at 0.

    That of floor(u)**2 is 1/2, whose eigenvalues are exact zeros.
    """
    if not _has_break(expression):
        return None
    right, left = (_unbroken(expression.xreplace({u: side * (1 + u) / 2})) for side in (1, -1))
    if right is None or left is None or not (right.is_polynomial(u) and left.is_polynomial(u)):
        return None
    half = ((right + (-1) ** parity * left) / 2).xreplace({u: 2 * u - 1})
    return parity_part(half, parity) if parity_part(half, 1 - parity) == 0 else None
