"""Rows with several axes, such as images. The solvers see them flat, and the kernel as given."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import Tensor

from numerics.kernels import Kernel, as_kernel


@dataclass(unsafe_hash=True)
class Unflattened(Kernel):
    kernel: Kernel
    shape: tuple[int, ...]

    def _matrix(self, x: Tensor, y: Tensor | None) -> Tensor:
        return self.kernel(self._shaped(x), None if y is None else self._shaped(y))

    def _diagonal(self, x: Tensor) -> Tensor:
        return self.kernel.diag(self._shaped(x))

    def _shaped(self, rows: Tensor) -> Tensor:
        return rows.unflatten(1, self.shape)


def image_shape(x: Any) -> tuple[int, ...]:
    """The shape of a row if it has several axes, and else ()."""
    shape = tuple(getattr(x, "shape", ()))
    return shape[1:] if len(shape) > 2 else ()


def flattened(x: Any, shape: tuple[int, ...]) -> Any:
    if not shape:
        return x
    if (found := tuple(np.shape(x))[1:]) != shape:
        raise ValueError(f"each row of X must have the fit's shape {shape}, not {found}")
    return x.flatten(1) if isinstance(x, Tensor) else np.reshape(x, (len(x), np.prod(shape)))


def on_flat_rows(kernel: Any, shape: tuple[int, ...]) -> Any:
    return Unflattened(as_kernel(kernel), shape) if shape and kernel is not None else kernel
