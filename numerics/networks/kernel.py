"""The kernels of an infinitely wide network, each by the cheapest route that its rows allow."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor

from numerics.gradients import carries_gradient
from numerics.kernels.base import Kernel
from numerics.kernels.gram import assemble
from numerics.kernels.rows import Rows
from numerics.kernels.sphere import OnSphere
from numerics.kernels.table import LEAST_ANGLE, Profile
from numerics.kernels.tiles import Index, Method, Term, by_profiles
from numerics.kernels.tracked import assemble_tracked
from numerics.networks.activation import Activation
from numerics.networks.dense import Dense
from numerics.networks.layer import Form
from numerics.networks.recursion import Recursion, shared_profile, tabulated
from numerics.networks.serial import Serial
from numerics.parameters import as_it_is_now, held_tensors, unrounded

# With fewer entries than this, the recursion on each costs less than building a table.
_TABLE_ENTRIES = 2**14
_SAME_NORM = 8 * math.ulp(1)
# Variances at which one of a homogeneous kernel's two terms is below the other's rounding.
_HUGE, _TINY = 2.0**128, 2.0**-128
# A zero row has no direction for a gradient to pass through. A row of this length has one.
_NUDGE = 1e-60


class LimitKernel(Kernel):
    """A subclass has a `network`, and says whether this is its `tangent` kernel."""

    per_coordinate = False  # whether the input's covariance is x.y / dim, or x.y
    network: Any
    tangent: Any

    def _is_tracked(self, *tensors: Tensor | None) -> bool:
        return carries_gradient(*tensors, *(held.tensor for held in held_tensors(self)))

    def _now(self) -> Serial:
        return as_it_is_now(self).network.settled()

    def _variances(self, norms: Tensor, dim: int) -> Tensor:
        return norms.square() / (dim if self.per_coordinate else 1)

    def _matrix(self, x: Tensor, y: Tensor | None) -> Tensor:
        if not (len(x) and (y is None or len(y))):
            return x.new_empty(len(x), len(x if y is None else y))
        if self._is_tracked(x, y):
            return self._tracked(x, y)
        left, right = Rows.of_both(x, y)
        network = self._now()
        if terms := self._terms(network, left, right):
            return assemble(by_profiles(terms, left, right), left, right)
        recursion, places = self._recursion(network, left, right)
        method = Method(
            lambda cosines, i, j: recursion.at_cosines(cosines, *places(i, j)),
            lambda angles, i, j: recursion.at_angles(angles, *places(i, j)),
            math.cos(LEAST_ANGLE),
            thread_safe=not any(
                callable(getattr(part, "function", "")) for part in network.leaves()
            ),
        )
        return assemble(method, left, right)

    def _recursion(self, network: Serial, left: Rows, right: Rows) -> tuple[Recursion, Any]:
        """On the rows of both, and what turns a matrix's rows and columns into indices of those."""
        norms = left.norms if left is right else torch.cat([left.norms, right.norms])
        offset = len(norms) - len(right)

        def places(rows: Index, columns: Index) -> tuple[Index, Index]:
            if isinstance(columns, Tensor):
                return rows, columns + offset
            top, bottom, _ = rows[0].indices(len(left))
            start, stop, _ = columns.indices(len(right))
            return (slice(top, bottom), None), slice(start + offset, stop + offset)

        return Recursion(network, self.tangent, self._variances(norms, left.dim)), places

    def _terms(self, network: Serial, left: Rows, right: Rows) -> list[Term]:
        """The kernel as functions of the angle alone, if it is that on these rows."""
        large = len(left) * len(right) >= _TABLE_ENTRIES
        least, most = (norm.item() for norm in torch.aminmax(torch.cat([left.norms, right.norms])))
        unit = 1 / left.dim if self.per_coordinate else 1.0

        def profile(variance: float, factor: float = 1.0) -> Profile:
            exact = _scaled_profile(network, self.tangent, variance, factor)
            return tabulated(exact, network) if large else exact

        if left.on_sphere and right.on_sphere:
            return [Term(profile(unit))]
        if _is_homogeneous(network):
            rates = (layer.bias_rate for layer in network.leaves() if isinstance(layer, Dense))
            if not (self.tangent and any(rates)):
                terms = [Term(profile(unit), homogeneous=True)]
            elif least > 0:
                terms = [Term(profile(_HUGE, unit / _HUGE), homogeneous=True), Term(profile(_TINY))]
            else:
                return []
            peak = terms[0].profile(left.norms.new_zeros(1)).item() * most * most
            return terms if math.isfinite(2 * peak) else []
        if least > 0 and most - least <= _SAME_NORM * most:
            return [Term(profile(unrounded(unit * least * most)))]
        return []

    def _tracked(self, x: Tensor, y: Tensor | None) -> Tensor:
        def matrix(x: Tensor, y: Tensor | None) -> Tensor:
            left, right = Rows.of_both(x, y)
            recursion, places = self._recursion(self.network.settled(), left, right)
            return assemble_tracked(lambda a, b, i, j: recursion(a, b, *places(i, j)), left, right)

        y = None if y is x else y
        if all(points.any(dim=1).all() for points in (x, y) if points is not None):
            return matrix(x, y)
        nudged = matrix(_nudged(x), None if y is None else _nudged(y))
        return nudged - nudged.detach() + matrix(x, y).detach()

    def _diagonal(self, x: Tensor) -> Tensor:
        if not len(x):
            return x.new_empty(0)
        network = self.network.settled() if self._is_tracked(x) else self._now()
        variance = self._variances(Rows.of(x, "x").norms, x.shape[1])
        recursion = Recursion(network, self.tangent, variance)
        return recursion(torch.zeros_like(variance), torch.ones_like(variance), ..., ...)

    def _profile(self, angle: Tensor) -> Tensor:
        return self._profile_at(angle, 1.0)

    def _profile_at(self, angle: Tensor, variance: float) -> Tensor:
        if not self._is_tracked(angle):
            return shared_profile(self._now(), self.tangent, variance)(angle)
        recursion = Recursion(self.network.settled(), self.tangent, angle.new_tensor([variance]))
        return recursion.at_angles(angle)

    def _on_sphere(self, dim: int) -> Kernel:
        return _NetworkOnSphere(self, dim) if self.per_coordinate else self


