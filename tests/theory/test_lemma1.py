import sympy as sp

from theory import lemma1
from theory.symbols import L, theta


def test_constants():
    assert list(lemma1.derive().constants.values()) == [
        2**L,
        2 ** (L - 1),
        2 / sp.pi**2,
        2 * sp.pi / 3,
        sp.Rational(1, 12),
        12 / sp.pi**4,
    ]


def test_one_step_of_the_paper_fails_and_none_rests_on_prose():
    steps = lemma1.derive().steps
    assert [s.expression for s in steps if s.basis == "does not follow"] == [2 ** (L - 1) * theta]
    assert not {"argued", "cited"} & {step.basis for step in steps}
    by_label = {step.label: step.expression for step in steps}
    assert by_label["share of the variance"] == 96 / sp.pi**4
    assert by_label["a(2m - 1)"].subs(lemma1.m, 2) == -2 / (9 * sp.pi**2)
    assert by_label["c(2**(L - 1))"] == 0
