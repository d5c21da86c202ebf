"""`theory` and `numerics` derive a network's kernels separately, and must agree."""

import math

import numpy as np
import pytest
import sympy as sp
import torch
from flint import arb, ctx
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from torch import nn

from checks.errors import InputError
from checks.formulas.objects import exact_form
from checks.inputs.kernels import parse_kernel, resolve_kernel
from checks.tools.decay import compare_rkhs, decay
from numerics.kernels import NNGP, NTK, ActivationNTK, AngleKernel, Laplace
from numerics.networks import Activation, Dense, Residual, Serial, from_module, mlp
from numerics.networks.kernel import NetworkKernel
from numerics.spectra import circle_spectrum, sphere_spectrum
from theory.endpoints.balls import ball_function
from theory.harmonics.enclosures import sphere_enclosures
from theory.harmonics.laws import asymptotic_eigenvalue, decay_law
from theory.networks import mlp as theory_mlp
from theory.networks.phase import phase
from theory.networks.taylor import taylor_coefficients
from theory.symbols import d, u

ANGLES = np.array([0, 1e-7, 0.3, 1.5, 2.7, math.pi - 1e-6])
KINKED = [Activation("relu"), Activation("abs"), Activation("leaky_relu", slope=0.3)]
CLOSED = [*KINKED, Activation("relu", power=2), *map(Activation, ("erf", "gelu", "sin"))]
EVERY = [*CLOSED, Activation("tanh"), Activation("silu")]


def networks(activations, most=3):
    rate = st.sampled_from([None, None, 0.5])
    dense = st.builds(
        Dense, st.sampled_from([0.7, 1.0, 1.3]), st.sampled_from([0.0, 0.1, 0.5]), rate, rate
    )
    plain = st.builds(Serial, st.sampled_from(activations), dense)
    scale = st.sampled_from([0.3, 1.0])
    skipped = st.builds(Residual, plain | st.builds(Serial, dense, plain), scale=scale)
    block = plain | skipped | st.builds(Residual, skipped, dense, scale=scale)
    # Branches that end in their activation have means, which add up until the next Dense layer.
    bare = st.builds(
        Residual, dense, st.sampled_from(activations), scale=st.sampled_from([0.5, -1])
    )
    block |= st.builds(Serial, bare, bare, dense)
    return st.builds(
        lambda first, rest: Serial(first, *rest), dense, st.lists(block, min_size=1, max_size=most)
    )


def exact_values(expression):
    with ctx.workprec(300):
        return [float(ball_function(expression)(arb(angle).cos())) for angle in ANGLES]


@settings(max_examples=25)
@given(networks(EVERY), st.booleans(), st.integers(2, 6))
def test_entries(network, tangent, dim):
    kernel = network.ntk if tangent else network.nngp
    rows = np.zeros((len(ANGLES), dim))
    rows[:, 0], rows[:, 1] = np.cos(ANGLES), np.sin(ANGLES)
    exact = exact_values(resolve_kernel(kernel, dim).expression)
    assert kernel(rows[:1], rows)[0] == pytest.approx(exact, abs=1e-10 * exact[0])


@settings(max_examples=10)
@given(networks(EVERY, most=2), st.booleans())
def test_taylor_coefficients(network, tangent):
    """Within |u| <= 1/2, the terms from 45 on add at most 2**-45 of the value at 1."""
    kernel = NetworkKernel(network, tangent, per_coordinate=False)
    formula = exact_form(kernel, 3)
    if not hasattr(formula, "blueprint"):  # the papers' kernel
        return
    series = np.polynomial.Polynomial(
        list(map(float, taylor_coefficients(formula.blueprint.network, 45, tangent=tangent)))
    )
    cosines = np.linspace(-0.5, 0.5, 9)
    assert kernel.profile(np.arccos(cosines)) == pytest.approx(
        series(cosines), abs=1e-10 * kernel.profile(0.0)
    )


