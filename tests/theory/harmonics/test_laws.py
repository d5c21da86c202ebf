import math

import pytest
import sympy as sp

from theory.endpoints.kernels import K0, K1, Gain, Nngp, Ntk, Step
from theory.harmonics.definiteness import Definiteness, definiteness, last_scanned, signs
from theory.harmonics.enclosures import sphere_enclosures
from theory.harmonics.laws import AMPLITUDE, asymptotic_eigenvalue, decay_law
from theory.harmonics.rkhs import compare_rkhs
from theory.symbols import u

R = sp.Rational
ROOT = sp.sqrt(1 - u)
LAPLACE = sp.exp(-ROOT)
FAST = "faster-than-power"


@pytest.mark.parametrize(
    ("formula", "even", "odd"),
    [
        (Ntk(2, 0, u), R(1, 2), "zero"),
        (Ntk(2, 1, u), R(1, 2), R(1, 2)),
        (K0(u), "zero", R(1, 2)),
        (K1(u) + sp.exp(u), R(3, 2), FAST),
        (K1(u) + K0(u), R(3, 2), R(1, 2)),
        (Step(5, u), R(1, 16), R(1, 16)),
        (u * K1(u**2), "zero", R(3, 2)),
        ((1 + ROOT) * LAPLACE, R(3, 2), R(3, 2)),
        ((1 + ROOT + ROOT**2 / 3) * LAPLACE, R(5, 2), R(5, 2)),
        (ROOT * (1 + R(1, 10**400)) + sp.sqrt(1 + u), R(1, 2), R(1, 2)),
        (sp.exp(-(ROOT**3)) + sp.exp(-(sp.sqrt(1 + u) ** 3)), R(3, 2), "zero"),
        (sp.exp(u) + (1 - u) ** R(201, 2), R(201, 2), R(201, 2)),
        (sp.acos(u) / ROOT, R(1, 2), R(1, 2)),
        (1 / ROOT - u / ROOT, R(1, 2), R(1, 2)),
        (LAPLACE + ROOT + ROOT**3 / 6 + ROOT**9, R(5, 2), R(5, 2)),
        (sp.cbrt(1 + u) + ROOT, R(1, 3), R(1, 3)),
        (sp.cosh(u), FAST, "zero"),
        (sp.cos(ROOT), FAST, FAST),
        (sp.exp(u) * u**40, FAST, FAST),
        (sp.cos(3 * sp.acos(u)), "zero", "zero"),
        ((u**2 - 4) / (u - 2), "zero", "zero"),
        ((1 + u + u**2) ** 500, "zero", "zero"),
        (sp.Max(u, -2) * K0(u) + sp.Min(u**3, 2), R(1, 2), "zero"),
        (sp.Abs(u - 1) + sp.sign(u + 2) * sp.floor(u / 3 + R(3, 2)), "zero", "zero"),
        (sp.Abs(u - 1) * sp.exp(u) + (1 + u) * sp.exp(-u), FAST, "zero"),
        (sp.S.Zero, "zero", "zero"),
    ],
)
def test_each_parity_gets_its_kind_and_power(formula, even, odd):
    laws = decay_law(formula, 5)
    assert [law.nu or law.kind for law in laws] == [even, odd]
    assert all(law.exponent == -4 - 2 * law.nu for law in laws if law.nu)


@pytest.mark.parametrize(
    ("formula", "dim"),
    [
        (Ntk(3, 0, u), 3),
        (Nngp(5, u), 4),
        (K0(u) + sp.sqrt(2) / sp.pi * ROOT, 5),
        ((1 + ROOT) * LAPLACE, 6),
    ],
)
def test_the_constant_is_that_of_the_eigenvalues(formula, dim):
    """The next fractional power is one higher, so with k + d/2 - 1 for k the gap is O(k**-2)."""
    degrees = [200, 201]
    for law, k, ball in zip(
        decay_law(formula, dim), degrees, sphere_enclosures(formula, dim, degrees, 12), strict=True
    ):
        assert float(law.exact) == pytest.approx(float(law.constant), rel=1e-14)
        scaled = float(ball) * (k + dim / 2 - 1) ** -float(law.exponent)
        assert scaled == pytest.approx(float(law.constant), rel=5e-3)


