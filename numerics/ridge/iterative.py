"""Conjugate gradients on half of the Gram matrix, for problems too large to factorise."""

import torch
from torch import Tensor

from numerics.memory import allocate, require_memory
from numerics.ridge.arrays import for_products
from numerics.ridge.conjugate_gradients import conjugate_gradients
from numerics.ridge.given_kernel import GramFunction
from numerics.ridge.nystrom import NystromPreconditioner, cluster
from numerics.ridge.solution import RESIDUAL_LIMIT, KernelSum, Solution, System, relative_residuals
from numerics.ridge.weights import WeightedKernel

_DEFAULT_TOL = 1e-8
_LARGEST_BLOCK = 1024
_MOST_LANDMARKS = 2048
_WORKING_COPIES = 12  # of the block of right-hand sides


class TiledGram:
    """The tiles on and below the diagonal of a Gram matrix: half its memory and half its cost."""

    def __init__(self, kernel: GramFunction, blocks: list[Tensor]):
        self._sizes = [len(block) for block in blocks]
        pairs = [(row, column) for row in range(len(blocks)) for column in range(row + 1)]
        areas = [self._sizes[row] * self._sizes[column] for row, column in pairs]
        # One allocation goes back to the system when freed. Separate tiles would stay in the
        # process's heap, and the next fit would be refused for lack of free memory.
        places = allocate(sum(areas), device=blocks[0].device).split(areas)
        self.diagonal: list[Tensor] = []
        self._below = {}
        for (row, column), place in zip(pairs, places, strict=True):
            values = kernel(blocks[row]) if row == column else kernel(blocks[row], blocks[column])
            tile = place.view(self._sizes[row], -1).copy_(values)
            if row == column:
                self.diagonal.append(tile)
            else:
                self._below[row, column] = for_products(tile)

    def __matmul__(self, columns: Tensor) -> Tensor:
        # BLAS is faster with the thin factor on the left.
        parts = [for_products(part.T.contiguous()) for part in columns.split(self._sizes)]
        totals = [p @ for_products(tile) for p, tile in zip(parts, self.diagonal, strict=True)]
        for (row, column), tile in self._below.items():
            totals[row] += parts[column] @ tile.T
            totals[column] += parts[row] @ tile
        return torch.cat([torch.as_tensor(total, device=columns.device).T for total in totals])


def solve_iterative(system: System) -> Solution:
    """Solve (K + shift I) a = y for every shift and output in one block, in 4 n^2 bytes.

    Each step costs O(n^2) for each column still going. A singular system whose equations
    contradict each other, such as a repeated point with two values and no ridge, does not converge.
    """
    kernel, x, y, shifts, tol, max_iter, max_memory = system
    n, outputs = y.shape
    tol = _DEFAULT_TOL if tol is None else tol
    block_size = min(_LARGEST_BLOCK, max(n // 8, 1))
    landmarks = min(_MOST_LANDMARKS, max(n // 8, 1))
    per_point = n // 2 + 2 * block_size + 2 * landmarks + x.shape[1]
    floats = n * (per_point + _WORKING_COPIES * len(shifts) * outputs) + len(shifts) * landmarks**2
    task = f"an iterative fit of {n:,} points"
    require_memory(8 * floats, task, "the need grows with the square of n", x.device, max_memory)

    clusters = cluster(x[:, :-1] if isinstance(kernel, WeightedKernel) else x, block_size)
    order = torch.cat(clusters)
    blocks = [x[members] for members in clusters]
    gram = TiledGram(kernel, blocks)
    preconditioner = NystromPreconditioner(kernel, blocks, gram.diagonal, landmarks, shifts)
    column_shifts = shifts.repeat_interleave(outputs)
    targets = y[order].repeat(1, len(shifts))

    iterate = conjugate_gradients(
        lambda columns, which: gram @ columns + column_shifts[which] * columns,
        lambda columns, which: preconditioner(columns, which // outputs),
        targets,
        tol,
        max_iter,
    )
    fitted = gram @ iterate.solution + column_shifts * iterate.solution
    residuals = relative_residuals(targets, fitted)
    coefficients = iterate.solution[order.argsort()]
    return Solution(
        "iterative",
        coefficients,
        KernelSum(kernel, x, coefficients),
        residuals,
        iterate.reached & (residuals <= max(2 * tol, RESIDUAL_LIMIT)),
        iterations=iterate.steps,
    )
