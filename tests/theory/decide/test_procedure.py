import math

import pytest
import sympy as sp
from sympy import (
    Abs,
    Eq,
    Max,
    Min,
    Mod,
    Piecewise,
    Rational,
    acos,
    atan,
    binomial,
    ceiling,
    cos,
    erf,
    exp,
    factorial,
    floor,
    gamma,
    log,
    oo,
    pi,
    sin,
    sqrt,
)

from theory.arccosine import ntk
from theory.decide import Domain, compare, decide, dominated, limit, tends_to
from theory.decide.algebra import factored
from theory.decide.decision import m
from theory.decide.extremes import with_quick_extremes
from theory.symbols import D, L, d, epsilon, k, n, t, theta, u, w

a, r, x, y = sp.symbols("a r x y", positive=True)
ANGLE = [theta >= 0, theta <= pi]
TWO_LAYERS = (sin(theta) + 2 * (pi - theta) * cos(theta)) / pi
ODD = Eq(Mod(k, 2), 1)

TRUE = [
    (ntk(2, cos(theta)), "==", TWO_LAYERS, ANGLE),
    (sin(u) ** 2, "==", 1 - cos(u) ** 2, []),
    (Max(L, w) + Min(L, w), "==", L + w, []),
    (floor(k / 2) + ceiling(k / 2), "==", k, []),
    (4 ** (L - 1), "==", 2 ** (2 * L) / 4, []),
    (atan(x) + atan(1 / x), "==", pi / 2, []),
    (sqrt(1 - u**2), "==", sqrt(1 - u) * sqrt(1 + u), []),
    (acos(-u), "==", pi - acos(u), []),
    (k * binomial(d, k), "==", d * binomial(d - 1, k - 1), [d >= k]),
    (1 + (-1) ** k, "==", 0, [ODD]),
    (log(6), "==", log(2) + log(3), []),
    (Piecewise((0, Eq(k, 1)), (k - 1, True)), "==", k - 1, []),
    (u**2, "<=", 1, []),
    (log(x), "<=", x - 1, []),
    (1 + theta, "<=", exp(theta), []),
    (sin(t), "<", t, [t <= 1]),
    (2 * theta / pi, "<=", sin(theta), [theta >= 0, theta <= 1]),
    (2 * L, "<=", 2**L, []),
    (L**2, "<=", 2**L, [L >= 4]),
    (2 * L * w, "<=", L**2 + w**2, []),
    (2 * sqrt(x * y), "<=", x + y, []),
    (4 * L + 8, "<=", 6 * L, [L >= 4]),
    (Min(L, w), "<=", (L + w) / 2, []),
    (Max(x, y), "<=", x + y, []),
    (x / 2, "<=", floor(x), [x >= 1]),
    (2 ** ceiling(log(k) / log(2)), "<=", 2 * k, []),
    (L / n, "<=", 1 / L, [n >= L**2]),
    (log(1 + 1 / x), "<=", 1 / x, []),
    (2 ** (k - 1), "<=", factorial(k), []),
    (k**k, "<=", d**k, [d >= k]),
    (Abs(u * (1 - u)), "<=", 2, []),
    (erf(30), "<", 1, []),
    (x, "<", oo, []),
]
FALSE = [
    (ntk(2, cos(theta)), "==", TWO_LAYERS, []),
    (erf(30), "==", 1, []),
    (exp(pi * sqrt(163)), "==", 262537412640768744, []),
    (Abs(u), "==", u, []),
    (floor(k / 2), "==", k / 2, []),
    (Max(L, 10**6), "==", 10**6, []),
    (L**2, "<=", 1000 * L, []),
    (L**2, "<=", 2**L, []),
    (log(n), "<=", 300, []),
    (log(x), "<", x - 1, []),
    (Rational(1, 10**4), "<=", (x - Rational(37, 10)) ** 2, []),
    (L * w, "<=", 50 * (L + w), []),
    (L**2 / n, "<=", 1, [n >= L]),
    (sin(theta), "<=", Rational(999, 1000), ANGLE),
    (oo, "<=", x, []),
]


