import itertools

import mpmath
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import exp, log, sqrt

from theory.bounds import bounded
from theory.bounds.decision import SPEEDS, _may_escape, m
from theory.bounds.scales import order_of
from theory.symbols import D, L, R, d, epsilon, k, n, u, w


@pytest.mark.parametrize(
    ("smaller", "larger"),
    [
        (log(log(L + 1)), log(L)),
        (log(L) ** 9, sqrt(L)),
        (L**9, 2**L),
        (L**4 * 2**L, 3**L),
        (3 ** (L - 1), exp(2 * L)),
        (log(2**L), L**2),
        (log(L * w), L * w),
        (L + w, L * w),
        (1 / L + 1 / w, sp.S.One),
        (L * w / (L + w), L),
        (log(1 / epsilon), 1 / epsilon),
        (2**L * w, 2 ** (L + w)),
    ],
)
def test_strictly_ordered_growth(smaller, larger):
    assert bounded(smaller / larger).proved
    escape = bounded(larger / smaller)
    assert escape.false
    ratio = sp.powsimp(larger / smaller)
    earlier, later = (ratio.subs(escape.path).subs(m, at) for at in (1e9, 1e18))
    assert later > earlier


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((D - 1) * (D + 2), D**2),
        (log(L**3 * w**2), log(L * w)),
        (log(L * w), log(L) + log(w)),
        (log(L * 2**L), L),
        (log(L * log(3 * L)), log(L)),
        (4 ** (L - 1), 2 ** (2 * L)),
        (sqrt(L + w), sqrt(L) + sqrt(w)),
        (2**L - 1, 2**L),
        (L**2 - 3, L**2),
    ],
)
def test_equal_orders(left, right):
    assert bounded(left / right).proved
    assert bounded(right / left).proved


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 3), st.integers(-2, 2)), min_size=2, max_size=2))
def test_agrees_with_the_limit_in_one_variable(exponents):
    (base, power), (other, logs) = exponents
    expr = sp.Rational(base, other) ** L * L**power * log(L) ** logs
    assert bounded(expr).status == ("false" if sp.limit(expr, L, sp.oo) == sp.oo else "proved")


def test_paths_stay_in_range():
    assert bounded(L).path == {L: 2 * m}
    assert bounded(n / L).path == {n: 2 * m, L: 2}
    assert bounded(1 / epsilon).path == {epsilon: 1 / (2 * m)}
    assert bounded(R).path == {R: m}
    assert bounded(R).path[R].is_positive
    assert bounded(1 / R).path == {R: 1 / m}
    assert bounded(w**3 / n, given=[n >= w**2]).path == {w: 2 * m, n: 4 * m**2}


def test_conditions_replace_the_usual_range():
    assert bounded(w**2 / n, given=[n >= w**2]).proved
    assert bounded(R / L, given=[sp.Le(R, 6 * L)]).proved
    assert bounded(L / n, given=[n >= R, R >= L]).proved
    assert bounded(1 / log(L), given=[sp.Ge(L, 1, evaluate=False)]).status == "not proved"


@pytest.mark.parametrize(
    ("expr", "path"),
    [
        (L * w / (L + w), {L: 2 * m, w: 2 * m}),
        (L**2 * w**3 / (L**3 + w**6), {L: 2 * m**2, w: 2 * m}),
        (L * w / (L + 2 ** (w / 2)), {L: 2 * 2**m, w: 2 * m}),
        (L * w * d / (L * w + w * d + d * L), {L: 2 * m, w: 2 * m, d: 2 * m}),
    ],
)
def test_paths_on_which_several_symbols_move(expr, path):
    assert bounded(expr).path == path


def test_fixed_symbols_are_constants():
    assert bounded(D**2 / L, fixed=[D]).proved
    assert bounded(log(D) / L, fixed=[D]).proved  # log(2) is positive, though under 1
    assert not bounded(1 / (L * (D - 2)), fixed=[D]).proved
    assert bounded(log(L / epsilon) / log(L), fixed=[epsilon]).proved
    assert bounded(log(L / epsilon) / log(L)).path == {L: 2, epsilon: 1 / (2 * m)}
    assert bounded(d / d ** (k + 1), fixed=[k]).proved
    assert bounded(d**k / d, fixed=[k]).path == {d: 2 * m, k: 2}


