"""A network's kernel on balls.

The recursion runs only on narrow real balls, since a wide one would swell with each layer. None
of the kernel's Taylor coefficients is negative, so within a distance h of a real point r, complex
points included, it moves by at most kernel(|r| + h) - kernel(|r|).
"""

from collections.abc import Callable
from functools import cache, lru_cache

import sympy as sp
from flint import acb, arb, arb_poly, ctx

from theory.endpoints import elementary
from theory.endpoints.elementary import UNDEFINED, Ball
from theory.networks.activations import Definition
from theory.networks.hermite import PRECISION, RESOLUTION, Analytic, Expansion
from theory.networks.layers import Serial
from theory.networks.numbers import Dual, Numbers

_ONE = arb(1)
_NEAR_ONE = 1 - 2.0**-10  # nearer than one over the series' length
_LARGEST_VARIANCE = arb(10) ** 10_000
_LARGEST_EXPONENT = 1e30
BITS_LOST_IN_A_LAYER = 4  # by the ball of the variance, in a closed form
_REMEMBERED = 2**14
_GUARD_BITS = 32
_NARROW_BITS = 24  # a ball is narrow if it has lost no more of the working precision


def require_moderate(variance: arb) -> None:
    if not variance.is_finite():
        raise ValueError(f"the variance that reaches sin must be under {_LARGEST_EXPONENT:g}")
    if not 1 / _LARGEST_VARIANCE < variance < _LARGEST_VARIANCE:
        raise ValueError(
            "the network's variance must stay between 1e-10000 and 1e10000, "
            "but it grows or shrinks past that with the depth"
        )


def _quickly(polynomial: arb_poly) -> Callable[[arb], arb]:
    """Its even and odd parts in the square, each with only the terms that matter at the point."""
    negligible = arb(0, (polynomial(_ONE) * arb(2) ** -RESOLUTION).abs_upper())

    def in_square(terms: list[arb]) -> Callable[[arb], arb]:
        whole, heads = arb_poly(terms), []
        if whole.length() < 2:
            return whole
        for length in range(1, len(terms), 32):
            rest = sum(map(abs, terms[length:]), negligible.rad() / 2)
            reach = (negligible.rad() / rest).root(length).lower()
            heads.append((reach, arb_poly(terms[:length])))

        def evaluate(square: arb) -> arb:
            size = square.abs_upper().min(_ONE)
            return (
                next((head for reach, head in heads if size <= reach), whole)(square) + negligible
            )

        return evaluate

    even, odd = (in_square(polynomial.coeffs()[parity::2]) for parity in (0, 1))
    return lambda c: even(c * c) + c * odd(c * c)


def _slope_error(series: Expansion) -> arb:
    """Holds, on [-1, 1], the moment's slope less that of the midpoints of its coefficients."""
    own = sum((n * term.rad() for n, term in enumerate(series.polynomial.coeffs())), arb(0))
    return arb(0, own.upper()) + series.remainder(1)


