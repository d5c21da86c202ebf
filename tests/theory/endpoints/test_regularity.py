import pytest
import sympy as sp

from theory.endpoints.kernels import K0, K1, Nngp, Ntk, Step
from theory.endpoints.positivity import has_nonnegative_taylor_series
from theory.endpoints.regularity import require_analytic
from theory.symbols import u

TINY = sp.Rational(1, 10**30)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (sp.Abs(u), "near u = 0:"),
        (sp.Abs(u + sp.Rational(3, 10)), "near u = -0.3:"),
        (sp.Abs(u - 1 + TINY), "near u = 1 - 1.00e-30"),
        (sp.sign(u + 1 - TINY), r"near u = -1 \+ 1.00e-30"),
        (sp.Abs(u - 1 + TINY**20), "could not prove"),
        (K0(u) + TINY / (3 * u - 1), "near u = 0.333333"),
        (K0(2 * u**2 - 1), "near u = 0:"),
        (K0(Ntk(2, 0, u)), "singular"),
        (sp.sqrt(u - 2), "not real"),
        (sp.log(u - 2), "not real"),
        (sp.asin(u + 3), "not real"),
        (sp.tan(2 * u), "near u = 0.785398"),
        (sp.cot(u), "near u = 0:"),
        (sp.floor(u + sp.S.Half), "near u = 0.5"),
        (sp.Max(u, u**2 / 2 + sp.Rational(1, 10)), "near u = 0.105573"),
        (sp.sqrt(1 - u - TINY * sp.sqrt(1 - u)), "near u = 1 - 1.00e-60"),
    ],
)
def test_a_singularity_inside_is_found_however_faint_or_near_an_end(formula, message):
    with pytest.raises(ValueError, match=message):
        require_analytic(formula)


# Each is a kernel by Schoenberg's theorem; together they use every rule.
MONOTONE = [
    sp.exp(-sp.sqrt(1 - u)),
    1 / (2 - u),
    sp.pi - sp.acos(u**2),
    2 - sp.log(2 - u),
    K0(Ntk(3, 0, u) / 3) * (1 + u) ** 2,
    sp.tan(u) + sp.cosh(u) + sp.asin(u),
    1 - sp.sqrt(1 - Nngp(3, u)),
    sp.tan(1 + u / 10),
    (-1 - u) ** 2,
    Step(30, u),
]
NOT_MONOTONE = [
    -u,
    u - 1,
    1 + u - u**2,
    (1 - u) ** 2,
    (-1 - u) ** 3,
    u * (u - sp.S.Half),
    sp.exp(-u),
    sp.sqrt(1 + u),
    3 - (1 - u) ** sp.Rational(3, 2),
    sp.cosh(u - 1),
    K1(-u),
    sp.acos(u),
    sp.log(2 + u),
    1 / (1 - u),
    1 / (1 - 2 * u),
    sp.tan(2 * u),
    5 + sp.tan(2 + u / 10),  # past the pole, tan rises but is concave
    sp.sin(u),
]


@pytest.mark.parametrize("formula", MONOTONE + NOT_MONOTONE, ids=str)
def test_nonnegative_taylor_series(formula):
    assert has_nonnegative_taylor_series(formula) is (formula in MONOTONE)