@settings(max_examples=6)
@given(networks(CLOSED), st.integers(3, 8))
def test_eigenvalues(network, dim):
    formula = resolve_kernel(network.ntk, dim)
    balls = sphere_enclosures(formula.expression, dim, range(5), accuracy=30)
    measured = sphere_spectrum(formula.kernel, dim, range(5)).values
    assert measured == pytest.approx(list(map(float, balls)), rel=1e-8, abs=1e-13 * measured.max())


@settings(max_examples=12)
@given(networks(KINKED + CLOSED[-3:]), st.sampled_from(KINKED))
def test_decay_constants(network, last):
    """On the circle the next term is smaller by k**-2, times a power of the layers' steepness."""
    formula = resolve_kernel(Serial(network, last, Dense(1.0, 0.1), last, Dense()).ntk, 2)
    measured = circle_spectrum(formula.kernel, [2000, 2001]).values
    laws = decay_law(formula.expression, 2)
    predicted = [
        float(law.constant or 0) / degree**2 for law, degree in zip(laws, [2000, 2001], strict=True)
    ]
    assert measured == pytest.approx(predicted, abs=1e-3 * max(predicted))


@pytest.mark.parametrize(
    "text",
    [
        "ntk(50, weight_std=1.4, bias_std=0.1)",
        "ntk(50, activation=leaky_relu, slope=0.2, residual=0.2)",
    ],
)
def test_the_law_at_depth_fifty(text):
    formula, report = parse_kernel(text), decay(text, 2)
    measured = circle_spectrum(formula.kernel, [8000, 8001]).values
    predicted = [float(report.even.constant) / 8000**2, float(report.odd.constant) / 8001**2]
    assert measured == pytest.approx(predicted, rel=1e-4)
    assert float(report.as_json()["even"]["c_error"]) < 1e-12


def test_a_certified_spectrum_at_depth_fifty():
    formula = parse_kernel("ntk(50, residual=0.3, bias_std=0.1)")
    balls = sphere_enclosures(formula.expression, 100, [0, 2])
    measured = sphere_spectrum(formula.kernel, 100, [0, 2]).values
    assert measured == pytest.approx(list(map(float, balls)), rel=1e-9)
    assert all(ball.rel_accuracy_bits() >= 44 for ball in balls)


def test_the_error_of_a_series_does_not_grow_with_the_degree():
    formula = parse_kernel("ntk(3, activation=tanh, weight_std=6)")
    low, high = sphere_enclosures(formula.expression, 3, [1, 61])
    measured = sphere_spectrum(formula.kernel, 3, [1, 61])
    assert high.rad() <= 2 * low.rad() < 1e-5
    assert all(map(arb.overlaps, (low, high), map(arb, measured.values, measured.errors)))


@settings(max_examples=8)
@given(
    st.sampled_from(["erf", "gelu", "relu", "sin"]),
    st.sampled_from([0.8, 1.2, 2.5]),
    st.sampled_from([0.2, 0.7]),
)
def test_fixed_points(name, weight_std, bias_std):
    """After 120 layers, at a depth scale under 5, exp(-24) of the distance is left."""
    found = phase(name, weight_std, bias_std)
    assume(found.kind != "unbounded" and found.depth_scale < 5)
    variance, covariance = mlp(120, name, weight_std, bias_std).nngp.profile([0, 1])
    expected = float(found.variance), float(found.correlation)
    assert (variance, covariance / variance) == pytest.approx(expected, abs=1e-8)


@pytest.mark.filterwarnings("ignore:.*uniform weights")
def test_the_limit_of_a_module_has_an_exact_form():
    kernel = from_module(nn.Sequential(nn.Linear(4, 9), nn.ReLU(), nn.Linear(9, 1))).ntk
    exact = exact_values(resolve_kernel(kernel, 4).expression)
    assert kernel.on_sphere(4).profile(ANGLES) == pytest.approx(exact, rel=1e-11)


def test_a_formula_in_the_distance_is_exact():
    """Matern's kernel of order 3/2, whose rough term is (sqrt(3) dist)**3 / 3."""
    law = decay("(1 + sqrt(3)*dist) * exp(-sqrt(3)*dist)", 3).even
    assert (law.exponent, law.amplitude) == (-5, 2 * sp.sqrt(6))


