"""Ridge regression on sqrt(n) random ReLU features, from one hidden layer or from two."""

import math
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from checks.sweeps import Cell, Experiment, Row, Settings, new_figure, saved_as
from numerics.curves.measured import sphere_sampler
from numerics.networks import RandomNetwork

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SHALLOW, DEEP = "(m)", "(m, m)"
_DIM = 4
_RIDGES = 2.0 ** np.arange(-30, 4, 3)


def cells(settings: Settings) -> list[Cell]:
    quick = settings.scale == "quick"
    sizes = np.geomspace(10, 1000 if quick else 14_263, 4 if quick else 12).round()
    draws, test_points = (5, 1000) if quick else (20, 10_000)
    return [
        {"n": n, "draws": draws, "validation_points": n, "test_points": test_points}
        for n in map(int, sizes)
    ]


def _target(x: np.ndarray) -> np.ndarray:
    return np.exp(-((1 - x[:, 0]) ** 1.5)) + np.exp(-((1 + x[:, 0]) ** 1.5))


@saved_as("checks.experiments.protocols.random_features.run")
def run(cell: Cell, seed: int, device: str) -> list[Row]:
    """Each draw has its own data and weights; training and testing share the weights."""
    rng = np.random.default_rng(seed)
    sample, m = sphere_sampler(_target, _DIM), math.isqrt(cell["n"])
    architectures = {SHALLOW: [m], DEEP: [m, m], "(10, m)": [10, m], "(m, 10)": [m, 10]}
    rows = []
    for draw in range(cell["draws"]):
        samples = [sample(cell[size], rng) for size in ("n", "validation_points", "test_points")]
        data = [[torch.tensor(part, device=device) for part in pair] for pair in samples]
        for name, widths in architectures.items():
            network = RandomNetwork(_DIM, widths, int(rng.integers(2**63)))
            (features, y), *held_out = ((network.features(x), values) for x, values in data)
            weights = _ridge_weights(features, y)
            validation, test = (
                (weights @ f.T - v).square().mean(dim=1).cpu().numpy() for f, v in held_out
            )
            rows.append(
                {
                    "draw": draw,
                    "widths": name,
                    "ridge": _RIDGES[validation.argmin()],
                    "test_error": test[validation.argmin()],
                    "test_tuned_error": test.min(),
                }
            )
    return rows


def _ridge_weights(features: Tensor, y: Tensor) -> Tensor:
    """A row for each ridge, all from one SVD."""
    left, sizes, right = torch.linalg.svd(features, full_matrices=False)
    shifts = len(y) * y.new_tensor(_RIDGES)[:, None]
    return (y @ left * sizes / (sizes.square() + shifts)) @ right


def mean_errors(frame: pd.DataFrame, column: str = "test_error") -> pd.DataFrame:
    """The mean over draws, with a row for each n and a column for each architecture."""
    return frame.pivot_table(column, index="n", columns="widths")


def draw(frame: pd.DataFrame) -> dict[str, "Figure"]:
    figure = new_figure(10, 4)
    panels = figure.subplots(1, 2, sharey=True)
    tunings = {"test_error": "validation", "test_tuned_error": "test"}
    for axes, (column, data) in zip(panels, tunings.items(), strict=True):
        for name, errors in mean_errors(frame, column).items():
            axes.loglog(errors, marker=".", label=name)
        axes.set(title=f"ridge tuned on {data} data", xlabel="n")
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("mean test error")
    panels[0].legend(title=r"hidden widths, $m = \sqrt{n}$")
    return {"random-features": figure}


EXPERIMENT = Experiment(
    "random-features",
    cells,
    run,
    draw,
    tables=lambda frame: {"random-features-errors": mean_errors(frame).reset_index()},
)
