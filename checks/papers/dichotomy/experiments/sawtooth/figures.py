"""The picture of the sawtooth, and the figure that the paper lacks: samples needed against L."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from checks.papers.dichotomy.experiments.sawtooth.regimes import REGIMES
from checks.papers.dichotomy.experiments.sawtooth.tables import ESTIMATORS, growth
from checks.sweeps import new_figure
from numerics.targets import sawtooth

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = {
    "noiseless": "#0072B2",
    "tuned": "#009E73",
    "bayes": "#D55E00",
    "paper-noise": "#CC79A7",
}
_MARKERS = {"ridge": "o", "validated": "x", "subfamily": "^", "class": "s"}


def draw(frame: pd.DataFrame) -> dict[str, "Figure"]:
    return {"samples-needed": samples_figure(frame), "target": target_figure()}


def target_figure() -> "Figure":
    figure = new_figure(7, 4.4)
    for depth, axes in enumerate(figure.subplots(4, sharex=True), start=1):
        corners = np.linspace(0, 1, 2**depth + 1)
        axes.plot(corners, sawtooth(corners, depth), color=_COLOURS["noiseless"])
        axes.set(ylabel=f"$g_{depth}$", yticks=[0, 1], xlim=(0, 1))
    figure.supxlabel("z")
    figure.suptitle("The sawtooth: each layer doubles the teeth")
    return figure


def samples_figure(frame: pd.DataFrame) -> "Figure":
    figure = new_figure(12, 6.6)
    measured, exact = figure.subplots(1, 2)
    finite = frame[frame.n < np.inf]
    _measured(measured, finite[finite.kind == "search"])
    _exact(exact, finite[finite.kind == "exact"])
    figure.suptitle(
        f"Samples needed to learn the depth-L sawtooth to a mean squared error of "
        f"{frame.error.max():g} (biased NTK of depth {frame.kernel_depth.max():.0f})"
    )
    return figure


def _measured(axes: "Axes", rows: pd.DataFrame) -> None:
    for estimator, marker in _MARKERS.items():
        for regime, colour in _COLOURS.items():
            line = rows[(rows.estimator == estimator) & (rows.regime == regime)].sort_values("L")
            if line.empty:
                continue
            network = estimator in ("subfamily", "class")
            label = (
                _label(regime, line)
                if estimator == "ridge"
                else f"{ESTIMATORS[estimator]}, {_label(regime).split(',')[0]}"
            )
            bounded = line.high < np.inf
            for row in line[~bounded].itertuples():
                axes.annotate(
                    "no interval", (row.L, row.n), (5, -9), textcoords="offset points", fontsize=7
                )
            axes.errorbar(
                line.L,
                line.n,
                [line.n - line.low.where(bounded), line.high.where(bounded) - line.n],
                marker=marker,
                markersize=5,
                color="black" if estimator == "validated" else colour,
                markerfacecolor="white" if network else colour,
                linestyle="--" if network else "-" if estimator == "ridge" else "none",
                linewidth=1.2,
                label=label,
            )
    _finish(axes, rows, "Random points, measured (95% intervals)")


def _exact(axes: "Axes", rows: pd.DataFrame) -> None:
    for regime, colour in _COLOURS.items():
        line = rows[rows.regime == regime].sort_values("L")
        if not line.empty:
            axes.plot(line.L, line.n, color=colour, label=_label(regime, line))
    depths = np.arange(1, rows.L.max() + 1)
    printed = 4.0**depths / (rows.kernel_depth.max() ** 2 * rows.error.max())
    axes.plot(
        depths,
        printed,
        "k--",
        linewidth=1.2,
        label=r"printed lower bound $4^L/(D\epsilon)^2$, with c = 1",
    )
    axes.plot(
        depths,
        144 * depths**4 / rows.error.max(),
        "k-.",
        linewidth=1.2,
        label=r"printed network side $144L^4/\epsilon^2$",
    )
    _finish(axes, rows, "Equispaced points, exact")


def _label(regime: str, line: pd.DataFrame | None = None) -> str:
    text = REGIMES[regime].label.replace("sigma^2", "σ²").replace("sigma", "σ")
    if line is None or len(line) < 4:
        return text
    factor, span = growth(line)
    return f"{text}: ×{factor.value:.2f} a layer (L = {span})"


def _finish(axes: "Axes", rows: pd.DataFrame, title: str) -> None:
    """Adds the two laws in dispute, each named where it leaves the frame."""
    deepest, top = rows.L.max(), 10 * rows.n.max()
    for base in 2, 4:
        end = min(deepest, np.log(top / 2) / np.log(base))
        axes.plot([0, end], [1, base**end], ":", color="grey")
        axes.annotate(
            f"${base}^L$",
            (end, base**end),
            xytext=(5, -3),
            textcoords="offset points",
            color="dimgrey",
        )
    axes.set(yscale="log", xlim=(0, deepest + 1.5), ylim=(1, top), title=title)
    axes.set(xlabel="depth L of the target", ylabel="samples n")
    axes.locator_params(axis="x", integer=True)
    axes.grid(alpha=0.25)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), fontsize=8.5, frameon=False)
