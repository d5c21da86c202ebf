"""The decay of a kernel's eigenvalues, for each parity of the degree, from its two endpoints.

A term c t**nu at u = 1 adds c C(d, nu) k**(1 - d - 2 nu) to the eigenvalue of degree k, a term at
u = -1 adds (-1)**k times that, and integer powers add nothing. The proof is beside this file.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import filterfalse
from typing import Any, Literal

import sympy as sp
from flint import arb, ctx

from theory.endpoints.coefficients import PRECISION, Coefficient, UndecidedError, rational
from theory.endpoints.expansion import expand
from theory.endpoints.parity import is_polynomial, parity_part
from theory.endpoints.regularity import require_analytic, without_kinks
from theory.endpoints.series import CancellationError, Exponent, Window
from theory.harmonics.formulas import decay_constant
from theory.networks.degrees import ENDLESS
from theory.networks.kernels import Layered, is_smooth_network, top_degrees
from theory.proof.written import written_proof

PROOF = written_proof(__file__)

AMPLITUDE = sp.Symbol("c")  # stands for an amplitude that is too long to write out
LENGTHS = (4, 8, 16, 32)  # of the series, tried in turn while terms cancel
_LONGEST_AMPLITUDE = 400  # characters
_LARGEST_EVALUATED = 40  # past this dimension or nu, gamma functions are shorter unevaluated


@dataclass(frozen=True)
class ParityLaw:
    """mu_k ~ constant * k**exponent along one parity, if `kind` is "power".

    `nu` is the first fractional power whose coefficient c_1 +- c_-1, `amplitude`, is not zero.
    `exact` is the constant in closed form, and `constant` a ball around it. `nu` and `exponent`
    are in SymPy. For the other kinds all of these are None, as is `constant` for a symbolic
    dimension.
    """

    kind: Literal["power", "zero", "faster-than-power"]
    nu: Any = None
    exponent: Any = None
    amplitude: sp.Expr | None = None
    exact: sp.Expr | None = None
    constant: arb | None = None
    amplitude_ball: arb | None = None


def decay_law(formula: sp.Expr, dim: int | sp.Symbol) -> tuple[ParityLaw, ParityLaw]:
    """The laws for even and for odd degrees on the sphere of R^dim.

    "zero" means zero from some degree on. A formula outside the theorem's hypotheses, or one for
    which they cannot be proved, raises ValueError with the reason.
    """
    require_analytic(formula)
    formula = without_kinks(formula)
    with ctx.workprec(PRECISION):
        return _parity_law(formula, 0, dim), _parity_law(formula, 1, dim)


def _fractional_terms(
    formula: sp.Expr, end: int, length: int
) -> tuple[dict[Exponent, Coefficient], Exponent]:
    """The terms that are not analytic, and the exponent below which none is missing.

    Summands are expanded one by one, so that a smooth one does not use up the length.
    """
    terms: dict[Exponent, Coefficient] = {}
    order = math.inf
    for summand in filterfalse(is_smooth_network, sp.Add.make_args(formula)):
        series = expand(summand, end, Window(length))
        if not series.is_analytic or series.order < 0:
            order = min(order, series.order)
        for exponent, value in series.terms.items():
            if exponent < 0 or exponent.denominator > 1:
                terms[exponent] = terms.get(exponent, rational(0)) + value
    if any(exponent < 0 and exponent < order and c.sign() for exponent, c in terms.items()):
        raise ValueError(f"the formula is infinite at u = {end}, so it is not a kernel")
    return terms, order


def _amplitudes(
    formula: sp.Expr, parity: int, length: int
) -> tuple[list[tuple[Fraction, Coefficient]], Exponent]:
    """Each fractional power with its c_1 +- c_-1, in order, and where they become partial."""
    (aligned, first), (opposed, second) = (_fractional_terms(formula, e, length) for e in (1, -1))
    order: Exponent = min(first, second)
    sign, zero = rational((-1) ** parity), rational(0)
    powers = sorted(aligned | opposed)
    return [(nu, aligned.get(nu, zero) + sign * opposed.get(nu, zero)) for nu in powers], order


def _parity_law(formula: sp.Expr, parity: int, dim: int | sp.Symbol) -> ParityLaw:
    """Tries the formula itself first, since its leading terms seldom cancel."""
    order: Exponent = 0
    if top_degrees(formula) and _ends(formula, parity):
        return ParityLaw("zero")
    for attempt, length in enumerate((_first_length(formula), *LENGTHS)):
        part = parity_part(formula, parity) if attempt else formula
        try:
            amplitudes, order = _amplitudes(part, parity, length)
            leading = next(((nu, a) for nu, a in amplitudes if nu < order and a.sign()), None)
        except CancellationError:
            continue
        except UndecidedError:
            if attempt:
                raise
            continue  # the two ends may cancel in the symbolic part
        if leading:
            return _power_law(*leading, dim)
        if order == math.inf:
            return ParityLaw("zero" if _ends(formula, parity) else "faster-than-power")
    raise UndecidedError(
        f"for {('even', 'odd')[parity]} degrees, no fractional power survives in the first "
        f"{LENGTHS[-1]} terms, the limit (up to t**{float(order):.4g}), and a later one could "
        "not be ruled out; simplify the formula by hand"
    )


def _first_length(formula: sp.Expr) -> int:
    """A power p of ReLU has its first fractional term at p + 1/2, and terms go in halves."""
    layers = (x for node in formula.atoms(Layered) for x in node.blueprint.network.activations())
    return max([LENGTHS[0], *(2 * int(dict(x.options).get("power", 1)) for x in layers)])


def _ends(formula: sp.Expr, parity: int) -> bool:
    if degrees := top_degrees(formula) or top_degrees(parity_part(formula, parity)):
        return degrees.of_parity(parity) < ENDLESS
    return is_polynomial(parity_part(formula, parity))


def _constant_ball(nu: arb, dim: int) -> arb:
    """C(d, nu)."""
    half = arb(dim) / 2
    gammas = half.gamma() * (nu + half - 0.5).gamma() * (-nu).rgamma()
    return arb(2) ** (dim + nu - 2) * gammas / arb.pi().sqrt()


def _power_law(nu: Fraction, amplitude: Coefficient, dim: int | sp.Symbol) -> ParityLaw:
    power, exact = sp.Rational(nu), amplitude.exact()
    if exact.has(sp.Dummy) or len(str(exact)) > _LONGEST_AMPLITUDE:
        exact = AMPLITUDE
    if isinstance(dim, sp.Symbol):
        closed = sp.powsimp(sp.factor_terms(exact) * decay_constant(dim, power))
        return ParityLaw("power", power, 1 - dim - 2 * power, exact, closed, None, amplitude.ball)
    if dim > _LARGEST_EVALUATED or nu > _LARGEST_EVALUATED:
        factors = exact, *decay_constant(dim, power, evaluate=False).args
        closed = sp.Mul(*(factor for factor in factors if factor != 1), evaluate=False)
    else:
        closed = sp.factor_terms(sp.expand_mul(exact * decay_constant(dim, power), deep=False))
    constant = amplitude.ball * _constant_ball(rational(nu).ball, dim)
    return ParityLaw("power", power, 1 - dim - 2 * power, exact, closed, constant, amplitude.ball)


def asymptotic_eigenvalue(formula: sp.Expr, dim: int, degree: int) -> float:
    """The law with its next terms, from series of eight: close at moderate degrees."""
    total = arb(0)
    with ctx.workprec(PRECISION):
        amplitudes, order = _amplitudes(formula, degree % 2, length=8)
        for power, amplitude in (term for term in amplitudes if term[0] < order):
            nu = rational(power).ball
            ratio = (degree - nu).gamma() * (degree + nu + dim - 1).rgamma()
            total += amplitude.ball * _constant_ball(nu, dim) * ratio
    return float(total)


def asymptotic_terms(
    formula: sp.Expr, dim: int, parity: int, length: int
) -> list[tuple[float, float]]:
    """Pairs (c, nu), such that mu_k is near the sum of c Gamma(k - nu) / Gamma(k + nu + dim - 1).

    Each summand gives its first terms, so that a faint rough one does not crowd out the others.
    """
    with ctx.workprec(PRECISION):
        return [
            (float(amplitude.ball * _constant_ball(rational(nu).ball, dim)), float(nu))
            for nu, amplitude in _amplitudes(formula, parity, length)[0]
            if not amplitude.ball.contains(0)
        ]
