"""The entries of networks' kernels, against independent values."""

import math

import numpy as np
import pytest
import torch

from numerics.networks import Activation, Dense, Residual, Serial, mlp
from tests.numerics.networks.neural_tangents_values import VALUES, X, Y
from tests.numerics.networks.oracle import entry

PROMISED = 1e-12  # of the geometric mean of the two rows' own entries
DIM = 5


def chain(*names, weight=1.4, bias=0.0):
    hidden = (layer for name in names for layer in (Activation(name), Dense(weight, bias)))
    return Serial(Dense(weight, bias), *hidden)


CLOSED_FORMS = {
    "relu": mlp(4, "relu", 1.5, 0.1),
    "leaky": mlp(4, Activation("leaky_relu", slope=0.2), 1.3, 0.4),
    "abs": mlp(3, "abs", 1.0),
    "square": mlp(3, Activation("relu", power=2), 0.9, 0.2),
    "cube": mlp(2, Activation("relu", power=3), 0.9, 0.2),
    "erf": mlp(5, "erf", 1.5, 0.3),
    "steep erf": mlp(3, "erf", 300.0, 100.0),
    "gelu": mlp(4, "gelu", 1.4, 0.2),
    "sine": mlp(3, "sin", 2.0, 0.1),
    "kink after smooth": chain("erf", "gelu", "relu", "sin", "abs", bias=0.2),
    "kink after odd": chain("erf", "sin", "relu"),
    "kink after nearly linear": chain("erf", "relu", weight=1e-3),
    "kink after order": chain(*["erf"] * 20, "relu", weight=0.8, bias=1.0),
    "chaos": mlp(40, "erf", 3.0, 0.1),
    "residual": Serial(
        Dense(1.5, 0.1),
        Residual(Activation("gelu"), Dense(1.4), scale=0.2),
        Residual(Dense(), Residual(Activation("relu"), Dense(1.1, 0.3)), scale=-0.7),
        Activation("relu"),
        Dense(),
    ),
}


def hard_rows():
    """A row, others nearly parallel or opposite to it, of nearly its norm or not, and far ones."""
    first, *steps = np.random.default_rng(0).standard_normal((9, DIM))
    near = [first + size * step for size, step in zip([1e-14, 1e-9, 1e-6, 1e-3, 0.1], steps)]  # noqa: B905
    longer = [first * (1 + 1e-9), first * 1.001, 3 * near[1]]
    return np.array([first, *near, *longer, -first, -near[1], -near[3], -2 * near[2], *steps[5:]])


def assert_matches_oracle(net, rows, matrix):
    exact = np.array([entry(net, rows[0], row) for row in rows])
    own = np.array([entry(net, row, row) for row in rows])
    found = np.column_stack([matrix(kernel)[0, : len(rows)] for kernel in (net.nngp, net.ntk)])
    assert (abs(found - exact) / np.sqrt(own[0] * own)).max() < PROMISED


@pytest.mark.parametrize(("net", "nngp", "ntk"), VALUES)
def test_entries_match_neural_tangents(net, nngp, ntk):
    assert net.nngp(X, Y)[:, 0] == pytest.approx(nngp, rel=1e-9)  # its values are good to 2e-10
    assert net.ntk(X, Y)[:, 0] == pytest.approx(ntk, rel=1e-9)


@pytest.mark.parametrize("name", CLOSED_FORMS)
def test_closed_forms_match_fifty_digits(name):
    # In chaos, rows that differ by 1e-14 part, and so do rows that differ by a rounding.
    rows = hard_rows()[[0, *range(4, 6), *range(7, 8), *range(11, 16)] if name == "chaos" else ...]
    assert_matches_oracle(CLOSED_FORMS[name], rows, lambda kernel: kernel(rows))


@pytest.mark.parametrize("name", ["relu", "abs", "erf", "kink after odd", "residual"])
def test_so_do_tables_for_rows_of_one_norm(name):
    rows = np.vstack([hard_rows(), np.random.default_rng(1).standard_normal((120, DIM))])
    rows *= 3 / np.linalg.norm(rows, axis=1, keepdims=True)
    assert_matches_oracle(CLOSED_FORMS[name], rows[:16], lambda kernel: kernel(rows))


@pytest.mark.parametrize("name", ["relu", "kink after smooth"])
def test_so_do_entries_that_carry_a_gradient(name):
    rows = hard_rows()
    tracked = torch.tensor(rows, requires_grad=True)
    assert_matches_oracle(CLOSED_FORMS[name], rows, lambda k: k(tracked).detach().numpy())


def test_every_tile_takes_its_own_rows_variances():
    rng, net = np.random.default_rng(2), CLOSED_FORMS["residual"]
    x, y = rng.standard_normal((400, 3)), 2 * rng.standard_normal((200, 3))
    square, oblong = net.ntk(x), net.ntk(x, y)
    for i, j in [(0, 199), (399, 0), (175, 176), (352, 177)]:
        assert (
            square[i, j] == square[j, i] == pytest.approx(entry(net, x[i], x[j])[1], rel=PROMISED)
        )
        assert oblong[i, j] == pytest.approx(entry(net, x[i], y[j])[1], rel=PROMISED)


