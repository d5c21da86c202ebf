"""The number of samples with which ridge regression reaches an error on a target."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from scipy.linalg import LinAlgError

from numerics.curves.forecast import ROUNDING, SMALLEST_RISK, Forecast
from numerics.curves.problems import Problem
from numerics.curves.search import PROMISE, samples_needed
from numerics.kernels import Kernel

MOST_SAMPLES = 10**16
DEFAULT_SHARE = 0.01  # of the variance, as the error to reach


@dataclass(frozen=True)
class Prediction:
    """The n at which tuned ridge regression reaches `error`, or None if none can be given.

    It is `measured`, by fits, where the theory does not hold. `risk_at` gives the predicted error
    at any n, and None where there is no prediction.
    """

    error: float
    noise: float
    n: int | None
    ridge: float | None
    measured: bool = False
    risk_at: Callable[[int], float | None] = field(
        default=lambda n: None, repr=False, compare=False
    )


def samples_for(
    kernel: Kernel, problem: Problem, error: float, noise: float, most: float = MOST_SAMPLES
) -> tuple[Prediction, list[str]]:
    """The answer, and the notes that go with it."""
    predictor, modes = problem.predictor, problem.modes
    floor = float(modes.tail_power + modes.power[modes.eigenvalues == 0].sum())

    tuned = cache(lambda n: predictor.tuned(n, noise))

    def forecast(n: int) -> Forecast:
        return predictor.forecast(n, tuned(n).ridge, noise)

    def risk_at(n: int) -> float | None:
        found = forecast(n)
        return None if found.objection else found.risk

    def none(reason: str) -> tuple[Prediction, list[str]]:
        return Prediction(error, noise, None, None, risk_at=risk_at), [f"no n is given: {reason}"]

    if floor >= error:
        return none(f"{floor:.3g} of the mean square lies where no eigenvalue is known to be > 0")
    if error < SMALLEST_RISK * modes.power.sum():
        return none(ROUNDING)
    found = samples_needed(lambda n: tuned(n).risk, error, most)
    if found == math.inf:
        return none(f"the theory does not reach the error {error:.3g} by the limit of {most:g}")
    n = int(found)
    if not (objection := _objection(forecast, n, error, floor)):
        return Prediction(error, noise, n, tuned(n).ridge, False, risk_at), []
    from numerics.curves.pilot import Pilot  # loads the solvers

    try:
        outcome = Pilot(kernel, problem, noise, np.random.default_rng(0)).samples_needed(error, n)
    except LinAlgError as failure:
        outcome = str(failure)
    if isinstance(outcome, str):
        return none(f"{objection}; and {outcome}")
    return Prediction(error, noise, *outcome, True, risk_at), [f"n is measured, since {objection}"]


def _objection(
    forecast: Callable[[int], Forecast], n: int, error: float, floor: float
) -> str | None:
    """A doubt in the risk moves n the further, the flatter the curve is. The floor has none."""
    at = forecast(n)
    if at.objection:
        return at.objection
    doubt = at.doubt * (1 - floor / at.risk)
    below, above = math.floor(n / PROMISE), math.ceil(n * PROMISE)
    if (below and forecast(below).risk - doubt <= error) or forecast(above).risk + doubt > error:
        return "the predicted error falls too slowly to place n"
    return None
