"""Conjugate gradients with the fast product, in a number of steps that does not grow with n."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from numerics.kernels import Kernel, as_kernel
from numerics.memory import require_memory
from numerics.ridge.arrays import on_circle
from numerics.ridge.circle.design import Design, folds
from numerics.ridge.circle.preconditioners import GridPreconditioner, MarkovPreconditioner, has_kink
from numerics.ridge.circle.product import CircleProduct, CircleSum, sorted_positions
from numerics.ridge.circle.table import Array, KernelTable, tabulate
from numerics.ridge.conjugate_gradients import conjugate_gradients
from numerics.ridge.given_kernel import GramFunction
from numerics.ridge.solution import RESIDUAL_LIMIT, KernelSum, Solution, System

# Each step gains over a digit, so going down to rounding is cheap.
_DEFAULT_TOL = 1e-13
_WORKING_VECTORS = 32
_TRIAL_ROWS = 64
_SAME_VALUE = 1e-12  # against the largest: above the rounding of a deep recursion


def circle_solver(kernel: GramFunction, points: Tensor, ridges: Tensor) -> "CircleSolver | str":
    """The solver for this problem, or what it needs and the problem lacks."""
    if not on_circle(points):
        return "rows (cos, sin) of norm 1 to within rounding"
    if (restricted := _on_circle(as_kernel(kernel), points)) is None:
        return "a kernel that depends only on the angle between two rows, such as NTK(4)"
    if (table := tabulate(restricted)) is None:
        return "a kernel that is smooth in the angle on [0, pi]"
    if not (has_kink(table) or ridges.all()):
        return "a positive ridge for a kernel whose eigenvalues fall faster than 1/k^2"
    return CircleSolver(table)


@torch.no_grad()
def _on_circle(kernel: Kernel, points: Tensor) -> Kernel | None:
    """The kernel as a function of the angle, if it is one at these points.

    `on_sphere` tries a few points loosely. A term that acts near only some of the rows, or white
    noise, shows on the diagonal; a faint one shows in a tighter trial.
    """
    try:
        restricted = kernel.on_sphere(2)
    except (ValueError, LookupError):  # the second from a function that knows only its own rows
        return None
    if restricted is kernel:
        return restricted
    some = points[:: -(-len(points) // _TRIAL_ROWS)]
    angles = torch.atan2(some[:, 1], some[:, 0]).cpu()
    expected = restricted.profile(angles[:, None] - angles)
    misses = kernel(some).cpu() - expected, kernel.diag(points).cpu() - expected[0, 0]
    alike = all(miss.abs().max() <= _SAME_VALUE * expected.abs().max() for miss in misses)
    return restricted if alike else None


@dataclass(frozen=True)
class CircleSolver:
    table: KernelTable

    def __call__(self, system: System) -> Solution:
        """Solve (K + shift I) a = y for each shift, on the CPU wherever x is.

        The iteration stays in the range of K. The rest of y, which repeated points leave, changes
        no prediction: it adds y / shift to the coefficients, or nothing when the shift is 0.
        """
        kernel, x, y, shifts, tol, max_iter, max_memory = system
        table, (n, outputs) = self.table, y.shape
        columns = len(shifts) * outputs
        floats = n * (_WORKING_VECTORS + table.order + 2 * columns)
        task = f"a fit of {n:,} circle points"
        require_memory(8 * floats, task, "use fewer points or ridges", max_memory=max_memory)
        tol = _DEFAULT_TOL if tol is None else tol
        positions, order = sorted_positions(x)
        product = CircleProduct(table, positions, positions)
        design = Design(table, positions)

        project = _on_column(design.project)
        weights, coefficients = np.empty((columns, n)), np.empty((columns, n))
        residuals, converged, steps = [], [], 0
        for index, shift in enumerate(shifts.tolist()):
            smooth = _on_column(
                MarkovPreconditioner(table, design, shift)
                if has_kink(table)
                else GridPreconditioner(table, positions, shift)
            )
            multiply = _on_column(partial(_shifted, product, shift))
            for column, values in enumerate(y.cpu().numpy().T, start=index * outputs):
                target = values[order]
                reachable = design.project(target)
                rest = target - reachable
                rest -= design.project(rest)  # its rounding is about to be divided by the shift
                start = torch.from_numpy(reachable)[:, None]
                iterate = conjugate_gradients(multiply, smooth, start, tol, max_iter, project)
                solved = iterate.solution[:, 0].numpy()
                weights[column, order] = solved
                coefficients[column, order] = solved + rest / shift if shift else solved

                miss = reachable - product(solved) - shift * solved
                scale = np.linalg.norm(target) or 1.0
                residuals.append(np.linalg.norm(miss if shift else miss + rest) / scale)
                accurate = np.linalg.norm(miss) <= max(2 * tol, RESIDUAL_LIMIT) * scale
                converged.append(bool(iterate.reached) and bool(accurate))
                steps = max(steps, iterate.steps)

        plain = KernelSum(kernel, x, torch.from_numpy(weights.T).to(x.device))
        return Solution(
            "circle",
            torch.from_numpy(coefficients.T),
            CircleSum(table, plain),
            torch.from_numpy(np.array(residuals)),
            torch.from_numpy(np.array(converged)),
            iterations=steps,
            singular_rank=design.rank if design.rank < n and not shifts.all() else None,
            universal=has_kink(table) and not folds(table),
        )


def _shifted(product: CircleProduct, shift: float, vector: Array) -> Array:
    return product(vector) + shift * vector


def _on_column(function: Callable[[Array], Array]) -> Callable[..., Tensor]:
    return lambda column, *_: torch.from_numpy(function(column[:, 0].numpy()))[:, None]
