import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.errors import InputError
from checks.formulas.formula import parse_formula, parse_parameters

u, theta = sp.symbols("u theta", real=True)
NAMES = {"u": u, "theta": theta, "lambda": sp.Integer(3), "gamma": sp.S.Half, "N": sp.Integer(7)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2*u^2", 1 + 2 * u**2),
        ("-u**2", -(u**2)),
        ("2^3^2", 512),
        ("2u(1-u)^2", 2 * u * (1 - u) ** 2),
        ("cos(3θ)", sp.cos(3 * theta)),
        ("|u| - |1-|u||", abs(u) - abs(1 - abs(u))),
        ("2^{N-1} + 2^10", 1088),
        (r"\frac{12}{\pi^4} + \frac12", 12 / sp.pi**4 + sp.S.Half),
        (r"\cos^2\theta \cdot \left|u\right|", sp.cos(theta) ** 2 * abs(u)),
        (r"\max\{u, 0\} + \log_2 8", sp.Max(u, 0) + 3),
        ("u" + "/1" * 900, u),
        ("1 - 2 - 3 + 8/2/2", -2),
        ("0.1 + 2.5e-3", sp.Rational(41, 400)),
        ("cos(θ)² + π", sp.cos(theta) ** 2 + sp.pi),
        ("u⁻¹", 1 / u),
        (" arccos(u)\u00a0− 2×u\n", sp.acos(u) - 2 * u),
        ("exp(-gamma*(1-u))", sp.exp((u - 1) / 2)),
        ("lambda*u + λ + N", 3 * u + 10),
        ("e^u + log2(8) + max(u, 1)", sp.exp(u) + 3 + sp.Max(u, 1)),
        ("+".join(["u"] * 300), 300 * u),
    ],
)
def test_reads_what_people_type(text, expected):
    assert parse_formula(text, NAMES) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9**9**9**9", "exponent is larger than 10,000"),
        ("(u**1000)**1000", "exponent is larger"),
        ("2**(10**9*u)", "exponent is larger"),
        ("exp(exp(exp(100)))", "exponent is larger"),
        ("cosh(10**20)", "exponent is larger"),
        ("(99**400)**400", "1,000 digits"),
        ("1e999999999", "1,000 digits"),
        ("12**0.999999999", "root of order"),
        ("exp(0.999999999*log(12))", "root of order"),
        ("(" * 10_000 + "u" + ")" * 10_000, "limit is 2,000"),
        ("(" * 41 + "u" + ")" * 41, "deeper than 40"),
        ("-" * 1900 + "u", "nest deeper"),
        ('__import__("os")', "not allowed"),
        ("__import__(u)", "not a known function"),
        ("u.real", "attribute access"),
        ("np.cos(u)", "attribute access"),
        ("u // 2", "not allowed"),
        ("1j", "has no value"),
        ("u 2", "write products with"),
        ("1/2u", "two ways"),
        ("e^2u", "must be in brackets"),
        ("0,5", "decimals with a point"),
        ("1/(u-u)", "divides by zero"),
        ("sqrt(-1)", "not a real number"),
        ("floor(1e300*(tanh(9) + sqrt(0.999)))", "rounds an irrational"),
        ("acos(sin(1e300))", "cannot be evaluated"),
        ("sni(u)", "Did you mean 'sin'"),
        ("thta", "Did you mean 'theta'"),
        ("cos", "is a function"),
        ("cos(u, u)", "one argument"),
        (" ", "empty"),
    ],
)
def test_refuses_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_formula(text, NAMES)


def test_added_functions_get_switches_and_words():
    def build(depth, bias=False, embedding="reflection"):
        return depth + (10 if bias is True else 0) + (100 if embedding == "periodic" else 0)

    assert parse_formula("f(2, bias=True, embedding=periodic)", calls={"f": build}) == 112
    with pytest.raises(InputError, match="unexpected keyword argument 'bais'"):
        parse_formula("f(2, bais=true)", calls={"f": build})


def test_parameters():
    assert parse_parameters(["γ = 0.5", "lambda=2*gamma"]) == {"gamma": sp.S.Half, "lambda": 1}
    with pytest.raises(InputError, match="NAME=VALUE"):
        parse_parameters(["gamma"])
    with pytest.raises(InputError, match="twice"):
        parse_parameters(["a=1", "a=2"])


FORMULAS = st.recursive(
    st.sampled_from(["u", "θ", "pi", "e", "0", "1", "9", "0.999", "1e300", "9999", "lambda"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from([*"+-*/^", "**"]), inner)
        | st.builds("max({}, {})".format, inner, inner)
        | st.builds(
            "{}({})".format,
            st.sampled_from(["exp", "log", "sqrt", "acos", "tan", "abs", "floor", "cosh", "erf"]),
            inner,
        )
    ),
    max_leaves=8,
)


@settings(max_examples=300)
@given(FORMULAS, st.integers(0, 60), st.integers(0, 2), st.just("") | st.text(max_size=3))
def test_any_text_gives_an_expression_or_a_clear_error(formula, place, dropped, inserted):
    try:
        result = parse_formula(formula[:place] + inserted + formula[place + dropped :], NAMES)
    except InputError as error:
        assert str(error).startswith("cannot read the formula")
    else:
        assert isinstance(result, sp.Expr)
        assert result.free_symbols <= {u, theta}


@pytest.mark.parametrize("bug", [lambda x: max([]), lambda x: {}[x]], ids=["value", "key"])
def test_a_bug_is_not_taken_for_bad_input(bug):
    with pytest.raises((ValueError, KeyError)) as caught:
        parse_formula("f(1)", calls={"f": bug})
    assert not isinstance(caught.value, InputError)