@pytest.mark.parametrize("degree", [6, 7])
def test_the_law_with_its_next_terms_is_exact_for_a_sum_of_powers(degree):
    formula = ROOT + 3 * sp.sqrt(1 + u) ** 3
    (ball,) = sphere_enclosures(formula, 4, [degree])
    assert asymptotic_eigenvalue(formula, 4, degree) == pytest.approx(float(ball), rel=1e-13)


def test_exact_constants():
    assert [law.exact for law in decay_law(Ntk(3, 0, u), 2)] == [
        7 / (2 * sp.pi**2),
        5 / (2 * sp.pi**2),
    ]
    assert sp.expand(decay_law(Ntk(20, 0, u), 2)[1].exact * sp.pi**2) == 190 - Gain(20)


def test_a_constant_past_floats():
    law = decay_law(LAPLACE, 1000)[0]
    logarithm = 997.5 * math.log(2) + 2 * math.lgamma(500) - math.log(math.pi)
    assert float(law.constant.log()) == pytest.approx(logarithm, rel=1e-14)
    assert len(str(law.exact)) < 400
    assert float(sp.log(law.exact.n())) == pytest.approx(logarithm, rel=1e-14)


def test_an_amplitude_too_long_to_write_is_named():
    law = decay_law(Ntk(12, 1, u) - R(77, 65) * Ntk(11, 1, u), 2)[0]
    assert law.nu == R(3, 2) and law.amplitude == AMPLITUDE


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (K0(u) + sp.Abs(u) ** 3, "singular near u = 0"),
        (1 / (1 - u), "infinite at u = 1"),
        (sp.exp(u) + 1 / sp.sqrt(1 + u), "infinite at u = -1"),
        ((1 + u) * sp.log(1 + u), "u = -1: it has a logarithm"),
        (sp.cos(70 * sp.acos(u)), "write it as one"),
        (sp.sin(1 - sp.acos(u)), "odd degrees, no fractional power survives"),
    ],
)
def test_no_law_outside_the_hypotheses(formula, reason, monkeypatch):
    monkeypatch.setattr("theory.harmonics.laws.LENGTHS", (4, 8))
    with pytest.raises(ValueError, match=reason):
        decay_law(formula, 3)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (Ntk(3, 0, u), Definiteness(True)),
        (3 * u**2 - 1, Definiteness(True)),  # Legendre's P_2
        (1 - u**2, Definiteness(False, 2)),
        (u - R(1, 10**30), Definiteness(False, 0)),
        (sp.exp(u) - u**15 / 10**12, Definiteness(False, 15)),  # 1/15! is 7.6e-13
        (sp.exp(u) - u**16 / 10**13, Definiteness(None, checked_to=15)),  # 1/16! is 4.8e-14
        (sp.exp(u) + (ROOT - sp.sqrt(1 + u)) / 10**25, Definiteness(False, 33)),
        (sp.cosh(u) + u**3 - u / 2, Definiteness(None, checked_to=15)),
        (sp.exp(u) - u**20 / 10**15, Definiteness(None, checked_to=15)),
        (sp.exp(u) + ROOT / 10**25, Definiteness(False, 32)),
        ((1 + u) ** 18 - u**20 / 10**9, Definiteness(False, 20)),
    ],
)
def test_definiteness(formula, expected):
    assert definiteness(formula, 3, decay_law(formula, 3)) == expected


@pytest.mark.parametrize(
    ("first", "second", "inside", "outside", "reason"),
    [
        (Ntk(3, 0, u), LAPLACE, True, True, "at least as fast"),
        (Ntk(2, 0, u), LAPLACE, True, False, "degree 3 is zero for the first kernel only"),
        (Nngp(3, u), LAPLACE, True, False, "second kernel's even eigenvalues decay more slowly"),
        (sp.exp(u), LAPLACE, True, False, "more slowly"),
        (K0(u) - R(1, 2), K0(u), True, False, "degree 0"),
        (1 + u, sp.exp(u), True, False, "degree 2"),
        (sp.exp(u), 2 * sp.exp(u), True, True, "at least as fast"),
        (sp.exp(u), sp.exp(2 * u), None, None, "not compared"),
        (u**18, u**20, True, False, "degree 20"),
    ],
)
def test_rkhs_inclusions(first, second, inside, outside, reason):
    found = compare_rkhs(first, second, 3)
    assert (found.first_in_second.holds, found.second_in_first.holds) == (inside, outside)
    assert found.same is outside
    assert reason in found.second_in_first.reason
    assert found.first_in_second.proved is (inside is not None)


