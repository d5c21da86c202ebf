import pickle

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.utils.estimator_checks import parametrize_with_checks

from numerics import NTK, KernelRidge, Laplace
from numerics.kernels import AngleKernel
from numerics.ridge import ridge_path

RIDGES = [10, 1e-2, 1e-8]


def sample(n, dim=3):
    rng = np.random.default_rng(n)
    x = rng.standard_normal((n, dim))
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    return x, x[:, 0] + 0.5 * rng.standard_normal(n)


def by_numpy(kernel, ridge, x, y, new):
    return kernel(new, x) @ np.linalg.solve(kernel(x) + len(x) * ridge * np.eye(len(x)), y)


@parametrize_with_checks([KernelRidge()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_grid_search_over_a_pipeline_reaches_the_kernels_parameters():
    x, y = sample(60)
    pipeline = make_pipeline(Normalizer(), KernelRidge(Laplace()))
    grid = {"kernelridge__kernel__c": [1, 500], "kernelridge__ridge": [1e-2, 100]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(7 * x, y)
    assert search.best_params_ == {"kernelridge__kernel__c": 1, "kernelridge__ridge": 1e-2}
    np.testing.assert_allclose(search.predict(x), by_numpy(Laplace(1), 1e-2, x, y, x), atol=1e-10)


def test_validation_data_pick_the_ridge_and_are_not_fitted():
    (x, y), (held, held_y) = sample(60), sample(50)
    model = KernelRidge(NTK(3), RIDGES).fit(x, y, validation=(held, held_y))
    predictions = np.array([by_numpy(NTK(3), ridge, x, y, held) for ridge in RIDGES])
    np.testing.assert_allclose(model.tuning_errors_, ((predictions - held_y) ** 2).mean(1))
    assert model.ridge_ == 1e-2
    np.testing.assert_allclose(model.predict(held), predictions[1], atol=1e-10)


@pytest.mark.parametrize(("dim", "tuning"), [(3, "validation"), (2, "auto")])
def test_holding_rows_out_picks_the_ridge_and_then_refits_on_all(dim, tuning):
    x, y = sample(340, dim)
    model = KernelRidge(NTK(3), RIDGES, tuning=tuning, random_state=5).fit(x, y)
    kept, held, kept_y, held_y = train_test_split(x, y, test_size=0.2, random_state=5)
    misses = np.array([by_numpy(NTK(3), ridge, kept, kept_y, held) - held_y for ridge in RIDGES])
    np.testing.assert_allclose(model.tuning_errors_, (misses**2).mean(1), rtol=1e-7)
    np.testing.assert_allclose(model.predict(x), by_numpy(NTK(3), 1e-2, x, y, x), atol=1e-9)


def test_leave_one_out_on_the_circle_is_dense():
    model = KernelRidge(NTK(3), RIDGES, tuning="leave-one-out").fit(*sample(300, 2))
    assert (model.solver_, model.ridge_) == ("eigendecomposition", 1e-2)


@pytest.mark.parametrize("convert", [list, pd.DataFrame, np.asfortranarray, torch.tensor])
def test_any_container_gives_the_same_predictions(convert):
    x, y = sample(20)
    predictions = KernelRidge(NTK(3), 1e-3).fit(convert(x), list(y)).predict(convert(x))
    assert isinstance(predictions, torch.Tensor if convert is torch.tensor else np.ndarray)
    np.testing.assert_allclose(predictions, by_numpy(NTK(3), 1e-3, x, y, x), atol=1e-11)


@pytest.mark.parametrize("solver", ["dense", "circle", "iterative"])
def test_a_fit_survives_pickling_and_later_changes_to_its_inputs(solver):
    x, y = sample(30, 2)
    new, kernel = x.copy(), NTK(3)
    expected = by_numpy(kernel, 1e-3, x, y, new)
    model = KernelRidge(kernel, 1e-3, solver=solver).fit(x, y)
    x[:], y[:] = 0, 0
    kernel.set_params(depth=9)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(model)).predict(new), expected, atol=1e-7)


@pytest.mark.parametrize(
    ("solver", "ridge", "needs"),
    [
        ("dense", 1e-3, "dense .*40.0 GB"),  # K and its factor
        ("dense", [1e-3, 1], "eigendecomposition .*80.0 GB"),
        ("auto", 1e-3, "iterative .*12.5 GB"),
    ],
)
def test_too_large_a_problem_is_refused_before_the_kernel_is_called(solver, ridge, needs):
    model = KernelRidge(pytest.fail, ridge, solver=solver, max_memory=5e6)
    with pytest.raises(MemoryError, match=f"{needs}.* 5.0 MB .*max_memory"):
        model.fit(np.ones((50_000, 3)), np.ones(50_000))


def test_free_memory_is_the_limit_by_default(monkeypatch):
    monkeypatch.setattr("numerics.memory.available_memory", lambda device: 200_000)
    with pytest.raises(MemoryError, match=r"circle .*0\.3 MB.* 0\.2 MB "):
        KernelRidge(NTK(3)).fit(*sample(1000, 2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"ridge": bad}, "ridge must be") for bad in (-1, np.nan, [], "tuned", [[1]], None)),
        ({"ridge": 1e308}, "ridge must be finite"),
        ({"kernel": "ntk"}, "kernel must be"),
        ({"kernel": NTK}, "kernel must be"),
        ({"solver": "cg"}, "auto, dense, circle, iterative"),
        ({"tuning": "loo"}, "leave-one-out"),
        (
            {"ridge": RIDGES, "tuning": "leave-one-out", "solver": "iterative"},
            "must use solver='dense'",
        ),
        ({"tol": 0}, "tol must be"),
        ({"max_iter": 0}, "max_iter must be"),
        ({"max_memory": "2GB"}, "in bytes"),
        ({"device": "gpu"}, "cpu, cuda or cuda:N"),
        ({"device": "cuda:99"}, "CUDA"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        KernelRidge(**options).fit(*sample(10))


def test_data_that_do_not_fit_together_are_refused():
    x, y = sample(10)
    with pytest.raises(ValueError, match=r"validation y has shape \(10, 1\)"):
        KernelRidge(ridge=RIDGES).fit(x, y, validation=(x, y[:, None]))
    with pytest.raises(ValueError, match="uses none"):
        KernelRidge(tuning="leave-one-out").fit(x, y, validation=(x, y))
    with pytest.raises(ValueError, match="10 rows, not 9"):
        ridge_path(NTK(2), x, y[1:], RIDGES)
    with pytest.raises(ValueError, match="3 columns, not 2"):
        ridge_path(NTK(2), x, y, RIDGES).predict(x[:, :2])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda x, y: (np.ma.masked_greater(x, 0.5), y), "masked"),
        (lambda x, y: (x, np.ma.masked_greater(y, 0.5)), "masked"),
        (lambda x, y: (x, np.array(["NaT"] + ["2020-01-01"] * 9, "M8[D]")), "missing dates"),
        (lambda x, y: (pd.DataFrame({"t": pd.to_timedelta([None, *range(9)])}), y), "missing"),
        (lambda x, y: (x, np.column_stack([y, 1e-200 * y])), "rescale y"),
        (lambda x, y: (x, 1e200 * y), "rescale y"),
    ],
)
def test_data_that_would_be_misread_are_refused_and_the_last_fit_is_gone(spoil, message):
    model = KernelRidge().fit(*sample(10))
    with pytest.raises(ValueError, match=message):
        model.fit(*spoil(*sample(10)))
    with pytest.raises(NotFittedError):
        model.predict(sample(10)[0])