class Balls(Numbers):
    """Real balls. `constant` encloses an exact number."""

    def __init__(self, constant: Callable[[sp.Expr], arb]) -> None:
        self._constant = constant

    def constant(self, number: sp.Expr) -> arb:
        return self._constant(number)

    def power(self, base: arb, exponent: sp.Rational) -> arb:
        root = base if exponent.q == 1 else base.root(exponent.q)
        return elementary.whole_power(root, exponent.p)

    def apply(self, function: type, argument: arb) -> arb:
        if function is sp.sinh and abs(argument) > _LARGEST_EXPONENT:
            return UNDEFINED  # far off the sphere, where flint would spend its time on the exponent
        return getattr(argument, function.__name__)()

    def arc(self, order: int, cosine: arb) -> arb:
        if order > 1:
            return self.higher_arc(order, cosine)
        return elementary.k1(cosine) if order else elementary.k0(cosine)

    def mean_square(self, definition: Definition, variance: arb) -> arb:
        """It increases with the variance. On a ball, the formula would swell at each layer."""
        if variance.is_exact() or definition.is_homogeneous:
            return super().mean_square(definition, variance)
        low, high = (
            self.at(definition.closed_forms[0], x) for x in (variance.lower(), variance.upper())
        )
        return low.union(high)

    def expanded(self, name: str, activation: Analytic, variance: arb) -> Dual:
        series = Expansion(name, activation, variance)
        whole, total = series.polynomial, series.mean_square
        middle = arb_poly([term.mid() for term in whole.coeffs()])
        value, rounded, slope = map(_quickly, (whole, middle, whole.derivative()))
        peak, slope_error = middle(_ONE), _slope_error(series)

        def bend(c: arb, sloped: bool) -> tuple[arb, arb | None]:
            c = c.max(-_ONE).min(_ONE)  # where the true correlation is, and the series converges
            if c > _NEAR_ONE:  # chaotic layers magnify an error here, so it shrinks with the gap
                bent = 1 - (peak - rounded(c) + (1 - c) * slope_error) / total
            else:
                bent = (value(c) + series.remainder_at(0, c)) / total
            return bent, (slope(c) + series.remainder_at(1, c)) / total if sloped else None

        return Dual(total, bend)

    def dual(self, name: str, definition: Definition, variance: arb) -> Dual:
        """By the mean value theorem: a closed form itself would inflate the ball."""
        require_moderate(variance)
        if isinstance(definition.moment, Analytic):
            return self.expanded(name, definition.moment, variance)
        mean_square, value, slope = self.closed_dual(definition, variance)

        def bend(c: arb, _: bool) -> tuple[arb, arb]:
            centre = c.mid().max(-_ONE).min(_ONE) if definition.kinked else c.mid()
            steepness = slope(c)
            return value(centre) + steepness * (c - centre), steepness

        return Dual(mean_square, bend)


def kernel_on_balls(network: Serial, tangent: bool, numbers: Balls) -> Callable[[Ball], Ball]:
    """A complex result is finite only if the kernel is proved analytic on the whole argument."""
    definitions = [layer.definition for layer in network.activations()]
    expanded = any(isinstance(known.moment, Analytic) for known in definitions)
    # Other series converge a little past 1: wherever the closed forms stay finite (Pringsheim).
    ends_at_one = expanded or any(known.kinked for known in definitions)

    @cache
    def compiled(precision: int) -> Callable[[arb], arb]:
        with ctx.workprec(precision + BITS_LOST_IN_A_LAYER * len(definitions)):
            return network.kernel(tangent, numbers)

    @lru_cache(maxsize=_REMEMBERED)  # both parities, and both signs of u, ask for the same points
    def remembered(precision: int, *parts: tuple[int, int]) -> arb:
        with ctx.workprec(precision):
            return compiled(max(256, 1 << precision.bit_length()))(arb(*parts))

    def at_point(x: arb) -> arb:
        precision = PRECISION if expanded else ctx.prec + _GUARD_BITS
        return remembered(precision, x.mid().man_exp(), x.rad().man_exp())

    def movement(centre: arb, value: arb, farthest: arb) -> arb:
        nearest = value if centre >= 0 else at_point(abs(centre))
        return arb(0, (at_point(farthest) - nearest).abs_upper())

    def on_real(x: arb) -> arb:
        if not x.is_finite() or abs(x) > 1:
            return UNDEFINED
        if x.rad() < arb(2) ** (_NARROW_BITS - ctx.prec):
            return at_point(x)
        low, high = x.lower().max(-_ONE), x.upper().min(_ONE)
        value = at_point(centre := (low + high) / 2)
        return value + movement(centre, value, high.max(-low))

    def on_complex(z: acb) -> acb:
        centre = z.real.mid()
        farthest = (abs(centre) + (z - centre).abs_upper()).upper()
        if not farthest.is_finite() or (ends_at_one and not farthest < 1):
            return acb(UNDEFINED)
        value = at_point(centre)
        spread = movement(centre, value, farthest)
        return acb(value + spread, spread)

    return lambda x: on_real(x) if isinstance(x, arb) else on_complex(x)
