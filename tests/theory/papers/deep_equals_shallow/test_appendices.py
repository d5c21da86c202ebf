"""The appendices' formulas, against mpmath."""

import mpmath as mp
import pytest
import sympy as sp

from theory.harmonics.formulas import decay_constant
from theory.papers.deep_equals_shallow import (
    by_parts,
    even_power,
    homogeneous,
    legendre,
    taylor,
    theorem7,
)
from theory.papers.deep_equals_shallow.sphere import c_minus, c_plus, nu
from theory.symbols import d, k, u

POWER = sp.Rational(7, 10)


def eigenvalue(function, dim, degree):
    index = mp.mpf(dim) / 2 - 1

    def mean(integrand):
        return mp.quad(lambda x: integrand(mp.cos(x)) * mp.sin(x) ** (dim - 2), [0, mp.pi])

    zonal = mean(lambda x: function(x) * mp.gegenbauer(degree, index, x))
    return float(zonal / mean(lambda _: 1) / mp.gegenbauer(degree, index, 1))


def test_the_polynomials_are_gegenbauers():
    for degree in legendre.DEGREES:
        expected = mp.gegenbauer(degree, 1.5, 0.3) / mp.gegenbauer(degree, 1.5, 1)
        found = legendre.polynomial(degree).as_expr().subs({d: 5, u: 0.3})
        assert float(found) == pytest.approx(float(expected))


@pytest.mark.parametrize("name", legendre.GAPS)
def test_each_identity_notices_a_wrong_polynomial(monkeypatch, name):
    right = legendre.polynomial
    monkeypatch.setattr(legendre, "polynomial", lambda k: right(k) + int(k == 2))
    assert not legendre.is_exact.__wrapped__(name)


def test_the_operator_has_the_polynomials_as_eigenfunctions():
    p = sp.legendre(3, u)
    image = sum(by_parts.coefficient(j).subs(d, 3) * p.diff(u, j) for j in (1, 2))
    assert sp.expand(image - 12 * p) == 0


def test_watsons_theorem_for_a_series_that_does_not_end():
    a, b, c = 0.25, 0.5, 4.0
    found = even_power.watson().subs({even_power.a: a, even_power.b: b, even_power.c: c})
    assert float(found) == pytest.approx(float(mp.hyp3f2(a, b, c, (a + b + 1) / 2, 2 * c, 1)))


@pytest.mark.parametrize(("dim", "degree"), [(3, 2), (4, 4), (7, 6)])
def test_both_closed_forms_against_quadrature(dim, degree):
    expected = eigenvalue(lambda x: (1 - x**2) ** 0.7, dim, degree)
    for form in even_power.series(), even_power.even_series():
        found = (even_power.mean() * form).subs({d: dim, k: degree, nu: POWER})
        assert float(found) == pytest.approx(expected, rel=1e-9)


def test_the_constant_on_the_circle():
    """|sin x| has the coefficients -2/(pi (k**2 - 1)) at even k."""
    assert even_power.constant().subs({d: 2, nu: sp.S.Half}) == -2 / sp.pi


def test_the_authors_route_ends_on_the_constant_from_rodrigues_formula():
    at = {d: 5, nu: POWER}
    assert float(theorem7.constant().subs(at)) == pytest.approx(float(decay_constant(5, POWER)))


@pytest.mark.parametrize("end", [1, -1])
def test_the_second_term_of_psi(shown, end):
    near, at = sp.Rational(1, 10**9), {c_plus: 3, c_minus: -5, nu: POWER}
    psi = shown(theorem7, "psi", u=end * (1 - near)).subs(at)
    second = ((psi / near**POWER - at[c_plus if end == 1 else c_minus]) / near).n(30)
    assert float(theorem7.coefficient(end, 1).subs(at)) == pytest.approx(float(second))


def test_the_next_homogeneous_kernel_has_the_derived_parity_and_decay():
    """Cho and Saul's arc-cosine kernel of degree 2."""

    def kernel(x):
        return 3 * x * mp.sqrt(1 - x**2) + (mp.pi - mp.acos(x)) * (1 + 2 * x**2)

    assert eigenvalue(kernel, 3, 4) == pytest.approx(0, abs=1e-13)
    assert eigenvalue(kernel, 3, 5) > 1e-5
    assert [homogeneous.amplitude(j).subs(homogeneous.s, 2) == 0 for j in (4, 5)] == [True, False]
    assert homogeneous.singular_power().subs(homogeneous.s, 2) == sp.Rational(5, 2)


def test_lemma_8_against_the_binomial_series():
    shape = 2**6 * sp.gamma(sp.Rational(7, 2)) * sp.gamma(3 - POWER) / sp.factorial(6)
    found = taylor.lemma8_constant().subs(nu, POWER) * shape
    assert float(found) == pytest.approx(float(-sp.binomial(POWER, 3)))


def test_a_term_that_is_flat_on_the_real_line_can_outweigh_the_law():
    # The coefficients of exp(-1/(1 - u)) are differences of Laguerre polynomials at 1, over e.
    flat = [(mp.laguerre(n, 0, 1) - mp.laguerre(n - 1, 0, 1)) / mp.e for n in (300, 360)]
    law = float(taylor.law().subs({c_plus: -1, c_minus: 0, nu: sp.S.Half, k: 300}))
    assert flat[0] * flat[1] < 0 and min(map(abs, flat)) > 10 * law > 0


def test_the_counterexample_skips_degrees_and_a_relu_like_root_does_not():
    assert taylor.FOURFOLD.series(u, 0, 9).removeO() == u**4 / 2 + u**8 / 8
    assert taylor.fourfold_amplitude() == -4  # 1 - u**4 is 4 t at each end
    assert taylor.skips_every_other_even_degree(taylor.FOURFOLD)
    assert not taylor.skips_every_other_even_degree(1 - sp.sqrt(1 - u**2))