def test_bfloat16_rows_are_read_exactly():
    x, y = sample(20)
    rows = torch.tensor(x).bfloat16()
    x = rows.double().numpy()
    found = KernelRidge(NTK(3), 1e-3).fit(rows, y).predict(rows)
    np.testing.assert_allclose(found, by_numpy(NTK(3), 1e-3, x, y, x), atol=1e-11)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
@pytest.mark.parametrize("ridge", [1e-2, [10, 1e-2]])
def test_one_huge_row_does_not_drown_the_others(ridge, device):
    x, y = sample(30)
    x[0] *= 1e9
    model = KernelRidge(NTK(3), ridge, device=device).fit(x, y)
    # The same system with that row scaled back, where its label and its ridge shrink instead.
    unit, weights = x / np.linalg.norm(x, axis=1, keepdims=True), np.r_[1e-9, np.ones(29)]

    def fit(rows):
        system = NTK(3)(unit[rows]) + 0.3 * np.diag(weights[rows] ** 2)
        return NTK(3)(unit, unit[rows]) @ np.linalg.solve(system, (weights * y)[rows])

    if np.ndim(ridge) == 0:
        np.testing.assert_allclose(model.predict(unit), fit(np.arange(30)), atol=1e-10)
    else:
        misses = [fit(np.arange(30) != i)[i] / weights[i] - y[i] for i in range(30)]
        assert model.tuning_errors_[1] == pytest.approx(np.mean(np.square(misses)))


