"""Layers, each with what it does to the kernels of an infinitely wide network.

On a sphere every input has the same `Level` at each layer. So the recursion carries those
constants, and two functions of the cosine: the covariance and the tangent kernel, each over the
variance. The first is a correlation, which is exactly 1 between an input and itself.
"""

import inspect
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from itertools import groupby
from typing import Any, NamedTuple

import sympy as sp

from theory.networks.activations import DEFINITIONS, Definition
from theory.networks.constants import deviation, exact_number, signed_deviation, unsigned_number
from theory.networks.degrees import ABSENT
from theory.networks.numbers import Numbers, Value, WithArcs

# From a correlation and a tangent kernel, which is None if it is not wanted, to the next two.
Transfer = Callable[[Value, Value], tuple[Value, Value]]
_INVERSE = sp.S.NegativeOne


class Level(NamedTuple):
    """The units' mean square, and a way to get their mean, which is None if that is 0."""

    variance: Value
    mean: Callable[[], Value] | None = None


@dataclass(frozen=True, init=False)
class Dense:
    """Maps a covariance K to weight_std**2 K + bias_std**2.

    It maps a tangent kernel T to weight_std**2 T + weight_rate K + bias_rate. The rates default to
    the two variances, which is the NTK parameterisation.
    """

    weight_variance: sp.Expr
    bias_variance: sp.Expr
    weight_rate: sp.Expr
    bias_rate: sp.Expr

    def __init__(
        self, weight_std: Any = 1, bias_std: Any = 0, weight_rate: Any = None, bias_rate: Any = None
    ) -> None:
        weight = deviation(weight_std, "weight_std", positive=True) ** 2
        bias = deviation(bias_std, "bias_std") ** 2
        vars(self).update(
            weight_variance=weight,
            bias_variance=bias,
            weight_rate=weight if weight_rate is None else unsigned_number(weight_rate, "a rate"),
            bias_rate=bias if bias_rate is None else unsigned_number(bias_rate, "a rate"),
        )

    @property
    def has_usual_rates(self) -> bool:
        return (self.weight_rate, self.bias_rate) == (self.weight_variance, self.bias_variance)

    def __repr__(self) -> str:
        parts = [sp.sqrt(self.weight_variance), sp.sqrt(self.bias_variance)]
        parts += [] if self.has_usual_rates else [self.weight_rate, self.bias_rate]
        return f"Dense({', '.join(map(str, parts))})"

    def transfer(self, level: Level, numbers: Numbers) -> tuple[Level, Transfer]:
        weight, bias, weight_rate, bias_rate = map(numbers.constant, vars(self).values())
        variance = level.variance
        total, one = variance * weight + bias, numbers.constant(sp.S.One)
        inverse = numbers.power(total, _INVERSE)
        kept, added = variance * weight * inverse, bias * inverse
        learned, shift = variance * weight_rate * inverse, bias_rate * inverse
        biased, usual = self.bias_variance != 0, self.has_usual_rates

        def step(correlation: Value, tangent: Value) -> tuple[Value, Value]:
            following = numbers.mix((correlation, kept), (one, added)) if biased else correlation
            if tangent is None:
                return following, None
            own = following if usual else correlation * learned + shift
            return following, (tangent * kept if biased else tangent) + own

        return Level(total), step


@lru_cache(maxsize=256)
def _definition(name: str, **options: sp.Expr) -> Definition:
    if name not in DEFINITIONS:
        raise ValueError(f"an activation must be one of {', '.join(DEFINITIONS)}, not {name!r}")
    for option in options.keys() - inspect.signature(DEFINITIONS[name]).parameters.keys():
        raise ValueError(f"the activation {name} must not be given a {option}")
    return DEFINITIONS[name](**options)


