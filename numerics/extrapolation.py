"""The limit of a measured sequence, with an error."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

FEWEST_VALUES = 4
_SAFETY = 3  # times the last change of the estimate, which is itself only an estimate of the error
_POWERS = (0.05, 12.0)
_SLOWEST_ASSUMED = 0.5  # power, where the values are too flat to show one
_SLOWEST_FITTED = (
    0.25  # a slower approach looks like a logarithm's drift, unless its power is given
)


class Limit(NamedTuple):
    value: float
    error: float


def extrapolate(
    sizes: ArrayLike, values: ArrayLike, power: float | None = None, errors: ArrayLike = 0.0
) -> Limit | None:
    """Richardson's extrapolation, for values that near their limit like size^-power.

    The power is estimated if none is given. `errors` bound the values' own errors. The answer is
    None if the values are not settling in that way, as when they drift like a logarithm.

    >>> limit = extrapolate([10, 20, 40, 80], [2 + 1 / n for n in (10, 20, 40, 80)])
    >>> round(limit.value, 9)
    2.0
    """
    at, seen, slack = _checked(sizes, values, errors)
    if power is not None and not power > 0:
        raise ValueError(f"the power must be positive, not {power}")
    slack = slack + 8 * np.finfo(float).eps * abs(seen)
    if (abs(np.diff(seen[-3:])) <= slack[-3:-1] + slack[-2:]).all():
        # A slope may hide within the errors, and the closer the sizes, the farther it leads.
        reach = _reach(at[-3], at[-1], power or _SLOWEST_ASSUMED)
        return Limit(float(seen[-1]), float(np.ptp(seen[-3:]) + _SAFETY * slack[-3:].max()) * reach)
    earlier, fitted = _fitted_power(at[-4:-1], seen[-4:-1]), _fitted_power(at[-3:], seen[-3:])
    if not (earlier and fitted) or (power is not None and abs(fitted - power) > power / 2):
        return None
    if power is None:
        if (last := _with_free_power(at[-3:], seen[-3:], slack[-3:])) is None:
            return None
        before = _through(at[-3:-1], seen[-3:-1], slack[-3:-1], earlier)
        # Two estimates may agree by chance while the power is still moving.
        drift = abs((last.value - seen[-1]) * (fitted - earlier) / fitted)
    else:
        before, last = (_through(at[-k:], seen[-k:], slack[-k:], power) for k in (3, 4))
        drift = 0.0
    change = max(abs(last.value - before.value), drift) * _reach(at[-2], at[-1], power or fitted)
    if change > abs(last.value - seen[-1]):
        return None
    return Limit(last.value, float(_SAFETY * (change + last.error)))


def extrapolate_exponent(
    sizes: ArrayLike, values: ArrayLike, power: float | None = None, errors: ArrayLike = 0.0
) -> Limit | None:
    """The limit of the slope of log |value| against log size. It needs one value more."""
    at, seen, slack = _checked(sizes, values, errors, FEWEST_VALUES + 1)
    if not ((seen > slack).all() or (seen < -slack).all()):
        raise ValueError("the values must all have one sign, by more than their errors")
    spans, relative = np.diff(np.log(at)), slack / (abs(seen) - slack) + 8 * np.finfo(float).eps
    slopes = np.log(seen[1:] / seen[:-1]) / spans
    middles = np.sqrt(at[1:] * at[:-1])
    if power is not None and power > 0:
        # A slope holds the mean of size^-power over its span, so unequal spans would bias it.
        half = power * spans / 2
        middles *= (half / np.sinh(half)) ** (1 / power)
    return extrapolate(middles, slopes, power, (relative[1:] + relative[:-1]) / spans)


def _checked(
    sizes: ArrayLike, values: ArrayLike, errors: ArrayLike, fewest: int = FEWEST_VALUES
) -> Sequence[np.ndarray]:
    at, seen = np.asarray(sizes, float), np.asarray(values, float)
    if at.ndim != 1 or at.shape != seen.shape or len(at) < fewest:
        raise ValueError(f"a limit must have at least {fewest} values, with one size for each")
    if not (np.isfinite([at, seen]).all() and all(a < b for a, b in pairwise([0, *at]))):
        raise ValueError("the sizes must be positive and rising, and the values finite")
    return at, seen, np.broadcast_to(abs(np.asarray(errors, float)), at.shape)


def _fitted_power(sizes: np.ndarray, values: np.ndarray) -> float:
    """Of the one curve a + b size^-power through three values, or 0 if that does not settle."""
    first, second = np.diff(values)

    def mismatch(power: float) -> float:
        earlier, later = np.diff((sizes / sizes[-1]) ** -power)
        return later / earlier - second / first

    if first * second <= 0 or mismatch(_POWERS[0]) <= 0:
        return 0.0
    return _POWERS[1] if mismatch(_POWERS[1]) >= 0 else brentq(mismatch, *_POWERS)


def _reach(size: float, later: float, power: float) -> float:
    """What is left to go, in units of the change between these sizes: a geometric sum."""
    share = (size / later) ** power
    return float(max(1, share / (1 - share)))


def _with_free_power(sizes: np.ndarray, values: np.ndarray, errors: np.ndarray) -> Limit | None:
    """Errors move the fitted power too, and most when their signs alternate."""
    limits = []
    for moved in (values + side * errors * [1, -1, 1] for side in (0, 1, -1)):
        if (power := _fitted_power(sizes, moved)) < _SLOWEST_FITTED:
            return None
        limits.append(_through(sizes[1:], moved[1:], errors[1:], power))
    return Limit(limits[0].value, max(abs(x.value - limits[0].value) + x.error for x in limits))


def _through(sizes: np.ndarray, values: np.ndarray, errors: np.ndarray, power: float) -> Limit:
    """At an infinite size, the polynomial in size^-power through the values."""
    steps = (sizes / sizes[-1]) ** -power
    weights = np.linalg.solve(np.vander(steps, increasing=True).T, np.eye(len(steps))[0])
    return Limit(float(weights @ values), float(abs(weights) @ errors))
