"""Eigenvalues against their derived law, on axes that reach past floats, or against a fit."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from scipy.special import gammaln

from checks.errors import InputError
from checks.tools.definiteness import laws_if_any
from checks.tools.spectrum import Eigenvalue, SpectrumReport, as_decimals
from checks.tools.spectrum_data import DataSpectrum
from theory.harmonics.laws import ParityLaw

_STYLES = (("even", "C0", "o"), ("odd", "C1", "s"))


def _draw_eigenvalues(axes: Axes, items: list[Eigenvalue], parity: int) -> None:
    name, colour, marker = _STYLES[parity]
    for negative, shape, label in ((False, marker, name), (True, "x", f"{name}, negative")):
        if chosen := [item for item in items if (item.value < 0) == negative]:
            heights = [float(abs(item.value).log10()) for item in chosen]
            degrees = [item.degree for item in chosen]
            axes.plot(degrees, heights, shape, color=colour, markersize=4, label=label)


def _draw_law(axes: Axes, law: ParityLaw, parity: int, dim: int, span: tuple[int, int]) -> None:
    """The power, and the leading term's exact eigenvalue, which is close long before k >> dim."""
    name, colour, _ = _STYLES[parity]
    if law.constant is None:
        axes.plot([], [], " ", label=f"{name}: {law.kind.replace('-', ' ')} for large $k$")
        return
    constant, nu = as_decimals(law.constant)[0], float(law.nu)
    height, k = float(abs(constant).log10()), np.geomspace(*span, 200)
    label = f"{name}: {constant:.4g} $k^{{{float(law.exponent):g}}}$"
    axes.plot(k, height + float(law.exponent) * np.log10(k), "--", color=colour, lw=1, label=label)
    k = k[k > nu + 0.25]
    exact = (gammaln(k - nu) - gammaln(k + nu + dim - 1)) / math.log(10)
    label = rf"{name}: the same with $\Gamma(k-\nu)/\Gamma(k+\nu+d-1)$"
    axes.plot(k, height + exact, color=colour, lw=1, alpha=0.7, label=label)


def plot_spectrum(report: SpectrumReport) -> Figure:
    """Degree 0, and eigenvalues that may be zero, have no place on logarithmic axes."""
    shown = [item for item in report.eigenvalues if item.degree and abs(item.value) > item.error]
    if not shown:
        raise InputError("a log-log plot must have an eigenvalue that is not zero, past degree 0")
    figure = Figure(figsize=(6.8, 4.8), layout="constrained")
    axes = figure.subplots()
    for parity in (0, 1):
        _draw_eigenvalues(axes, [item for item in shown if item.degree % 2 == parity], parity)
    low, high = axes.get_ylim()  # the data set the scale: a law may be far off at low degrees
    degrees = [item.degree for item in shown]
    laws = None if report.domain == "cube" else laws_if_any(report.expression, report.dim)
    for parity, law in enumerate(laws or ()):
        _draw_law(axes, law, parity, report.dim, (min(degrees), max(degrees) + 1))
    axes.set(xscale="log", ylim=(low - 0.5, high + 0.5), xlabel="degree $k$", ylabel=r"$|\mu_k|$")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda height, _: f"$10^{{{height:g}}}$"))
    axes.set_title(
        f"{report.kernel[:50]} on the {report.domain}, dim {report.dim}", parse_math=False
    )
    axes.grid(alpha=0.25)
    axes.legend(loc="lower left", fontsize="small")
    return figure


def plot_data_spectrum(report: DataSpectrum) -> Figure:
    """Every eigenvalue that was found and is not lost in rounding; beside it, the labels' share."""
    found, shares = report.found, report.found.label_shares
    figure = Figure(figsize=(6.4 if shares is None else 11, 4.4), layout="constrained")
    axes, *others = figure.subplots(1, 1 if shares is None else 2, squeeze=False)[0]
    ranks = 1 + np.flatnonzero(found.values > found.errors)
    for shown, colour, label in (
        (ranks[: report.resolved], "C0", "resolved"),
        (ranks[report.resolved :], "0.6", "of this sample only"),
    ):
        axes.loglog(shown, found.values[shown - 1], ".", color=colour, label=label)
    if fit := report.decay_fit:
        ends = np.array([fit.first, fit.last])
        label = f"fit: rank$^{{{fit.exponent:.2f}}}$"
        axes.plot(ends, fit.constant * ends**fit.exponent, "--", color="C1", label=label)
    axes.set(xlabel="rank", ylabel="eigenvalue of $K/n$")
    axes.legend(loc="lower left")
    if shares is not None:
        others[0].semilogx(ranks, np.cumsum(shares)[ranks - 1], ".-")
        others[0].set(
            xlabel="rank", ylabel="share of the labels' mean square so far", ylim=(0, 1.02)
        )
    figure.suptitle(report.title, parse_math=False, wrap=True)
    return figure
