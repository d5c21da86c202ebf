"""The elementwise layer."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from numerics.arguments import require_choice, require_integer
from numerics.networks.duals import Dual
from numerics.networks.expansion import HermiteDual
from numerics.networks.functions import Snapshot
from numerics.networks.layer import Form, Layer
from numerics.networks.modules import Elementwise
from numerics.networks.named import NAMED
from numerics.networks.rectifiers import RectifiedPower, Rectifier
from numerics.networks.state import Pairs, Step, Units
from numerics.networks.tabulated import shared_dual
from numerics.parameters import Parameter, require_number, scalar

MAX_POWER = 20


@dataclass(frozen=True)
class Activation(Layer):
    """An elementwise function, never rescaled: a name, or any in torch or NumPy.

    "leaky_relu" takes a `slope`, by default 0.01, and "relu" a whole `power`.
    """

    function: str | Callable[[Tensor], Any]
    slope: Parameter | None = None
    power: int | None = None

    def __post_init__(self) -> None:
        if isinstance(self.function, type):
            name = self.function.__name__
            raise ValueError(f"an activation must be an instance, as {name}(), not a class")
        if not callable(self.function):
            require_choice(self.function, "an activation that is not a function", NAMED)
        for option, owner in (("slope", "leaky_relu"), ("power", "relu")):
            if getattr(self, option) is not None and self.function != owner:
                raise ValueError(f"a {option} must go with {owner!r}, not with {self.function!r}")
        if self.slope is not None:
            require_number(self.slope, "slope")
        if self.power is not None:
            require_integer(self.power, "power", 1, MAX_POWER)

    def __repr__(self) -> str:
        options = (f", {name}={v!r}" for name, v in list(vars(self).items())[1:] if v is not None)
        return f"Activation({self.function!r}{''.join(options)})"

    def settled(self) -> Self:
        if isinstance(self.function, str | Snapshot):
            return self
        snapshot = Snapshot.of(self.function)
        names = (name for name in NAMED if _snapshot(name).samples == snapshot.samples)
        return replace(self, function=next(names, snapshot))

    @property
    def slopes(self) -> tuple[float, Parameter] | None:
        """Above and below 0, if it is settled and linear on each side."""
        if isinstance(self.function, Snapshot):
            return self.function.slopes
        if self.slope is not None:
            return 1.0, self.slope
        return NAMED[str(self.function)].slopes if self.power in (None, 1) else None

    def _dual(self, variance: Tensor, shared: bool) -> Dual:
        if slopes := self.slopes:
            return Rectifier(variance, slopes[0], scalar(slopes[1], variance))
        if self.power:
            return RectifiedPower(variance, int(self.power))
        if isinstance(self.function, str) and (closed_form := NAMED[self.function].dual):
            return closed_form(variance)
        function = (
            self.function if isinstance(self.function, Snapshot) else _snapshot(self.function)
        )
        return shared_dual(variance.item(), function) if shared else HermiteDual(variance, function)

    def propagate(self, units: Units) -> tuple[Units, Step]:
        dual, roundings = self._dual(units.variance, units.shared), units.roundings
        if roundings is not None and dual.has_kink:
            roundings = torch.full_like(roundings, math.inf)
        elif dual.stretch is not None:
            roundings = 1 + dual.stretch * (0 if roundings is None else roundings)

        def step(pairs: Pairs) -> Pairs:
            apart, opposed, slope = dual(pairs)
            tangent = pairs.tangent
            if tangent is not None:
                tangent = torch.mul(tangent, slope, out=pairs.reuse(slope))
            return pairs._replace(apart=apart, opposed=opposed, tangent=tangent)

        device = units.variance.device  # a shared dual was built on the CPU
        mean = None if dual.mean is None else dual.mean.to(device)
        return Units(dual.variance.to(device), mean, roundings, units.shared), step

    def module(self, fan_in: int, width: int, rng: np.random.Generator) -> nn.Module:
        if self.slope is not None:
            return nn.LeakyReLU(float(self.slope))
        if isinstance(self.function, str):
            return Elementwise(partial(_named, self.function, self.power or 1))
        snapshot = Snapshot.of(self.function)
        if not snapshot.follows_autograd:
            raise ValueError("a finite network's activation must be written in torch, not NumPy")
        # It may work in place, and a skip connection may hold its input too.
        return nn.Sequential(Elementwise(torch.clone), Elementwise(snapshot.function))

    def form_after(self, form: Form) -> Form:
        if form is not Form.GAUSSIAN:
            raise ValueError(
                f"{self!r} must follow a Dense layer, or a Residual of such, so that its input is "
                "Gaussian: write two activations in a row as one function"
            )
        return Form.WIDE


@cache
def _snapshot(name: str) -> Snapshot:
    return Snapshot.of(NAMED[name].function)


def _named(name: str, power: int, z: Tensor) -> Tensor:
    values = NAMED[name].function(z)
    return values if power == 1 else values**power
