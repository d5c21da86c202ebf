"""What the paper says of E2's learning curves as a whole: their rates, and the gap between them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from checks.engine import Evidence
from checks.papers.dichotomy import paper
from checks.papers.dichotomy.experiments import e2, e2_noisy
from checks.papers.dichotomy.reproduction import ORDER_FACTOR, scatter_factor, smooth_runs
from checks.papers.dichotomy.restarts import medians
from checks.sweeps import recorded_figure, recorded_frame

_FIGURE = recorded_figure(e2.EXPERIMENT, "e2")
_SMALL, _LARGE = slice(None, 200), slice(500, None)
_OVER_LARGE = "k = 1..5 and n = 500..5000"
_PRICE_OF_FREQUENCY = 2  # the power of k in Theorem 4, and so the gap that E2 is to rule out


class Trend(NamedTuple):
    """A least-squares slope, its 95% interval, and the sum of squares that it leaves."""

    slope: float
    low: float
    high: float
    residual: float

    def __str__(self) -> str:
        return f"{self.slope:.2f} (95%: {self.low:.2f} to {self.high:.2f})"


def trend(curves: pd.DataFrame, *, power: bool = True) -> Trend:
    """One slope for all the columns, each at its own level, in the log of the index or in it."""
    x = np.log(curves.index.to_numpy(float)) if power else curves.index.to_numpy(float)
    x, y = np.tile(x - x.mean(), curves.shape[1]), (curves - curves.mean()).to_numpy().ravel("F")
    slope = x @ y / (x @ x)
    residual, freedom = np.sum((y - slope * x) ** 2), curves.size - curves.shape[1] - 1
    margin = scipy.stats.t.ppf(0.975, freedom) * np.sqrt(residual / freedom / (x @ x))
    return Trend(slope, slope - margin, slope + margin, residual)


def _log_errors(frame: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The kernel's and the network's, with a row for each n and a column for each k."""
    logs = np.log(medians(frame, e2.PROBLEM)["median"].unstack(["method", "k"]))
    return logs["kernel"], logs["network"]


@paper.claim(
    "e2.no-gap",
    "Section 6, E2",
    "On the cosines there is no gap between the kernel and the network that grows with k.",
    figure=_FIGURE,
)
def no_gap(evidence: Evidence) -> None:
    kernel, network = _log_errors(smooth_runs(evidence))
    over = "k = 1..5 and n = 50..5000"
    gap = trend((kernel - network).abs().T)
    evidence.step(
        gap.low <= 0 and gap.high < _PRICE_OF_FREQUENCY,
        f"The larger error over the smaller goes as k to the power {gap}. The gap of Theorem 4 "
        f"has the power {_PRICE_OF_FREQUENCY}",
        kind="statistical",
        over=over,
    )
    noisy = _log_errors(recorded_frame(e2_noisy.EXPERIMENT))
    for name, (first, second) in ("noiseless", (kernel, network)), ("noisy", noisy):
        lag = np.exp((first - second).max(axis=None))
        evidence.step(
            lag <= ORDER_FACTOR,
            f"In the {first.size} {name} cells, the kernel's error is at most {lag:.2g} times the "
            "network's",
            kind="statistical",
            over=over,
        )
    evidence.note(
        f"With its sign kept, kernel over network goes as k to the power "
        f"{trend((kernel - network).T)}: the kernel's lead shrinks a little. The heading drops "
        '"that grows in k", but the same sentence reports that lead.',
        kind="statistical",
    )


@paper.claim(
    "e2.polynomial",
    "Section 6, E2",
    "On the cosines the errors of both the kernel and the network fall as a power of n.",
    figure=_FIGURE,
)
def polynomial(evidence: Evidence) -> None:
    for method, logs in zip(e2.METHODS, _log_errors(smooth_runs(evidence)), strict=True):
        late = trend(logs.loc[_LARGE])
        evidence.step(
            late.high < 0,
            f"The {method}'s power is {trend(logs.loc[_SMALL])} up to n = 200, and {late} from "
            "n = 500, where a curve that had stopped falling would have 0",
            kind="statistical",
            over="k = 1..5 and n = 50..5000",
        )


@paper.claim(
    "e2.indistinguishable",
    "Section 6, E2",
    "At small n the errors of the kernel and the network cannot be told apart.",
    figure=_FIGURE,
)
def indistinguishable(evidence: Evidence) -> None:
    frame = smooth_runs(evidence)
    kernel, network = _log_errors(frame)
    ratios = np.exp((kernel - network).loc[_SMALL])
    factor = scatter_factor(medians(frame, e2.PROBLEM).loc[:, _SMALL, :])
    least, most = ratios.min(axis=None), ratios.max(axis=None)
    evidence.step(
        1 / factor <= least and most <= factor,
        f"Kernel over network runs from {least:.2g} to {most:.2g}, and two medians of one method "
        f"may differ by a factor {factor:.2g}",
        kind="statistical",
        over="k = 1..5 and n = 50..200",
    )


@paper.claim(
    "e2.polynomial-lead",
    "Section 6, E2",
    "At large n the kernel leads the network by a factor that is at most a power of n.",
    figure=_FIGURE,
)
def polynomial_lead(evidence: Evidence) -> None:
    kernel, network = _log_errors(smooth_runs(evidence))
    lead = (network - kernel).loc[_LARGE]
    power, exponential = trend(lead), trend(lead, power=False)
    evidence.step(
        lead.min(axis=None) > 0 and power.residual < exponential.residual,
        f"The lead grows as n to the power {power}. An exponential in n leaves "
        f"{exponential.residual / power.residual:.1f} times the squared residual",
        kind="statistical",
        over=_OVER_LARGE,
    )


@paper.claim(
    "e2.control",
    "Section 6, E2",
    "The cosines rule out that the trained network beats the kernel on every target.",
    figure=_FIGURE,
)
def control(evidence: Evidence) -> None:
    cells = medians(smooth_runs(evidence), e2.PROBLEM).xs(5000, level="n").unstack("method")
    margin = (cells["lowest", "network"] / cells["highest", "kernel"]).min()
    evidence.step(
        margin > ORDER_FACTOR,
        f"At every k the network's best run has at least {margin:,.0f} times the error of the "
        "kernel's worst",
        kind="statistical",
        over="k = 1..5 at n = 5000",
    )
    evidence.note(
        "That is of this network as trained: see e2.floor. Five targets with no gap cannot confirm "
        "the rest of the sentence, that a gap appears only where the two complexities part.",
        kind="reading",
    )
