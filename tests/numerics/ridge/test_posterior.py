"""Variances, likelihoods, weights and training times, against scikit-learn and gradient descent."""

import pickle

import numpy as np
import pytest
import torch
from scipy.linalg import LinAlgError, LinAlgWarning
from sklearn import kernel_ridge
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern
from sklearn.model_selection import train_test_split

from numerics import NTK, KernelRidge, Laplace
from numerics.networks import mlp

RNG = np.random.default_rng(0)
ANGLES = RNG.uniform(0, 2 * np.pi, 47)
X, NEW = np.split(np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]), [40])
Y = np.column_stack([np.sin(3 * ANGLES[:40]), X[:, 0]]) + 0.3 * RNG.standard_normal((40, 2))
COUNTS = RNG.integers(4, size=40)
RIDGE, RIDGES = 1e-3, [10, 1e-3, 1e-9]
# The iterations stop at a residual of 1e-12, and the condition number is below 1e4.
CLOSE = {"rtol": 0, "atol": 1e-8}

SOLVERS = pytest.mark.parametrize("solver", ["dense", "circle", "iterative"])


def gaussian(x, y):
    return (-2 * (x[:, None] - y).square().sum(2)).exp()


def fitted(kernel=None, ridge=RIDGE, y=Y, weights=None, **options):
    return KernelRidge(kernel or NTK(3), ridge, tol=1e-12, **options).fit(
        X, y, sample_weight=weights
    )


@SOLVERS
@pytest.mark.parametrize(("ridge", "y"), [(RIDGE, Y), (RIDGES[:2], Y[:, 0])])
def test_the_fit_is_scikit_learns_gaussian_process(ridge, y, solver):
    # Matern's kernel of order 1/2 is exp(-distance), which is Laplace's on unit rows.
    peer = GaussianProcessRegressor(Matern(nu=0.5), alpha=40 * RIDGE, optimizer=None).fit(X, y)
    model = fitted(Laplace(2**0.5), ridge, y, solver=solver)
    for option in {"return_std": True}, {"return_cov": True}:
        for pair in zip(model.predict(NEW, **option), peer.predict(NEW, **option), strict=True):
            np.testing.assert_allclose(*pair, **CLOSE, strict=True)
    assert model.log_marginal_likelihood() == pytest.approx(peer.log_marginal_likelihood())


@SOLVERS
@pytest.mark.parametrize("kind", ["network", "sum", "callable"])
def test_every_kind_of_kernel_reaches_every_solver(kind, solver):
    net = mlp(3, bias_std=0.3)
    kernel = {"network": net.ntk, "sum": 2 * net.ntk + net.nngp, "callable": RBF(0.5)}[kind]
    mean, deviation = fitted(kernel, solver=solver).predict(NEW, return_std=True)
    gains = np.linalg.solve(kernel(X) + 40 * RIDGE * np.eye(40), kernel(X, NEW))
    np.testing.assert_allclose(mean, gains.T @ Y, **CLOSE)
    variance = np.diag(kernel(NEW) - kernel(NEW, X) @ gains)
    np.testing.assert_allclose(deviation[:, 0] ** 2, variance, **CLOSE)


def test_a_singular_system_has_a_variance_and_no_likelihood():
    with pytest.warns(LinAlgWarning):
        model = KernelRidge(lambda x, y: x @ y.T, 0).fit([[1.0, 0], [2, 0]], [1.0, 2])
    np.testing.assert_allclose(model.predict([[3.0, 0], [1, 2]], True), [[3, 1], [0, 2]], atol=1e-7)
    np.testing.assert_allclose(model.predict([[1.0, 2]], time=[0, np.inf]), [[0], [1]])
    with pytest.raises(LinAlgError, match="raise the ridge"):
        model.log_marginal_likelihood()


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_the_likelihood_has_scikit_learns_gradient_and_follows_the_parameters(device):
    c, ridge = (torch.tensor(v, dtype=torch.float64, requires_grad=True) for v in (1.0, RIDGE))
    model = fitted(Laplace(c), ridge, device=device)
    with torch.no_grad():
        c.fill_(8**0.5)
    peer = GaussianProcessRegressor(Matern(nu=0.5), alpha=40 * RIDGE, optimizer=None).fit(X, Y)
    value, (slope,) = peer.log_marginal_likelihood(np.log([0.5]), eval_gradient=True)
    (found := model.log_marginal_likelihood()).backward()
    assert found.item() == pytest.approx(value)
    assert c.grad.item() == pytest.approx(-slope / c.item())  # the length is sqrt(2) / c
    low, high = (model.log_marginal_likelihood(Laplace(8**0.5), RIDGE + h) for h in (-1e-7, 1e-7))
    assert ridge.grad.item() == pytest.approx((high - low) / 2e-7)


