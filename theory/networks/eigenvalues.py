"""Eigenvalues in closed form, on the unit sphere of R^d with its uniform probability measure.

A network with one activation has a kernel that is a sum of terms u**j f(u), for a few functions f.
Each f below has its eigenvalue from the Funk-Hecke formula, or by summing its Taylor series against
`theory.harmonics.formulas.monomial_eigenvalue`.
"""

import sympy as sp

from theory.harmonics.formulas import monomial_eigenvalue
from theory.networks.activations import ArcCosine
from theory.networks.layers import Serial, require_network
from theory.networks.numbers import Numbers
from theory.symbols import d, k, u

LEAST_SYMBOLIC_DEGREE = 4
_NO_CLOSED_FORM = (
    "no closed form is known for these eigenvalues: the network must have one activation, and no "
    "bias before it unless it is sin; `spectrum` encloses the eigenvalues of any network"
)


def _arc_cosine(order: sp.Expr, dim: sp.Expr, degree: sp.Expr) -> sp.Expr:
    """The kernel is a mean of relu(w.x)**n relu(w.y)**n, so this is a multiple of a square."""
    gammas = sp.gamma((order - degree) / 2 + 1) * sp.gamma((order + degree + dim) / 2)
    scale = sp.factorial(order) ** 2 / (2 ** (order + 1) * sp.factorial2(2 * order - 1))
    return scale * sp.gamma(dim / 2) * sp.gamma(dim / 2 + order) / gammas**2


def _exponential(rate: sp.Expr, dim: sp.Expr, degree: sp.Expr) -> sp.Expr:
    """Of exp(rate * u), for a positive rate."""
    index = dim / 2 - 1
    return sp.gamma(dim / 2) * (2 / rate) ** index * sp.besseli(degree + index, rate)


def _hypergeometric(
    top: tuple[sp.Expr, sp.Expr], gain: sp.Expr, dim: sp.Expr, degree: sp.Expr
) -> sp.Expr:
    """The sum over m of Gamma(a + m) Gamma(b + m) gain**(k + 2m) / (m! Gamma(k + d/2 + m))."""
    bottom = degree + dim / 2
    gammas = sp.gamma(top[0]) * sp.gamma(top[1]) / sp.gamma(bottom)
    return gammas * gain**degree * sp.hyper(top, [bottom], gain**2)


def _of_function(function: sp.Expr, dim: sp.Expr, degree: sp.Expr) -> sp.Expr:
    even, odd = ((1 + sign * (-1) ** degree) / 2 for sign in (1, -1))
    if function == 1:
        return sp.S.One if degree == 0 else sp.S.Zero
    inner = function.base if function.is_Pow else function.args[-1]
    shift, varying = sp.expand(inner).as_independent(u, as_Add=True)
    gain, power = varying.as_coeff_exponent(u)
    if gain.has(u):
        raise ValueError(_NO_CLOSED_FORM)
    match function:
        case ArcCosine() if inner == u:
            return _arc_cosine(function.args[0], dim, degree)
        case sp.sinh() | sp.cosh() if power == 1:
            weights = sp.sinh(shift), sp.cosh(shift)
            first, second = weights if isinstance(function, sp.sinh) else weights[::-1]
            return (first * even + second * odd) * _exponential(gain, dim, degree)
        case sp.asin() if (shift, power) == (0, 1):
            series = odd and _hypergeometric((degree / 2, degree / 2), gain, dim, degree)
            return odd * sp.gamma(dim / 2) / (2 * sp.pi) * series
        case sp.Pow() if power == 2 and function.exp < 0:
            order, top = -function.exp, (degree / 2 - function.exp, (degree + 1) / 2)
            series = _hypergeometric(top, sp.sqrt(-gain / shift), dim, degree)
            return (
                even
                * sp.gamma(dim / 2)
                / (sp.sqrt(sp.pi) * sp.gamma(order) * shift**order)
                * series
            )
    raise ValueError(_NO_CLOSED_FORM)


def _of_term(power: int, function: sp.Expr, dim: sp.Expr, degree: sp.Expr) -> sp.Expr:
    """Of u**power * function, by (2k + d - 2) u P_k = k P_(k-1) + (k + d - 2) P_(k+1)."""
    if function == 1:
        return monomial_eigenvalue(dim, power, int(degree)) if degree.is_Integer else sp.S.Zero
    if power == 0:
        return _of_function(function, dim, degree)
    above = _of_term(power - 1, function, dim, degree + 1)
    if degree == 0:
        return above
    below = _of_term(power - 1, function, dim, degree - 1)
    return (degree * below + (degree + dim - 2) * above) / (2 * degree + dim - 2)


def _terms(formula: sp.Expr) -> list[sp.Expr]:
    """Multiplied out, but not inside a function or a denominator."""
    if formula.is_Add:
        return [term for part in formula.args for term in _terms(part)]
    terms = [sp.S.One]
    for factor in sp.Mul.make_args(formula):
        parts = _terms(factor) if factor.is_Add and factor.has(u) else [factor]
        terms = [term * part for term in terms for part in parts]
    return terms


def _whole(value: int | sp.Expr, name: str, least: int) -> sp.Expr:
    number = sp.Integer(value) if type(value) is int else value
    if not isinstance(number, sp.Expr) or (
        number.is_number and not (number.is_Integer and number >= least)
    ):
        raise ValueError(
            f"{name} must be a symbol or a whole number from {least} on, not {value!r}"
        )
    return number


def eigenvalue(
    network: Serial, dim: int | sp.Expr = d, degree: int | sp.Expr = k, *, tangent: bool = True
) -> sp.Expr:
    """Of the tangent kernel, or else of the covariance; ValueError if no closed form is known.

    A symbolic degree stands for any from `LEAST_SYMBOLIC_DEGREE` on; pass the others as integers.

    >>> from theory.networks import mlp
    >>> eigenvalue(mlp(2), dim=2, degree=0)
    12/pi**2
    """
    require_network(network)
    dim, degree = _whole(dim, "dim", 2), _whole(degree, "a degree", 0)
    if len(list(network.activations())) > 1:
        raise ValueError(_NO_CLOSED_FORM)
    total = sp.S.Zero
    for term in _terms(network.kernel(tangent, Numbers())(u)):
        scale, varying = term.as_independent(u, as_Add=False)
        power = varying.as_powers_dict().get(u, 0)
        if (function := varying / u**power).is_Mul:
            raise ValueError(_NO_CLOSED_FORM)
        total += scale and scale * _of_term(int(power), function, dim, degree)
    return total