@pytest.mark.parametrize(
    ("expr", "obstacle"),
    [
        (L * w / (L**2 + w**2), "no single term dominates"),
        (1 / L**L, "not built from powers"),
        (1 / (L - 1 + w - 3), "not known to be positive"),
        (1 / log(2 + 1 / R), "argument of a logarithm"),
        (1 / log(log(log(9 * L))), "more than two deep"),
    ],
)
def test_not_proved_is_not_false(expr, obstacle):
    decision = bounded(expr)
    assert (decision.proved, decision.false, decision.path) == (False, False, {})
    assert obstacle in str(decision)


def test_a_limit_refutes_what_the_algebra_cannot_read():
    assert bounded(L**L / 9**L).false


def test_a_decision_is_not_a_truth_value():
    with pytest.raises(TypeError, match="three outcomes"):
        bool(bounded(L))


@pytest.mark.parametrize(
    ("expr", "options", "message"),
    [
        (u, {}, "not declared positive"),
        (n, {"given": [n * L >= 9]}, "symbol >= floor"),
        (n, {"given": [L >= 1]}, "evaluate=False"),
        (n, {"given": [n >= L, n <= L**2]}, "one condition only"),
        (n, {"given": [n >= R, sp.Ge(R, n)]}, "refer to each other"),
        (L, {"given": [n >= L], "fixed": [n]}, "ties the fixed n"),
    ],
)
def test_bad_ranges_are_named(expr, options, message):
    with pytest.raises(ValueError, match=message):
        bounded(expr, **options)


@pytest.mark.parametrize(
    "expr",
    [
        1 / (L - 2),
        1 / (L**2 - 4),
        1 / log(L / 2),
        1 / log(log(L)),
        1 / (3 - sqrt(L)),
        1 / (4 / L - 1),
        1 / (8 / 2**L - 1),
        1 / (8 * sp.S.Half**L - 1),
        1 / (2 ** (4 / L) - 2),
        1 / (L + 8 / L - 5 - sp.Rational(2, 3)),
    ],
    ids=str,
)
def test_a_denominator_that_vanishes_or_changes_sign_in_the_range_is_not_proved(expr):
    assert not bounded(expr).proved


@pytest.mark.parametrize(
    "expr",
    [
        1 / (L - sp.Rational(199, 100)),
        1 / log(101 * L / 200),
        1 / (sqrt(L / 4) - sp.Rational(7, 10)),
        1 / (sp.Rational(11, 10) ** (L / 4) - 1),
        1 / log(L * log(L)),
    ],
    ids=str,
)
def test_a_denominator_that_starts_just_above_zero_is_proved(expr):
    assert bounded(expr).proved


def test_an_escape_that_needs_four_symbols_is_past_the_limit():
    harmonic_mean = 4 / (1 / L + 1 / w + 1 / d + 1 / k)
    assert bounded(harmonic_mean).status == "not proved"


def test_outside_the_algebra_one_symbol_moves_at_a_time():
    assert bounded(1 / (1 / L**L + 1 / w)).status == "not proved"


def test_the_screen_passes_exactly_the_paths_that_escape():
    """Against the growth of the logarithm from m = 1e20 to m = 1e60.

    The slowest escape, that of loglog(m), gains 0.25 there. Equal orders drift by under 0.05.
    """
    x, y = sp.symbols("x y", positive=True)
    shapes = [2**x, 4**x, x, x**2, log(9 * x), log(9 * x) ** 2, log(log(9 * x))]
    gain = {}
    with mpmath.workdps(200):
        for shape, speed in itertools.product(shapes, SPEEDS):
            size = sp.lambdify(m, sp.expand_log(log(shape)).subs(x, speed), "mpmath")
            gain[shape, speed] = size(mpmath.mpf(1e60)) - size(mpmath.mpf(1e20))
        for above, below in itertools.product(shapes, repeat=2):
            order = order_of(above / below.subs(x, y), [x, y])
            for speeds in itertools.product(SPEEDS, repeat=2):
                escapes = gain[above, speeds[0]] - gain[below, speeds[1]] > 0.1
                assert _may_escape(order, speeds) == escapes, (above, below, speeds)
