"""The papers' kernels: those of ReLU networks scaled so that a unit row keeps its norm.

With u = cos(angle), k0(u) = 1 - angle/pi and k1(u) = u k0(u) + sin(angle)/pi, they are

    S_1 = T_1 = u,    S_l = k1(S_{l-1}),    T_l = T_{l-1} k0(S_{l-1}) + S_l.

Depth counts weight layers.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from numerics.arguments import require_integer
from numerics.networks import Activation, Dense, Serial
from numerics.networks.kernel import LimitKernel

MAX_DEPTH = 1000


@lru_cache(maxsize=64)
def relu_network(depth: int, bias: bool = False) -> Serial:
    hidden = Activation("relu"), Dense(math.sqrt(2))
    return Serial(Dense(bias_rate=1.0 if bias else None), *hidden * (int(depth) - 1))


@dataclass(unsafe_hash=True)
class NTK(LimitKernel):
    """The neural tangent kernel of a ReLU network with `depth` weight layers: |x| |y| T_depth.

    `bias` adds a trainable bias, initialised at zero, to the first layer, so that T_1 = 1 + x.y.
    A zero row then sits on every ReLU's kink, where the slope is taken to be 1/2.

    >>> NTK(depth=3)([[1.0, 0.0], [2.0, 0.0]]).tolist()
    [[3.0, 6.0], [6.0, 12.0]]
    """

    depth: int
    bias: bool = False
    tangent = True

    def _require_valid(self) -> None:
        require_integer(self.depth, "depth", 1, MAX_DEPTH)
        if not isinstance(self.bias, bool | np.bool_):
            raise ValueError(f"bias must be True or False, not {self.bias!r}")

    @property
    def network(self) -> Serial:
        return relu_network(self.depth, self.bias)


@dataclass(unsafe_hash=True)
class NNGP(LimitKernel):
    """The covariance of a random ReLU network with `depth` weight layers: |x| |y| S_depth.

    It is also the kernel of that network's last hidden layer, used as random features.

    >>> round(float(NNGP(depth=2).profile(math.pi / 2)) * math.pi, 12)
    1.0
    """

    depth: int
    tangent = False

    def _require_valid(self) -> None:
        require_integer(self.depth, "depth", 1, MAX_DEPTH)

    @property
    def network(self) -> Serial:
        return relu_network(self.depth)
