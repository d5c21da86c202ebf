import math
import pickle
import threading

import numpy as np
import pytest
import scipy.sparse
import torch
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

from numerics.kernels import NNGP, NTK, ActivationNTK, AngleKernel, Laplace
from numerics.networks.recursion import Recursion
from numerics.papers.dichotomy.kernels.readings import reading
from numerics.ridge import KernelRidge
from tests.numerics.kernels.fifty_digits import entry

PROMISED = 1e-12
ANGLES = [0, 1e-15, 1e-10, 1e-7, 1e-3, 0.02, 0.1249, 0.1251, 0.3, 1, math.pi / 2]


def unit_rows(n, dim, seed=0):
    x = np.random.default_rng(seed).standard_normal((n, dim))
    return x / np.linalg.norm(x, axis=1, keepdims=True)


def circle(angles):
    return np.column_stack([np.cos(angles), np.sin(angles)])


def fan(dim):
    """Rows at each of ANGLES from the first row and from its opposite, in a generic plane."""
    plane = np.linalg.qr(unit_rows(dim, 2))[0].T
    return np.vstack([circle(ANGLES), -circle(ANGLES)]) @ plane


@pytest.mark.parametrize(
    ("depth", "dim"), [(1, 2), (2, 2), (3, 3), (4, 30), (8, 784), (16, 2), (16, 30), (32, 30)]
)
@pytest.mark.parametrize("bias", [False, True])
def test_entries_match_fifty_digits_in_small_and_large_matrices(depth, dim, bias):
    x = fan(dim)
    nngp, ntk = np.array([entry(x[0], row, depth, bias) for row in x]).T
    for points in x, np.vstack([x, unit_rows(120, dim)]):
        assert NTK(depth, bias)(points)[0, : len(x)] == pytest.approx(ntk, abs=PROMISED, rel=0)
        assert NNGP(depth)(points)[0, : len(x)] == pytest.approx(nngp, abs=PROMISED, rel=0)


@pytest.mark.parametrize("depth", [1, 4, 32])
@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize("largest", [0.8, math.cos(0.125), 1])
def test_entries_match_fifty_digits_across_the_table_of_cosines(depth, bias, largest):
    cosines = np.linspace(-largest, largest, 2**14)
    x, y = np.array([[1.5, 0]]), np.column_stack([cosines, np.sqrt(1 - cosines**2)])
    chosen = [*range(0, len(y), 1111), -200, -65, -1]
    nngp, ntk = np.array([entry(x[0], row, depth, bias) for row in y[chosen]]).T
    assert NTK(depth, bias)(x, y)[0, chosen] == pytest.approx(ntk, abs=PROMISED, rel=0)
    assert NNGP(depth)(x, y)[0, chosen] == pytest.approx(nngp, abs=PROMISED, rel=0)


