import warnings

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.linalg import LinAlgWarning
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process.kernels import RBF, WhiteKernel

from numerics import NNGP, NTK, KernelRidge, Laplace
from numerics.kernels import AngleKernel
from numerics.ridge import ridge_path
from numerics.ridge.circle.product import CircleProduct, sorted_positions
from numerics.ridge.circle.table import ARC, tabulate

pytestmark = pytest.mark.filterwarnings("error")
EPSILON = np.finfo(float).eps
STEP = AngleKernel(lambda angle: 1 - (angle / torch.pi).sqrt())
GAUSSIAN = AngleKernel(lambda angle: torch.exp(5 * torch.cos(angle)))


def circle(theta):
    return np.column_stack([np.cos(theta), np.sin(theta)])


def draw_angles(layout, n, rng):
    uniform = rng.uniform(-np.pi, np.pi, n)
    return {
        "uniform": uniform,
        "equispaced": 2 * np.pi * np.arange(n) / n,
        "repeated": rng.choice([*uniform[: n // 2], 0, np.pi, -np.pi, 2 * np.pi], n),
        "antipodal": np.concatenate([uniform, uniform[: n // 2] + np.pi]),
        "clustered": uniform * 1e-3 + np.pi * rng.integers(2, size=n),
    }[layout]


def relative(actual, expected):
    return np.linalg.norm(actual - expected) / np.linalg.norm(expected)


@settings(max_examples=80, deadline=None, derandomize=True)
@given(
    kernel=st.builds(NTK, st.integers(2, 4) | st.integers(5, 20), st.booleans())
    | st.builds(Laplace, st.floats(0.1, 30)),
    layout=st.sampled_from(["uniform", "equispaced", "repeated", "antipodal", "clustered"]),
    n=st.integers(1, 120),
    ridge=st.just(0) | st.floats(-12, 1).map(lambda exponent: 10**exponent),
    seed=st.integers(0, 2**32),
)
@example(NTK(2), "equispaced", 64, 0, 0)
@example(NTK(2), "equispaced", 2, 1e-6, 2)
@example(NTK(2), "antipodal", 50, 0, 0)
@example(NTK(2), "repeated", 50, 1e-7, 0)
@example(NTK(3), "repeated", 50, 0, 0)
@example(NTK(4, bias=True), "clustered", 120, 0, 0)
@example(NNGP(2), "antipodal", 50, 1e-7, 0)
@example(NNGP(5), "uniform", 120, 1e-7, 0)
@example(GAUSSIAN, "repeated", 120, 1e-5, 0)
def test_the_fast_solver_agrees_with_the_dense_one(kernel, layout, n, ridge, seed):
    rng = np.random.default_rng(seed)
    theta = draw_angles(layout, n, rng)
    x, new = circle(theta), circle(rng.uniform(0, 7, 20))
    y = np.column_stack([rng.standard_normal(len(x)), 3 + np.sin(2 * theta) + np.cos(theta)])
    with warnings.catch_warnings(action="ignore"):
        fast, dense = (KernelRidge(kernel, ridge, solver=s).fit(x, y) for s in ("circle", "dense"))
    system = kernel(x) + len(x) * ridge * np.eye(len(x))
    eigenvalues, vectors = np.linalg.eigh(system)
    # With no ridge, the condition number of a singular system is that on its range.
    kept = (eigenvalues > 1e-14 * eigenvalues[-1]) | (ridge > 0)
    if eigenvalues[kept][0] >= 1e-8 * eigenvalues[-1]:
        assert fast.converged_
        for ours, theirs in zip(fast.dual_coef_.T, dense.dual_coef_.T, strict=True):
            assert relative(ours, theirs) < 1e-7
        assert relative(fast.predict(new), dense.predict(new)) < 1e-7
    # At any condition number the backward error is near the stopping tolerance of 1e-13.
    residual = vectors[:, kept].T @ (y - system @ fast.dual_coef_)
    size = eigenvalues[-1] * np.linalg.norm(fast.dual_coef_) + np.linalg.norm(y)
    assert np.linalg.norm(residual) < 1e-12 * size


@pytest.mark.parametrize(
    "kernel", [NTK(2), NTK(4, bias=True), NTK(100), NNGP(3), Laplace(200)], ids=str
)
def test_the_fast_product_is_exact_to_rounding_within_and_between_arcs(kernel):
    rng = np.random.default_rng(0)
    # Crowds on a few arcs and on the opposite ones, with the arcs' ends and the cut at pi.
    crowd = ARC * np.concatenate([rng.uniform(-2, 2, 40), np.arange(-2, 3)])
    theta = np.concatenate([crowd, crowd + np.pi, crowd[::2] + 1, rng.uniform(0, 7, 30)])
    x, new = torch.tensor(circle(theta)), torch.tensor(circle(np.append(theta, theta + ARC / 3)))
    (sources, order), (targets, new_order) = sorted_positions(x), sorted_positions(new)
    product = CircleProduct(tabulate(kernel), sources, targets)
    gram = kernel(new[new_order], x[order]).numpy()
    columns = np.column_stack([product(unit) for unit in np.eye(len(x))])
    # An angle is known to about 4 eps, and the steepest of these falls by 140 heights a radian.
    assert abs(columns - gram).max() < 1000 * EPSILON * gram.max()


@pytest.mark.parametrize(
    ("kernel", "ridge", "steps"),
    [
        (NTK(4, bias=True), 0, 15),
        (NTK(4, bias=True), 1e-5, 15),
        (NTK(3), 0, 22),
        (NTK(2), 1e-7, 22),
        (NTK(30), 1e-5, 22),
        (NNGP(3), 1e-7, 12),
    ],
    ids=str,
)
def test_many_points_take_the_fast_path_by_themselves_in_few_steps(kernel, ridge, steps):
    n, frequency = 20_001, 7
    theta = np.random.default_rng(0).permutation(2 * np.pi * np.arange(n) / n)
    # A wave is an eigenvector of the circulant Gram matrix.
    wave = np.cos(2 * frequency * theta)
    shrinkage = 1 / (1 + ridge / np.mean(kernel.profile(theta) * wave))
    noise = np.random.default_rng(1).standard_normal(n)
    model = KernelRidge(kernel, ridge).fit(circle(theta), np.column_stack([wave, noise]))
    assert model.solver_ == "circle" and model.n_iter_ <= steps
    np.testing.assert_allclose(model.predict(circle(theta))[:, 0], shrinkage * wave, atol=1e-9)


def test_rounding_does_not_stall_a_large_singular_system():
    theta = 2 * np.pi * np.arange(2**16) / 2**16
    # The bias-free depth-2 kernel has no odd frequency but 1.
    reachable = abs(np.sin(64 * theta)) + np.cos(theta)
    with pytest.warns(LinAlgWarning, match=f"rank {2**15 + 2} of"):
        model = KernelRidge(NTK(2), 0, max_iter=20).fit(
            circle(theta), reachable + np.sin(3 * theta)
        )
    np.testing.assert_allclose(model.predict(circle(theta)), reachable, atol=1e-9)


def test_nearly_antipodal_points_cost_no_extra_steps():
    theta = np.random.default_rng(0).uniform(0, 2 * np.pi, 2000)
    # Among a million random points, the nearest pair on the half circle is about this close.
    crowded = np.append(theta, theta[:20] + np.pi + 1e-12)
    plain, hard = (
        KernelRidge(NTK(2), 0).fit(circle(t), abs(np.sin(4 * t)) + np.cos(t))
        for t in (theta, crowded)
    )
    assert hard.converged_ and hard.n_iter_ <= 1.5 * plain.n_iter_


def test_a_path_keeps_ridges_and_outputs_apart_and_predicts_off_the_circle():
    rng = np.random.default_rng(0)
    x, y = circle(rng.uniform(0, 7, 300)), rng.standard_normal((300, 3))
    y[:, 1] = 0
    fast, dense = (ridge_path(NTK(3), x, y, [1e-2, 1e-5], solver=s) for s in ("auto", "dense"))
    assert fast.solver == "circle" and fast.residuals.max() < 1e-10
    for new in x[:5], 2 * x[:5]:
        np.testing.assert_allclose(fast.predict(new), dense.predict(new), atol=1e-9)


def test_circle_points_in_float32_take_the_fast_path():
    theta = torch.linspace(0, 6, 300)
    x = torch.stack([theta.cos(), theta.sin()], dim=1)
    model = KernelRidge(NTK(3), 0).fit(x, theta.sin())
    assert model.solver_ == "circle"
    torch.testing.assert_close(model.predict(x), theta.sin().double(), rtol=0, atol=1e-10)


def test_heavily_repeated_points_give_their_means():
    rng = np.random.default_rng(0)
    sites, y = rng.integers(7, size=5000), rng.standard_normal(5000)
    with pytest.warns(LinAlgWarning, match="rank 7 of 5000"):
        model = KernelRidge(NTK(4), 0).fit(circle(sites), y)
    means = [y[sites == site].mean() for site in range(7)]
    np.testing.assert_allclose(model.predict(circle(np.arange(7))), means, atol=1e-11)


def spike(rows):
    """One at the second row of the test below, and zero nearly everywhere else."""
    return 1.0 * ((rows[:, 1] - np.sin(6 / 259)).abs() < 1e-9)


@pytest.mark.parametrize(
    ("kernel", "radius", "ridge", "need"),
    [
        (NTK(3), 1 + 1e-9, 1e-3, "norm 1"),
        (STEP, 1, 1e-3, "smooth in the angle"),
        (AngleKernel(lambda angle: (1 - angle).relu()), 1, 1e-3, "smooth in the angle"),
        (NNGP(3), 1, 0, "positive ridge"),
        (lambda x, y: NTK(3)(x + 1, y + 1), 1, 1e-3, "only on the angle"),
        (lambda x, y: NTK(3)(x, y) + 1e-8 * x[:, :1] * y[:, 0], 1, 1e-3, "only on the angle"),
        (lambda x, y: NTK(3)(x, y) + spike(x)[:, None] * spike(y), 1, 1e-3, "only on the angle"),
        (RBF() + WhiteKernel(), 1, 1e-3, "only on the angle"),
    ],
)
def test_what_the_fast_path_cannot_do_goes_to_the_dense_solver(kernel, radius, ridge, need):
    x, y = radius * circle(np.linspace(0, 6, 260)), np.ones(260)
    assert KernelRidge(kernel, ridge).fit(x, y).solver_ == "cholesky"
    with pytest.raises(ValueError, match=need):
        KernelRidge(kernel, ridge, solver="circle").fit(x, y)


def test_stopping_early_is_reported_with_the_true_residual():
    theta = np.linspace(0, 6, 300)
    x, y = circle(theta), np.sign(theta - 2)
    with pytest.warns(ConvergenceWarning, match="ridge 0.001 .*max_iter=2"):
        model = KernelRidge(NTK(3), 1e-3, max_iter=2).fit(x, y)
    assert (model.converged_, model.n_iter_) == (False, 2)
    fitted = NTK(3)(x) @ model.dual_coef_ + 0.3 * model.dual_coef_
    assert model.residual_ == pytest.approx(relative(fitted, y), rel=1e-8)
