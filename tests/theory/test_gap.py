"""Theorem 4 and its two corollaries: the replay gives the paper's formulas, and marks its steps."""

import math

import pytest
import sympy as sp

from theory import corollary1, corollary2, remark5, theorem4
from theory.bounds import at_least, at_most
from theory.shrinkage import K, b, k_star, kappa, mu_0
from theory.symbols import D, L, R, epsilon, k, n, sigma, t, w
from theory.theorem4 import F, N, delta


def is_constant(ratio):
    return not sp.powsimp(sp.expand_power_exp(ratio).subs(4**L, 2 ** (2 * L))).free_symbols


@pytest.mark.parametrize(
    ("module", "failing"),
    [
        (theorem4, {"G1": True, "G2": False, "G3": False, "G4": True}),
        (corollary1, {"granting G3": True, "Theta": False, "the floor": True, "the ratio": True}),
        (corollary2, {"K^2 - k^2": True, "the norm": False, "the samples": False}),
    ],
)
def test_each_replayed_step_is_marked(module, failing):
    steps = [step for step in module.derive().steps if "follow" in step.basis]
    assert {step.label: step.basis == "follows" for step in steps} == failing


def test_the_papers_formulas():
    logarithm = sp.log(L**3 * w**3 * R**2 / epsilon**2)
    charge = delta * k_star**2 * F / (2 * sp.pi * D**2)
    assert theorem4.norm_from_one_frequency().rate == charge
    assert theorem4.stated_samples().rate == charge / epsilon**2
    assert theorem4.stated_ratio().rate == charge / (L**2 * w**2 * R**2 * logarithm)
    assert is_constant(corollary1.stated_samples().rate * (D * epsilon) ** 2 / 4**L)
    assert corollary1.floor().rate == 144 * L**4 * sp.log(288 * L**5 / epsilon**2) / epsilon**2
    assert corollary1.stated_ratio().rate == 4**L / (D**2 * L**4 * sp.log(L))
    assert corollary2.stated_samples().rate == K**2 / (D * epsilon) ** 2


def test_the_counterexamples():
    for noise in 0, 6 * L:
        assert theorem4.counterexample(noise).proved
        assert corollary1.counterexample(noise).proved
    assert theorem4.constant_kernel_breaks_g2().proved
    assert theorem4.ntk_breaks_g2()
    assert corollary2.counterexample().proved
    assert corollary2.constant_breaks_norm().proved


def test_noise_that_grows_as_fast_as_the_teeth_is_no_counterexample():
    assert not corollary1.counterexample(2**L).proved
    assert not theorem4.counterexample(2**L).proved


def test_the_repairs():
    assert theorem4.two_point_risk() == sp.Min(mu_0 * N, sigma**2 / n) / 16
    assert is_constant(
        theorem4.repaired_ratio().rate
        / theorem4.stated_ratio().rate
        * k_star
        * F
        * delta
        / (D * epsilon) ** 2
    )
    assert corollary1.true_ratio().rate == 2**L / (L**2 * sp.log(L))
    assert corollary1.base(L**2 * 3**L) == 3
    assert corollary2.repaired_norm() == 1 + K**2 / D**2
    assert corollary2.norm_of_constant().rate == 1 / (D + 1)
    assert corollary2.classical_samples().rate == sp.sqrt(corollary2.N) / epsilon**3
    assert corollary2.curvature_gain() == -(k**2)


def test_what_each_constant_may_depend_on():
    assert theorem4.stated_ball_risk() == at_least("R_ball", N / n, [sigma, D])
    assert corollary1.fixed_error_floor() == at_most("n_minimax", L**4 * sp.log(L), [epsilon])
    assert corollary2.stated_norm() == at_most(N, K**2 / D**2)
    assert corollary2.stated_samples().depends_on == {sigma}
    assert theorem4.repaired_ratio().depends_on == {D}
    assert corollary1.true_ratio().depends_on == {D, epsilon}


def test_the_ntk_ball_at_a_thousand_points_and_a_hundred_arcs():
    ridge = math.pi**2 / 100**2
    unlucky = 3 * (1000 + 4 / (1000 * ridge)) * 100 * math.exp(-1000 / 800)
    risk = theorem4.ntk_ball_risk().subs({n: 1000, b: 1, kappa: 3, sigma: 2})
    assert float(risk) == pytest.approx(4 * ridge * 1000 + 5 * 4 * 101 / 1000 + unlucky)


def test_samples_for_a_band_at_unit_constants():
    norm = 1 + 7**2
    arcs = 2 * math.pi * math.sqrt(3 * norm)
    coverage = 8 * arcs * math.log(3 * arcs * (norm + arcs / (15 * math.pi**2)))
    size = corollary2.fixed_error_samples().subs(K, 7)
    assert float(size) == pytest.approx(15 * (arcs + 1) + coverage)


def test_the_growth_and_the_exponents():
    assert list(corollary1.derive().constants.values())[:2] == [4, 2]
    assert list(corollary2.derive().constants.values()) == [-2, -sp.Rational(5, 2)]
    assert corollary2.bernstein_slack().subs({k: 3, t: 2}) == 5**2 - 3**2


def test_the_printed_bound_is_met_up_to_depth_nineteen():
    """192 * 36 L^2 2^L >= 4^L/0.32 is 2212 L^2 >= 2^L: 8.0e5 > 5.2e5, but 8.8e5 < 1.0e6."""
    assert corollary1.last_depth_met(0.02, 4) == 19


def test_half_a_sawtooth_has_a_low_dominant_frequency():
    assert remark5.fast_coefficient(3) == remark5.fast_coefficient(5) == 1 / sp.pi**2
    assert remark5.slow_coefficient() == 1 / (2 * sp.pi)
    assert remark5.derive().constants["|c_1| / |c(2^L)|"] == sp.pi / 2
