"""Points split into a direction and a length, which is all that a dot-product kernel sees."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from numerics.gradients import carries_gradient, root

# Admits rows normalised in float32 or saved with six digits.
UNIT_TOLERANCE = 1e-5
# Keeps a product of two norms, times the kernel's diagonal, below the largest float.
MAX_NORM = 1e150
_ROUNDING = 4 * torch.finfo(torch.float64).eps


@dataclass(frozen=True, eq=False)
class Rows:
    """Unit `directions` (zero for a zero row) and `norms` of the argument called `name`."""

    directions: Tensor
    norms: Tensor
    name: str

    @classmethod
    def of(cls, points: Tensor, name: str) -> Self:
        # Dividing by the largest entry first keeps the squares from under- and overflowing.
        largest = torch.maximum(points.amax(dim=1), -points.amin(dim=1)).detach()
        zero = largest == 0
        directions = (points / largest.masked_fill(zero, 1)[:, None]).contiguous()
        # `sum` adds in a tree, so unlike `vector_norm` it stays accurate in high dimension.
        lengths = root(torch.cat([block.square().sum(dim=1) for block in directions.split(1024)]))
        norms = largest * lengths
        if (norms > MAX_NORM).any():
            raise ValueError(
                f"row {int(norms.argmax())} of {name} has a norm above {MAX_NORM:g}, "
                "where the kernel overflows: the points must be rescaled"
            )
        divide = torch.div if carries_gradient(points) else Tensor.div_
        return cls(divide(directions, lengths.masked_fill(zero, 1)[:, None]), norms, name)

    @classmethod
    def of_both(cls, x: Tensor, y: Tensor | None) -> tuple[Self, Self]:
        """One object twice if the matrix is symmetric."""
        left = cls.of(x, "x")
        return left, left if y is None or y is x else cls.of(y, "y")

    def __len__(self) -> int:
        return len(self.norms)

    @property
    def dim(self) -> int:
        return self.directions.shape[1]

    @cached_property
    def on_sphere(self) -> bool:
        """Whether every norm is 1 up to rounding."""
        return bool(((self.norms - 1).abs() <= _ROUNDING).all())

    @cached_property
    def on_cube(self) -> bool:
        """Whether every row points at a corner of the cube {-1, 1}^dim."""
        return all(
            bool((block.abs() == block[:, :1].abs()).all() and block[:, 0].all())
            for block in self.directions.split(1024)
        )

    def require_unit(self, kernel: str) -> None:
        """Raise ValueError unless the rows are on the unit sphere, within UNIT_TOLERANCE."""
        distance = (self.norms - 1).abs()
        if (distance > UNIT_TOLERANCE).any():
            row = int(distance.argmax())
            raise ValueError(
                f"{kernel} is defined on the unit sphere, but row {row} of {self.name} has norm "
                f"{self.norms[row]:.6g}: each row must be divided by its norm"
            )
