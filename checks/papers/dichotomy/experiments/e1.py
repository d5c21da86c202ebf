"""E1: the slope of the NTK's spectrum on an equispaced grid of the circle.

The Gram matrix is circulant, so an FFT gives its eigenvalues by frequency. Diagonalising it, as the
paper does, gives them by rank, in which each frequency appears twice.
"""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from checks.sweeps import Cell, Experiment, Row, Settings, new_figure, saved_as
from numerics.devices import computing_on
from numerics.kernels import Kernel
from numerics.papers.dichotomy.kernels.readings import reading
from numerics.spectra import grid_eigenvalues

if TYPE_CHECKING:
    from matplotlib.figure import Figure

POINTS = 5000
DEPTHS = (2, 3, 5, 10)
KERNELS = {"V": "no bias", "A": "with bias"}
ROUNDING = 1e-13  # of an eigenvalue of K/N, whose largest is below 10
_PLOTTED = 40


def window(points: int) -> np.ndarray:
    return np.arange(points // 40, points // 8 + 1)


def slope(eigenvalues: np.ndarray) -> float | None:
    """The least-squares slope of log eigenvalue in log index; None if one in the window is zero."""
    index = window(len(eigenvalues))
    if eigenvalues[index].min() < ROUNDING:
        return None
    return float(np.polyfit(np.log(index), np.log(eigenvalues[index]), 1)[0])


def by_rank(eigenvalues: np.ndarray) -> np.ndarray:
    """Largest first, so that ranks count from 0."""
    return np.sort(eigenvalues)[::-1]


def diagonalised(kernel: Kernel, points: int) -> np.ndarray:
    """The eigenvalues of K/N by rank, from the dense Gram matrix."""
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    gram = kernel(np.column_stack([np.cos(angles), np.sin(angles)]))
    return by_rank(np.linalg.eigvalsh(gram)) / points


def cells(settings: Settings) -> list[Cell]:
    sizes = {"fft": POINTS, "dense": POINTS if settings.scale == "paper" else 600}
    return [
        {"method": method, "reading": name, "depth": depth, "points": points}
        for method, points in sizes.items()
        for name in KERNELS
        for depth in DEPTHS
    ]


@saved_as("checks.experiments.protocols.e1.run")
def run(cell: Cell, seed: int, device: str) -> list[Row]:
    kernel, points = reading(cell["reading"], cell["depth"]), cell["points"]
    by_frequency = grid_eigenvalues(kernel, points)
    ranked = by_rank(by_frequency)
    if cell["method"] == "dense":
        with computing_on(device):
            dense = diagonalised(kernel, points)
        return [{"slope_by_rank": slope(dense), "gap_to_fft": float(abs(dense - ranked).max())}]
    slopes = {"slope_by_rank": slope(ranked), "slope_by_frequency": slope(by_frequency)}
    return [
        slopes | {"index": index, "by_rank": ranked[index], "by_frequency": by_frequency[index]}
        for index in np.unique(np.geomspace(1, points // 2, _PLOTTED).round().astype(int)).tolist()
    ]


def tables(frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
    settings = ["method", "reading", "depth", "points"]
    columns = [*settings, "slope_by_rank", "slope_by_frequency", "gap_to_fft"]
    return {"e1-slopes": frame.drop_duplicates(settings).reindex(columns=columns)}


def draw(frame: pd.DataFrame) -> dict[str, "Figure"]:
    figure = new_figure(10, 7)
    panels = figure.subplots(2, 2, sharex=True, sharey=True)
    spectra = frame[frame["method"] == "fft"]
    for row, (name, title) in zip(panels, KERNELS.items(), strict=True):
        for axes, axis in zip(row, ("rank", "frequency"), strict=True):
            for depth, curve in spectra[spectra["reading"] == name].groupby("depth"):
                fitted = curve[f"slope_by_{axis}"].iloc[0]
                label = "odd k are zero" if pd.isna(fitted) else f"slope {fitted:.3f}"
                shown = curve[curve[f"by_{axis}"] > ROUNDING]
                axes.loglog(
                    shown["index"], shown[f"by_{axis}"], ".-", label=f"D = {depth}: {label}"
                )
            axes.axvspan(*window(POINTS)[[0, -1]], color="0.9")
            axes.set(title=f"{title}, by {axis}", xlabel=axis, ylabel="eigenvalue of K/N")
            axes.legend()
            axes.label_outer()
    return {"e1": figure}


EXPERIMENT = Experiment("e1", cells, run, draw, tables=tables)
