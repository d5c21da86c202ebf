"""A finite ReLU network at initialisation: its random features, Jacobian and Fisher matrix.

    h_1 = W_1 x (+ b),    a_l = sqrt(2 / m_l) relu(h_l),    h_{l+1} = W_{l+1} a_l,

with standard normal weights, b = 0 and one output. With D - 1 hidden layers of growing widths
m_l, the features' Gram matrix tends to `NNGP(D)` and the Jacobian's to `NTK(D, bias)`, with
errors of order 1/sqrt(width). A ReLU's slope at its kink is 1/2, as in `NTK`.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from numerics.arguments import require_integer
from numerics.devices import device_for, like
from numerics.gradients import carries_gradient
from numerics.kernels import NTK
from numerics.memory import require_memory
from numerics.networks.dense import Dense
from numerics.networks.modules import Elementwise, ScaledLinear
from numerics.tensors import point_tensor, with_gradient


class RandomNetwork:
    """One draw of the weights, fixed by `seed` on every device. Arrays give arrays, as in kernels.

    It is the finite form of `NTK(depth, bias).network`, which `module` holds as a torch module.

    >>> RandomNetwork(dim=2, widths=[8, 5], seed=0).features([[1.0, 0.0]]).shape
    (1, 5)
    """

    @torch.inference_mode(False)  # or autograd could not use the weights
    def __init__(self, dim: int, widths: Sequence[int], seed: int, bias: bool = False) -> None:
        require_integer(dim, "dim", 1)
        require_integer(seed, "seed", 0)
        if np.ndim(widths) != 1 or len(widths) == 0:
            raise ValueError(f"widths must list the hidden layers, as in [64, 64], not {widths!r}")
        for width in widths:
            require_integer(width, "a width", 1)
        self.dim, self.widths, self.bias = int(dim), tuple(map(int, widths)), bias
        sizes = list(pairwise((self.dim, *self.widths, 1)))
        self.parameter_count = sum(a * b for a, b in sizes) + (self.widths[0] if bias else 0)
        _require_floats(self.parameter_count, "the network", torch.device("cpu"))

        rng = np.random.default_rng(seed)
        dense = (part for part in NTK(len(sizes)).network.layers if isinstance(part, Dense))
        drawn = [part.module(*size, rng) for part, size in zip(dense, sizes, strict=True)]
        first, *later = cast(list[ScaledLinear], drawn)
        first.weight_gain = 1.0  # the input's covariance is x.y here, not x.y / dim
        if bias:  # added by hand, so that it uses up none of the seed's draws
            first.bias, first.bias_gain = nn.Parameter(first.weight.new_zeros(self.widths[0])), 1.0
        hidden = (part for layer in later for part in (Elementwise(_relu), layer))
        self.module = nn.Sequential(first, *hidden)
        self._gains = [layer.weight_gain for layer in (first, *later)]
        self.weights = [layer.weight.detach() for layer in (first, *later)]

    def features(self, x: Any) -> Any:
        """The last hidden layer, one row a point."""
        return like(self._run(self.module[:-1], x) * self._gains[-1], x)

    def __call__(self, x: Any) -> Any:
        """The output at each row of `x`."""
        return like(self._run(self.module, x)[:, 0], x)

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
        gram = factors[0][0].new_zeros(n, n)
        for backward, forward in factors:
            gram.addcmul_(backward @ backward.T, forward @ forward.T)
        return like(gram, x)

    def _points(self, x: Any) -> Tensor:
        points = with_gradient(point_tensor(x, "x"), x).to(device_for(x))
        if points.shape[1] != self.dim:
            raise ValueError(f"x must have the network's {self.dim} columns, not {points.shape[1]}")
        return points

    def _run(self, module: nn.Module, x: Any) -> Tensor:
        points = self._points(x)
        _require_floats(2 * len(points) * max(self.widths), "the forward pass", points.device)
        return _apply(module, points)

    def _jacobian(self, x: Any) -> Tensor:
        factors = self._gradient_factors(x)
        n, device = len(factors[0][0]), factors[0][0].device
        _require_floats(2 * n * self.parameter_count, "the Jacobian", device)
        return torch.cat([(b[:, :, None] * a[:, None]).flatten(1) for b, a in factors], dim=1)

    def _gradient_factors(self, x: Any) -> list[tuple[Tensor, Tensor]]:
        """For each parameter, two factors whose outer product is its gradient at each row.

        `EmpiricalNTK` finds them for any module, but its trials cost more than this on few rows.
        """
        points = self._points(x)
        _require_floats(6 * len(points) * sum(self.widths), "the backward pass", points.device)
        graph = carries_gradient(points)
        with torch.inference_mode(False), torch.enable_grad():
            units = [points if graph else points.detach().clone().requires_grad_()]
            for layer in self.module:
                units.append(_apply(layer, units[-1]))
            backward = torch.autograd.grad(units[-1].sum(), units[1::2], create_graph=graph)
        with torch.set_grad_enabled(graph):
            forward = [a * gain for a, gain in zip(units[::2], self._gains, strict=True)]
        factors = list(zip(backward, forward, strict=True))
        return [*factors, (backward[0], points.new_ones(len(points), 1))] if self.bias else factors


def _apply(module: nn.Module, x: Tensor) -> Tensor:
    parameters = {name: value.detach().to(x.device) for name, value in module.named_parameters()}
    return torch.func.functional_call(module, parameters, x)


def _relu(z: Tensor) -> Tensor:
    return torch.maximum(z, z.new_zeros(()))  # whose slope at a tie is 1/2


def _require_floats(floats: int, what: str, device: torch.device) -> None:
    require_memory(8 * floats, what, "use fewer points or narrower layers", device)
