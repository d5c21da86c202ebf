"""The error of fits to some of the given rows, measured on the others."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy
import torch
from scipy.linalg import LinAlgWarning
from torch import Tensor

from numerics.curves.data import MOST_ROWS
from numerics.devices import device_for
from numerics.kernels import Kernel, as_kernel
from numerics.tensors import point_tensor, real_tensor

MOST_TESTED = 10_000
_FEWEST_SHARED = 20  # tests that a trial has in common with the others, to be compared with them


class HeldOut(NamedTuple):
    """The mean error of several fits, with its 95% interval, and the median of their ridges.

    `misclassified` is the share of rows whose largest output is not that of their label.
    """

    ridge: float
    risk: float
    standard_error: float | None
    low: float | None
    high: float | None
    misclassified: float


@dataclass(eq=False, repr=False)
class _Stored(Kernel):
    """A row is its own number."""

    lookup: Any  # a closure, so that the copies that fits take share one matrix

    def _matrix(self, x: Tensor, y: Tensor | None) -> Tensor:
        return self.lookup(x[:, 0].long(), (x if y is None else y)[:, 0].long())


def computed_once(kernel: Any, x: Any, device: str | None = None) -> tuple[Kernel, Any]:
    """A kernel and rows with the same matrix, for many fits to share, unless it is large."""
    rows = point_tensor(x, "x")
    if len(rows) > MOST_ROWS:
        return as_kernel(kernel), x
    with torch.no_grad():
        gram = as_kernel(kernel)(rows.to(device_for(x, requested=device)))

    def lookup(left: Tensor, right: Tensor) -> Tensor:
        return gram[left.to(gram.device)[:, None], right.to(gram.device)].to(left.device)

    return _Stored(lookup), np.arange(len(rows), dtype=float)[:, None]


def held_out_risk(
    kernel: Any,
    x: Any,
    y: Any,
    n: int,
    ridge: float | Sequence[float],
    trials: int,
    rng: np.random.Generator,
    device: str | None = None,
) -> HeldOut:
    """Each trial fits n random rows, and is tested on the others, or on 10,000 of them.

    Among several ridges a fit picks one from its own n rows. The interval is for the risk on the
    distribution that the rows were drawn from. The trials share their rows, so it does not vanish
    as they grow: it also holds the luck of the rows tested, and of the rows fitted.
    """
    from numerics.ridge import KernelRidge  # here, so that a prediction loads no solver

    rows = point_tensor(x, "x").cpu().numpy()
    labels = real_tensor(y, "y").cpu().numpy().reshape(len(rows), -1)
    places, losses, ridges, misses = [], [], [], []
    for _ in range(trials):
        order = rng.permutation(len(rows))
        fitted, tested = order[:n], order[n : n + MOST_TESTED].copy()
        model = KernelRidge(kernel, ridge, device=device)
        with warnings.catch_warnings(), torch.no_grad():
            if np.ndim(ridge):  # a ridge too small to solve for just loses
                warnings.simplefilter("ignore", LinAlgWarning)
            fits = model.fit(rows[fitted], labels[fitted]).predict(rows[tested])
        places.append(tested)
        losses.append(np.square(fits - labels[tested]).sum(axis=1))
        ridges.append(model.ridge_)
        misses.append(np.mean(fits.argmax(axis=1) != labels[tested].argmax(axis=1)))
    risk, typical = float(np.mean(losses)), float(np.median(ridges))
    missed = float(np.mean(misses))
    if trials < 2 or len(places[0]) < 2 or not risk:
        return HeldOut(typical, risk, None, None, None, missed)
    spread, freedom = _uncertainty(np.array(places), np.array(losses) / risk, n / len(rows))
    # Errors are skewed, so the interval is taken in their logarithm.
    factor = math.exp(min(scipy.stats.t.ppf(0.975, freedom) * spread, 100))
    return HeldOut(typical, risk, risk * spread, risk / factor, risk * factor, missed)


def _uncertainty(
    places: np.ndarray, losses: np.ndarray, fitted_share: float
) -> tuple[float, float]:
    """The standard error of the mean loss, and Welch's degrees of freedom.

    A loss is taken as the sum of its trial's effect and its row's. Both arrays have a line for each
    trial, which holds the rows that tested it and their losses.
    """
    trials, tested = places.shape
    rows = np.unique(places, return_inverse=True)[1].ravel()
    counts = np.bincount(rows)
    by_row = np.bincount(rows, losses.ravel()) / counts
    of_rows = np.var(by_row, ddof=1) * np.square(counts / losses.size).sum()
    by_trial = losses.mean(axis=1)
    if counts @ (counts - 1) >= _FEWEST_SHARED * trials:
        # By least squares, so that a trial is not blamed for the hard rows that tested it.
        starts = np.arange(trials + 1) * tested
        tests = scipy.sparse.csr_array((counts[rows] ** -0.5, rows, starts))
        links = tested * np.eye(trials) - (tests @ tests.T).toarray()
        excess = (losses - by_row[rows].reshape(losses.shape)).sum(axis=1)
        by_trial = np.linalg.lstsq(links, excess, rcond=1e-9)[0]
    of_fits = np.var(by_trial, ddof=1) * (1 / trials + fitted_share)
    unsure = of_fits**2 / (trials - 1) + of_rows**2 / (len(counts) - 1)
    return math.sqrt(of_fits + of_rows), (of_fits + of_rows) ** 2 / unsure if unsure else 1.0
