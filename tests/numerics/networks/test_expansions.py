"""Activations with no closed form, against ones that secretly have one, and against SciPy."""

import math

import numpy as np
import pytest
import torch
from scipy.integrate import quad
from scipy.stats import norm

from numerics.networks import Activation, Dense, Serial, mlp
from tests.numerics.networks.test_limits import hard_rows

PROMISED = 1e-11


def relative_error(found, exact):
    scale = np.sqrt(exact.diagonal())
    return (abs(found - exact) / np.outer(scale, scale)).max()


@pytest.mark.parametrize(
    ("closed", "function", "weight"),
    [
        (Activation("erf"), lambda z: -torch.erf(z), 1.5),
        (Activation("erf"), lambda z: -torch.erf(z), 1e-6),
        (Activation("erf"), lambda z: -torch.erf(z), 12.0),
        (Activation("gelu"), lambda z: -torch.nn.functional.gelu(z), 2.0),
        (Activation("sin"), lambda z: -np.sin(np.asarray(z)), 2.0),
        (Activation("relu", power=2), lambda z: z.relu().square(), 0.8),
    ],
)
@pytest.mark.parametrize("one_norm", [False, True])
def test_a_negated_activation_has_the_same_kernels(closed, function, weight, one_norm):
    x = hard_rows()[[0, 2, 4, 5, 7, 10, 13]]
    x = x / np.linalg.norm(x, axis=1, keepdims=True) if one_norm else x
    given, exact = (
        Serial(Dense(weight), layer, Dense(), Activation("relu"), Dense())
        for layer in (Activation(function), closed)
    )
    assert relative_error(given.ntk(x), exact.ntk(x)) < PROMISED


@pytest.mark.parametrize("shortest", [0.5, 1e-6, 0.0])
def test_many_rows_take_their_series_from_a_few(shortest):
    """By interpolation where the norms are close enough, and by Horner's rule for many pairs."""
    x = np.random.default_rng(0).standard_normal((120, 3)) * np.linspace(shortest, 1, 120)[:, None]
    for closed, function in ("erf", torch.erf), ("gelu", torch.nn.functional.gelu):
        given = mlp(3, lambda z, f=function: -f(z), 1.5, 1e-9)
        assert relative_error(given.ntk(x), mlp(3, closed, 1.5, 1e-9).ntk(x)) < PROMISED


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_many_nearly_parallel_rows_of_any_size(device):
    """Points on a line, where the shortest rows are too small for the tables of the others."""
    x = torch.linspace(-1, 1, 30, dtype=torch.float64)[:, None] ** 3
    given, exact = (
        Serial(Dense(1.0, 0.02), layer, Dense()).ntk
        for layer in (Activation(lambda z: z.relu() ** 3), Activation("relu", power=3))
    )
    assert relative_error(given(x.to(device)).cpu().numpy(), exact(x).numpy()) < PROMISED


def clipped_moments(low, high, p, q, c):
    """For f = clip(z, low, high): b given a is Gaussian, so one integral is left, for SciPy."""
    spread = math.sqrt(q - c * c / p)

    def ramp(gap):  # E[max(b - t, 0)], where gap = E[b] - t
        return gap * norm.cdf(gap / spread) + spread * norm.pdf(gap / spread)

    def value(a):
        return np.clip(a, low, high) * (low + ramp(c / p * a - low) - ramp(c / p * a - high))

    def slope(a):
        inside = norm.cdf((c / p * a - low) / spread) - norm.cdf((c / p * a - high) / spread)
        return (low < a < high) * inside

    std = math.sqrt(p)
    bends = [(t + k * spread) * p / c for t in (low, high) for k in (-8, 0, 8)]
    points = [t for t in (low, high, *bends) if abs(t) < 10 * std]
    options = {"points": points, "epsabs": 1e-13, "epsrel": 1e-13}
    return [
        quad(lambda a, g=g: g(a) * math.exp(-a * a / (2 * p)), -10 * std, 10 * std, **options)[0]
        / (std * math.sqrt(math.tau))
        for g in (value, slope)
    ]


@pytest.mark.parametrize(("low", "high", "length"), [(-1, 1, 1.001), (0.3, math.e, 1.7)])
@pytest.mark.parametrize("worth_a_table", [1, 16])
def test_kinks_away_from_zero(low, high, length, worth_a_table, monkeypatch):
    monkeypatch.setattr("numerics.networks.plane._WORTH_A_TABLE", worth_a_table)
    net = Serial(Dense(2.0), Activation(torch.nn.Hardtanh(low, high)), Dense())
    angles = np.array([1e-3, 0.21, 0.3, 3.1])
    x, y = np.array([[1.0, 0]]), length * np.column_stack([np.cos(angles), np.sin(angles)])
    nngp, ntk = net.nngp(x, y)[0], net.ntk(x, y)[0]
    for j, row in enumerate(y):
        value, slope = clipped_moments(low, high, 2, 2 * length**2, 2 * row[0])
        assert (nngp[j], ntk[j]) == pytest.approx((value, value + 2 * row[0] * slope), abs=PROMISED)


