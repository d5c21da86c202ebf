"""Kernels on the unit sphere that depend only on the angle between their arguments."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from numerics.callables import evaluate, evaluate_with_gradient
from numerics.gradients import carries_gradient
from numerics.kernels.base import Kernel
from numerics.kernels.gram import assemble
from numerics.kernels.rows import Rows
from numerics.kernels.tiles import Term, by_profiles
from numerics.kernels.tracked import angle_of, assemble_tracked
from numerics.parameters import held_tensors

_PROBES = 8
_STEP = 2e-4  # at which a second difference has about seven digits
# Against the largest entry: above the rounding of a distance that was taken from dot products.
_SAME_AFTER_ROTATION = 1e-6
_BATCH = 2**20  # coordinates


class SphereKernel(Kernel):
    """A subclass is a dataclass of its parameters with one method, `_profile`."""

    @abstractmethod
    def _profile(self, angle: Tensor) -> Tensor: ...

    def _matrix(self, x: Tensor, y: Tensor | None) -> Tensor:
        left, right = Rows.of_both(x, y)
        left.require_unit(type(self).__name__)
        right.require_unit(type(self).__name__)
        if carries_gradient(x, y, *(held.tensor for held in held_tensors(self))):
            return assemble_tracked(lambda a, b, *_: self._tracked(a, b), left, right)
        return self._unit_matrix(left, right)

    def _tracked(self, apart: Tensor, opposed: Tensor) -> Tensor:
        """At 0 and pi the angle passes no gradient, so a difference gives the second derivative."""
        values = self._profile(angle_of(apart, opposed))
        for half, end, inside in (apart, 0, _STEP), (opposed, math.pi, math.pi - _STEP):
            if not half.all():
                slope = self._profile(half.new_tensor([end, inside])).diff() / (_STEP / 2) ** 2
                values = values + slope * (half - half.detach()) * (half == 0)
        return values

    def _unit_matrix(self, left: Rows, right: Rows) -> Tensor:
        return assemble(by_profiles([Term(self._profile)], left, right), left, right)

    def _diagonal(self, x: Tensor) -> Tensor:
        rows = Rows.of(x, "x")
        rows.require_unit(type(self).__name__)
        return self._profile(x.new_zeros(1)) + 0 * rows.norms

    def _on_sphere(self, dim: int) -> Self:
        return self


@dataclass(unsafe_hash=True)
class AngleKernel(SphereKernel):
    """The kernel `function(angle)` on unit rows; `function` maps angles in [0, pi] to values.

    Write 1 - u as `2 * sin(angle / 2)**2`: through `cos` it loses half its digits near 0.

    >>> AngleKernel(lambda angle: 1 - angle / math.pi).profile([0, math.pi / 2]).tolist()
    [1.0, 0.5]
    """

    function: Callable[[Tensor], Any]

    def _require_valid(self) -> None:
        if not callable(self.function):
            raise ValueError(f"function must be a callable of the angle, not {self.function!r}")

    def _profile(self, angle: Tensor) -> Tensor:
        call = evaluate_with_gradient if carries_gradient(angle) else evaluate
        values = call(self.function, [angle], "the kernel")
        if values.ndim and values.shape != angle.shape:
            raise ValueError(
                f"the kernel's function must give one value per angle: it turned shape "
                f"{tuple(angle.shape)} into {tuple(values.shape)}"
            )
        values = values.expand(angle.shape).contiguous()
        if not values.isfinite().all():
            place = angle[~values.isfinite()][0].item()
            where = f"angle {place:.6g} (u = {math.cos(place):.6g})"
            raise ValueError(f"the kernel must be finite, and is not finite at {where}")
        return values


@dataclass(unsafe_hash=True)
class OnSphere(SphereKernel):
    """`kernel`, which no rotation changes, on the unit sphere of R^dim."""

    kernel: Kernel
    dim: int

    def _profile(self, angle: Tensor) -> Tensor:
        pole = angle.new_zeros(1, self.dim)
        pole[0, 0] = 1
        values = []
        for angles in angle.reshape(-1).split(max(1, _BATCH // self.dim)):
            plane = torch.stack([angles.cos(), angles.sin()], dim=1)[:, : self.dim]
            points = torch.nn.functional.pad(plane, (0, self.dim - plane.shape[1]))
            values.append(self.kernel._matrix(pole, points)[0])
        values_by_angle = torch.cat(values).view(angle.shape)
        return values_by_angle if carries_gradient(angle) else values_by_angle.detach()

    def _matrix(self, x: Tensor, y: Tensor | None) -> Tensor:
        if x.shape[1] != self.dim:
            raise ValueError(f"x must have the sphere's {self.dim} columns, not {x.shape[1]}")
        return super()._matrix(x, y)

    def _unit_matrix(self, left: Rows, right: Rows) -> Tensor:
        with torch.no_grad():
            return self.kernel._matrix(left.directions, right.directions)


def probed_on_sphere(kernel: Kernel, dim: int) -> OnSphere:
    """Raise ValueError unless, at a few pairs of points, `kernel` depends on their angle alone."""
    points = torch.from_numpy(np.random.default_rng(0).standard_normal((_PROBES, dim)))
    rows = Rows.of(points, "x")
    restricted = OnSphere(kernel, dim)
    with torch.no_grad():
        found = kernel._matrix(rows.directions, rows.directions.clone())
        expected = SphereKernel._unit_matrix(restricted, rows, rows)
    if (found - expected).abs().max() > _SAME_AFTER_ROTATION * found.abs().max():
        raise ValueError(
            "the kernel must depend only on the angle between two unit rows, but a rotation "
            "changes it: give it data in place of a sphere"
        )
    return restricted