@pytest.mark.parametrize(("left", "relation", "right", "where"), TRUE, ids=str)
def test_true_comparisons_are_proved(left, relation, right, where):
    assert compare(left, relation, right, Domain(where)).proved


@pytest.mark.parametrize(("left", "relation", "right", "where"), FALSE, ids=str)
def test_false_comparisons_have_a_witness_in_the_domain(left, relation, right, where):
    decision = compare(left, relation, right, Domain(where))
    assert decision.false
    assert all(condition.subs(decision.path) for condition in where)
    gap = sp.sympify(right - left).subs(decision.path).evalf(20, maxn=2000)
    assert {"==": gap != 0, "<=": gap < 0, "<": gap <= 0}[relation]


LARGE = [L >= 2, w >= 2, d >= 2, k >= 2, n >= 2, epsilon <= Rational(1, 2)]
SAME_ORDER = [
    (Max(L, w), L + w, []),
    (Min(L, w), L * w / (L + w), []),
    (2 ** floor(L / 2), 2 ** (L / 2), []),
    (floor(sqrt(n)), sqrt(n), []),
    (2 ** ceiling(log(n)), n ** log(2), []),
    (2 ** Max(L, w), 2**L + 2**w, []),
    ((L + w) ** 3, L**3 + w**3, []),
    (log(L * w * n), log(L + w + n), []),
    (L - log(epsilon), log(2**L / epsilon), []),
    (factorial(k), sqrt(k) * (k / sp.E) ** k, []),
    (binomial(2 * k, k), 4**k / sqrt(k), []),
    (binomial(d + k, k), d**k, [k]),
    (gamma(k + a) / gamma(k), k**a, [a]),
    (n ** (-2 * a * r / (1 + 2 * a * r)), 3 * n ** (1 / (1 + 2 * a * r) - 1), [a, r]),
    ((1 + 1 / n) ** n, 1, []),
    (sqrt(n + 1) - sqrt(n), 1 / sqrt(n), []),
    (log(n + 1) - log(n), 1 / n, []),
    (1 - cos(epsilon), epsilon**2, []),
    (2 + sin(n), 1, []),
    (2**L - L, 2**L, []),
    (L**2 - L * w + w**2, L**2 + w**2, []),
    (Piecewise((k, ODD), (3 * k, True)), k, []),
]
SMALLER_ORDER = [
    (L + d, L * d, []),
    (1, L * w / (L + w), []),
    (1, Piecewise((k, ODD), (1, True)), []),
    (Min(L, w), L, []),
    (L * w, L**2 + w**2, []),
    (L * w * d, L**3 + w**3 + d**3, []),
    (sqrt(L / n), L / w + w / n, []),
    (2**k * d, d**k, []),
    (9**L, L**L, []),
    (k**3, d**k, []),
    (d**k, d ** (k + 1), [k]),
    (log(n) ** a, n**r, [a, r]),
    (1, log(log(log(9 * L))), []),
    (1, 4 / (1 / L + 1 / w + 1 / d + 1 / k), []),
    (1 / (L * log(d)), 1, [d]),
    (exp(-n / L) * n, L, []),
]


@pytest.mark.parametrize(("left", "right", "fixed"), SAME_ORDER, ids=str)
def test_equal_orders(left, right, fixed):
    assert dominated(left, right, Domain(LARGE), fixed).proved
    assert dominated(right, left, Domain(LARGE), fixed).proved


@pytest.mark.parametrize(("small", "large", "fixed"), SMALLER_ORDER, ids=str)
def test_strictly_smaller_orders(small, large, fixed):
    assert dominated(small, large, Domain(LARGE), fixed).proved
    escape = dominated(large, small, Domain(LARGE), fixed)
    assert escape.false
    assert not any(escape.path[symbol].has(m) for symbol in fixed)


def test_an_escape_through_a_narrow_cone_is_found():
    assert dominated(L**5 * w**7 * log(L), L**10 + w**14, Domain(LARGE)).false


def test_an_integer_never_tends_to_zero_or_leaves_a_finite_range():
    assert dominated(1, 1 / L, Domain([L <= 10])).proved


