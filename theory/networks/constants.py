"""A network's constants as exact numbers.

A float is read as the decimal that it prints as. A long one that is within rounding of a simple
fraction is read as that fraction, and so is the square of a standard deviation: whether a network
is at the edge of chaos must not turn on how 2**0.5 was rounded.
"""

import numbers
import sys
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy as sp

_TYPED_DIGITS = 13
_LARGEST_DENOMINATOR = 10**6
_ROUNDING = 4 * sys.float_info.epsilon


def _meant(value: float, powers: tuple[int, ...]) -> sp.Expr:
    if len(Decimal(repr(value)).as_tuple().digits) > _TYPED_DIGITS:
        for power in powers:
            exact = Fraction(value) ** power
            simple = exact.limit_denominator(_LARGEST_DENOMINATOR)
            if abs(exact) < _LARGEST_DENOMINATOR and abs(simple / exact - 1) <= _ROUNDING:
                return sp.root(sp.Rational(simple), power)
    return sp.Rational(repr(value))


def exact_number(value: Any, name: str, powers: tuple[int, ...] = (1,)) -> sp.Expr:
    """A real number in SymPy. One of these `powers` of a float may be a simple fraction."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        number = sp.sympify(value if isinstance(value, numbers.Rational) else float(value))
    else:
        number = value
    if not (isinstance(number, sp.Expr) and number.is_number and number.is_real):
        raise ValueError(f"{name} must be a finite real number, not {value!r}")
    if number.is_Float:
        return _meant(float(number), powers if number > 0 else (1,))
    return number.xreplace({x: _meant(float(x), (1,)) for x in number.atoms(sp.Float)})


def unsigned_number(value: Any, name: str) -> sp.Expr:
    return _signed(exact_number(value, name), name, positive=False)


def deviation(value: Any, name: str, *, positive: bool = False) -> sp.Expr:
    """A number of which only the square matters.

    >>> deviation(2**0.5, "weight_std"), deviation(0.1, "bias_std")
    (sqrt(2), 1/10)
    """
    return _signed(exact_number(value, name, (1, 2)), name, positive)


def signed_deviation(value: Any, name: str) -> sp.Expr:
    """Likewise, for a factor that keeps its sign."""
    if (number := exact_number(value, name, (1, 2))) == 0:
        raise ValueError(f"{name} must not be 0")
    return number


def _signed(number: sp.Expr, name: str, positive: bool) -> sp.Expr:
    if not (number.is_positive or (number == 0 and not positive)):
        raise ValueError(f"{name} must be {'positive' if positive else 'at least 0'}, not {number}")
    return number
