"""The series of a formula in u at an endpoint: at u = 1 - t, or at u = -1 + t."""

from fractions import Fraction
from functools import lru_cache, partial, reduce

import sympy as sp
from flint import ctx

from theory.endpoints.coefficients import PRECISION, Coefficient, UndecidedError, rational
from theory.endpoints.composition import apply
from theory.endpoints.functions import FUNCTIONS
from theory.endpoints.kernels import K0, K1, NetworkKernel, network
from theory.endpoints.series import Series, Window
from theory.networks.kernels import Layered
from theory.networks.series import kernel_series
from theory.symbols import u

_ARCS = partial(apply, K0), partial(apply, K1)


def expand(formula: sp.Expr, end: int, window: Window) -> Series:
    """The formula at u = end * (1 - t), by series arithmetic from the inside out.

    It raises ValueError, with the reason, where the formula is not a sum of rational powers of t:
    a logarithm, an essential singularity, an irrational exponent, a value that is not real.
    """
    try:
        with ctx.workprec(PRECISION):
            return _expand(formula, end, window)
    except ValueError as error:
        if not isinstance(error, UndecidedError):  # the same error, so that a bug keeps its origin
            error.args = (f"the formula has no expansion in powers at u = {end}: {error}",)
        raise


@lru_cache(maxsize=512)
def _expand(node: sp.Expr, end: int, window: Window) -> Series:
    if node == u:
        return window.monomial(rational(-end), 1) + end
    if not node.has(u):
        return window.monomial(Coefficient.of(node))
    if isinstance(node, Layered):
        return kernel_series(node.blueprint, _expand(node.cosine, end, window))
    parts = [_expand(argument, end, window) for argument in node.args]
    last = parts[-1]
    match node:
        case sp.Pow() if node.exp.is_Rational:
            return parts[0] ** Fraction(node.exp.p, node.exp.q)
        case sp.Pow():
            if parts[0].factored()[0] != 0:
                raise ValueError(f"the exponent {node.exp} is not a rational number")
            return apply(sp.exp, last * apply(sp.log, parts[0]))
        case NetworkKernel():
            return network(node, last, *_ARCS)
    if node.func not in FUNCTIONS:
        raise ValueError(f"the function {node.func} cannot be used in a kernel")
    if rule := FUNCTIONS[node.func].series:
        return reduce(rule, parts) if len(parts) > 1 else rule(last)
    return apply(node.func, last)
