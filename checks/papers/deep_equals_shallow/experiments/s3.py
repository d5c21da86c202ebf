"""Kernel ridge regression on S^3: seven kernels learn the indicator of a spherical cap."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from checks.sweeps import Cell, Experiment, Row, Settings, new_figure, saved_as
from numerics.curves.measured import sphere_sampler
from numerics.kernels import NNGP, NTK, AngleKernel, Laplace
from numerics.ridge import ridge_path

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RIDGES = (1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8)
LARGE_FLOOR, SMALL_FLOOR = 1e-4, 1e-8
RATE_FROM = 160  # slopes are fitted from this n on, where the cap holds about 15 points
_CAP = 0.7
_REPEATS = {
    "quick": dict.fromkeys((10, 40, 160, 320), 2),
    "paper": dict.fromkeys((10, 20, 40, 80, 160, 320, 640), 8) | {1250: 4, 2500: 3, 5000: 3},
}
# From here a block solve over all ridges is several times faster than an eigendecomposition.
_ITERATIVE_FROM = 2000

# (1 + u) k1(u), which the authors use for the two-layer kernel with no parity gap.
_BIASED_FEATURES = AngleKernel(lambda angle: (1 + angle.cos()) * NNGP(2).profile(angle))
# Each kernel with its divisor. Dividing a kernel is multiplying its ridge.
FAST_DECAY = {"(1+u) k1": (_BIASED_FEATURES, 1), "RF 3": (NNGP(3), 1), "RF 4": (NNGP(4), 1)}
SLOW_DECAY = {
    "NTK 2, bias": (NTK(2, bias=True), 2),
    "NTK 3": (NTK(3), 3),
    "NTK 4": (NTK(4), 4),
    "Laplace": (Laplace(), 1),
}


def cells(settings: Settings) -> list[Cell]:
    test_points = 1000 if settings.scale == "quick" else 10_000
    return [
        {"n": n, "repeat": repeat, "validation_points": n, "test_points": test_points}
        for n, repeats in _REPEATS[settings.scale].items()
        for repeat in range(repeats)
    ]


@saved_as("checks.experiments.protocols.s3.run")
def run(cell: Cell, seed: int, device: str) -> list[Row]:
    """Every kernel and ridge on the same draw of the data."""
    rng = np.random.default_rng(seed)
    sample = sphere_sampler(lambda x: (x[:, 0] >= _CAP).astype(float), dim=4)
    train, *held_out = (sample(cell[n], rng) for n in ("n", "validation_points", "test_points"))
    solver = "iterative" if cell["n"] >= _ITERATIVE_FROM else "dense"
    rows = []
    for name, (kernel, divisor) in (FAST_DECAY | SLOW_DECAY).items():
        path = ridge_path(kernel, *train, divisor * np.array(RIDGES), solver=solver, device=device)
        validation, test = (np.mean((path.predict(x) - y) ** 2, axis=1) for x, y in held_out)
        columns = {"ridge": RIDGES, "validation_error": validation, "test_error": test}
        results = pd.DataFrame({"kernel": name, **columns, "residual": path.residuals})
        rows += results.to_dict("records")
    return rows


def tuned(frame: pd.DataFrame, floor: float, on: str = "validation") -> pd.DataFrame:
    """Each run's test error, a column per kernel, at its best ridge of at least `floor`."""
    allowed = frame[frame["ridge"] >= floor]
    best = allowed.loc[allowed.groupby(["n", "repeat", "kernel"])[f"{on}_error"].idxmin()]
    return best.pivot(index=["n", "repeat"], columns="kernel", values="test_error")


def slopes(errors: pd.DataFrame) -> pd.Series:
    """For each kernel, the least-squares slope of log error in log n."""
    n = errors.index.get_level_values("n").to_numpy()
    fitted = np.polyfit(np.log(n[n >= RATE_FROM]), np.log(errors[n >= RATE_FROM]), 1)
    return pd.Series(fitted[0], index=errors.columns)


def tables(frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
    parts = []
    for floor in LARGE_FLOOR, SMALL_FLOOR:
        for on in "validation", "test":
            errors = tuned(frame, floor, on)
            last = errors.groupby("n").mean().iloc[-1]
            columns = {"slope": slopes(errors), "error_at_largest_n": last}
            parts.append(pd.DataFrame({"smallest_ridge": floor, "tuned_on": on, **columns}))
    return {"s3-rates": pd.concat(parts).reset_index()}


def draw(frame: pd.DataFrame) -> dict[str, "Figure"]:
    figure = new_figure(10, 7)
    panels = figure.subplots(2, 2, sharex=True, sharey=True)
    for row, on in zip(panels, ("validation", "test"), strict=True):
        for axes, floor in zip(row, (LARGE_FLOOR, SMALL_FLOOR), strict=True):
            for name, errors in tuned(frame, floor, on).groupby("n").mean().items():
                axes.loglog(errors, "--" if name in FAST_DECAY else "-", marker=".", label=name)
            title = f"ridge at least {floor:g}, tuned on {on} data"
            axes.set(title=title, xlabel="n", ylabel="test error")
            axes.grid(alpha=0.3)
            axes.label_outer()
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside right center")
    return {"s3": figure}


EXPERIMENT = Experiment("s3", cells, run, draw, tables=tables)
