"""A kernel formula as a floating-point function of the angle."""

import math
from dataclasses import dataclass
from fractions import Fraction

import sympy as sp
import torch
from torch import Tensor

from checks.formulas import floats
from checks.formulas.anchored import Anchored, k0, k1, power, rational
from numerics.kernels import NNGP, NTK, AngleKernel, Kernel, Laplace
from theory.endpoints.kernels import NetworkKernel, Nngp, Ntk, network
from theory.symbols import u


def _network_kernel(node: sp.Expr) -> Kernel:
    return NTK(node.depth, bias=bool(node.bias)) if isinstance(node, Ntk) else NNGP(node.depth)


def _evaluate(node: sp.Expr, cosine: Anchored, *, near_branch: bool = False) -> Anchored:
    """`near_branch` marks the inside of a root or an arc, where the offset must be accurate."""
    if node == u:
        return cosine
    if node.is_Rational:
        return rational(Fraction(node.p, node.q), cosine.value)
    if not node.has(u):
        return Anchored.plain(cosine.value.new_tensor(float(node)))
    if isinstance(node, Ntk | Nngp) and node.cosine == u and not near_branch:
        return Anchored.plain(_network_kernel(node).profile(cosine.angle_from(1)))
    near_branch |= isinstance(node, NetworkKernel | sp.acos | sp.asin)
    near_branch |= node.is_Pow and not node.exp.is_Integer
    parts = [_evaluate(argument, cosine, near_branch=near_branch) for argument in node.args]
    last = parts[-1]
    match node:
        case sp.Add() | sp.Mul():
            return floats.apply(node, parts, torch, torch.special)
        case sp.Pow() if node.exp.is_number:
            return power(parts[0], node.exp)
        case sp.exp() if last.anchor == 0:
            return Anchored(last.value.exp(), Fraction(1), last.value.expm1())
        case sp.acos():
            return Anchored.plain(last.angle_from(1))
        case sp.asin():
            return Anchored.plain(math.pi / 2 - last.angle_from(1))
        case NetworkKernel():
            return network(node, last, k0, k1)
    return Anchored.plain(floats.apply(node, (part.value for part in parts), torch, torch.special))


@dataclass(frozen=True)
class Profile:
    """A class, so that the kernel can be pickled and compared."""

    formula: sp.Expr

    def __call__(self, angle: Tensor) -> Tensor:
        values, aligned = torch.empty_like(angle), angle <= math.pi / 2
        for end, half in ((1, aligned), (-1, ~aligned)):
            angles = angle[half]
            distance = angles if end == 1 else math.pi - angles
            cosine = Anchored(angles.cos(), Fraction(end), -2 * end * (distance / 2).sin() ** 2)
            values[half] = _evaluate(self.formula, cosine).value
        return values


def numeric_kernel(formula: sp.Expr) -> Kernel:
    """The library's own kernel where the formula is just that, since its solvers are faster."""
    if isinstance(formula, Ntk | Nngp) and formula.cosine == u:
        return _network_kernel(formula)
    if isinstance(formula, sp.exp):
        rate = -formula.args[0] / sp.sqrt(1 - u)
        if rate.is_Rational and rate > 0:
            return Laplace(float(rate))
    return AngleKernel(Profile(formula))