def test_an_rkhs_answer_that_rests_on_low_degrees_says_so():
    found = compare_rkhs(LAPLACE, sp.exp(-sp.acos(u)) - u / 100, 4)
    assert found.same and not found.first_in_second.proved
    assert "up to degree 15 only" in found.first_in_second.reason


def test_an_indefinite_kernel_has_no_rkhs():
    with pytest.raises(ValueError, match=r"second kernel has no RKHS.*degree 2"):
        compare_rkhs(LAPLACE, 1 - u**2, 3)


def test_the_documented_limit_of_32_terms():
    """The whole powers of t up to t**30 come first, so t**(61/2) is the 32nd term."""
    assert decay_law((1 + u + u**2 + ROOT**61) ** 16, 3)[0].nu == R(61, 2)
    with pytest.raises(ValueError, match=r"even degrees.*first 32 terms.*t\*\*31.5"):
        decay_law((1 + u + u**2 + ROOT**63) ** 16, 3)


@pytest.mark.parametrize(("dim", "nu"), [(40, R(1, 3)), (41, R(1, 3)), (3, R(81, 2))])
@pytest.mark.parametrize("amplitude", [1, -3])
def test_the_closed_form_is_the_constant_whether_evaluated_or_not(dim, nu, amplitude):
    even, odd = decay_law(amplitude * (1 + u) ** nu, dim)
    assert (even.amplitude, odd.amplitude) == (amplitude, -amplitude)
    assert float(even.exact) == pytest.approx(float(even.constant), rel=1e-13)


def test_signs_are_proved_or_left_open():
    assert signs(1 - u**2, 3, range(3)) == [1, 0, -1]
    assert signs(sp.cos(u) + u / 10**30, 3, range(3)) == [1, 1, -1]


def test_a_polynomial_too_long_to_scan_is_not_called_positive():
    laws = decay_law(u, 3)
    assert last_scanned(1 + u**199, laws) == (199, True)
    assert definiteness(1 + u - u**301, 3, laws).positive is False
    assert definiteness(1 + u + u**299 - u**301 / 10, 3, laws) == Definiteness(None, checked_to=15)


def test_without_a_law_only_the_first_degrees_speak():
    assert definiteness(3 * u**2 - 1, 3, None) == Definiteness(None, checked_to=15)
    assert definiteness(sp.Abs(u), 3, None) == Definiteness(False, 4)


def test_a_negative_law_decides_even_if_no_negative_degree_is_found(monkeypatch):
    monkeypatch.setattr("theory.harmonics.definiteness._FARTHER", (16,))
    faint = sp.exp(u) + ROOT / 10**25
    assert definiteness(faint, 3, decay_law(faint, 3)) == Definiteness(False)
    with pytest.raises(ValueError, match=r"first kernel has no RKHS.*large degrees"):
        compare_rkhs(faint, LAPLACE, 3)


def test_one_parity_that_decays_more_slowly_breaks_an_inclusion():
    found = compare_rkhs(K0(u) + K1(u), Nngp(3, u), 3)
    assert (found.first_in_second.holds, found.second_in_first.holds) == (False, True)
    assert "first kernel's odd eigenvalues" in found.first_in_second.reason


def test_a_polynomial_needs_no_more_than_its_own_degrees():
    found = compare_rkhs(3 * u**2 - 1, LAPLACE, 3).first_in_second
    assert (found.holds, found.proved) == (True, True)


def test_a_sign_left_open_leaves_the_inclusion_open(monkeypatch):
    def unsure_at_one(formula, dim, degrees):
        found = signs(formula, dim, degrees)
        return [None if k == 1 else s for k, s in zip(degrees, found, strict=True)]

    monkeypatch.setattr("theory.harmonics.rkhs.signs", unsure_at_one)
    found = compare_rkhs(1 + u, 2 + u, 3)
    assert (found.same, found.first_in_second.proved) == (None, False)
    assert "degree 1 may be zero" in found.first_in_second.reason
