import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from click.testing import CliRunner
from scipy.spatial.distance import cdist
from sklearn import clone
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.svm import SVC

from checks.cli.main import main
from checks.tools import kernel
from checks.tools.curve_data import data_curve
from checks.tools.spectrum_data import data_spectrum
from numerics import NTK, EmpiricalNTK, KernelRidge
from numerics.curves import data
from numerics.curves.held_out import computed_once, held_out_risk
from numerics.networks import mlp
from tests.benchmarks import bench_data

RNG = np.random.default_rng
X = RNG(0).standard_normal((240, 3))
Y = X[:, 0] + 0.5 * RNG(1).standard_normal(240)
GAUSSIAN = np.exp(-cdist(X, X, "sqeuclidean"))


@pytest.mark.parametrize(
    ("text", "gram"),
    [
        ("exp(-(x1-y1)**2 - (x_2-y_2)**2 - (x₃-y₃)²)", GAUSSIAN),
        ("exp(-c*dist**2/2)", GAUSSIAN),
        ("(c + dot)**3", (2 + X @ X.T) ** 3),
        ("x2*y2", np.outer(X[:, 1], X[:, 1])),
        ("ntk(2)", NTK(2)(X)),
        ("ntk(1)", X @ X.T),
        ("ntk(2) - ntk(3)", NTK(2)(X) - NTK(3)(X)),
        ("c*ntk(2)**2 + ntk(3)*exp(-dist**2) + 1", 2 * NTK(2)(X) ** 2 + NTK(3)(X) * GAUSSIAN + 1),
    ],
)
def test_a_formula_is_a_kernel_on_any_rows(text, gram):
    np.testing.assert_allclose(kernel(text, c=2)(X), gram, rtol=1e-10)


@pytest.mark.parametrize(
    "options",
    [{"weight_std": 2}, {"weight_std": 1.5, "bias_std": 0.3, "activation": "erf"}],
)
def test_with_fan_in_a_formula_is_the_network_of_the_same_options(options):
    text = f"ntk(3, {', '.join(f'{name}={value}' for name, value in options.items())})"
    expected = np.linalg.eigvalsh(mlp(3, **options).ntk(X) / 240)[:-4:-1]
    report = data_spectrum(text, X, top=3, fan_in=True)
    assert [item.value for item in report.eigenvalues] == pytest.approx(expected, rel=1e-10)
    assert not report.warnings
    assert ("--fan-in" in str(data_spectrum(text, X).warnings)) == ("activation" in options)


def test_a_formula_works_in_scikit_learn():
    text, signs = "ntk(2) + exp(-dist**2)", np.sign(Y)
    model, gram = SVC(kernel=kernel(text)).fit(X, signs), NTK(2)(X) + GAUSSIAN
    expected = SVC(kernel="precomputed").fit(gram, signs).decision_function(gram)
    assert model.decision_function(X) == pytest.approx(expected, abs=1e-2)  # its own tolerance
    process = pickle.loads(pickle.dumps(GaussianProcessRegressor(kernel(text), alpha=1)))
    means = clone(process).set_params(optimizer=None).fit(X, Y).predict(X)
    assert means == pytest.approx(gram @ np.linalg.solve(gram + np.eye(240), Y))


def test_a_formula_fits_and_keeps_its_own_parameters():
    fits = KernelRidge(kernel("exp(-dist**2)"), 0.01).fit(X, Y).predict(X)
    assert fits == pytest.approx(GAUSSIAN @ np.linalg.solve(GAUSSIAN + 2.4 * np.eye(240), Y))
    assert kernel("x1 + dot*u", x1=2, dot=3)([[1.0, 0]]) == pytest.approx(np.array([[5]]))


def test_importing_the_tools_loads_nothing_heavy():
    code = "import sys, checks.tools; sys.exit(bool({'torch', 'sympy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_objects_and_callables_have_the_spectrum_of_their_gram_matrix():
    net = mlp(3, "gelu", bias_std=0.2)
    empirical = EmpiricalNTK(net.sample(3, 16, seed=0))
    for given in (net.ntk, net.ntk * net.nngp + 1, empirical, lambda x, y: np.exp(-cdist(x, y))):
        report = data_spectrum(given, torch.tensor(X), top=4)
        expected = np.linalg.eigvalsh(given(X, X) / 240)[:-5:-1]
        assert [item.value for item in report.eigenvalues] == pytest.approx(expected)
        assert 0.2 < data_curve(given, X, Y, [100], trials=1).points[0].measured < 0.5


