"""Experiment E3a: gradient training does not find the sawtooth."""

import pandas as pd
import sympy as sp
import torch
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import paper
from checks.papers.dichotomy.experiments import e3a
from checks.papers.dichotomy.reproduction import listed
from checks.sweeps import recorded_figure, recorded_run
from numerics.training.deep import exact_sawtooth
from theory import piecewise
from theory.papers.dichotomy import lemma1

_FIGURE = recorded_figure(e3a.EXPERIMENT, "e3a")
_PLATEAU_BAND = 0.1
_RECOVERED_SHARE = 0.01
_DEEP = slice(5, None)


def _runs(evidence: Evidence) -> pd.DataFrame:
    return recorded_run(evidence, e3a.EXPERIMENT, live={"L": 5, "family": "L-BFGS"})


def _against_plateau(evidence: Evidence, error: float, summary: str, depth: int) -> None:
    """The rival is a network that has found half of the sawtooth's variance."""
    evidence.measured(
        error,
        summary,
        at={"L": depth},
        interval=(error / (1 + _PLATEAU_BAND), error / (1 - _PLATEAU_BAND)),
        reason=f"a plateau is within {_PLATEAU_BAND:.0%} of the printed value",
        kind="statistical",
        reproduction=True,
        rival=float(lemma1.variance()) / 2,
    )


@paper.claim(
    "e3a.plateau",
    "Section 6, E3a",
    "From about L = 5 on, none of the configurations tried, trained from random weights, recovers "
    "the sawtooth: they end near 1/12, the error of the best constant.",
    depends_on=["e3a.variance"],
    figure=_FIGURE,
)
def plateau(evidence: Evidence) -> None:
    errors = e3a.errors(_runs(evidence)).loc["random"].loc[:, _DEEP]
    onset, *deeper = errors.columns
    summary = f"At the onset, the median of {len(errors)} families"
    _against_plateau(evidence, errors[onset].median(), summary, onset)
    for depth in deeper:
        summary = f"The best of {len(errors)} families is {errors[depth].idxmin()}"
        _against_plateau(evidence, errors[depth].min(), summary, depth)
    shares = errors / float(lemma1.variance())
    evidence.step(
        shares.min(axis=None) > 1 / 2,
        f"No run explains more than {1 - shares.min(axis=None):.0%} of the variance",
        kind="statistical",
        over=f"L = {onset}..{deeper[-1]}",
    )
    stuck = (shares - 1).abs() <= _PLATEAU_BAND
    evidence.note(
        f"Families that plateau, by L. {listed(stuck.sum())}. At L = {onset} the best is "
        f"{errors[onset].idxmin()}, with {errors[onset].min():.2g}",
        kind="statistical",
    )
    evidence.note(
        "Section 14 puts the onset at exactly L = 5. It gives no training budget, so one family "
        "here that gets a little further there says nothing against the authors' runs.",
        kind="reading",
    )


def _network_is_the_sawtooth(depth: int, numerator: int) -> bool:
    found = exact_sawtooth(depth)(torch.tensor([[numerator / 1024]])).item()
    return bool(sp.Rational(found) == piecewise.sawtooth(depth)(sp.Rational(numerator, 1024)))


@paper.claim(
    "e3a.exact-init",
    "Section 14, E3a",
    "From L = 5 on, even a network started at the exact sawtooth ends near an error of 1/12.",
    depends_on=["e3a.variance"],
    figure=_FIGURE,
)
def exact_init(evidence: Evidence) -> None:
    frame = _runs(evidence)
    evidence.tie(
        "The starting network equals the exact sawtooth, to the last bit",
        _network_is_the_sawtooth,
        depth=st.integers(1, 6),
        numerator=st.integers(0, 1024),
        examples=10,
    )
    evidence.confirm(
        (frame.loc[frame["start"] == "exact", "initial_error"] == 0).all(),
        "Every such run starts with zero error: a plateau means that the optimiser left a solution",
        kind="numerical",
    )
    families = e3a.errors(frame).loc["exact"].loc[:, _DEEP]
    for family, errors in families.iterrows():
        with evidence.reading(family):
            for depth, error in errors.items():
                _against_plateau(evidence, error, "The median of three runs", depth)
    evidence.correction(
        "Started at the exact sawtooth, training stays there unless Adam's step is large.",
        severity="slip",
        survives="The point of E3a is that training does not find it from random weights.",
        checked=families.drop("Adam, step 0.01").max(axis=None)
        < _RECOVERED_SHARE * float(lemma1.variance()),
    )
