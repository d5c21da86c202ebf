"""Gram matrices: cosines by matrix products, then the kernel in place, one tile at a time.

Of a symmetric matrix only the upper triangle is computed.
"""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from typing import NamedTuple

import torch
from torch import Tensor

from numerics.kernels.rows import Rows
from numerics.kernels.table import Profile, Table, elementwise
from numerics.memory import allocate, require_memory

# A CPU tile's temporaries stay in cache, and are too small for torch to split among its threads,
# whose barriers stall on a busy machine. A GPU tile must be large enough to hide kernel launches.
_CPU_TILE = 176
_GPU_TILE = 4096
_TILE_TEMPORARIES = 16
_TILES_PER_BAND = 5
# Python threads share the tiles. With more than a few, they would queue for the interpreter.
_MAX_THREADS = 4
# acos magnifies a cosine's rounding by 1/sin(angle), so nearer pairs take their angle from a chord.
# How near depends on the kernel and the dimension, within this range, to keep this error.
_NEAR_ANGLES = (1 / 8, 1 / 2)
_ACOS_ERROR = 4e-13

# From a tile of cosines and its two sets of directions to the arguments of a profile.
Locator = Callable[[Tensor, Tensor, Tensor], Tensor]


class Term(NamedTuple):
    """One summand of a kernel: `profile(angle)`, times both norms if it is `homogeneous`."""

    profile: Profile
    homogeneous: bool = False


def assemble(terms: Sequence[Term], left: Rows, right: Rows) -> Tensor:
    """The sum of `terms` over all pairs of rows; exactly symmetric when `left is right`."""
    device = left.norms.device
    side = _CPU_TILE if device.type == "cpu" else _GPU_TILE
    gram = _allocate(len(left), len(right), side, device)
    on_cube = left.on_cube and right.on_cube
    # Any other profile may be a user's code, or start threads of its own.
    threaded = gram.is_cpu and (on_cube or all(isinstance(term.profile, Table) for term in terms))
    locate: Locator = _hamming_distances
    if on_cube:
        angles = cube_angles(left.dim).to(device)
        terms = [term._replace(profile=partial(_look_up, term.profile(angles))) for term in terms]
    else:
        locate = partial(_angles, _near_cosine(terms, left))
    fill = partial(_fill_strip, gram, terms, locate, left, right)
    strips = [slice(top, top + side) for top in range(0, len(left), side)]
    # Few and large products, since each ends at a barrier of torch's threads.
    band = _TILES_PER_BAND * side
    for top in range(0, len(left), band):
        rows, columns = slice(top, top + band), slice(top if left is right else 0, None)
        torch.mm(left.directions[rows], right.directions[columns].T, out=gram[rows, columns])
    threads = min(torch.get_num_threads(), _MAX_THREADS, len(strips)) if threaded else 1
    if threads > 1:
        # Threads do not inherit the caller's inference mode, and need it to write to its tensors.
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(torch.inference_mode()(fill), strips))
    else:
        list(map(fill, strips))
    return gram


def cube_angles(dim: int) -> Tensor:
    """The angle between two corners of the cube that differ in 0, 1, ..., dim places."""
    distance = torch.arange(dim + 1, dtype=torch.float64)
    return 2 * torch.atan2(distance.sqrt(), (dim - distance).sqrt())


def _allocate(height: int, width: int, side: int, device: torch.device) -> Tensor:
    workspace = _TILE_TEMPORARIES * min(height, side) * min(width, side)
    require_memory(
        8 * (height * width + workspace),
        f"a {height:,} x {width:,} Gram matrix",
        "compute it in blocks of rows, as kernel(x[a:b], x)",
        device,
    )
    return allocate(height, width, device=device)


def _fill_strip(
    gram: Tensor, terms: Sequence[Term], locate: Locator, left: Rows, right: Rows, rows: slice
) -> None:
    """Replace the cosines in `rows` by the kernel's values, and mirror them if symmetric."""
    side = rows.stop - rows.start
    x, scaled = left.directions[rows], not (left.on_sphere and right.on_sphere)
    # A short strip takes wider tiles, so that one point against many is not a loop of tiny steps.
    step = side**2 // len(x)
    for start in range(rows.start if left is right else 0, len(right), step):
        columns = slice(start, start + step)
        tile = gram[rows, columns]
        places = locate(tile, x, right.directions[columns])
        parts = [term.profile(places) for term in terms]
        for term, part in zip(terms, parts, strict=True):
            if term.homogeneous and scaled:
                part.mul_(left.norms[rows, None]).mul_(right.norms[columns])
        values = reduce(torch.add, parts)
        if left is right and start == rows.start:
            values = values.triu() + values.triu(1).T
        elif left is right:
            gram[columns, rows] = values.T
        tile.copy_(values)


def _near_cosine(terms: Sequence[Term], rows: Rows) -> float:
    least, most = _NEAR_ANGLES
    step = least / 8
    probes = rows.norms.new_tensor([least - step, least])
    slope = sum(term.profile(probes).diff().abs().item() for term in terms) / step
    rounding = math.sqrt(rows.dim) * math.ulp(1) / 2  # of a dot product
    return math.cos(min(max(least, slope * rounding / _ACOS_ERROR), most))


def _angles(near_cosine: float, cosines: Tensor, x: Tensor, y: Tensor) -> Tensor:
    cosines = cosines.contiguous()
    least, greatest = torch.aminmax(cosines)
    if max(-least.item(), greatest.item()) <= near_cosine:
        return elementwise("arccos", cosines)
    i, j = (cosines.abs() > near_cosine).nonzero(as_tuple=True)
    near = _near_angles(x, y, i, j, cosines[i, j].sign())
    return elementwise("arccos", cosines.clamp_(-1, 1)).index_put_((i, j), near)


def _near_angles(x: Tensor, y: Tensor, i: Tensor, j: Tensor, signs: Tensor) -> Tensor:
    """Angles between x[i] and y[j], nearly parallel or opposite by `signs`, from their chords."""
    batch = max(1, max(len(x) * len(y), _CPU_TILE**2) // x.shape[1])
    chords = [
        x.index_select(0, a).addcmul_(y.index_select(0, b), sign[:, None], value=-1).norm(dim=1)
        for a, b, sign in zip(i.split(batch), j.split(batch), signs.split(batch), strict=True)
    ]
    small = elementwise("arcsin", torch.cat(chords).div_(2)).mul_(2)
    return torch.where(signs > 0, small, math.pi - small)


def _hamming_distances(cosines: Tensor, x: Tensor, y: Tensor) -> Tensor:
    dim = x.shape[1]
    # The distance is dim (1 - cosine) / 2, and the extra half makes truncation round it.
    return torch.rsub(cosines, (dim + 1) / 2, alpha=dim / 2).int()


def _look_up(values: Tensor, index: Tensor) -> Tensor:
    return values.index_select(0, index.reshape(-1)).view(index.shape)
