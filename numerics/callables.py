"""Users' functions, which may be written for torch or for NumPy."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from numerics.gradients import carries_gradient

# The last is NumPy's complaint about tensors, where warnings are errors.
WRONG_KIND_OF_ARRAY = (AttributeError, RuntimeError, TypeError, ValueError, DeprecationWarning)
# torch has no class of error for a clash of dtypes, and each layer words it differently.
_DTYPE_CLASH = re.compile(r"\bdouble\b|mixed dtype", re.IGNORECASE)


def evaluate(function: Callable[..., Any], arguments: list[Tensor], name: str) -> Tensor:
    """`function(*arguments)` as a new float64 tensor on their device, with no gradient.

    The function sees copies, so it may work in place, and keeps whatever it returns.
    """
    return evaluate_with_gradient(function, [part.detach() for part in arguments], name).detach()


def evaluate_with_gradient(
    function: Callable[..., Any], arguments: list[Tensor], name: str
) -> Tensor:
    """As `evaluate`. If the arguments carry a gradient, so must the values."""
    values = _call(function, arguments, name)
    if carries_gradient(*arguments) and not (carries_gradient(values) or np.isscalar(values)):
        raise ValueError(
            f"{name} must be written in torch, and depend on its input through autograd, to give "
            "a gradient: for its values alone, detach the input"
        )
    if not isinstance(values, Tensor):
        array = np.asarray(values.toarray() if hasattr(values, "toarray") else values)
        if array.dtype.kind not in "biufc":
            raise ValueError(f"{name} must return numbers, not {type(values).__name__}")
        values = torch.from_numpy(np.require(array, np.result_type(array, float), ["C", "W"]))
    if values.is_complex():
        raise ValueError(f"{name} must be real, but has complex values")
    return values.to(arguments[0].device, torch.float64, copy=True).contiguous()


def _call(function: Callable[..., Any], arguments: list[Tensor], name: str) -> Any:
    """On tensors where they are, or else on tensors on the CPU, or else on arrays."""
    forms: list[Callable[[Tensor], Any]] = [
        lambda tensor: tensor.clone(),
        lambda tensor: tensor.to("cpu", copy=True),
        lambda tensor: tensor.detach().cpu().numpy().copy(),
    ]
    errors = []
    for form in forms[arguments[0].is_cpu :]:
        try:
            return function(*map(form, arguments))
        except WRONG_KIND_OF_ARRAY as error:
            errors.append(error)
    if isinstance(errors[0], RuntimeError) and _DTYPE_CLASH.search(str(errors[0])):
        advice = "call .double() on its modules and tensors"
        raise ValueError(f"{name} must compute in float64: {advice}") from errors[0]
    errors[0].add_note(f"On NumPy arrays it failed too: {errors[-1]!r}")
    raise errors[0]
