"""A stand-in for one CUDA device, which enforces torch's rules on where tensors may meet.

The numbers stay in host memory, in storages marked as the device's. So it shows that code places
its tensors rightly, and nothing of a GPU's rounding, speed or memory. It sees the calls that
Python makes on this thread, and not those inside torch's own functions.

`pytest -p tests.simulated_cuda checks/ --device cuda` runs the audit on it.
"""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import torch
import torch._dynamo  # the optimisers import it, and it must not meet a GPU that is not there
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils import _device
from torch.utils._pytree import tree_leaves

_DEVICE = torch.device("cuda:0")
_ATTRIBUTES = {"device": _DEVICE, "is_cpu": False, "is_cuda": True}
_CUDA_MODULE = {
    "is_available": lambda: True,
    "device_count": lambda: 1,
    "get_device_name": lambda device=None: "simulated CUDA",
    "memory_allocated": lambda device=None: 0,
    "memory_reserved": lambda device=None: 0,
    "mem_get_info": lambda device=None: (8 * 10**9, 8 * 10**9),
}
_NOT_OPERATIONS = {"device", "_parse_to", "_has_compatible_shallow_copy_type"}
_ACROSS_DEVICES = {"copy_", "expand_as", "view_as", "reshape_as", "grad", "backward"}
# Elementwise functions take a CPU tensor of no dimensions as a number. These do not.
_NO_HOST_SCALARS = {"stack", "cat", "equal", "searchsorted", "index_select", "gather"}
_PRODUCTS = {"mm", "mv", "bmm", "dot", "matmul", "__matmul__", "addmm", "addmm_"}


def _storage(tensor):
    """Under `torch.func`, that of the tensor inside the wrappers."""
    while torch._C._functorch.is_functorch_wrapped_tensor(tensor):
        tensor = torch._C._functorch.get_unwrapped(tensor)
    with torch._C._DisableFuncTorch():
        return tensor.untyped_storage()


def _on_device(tensor):
    return tensor.layout == torch.strided and hasattr(_storage(tensor), "on_device")


def _mark(tensor):
    _storage(tensor).on_device = True
    return tensor


def _tensors(*trees):
    return [leaf for leaf in tree_leaves(trees) if isinstance(leaf, Tensor)]


def _is_cuda(device):
    device = torch.device("cuda", device) if isinstance(device, int) else torch.device(device)
    if device.type == "cuda" and device.index:
        raise RuntimeError("CUDA error: invalid device ordinal")
    return device.type == "cuda"


def _placed(tensor, on_device):
    if _on_device(tensor) == on_device:
        return tensor
    return _mark(tensor.clone()) if on_device else tensor.clone()


def _mixed(name):
    return RuntimeError(f"Expected all tensors to be on the same device, in {name}")


def _refuse_generator(kwargs):
    if kwargs.get("generator") is not None:
        raise RuntimeError("Expected a 'cuda' device type for generator but found 'cpu'")


def _attribute(function, tensor):
    value = function(tensor)
    if not _on_device(tensor):
        return value
    if isinstance(value, Tensor):  # autograd makes a `.grad` out of sight
        return _mark(value)
    return _ATTRIBUTES.get(getattr(function.__self__, "__name__", ""), value)


def _move(tensor, *args, copy=False, **kwargs):
    """`Tensor.to`."""
    if args and isinstance(args[0], Tensor):
        device, dtype, wanted = None, args[0].dtype, _on_device(args[0])
    else:
        device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs)
        wanted = _on_device(tensor) if device is None else _is_cuda(device)
    result = tensor.to(device=None if wanted else device, dtype=dtype, copy=copy)
    return _placed(result if result is tensor or not wanted else _mark(result), wanted)


def _construct(function, args, kwargs):
    """A function that is told its result's device."""
    if not _is_cuda(kwargs["device"]):
        return _placed(function(*args, **kwargs), False)
    _refuse_generator(kwargs)
    return _placed(function(*args, **kwargs | {"device": "cpu"}), True)


def _check_indexing(tensor, index, value=None):
    """A device tensor takes indices from anywhere, but a host tensor only from the host."""
    indices = [part for part in _tensors(index) if part.ndim]
    if not _on_device(tensor) and any(map(_on_device, indices)):
        raise RuntimeError("indices should be on the same device as the indexed tensor (cpu)")
    scattered = indices and isinstance(value, Tensor) and value.ndim
    if scattered and _on_device(value) != _on_device(tensor):
        raise _mixed("index_put_")


def _check(name, args, kwargs, hosted):
    """The rules for a call that has a device tensor among its arguments."""
    if name in ("numpy", "__array__") and not kwargs.get("force"):
        raise TypeError("can't convert cuda:0 device type tensor to numpy")
    _refuse_generator(kwargs)
    if name in ("__getitem__", "__setitem__"):
        _check_indexing(*args)
    elif name not in _ACROSS_DEVICES:
        in_place = name.endswith("_") and not name.endswith("__")
        written = _tensors(args[:1] if in_place else kwargs.get("out"))
        if any(t.ndim or name in _NO_HOST_SCALARS for t in hosted):
            raise _mixed(name)
        if not all(map(_on_device, written)):
            raise _mixed(name)
    if name in _PRODUCTS and not (args[0].is_floating_point() or args[0].is_complex()):
        raise RuntimeError(f"{name} is not implemented for {args[0].dtype} on CUDA")


class _Rules(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = getattr(function, "__name__", ""), dict(kwargs or {})
        if name == "__get__":
            return _attribute(function, *args)
        if name == "__set__":
            gradient = function.__self__.__name__ == "grad" and args[1] is not None
            if gradient and _on_device(args[0]) != _on_device(args[1]):
                raise _mixed("grad")
            return function(*args)
        if name in _NOT_OPERATIONS:
            return function(*args, **kwargs)
        if name == "to":
            return _move(*args, **kwargs)
        if name in ("cpu", "cuda"):
            return _placed(args[0], name == "cuda")
        if name == "type_as":
            return _move(*args)
        if function in _device._device_constructors() and kwargs.get("device") is None:
            kwargs["device"] = _device.CURRENT_DEVICE  # as `torch.set_default_device` does
        if kwargs.get("device") is not None:
            return _construct(function, args, kwargs)

        tensors = _tensors(args, kwargs)
        hosted = [tensor for tensor in tensors if not _on_device(tensor)]
        if len(hosted) == len(tensors):
            return function(*args, **kwargs)
        if name in ("tensor", "as_tensor") and not isinstance(args[0], Tensor):
            return function(*args, **kwargs)  # a list is read number by number, into the host
        if name == "new_tensor":
            return _placed(function(*args, **kwargs), _on_device(args[0]))
        _check(name, args, kwargs, hosted)
        result = function(*args, **kwargs)
        if name == "__getitem__" and not _on_device(args[0]):
            return result
        for tensor in _tensors(result):
            if not any(_storage(tensor) is _storage(t) for t in hosted):
                _mark(tensor)
        return result


@contextmanager
def simulated_cuda():
    with patch.multiple(torch.cuda, **_CUDA_MODULE), _Rules():
        yield


def pytest_load_initial_conftests(early_config):
    session = ExitStack()
    session.enter_context(simulated_cuda())
    early_config.add_cleanup(session.close)
