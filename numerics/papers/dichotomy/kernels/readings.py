"""Readings of the dichotomy paper's kernel (1 + u) k0^(D) + k1^(D), whose (D) is undefined.

In the notation of `numerics.kernels.relu`, and all but V alike at D = 2:

    V   T_D, with no bias
    A   T_D started from T_1 = 1 + u
    B   (1 + u) k0(S_1) ... k0(S_{D-1}) + S_D
    C   (1 + u) k0(S_{D-1}) + S_D
    E   (1 + u) k0(k0(... k0(u))) + S_D, with k0 applied D - 1 times
"""

import math
from dataclasses import dataclass, replace

from torch import Tensor

from numerics.arguments import require_choice, require_integer
from numerics.kernels.base import Kernel
from numerics.kernels.relu import MAX_DEPTH, NNGP, NTK, relu_network
from numerics.kernels.sphere import SphereKernel
from numerics.networks import Serial

READINGS = ("V", "A", "B", "C", "E")


def reading(name: str, depth: int) -> Kernel:
    """The paper's depth-`depth` kernel under the reading `name`.

    >>> reading("A", 4)
    NTK(depth=4, bias=True)
    """
    require_choice(name, "the reading", READINGS)
    require_integer(depth, "depth", 2, MAX_DEPTH)
    return NTK(depth, bias=name == "A") if name in ("V", "A") else _Literal(name, depth)


@dataclass(unsafe_hash=True)
class _Literal(SphereKernel):
    """The displayed formula, with k0^(D) as reading `name` has it."""

    name: str
    depth: int

    def _require_valid(self) -> None:
        require_choice(self.name, "the reading", ("B", "C", "E"))
        require_integer(self.depth, "depth", 2, MAX_DEPTH)

    def _profile(self, angle: Tensor) -> Tensor:
        if self.name == "E":
            gate = _composed_k0(angle, self.depth - 1)
        else:
            gate = _gates(self.depth, 1 if self.name == "B" else self.depth - 1).profile(angle)
        return (1 + angle.cos()) * gate + NNGP(self.depth).profile(angle)


def _gates(depth: int, first: int) -> Kernel:
    """k0(S_first) ... k0(S_{depth-1}): the NTK if nothing is trained but that layer's bias."""
    layers = list(relu_network(depth).layers)
    layers[::2] = (
        replace(dense, weight_rate=0, bias_rate=int(number == first))  # type: ignore[type-var]
        for number, dense in enumerate(layers[::2], start=1)
    )
    return Serial(*layers).ntk


def _composed_k0(angle: Tensor, times: int) -> Tensor:
    for _ in range(times - 1):
        angle = 2 * (angle / math.tau).sqrt().asin()  # acos(1 - angle/pi)
    return 1 - angle / math.pi
