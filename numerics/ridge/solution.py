"""What every solver takes and returns: a system, and the fits with how well they solve it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor

from numerics.ridge.given_kernel import GramFunction

# A true relative residual above this is a failure, whatever the solver's own recurrence says.
RESIDUAL_LIMIT = 1e-6

_PREDICTION_BLOCK = 2048


class System(NamedTuple):
    """(K + shift I) a = y for each of `shifts`, and the limits within which to solve it."""

    kernel: Any  # a Kernel, or one with weights
    x: Tensor
    y: Tensor  # one column for each output
    shifts: Tensor
    tol: float | None  # None stands for the solver's own
    max_iter: int
    max_memory: float | None


@dataclass(frozen=True)
class KernelSum:
    """The functions sum_j weights[j, column] k(., x_j), by blocks and so in constant memory."""

    kernel: GramFunction
    centres: Tensor
    weights: Tensor

    def __call__(self, points: Tensor) -> Tensor:
        parts = self.centres.split(_PREDICTION_BLOCK), self.weights.split(_PREDICTION_BLOCK)
        values = points.new_zeros(len(points), self.weights.shape[1])
        for start in range(0, len(points), _PREDICTION_BLOCK):
            rows = slice(start, start + _PREDICTION_BLOCK)
            for centres, weights in zip(*parts, strict=True):
                values[rows] += self.kernel(points[rows], centres) @ weights
        return values


@dataclass(frozen=True)
class Solution:
    """Solutions for several ridges. Column r * outputs + c belongs to ridge r and output c."""

    solver: str
    coefficients: Tensor
    fits: Callable[[Tensor], Tensor]  # their values at any points
    residuals: Tensor  # |y - (K + n ridge I) a| / |y|, for each column
    converged: Tensor  # for each column
    iterations: int = 0
    singular_rank: int | None = None  # set when some ridge left the system singular
    leave_one_out: Tensor | None = None  # mean squared error, for each ridge
    universal: bool = False  # the kernel is known to fit any labels at distinct rows


Solver = Callable[[System], Solution]


def relative_residuals(targets: Tensor, fitted: Tensor) -> Tensor:
    """The norm of each column's residual over that of its target; absolute for a zero target."""
    scale = targets.norm(dim=0)
    return (targets - fitted).norm(dim=0) / torch.where(scale > 0, scale, 1.0)
