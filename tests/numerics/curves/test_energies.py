import math

import numpy as np
import pytest
from scipy.special import spherical_jn

from numerics.curves.energies import cube_energies, sphere_energies
from numerics.targets import CoordinateTarget

MIXED = CoordinateTarget(lambda x: 2 + x[0] * x[1] + np.sin(x[2]), (0, 1, 2))


def test_on_the_cube_the_sine_of_a_sign_is_linear():
    found = cube_energies(MIXED, 40)
    assert found.resolved() == pytest.approx([4, math.sin(1) ** 2, 1, 0], abs=1e-15)
    assert found.mean == 2


def test_the_majority_of_three_signs():
    found = cube_energies(CoordinateTarget(lambda x: np.sign(sum(x)), (1, 4, 6)), 7)
    assert found.resolved().tolist() == [0, 3 / 4, 0, 1 / 4]


def test_on_the_sphere_a_sine_has_the_energies_of_a_plane_wave():
    k = np.arange(8)
    expected = (2 * k + 1) * spherical_jn(k, 1) ** 2 * (k % 2) + 4 * (k == 0) + (k == 2) / 15
    found = sphere_energies(MIXED, 3)
    assert found.values[:8] == pytest.approx(expected, rel=1e-6, abs=0)
    assert found.mean == pytest.approx(2) and found.errors.sum() < 1e-12


@pytest.mark.parametrize(("order", "dim"), [(2, 1000), (3, 4), (5, 5), (6, 9)])
def test_a_product_of_coordinates_is_one_harmonic(order, dim):
    found = sphere_energies(CoordinateTarget(math.prod, tuple(range(order))), dim)
    assert np.flatnonzero(found.values).tolist() == [order] and found.are_known
    assert found.mean_square == pytest.approx(1 / math.prod(range(dim, dim + 2 * order, 2)))


def test_a_rotation_keeps_the_energies_of_a_kink_within_their_errors():
    turned = CoordinateTarget(lambda x: abs(x[0] + 2 * x[1] - 2 * x[2]) / 3, (0, 1, 2))
    found = sphere_energies(turned, 3)
    exact = [1 / 4, 0, 5 / 64, 0, 9 / 2304]  # of |t| in Legendre's polynomials
    assert abs(found.values[:5] - exact).sum() <= found.errors.sum() < 1e-3


@pytest.mark.parametrize(
    ("function", "count"),
    [(lambda x: 1 / x[0], 1), (lambda x: np.sin(3000 * x[0] * x[1]), 2), (math.prod, 9)],
)
def test_what_the_rule_cannot_resolve_is_not_known(function, count):
    assert not sphere_energies(CoordinateTarget(function, tuple(range(count))), 10).are_known


@pytest.mark.parametrize("energies", [cube_energies, sphere_energies])
def test_too_many_coordinates_are_not_expanded(energies):
    assert not energies(CoordinateTarget(sum, tuple(range(22))), 30).are_known


@pytest.mark.parametrize(
    ("target", "dim", "cause"),
    [
        (CoordinateTarget(lambda x: np.log(x[0]), (2,)), 3, "is nan at x3 = -"),
        (MIXED, 2, "uses x3"),
    ],
)
@pytest.mark.parametrize("energies", [cube_energies, sphere_energies])
def test_refusals(energies, target, dim, cause):
    with pytest.raises(ValueError, match=cause):
        energies(target, dim)
