"""A dual by quadrature, at pairs that are nearly parallel or opposite."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from numerics.gradients import carries_gradient, reciprocal, recomputed, root, within_unit
from numerics.networks.pieces import Pieces
from numerics.networks.quadrature import GAUSSIAN_EDGES, NODES, gaussian_rule
from numerics.networks.smoothing import Smoothed, smoothed
from numerics.networks.state import Pairs

_MASS_TOLERANCE, _TABLE_TOLERANCE = 1e-11, 1e-13
_CPU_POINTS, _GPU_POINTS = 2**17, 2**24
_WORTH_A_TABLE = 16  # pairs whose noise is in one octave
_NO_NOISE = 1e-15  # an angle within rounding of 0 or pi


class Plane:
    """Of the function `pieces`, for rows with these standard deviations and 1 / rms values."""

    def __init__(self, pieces: Pieces, std: Tensor, scale: Tensor) -> None:
        self._pieces, self._std, self._scale = pieces, std, scale
        self._edges = pieces.edges.to(std.device)
        self._line = NODES * (len(GAUSSIAN_EDGES) + 2 * len(self._edges))  # points on one axis

    def __call__(self, pairs: Pairs) -> Tensor:
        """The three parts of an `Image`, stacked, for a vector of pairs."""
        if carries_gradient(pairs.apart, self._std):
            found = _in_batches(self._over_both, pairs, self._line**2, tracked=True)
        else:
            found = self._by_the_cheapest_rule(pairs)
        if not (_lost_mass(found) <= _MASS_TOLERANCE).all():
            raise ValueError(
                "the activation's dual did not converge: it must be smooth but for a few kinks"
            )
        return torch.cat([within_unit(found[:2]), found[2:]])

    def _by_the_cheapest_rule(self, pairs: Pairs) -> Tensor:
        sine = 2 * pairs.quarter_sine_squared.sqrt()
        octaves = (sine * self._std[pairs.second]).log2().floor()
        found, noisy = sine.new_zeros(3, len(sine)), sine > _NO_NOISE

        def fill(rule: Callable[[Pairs], Tensor], chosen: Tensor, points: int) -> None:
            if chosen.any():
                found[:, chosen] = _in_batches(rule, pairs.chosen(chosen, len(self._std)), points)

        fill(partial(self._over_one, None), ~noisy, self._line)
        for octave in octaves[noisy].unique().tolist():
            chosen = noisy & (octaves == octave)
            if chosen.sum() >= _WORTH_A_TABLE and (table := smoothed(self._pieces, int(octave))):
                points = 2 * (self._line + NODES * len(table.ends))
                fill(partial(self._over_one, table), chosen, points)
        # A table's error is absolute, and so too large for a row whose values are small.
        fill(self._over_both, _lost_mass(found) > _TABLE_TOLERANCE, self._line**2)
        return found

    def _over_one(self, table: Smoothed | None, pairs: Pairs) -> Tensor:
        """Given a = s z, b is t cos(angle) z plus noise, over which `table` has integrated."""
        s, t = (std[:, None] for std in pairs.ends(self._std))
        noise, along = 2 * pairs.quarter_sine_squared.sqrt() * t[:, 0], t * pairs.cosine[:, None]
        ends = self._edges if table is None else table.ends.to(s.device)
        z, weights = gaussian_rule(torch.cat([self._edges / s, ends / along], dim=1))
        if table is None:
            mean, slope, spread = self._pieces(along * z), self._pieces(along * z, 1), 0 * z
        else:
            mean, slope, spread = table((along * z).view(len(z), -1, NODES), noise).flatten(2)
        first, second = (scale[:, None] / 2 for scale in pairs.ends(self._scale))
        unseen = (weights * spread).sum(dim=1) * (noise * second[:, 0]).square()
        first, second = self._pieces(s * z) * first, mean * second
        parts = (first - second).square(), (first + second).square(), self._pieces(s * z, 1) * slope
        apart, opposed, slope = ((weights * part).sum(dim=1) for part in parts)
        return torch.stack([apart + unseen, opposed + unseen, slope])

    def _over_both(self, pairs: Pairs) -> Tensor:
        """With a = s (C u + S v) and b = +-t (C u - S v) for independent u and v, and S <= C.

        The integral over u is cut at each kink of f(a) and f(b). It is smooth in v but where two
        of those cross.
        """
        aligned = pairs.apart <= pairs.facing
        small = root(pairs.apart.where(aligned, pairs.facing))[:, None]
        large = root(pairs.facing.where(aligned, pairs.apart))[:, None, None]
        large = large.where(small[..., None] > 0, large.detach())
        s, t = (std[:, None] for std in pairs.ends(self._std))
        t = t.where(aligned[:, None], -t)
        of_a, of_b = self._crossings()
        crossings = (of_a * reciprocal(s) - of_b * reciprocal(t)) * reciprocal(2 * small)
        v, outer = gaussian_rule(crossings)
        shift = (small * v)[..., None]
        of_a, of_b = ((self._edges * reciprocal(std))[:, None] for std in (s, t))
        u, inner = gaussian_rule(torch.cat([of_a - shift, of_b + shift], dim=2) / large)
        a, b = s[..., None] * (large * u + shift), t[..., None] * (large * u - shift)
        first, second = (
            self._pieces(z) * scale[:, None, None] / 2
            for z, scale in zip((a, b), pairs.ends(self._scale), strict=True)
        )
        slopes = self._pieces(a, 1) * self._pieces(b, 1)
        parts = (first - second).square(), (first + second).square(), slopes

        def mean(values: Tensor) -> Tensor:
            return ((values * inner).sum(dim=2) * outer).sum(dim=1)

        found = torch.stack([mean(part) for part in parts])
        if small.all() or not carries_gradient(pairs.apart):
            return found
        # Where S is 0 its root passes no gradient, so Price's theorem gives that in the cosine.
        moved = (pairs.apart - pairs.apart.detach()) * (small[:, 0] == 0) * pairs.product(self._std)
        rise = found[2] * pairs.product(self._scale)
        bend = mean(self._pieces(a, 2) * self._pieces(b, 2))
        return found + moved * torch.stack([rise, -rise, -2 * bend])

    def _crossings(self) -> Tensor:
        """The pairs of edges, of f(a) and of f(b), of which one is a kink or the steepest."""
        pairs = {(edge, mark) for edge in self._edges.tolist() for mark in self._pieces.sharpest}
        both_ways = sorted(pairs | {pair[::-1] for pair in pairs})
        return self._edges.new_tensor(both_ways).reshape(-1, 2).T


def _in_batches(
    rule: Callable[[Pairs], Tensor], pairs: Pairs, points: int, tracked: bool = False
) -> Tensor:
    batches = pairs.split(max(1, (_CPU_POINTS if pairs.apart.is_cpu else _GPU_POINTS) // points))
    if tracked and len(batches) > 1:
        rule = partial(recomputed, rule)
    return torch.cat([rule(batch) for batch in batches], dim=1)


def _lost_mass(found: Tensor) -> Tensor:
    """Two haversines must sum to 1, since each row's own mean square is known."""
    return (found[0] + found[1] - 1).abs()
