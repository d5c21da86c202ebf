"""A kernel formula as a floating-point function of the angle."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy as sp
import torch
from torch import Tensor

from checks.formulas import floats
from checks.formulas.anchored import Anchored, k0, k1, power, rational
from numerics import networks
from numerics.kernels import NNGP, NTK, AngleKernel, Kernel, Laplace
from numerics.networks.kernel import NetworkKernel as NumericNetworkKernel
from theory.endpoints.kernels import NetworkKernel, Nngp, Ntk, network
from theory.networks import Activation, Dense, Residual, Serial
from theory.networks.kernels import Layered
from theory.symbols import u


def _numeric_layer(layer: Dense | Activation | Residual) -> Any:
    if isinstance(layer, Activation):
        options = {key: int(x) if key == "power" else float(x) for key, x in layer.options}
        return networks.Activation(layer.name, **options)  # type: ignore[arg-type]
    if isinstance(layer, Residual):
        branch = map(_numeric_layer, layer.branch.layers)
        return networks.Residual(*branch, scale=float(layer.scale))
    deviations = (math.sqrt(float(x)) for x in (layer.weight_variance, layer.bias_variance))
    rates = () if layer.has_usual_rates else (float(layer.weight_rate), float(layer.bias_rate))
    return networks.Dense(*deviations, *rates)


@lru_cache(maxsize=64)
def _numeric_network(network: Serial) -> networks.Serial:
    return networks.Serial(*map(_numeric_layer, network.layers))


def _network_kernel(node: sp.Expr) -> Kernel:
    if isinstance(node, Layered):
        network = _numeric_network(node.blueprint.network)
        return NumericNetworkKernel(network, node.blueprint.tangent, per_coordinate=False)
    return NTK(node.depth, bias=bool(node.bias)) if isinstance(node, Ntk) else NNGP(node.depth)


def _layered(node: Layered, cosine: Anchored) -> Anchored:
    """Near u = 1 it is anchored where it can be, so that rounding never takes it past its peak."""
    kernel, peak = _network_kernel(node), node.blueprint.on_diagonal
    value = kernel.profile(cosine.angle_from(1))
    if cosine.anchor != 1 or peak is None or not peak.is_Rational:
        return Anchored.plain(value)
    offset = (value - float(kernel.profile(0.0))).clamp(max=0)
    return Anchored.plain(offset) + rational(Fraction(peak.p, peak.q), value)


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
    if isinstance(node, Layered):
        return _layered(node, _evaluate(node.cosine, cosine))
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
    factor, node = formula.as_independent(u, as_Add=False)
    if isinstance(node, Ntk | Nngp | Layered) and node.cosine == u and factor.is_positive:
        return _network_kernel(node) if factor == 1 else float(factor) * _network_kernel(node)
    if isinstance(formula, sp.exp):
        rate = -formula.args[0] / sp.sqrt(1 - u)
        if rate.is_Rational and rate > 0:
            return Laplace(float(rate))
    return AngleKernel(Profile(formula))
