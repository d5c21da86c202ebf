"""E3a: deep networks trained on the sawtooth, from random weights and from the exact solution."""

from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import torch

from checks.sweeps import Cell, Experiment, Row, Settings, new_figure, saved_as
from numerics.targets import sawtooth
from numerics.training.deep import error, exact_sawtooth, mlp, train_deep
from numerics.training.optimisers import LBFGS, Adam

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DATA = {"n": 2000, "test_points": 5000, "precision": "float32"}
_NETWORK = {"layers_per_L": 2, "width": 64, "activation": "relu"}
_NETWORK |= {"start": "random", "residual": False, "layer_norm": False}
_ADAM = {
    "optimiser": "Adam",
    "steps": 3000,
    "batch": 256,
    "learning_rate": 3e-3,
    "weight_decay": 0.0,
}
_LBFGS = {"optimiser": "L-BFGS", "steps": 500, "batch": 2000}
_WIDE = _ADAM | {"width": 256, "steps": 2000, "batch": 128, "learning_rate": 1e-3}
_NARROW = {"layers_per_L": 1, "width": 2}
_FAMILIES: dict[str, Cell] = {
    "MLP, depth L, width 2": _ADAM | _NARROW,
    "MLP, depth L": _ADAM | {"layers_per_L": 1},
    "MLP, depth L, L-BFGS": _LBFGS | {"layers_per_L": 1},
    "MLP": _ADAM,
    "MLP, width 256": _WIDE,
    "MLP, GELU": _ADAM | {"activation": "gelu"},
    "ResMLP": _ADAM | {"residual": True},
    "ResMLP, width 256": _WIDE | {"residual": True},
    "ResMLP, LayerNorm": _ADAM | {"residual": True, "layer_norm": True},
    "ResMLP, LayerNorm, GELU": _ADAM | {"residual": True, "layer_norm": True, "activation": "gelu"},
}
# The exact network's gradient is zero to the last bit, so only weight decay can start it moving.
_FULL_BATCH = _ADAM | {"steps": 1000, "batch": 2000}
_EXACT_STARTS: dict[str, Cell] = {
    f"Adam, step {size:g}": _FULL_BATCH | {"learning_rate": size, "weight_decay": 1e-5}
    for size in (1e-2, 1e-3, 1e-4, 1e-5)
} | {"Adam, step 0.01, no decay": _FULL_BATCH | {"learning_rate": 1e-2}, "L-BFGS": _LBFGS}


def cells(settings: Settings) -> list[Cell]:
    quick = settings.scale == "quick"
    configurations: list[Cell] = [
        _NETWORK | changes | {"family": family, "run": 0} for family, changes in _FAMILIES.items()
    ] + [
        _NETWORK | _NARROW | changes | {"start": "exact", "family": family, "run": run}
        for (family, changes), run in product(_EXACT_STARTS.items(), range(1 if quick else 3))
    ]
    if quick:
        configurations = [cell | {"steps": cell["steps"] // 20} for cell in configurations]
    depths = (2, 5) if quick else range(2, 9)
    return [{"L": depth} | _DATA | cell for depth, cell in product(depths, configurations)]


@saved_as("checks.experiments.protocols.e3a.run")
def run(cell: Cell, seed: int, device: str) -> list[Row]:
    rng = np.random.default_rng(seed)
    z = torch.tensor(rng.random(cell["n"]), dtype=torch.float32, device=device)
    grid = (torch.arange(cell["test_points"], device=device) + 0.5) / cell["test_points"]
    training, test = ((points, sawtooth(points, cell["L"])) for points in (z, grid))
    weights_seed, batch_seed = rng.integers(2**63, size=2).tolist()
    if cell["start"] == "exact":
        network = exact_sawtooth(cell["L"])
    else:
        options = {name: cell[name] for name in ("activation", "residual", "layer_norm")}
        network = mlp(cell["layers_per_L"] * cell["L"], cell["width"], weights_seed, **options)
    warmup = cell["steps"] // 10
    optimiser = (
        Adam(cell["steps"], cell["learning_rate"], cell["weight_decay"], cosine=True, warmup=warmup)
        if cell["optimiser"] == "Adam"
        else LBFGS(cell["steps"])
    )
    initial_error = error(network.to(device), *test).item()
    batch = cell["batch"] if cell["batch"] < cell["n"] else None
    steps = train_deep(network, *training, optimiser, batch=batch, seed=batch_seed)
    return [
        {
            "initial_error": initial_error,
            "training_error": error(network, *training).item(),
            "test_error": error(network, *test).item(),
            "steps_taken": steps,
        }
    ]


def errors(frame: pd.DataFrame) -> pd.DataFrame:
    """The median test error, indexed by start and family, with a column for each L."""
    return frame.pivot_table("test_error", ["start", "family"], "L", aggfunc="median")


def draw(frame: pd.DataFrame) -> dict[str, "Figure"]:
    figure = new_figure(11, 5.4)
    panels = dict(zip(("random", "exact"), figure.subplots(1, 2), strict=True))
    for (start, family), curve in errors(frame).iterrows():
        panels[start].plot(curve, marker="o", label=family)
    panels["random"].set(yscale="log", title="From random weights (depth 2L, width 64 by default)")
    panels["exact"].set_yscale("symlog", linthresh=1e-14)
    panels["exact"].set(title="From the exact width-2 network (median run)", ylim=(-5e-15, 1))
    for axes in panels.values():
        axes.axhline(1 / 12, color="black", linestyle=":", label="best constant, 1/12")
        axes.set(xlabel="sawtooth depth L", ylabel="test mean squared error")
        axes.set_xticks(sorted(set(frame["L"])))
        axes.legend(fontsize="small", ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.15))
        axes.grid(alpha=0.3)
    return {"e3a": figure}


EXPERIMENT = Experiment(
    "e3a",
    cells,
    run,
    draw,
    tables=lambda frame: {"e3a": errors(frame).reset_index()},
    seeded_by=("L", "run"),
)
