"""The eigenvalues of a kernel: from its formula, each to 1e-9 relative however small it is."""

import decimal
import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

import sympy as sp
from flint import arb

from checks.errors import InputError, refusals
from checks.inputs.coordinates import kernel_on_sphere
from checks.inputs.domains import checked_dimension
from checks.inputs.kernels import KernelFormula, Parameters
from checks.tools.definiteness import scan_signs
from checks.tools.spectrum_balls import enclosed, estimated, most_bits
from numerics.arguments import require_integer
from theory.endpoints.positivity import has_nonnegative_taylor_series
from theory.harmonics.definiteness import SCANNED, Definiteness
from theory.harmonics.formulas import multiplicity

MAX_DEGREE = 100_000
MAX_COUNT = 5_000
TOLERANCE = 1e-9
_MAX_FLOAT_DEGREE = 2_000  # past it rounding nearly always exceeds the tolerance
FLOATS, BALLS = "float64", "ball arithmetic"
_NOT_CERTIFIED = (
    "The kernel has no exact form, so nothing is certified: errors and signs are estimates from "
    "float64 samples, which can miss a narrow bump."
)


_Found = dict[int, tuple[arb, str]]  # by degree, a ball and its method


@dataclass(frozen=True)
class Eigenvalue:
    """The error is proved for ball arithmetic, and a cautious estimate for float64."""

    degree: int
    value: Decimal
    error: Decimal
    multiplicity: int
    method: str


@dataclass(frozen=True)
class SpectrumReport:
    """What `spectrum` returns. `expression` is the formula in SymPy, if the kernel has one."""

    kernel: str
    domain: str
    dim: int
    eigenvalues: list[Eigenvalue]
    definiteness: Definiteness
    expression: sp.Expr | None

    @property
    def warnings(self) -> list[str]:
        return [_NOT_CERTIFIED] * (self.expression is None) + [
            f"The eigenvalue of degree {item.degree} is known only to within {item.error}"
            + (", and may be exactly zero." if abs(item.value) <= item.error else ".")
            for item in self.eigenvalues
            if item.error > Decimal(TOLERANCE) * abs(item.value)
        ]

    def as_json(self) -> dict[str, Any]:
        eigenvalues = [
            {name: x if name == "degree" else str(x) for name, x in vars(item).items()}
            for item in self.eigenvalues
        ]
        return {
            "kernel": self.kernel,
            "domain": self.domain,
            "dim": self.dim,
            "eigenvalues": eigenvalues,
            "positive_definite": self.definiteness.positive,
            "negative_degree": self.definiteness.negative_degree,
            "warnings": self.warnings,
        }


def spectrum(
    kernel: Any,
    degrees: Iterable[int],
    *,
    domain: str = "sphere",
    dim: int | None = None,
    certified: bool = False,
    parameters: Parameters | None = None,
) -> SpectrumReport:
    """Eigenvalues for the uniform probability measure, in the order of `degrees`.

    Floats are kept where their error estimate meets `TOLERANCE`; the rest, or with `certified` all,
    are enclosed in balls. Floats sample the kernel and could miss a narrow bump, so they are used
    only for a kernel with no negative Taylor coefficient, which is sharpest at the endpoints.
    `kernel` is a formula, a `Kernel` or a callable. One with no exact form has floats alone.

    >>> (item,) = spectrum("u**2", [2], dim=3, certified=True).eigenvalues
    >>> round(float(item.value), 6), item.multiplicity
    (0.133333, 5)
    """
    dim = checked_dimension(domain, dim)
    wanted = _checked_degrees(degrees, domain, dim)
    formula = kernel_on_sphere(kernel, dim, parameters)
    if certified and formula.expression is None:
        raise InputError(
            f"to be certified a kernel must have an exact form, and {formula.text[:60]} has none: "
            "write it as a formula in u"
        )
    with refusals():
        if formula.expression is None:
            found, verdict = _without_formula(formula, domain, dim, wanted)
        else:
            found, verdict = _with_formula(formula, domain, dim, wanted, certified)
    count = math.comb if domain == "cube" else multiplicity
    eigenvalues = [
        Eigenvalue(k, *as_decimals(found[k][0]), int(count(dim, k)), found[k][1]) for k in wanted
    ]
    return SpectrumReport(formula.text, domain, dim, eigenvalues, verdict, formula.expression)


