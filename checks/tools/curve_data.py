"""Learning curves on a user's own rows and labels: measured on held-out rows, and predicted."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from scipy.linalg import LinAlgError

from checks.errors import InputError, refusals
from checks.inputs.coordinates import kernel_name
from checks.inputs.data import Selection, read_data
from checks.inputs.devices import choose_device
from checks.inputs.kernels import Parameters
from checks.tools.curve import (
    MOST_WITH_GRAM,
    Point,
    require_settings,
    require_sizes,
    withheld_notes,
)
from checks.tools.on_data import kernel_for, notes_on
from numerics.curves.tuning import smallest_ridge

if TYPE_CHECKING:  # these load torch, which waits until a request is seen to be sound
    from numerics.curves.data import RowPredictor
    from numerics.curves.forecast import Forecast

FEWEST_TESTED = 10
_RIDGES = 32  # among which a tuned fit picks
_USUAL_SIZES, _USUAL_LARGEST = 5, 2_000


@dataclass(frozen=True)
class DataPoint(Point):
    """`low` and `high` bound the measured error at 95%. A tuned `ridge` is the fits' median.

    With classes, `misclassified` is the share of the held-out rows that are given a wrong one.
    """

    low: float | None
    high: float | None
    misclassified: float | None


@dataclass(frozen=True)
class DataCurve:
    """`variance` is the labels', and so the error of predicting their mean."""

    kernel: str
    data: str
    rows: int
    columns: int
    variance: float
    trials: int
    points: list[DataPoint]
    warnings: list[str]

    @property
    def title(self) -> str:
        return f"{self.kernel} learning {self.data}: {self.rows:,} rows of dim {self.columns:,}"


def data_curve(
    kernel: Any,
    data: Any,
    label: Any,
    sizes: Sequence[int] | None = None,
    *,
    ridge: float | Literal["tuned"] = "tuned",
    trials: int = 5,
    seed: int = 0,
    device: str | None = None,
    parameters: Parameters | None = None,
    progress: Callable[[int], None] | None = None,
    **selection: Any,
) -> DataCurve:
    """The mean squared error of kernel ridge regression against the labels of held-out rows.

    `kernel`, `data`, `label` and the other keywords are as in `data_spectrum`. With "tuned" each
    fit picks its ridge from its own rows. The `sizes` double by default, up to 4/5 of the rows.

    >>> x = np.random.default_rng(0).standard_normal((500, 3))
    >>> curve = data_curve("dot", x, x[:, 0], [200], ridge=1)  # the ridge halves the slope
    >>> round(curve.points[0].predicted / curve.variance, 1)
    0.3
    """
    require_settings(ridge, trials, seed)
    if label is None:
        raise InputError("a learning curve on data must have labels: name a column with --label")
    table = read_data(data, Selection(label, **selection))
    x, y = table.rows, np.asarray(table.labels)
    sizes = _checked_sizes(sizes, len(x))
    function = kernel_for(kernel, table, parameters)
    from numerics.curves.data import RowPredictor
    from numerics.curves.held_out import computed_once, held_out_risk

    device = choose_device(device)
    with refusals():
        if trials:
            function, x = computed_once(function, x, device)
        predictor = RowPredictor(function, x, y, device)
    points, notes = [], notes_on(kernel, table)
    withheld: dict[str, list[int]] = {}
    for n in sizes:
        if progress and trials:
            progress(n)
        best, forecast = forecast_for(predictor, n, ridge)
        candidates = tuning_ridges(predictor.trace, n) if ridge == "tuned" else best
        if objection := forecast.objection:
            withheld.setdefault(objection, []).append(n)
        predicted = None if objection else forecast.risk
        point = DataPoint(
            n, None if objection and ridge == "tuned" else best, predicted, *[None] * 5
        )
        # Seeded by n, so that a point does not depend on which others were asked for.
        rng = np.random.default_rng([seed, n])
        try:
            with warnings.catch_warnings(record=True, action="always") as caught:
                if trials:
                    found = held_out_risk(function, x, y, n, candidates, trials, rng, device)
                    missed = found.misclassified if selection.get("classes") else None
                    point = DataPoint(n, found.ridge, predicted, *found[1:-1], missed)
            notes += [f"at n = {n}, {warning.message}" for warning in caught[:1]]
        except LinAlgError as failure:
            notes.append(f"nothing is measured at n = {n}: {failure}")
        points.append(point)
    notes += withheld_notes(withheld, trials)
    variance = float(y.var(axis=0).sum())
    name, (rows, columns) = kernel_name(kernel), table.rows.shape
    return DataCurve(name, table.name, rows, columns, variance, trials, points, notes)


def tuning_ridges(trace: float, n: int) -> list[float]:
    return np.geomspace(smallest_ridge(trace, n, noise=1), 10 * trace, _RIDGES).tolist()


def forecast_for(
    predictor: "RowPredictor", n: int, ridge: float | Literal["tuned"]
) -> "tuple[float, Forecast]":
    """The ridge that `ridge` stands for by the formula, and the forecast there."""
    if ridge != "tuned":
        return ridge, predictor.forecast(n, ridge)
    best = predictor.tuned(n, tuning_ridges(predictor.trace, n)[0]).ridge
    return best, predictor.forecast(n, best, tuned=True)


def _checked_sizes(sizes: Sequence[int] | None, rows: int) -> list[int]:
    if (most := min(rows - FEWEST_TESTED, MOST_WITH_GRAM)) < 2:
        raise InputError(f"a learning curve must have {FEWEST_TESTED + 2} rows or more, not {rows}")
    if sizes is None:
        largest = min(most, 4 * rows // 5, _USUAL_LARGEST)
        return sorted({max(largest >> halvings, 2) for halvings in range(_USUAL_SIZES)})
    require_sizes(sizes, f"with {rows:,} rows, {FEWEST_TESTED} held out,", 2, most)
    return list(map(int, sizes))
