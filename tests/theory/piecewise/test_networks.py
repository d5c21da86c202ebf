from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from theory.piecewise import networks, sawtooth
from theory.piecewise.networks import Affine, ReluNetwork

SPLIT, JOIN = Affine.of([[1], [1]], [0, -0.5]), Affine.of([[2, -4]], [0])


@pytest.mark.parametrize("sizes", [(1, 1), (1, 9, 1), (1, 6, 5, 7, 1)])
def test_the_function_is_the_forward_pass_exactly(sizes):
    rng = np.random.default_rng(0)
    layers = [(rng.normal(size=(b, a)), rng.normal(size=b) / 3) for a, b in pairwise(sizes)]
    network = ReluNetwork([Affine.of(weight.tolist(), bias.tolist()) for weight, bias in layers])
    exact = np.vectorize(Fraction, otypes=[object])
    for z in (Fraction(i, 13) for i in range(14)):
        x = np.array([z])
        for weight, bias in layers:
            output = exact(weight) @ x + exact(bias)
            x = np.maximum(output, 0)
        assert network.function(z) == output[0]
    assert (network.depth, network.width) == (len(sizes) - 2, max(sizes[1:-1], default=0))


@pytest.mark.parametrize(
    "between",
    [
        SPLIT.after(JOIN),
        Affine.of([[2, -4], [2, -4]], [0, -0.5]),
    ],
)
def test_the_sawtooth_costs_six_a_layer_with_the_scalar_written_out_or_not(between):
    network = ReluNetwork([SPLIT, between, between, JOIN])
    assert network.function == sawtooth(3).restricted()
    assert network.variation_norm == 18


def test_a_scalar_that_was_written_out_keeps_its_scale():
    doubled, halved = Affine.of([[4, -8]], [1]), Affine.of([[0.5], [0.5]], [-0.5, -1])
    swap = Affine.of([[0, 1], [1, 0]], [0, 0])
    network = ReluNetwork([SPLIT, swap.after(swap.after(halved.after(doubled))), JOIN])
    assert network.function == sawtooth(2).restricted()
    assert network.variation_norm == (4 + 8 + 1 + 0) + (1 + 2 + 0 + 0)


def test_a_hidden_scalar_is_scaled_to_the_unit_interval():
    # The units see 3 tau + 1 and 1 - 6 tau, so the second layer is relu(3 s + 1) + relu(1 - 6 s).
    network = ReluNetwork(
        [SPLIT, Affine.of([[6, -12], [-12, 24]], [1, 1]), Affine.of([[1, 1]], [0])]
    )
    assert network.variation_norm == 6 + (3 + 6 + 2 + 2)
    # With 1 added to both units the scalar is tau - 2 up to scale, and is shifted back to tau.
    shifted = Affine.of([[1], [1], [0]], [0, -0.5, 1])
    network = ReluNetwork([shifted, Affine.of([[-2, 4, 2]], [0]), Affine.of([[1]], [0])])
    assert network.variation_norm == 6 + (1 + 2 + 1)


def test_vector_layers():
    network = ReluNetwork([SPLIT, Affine.of([[3, 4], [0, 1]], [1, -2]), Affine.of([[2, -1]], [-5])])
    first = (1 + 1) + 0 + (1 + 0.5)
    second = (2 * 5 + 1 * 1) + 3 + (6 + 8)
    assert network.variation_norm == first + second


def test_networks_with_no_hidden_layer_or_a_dead_one():
    assert ReluNetwork([Affine.of([[-2]], [3])]).variation_norm == 5
    dead = ReluNetwork([SPLIT, Affine.of([[0, 0]], [1]), Affine.of([[2]], [0])])
    assert (dead.function(0.3), dead.variation_norm) == (2, 3.5 + 2)


def test_the_limit_on_a_layer(monkeypatch):
    monkeypatch.setattr(networks, "MAX_LAYER_PIECES", 7)
    between = SPLIT.after(JOIN)
    assert ReluNetwork([SPLIT, between, between, JOIN]).function.peaks() == 4
    with pytest.raises(ValueError, match="more than 7 linear pieces"):
        assert ReluNetwork([SPLIT, between, between, between, JOIN]).function


def test_one_piece_past_the_limit_on_a_layer_is_refused(monkeypatch):
    monkeypatch.setattr(networks, "MAX_LAYER_PIECES", 6)
    between = SPLIT.after(JOIN)
    with pytest.raises(ValueError, match="more than 6 linear pieces"):
        assert ReluNetwork([SPLIT, between, between, JOIN]).function  # g_3 has seven kinks
