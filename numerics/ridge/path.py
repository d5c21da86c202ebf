"""Choose a solver, run it for every ridge, and say so if it fell short."""

import warnings
from typing import Any

import torch
from scipy.linalg import LinAlgError, LinAlgWarning
from sklearn.exceptions import ConvergenceWarning
from torch import Tensor

from numerics.arguments import require_choice, require_integer, require_positive
from numerics.devices import computing_on, device_for
from numerics.ridge.arrays import as_points, as_ridges, as_targets
from numerics.ridge.circle.preconditioners import has_kink
from numerics.ridge.circle.solver import circle_solver
from numerics.ridge.dense import MOST_FOR_ONE_RIDGE, MOST_FOR_PATH, solve_dense
from numerics.ridge.fits import RidgePath
from numerics.ridge.given_kernel import GramFunction, Witness, held
from numerics.ridge.iterative import solve_iterative
from numerics.ridge.posterior import Posterior
from numerics.ridge.reach import out_of_reach, ridge_is_idle
from numerics.ridge.solution import Solution, Solver, System
from numerics.ridge.weights import Weights
from numerics.tensors import column_names

SOLVERS = ("auto", "dense", "circle", "iterative")
MAX_ITER = 500

# The sizes up to which "auto" factorises, since that is about as fast as the alternative.
_DENSE_BEFORE_KINKED_CIRCLE = 256
_DENSE_BEFORE_SMOOTH_CIRCLE = 2048


def ridge_path(
    kernel: GramFunction,
    x: Any,
    y: Any,
    ridges: Any,
    *,
    sample_weight: Any = None,
    solver: str = "auto",
    tol: float | None = None,
    max_iter: int = MAX_ITER,
    device: str | torch.device | None = None,
    max_memory: float | None = None,
) -> RidgePath:
    """Solve (K + n * ridge * I) a = y for each of `ridges`, and tune nothing.

    The options are those of `KernelRidge`. A singular system, or a kernel that cannot fit the
    rows, warns with `LinAlgWarning`; a system that was not solved, with `ConvergenceWarning`.
    If no ridge's system was even nearly solved, it raises `LinAlgError`.

    >>> ridge_path(lambda x, y: x @ y.T, [[1.0]], [2.0], [1, 3]).predict([[1.0]]).tolist()
    [[1.0], [0.5]]
    """
    kernel = held(kernel)
    _check_options(solver, tol, max_iter, max_memory)
    points = as_points(x, device_for(x, requested=device))
    targets = as_targets(y, points)
    ridges = as_ridges(ridges)
    weights = Weights.of(sample_weight, points)
    points, labels = points[weights.kept], targets.reshape(len(targets), -1)[weights.kept]
    n = len(points)
    shifts = (n * ridges).to(points.device)
    if not shifts.isfinite().all():
        raise ValueError(f"n * ridge must be finite, but the ridge is {float(ridges.max()):g}")
    system = System(kernel, points, labels, shifts, tol, max_iter, max_memory)
    with computing_on(points.device), torch.no_grad():
        solve = choose_solver(kernel, points, ridges, solver, weighted=not weights.equal)
        solution = solve(weights.applied(system))
        witness = Witness(kernel, points)
        obstacle = None if solution.universal else _obstacle(system, weights, solution)

    posteriors = [Posterior(system._replace(shifts=one), weights, solve) for one in shifts.split(1)]
    solution = weights.undone(system, solution)
    path = RidgePath(solution, ridges, targets, witness, column_names(x), posteriors)
    # A singular system has a residual by right, and a low max_iter asks for a rough answer.
    if solution.singular_rank is None and not path.iterations == max_iter < MAX_ITER:
        path.withhold_failures()
    if path.failed.all():
        raise LinAlgError(obstacle or _shortfall(path, max_iter))
    if solution.singular_rank is not None:
        warnings.warn(
            f"the system is singular (rank {solution.singular_rank} of {n}), so the "
            f"{path.solver} solver gave the least-squares solution of smallest norm, with "
            f"relative residual {path.residuals.max():.2g}; "
            + (obstacle or "a larger ridge avoids this"),
            LinAlgWarning,
            stacklevel=2,
        )
    elif obstacle:
        warnings.warn(obstacle, LinAlgWarning, stacklevel=2)
    if not path.converged.all():
        warnings.warn(_shortfall(path, max_iter), ConvergenceWarning, stacklevel=2)
    return path


def choose_solver(
    kernel: GramFunction, points: Tensor, ridges: Tensor, name: str, weighted: bool = False
) -> Solver:
    """The solver that `name`, one of `SOLVERS`, stands for here."""
    n = len(points)
    if name == "circle" or (name == "auto" and n > _DENSE_BEFORE_KINKED_CIRCLE):
        fast = "equal weights" if weighted else circle_solver(kernel, points, ridges)
        if isinstance(fast, str):
            if name == "circle":
                raise ValueError(f"solver='circle' must have {fast}")
        elif name == "circle" or has_kink(fast.table) or n > _DENSE_BEFORE_SMOOTH_CIRCLE:
            return fast
    small = n <= (MOST_FOR_ONE_RIDGE if len(ridges) == 1 else MOST_FOR_PATH)
    return solve_dense if name == "dense" or (name == "auto" and small) else solve_iterative


def _obstacle(system: System, weights: Weights, solution: Solution) -> str | None:
    kernel, x, y, shifts, *_ = system
    least = int(shifts.argmin())
    coefficients = solution.coefficients.split(y.shape[1], dim=1)[least]
    unsolved = solution.singular_rank is not None or not solution.converged.all()
    if unsolved or ridge_is_idle(weights.roots * y, coefficients, float(shifts[least])):
        return out_of_reach(kernel, x, y)
    return None


def _check_options(solver: str, tol: float | None, max_iter: int, max_memory: float | None) -> None:
    require_choice(solver, "solver", SOLVERS)
    require_integer(max_iter, "max_iter", 1)
    if tol is not None:
        require_positive(tol, "tol")
    if max_memory is not None:
        require_positive(max_memory, "max_memory, in bytes,")


def _shortfall(path: RidgePath, max_iter: int) -> str:
    failed = ~path.converged
    ridges = ", ".join(f"{ridge:g}" for ridge in path.ridges[failed])
    advice = (
        f"it stopped at max_iter={max_iter}: raise that, or the ridge"
        if path.iterations == max_iter
        else "the system is too ill-conditioned for float64, or indefinite: raise the ridge"
    )
    return (
        f"the {path.solver} solver did not converge for ridge {ridges} (relative residual "
        f"{path.residuals[failed].max():.2g}); {advice}"
    )