def _with_formula(
    formula: KernelFormula, domain: str, dim: int, degrees: list[int], certified: bool
) -> tuple[_Found, Definiteness]:
    expression = formula.expression
    monotone = has_nonnegative_taylor_series(expression)
    found = _from_floats(formula, domain, dim, degrees) if monotone and not certified else {}
    rest = sorted(set(degrees) - found.keys())
    balls = dict(zip(rest, enclosed(expression, domain, dim, rest) if rest else [], strict=True))
    found |= {degree: (ball, BALLS) for degree, ball in balls.items()}
    if monotone:
        return found, Definiteness(True)
    return found, scan_signs(expression, domain, dim, balls, most_bits(expression, dim, SCANNED))


def _without_formula(
    formula: KernelFormula, domain: str, dim: int, degrees: list[int]
) -> tuple[_Found, Definiteness]:
    last = min(SCANNED, dim) if domain == "cube" else SCANNED
    degrees = sorted({*degrees, *range(last + 1)})
    balls = dict(zip(degrees, estimated(formula, domain, dim, degrees), strict=True))
    negative = [degree for degree, ball in balls.items() if ball < 0]
    verdict = Definiteness(False, negative[0]) if negative else Definiteness(None, checked_to=last)
    return {degree: (ball, FLOATS) for degree, ball in balls.items()}, verdict


def describe(found: Definiteness) -> str:
    """A sentence on positive definiteness."""
    if found.positive:
        return "Positive definite (proved)."
    if found.positive is None:
        return f"No eigenvalue up to degree {found.checked_to} is negative; later ones may be."
    if found.negative_degree is None:
        return "Not positive definite: some eigenvalues of large degree are negative."
    return f"Not positive definite: the eigenvalue of degree {found.negative_degree} is negative."


def _checked_degrees(degrees: Iterable[int], domain: str, dim: int) -> list[int]:
    wanted = list(islice(degrees, MAX_COUNT + 1))
    if not 0 < len(wanted) <= MAX_COUNT:
        raise InputError(f"there must be between 1 and {MAX_COUNT:,} degrees, the limit")
    name = f"on the cube of dim {dim} a degree" if domain == "cube" else "a degree"
    for degree in wanted:
        require_integer(degree, name, 0, dim if domain == "cube" else MAX_DEGREE)
    return list(map(int, wanted))


def as_decimals(ball: arb) -> tuple[Decimal, Decimal]:
    """A value of 17 digits, and an error that covers both the ball and that rounding."""
    middle, radius, exponent = map(int, ball.mid_rad_10exp(20))
    if not middle and not radius:
        return Decimal(0), Decimal(0)
    with decimal.localcontext(
        prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN
    ) as exact:
        rounded, upward = exact.copy(), exact.copy()
        rounded.prec, upward.prec, upward.rounding = 17, 2, decimal.ROUND_UP
        value = rounded.create_decimal(middle)
        error = upward.plus(radius + abs(value - middle))
        return value.scaleb(exponent), error.scaleb(exponent)


def _from_floats(formula: KernelFormula, domain: str, dim: int, degrees: list[int]) -> _Found:
    degrees = [degree for degree in degrees if degree <= _MAX_FLOAT_DEGREE]
    try:
        balls = estimated(formula, domain, dim, degrees) if degrees else []
    except ValueError:  # the kernel overflows float64, which balls do not
        return {}
    return {
        degree: (ball, FLOATS)
        for degree, ball in zip(degrees, balls, strict=True)
        if 2 * ball.rad() <= TOLERANCE * ball.mid() and ball.is_finite()  # room to round it up
    }