def test_branches_that_end_in_an_activation_add_the_product_of_their_means():
    """z + relu(W z) twice over, against the units of one wide draw."""
    block = Residual(Dense(1.2, 0.3), Activation("relu"), scale=0.8)
    net, x = Serial(Dense(), block, block), torch.from_numpy(hard_rows()[[0, 8, 9, 13]])
    draws = torch.stack([net.sample(DIM, 500, seed)(x).detach() for seed in range(24)])
    covariances = draws @ draws.mT / 500
    error = covariances.std(dim=0) / math.sqrt(24)
    assert ((covariances.mean(dim=0) - net.nngp(x)).abs() < 4 * error).all()


def test_an_activation_that_works_in_place_leaves_the_skip_alone():
    x = torch.from_numpy(hard_rows())
    in_place, named = (
        Serial(Dense(), Residual(Activation(function), Dense())).sample(DIM, 8, 0)(x)
        for function in (torch.relu_, "relu")
    )
    assert torch.equal(in_place, named)


def test_a_residual_mlp_adds_each_inner_layer_to_its_input():
    """Under ReLU each block multiplies the variance 2 by 1 + scale^2."""
    assert mlp(5, residual=0.5).nngp([[1.0]]).item() == pytest.approx(2 * 1.25**3)


def test_a_branch_is_added_whole_by_default():
    assert Serial(Dense(), Residual(Dense(3.0))).nngp([[1.0]]).item() == pytest.approx(1 + 3**2)


def test_rates_weigh_each_layers_share_of_the_ntk():
    x = hard_rows()
    linear = Serial(Dense(2.0, 0.5, weight_rate=7, bias_rate=3), Dense(1.5, weight_rate=0))
    assert linear.ntk(x) == pytest.approx(1.5**2 * (7 * x @ x.T / DIM + 3), rel=PROMISED)


@pytest.mark.parametrize("name", ["relu", "erf", "tanh", "silu"])
def test_a_zero_row_is_the_limit_of_short_ones(name):
    x = hard_rows()[[0, 13, 14]] * [[0], [1], [1]]
    for bias in 0.0, 0.3:
        kernel = mlp(3, name, 1.2, bias).ntk
        assert abs(kernel(x) - kernel(x + 1e-15)).max() < 1e-13


@pytest.mark.parametrize(
    "net",
    [
        mlp(400, "relu", 4.0),
        mlp(400, "relu", 4.0, 0.1),
        mlp(12, Activation("relu", power=3), 2.0),
        mlp(200, "sin", 100.0),  # its variance stays bounded, and only its NTK grows
    ],
)
def test_overflow_is_an_error(net):
    x = hard_rows()[13:]
    for compute in net.ntk, net.ntk.diag, lambda _: net.ntk.profile(0.0):
        with pytest.raises(ValueError, match="overflows"):
            compute(x)


def test_long_rows_that_overflow_a_homogeneous_kernel_are_an_error():
    with pytest.raises(ValueError, match="overflows"):
        mlp(20, "relu", 4.0).ntk([[1e150, 0], [0, 1]])


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: Dense(-1.0), "weight_std must be a non-negative, finite number, not -1"),
        (lambda: Dense(1.0, math.nan), "bias_std must be"),
        (lambda: Dense("1"), "weight_std must be"),
        (lambda: Dense(torch.ones(2)), "weight_std must be"),
        (lambda: Activation("swish"), "must be one of .*silu.*, not 'swish'"),
        (lambda: Activation(torch.nn.ReLU), r"an instance, as ReLU\(\)"),
        (lambda: Activation("tanh", slope=0.1), "slope must go with 'leaky_relu'"),
        (lambda: Activation("relu", power=0.5), "power must be a whole number"),
        (lambda: Serial(), "at least one layer"),
        (lambda: Serial([Dense()]), "one by one"),
        (lambda: Serial(Dense(), torch.nn.ReLU()), "must be a Dense, Activation"),
        (lambda: Serial(Activation("relu"), Dense()).ntk, "must follow a Dense"),
        (lambda: Serial(Dense(), Activation("erf"), Activation("abs")).ntk, "two activations"),
        (lambda: Serial(Residual(Dense())).sample(2, 8, 0), "must come after a Dense"),
        (lambda: Residual(Activation("relu")), "must hold a Dense"),
        (lambda: Residual(Dense(), scale=math.inf), "scale must be a finite"),
        (lambda: mlp(0), "depth must be"),
        (lambda: mlp(2).sample(2, 0, 0), "width must be"),
        (lambda: mlp(2, np.arcsinh).sample(2, 8, 0), "in torch, not NumPy"),
    ],
)
def test_bad_networks_are_named(action, message):
    with pytest.raises(ValueError, match=message):
        action()
