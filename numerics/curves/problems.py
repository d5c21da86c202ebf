"""A kernel and a target on the circle, a sphere or the cube, ready to predict and to measure."""

import math
from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from numerics.curves.circle import CirclePredictor
from numerics.curves.cube import CubePredictor
from numerics.curves.energies import Energies, cube_energies, sphere_energies
from numerics.curves.forecast import Predictor
from numerics.curves.measured import Sampler, circle_sampler, cube_sampler, sphere_sampler
from numerics.curves.predicted import Modes
from numerics.curves.sphere import SpherePredictor
from numerics.fourier.eigenvalues import Eigenvalues
from numerics.kernels import AngleKernel, Kernel, as_kernel
from numerics.spectra import Spectrum, circle_spectrum, cube_spectrum, sphere_spectrum
from numerics.spectra.sphere import harmonic_count
from numerics.targets import CircleTarget, CoordinateTarget, Parity, Target

# Degrees are kept until they hold this many modes a sample. The rest are far too weak to be
# learned, and enter as the tail.
_MODES_PER_SAMPLE = 32
_MAX_FREQUENCIES = 2**21
_MOST_CHECKED = 2**17  # a typed kernel has no feature at a higher frequency
# Up to this dimension every degree of the cube is kept, since floats resolve them all.
_RESOLVED_CUBE = 40
# Eigenvalues within this factor of each other, in logarithm, are pooled.
_POOL_WIDTH = 1e-3


class Problem(NamedTuple):
    predictor: Predictor
    sampler: Sampler

    @property
    def modes(self) -> Modes:
        return self.predictor.modes


