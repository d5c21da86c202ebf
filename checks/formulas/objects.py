"""The exact form of a kernel object, between unit vectors."""

from typing import Any

import sympy as sp
from torch import Tensor

from checks.errors import is_refusal
from checks.formulas.coordinates import DISTANCE, PRODUCT, PairFormula
from checks.formulas.profile import Profile
from numerics import kernels, networks
from numerics.kernels.sphere import OnSphere
from numerics.networks.kernel import NetworkKernel
from theory.networks import Activation, Dense, Residual, Serial
from theory.networks.activations import q
from theory.networks.constants import exact_number
from theory.networks.hermite import Analytic
from theory.networks.kernels import network_formula, nngp
from theory.symbols import u


class _NoExactForm(Exception):
    pass


def _is_built_in(value: Any, kind: type) -> bool:
    """The library's own subclasses only add checks; a user's may be another function."""
    return isinstance(value, kind) and type(value).__module__.startswith("numerics.")


def _number(value: Any) -> sp.Expr:
    """Of a float, or of a tensor that is being tuned."""
    return exact_number(_plain(value), "a kernel's parameter")


def _plain(value: Any) -> float:
    return float(value.detach() if isinstance(value, Tensor) else value)


def _deviation(value: Any) -> float:
    """Only its square matters."""
    return abs(_plain(value))


def _of_pairs(formula: PairFormula) -> sp.Expr:
    expression = formula.expression.xreplace({DISTANCE: sp.sqrt(2) * sp.sqrt(1 - u), PRODUCT: u})
    if expression.free_symbols - {u}:
        raise _NoExactForm
    return expression


def _activation(layer: networks.Activation) -> Activation:
    layer = layer.settled()
    if isinstance(layer.function, str):
        slope = None if layer.slope is None else _number(layer.slope)
        return Activation(layer.function, slope, layer.power)
    if layer.slopes and layer.slopes[0] == 1:
        return Activation("leaky_relu", slope=_number(layer.slopes[1]))
    raise _NoExactForm


def _layer(layer: Any) -> Dense | Activation | Residual | Serial:
    if _is_built_in(layer, networks.Residual):
        scale = _plain(layer.scale)
        return Residual(*map(_layer, layer.layers), scale=scale) if scale else Serial()
    if _is_built_in(layer, networks.Serial):
        return Serial(*map(_layer, layer.layers))
    match type(layer):
        case networks.Dense:
            rates = (x if x is None else _number(x) for x in (layer.weight_rate, layer.bias_rate))
            return Dense(_deviation(layer.weight_std), _deviation(layer.bias_std), *rates)
        case networks.Activation:
            return _activation(layer)
    raise _NoExactForm


def _network(kernel: Any, input_variance: sp.Expr) -> sp.Expr:
    first, *rest = Serial(_layer(kernel.network)).layers
    if not isinstance(first, Dense):
        raise _NoExactForm
    weight, bias = sp.sqrt(first.weight_variance * input_variance), sp.sqrt(first.bias_variance)
    scaled = Dense(weight, bias, first.weight_rate * input_variance, first.bias_rate)
    return network_formula(Serial(scaled, *rest), kernel.tangent)


def _normalised_network(kernel: Any) -> sp.Expr:
    """Its weights restore the variance exactly, which their floats cannot."""
    activation = _activation(networks.Activation(kernel.activation))
    if isinstance(activation.definition.moment, Analytic):
        power = nngp(Serial(Dense(), activation)).subs(u, 1)
    else:
        power = activation.definition.mean_squares[0].subs(q, 1)
    block = Serial(activation, Dense(1 / sp.sqrt(power)))
    return network_formula(Serial(Dense(), *[block] * (kernel.depth - 1)), kernel.tangent)


def _form(kernel: Any, dim: int) -> sp.Expr:
    if isinstance(kernel, OnSphere):
        return _form(kernel.kernel, kernel.dim)
    match type(kernel):  # not a subclass, which may be another function
        case kernels.NTK | kernels.NNGP:
            return _network(kernel, sp.S.One)
        case kernels.ActivationNTK | kernels.ActivationNNGP:
            return _normalised_network(kernel)
        case kernels.Laplace:
            return sp.exp(-_number(kernel.c) * sp.sqrt(1 - u))
        case kernels.AngleKernel if isinstance(kernel.function, Profile):
            return kernel.function.formula
        case kernels.FunctionKernel if isinstance(kernel.function, PairFormula):
            return _of_pairs(kernel.function)
        case kernels.Sum:
            return _form(kernel.first, dim) + _form(kernel.second, dim)
        case kernels.Product:
            return _form(kernel.first, dim) * _form(kernel.second, dim)
        case kernels.Scaled:
            return _number(kernel.factor) * _form(kernel.kernel, dim)
        case kernels.Constant:
            return _number(kernel.value)
    if _is_built_in(kernel, NetworkKernel):
        return _network(kernel, sp.Rational(1, dim if kernel.per_coordinate else 1))
    raise _NoExactForm


def exact_form(kernel: kernels.Kernel, dim: int) -> sp.Expr | None:
    """A formula in the cosine u on the unit sphere of R^dim, or None if `theory` has none."""
    try:
        return _form(kernel, dim)
    except (_NoExactForm, ValueError) as error:
        if isinstance(error, ValueError) and not is_refusal(error):
            raise
        return None
