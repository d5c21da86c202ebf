import pytest
import sympy as sp

from theory.harmonics.formulas import (
    decay_constant,
    monomial_eigenvalue,
    multiplicity,
    power_eigenvalue,
    stirling,
)
from theory.symbols import k, u

R = sp.Rational


def test_closed_forms():
    assert [multiplicity(3, k) for k in range(4)] == [1, 3, 5, 7]
    assert [multiplicity(2, k) for k in range(3)] == [1, 2, 2]
    assert decay_constant(3, R(3, 2)) == 9 / (4 * sp.sqrt(2))
    assert sum(multiplicity(7, k) * monomial_eigenvalue(7, 6, k) for k in range(9)) == 1
    assert monomial_eigenvalue(3, 4, 2) == sp.integrate(u**4 * sp.legendre(2, u), (u, -1, 1)) / 2


@pytest.mark.parametrize("degree", [0, 1, 4])
def test_a_power_against_legendres_polynomials(degree):
    x = sp.Symbol("x")  # sqrt(1 - u), so that du/2 = x dx
    antiderivative = sp.Poly(x**4 * sp.legendre(degree, 1 - x**2), x).integrate()
    assert power_eigenvalue(3, R(3, 2), degree) == antiderivative.as_expr().subs(x, sp.sqrt(2))


def test_stirling():
    assert stirling(sp.binomial(k + 3, 3), k) == k**3 / 6
    assert stirling(sp.gamma(2 * k + R(1, 2)) / sp.gamma(2 * k), k) == sp.sqrt(2 * k)
