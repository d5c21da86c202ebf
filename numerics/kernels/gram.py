"""Gram matrices: cosines by matrix products, then the kernel in place, one tile at a time.

Of a symmetric matrix only the upper triangle is computed.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from typing import NamedTuple

import torch
from torch import Tensor

from numerics.kernels.rows import Rows
from numerics.kernels.table import Profile
from numerics.kernels.tiles import Evaluator, evaluator
from numerics.memory import allocate, require_memory

# A CPU tile's temporaries stay in cache, and are too small for torch to split among its threads,
# whose barriers stall on a busy machine. A GPU tile must be large enough to hide kernel launches.
_CPU_TILE = 176
_GPU_TILE = 4096
_TILE_TEMPORARIES = 16
_TILES_PER_BAND = 5
# Python threads share the tiles. With more than a few, they would queue for the interpreter.
_MAX_THREADS = 4


class Term(NamedTuple):
    """One summand of a kernel: `profile(angle)`, times both norms if it is `homogeneous`."""

    profile: Profile
    homogeneous: bool = False


def assemble(terms: Sequence[Term], left: Rows, right: Rows) -> Tensor:
    """The sum of `terms` over all pairs of rows; exactly symmetric when `left is right`."""
    device = left.norms.device
    side = _CPU_TILE if device.type == "cpu" else _GPU_TILE
    gram = _allocate(len(left), len(right), side, device)
    method = evaluator([term.profile for term in terms], left, right)
    threaded = gram.is_cpu and method.thread_safe
    fill = partial(_fill_strip, gram, terms, method, left, right)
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
    gram: Tensor, terms: Sequence[Term], method: Evaluator, left: Rows, right: Rows, rows: slice
) -> None:
    """Replace the cosines in `rows` by the kernel's values, and mirror them if symmetric."""
    side = rows.stop - rows.start
    x, scaled = left.directions[rows], not (left.on_sphere and right.on_sphere)
    # A short strip takes wider tiles, so that one point against many is not a loop of tiny steps.
    step = side**2 // len(x)
    for start in range(rows.start if left is right else 0, len(right), step):
        columns = slice(start, start + step)
        tile = gram[rows, columns]
        parts = method.evaluate(tile, x, right.directions[columns])
        for term, part in zip(terms, parts, strict=True):
            if term.homogeneous and scaled:
                part.mul_(left.norms[rows, None]).mul_(right.norms[columns])
        values = reduce(torch.add, parts)
        if left is right and start == rows.start:
            values = values.triu() + values.triu(1).T
        elif left is right:
            gram[columns, rows] = values.T
        tile.copy_(values)