def test_later_terms_of_a_law_after_an_expanded_activation():
    formula = resolve_kernel(Serial(mlp(2, "tanh", 1.0, 0.3), Activation("relu"), Dense()).ntk, 2)
    (measured,) = circle_spectrum(formula.kernel, [200]).values
    assert asymptotic_eigenvalue(formula.expression, 2, 200) == pytest.approx(measured, rel=1e-8)


@pytest.mark.parametrize(
    ("text", "network"),
    [
        ("ntk(4, activation=erf, weight_std=1.5, bias_std=0.1)", mlp(4, "erf", 1.5, 0.1)),
        ("ntk(3, activation=GELU)", mlp(3, "gelu")),
        ("ntk(3, power=2)", mlp(3, Activation("relu", power=2))),
        ("ntk(3, weight_std=1.5)", mlp(3, "relu", 1.5)),
        ("ntk(2, bias_std=0.1)", Serial(Dense(1, 0.1), Activation("relu"), Dense(2**0.5, 0.1))),
        (
            "ntk(2, activation=sin, bias=true)",
            Serial(Dense(bias_rate=1), Activation("sin"), Dense()),
        ),
        (
            "ntk(3, activation=abs, residual=0.5)",
            Serial(
                Dense(), Residual(Activation("abs"), Dense(), scale=0.5), Activation("abs"), Dense()
            ),
        ),
    ],
)
def test_a_formula_is_its_network_on_any_rows(text, network):
    rows = np.random.default_rng(0).standard_normal((4, 3))
    formula = parse_kernel(text)
    assert formula.kernel(rows) == pytest.approx(network.ntk(rows * math.sqrt(3)), rel=1e-12)
    assert formula.kernel.profile(ANGLES) == pytest.approx(
        exact_values(formula.expression), rel=1e-11
    )


@pytest.mark.parametrize(
    "text",
    [
        "exp(nngp(3, activation=erf, bias_std=0.2)) * ntk(2, activation=abs)",
        "k0(nngp(9, weight_std=1, bias_std=sqrt(1/2), activation=leaky_relu, slope=0.1)/2)",
        "k1(nngp(9, activation=abs))",
    ],
)
def test_a_network_inside_a_larger_formula(text):
    formula = parse_kernel(text)
    assert formula.kernel.profile(ANGLES) == pytest.approx(
        exact_values(formula.expression), rel=1e-11
    )
    law = decay(text, 2).even
    (measured,) = circle_spectrum(formula.kernel, [600]).values
    assert measured == pytest.approx(float(law.constant) * 600.0 ** float(law.exponent), rel=0.01)


@pytest.mark.parametrize("options", ["activation=relu", "bias_std=0", "power=1", "bias=false"])
def test_spelling_out_a_default_changes_nothing(options):
    assert parse_kernel(f"ntk(4, {options})").expression == parse_kernel("ntk(4)").expression


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ntk(3, activation=swish)", "one of abs, erf"),
        ("ntk(3, weight_sd=1)", "Did you mean 'weight_std'"),
        ("ntk(3, weight_std=w)", "'w' has no value"),
        ("ntk(3, weight_std=u)", "weight_std must be a finite real number"),
        ("ntk(3, bias_std=true)", "bias_std must be a finite real number"),
        ("ntk(3, bias_std=-1)", "at least 0"),
        ("ntk(3, slope=0.1)", "relu must not be given a slope"),
        ("ntk(3, bias=true, bias_std=1)", "bias_std must be left out"),
        ("nngp(3, bias=true)", "no option 'bias'"),
        ("ntk(2, residual=1)", "at least 3"),
    ],
)
def test_mistakes_in_a_network_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_kernel(text)


