"""Formulas are rewritten for reading, and must keep their meaning."""

import re

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.report.markup import mathml, prose
from checks.report.values import Value
from theory.proof.notation import NO_BREAK, in_unicode
from theory.proof.rendering import latex_of

FORMULAS = st.recursive(
    st.sampled_from(["x", "y", "2", "3"]),
    lambda parts: (
        st.builds("({}){}({})".format, parts, st.sampled_from("+-*/"), parts)
        | st.builds(
            "({})**({})".format, parts, st.sampled_from(["2", "-2", "1/3", "x", "-x", "x**2"])
        )
        | st.builds("-({})".format, parts)
    ),
    max_leaves=6,
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(FORMULAS)
def test_the_readable_form_has_the_same_value(formula):
    text = Value("", formula).readable
    # A space is a product, which binds less tightly than any quotient beside it.
    python = re.sub(r"(?<=[\w)]) (?=[\w(])|(?<=\d)(?=[xy])", "*", text).replace("^", "**")
    point = {"x": sp.Rational(7, 5), "y": sp.Rational(11, 13)}
    true, read = (sp.sympify(each, point).n() for each in (formula, python))
    assert true == read or abs(true - read) <= 1e-9 * abs(true)  # rounding in another order


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("-1.980", "-1.980"),
        (">~ 4**L/(D**2*epsilon**2)", "≳ 4^L/(D² ε²)"),
        ("1 - sqrt(2)/pi*t**(1/2)", "1 - (√2/π) t^(1/2)"),
        ("L**2*2**L (w=2, R=6*L)", "L²·2^L (w=2, R=6·L)"),
        ("1 + (a*b)**2 (a (second) reading)", "1 + (a b)² (a (second) reading)"),
        ("lambda*k_star**2", "λ k*²"),
        ("gamma(nu)*gamma/factorial(k + 1)", "Γ(ν) γ/(k + 1)!"),
        ("a/b*c/(d + 1)", "a c/(b (d + 1))"),
        ("a#b + err% - 1", "a#b + err% - 1"),
    ],
)
def test_values_read_well(value, shown):
    assert in_unicode(str(Value.read(value, {}))) == shown


@pytest.mark.parametrize(
    "text",
    [
        "lemma1.delta",
        "ridge_upper.md",
        "d30_k3_n2000",
        "a piece too alphabetical",
        "c_k*",
        "two gamma functions",
    ],
)
def test_names_and_words_are_not_typeset(text):
    assert prose(text) == text == in_unicode(text)


def test_a_minus_is_not_a_hyphen_and_a_short_formula_is_not_broken():
    text = prose("The k-th of 1e-7, at u = -1, is (D^2 - k)/2 or so")
    assert (
        text
        == "The k-th of 1×10<sup>−7</sup>, at u~=~−1, is (D<sup>2</sup>~−~k)/2 or so".replace(
            "~", NO_BREAK
        )
    )


@pytest.mark.parametrize("name", ["err%", "a&b", "n#", "cost$", "a}b", "a{b", "b\\"])
def test_no_name_hides_the_rest_of_a_formula(name):
    markup = mathml(latex_of(sp.Eq(sp.Symbol(name) * sp.Symbol("z"), 7777, evaluate=False)))
    assert "<mn>7777</mn>" in markup and "<mi>z</mi>" in markup