@dataclass(frozen=True, init=False)
class Activation:
    """A name in `activations.DEFINITIONS`, never rescaled.

    "leaky_relu" takes a `slope`, 1/100 by default, and "relu" a whole `power`.
    """

    name: str
    options: tuple[tuple[str, sp.Expr], ...]

    def __init__(self, name: str, slope: Any = None, power: Any = None) -> None:
        given = {"slope": slope, "power": power}
        options = {key: exact_number(x, f"a {key}") for key, x in given.items() if x is not None}
        _definition(str(name), **options)
        defaults = inspect.signature(DEFINITIONS[name]).parameters
        changed = tuple((key, x) for key, x in options.items() if x != defaults[key].default)
        vars(self).update(name=name, options=changed)

    @cached_property
    def definition(self) -> Definition:
        return _definition(self.name, **dict(self.options))

    def __reduce__(self) -> tuple[Any, ...]:
        return Activation, (self.name, *map(dict(self.options).get, ("slope", "power")))

    def __repr__(self) -> str:
        return f"Activation({self.name!r}{''.join(f', {key}={x}' for key, x in self.options)})"

    def transfer(self, level: Level, numbers: Numbers) -> tuple[Level, Transfer]:
        mean_square, bend = numbers.dual(self.name, self.definition, level.variance)

        def step(correlation: Value, tangent: Value) -> tuple[Value, Value]:
            following, slope = bend(correlation, tangent is not None)
            return following, None if tangent is None else tangent * slope

        if self.definition.degrees.even == ABSENT:
            return Level(mean_square), step
        mean = cache(partial(numbers.mean, self.name, self.definition, level.variance))
        return Level(mean_square, mean), step


@dataclass(frozen=True, init=False)
class Serial:
    """Layers applied in turn."""

    layers: tuple["Dense | Activation | Residual", ...]

    def __init__(self, *layers: "Dense | Activation | Residual | Serial") -> None:
        for layer in layers:
            if not isinstance(layer, Dense | Activation | Residual | Serial):
                raise ValueError(f"a layer must come from theory.networks, and {layer!r} does not")
        flat = (layer.layers if isinstance(layer, Serial) else [layer] for layer in layers)
        vars(self).update(layers=tuple(layer for group in flat for layer in group))

    def __repr__(self) -> str:
        return f"Serial({self.listed()})"

    def listed(self) -> str:
        runs = ((repr(layer), len(list(run))) for layer, run in groupby(self.layers))
        return ", ".join(text if count == 1 else f"*[{text}] * {count}" for text, count in runs)

    def activations(self) -> Iterator[Activation]:
        for layer in self.layers:
            if isinstance(layer, Residual):
                yield from layer.branch.activations()
            elif isinstance(layer, Activation):
                yield layer

    @property
    def may_add_means(self) -> bool:
        """Whether some residual branch does not end in a Dense layer."""
        branches = (layer.branch for layer in self.layers if isinstance(layer, Residual))
        return any(x.may_add_means or not isinstance(x.layers[-1], Dense) for x in branches)

    def require_valid(self, gaussian: bool = False) -> bool:
        """Whether the output is a centred Gaussian, given whether the input is one."""
        for layer in self.layers:
            if isinstance(layer, Activation) and not gaussian:
                raise ValueError("an activation must follow a Dense layer, or a sum of such")
            if isinstance(layer, Residual):
                gaussian &= layer.branch.require_valid(gaussian)
            else:
                gaussian = isinstance(layer, Dense)
        return gaussian

    def transfer(self, level: Level, numbers: Numbers) -> tuple[Level, Transfer]:
        steps = []
        for layer in self.layers:
            level, step = layer.transfer(level, numbers)
            steps.append(step)

        def run(correlation: Value, tangent: Value) -> tuple[Value, Value]:
            for step in steps:
                correlation, tangent = step(correlation, tangent)
            return correlation, tangent

        return level, run

    def kernel(self, tangent: bool, numbers: Numbers) -> Callable[[Value], Value]:
        """The tangent kernel or the covariance, as a function of the covariance of unit inputs."""
        require_network(self)
        (variance, _), run = self.transfer(Level(numbers.constant(sp.S.One)), numbers)
        zero = numbers.constant(sp.S.Zero)
        return lambda cosine: run(cosine, cosine * zero if tangent else None)[tangent] * variance


