"""The decay law of a kernel's eigenvalues, and the comparison of two kernels' RKHSs."""

import sys
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import sympy as sp

from checks.errors import InputError, refusals
from checks.inputs.coordinates import kernel_on_sphere
from checks.inputs.domains import checked_dimension
from checks.inputs.kernels import KernelFormula, Parameters, resolve_kernel
from checks.tools.spectrum import as_decimals
from theory.arccosine import AntipodalCosine
from theory.endpoints.kernels import K0, K1, Gain
from theory.endpoints.positivity import has_nonnegative_taylor_series
from theory.harmonics import rkhs
from theory.harmonics.definiteness import Definiteness, definiteness
from theory.harmonics.laws import AMPLITUDE, ParityLaw, decay_law

if TYPE_CHECKING:
    from checks.tools.decay_fit import MeasuredLaw

_FIELDS = (
    "exponent",
    "constant",
    "exact",
    "constant_decimal",
    "nu",
    "exponent_exact",
    "constant_error",
    "c",
    "c_error",
)
_ARC_COSINES = "k0(x) = 1 - acos(x)/pi and k1(x) = x*k0(x) + sqrt(1 - x**2)/pi"
_DEFINITIONS = {
    (Gain,): "P(L) is the product of k0(s(l)) over 2 <= l < L",
    (Gain, AntipodalCosine): "s(2) = 0 and s(l + 1) = k1(s(l))",
    (Gain, AntipodalCosine, K0, K1): _ARC_COSINES,
    (AMPLITUDE,): "c is the coefficient of t**nu in kernel(1 - t) + (-1)**k * kernel(-1 + t)",
}


@dataclass(frozen=True)
class DecayReport:
    """mu_k ~ constant * k**exponent on the sphere of R^dim, along each parity of k.

    The laws are `MeasuredLaw`s if the kernel has no exact form.
    """

    kernel: str
    dim: int | sp.Symbol
    even: "ParityLaw | MeasuredLaw"
    odd: "ParityLaw | MeasuredLaw"
    definiteness: Definiteness

    @property
    def definitions(self) -> list[str]:
        """What the symbols in the exact constants mean."""
        derived = (law for law in (self.even, self.odd) if isinstance(law, ParityLaw))
        exact = sp.Tuple(*(law.exact for law in derived if law.exact is not None))
        return [text for symbols, text in _DEFINITIONS.items() if exact.has(*symbols)]

    def as_json(self) -> dict[str, Any]:
        return {
            "kernel": self.kernel,
            "dim": self.dim if isinstance(self.dim, int) else str(self.dim),
            "even": _law_as_json(self.even),
            "odd": _law_as_json(self.odd),
            "definitions": self.definitions,
            "positive_definite": self.definiteness.positive,
            "negative_degree": self.definiteness.negative_degree,
        }


def _law_as_json(law: "ParityLaw | MeasuredLaw") -> dict[str, Any]:
    """`constant` is null where it outruns floats, as in high dimension; see `constant_decimal`."""
    if not isinstance(law, ParityLaw):
        return asdict(law)
    found = {"kind": law.kind} | dict.fromkeys(_FIELDS)
    if law.exact is None:
        return found
    found |= {"exact": str(law.exact), "nu": str(law.nu), "exponent_exact": str(law.exponent)}
    if law.exact.has(AMPLITUDE):
        found["c"], found["c_error"] = map(str, as_decimals(law.amplitude_ball))
    if law.constant is None:
        return found
    constant, error = as_decimals(law.constant)
    fits = Decimal(sys.float_info.min) < abs(constant) < Decimal(sys.float_info.max)
    return found | {
        "exponent": float(law.exponent),
        "constant": float(constant) if fits else None,
        "constant_decimal": str(constant),
        "constant_error": str(error),
    }


def _dimension(dim: int | sp.Symbol) -> int | sp.Symbol:
    if not isinstance(dim, sp.Symbol):
        return checked_dimension("sphere", dim)
    if dim.name in ("c", "k", "u"):
        raise InputError(f"dim must not be called {dim.name!r}: the law uses that name")
    return dim


def _resolved(kernel: Any, dim: int | sp.Symbol, parameters: Parameters | None) -> KernelFormula:
    resolve = kernel_on_sphere if isinstance(kernel, str) else resolve_kernel
    if isinstance(dim, int):
        return resolve(kernel, dim, parameters)
    one, other = (resolve(kernel, size, parameters) for size in (3, 4))
    if one.expression is None:
        raise InputError("dim must be a number for a kernel that has no exact form")
    if one.expression != other.expression:
        raise InputError(
            "dim must be a number for this kernel, which itself depends on it: a network's .ntk "
            "and .nngp divide x.y by the dimension. A formula such as ntk(4, bias_std=0.1) does not"
        )
    return one


@refusals()
def decay(
    kernel: Any, dim: int | sp.Symbol, *, parameters: Parameters | None = None
) -> DecayReport:
    """Derives the law of a formula or a kernel object from its series at u = 1 and u = -1.

    A formula outside the theorem's hypotheses raises `InputError` with the reason. A kernel with
    no exact form, such as a plain callable, has its law measured.

    >>> law = decay("ntk(4, bias=true)", dim=2).even
    >>> law.exact, law.exponent
    (9/pi**2, -2)
    >>> decay("nngp(3, bias_std=0.1)", dim=sp.Symbol("d")).odd.exponent
    -d - 2
    """
    dim = _dimension(dim)
    formula = _resolved(kernel, dim, parameters)
    if (expression := formula.expression) is None:
        from checks.tools.decay_fit import measured_laws  # imports torch

        return DecayReport(
            formula.text, dim, *measured_laws(formula.kernel, dim), Definiteness(None)
        )
    laws = decay_law(expression, dim)
    if isinstance(dim, int):
        return DecayReport(formula.text, dim, *laws, definiteness(expression, dim, laws))
    everywhere = has_nonnegative_taylor_series(expression)
    return DecayReport(formula.text, dim, *laws, Definiteness(everywhere or None))


@refusals()
def compare_rkhs(
    first: Any, second: Any, dim: int | sp.Symbol, *, parameters: Parameters | None = None
) -> rkhs.Comparison:
    """Whether each kernel's RKHS on the sphere of R^dim lies in the other's, and why.

    >>> compare_rkhs("ntk(3)", "exp(-sqrt(1-u))", dim=4).same
    True
    """
    dim = _dimension(dim)
    written = [isinstance(kernel, str | sp.Expr) for kernel in (first, second)]
    one, other = (
        _resolved(kernel, dim, parameters if is_formula or not any(written) else None).expression
        for kernel, is_formula in zip((first, second), written, strict=True)
    )
    if one is None or other is None:
        name = "first" if one is None else "second"
        reason = (
            f"the {name} kernel has no exact form, and finitely many eigenvalues settle nothing"
        )
        return rkhs.Comparison(*[rkhs.Inclusion(None, reason, proved=False)] * 2)
    if isinstance(dim, int):
        return rkhs.compare_rkhs(one, other, dim)
    if not all(map(has_nonnegative_taylor_series, (one, other))):
        raise InputError(
            "dim must be a number, unless both kernels are shown to have no negative Taylor "
            "coefficient: otherwise the answer may depend on it"
        )
    # Then neither the zero eigenvalues nor the difference of two exponents depend on it.
    return rkhs.compare_rkhs(one, other, 3)
