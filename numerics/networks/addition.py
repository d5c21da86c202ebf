"""The sum of two layers' units that are independent but for their means: a bias, or a skip."""

from typing import Any

import torch
from torch import Tensor

from numerics.gradients import reciprocal, root, within_unit
from numerics.networks.state import Pairs, Units


class Addition:
    """Of two parts, each times its scale.

    The chord between two rows' sums is a sum of squares, so a small angle keeps its digits.
    """

    def __init__(self, parts: tuple[Units, Units], scales: tuple[Any, Any]) -> None:
        scaled = list(zip(parts, scales, strict=True))
        variances = [scale * scale * part.variance for part, scale in scaled]
        means = [scale * part.mean for part, scale in scaled if part.mean is not None]
        variance = variances[0] + variances[1]
        if len(means) == 2:
            variance = (variance + 2 * means[0] * means[1]).clamp(min=0)
        per_std = reciprocal(root(variance))
        self._shares = [root(part) * per_std for part in variances]
        self._halves = [share / 2 for share in self._shares]
        self._means = [mean * per_std for mean in means] if len(means) == 2 else None
        roundings = [
            part.roundings * share.detach().square()
            for part, share in zip(parts, self._shares, strict=True)
            if part.roundings is not None
        ]
        self.units = Units(variance, _total(means), _total(roundings), parts[0].shared)

    def __call__(self, first: Pairs, second: Pairs | None) -> Pairs:
        """With the tangent of `first`. A `second` of None is the same for every row."""
        unlike, other = (torch.sub(*first.ends(half)) for half in self._halves)
        unlike = torch.mul(unlike, unlike, out=first.reuse(unlike))
        unlike = torch.addcmul(unlike, other, other, out=first.reuse(unlike))
        weight = torch.mul(*first.ends(self._shares[0]), out=first.reuse(other))
        apart, opposed = torch.addcmul(unlike, weight, first.apart, out=first.reuse(unlike)), None
        if second is not None:
            apart = torch.addcmul(apart, first.product(self._shares[1]), second.apart)
        if first.opposed is not None or (second is not None and second.opposed is not None):
            facing = 1 if second is None else second.facing
            opposed = unlike + weight * first.facing + first.product(self._shares[1]) * facing
        if self._means is not None:
            (a, b), (c, d) = map(first.ends, self._means)
            apart = apart + (a - b) * (c - d) / 2
            opposed = None if opposed is None else within_unit(opposed + (a + b) * (c + d) / 2)
        inside = opposed is None and self._means is None  # far from 1, and a sum of squares
        return first._replace(apart=apart if inside else within_unit(apart), opposed=opposed)


def _total(parts: list[Tensor]) -> Tensor | None:
    return sum(parts[1:], start=parts[0]) if parts else None
