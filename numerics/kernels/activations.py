"""The kernels of networks with no bias and any activation, on unit rows.

The activation is scaled to a mean square of 1 under the standard normal, as He initialisation
scales ReLU.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor

from numerics.arguments import require_integer
from numerics.kernels.rows import Rows
from numerics.kernels.sphere import SphereKernel
from numerics.networks import Activation, Dense, Serial
from numerics.networks.kernel import NetworkKernel
from numerics.networks.state import Step, Units

MAX_DEPTH = 100


@dataclass(frozen=True)
class _Restoring(Dense):
    """It brings the variance back to 1, which can be unstable: so exactly, not to rounding."""

    def propagate(self, units: Units) -> tuple[Units, Step]:
        after, step = super().propagate(units)
        return after._replace(variance=torch.ones_like(after.variance)), step


@dataclass(unsafe_hash=True)
class _Network(SphereKernel):
    activation: str | Callable[[Tensor], Any]
    depth: int
    tangent: ClassVar[bool]

    def _require_valid(self) -> None:
        require_integer(self.depth, "depth", 1, MAX_DEPTH)
        Activation(self.activation)

    @property
    def network(self) -> Serial:
        activation = Activation(self.activation).settled()
        power = Serial(Dense(), activation).nngp.profile(0.0)
        if power == 0:
            raise ValueError("the activation's mean square is 0, and must scale to 1")
        return Serial(Dense(), *(activation, _Restoring(1 / math.sqrt(power))) * (self.depth - 1))

    def _limit(self) -> NetworkKernel:
        return NetworkKernel(self.network, self.tangent, per_coordinate=False)

    def _profile(self, angle: Tensor) -> Tensor:
        return self._limit()._profile(angle)

    def _unit_matrix(self, left: Rows, right: Rows) -> Tensor:
        return self._limit()._matrix(left.directions, right.directions)


class ActivationNTK(_Network):
    """The NTK of `depth` weight layers, for any function or name that `Activation` takes.

    >>> ActivationNTK("relu", depth=3).profile([0.0]).round(9).tolist()
    [3.0]
    """

    tangent = True


class ActivationNNGP(_Network):
    """The covariance of the network of `ActivationNTK`. At depth 2 it is the activation's dual.

    >>> ActivationNNGP("erf", depth=2).profile([0, torch.pi]).round(9).tolist()
    [1.0, -1.0]
    """

    tangent = False
