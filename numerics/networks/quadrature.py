"""Gauss rules for Gaussian expectations, with panels that end where the integrand is not smooth."""

import math
from functools import lru_cache

import torch
from numpy.polynomial.legendre import leggauss
from torch import Tensor

from numerics.gradients import carries_gradient

REACH = 12.0  # in standard deviations: there even the density's square root is below rounding
NODES = 16
GAUSSIAN_EDGES = (-REACH, -8.0, -5.0, -2.5, 0.0, 2.5, 5.0, 8.0, REACH)

_leggauss = lru_cache(leggauss)


def legendre_rule(count: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """Nodes and weights on [0, 1]."""
    nodes, weights = _leggauss(count)
    return (
        torch.tensor((nodes + 1) / 2, device=device),
        torch.tensor(weights / weights.sum(), device=device),
    )


def density(z: Tensor) -> Tensor:
    return torch.exp(z.square() / -2) / math.sqrt(math.tau)


def panel_rule(edges: Tensor, cuts: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """On the panels between `edges`, cut further for each row of `cuts`: ... x panels x count."""
    cuts = cuts.clamp(-REACH, REACH)
    ends = torch.cat([edges.expand(*cuts.shape[:-1], -1), cuts], dim=-1).sort(dim=-1).values
    widths = ends.diff(dim=-1)
    used = (widths.detach() > 0).reshape(-1, widths.shape[-1]).any(dim=0)
    if carries_gradient(cuts):  # an empty panel's ends may be moving apart
        used = torch.ones_like(used)
    starts, widths = ends[..., :-1][..., used, None], widths[..., used, None]
    nodes, weights = legendre_rule(count, cuts.device)
    return torch.addcmul(starts, widths, nodes), widths * weights


def gaussian_rule(cuts: Tensor) -> tuple[Tensor, Tensor]:
    """For E[g(z)] under the standard normal, where g is smooth between each row's `cuts`."""
    z, weights = panel_rule(cuts.new_tensor(GAUSSIAN_EDGES), cuts, NODES)
    return z.flatten(-2), (weights * density(z)).flatten(-2)
