"""The plot of a learning curve."""

import numpy as np
from matplotlib.figure import Figure

from checks.tools.curve import Curve


def plot_curve(curve: Curve) -> Figure:
    """The predicted risk as a line, and the measured one with bars of two standard errors."""
    figure = Figure(figsize=(6.4, 4.4), layout="constrained")
    axes = figure.subplots()
    points = sorted(curve.points, key=lambda point: point.n)
    sizes = [point.n for point in points]
    axes.plot(sizes, [point.predicted for point in points], ".-", label="predicted")
    if curve.trials:
        bars = [2 * (point.standard_error or 0) for point in points]
        measured = np.array([point.measured for point in points])
        axes.errorbar(sizes, measured, bars, fmt="o", label=f"measured, mean of {curve.trials}")
    axes.set(xscale="log", xlabel="samples n", ylabel="mean squared error")
    if all(point.predicted > 0 for point in points):
        axes.set_yscale("log")
    title = (
        f"{curve.kernel} on {curve.target}\n{curve.domain}, dim {curve.dim}, noise {curve.noise:g}"
    )
    axes.set_title(title, parse_math=False, wrap=True)
    axes.legend()
    return figure
