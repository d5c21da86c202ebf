"""What an activation f does to two centred Gaussians a and b, given each row's variance."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from numerics.gradients import reciprocal, root, within_unit
from numerics.networks.quadrature import gaussian_rule, legendre_rule
from numerics.networks.state import Pairs

# Below this, a haversine that is off by one rounding puts its angle off by over 1e-14.
_SMALL = 1e-4
_UNDERFLOW = 1e-300  # a mean square below this has no reciprocal to spare
_PATH_NODES = 8
_BATCH = 2**10


class Image(NamedTuple):
    """The angle between f(a) and f(b), as in `Pairs`, and E[f'(a) f'(b)]."""

    apart: Tensor
    opposed: Tensor | None
    slope: Tensor


class Dual(ABC):
    variance: Tensor  # E[f(a)^2]
    mean: Tensor | None  # E[f(a)], or None for 0
    has_kink = False  # and so needs a small angle's digits
    # The factor by which it multiplies a small haversine; None if it adds no rounding to one.
    stretch: Tensor | None = None

    @abstractmethod
    def __call__(self, pairs: Pairs) -> Image: ...


class MomentDual(Dual):
    """One that is known by E[f(a) f(b)], in which a small angle's digits cancel."""

    function: Callable[[Tensor], Tensor]
    edges: Tensor  # between which the function is close to a polynomial
    error = 4e-15  # of `moments`, relative to the diagonal

    def _describe(self, variance: Tensor, power: Tensor, steepness: Tensor) -> None:
        """From E[a^2], E[f(a)^2] and E[f'(a)^2]."""
        power = power.masked_fill(power < _UNDERFLOW, 0)
        self.std, self.variance = root(variance), power
        self._scale, self._half = reciprocal(root(power)), power.new_tensor(0.5)
        self.stretch = (variance * steepness * reciprocal(power)).detach()

    @abstractmethod
    def moments(self, pairs: Pairs) -> tuple[Tensor, Tensor]:
        """E[f(a) f(b)] and E[f'(a) f'(b)]."""

    def __call__(self, pairs: Pairs) -> Image:
        covariance, slope = self.moments(pairs)
        half = partial(torch.addcmul, self._half, covariance, pairs.product(self._scale))
        apart = within_unit(half(value=-0.5, out=pairs.reuse(covariance)))
        opposed = None if pairs.opposed is None else within_unit(half(value=0.5))
        if pairs.refine:
            apart = self._refined(apart, pairs, 1)
            opposed = None if opposed is None else self._refined(opposed, pairs, -1)
        return Image(apart, opposed, slope)

    def _refined(self, values: Tensor, pairs: Pairs, sign: int) -> Tensor:
        """`values` = (1 - sign * correlation) / 2, with the small ones found again."""
        small = values < _SMALL
        if not small.any():
            return values
        batches = pairs.chosen(small, self.std.numel()).split(_BATCH)
        found, rough = torch.cat([self._small(batch, sign) for batch in batches]), values[small]
        # Where the short rules fail they disagree, so this never makes a value worse.
        agreed = (found - rough).abs() <= self.error
        return values.masked_scatter(small, within_unit(found.where(agreed, rough)))

    def _small(self, pairs: Pairs, sign: int) -> Tensor:
        """Its value at the nearer of the cosines 1 and -1, plus the change from there.

        By Price's theorem that change is an integral of E[f'(a) f'(b)].
        """
        aligned = pairs.apart <= pairs.facing
        end = 2 * aligned.double() - 1
        distance = pairs.apart.where(aligned, pairs.facing)
        nodes, weights = legendre_rule(_PATH_NODES, distance.device)
        near = distance * nodes[:, None] ** 2  # squares, since a kink gives a square root
        path = pairs._replace(
            apart=near.where(aligned, 1 - near), opposed=(1 - near).where(aligned, near)
        )
        change = end * distance * ((2 * nodes * weights) @ self.moments(path)[1])
        return self.gap(pairs, end, sign) + sign * change * pairs.product(self.std * self._scale)

    def gap(self, pairs: Pairs, end: Tensor, sign: int) -> Tensor:
        """(1 - sign * correlation) / 2 at the cosine `end`, as a sum of squares."""
        first, second = (std[:, None] for std in pairs.ends(self.std))
        second = end[:, None] * second
        edges = self.edges.to(first.device)
        z, weights = gaussian_rule(torch.cat([edges * reciprocal(s) for s in (first, second)], 1))
        scales = [scale[:, None] for scale in pairs.ends(self._scale)]
        gap = self.function(first * z) * scales[0] - sign * self.function(second * z) * scales[1]
        return (weights * gap.square()).sum(dim=1) / 4
