"""The rule for "reproduced", and the recorded runs that it is applied to.

The cell recomputed live is always a kernel's: thousands of Adam steps amplify the rounding that
differs between processors, so a trained network's error repeats only on the same machine.
"""

import math
from typing import Any

import numpy as np
import pandas as pd
import scipy

from checks.engine import Evidence
from checks.papers.dichotomy.experiments import e2, e3b
from checks.sweeps import recorded_run

ORDER_FACTOR = 10.0
_MEDIAN_VARIANCE = 1 - math.sqrt(3) / math.pi  # of three standard normals


def smooth_runs(evidence: Evidence) -> pd.DataFrame:
    return recorded_run(evidence, e2.EXPERIMENT, live={"k": 1, "n": 50, "method": "kernel"})


def parity_runs(evidence: Evidence) -> pd.DataFrame:
    live = {"d": 30, "k": 3, "n": 200, "method": "kernel"}
    return recorded_run(evidence, e3b.EXPERIMENT, live=live)


def spread(cell: Any) -> str:
    """A row of `restarts.medians` in words."""
    return f"median {cell['median']:.3g}, runs from {cell['lowest']:.3g} to {cell['highest']:.3g}"


def scatter_factor(cells: pd.DataFrame) -> float:
    """The ratio that two medians of three runs stay within, 19 times in 20, or else 10.

    `cells` are rows of `restarts.medians`, whose logs are taken to share one deviation.
    """
    variance = np.log(cells[["lowest", "median", "highest"]]).var(axis=1).mean()
    margin = scipy.stats.t.ppf(0.975, 2 * len(cells)) * math.sqrt(2 * _MEDIAN_VARIANCE * variance)
    return min(math.exp(margin), ORDER_FACTOR)


def reproduce(
    evidence: Evidence, cell: Any, summary: str, *, factor: float, rival: float, **name: Any
) -> None:
    """Sets a row of `restarts.medians` against the printed value.

    `rival` is the error that would tell another story. What lies nearer to it is not reproduced.
    """
    median = cell["median"]
    low, high = min(cell["lowest"], median / factor), max(cell["highest"], median * factor)
    halfway = math.sqrt(median * rival)
    evidence.measured(
        median,
        f"{summary}: {spread(cell)}",
        interval=(low, min(high, halfway)) if median < rival else (max(low, halfway), high),
        reason=f"the range of the runs, or the factor {factor:.3g} that their scatter allows, but "
        f"no more than halfway to the rival {rival:.3g}",
        kind="statistical",
        reproduction=True,
        rival=rival,
        **name,
    )


def listed(errors: pd.Series) -> str:
    return "; ".join(f"{label}: {error:.3g}" for label, error in errors.items())