def test_rows_are_made_unit_only_when_asked():
    with pytest.raises(ValueError, match=r"row \d+ .* has norm .* --unit-rows"):
        data_spectrum("exp(u)", X)
    expected = np.linalg.eigvalsh(np.exp(1 - cdist(X, X, "cosine")) / 240)[-1]
    found = data_spectrum("exp(u)", X, unit_rows=True).eigenvalues[0].value
    assert found == pytest.approx(expected)


def test_least_squares_has_its_known_risk_inside_most_intervals():
    """On Gaussian rows it is the noise's variance times 1 + p/(n - p - 1)."""
    true, inside = 0.25 * (1 + 8 / 51), 0
    for seed in range(30):
        x = RNG([seed, 0]).standard_normal((150, 8))
        y = x[:, 0] + 0.5 * RNG([seed, 1]).standard_normal(150)
        (point,) = data_curve("dot", x, y, [60], ridge=1e-6, trials=5).points
        assert point.predicted == pytest.approx(point.measured, rel=0.25)
        assert point.high / point.low < 2.5
        inside += point.low < true < point.high
    assert inside >= 26  # a 95% interval does worse once in 60 times


@pytest.mark.parametrize("seed", range(3))
def test_predictions_on_generated_data_are_right_or_withheld(seed, monkeypatch):
    monkeypatch.setattr(bench_data, "COUNT", 250)
    rng = RNG(seed)
    kind, text, x, labels, _, ridges = bench_data.draw_design(rng)
    cells = list(bench_data.cells_of((kind, text, x, labels, 120, ridges), rng))
    printed = [cell for cell in cells if cell.predicted is not None]
    assert printed and not [str(cell) for cell in printed if cell.miss > 0.25]


def test_a_stored_matrix_gives_the_fits_of_the_kernel_itself():
    ours = kernel("exp(-dist)")
    stored, direct = (
        held_out_risk(*given, Y, 100, [1e-3, 1e-2], 3, RNG(0))
        for given in (computed_once(ours, X), (ours, X))
    )
    assert stored == pytest.approx(direct)


def test_hard_rows_are_not_counted_again_as_the_luck_of_a_fit():
    """With a huge ridge every fit is 0, so the mean loss is as sure as a mean of y^2."""
    (point,) = data_curve("dot", X, Y, [160], ridge=1e9, trials=30).points
    assert point.standard_error == pytest.approx(np.std(Y**2) / 240**0.5, rel=0.1)


def test_there_is_no_prediction_at_the_peak_or_where_one_row_decides():
    assert data_curve("dot", X, Y, [3], ridge=1e-9, trials=0).points[0].predicted is None
    rare = np.c_[X, np.arange(240) < 2]  # a fit that has one of two rows predicts the other
    curve = data_curve("1 + dot", rare * [1, 1, 1, 100], rare[:, 3], [120], ridge=0.1, trials=0)
    assert curve.points[0].predicted is None and "no prediction at n = 120" in curve.warnings[0]


def test_there_is_no_prediction_where_fits_often_miss_a_group():
    """A fit of 30 misses the last 20 rows one time in three, which makes the error near 0.014."""
    x = 1.0 * (np.arange(600) >= 580)[:, None]
    y = 1 + 0.05 * RNG(0).standard_normal(600)  # the formula alone sees only this noise, 0.0025
    curve = data_curve("exp(-9*dist)", x, y, [30], ridge=1e-7, trials=0)
    assert curve.points[0].predicted is None and "miss a small group" in curve.warnings[-1]


def test_a_choice_of_rows_stands_for_many(monkeypatch):
    monkeypatch.setattr(data, "MOST_ROWS", 600)
    x = RNG(3).standard_normal((4000, 2))
    curve = data_curve("dot", x, RNG(4).choice([-1, 1], 4000), [100, 700], ridge=1, trials=0)
    assert [point.predicted for point in curve.points] == [pytest.approx(1, rel=0.02), None]


