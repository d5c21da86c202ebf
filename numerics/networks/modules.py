"""The finite forms of the layers, as torch modules."""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class ScaledLinear(nn.Module):
    """x -> weight_gain * x @ weight.T + bias_gain * bias. A gain's square is a learning rate."""

    def __init__(
        self,
        weight: nn.Parameter,
        bias: nn.Parameter | None,
        weight_gain: float,
        bias_gain: float = 1.0,
    ) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias
        self.weight_gain, self.bias_gain = weight_gain, bias_gain

    def forward(self, x: Tensor) -> Tensor:
        output = nn.functional.linear(x.to(self.weight.dtype), self.weight) * self.weight_gain
        return output if self.bias is None else output + self.bias * self.bias_gain

    def extra_repr(self) -> str:
        return f"{self.weight.shape[1]} -> {self.weight.shape[0]}, bias={self.bias is not None}"


class Elementwise(nn.Module):
    def __init__(self, function: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.function = function

    def forward(self, z: Tensor) -> Tensor:
        return self.function(z)


class Skip(nn.Module):
    def __init__(self, branch: nn.Module, scale: float) -> None:
        super().__init__()
        self.branch, self.scale = branch, scale

    def forward(self, z: Tensor) -> Tensor:
        return torch.add(z, self.branch(z), alpha=self.scale)
