"""Gram matrices: cosines by matrix products, then the kernel in place, one tile at a time.

Of a symmetric matrix only the upper triangle is computed.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import torch
from threadpoolctl import ThreadpoolController
from torch import Tensor

from numerics.kernels.near import NearPairs, angles_by_chord, take_near_pairs
from numerics.kernels.rows import Rows
from numerics.kernels.tiles import Method
from numerics.memory import allocate, require_memory

# A CPU tile's temporaries stay in cache, and are too small for torch to split among its threads,
# whose barriers stall on a busy machine. Our own threads wait for the interpreter between
# operations, so theirs are longer. A GPU tile must be large enough to hide kernel launches.
_CPU_TILE, _THREADED_TILE = 176, 256
_GPU_TILE = 4096
_TILE_TEMPORARIES = 24
_TILES_PER_BAND = 5
# Python threads share the tiles. With more than a few, they would queue for the interpreter.
_MAX_THREADS = 4
# Near pairs wait until there are this many: a few at a time would be all interpreter overhead.
_NEAR_BATCH = 2**13


def assemble(method: Method, left: Rows, right: Rows) -> Tensor:
    """The kernel at all pairs of rows, with no gradient; exactly symmetric when `left is right`."""
    device = left.norms.device
    threads, side = 1, _GPU_TILE
    if device.type == "cpu":
        most = min(_MAX_THREADS, math.ceil(len(left) / _THREADED_TILE)) if method.thread_safe else 1
        threads = min(torch.get_num_threads(), most)
        side = _THREADED_TILE if threads > 1 else _CPU_TILE
    gram = _allocate(len(left), len(right), side, device)
    fill = partial(_fill_strip, gram, method, left, right)
    strips = [slice(top, top + side) for top in range(0, len(left), side)]
    # Few and large products, since each ends at a barrier of torch's threads.
    band = _TILES_PER_BAND * side
    for top in range(0, len(left), band):
        rows, columns = slice(top, top + band), slice(top if left is right else 0, None)
        torch.mm(left.directions[rows], right.directions[columns].T, out=gram[rows, columns])
    if threads > 1:
        # Threads do not inherit the caller's inference mode, and need it to write to its tensors.
        with ThreadPoolExecutor(threads, initializer=partial(_alone, _openmp())) as pool:
            list(pool.map(torch.inference_mode()(fill), strips))
    else:
        list(map(fill, strips))
    return gram


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


def _alone(openmp: ThreadpoolController) -> None:
    """Keep this thread's operations on this thread. No other thread's setting changes."""
    torch.get_num_threads()  # its first call in a thread would undo the limit
    openmp.limit(limits=1)


def _allocate(height: int, width: int, side: int, device: torch.device) -> Tensor:
    workspace = _TILE_TEMPORARIES * min(height, side) * min(width, side)
    require_memory(
        8 * (height * width + workspace),
        f"a {height:,} x {width:,} Gram matrix",
        "compute it in blocks of rows, as kernel(x[a:b], x)",
        device,
    )
    # Once glibc has freed a block this large, it keeps the tiles' memory in place of unmapping it.
    torch.empty(workspace, dtype=torch.float64, device=device)
    return allocate(height, width, device=device)


def _fill_strip(gram: Tensor, method: Method, left: Rows, right: Rows, rows: slice) -> None:
    """Replace the cosines in `rows` by the kernel's values, and mirror them if symmetric."""
    side, top = rows.stop - rows.start, rows.start
    # A short strip takes wider tiles, so that one point against many is not a loop of tiny steps.
    step = side**2 // len(gram[rows])
    starts = range(top if left is right else 0, len(right), step)
    waiting: list[NearPairs] = []
    for start in starts:
        columns = slice(start, start + step)
        tile = cosines = gram[rows, columns]
        if method.limit is not None:
            cosines = tile.contiguous()
            if near := take_near_pairs(cosines, method.limit, top, start):
                waiting.append(near)
        values = method.at_cosines(cosines, (rows, None), columns)
        if left is right and start == top:
            values = values.triu() + values.triu(1).T
        elif left is right:
            gram[columns, rows] = values.T
        tile.copy_(values)
        count = sum(near.rows.numel() for near in waiting)
        if count >= (1 if start == starts[-1] else _NEAR_BATCH):
            pairs = NearPairs(*map(torch.cat, zip(*waiting, strict=True)))
            _fill_near(gram, method, left, right, pairs, room=tile.numel())
            waiting.clear()


def _fill_near(
    gram: Tensor, method: Method, left: Rows, right: Rows, pairs: NearPairs, room: int
) -> None:
    if left is right:
        upper = (pairs.rows <= pairs.columns).nonzero().flatten()
        pairs = NearPairs(*(part.index_select(0, upper) for part in pairs))
    angles = angles_by_chord(pairs, left.directions, right.directions, room)
    values = method.at_angles(angles, pairs.rows, pairs.columns)
    gram[pairs.rows, pairs.columns] = values
    if left is right:
        gram[pairs.columns, pairs.rows] = values
