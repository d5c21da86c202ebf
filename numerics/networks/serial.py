"""Layers made of layers."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from torch import Tensor, nn

from numerics.arguments import require_integer
from numerics.networks.activation import Activation
from numerics.networks.addition import Addition
from numerics.networks.dense import Dense
from numerics.networks.layer import TUNED, Form, Layer
from numerics.networks.modules import Skip
from numerics.networks.state import Pairs, Step, Units
from numerics.parameters import Parameter, as_it_is_now, require_number, scalar

if TYPE_CHECKING:
    from numerics.networks.kernel import NetworkKernel

MAX_DEPTH = 10_000


@dataclass(frozen=True, init=False)
class _Sequence(Layer):
    layers: tuple[Layer, ...]

    def __init__(self, *layers: Layer) -> None:
        if not layers:
            raise ValueError(f"{type(self).__name__} must have at least one layer")
        for layer in layers:
            if not isinstance(layer, Layer):
                raise ValueError(
                    "each layer must be a Dense, Activation, Residual or Serial, given one by one, "
                    f"not {layer!r}"
                )
        vars(self)["layers"] = layers

    def propagate(self, units: Units) -> tuple[Units, Step]:
        steps = []
        for layer in self.layers:
            units, step = layer.propagate(units)
            steps.append(step)
            if not math.isfinite(units.variance.detach().max()):
                raise ValueError(
                    f"the variance overflows at {layer!r}: the network must be shallower, or its "
                    "weights or the points smaller"
                )
        return units, lambda pairs: reduce(lambda state, step: step(state), steps, pairs)

    def module(self, fan_in: int, width: int, rng: np.random.Generator) -> nn.Module:
        fans = [fan_in] + [width] * (len(self.layers) - 1)
        layers = zip(self.layers, fans, strict=True)
        return nn.Sequential(*(layer.module(fan, width, rng) for layer, fan in layers))

    def form_after(self, form: Form) -> Form:
        return reduce(lambda form, layer: layer.form_after(form), self.layers, form)

    def settled(self) -> Self:
        once = {id(layer): layer for layer in self.layers}
        settled = {key: layer.settled() for key, layer in once.items()}
        if all(settled[key] is layer for key, layer in once.items()):
            return self
        changed = object.__new__(type(self))
        vars(changed).update(vars(self), layers=tuple(settled[id(part)] for part in self.layers))
        return changed

    def leaves(self) -> Iterator[Layer]:
        for layer in self.layers:
            yield from layer.leaves()

    def flattened(self) -> list[Layer]:
        """Its layers, with each `Serial` among them opened."""
        parts = (part.flattened() if isinstance(part, Serial) else [part] for part in self.layers)
        return [layer for part in parts for layer in part]


class Serial(_Sequence):
    """A network: its layers, one after another. The input's covariance is x.y / dim.

    >>> net = Serial(Dense(2.0, 1.0), Activation("relu"), Dense())
    >>> net.nngp([[1.0, 1.0]]).round(12).tolist(), net.ntk([[1.0, 1.0]]).round(12).tolist()
    ([[2.5]], [[5.0]])
    """

    def __repr__(self) -> str:
        return f"Serial({', '.join(map(repr, self.layers))})"

    @property
    def ntk(self) -> "NetworkKernel":
        """The neural tangent kernel of each output, as the width grows."""
        from numerics.networks.kernel import NetworkKernel

        return NetworkKernel(self, tangent=True)

    @property
    def nngp(self) -> "NetworkKernel":
        """The covariance of each output, as the width grows."""
        return replace(self.ntk, tangent=False)

    def sample(self, dim: int, width: int, seed: int = 0, outputs: int = 1) -> nn.Module:
        """One draw in float64, the same on every device. A last Dense has `outputs` units."""
        for value, name in ((dim, "dim"), (width, "width"), (outputs, "outputs")):
            require_integer(value, name, 1)
        require_integer(seed, "seed", 0)
        self.form_after(Form.INPUT)
        rng, layers = np.random.default_rng(seed), as_it_is_now(self).flattened()
        sizes = [dim] + [width] * len(layers)
        if isinstance(layers[-1], Dense):
            sizes[-1] = outputs
        shapes = zip(layers, sizes, sizes[1:], strict=False)
        return nn.Sequential(*(layer.module(fan, size, rng) for layer, fan, size in shapes))


@dataclass(frozen=True, init=False)
class Residual(_Sequence):
    """z + scale * layers(z). The layers must include a Dense, which makes the two independent."""

    scale: Parameter = field(metadata=TUNED)

    def __init__(self, *layers: Layer, scale: Parameter = 1.0) -> None:
        super().__init__(*layers)
        require_number(scale, "scale")
        if not any(isinstance(layer, Dense) for layer in self.flattened()):
            raise ValueError(
                "a Residual must hold a Dense layer outside any inner Residual: write z + f(z) as "
                "one Activation instead"
            )
        vars(self)["scale"] = scale

    def __repr__(self) -> str:
        return f"Residual({', '.join(map(repr, self.layers))}, scale={self.scale!r})"

    def propagate(self, units: Units) -> tuple[Units, Step]:
        scale = scalar(self.scale, units.variance)
        branch, through = super().propagate(units)
        addition = Addition((units, branch), (1, scale))

        def step(pairs: Pairs) -> Pairs:
            other = through(pairs)
            if pairs.tangent is not None and other.tangent is not None:
                pairs = pairs._replace(tangent=pairs.tangent + scale * scale * other.tangent)
            return addition(pairs, other)

        return addition.units, step

    def module(self, fan_in: int, width: int, rng: np.random.Generator) -> nn.Module:
        return Skip(super().module(fan_in, width, rng), float(self.scale))

    def form_after(self, form: Form) -> Form:
        if form is Form.INPUT:
            raise ValueError("a Residual must come after a Dense layer, which sets its width")
        return form if super().form_after(form) is Form.GAUSSIAN else Form.WIDE


def mlp(
    depth: int,
    activation: str | Activation | Callable[[Tensor], Any] = "relu",
    weight_std: Parameter | None = None,
    bias_std: Parameter = 0.0,
    residual: Parameter | None = None,
) -> Serial:
    """`depth` equal Dense layers, with activations between.

    By default `weight_std` is sqrt(2) for ReLU, and otherwise 1. With `residual`, each Dense layer
    but the first and last is, with the activation before it, a residual branch of that scale.

    >>> mlp(2, "tanh", 1.3, 0.3)
    Serial(Dense(1.3, 0.3), Activation('tanh'), Dense(1.3, 0.3))
    """
    require_integer(depth, "depth", 1 if residual is None else 3, MAX_DEPTH)
    if not isinstance(activation, Activation):
        activation = Activation(activation)
    if weight_std is None:
        weight_std = math.sqrt(2) if activation.settled() == Activation("relu") else 1.0
    dense = Dense(weight_std, bias_std)
    if residual is None:
        return Serial(dense, *(activation, dense) * (depth - 1))
    block = Residual(activation, dense, scale=residual)
    return Serial(dense, *[block] * (depth - 2), activation, dense)
