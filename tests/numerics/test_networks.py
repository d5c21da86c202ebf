import math

import numpy as np
import pytest
import torch

from numerics import EmpiricalNTK
from numerics.kernels import NNGP, NTK
from numerics.networks import RandomNetwork

POINTS = np.array([[1.0, 0, 0], [0.6, 0.8, 0], [-0.5, 0.2, 0.4], [0, 0, 0]])


@pytest.mark.parametrize("bias", [False, True])
def test_jacobian_fisher_and_tangent_gram_match_autograd(bias):
    network, x = RandomNetwork(3, [7, 5], seed=0, bias=bias), torch.from_numpy(POINTS[:3])

    def output(first, second, last, shift):
        hidden = math.sqrt(2 / 7) * torch.relu(x @ first.T + shift)
        return math.sqrt(2 / 5) * torch.relu(hidden @ second.T) @ last[0]

    parameters = (*network.weights, torch.zeros(7, dtype=torch.float64))
    blocks = torch.autograd.functional.jacobian(output, parameters)[: 4 if bias else 3]
    jacobian = torch.cat([block.flatten(1) for block in blocks], dim=1)
    assert jacobian.shape == (3, network.parameter_count)
    torch.testing.assert_close(network(x), output(*parameters))
    torch.testing.assert_close(network.jacobian(x), jacobian)
    torch.testing.assert_close(network.fisher(x), jacobian.T @ jacobian)
    torch.testing.assert_close(network.tangent_gram(x), jacobian @ jacobian.T)


@pytest.mark.parametrize("widths", [[2000], [200, 200]])
def test_wide_networks_average_to_their_kernels_even_at_a_zero_row(widths):
    networks, depth = [RandomNetwork(3, widths, seed, True) for seed in range(60)], len(widths) + 1
    features = [network.features(POINTS) for network in networks]
    for draws, kernel in [
        ([rows @ rows.T for rows in features], NNGP(depth)),
        ([network.tangent_gram(POINTS) for network in networks], NTK(depth, bias=True)),
    ]:
        five_standard_errors = 5 * np.std(draws, axis=0) / math.sqrt(len(draws))
        assert (abs(np.mean(draws, axis=0) - kernel(POINTS)) <= five_standard_errors).all()


def test_the_tangent_gram_carries_its_gradient_and_needs_none():
    x = torch.arange(6.0, dtype=torch.float64).view(2, 3).cos()
    with torch.inference_mode():
        network = RandomNetwork(3, [5, 4], 0, bias=True)
        found = network.tangent_gram(x.clone())
    torch.testing.assert_close(found, EmpiricalNTK(network.module)(x))
    assert torch.autograd.gradcheck(network.tangent_gram, x.requires_grad_())


def test_the_seed_alone_fixes_the_features():
    features = RandomNetwork(3, [6], seed=1).features(POINTS)
    assert RandomNetwork(3, [6], seed=1).features(POINTS[1:]) == pytest.approx(features[1:])
    assert RandomNetwork(3, [6], seed=2).features(POINTS) != pytest.approx(features)


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: RandomNetwork(0, [8], 0), ValueError, "dim must be .* from 1 up"),
        (lambda: RandomNetwork(3, [8], -1), ValueError, "seed must be .* from 0 up"),
        (lambda: RandomNetwork(3, 8, 0), ValueError, "widths must list"),
        (lambda: RandomNetwork(3, [], 0), ValueError, "widths must list"),
        (lambda: RandomNetwork(3, [8, 0], 0), ValueError, "a width must be .* from 1 up"),
        (lambda: RandomNetwork(2, [8], 0).features(POINTS), ValueError, "2 columns, not 3"),
        (lambda: RandomNetwork(3, [10**6] * 2, 0), MemoryError, "network needs 8,000.0 GB"),
        (lambda: RandomNetwork(1, [1], 0).tangent_gram(np.ones((10**6, 1))), MemoryError, "NTK"),
        (lambda: RandomNetwork(3, [1000] * 2, 0).fisher(POINTS), MemoryError, "Fisher matrix"),
    ],
)
def test_bad_requests_are_named(action, error, message):
    with pytest.raises(error, match=message):
        action()


def test_the_smallest_network_is_one_unit_without_a_bias():
    network = RandomNetwork(1, [1], 0)
    inner, outer = np.random.default_rng(0).standard_normal(2)
    x = np.array([[-3.0], [3.0]])
    assert network(x) == pytest.approx(outer * math.sqrt(2) * np.maximum(inner * x[:, 0], 0))
    assert network.jacobian(x).shape == (2, 2)


@pytest.mark.parametrize("method", ["features", "jacobian", "fisher"])
def test_the_memory_asked_for_covers_the_result_and_little_more(method, monkeypatch):
    network, asked = RandomNetwork(3, [20], 0), []
    monkeypatch.setattr(
        "numerics.networks.random_network.require_memory", lambda size, *_: asked.append(size)
    )
    result = getattr(network, method)(np.ones((30, 3)))
    assert result.nbytes <= asked[-1] <= 3 * result.nbytes


@pytest.mark.cuda
def test_cuda_matches_the_cpu():
    network, x = RandomNetwork(3, [7, 5], seed=0, bias=True), torch.from_numpy(POINTS)
    for method in network, network.features, network.fisher, network.tangent_gram:
        torch.testing.assert_close(method(x.cuda()).cpu(), method(x))
