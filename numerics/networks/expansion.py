"""The dual of an activation with no closed form: Mehler's series, checked, or else quadrature.

If f'(s z) has the Hermite coefficients d_k for one row and e_k for the other, then
E[f'(a) f'(b)] is the sum of d_k e_k u^k, and E[f(a) f(b)] is its integral in the cosine u.
Parseval's identity gives each row's tail, which bounds the error. A kink makes the tail long, so
nearly parallel pairs are then integrated directly, which takes much longer.
"""

import math

import torch
from torch import Tensor

from numerics.gradients import carries_gradient, reciprocal, root
from numerics.networks.duals import Image, MomentDual
from numerics.networks.functions import Snapshot, require_plain_autograd
from numerics.networks.hermite import Series, expand
from numerics.networks.pieces import pieces_of
from numerics.networks.plane import Plane
from numerics.networks.quadrature import REACH, density
from numerics.networks.state import Pairs

MAX_STD = 1e6
_TERMS, _TRIALS = (64, 128, 192, 256, 384, 512, 1024), (256, 512)
_TOLERANCE = 2e-14  # relative to the diagonal; a tail is known only to a few roundings
_NEGLIGIBLE = 1e-15
_FEW_PAIRS = 1024  # for which a loop over the terms would be mostly overhead


class HermiteDual(MomentDual):
    error = 4 * _TOLERANCE
    mean: Tensor

    def __init__(self, variance: Tensor, function: Snapshot) -> None:
        require_plain_autograd()
        std = root(variance)
        largest = std.detach().max()
        if not largest <= MAX_STD:
            raise ValueError(
                f"an activation with no closed form takes a standard deviation of at most "
                f"{MAX_STD:g}, not {largest:.3g}: the points or the weights must be scaled down"
            )
        reach = 2.0 ** math.ceil(math.log2(max(16, 1.5 * REACH * largest.item())))
        self.function = self._pieces = pieces_of(function, reach)
        self.edges, self.has_kink = self._pieces.edges, bool(len(self._pieces.kinks))
        series = self._within_reach(expand(self._pieces, std, self._terms(largest)), std.detach())
        self.mean, self._steepness = series.mean, series.steepness
        self._describe(variance, series.power, series.steepness)
        tails = series.tails
        self._tails, self._last_tail = tails.amax(dim=0), tails[:, -1].clone()
        self._orders = torch.arange(1, tails.shape[1] + 1, dtype=torch.float64, device=std.device)
        self._coefficients = series.coefficients / self._orders.sqrt()
        self._by_order = self._coefficients.T.contiguous().unbind()
        shares = series.coefficients.detach().abs() * reciprocal(root(series.steepness))[:, None]
        # An odd or an even function lacks half of its terms.
        self._present = (shares.amax(dim=0) > _NEGLIGIBLE).nonzero().flatten().tolist()

    def _terms(self, largest: Tensor) -> int:
        for trial in () if self.has_kink else _TRIALS:
            tails = expand(self._pieces, largest[None], trial).tails[0]
            if tails[-1] <= _TOLERANCE:
                return next(terms for terms in _TERMS if tails[terms - 1] <= _TOLERANCE)
        return _TERMS[-1]

    def _within_reach(self, series: Series, std: Tensor) -> Series:
        """With zeros for a row so far inside a dead zone that only the far tails leave it."""
        ends = std.new_tensor([-REACH, REACH])
        beyond = (self._pieces(std[:, None] * ends).square() * density(ends)).sum(dim=1)
        tame = beyond <= _TOLERANCE * series.power.detach()
        if tame.all():
            return series
        if not (tame | (beyond <= (_TOLERANCE * std).square())).all():
            raise ValueError(
                f"the activation must not grow so fast that values beyond {REACH:g} standard "
                "deviations matter: the points or the weights must be scaled down"
            )
        mean, power, steepness, coefficients = series
        return Series(mean * tame, power * tame, steepness * tame, coefficients * tame[:, None])

    def moments(self, pairs: Pairs) -> tuple[Tensor, Tensor]:
        both = pairs.product(self.std)
        u = pairs.cosine.expand(torch.broadcast_tensors(pairs.apart, both)[0].shape)
        needed = u.detach().abs().max() ** self._orders * self._tails > _TOLERANCE
        terms = min(int(needed.sum()) + 2, len(self._tails))
        few = u.numel() <= _FEW_PAIRS
        total, slope = (self._all_at_once if few else self._by_horner)(pairs, u, terms)
        return torch.addcmul(pairs.product(self.mean), both, total), slope

    def _all_at_once(self, pairs: Pairs, u: Tensor, terms: int) -> tuple[Tensor, Tensor]:
        """The series and its derivative in u."""
        rest = u[..., None].expand(*u.shape, terms - 1).cumprod(dim=-1)
        powers = torch.nn.functional.pad(rest, (1, 0), value=1)
        parts = pairs.product(self._coefficients[:, :terms]) * powers
        return u * parts.sum(dim=-1), parts @ self._orders[:terms]

    def _by_horner(self, pairs: Pairs, u: Tensor, terms: int) -> tuple[Tensor, Tensor]:
        """The same, with the even terms and the odd ones each a polynomial in u^2."""
        square, tracked = u * u, carries_gradient(u, self._coefficients)
        total = slope = zero = torch.zeros_like(u)
        for parity in (0, 1):
            last = max((k for k in self._present if k < terms and k % 2 == parity), default=-1)
            if last < 0:
                continue
            value, rate = zero.clone(), zero.clone()
            for k in range(last, -1, -2):
                rate = torch.addcmul(value, rate, square, out=None if tracked else rate)
                value = torch.mul(value, square, out=None if tracked else value)
                value.addcmul_(*pairs.ends(self._by_order[k]))
            rate = torch.addcmul((1 + parity) * value, rate, square, value=2)
            total = torch.addcmul(total, value, square if parity else u)
            slope = slope + (rate * u if parity else rate)
        return total, slope

    def __call__(self, pairs: Pairs) -> Image:
        if self._tails[-1] <= _TOLERANCE:
            return super().__call__(pairs)
        tail = torch.maximum(*pairs.ends(self._last_tail))
        hard = pairs.cosine.detach().abs() ** len(self._tails) * tail > _TOLERANCE
        hard &= pairs.product(self._scale) > 0
        opposed = None if pairs.opposed is None else pairs.opposed.where(~hard, 0.5)
        easy = pairs._replace(apart=pairs.apart.where(~hard, 0.5), opposed=opposed)
        image = super().__call__(easy)
        if not hard.any():
            return image
        found = self._integrated(pairs.chosen(hard, self.std.numel()))
        apart, opposed, slope = (
            None if part is None else part.masked_scatter(hard, values)
            for part, values in zip(image, found, strict=True)
        )
        return Image(apart, opposed, slope)  # type: ignore[arg-type]

    def _integrated(self, pairs: Pairs) -> Tensor:
        """The three parts of an `Image`, stacked."""
        steepness = self._steepness[pairs.first]
        found = torch.stack([torch.zeros_like(steepness), torch.ones_like(steepness), steepness])
        tracked = carries_gradient(pairs.apart, self.std)
        distinct = (pairs.apart > 0) | torch.ne(*pairs.ends(self.std)) | tracked
        if not distinct.any():
            return found
        plane = Plane(self._pieces, self.std, self._scale)
        return found.masked_scatter(distinct, plane(pairs.chosen(distinct, self.std.numel())))
