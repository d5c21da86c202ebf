"""Order and chaos in a deep fully connected network."""

import math
from dataclasses import dataclass
from typing import Any

import sympy as sp
from flint import arb

from checks.errors import refusals
from theory.networks import Activation, Dense, mlp
from theory.networks import phase as exact


@dataclass(frozen=True)
class PhaseReport:
    """`edge` is the edge of chaos at this bias, if there is one."""

    activation: Activation
    weight_std: sp.Expr
    bias_std: sp.Expr
    phase: exact.Phase
    edge: exact.Edge | None

    @property
    def name(self) -> str:
        options = (f"{key} {value}" for key, value in self.activation.options)
        return ", ".join([self.activation.name, *options])

    def as_json(self) -> dict[str, Any]:
        limits = {name: _as_json(ball) for name, ball in vars(self.phase).items() if name != "kind"}
        edge = self.edge and {
            "weight_std": _as_json(self.edge.weight_variance.sqrt()),
            "variance": _as_json(self.edge.variance),
            "reached": self.edge.reached,
        }
        return {
            "activation": self.name,
            "weight_std": float(self.weight_std),
            "bias_std": float(self.bias_std),
            "phase": self.phase.kind,
            **limits,
            "edge_of_chaos": edge,
        }


def _as_json(ball: arb | None) -> dict[str, float] | str | None:
    if ball is None or not ball.is_finite():
        return ball if ball is None else "infinite"
    value = float(ball)
    error = float((ball - value).abs_upper())
    return {"value": value, "error": error and math.nextafter(error, math.inf)}


@refusals()
def phase(
    activation: str, weight_std: Any = None, bias_std: Any = 0, slope: Any = None, power: Any = None
) -> PhaseReport:
    """The fixed points of a network whose layers are all alike, as `mlp` builds it.

    >>> phase("relu").phase.kind, phase("erf", weight_std=2, bias_std=0.1).phase.kind
    ('edge of chaos', 'chaotic')
    """
    bend = Activation(activation, slope, power)
    (layer,) = mlp(1, bend, weight_std, bias_std).layers
    assert isinstance(layer, Dense)
    weight, bias = sp.sqrt(layer.weight_variance), sp.sqrt(layer.bias_variance)
    return PhaseReport(
        bend, weight, bias, exact.phase(bend, weight, bias), exact.edge_of_chaos(bend, bias)
    )
