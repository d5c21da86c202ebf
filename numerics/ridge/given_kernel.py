"""The kernel that a fit is given, held so that neither the fit nor its owner upsets the other."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from numerics.kernels import NNGP, NTK, Kernel, Laplace, as_kernel
from numerics.kernels.function import FunctionKernel
from numerics.parameters import as_it_is_now

GramFunction = Callable[..., Any]

# The same call on the same rows differs, if at all, by the order of its sums.
_SAME_CALL = 1e-10
_WITNESSES = 8


def held(kernel: GramFunction) -> Kernel:
    """A private copy, whose Gram matrices are new float64 tensors."""
    fixed = as_it_is_now(as_kernel(kernel))
    try:
        return copy.deepcopy(fixed)
    except (TypeError, RuntimeError):  # it holds a lock or a file, say; `Witness` still guards it
        return copy.copy(fixed)


def probe(kernel: GramFunction, rows: Tensor) -> Tensor:
    """The values at some of the rows, unchecked: a stored matrix comes whole whatever is asked."""
    return kernel.unchecked(rows, rows) if isinstance(kernel, FunctionKernel) else kernel(rows)


@torch.enable_grad()
def is_differentiable(kernel: GramFunction, rows: Tensor) -> bool:
    """Whether it has parameters that require grad. A plain function shows that only when called."""
    return probe(as_kernel(kernel), rows).requires_grad


class Witness:
    """A few of a kernel's values. No copy freezes a function that reads outside variables."""

    def __init__(self, kernel: GramFunction, points: Tensor) -> None:
        self._kernel = kernel
        self.rows = points[:: -(-len(points) // _WITNESSES)].clone()
        self._values = None if type(kernel) in (NTK, NNGP, Laplace) else self._now()

    def require_unchanged(self) -> None:
        if self._values is None:
            return
        if not (self._now() - self._values).abs().max() <= _SAME_CALL * self._values.abs().max():
            raise ValueError(
                "the kernel must stay as it was fitted, but its values have changed since: "
                "fit again"
            )

    @torch.no_grad()
    def _now(self) -> Tensor:
        return probe(self._kernel, self.rows)[:_WITNESSES, :_WITNESSES].clone()
