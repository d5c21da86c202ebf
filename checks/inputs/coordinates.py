"""A kernel in any of the forms that the tools take, a formula in coordinates among them."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from checks.errors import InputError, refusals
from checks.formulas.coordinates import DISTANCE, PRODUCT, PairFormula, coordinates_in, names_in
from checks.formulas.formula import parse_formula
from checks.inputs.kernels import (
    KernelFormula,
    Parameters,
    parameter_values,
    parse_kernel,
    resolve_kernel,
)

if TYPE_CHECKING:
    from numerics.kernels import Kernel


def _pair_formula(text: str, parameters: Parameters | None) -> PairFormula | None:
    """None for a formula in the cosine. A parameter keeps its name, even if that is x1."""
    taken = (parameters or {}).keys()
    symbols = coordinates_in(text, "xy", taken)
    symbols |= {s.name: s for s in (DISTANCE, PRODUCT) if s.name in names_in(text) - taken}
    if not symbols:
        return None
    if "u" in names_in(text):
        raise InputError(
            f"a kernel must be a formula in u or in {min(symbols)}, not in both: on unit rows, "
            "dot is u"
        )
    return PairFormula(parse_formula(text, parameter_values(parameters or {}, {"u"}) | symbols))


def kernel_on_sphere(kernel: Any, dim: int, parameters: Parameters | None) -> KernelFormula:
    """As `resolve_kernel`. An object has no use for `parameters`, which may be the target's."""
    if not isinstance(kernel, str):
        return resolve_kernel(kernel, dim)
    if pairs := _pair_formula(kernel, parameters):
        return replace(resolve_kernel(pairs, dim), text=kernel)
    return resolve_kernel(kernel, dim, parameters)


def kernel_on_rows(kernel: Any, parameters: Parameters | None) -> "Kernel":
    """For rows as they are. A kernel that needs unit rows will refuse any others."""
    if isinstance(kernel, str):
        kernel = _pair_formula(kernel, parameters) or parse_kernel(kernel, parameters).kernel
    elif parameters:
        raise InputError("parameters must go with a formula; a kernel object holds its own")
    from numerics.kernels import as_kernel

    with refusals():
        return as_kernel(kernel)


def kernel_name(kernel: Any) -> str:
    return kernel if isinstance(kernel, str) else getattr(kernel, "__name__", None) or repr(kernel)
