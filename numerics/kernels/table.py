"""A smooth profile as piecewise quartics, so that its cost does not grow with a network's depth."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

Profile = Callable[[Tensor], Tensor]

# Chebyshev-Lobatto points on [0, 1], and a place near the peak of their interpolation error.
_NODES = (1 - np.cos(np.linspace(0, math.pi, 5))) / 2
_PROBE = 0.32
_CELL_COUNTS = [2**power for power in range(8, 17)]
# Relative to the profile's maximum. The table that is kept has twice the cells of the one that
# meets it, and so 1/32 of the error.
_TOLERANCE = 4e-14
# As a function of the cosine a profile is singular at ±1, so that table stops this far from both.
LEAST_ANGLE = 1 / 8
_REACH = math.cos(LEAST_ANGLE)


def elementwise(name: str, values: Tensor) -> Tensor:
    """Apply the NumPy or torch function `name` in place; on a CPU NumPy's is the faster."""
    if values.is_cpu:
        getattr(np, name)(values.numpy(), out=values.numpy())
    else:
        getattr(torch, name)(values, out=values)
    return values


class _TooSharpError(ValueError):
    pass


class Table:
    """`profile`, which must be analytic on [0, pi], within a few roundings of its maximum.

    `noise` is the profile's own relative rounding error, below which no table can go.
    """

    def __init__(self, profile: Profile, noise: float = 0.0) -> None:
        peak = profile(torch.from_numpy(np.linspace(0, math.pi, _CELL_COUNTS[0]))).abs().max()
        self._error = (_TOLERANCE + noise) * peak.item()
        # Cells equal in sqrt(angle) crowd near 0, where a deep kernel has its peak.
        self._by_angle = _Quartics(lambda t: profile(math.pi * t**2), self._error)

    @classmethod
    def or_itself(cls, profile: Profile, noise: float) -> Profile:
        """Its table, or `profile` if it is too sharp to have one."""
        try:
            table = cls(profile, noise)
            table._by_cosine  # noqa: B018 (built now, since it may fail too)
        except _TooSharpError:
            return profile
        return table

    def __call__(self, angle: Tensor) -> Tensor:
        scale = self._by_angle.cells**2 / math.pi
        return self._by_angle(elementwise("sqrt", angle.reshape(-1) * scale)).view(angle.shape)

    def at_cosines(self, cosine: Tensor) -> Tensor:
        """For |cosine| <= cos(LEAST_ANGLE), with no acos: that can cost as much as all the rest."""
        place = (cosine + _REACH).mul_(self._by_cosine.cells / (2 * _REACH))
        return self._by_cosine(place.reshape(-1)).view(cosine.shape)

    @cached_property
    def _by_cosine(self) -> "_Quartics":
        return _Quartics(lambda t: self(((2 * t - 1) * _REACH).acos()), self._error)


class _Quartics:
    """`function` on [0, 1], cut into enough equal cells to be within `error`."""

    def __init__(self, function: Profile, error: float) -> None:
        for cells in _CELL_COUNTS:
            self._fit(function, cells)
            probes = torch.from_numpy(np.arange(cells) + _PROBE)
            if (function(probes / cells) - self(probes)).abs().max() <= error:
                self._fit(function, 2 * cells)
                return
        raise _TooSharpError("the kernel must be smooth in the angle to be tabulated")

    def _fit(self, function: Profile, cells: int) -> None:
        values = function(torch.from_numpy((np.arange(cells) + _NODES[:, None]) / cells)).numpy()
        coefficients = np.zeros((len(_NODES), cells + 1))  # the last cell holds 1 alone
        coefficients[0] = np.append(values[0], values[-1, -1])
        powers = np.vander(_NODES, increasing=True)[1:, 1:]
        coefficients[1:, :-1] = np.linalg.solve(powers, values[1:] - values[0])
        self.cells = cells
        self._coefficients = {torch.device("cpu"): torch.from_numpy(coefficients)}

    def __call__(self, place: Tensor) -> Tensor:
        """At `place` / cells, for a vector `place`, which is overwritten."""
        if place.device not in self._coefficients:
            on_cpu = self._coefficients[torch.device("cpu")]
            self._coefficients[place.device] = on_cpu.to(place.device)
        *lower, leading = self._coefficients[place.device]
        cell = place.int()
        offset = place.frac_()
        total, spare = leading.index_select(0, cell), torch.empty_like(offset)
        for coefficient in reversed(lower):
            torch.index_select(coefficient, 0, cell, out=spare)
            torch.addcmul(spare, total, offset, out=total)
        return total
