"""The recursion near u = -1, to any order at depth 2 and to leading order beyond.

Only the second layer is singular there. It sends u = -1 to 0, and each later layer is analytic at
the cosine s_l that it receives, so it acts through the Taylor series of k1 at s_l.
"""

from collections.abc import Callable

import mpmath
import sympy as sp
from sympy.printing.printer import Printer

from theory.arccosine.angle_series import AngleSeries, LayerSeries
from theory.arccosine.kernels import k0, k1, require_depth
from theory.arccosine.power_series import SeriesRing, arc_taylor, cosine_taylor, sine_taylor
from theory.networks.layers import relu_layer, relu_network
from theory.networks.numbers import Value


def antipodal_values(layer: int, zero: Value, k0: Callable, k1: Callable) -> tuple[Value, Value]:
    """s_l and P_l. The second is what adding 1 to the tangent kernel of layer 2 adds at layer l."""
    cosine, tangent = relu_network(layer - 1, zero, zero, k0, k1)
    return cosine, relu_network(layer - 1, zero, zero + 1, k0, k1)[1] - tangent


def _float_k0(s: mpmath.mpf) -> mpmath.mpf:
    return mpmath.acos(-s) / mpmath.pi


def _float_k1(s: mpmath.mpf) -> mpmath.mpf:
    return s * _float_k0(s) + mpmath.sqrt(1 - s**2) / mpmath.pi


def antipodal_floats(layer: sp.Expr, prec: int) -> tuple[sp.Float, sp.Float]:
    """s_l and P_l to `prec` bits."""
    # k1 contracts, so rounding errors only add up; and P_l is about l**-4 of the tangent kernel.
    with mpmath.workprec(prec + 32 + 4 * int(layer).bit_length()):
        s, gain = antipodal_values(int(layer), mpmath.mpf(0), _float_k0, _float_k1)
    return sp.Float(s, precision=prec), sp.Float(gain, precision=prec)


class AntipodalCosine(sp.Function):
    """s_l = S_l(-1): s_1 = -1, s_2 = 0, s_3 = 1/pi, and s_(l+1) = k1(s_l).

    Later values stay unevaluated, since written out they triple with each layer; `evalf` runs the
    recurrence.
    """

    is_real = True

    @classmethod
    def eval(cls, layer: sp.Expr) -> sp.Expr | None:
        if layer.is_Integer and layer <= 3:
            require_depth(layer)
            return sp.S.NegativeOne if layer == 1 else k1(cls(layer - 1))
        return None

    def _eval_evalf(self, prec: int) -> sp.Expr | None:
        return antipodal_floats(self.args[0], prec)[0] if self.args[0].is_Integer else None

    def _sympystr(self, printer: Printer) -> str:
        return f"s({printer.doprint(self.args[0])})"

    def _pretty(self, printer: Printer) -> object:
        return printer._print(sp.Function("s")(*self.args))

    def _latex(self, printer: Printer, exp: str | None = None) -> str:
        return f"s_{{{printer.doprint(self.args[0])}}}" + (f"^{{{exp}}}" if exp else "")


def antipodal(depth: int, order: int, *, bias: bool = False) -> LayerSeries:
    """The layer at u = -cos(phi), up to O(phi**order). `theory.endpoints` expands deeper ones."""
    if depth not in (1, 2):
        raise ValueError(f"the depth must be 1 or 2, not {depth}")
    ring = SeriesRing(order)
    x, cos, sin = ring.x, ring.apply(cosine_taylor, ring.x), ring.apply(sine_taylor, ring.x)
    covariance, tangent, step = -cos, int(bias) - cos, ring.truncate(x * ring.inverse_pi)
    if depth == 2:
        layer = relu_layer(lambda _: step, lambda _: (sin - x * cos) * ring.inverse_pi)
        covariance, tangent = map(ring.truncate, layer(covariance, tangent))
        step = (1 + ring.apply(arc_taylor, 2 * covariance) * ring.inverse_pi) / 2
    return LayerSeries(*(AngleSeries(ring, part) for part in (covariance, tangent, step)))


def antipodal_gain(depth: sp.Symbol) -> sp.Expr:
    """P_D, the product of k0(s_l) over 2 <= l < D: what survives of layer 2's singularity.

    By the chain rule, each later layer multiplies the leading singular term of both S_l and T_l
    by k1'(s_l) = k0(s_l).
    """
    layer = sp.Symbol("l", integer=True, positive=True)
    return sp.Product(k0(AntipodalCosine(layer)), (layer, 2, depth - 1))
