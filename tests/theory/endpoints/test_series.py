"""Series arithmetic on a window so wide, t <= 1/16, that every part of a bound shows."""

import math
from fractions import Fraction

import pytest
import sympy as sp
from flint import arb, ctx

from theory.endpoints.balls import ball_function
from theory.endpoints.coefficients import PRECISION, rational
from theory.endpoints.expansion import expand
from theory.endpoints.kernels import K0, K1
from theory.endpoints.lattice import Lattice
from theory.endpoints.series import CancellationError, Window
from theory.symbols import t, u

WINDOW = Window(2, closeness=4)


@pytest.fixture(autouse=True)
def precise():
    with ctx.workprec(PRECISION):
        yield


def series(terms, *remainders):
    return WINDOW.series({e: rational(c) for e, c in terms.items()}, Lattice(0, 1), *remainders)


def parts(found):
    return found.to_sympy(), found.order, float(found.bound)


def test_dropped_terms_join_the_remainder():
    cut = series({0: 1, 1: 0, 2: -3, 3: -5, 4: 32}, (5, arb(256)))
    assert parts(cut) == (1 - 3 * t**2, 3, 5 + 32 / 16 + 256 / 16**2)
    assert float(cut.size()) == 1 + 3 / 16**2 + 8 / 16**3
    assert parts(series({0: 1, 1: 2}, (1, arb(3)))) == (1, 1, 5)
    assert parts(series({})) == (0, math.inf, 0)


def test_remainders_of_sums_and_products():
    first, second = series({1: 2}, (2, arb(16))), series({0: 3}, (3, arb(4096)))
    assert parts(first + second) == (3 + 2 * t, 2, 16 + 4096 / 16)
    # Each remainder times the other's size: 3 + 4096/16**3 and 2 + 16/16.
    assert parts(first * second) == (6 * t, 2, 16 * 4 + 4096 * 3 / 16**2)


def test_the_leading_term_factors_out():
    exponent, leading, rest = series({2: -4, 3: 2}).factored()
    assert (exponent, leading.exact(), rest.to_sympy()) == (2, -4, -t / 2)
    with pytest.raises(CancellationError):
        series({}, (3, arb(1))).factored()


@pytest.mark.parametrize(("slope", "proved"), [(15, True), (16, False)])
def test_a_sign_is_proved_only_if_the_window_holds_no_zero(slope, proved):
    sign = series({0: -1, 1: slope}).signed()
    assert (sign.to_sympy(), sign.bound.is_finite()) == (-1, proved)


def test_the_tail_of_a_geometric_series():
    def geometric(slope):
        return series({1: slope}).substituted_in([rational(1)] * 2, arb(1), arb(1), Lattice(0, 1))

    # The tail (7t)**2/(1 - 7t) is at most twice its first term; from 8t = 1/2 on none is proved.
    assert parts(geometric(7)) == (1 + 7 * t, 2, 2 * 49)
    assert not geometric(8).bound.is_finite()


@pytest.mark.parametrize(
    "formula", [(3 - u) ** -sp.Rational(7, 2), sp.acos(u), sp.exp(u), sp.log(1 + u)], ids=str
)
def test_the_bound_holds_at_the_edge_of_the_window(formula):
    found = expand(formula, 1, WINDOW)
    edge = Fraction(1, 16)
    error = abs(float((formula.subs(u, 1 - t) - found.to_sympy()).subs(t, edge)))
    assert 0 < error <= float(found.bound) * edge**found.order < math.inf


@pytest.mark.parametrize("length", [2, 3, 5])
@pytest.mark.parametrize(
    ("formula", "closeness"),
    [
        *(((4 * u - 3) ** sp.S(power), 5) for power in ("-12", "-21/2", "-1/2", "1/3", "41/2")),
        *((f(side * u), 1) for f in (sp.acos, K0, K1) for side in (1, -1)),
        *((f(u * sp.Rational(999, 1000)), 16) for f in (sp.asin, K1)),
        (sp.log(u - sp.Rational(999, 1000)), 16),
        (sp.exp(20 * (1 - u)), 8),
        (sp.erf(9 * u - 8), 8),
    ],
    ids=str,
)
def test_the_bound_holds_where_the_coefficients_grow_fastest(formula, closeness, length):
    found, edge = expand(formula, 1, Window(length, closeness)), arb(2) ** -closeness
    known = sum(value.ball * edge ** rational(e).ball for e, value in found.terms.items())
    error = abs(ball_function(formula)(1 - edge) - known)
    assert 0 < error < found.bound * edge ** rational(found.order).ball < math.inf


def test_the_tail_of_a_power_is_cauchys_estimate():
    """(1 + h)**-3 reaches 8 on abs(h) <= 1/2, so its tail is at most twice 8 (2h)**2."""
    assert parts(series({0: 1, 1: -3}) ** -3) == (1 + 9 * t, 2, 2 * 8 * 6**2)
    assert not (series({0: 1, 1: -4}) ** -3).bound.is_finite()


def test_the_tail_at_a_branch_point():
    """acos(1 - t)/sqrt(2t) has coefficients under 2**-j, so its tail is at most 2 (t/2)**2."""
    found = expand(sp.acos(u), 1, WINDOW)
    assert found.order == Fraction(5, 2)
    assert float(found.bound) == pytest.approx(math.sqrt(2) / 2)


def test_the_tail_at_a_regular_point_is_at_least_cauchys_estimate():
    """On a disc of radius r, exp reaches e**r, and 2 e**r / r**4 is least at r = 4."""
    assert expand(sp.exp(1 - u), 1, Window(4)).bound > 2 * math.exp(4) / 4**4


@pytest.mark.parametrize("exponent", [0, 3, Fraction(1, 2), Fraction(1, 3), Fraction(12, 5)])
def test_the_largest_power_is_rounded_up_by_less_than_a_bit(exponent):
    assert 1 <= float(WINDOW.largest(exponent)) * 16**exponent < 2


def test_a_remainder_that_may_hold_a_constant_keeps_the_other_factors_exponents():
    root = WINDOW.monomial(rational(1), Fraction(1, 2))
    for order, analytic in ((0, False), (Fraction(1, 2), True)):
        unknown = WINDOW.series({}, Lattice(Fraction(1, 2), 1), (order, arb(1)))
        assert (unknown * root).is_analytic is analytic
