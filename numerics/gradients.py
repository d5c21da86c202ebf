"""What differentiable code needs beyond torch's own operations."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.utils.checkpoint import checkpoint

Result = TypeVar("Result")
_MANY = 1024
_WIDE_VECTORS = torch.backends.cpu.get_cpu_capability() == "AVX512"


def carries_gradient(*values: Any) -> bool:
    """Whether autograd follows any of these, backwards or forwards."""
    return any(
        (value.requires_grad and torch.is_grad_enabled())
        or forward_ad.unpack_dual(value).tangent is not None
        for value in values
        if isinstance(value, Tensor)
    )


def under_torch_func() -> bool:
    """Whether a derivative is being taken by `torch.func`, which wraps even a new tensor."""
    probe = torch.zeros(())
    return torch.func.debug_unwrap(probe) is not probe


def root(square: Tensor) -> Tensor:
    """The square root, with slope 0 at 0: the middle of the slopes of |t| = sqrt(t^2)."""
    if not carries_gradient(square):
        return square.sqrt()
    positive = square > 0
    return square.where(positive, 1).sqrt() * positive


def arctangent(y: Tensor, x: Tensor) -> Tensor:
    """`torch.atan2` for tensors of one shape. On tiles, with AVX-512, NumPy's is the faster."""
    if _WIDE_VECTORS and y.is_cpu and y.numel() > _MANY and not carries_gradient(y, x):
        return torch.from_numpy(np.arctan2(y.numpy(), x.numpy()))
    return torch.atan2(y, x)


def reciprocal(values: Tensor) -> Tensor:
    """1 / values, and 0 for 0."""
    zero = values == 0
    return values.masked_fill(zero, 1).reciprocal().masked_fill(zero, 0)


def plus_multiple(
    start: Any, factor: float | Tensor, values: Tensor, out: Tensor | None = None
) -> Tensor:
    """start + factor * values, in one pass over the values if `factor` is a float."""
    if isinstance(factor, Tensor):
        return start + factor * values
    return torch.add(start, values, alpha=factor, out=out)


def within_unit(values: Tensor) -> Tensor:
    """New values that rounding may have left outside [0, 1], moved in with their slope intact."""
    if not carries_gradient(values):
        return values.clamp_(0, 1)
    fixed = values.detach()
    return values + (fixed.clamp(0, 1) - fixed)


def recomputed(function: Callable[..., Result], *arguments: Any) -> Result:
    """`function(*arguments)`, whose intermediate values the backward pass computes again."""
    if not torch.is_grad_enabled() or under_torch_func():
        return function(*arguments)
    return checkpoint(function, *arguments, use_reentrant=False, preserve_rng_state=False)
