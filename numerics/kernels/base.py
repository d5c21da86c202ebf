"""What every kernel does: give Gram matrices, combine with others, and restrict to a sphere."""

import dataclasses
import math
from abc import abstractmethod
from numbers import Real
from typing import Any

import torch
from torch import Tensor

from numerics.arguments import require_integer
from numerics.devices import device_for, like
from numerics.kernels.tunable import Tunable, is_scikit_learns
from numerics.parameters import as_it_is_now, require_number
from numerics.tensors import (
    column_names,
    point_tensor,
    real_tensor,
    require_same_order,
    with_gradient,
)

_DIAGONAL_BLOCK = 128


@dataclasses.dataclass(unsafe_hash=True)
class Kernel(Tunable):
    """A subclass is a dataclass of its parameters with one method, `_matrix`.

    Results are float64. Arrays give arrays. Tensors give tensors on their own device, with
    gradients in the rows and in any parameter that is a tensor which requires one.

    >>> from numerics import NNGP, NTK
    >>> (2 * NTK(2) + NNGP(2) * NNGP(2) + 1)([[1.0, 0.0]]).tolist()
    [[6.0]]
    """

    __array_ufunc__ = None  # so that NumPy's numbers leave `number * kernel` to the kernel

    @abstractmethod
    def _matrix(self, x: Tensor, y: Tensor | None) -> Tensor:
        """A new matrix, for checked points on one device."""

    def _diagonal(self, x: Tensor) -> Tensor:
        blocks = x.split(_DIAGONAL_BLOCK)
        return torch.cat([self._matrix(block, None).diagonal() for block in blocks])

    def _points(self, points: Any, name: str) -> Tensor:
        return with_gradient(point_tensor(points, name), points)

    def _profile(self, angle: Tensor) -> Tensor:
        """The kernel at angles in [0, pi]."""
        raise ValueError(
            f"{self!r} is a function of points, so its profile must be given their dimension: "
            "call on_sphere(dim).profile(angle)"
        )

    def _on_sphere(self, dim: int) -> "Kernel":
        from numerics.kernels.sphere import probed_on_sphere

        return probed_on_sphere(self, dim)

    def __call__(self, x: Any, y: Any = None, eval_gradient: bool = False) -> Any:
        """The Gram matrix of the rows of `x` against those of `y`, or against themselves.

        With scikit-learn's `eval_gradient`, it comes with its derivatives in `theta`.
        """
        self._require_valid()  # an optimiser may have moved a tensor
        left, right = self._both(x, y)
        given = x if isinstance(x, Tensor) else y
        with torch.set_grad_enabled(torch.is_grad_enabled() and isinstance(given, Tensor)):
            gram = like(self._matrix(left, right), given)
        if not eval_gradient:
            return gram
        slopes = self._slopes_in_theta(lambda kernel: kernel._matrix(left, right))
        stacked = torch.stack(slopes, dim=2) if slopes else left.new_empty(*gram.shape, 0)
        return gram, like(stacked, given)

    def diag(self, x: Any) -> Any:
        """The kernel of each row with itself."""
        self._require_valid()
        with torch.set_grad_enabled(torch.is_grad_enabled() and isinstance(x, Tensor)):
            return like(self._diagonal(self._both(x, None)[0]), x)

    def profile(self, angle: Any) -> Any:
        """The kernel between two unit vectors `angle` radians apart, for any real angle."""
        folded = with_gradient(real_tensor(angle, "angle"), angle).abs() % math.tau
        with torch.set_grad_enabled(torch.is_grad_enabled() and isinstance(angle, Tensor)):
            values = self._profile(torch.minimum(folded, math.tau - folded))
        return values if isinstance(angle, Tensor) else values.numpy()[()]

    def on_sphere(self, dim: int) -> "Kernel":
        """This kernel, as it is now, on unit rows with `dim` coordinates: it has a `profile`."""
        require_integer(dim, "dim", 1)
        return as_it_is_now(self)._on_sphere(int(dim))

    def _both(self, x: Any, y: Any) -> tuple[Tensor, Tensor | None]:
        if len({points.device for points in (x, y) if isinstance(points, Tensor)}) > 1:
            raise ValueError(f"x and y must be on one device, not on {x.device} and {y.device}")
        require_same_order(column_names(x), y, "y")
        device = device_for(x, y)
        left = self._points(x, "x").to(device)
        if y is None:
            return left, None
        right = left if y is x else self._points(y, "y").to(device)
        if left.shape[1:] != right.shape[1:]:
            ours, theirs = (" x ".join(map(str, part.shape[1:])) for part in (left, right))
            raise ValueError(
                f"x has {ours} columns and y has {theirs}: the points must have the same dimension"
            )
        return left, right

    # scikit-learn's kernels are left to combine with these, so that they keep their own `theta`.

    def __add__(self, other: Any) -> "Kernel":
        from numerics.kernels.algebra import Constant, Sum, as_kernel

        if isinstance(other, Real | Tensor):
            return self if isinstance(other, int) and other == 0 else Sum(self, Constant(other))  # type: ignore[arg-type]
        return NotImplemented if is_scikit_learns(other) else Sum(self, as_kernel(other))

    def __mul__(self, other: Any) -> "Kernel":
        from numerics.kernels.algebra import Product, Scaled, as_kernel

        if isinstance(other, Real | Tensor):
            return Scaled(other, self)  # type: ignore[arg-type]
        return NotImplemented if is_scikit_learns(other) else Product(self, as_kernel(other))

    def __truediv__(self, divisor: Any) -> "Kernel":
        require_number(divisor, "a kernel's divisor", "positive")
        return self * (1 / divisor)

    __radd__, __rmul__ = __add__, __mul__