def test_a_tuned_fit_never_sees_the_labels_that_test_it():
    noise = RNG(5).standard_normal(240)
    (point,) = data_curve("exp(-dist)", X, noise, [200], trials=8).points
    assert point.measured > 0.9 * np.mean(noise**2)
    again = data_curve("exp(-dist)", X, noise, [50, 200], trials=8).points[1]
    assert again == point


@pytest.mark.cuda
def test_cuda_gives_the_same_curve():
    cpu, gpu = (
        data_curve(
            "exp(-dist**2/8) + x1*y1", X, Y > 0, [150], classes=True, trials=2, device=device
        ).points[0]
        for device in ("cpu", "cuda")
    )
    assert cpu.predicted and vars(gpu) == pytest.approx(vars(cpu), rel=1e-6)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"sizes": 60}, "must be a list"),
        ({"ridge": "auto"}, "one number or"),
        ({"ridge": [1, 2]}, "one number or"),
        ({"kernel": "ntk(900, weight_std=3)"}, "overflows"),
        ({"unit_rows": True, "fan_in": True}, "not by both"),
    ],
)
def test_mistakes_in_python_name_their_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        data_curve(**{"kernel": "dot", "data": X, "label": Y} | settings)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(X, columns=["a", "b", "c"]).assign(y=Y, side=np.where(Y > 0, "up", "down"))
    table.to_csv("rows.csv", index=False)
    return lambda words: CliRunner().invoke(main, words.split())


def test_the_commands(run, tmp_path):
    result = run("spectrum dot --data rows.csv --label y --drop side --top 3 --json --plot s.png")
    document = json.loads(result.stdout)
    expected = np.linalg.eigvalsh(X.T @ X / 240)[::-1]
    assert [item["value"] for item in document["eigenvalues"]] == pytest.approx(expected)
    explained = 1 - np.linalg.lstsq(X, Y)[1][0] / (Y @ Y)
    assert document["eigenvalues"][2]["label_share_so_far"] == pytest.approx(explained)
    np.save("line.npy", RNG(0).random((300, 1)))
    assert "a fit, not a law" in run("spectrum min(x1,y1) --data line.npy --plot s.png").stdout

    curve = "curve ntk(3) --data rows.csv --label side --classes --columns a,b --trials 2"
    points = json.loads(run(f"{curve} --json --plot c.png").stdout)["points"]
    assert [point["n"] for point in points] == [12, 24, 48, 96, 192]
    assert points[-1]["low"] < points[-1]["measured"] < 0.4  # guessing gives 0.5
    # The best rule errs with chance atan(1/2)/pi, which 240 rows fix to 0.025.
    assert points[-1]["misclassified"] == pytest.approx(0.148, abs=0.075)
    assert "95% from" in run(f"{curve} --n 20").stdout
    assert {"s.png", "c.png"} <= {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("spectrum u --label y", "--label must be given with --data"),
        ("spectrum u --data rows.csv --dim 3", "--dim must not be given with --data"),
        ("spectrum x4*y4 --data rows.csv --columns a", "4 coordinates"),
        ("spectrum x0*y0 --data rows.csv --columns a", "count from x1"),
        ("spectrum x1*u --data rows.csv --columns a", "not in both"),
        ("spectrum exp(ntk(2))*dot --data rows.csv --columns a", "only be added"),
        ("spectrum x1-2*y1 --data rows.csv --columns a", "symmetric"),
        ("spectrum log(dist) --data rows.csv --columns a", "finite"),
        ("spectrum dot --data none.csv", "cannot read none.csv"),
        ("curve dot", "give --target, or --data"),
        ("curve dot --data rows.csv --drop side", "must have labels"),
        ("curve dot --data rows.csv --label y --noise 1", "--noise must not"),
        ("curve dot --data rows.csv --label y --drop side --n 231", "limit of 230"),
    ],
)
def test_mistakes_exit_2_with_the_cause(run, words, cause):
    result = run(words)
    assert result.exit_code == 2 and cause in result.stderr
