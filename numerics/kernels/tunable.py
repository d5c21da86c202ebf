"""A kernel's parameters, as scikit-learn's searches and Gaussian processes expect them.

A parameter is free if it is a tensor that requires a gradient. Only those are in `theta`.
"""

import copy
import dataclasses
from abc import ABC
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import torch
import wrapt
from torch import Tensor
from torch.autograd import forward_ad

from numerics.parameters import Held, held_tensors, with_tensors

_KERNELS = "sklearn.gaussian_process.kernels"
_BOUNDS = (1e-5, 1e5)  # scikit-learn's own, for a field that names none


@dataclasses.dataclass(unsafe_hash=True)
class Tunable(ABC):  # noqa: B024 (its subclass has the abstract method)
    requires_vector_input = True

    def __post_init__(self) -> None:
        self._require_valid()

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):  # tried on a copy, so that a refused value changes nothing
            vars(trial := copy.copy(self))[name] = value
            trial._require_valid()
        super().__setattr__(name, value)

    def _require_valid(self) -> None:  # noqa: B027 (not every kernel has parameters)
        """Raise ValueError unless the parameters define a kernel."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters, as `sklearn.clone` and grid searches over `kernel__depth` need them."""
        params = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        for name, part in list(params.items()):
            if deep and isinstance(part, Tunable):
                params |= {f"{name}__{key}": value for key, value in part.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change parameters in place, with the constructor's checks."""
        for name in params.keys() - self.get_params().keys():
            raise ValueError(f"{self!r} has no parameter {name!r}")
        own = {name: value for name, value in params.items() if "__" not in name}
        for name in params.keys() - own.keys():
            part, _, rest = name.partition("__")
            changed = copy.copy(own.get(part, getattr(self, part)))
            own[part] = changed.set_params(**{rest: params[name]})
        vars(self).update(vars(dataclasses.replace(self, **own)))
        return self

    def free_parameters(self) -> list[Tensor]:
        """The tensors that require a gradient, each once: what a torch optimiser takes."""
        return [held.tensor for held in self._free()]

    def _free(self) -> list[Held]:
        free = {id(held.tensor): held for held in held_tensors(self) if held.tensor.requires_grad}
        return list(free.values())

    def _with_free(self, tensors: list[Tensor]) -> Self:
        new = {id(old): tensor for old, tensor in zip(self.free_parameters(), tensors, strict=True)}
        return with_tensors(self, lambda old: new.get(id(old), old))

    @property
    def theta(self) -> np.ndarray:
        """The logarithms of the free parameters."""
        for held in self._free():
            if held.tensor <= 0:
                raise ValueError(f"{held.path} must be positive, since its logarithm is tuned")
        return np.log([tensor.item() for tensor in self.free_parameters()])

    @theta.setter
    def theta(self, theta: np.ndarray) -> None:
        tensors = [torch.tensor(value, requires_grad=True) for value in np.exp(theta, dtype=float)]
        vars(self).update(vars(self._with_free(tensors)))

    def _slopes_in_theta(self, compute: Callable[[Self], Tensor]) -> list[Tensor]:
        values = [tensor.detach().double() for tensor in self.free_parameters()]
        slopes = []
        for place, value in enumerate(values):
            with torch.no_grad(), forward_ad.dual_level():
                moving = [*values[:place], forward_ad.make_dual(value, value), *values[place + 1 :]]
                result, slope = forward_ad.unpack_dual(compute(self._with_free(moving)))
                slopes.append(torch.zeros_like(result) if slope is None else slope)
        return slopes

    @property
    def hyperparameters(self) -> list[Any]:
        from sklearn.gaussian_process.kernels import Hyperparameter

        return [Hyperparameter(held.path, "numeric", _bounds(held)) for held in self._free()]

    @property
    def bounds(self) -> np.ndarray:
        return np.log([_bounds(held) for held in self._free()])

    @property
    def n_dims(self) -> int:
        return len(self._free())

    def clone_with_theta(self, theta: np.ndarray) -> Self:
        clone = copy.copy(self)
        clone.theta = theta
        return clone

    def is_stationary(self) -> bool:
        return False

    def _check_bounds_params(self) -> None:
        from sklearn.gaussian_process.kernels import Kernel

        Kernel._check_bounds_params(self)


def is_scikit_learns(kernel: Any) -> bool:
    return any(kind.__module__ == _KERNELS for kind in type(kernel).__mro__)


def _bounds(held: Held) -> tuple[float, float]:
    return held.field.metadata.get("bounds", _BOUNDS)


# Its estimators ask for its own base class, and importing that here would take most of a second.
wrapt.register_post_import_hook(lambda module: module.Kernel.register(Tunable), _KERNELS)
