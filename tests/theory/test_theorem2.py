import itertools
import math

import pytest
import sympy as sp
from scipy import stats

from theory import table1, theorem2
from theory.bounds import at_least, at_most
from theory.symbols import L, R, epsilon, n, sigma, w
from theory.theorem2 import RISK, V


def test_marks_the_steps_that_do_not_follow():
    steps = [s for s in theorem2.derive().steps if s.basis in ("follows", "does not follow")]
    assert [(step.label, step.basis == "follows") for step in steps] == [
        ("U1", True),
        ("U2, V of the signs", False),
        ("U2, V of the subgraphs", True),
        ("U3", False),
        ("U4", False),
        ("L1", False),
        ("L2", True),
        ("L2", False),
        ("L3", True),
        ("L4", True),
        ("L4", True),
    ]


def test_gives_the_papers_formulas():
    constants = theorem2.derive().constants
    assert constants["upper / lower"] == L * sp.log(L * w * n)
    assert constants["n_minimax for the sawtooth"] == (
        144 * L**4 * sp.log(2 * L * 144 * L**4 / epsilon**2) / epsilon**2
    )
    assert theorem2.enough_samples() == (n >= L**2 * w**2 * sp.log(L * w))


def test_vc_dimension_is_of_the_printed_order():
    rate = theorem2.vc_dimension().rate
    assert rate.subs({L: 2, w: 3}) == 66 * 2 * sp.log(66)


def test_positive_class_by_enumeration():
    functions = list(itertools.product((2, 3, 4), repeat=3))
    best = [
        max(sum(s * f for s, f in zip(signs, values, strict=True)) for values in functions)
        for signs in itertools.product((1, -1), repeat=3)
    ]
    assert theorem2.positive_class_complexity().subs(R, 4) == sp.Rational(sum(best), 8 * 3)


def test_subgraph_complexity():
    bound = theorem2.subgraph_complexity().rate.subs({R: 3, V: 4, n: 10})
    assert float(bound) == pytest.approx(0.3 + 3 * math.sqrt(2 * 4 * math.log(math.e * 210) / 10))


def test_contraction():
    assert theorem2.loss_slope(3 * R) == 8 * R
    assert theorem2.uniform_deviation() == at_most(RISK, 4 * R**2 * sp.sqrt(V / n * sp.log(n)))
    chance = theorem2.chance_of_large_label().subs({R: 3, sigma: 2})
    assert float(chance) == pytest.approx(2 * stats.norm.sf(1.5), rel=1e-12)


def test_code_rate_bounds_the_hamming_ball():
    assert theorem2.code_rate() == sp.Rational(9, 32)
    for length in range(1, 200):
        ball = sum(math.comb(length, r) for r in range(length // 8 + 1))
        assert math.log(2**length / ball) >= theorem2.code_rate() * length


def test_fano_arithmetic():
    assert theorem2.smallest_packing() == 16
    assert theorem2.smallest_code() == 2**5
    assert theorem2.largest_code().rate == L * (3 * w + 2) * sp.log(2)
    assert theorem2.lower_from_packing() == at_least(RISK, L * w**2 * R**2 / (16 * n))


def test_table_columns():
    values = {name: column.subs(L, 6) for name, column in table1.columns().items()}
    assert values == {"kernel": 4096, "lower": 216, "upper": 1296, "ratio": sp.Rational(256, 81)}


def test_table_ratio():
    derivation = table1.derive()
    assert float(derivation.constants["ratio"]) == pytest.approx(4**12 / 12**4, rel=1e-5)
    kept = float(derivation.constants["ratio with constants"])
    assert kept == pytest.approx(4**11 / (144 * 12**4), rel=1e-3)
    assert [s.basis for s in derivation.steps if s.label == "in the text"] == ["does not follow"]
