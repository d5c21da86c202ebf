"""Forecasts on the cube, whose corners are drawn with replacement.

A corner drawn m times is one sample of weight m. If the rest of the sample leaves it the variance
c, its error shrinks by a = s/(s + m c), with s = n * ridge. Let l = mu/(mu + d) over all 2^dim
modes. The effective ridge d is where the two agree on average (the coherent potential):

    E[a] = 1 - mean(l),    c = d sum(l) / E[a].

What a corner's a departs from the mean by spreads to the others, as a sample's residual does in
`Modes`. With the bias b of the population's fit, r = var(l)/mean(l)^2, v = E[(1 - a)^2/m] noise^2,

    risk = v + E[a^2] (b + r v) / (E[a]^2 - r var(a)).

This tends to the formula of `Modes` when repeats are rare.
"""

import math
from functools import lru_cache

import numpy as np
import scipy
from scipy.optimize import brentq

from numerics.curves.forecast import Crowding, Forecast, Predictor, echoed_cubes
from numerics.curves.predicted import NEGLIGIBLE, Modes
from numerics.curves.tuning import Tuned, minimise_over_decades, require_problem
from numerics.spectra.cube import krawtchouk

RARE_MISS = "the mean error is set by rare samples that miss a part of the cube"
# Outside these draws a corner, repeats are too rare to matter or their count is all but fixed.
_FEWEST_DRAWS, _MOST_DRAWS = 1e-4, 400


