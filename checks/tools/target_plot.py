"""A target's report as one figure: the function, its spectrum, and the predicted learning curve."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from checks.tools.target_report import TargetReport
from numerics.targets import CircleTarget

_MOST_PERIODS = 16  # more than this would fill the panel with ink
_MOST_DOTS = 3000


def _draw_function(axes: Axes, target: CircleTarget, frequency: int) -> None:
    share = min(1, _MOST_PERIODS / frequency)
    theta = np.linspace(0, 2 * np.pi * share, 4096, endpoint=False)
    with np.errstate(all="ignore"):  # a formula may be undefined at single points
        axes.plot(theta, target(theta), linewidth=1)
    title = "The target" if share == 1 else f"The target's first {_MOST_PERIODS} periods"
    axes.set(title=title, xlabel=r"$\theta$")


def _draw_spectrum(axes: Axes, target: CircleTarget, frequency: int) -> None:
    axes.set(title="Its Fourier spectrum", xlabel="frequency $k$", ylabel="$|c_k|$")
    k = target.frequencies[1:]
    if not len(k):
        return
    sizes = abs(target.coefficients(k))
    # The largest of each narrow band, so that thinning hides no peak.
    strongest = np.argsort(-sizes)
    bands = np.floor(_MOST_DOTS * np.log(k[strongest]) / np.log(k[-1] + 1))
    shown = strongest[np.unique(bands, return_index=True)[1]]
    axes.loglog(k[shown], sizes[shown], ".", markersize=3)
    peak = abs(target.coefficients(frequency))
    axes.plot(frequency, peak, "o", color="C3", fillstyle="none", label=f"$k^*$ = {frequency:,}")
    if target.trusted_up_to is not None and target.trusted_up_to < k[-1]:
        axes.axvspan(target.trusted_up_to, k[-1], color="0.88", label="past the samples' reach")
    axes.legend(loc="lower left")


def _draw_degrees(axes: Axes, report: TargetReport) -> None:
    degrees = [harmonic.frequency for harmonic in report.spectrum]
    axes.bar(degrees, [harmonic.share for harmonic in report.spectrum], width=0.6)
    axes.set(title="Its strongest degrees", xlabel="degree", ylabel="share of the variance")
    axes.set(xticks=degrees, xlim=(0, max(degrees, default=0) + 1))


def _draw_curve(axes: Axes, report: TargetReport) -> None:
    goal = report.prediction
    reach = 10 * (goal.n or 200)
    sizes = np.unique(np.geomspace(max(1, reach / 1e5), reach, 40).astype(np.int64)).tolist()
    axes.axhline(goal.error, color="0.5", linestyle=":", label=f"error {goal.error:.3g}")
    axes.set_xlim(sizes[0], sizes[-1])  # the curve has gaps where there is no prediction
    axes.loglog(sizes, np.array([goal.risk_at(n) for n in sizes], dtype=float))
    if goal.n:
        label = f"$n$ = {goal.n:,}" + (", measured" if goal.measured else "")
        axes.plot(goal.n, goal.error, "o", color="C3", label=label)
    axes.set_ylim(bottom=max(axes.get_ylim()[0], goal.error / 1e4))
    axes.set(xlabel="samples $n$", ylabel="mean squared error")
    axes.set_title(f"Predicted at the best ridge, noise {goal.noise:g}")
    axes.legend(loc="lower left")


def plot_target(report: TargetReport) -> Figure:
    """A target off the circle has no graph, and its spectrum is by degree."""
    target = report.function
    if isinstance(target, CircleTarget):
        figure = Figure(figsize=(12.5, 4), layout="constrained")
        left, middle, right = figure.subplots(1, 3)
        _draw_function(left, target, report.frequency)
        _draw_spectrum(middle, target, report.frequency)
    else:
        figure = Figure(figsize=(10, 4.2), layout="constrained")
        left, right = figure.subplots(1, 2)
        _draw_degrees(left, report)
    _draw_curve(right, report)
    figure.suptitle(f"{report.target[:80]} under {report.kernel[:60]}", parse_math=False, wrap=True)
    return figure
