"""The float64 empirical NTK against Jacobians from `torch.func`."""

import torch
from torch import nn
from torch.func import functional_call, grad, vmap

from numerics.networks.empirical import EmpiricalNTK
from tests.benchmarks.harness import Comparison, measure

DIM, WIDTH = 32, 512
# The peer holds two blocks of the Jacobian, of 0.56 GB each on a CPU. A GPU has room for all of it.
PEER_ROWS = {"cpu": 250, "cuda": 4000}


def compare(work, options):
    device, n = getattr(options, "device", "cpu"), round(1000 * work**0.5)
    torch.manual_seed(0)
    layers = nn.Linear(DIM, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU()
    module = nn.Sequential(*layers, nn.Linear(WIDTH, 1)).to(device, torch.float64)
    x = torch.randn(n, DIM, dtype=torch.float64).to(device)

    def finished(function):
        with torch.no_grad():
            result = function()
        result[-1, -1].item()  # waits for a GPU
        return result

    case = f"Empirical NTK, two hidden layers of {WIDTH}, d = {DIM}, n = {n:,}"
    ours = measure(lambda: finished(lambda: EmpiricalNTK(module)(x)))
    if work > 1 and device == "cpu":
        corner = _by_jacobians(module, x[:100], 100)
        accuracy = _accuracy(ours.result[:100, :100], corner)
        yield Comparison(case, ours, "Jacobians would take minutes", None, accuracy)
        return
    peer = measure(lambda: finished(lambda: _by_jacobians(module, x, PEER_ROWS[device])))
    yield Comparison(case, ours, "torch.func Jacobians", peer, _accuracy(ours.result, peer.result))


def _accuracy(found, expected):
    return f"off the Jacobians' by {(found - expected).abs().max() / expected.max():.0e}, relative"


def _by_jacobians(module, x, rows):
    """As torch's tutorial on tangent kernels does, by blocks, and using the symmetry."""
    parameters = {name: parameter.detach() for name, parameter in module.named_parameters()}
    gradient = grad(lambda values, row: functional_call(module, values, row[None])[0, 0])

    def jacobians(block):
        return [
            part.flatten(1) for part in vmap(gradient, (None, 0))(parameters, x[block]).values()
        ]

    def product(left, right):
        return sum(one @ other.T for one, other in zip(left, right, strict=True))

    blocks = [slice(start, start + rows) for start in range(0, len(x), rows)]
    gram = x.new_empty(len(x), len(x))
    for count, i in enumerate(blocks):
        left = jacobians(i)
        gram[i, i] = product(left, left)
        for j in blocks[:count]:
            gram[i, j] = product(left, jacobians(j))
            gram[j, i] = gram[i, j].T
        del left
    return gram
