import math
import pickle

import numpy as np
import pytest
import torch
from sklearn.base import clone
from torch import nn

from numerics import EmpiricalNTK
from numerics.networks import Activation, Dense, Serial, from_module
from tests.numerics.networks.awkward_modules import Doubled, Using, hooked, tied, twice

DIM, WIDTH = 100, 200
X = 2 * torch.randn(4, DIM, generator=torch.Generator().manual_seed(0), dtype=torch.float64)
X[1] = X[0] + X[1] / 2


@pytest.fixture(autouse=True)
def _seeded():
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        yield


def network(*middle, bias=True):
    return nn.Sequential(nn.Linear(DIM, WIDTH, bias), *middle, nn.Linear(WIDTH, 3, bias))


def frozen(module, *names):
    for name in names:
        module.get_parameter(name).requires_grad_(False)
    return module


def kaiming():
    module = network(nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU())
    for layer in module[::2]:
        nn.init.kaiming_normal_(layer.weight)
        nn.init.zeros_(layer.bias)
    return module


@pytest.mark.parametrize(
    ("make", "variances"),
    [
        (lambda: network(nn.ReLU(True), nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.Tanh())), None),
        (lambda: network(nn.Dropout(), nn.ELU(inplace=True), nn.Softsign(), bias=False), None),
        # With these frozen, the terms that do not grow with the width are all that is left.
        (lambda: frozen(network(nn.GELU()), "2.weight", "2.bias"), None),
        (lambda: frozen(network(nn.LeakyReLU(0.3)), "0.weight", "2.weight", "2.bias"), None),
        (kaiming, "measured"),
    ],
)
def test_draws_of_a_module_average_to_its_limit(make, variances):
    modules = [make().double().eval() for _ in range(12)]
    with torch.no_grad():
        tangents = [EmpiricalNTK(module)(X) for module in modules]
        outputs = [module(X) @ module(X).T / 3 for module in modules]
    limit = from_module(modules[0], variances)
    # Five standard errors, and 1% for the uniform first layer and the finite width.
    for draws, expected in (
        (torch.stack(tangents), limit.ntk(X)),
        (torch.stack(outputs), limit.nngp(X)),
    ):
        slack = 5 * draws.std(0) / math.sqrt(len(draws)) + 0.01 * expected.max()
        assert ((draws.mean(0) - expected).abs() <= slack).all()


def test_the_layers_have_torchs_variances_and_rates():
    module = frozen(nn.Sequential(nn.Flatten(), network(nn.Identity(), nn.ReLU())), "1.0.bias")
    first, _, last = from_module(module).layers
    for layer, fan_in, bias_rate in (first, DIM, 0), (last, WIDTH, 1):
        found = layer.weight_std**2, layer.bias_std**2, layer.weight_rate, layer.bias_rate
        assert found == pytest.approx((1 / 3, 1 / (3 * fan_in), fan_in, bias_rate))


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        (nn.ReLU(), Activation("relu")),
        (nn.GELU(), Activation("gelu")),
        (nn.SiLU(), Activation("silu")),
        (nn.LeakyReLU(0.25), Activation("leaky_relu", slope=0.25)),
        (nn.RReLU(0.125, 0.375), Activation("leaky_relu", slope=0.25)),
        (nn.PReLU(WIDTH).requires_grad_(False), Activation("leaky_relu", slope=0.25)),
    ],
)
def test_activations_with_a_name_get_it(module, expected):
    assert from_module(network(module)).layers[1] == expected


@pytest.mark.parametrize(
    "module",
    [
        *(nn.CELU(), nn.GELU("tanh"), nn.Hardsigmoid(), nn.Hardswish(), nn.Hardtanh()),
        *(nn.LogSigmoid(), nn.Mish(True), nn.ReLU6(), nn.SELU(), nn.Sigmoid(), nn.Softplus()),
        *(nn.Softshrink(), nn.Tanhshrink(), Using(lambda _, x: x.cos())),
    ],
    ids=repr,
)
def test_any_other_elementwise_module_is_integrated(module):
    z = torch.linspace(-9, 9, 20_001, dtype=torch.float64)
    std = math.sqrt((X[0].square().sum() + 1) / (3 * DIM))
    square = torch.trapezoid(module(std * z).square() * (-z * z / 2).exp(), z) / math.tau**0.5
    found = from_module(network(module)).nngp(X[:1]).item()
    assert found == pytest.approx(square.item() / 3 + 1 / (3 * WIDTH), rel=1e-5)  # the rule's error


