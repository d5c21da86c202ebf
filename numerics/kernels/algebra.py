"""Sums, products and multiples of kernels, which `+` and `*` build."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import torch
from torch import Tensor

from numerics.gradients import carries_gradient
from numerics.kernels.base import Kernel
from numerics.kernels.function import FunctionKernel
from numerics.parameters import Parameter, require_number, scalar


def as_kernel(kernel: Any) -> Kernel:
    """A kernel as it is, or a callable `kernel(x, y)` that gives the matrix of all pairs."""
    if isinstance(kernel, Kernel):
        return kernel
    if isinstance(kernel, str):
        raise ValueError(
            f"the kernel must be an object here, not text: pass checks.tools.kernel({kernel!r})"
        )
    if hasattr(kernel, "ntk") and hasattr(kernel, "nngp"):
        raise ValueError("the kernel must be a network's .ntk or .nngp, not the network itself")
    return FunctionKernel(kernel)


@dataclass(unsafe_hash=True)
class _Combination(Kernel):
    first: Kernel
    second: Kernel
    _operation: ClassVar[Callable[..., Tensor]]

    def _require_valid(self) -> None:
        _require_kernels(self.first, self.second)

    def _points(self, points: Any, name: str) -> Tensor:
        return self.first._points(points, name)

    def _matrix(self, x: Tensor, y: Tensor | None) -> Tensor:
        return _combine(self._operation, self.first._matrix(x, y), self.second._matrix(x, y))

    def _diagonal(self, x: Tensor) -> Tensor:
        return _combine(self._operation, self.first._diagonal(x), self.second._diagonal(x))

    def _profile(self, angle: Tensor) -> Tensor:
        return _combine(self._operation, self.first._profile(angle), self.second._profile(angle))

    def _on_sphere(self, dim: int) -> Self:
        return replace(self, first=self.first._on_sphere(dim), second=self.second._on_sphere(dim))


class Sum(_Combination):
    _operation = torch.add


class Product(_Combination):
    _operation = torch.mul


@dataclass(unsafe_hash=True)
class Scaled(Kernel):
    factor: Parameter
    kernel: Kernel

    def _require_valid(self) -> None:
        require_number(self.factor, "a kernel's factor", "non-negative")
        _require_kernels(self.kernel)

    def _points(self, points: Any, name: str) -> Tensor:
        return self.kernel._points(points, name)

    def _matrix(self, x: Tensor, y: Tensor | None) -> Tensor:
        return _combine(torch.mul, self.kernel._matrix(x, y), scalar(self.factor, x))

    def _diagonal(self, x: Tensor) -> Tensor:
        return _combine(torch.mul, self.kernel._diagonal(x), scalar(self.factor, x))

    def _profile(self, angle: Tensor) -> Tensor:
        return _combine(torch.mul, self.kernel._profile(angle), scalar(self.factor, angle))

    def _on_sphere(self, dim: int) -> Self:
        return replace(self, kernel=self.kernel._on_sphere(dim))


@dataclass(unsafe_hash=True)
class Constant(Kernel):
    value: Parameter

    def _require_valid(self) -> None:
        require_number(self.value, "a constant kernel", "non-negative")

    def _matrix(self, x: Tensor, y: Tensor | None) -> Tensor:
        return self._profile(x.new_empty(len(x), len(x if y is None else y), dtype=torch.float64))

    def _profile(self, angle: Tensor) -> Tensor:
        return torch.zeros_like(angle).add_(scalar(self.value, angle))

    def _on_sphere(self, dim: int) -> Self:
        return self


def _require_kernels(*parts: Any) -> None:
    for part in parts:
        if not isinstance(part, Kernel):
            raise ValueError(f"each part must be a kernel, not {part!r}")
        part._require_valid()


def _combine(operation: Callable[..., Tensor], values: Tensor, other: Any) -> Tensor:
    in_place = {} if carries_gradient(values, other) else {"out": values}
    values = operation(values, other, **in_place)
    if values.numel() and not all(map(math.isfinite, torch.aminmax(values.detach()))):
        raise ValueError("the kernel overflows: its parts or the points must be scaled down")
    return values
