"""Forecasts on given rows: n of them are fitted, and the error is taken on the others.

The forecast needs only the eigenpairs of K/N on all N rows. A fit to a random share p = n/N of
them acts on average as the fit to all at an effective ridge d. With g = mean(1/(mu + d)),

    ridge = (n - sum(mu/(mu + d))) / (n g),
    risk = sum(power / (mu + d)^2) / g^2 / (1 - r (1 - p)/p),    r = var(1/(mu + d)) / g^2.

That treats all rows as equally hard to predict from the others, which real rows are not. So each
row then gets its own variance and its own residual, to first order. The size of this correction,
the terms of `numerics.curves.forecast` and the modes that a fit may miss are the doubt.
"""

import math
from typing import Any

import numpy as np
import torch
from scipy.optimize import brentq
from torch import Tensor

from numerics.curves.forecast import PEAK, ROUNDING, Crowding, Forecast
from numerics.curves.tuning import Tuned, minimise_over_decades, require_problem
from numerics.devices import device_for
from numerics.kernels import as_kernel
from numerics.spectra.data import all_eigenpairs, negative_part, unit_labels
from numerics.tensors import point_tensor

MOST_ROWS = 3_000  # whose spectrum is used; of more, a random choice stands for them all
UNEVEN = "the rows differ too much in how well the others predict them"
FEW_ROWS = f"the spectrum is of {MOST_ROWS:,} rows, too few for this size or these labels"
RARE_GROUP = "the mean error is set by fits that miss a small group of rows"
TUNING = "so few rows pick the ridge too erratically"
_DRIFT_OF_TUNING = 6  # over n: the share that leave-one-out's choice may add to the risk


class RowPredictor:
    """Forecasts the mean squared error against the labels, noise included, summed over outputs."""

    def __init__(self, kernel: Any, x: Any, y: Any, device: str | None = None) -> None:
        rows = point_tensor(x, "x")
        labels, self._mean_square = unit_labels(y, rows)
        self._total = len(rows)
        if len(rows) > MOST_ROWS:
            chosen = torch.from_numpy(np.random.default_rng(0).permutation(len(rows))[:MOST_ROWS])
            rows, labels = rows[chosen], labels[chosen] * (len(rows) / MOST_ROWS) ** 0.5
        where = device_for(x, requested=device)
        with torch.no_grad():
            pairs = all_eigenpairs(as_kernel(kernel), rows.to(where))
        values = pairs.values.cpu().numpy()
        self.trace, self._count = pairs.trace, len(rows)
        # From here on, eigenvalues and ridges are shares of the trace.
        self._floor = 100 * (negative_part(values) + float(pairs.errors[0])) / self.trace
        self._values, self._vectors = np.maximum(values, 0) / self.trace, pairs.vectors
        self._weights = pairs.vectors.T @ labels.to(where)
        self._power = self._weights.square().sum(dim=1).cpu().numpy()
        self._supports = 1 / pairs.vectors.square().square_().sum(dim=0).cpu().numpy()

    def tuned(self, n: int, smallest: float = 0.0) -> Tuned:
        """The ridge of least risk by the formula, whether or not the formula holds there."""
        n = min(n, self._count - 1)
        low = self._effective_ridge(n, smallest / self.trace)
        best = minimise_over_decades(lambda d: self._plain_risk(n, d), low, 1e4 * (low + 1))
        ridge = smallest if best == low else self._ridge_at(n, best) * self.trace
        return Tuned(ridge, self._plain_risk(n, best) * self._mean_square)

    def forecast(self, n: int, ridge: float, *, tuned: bool = False) -> Forecast:
        """See its `objection`. With `tuned`, each fit is taken to pick a ridge near this one."""
        require_problem(n, ridge, 0)
        if n >= self._count:
            return Forecast(np.inf, {FEW_ROWS: np.inf})
        effective = self._effective_ridge(n, ridge / self.trace)
        if effective <= self._floor:
            return Forecast(np.inf, {ROUNDING: np.inf})
        if (plain := self._plain_risk(n, effective)) == np.inf:
            return Forecast(np.inf, {PEAK: np.inf})
        risk, doubts = self._by_rows(n, ridge / self.trace, effective)
        doubts[UNEVEN] = doubts.get(UNEVEN, 0) + abs(risk - plain) / 2
        doubts[RARE_GROUP] = self._missed_modes(n, effective)
        doubts[TUNING] = tuned * _DRIFT_OF_TUNING / n * risk if risk < np.inf else 0.0
        scale = self._mean_square
        return Forecast(risk * scale, {reason: size * scale for reason, size in doubts.items()})

    def _ridge_at(self, n: int, effective: float) -> float:
        inverses = 1 / (self._values + effective)
        return float((n - self._values @ inverses) / (n * inverses.mean()))

    def _effective_ridge(self, n: int, ridge: float) -> float:
        """Never under the floor, where rounding decides."""
        if self._ridge_at(n, self._floor) >= ridge:
            return self._floor
        ends = np.log([self._floor, 4 * (ridge + 1)])
        return math.exp(brentq(lambda s: self._ridge_at(n, math.exp(s)) - ridge, *ends))

    def _crowding(self, n: int, effective: float) -> float:
        inverses = 1 / (self._values + effective)
        return float(np.var(inverses / inverses.mean()) * (self._count / n - 1))

    def _plain_risk(self, n: int, effective: float) -> float:
        inverses, gamma = 1 / (self._values + effective), self._crowding(n, effective)
        bias = self._power @ (inverses / inverses.mean()) ** 2
        return float(bias / (1 - gamma)) if gamma < 1 else np.inf

    def _missed_modes(self, n: int, effective: float) -> float:
        """A mode that lives on a few rows is lost by a fit that has none of them."""
        chances = (1 - n / self._count) ** self._supports
        return float(chances @ (self._power * (self._values / (self._values + effective)) ** 2))

    def _by_rows(self, n: int, ridge: float, effective: float) -> Forecast:
        """Row k, if fitted, pulls on the others `gains[k]` times as hard as in the average fit."""
        share, vectors = n / self._count, self._vectors
        missed = vectors.new_tensor(effective / (self._values + effective))
        inverse = (vectors * missed) @ vectors.T
        own = inverse.diagonal().clone()
        residuals = vectors @ (missed[:, None] * self._weights) / own[:, None]
        gains = 1 / (1 - own + own * share * ridge / effective).clamp_min(1e-12)
        pulls = inverse.div_(-own[:, None]).fill_diagonal_(0)  # of each label on each other row
        means = _echoed(pulls * (1 - share * gains), residuals)
        strengths = pulls.mul_(gains)
        squares = strengths.square()
        errors = _echoed(share * (1 - share) * squares, means.square().sum(dim=1))
        risk, gamma = float(errors.sum()), self._crowding(n, effective)
        if not (0 < risk < np.inf and errors.min() >= 0):
            return Forecast(np.inf, {UNEVEN: np.inf})
        spread = share * (1 - share)
        third = float((means * ((squares * strengths) @ means)).sum() / means.square().sum())
        fourth = float((squares.square_() @ errors).sum()) / risk
        crowding = Crowding(gamma, spread * abs(third), spread * fourth).forecast(n, risk, risk)
        unseen = (1 - self._count / self._total) * self._count
        return Forecast(risk, crowding.doubts | {FEW_ROWS: 2 * float(errors.std()) * unseen**0.5})


def _echoed(echo: Tensor, source: Tensor) -> Tensor:
    """The solution of x = source + echo x. It overwrites `echo`."""
    echo.neg_().diagonal().add_(1)
    return torch.linalg.solve_ex(echo, source).result