def test_a_vanishing_side_at_the_start_is_a_witness_unless_only_large_values_count():
    assert dominated(L, log(L) * L, Domain()).path == {L: 1}
    assert dominated(L, log(L) * L, Domain(), eventually=True).proved
    assert dominated(L * w, log(L) * L * w, Domain(), eventually=True).path == {L: 1, w: m}


def test_nothing_is_proved_of_an_empty_domain():
    decision = decide(x <= 1, where=[x >= 3, x <= 2])
    assert (decision.status, "no point" in decision.reason) == ("not proved", True)


def test_a_cancellation_to_no_digits_is_not_an_equation():
    assert compare(erf(10**4), "==", 1, Domain()).status == "not proved"


@pytest.mark.parametrize(
    ("expr", "symbol", "to", "expected"),
    [
        ((L + 1) ** 2 * 2 ** (L + 1) / (L**2 * 2**L), L, oo, 2),
        (log(2**L / L**5) / L, L, oo, log(2)),
        ((D - 1) * (D + 2) / D**2, D, oo, 1),
        (2**L - L**10, L, oo, oo),
        (log(n) - sqrt(n), n, oo, -oo),
        (x * exp(-n / x), n, oo, 0),
        (sin(t) / t, t, 0, 1),
        (epsilon * log(epsilon), epsilon, 0, 0),
        (n * log(1 + 1 / n), n, oo, 1),
        (log(n), n, oo, oo),
        (3 * (w - 1) ** 3 / (3 * w - 5), w, oo, oo),
        (2 ** (2 * L) * 2 ** (2 - 2 * L), L, oo, 4),
        (x * sp.tanh(x) ** 2 - x + sp.tanh(x), x, oo, 1),
        (2 * L * log(L) / ((L + 1) * log(L + 1)), L, oo, 2),
        (Min(n * a, r), n, oo, r),
        (log(x**2 * (log(L) + log(n) + log(w)) / n) / log(n), n, oo, -1),
        # Far along, each of these looks as if it had another limit.
        (Rational(1, 10**12) + 1 / n, n, oo, Rational(1, 10**12)),
        (10**12 + 1 / n, n, oo, 10**12),
        (n / (n + 10**60), n, oo, 1),
        (L**2 - 11 * L + 24 + 1 / n, n, oo, L**2 - 11 * L + 24),
    ],
    ids=str,
)
def test_limits(expr, symbol, to, expected):
    assert limit(expr, symbol, to) == expected


@pytest.mark.parametrize("expr", [(-1) ** k, Piecewise((k, ODD), (1, True)), sin(k)], ids=str)
def test_a_sequence_with_no_limit_is_given_none(expr):
    with pytest.raises(ValueError, match="no limit"):
        limit(expr, k)


def test_a_wrong_limit_fails_along_a_path():
    assert tends_to(1 + 1 / L, 2, Domain(), [L]).path == {L: m}
    assert tends_to(L / (L + w), 0, Domain(), [L, w]).false


@pytest.mark.parametrize("where", [["L >= 2"], [L], [L < 0]], ids=str)
def test_a_condition_must_be_a_relation_that_can_hold(where):
    with pytest.raises(ValueError, match="condition"):
        Domain(where)


def test_an_extreme_of_irrational_numbers_has_a_value():
    extreme = with_quick_extremes(Min(L, log(L**2))).xreplace({L: sp.Integer(2)})
    assert float(extreme) == pytest.approx(math.log(4))


def test_a_polynomial_with_vast_coefficients_is_not_factored():
    vast = sp.expand((x + 2**100_000 * y) * (x + y + 1))
    assert factored(vast) == vast


@pytest.mark.parametrize(
    "product",
    [(x - 2 * y) ** 2 / 3, (2**x - log(2)) * (sqrt(y) + 1) / x, (1 - u) * (1 + u)],
    ids=str,
)
def test_factoring_undoes_multiplying_out(product):
    form = factored(sp.expand(product))
    assert sp.expand(form - product) == 0 and not form.as_coeff_Mul()[1].is_Add
