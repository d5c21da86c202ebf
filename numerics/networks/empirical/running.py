"""A user's module as a function of its parameters: in float64, in eval mode, and left as it was."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode

# While it runs, a module holds copies in place of its tensors. Two kernels may share its parts.
_IN_USE = threading.RLock()


class RowsRefusedError(ValueError):
    """The module's own forward pass failed."""


class Runner:
    """Runs a module on copies of its tensors.

    `torch.func.functional_call` would miss a weight that a list or a closure also holds, and would
    leave behind whatever the forward pass assigns.

    Attributes:
        parameters: float64 copies of the trainable parameters, through which gradients flow back.
        floats: how many numbers the operations of the last run returned.
    """

    def __init__(self, module: nn.Module, device: torch.device) -> None:
        with _IN_USE:
            self._read(module, device)
        self.floats = 0

    def _read(self, module: nn.Module, device: torch.device) -> None:
        self._module, self._parts = module, list(module.modules())
        for name, tensor in (*module.named_parameters(), *module.named_buffers()):
            if nn.parameter.is_lazy(tensor):
                raise ValueError(f"{name} must be initialised: call the module once first")
            if tensor.is_meta:
                raise ValueError(f"{name} must have values, but is on the meta device")
            if tensor.is_complex() and tensor.requires_grad:
                raise ValueError(f"the module's parameters must be real, but {name} is complex")
        self._originals = [part for part in module.parameters() if part.requires_grad]
        if not self._originals:
            raise ValueError("the module must have a parameter that requires grad, and has none")
        self.parameters = [_copy(parameter, device) for parameter in self._originals]
        self._constants = {
            id(value): _copy(value, device)
            for store in self._stores()
            for _, value in store.items()
            if isinstance(value, Tensor) and not value.requires_grad
        }

    @contextmanager
    def using(self, parameters: Sequence[Tensor]) -> Iterator[Callable[..., Tensor]]:
        """Gives `run(batch, linear=F.linear)`, in which `linear` stands for torch's own."""
        copies = self._constants | dict(zip(map(id, self._originals), parameters, strict=True))

        def run(batch: Tensor, linear: Callable[..., Tensor] = functional.linear) -> Tensor:
            batch = batch.clone()  # the module may work in place
            try:
                with _Interception(copies, linear) as interception:
                    output = self._module(batch)
            except torch.OutOfMemoryError:
                raise
            except (AssertionError, IndexError, RuntimeError, TypeError) as error:
                raise RowsRefusedError(
                    f"the module must accept these rows, of shape {tuple(batch.shape[1:])}: {error}"
                ) from error
            self.floats = batch.numel() + interception.floats
            if not (isinstance(output, Tensor) and output.is_floating_point() and output.numel()):
                found = output.dtype if isinstance(output, Tensor) else type(output).__name__
                raise ValueError(f"the module must return one tensor of real numbers, not {found}")
            return output

        # A compiled graph would keep the tensors of the run in which it was traced.
        with _IN_USE, torch.compiler.set_stance("force_eager"), ExitStack() as undo:
            for part in self._parts:
                undo.callback(setattr, part, "training", part.training)
            for store in self._stores():
                undo.callback(_restore, store, before := dict(store.items()))
                for name, value in before.items():
                    if id(value) in copies:
                        store[name] = copies[id(value)]
            for part in self._parts:
                part.training = False  # not by `eval()`, which some modules use to merge weights
            if any(isinstance(part, nn.RNNBase) for part in self._parts):
                # cuDNN differentiates a recurrent layer only in training mode.
                undo.enter_context(torch.backends.cudnn.flags(enabled=False))
            yield run

    def _stores(self) -> list[Any]:
        return [s for part in self._parts for s in (vars(part), part._parameters, part._buffers)]


class _Interception(TorchFunctionMode):
    def __init__(self, copies: dict[int, Tensor], linear: Callable[..., Tensor]) -> None:
        super().__init__()
        self._copies, self._linear, self.floats = copies, linear, 0

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        args, kwargs = _mapped(lambda t: self._copies.get(id(t), t), (args, kwargs or {}))
        function = self._linear if function is functional.linear else function
        try:
            result = function(*args, **kwargs)
        except RuntimeError:  # perhaps on float32 that the forward pass made, as by `x.float()`
            if function.__name__.endswith("_") or kwargs.get("out") is not None:
                raise  # it would write to the promoted copy
            args, kwargs = _mapped(_promoted, (args, kwargs))
            result = function(*args, **kwargs)
        _mapped(self._count, result)
        return result

    def _count(self, tensor: Tensor) -> None:
        self.floats += tensor.numel()


def _mapped(function: Callable[[Tensor], Any], value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_mapped(function, item) for item in value)
    if type(value) is dict:
        return {key: _mapped(function, item) for key, item in value.items()}
    return function(value) if isinstance(value, Tensor) else value


def _promoted(tensor: Tensor) -> Tensor:
    return tensor.double() if tensor.is_floating_point() else tensor


def _copy(tensor: Tensor, device: torch.device) -> Tensor:
    return tensor.to(device, torch.float64 if tensor.is_floating_point() else None, copy=True)


def _restore(store: Any, before: dict[str, Any]) -> None:
    for name in set(store.keys()) - set(before):
        del store[name]
    for name, value in before.items():
        store[name] = value
