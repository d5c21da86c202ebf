import pytest
import sympy as sp

from theory.endpoints.kernels import K0, K1, Nngp
from theory.endpoints.parity import _term_count, degree_bound, is_polynomial, parity_part
from theory.symbols import u

a, b, c = sp.symbols("a b c")


@pytest.mark.parametrize(
    ("formula", "even", "odd"),
    [
        ((1 + u) ** 3, 1 + 3 * u**2, 3 * u + u**3),
        (K0(u), sp.S.Half, sp.asin(u) / sp.pi),
        (K1(u), u * sp.asin(u) / sp.pi + sp.sqrt(1 - u**2) / sp.pi, u / 2),
        (Nngp(3, u), Nngp(3, u) / 2 + Nngp(3, -u) / 2, Nngp(3, u) / 2 - Nngp(3, -u) / 2),
    ],
)
def test_the_two_parts(formula, even, odd):
    assert (parity_part(formula, 0), parity_part(formula, 1)) == (even, odd)


def test_a_part_with_too_many_terms_is_not_written_out():
    wide = (1 + u + sp.exp(u)) ** 40  # 861 terms
    assert parity_part(wide, 1) == wide / 2 - wide.subs(u, -u) / 2


@pytest.mark.parametrize(
    "formula",
    [sp.pi, u, (1 + u**2) ** 3 * (2 - u) ** 2 + u**5, (1 + u**3) ** 4 + u],
    ids=str,
)
def test_the_bound_is_the_degree_where_nothing_cancels(formula):
    assert degree_bound(formula) == sp.degree(formula, u)


@pytest.mark.parametrize(
    ("formula", "degree"),
    [(sp.cos(7 * sp.acos(u)), 7), (sp.sin(5 * sp.asin(u)), 5), (sp.sqrt(u**4 + 2 * u**2 + 1), 2)],
)
def test_the_bound_covers_a_hidden_polynomial(formula, degree):
    assert degree <= degree_bound(formula) <= degree + 1


def test_a_faint_term_makes_a_polynomial_no_polynomial():
    chebyshev = sp.cos(4 * sp.acos(u))
    assert is_polynomial(chebyshev)
    assert not is_polynomial(chebyshev + sp.exp(u) / 10**200)


def test_no_polynomial_up_to_twice_the_suggested_degree_plus_32_is_missed(monkeypatch):
    monkeypatch.setattr("theory.endpoints.parity.degree_bound", lambda _: 3)
    disguise = sp.cos(2 * sp.acos(u))
    assert is_polynomial(disguise + u ** (2 * 3 + 32))
    assert not is_polynomial(disguise + u ** (2 * 3 + 33))


def test_the_bound_multiplies_through_a_composition():
    assert degree_bound(sp.cos(5 * sp.acos(u**3))) >= 15
    assert degree_bound((1 + u**3) ** sp.Rational(-5, 2)) == 8


@pytest.mark.parametrize(
    "formula",
    [a, a + b + c, (a + b) * (c + u + 1), (a + b + c) ** 4, (a + b) ** 3 * (c + u) + 1],
    ids=str,
)
def test_the_count_of_terms_is_exact_where_none_merge(formula):
    terms = len(sp.Add.make_args(sp.expand(formula)))
    assert _term_count(formula) == _term_count(sp.sin(formula)) == terms


def test_the_count_of_terms_covers_denominators_and_roots():
    assert _term_count((a + b) ** -5) == 6
    assert _term_count(sp.sqrt(a + b + c)) == 3
