import copy

import pytest
import torch
from torch.nn import functional

from numerics.training.deep import error, exact_sawtooth, mlp, train_deep
from numerics.training.optimisers import LBFGS, Adam

Z = torch.linspace(0, 1, 513, dtype=torch.float64)


@pytest.mark.parametrize("depth", [1, 2, 5, 8])
def test_exact_start_is_the_triangle_wave(depth):
    phase = Z * 2 ** (depth - 1)
    network = exact_sawtooth(depth).double()
    assert torch.equal(network(Z[:, None])[:, 0], 2 * (phase - phase.round()).abs())
    assert sum(parameter.numel() for parameter in network.parameters()) == 6 * depth + 1


@pytest.mark.parametrize("options", [{}, {"residual": True}, {"layer_norm": True}])
@pytest.mark.parametrize("activation", ["relu", "gelu"])
def test_architecture(options, activation):
    network = mlp(3, 5, 0, activation=activation, **options).double()
    linears = [part for part in network.modules() if isinstance(part, torch.nn.Linear)]
    assert [tuple(part.weight.shape) for part in linears] == [(5, 1), (5, 5), (5, 5), (1, 5)]
    hidden = Z[:, None]
    for index, linear in enumerate(linears[:-1]):
        result = linear(hidden)
        if "layer_norm" in options:
            result = functional.layer_norm(result, [5])
        result = getattr(functional, activation)(result)
        hidden = hidden + result if index and "residual" in options else result
    torch.testing.assert_close(network(Z[:, None]), linears[-1](hidden))


def test_seed_fixes_the_weights_and_spares_the_global_generator():
    before = torch.get_rng_state()
    first, again, other = (next(mlp(2, 3, seed).parameters()) for seed in (4, 4, 5))
    assert torch.equal(first, again) and not torch.equal(first, other)
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("batch", [None, 16])
def test_training_follows_a_plain_loop(batch):
    network, y = mlp(2, 4, 0, residual=True, layer_norm=True).double(), Z.square()
    plain = copy.deepcopy(network)
    assert train_deep(network, Z, y, Adam(6, 0.02), batch=batch, seed=3) == 6
    optimiser = torch.optim.Adam(plain.parameters(), lr=0.02)
    generator = torch.Generator().manual_seed(3)
    for _ in range(6):
        rows = torch.randint(513, (batch,), generator=generator) if batch else torch.arange(513)
        optimiser.zero_grad()
        functional.mse_loss(plain(Z[rows, None]), y[rows, None]).backward()
        optimiser.step()
    torch.testing.assert_close(network.state_dict(), plain.state_dict())
    torch.testing.assert_close(
        error(network, Z, y), functional.mse_loss(plain(Z[:, None])[:, 0], y)
    )


def test_lbfgs_repairs_a_shifted_readout():
    network = exact_sawtooth(1).double()
    y = network(Z[:, None])[:, 0].detach() + 0.25
    train_deep(network, Z, y, LBFGS(50))
    assert error(network, Z, y) < 1e-6  # from 1/16; it stops when a step gains under 1e-9


def test_bad_input_is_named():
    for shape in [(0, 1), (1, 0)]:
        with pytest.raises(ValueError, match="from 1 up"):
            mlp(*shape, seed=0)
    with pytest.raises(ValueError, match=r"tanh, not 'swish'"):
        mlp(1, 1, 0, activation="swish")
    with pytest.raises(ValueError, match="full batch"):
        train_deep(mlp(1, 1, 0), Z, Z, LBFGS(1), batch=4)


@pytest.mark.cuda
def test_cuda_follows_the_cpu():
    outputs = []
    for device in ("cpu", "cuda"):
        network = mlp(3, 8, 0, activation="gelu", residual=True, layer_norm=True)
        z = Z.to(device)
        train_deep(network.to(device, z.dtype), z, z.square(), Adam(10, 0.01, warmup=2), batch=32)
        outputs.append(network(z[:, None]).cpu())
    # The fused CUDA Adam keeps its step count, and so its bias correction, in float32.
    torch.testing.assert_close(*outputs, rtol=0, atol=1e-4)
