import math

import numpy as np
import pytest
import torch

from numerics.kernels import NNGP, NTK, ActivationNNGP, ActivationNTK, AngleKernel, Laplace
from numerics.kernels.table import Table
from numerics.papers.dichotomy.kernels.readings import reading
from tests.numerics.kernels.fifty_digits import k0, k1, layers, mp

ANGLES = np.array([0, 1e-10, 1e-3, 0.24, 0.26, 1, 2, math.pi - 1e-9, math.pi])
PROMISED = 1e-12


def test_a_profile_is_even_and_periodic_and_keeps_its_arguments_type():
    value = NTK(3).profile(1.0)
    assert isinstance(value, float)
    assert NTK(3).profile([-1, math.tau - 1, math.tau + 1]) == pytest.approx([value] * 3, abs=1e-14)
    assert NTK(3).profile(torch.ones(2, 3)).tolist() == [[value] * 3] * 2


@pytest.mark.parametrize("angle", [1e-3, 0.2499, 2.0])
def test_the_deepest_kernel_is_accurate_relative_to_its_diagonal(angle):
    nngp, ntk = layers(mp.cos(angle), 1000, mp.cos(angle))
    assert NTK(1000).profile(angle) == pytest.approx(float(ntk), abs=1000 * 2e-14, rel=0)
    assert NNGP(1000).profile(angle) == pytest.approx(float(nngp), abs=2e-14, rel=0)


def test_readings_at_depth_four():
    for angle in ANGLES:
        u = mp.cos(angle)
        s2, s3 = k1(u), k1(k1(u))
        gates = {"B": k0(u) * k0(s2) * k0(s3), "C": k0(s3), "E": k0(k0(k0(u)))}
        expected = {name: (1 + u) * gate + k1(s3) for name, gate in gates.items()}
        expected |= {"V": layers(u, 4, u)[1], "A": layers(u, 4, 1 + u)[1]}
        for name, value in expected.items():
            assert reading(name, 4).profile(angle) == pytest.approx(float(value), abs=1e-14, rel=0)


@pytest.mark.parametrize("frequency", [1, 300])
def test_a_table_refines_until_it_reaches_rounding(frequency):
    angles = torch.linspace(0, math.pi, 10_001, dtype=torch.float64)
    table = Table(lambda angle: 1 / (1 + frequency * angle))
    assert (table(angles) - 1 / (1 + frequency * angles)).abs().max() < 4e-15
    cosines = math.cos(1 / 8) * torch.linspace(-1, 1, 10_001, dtype=torch.float64)
    assert (table.at_cosines(cosines) - 1 / (1 + frequency * cosines.acos())).abs().max() < 4e-15


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_a_tables_accuracy_is_relative_to_the_profile(scale):
    angles = torch.linspace(0, math.pi, 1001, dtype=torch.float64)
    table = Table(lambda angle: scale * (5 * angle).cos())
    assert (table(angles) / scale - (5 * angles).cos()).abs().max() < 2e-14  # the angle's rounding


def test_a_table_takes_a_noisy_profile_only_if_told_of_the_noise():
    def noisy(angle):
        return (angle.cos() + 1e4) - 1e4  # rounded to 2e-12

    angles = torch.linspace(0, math.pi, 1001, dtype=torch.float64)
    assert (Table(noisy, noise=1e-11)(angles) - angles.cos()).abs().max() < 1e-11
    with pytest.raises(ValueError, match="must be smooth"):
        Table(noisy)


def test_a_table_refuses_a_kink():
    with pytest.raises(ValueError, match="must be smooth"):
        Table(lambda angle: (angle - 1).abs().sqrt())


def test_the_dual_of_relu_by_quadrature_is_the_arc_cosine_kernel():
    assert ActivationNNGP("relu", 2).profile(math.pi / 2) == pytest.approx(1 / math.pi, abs=1e-14)
    assert abs(ActivationNTK("relu", 8).profile(ANGLES) - NTK(8).profile(ANGLES)).max() < PROMISED


def _leaky(slope):
    scale = 1 + slope**2
    return (
        lambda u: ((1 - slope) ** 2 * k1(u) + 2 * slope * u) / scale,
        lambda u: ((1 - slope) ** 2 * k0(u) + 2 * slope) / scale,
    )


def _smooth(moment):
    def dual(u):
        return moment(u) / moment(mp.one)

    return dual, lambda u: mp.diff(dual, u)


def _gelu_moment(u):
    return u / 4 + (1 / mp.sqrt(4 - u**2) + u * mp.asin(u / 2)) / (2 * mp.pi)


@pytest.mark.parametrize(
    ("activation", "duals"),
    [
        ("erf", _smooth(lambda u: mp.asin(2 * u / 3))),
        ("gelu", _smooth(_gelu_moment)),
        (torch.sin, _smooth(mp.sinh)),
        ("leaky_relu", _leaky(mp.mpf(0.01))),
        (torch.nn.LeakyReLU(0.25, inplace=True), _leaky(mp.mpf(0.25))),
    ],
)
def test_duals_with_a_closed_form(activation, duals):
    dual, slope = duals
    for angle in ANGLES:
        nngp = ntk = mp.cos(angle)
        for _ in range(3):
            nngp, ntk = dual(nngp), ntk * slope(nngp) + dual(nngp)
        with torch.inference_mode():
            computed = [
                kind(activation, 4).profile(angle) for kind in (ActivationNNGP, ActivationNTK)
            ]
        assert computed == pytest.approx([float(nngp), float(ntk)], abs=PROMISED, rel=0)


