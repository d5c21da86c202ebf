"""The plot of a learning curve."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from checks.tools.curve import Curve, Point
from checks.tools.curve_data import DataCurve, DataPoint


def _bars(point: Point) -> tuple[float, float]:
    if isinstance(point, DataPoint) and point.measured and point.low and point.high:
        return point.measured - point.low, point.high - point.measured
    return (2 * (point.standard_error or 0),) * 2


def plot_curve(curve: Curve | DataCurve) -> Figure:
    """The predicted risk as a line, and the measured with its interval or two standard errors."""
    figure = Figure(figsize=(6.4, 4.4), layout="constrained")
    axes = figure.subplots()
    points = sorted(curve.points, key=lambda point: point.n)
    sizes = [point.n for point in points]
    predicted = np.array([point.predicted for point in points], dtype=float)  # None leaves a gap
    measured = np.array([point.measured for point in points], dtype=float)
    label = "predicted" if np.isfinite(predicted).any() else "no prediction"
    axes.plot(sizes, predicted, ".-", label=label)
    if curve.trials:
        bars, label = np.transpose(list(map(_bars, points))), f"measured, mean of {curve.trials}"
        axes.errorbar(sizes, measured, bars, fmt="o", fillstyle="none", label=label)
    axes.update_datalim([(size, 1) for size in sizes], updatey=False)
    axes.set(xscale="log", xlabel="samples n", ylabel="mean squared error")
    if sizes[-1] > 3 * sizes[0]:  # the labels of all the minor ticks would run together
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.xaxis.set_major_locator(
            LogLocator(subs=(1, 2, 5) if sizes[-1] < 100 * sizes[0] else (1,))
        )
        axes.xaxis.set_major_formatter("{x:,.0f}")
    shown = np.r_[predicted, measured]
    if (shown > 0).any() and not (shown <= 0).any():
        axes.set_yscale("log")
    axes.set_title(curve.title, parse_math=False, wrap=True)
    axes.legend()
    return figure
