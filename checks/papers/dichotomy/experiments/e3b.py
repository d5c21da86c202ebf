"""E3b: the depth-4 NTK against a trained two-layer network on sparse parities."""

from itertools import product
from math import comb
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
from numerics.targets import Parity
from numerics.training.full_batch import train
from numerics.training.optimisers import Adam
from numerics.training.two_layer import TwoLayerNetworks

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PROBLEM = ("d", "k", "n")
TABLE_2 = (
    (30, 3, 2000),
    (30, 3, 5000),
    (30, 4, 5000),
    (30, 4, 10000),
    (50, 3, 5000),
    (50, 4, 5000),
)
TABLE_AT_SCALE = {"paper": TABLE_2, "quick": ((10, 3, 200), (14, 3, 600), (14, 4, 600))}

_DEFAULTS: dict[str, Cell] = {
    "kernel": {"reading": "A", "depth": 4, "ridge": 1e-4, "ridge_times_n": True},
    "network": {
        "width": 512,
        "epochs": 3000,
        "learning_rate": 1e-2,
        "weight_decay": 1e-5,
        "decoupled": False,
        "unit_inputs": False,
        "restarts": 3,
        "validation_points": 1000,
    },
}
_PRECISIONS = {"kernel": "float64", "network": "float32"}


def runs(scale: str, method: str, problem: tuple[int, int, int], **changes: Any) -> list[Cell]:
    """The three runs of one method on the problem (d, k, n)."""
    cell = dict(zip(PROBLEM, problem, strict=True)) | {"method": method, "test_points": 5000}
    cell |= _DEFAULTS[method] | {"precision": _PRECISIONS[method]}
    if scale == "quick" and method == "network":
        cell |= {"width": 64, "epochs": 400}
    return [cell | changes | {"run": run} for run in range(3)]


def cells(settings: Settings) -> list[Cell]:
    if settings.scale == "quick":
        grid = product((10, 14), (3, 4), (50, 200, 600))
    else:
        grid = product((30, 50), (3, 4), (200, 500, 1000, 2000, 5000, 10000))
    return [
        cell
        for problem, method in product(grid, _DEFAULTS)
        # The paper solves the kernel at n = 10,000 for one parity only.
        if method == "network" or problem[2] <= 5000 or problem in TABLE_2
        for cell in runs(settings.scale, method, problem)
    ]


@saved_as("checks.experiments.protocols.e3b.run")
def run(cell: Cell, seed: int, device: str) -> list[Row]:
    rng = np.random.default_rng(seed)

    def sample(size: int, on_sphere: bool) -> tuple[Tensor, Tensor]:
        signs = torch.as_tensor(rng.choice([-1.0, 1.0], (size, cell["d"])))
        signs = signs.to(device, getattr(torch, cell["precision"]))
        return signs / cell["d"] ** 0.5 if on_sphere else signs, Parity(cell["k"])(signs)

    on_sphere = cell["method"] == "kernel" or cell["unit_inputs"]
    x, y = sample(cell["n"], on_sphere)
    test_x, test_y = sample(cell["test_points"], on_sphere)
    if cell["method"] == "kernel":
        ridge = cell["ridge"] if cell["ridge_times_n"] else cell["ridge"] / cell["n"]
        model = numerics.KernelRidge(reading(cell["reading"], cell["depth"]), ridge, solver="dense")
        return [{"test_error": (model.fit(x, y).predict(test_x) - test_y).square().mean().item()}]

    validation = sample(cell["validation_points"], on_sphere)
    networks = TwoLayerNetworks.initialised(
        cell["d"], cell["width"], restart_seeds(rng, cell["restarts"]), dtype=x.dtype, device=device
    )
    adam = Adam(cell["epochs"], cell["learning_rate"], cell["weight_decay"], cell["decoupled"])
    train(networks, x, y, adam)
    samples = {"training": (x, y), "validation": validation, "test": (test_x, test_y)}
    return restart_rows(networks, samples)


def draw(frame: pd.DataFrame) -> dict[str, "Figure"]:
    def name(d: int, k: int) -> str:
        return f"d = {d}, k = {k}: C(d, k) = {comb(d, k):,}"

    title = "Sparse parity: median and range of the runs; predicting 0 scores 1"
    return {"e3b": draw_learning_curves(frame, ["d", "k"], name, title)}


EXPERIMENT = Experiment(
    "e3b",
    cells,
    run,
    draw,
    tables=lambda frame: {"e3b": medians(frame, PROBLEM).reset_index()},
    seeded_by=(*PROBLEM, "run"),
)
