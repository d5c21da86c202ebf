"""A formula in u, evaluated in ball arithmetic at the working precision of `flint.ctx`."""

import math
from collections.abc import Callable
from functools import lru_cache, reduce

import sympy as sp
from flint import arb, fmpq

from theory.arccosine import AntipodalCosine
from theory.arccosine.antipodal import antipodal_values
from theory.endpoints.elementary import Ball, k0, k1, power, whole_power
from theory.endpoints.functions import FUNCTIONS
from theory.endpoints.kernels import Gain, NetworkKernel, Nngp, network
from theory.networks.balls import Balls, kernel_on_balls
from theory.networks.kernels import Blueprint, Layered
from theory.symbols import u


@lru_cache(maxsize=4096)
def ball_function(formula: sp.Expr) -> Callable[[Ball], Ball]:
    """The formula as a function of a ball. It returns a ball of the same kind, real or complex."""
    if formula == u:
        return lambda x: x
    if formula.is_Rational:
        rational = fmpq(formula.p, formula.q)
        return lambda x: type(x)(rational)
    if formula in (sp.pi, sp.E):
        constant = arb.pi if formula == sp.pi else arb.const_e
        return lambda x: type(x)(constant())
    if isinstance(formula, AntipodalCosine):
        return ball_function(Nngp(formula.args[0], -1))
    if isinstance(formula, Gain):
        return lambda x: type(x)(antipodal_values(int(formula.args[0]), arb(0), k0, k1)[1])
    if isinstance(formula, Layered):
        kernel, cosine = _on_balls(formula.blueprint), ball_function(formula.cosine)
        if formula.cosine.is_number:  # a constant is analytic, even at a branch point
            return lambda x: type(x)(kernel(cosine(arb(1))))
        return lambda x: kernel(cosine(x))
    if not formula.args:
        raise ValueError(f"a kernel must be a real formula in u with exact numbers, not {formula}")
    parts = [ball_function(argument) for argument in formula.args]
    if formula.is_Pow:
        return _power_function(formula.exp, *parts)
    if isinstance(formula, NetworkKernel):
        return lambda x: network(formula, parts[-1](x), k0, k1)
    if formula.func not in FUNCTIONS:
        raise ValueError(f"the function {formula.func} cannot be used in a kernel")
    function = FUNCTIONS[formula.func].ball
    if len(parts) > 1:
        return lambda x: reduce(function, (part(x) for part in parts))
    return lambda x: function(parts[0](x))


@lru_cache(maxsize=64)
def _on_balls(blueprint: Blueprint) -> Callable[[Ball], Ball]:
    return kernel_on_balls(blueprint.network, blueprint.tangent, Balls(constant_ball))


def _power_function(
    exponent: sp.Expr, base: Callable[[Ball], Ball], raised: Callable[[Ball], Ball]
) -> Callable[[Ball], Ball]:
    if exponent.is_Integer:
        whole = int(exponent)
        return lambda x: whole_power(base(x), whole)
    if exponent.has(u):
        return lambda x: (raised(x) * FUNCTIONS[sp.log].ball(base(x))).exp()
    return lambda x: power(base(x), raised(arb(1)))


def constant_ball(number: sp.Expr) -> arb:
    return ball_function(number)(arb(1))


def binary_size(ball: arb) -> float:
    """About log2 of the largest absolute value in a finite ball, however far past floats it is."""
    mantissa, exponent = ball.abs_upper().man_exp()
    return math.log2(int(mantissa)) + int(exponent) if mantissa else -math.inf
