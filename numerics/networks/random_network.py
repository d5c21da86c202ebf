"""A finite ReLU network at initialisation: its random features, Jacobian and Fisher matrix.

    h_1 = W_1 x (+ b),    a_l = sqrt(2 / m_l) relu(h_l),    h_{l+1} = W_{l+1} a_l,

with standard normal weights, b = 0 and one output. With D - 1 hidden layers of growing widths
m_l, the features' Gram matrix tends to `NNGP(D)` and the Jacobian's to `NTK(D, bias)`, with
errors of order 1/sqrt(width). A ReLU's slope at its kink is 1/2, as in `NTK`.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from numerics.arguments import require_integer
from numerics.devices import device_for, like
from numerics.memory import require_memory
from numerics.tensors import point_tensor


class RandomNetwork:
    """One draw of the weights, fixed by `seed` on every device. Arrays give arrays, as in kernels.

    >>> RandomNetwork(dim=2, widths=[8, 5], seed=0).features([[1.0, 0.0]]).shape
    (1, 5)
    """

    def __init__(self, dim: int, widths: Sequence[int], seed: int, bias: bool = False) -> None:
        require_integer(dim, "dim", 1)
        require_integer(seed, "seed", 0)
        if np.ndim(widths) != 1 or len(widths) == 0:
            raise ValueError(f"widths must list the hidden layers, as in [64, 64], not {widths!r}")
        for width in widths:
            require_integer(width, "a width", 1)
        self.dim, self.widths, self.bias = int(dim), tuple(map(int, widths)), bias
        shapes = list(zip((*self.widths, 1), (self.dim, *self.widths), strict=True))
        self.parameter_count = sum(map(math.prod, shapes)) + (self.widths[0] if bias else 0)
        _require_floats(self.parameter_count, "the network", torch.device("cpu"))
        rng = np.random.default_rng(seed)
        self.weights = [torch.from_numpy(rng.standard_normal(shape)) for shape in shapes]

    def features(self, x: Any) -> Any:
        """The last hidden layer, one row a point."""
        return like(self._activations(x)[-1], x)

    def __call__(self, x: Any) -> Any:
        """The output at each row of `x`."""
        features = self._activations(x)[-1]
        return like(features @ self.weights[-1][0].to(features.device), x)

    def jacobian(self, x: Any) -> Any:
        """J: each row is the output's gradient in W_1, W_2, ... (row by row), and then in b."""
        return like(self._jacobian(x), x)

    def fisher(self, x: Any) -> Any:
        """J^T J: the Fisher information in the rows of `x`, under Gaussian noise of variance 1."""
        jacobian = self._jacobian(x)
        _require_floats(self.parameter_count**2, "the Fisher matrix", jacobian.device)
        return like(jacobian.T @ jacobian, x)

    def tangent_gram(self, x: Any) -> Any:
        """J J^T, the empirical NTK, summed layer by layer without forming J."""
        factors = self._gradient_factors(x)
        n, device = len(factors[0][0]), factors[0][0].device
        _require_floats(3 * n**2, "the empirical NTK", device)
        gram = torch.zeros(n, n, dtype=torch.float64, device=device)
        for backward, forward in factors:
            gram.addcmul_(backward @ backward.T, forward @ forward.T)
        return like(gram, x)

    def _activations(self, x: Any) -> list[Tensor]:
        """x, a_1, a_2, ..."""
        points = point_tensor(x, "x").to(device_for(x))
        if points.shape[1] != self.dim:
            raise ValueError(f"x must have the network's {self.dim} columns, not {points.shape[1]}")
        _require_floats(len(points) * sum(self.widths), "the forward pass", points.device)
        activations = [points]
        for weight in self.weights[:-1]:
            hidden = activations[-1] @ weight.to(points.device).T
            activations.append(hidden.relu_().mul_(math.sqrt(2 / len(weight))))
        return activations

    def _gradient_factors(self, x: Any) -> list[tuple[Tensor, Tensor]]:
        """For each block of parameters, two factors whose outer product is its gradient."""
        activations = self._activations(x)
        ones = activations[0].new_ones(len(activations[0]), 1)
        _require_floats(3 * len(ones) * sum(self.widths), "the backward pass", ones.device)
        weights = [weight.to(ones.device) for weight in self.weights]
        backward = [ones]
        for layer in reversed(range(len(self.widths))):
            slope = (1 + (activations[layer] @ weights[layer].T).sign_()) / 2
            scale = math.sqrt(2 / self.widths[layer])
            backward.insert(0, scale * slope * (backward[0] @ weights[layer + 1]))
        factors = list(zip(backward, activations, strict=True))
        return [*factors, (backward[0], ones)] if self.bias else factors

    def _jacobian(self, x: Any) -> Tensor:
        factors = self._gradient_factors(x)
        n, device = len(factors[0][0]), factors[0][0].device
        _require_floats(2 * n * self.parameter_count, "the Jacobian", device)
        return torch.cat([(b[:, :, None] * a[:, None, :]).flatten(1) for b, a in factors], dim=1)


def _require_floats(floats: int, what: str, device: torch.device) -> None:
    require_memory(8 * floats, what, "use fewer points or narrower layers", device)
