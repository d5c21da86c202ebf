import numpy as np
import pytest
import torch
from sklearn.exceptions import ConvergenceWarning

from numerics import NNGP, NTK, KernelRidge
from numerics.ridge import ridge_path
from numerics.ridge.conjugate_gradients import conjugate_gradients
from numerics.ridge.iterative import TiledGram
from numerics.ridge.nystrom import NystromPreconditioner, cluster

pytestmark = pytest.mark.filterwarnings("error")


def sample(n):
    rng = np.random.default_rng(n)
    return rng.standard_normal((n, 4)), rng.standard_normal((n, 3))


@pytest.mark.parametrize("n", [1, 5, 203])
@pytest.mark.parametrize("kernel", [NTK(3, bias=True), NNGP(3)], ids=str)
def test_planted_coefficients_come_back_for_every_ridge_and_output(kernel, n):
    x, planted = sample(n)
    planted[:, 1] = 0
    y = kernel(x) @ planted
    path = ridge_path(kernel, x, y, [0.1, 0], solver="iterative", tol=1e-12)
    assert path.solver == "iterative" and path.converged.all() and path.residuals.max() < 2e-12
    ridged = np.linalg.solve(kernel(x) + 0.1 * n * np.eye(n), y)
    # The condition number is under 1e7.
    np.testing.assert_allclose(path.coefficients, [ridged, planted], atol=1e-5)
    np.testing.assert_allclose(path.predict(x)[1], y, atol=1e-8)


def test_the_preconditioner_inverts_nystrom_plus_the_blocks_that_it_misses():
    x, y = map(torch.tensor, sample(30))
    kernel, shifts, blocks = NTK(3), torch.tensor([0.5, 0.01]).double(), list(x.split(12))
    gram, landmarks = kernel(x), [0, 7, 14, 21, 29]
    low_rank = gram[:, landmarks] @ torch.linalg.solve(kernel(x[landmarks]), gram[landmarks])
    same_block = torch.block_diag(*(torch.ones(len(b), len(b)) for b in blocks)).bool()
    model = torch.where(same_block, gram, low_rank)
    inverse = NystromPreconditioner(kernel, blocks, [kernel(b) for b in blocks], 5, shifts)
    which = torch.tensor([0, 1, 1])
    solved = inverse(y, which)
    resolution = 1e-10 * float(gram.diagonal().mean() * solved.norm())  # the floor on R
    torch.testing.assert_close(model @ solved + shifts[which] * solved, y, rtol=0, atol=resolution)


def test_the_preconditioner_does_not_depend_on_the_kernels_units():
    x, y = map(torch.tensor, sample(30))
    blocks, which = list(x.split(12)), torch.tensor([0, 0, 0])

    def solved(unit):
        def kernel(*rows):
            return unit * NTK(3)(*rows)

        shifts = torch.tensor([0.01 * unit], dtype=torch.float64)
        inverse = NystromPreconditioner(kernel, blocks, list(map(kernel, blocks)), 5, shifts)
        return unit * inverse(y, which)

    torch.testing.assert_close(solved(2.0**-60), solved(1.0))


def test_the_tiles_are_one_allocation_so_that_freeing_them_frees_the_memory():
    x, y = map(torch.tensor, sample(10))
    gram = TiledGram(NTK(3), list(x.split(4)))
    assert gram.diagonal[0].untyped_storage().nbytes() == 8 * (3 * 4 * 4 + 2 * 2 * 4 + 2 * 2)
    torch.testing.assert_close(gram @ y, NTK(3)(x) @ y, rtol=0, atol=1e-12)


def test_clusters_gather_rows_of_like_direction():
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.repeat(np.arange(3), 10))
    angles = 0.5 * groups + 0.01 * rng.standard_normal(30)
    x = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(1, 50, (30, 1))
    found = sorted(sorted(groups[members]) for members in cluster(torch.tensor(x), 10))
    assert found == [[0] * 10, [1] * 10, [2] * 10]


def test_conjugate_gradients_takes_one_step_for_each_distinct_eigenvalue():
    diagonal = torch.tensor([[1.0], [10], [100], [100], [-1]]).double()
    targets = torch.tensor([[1.0, 1, 1, 1, 0], [0, 0, 1, 2, 0], [0, 0, 0, 0, 1]]).double().T
    widths = []

    def multiply(columns, which):
        widths.append(which.tolist())
        return diagonal * columns

    result = conjugate_gradients(multiply, lambda columns, _: columns, targets, 1e-10, 50)
    assert widths == [[0, 1, 2], [0], [0]] and result.steps == 3
    assert result.reached.tolist() == [True, True, False]  # the last meets negative curvature
    torch.testing.assert_close(result.solution[:, :2], (targets / diagonal)[:, :2])


def test_stopping_early_is_reported_with_the_true_residual():
    x, y = sample(100)
    with pytest.warns(ConvergenceWarning, match="iterative .* ridge 1e-06 .*max_iter=3"):
        path = ridge_path(NTK(3), x, y, [1e6, 1e-6], solver="iterative", max_iter=3)
    assert path.converged.tolist() == [True, False]
    misses = y - (NTK(3)(x) + 1e-4 * np.eye(100)) @ path.coefficients[1]
    worst = max(np.linalg.norm(misses, axis=0) / np.linalg.norm(y, axis=0))
    assert path.residuals[1] == pytest.approx(worst, rel=1e-8)


def test_contradictory_equations_do_not_pass_as_solved():
    x, y = sample(40)
    x[1] = x[0]
    with pytest.warns(ConvergenceWarning):
        model = KernelRidge(NTK(3), 0, solver="iterative", max_iter=60).fit(x, y)
    assert not model.converged_


def test_a_large_problem_takes_the_iterative_solver_and_tunes_by_validation(monkeypatch):
    monkeypatch.setattr("numerics.ridge.path.MOST_FOR_ONE_RIDGE", 50)
    monkeypatch.setattr("numerics.ridge.path.MOST_FOR_PATH", 50)
    x, _ = sample(100)
    model = KernelRidge(NTK(3), [100, 1e-4]).fit(x, x[:, 0])
    assert (model.solver_, model.ridge_) == ("iterative", 1e-4)
