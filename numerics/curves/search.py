"""The sample size at which a risk falls to a given level, and how that size grows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import scipy
from scipy.optimize import brentq

from numerics.arguments import require_integer, require_positive

_FIRST_SIZE = 8
_MOVES = 40
# A number of samples that is shown to a user is right to within this factor.
PROMISE = 1.25


class Estimate(NamedTuple):
    """A value and its confidence interval."""

    value: float
    low: float
    high: float


def samples_needed(risk: Callable[[int], float], error: float, limit: float = 1e24) -> float:
    """The n at which a decreasing, exactly known risk reaches `error`; infinite past `limit`.

    The result is the smallest such integer up to a million, and within a millionth beyond.

    >>> samples_needed(lambda n: 1 / n, 0.003)
    334.0
    """
    require_positive(error, "the error to reach")
    low, high = 0, 1
    while risk(high) > error:
        if high >= limit:
            return np.inf
        low, high = high, int(min(32 * high, limit))
    if high - low > 1:
        root = brentq(
            lambda s: risk(round(np.exp(s))) - error, *np.log([float(low), float(high)]), xtol=1e-7
        )
        high = round(np.exp(root))
    while risk(high) > error:
        high += 1 + high // 10**6
    return float(high)


def estimate_samples_needed(
    trial: Callable[[int], float],
    error: float,
    *,
    repeats: int = 8,
    spread: float = 1.5,
    limit: int = 2_000_000,
    confidence: float = 0.95,
) -> Estimate:
    """The n at which the mean of a random, decreasing `trial(n)` reaches `error`.

    A pilot doubles n until one trial passes. Fresh trials, `repeats` at each of two
    sizes a factor `spread` apart, give a line in log-log coordinates, and Fieller's method gives
    the interval for its crossing. A crossing well outside the two sizes moves them, and the
    trials are drawn anew. An interval that the trials do not bound is (0, inf), and all three
    numbers are infinite if `limit` points do not reach the error.
    """
    require_positive(error, "the error to reach")
    require_integer(repeats, "repeats", 2)
    if not spread > 1:
        raise ValueError(f"spread must be over 1, not {spread}")
    centre = _pilot(trial, error, limit)
    for _ in range(_MOVES):
        if centre == np.inf:
            break
        upper = min(max(round(centre * spread**0.5), 2), limit)
        sizes = (max(int(upper / spread), 1), upper)
        risks = np.array([[trial(size) for _ in range(repeats)] for size in sizes])
        crossing = _crossing(sizes, risks, error, confidence)
        if sizes[0] / spread**0.5 <= crossing.value <= upper * spread**0.5:
            return crossing
        too_few = risks.mean() > error
        if not too_few and sizes[0] == 1:
            return Estimate(1.0, 1.0, 1.0)
        centre = (np.inf if upper == limit else centre * spread) if too_few else centre / spread
    else:
        raise ValueError(f"the risk is too flat or too noisy near {error}: `repeats` must rise")
    return Estimate(np.inf, np.inf, np.inf)


def growth_per_step(
    steps: Sequence[float], sizes: Sequence[float], confidence: float = 0.95
) -> Estimate:
    """The factor b of the least-squares law size = a * b^step, with Student's interval.

    The interval reflects the scatter about that law, and so also any curvature.
    """
    if len(steps) < 3 or not np.all(np.isfinite(sizes)):
        raise ValueError("a growth factor with an interval must have at least 3 finite sizes")
    line = scipy.stats.linregress(steps, np.log(sizes))
    margin = scipy.stats.t.ppf((1 + confidence) / 2, len(steps) - 2) * line.stderr
    return Estimate(*np.exp(line.slope + np.array([0, -margin, margin])).tolist())


def _pilot(trial: Callable[[int], float], error: float, limit: int) -> float:
    size, before = min(_FIRST_SIZE, limit), None
    while (risk := trial(size)) > error:
        if size == limit:
            return np.inf
        size, before = min(2 * size, limit), (size, risk)
    if before is None or risk == 0:
        return size
    return float(
        np.exp(np.interp(np.log(error), np.log([risk, before[1]]), np.log([size, before[0]])))
    )


def _crossing(
    sizes: tuple[int, int], risks: np.ndarray, error: float, confidence: float
) -> Estimate:
    """Solves (1 - t) g0 + t g1 = 0 for the log excesses g, and for the t that data allow."""
    means, repeats = risks.mean(axis=1), risks.shape[1]
    if not 0 < means[1] < means[0]:
        return Estimate(np.nan, 0.0, np.inf)
    g0, g1 = np.log(means / error)
    quantile = scipy.stats.t.ppf((1 + confidence) / 2, 2 * repeats - 2)
    v0, v1 = quantile**2 * risks.var(axis=1, ddof=1) / (repeats * means**2)
    drop = g0 - g1
    a, b = drop**2 - v0 - v1, g0 * drop - v0  # of a t^2 - 2 b t + g0^2 - v0 <= 0
    # The discriminant, expanded so that it does not cancel.
    reach = np.sqrt(v0 * g1**2 + v1 * g0**2 - v0 * v1) if a > 0 else np.nan
    ends = [(b - reach) / a, (b + reach) / a] if a > 0 else [-np.inf, np.inf]
    with np.errstate(over="ignore"):
        return Estimate(
            *(sizes[0] * (sizes[1] / sizes[0]) ** np.array([g0 / drop, *ends])).tolist()
        )
