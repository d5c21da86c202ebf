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
from numerics.networks.empirical.running import RowsRefusedError, Runner
from numerics.tensors import real_tensor, with_gradient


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

    def blocks(self, x: Any, y: Any = None) -> Any:
        """Entry [i, j, a, b] pairs output a at x[i] with output b at y[j]."""
        given = x if isinstance(x, Tensor) else y
        with torch.set_grad_enabled(torch.is_grad_enabled() and isinstance(given, Tensor)):
            return like(self._contract(BLOCKS, *self._both(x, y)), given)

    def _points(self, points: Any, name: str) -> Tensor:
        checked = real_tensor(points, name)
        if checked.ndim == 0:
            raise ValueError(f"{name} must hold one row for each point, and is a single number")
        return with_gradient(checked, points)

    def _matrix(self, x: Tensor, y: Tensor | None) -> Tensor:
        return self._contract(TRACE, x, y)

    def _diagonal(self, x: Tensor) -> Tensor:
        return self._contract(DIAGONAL, x, None)

    def _contract(self, pattern: str, x: Tensor, y: Tensor | None) -> Tensor:
        graph, device = torch.is_grad_enabled(), device_for(x, *self.module.parameters())
        with torch.inference_mode(False), torch.set_grad_enabled(graph):
            sets = [x] if y is None or y is x else [x, y]
            sets = [rows.to(device, copy=rows.is_inference()) for rows in sets]
            runner = Runner(self.module, device)
            differentiate, sets = _try_out(runner, sets)
            result = Products(differentiate, pattern, self.max_memory)(runner.parameters, *sets)
        return result.to(x.device)


def _try_out(runner: Runner, sets: list[Tensor]) -> tuple[Differentiator, list[Tensor]]:
    """Whole numbers go in as floats if the module takes those, and as indices if not."""
    some = torch.cat([part for rows in sets for part in (rows[:1], rows[1:][-1:])]).detach()
    some = some if len(some) else some.new_zeros(1, *some.shape[1:])
    try:
        return Differentiator(runner, some), sets
    except RowsRefusedError as error:
        failure = error
    if all(not rows.requires_grad and rows.equal(rows.round()) for rows in sets):
        try:
            return Differentiator(runner, some.long()), [rows.long() for rows in sets]
        except RowsRefusedError as error:
            failure = error if "indices" in str(failure) else failure
    raise failure
