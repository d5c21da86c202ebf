"""The exact form of a kernel object, between unit vectors."""

import sympy as sp

from checks.formulas.profile import Profile
from numerics.kernels import NNGP, NTK, AngleKernel, Kernel, Laplace
from theory.endpoints.kernels import Nngp, Ntk
from theory.symbols import u


def exact_form(kernel: Kernel) -> sp.Expr | None:
    """None if it has none. A subclass may be another function, so it has none."""
    match kernel:
        case NTK() if type(kernel) is NTK:
            bias = int(kernel.bias)
            return Ntk(kernel.depth, bias, u) if kernel.depth > 1 else u + bias
        case NNGP() if type(kernel) is NNGP:
            return Nngp(kernel.depth, u) if kernel.depth > 1 else u
        case Laplace() if type(kernel) is Laplace:
            return sp.exp(-sp.Rational(repr(float(kernel.c))) * sp.sqrt(1 - u))
        case AngleKernel(function=Profile(formula=formula)) if type(kernel) is AngleKernel:
            return formula
    return None
