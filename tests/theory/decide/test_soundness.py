"""The provers alone, with no search for a witness to stop them, and unwieldy inputs."""

import pytest
import sympy as sp
from sympy import Abs, Ne, Or, Piecewise, Rational, Sum, binomial, factorial, harmonic, log, sqrt

from theory.bounds import at_least, at_most
from theory.decide import Domain, compare, decide, dominated, limit, paths, procedure, witnesses
from theory.symbols import L, d, epsilon, k, n, w

x = sp.Symbol("x", positive=True)
j = sp.Symbol("j", integer=True)
THIRD = Rational(1, 3)
STEP = Piecewise((1, x > THIRD), (0, True))


@pytest.fixture
def provers_alone(monkeypatch):
    monkeypatch.setattr(witnesses, "failing_point", lambda *_, **__: None)
    monkeypatch.setattr(paths, "escaping_path", lambda *_, **__: None)
    monkeypatch.setattr(procedure, "_dominated", procedure._dominated.__wrapped__)  # no memory


@pytest.mark.parametrize(
    ("left", "relation", "right", "where"),
    [
        (Abs(x - THIRD) + STEP, "==", x - THIRD + 1, [x >= THIRD]),
        (sp.Max(x, THIRD) * STEP, "==", x, [x >= THIRD]),
        (sp.sign(x - THIRD) ** 2 + Abs(x - THIRD), "==", 1 + Abs(x - THIRD), []),
        (binomial(d, k), "<=", (d / k) ** k, [d >= k]),
        (k**k, "<=", factorial(k), []),
        (harmonic(k), "<", 1 + log(k), []),
        (harmonic(k, 2), "<=", Rational(8, 5), []),
        ((1 + 1 / n) ** n, "<=", Rational(27, 10), []),
        (1 / (L - 2) ** 2, "<=", Rational(1, 2), [Ne(L, 2)]),
        (j, "<=", 0, [Or(j <= -1, j >= 99)]),
        (Sum(sp.Max(j, k) / sqrt(j), (j, 1, L)), "==", Sum(k / sqrt(j), (j, 1, L)), []),
    ],
    ids=str,
)
def test_a_false_comparison_has_no_proof(provers_alone, left, relation, right, where):
    assert not compare(left, relation, right, Domain(where)).proved


def test_a_root_keeps_the_sign_of_its_factors(provers_alone):
    assert not decide(sp.Eq(sqrt(1 - x), sqrt(x - 1)), where=[x > 2]).proved


def test_the_least_of_two_growing_terms_grows(provers_alone):
    assert not dominated(sp.Min(L, w), 1, Domain()).proved
    assert not dominated(log(1 + sp.Min(L, w)), 1, Domain()).proved


def test_a_zero_along_a_whole_line_is_not_left_out_as_a_bounded_set(provers_alone):
    gap = (n / L**2 - Rational(7, 5)) ** 2
    assert not dominated(1, gap, Domain([n >= L**2]), eventually=True).proved
    assert not dominated(sp.Min(L, w), L * log(L), Domain([w >= L]), eventually=True).proved


@pytest.mark.parametrize(
    ("left", "right", "where"),
    [
        (binomial(d, k), (sp.E * d / k) ** k, [d >= k]),
        ((d / k) ** k, binomial(d, k), [d >= k]),
        (binomial(d, k), 2**d, [d >= k]),
        ((k / sp.E) ** k, factorial(k), []),
        (factorial(k), k**k, []),
        (harmonic(k), 1 + log(k), []),
        (Sum(1 / j**2, (j, 1, k)), 2, []),
        ((1 + 1 / n) ** n, sp.E, []),
        (1 / (L - 1) ** 2, 1, [Ne(L, 1)]),
        (1 / j**2, 1, [Or(j <= -1, j >= 1)]),
        (1, 10 * x, [x >= 0.1]),
    ],
    ids=str,
)
def test_textbook_inequalities_are_proved(left, right, where):
    assert compare(left, "<=", right, Domain(where)).proved


def test_an_order_may_follow_from_an_inequality():
    assert dominated(binomial(d, k), d**k, Domain([d >= k])).proved
    assert dominated((1 + 2 / epsilon) ** d, (3 / epsilon) ** d, Domain([epsilon <= 1])).proved


def test_a_limit_ignores_the_first_pieces():
    assert limit(Piecewise((1, L > 5), (0, True)), L) == 1


@pytest.mark.parametrize(
    ("left", "right", "where"),
    [
        (Sum(1 / sqrt(j), (j, 1, k)), 2 * sqrt(k), []),
        (L**L**L, 2**L ** (L + 1) + 1, [L >= 40, L <= 41]),
        (2**2**L, 3**2**L + sp.sin(L), [sp.Eq(L, 50)]),
        (10**30 * log(2), 10**30 * log(2 + x), []),
        (L, sp.Integer(10) ** 5000 * L, []),
    ],
    ids=range(5),
)
def test_true_and_unwieldy_comparisons_neither_crash_nor_fail(left, right, where):
    assert not compare(left, "<=", right, Domain(where)).false


def test_pythons_own_equality_is_not_mistaken_for_mathematics():
    assert not decide(L * (L + 1) == L**2 + L).false
    with pytest.raises(ValueError, match=r"Ne\(k, 1\)"):
        Domain([k != 1])


def test_a_lower_bound_that_may_be_negative_has_no_square_and_no_inverse():
    a, b = sp.symbols("a b", positive=True)
    trivial = at_least(a, 1 - L)
    squared = at_least(b, a**2).using(trivial)
    assert not squared.implies(at_least(b, L)).proved
    assert not (trivial * at_least(b, 1 - w)).implies(at_least(a * b, L)).proved
    assert (
        not (at_most(b, 1) / at_least(a, L - w))
        .implies(at_most(b / a, 1), given=[w >= L + 1])
        .proved
    )
    assert at_least(b, a**2).using(at_least(a, L - 1)).implies(at_least(b, L)).proved
