"""Deep networks of one variable, plain or residual, and the network that is the sawtooth."""

import torch
from torch import Tensor, nn

from numerics.arguments import require_choice, require_integer
from numerics.devices import device_for
from numerics.networks.modules import Elementwise, Skip
from numerics.networks.named import NAMED
from numerics.training.optimisers import LBFGS, Adam


def mlp(
    hidden_layers: int,
    width: int,
    seed: int,
    *,
    activation: str = "relu",
    residual: bool = False,
    layer_norm: bool = False,
) -> nn.Sequential:
    """A network from R to R, with `torch.nn.Linear`'s own initialisation.

    Each hidden layer is Linear, LayerNorm if asked for, then the activation. With `residual`,
    each one after the first adds its result to its input.
    """
    require_integer(hidden_layers, "hidden_layers", 1)
    require_integer(width, "width", 1)
    require_choice(activation, "activation", NAMED)

    def layer(inputs: int) -> nn.Module:
        norm = [nn.LayerNorm(width)] if layer_norm else []
        return nn.Sequential(
            nn.Linear(inputs, width), *norm, Elementwise(NAMED[activation].function)
        )

    with torch.random.fork_rng(devices=[]), torch.device("cpu"):
        torch.default_generator.manual_seed(seed)
        first = layer(1)
        later = [
            Skip(layer(width), 1.0) if residual else layer(width) for _ in range(hidden_layers - 1)
        ]
        return nn.Sequential(first, *later, nn.Linear(width, 1))


def exact_sawtooth(depth: int) -> nn.Sequential:
    """The width-2 ReLU network whose every layer is the tent map 2 relu(z) - 4 relu(z - 1/2)."""
    network = mlp(depth, 2, seed=0)
    first, *middle, last = (part for part in network.modules() if isinstance(part, nn.Linear))
    with torch.no_grad():
        first.weight.fill_(1)
        for linear in (*middle, last):
            linear.weight[:] = linear.weight.new_tensor([2.0, -4.0])
        for linear in (first, *middle):
            linear.bias[:] = linear.bias.new_tensor([0.0, -0.5])
        last.bias.zero_()
    return network


def error(network: nn.Module, z: Tensor, y: Tensor) -> Tensor:
    """The mean squared error at the scalars `z`."""
    return (network(z[:, None])[:, 0] - y).square().mean()


def train_deep(
    network: nn.Module,
    z: Tensor,
    y: Tensor,
    optimiser: Adam | LBFGS,
    *,
    batch: int | None = None,
    seed: int = 0,
) -> int:
    """Minimise the mean squared error in place, and return the number of steps taken.

    Each step uses all the data, or `batch` points drawn with replacement from `seed`.
    """
    if batch is not None and isinstance(optimiser, LBFGS):
        raise ValueError("L-BFGS must have the full batch: its line search compares losses")
    generator = torch.Generator().manual_seed(seed)
    home, device = next(network.parameters()).device, device_for(*network.parameters(), z, y)
    parameters, z, y = list(network.to(device).parameters()), z.to(device), y.to(device)

    def backward() -> Tensor:
        rows = (
            ...
            if batch is None
            else torch.randint(len(z), (batch,), generator=generator, device="cpu")
        )
        loss = error(network, z[rows], y[rows])
        gradients = torch.autograd.grad(loss, parameters)
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter.grad = gradient
        return loss.detach()

    steps = optimiser.minimise(parameters, backward)
    network.to(home)
    return steps
