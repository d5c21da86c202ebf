"""A kernel in any of the forms that the tools take, a formula in coordinates among them."""

import math
import operator
import textwrap
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any

import sympy as sp

from checks.errors import InputError, refusals
from checks.formulas.coordinates import DISTANCE, PRODUCT, PairFormula, coordinates_in, names_in
from checks.inputs.kernels import KernelFormula, Parameters, parse_kernel, resolve_kernel
from theory.endpoints.kernels import Nngp, Ntk
from theory.networks.kernels import Layered
from theory.symbols import u

if TYPE_CHECKING:
    from numerics.kernels import Kernel

_ON_UNIT_ROWS = {DISTANCE.name: sp.sqrt(2 - 2 * u), PRODUCT.name: u}
_HIGHEST_POWER = 16  # of a network's kernel, which is computed once for each factor
_LONGEST_NAME = 200


def _pair_symbols(text: str, parameters: Parameters) -> dict[str, sp.Symbol]:
    """Those that the text uses. A parameter keeps its name, even if that is x1."""
    symbols, names = coordinates_in(text, "xy", parameters), names_in(text) - parameters.keys()
    return symbols | {symbol.name: symbol for symbol in (DISTANCE, PRODUCT) if symbol.name in names}


def kernel_on_sphere(kernel: Any, dim: int, parameters: Parameters | None) -> KernelFormula:
    """As `resolve_kernel`. An object has no use for `parameters`, which may be the target's."""
    if not isinstance(kernel, str):
        return resolve_kernel(kernel, dim)
    names = _pair_symbols(kernel, parameters or {}).keys()
    if not names <= _ON_UNIT_ROWS.keys():
        return replace(resolve_kernel(kernel_on_rows(kernel, parameters), dim), text=kernel)
    in_cosine = {name: _ON_UNIT_ROWS[name] for name in names}
    return resolve_kernel(kernel, dim, {**(parameters or {}), **in_cosine})


def kernel_on_rows(kernel: Any, parameters: Parameters | None) -> "Kernel":
    """For rows as they are. A kernel that needs unit rows will refuse any others."""
    if isinstance(kernel, str):
        return _formula_on_rows(kernel, parameters or {})
    if parameters:
        raise InputError("parameters must go with a formula; a kernel object holds its own")
    from numerics.kernels import as_kernel

    with refusals():
        return as_kernel(kernel)


def _formula_on_rows(text: str, parameters: Parameters) -> "Kernel":
    symbols, in_cosine = _pair_symbols(text, parameters), "u" in names_in(text)
    if symbols and in_cosine:
        raise InputError(
            f"a kernel must be a formula in u or in {min(symbols)}, not in both: on unit rows, "
            "dot is u"
        )
    formula = parse_kernel(text, {**parameters, **symbols})
    with refusals():
        if not in_cosine and (composed := _composed(formula.expression)) is not None:
            return composed
    if symbols:
        raise InputError(
            f"beside {min(symbols)}, ntk(...) and nngp(...) must only be added and multiplied; "
            "step(...) takes unit rows"
        )
    return formula.kernel


def _composed(node: sp.Expr) -> "Kernel | None":
    """Sums and products of networks' kernels and formulas in coordinates, which take any rows."""
    from checks.formulas.profile import numeric_kernel  # torch takes seconds to import
    from numerics.kernels import Constant, FunctionKernel

    if isinstance(node, Ntk | Nngp | Layered):
        return numeric_kernel(node)
    if node.is_number and node.is_positive:
        if not 0 < float(node) < math.inf:
            raise InputError(
                "the kernel's scale must lie within float64: it overflows or underflows"
            )
        return Constant(float(node))
    if node == u or not node.has(u):  # u was not typed, so it is a network of one layer
        return FunctionKernel(PairFormula(node.xreplace({u: PRODUCT})))
    if node.is_Pow and node.exp.is_Integer and 0 < node.exp <= _HIGHEST_POWER:
        terms = [node.base] * int(node.exp)
    elif node.is_Add or node.is_Mul:
        plain, rest = node.as_independent(u, as_Add=node.is_Add)
        terms = [plain] * (plain != node.identity) + list(node.make_args(rest))
    else:
        return None
    parts: list[Any] = list(map(_composed, terms))
    if any(part is None for part in parts):
        return None
    if node.is_Mul and isinstance(parts[0], Constant):
        parts[0] = parts[0].value
    return reduce(operator.add if node.is_Add else operator.mul, parts)


def kernel_name(kernel: Any) -> str:
    if isinstance(kernel, str):
        return kernel
    return textwrap.shorten(getattr(kernel, "__name__", None) or repr(kernel), _LONGEST_NAME)
