"""The phase diagram: chi over the plane of the two variances, drawn from interpolated floats."""

from typing import NamedTuple

import numpy as np
from flint import arb, ctx
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from scipy.interpolate import CubicSpline

from checks.tools.phase import PhaseReport
from theory.networks import Activation
from theory.networks.phase import mean_square

_PIXELS, _STEPS = 200, 25  # along an axis; in a unit of the variance's logarithm
_REACH = 12  # of that logarithm, past the variances that are drawn
_UNBOUNDED = "0.85"


class _Table(NamedTuple):
    """The mean squares of the activation and of its slope, over a grid of variances."""

    variances: np.ndarray
    powers: np.ndarray
    slopes: np.ndarray

    @classmethod
    def of(cls, activation: Activation, largest: float) -> "_Table":
        knots = np.arange(-_REACH, np.log(max(1, largest)) + _REACH, 0.5)
        with ctx.workprec(80):
            logarithms = [
                [float(mean_square(activation, arb(np.exp(x)), order).log()) for order in (0, 1)]
                for x in knots
            ]
        grid = np.arange(knots[0], knots[-1], 1 / _STEPS)
        return cls(np.exp(grid), *np.exp(CubicSpline(knots, logarithms)(grid)).T)


def _chi(table: _Table, weights: np.ndarray, bias: float) -> np.ndarray:
    """At the first fixed point that the variance meets from its start; NaN if it meets none."""
    variances, powers, slopes = table
    gaps, last = weights[:, None] * powers + bias - variances, len(variances) - 1
    start = np.searchsorted(variances[:-1], weights + bias)
    rows, beyond = np.arange(len(weights)), np.arange(last + 1) > start[:, None]
    above, below = beyond & (gaps < 0), ~beyond & (gaps > 0)
    rising = gaps[rows, start] > 0
    last_below = np.where(below.any(axis=1), last - below[:, ::-1].argmax(axis=1), 0)
    low = np.where(rising, above.argmax(axis=1) - 1, last_below).clip(0, last - 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = (gaps[rows, low] / (gaps[rows, low] - gaps[rows, low + 1])).clip(0, 1)
    chi = weights * (slopes[low] + share * (slopes[low + 1] - slopes[low]))
    return np.where(rising & ~above.any(axis=1), np.nan, chi)


def _draw_edge(axes: Axes, table: _Table, top: float) -> None:
    """Each variance is a fixed point with chi = 1 at one weight and one bias."""
    variances, powers, slopes = table
    weights, biases = 1 / slopes, variances - powers / slopes
    if np.ptp(weights) < 1e-6 * weights[0]:  # chi does not depend on the variance
        axes.axvline(weights[0], color="k", ls="--", label=r"$\chi = 1$, with no fixed variance")
        axes.plot(weights[0], 0, "ko", clip_on=False, label="edge of chaos")
        return
    attracts = weights * np.gradient(powers, variances) < 1
    styles = (
        (attracts, "-", "edge of chaos"),
        (~attracts, "--", r"$\chi = 1$ at a repelling variance"),
    )
    for chosen, style, label in styles:
        if (chosen & (biases > top / _PIXELS) & (biases < top)).any():
            axes.plot(np.where(chosen, weights, np.nan), biases, "k", ls=style, label=label)


def plot_phase(report: PhaseReport) -> Figure:
    weight, bias = float(report.weight_std**2), float(report.bias_std**2)
    edge = float(report.edge.weight_variance) if report.edge else 1.0
    right, top = max(2 * edge, 1.25 * weight), max(0.5, 1.25 * bias)
    table = _Table.of(report.activation, right + top)
    centres = (np.arange(_PIXELS) + 0.5) / _PIXELS
    chi = np.array([_chi(table, right * centres, b) for b in top * centres])

    figure = Figure(figsize=(6.8, 4.8), layout="constrained")
    axes = figure.subplots()
    axes.set_facecolor(_UNBOUNDED)
    norm, extent = TwoSlopeNorm(1, 0, 2), (0, right, 0, top)
    image = axes.imshow(chi, "RdBu_r", norm, aspect="auto", origin="lower", extent=extent)
    figure.colorbar(image, extend="max", label=r"$\chi$: ordered below 1, chaotic above")
    _draw_edge(axes, table, top)
    label = f"this network: {report.phase.kind}"
    axes.plot(weight, bias, "*", color="gold", mec="k", ms=14, clip_on=False, label=label)
    handles = axes.get_legend_handles_labels()[0]
    if np.isnan(chi).any():
        handles.append(Patch(color=_UNBOUNDED, label="unbounded variance"))
    axes.set(xlim=(0, right), ylim=(0, top), xlabel="weight_std²", ylabel="bias_std²")
    axes.set_title(report.name)
    figure.legend(handles=handles, loc="outside lower center", ncols=2, fontsize="small")
    return figure
