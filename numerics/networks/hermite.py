"""For each row's standard deviation s, the Hermite coefficients of z -> f'(s z).

All rows share one basis, on equal panels. Where f' is not smooth on a panel, its projection on
that panel's polynomials stands in for it: the basis, being one of them, cannot tell the two apart.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.polynomial.legendre import legvander
from torch import Tensor

from numerics.gradients import carries_gradient, reciprocal
from numerics.networks.pieces import Pieces
from numerics.networks.quadrature import REACH, density, legendre_rule, panel_rule

_NODES = 24
_RADIANS = 10  # of the last basis function on one panel, which that many nodes resolve
_ROWS = 256
_SAMPLES = 48
_INTERPOLATION_ERROR = 2e-14


class Series(NamedTuple):
    mean: Tensor  # E[f]
    power: Tensor  # E[f^2]
    steepness: Tensor  # E[f'^2]
    coefficients: Tensor  # rows x terms, in the orthonormal basis

    @property
    def tails(self) -> Tensor:
        """The share of E[f'^2] that each row leaves after 1, 2, ... terms, by Parseval."""
        kept = self.coefficients.detach().square().cumsum(dim=1)
        total = self.steepness.detach()[:, None]
        return ((total - kept) * reciprocal(total)).abs()


def expand(pieces: Pieces, std: Tensor, terms: int) -> Series:
    many = len(std) > 2 * _SAMPLES and not carries_gradient(std)
    return (many and _interpolated(pieces, std, terms)) or _integrated(pieces, std, terms)


def _interpolated(pieces: Pieces, std: Tensor, terms: int) -> Series | None:
    """From Chebyshev points in log(std), if that leaves no more than rounding; else None."""
    least, most = (end.item() for end in torch.aminmax(std))
    if not 0 < least < most:
        return None
    angles = math.pi * (torch.arange(_SAMPLES).to(std) + 0.5) / _SAMPLES
    span = math.log(most / least)
    known = _integrated(pieces, least * (span * (1 + angles.cos()) / 2).exp(), terms)
    values = torch.column_stack(list(known))
    # The error must be small beside the shortest row's values too.
    power, steepness = known.power.min(), known.steepness.min()
    sizes = torch.cat(
        [torch.stack([power.sqrt(), power, steepness]), steepness.sqrt().expand(terms)]
    )
    last = (angles * (_SAMPLES - 1 - torch.arange(4).to(std))[:, None]).cos()
    leftover = (last @ (values - values.mean(dim=0))).abs() * (2 / _SAMPLES)
    if not (leftover <= _INTERPOLATION_ERROR * sizes).all():
        return None
    gaps = (2 * (std / least).log() / span - 1)[:, None] - angles.cos()
    signs = 1 - 2 * (torch.arange(_SAMPLES).to(std) % 2)
    weights = signs * angles.sin() / gaps.masked_fill(gaps == 0, 1e-100)  # barycentric
    found = (weights / weights.sum(dim=1, keepdim=True)) @ values
    return Series(found[:, 0], found[:, 1], found[:, 2], found[:, 3:])


def _integrated(pieces: Pieces, std: Tensor, terms: int) -> Series:
    edges, basis = (part.to(std.device) for part in _basis(terms))
    smooth = not len(pieces.kinks) and pieces.narrowest >= (std.max() * edges.diff()[0]).item()
    batches = (_expand(pieces, rows[:, None], edges, basis, smooth) for rows in std.split(_ROWS))
    return Series(*map(torch.cat, zip(*batches, strict=True)))


def _expand(pieces: Pieces, std: Tensor, edges: Tensor, basis: Tensor, smooth: bool) -> Series:
    cuts = std.new_empty(1, 0) if smooth else pieces.edges.to(std.device) * reciprocal(std)
    z, weights = panel_rule(edges, cuts, _NODES)
    inputs = std[..., None] * z
    values, slopes = pieces(inputs), pieces(inputs, 1)
    if len(pieces.kinks) and not std.all():  # a row that sits on a kink takes the middle slope
        sides = pieces(std.new_tensor([-1e-100, 1e-100]), 1)
        slopes = slopes.where(std[..., None] > 0, sides.mean())
    mass = weights * density(z)
    mean, power, steepness = (
        (mass * part).sum(dim=(1, 2)) for part in (values, values.square(), slopes.square())
    )
    weighted = weights * slopes if smooth else _projected(weights * slopes, z, edges)
    return Series(mean, power, steepness, weighted.flatten(1) @ basis)


def _projected(weighted: Tensor, z: Tensor, edges: Tensor) -> Tensor:
    """Weights at the panels' own nodes that give each polynomial the sum that `weighted` does."""
    panels = len(edges) - 1
    place = (z + REACH) * (panels / (2 * REACH))
    panel = place.detach().mean(dim=2, keepdim=True).floor().clamp(0, panels - 1)
    x = 2 * (place - panel) - 1
    lower, legendre, moments = weighted, weighted * x, [weighted.sum(dim=2)]
    for degree in range(1, _NODES):
        moments.append(legendre.sum(dim=2))
        higher = torch.addcmul(-degree * lower, x, legendre, value=2 * degree + 1) / (degree + 1)
        lower, legendre = legendre, higher
    by_panel = z.new_zeros(len(z), panels, _NODES)
    by_panel = by_panel.scatter_add(1, panel.long().expand_as(z), torch.stack(moments, dim=2))
    nodes, weights = (part.numpy() for part in legendre_rule(_NODES, torch.device("cpu")))
    to_nodes = legvander(2 * nodes - 1, _NODES - 1) * weights[:, None] * np.arange(1, 2 * _NODES, 2)
    return by_panel @ torch.from_numpy(to_nodes.T).to(z.device)


@lru_cache
@torch.inference_mode(False)
def _basis(terms: int) -> tuple[Tensor, Tensor]:
    """The panels' edges, and at their nodes each Hermite polynomial times the density."""
    half = math.ceil(REACH * math.sqrt(terms) / _RADIANS)
    edges = torch.from_numpy(np.arange(-half, half + 1) * REACH / half)
    z = panel_rule(edges, edges.new_empty(0), _NODES)[0].flatten()
    basis = [torch.zeros_like(z), density(z)]
    for k in range(terms - 1):
        basis.append((z * basis[-1] - math.sqrt(k) * basis[-2]) / math.sqrt(k + 1))
    return edges, torch.stack(basis[1:], dim=1)