@pytest.mark.parametrize(
    ("kernel", "text"),
    [
        (NTK(4, bias=True), "ntk(4, bias=true)"),
        (NTK(1), "u"),
        (sp.exp(0.5 * sp.Symbol("u")), "exp(u/2)"),
        (ActivationNTK(torch.relu, 3), "ntk(3)"),
        (mlp(3).ntk, "2*ntk(3)/5"),
        (NTK(2) / 3 + NNGP(3) * Laplace(0.1) + 2, "ntk(2)/3 + nngp(3)*exp(-0.1*sqrt(1-u)) + 2"),
        (parse_kernel("k0(u**3)").kernel, "k0(u**3)"),
        (parse_kernel("ntk(3, bias_std=0.1)").kernel, "ntk(3, bias_std=0.1)"),
    ],
)
def test_an_object_has_its_formula(kernel, text):
    assert resolve_kernel(kernel, 5).expression == parse_kernel(text).expression


@pytest.mark.parametrize("activation", ["gelu", "tanh", torch.nn.LeakyReLU(0.2)])
def test_a_normalised_activation_has_an_exact_form(activation):
    kernel = ActivationNTK(activation, 3)
    assert kernel.profile(ANGLES) == pytest.approx(
        exact_values(resolve_kernel(kernel, 3).expression), abs=1e-10
    )


def test_a_subclass_is_not_taken_for_its_parent():
    class Doubled(Laplace):
        def _profile(self, angle):
            return 2 * super()._profile(angle)

    assert resolve_kernel(Doubled(), 3).expression is None


def test_a_callable_has_its_law_measured():
    measured = decay(lambda x, y: NTK(3)(x, y), 3)
    for found, law in zip(
        (measured.even, measured.odd), decay_law(parse_kernel("ntk(3)").expression, 3), strict=True
    ):
        assert found.kind == "measured" and abs(found.exponent + 3) <= found.exponent_error
        assert found.constant == pytest.approx(float(law.constant), rel=0.02)
    assert measured.as_json()["positive_definite"] is None
    assert compare_rkhs(lambda x, y: NTK(3)(x, y), "ntk(3)", 3).same is None


@pytest.mark.parametrize(
    "function",
    [
        lambda angle: angle.cos().exp(),
        lambda angle: angle.cos().abs(),  # a power, but with signs that alternate
        lambda angle: 1 / (1.001 - angle.cos()),  # exponential, but slowly
        lambda angle: (2 * (angle / 2).sin()) ** 3 - 1e-4 * (angle / 2).sin(),  # between two powers
    ],
)
def test_a_law_that_is_not_seen_is_not_decided(function):
    assert decay(AngleKernel(function), 3).even.kind == "not-decided"


def test_a_symbolic_dimension_gives_every_dimension():
    general = decay("ntk(3, bias_std=0.5)", d)
    for dim in (2, 7):
        law = decay("ntk(3, bias_std=0.5)", dim).odd
        assert general.odd.exponent.subs(d, dim) == law.exponent == -dim
        assert float(general.odd.exact.subs(d, dim)) == pytest.approx(float(law.constant))
    assert general.definiteness.positive and decay("sqrt(1+u)", d).definiteness.positive is None
    assert compare_rkhs(NTK(3), "exp(-c*sqrt(1-u))", d, parameters={"c": 2}).same


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: decay(mlp(3).ntk, d), "itself depends on it"),
        (lambda: decay(lambda x, y: x @ y.T, d), "no exact form"),
        (lambda: decay(None, 3), "kernel must be"),
        (lambda: decay(u * sp.Symbol("g"), 3), "'g' has no value"),
        (lambda: decay(sp.besselj(0, u), 3), "must not hold besselj"),
        (lambda: decay(theory_mlp(3), 3), "not the network itself"),
        (lambda: decay("u", sp.Symbol("k")), "must not be called 'k'"),
        (lambda: decay(lambda x, y: x[:, :1] @ y[:, :1].T, 3), "a rotation changes it"),
        (lambda: decay(NTK(2), 3, parameters={"c": 1}), "must go with a formula"),
        (lambda: compare_rkhs("u", "sqrt(1+u)", d), "the answer may depend on it"),
    ],
)
def test_mistakes_in_a_call_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
