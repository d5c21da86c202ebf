import pytest
import sympy as sp
from sympy import log

from theory.bounds.scales import OutsideAlgebraError, order_of

x, y, c = sp.symbols("x y c", positive=True)
FLAT = (0, 0, 0, 0)


def test_a_scale_holds_the_exponents_of_each_variable():
    order = order_of(5 * c * 3**x * x**2 * log(log(9 * y)) ** 4 / y, [x, y])
    assert order.numerator == {((log(3), 2, 0, 0), FLAT), ((log(3), 2, 0, 0), (0, 0, 0, 4))}
    assert order.denominator == {(FLAT, (0, 1, 0, 0))}


def test_fractions_add_over_a_common_denominator():
    order = order_of(x**2 + 1 / x, [x])
    assert (order.numerator, order.denominator) == ({((0, 3, 0, 0),), (FLAT,)}, {((0, 1, 0, 0),)})


def test_an_exponent_of_unknown_sign_is_outside_the_algebra():
    with pytest.raises(OutsideAlgebraError, match="sign of the exponent"):
        order_of(x ** (c - 1), [x])
