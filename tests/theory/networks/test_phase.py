import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, ctx
from hypothesis import example, given, settings
from hypothesis import strategies as st

from theory.networks import Activation
from theory.networks.phase import edge_of_chaos, phase

GRID = np.linspace(-9, 9, 181)
WEIGHTS = np.exp(-(GRID**2) / 2) / math.sqrt(math.tau) / 10


def test_tanh_has_the_published_edge():
    """Schoenholz and others, Deep Information Propagation: weight_std**2 = 1.76 at 0.05."""
    edge = edge_of_chaos("tanh", math.sqrt(0.05))
    assert float(edge.weight_variance) == pytest.approx(1.76, abs=0.005) and edge.reached


def test_gelu_has_the_published_half_stable_point():
    """Roberts, Yaida and Hanin, chapter 5: variance (3 + sqrt(17))/2 at these two variances."""
    edge = edge_of_chaos("gelu", math.sqrt(0.17292239))
    assert float(edge.weight_variance) == pytest.approx(1.98305826, abs=1e-7)
    assert float(edge.variance) == pytest.approx((3 + math.sqrt(17)) / 2, abs=1e-5)
    assert edge_of_chaos("gelu", 0.5).reached and not edge_of_chaos("gelu", 0.3).reached


@pytest.mark.parametrize(
    ("activation", "weight"),
    [
        ("relu", 2),
        ("abs", 1),
        (Activation("leaky_relu", slope=0.5), 1.6),
        ("erf", math.pi / 4),
        ("sin", 1),
    ],
)
def test_with_no_bias_the_edge_is_known(activation, weight):
    assert float(edge_of_chaos(activation).weight_variance) == pytest.approx(weight, rel=1e-15)


@pytest.mark.parametrize(
    ("weight_std", "bias_std", "kind", "variance"),
    [(1, 0.5, "ordered", 0.5), (1, 0, "ordered", 0), (1.5, 0, "unbounded", None)],
)
def test_relu(weight_std, bias_std, kind, variance):
    found = phase("relu", weight_std, bias_std)
    assert (found.kind, found.chi, found.correlation) == (kind, weight_std**2 / 2, 1)
    assert not found.variance.is_finite() if variance is None else found.variance == variance


@pytest.mark.parametrize(
    ("name", "function", "weight_std", "bias_std", "kind"),
    [
        ("tanh", np.tanh, 2, 0.3, "chaotic"),
        ("sin", np.sin, 2, 0, "chaotic"),
        ("silu", lambda x: x / (1 + np.exp(-x)), 1.3, 0.4, "ordered"),
    ],
)
def test_the_fixed_points_are_where_the_layers_lead(name, function, weight_std, bias_std, kind):
    variance, correlation = weight_std**2 + bias_std**2, 0.3
    for _ in range(250):
        x = math.sqrt(variance) * GRID
        y = correlation * x[:, None] + math.sqrt(max(0, 1 - correlation**2)) * x
        covariance = weight_std**2 * (WEIGHTS * function(x)) @ function(y) @ WEIGHTS + bias_std**2
        variance = weight_std**2 * WEIGHTS @ function(x) ** 2 + bias_std**2
        correlation = covariance / variance
    found = phase(name, weight_std, bias_std)
    assert found.kind == kind
    assert [float(found.variance), float(found.correlation)] == pytest.approx(
        [variance, correlation], abs=1e-9
    )


def test_two_close_fixed_points_are_not_stepped_over():
    """q = 3 w q**2 / 2 + b has a double root at 6 w b = 1."""
    square = Activation("relu", power=2)
    weight, bias = 0.25**2, 1.63299**2
    found = phase(square, 0.25, 1.63299)
    assert float(found.variance) == pytest.approx(
        (1 - math.sqrt(1 - 6 * weight * bias)) / (3 * weight)
    )
    assert phase(square, 0.25, 1.633).kind == "unbounded"


def test_nor_are_they_at_a_large_variance():
    weight, bias = 0.01**2, 40.8248**2
    found = phase(Activation("relu", power=2), 0.01, 40.8248)
    assert float(found.variance) == pytest.approx(
        (1 - math.sqrt(1 - 6 * weight * bias)) / (3 * weight)
    )


@settings(max_examples=30)
@given(st.integers(1, 3000))
@example(100)
def test_the_edge_of_sine_lies_in_its_ball(hundredths):
    """There q = bias + tanh(q), and weight_std**2 = 1 + tanh(q). It attracts."""
    edge = edge_of_chaos("sin", Fraction(hundredths, 100))
    with mpmath.workdps(50), ctx.workprec(200):
        bias = (mpmath.mpf(hundredths) / 100) ** 2
        variance = mpmath.findroot(lambda q: bias + mpmath.tanh(q) - q, 1 + bias, solver="newton")
        assert edge.variance.overlaps(arb(str(variance), 1e-45))
        assert edge.weight_variance.overlaps(arb(str(1 + mpmath.tanh(variance)), 1e-45))
    assert edge.reached and edge.variance.rel_accuracy_bits() > 70


def test_rounding_does_not_move_a_network_off_the_edge():
    assert phase("relu", 2**0.5).kind == "edge of chaos"
    assert phase(Activation("leaky_relu", slope=0.2), (2 / 1.04) ** 0.5).kind == "edge of chaos"


def test_the_largest_deviations_keep_their_phase():
    """At a large variance E[cos**2] is 1/2, and E[erf'**2] is 2/(pi s)."""
    assert float(phase("sin", 1, 1000).chi) == pytest.approx(0.5)
    assert float(phase("erf", 1000, 1).chi) == pytest.approx(2000 / math.pi, rel=1e-3)
