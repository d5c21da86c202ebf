"""Learning curves for a kernel and a target: predicted from the spectrum, and measured."""

import math
import warnings
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from scipy.linalg import LinAlgError

from checks.errors import InputError
from checks.inputs.coordinates import kernel_on_sphere
from checks.inputs.devices import choose_device
from checks.inputs.domains import checked_dimension
from checks.inputs.kernels import Parameters
from checks.inputs.targets import parse_target
from checks.tools.definiteness import require_positive_definite
from numerics.arguments import require_integer, require_not_negative
from numerics.curves.tuning import smallest_ridge
from numerics.targets import CircleTarget, CoordinateTarget, Target

if TYPE_CHECKING:  # these load torch, which waits until a request is seen to be sound
    from numerics.curves.forecast import Forecast, Predictor
    from numerics.curves.problems import Problem
    from numerics.kernels import Kernel

MOST_ON_CIRCLE = 2_000_000
MOST_WITH_GRAM = 50_000
MOST_SIZES = 100
MOST_TRIALS = 1000
MOST_RIDGE = 1e100
MOST_NOISE = 1e50  # a standard error takes its fourth power
_TEST_POINTS = 10_000
_UNTUNED = "too many for trial fits, the ridge may not be the best"


@dataclass(frozen=True)
class Point:
    """Mean squared errors at one sample size. `measured` is a mean over independent trials.

    `predicted` is None where the theory does not hold, and so is a tuned `ridge` without trials.
    `measured` is None if float64 could not solve a fit.
    """

    n: int
    ridge: float | None
    predicted: float | None
    measured: float | None
    standard_error: float | None


@dataclass(frozen=True)
class Curve:
    """For a target in coordinates, `energies` is its mean square within each degree from 0."""

    kernel: str
    target: str
    domain: str
    dim: int
    noise: float
    trials: int
    points: list[Point]
    warnings: list[str]
    energies: list[float] | None = None

    @property
    def title(self) -> str:
        where = f"on the {self.domain}, dim {self.dim}, noise {self.noise:g}"
        return f"{self.kernel} learning {self.target} {where}"


def learning_curve(
    kernel: Any,
    target: str,
    sizes: Sequence[int],
    *,
    domain: str = "circle",
    dim: int | None = None,
    noise: float = 0.0,
    ridge: float | Literal["tuned"] = "tuned",
    trials: int = 5,
    seed: int = 0,
    device: str | None = None,
    parameters: Parameters | None = None,
    progress: Callable[[int], None] | None = None,
) -> Curve:
    """The risk of kernel ridge regression at each sample size, on a uniform random design.

    `kernel` is a formula, a `Kernel` or a callable. "tuned" is the ridge of least predicted risk
    or, where there is no prediction, of least error in separate trial fits. With `trials=0`
    nothing is fitted. `progress` hears each fit's size.

    >>> curve = learning_curve("1 + u", "cos(theta)", [300], noise=1, ridge=0, trials=0)
    >>> round(curve.points[0].predicted, 3)  # least squares: 3 unknowns over 300 samples
    0.01
    """
    dim = checked_dimension(domain, dim)
    on_circle = dim == 2 and domain != "cube"
    require_sizes(sizes, "on this domain", 1, MOST_ON_CIRCLE if on_circle else MOST_WITH_GRAM)
    require_settings(ridge, trials, seed)
    require_not_negative(noise, "the noise", MOST_NOISE)
    function = parse_target(target, parameters, on_circle=on_circle)
    formula = kernel_on_sphere(kernel, dim, parameters)
    require_positive_definite(formula, domain, dim)
    profile = formula.kernel
    from numerics.curves.measured import Trials
    from numerics.curves.pilot import Pilot

    device = choose_device(device)
    if trials and max(sizes) > MOST_WITH_GRAM:
        _require_fast_solver(profile, 1.0 if ridge == "tuned" else ridge)
    problem = build_problem(profile, function, domain, dim, max(sizes))

    points, notes = [], list(getattr(function, "warnings", ()))
    withheld: dict[str, list[int]] = {}
    for n in sizes:
        if progress and trials:
            progress(n)
        chosen: float | None
        chosen, forecast = predict(problem.predictor, n, ridge, noise)
        # Seeded by n, so that a point does not depend on which others were asked for.
        rng = np.random.default_rng([seed, n])
        if objection := forecast.objection:
            withheld.setdefault(objection, []).append(n)
        risks = []
        try:
            if objection and ridge == "tuned":
                pilot = Pilot(profile, problem, noise, rng.spawn(1)[0], device)
                if not trials or n <= pilot.limit:
                    chosen = pilot.best(n).ridge if trials else None
                else:
                    notes.append(f"at n = {n}, {_UNTUNED}")
            # The error near a kink lies in a few gaps between samples, which a test must hit.
            runs = Trials(profile, problem.sampler, noise, rng, max(_TEST_POINTS, 2 * n), device)
            with warnings.catch_warnings(record=True, action="always") as caught:
                risks = [runs.risk(n, chosen) for _ in range(trials)] if chosen is not None else []
            notes += [f"at n = {n}, {warning.message}" for warning in caught[:1]]
        except LinAlgError as failure:  # a mean over the other trials would flatter the ridge
            notes.append(f"nothing is measured at n = {n}: {failure}")
        predicted = None if objection else forecast.risk
        points.append(Point(int(n), chosen, predicted, *_mean_and_error(risks)))
    notes += withheld_notes(withheld, trials)
    energies = _energies(function, domain, dim)
    return Curve(formula.text, target, domain, dim, noise, trials, points, notes, energies)


