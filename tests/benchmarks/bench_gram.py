"""The float64 NTK Gram matrix against jitted neural-tangents."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from numerics.kernels import NTK
from tests.benchmarks.harness import Comparison, Measurement, measure
from tests.numerics.kernels.fifty_digits import entry

# In low dimension every tile holds nearly parallel pairs, which cost more.
CASES = ("sphere", 30, 4), ("sphere", 3, 4), ("cube", 30, 4), ("sphere", 30, 32)
CORNER = 16  # accuracy is judged on this many rows and columns, which hold the hard pairs


def compare(work, options):
    n = round(5000 * work**0.5)
    for domain, dim, depth in CASES:
        yield _compare(_points(domain, n, dim), domain, depth, options.neural_tangents)


def _points(domain, n, dim):
    x = np.random.default_rng(0).standard_normal((n, dim))
    x[1:6] = x[0] + np.logspace(-1, -10, 5)[:, None] * x[1:6]
    x[6:9] = -x[3:6]
    x = np.sign(x) if domain == "cube" else x
    return x / np.linalg.norm(x, axis=1, keepdims=True)


def _compare(x, domain, depth, python):
    exact = np.array([[entry(a, b, depth)[1] for b in x[:CORNER]] for a in x[:CORNER]])
    ours = measure(lambda: NTK(depth)(x))
    size, ours.result = ours.result.nbytes, ours.result[:CORNER, :CORNER].copy()
    n, dim = x.shape
    case = f"Gram matrix, {domain}, d = {dim}, depth {depth}, n = {n:,} ({size / 1e6:,.0f} MB)"
    accuracy = f"off 50-digit values by {abs(ours.result - exact).max():.0e}"
    if python is None:
        return Comparison(case, ours, "needs --neural-tangents", None, accuracy)
    peer = _neural_tangents(python, x, depth)
    accuracy += f"; the peer by {abs(peer.result - exact).max():.0e}"
    return Comparison(case, ours, "neural-tangents, jitted", peer, accuracy)


def _neural_tangents(python, x, depth):
    stds = [(x.shape[1] ** 0.5, None)] + [(2**0.5, None)] * (depth - 1)
    return neural_tangents(python, x, "relu", stds)


def neural_tangents(python, x, activation, stds):
    """Its NTK, for dense layers with these standard deviations of weights and biases."""
    script = Path(__file__).with_name("neural_tangents_peer.py")
    with tempfile.TemporaryDirectory() as folder:
        points, out = Path(folder, "points.npy"), Path(folder, "out.json")
        np.save(points, x)
        quiet = os.environ | {"TF_ENABLE_ONEDNN_OPTS": "0", "TF_CPP_MIN_LOG_LEVEL": "2"}
        network = json.dumps([activation, stds])
        subprocess.run([python, script, points, network, out], check=True, env=quiet)
        return Measurement(*json.loads(out.read_text()))