def test_a_huge_row_in_a_singular_system_is_refused():
    x, y = sample(30)
    x[0], x[1] = 1e9 * x[0], x[2]
    with pytest.raises(ValueError, match="at row 0 is over"):
        KernelRidge(NTK(3), 0).fit(x, y)


@pytest.mark.parametrize("end", [0, np.pi])
def test_a_spike_at_one_angle_is_not_lost_on_the_circle(end):
    x, y = sample(150, 2)
    x, y = np.vstack([x, -x]), np.r_[y, -y]
    kernel = AngleKernel(lambda angle: (-angle).exp() + 0.1 * (angle == end))
    found = KernelRidge(kernel, 1e-3).fit(x, y).predict(x)
    np.testing.assert_allclose(found, by_numpy(kernel, 1e-3, x, y, x), atol=1e-10)


@pytest.mark.parametrize("solver", ["circle", "iterative"])
def test_a_system_that_was_nowhere_near_solved_gives_no_numbers(solver):
    x = sample(300, 2)[0]
    y = 4 * x[:, 0] ** 3 - 3 * x[:, 0]  # cos(3 theta), where the eigenvalue is about -0.07
    kernel = AngleKernel(lambda angle: (-angle).exp() - 0.2 * (3 * angle).cos())
    with pytest.raises(np.linalg.LinAlgError, match="indefinite"):
        KernelRidge(kernel, 1e-5, solver=solver).fit(x, y)
    with pytest.warns(ConvergenceWarning):
        path = ridge_path(kernel, x, y, [1e-5, 1], solver=solver)
        model = KernelRidge(kernel, [1e-5, 1], solver=solver).fit(x, y, validation=(x, y))
    assert np.isnan(path.predict(x)[0]).all() and np.isnan(path.coefficients[0]).all()
    np.testing.assert_allclose(model.predict(x), by_numpy(kernel, 1, x, y, x), atol=1e-7)


@pytest.mark.cuda
@pytest.mark.parametrize("ridge", [1e-3, RIDGES[:2]])
@pytest.mark.parametrize("solver", ["dense", "circle", "iterative"])
def test_cuda_agrees_with_the_cpu(solver, ridge):
    x, y = map(torch.tensor, sample(200, 2))
    model = KernelRidge(NTK(3), ridge, solver=solver, tol=1e-12)
    expected = model.fit(x, y).predict(x)
    predictions = model.fit(x.cuda(), y.cuda()).predict(x.cuda())
    assert predictions.is_cuda
    torch.testing.assert_close(predictions.cpu(), expected, rtol=0, atol=1e-8)