def require_sizes(sizes: Sequence[int], where: str, least: int, most: int) -> None:
    if not isinstance(sizes, Sized) or isinstance(sizes, str):
        raise InputError(f"the sample sizes must be a list, as [100, 1000], not {sizes!r}")
    require_integer(len(sizes), "the number of sample sizes", 1, MOST_SIZES)
    for n in sizes:
        require_integer(n, f"{where} a sample size", least, most)


def require_settings(ridge: float | Literal["tuned"], trials: int, seed: int) -> None:
    if np.ndim(ridge) or (isinstance(ridge, str) and ridge != "tuned"):
        raise InputError(f'the ridge must be one number or "tuned", not {ridge!r}')
    require_not_negative(0.0 if ridge == "tuned" else ridge, "the ridge", MOST_RIDGE)
    require_integer(trials, "the number of trials", 0, MOST_TRIALS)
    require_integer(seed, "the seed", 0, 2**63)


def withheld_notes(sizes_by_objection: dict[str, list[int]], trials: int) -> list[str]:
    advice = "" if trials else "; --trials measures it"
    return [
        f"no prediction at n = {', '.join(map(str, sizes))}: {objection}{advice}"
        for objection, sizes in sizes_by_objection.items()
    ]


def _energies(target: Target, domain: str, dim: int) -> list[float] | None:
    from numerics.curves.energies import cube_energies, sphere_energies

    if not isinstance(target, CoordinateTarget):
        return None
    found = (cube_energies if domain == "cube" else sphere_energies)(target, dim)
    return np.trim_zeros(found.resolved(), "b").tolist() if found.are_known else None


def predict(
    predictor: "Predictor", n: int, ridge: float | Literal["tuned"], noise: float
) -> "tuple[float, Forecast]":
    """The ridge that `ridge` stands for by the formula, and the forecast there."""
    if ridge == "tuned":
        ridge = predictor.tuned(n, noise, smallest_ridge(predictor.modes.trace, n, noise)).ridge
    return ridge, predictor.forecast(n, ridge, noise)


def _require_fast_solver(kernel: "Kernel", ridge: float) -> None:
    import torch

    from numerics.ridge.circle.solver import circle_solver

    lack = circle_solver(kernel, torch.eye(2).double(), torch.tensor([ridge > 0]))
    if isinstance(lack, str):
        raise InputError(
            f"past the limit of n = {MOST_WITH_GRAM:,} a fit takes the fast solver, which must "
            f"have {lack}. Use --trials 0 to predict without fitting"
        )


def build_problem(kernel: "Kernel", target: Target, domain: str, dim: int, most: int) -> "Problem":
    from numerics.curves import problems

    if domain == "cube":
        return problems.on_cube(kernel, target, dim, most)
    if dim > 2:
        return problems.on_sphere(kernel, target, dim, most)
    if not isinstance(target, CircleTarget):
        raise InputError("the domain must not be the circle: parity(k) needs the cube, or dim 3 up")
    return problems.on_circle(kernel, target, most)


def _mean_and_error(risks: list[float]) -> tuple[float | None, float | None]:
    mean = float(np.mean(risks)) if risks else None
    return mean, float(np.std(risks, ddof=1)) / math.sqrt(len(risks)) if len(risks) > 1 else None
