"""Conjugate gradients would hide a wrong preconditioner, so each is set against a dense inverse."""

import numpy as np
import pytest
import torch

from numerics import NNGP, NTK, Laplace
from numerics.kernels import AngleKernel
from numerics.ridge.circle import preconditioners
from numerics.ridge.circle.design import Design, eigenvalues
from numerics.ridge.circle.preconditioners import GridPreconditioner, MarkovPreconditioner, has_kink
from numerics.ridge.circle.table import ARC, ARCS, tabulate

RATE = 3.0


def periodic_ornstein_uhlenbeck(angle):
    """Its eigenvalues are proportional to 1/(k^2 + RATE^2)."""
    return torch.cosh(RATE * (torch.pi - angle)) / np.cosh(RATE * np.pi)


def folded_with_a_linear_term(angle):
    half = torch.minimum(angle, torch.pi - angle)
    return torch.cosh(RATE * (torch.pi / 2 - half)) + 5 * torch.cos(angle)


def system(kernel, positions, shift):
    angles = ARC * positions
    return kernel(np.column_stack([np.cos(angles), np.sin(angles)])) + shift * np.eye(len(angles))


@pytest.mark.parametrize("profile", [periodic_ornstein_uhlenbeck, folded_with_a_linear_term])
@pytest.mark.parametrize("shift", [0, 0.3])
@pytest.mark.parametrize("n", [1, 2, 9])
def test_the_markov_preconditioner_is_exact_for_its_own_kernel(profile, shift, n, monkeypatch):
    monkeypatch.setattr(preconditioners, "_matching_rate", lambda *_, **__: RATE)
    kernel, rng = AngleKernel(profile), np.random.default_rng(n)
    table, positions = tabulate(kernel), np.sort(rng.uniform(0, ARCS, n))
    precondition = MarkovPreconditioner(table, Design(table, positions), shift)
    planted = rng.standard_normal(n)
    # The kink's slope comes from a polynomial on one arc, and is good to about 1e-10.
    found = precondition(system(kernel, positions, shift) @ planted)
    np.testing.assert_allclose(found, planted, atol=1e-7)


@pytest.mark.parametrize(
    ("profile", "stride"), [(periodic_ornstein_uhlenbeck, 1), (folded_with_a_linear_term, 2)]
)
def test_the_matching_rate_is_the_kernels_own(profile, stride):
    found = preconditioners._matching_rate(tabulate(AngleKernel(profile)), stride)
    assert found == pytest.approx(RATE, rel=0.13)  # half the spacing of the candidates


def test_the_grid_preconditioner_is_exact_on_its_knots():
    rng, kernel = np.random.default_rng(0), NNGP(3)
    positions = np.sort(rng.choice(np.arange(0.0, ARCS, 8), 12, replace=False))
    planted = rng.standard_normal(12)
    precondition = GridPreconditioner(tabulate(kernel), positions, 0.01)
    np.testing.assert_allclose(precondition(system(kernel, positions, 0.01) @ planted), planted)


def test_the_grid_preconditioner_interpolates_between_its_knots_and_around_the_circle():
    rng, kernel = np.random.default_rng(0), NNGP(3)
    positions = np.append(np.sort(rng.uniform(0, ARCS - 8, 11)), ARCS - 3)
    planted = rng.standard_normal(12)
    precondition = GridPreconditioner(tabulate(kernel), positions, 1.0)
    # Linear interpolation in both arguments moves each of 12 entries by at most (2 pi/512)^2/4.
    found = precondition(system(kernel, positions, 1.0) @ planted)
    np.testing.assert_allclose(found, planted, atol=12 * 4e-5)


def test_the_table_has_the_kernels_slopes_and_eigenvalues():
    table = tabulate(NTK(2))  # u k0(u) + k1(u)
    assert table.slopes == pytest.approx((1 / np.pi, 1 / np.pi))
    # Aliasing on 4,096 arcs adds about 1/4096^2.
    exact = [6 / np.pi**2, 1 / 2, 14 / (9 * np.pi**2), 0]  # even k: 2(k^2 + 3)/(pi (k^2 - 1))^2
    np.testing.assert_allclose(eigenvalues(table)[:4], exact, atol=1e-6)


@pytest.mark.parametrize(
    ("kernel", "kinked"),
    [
        (NTK(2), True),
        (NTK(3), True),
        (Laplace(0.01), True),
        (NNGP(3), False),
        (AngleKernel(lambda angle: 1e9 * torch.cos(angle)), False),
        (AngleKernel(lambda angle: 1 - angle / torch.pi), False),  # no even frequency
    ],
)
def test_a_kink_must_reach_every_frequency_that_the_kernel_has(kernel, kinked):
    assert has_kink(tabulate(kernel)) == kinked
