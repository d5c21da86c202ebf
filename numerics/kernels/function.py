"""Any callable of two sets of rows, refused unless it behaves as a kernel does."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from torch import Tensor

from numerics.callables import evaluate_with_gradient
from numerics.kernels.base import Kernel

# Against the largest entry: above the rounding of a distance that was taken in float32.
_SAME_FUNCTION = 1e-3
_BLOCK = 1024


@dataclass(unsafe_hash=True)
class FunctionKernel(Kernel):
    """`function(x, y)`, in torch or NumPy, gives the matrix of all pairs of rows.

    >>> FunctionKernel(lambda x, y: (1 + x @ y.T) ** 2)([[1, 2]]).tolist()
    [[36.0]]
    """

    function: Callable[..., Any]

    def _require_valid(self) -> None:
        if not callable(self.function) or isinstance(self.function, type):
            raise ValueError(
                f"kernel must be a kernel object such as NTK(depth=4); got {self.function!r}"
            )
        if not _takes(self.function, 2):
            raise ValueError(
                "a kernel that is a function must take two sets of rows, as kernel(x, y): wrap a "
                "function of the angle as AngleKernel(function)"
            )

    def _matrix(self, x: Tensor, y: Tensor | None) -> Tensor:
        gram = self.unchecked(x, y)
        shape = len(x), len(x if y is None else y)
        if gram.shape != shape:
            raise ValueError(
                f"the kernel must return the matrix of all pairs of rows, here of shape {shape}, "
                f"but it returned shape {tuple(gram.shape)}"
            )
        if gram.numel() and not (gram.max().isfinite() and gram.min().isfinite()):
            raise ValueError("the kernel must be finite, but it returned NaN or an infinity")
        if gram.numel() and y is None:
            self._require_function_of_pairs(x.detach(), gram.detach())
        return gram

    def unchecked(self, x: Tensor, y: Tensor | None) -> Tensor:
        alone = y is None and _takes(self.function, 1)
        arguments = [x] if alone else [x, x if y is None else y]
        return evaluate_with_gradient(self.function, arguments, "the kernel")

    def _require_function_of_pairs(self, x: Tensor, gram: Tensor) -> None:
        slack = _SAME_FUNCTION * max(gram.max(), -gram.min())
        for rows, columns in zip(gram.split(_BLOCK), gram.T.split(_BLOCK), strict=True):
            if (rows - columns).abs_().max() > slack:
                raise ValueError("the kernel must be symmetric, but k(x, y) differs from k(y, x)")
        if len(x) < 5:
            return
        # Off the diagonal, to which a white-noise term adds only when there is no y.
        corner = self.unchecked(x[:2], x[-3:])
        if corner.shape == (2, 3) and (corner - gram[:2, -3:]).abs().max() > slack:
            raise ValueError(
                "the kernel's value at two rows must depend on those rows alone, but it changed "
                "with the other rows or from call to call: fix its scale and its random numbers "
                "before the fit"
            )


def _takes(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * count)
    except TypeError:
        return False
    except ValueError:  # a built-in with no signature
        pass
    return True
