"""Whether a typed kernel is positive definite, on a sphere or on the cube."""

import sympy as sp
from flint import arb

from checks.errors import InputError, refusals
from checks.inputs.kernels import KernelFormula
from theory.endpoints.positivity import has_nonnegative_taylor_series
from theory.endpoints.regularity import require_real
from theory.harmonics.definiteness import SCANNED, Definiteness, Laws, definiteness
from theory.harmonics.enclosures import MAX_BITS, WorkLimitError, cube_enclosures
from theory.harmonics.laws import decay_law

_GUARD_BITS = 100  # more would spend a minute on each eigenvalue that is exactly zero


def laws_if_any(expression: sp.Expr | None, dim: int) -> Laws | None:
    """The decay laws, or None for a formula outside the theorem, which still has a spectrum."""
    try:
        return None if expression is None else decay_law(expression, dim)
    except ValueError:
        return None


def scan_signs(
    formula: sp.Expr, domain: str, dim: int, balls: dict[int, arb], most_bits: int = MAX_BITS
) -> Definiteness:
    """Looks beyond the degrees that were asked for, which need not include a negative one."""
    negative = [degree for degree, ball in balls.items() if ball < 0]
    if domain == "cube":
        low = range(dim + 1 if dim <= 100 else SCANNED + 1)
        scanned = cube_enclosures(formula, dim, low)
        negative += [degree for degree, ball in zip(low, scanned, strict=True) if ball < 0]
        proved = len(low) > dim and all(ball >= 0 for ball in scanned)
        found = Definiteness(True) if proved else Definiteness(None, checked_to=low[-1])
    else:
        laws = laws_if_any(formula, dim)
        found = definiteness(formula, dim, laws, most_bits)
        negative += [] if found.negative_degree is None else [found.negative_degree]
    return Definiteness(False, min(negative)) if negative else found


@refusals()
def require_positive_definite(formula: KernelFormula, domain: str, dim: int) -> None:
    """Raises `InputError` for a kernel that is proved not to be positive definite, or not real."""
    if formula.expression is None:
        return  # floats will see its signs
    if domain != "cube":
        require_real(formula.expression)
    try:
        if has_nonnegative_taylor_series(formula.expression):
            return
        found = scan_signs(formula.expression, domain, dim, {}, _GUARD_BITS)
    except ValueError as error:
        if domain == "cube" and not isinstance(error, WorkLimitError):
            raise
        return  # floats can still integrate it, as with a logarithm at an end, and see its signs
    if found.positive is False:
        raise InputError(
            f"a kernel must be positive definite, and {formula.text[:60]!r} is not positive "
            f"definite: its eigenvalue is negative at {found.where_negative}"
        )
