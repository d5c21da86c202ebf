"""Gradient descent on a finite network in the NTK parametrisation. Nothing is linearised."""

import copy
from collections.abc import Callable

import torch
from torch import Tensor

from numerics.devices import device_for, like
from numerics.networks import RandomNetwork


def descend(
    network: RandomNetwork, x: Tensor, y: Tensor, step_size: float, steps: int
) -> Callable[[Tensor], Tensor]:
    """Minimise half the sum of squared errors, and return the trained function.

    `network` is the start and is left as it was. The descent is stable only while `step_size` is
    under 2 / (the largest eigenvalue of the tangent Gram matrix on `x`).
    """
    device = device_for(x, y)
    x, y = x.to(device), y.to(device)
    module = copy.deepcopy(network.module).to(device)
    parameters = list(module.parameters())
    for _ in range(steps):
        gradients = torch.autograd.grad((module(x)[:, 0] - y).square().sum() / 2, parameters)
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter.detach().sub_(gradient, alpha=step_size)
    return torch.no_grad()(lambda points: like(module(points.to(device))[:, 0], points))
