"""Figures of the kernel-against-network experiments: the median and the range of the runs."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from checks.papers.dichotomy.restarts import medians
from checks.sweeps import new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_STYLES = {"kernel": ("NTK ridge regression", "C0", "o"), "network": ("trained network", "C1", "s")}


def draw_learning_curves(
    frame: pd.DataFrame, target: Sequence[str], name: Callable[..., str], title: str
) -> "Figure":
    """Test error against n, in a panel for each target. `name` takes the target's settings."""
    targets = frame.groupby(list(target))
    figure = new_figure(1.5 + 2.9 * len(targets), 3.8)
    panels = figure.subplots(1, len(targets), sharey=True, squeeze=False)[0]
    for axes, (settings, rows) in zip(panels, targets, strict=True):
        for method, curve in medians(rows, ["n"]).reset_index().groupby("method"):
            label, colour, marker = _STYLES[str(method)]
            axes.loglog(curve["n"], curve["median"], marker=marker, color=colour, label=label)
            axes.fill_between(
                curve["n"], curve["lowest"], curve["highest"], color=colour, alpha=0.2
            )
        axes.set_title(name(*settings), fontsize="medium")
        axes.set_xlabel("training points n")
        axes.tick_params(axis="x", which="minor", labelbottom=False)
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("test mean squared error")
    panels[0].legend(loc="lower left")
    figure.suptitle(title)
    return figure


def plot_variants(axes: "Axes", frame: pd.DataFrame) -> None:
    """One line for each variant and method: the median test error and the range of the runs."""
    summary = medians(frame, ["variant"]).reset_index()
    for method, rows in summary.groupby("method"):
        label, colour, marker = _STYLES[str(method)]
        spread = [rows["median"] - rows["lowest"], rows["highest"] - rows["median"]]
        axes.errorbar(
            rows["median"], rows["variant"], xerr=spread, fmt=marker, color=colour, label=label
        )
    axes.set(xscale="log", xlabel="test mean squared error")
    axes.grid(alpha=0.3)


def draw_variants(frame: pd.DataFrame, problem: Sequence[str]) -> "Figure":
    """A panel of variants for each problem."""
    problems = frame.groupby(list(problem))
    variants = sorted(set(frame["variant"]))
    figure = new_figure(2.5 + 2.6 * len(problems), 4)
    panels = figure.subplots(1, len(problems), sharex=True, sharey=True, squeeze=False)[0]
    panels[0].yaxis.update_units(variants)
    panels[0].invert_yaxis()
    for axes, (values, rows) in zip(panels, problems, strict=True):
        plot_variants(axes, rows)
        title = ", ".join(f"{name} = {value}" for name, value in zip(problem, values, strict=True))
        axes.set_title(title, fontsize="medium")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure
