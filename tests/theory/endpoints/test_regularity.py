import pytest
import sympy as sp

from theory.endpoints.kernels import K0, K1, Nngp, Ntk, Step
from theory.endpoints.positivity import has_nonnegative_taylor_series
from theory.endpoints.regularity import require_analytic, without_kinks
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
        (sp.acos(u / 2 + sp.Rational(3, 5)), "near u = 0.8:"),
        (sp.acos(u / 2 - sp.Rational(3, 5)), "near u = -0.8:"),
        (sp.sqrt(u**2 - TINY), "not real at u = 0"),
        ((u + sp.S.Half) ** u, "near u = -0.5:"),
        (sp.log(sp.Rational(9, 10) + u), "near u = -0.9:"),
        (sp.Min(u, sp.Rational(19, 20), 2 - u**2), "near u = 0.95:"),
        (sp.ceiling(u / 2 + sp.Rational(51, 100)), "near u = 0.98:"),
        (sp.Abs(u - sp.Rational(9999, 10000)), "near u = 0.9999:"),
        (sp.floor(u + sp.S.Half), "near u = 0.5"),
        (sp.Max(u, u**2 / 2 + sp.Rational(1, 10)), "near u = 0.105573"),
        (sp.sqrt(1 - u - TINY * sp.sqrt(1 - u)), "near u = 1 - 1.00e-60"),
    ],
)
def test_a_singularity_inside_is_found_however_faint_or_near_an_end(formula, message):
    with pytest.raises(ValueError, match=message):
        require_analytic(formula)


@pytest.mark.parametrize("closeness", [1, 3, 4, 5, 15, 16, 17, 64, 65])
def test_no_kink_hides_between_the_cells_and_the_series(closeness):
    with pytest.raises(ValueError, match="is singular near"):
        require_analytic(sp.Abs((1 - u) * (1 - u - sp.Rational(4, 3 * 2**closeness))))


@pytest.mark.parametrize(
    ("formula", "smooth"),
    [
        (sp.Abs(u - 1 - TINY), 1 + TINY - u),
        (sp.Abs(u**2 - 1), 1 - u**2),
        (sp.sign(u + 1) + sp.ceiling(u / 2 + sp.S.Half), 2),
        (sp.Max(u, 1 - u / 2 + u**2 / 2) + sp.Min(u, -1 - u**2), -u / 2 - u**2 / 2),
        (1 / (u - 1 - TINY), None),
        (1 / (u**2 + sp.Rational(1, 10**6)), None),
        (sp.tan(sp.Rational(157, 100) * u), None),
        (sp.acos(u**3) + K0(-u), None),
        (sp.sqrt(1 - u + TINY * sp.sqrt(1 - u)), None),
    ],
    ids=str,
)
def test_a_singularity_at_an_end_or_just_outside_is_accepted(formula, smooth):
    require_analytic(formula)
    assert sp.expand(without_kinks(formula) - (smooth or formula)) == 0


def test_a_branch_is_chosen_by_a_gap_far_below_the_working_precision():
    larger, smaller = 1 + TINY**4 * (1 + K0(u)), 1
    require_analytic(sp.Max(larger, smaller))
    assert without_kinks(sp.Max(larger, smaller)) == larger
    assert without_kinks(sp.Min(larger, smaller)) == smaller


def test_running_out_of_evaluations_proves_nothing(monkeypatch):
    monkeypatch.setattr("theory.endpoints.regularity._MAX_EVALUATIONS", 100)
    with pytest.raises(ValueError, match="could not prove"):
        require_analytic(sp.Abs(u - sp.Rational(1, 3)))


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
    sp.exp(u - 5),
    sp.pi / 2 - sp.acos(u),
    -sp.log(1 - u / 2),
    sp.sinh(u + TINY),
    (-1 - u) * (-2 - u),
    -((-1 - u) ** 3),
    2 - (2 - u) ** sp.Rational(99, 100),
    (sp.S.Half - u / 3) ** sp.Rational(-1, 3),
    sp.tan(sp.Rational(156, 100) + u / 100),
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
    u - TINY,
    -TINY,
    sp.pi / 2 - sp.acos(u) - TINY,
    -sp.log(1 + TINY - u / 2),
    1 + sp.sinh(u - TINY),
    1 + sp.asin(u / 2 - TINY),
    2 - sp.acos(u / 2 - TINY),
    1 + sp.tan(u - TINY),
    (-1 - u) * (2 + u),
    5 + (u - TINY) * (1 + u),
    5 + (u - TINY) ** 2,
    5 + 1 / (u - 2),
    5 + sp.sqrt(2 - u),
    5 - (2 - u) ** sp.Rational(101, 100),
    200 + sp.tan(sp.Rational(159, 100) + u / 100),
]


@pytest.mark.parametrize("formula", MONOTONE + NOT_MONOTONE, ids=str)
def test_nonnegative_taylor_series(formula):
    assert has_nonnegative_taylor_series(formula) is (formula in MONOTONE)
