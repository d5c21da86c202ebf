"""A sampled network's kernels miss their limits by the inverse square root of its width."""

import math

import numpy as np
import pytest
import torch
from scipy.stats import linregress

from numerics import EmpiricalNTK
from numerics.networks import Activation, Dense, Residual, Serial, mlp

X = np.random.default_rng(0).standard_normal((8, 3)) * np.linspace(0.5, 2, 8)[:, None]
WIDTHS, DRAWS = np.array([16, 64, 256, 1024]), np.array([16, 12, 10, 8])
NETWORKS = {
    "relu": mlp(3, "relu", bias_std=0.2),
    "erf": mlp(3, "erf", 1.5, 0.1),
    "tanh": mlp(3, "tanh", 1.3, 0.3),
    "residual": Serial(
        Dense(1.5, 0.1),
        Residual(Activation("gelu"), Dense(1.4), scale=0.7),
        Activation("erf"),
        Dense(),
    ),
}


@pytest.mark.parametrize("name", NETWORKS)
def test_the_fitted_exponent_is_minus_one_half(name):
    net, widths = NETWORKS[name], WIDTHS.repeat(DRAWS)
    limits, misses = np.stack([net.ntk(X), net.nngp(X)]), []
    for seed, width in enumerate(widths):
        module = net.sample(3, width, seed)
        with torch.no_grad():
            features, last = module[:-1](torch.from_numpy(X)).numpy(), module[-1]
        # The output's covariance over the last layer's draws.
        covariance = last.weight_gain**2 * features @ features.T + last.bias_gain**2
        misses.append(np.linalg.norm([EmpiricalNTK(module)(X), covariance] - limits, axis=(1, 2)))
    for errors in np.transpose(misses):
        line = linregress(np.log(widths), np.log(errors))
        # Four standard errors, and narrow enough to tell -1/2 from -1/4. A wrong limit gives 0.
        assert abs(line.slope + 1 / 2) < 4 * line.stderr < 1 / 4


@pytest.mark.cuda
def test_the_mean_over_many_outputs_on_cuda_is_near_the_limit():
    net, x, width = NETWORKS["residual"], torch.from_numpy(X).cuda(), 400
    found = EmpiricalNTK(net.sample(3, width, 0, outputs=5).cuda())(x)
    assert (found - net.ntk(x)).norm() < 4 * net.ntk(x).norm() / math.sqrt(width)
