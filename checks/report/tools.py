"""What `spectrum`, `curve` and `target` print. A formula stays on one line."""

from collections.abc import Iterator
from dataclasses import astuple
from decimal import Decimal
from typing import TYPE_CHECKING

from checks.report.tables import numbers, pairs, render
from checks.tools.curve import Curve
from checks.tools.curve_data import DataCurve
from checks.tools.spectrum import Eigenvalue, SpectrumReport, describe
from checks.tools.spectrum_data import DataSpectrum
from numerics.targets import CircleTarget

if TYPE_CHECKING:  # it loads torch
    from checks.tools.target_report import TargetReport

_MOST_ENERGIES = 5


def _eigenvalue_row(item: Eigenvalue) -> list[str]:
    value, error = (f"{x:e}" if x else "0" for x in (item.value, item.error))
    count = format(Decimal(item.multiplicity), "f" if item.multiplicity < 10**15 else ".6e")
    return [str(item.degree), value, error, count, f" {item.method}"]


def spectrum_lines(report: SpectrumReport) -> Iterator[str]:
    widths = {"degree": 6, "eigenvalue": 26, "error": 11, "multiplicity": 16, " method": 0}
    yield f"{report.kernel} on the {report.domain}, dim {report.dim}\n"
    yield numbers(map(_eigenvalue_row, report.eigenvalues), widths)
    yield from ["", describe(report.definiteness), *report.warnings]


def _sample_measures(report: DataSpectrum) -> Iterator[tuple[str, str]]:
    yield "trace", f"{report.trace:.6g}"
    yield "effective rank", f"{report.effective_rank:.4g}"
    yield "resolved", f"the first {report.resolved:,}, to about 25% of the distribution's"
    if fit := report.decay_fit:
        law = f"{fit.constant:.3g} * rank^({fit.exponent:.2f})"
        span = f"over ranks {fit.first} to {fit.last}, within a factor of {fit.misfit:.3g}"
        yield "fitted decay", f"{law} {span}; a fit, not a law"
    else:
        yield "fitted decay", "none: too few eigenvalues are resolved"
    if report.alignment is not None:
        yield "alignment", f"{report.alignment:.4g}, the cosine between K and y y'"


def data_spectrum_lines(report: DataSpectrum) -> Iterator[str]:
    widths = {"rank": 6, "eigenvalue": 14, "error": 9, "of the trace": 14, "so far": 9}
    if report.alignment is not None:
        widths |= {"of the labels": 15, " so far": 9}
    rows = [
        [f"{rank:,}", f"{value:.6g}", f"{error:.1g}", *(f"{x:.3%}" for x in rest if x is not None)]
        for rank, value, error, *rest in map(astuple, report.eigenvalues)
    ]
    yield f"{report.title}\n"
    yield numbers(rows, widths) + "\n"
    yield render([pairs(_sample_measures(report), width=15)])
    yield from (f"Note: {warning}." for warning in report.warnings)


def curve_lines(curve: Curve | DataCurve) -> Iterator[str]:
    widths = {"n": 12, "ridge": 11, "predicted": 11, "measured": 11, "std. error": 11}
    rows = [
        [f"{n:,}", *("-" if value is None else f"{value:.4g}" for value in values)]
        for n, *values in map(astuple, curve.points)
    ]
    yield f"{curve.title}\n"
    if isinstance(curve, DataCurve):
        widths |= {"95% from": 11, "to": 11}
        if any(point.misclassified is not None for point in curve.points):
            widths["misclassified"] = 14
        yield numbers([row[: len(widths)] for row in rows], widths)
        yield f"\nThe labels' variance is {curve.variance:.4g}."
    else:
        yield numbers(rows, widths)
        if listed := [f"{k}: {size:.4g}" for k, size in enumerate(curve.energies or ()) if size]:
            shown = listed[:_MOST_ENERGIES] + ["..."] * (len(listed) > _MOST_ENERGIES)
            yield f"\nThe target's mean square by degree: {', '.join(shown)}"
    yield from (f"Note: {warning}." for warning in curve.warnings)


def _measures(report: "TargetReport") -> Iterator[tuple[str, str]]:
    norm, goal = report.rkhs, report.prediction
    yield "frequency k*", f"{report.frequency:,}"
    yield "delta", f"{report.delta:.6g}"
    yield "norm squared", f"{report.norm_squared:.6g}"
    yield "mean, variance", f"{report.mean:.6g}, {report.variance:.6g}"
    if report.trusted_up_to is not None:
        yield "trusted up to", f"frequency {report.trusted_up_to:,}"
    by_finiteness = {
        True: f"{'at least ' if norm.at_least else ''}{norm.squared:.4g}",
        None: f"undecided, from {norm.squared:.4g} to infinite",
        False: "infinite",
    }
    yield "RKHS norm squared", f"{by_finiteness[norm.finite]} ({norm.reason})"
    reached = "none" if goal.n is None else f"{goal.n:,} with ridge {goal.ridge:.3g},"
    label = "measured n" if goal.measured else "predicted n"
    yield label, f"{reached} for error {goal.error:.3g} at noise {goal.noise:g}"
    if size := report.architecture:
        shape = f"depth {size.depth}, width {size.width}, variation norm {size.variation_norm:.6g}"
        yield "as a network", f"{shape}; {size.pieces:,} linear pieces"
        for value, label, formula in size.by_papers.values():
            if label and value is not None:
                yield label, f"{value:.3g} = {formula}"


def target_lines(report: "TargetReport") -> Iterator[str]:
    yield f"{report.target} under {report.kernel}\n"
    yield render([pairs(_measures(report), width=19)])
    if rows := [
        (f"{h.frequency:,}", f"{h.magnitude:.4g}", f"{h.share:.3%}") for h in report.spectrum
    ]:
        on_circle = isinstance(report.function, CircleTarget)
        k, size = ("k", "|c_k|") if on_circle else ("degree", "norm")
        yield "\n" + numbers(rows, {k: 18, size: 13, "of the variance": 17})
    yield from (render([f"Note: {warning}."]) for warning in report.warnings)
