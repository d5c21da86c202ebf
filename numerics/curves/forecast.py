"""A predicted risk together with an estimate of its own error, so that it can be withheld.

The formula of `Modes` sums every way in which samples act on each other, except those in which one
pair does so more than twice. Let S(x, y) be the weight that the population's fit at x gives to a
sample at y, so that gamma = n E[S^2]. The first terms left out are

    third = n E[S^3 P_k] for a target of degree k,    fourth = n E[S^4].

The third moves that degree's effective ridge, which the bias holds squared, and moves its gamma
three times as much. The fourth moves the common gamma, and returns through the effective ridge,
which divides it by 1 - gamma once more. Both are small where a fit averages many samples, or where
no two samples are close. A fixed n, in place of a Poisson number, adds 1/n, twice for the bias.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from numerics.curves.predicted import Modes
from numerics.curves.tuning import Tuned, require_problem

# A prediction is promised to within 25%. The rest is left for terms of higher order.
TOLERANCE = 0.2
_EPSILON = float(np.finfo(float).eps)
# Of the target's mean square: solvers stop at a relative residual near 1e-13, and lose digits.
SMALLEST_RISK = 1e-22
# Past this n no fit can be run, and a forecast is of exact arithmetic.
LARGEST_FIT = 2_000_000

FEW_SAMPLES = "the fit rests on a few nearby samples at each point, and the theory needs many"
PEAK = "the fit has about as many modes as samples, where its error is too erratic for the theory"
ROUNDING = "float64's rounding decides the error"
STRONG_TAIL = "the kernel has strong modes at degrees too high to be expanded"
ROUGH_SERIES = "the target's own series is not known well enough for this error"


class Forecast(NamedTuple):
    """A risk, and how far it may be off for each reason."""

    risk: float
    doubts: dict[str, float]

    @property
    def doubt(self) -> float:
        return sum(self.doubts.values())

    @property
    def objection(self) -> str | None:
        """Why the risk must not be used, if it must not."""
        if self.risk < np.inf and self.doubt <= TOLERANCE * self.risk:
            return None
        return max(self.doubts, key=self.doubts.__getitem__)


class Crowding(NamedTuple):
    """The moments of S: gamma, the third as a mean over the bias, and the fourth."""

    gamma: float
    third: float
    fourth: float

    def dropped(self, n: int, bias_share: float) -> float:
        """The terms left out, over the risk, of which `bias_share` is not due to noise."""
        slack = 1 - self.gamma
        pairs = 5 * self.third * bias_share + 4 * self.fourth / slack
        return (pairs + (1 + bias_share) / n) / slack

    def forecast(self, n: int, risk: float, bias: float) -> Forecast:
        if not (risk < np.inf and self.gamma < 1):
            return Forecast(np.inf, {PEAK: np.inf})
        doubt = risk * self.dropped(n, bias / risk) if risk else 0.0
        return Forecast(risk, {crowding_reason(self.gamma): doubt})


def crowding_reason(gamma: float) -> str:
    return PEAK if gamma > 0.9 else FEW_SAMPLES


def echoed_cubes(weights: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """n S^3 at each distance, from S and the number of samples there.

    Summing a pair's echoes gives the factor 1/(1 - S^2). It is capped, since a pair that the
    kernel cannot tell apart merely counts as one sample.
    """
    return neighbours * weights**3 / np.maximum(1 - weights**2, 0.01)


class Predictor(ABC):
    """Forecasts on one domain. `power_doubt` is how far the target's power may be off in all."""

    tail_eigenvalue = 0.0  # the mean over the tail's trace, where it is known

    def __init__(self, modes: Modes, power_doubt: float = 0.0) -> None:
        self.modes, self.power_doubt = modes, power_doubt

    def tuned(self, n: int, noise: float = 0.0, smallest: float = 0.0) -> Tuned:
        """The ridge of least risk by the formula, whether or not the formula holds there."""
        return self.modes.tuned(n, noise, smallest)

    def forecast(self, n: int, ridge: float, noise: float = 0.0) -> Forecast:
        """The expected mean squared error against the noiseless target. See its `objection`."""
        require_problem(n, ridge, noise)
        risk, doubts = self._forecast(n, ridge, noise)
        weakest = 10 * self.tail_eigenvalue  # effective ridge at which the tail goes unlearned
        if weakest > ridge and weakest > self.modes.effective_ridge(n, ridge):
            return Forecast(risk, {STRONG_TAIL: np.inf})
        mean_square = self.modes.power.sum() + self.modes.tail_power
        return Forecast(
            risk,
            doubts
            | {ROUGH_SERIES: self.power_doubt}
            | {ROUNDING: doubts.get(ROUNDING, 0) + SMALLEST_RISK * float(mean_square)},
        )

    @abstractmethod
    def _forecast(self, n: int, ridge: float, noise: float) -> Forecast: ...

    def _in_float64(self, forecast: Forecast, n: int, effective: float) -> Forecast:
        """A dense solver drops the eigenvalues that rounding hides, and exact arithmetic does not.

        That matters only if the effective ridge and some eigenvalue both come near them.
        """
        hidden = max(n**0.5, 8) * _EPSILON * self.modes.trace
        values = self.modes.eigenvalues
        weakest = 0.0 if self.modes.tail_mass else values[values > 0].min()
        if effective > 2 * hidden or weakest > 1e3 * hidden or n > LARGEST_FIT:
            return forecast
        return Forecast(forecast.risk, forecast.doubts | {ROUNDING: np.inf})
