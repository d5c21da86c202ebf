"""A network divides x.y by the dimension, so its spectra are set against its own Gram matrix."""

from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import iv, roots_legendre

from numerics import NTK
from numerics.curves.problems import on_circle, on_cube, on_sphere
from numerics.networks import Activation, Dense, Residual, Serial, mlp
from numerics.spectra import circle_spectrum, cube_spectrum, grid_eigenvalues, sphere_spectrum
from numerics.targets import Parity, Sawtooth

SMOOTH = Serial(Dense(1.5, 0.2), Residual(Activation("gelu"), Dense(1.4), scale=0.5), Dense())
KERNELS = {
    "network": SMOOTH.ntk,
    "sum and product": 2 * SMOOTH.ntk + mlp(2, "erf", bias_std=0.5).nngp * SMOOTH.nngp,
    "callable": lambda x, y: np.exp(-cdist(x, y, "sqeuclidean")),
}
kernels = pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)


def of_gram(kernel, x, weights):
    roots = np.sqrt(weights / np.sum(weights))
    return np.linalg.eigvalsh(roots[:, None] * kernel(x, x) * roots)[::-1]


def repeated(spectrum):
    return np.sort(np.repeat(spectrum.values, spectrum.multiplicities))[::-1]


@kernels
def test_on_the_circle(kernel):
    angles = np.arange(64) * np.pi / 32  # the aliases are at degrees past 58
    expected = of_gram(kernel, np.c_[np.cos(angles), np.sin(angles)], np.ones(64))
    assert repeated(circle_spectrum(kernel, range(12)))[:11] == pytest.approx(
        expected[:11], rel=1e-8
    )
    assert np.sort(grid_eigenvalues(kernel, 64))[::-1] == pytest.approx(expected, abs=1e-12)


@kernels
def test_on_the_sphere(kernel):
    (heights, weights), angles = roots_legendre(14), np.arange(28) * np.pi / 14
    x = [
        (z, (1 - z * z) ** 0.5 * np.cos(a), (1 - z * z) ** 0.5 * np.sin(a))
        for z, a in product(heights, angles)
    ]
    expected = of_gram(kernel, np.array(x), np.repeat(weights, 28))  # exact to degree 27
    assert repeated(sphere_spectrum(kernel, 3, range(8)))[:16] == pytest.approx(
        expected[:16], rel=1e-7
    )


@pytest.mark.parametrize("kernel", [*KERNELS.values(), mlp(3, bias_std=0.3).ntk + NTK(2)])
def test_on_the_cube(kernel):
    corners = np.array(list(product([1, -1], repeat=6))) / 6**0.5
    expected = of_gram(kernel, corners, np.ones(64))
    assert repeated(cube_spectrum(kernel, 6, range(7))) == pytest.approx(expected, abs=1e-12)


def test_a_callable_has_its_closed_form():
    found = circle_spectrum(KERNELS["callable"], range(5)).values
    assert found == pytest.approx(np.exp(-2) * iv(range(5), 2), rel=1e-12)


def test_a_problem_has_the_trace_of_the_network_in_its_own_dimension():
    kernel = mlp(3, bias_std=0.3).ntk
    for dim, problem in [
        (2, on_circle(kernel, Sawtooth(1), 20)),
        (7, on_sphere(kernel, Parity(1), 7, 20)),
        (50, on_cube(kernel, Parity(1), 50, 20)),
    ]:
        assert problem.modes.trace == pytest.approx(kernel(np.eye(dim))[0, 0])
        assert problem.predictor.tail_eigenvalue < problem.modes.eigenvalues.min()


def test_a_kernel_that_a_rotation_changes_has_no_spectrum_by_degree():
    with pytest.raises(ValueError, match="rotation"):
        sphere_spectrum(lambda x, y: x[:, :1] @ y[:, :1].T, 3, [1])
