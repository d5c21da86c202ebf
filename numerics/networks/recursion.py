"""The one recursion behind every network's kernels: first over the rows, then over their pairs."""

import math
from functools import lru_cache

import torch
from torch import Tensor

from numerics.gradients import root
from numerics.kernels.table import Profile, Table
from numerics.kernels.tiles import Index
from numerics.networks.activation import Activation
from numerics.networks.dense import Dense
from numerics.networks.serial import Serial
from numerics.networks.state import Pairs, Units

_MAX_ROUNDINGS = 64  # beyond which an entry could be off by 1e-12
_EXPANSION_ROUNDINGS = 16


class Recursion:
    """A settled network's NTK or covariance, for inputs with these variances."""

    def __init__(
        self, network: Serial, tangent: bool, variance: Tensor, shared: bool = False
    ) -> None:
        *hidden, output = network.flattened()
        if tangent and isinstance(output, Dense):
            network = Serial(*hidden, output.as_output())
        units, self._step = network.propagate(Units(variance, shared=shared))
        self._std = root(units.variance)
        self._start = variance.new_zeros(()) if tangent else None
        roundings = units.roundings
        self._refine = roundings is not None and not bool((roundings <= _MAX_ROUNDINGS).all())

    def __call__(
        self,
        apart: Tensor,
        opposed: Tensor | None,
        first: Index,
        second: Index,
        in_tile: bool = False,
    ) -> Tensor:
        if not apart.numel():
            return apart.clone()
        pairs = self._step(Pairs(first, second, apart, opposed, self._start, self._refine, in_tile))
        values = pairs.product(self._std) * pairs.cosine if pairs.tangent is None else pairs.tangent
        if not all(map(math.isfinite, torch.aminmax(values.detach()))):
            raise ValueError(
                "the kernel overflows: the network must be shallower, or its weights or the "
                "points smaller"
            )
        return values

    def at_cosines(self, cosines: Tensor, first: Index, second: Index) -> Tensor:
        return self(torch.rsub(cosines, 0.5, alpha=0.5), None, first, second, in_tile=True)

    def at_angles(self, angle: Tensor, first: Index = 0, second: Index = 0) -> Tensor:
        half = angle / 2
        # cos(pi/2) is not 0 in floats.
        return self(half.sin().square(), (math.pi / 2 - half).sin().square(), first, second)


@lru_cache(maxsize=64)
def shared_profile(network: Serial, tangent: bool, variance: float) -> Profile:
    """The kernel of rows that share one variance, as a function of their angle."""

    @lru_cache
    @torch.inference_mode(False)
    def on(device: torch.device) -> Recursion:
        start = torch.tensor([variance], dtype=torch.float64, device=device)
        return Recursion(network, tangent, start, shared=True)

    return lambda angle: on(angle.device).at_angles(angle)


@lru_cache(maxsize=32)
def tabulated(profile: Profile, network: Serial) -> Profile:
    """A table of `profile`; or itself, if its peak is too narrow, as in a deep chaotic network."""
    layers = [layer for layer in network.leaves() if isinstance(layer, Activation)]
    noise = sum(1 if layer.slopes else _EXPANSION_ROUNDINGS for layer in layers) + 1
    return Table.or_itself(profile, noise * math.ulp(1))
