"""The lazy limit: finite networks against the analytic NTK and its interpolant, as width grows."""

import math
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import scipy
import torch
from torch import Tensor

import numerics
from checks.sweeps import Cell, Experiment, Row, Settings, new_figure, saved_as
from numerics.kernels import NTK
from numerics.networks import RandomNetwork
from numerics.training.lazy import descend

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CURVE = ["part", "depth", "bias"]
_PARTS = {
    "kernel": "Tangent kernel,\nagainst the NTK",
    "centred": "Trained from zero output,\nagainst the NTK interpolant",
    "uncentred": "Trained from its random output,\nagainst the NTK interpolant",
}
# An odd number of points: on an even grid the bias-free depth-2 Gram matrix is singular.
_DESIGN = {"n": 7, "test_points": 32, "precision": "float64"}
_TIME_CONSTANTS = 10  # the slowest mode is left at e^-10, far below width^(-1/2)


def cells(settings: Settings) -> list[Cell]:
    quick = settings.scale == "quick"
    widths = (32, 128, 256) if quick else (64, 128, 256, 512, 1024, 4096, 16384)
    draws = {"kernel": 16 if quick else 64, "centred": 2 if quick else 8}
    draws["uncentred"] = draws["centred"]
    return [
        {"part": part, "depth": depth, "bias": bias, "width": width, "draws": draws[part]} | _DESIGN
        for part, depth, bias, width in product(_PARTS, (2, 4), (False, True), widths)
        if depth == 2 or (part != "uncentred" and width <= 1024)
    ]


@saved_as("checks.experiments.protocols.lazy.run")
def run(cell: Cell, seed: int, device: str) -> list[Row]:
    """Each draw's distance from the infinite-width limit, relative to the size of that limit."""
    kernel = NTK(cell["depth"], bias=cell["bias"])
    x, test = (_circle(cell[size], device) for size in ("n", "test_points"))
    y = x[:, 1] + 2 * x[:, 0] * x[:, 1]
    eigenvalues = torch.linalg.eigvalsh(kernel(x)).tolist()
    # Half the usual step: a narrow network's own kernel may be several times the limit's.
    step_size = 0.5 / eigenvalues[-1]
    steps = math.ceil(_TIME_CONSTANTS / (step_size * eigenvalues[0]))
    interpolant = numerics.KernelRidge(kernel, 0.0, solver="dense").fit(x, y).predict(test)

    def distance(network: RandomNetwork) -> float:
        if cell["part"] == "kernel":
            found, limit = network.tangent_gram(test), kernel(test)
        else:
            # Fitting y + f_0 and then subtracting f_0 trains f - f_0, which starts at zero.
            centred = cell["part"] == "centred"
            shift, test_shift = centred * network(x), centred * network(test)
            trained = descend(network, x, y + shift, step_size, steps)
            found, limit = trained(test) - test_shift, interpolant
        return float((found - limit).norm() / limit.norm())

    widths = [cell["width"]] * (cell["depth"] - 1)
    seeds = np.random.default_rng(seed).integers(2**63, size=int(cell["draws"])).tolist()
    networks = (RandomNetwork(2, widths, draw_seed, bias=cell["bias"]) for draw_seed in seeds)
    return [{"draw": draw, "distance": distance(network)} for draw, network in enumerate(networks)]


def _circle(points: int, device: str) -> Tensor:
    angles = torch.arange(points, dtype=torch.float64, device=device) * math.tau / points
    return torch.stack([angles.cos(), angles.sin()], dim=1)


def exponents(frame: pd.DataFrame) -> pd.DataFrame:
    """For each curve, the least-squares slope of log distance in log width, and its error."""

    def fit(rows: pd.DataFrame) -> pd.Series:
        line = scipy.stats.linregress(np.log(rows["width"]), np.log(rows["distance"]))
        return pd.Series({"exponent": line.slope, "standard_error": line.stderr})

    return frame.dropna(subset="distance").groupby(CURVE)[["width", "distance"]].apply(fit)


def draw(frame: pd.DataFrame) -> dict[str, "Figure"]:
    figure = new_figure(11, 4)
    panels = dict(zip(_PARTS, figure.subplots(1, len(_PARTS), sharey=True), strict=True))
    for (part, depth, bias), rows in frame.groupby(CURVE):
        label = f"depth {depth}, {'with' if bias else 'no'} bias"
        panels[part].loglog(rows.groupby("width")["distance"].median(), marker="o", label=label)
    widths = np.unique(frame["width"])
    for part, axes in panels.items():
        axes.loglog(widths, widths**-0.5, "k:", label="width$^{-1/2}$")
        axes.set_xscale("log", base=2)
        axes.set(title=_PARTS[part], xlabel="width")
        axes.grid(alpha=0.3)
    panels["kernel"].set_ylabel("relative distance (median draw)")
    figure.legend(*panels["kernel"].get_legend_handles_labels(), loc="outside right center")
    return {"lazy": figure}


EXPERIMENT = Experiment(
    "lazy",
    cells,
    run,
    draw,
    tables=lambda frame: {"lazy": exponents(frame).reset_index()},
)