@SOLVERS
@pytest.mark.parametrize("option", [{}, {"return_std": True}, {"return_cov": True}, {"time": 9}])
def test_a_prediction_carries_its_gradient(option, solver):
    model = fitted(gaussian, solver=solver)

    def total(rows):
        found = model.predict(rows, **option)
        return (found[1] if isinstance(found, tuple) else found).sum()

    rows, step = torch.tensor(NEW, requires_grad=True), 1e-6 * RNG.standard_normal(NEW.shape)
    (gradient,) = torch.autograd.grad(total(rows), rows)
    difference = (total(NEW + step) - total(NEW - step)) / 2
    # Rounding of 1e-12 in a difference of 1e-6.
    assert (gradient.numpy() * step).sum() == pytest.approx(difference, rel=1e-4)


@pytest.mark.parametrize("solver", ["dense", "iterative"])
def test_weights_are_scikit_learns(solver):
    model = fitted(Laplace(2**0.5), weights=0.1 * COUNTS, solver=solver)
    kernel, alpha, kept = Matern(nu=0.5), RIDGE * COUNTS.sum(), COUNTS > 0
    peer = kernel_ridge.KernelRidge(alpha, kernel="precomputed").fit(kernel(X), Y, COUNTS)
    np.testing.assert_allclose(model.dual_coef_, peer.dual_coef_, **CLOSE)
    process = GaussianProcessRegressor(kernel, alpha=alpha / COUNTS[kept], optimizer=None)
    process.fit(X[kept], Y[kept])
    np.testing.assert_allclose(model.predict(NEW, True), process.predict(NEW, True), **CLOSE)
    assert model.log_marginal_likelihood() == pytest.approx(process.log_marginal_likelihood())


def test_tuning_weighs_the_errors():
    weights, gram = COUNTS + 0.5, NTK(3)(X)

    def error(kept, held, total):
        system = gram[np.ix_(kept, kept)] + np.diag(RIDGE * total / weights[kept])
        misses = gram[np.ix_(held, kept)] @ np.linalg.solve(system, Y[kept]) - Y[held]
        return weights[held] @ np.square(misses).mean(1)

    rows = np.arange(40)
    one_out = sum(error(rows[rows != i], [i], weights.sum()) for i in rows) / weights.sum()
    assert fitted(ridge=RIDGES, weights=weights).tuning_errors_[1] == pytest.approx(one_out)
    kept, held = train_test_split(rows, test_size=0.2, random_state=0)
    expected = error(kept, held, weights[kept].sum()) / weights[held].sum()
    for model in (
        fitted(ridge=RIDGES, weights=weights, tuning="validation"),
        KernelRidge(NTK(3), RIDGES).fit(X, Y, np.isin(rows, held), sample_weight=weights),
    ):
        assert model.tuning_errors_[1] == pytest.approx(expected)


def test_the_circle_solver_takes_a_mask_as_weights_and_no_others():
    kept = COUNTS > 0
    expected = KernelRidge(NTK(3), RIDGE).fit(X[kept], Y[kept]).predict(NEW)
    np.testing.assert_allclose(
        fitted(weights=kept, solver="circle").predict(NEW), expected, **CLOSE
    )
    with pytest.raises(ValueError, match="must have equal weights"):
        fitted(weights=COUNTS, solver="circle")


