"""The Laplace kernel on the sphere."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from numerics.kernels.sphere import SphereKernel
from numerics.parameters import Parameter, require_number, scalar


@dataclass(unsafe_hash=True)
class Laplace(SphereKernel):
    """exp(-c sqrt(1 - x.y)) on unit rows, which is exp(-c |x - y| / sqrt(2)).

    >>> round(math.log(Laplace(c=3).profile(math.pi / 2)), 12)
    -3.0
    """

    c: Parameter = 1.0

    def _require_valid(self) -> None:
        require_number(self.c, "c", "positive")

    def _profile(self, angle: Tensor) -> Tensor:
        return torch.exp(-scalar(self.c, angle) * (math.sqrt(2) * torch.sin(angle / 2)))
