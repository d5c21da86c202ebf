import pickle

import mpmath
import pytest
import sympy as sp
from flint import acb, arb, ctx

from theory.endpoints.balls import ball_function
from theory.endpoints.expansion import expand
from theory.endpoints.kernels import Nngp, Ntk
from theory.endpoints.series import Window
from theory.networks import Activation, Dense, Residual, Serial, mlp
from theory.networks.activations import DEFINITIONS
from theory.networks.hermite import Analytic, Expansion
from theory.networks.kernels import Blueprint, Layered, nngp, ntk
from theory.networks.phase import phase
from theory.symbols import u

RELU = Activation("relu")
# Each with its slope. Above 0 for the kinked ones, whose moments are integrals over a wedge.
SMOOTH = {
    "erf": (mpmath.erf, lambda x: 2 / mpmath.sqrt(mpmath.pi) * mpmath.exp(-x * x)),
    "gelu": (lambda x: x * mpmath.ncdf(x), lambda x: mpmath.ncdf(x) + x * mpmath.npdf(x)),
    "silu": (
        lambda x: x * mpmath.sigmoid(x),
        lambda x: mpmath.sigmoid(x) * (1 + x * mpmath.sigmoid(-x)),
    ),
    "sin": (mpmath.sin, mpmath.cos),
    "tanh": (mpmath.tanh, lambda x: mpmath.sech(x) ** 2),
}
MIXED = Serial(
    Dense(1.2),
    Activation("erf"),
    Dense(1.5, 0.2, weight_rate=3, bias_rate=1),
    Residual(Activation("leaky_relu", slope=-0.3), Dense(0.9), scale=0.5),
    Activation("relu", power=2),
    Dense(),
)


def value(formula, cosine):
    return ball_function(formula)(arb(cosine))


@pytest.mark.parametrize("name", SMOOTH)
def test_a_smooth_activation_has_its_gaussian_moments(name):
    """By the trapezoidal rule: correlation 3/5 makes both Gaussians fall on one grid."""
    weights = {j: float(mpmath.npdf(j / 4)) / 4 for j in range(-32, 33)}
    moments = []
    for function in SMOOTH[name]:
        table = {n: float(function(mpmath.mpf(n) / 20 * 1.25)) for n in range(-224, 225)}
        pairs = ((i, j) for i in weights for j in weights)
        moments.append(
            sum(weights[i] * weights[j] * table[5 * i] * table[3 * i + 4 * j] for i, j in pairs)
        )
    network = Serial(Dense(1.25), Activation(name))
    with ctx.workprec(100):
        assert float(value(nngp(network), "0.6")) == pytest.approx(moments[0], abs=1e-11)
        assert float(value(ntk(network), "0.6")) == pytest.approx(
            1.25**2 * 0.6 * moments[1], abs=1e-10
        )


@pytest.mark.parametrize("power", [1, 2, 3, 8])
def test_a_power_of_relu_has_its_gaussian_moment(power):
    """In polar coordinates, for inputs one radian apart."""
    wedge = mpmath.quad(
        lambda a: (mpmath.cos(a) * mpmath.cos(a - 1)) ** power, [1 - mpmath.pi / 2, mpmath.pi / 2]
    )
    moment = 2**power * mpmath.factorial(power) * wedge / (2 * mpmath.pi)
    found = value(nngp(Serial(Dense(), Activation("relu", power=power))), arb(1).cos())
    assert float(found) == pytest.approx(float(moment), rel=1e-12)


@pytest.mark.parametrize("name", ["tanh", "silu"])
def test_the_bounds_of_a_hermite_series_hold(name):
    activation = DEFINITIONS[name]().moment
    assert isinstance(activation, Analytic)
    edge = (activation.slope(acb(x / 20, activation.strip)) for x in range(-200, 201))
    assert all(abs(slope) < activation.bound for slope in edge)
    with ctx.workprec(160):
        series = Expansion(name, activation, arb(0.75))
        # Parseval's identity, against a quadrature that shares nothing with the series.
        total = series.polynomial(arb(1)) + series.remainder(0)
        slope = series.polynomial.derivative()(arb(1)) + series.remainder(1)
        assert total.overlaps(series.mean_square) and total.rad() < 1e-30
        assert slope.overlaps(0.75 * activation.mean_square(arb(0.75), 1)) and slope.rad() < 1e-28


def test_a_large_variance_is_still_sharp_away_from_the_ends():
    """At correlation 0 nothing is left of the series but its first terms: a_1 = E[z f(s z)]."""
    slope = mpmath.quad(lambda z: 2 * z * mpmath.tanh(9 * z) * mpmath.npdf(z), [0, 0.2, 1, 4, 12])
    with ctx.workprec(100):
        found = value(nngp(mlp(2, "tanh", 9)), 1e-7) * 1e7 / 81
    assert float(found) == pytest.approx(float(slope) ** 2, rel=1e-12) and found.rad() < 1e-9


