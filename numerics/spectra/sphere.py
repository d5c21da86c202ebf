"""Spectra on the sphere in any dimension, by quadrature against Gegenbauer polynomials."""

import math
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any

import numpy as np

from numerics.arguments import require_integer
from numerics.kernels import as_kernel
from numerics.spectra.circle import circle_spectrum
from numerics.spectra.panels import ORDER, panel_count, sample
from numerics.spectra.spectrum import EPSILON, Spectrum, checked_degrees, from_orthonormal

MAX_DIM = 10_000
MAX_DEGREE = 20_000


def sphere_spectrum(kernel: Any, dim: int, degrees: Iterable[int]) -> Spectrum:
    """mu_k, the mean of profile * P_k over the unit sphere of R^dim, for each k in `degrees`.

    Each degree's component is subtracted from the profile before the next is measured, so the
    rounding of a high-degree polynomial multiplies only the small remainder. The error is some
    1e-15 of the profile's size over sqrt(multiplicity): in high dimension, where mu_k is nearer
    1/multiplicity, only the first degrees are resolved. Time grows as the top degree squared.

    >>> from numerics import NTK
    >>> sphere_spectrum(NTK(1), 5, [1]).values.round(12).tolist()  # the linear kernel: 1/dim
    [0.2]
    """
    require_integer(dim, "dim", 2, MAX_DIM)
    if dim == 2:
        return circle_spectrum(kernel, degrees)
    dim, wanted = int(dim), checked_degrees(degrees, MAX_DEGREE)
    kernel = as_kernel(kernel).on_sphere(dim)
    total = int(wanted.max()) + 1
    panels = sample(kernel, panel_count(total + dim))
    density = (panels.weights * np.sin(panels.angles) ** (dim - 2)).ravel()
    root = np.sqrt(density / density.sum())
    remainder = root * panels.values.ravel()
    uncertainty = root * np.repeat(panels.uncertainty, ORDER)
    coefficients, errors, drift = np.empty(total), np.empty(total), 0.0
    polynomials = orthonormal(np.cos(panels.angles).ravel(), dim, root)
    for degree, polynomial in enumerate(islice(polynomials, total)):
        coefficients[degree] = (remainder * polynomial).sum()
        size = np.abs(polynomial)
        # The rounding of a node moves a polynomial by its degree, and the density by sqrt(dim).
        sensitivity = EPSILON * (2 * degree + math.sqrt(dim))
        errors[degree] = size @ uncertainty + sensitivity * (size @ np.abs(remainder)) + drift
        remainder -= coefficients[degree] * polynomial
        drift += EPSILON * (degree + 1) * abs(coefficients[degree])
    multiplicities = [harmonic_count(dim, degree) for degree in range(total)]
    return from_orthonormal(wanted, coefficients, errors, multiplicities, kernel.profile(0.0))


def harmonic_count(dim: int, degree: int) -> int:
    """N(dim, degree), the number of independent spherical harmonics of that degree."""
    if degree == 0:
        return 1
    return (2 * degree + dim - 2) * math.comb(degree + dim - 3, dim - 2) // degree


def gegenbauer(dim: int, degree: int, u: np.ndarray) -> np.ndarray:
    """P_degree(u) for the sphere of R^dim, with P(1) = 1; on the circle it is Chebyshev's."""
    require_integer(dim, "dim", 2, MAX_DIM)
    require_integer(degree, "degree", 0, MAX_DEGREE)
    u = np.asarray(u, dtype=np.float64)
    log_scale = -math.log(harmonic_count(dim, degree)) / 2
    if log_scale < math.log(np.finfo(np.float64).smallest_normal):
        raise ValueError(f"the degree must be lower: in dim {dim}, {degree} underflows float64")
    start = np.full_like(u, math.exp(log_scale))
    return next(islice(orthonormal(u, dim, start), degree, None))


def orthonormal(u: np.ndarray, dim: int, start: np.ndarray) -> Iterator[np.ndarray]:
    """start * sqrt(N(dim, k)) P_k(u) for k = 0, 1, ..., by the three-term recurrence."""
    previous, current, link = np.zeros_like(u), start, 0.0
    for k in count(1):
        yield current
        below, link = link, recurrence_link(dim, k)
        previous, current = current, (u * current - below * previous) / link


def recurrence_link(dim: int, k: int) -> float:
    """The mean of u times the orthonormal polynomials of degrees k and k - 1."""
    square = 1 / dim if k == 1 else k * (k + dim - 3) / ((2 * k + dim - 2) * (2 * k + dim - 4))
    return math.sqrt(square)
