"""A proof, from the shape of a formula, that none of its Taylor coefficients is negative.

Such a kernel is positive definite in every dimension (Schoenberg), and its eigenvalue of degree k
is positive exactly when one of the coefficients k, k + 2, k + 4, ... is.
"""

import sympy as sp
from flint import arb, ctx

from theory.endpoints.balls import ball_function
from theory.endpoints.functions import entry
from theory.endpoints.regularity import require_analytic
from theory.networks.kernels import top_degrees
from theory.symbols import u


def has_nonnegative_taylor_series(formula: sp.Expr) -> bool:
    """True is a proof, and the series then converges on [-1, 1]. False means only "not shown"."""
    if top_degrees(formula):
        return True
    with ctx.workprec(256):
        if _sign(formula) != 1 or not ball_function(formula)(arb(1)).is_finite():
            return False
    try:  # by Pringsheim's theorem, a singularity would be on the positive axis
        require_analytic(formula)
    except ValueError:
        return False
    return True


def _at_zero(node: sp.Expr) -> arb:
    ball = ball_function(node)(arb(0))
    return arb(0) if ball.contains(0) and node.xreplace({u: sp.S.Zero}) == 0 else ball


def _sign(node: sp.Expr) -> int | None:
    """The sign shared by all Taylor coefficients at 0."""
    if not node.has(u):
        return 1 if _at_zero(node) >= 0 else -1 if _at_zero(node) < 0 else None
    trend = _trend(node)
    return trend if trend and trend * _at_zero(node) >= 0 else None


def _trend(node: sp.Expr) -> int | None:
    """The sign shared by the Taylor coefficients after the constant one."""
    varying = [argument for argument in node.args if argument.has(u)]
    match node:
        case sp.Symbol():
            return 1
        case sp.Add():
            trends = {_trend(term) for term in varying}
            return trends.pop() if len(trends) == 1 else None
        case sp.Mul():
            alone = len(varying) == 1
            signs = [_trend(f) if alone and f.has(u) else _sign(f) for f in node.args]
            return None if None in signs else (-1) ** signs.count(-1)
        case sp.Pow() if node.exp.is_Integer and node.exp > 0:
            sign = _sign(node.base)
            return sign and sign ** int(node.exp)
        case sp.Pow() if node.exp.is_Rational and node.exp < 1 and _falls_from_above(node.base):
            return 1 if node.exp < 0 else -1
    if (known := entry(node)) and (trend := _trend(varying[0])):
        return int(known.trend(trend, _at_zero(varying[0]))) or None
    return None


def _falls_from_above(node: sp.Expr) -> bool:
    return _trend(node) == -1 and bool(_at_zero(node) > 0)