@pytest.mark.parametrize(
    ("solver", "weights"), [("dense", COUNTS), ("iterative", COUNTS), ("circle", np.ones(40))]
)
def test_a_training_time_is_that_of_gradient_descent(solver, weights):
    # A linear model whose features have the kernel as their Gram matrix.
    features = np.linalg.cholesky(NTK(3)(np.vstack([X, NEW])))

    def descend(time, steps):
        slopes = np.zeros((47, 2))
        for _ in range(steps):
            misses = (features[:40] @ slopes - Y) * (weights / weights.sum())[:, None]
            slopes -= time / steps * (features[:40].T @ misses + RIDGE * slopes)
        return features[40:] @ slopes

    model = fitted(weights=weights, solver=solver)
    start, early, late, end = model.predict(NEW, time=[0, 2, 30, np.inf])
    for found, time in (early, 2), (late, 30):
        # Extrapolating to steps of no length leaves an error of the order of 1 / steps^2.
        np.testing.assert_allclose(found, 2 * descend(time, 1000) - descend(time, 500), atol=1e-5)
    assert not start.any()
    np.testing.assert_allclose(end, model.predict(NEW), **CLOSE)
    np.testing.assert_allclose(model.predict(NEW, time=2), early, **CLOSE, strict=True)


def test_a_factorisation_from_inference_mode_serves_a_gradient_later():
    model, time = fitted(), torch.tensor(2.0, dtype=torch.float64, requires_grad=True)
    with torch.inference_mode():
        low, high = model.predict(NEW, time=[2 - 1e-5, 2 + 1e-5]).sum((1, 2))
    model.predict(torch.tensor(NEW), time=time).sum().backward()
    assert time.grad.item() == pytest.approx((high - low) / 2e-5)


def test_a_pickle_holds_no_factorisation():
    model = fitted()
    size, expected = len(pickle.dumps(model)), model.predict(NEW, True)
    saved = pickle.dumps(model)
    assert len(saved) < size + 8 * 40**2 / 4
    np.testing.assert_array_equal(pickle.loads(saved).predict(NEW, True), expected)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: fitted().predict(NEW, True, True), "at most one"),
        (lambda: fitted().predict(NEW, True, time=1), "at most one"),
        *((lambda t=t: fitted().predict(NEW, time=t), "time must") for t in (-1, np.nan, [], "1")),
        (lambda: fitted().log_marginal_likelihood(ridge=RIDGES), "one number"),
        (lambda: fitted(weights=COUNTS - 1), "no negative"),
        (lambda: fitted(weights=0 * COUNTS), "not zero"),
        (lambda: fitted(weights=COUNTS[1:]), r"shape \(40,\)"),
        (lambda: fitted(weights=np.nan * COUNTS), "NaN"),
        (lambda: fitted(weights=[1e9] + [1] * 39).predict(NEW, time=1), "like size"),
        (lambda: KernelRidge().fit(X, Y, COUNTS == 0, sample_weight=COUNTS), "some weight"),
    ],
)
def test_a_bad_request_is_named(action, message):
    with pytest.raises(ValueError, match=message):
        action()


def test_a_large_fit_on_the_circle_refuses_what_needs_a_factorisation():
    angles = np.linspace(0, 6, 17_000)
    model = KernelRidge(NTK(3)).fit(np.column_stack([np.cos(angles), np.sin(angles)]), angles)
    for action in model.log_marginal_likelihood, lambda: model.predict(NEW, time=1):
        with pytest.raises(ValueError, match="must have solver='dense'"):
            action()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_an_unfinished_solve_gives_no_variance():
    with pytest.raises(LinAlgError, match="must converge"):
        fitted(solver="iterative", max_iter=1).predict(NEW, return_std=True)


@pytest.mark.cuda
@pytest.mark.parametrize(
    ("solver", "weights"), [("dense", COUNTS), ("iterative", COUNTS), ("circle", COUNTS > 0)]
)
def test_cuda_agrees_with_the_cpu(solver, weights):
    def results(device):
        x, new = torch.tensor(X, device=device), torch.tensor(NEW, device=device).requires_grad_()
        model = KernelRidge(gaussian, 0.1, solver=solver, tol=1e-12)
        model.fit(x, Y, sample_weight=torch.tensor(weights, device=device))
        found = [*model.predict(new, True), model.predict(new, return_cov=True)[1]]
        found.append(model.predict(new, time=[1, 9]))
        assert all(part.device == x.device for part in found)
        found += torch.autograd.grad(sum(part.sum() for part in found), new)
        return [part.cpu() for part in found], model.log_marginal_likelihood()

    torch.testing.assert_close(results("cuda"), results("cpu"), **CLOSE)
