"""The order of growth of an expression's size, from above or from below."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from math import lcm
from typing import Literal

import sympy as sp

from theory.decide import algebra, switches
from theory.decide.region import Region
from theory.decide.scales import ONE, Order, OutsideAlgebraError, Scales
from theory.decide.signs import SignProver

Side = Literal[1, -1]
UPPER: Side = 1
LOWER: Side = -1
_MARGIN = sp.Rational(1, 2**12)  # a difference keeps its larger side's order if it keeps this share
_MOST_DERIVATIVES = 8
_MOST_REWRITINGS, _LONGEST_REWRITTEN = 12, 60  # of differences; the second counts operations
_DEPTH = 2  # of the proofs of signs: a range is cut, and an order tried again, if they fail


def _flipped(side: Side) -> Side:
    return LOWER if side == UPPER else UPPER


class Growth:
    """Orders on a box of rays, whose other variables are fixed or range over compact sets.

    With `tail` there is one ray, and only its large values count. `troubled` collects the rays
    whose small values may be what stands in the way.
    """

    def __init__(
        self, rays: Sequence[sp.Symbol], region: Region, prover: SignProver, tail: bool
    ) -> None:
        self.scales = Scales(rays, region, prover, lambda expr: self.order(expr, UPPER))
        self.troubled: set[sp.Symbol] = set()
        self._rewritings = _MOST_REWRITINGS
        self._region, self._fixed, self._prover, self._tail = (
            self.scales.region,
            region.fixed,
            prover,
            tail,
        )
        self._orders: dict[tuple[sp.Expr, Side], Order | str | None] = {}

    def order(self, expr: sp.Expr, side: Side) -> Order:
        """An order of which |expr| is at most, or at least, a constant multiple."""
        if (expr, side) not in self._orders:
            self._orders[expr, side] = None  # until it is found, lest it lead back to itself
            try:
                self._orders[expr, side] = self.scales.pruned(self._order(expr, side))
            except OutsideAlgebraError as error:
                self.troubled |= expr.free_symbols if not error.__context__ else set()
                self._orders[expr, side] = self._by_interval(expr, side) or str(error)
        if not isinstance(order := self._orders[expr, side], Order):
            raise OutsideAlgebraError(order or f"the order of {expr} is not known")
        return order

    def sign(self, expr: sp.Expr) -> int | None:
        """1 or -1, if the expression keeps to that side of zero."""
        is_plain = len(self._region.signs(expr) - {0}) < 2 and self._prover.is_defined(
            expr, self._region
        )
        if self._tail and self.scales.moves(expr) and not is_plain:
            if expr.is_Mul:
                signs = [self.sign(factor) for factor in expr.args]
                return None if None in signs else sp.prod(signs)
            if expr.is_Pow and (sign := self.sign(expr.base)):
                return 1 if sign == 1 else sign ** abs(expr.exp) if expr.exp.is_Integer else None
            if isinstance(expr, sp.log):
                return self.sign(expr.args[0] - 1) if self.sign(expr.args[0]) == 1 else None
            if isinstance(expr, sp.Max | sp.Min) and {self.sign(part) for part in expr.args} == {1}:
                return 1
            if expr.is_Add and (leading := self._outgrowing(expr)):
                return leading[0]
        return self._prover.sign(expr, self._region, depth=_DEPTH)

    def _by_interval(self, expr: sp.Expr, side: Side) -> Order | None:
        low, high = values = self._region.enclose(expr)
        holds = values.is_finite if side == UPPER else low > 0 or high < 0
        return ONE if holds and self._prover.is_defined(expr, self._region) else None

    def _order(self, expr: sp.Expr, side: Side) -> Order:
        if not self.scales.moves(expr):
            return self._of_constant(expr, side)
        if expr.is_Symbol:
            return self.scales.of_level(expr)
        if expr.is_Mul:
            return reduce(Order.__mul__, (self.order(factor, side) for factor in expr.args))
        if expr.is_Add:
            return self._of_sum(expr, side)
        if isinstance(expr, sp.Pow | sp.exp):
            return self._of_power(expr.base, expr.exp, side)
        if isinstance(expr, sp.Max | sp.Min):
            return self._of_extreme(expr, side)
        if isinstance(expr, sp.log):
            return self._of_logarithm(expr.args[0], side)
        return self._of_function(expr, side)

    def _of_constant(self, expr: sp.Expr, side: Side) -> Order:
        """On a compact set, a continuous function is bounded, and stays off zero if never zero."""
        jumps = any(node.free_symbols - self._fixed for node in expr.atoms(*switches.ROUNDINGS))
        if side == UPPER and self._prover.is_defined(expr, self._region) and not jumps:
            return ONE
        if side == LOWER and self._prover.sign(expr, self._region, strict=True) and not jumps:
            return ONE
        raise OutsideAlgebraError(f"{expr} may be {'undefined' if side == UPPER else 'zero'}")

    def _total(self, parts: Iterable[sp.Expr], side: Side) -> Order:
        """Of a sum of parts with one sign. From below, a part may be left out."""
        orders, obstacle = [], "it may be zero"
        for part in parts:
            try:
                orders.append(self.order(part, side))
            except OutsideAlgebraError as error:
                if side == UPPER:
                    raise
                obstacle = str(error)
        if not orders:
            raise OutsideAlgebraError(obstacle)
        return reduce(lambda total, order: self.scales.pruned(total + order), orders)

    def _sides(self, expr: sp.Expr) -> Iterator[tuple[int, list[sp.Expr], list[sp.Expr]]]:
        """Each sign, with the terms that have it and the rest."""
        terms = [c * shape for shape, c in self.scales.terms(expr).items()]
        terms += [sp.Add(*(term for term in expr.args if not self.scales.moves(term)))]
        signs = {term: self.sign(term) for term in terms if term != 0 and term != expr}
        for sign in (1, -1):
            if same := [term for term in signs if signs[term] == sign]:
                yield sign, same, [term for term in signs if signs[term] != sign]

    def _outgrowing(self, expr: sp.Expr) -> tuple[int, list[sp.Expr]] | None:
        """The terms of one sign, if the rest are negligible beside them far along the ray."""
        for sign, same, rest in self._sides(expr):
            with suppress(OutsideAlgebraError):
                if not rest or self.scales.vanishes(
                    self._total(rest, UPPER) * self._total(same, LOWER).inverse
                ):
                    return sign, same
        return None

    def _of_sum(self, expr: sp.Expr, side: Side) -> Order:
        if self._tail and (leading := self._outgrowing(expr)):
            return self._total(leading[1], side)
        sides = list(self._sides(expr))
        for sign, same, rest in sides:
            if not rest or self._prover.holds(
                sign * (expr - _MARGIN * sp.Add(*same)), self._region, depth=_DEPTH
            ):
                return self._total(same if side == LOWER else same + rest, side)
        self._rewritings -= 1
        is_affordable = self._rewritings >= 0 and sp.count_ops(expr) <= _LONGEST_REWRITTEN
        with suppress(OutsideAlgebraError):
            if is_affordable:
                return self._by_taylor(expr, side)
        for form in self._other_forms(expr) if is_affordable else ():
            with suppress(OutsideAlgebraError):
                return ONE if form == 0 and side == UPPER else self.order(form, side)
        if side == UPPER:
            return self._total(expr.args, UPPER)
        raise OutsideAlgebraError(f"{expr} may come near zero")

    def _other_forms(self, expr: sp.Expr) -> Iterator[sp.Expr]:
        """Ways to write a difference in which its leading terms may have cancelled."""
        hyperbolic = expr.rewrite([sp.sinh, sp.cosh, sp.tanh], sp.exp)
        logarithms = {
            node: self._exact_logarithm(node.args[0])
            for node in expr.atoms(sp.log)
            if node.args[0].is_Add and node.args[0].is_polynomial()
        }
        flat = algebra.split_logarithms(algebra.with_common_bases(hyperbolic.xreplace(logarithms)))
        factored = algebra.factored(algebra.over_one_bar(flat))
        if not factored.as_coeff_Mul()[1].is_Add:
            yield factored
        if flat not in (expr, -expr):
            yield flat

    def _by_taylor(self, expr: sp.Expr, side: Side) -> Order:
        """A difference in one ray s that cancels as s grows, by its derivatives at 1/s = 0."""
        (s, *others) = expr.free_symbols & self.scales.levels
        if others or (not expr.has(sp.Function) and expr.is_rational_function(s)):
            raise OutsideAlgebraError(f"{expr} needs no series")
        size = self._total(expr.args, UPPER)
        lead = self.scales.terms(size.above[0]).get(self.scales.of_level(s).above[0], sp.S.Zero)
        if not lead.is_Rational or not algebra.is_small(expr):
            raise OutsideAlgebraError(f"{expr} is not a series in one variable")
        root = lcm(
            lead.q,
            *(node.exp.q for node in expr.atoms(sp.Pow) if node.base == s and node.exp.is_Rational),
        )
        t, near = self._region.up_to_zero(_MARGIN if self._tail else sp.S.One)
        smooth = expr.xreplace({s: t**-root}).replace(
            lambda node: isinstance(node, sp.Pow | sp.log) and node.args[0].is_Add,
            lambda node: node.func(sp.together(node.args[0]), *node.args[1:]),
        )
        smooth = sp.expand_mul(sp.expand_log(sp.expand_power_base(smooth)) * t ** (lead * root))
        for _ in range(_MOST_DERIVATIVES):  # as for sin(t)/t, whose pole is only apparent
            if not self._prover.is_defined(smooth, near):
                smooth, lead = sp.expand_mul(smooth * t), lead + sp.Rational(1, root)
        for degree in range(_MOST_DERIVATIVES):
            if smooth.has(*switches.SWITCHES, *switches.ROUNDINGS) or not self._prover.is_defined(
                smooth, near
            ):
                break
            if (first := algebra.split_logarithms(smooth.xreplace({t: sp.S.Zero}))) != 0:
                self._of_constant(first, side)
                if (
                    side == UPPER
                    or self._tail
                    or self._prover.sign(expr, self._region, strict=True)
                ):
                    return self.scales.of_level(s) ** (lead - sp.Rational(degree, root))
                break
            smooth = smooth.diff(t)
        raise OutsideAlgebraError(f"{expr} has no series here")

    def _of_power(self, base: sp.Expr, exponent: sp.Expr, side: Side) -> Order:
        if not exponent.is_Integer and self.sign(base) != 1:
            raise OutsideAlgebraError(f"the base {base} may be negative")
        if self.scales.moves(exponent):
            self.order(base, LOWER)  # so that it has a logarithm
            return self.scales.exponential(exponent * self._exact_logarithm(base))
        self._of_constant(exponent, UPPER)
        if (sign := self._prover.sign(exponent, self._region)) is not None:
            order = self.order(base, side if sign == 1 else _flipped(side))
            return (order if sign == 1 else order.inverse) ** (sign * exponent)
        order = self.order(base, side)
        if order == self.order(base, _flipped(side)) and len(order.above + order.below) == 2:
            return order**exponent
        raise OutsideAlgebraError(f"the sign of the exponent {exponent} is not known")

    def _exact_logarithm(self, expr: sp.Expr) -> sp.Expr:
        """log(2 s + 1) as log(2 s) + log(1 + 1/(2 s)), whose last part is small."""
        for term in expr.args if expr.is_Add and self.scales.moves(expr) else ():
            with suppress(OutsideAlgebraError):
                rest = sp.Add(*(other / term for other in expr.args if other != term))
                if (
                    self.scales.moves(term)
                    and self._region.signs(term) == {1}
                    and self.scales.is_bounded(self.order(rest, UPPER))
                ):
                    return sp.log(term) + sp.log(1 + rest)
        if expr.is_Mul and all(self._region.signs(factor) == {1} for factor in expr.args):
            return sp.Add(*map(self._exact_logarithm, expr.args))
        return sp.log(expr)

    def _of_extreme(self, expr: sp.Expr, side: Side) -> Order:
        positive = [part for part in expr.args if self.sign(part) == 1]
        if isinstance(expr, sp.Min) and len(positive) == len(expr.args):
            return self._total((1 / part for part in positive), _flipped(side)).inverse
        if isinstance(expr, sp.Max) and side == LOWER:
            return self._total(positive, LOWER)
        if side == UPPER:
            return self._total((part for part in expr.args if part != 0), UPPER)
        raise OutsideAlgebraError(f"{expr} may come near zero")

    def _of_logarithm(self, inner: sp.Expr, side: Side) -> Order:
        """For x > 0, log(1 + x) has the order of min(x, 1) log(2 + x)."""
        sign = self.sign(inner - 1)
        if sign is None:
            if side == LOWER or self.sign(inner) != 1:
                raise OutsideAlgebraError(f"log({inner}) may change sign")
            self.troubled |= inner.free_symbols
            return self._of_large_logarithm(inner, UPPER) + self._of_large_logarithm(
                1 / inner, UPPER
            )
        if sign == -1:
            if self.sign(inner) != 1:
                raise OutsideAlgebraError(f"{inner} may be negative, and then has no logarithm")
            inner = 1 / inner
        large, excess = self._of_large_logarithm(inner, side), self.order(inner - 1, side)
        return (
            large
            if self.scales.is_bounded(excess.inverse)
            else large * (ONE + excess.inverse).inverse
        )

    def _of_large_logarithm(self, inner: sp.Expr, side: Side) -> Order:
        """The order of log(2 + inner)."""
        order, scales = self.order(inner, side), self.scales
        if side == UPPER:
            choices = (
                [part for e in order.above for part in scales.rising(scales.terms(e - f))]
                for f in order.below
            )
            return self._total([sp.S.One, *min(choices, key=len)], UPPER)
        parts = [
            shape
            for e in order.above
            for shape, coefficient in scales.terms(e - order.below[0]).items()
            if scales.is_below_zero(-coefficient, strict=True)
            and self.sign(shape) == 1
            and all(
                scales.is_bounded_above(coefficient * shape * _MARGIN + f - e) for f in order.below
            )
        ]
        return self._total([sp.S.One, *parts], LOWER)

    def _of_function(self, expr: sp.Expr, side: Side) -> Order:
        inner = expr.args[0] if isinstance(expr, sp.Function) else expr
        if isinstance(expr, sp.Abs):
            return self.order(inner, side)
        if isinstance(expr, sp.ceiling) and self._prover.holds(inner, self._region, strict=True):
            return self.order(inner + 1, side)
        if isinstance(expr, switches.ROUNDINGS):
            if self.sign(inner - 1) == 1 or (
                side == UPPER and expr.func is sp.floor and self.sign(inner) == 1
            ):
                return self.order(inner, side)
            if side == UPPER:
                return self.order(inner, UPPER) + ONE
        if isinstance(expr, sp.tanh | sp.atan | sp.erf) or (
            isinstance(expr, sp.sin) and (side == UPPER or self.sign(9 - inner**2) == 1)
        ):
            return (ONE + self.order(inner, side).inverse).inverse
        if isinstance(expr, sp.sinh | sp.cosh):
            return self.order(expr.rewrite(sp.exp), side)
        if isinstance(expr, sp.factorial | sp.binomial):
            return self.order(expr.rewrite(sp.gamma), side)
        if isinstance(expr, sp.harmonic) and len(expr.args) == 1 and self.sign(inner - 1) == 1:
            return self.order(sp.log(2 * inner), side)
        if isinstance(expr, sp.gamma):
            return self._by_stirling(inner)
        raise OutsideAlgebraError(f"the order of {expr} is not known")

    def _by_stirling(self, inner: sp.Expr) -> Order:
        """gamma(x + c) has the order of x^(x + c - 1/2) e^(-x), while x and x + c stay off zero."""
        x = sp.Add(*(term for term in sp.Add.make_args(inner) if self.scales.moves(term)))
        self._of_constant(inner - x, UPPER)
        for part in x, inner:
            if self.sign(part) != 1 or not self.scales.is_bounded(self.order(part, LOWER).inverse):
                raise OutsideAlgebraError(f"the argument of gamma({inner}) may come near zero")
        return self.scales.exponential((inner - sp.S.Half) * self._exact_logarithm(x) - x)
