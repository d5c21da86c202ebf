"""The empirical neural tangent kernel."""

import dataclasses
from typing import Any

import torch
from torch import Tensor, nn

from numerics.arguments import require_positive
from numerics.devices import device_for, like
from numerics.kernels import Kernel
from numerics.networks.empirical.gradients import Differentiator
from numerics.networks.empirical.products import BLOCKS, DIAGONAL, TRACE, Products
from numerics.networks.empirical.running import Runner, trainable
from numerics.tensors import column_names, real_tensor, require_same_order


@dataclasses.dataclass(unsafe_hash=True)
class EmpiricalNTK(Kernel):
    """J(x) J(y)', where J is the module's Jacobian in those of its parameters that require grad.

    With several outputs it is the mean of their kernels, which tends to `net.ntk` as a network
    widens; `blocks` gives every pair of outputs. Rows lie along the first axis, and may be images,
    sequences or token numbers. The module runs in float64 and in eval mode, and is left as it was.

    Arrays give arrays. Tensors give a tensor that carries gradients in the rows and in the module's
    parameters, as the module's own output does; `torch.no_grad()` turns that off.

    Args:
        module: any `torch.nn.Module` that returns one tensor.
        max_memory: about how many bytes to use beside the result. More is faster for a module whose
            parameters are not mostly in linear layers.

    >>> EmpiricalNTK(nn.Linear(2, 3))([[1.0, 0.0], [1.0, 2.0]]).tolist()  # x.y + 1
    [[2.0, 2.0], [2.0, 6.0]]
    """

    module: nn.Module
    max_memory: float = 1e9

    def _require_valid(self) -> None:
        if not isinstance(self.module, nn.Module):
            raise ValueError(f"module must be a torch.nn.Module, not {self.module!r}")
        require_positive(self.max_memory, "max_memory, in bytes,")

    def _profile(self, angle: Tensor) -> Tensor:
        raise ValueError("a finite network's kernel does not depend on the angle alone")

    def free_parameters(self) -> list[Tensor]:
        return trainable(self.module)

    def __call__(self, x: Any, y: Any = None) -> Any:
        """The Gram matrix of the rows of `x` against those of `y`, or against themselves."""
        return self._contract(TRACE, x, y)

    def diag(self, x: Any) -> Any:
        """The kernel of each row with itself."""
        return self._contract(DIAGONAL, x, None)

    def blocks(self, x: Any, y: Any = None) -> Any:
        """Entry [i, j, a, b] pairs output a at x[i] with output b at y[j]."""
        return self._contract(BLOCKS, x, y)

    def _contract(self, pattern: str, x: Any, y: Any) -> Any:
        if isinstance(x, Tensor) and isinstance(y, Tensor) and x.device != y.device:
            raise ValueError(f"x and y must be on one device, not on {x.device} and {y.device}")
        require_same_order(column_names(x), y, "y")
        given = x if isinstance(x, Tensor) else y
        graph = torch.is_grad_enabled() and isinstance(given, Tensor)
        device = device_for(x, y, *self.module.parameters())
        with torch.inference_mode(False), torch.set_grad_enabled(graph):
            sets = [_rows(x, "x", device)]
            if y is not None and y is not x:
                sets.append(_rows(y, "y", device))
            runner = Runner(self.module, device)
            differentiate, sets = _try_out(runner, sets)
            products = Products(differentiate, pattern, self.max_memory)
            result = products(runner.parameters, *sets)
        if not result.isfinite().all():
            raise ValueError("the module's gradients must be finite, but hold NaN or an infinity")
        return like(result, given)


def _rows(values: Any, name: str, device: torch.device) -> Tensor:
    checked = real_tensor(values, name)
    if checked.ndim == 0:
        raise ValueError(f"{name} must hold one row for each point, and is a single number")
    rows = values if isinstance(values, Tensor) else checked
    return rows.to(device, torch.float64, copy=rows.is_inference())


def _try_out(runner: Runner, sets: list[Tensor]) -> tuple[Differentiator, list[Tensor]]:
    """Whole numbers go in as floats if the module takes those, and as indices if not."""
    if sets[0].shape[1:] != sets[-1].shape[1:]:
        shapes = " and ".join(str(tuple(rows.shape[1:])) for rows in sets)
        raise ValueError(f"the rows of x and y must have the same shape, not {shapes}")
    some = torch.cat([part for rows in sets for part in (rows[:1], rows[1:][-1:])]).detach()
    some = some if len(some) else some.new_zeros(1, *some.shape[1:])
    try:
        return Differentiator(runner, some), sets
    except (RuntimeError, IndexError) as error:
        failure = error
    if all(not rows.requires_grad and rows.equal(rows.round()) for rows in sets):
        try:
            return Differentiator(runner, some.long()), [rows.long() for rows in sets]
        except (RuntimeError, IndexError) as error:
            failure = error if "indices" in str(failure) else failure
    raise ValueError(
        f"the module must accept these rows, of shape {tuple(some.shape[1:])}: {failure}"
    ) from failure
