"""Objects and callables as kernels, and targets in coordinates, in each tool."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import iv

from checks.inputs.targets import parse_target
from checks.tools.curve import learning_curve
from checks.tools.spectrum import FLOATS, spectrum
from checks.tools.spectrum_plot import plot_spectrum
from checks.tools.target import analyse_target
from checks.tools.target_plot import plot_target
from numerics import NTK
from numerics.curves.energies import sphere_energies
from numerics.networks import Activation, Dense, Residual, Serial, mlp
from numerics.spectra import sphere_spectrum

RESIDUAL = Serial(Dense(1.5, 0.2), Residual(Activation("relu"), Dense(1.4), scale=0.5), Dense())


def gaussian(x, y):
    return np.exp(-cdist(x, y, "sqeuclidean"))


@pytest.mark.parametrize("kernel", [gaussian, "exp(-(x1-y1)**2 - (x2-y2)**2)"])
def test_a_kernel_with_no_exact_form_has_floats_and_says_so(kernel):
    report = spectrum(kernel, [0, 3, 40], domain="circle")
    for item in report.eigenvalues:
        assert abs(float(item.value) - math.exp(-2) * iv(item.degree, 2)) <= item.error < 1e-12
        assert item.method == FLOATS
    assert report.definiteness.positive is None
    assert "nothing is certified" in report.warnings[0] and "degree 40" in report.warnings[1]
    assert plot_spectrum(report).axes
    with pytest.raises(ValueError, match="exact form"):
        spectrum(kernel, [0], domain="circle", certified=True)


def test_a_formula_in_the_distance_is_certified():
    (item,) = spectrum("exp(-dist**2) + dot", [3], domain="circle", certified=True).eigenvalues
    assert float(item.value) == pytest.approx(math.exp(-2) * iv(3, 2), rel=1e-13)


@pytest.mark.cuda
def test_cuda_gives_the_same_curve_in_coordinates():
    where = {"domain": "sphere", "dim": 4, "noise": 0.3, "trials": 2}
    cpu, gpu = (
        learning_curve(RESIDUAL.ntk + gaussian, "x1*x2", [60], device=device, **where).points[0]
        for device in ("cpu", "cuda")
    )
    assert cpu.predicted and vars(gpu) == pytest.approx(vars(cpu), rel=1e-6)


def test_a_callable_that_is_not_positive_definite_is_reported_or_refused():
    assert spectrum(cdist, [0], dim=3).definiteness.negative_degree == 1
    with pytest.raises(ValueError, match="not positive definite"):
        learning_curve(cdist, "x1", [20], domain="sphere", dim=3)
    with pytest.raises(ValueError, match="not positive definite"):
        analyse_target("cos(theta)", cdist)


@pytest.mark.parametrize("kernel", [RESIDUAL.ntk, mlp(3, "erf", bias_std=0.3).nngp * 2 + NTK(2)])
def test_the_tool_takes_a_network_in_the_dimension_asked_for(kernel):
    found = [float(item.value) for item in spectrum(kernel, range(3), dim=5).eigenvalues]
    assert found == pytest.approx(sphere_spectrum(kernel, 5, range(3)).values, rel=1e-9)


@pytest.mark.parametrize(
    ("kernel", "domain", "dim"),
    [
        (RESIDUAL.ntk, "sphere", 8),
        (mlp(3, "erf", weight_std=2, bias_std=0.3).ntk, "cube", 30),
        (gaussian, "sphere", 4),
        (RESIDUAL.ntk + RESIDUAL.nngp, "circle", 2),
    ],
)
def test_a_curve_in_coordinates_is_predicted_as_it_is_measured(kernel, domain, dim):
    where = {"domain": domain, "dim": dim}
    curve = learning_curve(kernel, "x1*x2 + sin(2*x1)", [120], noise=0.3, trials=8, **where)
    (point,) = curve.points
    assert abs(point.predicted - point.measured) < 3 * point.standard_error < point.measured / 2


def test_a_target_on_the_cube_has_its_energies_and_its_norm():
    """(1 + u)^2 has the eigenvalues 1 + 1/d, 2/d and 2/d^2."""
    text, cube = "x1*x2 - 2 + sin(x_3)", {"domain": "cube", "dim": 10}
    report, linear = analyse_target(text, "(1+u)**2", noise=0.5, **cube), math.sin(1) ** 2
    assert (report.frequency, report.mean) == (2, -2)
    assert report.variance == pytest.approx(1 + linear)
    assert report.rkhs.finite and report.rkhs.squared == pytest.approx(4 / 1.1 + 5 * linear + 50)
    # Least squares with 56 unknowns errs by 56 noise^2/(n - 56), and the ridge gains a little.
    assert report.prediction.n == pytest.approx(56 + 14 / report.prediction.error, rel=0.05)
    curve = learning_curve("u", text, [50], trials=0, **cube)
    assert curve.energies == pytest.approx([4, linear, 1])
    bars = plot_target(report).axes[0].patches
    assert [bar.get_height() * (1 + linear) for bar in bars] == pytest.approx([1, linear])
    assert analyse_target(text, "1+u", **cube).rkhs.finite is False


def test_on_the_sphere_only_a_polynomial_has_a_norm_that_is_decided():
    def norm(text):
        return analyse_target(text, "u + u**2", dim=3, noise=0.5).rkhs

    assert (norm("x1").finite, norm("x1").squared) == (True, pytest.approx(1))
    assert norm("sin(x1)").finite is False
    rough = analyse_target("abs(x1)", "exp(u)", dim=3, noise=0.5).rkhs
    assert (rough.finite, rough.at_least) == (None, True)


@pytest.mark.parametrize(
    ("target", "kernel", "domain", "finite"),
    [
        ("x1*x2 + 1e-15*x3", "1 + u**2", "sphere", None),
        ("x1**2 + 1e-15*(x1 - x2)**4", "1 + u**2", "sphere", None),
        ("sin((x1 + x2 + x3)/1e9)", "u", "cube", None),
        ("sign(x1 + x2 + x3)", "u**3", "cube", True),
    ],
)
def test_a_degree_under_the_rounding_is_not_taken_for_absent(target, kernel, domain, finite):
    report = analyse_target(target, kernel, domain=domain, dim=3, noise=0.5, error=0.01)
    assert report.rkhs.finite is finite


def test_a_function_of_a_few_linear_forms_is_turned_to_them():
    total = " + ".join(f"x{k}" for k in range(1, 26))

    def energies(text):
        return sphere_energies(parse_target(text, on_circle=False), 30).values[:8]

    assert energies(f"abs(({total})/5 - 0.1)") == pytest.approx(energies("abs(x1 - 0.1)"))
    # x3 is (a + sqrt(24) b)/5 for the unit form a along the total, and a unit b across it.
    expected = energies("sin(5*x1) * (x1 + sqrt(24)*x2)/5 + pi*x1*5")
    assert energies(f"sin({total}) * x3 + pi*({total})") == pytest.approx(expected, abs=1e-12)
    curve = learning_curve("u", f"sign({total})", [20], domain="cube", dim=30, trials=1)
    assert curve.points[0].measured and (curve.energies, curve.points[0].predicted) == (None, None)


def test_on_the_circle_the_coordinates_are_the_cosine_and_the_sine():
    report = analyse_target("c*x1*x2", gaussian, parameters={"c": 2}, noise=0.5)
    assert (report.frequency, report.variance) == (2, pytest.approx(0.5))
    assert report.rkhs.squared == pytest.approx(0.5 * math.exp(2) / iv(2, 2), rel=1e-3)


def test_a_target_whose_energies_are_unknown_is_only_measured():
    curve = learning_curve("u", "sin(3000*x1*x2)", [30], domain="sphere", dim=4, trials=2)
    assert (curve.energies, curve.points[0].predicted) == (None, None)
    assert curve.points[0].measured == pytest.approx(0.5, rel=0.1)


@pytest.mark.parametrize(
    ("target", "settings", "cause"),
    [
        ("x3", {}, "must have a dim"),
        ("x5", {"dim": 4}, "uses x5"),
        ("x*y", {"dim": 4}, "written x1, x2"),
        ("x1*theta", {"dim": 4}, "both x1 and theta"),
        ("1/x1", {"dim": 4}, "must be smoother"),
        ("x1 - x1", {"dim": 4}, "zero everywhere"),
        ("x1", {"domain": "cube"}, "needs dim"),
        ("parity(2)", {"domain": "sphere", "dim": 4}, "must be the cube"),
        ("x1", {"dim": 3, "kernel": "x1*y1"}, "rotation"),
    ],
)
def test_bad_requests_name_their_cause(target, settings, cause):
    with pytest.raises(ValueError, match=cause):
        analyse_target(target, **settings)
