"""Kernel ridge regression as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
import torch
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.model_selection import train_test_split
from sklearn.utils.validation import check_is_fitted, validate_data
from torch import Tensor

from numerics.arguments import require_choice
from numerics.devices import device_for, like
from numerics.gradients import carries_gradient
from numerics.kernels import NTK
from numerics.ridge.arrays import as_points, as_ridges, as_times, on_host
from numerics.ridge.dense import solve_dense
from numerics.ridge.fits import RidgePath
from numerics.ridge.given_kernel import GramFunction
from numerics.ridge.images import flattened, image_shape, on_flat_rows
from numerics.ridge.path import MAX_ITER, choose_solver, ridge_path
from numerics.ridge.validation import (
    Rows,
    as_mask,
    is_pair,
    require_untransformed,
    validation_errors,
)
from numerics.ridge.weights import as_weights
from numerics.tensors import column_names, require_same_order

TUNINGS = ("auto", "leave-one-out", "validation")
_HELD_OUT = 0.2


class KernelRidge(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """Solves (K + n * ridge * I) a = y in float64, and predicts sum_j a_j k(x, x_j).

    Args:
        kernel: a kernel object, such as `net.ntk`, or any callable kernel(x, y) from rows to a Gram
            matrix, written for torch or NumPy. The default is `NTK(depth=2)`.
        ridge: a number >= 0, or a sequence of them from which the fit picks one for all outputs.
        solver: "dense" factorises; "circle" takes O(n log n) time for rows (cos, sin);
            "iterative" holds half of the Gram matrix; "auto" picks by the data and their size.
        tuning: how a ridge is picked when `fit` gets no validation data. "leave-one-out" is exact
            and needs the dense solver. "validation" holds out a fifth of the rows, and then
            refits on all. "auto" is the first where the solver is dense, and else the second.
        tol: the relative residual at which to stop: 1e-13 on the circle, 1e-8 for "iterative".
        max_iter: the most conjugate-gradient steps for one solve.
        device: where to compute; by default, where X is, or the device of `computing_on`.
        max_memory: bytes. A fit that needs more than this, or than is free, raises MemoryError.
        random_state: seeds the rows held out.

    Attributes:
        ridge_: the ridge used.
        dual_coef_: the coefficients a.
        solver_: "cholesky", "eigendecomposition", "circle" or "iterative".
        residual_: the largest |y - (K + n * ridge * I) a| / |y| over the outputs.
        converged_: False, after a `ConvergenceWarning`, if the system was solved only roughly.
        n_iter_: conjugate-gradient steps; a direct solve counts as one.
        tuning_errors_: the mean squared error of each candidate ridge; None without tuning.

    >>> KernelRidge(NTK(2), ridge=2).fit([[1.0, 0.0]], [4.0]).predict([[1.0, 0.0]]).tolist()
    [2.0]
    """

    _path: RidgePath

    def __init__(
        self,
        kernel: GramFunction | None = None,
        ridge: Any = 1e-6,
        *,
        solver: str = "auto",
        tuning: str = "auto",
        tol: float | None = None,
        max_iter: int = MAX_ITER,
        device: str | torch.device | None = None,
        max_memory: float | None = None,
        random_state: int | None = 0,
    ):
        self.kernel = kernel
        self.ridge = ridge
        self.solver = solver
        self.tuning = tuning
        self.tol = tol
        self.max_iter = max_iter
        self.device = device
        self.max_memory = max_memory
        self.random_state = random_state

    def fit(self, X: Any, y: Any, validation: Any = None, *, sample_weight: Any = None) -> Self:
        """Fit to the rows of X, which may be images or sequences for an `EmpiricalNTK`.

        `validation` gives rows that are not fitted, and only pick the ridge: a pair (X, y), or a
        boolean mask of the rows of X. A mask also passes through a `Pipeline`'s transformers.

        A row of weight 2 counts as two rows would, so n is then the sum of the weights. Errors at
        the rows of X are weighted in tuning too, where a row is left out whole.
        """
        if hasattr(self, "_path"):
            del self._path  # a fit that fails must not leave the last one to answer
        require_choice(self.tuning, "tuning", TUNINGS)
        if validation is not None and self.tuning == "leave-one-out":
            raise ValueError("validation must be None, since tuning='leave-one-out' uses none")
        device = device_for(X, requested=self.device)
        self._columns, self._image_shape = column_names(X), image_shape(X)
        X = flattened(X, self._image_shape)
        if is_pair(validation):
            require_untransformed(self, validation)
            require_same_order(column_names(y), validation[1], "the validation y")
        X, y = validate_data(
            self, on_host(X), on_host(y), dtype=[np.float64, np.float32], multi_output=True
        )
        points = as_points(X, device)
        ridges = as_ridges(self.ridge)

        rows = Rows(points, y, as_weights(sample_weight, len(points)))

        errors = None
        if is_pair(validation):
            held_x = self._checked(flattened(validation[0], self._image_shape))
            path = self._solve(rows, ridges, self.solver)
            errors = validation_errors(path, held_x, validation[1])
        elif validation is not None:
            held = as_mask(validation, rows.weights)
            path = self._solve(rows.at(~held), ridges, self.solver)
            errors = validation_errors(path, *rows.at(held))
        elif len(ridges) == 1:
            path = self._solve(rows, ridges, self.solver)
        elif self._leaves_one_out(rows, ridges):
            path = self._solve(rows, ridges, "dense")
            errors = np.where(path.failed, np.inf, np.asarray(path.leave_one_out))
        else:
            errors = self._held_out_errors(rows, ridges)
            path = self._solve(rows, ridges[errors.argmin()], self.solver)

        self._path = path
        self._best = 0 if errors is None or len(path.ridges) == 1 else int(errors.argmin())
        self.tuning_errors_ = errors
        self.ridge_ = float(path.ridges[self._best])
        self.dual_coef_ = path.coefficients[self._best]
        self.solver_ = path.solver
        self.residual_ = float(path.residuals[self._best])
        self.converged_ = bool(path.converged[self._best])
        self.n_iter_ = max(path.iterations, 1)
        return self

    def predict(
        self, X: Any, return_std: bool = False, return_cov: bool = False, *, time: Any = None
    ) -> Any:
        """NumPy in, NumPy out; a tensor gives a tensor on its own device, with its gradient.

        Args:
            return_std, return_cov: give a pair, whose second is the function's standard deviation
                or covariance, under a Gaussian process with noise of variance n * ridge.
            time: predict after this long of gradient flow from zero, on half of the mean squared
                error plus ridge / 2 times the squared norm. It is the step size times the number
                of steps. A sequence of times adds a first axis.
        """
        check_is_fitted(self)
        if sum(map(bool, (return_std, return_cov, time is not None))) > 1:
            raise ValueError("at most one of return_std, return_cov and time must be given")
        X = flattened(X, self._image_shape)
        checked = self._checked(X)
        rows, outputs = X if isinstance(X, Tensor) else checked, self.dual_coef_.shape[1:]
        posterior = self._path.posteriors[self._best]
        if time is not None:
            graph = isinstance(X, Tensor) and carries_gradient(X, time)
            with self._path.at(rows) as points, torch.set_grad_enabled(graph):
                values = posterior.at_times(points, as_times(time, points.device))
            return like(values.reshape(*np.shape(on_host(time)), len(points), *outputs), X)
        mean = self._path.predict(rows)[self._best]
        if not (return_std or return_cov):
            return mean
        with self._path.at(rows) as points:
            spread = posterior.deviation(points) if return_std else posterior.covariance(points)
        for_each_output = spread[..., None].repeat_interleave(outputs[0], -1) if outputs else spread
        return mean, like(for_each_output, X)

    def log_marginal_likelihood(self, kernel: GramFunction | None = None, ridge: Any = None) -> Any:
        """The log density of the fitted labels under that Gaussian process: a float, or a tensor.

        It is a tensor, with gradients, if the kernel or the ridge holds tensors that require grad.
        Those are read as they are now, so an optimiser can move them with no new fit until its end.
        Another `kernel` or `ridge` may be given, to compare it on the same data.
        """
        check_is_fitted(self)
        if ridge is None:
            free = isinstance(self.ridge, Tensor) and self.ridge.requires_grad
            ridge = self.ridge if free and self.ridge.numel() == 1 else self.ridge_
        if len(as_ridges(ridge)) != 1:
            raise ValueError(f"ridge must be one number here, not {ridge!r}")
        other = on_flat_rows(kernel, self._image_shape)
        value = self._path.log_likelihood(self._best, other, self._kernel(), ridge)
        return value if value.requires_grad else float(value)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_path")

    def _checked(self, X: Any) -> np.ndarray:
        rows = validate_data(self, on_host(X), dtype=[np.float64, np.float32], reset=False)
        require_same_order(self._columns, X, "X")  # scikit-learn checks only names that are text
        return rows

    def _kernel(self) -> GramFunction:
        return on_flat_rows(NTK(depth=2) if self.kernel is None else self.kernel, self._image_shape)

    def _solve(self, rows: Rows, ridges: Tensor, solver: str) -> RidgePath:
        return ridge_path(
            self._kernel(),
            rows.x,
            rows.y,
            ridges,
            sample_weight=rows.weights,
            solver=solver,
            tol=self.tol,
            max_iter=self.max_iter,
            device=rows.x.device,
            max_memory=self.max_memory,
        )

    def _leaves_one_out(self, rows: Rows, ridges: Tensor) -> bool:
        if self.tuning == "auto":
            x, _, weights = rows.at(rows.weights > 0)
            weighted = bool(np.ptp(weights))
            return choose_solver(self._kernel(), x, ridges, self.solver, weighted) is solve_dense
        if self.tuning == "leave-one-out" and self.solver not in ("auto", "dense"):
            raise ValueError(f"tuning='leave-one-out' must use solver='dense', not {self.solver!r}")
        return self.tuning == "leave-one-out"

    def _held_out_errors(self, rows: Rows, ridges: Tensor) -> np.ndarray:
        kept, held = train_test_split(
            np.flatnonzero(rows.weights), test_size=_HELD_OUT, random_state=self.random_state
        )
        return validation_errors(self._solve(rows.at(kept), ridges, self.solver), *rows.at(held))