@dataclass(frozen=True, init=False)
class Residual:
    """z + scale * layers(z). With weights of its own, the branch shares only a mean with z."""

    branch: Serial
    scale: sp.Expr

    def __init__(self, *layers: "Dense | Activation | Residual | Serial", scale: Any = 1) -> None:
        branch = Serial(*layers)
        if not any(isinstance(layer, Dense) for layer in branch.layers):
            raise ValueError("a residual branch must hold a Dense layer")
        scale = signed_deviation(scale, "a residual branch's scale")
        vars(self).update(branch=branch, scale=scale)

    def __repr__(self) -> str:
        return f"Residual({self.branch.listed()}, scale={self.scale})"

    def transfer(self, level: Level, numbers: Numbers) -> tuple[Level, Transfer]:
        branch, run = self.branch.transfer(level, numbers)
        scale, one = numbers.constant(self.scale), numbers.constant(sp.S.One)
        own = branch.variance * numbers.constant(self.scale**2)
        total = level.variance + own
        means = [level.mean(), branch.mean() * scale] if level.mean and branch.mean else []
        if means:
            shared = means[0] * means[1] * numbers.constant(sp.Integer(2))
            total = total + shared
        inverse = numbers.power(total, _INVERSE)
        kept, added = level.variance * inverse, own * inverse

        def step(correlation: Value, tangent: Value) -> tuple[Value, Value]:
            bent, carried = run(correlation, tangent)
            terms = [(correlation, kept), (bent, added)]
            following = numbers.mix(*terms, *([(one, shared * inverse)] if means else []))
            return following, None if tangent is None else tangent * kept + carried * added

        if means:
            return Level(total, partial(operator.add, *means)), step
        if scaled := branch.mean:
            return Level(total, lambda: scaled() * scale), step
        return Level(total, level.mean), step


def require_network(network: Any) -> None:
    if not isinstance(network, Serial):
        raise ValueError(f"a network must be a theory.networks.Serial, not {network!r}")
    if network.layers and isinstance(network.layers[0], Residual):  # the input's mean is unknown
        raise ValueError("a residual branch must come after a Dense layer")
    network.require_valid()


RELU = Activation("relu")


def mlp(
    depth: int,
    activation: str | Activation = "relu",
    weight_std: Any = None,
    bias_std: Any = 0,
    residual: Any = None,
) -> Serial:
    """`depth` Dense layers, all alike, with activations between.

    `weight_std` defaults to sqrt(2) for ReLU, and to 1 otherwise. With `residual`, each Dense layer
    but the first and last is, with the activation before it, a residual branch of that scale.
    """
    least = 1 if residual is None else 3
    if isinstance(depth, bool) or not isinstance(depth, int | sp.Integer) or depth < least:
        kind = "a depth" if residual is None else "a residual network's depth"
        raise ValueError(f"{kind} must be a whole number of at least {least}, not {depth!r}")
    bend = activation if isinstance(activation, Activation) else Activation(activation)
    usual = sp.sqrt(2) if bend == RELU else 1
    dense = Dense(usual if weight_std is None else weight_std, bias_std)
    block = Serial(bend, dense)
    inner = block if residual is None else Residual(block, scale=residual)
    return Serial(dense, *[inner] * (depth - 2), block) if depth > 1 else Serial(dense)


_RELU_LAYER = Serial(RELU, Dense(sp.sqrt(2)))


@lru_cache(maxsize=16)
def relu_layer(k0: Callable[[Value], Value], k1: Callable[[Value], Value]) -> Transfer:
    """The papers' hidden layer, (S, T) to (k1(S), T k0(S) + k1(S)), on any values.

    It keeps the variance at 1, so no constant ever meets a value.
    """
    return _RELU_LAYER.transfer(Level(sp.S.One), WithArcs(k0, k1))[1]


def relu_network(
    depth: int, cosine: Value, tangent: Value, k0: Callable, k1: Callable
) -> tuple[Value, Value]:
    """S and T after `depth` weight layers, from those after the first. `tangent` may be None."""
    layer = relu_layer(k0, k1)
    for _ in range(depth - 1):
        cosine, tangent = layer(cosine, tangent)
    return cosine, tangent