def on_circle(kernel: Any, target: CircleTarget, most: int) -> Problem:
    """The problem for sample sizes up to `most`."""
    kernel = as_kernel(kernel).on_sphere(2)
    size = min(_MODES_PER_SAMPLE * most // 2, _MAX_FREQUENCIES) + 1
    table = Eigenvalues(circle_spectrum(kernel, range(size)))
    modes = table.modes(target)
    problem = circle_problem(_pooled(modes), lambda k: np.where(k < size, table(k), np.nan), target)
    if size <= _MOST_CHECKED:
        _check_tail(problem.predictor, kernel, modes, lambda f: circle_spectrum(f, range(size)))
    return problem


def circle_problem(modes: Modes, eigenvalues: Callable, target: CircleTarget) -> Problem:
    """From `Eigenvalues` and their `modes`, whether or not laws continue the table."""
    return Problem(CirclePredictor(modes, eigenvalues, target), circle_sampler(target))


def on_sphere(kernel: Any, target: Target, dim: int, most: int) -> Problem:
    """A function of theta is read at the angle from the first axis. A parity is the product of
    the first coordinates, scaled to a mean square of 1: a harmonic of its own degree. A function
    of coordinates sees those of a unit vector."""
    # The harmonics of R^dim up to a degree are as many as those of R^(dim + 1) at that degree.
    top = next(k for k in count(1) if harmonic_count(dim + 1, k) >= _MODES_PER_SAMPLE * most)
    predictor = _predictor(SpherePredictor, sphere_spectrum, kernel, target, dim, top)
    scale = np.sqrt(dim + 2 * np.arange(dim))

    def values(x: np.ndarray) -> np.ndarray:
        if isinstance(target, Parity):
            return target(x * scale)
        if isinstance(target, CoordinateTarget):
            return target(x)
        return target(np.arctan2(np.linalg.norm(x[:, 1:], axis=1), x[:, 0]))

    return Problem(predictor, sphere_sampler(values, dim))


def on_cube(kernel: Any, target: Target, dim: int, most: int) -> Problem:
    """A function of theta is read at the angle from the corner (1, ..., 1). Others see signs."""
    crowded = (k for k in range(dim) if math.comb(dim, k) >= _MODES_PER_SAMPLE * most)
    top = dim if dim <= _RESOLVED_CUBE else next(crowded, dim)
    predictor = _predictor(CubePredictor, cube_spectrum, kernel, target, dim, top)
    if isinstance(target, Parity | CoordinateTarget):
        return Problem(predictor, cube_sampler(target, dim))
    return Problem(predictor, cube_sampler(lambda x: target(np.arccos(x.mean(axis=1))), dim))


def _predictor(
    kind: type, expand: Callable, kernel: Any, target: Target, dim: int, top: int
) -> Predictor:
    """From the degrees up to `top`. What lies within its own rounding error of zero is zero."""
    kernel = as_kernel(kernel).on_sphere(dim)
    spectrum = expand(kernel, dim, range(top + 1))
    if isinstance(target, Parity):
        target.require_coordinates(dim)
        power, beyond, doubt = spectrum.degrees == target.order, float(target.order > top), 0.0
    elif isinstance(target, CoordinateTarget):
        energies = (cube_energies if kind is CubePredictor else sphere_energies)(target, dim)
        power, beyond, doubt = _listed_power(energies, top)
    else:
        power, beyond, doubt = _zonal_power(target, lambda f: expand(f, dim, range(top + 1)))
        if kind is CubePredictor and top == dim:  # there is no other degree
            beyond = doubt = 0.0
    tail_mass = spectrum.tail_mass if spectrum.tail_mass > spectrum.tail_error else 0.0
    counts = np.array(spectrum.multiplicities, dtype=float)
    by_degree = Modes(spectrum.resolved(), counts, power, tail_mass, beyond)
    predictor = kind(_pooled(by_degree), by_degree, dim, doubt)
    _check_tail(predictor, kernel, by_degree, lambda profile: expand(profile, dim, [0]))
    return predictor


def _check_tail(
    predictor: Predictor, kernel: Kernel, kept: Modes, expand: Callable[[Kernel], Spectrum]
) -> None:
    """The tail may hold a few strong modes, and not many weak ones. Parseval's identity tells."""
    if kept.tail_mass:
        square = expand(AngleKernel(lambda angle: (kernel.profile(angle) / kept.trace) ** 2))
        listed = kept.multiplicities @ (kept.eigenvalues / kept.trace) ** 2
        rest = square.values[0] * (1 - 1e-10) - 4 * square.errors[0] - listed
        predictor.tail_eigenvalue = max(rest, 0) * kept.trace / (kept.tail_mass / kept.trace)


def _listed_power(energies: Energies, top: int) -> tuple[np.ndarray, float, float]:
    """The power in each degree up to `top`, in the others, and their doubt."""
    kept = min(top + 1, len(energies.values) - 1)
    power, errors = np.pad(energies.values[:kept], (0, top + 1 - kept)), energies.errors
    doubt = errors.sum() if energies.are_known else np.inf
    return power, float(energies.values[kept:].sum()), float(doubt)


def _zonal_power(target: CircleTarget, expand: Callable) -> tuple[np.ndarray, float, float]:
    """Of a function of the angle: its power in each degree kept, in the others, and their doubt.

    Such a function expands as a kernel does, and a degree's power is its multiplicity times the
    square of what would be the eigenvalue.
    """
    plain = expand(AngleKernel(lambda angle: target(angle.numpy())))
    squared = expand(AngleKernel(lambda angle: target(angle.numpy()) ** 2))
    if squared.errors[0] > 1e-3 * squared.values[0] + np.finfo(float).smallest_normal:
        raise ValueError(
            "the target oscillates too fast: off the circle it must have at most about a "
            "thousand periods, the limit"
        )
    counts = np.array(plain.multiplicities, dtype=float)
    power = counts * plain.values**2
    doubt = float(squared.errors[0] + 2 * counts @ (abs(plain.values) * plain.errors))
    # Rounding can leave the mean square just under the sum of its parts.
    return power, max(squared.values[0] - power.sum(), 0.0), doubt


def _pooled(modes: Modes) -> Modes:
    """Pools like eigenvalues, and moves the power where there is none to the tail."""
    values, counts, seen = modes.eigenvalues, modes.multiplicities, modes.eigenvalues > 0
    _, pool = np.unique(np.round(np.log(values[seen]) / _POOL_WIDTH), return_inverse=True)
    pooled, mass, power = (
        np.bincount(pool, column[seen]) for column in (counts, counts * values, modes.power)
    )
    unseen = modes.tail_power + modes.power[~seen].sum()
    return Modes(mass / pooled, pooled, power, modes.tail_mass, unseen)
