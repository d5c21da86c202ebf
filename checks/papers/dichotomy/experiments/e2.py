"""E2: the depth-4 NTK against a wide two-layer network on the smooth targets cos(k pi z)."""

from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

import numerics
from checks.papers.dichotomy.restart_figures import draw_learning_curves
from checks.papers.dichotomy.restarts import medians, restart_rows, restart_seeds
from checks.sweeps import Cell, Experiment, Row, Settings, saved_as
from numerics.papers.dichotomy.kernels.readings import reading
from numerics.training.full_batch import train
from numerics.training.optimisers import LBFGS, Adam
from numerics.training.two_layer import TwoLayerNetworks

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Sample = tuple[Tensor, Tensor]
PROBLEM = ("k", "n")
METHODS = ("kernel", "network")

_DATA = {"z_from": 0.0, "z_to": 2.0, "noise": 0.0, "test_points": 5000}
_DEFAULTS: dict[str, Cell] = {
    "kernel": {
        "reading": "A",
        "depth": 4,
        "ridges": "1e-6 1e-4 1e-2",
        "ridge_times_n": True,
        "precision": "float64",
    },
    "network": {
        "width": 2048,
        "epochs": 5000,
        "learning_rate": 3e-3,
        "weight_decay": 1e-5,
        "lbfgs_steps": 1000,
        "lbfgs_exhaustive": True,
        "restarts": 2,
        "validation_points": 1000,
        "precision": "float32",
    },
}


def runs(scale: str, method: str, k: int, n: int, **changes: Any) -> list[Cell]:
    """The three runs of one method at one frequency and sample size."""
    cell = {"k": k, "n": n, "method": method} | _DATA | _DEFAULTS[method]
    if scale == "quick" and method == "network":
        cell |= {"width": 128, "epochs": 400, "learning_rate": 3e-2, "lbfgs_steps": 60}
    return [cell | changes | {"run": run} for run in range(3)]


def cells(settings: Settings) -> list[Cell]:
    if settings.scale == "quick":
        grid = product((1, 3), (50, 200, 1000), METHODS)
    else:
        grid = product((1, 2, 3, 4, 5), (50, 100, 200, 500, 1000, 2000, 5000), METHODS)
    return [cell for k, n, method in grid for cell in runs(settings.scale, method, k, n)]


@saved_as("checks.experiments.protocols.e2.run")
def run(cell: Cell, seed: int, device: str) -> list[Row]:
    rng = np.random.default_rng(seed)
    dtype = getattr(torch, cell["precision"])

    def labelled(fractions: np.ndarray, noise: float) -> Sample:
        z = cell["z_from"] + (cell["z_to"] - cell["z_from"]) * fractions
        y = np.cos(cell["k"] * np.pi * z) + noise * rng.standard_normal(len(z))
        return torch.tensor(z[:, None]).to(device, dtype), torch.tensor(y).to(device, dtype)

    training = labelled(rng.random(int(cell["n"])), cell["noise"])
    test = labelled((np.arange(cell["test_points"]) + 0.5) / cell["test_points"], 0)
    if cell["method"] == "kernel":
        return [_fit_kernel(cell, training, test)]
    validation = labelled(rng.random(int(cell["validation_points"])), cell["noise"])
    networks = TwoLayerNetworks.initialised(
        1, cell["width"], restart_seeds(rng, cell["restarts"]), dtype=dtype, device=device
    )
    adam = Adam(cell["epochs"], cell["learning_rate"], cell["weight_decay"], cosine=True)
    train(networks, *training, adam)
    after_adam = networks.errors(*test).tolist()
    steps = train(networks, *training, LBFGS(cell["lbfgs_steps"], cell["lbfgs_exhaustive"]))
    rows = restart_rows(networks, {"training": training, "validation": validation, "test": test})
    return [
        row | {"test_error_after_adam": error, "lbfgs_steps_taken": taken}
        for row, error, taken in zip(rows, after_adam, steps, strict=True)
    ]


def _fit_kernel(cell: Cell, training: Sample, test: Sample) -> Row:
    """Pick the ridge on a fifth of the points, then refit on all of them."""

    def on_circle(z: Tensor) -> Tensor:
        return torch.cat([(torch.pi * z).cos(), (torch.pi * z).sin()], dim=1)

    divisor = 1 if cell["ridge_times_n"] else cell["n"]
    ridges = [float(ridge) / divisor for ridge in cell["ridges"].split()]
    model = numerics.KernelRidge(
        reading(cell["reading"], cell["depth"]), ridges, tuning="validation"
    )
    model.fit(on_circle(training[0]), training[1])
    error = (model.predict(on_circle(test[0])) - test[1]).square().mean().item()
    return {"test_error": error, "ridge_picked": model.ridge_ * divisor}


def learning_curves(frame: pd.DataFrame, title: str) -> "Figure":
    title = f"{title}: median and range of the runs"
    return draw_learning_curves(frame, ["k"], lambda k: f"k = {k}", title)


EXPERIMENT = Experiment(
    "e2",
    cells,
    run,
    draw=lambda frame: {"e2": learning_curves(frame, "cos(kπz) without noise")},
    tables=lambda frame: {"e2": medians(frame, PROBLEM).reset_index()},
    seeded_by=(*PROBLEM, "run"),
)
