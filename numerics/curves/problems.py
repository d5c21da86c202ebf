"""A kernel and a target on the circle, a sphere or the cube, ready to predict and to measure."""

import math
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from numerics.curves.measured import Sampler, circle_sampler, cube_sampler, sphere_sampler
from numerics.curves.predicted import Modes
from numerics.kernels import AngleKernel, Kernel
from numerics.spectra import Spectrum, circle_spectrum, cube_spectrum, sphere_spectrum
from numerics.spectra.sphere import harmonic_count
from numerics.targets import CircleTarget, Parity

# Degrees are kept until they hold this many modes a sample. The rest are far too weak to be
# learned, and enter as the tail.
_MODES_PER_SAMPLE = 32
_MAX_FREQUENCIES = 2**21
# Up to this dimension every degree of the cube is kept, since floats resolve them all.
_RESOLVED_CUBE = 40
# Eigenvalues within this factor of each other, in logarithm, are pooled.
_POOL_WIDTH = 1e-3


class Problem(NamedTuple):
    modes: Modes
    sampler: Sampler


def on_circle(kernel: Kernel, target: CircleTarget, most: int) -> Problem:
    """The problem for sample sizes up to `most`."""
    size = min(_MODES_PER_SAMPLE * most // 2, _MAX_FREQUENCIES) + 1
    power, kept = np.zeros(size), target.frequencies < size
    power[target.frequencies[kept]] = target.energies()[kept]
    spectrum = circle_spectrum(kernel, range(size))
    return Problem(_modes(spectrum, power, target.mean_square), circle_sampler(target))


def on_sphere(kernel: Kernel, target: CircleTarget | Parity, dim: int, most: int) -> Problem:
    """A function of theta is read at the angle from the first axis. A parity is the product of
    the first coordinates, scaled to a mean square of 1: a harmonic of its own degree."""
    # The harmonics of R^dim up to a degree are as many as those of R^(dim + 1) at that degree.
    top = next(k for k in count(1) if harmonic_count(dim + 1, k) >= _MODES_PER_SAMPLE * most)
    degrees = range(top + 1)
    spectrum = sphere_spectrum(kernel, dim, degrees)
    if isinstance(target, Parity):
        _require_coordinates(target, dim)
        scale = np.sqrt(dim + 2 * np.arange(dim))
        modes = _modes(spectrum, 1.0 * (spectrum.degrees == target.order), 1.0)
        return Problem(modes, sphere_sampler(lambda x: target(x * scale), dim))
    power, total = _zonal_power(target, lambda profile: sphere_spectrum(profile, dim, degrees))

    def values(x: np.ndarray) -> np.ndarray:
        return target(np.arctan2(np.linalg.norm(x[:, 1:], axis=1), x[:, 0]))

    return Problem(_modes(spectrum, power, total), sphere_sampler(values, dim))


def on_cube(kernel: Kernel, target: CircleTarget | Parity, dim: int, most: int) -> Problem:
    """A function of theta is read at the angle from the corner (1, ..., 1)."""
    crowded = (k for k in range(dim) if math.comb(dim, k) >= _MODES_PER_SAMPLE * most)
    top = dim if dim <= _RESOLVED_CUBE else next(crowded, dim)
    degrees = range(top + 1)
    spectrum = cube_spectrum(kernel, dim, degrees)
    if isinstance(target, Parity):
        _require_coordinates(target, dim)
        modes = _modes(spectrum, 1.0 * (spectrum.degrees == target.order), 1.0)
        return Problem(modes, cube_sampler(target, dim))
    power, total = _zonal_power(target, lambda profile: cube_spectrum(profile, dim, degrees))
    sampler = cube_sampler(lambda signs: target(np.arccos(signs.mean(axis=1))), dim)
    return Problem(_modes(spectrum, power, total), sampler)


def _require_coordinates(target: Parity, dim: int) -> None:
    if target.order > dim:
        raise ValueError(f"parity({target.order}) needs {target.order} coordinates, not {dim}")


def _zonal_power(
    target: CircleTarget, expand: Callable[[Kernel], Spectrum]
) -> tuple[np.ndarray, float]:
    """The power by degree and the mean square of a function of the angle from a fixed point.

    Such a function expands as a kernel does, and a degree's power is its multiplicity times the
    square of what would be the eigenvalue.
    """
    plain = expand(AngleKernel(lambda angle: target(angle.numpy())))
    squared = expand(AngleKernel(lambda angle: target(angle.numpy()) ** 2))
    if squared.errors[0] > 1e-3 * squared.values[0] + np.finfo(float).smallest_normal:
        raise ValueError(
            "the target oscillates too fast to be expanded on this domain, where the limit is "
            "about a thousand periods; the circle has no such limit"
        )
    return np.array(plain.multiplicities, dtype=float) * plain.values**2, squared.values[0]


def _modes(spectrum: Spectrum, power: np.ndarray, mean_square: float) -> Modes:
    """Pools like eigenvalues. What lies within its own rounding error of zero counts as zero."""
    values, counts = spectrum.values, np.array(spectrum.multiplicities, dtype=float)
    if (negative := np.flatnonzero(values < -spectrum.errors)).size:
        raise ValueError(
            f"the kernel is not positive definite: its eigenvalue at degree {negative[0]} is "
            f"{values[negative[0]]:.3g}, so ridge regression with it is not defined"
        )
    if spectrum.tail_mass < -spectrum.tail_error:
        raise ValueError(
            f"the kernel is not positive definite: its eigenvalues beyond degree {len(values) - 1} "
            f"sum to {spectrum.tail_mass:.3g}, so ridge regression with it is not defined"
        )
    resolved = values > spectrum.errors
    _, pool = np.unique(np.round(np.log(values[resolved]) / _POOL_WIDTH), return_inverse=True)
    pooled, mass, learnable = (
        np.bincount(pool, column[resolved]) for column in (counts, counts * values, power)
    )
    # Rounding can leave the mean square just under the sum of its parts.
    beyond = max(mean_square - power.sum(), 0.0)
    return Modes(
        mass / pooled,
        pooled,
        learnable,
        tail_mass=spectrum.tail_mass if spectrum.tail_mass > spectrum.tail_error else 0.0,
        tail_power=beyond + power[~resolved].sum(),
    )
