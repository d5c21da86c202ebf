"""The fully connected layer."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from numerics.gradients import plus_multiple, root
from numerics.memory import require_memory
from numerics.networks.addition import Addition
from numerics.networks.layer import TUNED, Form, Layer
from numerics.networks.modules import ScaledLinear
from numerics.networks.state import Pairs, Step, Units
from numerics.parameters import Parameter, require_number, scalar, unrounded


@dataclass(frozen=True)
class Dense(Layer):
    """It maps a covariance q to weight_std^2 q + bias_std^2.

    A rate multiplies those parameters' share of the NTK. By default it is their variance, which
    is the NTK parameterisation. In the standard one the weights' is the fan-in, and the bias's 1.
    """

    weight_std: Parameter = field(default=1.0, metadata=TUNED)
    bias_std: Parameter = field(default=0.0, metadata=TUNED)
    weight_rate: Parameter | None = None
    bias_rate: Parameter | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None or name.endswith("std"):
                require_number(value, name, "non-negative")

    def __repr__(self) -> str:
        rates = (
            f", {name}={rate!r}" for name, rate in list(vars(self).items())[2:] if rate is not None
        )
        return f"Dense({self.weight_std!r}, {self.bias_std!r}{''.join(rates)})"

    def _variances_and_rates(self, beside: Tensor) -> list[Any]:
        variances = [_square(scalar(std, beside)) for std in (self.weight_std, self.bias_std)]
        rates = zip((self.weight_rate, self.bias_rate), variances, strict=True)
        return variances + [
            usual if rate is None else scalar(rate, beside) for rate, usual in rates
        ]

    def propagate(self, units: Units) -> tuple[Units, Step]:
        weight, bias, weight_rate, bias_rate = self._variances_and_rates(units.variance)
        after, addition = units._replace(variance=weight * units.variance, mean=None), None
        if isinstance(bias, Tensor) or bias > 0:
            addition = Addition((after, Units(torch.ones_like(after.variance) * bias)), (1, 1))
            after = addition.units
        tuned = isinstance(weight_rate, Tensor)  # and so kept out of the root, which is steep at 0
        learning = root(units.variance if tuned else weight_rate * units.variance)

        def step(pairs: Pairs) -> Pairs:
            if pairs.tangent is not None:
                inherited = plus_multiple(bias_rate, weight, pairs.tangent)
                own = pairs.product(learning) * weight_rate if tuned else pairs.product(learning)
                tangent = torch.addcmul(inherited, own, pairs.cosine, out=pairs.reuse(own))
                pairs = pairs._replace(tangent=tangent)
            return pairs if addition is None else addition(pairs, None)

        return after, step

    def module(self, fan_in: int, width: int, rng: np.random.Generator) -> nn.Module:
        weight, bias, weight_rate, bias_rate = self._variances_and_rates(torch.empty(0))
        require_memory(16 * width * fan_in, "the network", "use narrower layers")
        weights, gain = _drawn(rng, (width, fan_in), weight, weight_rate)
        biases, bias_gain = (
            _drawn(rng, (width,), bias, bias_rate) if bias or bias_rate else (None, 0)
        )
        return ScaledLinear(weights, biases, gain / math.sqrt(fan_in), bias_gain)

    def as_output(self) -> Self:
        """One with the same share of the NTK, and no bias for a later layer to see."""
        rate = _square(self.bias_std) if self.bias_rate is None else self.bias_rate
        return replace(self, bias_std=0.0, bias_rate=rate)

    def form_after(self, form: Form) -> Form:
        return Form.GAUSSIAN


def _square(std: Any) -> Any:
    return std * std if isinstance(std, Tensor) else unrounded(std * std)


def _drawn(
    rng: np.random.Generator, shape: tuple[int, ...], variance: float, rate: float
) -> tuple[nn.Parameter, float]:
    """Parameters and their gain. Those with no rate are frozen."""
    values = torch.from_numpy(rng.standard_normal(shape) * math.sqrt(variance / (rate or 1)))
    return nn.Parameter(values, requires_grad=rate > 0), math.sqrt(rate or 1)
