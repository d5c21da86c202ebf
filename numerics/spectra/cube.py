"""Spectra on the corners of the cube, scaled to the unit sphere."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from numerics.arguments import require_integer
from numerics.kernels import as_kernel
from numerics.kernels.tiles import cube_angles
from numerics.spectra.panels import panel_count, sample
from numerics.spectra.spectrum import EPSILON, Spectrum, checked_degrees, from_orthonormal

MAX_DIM = 1000


def cube_spectrum(kernel: Any, dim: int, degrees: Iterable[int]) -> Spectrum:
    """The eigenvalue of the parities of order k on {-1, 1}^dim / sqrt(dim), for k in `degrees`.

    It is a sum over Hamming distances with Krawtchouk weights, which are found in exact integers.
    The only error is the profile's rounding, magnified by the sum's cancellation: as on the
    sphere, some 1e-15 of the profile's size over sqrt(multiplicity).

    >>> from numerics import NTK
    >>> cube_spectrum(NTK(1), 4, [1]).values.round(12).tolist()  # the linear kernel: 1/dim
    [0.25]
    """
    require_integer(dim, "dim", 1, MAX_DIM)
    dim, wanted = int(dim), checked_degrees(degrees, dim)
    kernel = as_kernel(kernel).on_sphere(dim)
    total = int(wanted.max()) + 1
    angles = cube_angles(dim).numpy()
    values = kernel.profile(angles)
    # The formula's own noise, and what the rounding of an angle does, notably at a kink.
    uncertainty = np.median(sample(kernel, panel_count(0)).uncertainty) + 4 * EPSILON * abs(values)
    for nudge in (1 - 2 * EPSILON, 1 + 2 * EPSILON):
        uncertainty += np.abs(kernel.profile(angles * nudge) - values)
    multiplicities = [math.comb(dim, degree) for degree in range(total)]
    weights = krawtchouk(dim, total) * np.sqrt(np.array(multiplicities, dtype=float))[:, None]
    coefficients = np.array([math.fsum(row) for row in weights * values])
    errors = np.abs(weights) @ uncertainty
    return from_orthonormal(wanted, coefficients, errors, multiplicities, values[0])


def krawtchouk(dim: int, total: int) -> np.ndarray:
    """Row k < total holds the coefficients of (1 - z)^k (1 + z)^(dim - k) / 2^dim."""
    slope = np.array([dim - 2 * k for k in range(total)], dtype=object)
    previous, current = 0 * slope, 0 * slope + 1
    weights = np.empty((total, dim + 1))
    for distance in range(dim + 1):
        weights[:, distance] = current
        following = (slope * current - (dim - distance + 1) * previous) // (distance + 1)
        previous, current = current, following
    return np.ldexp(weights, -dim)
