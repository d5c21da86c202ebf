"""Times neural-tangents' Gram matrix in its own environment: POINTS.npy NETWORK OUT.json."""

import json
import sys
from pathlib import Path

import jax
import numpy as np
from harness import measure
from neural_tangents import stax

ACTIVATIONS = {
    "relu": stax.Relu,
    "erf": stax.Erf,
    "tanh": lambda: stax.ElementwiseNumerical(jax.numpy.tanh, deg=25),
}


def main(points, network, out):
    jax.config.update("jax_enable_x64", True)
    x = jax.numpy.asarray(np.load(points))
    activation, (first, *later) = json.loads(network)
    layers = [stax.Dense(1, *first)]
    for stds in later:
        layers += [ACTIVATIONS[activation](), stax.Dense(1, *stds)]
    kernel = stax.serial(*layers)[2]
    # Compiled ahead, so that the time is that of the compiled code alone.
    compiled = jax.jit(lambda rows: kernel(rows, None, "ntk")).lower(x).compile()
    timing = measure(lambda: compiled(x).block_until_ready())
    corner = np.asarray(timing.result)[:16, :16].tolist()
    Path(out).write_text(json.dumps([timing.seconds, timing.peak_bytes, corner]))


if __name__ == "__main__":
    main(*sys.argv[1:])
