"""The bits past which more precision gains nothing, because a Hermite series is cut short.

They steer the effort, and no bound rests on them.
"""

import math

import sympy as sp
from flint import arb, ctx

from theory.endpoints.balls import ball_function, binary_size
from theory.networks.hermite import PRECISION, RESOLUTION
from theory.networks.kernels import Layered

_GAPS = range(1, RESOLUTION, 3)  # the points tried are 2**-gap from an endpoint
_SPARE = 8


def finest_bits(formula: sp.Expr) -> float:
    expanded = any(node.blueprint.is_expanded for node in formula.atoms(Layered))
    return RESOLUTION if expanded else math.inf


def useful_bits(formula: sp.Expr, dim: int) -> float:
    """On a sphere. The series is worst near an endpoint, where little of the measure lies."""
    if (finest := finest_bits(formula)) == math.inf:
        return finest
    with ctx.workprec(PRECISION):
        values = {gap: ball_function(formula)(1 - arb(2) ** -gap) for gap in _GAPS}
    if not all(value.is_finite() for value in values.values()):
        return finest
    size = max(map(binary_size, values.values()))
    noise = max(binary_size(y.rad()) - (gap - 1) * (dim - 1) / 2 for gap, y in values.items())
    return min(finest, math.ceil(max(0, size - noise)) + _SPARE) if noise > -math.inf else finest
