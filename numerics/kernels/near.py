"""Nearly parallel or opposite pairs, which take their angle from a chord.

A cosine's rounding is magnified by 1/sin(angle), so theirs holds too few of the angle's digits.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from numerics.kernels.rows import Rows
from numerics.kernels.table import LEAST_ANGLE, Profile, elementwise

# How near depends on the kernel and the dimension, within this range, to keep this error.
_NEAR_ANGLES = (LEAST_ANGLE, 1 / 2)
_COSINE_ERROR = 4e-13
_LOOKUP_ROUNDINGS = 4  # that `Table.at_cosines` adds to a cosine
_CHORD_BATCH = 2**15 - 1  # coordinates: too few for torch to split among its threads


class NearPairs(NamedTuple):
    rows: Tensor
    columns: Tensor
    cosines: Tensor


def near_cosine(profiles: Sequence[Profile], rows: Rows) -> float:
    """Pairs are near when their cosine is beyond plus or minus this."""
    least, most = _NEAR_ANGLES
    step = least / 8
    probes = rows.norms.new_tensor([least - step, least])
    slope = sum(profile(probes).diff().abs().item() for profile in profiles) / step
    rounding = (math.sqrt(rows.dim) + _LOOKUP_ROUNDINGS) * math.ulp(1) / 2
    return math.cos(min(max(least, slope * rounding / _COSINE_ERROR), most))


def take_near_pairs(cosines: Tensor, limit: float, top: int, start: int) -> NearPairs | None:
    """Those of the tile whose corner is (top, start), if any. It zeroes their cosines in place."""
    least, greatest = torch.aminmax(cosines)
    if max(-least.item(), greatest.item()) <= limit:
        return None
    i, j = (cosines.abs() > limit).nonzero(as_tuple=True)
    near = NearPairs(i + top, j + start, cosines[i, j])
    cosines[i, j] = 0
    return near


def angles_by_chord(pairs: NearPairs, x: Tensor, y: Tensor, room: int) -> Tensor:
    """Between the directions x[rows] and y[columns], gathering about `room` numbers at a time."""
    batch = max(1, max(room, _CHORD_BATCH) // x.shape[1])
    batches = (part.split(batch) for part in (pairs.rows, pairs.columns, pairs.cosines.sign()))
    chords = [
        x.index_select(0, i).addcmul_(y.index_select(0, j), sign[:, None], value=-1).norm(dim=1)
        for i, j, sign in zip(*batches, strict=True)
    ]
    small = elementwise("arcsin", torch.cat(chords).div_(2)).mul_(2)
    return torch.where(pairs.cosines > 0, small, math.pi - small)