@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize("corners", [False, True])
@pytest.mark.parametrize("threads", [1, 2])
def test_every_tile_of_rows_off_the_sphere(bias, corners, threads, monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    rng = np.random.default_rng(1)
    x = np.sign(unit_rows(400, 9)) / 3 if corners else unit_rows(400, 9)
    x *= rng.uniform(0.2, 2, (400, 1))
    kernel = NTK(3, bias)
    with torch.inference_mode():
        gram = kernel(x)
    assert (gram == gram.T).all()
    for i, j in [(0, 399), (175, 176), (399, 399), (352, 351), *rng.integers(400, size=(12, 2))]:
        assert gram[i, j] == pytest.approx(entry(x[i], x[j], 3, bias)[1], abs=PROMISED, rel=0)
    assert abs(kernel(x[5:200], x[::-1]) - gram[5:200, ::-1]).max() < PROMISED
    assert abs(kernel(x[:1], x) - gram[:1]).max() < PROMISED


def test_every_entry_of_a_matrix_of_several_bands():
    x = 2 * unit_rows(1000, 3)
    assert abs(NTK(1)(x) - x @ x.T).max() < 1e-14
    assert abs(NTK(1)(x, x[:300]) - x @ x[:300].T).max() < 1e-14


def test_one_side_on_the_cube_or_sphere_is_not_enough_for_their_shortcuts():
    x, y = np.sign(unit_rows(3, 4)) / 2, 3 * unit_rows(2, 4, seed=1)
    exact = np.array([[entry(a, b, 3, True)[1] for b in y] for a in x])
    assert abs(NTK(3, bias=True)(x, y) - exact).max() < PROMISED
    assert abs(NTK(3, bias=True)(y, x) - exact.T).max() < PROMISED


def test_a_steep_kernel_in_high_dimension_outlasts_the_rounding_of_dot_products():
    x, others = np.ones((1, 4096)) / 64, unit_rows(300, 4096)
    y = x + 0.13 * others
    y /= np.linalg.norm(y, axis=1, keepdims=True)
    exact = NTK(32).profile(2 * np.arcsin(np.linalg.norm(x - y, axis=1) / 2))
    assert abs(NTK(32)(np.repeat(x, 8, axis=0), y) - exact).max() < PROMISED


def test_a_tight_cluster_in_high_dimension_keeps_every_angle():
    x = unit_rows(1, 200) + 1e-9 * unit_rows(40, 200, seed=1)
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    assert abs(AngleKernel(lambda angle: angle)(x) - cdist(x, x)).max() < 1e-15


def test_laplace_is_the_exponential_of_the_distance():
    x = np.vstack([fan(5), unit_rows(200, 5)])
    assert abs(Laplace(3)(x) - np.exp(-3 * cdist(x, x) / math.sqrt(2))).max() < PROMISED


def test_agrees_with_neural_tangents():
    x = [[0.7985293534146127, -0.6019558719169045], [0.17619616259935494, 0.9843550742924332]]
    # From neural-tangents 0.6.5, whose entries off the diagonal are good to 3e-14.
    assert NNGP(2)(x)[0, 1] == pytest.approx(0.12547283241739618, abs=3e-14)
    assert NTK(2)(x)[0, 1] == pytest.approx(-0.0330181821877254, abs=3e-14)
    assert NNGP(10)(x)[0, 1] == pytest.approx(0.841301438162743, abs=3e-14)
    assert NTK(10)(x)[0, 1] == pytest.approx(2.923505893718357, abs=3e-14)


def test_a_cosine_that_rounds_above_one_is_neither_nan_nor_clamped_inward():
    x = np.ones((1, 3)) / math.sqrt(3)
    assert (x @ x.T).item() > 1
    assert NTK(2)(x).item() == 2
    assert (NTK(2)(unit_rows(200, 3)).diagonal() == 2).all()


@pytest.mark.parametrize("angle", np.logspace(-3, -10, 8))
def test_nearly_parallel_points_keep_the_kink(angle):
    value = NTK(4)(circle([0.7]), circle([0.7 + angle])).item()
    assert value == pytest.approx(4 - 6 * angle / math.pi, abs=5 * angle**2 + 2e-15, rel=0)


@pytest.mark.parametrize(
    ("n", "bias", "lowest"),
    [(4, False, [2 - 2 / math.pi, 2, 2, 2 + 2 / math.pi]), (6, False, [0]), (6, True, [1 / 3])],
)
def test_eigenvalues_of_equispaced_points(n, bias, lowest):
    eigenvalues = np.linalg.eigvalsh(NTK(2, bias)(circle(np.arange(n) * math.tau / n)))
    assert eigenvalues[: len(lowest)] == pytest.approx(lowest, abs=1e-14)


@pytest.mark.parametrize("n", [4, 200])
def test_zero_rows(n):
    x = 2 * unit_rows(n, 3)
    x[1] = 0
    assert not NTK(3)(x)[1].any()
    assert not NNGP(3)(x)[:, 1].any()
    biased = NTK(3, bias=True)(x)
    assert set(biased[1]) == set(biased[:, 1]) == {0.25}
    assert biased[0, 0] == pytest.approx(13)
    assert np.linalg.eigvalsh(biased)[0] > 0


def test_extreme_norms_neither_overflow_nor_underflow():
    x = unit_rows(3, 4)
    assert NTK(3)(1e-200 * x, 1e140 * x) == pytest.approx(1e-60 * NTK(3)(x), rel=1e-13, abs=0)


def test_types_follow_the_input_which_is_left_alone():
    x = unit_rows(5, 3).astype(np.float32)
    tensor = torch.tensor(x, dtype=torch.float64, requires_grad=True)
    frozen = x.astype(float)
    frozen.flags.writeable = False
    expected = Laplace()(x)
    assert isinstance(expected, np.ndarray)
    assert expected.dtype == np.float64
    assert torch.equal(Laplace()(tensor.detach()), torch.from_numpy(expected))
    assert isinstance(Laplace()(x, tensor), torch.Tensor)
    assert (tensor.detach().numpy() == x).all()
    assert (Laplace()(frozen) == expected).all()
    assert NTK(2)([[1, 0], [0, 2]])[0, 1] == pytest.approx(2 / math.pi)
    assert NTK(2)(x[:0], x).shape == (0, 5)
    assert NTK(2)(x, x[:0]).shape == (5, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([[[1, 0], [0, math.nan]]], r"^x .*NaN.*\[1, 1\]"),
        ([[[1, 0]], torch.tensor([[-math.inf, 0]])], r"^y .*infinite.*\[0, 0\]"),
        ([[1.0, 0.0]], r"2-D array .* shape \(2,\)"),
        ([np.ones((2, 2, 2))], "2-D array"),
        ([np.ones((2, 0))], "dim >= 1"),
        ([np.ones((2, 3)), np.ones((2, 4))], "3 columns.* 4"),
        ([[[1, 0], [1]]], "rectangular array"),
        ([[["a", "b"]]], "real numbers"),
        ([[[10**400, 1]]], "too large"),
        ([np.array([[1j, 0]])], "complex"),
        ([torch.tensor([[1j, 0]])], "real numbers"),
        ([scipy.sparse.eye(2)], "sparse"),
        ([np.ma.masked_equal([[1, 2]], 2)], "masked"),
        ([[[1, 0], [1e200, 0]]], "row 1 of x .*norm"),
        ([torch.ones(1, 2), torch.ones(1, 2, device="meta")], "one device"),
    ],
)
def test_bad_points_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        NTK(2)(*arguments)