def test_tanh_against_the_trapezoid_rule_in_the_plane():
    z = np.linspace(-9, 9, 181)  # tanh is analytic, so the rule's error is exp(-pi^2 / 0.1)
    weights = np.exp(-(z**2) / 2) / np.exp(-(z**2) / 2).sum()
    for angle in ANGLES:
        a, b = np.tanh(z), np.tanh(z[:, None] * math.cos(angle) + z * math.sin(angle))
        dual, slope = (weights * a) @ b @ weights, (weights * (1 - a**2)) @ (1 - b**2) @ weights
        expected = (dual + math.cos(angle) * slope) / (weights @ a**2)
        assert ActivationNTK("tanh", 2).profile(angle) == pytest.approx(expected, abs=PROMISED)


def test_an_activation_as_steep_as_promised_is_taken():
    """The dual of erf(2 z) is asin(8 u / 9), scaled."""
    found = ActivationNNGP(lambda z: torch.erf(2 * z), 2).profile(ANGLES)
    assert abs(found - np.arcsin(8 * np.cos(ANGLES) / 9) / math.asin(8 / 9)).max() < PROMISED


def test_activations_run_from_one_layer_to_a_hundred():
    assert ActivationNTK("relu", 1).profile(1.0) == pytest.approx(math.cos(1))
    # Each layer adds the dual's error once more.
    assert ActivationNTK("relu", 100).profile(1.0) == pytest.approx(
        NTK(100).profile(1.0), abs=100 * PROMISED, rel=0
    )


@pytest.mark.parametrize("name", "ABCE")
def test_the_readings_with_a_bias_agree_at_depth_two(name):
    u = mp.cos(1)
    assert reading(name, 2).profile(1.0) == pytest.approx(float((1 + u) * k0(u) + k1(u)))


def test_a_constant_function_is_a_kernel():
    assert AngleKernel(lambda angle: 0.1)(np.eye(2)).tolist() == [[0.1, 0.1]] * 2


def test_parameters_change_only_if_valid():
    kernel = NTK(2)
    assert kernel.set_params(depth=3).get_params() == {"depth": 3, "bias": False}
    with pytest.raises(ValueError, match="depth"):
        kernel.set_params(depth=0)
    with pytest.raises(ValueError, match="no parameter 'width'"):
        kernel.set_params(width=3)
    assert kernel == NTK(3) != NNGP(3)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: NTK(0), "depth must be .* 1 to .* 1,000, not 0"),
        (lambda: NNGP(1001), "from 1 to .* 1,000, not 1001"),
        (lambda: NTK(2.5), "not 2.5"),
        (lambda: NTK(True), "not True"),
        (lambda: NTK(2, bias="no"), "bias must be True or False"),
        (lambda: Laplace(0), "c must be a positive"),
        (lambda: Laplace(math.inf), "c must be a positive"),
        (lambda: Laplace("1"), "c must be a positive"),
        (lambda: NTK(2).profile([0, math.nan]), "angle contains NaN"),
        (lambda: reading("D", 2), "reading must be .* not 'D'"),
        (lambda: reading("C", 1), "from 2 to .* 1,000"),
        (lambda: AngleKernel("cos"), "callable"),
        (lambda: AngleKernel(torch.log).profile([1, 0]), r"not finite at angle 0 \(u = 1\)"),
        (lambda: AngleKernel(lambda angle: 1j * angle).profile(1), "complex"),
        (lambda: AngleKernel(lambda angle: angle[:1]).profile([1, 2]), "one value per angle"),
        (lambda: ActivationNTK("swish", 2), "activation .* not 'swish'"),
        (lambda: ActivationNTK("erf", 101), "from 1 to .* 100,"),
        (lambda: ActivationNTK(torch.sign, 2).profile(1), "must be continuous"),
        (lambda: ActivationNTK(torch.zeros_like, 2).profile(1), "mean square is 0"),
    ],
)
def test_bad_parameters_are_named(action, message):
    with pytest.raises(ValueError, match=message):
        action()


@pytest.mark.parametrize(
    ("kernel", "name", "bad", "good"),
    [
        (NTK(2), "depth", 0, 3),
        (NTK(2), "bias", "no", True),
        (NNGP(2), "depth", 2.5, 3),
        (Laplace(), "c", -1, 2),
        (ActivationNTK("erf", 2), "activation", "swish", "tanh"),
        (AngleKernel(torch.cos), "function", None, torch.exp),
        (reading("C", 2), "depth", 1, 3),
    ],
)
def test_an_assigned_parameter_is_checked_as_in_the_constructor(kernel, name, bad, good):
    before = kernel.get_params()
    with pytest.raises(ValueError, match=name):
        setattr(kernel, name, bad)
    assert kernel.get_params() == before
    setattr(kernel, name, good)
    assert kernel == type(kernel)(**before | {name: good})
