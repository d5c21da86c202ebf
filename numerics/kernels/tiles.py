"""From a tile of cosines, and the two sets of directions behind it, to each profile's values."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from numerics.kernels.rows import Rows
from numerics.kernels.table import LEAST_ANGLE, Profile, Table, elementwise

# A cosine's rounding is magnified by 1/sin(angle), so nearer pairs take their angle from a chord.
# How near depends on the kernel and the dimension, within this range, to keep this error.
_NEAR_ANGLES = (LEAST_ANGLE, 1 / 2)
_COSINE_ERROR = 4e-13
_LOOKUP_ROUNDINGS = 4  # that `Table.at_cosines` adds to a cosine
_CHORD_BATCH = 2**15 - 1  # coordinates: too few for torch to split among its threads


class Evaluator(NamedTuple):
    evaluate: Callable[[Tensor, Tensor, Tensor], list[Tensor]]  # it may overwrite the cosines
    thread_safe: bool  # any profile but a table may be a user's code, or start threads of its own


class _NearPairs(NamedTuple):
    places: tuple[Tensor, Tensor]
    angles: Tensor


def evaluator(profiles: Sequence[Profile], left: Rows, right: Rows) -> Evaluator:
    """The cheapest way to evaluate `profiles` between these rows."""
    if left.on_cube and right.on_cube:
        angles = cube_angles(left.dim).to(left.norms.device)
        values = [profile(angles) for profile in profiles]
        return Evaluator(partial(_by_hamming_distance, values), thread_safe=True)
    near_cosine = _near_cosine(profiles, left)
    tables = [profile for profile in profiles if isinstance(profile, Table)]
    if len(tables) == len(profiles):
        return Evaluator(partial(_by_cosine, tables, near_cosine), thread_safe=True)
    return Evaluator(partial(_by_angle, profiles, near_cosine), thread_safe=False)


def cube_angles(dim: int) -> Tensor:
    """The angle between two corners of the cube that differ in 0, 1, ..., dim places."""
    distance = torch.arange(dim + 1, dtype=torch.float64)
    return 2 * torch.atan2(distance.sqrt(), (dim - distance).sqrt())


def _by_hamming_distance(
    values: Sequence[Tensor], cosines: Tensor, x: Tensor, y: Tensor
) -> list[Tensor]:
    dim = x.shape[1]
    # The distance is dim (1 - cosine) / 2, and the extra half makes truncation round it.
    distances = torch.rsub(cosines, (dim + 1) / 2, alpha=dim / 2).int().reshape(-1)
    return [at_each.index_select(0, distances).view(cosines.shape) for at_each in values]


def _by_cosine(
    tables: Sequence[Table], near_cosine: float, cosines: Tensor, x: Tensor, y: Tensor
) -> list[Tensor]:
    cosines = cosines.contiguous()
    near = _take_near_pairs(near_cosine, cosines, x, y)
    parts = [table.at_cosines(cosines) for table in tables]
    if near:
        for table, part in zip(tables, parts, strict=True):
            part.index_put_(near.places, table(near.angles))
    return parts


def _by_angle(
    profiles: Sequence[Profile], near_cosine: float, cosines: Tensor, x: Tensor, y: Tensor
) -> list[Tensor]:
    cosines = cosines.contiguous()
    near = _take_near_pairs(near_cosine, cosines, x, y)
    angles = elementwise("arccos", cosines)
    if near:
        angles.index_put_(near.places, near.angles)
    return [profile(angles) for profile in profiles]


def _near_cosine(profiles: Sequence[Profile], rows: Rows) -> float:
    least, most = _NEAR_ANGLES
    step = least / 8
    probes = rows.norms.new_tensor([least - step, least])
    slope = sum(profile(probes).diff().abs().item() for profile in profiles) / step
    rounding = (math.sqrt(rows.dim) + _LOOKUP_ROUNDINGS) * math.ulp(1) / 2
    return math.cos(min(max(least, slope * rounding / _COSINE_ERROR), most))


def _take_near_pairs(limit: float, cosines: Tensor, x: Tensor, y: Tensor) -> _NearPairs | None:
    """The pairs whose cosines are beyond ±`limit`, if any. Those cosines are clamped in place."""
    least, greatest = torch.aminmax(cosines)
    if max(-least.item(), greatest.item()) <= limit:
        return None
    i, j = (cosines.abs() > limit).nonzero(as_tuple=True)
    cosines.clamp_(-limit, limit)
    return _NearPairs((i, j), _angles_by_chord(x, y, i, j, cosines[i, j].sign()))


def _angles_by_chord(x: Tensor, y: Tensor, i: Tensor, j: Tensor, signs: Tensor) -> Tensor:
    """Between x[i] and y[j], which are nearly parallel or opposite as `signs` says."""
    batch = max(1, max(len(x) * len(y), _CHORD_BATCH) // x.shape[1])
    chords = [
        x.index_select(0, a).addcmul_(y.index_select(0, b), sign[:, None], value=-1).norm(dim=1)
        for a, b, sign in zip(i.split(batch), j.split(batch), signs.split(batch), strict=True)
    ]
    small = elementwise("arcsin", torch.cat(chords).div_(2)).mul_(2)
    return torch.where(signs > 0, small, math.pi - small)