@dataclass(unsafe_hash=True)
class NetworkKernel(LimitKernel):
    """A network's NTK if `tangent`, and else its covariance: `net.ntk` and `net.nngp`.

    Its `profile` takes the input's covariance to be cos(angle), as a formula does. For unit rows,
    whose covariance is that over their dimension, use `on_sphere(dim).profile`.
    """

    network: Serial
    tangent: bool
    per_coordinate: bool = True

    def _require_valid(self) -> None:
        if not isinstance(self.network, Serial):
            raise ValueError(f"network must be a Serial, not {self.network!r}")
        self.network.form_after(Form.INPUT)

    def __repr__(self) -> str:
        name = f"{self.network!r}.{'ntk' if self.tangent else 'nngp'}"
        return name if self.per_coordinate else f"{name} on x.y"


class _NetworkOnSphere(OnSphere):
    kernel: LimitKernel

    def _profile(self, angle: Tensor) -> Tensor:
        return self.kernel._profile_at(angle, 1 / self.dim)


@lru_cache(maxsize=64)
def _scaled_profile(network: Serial, tangent: bool, variance: float, factor: float) -> Profile:
    profile = shared_profile(network, tangent, variance)
    return profile if factor == 1 else lambda angle: profile(angle) * factor


def _is_homogeneous(network: Serial) -> bool:
    """Whether scaling a row scales every unit alike."""
    return all(
        layer.slopes if isinstance(layer, Activation) else not layer.bias_std  # type: ignore[attr-defined]
        for layer in network.leaves()
    )


def _nudged(points: Tensor) -> Tensor:
    return points + _NUDGE * (~points.any(dim=1, keepdim=True)).double()
