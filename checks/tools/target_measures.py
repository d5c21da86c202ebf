"""What `analyse_target` measures of a target on the circle."""

import math

import numpy as np
from numpy.typing import NDArray

from checks.errors import InputError
from checks.inputs.kernels import KernelFormula
from checks.tools.target_laws import circle_eigenvalues, target_decays
from checks.tools.target_report import Harmonic, TargetReport
from checks.tools.target_samples import DEFAULT_SHARE, MOST_SAMPLES, Prediction, samples_for
from numerics.curves.problems import circle_problem
from numerics.fourier.rkhs import rkhs_norm
from numerics.fourier.samples import Sampled
from numerics.targets import CircleTarget

_MOST_UNRESOLVED = 1 / 3  # of the error to reach, for samples to fix n


def of_circle_target(
    name: str,
    target: CircleTarget,
    formula: KernelFormula,
    error: float | None,
    noise: float,
    top: int,
) -> TargetReport:
    if not target.mean_square > 1e-250:
        raise InputError("the target is zero everywhere, or under 1e-125, and must be larger")
    eigenvalues = circle_eigenvalues(formula)
    unlisted = target.unlisted if isinstance(target, Sampled) else 0.0
    modes, frequency = eigenvalues.modes(target), target.dominant_frequency()
    modes.tail_power += unlisted
    mean_square = target.mean_square + unlisted
    k, energies = target.frequencies[1:], target.energies()[1:]
    variance = float(energies.sum() + modes.tail_power)
    goal = error or DEFAULT_SHARE * (variance or target.mean_square)
    if isinstance(target, Sampled) and (obstacle := _too_vague(target, goal, noise)):
        prediction, notes = Prediction(goal, noise, None, None), [obstacle]
    else:
        most = len(eigenvalues.table.values) // 4 if eigenvalues.is_cut_short else MOST_SAMPLES
        problem = circle_problem(modes, eigenvalues, target)
        prediction, notes = samples_for(formula.kernel, problem, goal, noise, most)
    has_mean = target.energies()[0] > target.errors()[0] ** 2
    if not len(k):
        notes.append("the target is constant, so every frequency from 1 up ties at zero")
    return TargetReport(
        target=name,
        kernel=formula.text,
        frequency=frequency,
        delta=float(energies[k == frequency].sum()) / 2 / mean_square,
        norm_squared=math.tau * mean_square,
        mean=float(target.coefficients(0).real) if has_mean else 0.0,
        variance=variance,
        trusted_up_to=target.trusted_up_to,
        spectrum=[
            Harmonic(int(k[i]), math.sqrt(energies[i] / 2), float(energies[i]) / variance)
            for i in _strongest(energies, top)
        ],
        rkhs=rkhs_norm(target, eigenvalues, target_decays(target)),
        prediction=prediction,
        architecture=None,
        warnings=[*target.warnings, *notes],
        function=target,
    )


def _strongest(energies: NDArray, count: int) -> NDArray:
    """The places of the largest, in order, without sorting them all."""
    least = np.partition(energies, -count)[-count] if 0 < count < len(energies) else 0
    places = np.flatnonzero(energies >= least)
    return places[np.argsort(-energies[places], kind="stable")[:count]]


def _too_vague(target: Sampled, error: float, noise: float) -> str | None:
    """Why the samples do not fix the n at which this error is reached, if they do not."""
    # The table's scatter is estimated, so it may exceed the noise that was stated by a little.
    if target.noise > (1.3 * noise) ** 2 + _MOST_UNRESOLVED * error:
        return (
            f"no n is predicted: the samples scatter by {target.noise**0.5:.2g}, which may be "
            "noise or detail too fine for them. If it is noise, give it as --noise"
        )
    if target.unresolved > _MOST_UNRESOLVED * error:
        return (
            f"no n is predicted: the samples leave {target.unresolved:.2g} of the target's mean "
            f"square unresolved. Give more samples, or ask for an error above "
            f"{target.unresolved / _MOST_UNRESOLVED:.2g}"
        )
    return None
