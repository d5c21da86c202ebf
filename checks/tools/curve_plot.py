"""The plot of a learning curve."""

import numpy as np
from matplotlib.figure import Figure

from checks.tools.curve import Curve
from checks.tools.curve_data import DataCurve


def plot_curve(curve: Curve | DataCurve) -> Figure:
    """The predicted risk as a line, and the measured one with bars of two standard errors."""
    figure = Figure(figsize=(6.4, 4.4), layout="constrained")
    axes = figure.subplots()
    points = sorted(curve.points, key=lambda point: point.n)
    sizes = [point.n for point in points]
    predicted = np.array([point.predicted for point in points], dtype=float)  # None leaves a gap
    measured = np.array([point.measured for point in points], dtype=float)
    label = "predicted" if np.isfinite(predicted).any() else "no prediction"
    axes.plot(sizes, predicted, ".-", label=label)
    if curve.trials:
        bars = [2 * (point.standard_error or 0) for point in points]
        axes.errorbar(sizes, measured, bars, fmt="o", label=f"measured, mean of {curve.trials}")
    axes.update_datalim([(size, 1) for size in sizes], updatey=False)
    axes.set(xscale="log", xlabel="samples n", ylabel="mean squared error")
    shown = np.r_[predicted, measured]
    if (shown > 0).any() and not (shown <= 0).any():
        axes.set_yscale("log")
    axes.set_title(curve.title, parse_math=False, wrap=True)
    axes.legend()
    return figure
