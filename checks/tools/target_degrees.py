"""What `analyse_target` measures of a target on a sphere or the cube, degree by degree."""

import math
from collections.abc import Mapping

import numpy as np
from flint import arb

from checks.errors import InputError, refusals
from checks.formulas.coordinates import PointFormula
from checks.formulas.harmonic_shape import possible_degrees
from checks.inputs.kernels import KernelFormula
from checks.tools.definiteness import require_positive_definite
from checks.tools.spectrum_balls import enclosed, estimated
from checks.tools.target_report import Harmonic, TargetReport
from checks.tools.target_samples import DEFAULT_SHARE, MOST_SAMPLES, samples_for
from numerics.curves.energies import (
    MOST_ON_CUBE,
    MOST_ON_SPHERE,
    ROUNDING,
    Energies,
    cube_energies,
    sphere_energies,
)
from numerics.curves.problems import on_cube, on_sphere
from numerics.fourier.rkhs import RkhsNorm
from numerics.targets import CoordinateTarget, Parity

_MOST_SAMPLES_ON_SPHERE = 50_000  # the degrees that a prediction needs grow with them
_LAST_DEGREE = 24  # of the norm's sum
_LARGEST = 1e300


def of_parity(
    target: Parity, formula: KernelFormula, dim: int, error: float | None, noise: float
) -> TargetReport:
    """A parity is one eigenfunction. Its frequency is its degree, and the cube's measure is 1."""
    target.require_coordinates(dim)
    require_positive_definite(formula, "cube", dim)
    problem = on_cube(formula.kernel, target, dim, MOST_SAMPLES)
    prediction, notes = samples_for(formula.kernel, problem, error or DEFAULT_SHARE, noise)
    return TargetReport(
        target=f"parity({target.order}) on the cube of dim {dim}",
        kernel=formula.text,
        frequency=target.order,
        delta=1.0,
        norm_squared=1.0,
        mean=0.0,
        variance=1.0,
        trusted_up_to=None,
        spectrum=[Harmonic(target.order, 1.0, 1.0)],
        rkhs=_norm({target.order: arb(1)}, formula, "cube", dim, whole=True),
        prediction=prediction,
        architecture=None,
        warnings=notes,
        function=target,
    )


def of_coordinates(
    name: str,
    target: CoordinateTarget,
    formula: KernelFormula,
    domain: str,
    dim: int,
    error: float | None,
    noise: float,
    top: int,
) -> TargetReport:
    """A harmonic is the whole of one degree, and its magnitude the root of its mean square."""
    on_corners = domain == "cube"
    energies = (cube_energies if on_corners else sphere_energies)(target, dim)
    if not energies.mean_square > 1e-250:
        raise InputError("the target is zero everywhere, or under 1e-125, and must be larger")
    if not energies.are_known:
        raise InputError(
            "the target must be smoother, or use fewer coordinates (the limit is "
            f"{MOST_ON_CUBE if on_corners else MOST_ON_SPHERE}): its energy in each degree cannot "
            "be found to 5% of its mean square. `curve` can still measure it"
        )
    require_positive_definite(formula, domain, dim)
    most = MOST_SAMPLES if on_corners else _MOST_SAMPLES_ON_SPHERE
    problem = (on_cube if on_corners else on_sphere)(formula.kernel, target, dim, most)
    values, variance = energies.resolved(), float(energies.values[1:].sum())
    goal = error or DEFAULT_SHARE * (variance or energies.mean_square)
    prediction, notes = samples_for(formula.kernel, problem, goal, noise, most)
    if (doubt := energies.errors.sum() / energies.mean_square) > 1e-6:
        notes.append(f"the energies are good to about {doubt:.1g} of the mean square")
    # Shares that agree to nine digits tie, and the lowest degree comes first.
    order = 1 + np.argsort(-np.round(values[1:] / (variance or 1), 9), kind="stable")
    terms, whole = _energy_balls(target, energies, on_corners=on_corners)
    return TargetReport(
        target=f"{name} on the {domain} of dim {dim}",
        kernel=formula.text,
        frequency=int(order[0]),
        delta=float(values[order[0]]) / energies.mean_square,
        norm_squared=energies.mean_square,
        mean=energies.mean if values[0] else 0.0,
        variance=variance,
        trusted_up_to=None,
        spectrum=[
            Harmonic(int(k), math.sqrt(values[k]), float(values[k]) / variance)
            for k in order[values[order] > 0][:top]
        ],
        rkhs=_norm(terms, formula, domain, dim, whole=whole),
        prediction=prediction,
        architecture=None,
        warnings=notes,
        function=target,
    )


def _energy_balls(
    target: CoordinateTarget, energies: Energies, *, on_corners: bool
) -> tuple[dict[int, arb], bool]:
    """The energies of the norm's sum, and whether the target can have no other degree.

    A degree that the formula allows may hide under the rounding, and has a ball around 0.
    """
    values, formula = energies.resolved()[: _LAST_DEGREE + 1], target.function
    balls = {int(k): arb(values[k], energies.errors[k]) for k in np.flatnonzero(values)}
    if not isinstance(formula, PointFormula):
        return balls, False
    possible = possible_degrees(formula, len(values) - 1, on_cube=on_corners)
    if possible is None:
        return balls, False
    for k in possible - balls.keys():
        balls[k] = arb(0, energies.values[k] + energies.errors[k] + ROUNDING * energies.mean_square)
    return dict(sorted(balls.items())), True


def _norm(
    energies: Mapping[int, arb], formula: KernelFormula, domain: str, dim: int, *, whole: bool
) -> RkhsNorm:
    """The sum of energy over eigenvalue. Unless `whole`, the target may have other degrees too."""
    degrees = list(energies) or [0]
    with refusals():
        if formula.expression is None:
            balls = estimated(formula, domain, dim, degrees)
        else:
            balls = enclosed(formula.expression, domain, dim, degrees)
    mu = dict(zip(degrees, balls, strict=True))
    for k in energies:
        if mu[k] < 0:
            raise InputError(
                f"a kernel must be positive definite, and its eigenvalue at degree {k} is negative"
            )
        if mu[k].is_zero() and energies[k] > 0:
            lack = f"the kernel's eigenvalue at degree {k} is zero"
            return RkhsNorm(False, math.inf, False, lack)
    present = [k for k in energies if energies[k] > 0]
    least = min(float(sum(energies[k].lower() / mu[k].upper() for k in present)), _LARGEST)
    for k in energies:
        if mu[k].is_zero():
            doubt = f"the kernel lacks degree {k}, which the target's rounding could hide"
            return RkhsNorm(None, least, True, doubt)
        if not mu[k] > 0:
            return RkhsNorm(None, least, True, f"the eigenvalue at degree {k} may be zero")
    if not whole:
        return RkhsNorm(None, least, True, f"the sum is taken up to degree {degrees[-1]} only")
    total = sum((energies[k] / mu[k] for k in mu), arb(0))
    vague = least == _LARGEST or total.rel_accuracy_bits() < 11
    listed = ", ".join(map(str, present))
    return RkhsNorm(True, least, vague, f"it is the mean square over mu at degree {listed}")
