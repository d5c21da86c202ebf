"""The runner of the papers' experiments, and what reads their recorded runs."""

from checks.sweeps.drawing import new_figure
from checks.sweeps.experiment import Cell, Experiment, Row, Settings, saved_as
from checks.sweeps.records import recorded_figure, recorded_frame, recorded_run

__all__ = [
    "Cell",
    "Experiment",
    "Row",
    "Settings",
    "new_figure",
    "recorded_figure",
    "recorded_frame",
    "recorded_run",
    "saved_as",
]
