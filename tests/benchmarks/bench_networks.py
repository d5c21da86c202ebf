"""The float64 NTK of networks with biases, on rows of differing norms.

On a CPU the peer is jitted neural-tangents. On a GPU it is the textbook recursion in torch.
"""

import math

import numpy as np
import torch

from numerics import NTK
from numerics.networks import mlp
from tests.benchmarks.bench_gram import CORNER, neural_tangents
from tests.benchmarks.harness import Comparison, measure
from tests.numerics.networks.oracle import entry

DIM, DEPTH, WEIGHT, BIAS = 30, 4, 1.5, 0.1
SIZES = {"relu": 5000, "erf": 5000, "tanh": 500}
DEGREE = 25  # of the peer's Gauss-Hermite rule for tanh


def compare(work, options):
    for activation, n in SIZES.items():
        # At ten times the work, the peer's quadrature would not fit in memory.
        if work == 1 or activation != "tanh":
            yield _differing_norms(activation, _rows(round(n * work**0.5)), options)
    x = _rows(round(5000 * work**0.5))
    x = torch.from_numpy(x / np.linalg.norm(x, axis=1, keepdims=True)).to(options.device)
    for activation in SIZES:
        kernel = mlp(DEPTH, activation, WEIGHT, BIAS).ntk
        ours, peer = _measure(kernel, x * math.sqrt(DIM)), _measure(NTK(DEPTH), x)
        case = f"{activation}, equal norms, n = {len(x):,}"
        yield Comparison(case, ours, "our NTK(4), by its table", peer, "-")


def _rows(n):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((n, DIM)) * rng.uniform(0.5, 1.5, (n, 1))
    x[1:6] = x[0] + np.logspace(-1, -10, 5)[:, None] * x[1:6]
    x[6:9] = -x[3:6]
    return x


def _measure(kernel, x):
    # Reading the corner waits for a GPU to finish.
    measurement = measure(lambda: kernel(x)[:CORNER, :CORNER].cpu().numpy().copy())
    if x.is_cuda:
        torch.cuda.reset_peak_memory_stats()
        before = torch.cuda.memory_allocated()
        kernel(x)
        measurement.peak_bytes = torch.cuda.max_memory_allocated() - before
    return measurement


def _differing_norms(activation, x, options):
    net, rows = mlp(DEPTH, activation, WEIGHT, BIAS), torch.from_numpy(x).to(options.device)
    ours, corner = _measure(net.ntk, rows), x[:CORNER]
    if activation == "tanh":
        source, exact = "a rule of degree 300", _textbook(activation, rows[:CORNER].cpu(), 300)
    else:
        source, exact = "50-digit values", [[entry(net, a, b)[1] for b in corner] for a in corner]
    exact = np.asarray(exact)
    case = f"{activation}, differing norms, n = {len(x):,} ({8e-6 * len(x) ** 2:,.0f} MB)"
    accuracy = f"off {source} by {abs(ours.result - exact).max():.0e}"
    if rows.is_cuda:
        name, peer = "textbook, in torch", _measure(lambda x: _textbook(activation, x), rows)
    elif options.neural_tangents:
        stds = [(WEIGHT, BIAS)] * DEPTH
        name = "neural-tangents, jitted"
        peer = neural_tangents(options.neural_tangents, x, activation, stds)
    else:
        return Comparison(case, ours, "needs --neural-tangents", None, accuracy)
    accuracy += f"; the peer by {abs(peer.result - exact).max():.0e}"
    return Comparison(case, ours, name, peer, accuracy)


def _textbook(activation, x, degree=DEGREE):
    tangent = covariance = WEIGHT**2 * (x @ x.T) / DIM + BIAS**2
    for _ in range(DEPTH - 1):
        value, slope = _moments(activation, covariance, degree)
        covariance = WEIGHT**2 * value + BIAS**2
        tangent = covariance + WEIGHT**2 * slope * tangent
    return tangent


def _moments(activation, covariance, degree):
    p, q = covariance.diagonal()[:, None], covariance.diagonal()
    if activation == "erf":
        both = (1 + 2 * p) * (1 + 2 * q)
        value = 2 / math.pi * torch.asin(2 * covariance * both.rsqrt())
        return value, 4 / math.pi * (both - 4 * covariance**2).rsqrt()
    scale = (p * q).sqrt()
    cosine = (covariance / scale).clamp(-1, 1)
    sine = (1 - cosine**2).sqrt()
    if activation == "relu":
        slope = (math.pi - cosine.acos()) / math.tau
        return scale * sine / math.tau + covariance * slope, slope
    z, weights = (p.new_tensor(part) for part in np.polynomial.hermite_e.hermegauss(degree))
    weights = weights[:, None] * weights / weights.sum() ** 2
    first = torch.tanh(p.sqrt()[..., None, None] * z[:, None])
    mixed = cosine[..., None, None] * z[:, None] + sine[..., None, None] * z
    second = torch.tanh(q.sqrt()[:, None, None] * mixed)
    parts = first * second, (1 - first**2) * (1 - second**2)
    return [(part * weights).sum(dim=(2, 3)) for part in parts]
