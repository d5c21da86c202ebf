"""From a tile of cosines to a kernel's values."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import torch
from torch import Tensor

from numerics.kernels.near import near_cosine
from numerics.kernels.rows import Rows
from numerics.kernels.table import Profile, Table, elementwise

# Picks from a vector with one value for each row what broadcasts against a set of pairs.
Index = Any
Entries = Callable[[Tensor, Index, Index], Tensor]


class Method(NamedTuple):
    """How to compute the entries at given rows and columns."""

    at_cosines: Entries  # it may overwrite the cosines
    at_angles: Entries  # for the pairs whose cosine is beyond plus or minus `limit`
    limit: float | None
    thread_safe: bool  # a user's code may not be, or may start threads of its own


class Term(NamedTuple):
    """One summand of a kernel: `profile(angle)`, times both norms if it is `homogeneous`."""

    profile: Profile
    homogeneous: bool = False


def by_profiles(terms: Sequence[Term], left: Rows, right: Rows) -> Method:
    """The cheapest way to evaluate the sum of `terms` between these rows."""
    profiles = [term.profile for term in terms]
    scaled = not (left.on_sphere and right.on_sphere)

    def total(parts_at: Callable[[Tensor], list[Tensor]]) -> Entries:
        def entries(places: Tensor, rows: Index, columns: Index) -> Tensor:
            parts = parts_at(places)
            for term, part in zip(terms, parts, strict=True):
                if scaled and term.homogeneous:
                    part.mul_(left.norms[rows]).mul_(right.norms[columns])
            return reduce(torch.add, parts)

        return entries

    def at_angles(angles: Tensor) -> list[Tensor]:
        return [profile(angles) for profile in profiles]

    near = total(at_angles)
    if left.on_cube and right.on_cube:
        values = at_angles(cube_angles(left.dim).to(left.norms.device))
        return Method(total(partial(_by_hamming_distance, values, left.dim)), near, None, True)
    limit = near_cosine(profiles, left)
    tables = [profile for profile in profiles if isinstance(profile, Table)]
    if len(tables) == len(profiles):
        return Method(total(lambda u: [table.at_cosines(u) for table in tables]), near, limit, True)
    return Method(total(lambda u: at_angles(elementwise("arccos", u))), near, limit, False)


def cube_angles(dim: int) -> Tensor:
    """The angle between two corners of the cube that differ in 0, 1, ..., dim places."""
    distance = torch.arange(dim + 1, dtype=torch.float64, device="cpu")
    return 2 * torch.atan2(distance.sqrt(), (dim - distance).sqrt())


def _by_hamming_distance(values: Sequence[Tensor], dim: int, cosines: Tensor) -> list[Tensor]:
    # The distance is dim (1 - cosine) / 2, and the extra half makes truncation round it.
    distances = torch.rsub(cosines, (dim + 1) / 2, alpha=dim / 2).int().reshape(-1)
    return [at_each.index_select(0, distances).view(cosines.shape) for at_each in values]
