"""The Taylor coefficients of a network's kernels at u = 0, as balls that contain them."""

import operator
from functools import reduce

import sympy as sp
from flint import arb, arb_poly, arb_series, ctx

from theory.endpoints.balls import constant_ball
from theory.networks.activations import Definition
from theory.networks.balls import BITS_LOST_IN_A_LAYER, Balls, require_moderate
from theory.networks.hermite import Analytic, Expansion
from theory.networks.kernels import Blueprint
from theory.networks.layers import Serial, require_network
from theory.networks.numbers import Dual, Numbers, Value

MAX_COUNT = 1_000
_PRECISIONS = (256, 1024, 4096)
_ACCURACY = 53


class _OnTaylorSeries(Numbers):
    def constant(self, number: sp.Expr) -> arb:
        return constant_ball(number)

    def power(self, base: Value, exponent: sp.Rational) -> Value:
        if exponent.is_Integer:  # the base may start at 0, where it has no logarithm
            whole = reduce(operator.mul, [base] * abs(exponent.p))
            return whole if exponent > 0 else 1 / whole
        return (base.log() * exponent.p / exponent.q).exp()

    def apply(self, function: type, argument: Value) -> Value:
        if function in (sp.sinh, sp.cosh):  # which flint's series lack
            return (argument.exp() + (-argument).exp() * (1 if function is sp.cosh else -1)) / 2
        return getattr(argument, function.__name__)()

    def arc(self, order: int, cosine: arb_series) -> arb_series:
        if order > 1:
            return self.higher_arc(order, cosine)
        step = 1 - cosine.acos() / arb.pi()
        return cosine * step + (1 - cosine * cosine).sqrt() / arb.pi() if order else step

    def mean_square(self, definition: Definition, variance: arb) -> arb:
        return Balls(constant_ball).mean_square(definition, variance)

    def expanded(self, name: str, activation: Analytic, variance: arb) -> Dual:
        """The remainder's coefficients are not negative, so none exceeds its value at u = 1."""
        series = Expansion(name, activation, variance)

        def composed(polynomial: arb_poly, order: int, c: arb_series) -> arb_series:
            shifted = polynomial(arb_poly([c[0], 1])).coeffs()[: ctx.cap]
            kept = arb_series(shifted)(arb_series([0, *c.coeffs()[1:]]))
            return (kept + arb_series([series.remainder(order)] * ctx.cap)) / series.mean_square

        value, slope = series.polynomial, series.polynomial.derivative()
        return Dual(
            series.mean_square,
            lambda c, sloped: (composed(value, 0, c), composed(slope, 1, c) if sloped else None),
        )

    def dual(self, name: str, definition: Definition, variance: arb) -> Dual:
        require_moderate(variance)
        return super().dual(name, definition, variance)


def taylor_coefficients(network: Serial, count: int, *, tangent: bool = True) -> list[arb]:
    """Those of u**0 to u**(count - 1), in the tangent kernel or else in the covariance.

    Each has a float's relative accuracy, unless it is zero, or the limit of a Hermite series
    leaves it less.

    >>> from theory.networks import mlp
    >>> [round(float(b), 6) for b in taylor_coefficients(mlp(2, "sin"), 4, tangent=False)]
    [0.0, 0.367879, 0.0, 0.061313]
    """
    if isinstance(count, bool) or not isinstance(count, int) or not 1 <= count <= MAX_COUNT:
        raise ValueError(f"count must be a whole number from 1 to {MAX_COUNT:,}, not {count!r}")
    require_network(network)
    blueprint, cap = Blueprint(network, tangent), ctx.cap
    wanted = [j for j in range(count) if j <= blueprint.degrees.of_parity(j % 2)]
    try:
        ctx.cap = max(2, count)  # flint composes no shorter series
        for precision in _PRECISIONS:
            with ctx.workprec(precision + BITS_LOST_IN_A_LAYER * len(blueprint.definitions)):
                series = network.kernel(tangent, _OnTaylorSeries())(arb_series([0, 1]))
            found = {j: series[j] for j in wanted}
            sharp = all(ball.rel_accuracy_bits() >= _ACCURACY for ball in found.values())
            if sharp or blueprint.is_expanded:
                break
    finally:
        ctx.cap = cap
    return [found.get(j, arb(0)) for j in range(count)]
