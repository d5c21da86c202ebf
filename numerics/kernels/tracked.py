"""Gram matrices that carry a gradient: nothing is tabulated, and nothing is done in place."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from numerics.gradients import recomputed, root
from numerics.kernels.rows import Rows
from numerics.kernels.table import LEAST_ANGLE
from numerics.kernels.tiles import Index
from numerics.memory import require_memory

# From sin(angle/2)^2 and cos(angle/2)^2 at given rows and columns.
TrackedEntries = Callable[[Tensor, Tensor, Index, Index], Tensor]

# Autograd keeps the intermediate values of one block of this many pairs at a time.
_CPU_BLOCK = 2**14
_GPU_BLOCK = 2**18
_COPIES = 4
_ROUNDING = 2 * math.ulp(1)


def assemble_tracked(entries: TrackedEntries, left: Rows, right: Rows) -> Tensor:
    device = left.norms.device
    require_memory(
        8 * _COPIES * len(left) * len(right),
        f"a {len(left):,} x {len(right):,} Gram matrix with its gradient",
        "use fewer rows, or torch.no_grad()",
        device,
    )

    def block(rows: slice) -> Tensor:
        halves = _haversines(left.directions[rows], right.directions)
        return entries(*halves, (rows, None), slice(None))

    height = max(1, (_CPU_BLOCK if device.type == "cpu" else _GPU_BLOCK) // max(1, len(right)))
    if len(left) <= height:
        gram = block(slice(None))
    else:
        tops = range(0, len(left), height)
        gram = torch.cat([recomputed(block, slice(top, top + height)) for top in tops])
    return (gram + gram.T) / 2 if left is right else gram


def angle_of(apart: Tensor, opposed: Tensor) -> Tensor:
    """At 0 and pi, where a profile may be infinitely steep, no gradient passes."""
    angle = 2 * torch.atan2(root(apart), root(opposed))
    return angle.where((apart > 0) & (opposed > 0), angle.detach())


def _haversines(x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    cosines = x @ y.T
    apart, opposed = (1 - cosines) / 2, (1 + cosines) / 2
    for sign, half in ((-1, apart), (1, opposed)):
        i, j = (-sign * cosines > math.cos(LEAST_ANGLE)).nonzero(as_tuple=True)
        chords = x[i] + sign * y[j]
        # At a kink, the direction of a mere rounding must not choose the slope.
        rounding = chords.detach() * (chords.norm(dim=1, keepdim=True) <= _ROUNDING)
        half.index_put_((i, j), (chords - rounding).square().sum(dim=1) / 4)
    return apart, opposed