def test_kernels_of_the_sphere_refuse_other_rows():
    with pytest.raises(ValueError, match=r"Laplace .* row 1 of y has norm 1\.0001"):
        Laplace()([[1, 0]], [[0, 1], [1.0001, 0]])
    with pytest.raises(ValueError, match="row 0 of x has norm 0"):
        Laplace()([[0, 0]], [[0, 1]])


def test_the_stated_limits_on_norms_are_the_real_ones():
    assert Laplace()([[1 + 0.9e-5, 0], [0, 1 - 0.9e-5]])[0, 1] == pytest.approx(1 / math.e)
    with pytest.raises(ValueError, match="unit sphere"):
        Laplace()([[1 - 1.1e-5, 0]])
    assert NTK(2)([[1e150]]).item() == pytest.approx(2e300)
    with pytest.raises(ValueError, match="norm above"):
        NTK(2)([[1.1e150]])


def test_shortcuts_are_not_taken_for_rows_that_nearly_qualify():
    assert NTK(2)([[1 + 1e-12, 0]]).item() == pytest.approx(2 + 4e-12, abs=1e-15, rel=0)
    x = np.ones((1500, 2))
    x[-1] = 3, 4  # the only row off the cube, and not in the first block
    assert NTK(1)(x, x[:1])[[0, -1], 0] == pytest.approx([2, 7])


@pytest.mark.parametrize("spread", [1e-9, 0.3, 10])
def test_near_pairs_reach_their_own_entries_however_many_a_tile_holds(spread):
    x = np.array([1.0, 0, 0]) + spread * unit_rows(600, 3)
    x[::3] *= -1
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    lengths = np.random.default_rng(2).uniform(0.5, 1, (600, 1))
    kernel, angles = NTK(3), 2 * np.arctan2(cdist(x, x), cdist(x, -x))
    exact = lengths * kernel.profile(angles) * lengths.T
    gram = kernel(lengths * x)
    assert (gram == gram.T).all()
    assert abs(gram - exact).max() < PROMISED
    assert abs(kernel((lengths * x)[100:], lengths * x) - exact[100:]).max() < PROMISED


def watched_cosine():
    """The linear kernel, and for each call of its function the thread and the number of angles."""
    calls = []

    def function(angle):
        calls.append((threading.current_thread(), angle.numel()))
        return angle.cos()

    return AngleKernel(function), calls


