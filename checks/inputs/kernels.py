"""A kernel as a user types it: one formula, in its exact and its floating-point form."""

import textwrap
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import sympy as sp

from checks.errors import InputError, refusals, suggest
from checks.formulas.formula import Builder, parse_formula
from theory.endpoints.functions import entry
from theory.endpoints.kernels import K0, K1, NetworkKernel, Step, layer_count
from theory.networks import Activation, Dense, Serial, mlp
from theory.networks.constants import exact_number
from theory.networks.kernels import Blueprint, network_formula
from theory.symbols import u

if TYPE_CHECKING:
    from numerics.kernels import Kernel

MAX_DEPTH = 1_000
_LONGEST_NAME = 200
_OPTIONS = ("activation", "weight_std", "bias_std", "slope", "power", "residual")

Parameters = Mapping[str, sp.Expr | float | str]


@dataclass(frozen=True)
class KernelFormula:
    """`expression` is for `theory`, and `kernel` is the same function for `numerics`.

    `expression` is None for an object that has no exact form.
    """

    text: str
    expression: sp.Expr | None
    _given: "Kernel | None" = field(default=None, repr=False, compare=False)

    @cached_property
    def kernel(self) -> "Kernel":
        from checks.formulas.profile import numeric_kernel  # torch takes seconds to import

        return numeric_kernel(self.expression) if self._given is None else self._given


def _depth(depth: sp.Expr) -> sp.Integer:
    if not isinstance(depth, sp.Integer) or depth < 1:
        raise InputError(f"a depth must be a whole number of at least 1, as in ntk(4), not {depth}")
    if depth > MAX_DEPTH:
        raise InputError(f"the depth is more than {MAX_DEPTH:,}, the limit")
    return depth


def _network(tangent: bool, depth: sp.Expr, /, **options: Any) -> sp.Expr:
    """Left out, weight_std is 1 in the first layer, so that naming ReLU changes nothing."""
    name, known = ("ntk", (*_OPTIONS, "bias")) if tangent else ("nngp", _OPTIONS)
    for option in options.keys() - known:
        listed = f"{suggest(option, known)} Its options: {', '.join(known)}"
        raise InputError(f"{name} has no option {option!r}.{listed}")
    label = f"{name}({', '.join([str(depth), *(f'{key}={x}' for key, x in options.items())])})"
    activation, bias = str(options.pop("activation", "relu")).lower(), options.pop("bias", False)
    if bias not in (True, False, sp.S.One, sp.S.Zero):
        raise InputError(f"bias must be true or false, not {bias}")
    for option, value in options.items():
        if isinstance(value, str):
            raise InputError(f"{option} must be a number, and the name {value!r} has no value")
    bend = Activation(activation, options.pop("slope", None), options.pop("power", None))
    bias_std = options.get("bias_std", 0)
    if bias and bias_std != 0:
        raise InputError("bias=true is a bias that starts at zero, so bias_std must be left out")
    first = Dense(options.get("weight_std", 1), bias_std, bias_rate=1 if bias else None)
    network = Serial(first, *mlp(_depth(depth), bend, **options).layers[1:])
    return network_formula(network, tangent, label)


def _cosine(argument: sp.Expr) -> sp.Expr:
    if not isinstance(argument, sp.Expr):
        raise InputError(f"k0 and k1 must be given a formula in u, not {argument}")
    return argument


_CALLS: dict[str, Builder] = {
    "ntk": partial(_network, True),
    "nngp": partial(_network, False),
    "step": lambda depth: Step(_depth(depth), u),
    "k0": lambda cosine: K0(_cosine(cosine)),
    "k1": lambda cosine: K1(_cosine(cosine)),
}


def parameter_values(parameters: Parameters, reserved: Set[str]) -> dict[str, sp.Expr]:
    """Exact values. A float is read as the decimal that it prints as."""
    if name := min(parameters.keys() & reserved, default=None):
        raise InputError(f"a parameter cannot be called {name!r}: the formula uses that name")
    return {
        name: value if isinstance(value, sp.Expr) else parse_formula(str(value))
        for name, value in parameters.items()
    }


def parse_kernel(text: str, parameters: Parameters | None = None) -> KernelFormula:
    """Reads a formula in the cosine `u`, or raises `InputError` with the cause.

    It may call `ntk(D, ...)` and `nngp(D, ...)` with a network's options, `step(D)`, `k0(x)`,
    `k1(x)` and the usual functions. `parameters` gives values to other names.
    """
    values = parameter_values(parameters or {}, {"u", *_CALLS})
    return _checked(text, parse_formula(text, values | {"u": u}, _CALLS))


def _from_sympy(expression: sp.Expr, parameters: Parameters | None) -> KernelFormula:
    """Symbols go by their names, so that the caller's own `u` will do."""
    values = parameter_values(parameters or {}, {"u"}) | {"u": u}
    text = textwrap.shorten(str(expression), _LONGEST_NAME)
    for name in sorted({symbol.name for symbol in expression.free_symbols} - values.keys()):
        raise InputError(f"a kernel must be a formula in u, and the name {name!r} has no value")
    exact = {symbol: values[symbol.name] for symbol in expression.free_symbols}
    exact |= {x: exact_number(x, "a number in a kernel") for x in expression.atoms(sp.Float)}
    expression = expression.xreplace(exact)
    for node in sp.preorder_traversal(expression):
        known = isinstance(node, sp.Pow | Blueprint) or node == u or entry(node)
        if not (known or (node.is_Atom and node.is_real)):
            raise InputError(f"a kernel must not hold {str(node)[:60]}")
    return _checked(text, expression)


def _checked(text: str, expression: sp.Expr) -> KernelFormula:
    expression = expression.replace(
        lambda node: isinstance(node, NetworkKernel) and node.depth == 1,
        lambda node: node.written_out(),
    )
    if layer_count(expression) > MAX_DEPTH:
        raise InputError(f"the formula has more than {MAX_DEPTH:,} layers in all, the limit")
    return KernelFormula(text, expression)


def resolve_kernel(kernel: Any, dim: int, parameters: Parameters | None = None) -> KernelFormula:
    """Text, a SymPy formula, a `Kernel` or a callable of two sets of rows, on a unit sphere."""
    if isinstance(kernel, KernelFormula):
        return kernel
    if isinstance(kernel, str):
        return parse_kernel(kernel, parameters)
    if isinstance(kernel, sp.Expr):
        return _from_sympy(kernel, parameters)
    if isinstance(kernel, Serial):
        raise InputError("the kernel must be ntk(network) or nngp(network), not the network itself")
    if parameters:
        raise InputError("parameters must go with a formula; a kernel object holds its own")
    from checks.formulas.objects import exact_form  # torch takes seconds to import
    from numerics.kernels import as_kernel

    with refusals():
        given = as_kernel(kernel)
        restricted = given.on_sphere(dim)
    expression = exact_form(restricted, dim)
    if expression is not None and layer_count(expression) > MAX_DEPTH:
        expression = None
    return KernelFormula(textwrap.shorten(repr(given), _LONGEST_NAME), expression, restricted)
