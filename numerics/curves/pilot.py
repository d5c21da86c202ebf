"""Where no prediction holds: the best ridge, and the samples needed, found by trial fits."""

import math
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.linalg import LinAlgError, LinAlgWarning
from sklearn.exceptions import ConvergenceWarning

from numerics.curves.measured import Trials
from numerics.curves.problems import Problem
from numerics.curves.search import PROMISE
from numerics.curves.tuning import smallest_ridge
from numerics.kernels import as_kernel
from numerics.ridge.circle.solver import CircleSolver
from numerics.ridge.path import choose_solver

# An eigendecomposition serves every ridge at once. The circle's solver takes them one by one.
_MOST_DENSE, _MOST_KINKED, _KINKED_FROM = 2048, 2**17, 257
_POOL = 600
_PRECISION = 1.05  # of the search for n


class Measured(NamedTuple):
    ridge: float
    risk: float
    standard_error: float


class Pilot:
    """Fits over a grid of ridges. `limit` is the largest n at which they take seconds."""

    def __init__(
        self,
        kernel: Any,
        problem: Problem,
        noise: float,
        rng: np.random.Generator,
        device: str | None = None,
    ) -> None:
        self._kernel, self._problem, self._noise = as_kernel(kernel), problem, noise
        self._rng, self._device = rng, device
        points = torch.from_numpy(problem.sampler(_KINKED_FROM, rng)[0])
        solver = choose_solver(self._kernel, points, points.new_ones(1), "auto")
        self._kinked = isinstance(solver, CircleSolver)
        self.limit = _MOST_KINKED if self._kinked else _MOST_DENSE

    def best(self, n: int, goal: float | None = None) -> Measured:
        """The ridge of least mean error. With a `goal`, fits go on until the side of it is clear.

        Errors can have a heavy tail, which a few fits understate, so small samples get many.
        """
        ridges = self._ridges(n)
        fits = self._small_fits(n, ridges) if n < _KINKED_FROM else self._fits(n, ridges)
        fewest = int(np.clip(2000 // n, 3, 100))
        risks: list[np.ndarray] = []
        with warnings.catch_warnings():  # a ridge too small to solve for just loses
            warnings.simplefilter("ignore", LinAlgWarning)
            warnings.simplefilter("ignore", ConvergenceWarning)
            while True:
                risks += islice(fits, fewest)
                means = np.mean(risks, axis=0)
                if np.isnan(means).all():
                    raise LinAlgError(f"no ridge's system could be solved in every fit at n = {n}")
                best = int(np.nanargmin(means))
                error = float(np.std(risks, axis=0, ddof=1)[best]) / math.sqrt(len(risks))
                if goal is None or len(risks) >= 5 * fewest:
                    break
                if error < max(abs(means[best] - goal) / 3, 0.04 * goal):
                    break
        return Measured(float(ridges[best]), float(means[best]), error)

    def samples_needed(self, error: float, guess: int) -> tuple[int, float] | str:
        """The n at which the mean error reaches `error` and the ridge there, or why not."""
        seen: dict[int, Measured] = {}

        def excess(n: int, margin: float = 0.0) -> float:
            if n not in seen:
                seen[n] = self.best(n, error)
            return seen[n].risk + margin * seen[n].standard_error - error

        if guess > self.limit:
            return f"fits are tried only up to the limit of {self.limit:,} samples"
        low, high = 0, guess
        while excess(high) > 0:
            if high == self.limit:
                return f"fits of up to {self.limit:,} samples, the limit, do not reach the error"
            low, high = high, min(high + high // 2 + 1, self.limit)
        while high > max(low + 1, low * _PRECISION):
            middle = (low + high) // 2 if low else 2 * high // 3
            low, high = (middle, high) if excess(middle) > 0 else (low, middle)
        # A size on each side, no further than the promise, must be two standard errors clear.
        below, above = math.floor(high / PROMISE), math.ceil(high * PROMISE)
        too_few = [*(n for n in seen if below <= n < high), below]
        enough = [*(n for n in seen if high <= n <= above), above]
        if (below and all(excess(n, -2) <= 0 for n in too_few)) or all(
            excess(n, 2) > 0 for n in enough
        ):
            return f"the error of fits near n = {high:,} is too flat or too erratic to place it"
        return high, seen[high].ridge

    def _fits(self, n: int, ridges: np.ndarray) -> Iterator[np.ndarray]:
        sampler = self._problem.sampler
        trials = Trials(self._kernel, sampler, self._noise, self._rng, 300 + n, self._device)
        while True:
            yield trials.risks(n, ridges)

    def _small_fits(self, n: int, ridges: np.ndarray) -> Iterator[np.ndarray]:
        """Setting up a fit costs more than solving it, so one Gram matrix serves several.

        Each takes its own n points of a pool, and is tested on the others.
        """
        while True:
            x, values = self._problem.sampler(_POOL, self._rng)
            gram = self._kernel(x)
            labels = values + self._noise * self._rng.standard_normal(_POOL)
            for start in range(0, _POOL - n + 1, n):
                own = slice(start, start + n)
                levels, vectors = np.linalg.eigh(gram[own, own])
                gains = 1 / (np.maximum(levels, 0)[:, None] + n * ridges)
                fits = gram[:, own] @ (vectors * (labels[own] @ vectors) @ gains)
                yield np.mean(np.delete(fits - values[:, None], own, axis=0) ** 2, axis=0)

    def _ridges(self, n: int) -> np.ndarray:
        predictor = self._problem.predictor
        trace = predictor.modes.trace
        smallest = smallest_ridge(trace, n, self._noise)
        formulas = predictor.tuned(n, self._noise, smallest).ridge
        if self._kinked and n >= _KINKED_FROM:  # here the formula errs by a bounded factor
            effective = predictor.modes.effective_ridge(n, formulas)
            return np.unique(np.r_[formulas, smallest + effective * np.array([0, 0.1, 0.3, 1])])
        return np.r_[formulas, np.geomspace(smallest, 100 * trace, 32)]
