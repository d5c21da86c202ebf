"""Samples needed to learn the sawtooth, against its depth: the experiment the paper lacks."""

from checks.experiments import Experiment
from checks.experiments.protocols.sawtooth import figures, protocol, tables

EXPERIMENT = Experiment(
    "sawtooth",
    protocol.cells,
    protocol.run,
    figures.draw,
    tables.tables,
)