def test_two_uniform_weights_leave_a_gap_that_gaussian_ones_close():
    module = nn.Sequential(nn.Linear(2, 100_000), nn.Tanh(), nn.Linear(100_000, 1))

    def gap(limit):
        expected = limit.ntk(X[:, :2].numpy())
        found = EmpiricalNTK(module)(X[:, :2].numpy())
        return np.linalg.norm(found - expected) / np.linalg.norm(expected)

    with pytest.warns(UserWarning, match="only 2 uniform weights"):
        assert 0.03 < gap(from_module(module)) < 0.15
    for parameter in module[0].parameters():
        nn.init.normal_(parameter, std=6**-0.5)
    assert gap(from_module(module, "measured")) < 0.01  # three times 1 / sqrt(width)


def trained():
    module = network(nn.ReLU())
    optimiser = torch.optim.Adam(module.parameters(), 0.01)
    module(X.float()).sum().backward()
    optimiser.step()
    return module


def shrunk():
    module = network(nn.ReLU())
    module[0].weight.data *= 0.9
    return module


@pytest.mark.parametrize("make", [kaiming, trained, shrunk])
def test_weights_that_torch_did_not_draw_need_a_choice(make):
    with pytest.raises(ValueError, match=r"weight of module\[0\] \(Linear\) must be as torch"):
        from_module(make())
    assert from_module(make(), "torch").layers[0].weight_std == pytest.approx(3**-0.5)


def test_a_constant_is_not_a_random_initialisation():
    module = network(nn.ReLU())
    nn.init.constant_(module[0].bias, 0.1)
    with pytest.raises(ValueError, match="must have mean 0"):
        from_module(module, "measured")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        *(
            (lambda part=part: network(part), rf"module\[1\] \({type(part).__name__}\) must be a")
            for part in (
                *(nn.LayerNorm(WIDTH, elementwise_affine=False), nn.BatchNorm1d(WIDTH), nn.GLU()),
                *(nn.Softmax(0), nn.Softmax(1), nn.PReLU(), nn.Conv1d(1, 1, 1), nn.Flatten(0)),
                *(Doubled(WIDTH, WIDTH), Using(lambda _, x: x + torch.rand_like(x))),
            )
        ),
        (lambda: nn.Sequential(nn.Tanh(), network()), "must follow a Linear"),
        (lambda: nn.Sequential(network(), nn.Sigmoid()), "must not follow the last"),
        (lambda: nn.Sequential(), "must hold a Linear"),
        (lambda: network(nn.Linear(7, WIDTH)), f"must take the {WIDTH} outputs"),
        (lambda: network(nn.LazyLinear(WIDTH)), "call the module once"),
        (lambda: nn.utils.parametrizations.weight_norm(nn.Linear(3, 3)), "plain parameters"),
        (lambda: Using(lambda m, x: m.f(x), f=network()), "must be a Sequential"),
        (hooked, "no forward hooks"),
        (tied, "of its own"),
        (twice, "of its own"),
        (lambda: Serial(Dense()), "must be a torch.nn.Sequential"),
    ],
)
def test_what_has_no_such_limit_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        from_module(make())


def test_the_limit_takes_only_rows_that_the_module_takes():
    limit = from_module(network(nn.ReLU()))
    for action in (
        lambda: limit.ntk(X[:, 1:]),
        lambda: (1 + limit.nngp).diag(X[:, 1:]),
        lambda: limit.ntk.on_sphere(DIM - 1),
    ):
        with pytest.raises(ValueError, match=f"module's {DIM} columns, not {DIM - 1}"):
            action()
    copied = pickle.loads(pickle.dumps(clone(limit.ntk)))
    torch.testing.assert_close(copied(X), Serial(*limit.layers).ntk(X))


@pytest.mark.cuda
def test_a_module_on_cuda_has_the_same_limit():
    module = network(nn.Softplus())
    expected = from_module(module).ntk(X)
    torch.testing.assert_close(from_module(module.cuda()).ntk(X.cuda()).cpu(), expected)
