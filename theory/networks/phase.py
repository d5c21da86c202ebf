"""What the kernels of a fully connected network tend to as it deepens.

A layer maps the variance q to weight_std**2 E[f**2] + bias_std**2, which increases with q, so the
variances move steadily to a fixed point or away. There chi = weight_std**2 E[f'**2] is the factor
by which a layer stretches the squared distance between two close inputs.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal

import sympy as sp
from flint import arb, ctx

from theory.endpoints.balls import constant_ball
from theory.networks.activations import Definition
from theory.networks.balls import Balls
from theory.networks.hermite import Analytic, VarianceError
from theory.networks.layers import Activation, Dense
from theory.networks.roots import WIDTH, first_root, root_between
from theory.symbols import u

PRECISION = 160
_LIMITS = 1e-6, 1e3  # of a standard deviation that is not 0
_RESOLVED = 1e-15  # a ball around chi that holds 1 must be this narrow to be called the edge
_BALLS = Balls(constant_ball)
_INFINITY = arb("inf")


@dataclass(frozen=True)
class Phase:
    """The limits for inputs of variance 1, as balls. None marks a quantity that has no limit.

    `variance` is infinite for the kind "unbounded". `correlation` is None where the layers tend to
    leave correlations as they are. It is approached as exp(-depth / `depth_scale`), and the scale
    is infinite where the approach is slower than any exponential.
    """

    kind: Literal["ordered", "edge of chaos", "chaotic", "unbounded"]
    variance: arb
    chi: arb | None
    correlation: arb | None
    depth_scale: arb | None


@dataclass(frozen=True)
class Edge:
    """The `weight_variance`, weight_std**2, at which a fixed point `variance` has chi = 1.

    `reached` says whether inputs of variance 1 tend to that fixed point.
    """

    weight_variance: arb
    variance: arb
    reached: bool


def mean_square(activation: Activation, variance: arb, order: int = 0) -> arb:
    """E[f**2], or for order 1 E[f'**2], under a centred Gaussian of this variance."""
    definition = activation.definition
    if isinstance(definition.moment, Analytic):
        return definition.moment.mean_square(variance, order)
    return _BALLS.at(definition.mean_squares[order], variance)


def _gain(definition: Definition) -> sp.Expr | None:
    """Both E[f**2]/q and E[f'**2], for an activation that commutes with scaling."""
    return definition.mean_squares[1] if definition.is_homogeneous else None


def _limit_variance(activation: Activation, weight: arb, bias: arb) -> arb:
    return first_root(lambda x: weight * mean_square(activation, x) + bias - x, weight + bias)


def _correlation(activation: Activation, variance: arb, share: arb) -> tuple[arb, arb]:
    """The fixed point under 1 of a convex map that is steeper than 1 there, and the slope at it."""
    try:
        bend = _BALLS.dual(activation.name, activation.definition, variance).bend
    except VarianceError:
        return arb(0.5, 0.5), arb(0.5, 0.5)

    def gap(c: arb) -> arb:
        return 1 - share * (1 - bend(c, False)[0]) - c

    low = arb(0)
    if share == 1 and activation.definition.degrees.even < 0:  # an odd activation, and no bias
        return low, bend(low, True)[1]
    high = arb(0.5)
    while not gap(high) < 0 and high < 1 - WIDTH:
        low, high = high if gap(high) > 0 else low, (1 + high) / 2
    root = root_between(gap, low, high) if gap(high) < 0 and gap(low) > 0 else low.union(arb(1))
    return root, share * bend(root, True)[1]


def _kind(excess: arb | sp.Expr) -> Any:
    if isinstance(excess, arb) and excess.contains(0) and not excess.rad() < _RESOLVED:
        raise ValueError("chi could not be told from 1 at this weight_std and bias_std")
    return "ordered" if excess < 0 else "chaotic" if excess > 0 else "edge of chaos"


def _depth_scale(slope: arb) -> arb | None:
    return -1 / slope.log() if slope < 1 else _INFINITY if slope.rad() < 1e-9 else None


def _homogeneous_phase(definition: Definition, chi: sp.Expr, bias: sp.Expr) -> Phase:
    """With no bias to speak of, the correlation's map is the dual, whose slope at 1 is 1."""
    linear = definition.closed_forms[1] == u
    if chi < 1 and bias > 0:
        ball = constant_ball(chi)
        return Phase("ordered", constant_ball(bias / (1 - chi)), ball, arb(1), _depth_scale(ball))
    correlation, scale = (None, None) if linear and (bias == 0 or chi > 1) else (arb(1), _INFINITY)
    if chi > 1 or bias > 0:
        return Phase("unbounded", _INFINITY, constant_ball(chi), correlation, scale)
    return Phase(_kind(chi - 1), arb(0), constant_ball(chi), correlation, scale)


def _require_moderate(variance: sp.Expr, name: str) -> sp.Expr:
    if variance != 0 and not _LIMITS[0] ** 2 / 2 < variance < _LIMITS[1] ** 2 * 2:
        raise ValueError(f"{name} must lie between {_LIMITS[0]:g} and {_LIMITS[1]:g}")
    return variance


def _activation(activation: str | Activation) -> Activation:
    return activation if isinstance(activation, Activation) else Activation(activation)


def phase(activation: str | Activation, weight_std: Any, bias_std: Any = 0) -> Phase:
    """Each ball is proved to hold a fixed point. That the variance meets no other first is not.

    >>> found = phase("relu", weight_std=1, bias_std=0.5)
    >>> found.kind, float(found.variance), float(found.chi)
    ('ordered', 0.5, 0.5)
    """
    activation, layer = _activation(activation), Dense(weight_std, bias_std)
    definition = activation.definition
    exact_weight = _require_moderate(layer.weight_variance, "weight_std")
    exact_bias = _require_moderate(layer.bias_variance, "a bias_std other than 0")
    with ctx.workprec(PRECISION):
        weight, bias = constant_ball(exact_weight), constant_ball(exact_bias)
        if (gain := _gain(definition)) is not None:
            found = _homogeneous_phase(definition, exact_weight * gain, exact_bias)
            steady = found.kind == "edge of chaos"  # every variance is fixed, so the first stays
            return replace(found, variance=weight) if steady else found
        variance = _limit_variance(activation, weight, bias)
        if not variance.is_finite():
            return Phase("unbounded", variance, None, None, None)
        chi = weight * mean_square(activation, variance, 1)
        if variance.is_zero() and not definition.kinked:  # the activation becomes linear
            return Phase(_kind(chi - 1), variance, chi, None, None)
        if variance.is_zero():  # a power's dual is the same at every variance
            correlation, slope = _correlation(activation, arb(1), arb(1))
        elif chi > 1:
            correlation, slope = _correlation(activation, variance, 1 - bias / variance)
        else:
            correlation, slope = arb(1), chi
        return Phase(_kind(chi - 1), variance, chi, correlation, _depth_scale(slope))


def edge_of_chaos(activation: str | Activation, bias_std: Any = 0) -> Edge | None:
    """Where chi = 1 at this bias, or None if it is nowhere.

    >>> round(float(edge_of_chaos("tanh", bias_std=0.05**0.5).weight_variance), 2)
    1.76
    """
    activation = _activation(activation)
    exact_bias = _require_moderate(Dense(1, bias_std).bias_variance, "a bias_std other than 0")
    with ctx.workprec(PRECISION):
        bias = constant_ball(exact_bias)
        if (gain := _gain(activation.definition)) is not None:
            weight = constant_ball(1 / gain)
            return Edge(weight, _INFINITY if exact_bias else weight, reached=not exact_bias)

        def gap(x: arb) -> arb:
            """The bias, less the one that fixes x when chi is 1 there."""
            return bias - x + mean_square(activation, x) / mean_square(activation, x, 1)

        variance = first_root(gap, 1 + bias) if exact_bias else arb(0)
        if not variance.is_finite() or (slope := mean_square(activation, variance, 1)).is_zero():
            return None
        reached = _limit_variance(activation, 1 / slope, bias).overlaps(variance)
        return Edge(1 / slope, variance, reached)
