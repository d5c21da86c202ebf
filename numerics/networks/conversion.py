"""The layers whose kernels are the wide limit of a `torch.nn.Sequential`.

torch draws a `Linear`'s weights and biases uniformly within fan_in^(-1/2), so with the variance
1 / (3 fan_in), and differentiates in them as they are: the standard parameterisation.
"""

import copy
import itertools
import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeGuard, TypeVar

import torch
from torch import Tensor, nn

from numerics.arguments import require_choice
from numerics.kernels import Kernel
from numerics.networks import Activation, Dense, Serial
from numerics.networks.kernel import NetworkKernel
from numerics.networks.layer import Layer

_IDLE_IN_EVAL_MODE = (
    nn.Identity,
    nn.Dropout,
    nn.Dropout1d,
    nn.AlphaDropout,
    nn.FeatureAlphaDropout,
)
# Standard errors. A true draw passes this by chance about twice in a billion times.
_IMPLAUSIBLE = 6
_COARSEST_ROUNDING = torch.finfo(torch.bfloat16).eps
_FEW_INPUTS = 10
_PROBE: dict[str, Any] = {"dtype": torch.float64, "device": "cpu"}

Kind = TypeVar("Kind", bound=nn.Module)
Part = tuple[str, Any]  # a module, after the name by which errors call it


def from_module(module: nn.Module, variances: str | None = None) -> Serial:
    """The network whose `ntk` is what `EmpiricalNTK(module)` approaches in wide hidden layers.

    Its `nngp` is the covariance of the module's outputs. The module must be a `Sequential` of
    `Linear` layers with elementwise activations between them, and is read in eval mode.

    The limit takes the first layer's outputs to be Gaussian, which sums of a few uniform weights
    are not. So a gap remains at any width: for standard normal rows under ReLU or tanh, 3% or 6% of
    the first hidden layer's kernel in 2 columns, and 0.3% or 1% in 30. For one-hot rows it is over
    10% in 30 columns. A Gaussian first layer closes it.

    Args:
        variances: "torch" takes those of torch's initialisation, whatever the weights now are.
            "measured" takes each tensor's mean square, which suits another random initialisation.
            By default they are torch's, and weights that torch cannot have drawn are refused.

    >>> from_module(nn.Linear(2, 1)).ntk([[1.0, 2.0]]).round(12).tolist()  # x.x + 1
    [[6.0]]
    """
    if not isinstance(module, nn.Module):
        raise ValueError(f"module must be a torch.nn.Sequential, not {module!r}")
    if variances is not None:
        require_choice(variances, "variances", ("torch", "measured"))
    parts = list(_parts("", module))
    linear = [(name, part) for name, part in parts if _acts_as(part, nn.Linear)]
    _require_chain(linear)
    layers: list[Dense | Activation] = []
    for is_linear, run in itertools.groupby(parts, lambda part: part in linear):
        if is_linear:
            layers += [_dense(name, part, variances) for name, part in run]
        else:
            layers.append(_activation(list(run)))
    if not linear:
        raise ValueError("the module must hold a Linear layer")
    if parts[0] not in linear:
        raise ValueError(f"{parts[0][0]} must follow a Linear layer: apply it to the rows instead")
    if parts[-1] not in linear:
        raise ValueError(
            f"{parts[-1][0]} must not follow the last Linear layer, whose outputs stay random at "
            "any width: leave it out"
        )
    if len(layers) > len(linear):
        _warn_of_few_inputs(*linear[0])
    return _Limit(linear[0][1].weight.shape[1], *layers)


class _Limit(Serial):
    """Its first layer's variances and rates are those for rows of `dim` columns, and no others."""

    dim: int

    def __init__(self, dim: int, *layers: Layer) -> None:
        super().__init__(*layers)
        vars(self)["dim"] = dim

    @property
    def ntk(self) -> NetworkKernel:
        return _LimitKernel(self, tangent=True)


@dataclass(unsafe_hash=True, repr=False)
class _LimitKernel(NetworkKernel):
    network: _Limit

    def _matrix(self, x: Tensor, y: Tensor | None) -> Tensor:
        self._require_columns(x.shape[1])
        return super()._matrix(x, y)

    def _diagonal(self, x: Tensor) -> Tensor:
        self._require_columns(x.shape[1])
        return super()._diagonal(x)

    def _on_sphere(self, dim: int) -> Kernel:
        self._require_columns(dim)
        return super()._on_sphere(dim)

    def _require_columns(self, dim: int) -> None:
        if dim != self.network.dim:
            raise ValueError(f"rows must have the module's {self.network.dim} columns, not {dim}")


def _warn_of_few_inputs(name: str, layer: nn.Linear) -> None:
    squares = layer.weight.detach().double().square()
    # The largest square is 3 times the mean for uniform weights, and far more for Gaussian ones.
    if (fan_in := squares.shape[1]) < _FEW_INPUTS and squares.max() < 4 * squares.mean():
        warnings.warn(
            f"{name} adds up only {fan_in} uniform weights, and the limit takes the sum to be "
            "Gaussian. At any width, expect the module's kernels to be a few percent off it",
            stacklevel=3,
        )


