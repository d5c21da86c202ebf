"""Elementary and arc-cosine functions of a series, at regular points and at branch points."""

import math
from fractions import Fraction
from functools import cache, reduce
from operator import or_

import sympy as sp
from flint import acb, arb

from theory.endpoints.coefficients import Coefficient, rational
from theory.endpoints.elementary import UNDEFINED
from theory.endpoints.functions import FUNCTIONS, Trait, having
from theory.endpoints.kernels import K1
from theory.endpoints.lattice import Lattice
from theory.endpoints.series import HALF, CancellationError, Series
from theory.symbols import u

Taylor = list[Coefficient]

_RADII_TRIED = 64


@cache
def _slope(function: type) -> tuple[sp.Expr, sp.Expr]:
    """The derivative, as a constant and a shape."""
    return FUNCTIONS[function].slope.as_independent(u, as_Add=False)


@cache
def _quadratic(formula: sp.Expr) -> Taylor:
    polynomial = sp.Poly(formula, u)
    assert polynomial.degree() <= 2
    return [rational(Fraction(polynomial.nth(j))) for j in range(3)]


def _slope_taylor(scale: sp.Expr, shape: sp.Expr, x: Coefficient, length: int) -> Taylor:
    """Of g = scale * exp(q) or scale * q**p for a quadratic q, by g' = q' g or q g' = p q' g."""
    base, p = shape.as_base_exp()
    constant, linear, square = _quadratic(p if base is sp.E else base)
    dq = linear + rational(2) * square * x
    if base is sp.E:
        lead, first = rational(1), (constant + (linear + square * x) * x).apply(sp.exp)
    else:
        lead, p = constant + linear * x + square * (x * x), Fraction(p)
        first = lead**p
    values = [rational(0), Coefficient.of(scale) * first]
    for j in range(length - 1):
        near, far = (1, 2) if base is sp.E else (p - j, 2 * p - j + 1)
        total = rational(near) * dq * values[-1] + rational(far) * square * values[-2]
        values.append(total * (rational(j + 1) * lead) ** -1)
    return values[1:]


def _taylor(function: type, x: Coefficient, length: int) -> Taylor:
    """The first `length` Taylor coefficients at a point where the function is analytic."""
    (scale, shape), value = _slope(function), x.apply(function)
    if shape.args != (u,):
        slopes = _slope_taylor(scale, shape, x, length - 1)
    elif _slope(shape.func)[1].func is not function:
        slopes = [Coefficient.of(scale) * g for g in _taylor(shape.func, x, length - 1)]
    else:  # the second derivative is a multiple of the function
        pair = value, Coefficient.of(scale) * x.apply(shape.func)
        for member in pair:
            member.sign()  # makes sin(pi) an exact zero, so that the symmetry of cos at pi is seen
        ratio = Fraction(scale * _slope(shape.func)[0])
        return [
            pair[j % 2] * rational(ratio ** (j // 2) / math.factorial(j)) for j in range(length)
        ]
    return [value, *(g * rational(Fraction(1, j + 1)) for j, g in enumerate(slopes))]


def _at_regular_point(function: type, centre: Coefficient, offset: Series) -> Series:
    taylor = _taylor(function, centre, max(4, offset.window.length))
    # For these functions, two alternate zeros among four coefficients mean that it is even or odd.
    lattice = reduce(or_, (Lattice(j) for j, c in enumerate(taylor) if not c.ball.is_zero()))
    radius, majorant = arb(1), UNDEFINED
    for _ in range(_RADII_TRIED):  # Cauchy's estimate, on the first disc that is found to do
        radius /= 4
        disc = centre.ball + acb(arb(0, radius), arb(0, radius))
        majorant = FUNCTIONS[function].ball(disc).abs_upper()
        if majorant.is_finite():
            break
    return offset.substituted_in(taylor, radius, majorant, lattice)


def _integrated_arc(order: int, gap: Series) -> Series:
    """acos(1 - x)/sqrt(2) = sqrt(x) (1 + x/12 + ...), integrated `order` times from 0."""
    taylor = [Fraction(math.comb(2 * j, j), 8**j * (2 * j + 1)) for j in range(gap.window.length)]
    for n in range(1, order + 1):
        taylor = [value / (j + n + HALF) for j, value in enumerate(taylor)]
    analytic = gap.substituted_in(list(map(rational, taylor)), arb(2), arb(1), Lattice(0, 1))
    return gap ** (order + HALF) * analytic


def arc_cosine_at_end(order: int, end: int, gap: Series) -> Series:
    """k_n at end * (1 - gap), from k_n' = n**2/(2n - 1) k_(n-1).

    k_n vanishes at -1, and k_n(u) + (-1)**n k_n(-u) is a polynomial that is 1 at u = 1.
    """
    scale, polynomial = Fraction(1), [Fraction(1)]  # in the gap
    for n in range(1, order + 1):
        factor = Fraction(n * n, 2 * n - 1)
        scale *= factor
        polynomial = [Fraction(1), *(-factor * c / (j + 1) for j, c in enumerate(polynomial))]
    sign = (-1) ** (order + 1) if end == 1 else 1
    total = _integrated_arc(order, gap) * Coefficient.of(sign * scale * sp.sqrt(2) / sp.pi)
    if end == -1:
        return total
    for j in range(order, 0, -1):
        total += gap**j * rational(polynomial[j])
    return total + 1


def _at_branch_point(function: type, end: int, gap: Series) -> Series:
    """The function at end * (1 - gap)."""
    if gap.factored()[1].sign() < 0:
        raise ValueError(f"the argument of {function.__name__.lower()} leaves [-1, 1]")
    if function is K1:
        return arc_cosine_at_end(1, end, gap)
    slope = -end * _slope(function)[0] * sp.sqrt(2)
    return _integrated_arc(0, gap) * Coefficient.of(slope) + Coefficient.of(function(end))


def apply(function: type, argument: Series) -> Series:
    """`function(argument)`, or a ValueError that says why it has no series of powers."""
    if quotient := FUNCTIONS[function].quotient:
        return apply(quotient[0], argument) * apply(quotient[1], argument) ** -1
    if FUNCTIONS[function].slope is None:
        raise ValueError(f"{function} is a step function")
    centre, offset = argument.terms.get(0, rational(0)), argument.without(0)
    for exponent, value in argument.terms.items():
        if exponent < 0 and value.sign():
            raise ValueError(f"the argument of {function.__name__.lower()} is unbounded")
        offset = offset.without(exponent) if exponent < 0 else offset
    if argument.order <= 0:
        raise CancellationError("a quotient cancels to every order that was computed")
    if function is sp.log and centre.sign() <= 0:
        raise ValueError("it has a logarithm, which is not a sum of powers")
    if function in having(Trait.ARC):
        for end in (1, -1):
            margin = (rational(1) - rational(end) * centre).sign()
            if margin < 0:
                raise ValueError(f"the argument of {function.__name__.lower()} leaves [-1, 1]")
            if margin == 0:
                return _at_branch_point(function, end, -offset if end == 1 else offset)
    return _at_regular_point(function, centre, offset)
