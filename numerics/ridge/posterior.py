"""One fit, read as a Gaussian process and as the end of gradient flow.

The process has the kernel as its covariance, and the labels have noise of variance n * ridge.
Nothing here is computed until it is asked for, so a fit costs no more for it.
"""

import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import torch
from scipy.linalg import LinAlgError
from torch import Tensor

from numerics.kernels import Kernel
from numerics.memory import require_memory
from numerics.ridge import dense
from numerics.ridge.arrays import as_ridges
from numerics.ridge.solution import KernelSum, Solver, System
from numerics.ridge.weights import Weights

_BLOCK_FLOATS = 2**23  # of right-hand sides in one solve
_LOOSEST_TOL = 1e-8  # a variance is a small difference, so a rough solve would swamp it


class Posterior:
    def __init__(self, system: System, weights: Weights, solve: Solver) -> None:
        """`system` has one shift, and the weights are not applied to it."""
        self._system, self._weights, self._solve = system, weights, solve
        self._shift = float(system.shifts[0])

    def __reduce__(self) -> tuple:
        return Posterior, (self._system, self._weights, self._solve)  # not the factorisations

    def deviation(self, points: Tensor) -> Tensor:
        """The standard deviation of the function at each point, without the noise."""
        blocks = points.split(max(_BLOCK_FLOATS // len(self._system.x), 1))
        crosses = map(self._cross, blocks)
        explained = torch.cat([(cross * self._inverse(cross)).sum(0) for cross in crosses])
        variance = self._system.kernel.diag(points) - explained
        # Rounding can take it below zero, and the root's slope at zero would spoil a gradient.
        return torch.where(variance > 0, variance, 1.0).sqrt() * (variance > 0)

    def covariance(self, points: Tensor) -> Tensor:
        n, m = len(self._system.x), len(points)
        self._require(3 * m * (n + m), f"the covariance of {m:,} points", "use return_std")
        cross = self._cross(points)
        blocks = cross.split(max(_BLOCK_FLOATS // n, 1), dim=1)
        explained = torch.cat([cross.T @ self._inverse(block) for block in blocks], dim=1)
        return self._system.kernel(points) - (explained + explained.T) / 2

    def at_times(self, points: Tensor, times: Tensor) -> Tensor:
        """Of shape (times, points, outputs). Each mode grows as 1 - exp(-rate * time)."""
        self._require_direct("a training time", dense.MOST_FOR_PATH)
        vectors, gains = self._modes
        system, roots = self._system, self._weights.roots
        rates = 1 / (len(vectors) * torch.where(gains > 0, gains, 1.0))
        grown = -gains * torch.expm1(-rates * times)
        modes = grown[:, :, None] * (vectors.T @ (roots * system.y))[:, None]
        values = KernelSum(system.kernel, system.x, roots * (vectors @ modes.flatten(1)))(points)
        return values.unflatten(1, (len(times), -1)).movedim(1, 0)

    def log_likelihood(self, kernel: Kernel | None, ridge: Any) -> Tensor:
        """Of the labels, under this kernel, or else the fit's. The outputs are independent."""
        self._require_direct("the marginal likelihood", dense.MOST_FOR_ONE_RIDGE)
        system = self._system if kernel is None else self._system._replace(kernel=kernel)
        weighted, x, y, *_ = self._weights.applied(system)
        n, outputs = y.shape
        ridge = ridge if isinstance(ridge, Tensor) else as_ridges(ridge)
        self._require(3 * n * n, f"the marginal likelihood of {n:,} points", "use fewer")
        gram = weighted(x)
        matrix = gram.diagonal_scatter(gram.diagonal() + n * ridge.to(x.device, torch.float64))
        del gram
        if (factor := dense.factorise(matrix.detach(), 0.0)) is None:
            raise LinAlgError(
                "the marginal likelihood must have a positive definite system, but this one is "
                "singular or indefinite: raise the ridge"
            )
        if matrix.requires_grad:
            self._require(5 * n * n, "its gradient", "use fewer points, or torch.no_grad()")
            factor = torch.linalg.cholesky(matrix)
        misfit = torch.linalg.solve_triangular(factor, y, upper=False).square().sum()
        volume = factor.diagonal().log().sum() - self._weights.roots.log().sum()
        return -misfit / 2 - outputs * (volume + n * math.log(math.tau) / 2)

    def _cross(self, points: Tensor) -> Tensor:
        return self._weights.roots * self._system.kernel(self._system.x, points)

    def _inverse(self, columns: Tensor) -> Tensor:
        solve = self._directly if self._solve is dense.solve_dense else self._by_iteration
        return _SymmetricSolve.apply(solve, columns)

    def _directly(self, columns: Tensor) -> Tensor:
        if self._factor is not None:
            return dense.substitute(self._factor, columns)
        vectors, gains = self._modes
        return vectors @ (gains * (vectors.T @ columns))

    def _by_iteration(self, columns: Tensor) -> Tensor:
        system = self._weights.applied(self._system)
        tol = system.tol and min(system.tol, _LOOSEST_TOL)
        solution = self._solve(system._replace(y=columns, tol=tol))
        if not solution.converged.all():
            raise LinAlgError(
                f"the {solution.solver} solver must converge to give a variance, but left a "
                f"relative residual of {float(solution.residuals.max()):.2g}: raise max_iter or "
                "the ridge, or use solver='dense'"
            )
        return solution.coefficients.to(columns.device)

    @cached_property
    @torch.inference_mode(False)
    def _factor(self) -> Tensor | None:
        return dense.factorise(self._gram(copies=2), self._shift)

    @cached_property
    @torch.inference_mode(False)
    def _modes(self) -> tuple[Tensor, Tensor]:
        """Eigenvectors, and as a column the inverse of each shifted eigenvalue, or else 0."""
        gram = self._gram(copies=4)
        if dense.is_uneven(gram):
            raise ValueError(
                "the rows must be of like size for an eigendecomposition, but "
                + dense.unevenness(gram)
            )
        return dense.diagonalise(gram, self._system.shifts)

    def _gram(self, copies: int) -> Tensor:
        kernel, x, *_ = self._weights.applied(self._system)
        self._require(copies * len(x) ** 2, f"factorising {len(x):,} points", "use fewer")
        with torch.no_grad():
            return kernel(x)

    def _require(self, floats: int, task: str, advice: str) -> None:
        require_memory(8 * floats, task, advice, self._system.x.device, self._system.max_memory)

    def _require_direct(self, what: str, most: int) -> None:
        if self._solve is not dense.solve_dense and (n := len(self._system.x)) > most:
            raise ValueError(
                f"{what} needs a factorisation in n^3 time, so above {most:,} rows the fit must "
                f"have solver='dense'; this one has {n:,}"
            )


class _SymmetricSolve(torch.autograd.Function):
    """The inverse of a fixed symmetric matrix is its own adjoint, whatever computes it."""

    @staticmethod
    def forward(ctx: Any, solve: Callable[[Tensor], Tensor], columns: Tensor) -> Tensor:
        ctx.again = partial(_SymmetricSolve.apply, solve)
        return solve(columns.detach())

    @staticmethod
    def backward(ctx: Any, columns: Tensor) -> tuple[None, Tensor]:
        return None, ctx.again(columns)
