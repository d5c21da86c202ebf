"""Weights on the rows. With R their square roots, (R K R + shift I) b = R y, and a = R b."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from sklearn.utils import check_array
from torch import Tensor

from numerics.ridge.arrays import on_host
from numerics.ridge.given_kernel import GramFunction
from numerics.ridge.solution import KernelSum, Solution, System


def as_weights(sample_weight: Any, rows: int) -> np.ndarray:
    """One weight for each row, the largest being 1."""
    weights = on_host(1.0 if sample_weight is None else sample_weight)
    weights = np.full(rows, weights) if np.isscalar(weights) else np.asarray(weights)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight must have shape ({rows},), not {weights.shape}")
    weights = check_array(weights, dtype=np.float64, ensure_2d=False, input_name="sample_weight")
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must have no negative weight, and one that is not zero")
    return weights / weights.max()


@dataclass(frozen=True)
class WeightedKernel:
    """R K R, on rows whose last column is their entry of R."""

    kernel: GramFunction

    def __call__(self, x: Tensor, y: Tensor | None = None) -> Tensor:
        gram = self.kernel(x[:, :-1], None if y is None else y[:, :-1])
        gram = gram.clone() if gram.requires_grad else gram
        return gram.mul_(x[:, -1:]).mul_((x if y is None else y)[:, -1])


@dataclass(frozen=True)
class Weights:
    """Moves between the problem as given and the system that a solver sees."""

    kept: Tensor  # whether each row has any weight
    roots: Tensor  # of the kept rows' weights, scaled to a mean of 1, as a column

    @classmethod
    def of(cls, sample_weight: Any, points: Tensor) -> "Weights":
        weights = torch.from_numpy(as_weights(sample_weight, len(points))).to(points.device)
        kept = weights > 0
        return cls(kept, (weights[kept, None] / weights[kept].mean()).sqrt())

    @property
    def equal(self) -> bool:
        return bool((self.roots == 1).all())

    def applied(self, system: System) -> System:
        """`system` is that of the kept rows."""
        if self.equal:
            return system
        x = torch.cat([system.x, self.roots], dim=1)
        return system._replace(kernel=WeightedKernel(system.kernel), x=x, y=self.roots * system.y)

    def undone(self, system: System, solution: Solution) -> Solution:
        """From the solution of `applied(system)`, with a coefficient for every row."""
        if not self.equal:
            found = self.roots * solution.coefficients
            fits = KernelSum(system.kernel, system.x, found)
            solution = replace(solution, coefficients=found, fits=fits)
        if self.kept.all():
            return solution
        coefficients = self.roots.new_zeros(len(self.kept), solution.coefficients.shape[1])
        coefficients[self.kept] = solution.coefficients.to(self.kept.device)
        return replace(solution, coefficients=coefficients)
