"""The leading singular term at each endpoint, at every depth, by induction."""

from functools import cache
from typing import Literal, NamedTuple

import sympy as sp

from theory.arccosine.aligned import aligned
from theory.arccosine.angle_series import AngleSeries, phi
from theory.arccosine.antipodal import antipodal, antipodal_gain
from theory.arccosine.kernels import k0, k1
from theory.derivation import Derivation
from theory.networks.layers import relu_layer
from theory.symbols import D, t


class Singularity(NamedTuple):
    """kernel(+-(1 - t)) = a polynomial + coefficient * t**exponent + smaller terms."""

    exponent: sp.Expr
    at_one: sp.Expr
    at_minus_one: sp.Expr


@cache
def singularity(kernel: Literal["nngp", "ntk"], *, bias: bool = False) -> Singularity:
    """The first fractional power of t at depth D >= 2. It comes from the first odd power of phi."""
    near_one: AngleSeries = getattr(aligned(D, 4, bias=bias), kernel)
    second_layer: AngleSeries = getattr(antipodal(2, 4, bias=bias), kernel)
    power = next(j for j in (1, 3) if near_one.coefficient(j) != 0)
    scale = sp.sqrt(2) ** power  # phi = sqrt(2t) (1 + O(t))
    return Singularity(
        sp.Rational(power, 2),
        sp.factor(scale * near_one.coefficient(power)),
        scale * second_layer.coefficient(power) * antipodal_gain(D),
    )


def _jet(expression: sp.Expr, order: int) -> sp.Expr:
    """The Taylor polynomial in phi, by SymPy's differentiation and so independent of FLINT."""
    terms = (expression.diff(phi, j).subs(phi, 0) / sp.factorial(j) for j in range(order))
    return sp.Add(*(sp.factor(term) * phi**j for j, term in enumerate(terms)))


def add_induction(steps: Derivation, *, bias: bool = False) -> None:
    """Records the induction on the depth at both endpoints, for S_D and for T_D."""
    _at_one(steps, bias)
    _at_minus_one(steps, bias)


def _at_one(steps: Derivation, bias: bool) -> None:
    steps.section("Every depth, near u = 1")
    angle_map = steps.computed(
        "F(phi) + O(phi^3)",
        _jet(sp.pi * (1 - aligned(2, 3).step.in_angle()), 3),
        "Put u = cos(phi) and S_l = cos(a_l). Then k0(S_l) = 1 - a_l/pi and a_(l+1) = F(a_l), "
        "where cos F = k1(cos phi). F is a power series: the branch point is gone.",
    )
    guess = aligned(D, 3, bias=bias)
    angle = steps.defined(
        "a_D + O(phi^3)", _jet(sp.pi * (1 - guess.step.in_angle()), 3), "Hypothesis on the angle."
    )
    tangent = steps.defined(
        "T_D + O(phi^2)", _jet(guess.ntk.in_angle(), 2), "Hypothesis on the NTK."
    )
    steps.checked("a_1", angle.subs(D, 1), phi, "The first holds at depth 1.")
    steps.checked(
        "T_1", tangent.subs(D, 1), _jet(int(bias) + sp.cos(phi), 2), "So does the second."
    )
    following = steps.checked(
        "a_(D+1)",
        _jet(angle_map.subs(phi, angle), 3),
        angle.subs(D, D + 1),
        "F(a_D) is the first hypothesis at depth D + 1, with D a free symbol.",
    )
    layer = relu_layer(lambda _: 1 - angle / sp.pi, lambda _: sp.cos(following))
    steps.checked(
        "T_(D+1)",
        _jet(layer(sp.cos(angle), tangent)[1], 2),
        tangent.subs(D, D + 1),
        "T_D (1 - a_D/pi) + cos(a_(D+1)) is the second. So both hold at every depth.",
    )
    ntk, nngp = singularity("ntk", bias=bias), singularity("nngp")
    steps.checked(
        "T_D(1 - t) + O(t)",
        tangent.subs(phi, sp.sqrt(2 * t)),
        tangent.subs(phi, 0) + ntk.at_one * t**ntk.exponent,
        "phi = sqrt(2t) + O(t^(3/2)). The coefficient of sqrt(t) is not 0 for any D >= 2.",
    )
    steps.checked(
        "S_D(1 - t) + O(t^2)",
        _jet(sp.cos(angle), 4).subs(phi, sp.sqrt(2 * t)),
        1 - t + nngp.at_one * t**nngp.exponent,
        "The cosine of a_D: the covariance is smoother by one power of t.",
    )


def _at_minus_one(steps: Derivation, bias: bool) -> None:
    steps.section("Every depth, near u = -1")
    second = antipodal(2, 4, bias=bias)
    steps.computed("S_2 + O(phi^4)", second.nngp.in_angle(), "Put u = -cos(phi).")
    steps.computed("T_2 + O(phi^2)", _jet(second.ntk.in_angle(), 2), "Likewise for the NTK.")
    s, e, c, value = sp.symbols("s e c T", real=True)
    covariance = steps.defined(
        "S_l + O(phi^4)",
        s + e * phi**3,
        "Hypothesis for l >= 2, with s = s(l) = S_l(-1). As k1 increases from k1(-1) = 0 to "
        "k1(1) = 1, s lies in [0, 1), where k0 and k1 are analytic.",
    )
    tangent = steps.defined("T_l + O(phi^2)", value + c * phi, "Hypothesis on the NTK.")
    steps.checked("e_(l+1)", e * k1(s).diff(s), e * k0(s), "The chain rule, on S_(l+1) = k1(S_l).")
    steps.checked(
        "c_(l+1)",
        relu_layer(k0, k1)(covariance, tangent)[1].diff(phi).subs(phi, 0),
        c * k0(s),
        "The slope of T_l k0(S_l) + k1(S_l) takes the same factor.",
    )
    steps.computed(
        "c_D",
        second.ntk.coefficient(1) * antipodal_gain(D),
        "So each coefficient is that of depth 2 times P_D, the product of k0(s(l)) over l < D.",
    )