class CubePredictor(Predictor):
    """`by_degree` lists the degrees from 0. The tail is spread evenly over any that it omits."""

    def __init__(self, modes: Modes, by_degree: Modes, dim: int, power_doubt: float = 0.0) -> None:
        super().__init__(modes, power_doubt)
        listed = len(by_degree.eigenvalues)
        rest = sum(math.comb(dim, k) for k in range(listed, dim + 1))
        self._dim, self._corners = dim, 2.0**dim
        self._values = np.append(by_degree.eigenvalues, by_degree.tail_mass / rest if rest else 0)
        self._counts = np.append(by_degree.multiplicities, float(rest))
        self._power = np.append(by_degree.power, by_degree.tail_power)
        self._shells = np.array([math.comb(dim, j) for j in range(1, dim + 1)], dtype=float)
        # The mean product of a parity's values at two corners, by degree and distance.
        self._harmonics = krawtchouk(dim, listed)[:, 1:] / (self._shells / self._corners)

    def tuned(self, n: int, noise: float = 0.0, smallest: float = 0.0) -> Tuned:
        require_problem(n, smallest, noise)
        if not self._repeats_matter(n):
            return super().tuned(n, noise, smallest)
        low = self._effective_ridge(n, smallest)
        best = minimise_over_decades(
            lambda effective: self._risk(n, effective, noise), low, 1e4 * (low + self.modes.trace)
        )
        learned, missed = self._shares(best)
        variance = best * self._corners * learned / missed
        ridge = smallest if best == low else self._softness(n, best) * variance / n
        return Tuned(ridge, self._risk(n, best, noise))

    def _repeats_matter(self, n: int) -> bool:
        return _FEWEST_DRAWS < n / self._corners < _MOST_DRAWS

    def _shares(self, effective: float) -> tuple[float, float]:
        """mean(l) and 1 - mean(l), each to full precision."""
        weights = self._counts / self._corners / (self._values + effective)
        return float(weights @ self._values), float(weights.sum() * effective)

    def _imbalance(self, n: int, softness: float, learned: float, missed: float) -> float:
        """Zero where E[a] = 1 - mean(l), for s/c = `softness`, and rising with it."""
        draws, chances = _draws(n, self._corners)
        weights = chances[1:] / (softness + draws[1:])
        kept = chances[0] + softness * weights.sum()
        return math.log(kept / missed) - math.log(weights @ draws[1:] / learned)

    def _effective_ridge(self, n: int, ridge: float) -> float:
        def imbalance(log_effective: float) -> float:
            effective = math.exp(log_effective)
            learned, missed = self._shares(effective)
            softness = n * ridge * missed / (effective * self._corners * learned)
            return self._imbalance(n, softness, learned, missed)

        floor, ceiling = NEGLIGIBLE * self.modes.trace, 1e3 * (ridge + self.modes.trace)
        if imbalance(math.log(floor)) <= 0:  # a ridgeless fit with more corners than modes
            return floor
        return math.exp(brentq(imbalance, math.log(floor), math.log(ceiling)))

    def _softness(self, n: int, effective: float) -> float:
        """s/c at this effective ridge."""
        learned, missed = self._shares(effective)
        high = math.log(2 * (1 + n / self._corners) * missed / learned)
        low = high - 40
        if self._imbalance(n, math.exp(low), learned, missed) >= 0:
            return math.exp(low)
        root = brentq(lambda s: self._imbalance(n, math.exp(s), learned, missed), low, high)
        return math.exp(root)

    def _scatter(self, n: int, effective: float) -> tuple[np.ndarray, np.ndarray, float]:
        """1 - a/E[a] for each number of draws, 1 - a, and r."""
        draws, _ = _draws(n, self._corners)
        softness, (learned, missed) = self._softness(n, effective), self._shares(effective)
        kept = softness / (softness + draws)
        spread = self._counts @ self._departures(effective) ** 2 / self._corners / learned**2
        return 1 - kept / missed, draws / (softness + draws), float(spread)

    def _departures(self, effective: float) -> np.ndarray:
        """l - mean(l), from whichever of l and 1 - l is the smaller."""
        learned, missed = self._shares(effective)
        total = self._values + effective
        return self._values / total - learned if learned < 0.5 else missed - effective / total

    def _bias(self, effective: float) -> np.ndarray:
        return self._power * (effective / (self._values + effective)) ** 2

    def _risk(self, n: int, effective: float, noise: float) -> float:
        draws, chances = _draws(n, self._corners)
        scatter, fitted, spread = self._scatter(n, effective)
        strength = chances @ scatter**2
        variance = noise**2 * chances[1:] @ (fitted[1:] ** 2 / draws[1:])
        if spread * strength >= 1:
            return np.inf
        passed_on = (self._bias(effective).sum() + spread * variance) / (1 - spread * strength)
        return float(variance + (1 + strength) * passed_on)

    def _forecast(self, n: int, ridge: float, noise: float) -> Forecast:
        """S is the fit's correlation between two corners, times a typical 1 - a/E[a]."""
        if self._repeats_matter(n):
            effective, chances = self._effective_ridge(n, ridge), _draws(n, self._corners)[1]
            risk, bias = self._risk(n, effective, noise), self._risk(n, effective, 0)
            scatter, _, spread = self._scatter(n, effective)
            strength = chances @ scatter**2
            typical = math.sqrt(chances @ scatter**4 / strength) if strength else 1.0
            gamma, density = spread * strength, strength / typical**2
            # An unseen corner keeps its whole error, whatever the others do.
            on_unseen = chances[0] * (1 - scatter[0]) ** 2 / (1 + strength)
            unseen = bias * on_unseen if self._corners * chances[0] < 1 else 0.0
        else:
            effective, gamma = self.modes.effective_ridge(n, ridge), self.modes.crowding(n, ridge)
            risk, bias = self.modes.risk(n, ridge, noise), self.modes.risk(n, ridge)
            density, unseen = n / self._corners, 0.0
            typical = self._shares(effective)[0] / density
        departures, learned = self._departures(effective), self._shares(effective)[0]
        if self._counts[-1]:  # a constant changes S only at distance 0, and this one ends the sum
            departures = departures - departures[-1]
        weights = (self._counts * departures)[:-1] @ self._harmonics / (self._corners * learned)
        cubes, biases = (
            echoed_cubes(typical * weights, density * self._shells),
            self._bias(effective),
        )
        thirds = abs(self._harmonics @ cubes)
        third = np.append(thirds, thirds.max()) @ biases / (biases.sum() or 1)
        forecast = Crowding(gamma, third, typical * cubes @ weights).forecast(n, risk, bias)
        if risk < np.inf:
            forecast.doubts[RARE_MISS] = unseen + self._missed_faces(n, effective, bias)
        return self._in_float64(forecast, n, effective)

    def _missed_faces(self, n: int, effective: float, bias: float) -> float:
        """What samples add that miss a face on which k coordinates are fixed.

        A function of degree k lives on it. There the fit has only the higher degrees to go by, or
        the ridge, and the error grows by the square of the ratio of the eigenvalues.
        """
        degrees = np.arange(1, min(len(self._values) - 1, self._dim))
        higher = np.maximum.accumulate(self._values[::-1])[::-1][degrees + 1]
        growth = (self._values[degrees] / (higher + effective)) ** 2
        chances = np.exp(n * np.log1p(-(0.5**degrees)))
        return float(chances @ np.minimum(bias * growth, self._power.sum()))


@lru_cache(8)
def _draws(n: int, corners: float) -> tuple[np.ndarray, np.ndarray]:
    """How often a given corner may be drawn, and the chance of each."""
    mean = n / corners
    draws = np.arange(min(n, int(mean + 10 * mean**0.5) + 10) + 1.0)
    return draws, scipy.stats.binom.pmf(draws, n, 1 / corners)