def _parts(path: str, module: nn.Module) -> Iterator[Part]:
    """The modules that do something, in the order in which they run."""
    name = f"module{path} ({type(module).__name__})"
    if isinstance(module, nn.modules.lazy.LazyModuleMixin):
        raise ValueError(f"{name} must be initialised: call the module once first")
    if module._forward_hooks or module._forward_pre_hooks:
        raise ValueError(f"{name} must have no forward hooks, which may change what it computes")
    flattens_rows = _acts_as(module, nn.Flatten) and (module.start_dim, module.end_dim) == (1, -1)
    if _acts_as(module, nn.Sequential):
        for index, part in enumerate(module):
            yield from _parts(f"{path}[{index}]", part)
    elif not (flattens_rows or any(_acts_as(module, kind) for kind in _IDLE_IN_EVAL_MODE)):
        yield name, module


def _acts_as(module: nn.Module, kind: type[Kind]) -> TypeGuard[Kind]:
    return isinstance(module, kind) and getattr(module.forward, "__func__", None) is kind.forward


def _require_chain(linear: list[Part]) -> None:
    seen: set[int] = set()
    for name, layer in linear:
        if not all(isinstance(t, nn.Parameter | None) for t in (layer.weight, layer.bias)):
            raise ValueError(f"{name} must have plain parameters, not ones that are computed")
        if not seen.isdisjoint(own := set(map(id, layer.parameters()))):
            raise ValueError(f"{name} must have weights of its own, not an earlier layer's")
        seen |= own
    for (_, before), (name, layer) in itertools.pairwise(linear):
        if (given := before.weight.shape[0]) != (taken := layer.weight.shape[1]):
            raise ValueError(f"{name} must take the {given} outputs before it, not {taken}")


def _dense(name: str, layer: nn.Linear, variances: str | None) -> Dense:
    fan_in = layer.weight.shape[1]
    weight_std = math.sqrt(fan_in * _variance(f"weight of {name}", layer.weight, fan_in, variances))
    weight_rate = fan_in * float(layer.weight.requires_grad)
    if layer.bias is None:
        return Dense(weight_std, 0.0, weight_rate, 0.0)
    bias_std = math.sqrt(_variance(f"bias of {name}", layer.bias, fan_in, variances))
    return Dense(weight_std, bias_std, weight_rate, float(layer.bias.requires_grad))


def _variance(name: str, tensor: Tensor, fan_in: int, variances: str | None) -> float:
    if variances == "torch":
        return 1 / (3 * fan_in)
    values, slack = tensor.detach().double(), _IMPLAUSIBLE / math.sqrt(tensor.numel())
    square = float(values.square().mean())
    centred = float(values.mean()) ** 2 <= slack**2 * square
    if variances == "measured":
        if not centred:
            raise ValueError(f"the {name} must have mean 0, not {float(values.mean()):.3g}")
        return square
    within = float(values.abs().max()) * math.sqrt(fan_in) <= 1 + _COARSEST_ROUNDING
    # The square of a uniform number has a relative standard deviation of sqrt(4/5).
    typical = abs(3 * fan_in * square - 1) <= slack * math.sqrt(4 / 5) + _COARSEST_ROUNDING
    if not (centred and within and typical and square):
        raise ValueError(
            f"the {name} must be as torch initialises it, but was drawn otherwise or trained. Pass "
            "variances='measured' for another random initialisation, or variances='torch' for the "
            "limit before any change. A trained network's own kernel is EmpiricalNTK(module)"
        )
    return 1 / (3 * fan_in)


def _activation(run: list[Part]) -> Activation:
    """One function, for all the modules between two Linear layers."""
    copies = [_elementwise(name, module) for name, module in run]
    given = Activation(copies[0] if len(copies) == 1 else nn.Sequential(*copies))
    known = given.settled()
    if isinstance(known.function, str):
        return known
    if known.slopes and known.slopes[0] == 1:
        return Activation("leaky_relu", slope=known.slopes[1])
    return given


def _elementwise(name: str, module: nn.Module) -> nn.Module:
    """A private copy in eval mode, once it is seen to apply one fixed function to each entry."""
    refusal = (
        f"{name} must be a Linear layer or a fixed elementwise function, to have a limit here. "
        "EmpiricalNTK(module) takes any module"
    )
    if any(isinstance(part, nn.Linear) for part in module.modules() if part is not module):
        raise ValueError(
            f"{name} must be a Sequential, since its own forward pass cannot be read: list its "
            "layers in one, or describe it with Serial and Residual. EmpiricalNTK takes any module"
        )
    if any(parameter.requires_grad for parameter in module.parameters()):
        raise ValueError(refusal)
    module = copy.deepcopy(module).to(**_PROBE).eval()
    for part in module.modules():
        if getattr(part, "inplace", False):
            vars(part)["inplace"] = False
    if _acts_as(module, nn.PReLU) and len(slopes := module.weight.unique()) == 1:
        module = nn.LeakyReLU(float(slopes))
    block = 5 * torch.arange(24, **_PROBE).sin().view(4, 6)
    try:
        together = module(block.clone())
        alone = torch.cat([module(entry.view(1, 1).clone()) for entry in block.flatten()])
        same = together.shape == block.shape and torch.allclose(together, alone.view(4, 6))
    except Exception as error:  # a module can fail in any way on a shape that it does not expect
        raise ValueError(refusal) from error
    if not same:
        raise ValueError(refusal)
    return module
