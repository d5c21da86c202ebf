"""The parameters of kernels and layers: numbers, or tensors that hold one number."""

import copy
import dataclasses
import math
from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor

Parameter = float | Tensor
Holder = TypeVar("Holder")


class Held(NamedTuple):
    path: str
    field: dataclasses.Field[Any]
    tensor: Tensor


def require_number(value: Any, name: str, sign: str = "") -> None:
    """Raise ValueError unless `value` is finite, and "positive" or "non-negative" if asked."""
    number = value
    if isinstance(value, Tensor) and value.numel() == 1:
        number = value.detach().item()
    real = isinstance(number, Real) and not isinstance(number, bool)
    real = real and -1e308 < number < 1e308
    if not (real and {"": True, "positive": number > 0, "non-negative": number >= 0}[sign]):
        raise ValueError(f"{name} must be a {sign and sign + ', '}finite number, not {value!r}")


def scalar(value: Parameter, beside: Tensor) -> Any:
    """`value` as a float, or as a float64 tensor of no dimensions on the device of `beside`."""
    if isinstance(value, Tensor):
        return value.to(beside.device, torch.float64).reshape(())
    return float(value)


def held_tensors(holder: Any, path: str = "") -> Iterator[Held]:
    """The tensors in the fields of a dataclass, and of those nested in it."""
    for field in _fields(holder):
        value = getattr(holder, field.name)
        if isinstance(value, Tensor):
            yield Held(path + field.name, field, value)
        elif isinstance(value, tuple):
            for place, part in enumerate(value):
                yield from held_tensors(part, f"{path}{field.name}__{place}__")
        else:
            yield from held_tensors(value, f"{path}{field.name}__")


def with_tensors(holder: Holder, change: Callable[[Tensor], Any]) -> Holder:
    """A copy in which `change` has replaced each of `held_tensors`; `holder` if it has none."""
    if isinstance(holder, Tensor):
        return change(holder)
    if isinstance(holder, tuple):
        parts = tuple(with_tensors(part, change) for part in holder)
        return holder if all(a is b for a, b in zip(parts, holder, strict=True)) else parts  # type: ignore[return-value]
    old = {field.name: getattr(holder, field.name) for field in _fields(holder)}
    new = {name: with_tensors(value, change) for name, value in old.items()}
    if all(new[name] is old[name] for name in old):
        return holder
    vars(changed := copy.copy(holder)).update(new)
    return changed


def as_it_is_now(holder: Holder) -> Holder:
    """With floats for its tensors, so that it has no gradient and no later step moves it."""
    return with_tensors(holder, lambda tensor: tensor.detach().item())


def unrounded(value: float) -> float:
    """The short decimal that `value` is within rounding of, if any: sqrt(2)**2 gives 2."""
    short = float(f"{value:.9g}")
    return short if abs(short - value) <= 4 * math.ulp(value) else value


def _fields(holder: Any) -> tuple[dataclasses.Field[Any], ...]:
    """A user's function is never opened, even if it is a dataclass."""
    ours = type(holder).__module__.startswith("numerics.") and dataclasses.is_dataclass(holder)
    return dataclasses.fields(holder) if ours else ()