def test_the_exponential():
    x = hard_rows()[[0, 3, 10, 13]]
    q = x @ x.T / 5
    exact = np.exp(q + (q.diagonal() + q.diagonal()[:, None]) / 2)
    assert relative_error(mlp(2, torch.exp).ntk(x), exact * (1 + q)) < PROMISED


@pytest.mark.parametrize(
    "name",
    [
        "ELU",
        "SELU",
        "CELU",
        "Softplus",
        "Softsign",
        "Mish",
        "Hardswish",
        "Hardsigmoid",
        "ReLU6",
        "Softshrink",
    ],
)
def test_torchs_activations_have_the_mean_square_that_scipy_finds(name):
    module, x = getattr(torch.nn, name)(), np.array([[2.5, 0], [2.4, 0.1]])
    gram = Serial(Dense(), Activation(module)).nngp(x)

    def weighted(z):
        return module(torch.tensor(z, dtype=torch.float64)).item() ** 2 * math.exp(-z * z / 6.25)

    total = quad(weighted, -19, 19, points=[-3, -0.5, 0, 0.5, 3, 6], epsabs=1e-13, epsrel=1e-13)[0]
    assert gram[0, 0] == pytest.approx(total / math.sqrt(6.25 * math.pi), rel=PROMISED)
    assert 0.9 * gram[0, 0] < gram[0, 1] < math.sqrt(gram[0, 0] * gram[1, 1])


def test_a_function_that_changed_lends_nothing_to_one_like_its_former_self():
    x, gain = hard_rows()[13:], [1.25]
    expected = Serial(Dense(1.25), Activation("erf")).nngp(x)
    changing = Serial(Dense(), Activation(lambda z: torch.erf(gain[0] * z))).nngp
    assert relative_error(changing(x), expected) < PROMISED
    gain[0] = 4.0
    steady = Serial(Dense(), Activation(lambda z: torch.erf(1.25 * z))).nngp
    assert relative_error(steady(x), expected) < PROMISED


def test_a_slope_that_overflows_under_autograd_comes_from_the_values():
    x = 100 * hard_rows()[13:15]
    naive, stable = (mlp(2, f).ntk(x) for f in (lambda z: 1 / (1 + (-z).exp()), torch.sigmoid))
    assert relative_error(naive, stable) < PROMISED


def test_rows_inside_a_dead_zone_give_almost_nothing():
    x = np.geomspace(0.02, 0.2, 12)[:, None] * [[1.0, 1.0]]
    gram = Serial(Dense(), Activation(torch.nn.Softshrink())).ntk(x)
    assert gram.diagonal() == pytest.approx(2 * norm.sf(0.5 / x[:, 0]) * x[:, 0] ** 2, abs=1e-16)


def test_a_zero_row_on_a_kink_takes_the_middle_slope():
    net = Serial(Dense(bias_rate=1.0), Activation(torch.nn.ReLU6()), Dense())
    assert net.ntk(np.zeros((1, 2))).item() == pytest.approx(1 / 4)


@pytest.mark.parametrize("name", ["gelu", "tanh"])
def test_a_kernel_that_underflows_is_zero(name):
    assert not mlp(60, name, 1e-3).ntk(hard_rows()[13:]).any()


def test_a_function_with_a_name_or_two_slopes_takes_the_closed_form():
    assert Activation(torch.nn.GELU()).settled() == Activation("gelu")
    assert Activation(torch.nn.PReLU()).settled().slopes == (1, 0.25)
    assert Activation(torch.nn.ReLU6()).settled().slopes is None


@pytest.mark.parametrize(
    ("function", "weight", "message"),
    [
        (torch.sign, 1, "must be continuous.* jumps at"),
        (torch.nn.Hardshrink(0.7), 1, "jumps at -0.7"),
        (lambda z: z * z.sigmoid().detach(), 1, "must be its derivative"),
        (torch.log, 1, "must be finite"),
        (lambda z: z.float().tanh(), 1, "float64"),
        (torch.exp, 4, "must not grow so fast"),
        ("tanh", 1e7, "at most 1e.06"),
    ],
)
def test_what_the_expansion_cannot_do_is_refused(function, weight, message):
    with pytest.raises(ValueError, match=message):
        mlp(2, function, weight).ntk([[1.0, 0], [1, 1]])
