"""What passes from layer to layer of an infinitely wide network: facts on rows, and on pairs."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from numerics.kernels.tiles import Index


class Units(NamedTuple):
    """A layer's units, with a value for each row."""

    variance: Tensor  # their mean square
    mean: Tensor | None = None  # None for 0
    # How many roundings `Pairs.apart` may be off by, unless it is refined. None for none.
    roundings: Tensor | None = None
    shared: bool = False  # one row stands for all, with no gradient, so that duals may be tables


class Pairs(NamedTuple):
    """Two rows' units, at some angle. Its cosine would hold too few digits of a small angle."""

    first: Index
    second: Index
    apart: Tensor  # sin(angle/2)^2
    opposed: Tensor | None  # cos(angle/2)^2; None if no pair is nearly opposite
    tangent: Tensor | None  # the NTK so far; None if it is not wanted
    refine: bool = False  # whether small angles must keep their digits through smooth activations
    in_tile: bool = False  # a whole tile of pairs, with no gradient and no `opposed`

    def reuse(self, spent: Tensor) -> Tensor | None:
        """For `out=`: on a tile, fewer temporaries stay in a nearer cache."""
        return spent if self.in_tile else None

    def ends(self, per_row: Tensor) -> tuple[Tensor, Tensor]:
        return per_row[self.first], per_row[self.second]

    def product(self, per_row: Tensor) -> Tensor:
        return per_row[self.first] * per_row[self.second]

    @property
    def cosine(self) -> Tensor:
        return torch.rsub(self.apart, 1, alpha=2)

    @property
    def facing(self) -> Tensor:
        """`opposed`, even where it is not kept."""
        return 1 - self.apart if self.opposed is None else self.opposed

    @property
    def quarter_sine_squared(self) -> Tensor:
        if self.opposed is None:
            return torch.addcmul(self.apart, self.apart, self.apart, value=-1)
        return self.apart * self.opposed

    def chosen(self, mask: Tensor, rows: int) -> "Pairs":
        """The marked pairs as vectors, with their rows' numbers and no tangent."""
        numbers = torch.arange(rows, device=mask.device)
        parts = *self.ends(numbers), self.apart, self.facing
        first, second, apart, opposed = (part.expand(mask.shape)[mask] for part in parts)
        return Pairs(first, second, apart, opposed, None)

    def split(self, size: int) -> list["Pairs"]:
        """What `chosen` gave, in batches."""
        parts = (part.split(size) for part in (self.first, self.second, self.apart, self.facing))
        return [
            Pairs(i, j, apart, opposed, None) for i, j, apart, opposed in zip(*parts, strict=True)
        ]


Step = Callable[[Pairs], Pairs]
