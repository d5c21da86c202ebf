"""Table 1: accuracy on MNIST and Fashion-MNIST, as a mean over five splits of the training set."""

import math
from dataclasses import replace

import pandas as pd
import scipy

from checks.engine import Evidence
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow.experiments import images
from checks.sweeps import recorded_figure, recorded_run

# Listing the other cells reads a data set, which the audit must not need.
_CONTROL_ONLY = replace(images.EXPERIMENT, cells=lambda settings: [images.CONTROL])

# What Table 1 prints after each +-, at depths 2 to 5. Its caption says standard errors, but the
# authors' script prints numpy.std of the splits, which gives the narrower intervals.
_DEVIATIONS = {
    "mnist": {"RF": (0.03, 0.03, 0.02, 0.04), "NTK": (0.02, 0.02, 0.01, 0.02)},
    "fashion-mnist": {"RF": (0.11, 0.16, 0.13, 0.08), "NTK": (0.07, 0.08, 0.07, 0.05)},
}
_SPLITS = 5
_REASON = "95% of further splits, by the table's own deviation, on the same test images"


def margin(deviation: float) -> float:
    """How far one more split may lie from the mean of five whose `numpy.std` this is."""
    quantile = scipy.stats.t.ppf(0.975, _SPLITS - 1)
    return float(quantile * deviation * math.sqrt((_SPLITS + 1) / (_SPLITS - 1)))


def _full_size(evidence: Evidence, dataset: str) -> pd.DataFrame | None:
    """The recorded rows at full size, for every ridge. Without them the claim is left open."""
    frame = recorded_run(
        evidence,
        _CONTROL_ONLY,
        live={"dataset": images.CONTROL["dataset"]},
        columns=("validation_accuracy", "test_accuracy"),
        tolerance=0.006,
        reason="rounding may move the solver's last step, and so one image of 200",
    )
    rows = frame[(frame["dataset"] == dataset) & (frame["n"] == images.FULL_SIZE)]
    chosen = images.accuracies(rows)
    if len(chosen) < len(images.KERNELS) * len(images.DEPTHS):
        evidence.undecided(
            f"No full-size run on {dataset} is recorded, as its files were not available. Put its "
            "four IDX files (train-images-idx3-ubyte and so on, gzipped or not) in a folder DIR, "
            "run `ntk-audit reproduce images --scale paper --data DIR --out results`, and compare "
            "results/table-images-accuracy.csv with the printed cells."
        )
        return None
    evidence.confirm(chosen["converged"].all(), "Every chosen fit converged.", kind="numerical")
    return rows


def _by_depth(rows: pd.DataFrame) -> pd.DataFrame:
    """The test accuracy at the chosen ridge, with a column for each kernel."""
    return images.accuracies(rows).pivot(index="depth", columns="kernel", values="test_accuracy")


def _require_a_bracket(evidence: Evidence, rows: pd.DataFrame) -> None:
    chosen = images.accuracies(rows)
    ridges = ", ".join(f"{ridge:g}" for ridge in sorted(set(chosen["ridge"]), reverse=True))
    if at_the_edge := images.unbracketed(rows):
        evidence.undecided(
            f"In {len(at_the_edge)} of {len(chosen)} cells validation chose a ridge at the edge "
            "of those solved, so a ridge beyond them may do better. Rerun with a wider grid."
        )
    else:
        summary = f"Validation chose among {ridges}, and the grid brackets every choice"
        evidence.note(summary, kind="numerical")


def _require_distinct_columns(evidence: Evidence, gap: pd.Series, margins: pd.DataFrame) -> None:
    """The rival result is the table with its columns exchanged, which one cell can rule out."""
    apart = margins.lt(gap.abs(), axis=0)
    if not apart.any(axis=None):
        evidence.undecided("Every cell's interval holds the other kernel's accuracy: add splits.")
    evidence.note(
        f"Random features lead the NTK by {', '.join(f'{lead:.2f}' for lead in gap)} points at "
        f"depths 2 to 5. Of the {apart.size} intervals, {apart.to_numpy().sum()} exclude the "
        "other kernel's accuracy; one is enough to tell the table from its columns exchanged",
        kind="statistical",
    )


def _measure_table(evidence: Evidence, dataset: str) -> None:
    rows = _full_size(evidence, dataset)
    if rows is None:
        return
    table = _by_depth(rows)
    margins = pd.DataFrame(_DEVIATIONS[dataset], index=images.DEPTHS).map(margin)
    _require_distinct_columns(evidence, table["RF"] - table["NTK"], margins)
    _require_a_bracket(evidence, rows)
    for kernel in images.KERNELS:
        column = table[kernel]
        cells = pd.DataFrame(
            {"value": column, "low": column - margins[kernel], "high": column + margins[kernel]}
        )
        found = {str(depth): (f"at depth {depth}", cell) for depth, cell in cells.iterrows()}
        found["lowest"] = "at its worst depth", cells.min()
        found["highest"] = "at its best depth", cells.max()
        for name, (place, cell) in found.items():
            evidence.measured(
                cell["value"],
                f"The test accuracy of the {kernel} kernel {place}, on one split",
                name=f"{kernel.lower()}-{name}",
                kind="statistical",
                interval=(cell["low"], cell["high"]),
                reason=_REASON,
                reproduction=True,
            )


@paper.claim(
    "images.fashion-mnist",
    "Table 1",
    "On Fashion-MNIST at depths 2 to 5, the random-feature kernel scores 90.75% to 90.89% and the "
    "NTK 90.50% to 90.65%, as in the table's eight cells.",
    figure=recorded_figure(images.EXPERIMENT, "images"),
)
def fashion_mnist(evidence: Evidence) -> None:
    _measure_table(evidence, "fashion-mnist")


@paper.claim(
    "images.mnist",
    "Table 1",
    "On MNIST at depths 2 to 5, the random-feature kernel scores 98.60% to 98.67% and the NTK "
    "98.46% to 98.53%, as in the table's eight cells.",
)
def mnist(evidence: Evidence) -> None:
    _measure_table(evidence, "mnist")


@paper.claim(
    "images.flat-in-depth",
    "Section 4",
    "For the random-feature kernel and for the NTK, test accuracy is comparable at all depths.",
)
def flat_in_depth(evidence: Evidence) -> None:
    rows = _full_size(evidence, "fashion-mnist")
    if rows is None:
        return
    for kernel, accuracy in _by_depth(rows).items():
        spread = accuracy.max() - accuracy.min()
        limit = 2 * images.standard_error(accuracy.mean(), rows["test_points"].min())
        evidence.step(
            spread <= limit,
            f"{kernel} accuracies span {spread:.2f} points. An effect of depth would pass "
            f"{limit:.2f}, two standard errors of the test set",
            kind="statistical",
            over="Fashion-MNIST, depths 2 to 5",
        )
    evidence.note(
        "The text also sees two layers as slightly poorer. In Table 1 they trail three layers in "
        "three columns, but are the best for the NTK on Fashion-MNIST. Such gaps are small.",
        kind="reading",
    )
