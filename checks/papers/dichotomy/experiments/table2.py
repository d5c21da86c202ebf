"""Table 2: six cells of the E3b grid, with the same settings, seeds and results."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from checks.papers.dichotomy.experiments import e3b
from checks.papers.dichotomy.restart_figures import plot_variants
from checks.papers.dichotomy.restarts import medians
from checks.sweeps import Cell, Settings, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def cells(settings: Settings) -> list[Cell]:
    chosen = e3b.TABLE_AT_SCALE[settings.scale]
    return [cell for cell in e3b.cells(settings) if (cell["d"], cell["k"], cell["n"]) in chosen]


def draw(frame: pd.DataFrame) -> dict[str, "Figure"]:
    figure = new_figure(7, 3.8)
    axes = figure.subplots()
    names = [f"d = {row.d}, k = {row.k}, n = {row.n:>5}" for row in frame.itertuples()]
    plot_variants(axes, frame.assign(variant=names))
    axes.set_title("Table 2: median and range of the runs")
    figure.legend(loc="outside lower center", ncols=2)
    return {"table2": figure}


def tables(frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """One row a cell, with the gap as the paper defines it: the ratio of the two medians."""
    wide = medians(frame, e3b.PROBLEM).unstack("method")
    wide.columns = [f"{method}_{statistic}" for statistic, method in wide.columns]
    wide = wide.reindex(columns=sorted({*wide.columns, "kernel_median", "network_median"}))
    wide["orders_of_magnitude"] = np.log10(wide["kernel_median"] / wide["network_median"])
    return {"2": wide.reset_index()}


EXPERIMENT = replace(e3b.EXPERIMENT, name="table2", cells=cells, draw=draw, tables=tables)