def test_chaotic_layers_do_not_swamp_the_peak():
    """On the diagonal the covariance is the variance, which twenty layers bring to its limit."""
    with ctx.workprec(200):
        found = value(nngp(mlp(20, "tanh", 4, 0.3)), 1 - arb(2) ** -90)
    assert found.rad() < 1e-12
    assert float(found) == pytest.approx(float(phase("tanh", 4, 0.3).variance), rel=1e-12)


def test_a_variance_too_large_for_the_series_is_refused():
    with pytest.raises(ValueError, match=r"tanh has no closed form.*variance 400"):
        value(ntk(mlp(2, "tanh", 20)), 0.5)


@pytest.mark.parametrize("power", [2, 3])
def test_a_variance_that_explodes_is_refused(power):
    with pytest.raises(ValueError, match="variance must stay between"):
        value(ntk(mlp(50, Activation("relu", power=power))), 0.5)


def test_relu_with_no_bias_is_the_papers_kernel():
    biased = Serial(Dense(bias_rate=1), *mlp(4).layers[1:])
    assert (ntk(mlp(4)), nngp(mlp(3, weight_std=1)), ntk(biased)) == (
        2 * Ntk(4, 0, u),
        Nngp(3, u) / 4,
        Ntk(4, 1, u),
    )
    general = Layered(Blueprint(biased, True), u)
    assert value(general, 0.25).overlaps(value(Ntk(4, 1, u), 0.25))


@pytest.mark.parametrize(
    "network",
    [MIXED, mlp(3, "gelu", 1.4, 0.2), mlp(3, "abs"), mlp(3, "tanh", 0.8, 0.3)],
    ids=range(4),
)
@pytest.mark.parametrize("end", [1, -1])
def test_a_series_bounds_its_own_remainder(network, end):
    """Balls and series share only the recursion. A wrong coefficient would break the bound."""
    series = expand(ntk(network), end, Window(4, 20))
    with ctx.workprec(600):
        gap = arb(2) ** -20
        powers = {
            e: gap ** (arb(e.numerator) / e.denominator) for e in (*series.terms, series.order)
        }
        known = sum(c.ball * powers[e] for e, c in series.terms.items())
        allowed = series.bound * powers[series.order]
        assert allowed < 1e-3 * powers[max(series.terms)] * 1e4
        assert (known + arb(0, allowed.upper())).overlaps(value(ntk(network), end * (1 - gap)))


@pytest.mark.parametrize(("centre", "radius"), [(0.5, 0.3), (-0.8, 0.1), (0.9, 0.05)])
def test_a_wide_ball_holds_every_value_in_it(centre, radius):
    written = sp.lambdify(u, ntk(MIXED).written_out(), "mpmath")
    kernel = ball_function(ntk(MIXED))
    real, box = kernel(arb(centre, radius)), kernel(acb(arb(centre, radius), arb(0, radius)))
    assert box.is_finite()
    for offset in (-radius, radius):
        assert real.contains(float(written(centre + 0.999 * offset)))
        assert box.contains(acb(complex(written(mpmath.mpc(centre + offset, radius)))))


def test_a_complex_ball_is_finite_only_where_the_kernel_is_analytic():
    around_one = acb(arb(1, 0.01), arb(0, 0.01))
    assert not ball_function(ntk(MIXED))(around_one).is_finite()
    smooth = ball_function(nngp(mlp(2, "erf")))  # a multiple of asin(2u/3)
    assert smooth(around_one).is_finite() and not smooth(around_one * 1.5).is_finite()


def test_a_kernel_survives_pickling():
    kernel = ntk(Serial(MIXED, Activation("tanh")))
    assert kernel.blueprint.degrees and pickle.loads(pickle.dumps(kernel)) == kernel


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Dense(0), "weight_std must be positive"),
        (lambda: Dense(1, -1), "bias_std must be at least 0"),
        (lambda: Dense(float("nan")), "finite real number"),
        (lambda: Dense("1+1"), "finite real number"),
        (lambda: Dense([1]), "finite real number"),
        (lambda: Activation("swish"), "one of abs, erf"),
        (lambda: Activation("erf", slope=1), "must not be given a slope"),
        (lambda: Activation("relu", power=1.5), "whole number from 1 to 8"),
        (lambda: Residual(RELU), "must hold a Dense"),
        (lambda: Serial([Dense()]), "must come from theory.networks"),
        (lambda: ntk(Serial(Dense(), RELU, RELU)), "must follow a Dense"),
        (lambda: ntk(Serial(Residual(Dense(), RELU))), "must come after a Dense"),
        (lambda: mlp(2, residual=1), "at least 3"),
        (lambda: ntk(mlp(2, "tanh")).written_out(), "no closed form"),
    ],
)
def test_mistakes_are_named(build, message):
    with pytest.raises(ValueError, match=message):
        build()


@pytest.mark.parametrize(
    ("given", "variance"),
    [
        (2**0.5, 2),
        ((2 / 1.04) ** 0.5, sp.Rational(25, 13)),
        (1 / 3, sp.Rational(1, 9)),
        (1.4142135623, sp.Rational("1.4142135623") ** 2),
        (1e-200, sp.Integer(10) ** -400),
    ],
)
def test_a_float_is_read_as_what_it_rounds(given, variance):
    assert Dense(given).weight_variance == variance
