"""Elementwise functions as users give them: in torch or NumPy, or as modules that may train."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from numerics.callables import WRONG_KIND_OF_ARRAY, evaluate
from numerics.gradients import under_torch_func

_POSITIVE_PROBES = np.append(np.geomspace(1e-9, 1e9, 128), np.linspace(0, 16, 384))
_PROBES = np.stack([-_POSITIVE_PROBES, _POSITIVE_PROBES])
# torch's vector and scalar code for one function may differ in the last digits.
_SAME = {"rtol": 1e-13, "atol": 1e-15, "equal_nan": True}


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A function as it is now, which is the key of what is kept about it.

    The same object may be another function later, and so may another object that equals it now.
    """

    samples: bytes = field(repr=False)
    function: Callable[[Tensor], Any]
    origin: object = field(repr=False)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Snapshot):
            return NotImplemented
        return self.origin is other.origin and self.samples == other.samples

    def __hash__(self) -> int:
        return hash(self.samples)

    @classmethod
    def of(cls, function: Callable[[Tensor], Any]) -> Self:
        require_plain_autograd()
        origin = function
        if isinstance(function, torch.nn.Module):  # its owner's stays as it is
            function = copy.deepcopy(function).to("cpu", torch.float64).requires_grad_(False)
        reordered = _PROBES[::-1].T.ravel()[3:].reshape(-1, 1).copy()
        with np.errstate(all="ignore"):
            samples = _values(function, torch.from_numpy(_PROBES)).numpy()
            again = _values(function, torch.from_numpy(reordered)).numpy().ravel()
        if not np.allclose(again, samples[::-1].T.ravel()[3:], **_SAME):  # type: ignore[arg-type]
            raise ValueError("the activation must be elementwise, and not random")
        return cls(samples.tobytes(), function, origin)

    def __call__(self, z: Tensor) -> Tensor:
        return _values(self.function, z)

    @property
    def slopes(self) -> tuple[float, float] | None:
        """Above and below 0, if it is linear on each side."""
        samples = np.frombuffer(self.samples).reshape(_PROBES.shape)
        falling, rising = slopes = samples[:, -1] / _PROBES[:, -1]
        linear = np.allclose(samples, slopes[:, None] * _PROBES, rtol=1e-15, atol=0)
        return (float(rising), float(falling)) if linear else None

    @property
    def follows_autograd(self) -> bool:
        try:
            _by_autograd(self.function, 1, torch.from_numpy(np.ones((2, 2))))
        except WRONG_KIND_OF_ARRAY:
            return False
        return True

    def derivative(self, z: Tensor, order: int) -> Tensor:
        return _values(partial(_by_autograd, self.function, order), z)


def require_plain_autograd() -> None:
    if under_torch_func():
        raise ValueError(
            "under torch.func an activation must be the name of one with a closed form: for any "
            "other, use torch.autograd.functional.jacobian or backward()"
        )


def _values(function: Callable[[Tensor], Any], z: Tensor) -> Tensor:
    column = z if z.ndim == 2 else z.reshape(-1, 1)
    values = evaluate(function, [column], "the activation")
    if values.shape != column.shape:
        raise ValueError(
            f"the activation must give one value per input: it turned shape {tuple(column.shape)} "
            f"into {tuple(values.shape)}"
        )
    return values.view(z.shape)


def _by_autograd(function: Callable[[Tensor], Any], order: int, z: Tensor) -> Tensor:
    # The hooks keep this small graph out of a caller's checkpoint.
    untouched = torch.autograd.graph.saved_tensors_hooks(Tensor.detach, lambda tensor: tensor)
    with torch.inference_mode(False), torch.enable_grad(), untouched:
        z = z.clone().requires_grad_()
        values = function(z.clone())
        for done in range(order):
            if done and not values.requires_grad:
                return torch.zeros_like(z)
            (values,) = torch.autograd.grad(
                values.sum(), z, create_graph=done + 1 < order, materialize_grads=done > 0
            )
        return values
