"""What a solve leaves: a fit for each ridge, ready to predict."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor

from numerics.devices import computing_on, like
from numerics.gradients import carries_gradient
from numerics.kernels import as_kernel
from numerics.ridge.arrays import as_points
from numerics.ridge.given_kernel import Witness, is_differentiable
from numerics.ridge.posterior import Posterior
from numerics.ridge.solution import Solution
from numerics.tensors import require_same_order

# A fit is exact for labels that are off by its residual. Past this, it is no answer at all.
_USELESS_RESIDUAL = 1e-2


class RidgePath:
    """The fits for several ridges. The first axis of every array runs over the ridges.

    Attributes:
        ridges: the ridges, in the order given.
        coefficients: the solutions a, of shape (ridges, n) or (ridges, n, outputs).
        residuals: the largest |y - (K + n ridge I) a| / |y| over the outputs.
        converged: whether every output was solved to the tolerance.
        failed: whether the solver got nowhere near. Those ridges' fits are NaN.
        solver: "cholesky", "eigendecomposition", "circle" or "iterative".
        iterations: the most conjugate-gradient steps that any solve took; 0 for a direct one.
        leave_one_out: mean squared leave-one-out errors from an eigendecomposition, or None.
        posteriors: what `KernelRidge` needs for variances, likelihoods and training times.
    """

    def __init__(
        self,
        solution: Solution,
        ridges: Tensor,
        targets: Tensor,
        witness: Witness,
        columns: list,
        posteriors: list[Posterior],
    ):
        self.posteriors = posteriors
        self._witness, self._columns, self._fits = witness, columns, solution.fits
        self._shape = (len(ridges), *targets.shape[1:])
        self._dim, self._device = witness.rows.shape[1], witness.rows.device
        self.ridges = ridges.numpy()
        self.coefficients = self._by_ridge(solution.coefficients).cpu().numpy().copy()
        self.residuals = solution.residuals.reshape(len(ridges), -1).amax(1).cpu().numpy()
        self.converged = solution.converged.reshape(len(ridges), -1).all(1).cpu().numpy()
        self.failed = np.zeros(len(ridges), dtype=bool)
        self.solver = solution.solver
        self.iterations = solution.iterations
        errors = solution.leave_one_out
        self.leave_one_out = None if errors is None else errors.cpu().numpy()

    def withhold_failures(self) -> None:
        """Blank the fits that are far from solving their system."""
        self.failed = ~self.converged & ~(self.residuals <= _USELESS_RESIDUAL)
        self.coefficients[self.failed] = np.nan

    def predict(self, x: Any) -> Any:
        """Predictions of shape (ridges, len(x)) or (ridges, len(x), outputs)."""
        with self.at(x) as points:
            predictions = self._by_ridge(self._fits(points))
        predictions[np.flatnonzero(self.failed).tolist()] = torch.nan
        return like(predictions, x)

    def log_likelihood(self, index: int, other: Any, original: Any, ridge: Any) -> Tensor:
        """Under the `other` kernel, or else the `original` if it carries gradients, or its copy."""
        with computing_on(self._device):
            if other is None and is_differentiable(original, self._witness.rows):
                other = original
            if other is None:
                self._witness.require_unchanged()
            kernel = None if other is None else as_kernel(other)
            return self.posteriors[index].log_likelihood(kernel, ridge)

    @contextmanager
    def at(self, x: Any) -> Iterator[Tensor]:
        """The rows, checked and on the fit's device. A graph is kept only if they require grad."""
        points = as_points(x, self._device)
        if points.shape[1] != self._dim:
            raise ValueError(f"X must have the fit's {self._dim} columns, not {points.shape[1]}")
        require_same_order(self._columns, x, "X")
        if graph := carries_gradient(x):
            points = points + (x - x.detach()).to(self._device, torch.float64)
        with computing_on(self._device), torch.set_grad_enabled(graph):
            self._witness.require_unchanged()
            yield points

    def _by_ridge(self, columns: Tensor) -> Tensor:
        return columns.reshape(len(columns), *self._shape).movedim(1, 0)
