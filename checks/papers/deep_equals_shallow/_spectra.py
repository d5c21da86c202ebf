"""Floating-point measurements of typed kernels, to set against their derived laws."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.inputs.kernels import parse_kernel
from numerics.spectra import Spectrum, sphere_spectrum
from theory.harmonics.definiteness import signs
from theory.harmonics.laws import ParityLaw, asymptotic_eigenvalue, decay_law
from theory.papers.deep_equals_shallow import sphere
from theory.symbols import d, k

TOP = 300
_DEGREES = np.array([60, 90, 134, 200, TOP])
SLOPE_TOLERANCE = 0.01
DIMS = st.integers(2, 4)  # in higher dimension the eigenvalues near TOP are below rounding
PARITIES = st.integers(0, 1)
CALLS = {"RF": "nngp", "NTK": "ntk"}  # how a formula names each kernel

# Each maps [-1, 1] into itself and is 1 at u = 1, so that k0 and k1 can be applied to it.
_ATOMS = ("u", "u**2", "k0(u)", "k1(u)", "ntk(2)/2", "ntk(3)/3", "exp(-sqrt(1-u))", "exp(u-1)")
_PAIRS = ("({} + {})/2", "({})*({})")
_OUTER = ("{}", "k0({})", "k1({})", "exp({})")
COMPOSITIONS = st.builds(
    lambda outer, pair, first, second: outer.format(pair.format(first, second)),
    *map(st.sampled_from, (_OUTER, _PAIRS, _ATOMS, _ATOMS)),
)


@cache
def measured_spectrum(text: str, dim: int) -> Spectrum:
    return sphere_spectrum(parse_kernel(text).kernel, dim, range(TOP + 2))


def eigenvalues(text: str, dim: int, degrees: Iterable[int]) -> np.ndarray:
    return sphere_spectrum(parse_kernel(text).kernel, dim, degrees).values


def exact_law(text: str, dim: int, parity: int = 0) -> ParityLaw:
    return decay_law(parse_kernel(text).expression, dim)[parity]


def _shifted(degree: int, dim: int) -> float:
    """In this variable the law has no correction of order 1/k."""
    return degree + dim / 2 - 1


def measured_exponent(text: str, dim: int, parity: int) -> float:
    low, high = TOP // 2 + parity, TOP + parity
    values = measured_spectrum(text, dim).values
    return math.log(values[high] / values[low]) / math.log(_shifted(high, dim) / _shifted(low, dim))


def measure_slope(
    evidence: Evidence,
    text: str,
    parity: int,
    name: str = "exponent",
    dim: int = 3,
    at: dict[sp.Symbol, sp.Expr | int] | None = None,
) -> None:
    """Extrapolates the slope of a spectrum to large degrees. `at` defaults to d = dim."""
    degrees, spectrum = _DEGREES + parity, measured_spectrum(text, dim)
    evidence.exponent(
        [_shifted(degree, dim) for degree in degrees],
        spectrum.values[degrees],
        f"The slope of the {('even', 'odd')[parity]} eigenvalues of {text} on S^{dim - 1}",
        name=name,
        power=2,
        errors=spectrum.errors[degrees],
        at=at or {d: dim},
    )


def measure_constant(evidence: Evidence, text: str, power: sp.Expr) -> None:
    """Extrapolates mu_k/k**(1 - d - 2 nu) along even degrees on the 2-sphere, at nu = `power`."""
    sizes, spectrum = np.array([_shifted(x, 3) for x in _DEGREES]), measured_spectrum(text, 3)
    scale = sizes ** float(sphere.exponent(power, 3))
    evidence.tends_to(
        list(sizes),
        spectrum.values[_DEGREES] / scale,
        f"The even eigenvalues of {text} on S^2, over that power of k",
        power=2,
        errors=spectrum.errors[_DEGREES] / scale,
        at={d: 3, sphere.nu: power},
    )


def measure_term(
    evidence: Evidence, text: str, power: float, *, end: int = 1, gap: float = 1 / 2, **options: Any
) -> None:
    """The limit of `text`/t**power at a distance t from `end`. The next power is `gap` higher."""
    distances = np.geomspace(1e-2, 1e-4, 5)
    angles = np.arccos(end * (1 - distances))
    evidence.tends_to(
        list(1 / distances),
        parse_kernel(text).kernel.profile(angles) / distances**power,
        f"{text} over t^{power:g}, at a distance t from u = {end}",
        power=gap,
        errors=1e-14 / distances ** max(power, 1),  # terms of size 1 cancel, and 1 - t is rounded
        **options,
    )


def enclosed_sign(text: str, degree: int) -> int | None:
    """The sign of one eigenvalue on the 2-sphere, from an enclosure of it."""
    return signs(parse_kernel(text).expression, 3, [degree])[0]


def polynomial_rank(rng: np.random.Generator, dim: int, degree: int) -> int:
    """The dimension of the polynomials of at most this degree on the sphere, as a Gram rank."""
    if degree < 0:
        return 0
    points = rng.standard_normal((3 * math.comb(dim + degree, degree), dim))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    return int(np.linalg.matrix_rank((1 + points @ points.T) ** degree, hermitian=True))


def vanishing_degrees(text: str, dim: int, below: int = 40) -> list[int]:
    """The degrees whose eigenvalue is within its error estimate of zero."""
    spectrum = measured_spectrum(text, dim)
    return np.flatnonzero(abs(spectrum.values[:below]) <= spectrum.errors[:below]).tolist()


def follows(law: sp.Expr, text: str, dim: int, parity: int) -> bool:
    """Whether a law in d and k gives the eigenvalue near TOP, within the next term's 1%."""
    predicted = float(law.subs({d: dim, k: _shifted(TOP + parity, dim)}))
    return math.isclose(measured_spectrum(text, dim).values[TOP + parity], predicted, rel_tol=0.01)


def follows_its_derived_law(text: str, dim: int) -> bool:
    """For any formula, where the next power may be so close that no degree in reach is asymptotic.

    So the measurement is set against the law with its next terms, and that sum against the bare
    law at a degree of 1e12. The series stop at least t**(5/4) past their first fractional power,
    which leaves a relative error of order TOP**-2.5, or 1e-6; the tolerance is 100 times that.
    """
    formula, spectrum = parse_kernel(text).expression, measured_spectrum(text, dim)
    scale = abs(spectrum.values[TOP:]).max()
    for parity, law in enumerate(decay_law(formula, dim)):
        degree, far = TOP + parity, 10**12 + parity
        gap = abs(spectrum.values[degree] - asymptotic_eigenvalue(formula, dim, degree))
        leading = 0 if law.constant is None else float(law.constant) * far ** float(law.exponent)
        if gap > 1e-4 * scale + spectrum.errors[degree]:
            return False
        if not math.isclose(
            asymptotic_eigenvalue(formula, dim, far), leading, rel_tol=1e-4, abs_tol=1e-100
        ):
            return False
    return True