@pytest.mark.parametrize("twice", [False, True])
def test_a_users_function_sees_one_triangle_in_small_tiles_on_the_callers_thread(
    twice, monkeypatch
):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 4)
    (kernel, calls), x = watched_cosine(), unit_rows(900, 3)
    assert abs(kernel(x, x if twice else None) - x @ x.T).max() < PROMISED
    threads, sizes = zip(*calls, strict=True)
    assert set(threads) == {threading.current_thread()}
    # Tiles that touch the triangle hold 59.7% of the matrix. Near pairs, 0.4%, are seen again.
    assert sum(sizes) < 0.61 * 900**2
    assert 8 * max(sizes) < 2**18  # bytes: a tile and its temporaries stay in a core's cache


def test_one_point_against_many_is_one_tile():
    (kernel, calls), x = watched_cosine(), unit_rows(5000, 3)
    kernel(x[:1], x)
    assert max(size for _, size in calls) == 5000


@pytest.mark.parametrize("dim", [1, 7, 200])
def test_on_the_cube_the_kernel_is_evaluated_once_for_each_distance(dim):
    (kernel, calls), x = watched_cosine(), np.sign(unit_rows(50, dim)) / math.sqrt(dim)
    assert abs(kernel(x) - x @ x.T).max() < 1e-14
    assert [size for _, size in calls] == [dim + 1]


@pytest.mark.parametrize(("n", "repeated"), [(127, True), (128, False)])
def test_from_16384_entries_on_the_recursion_is_not_run_again(n, repeated, monkeypatch):
    x, runs, run = unit_rows(n, 3), [], Recursion.__call__
    NTK(3)(x)
    monkeypatch.setattr(Recursion, "__call__", lambda *given: runs.append(1) or run(*given))
    NTK(3)(x)
    assert bool(runs) is repeated


@pytest.mark.parametrize(("steepness", "angle"), [(1, 0.12), (1e4, 0.49), (1e4, math.pi - 0.49)])
def test_near_pairs_take_their_angle_from_the_chord(steepness, angle, monkeypatch):
    """A dot product spoiled by 1e-9 shows wherever acos is used."""
    product = torch.mm
    monkeypatch.setattr(torch, "mm", lambda *pair, out: product(*pair, out=out).add_(1e-9))
    kernel = AngleKernel(lambda angle: steepness * angle)
    near, far = kernel(circle([0]), circle([angle, 0.51]))[0] / steepness
    assert near == pytest.approx(angle, abs=1e-15, rel=0)
    assert far == pytest.approx(0.51 - 1e-9 / math.sin(0.51), abs=1e-14, rel=0)


def test_a_matrix_too_large_for_memory_is_refused():
    with pytest.raises(MemoryError, match=r"Gram matrix .*8,000\.0 GB"):
        NTK(2)(np.ones((10**6, 1)))


@pytest.mark.parametrize(
    "kernel",
    [NTK(3, True), NNGP(2), Laplace(2.0), AngleKernel(torch.cos), ActivationNTK("erf", 2)],
)
def test_kernels_survive_cloning_and_pickling(kernel):
    x = unit_rows(4, 3)
    for copy in clone(kernel), pickle.loads(pickle.dumps(kernel)):
        assert copy is not kernel
        assert {copy} == {kernel}
        assert (copy(x) == kernel(x)).all()


@pytest.mark.parametrize(
    "grid", [{"kernel": [NNGP(3), NTK(1), reading("B", 3)]}, {"kernel__depth": np.arange(1, 4)}]
)
def test_a_grid_search_finds_the_linear_kernel_for_a_linear_target(grid):
    x = unit_rows(30, 3)
    search = GridSearchCV(KernelRidge(NTK(5), ridge=1e-9), grid, cv=2, error_score="raise")
    assert search.fit(x, x[:, 0]).best_estimator_.kernel == NTK(1)


@pytest.mark.cuda
@pytest.mark.parametrize(
    "kernel", [NTK(4), NTK(16, bias=True), NNGP(3), Laplace(), ActivationNTK("tanh", 3)]
)
@pytest.mark.parametrize("corners", [False, True])
def test_cuda_matches_the_cpu(kernel, corners, monkeypatch):
    monkeypatch.setattr("numerics.kernels.gram._GPU_TILE", 256)  # so that there are several
    x = torch.from_numpy(np.vstack([fan(16), unit_rows(300, 16)]))
    x = x.sign() / 4 if corners else x
    gram = kernel(x.cuda())
    assert gram.is_cuda
    assert (gram.cpu() - kernel(x)).abs().max() < PROMISED
