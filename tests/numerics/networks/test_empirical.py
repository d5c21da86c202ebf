import copy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from torch import nn

from numerics import EmpiricalNTK, KernelRidge
from numerics.networks.empirical import gradients
from tests.numerics.networks.awkward_modules import (
    MODULES,
    Cube,
    Using,
    around,
    build,
    silent,
    square,
)

# Both sides add a few hundred float64 products, in different orders.
ROUNDING = {"rtol": 1e-11, "atol": 1e-12}


def by_autograd(module, x, graph=False):
    """The blocks, from one backward pass for each output at each row."""
    module.double().eval()
    parameters = [parameter for parameter in module.parameters() if parameter.requires_grad]

    def gradient(value):
        parts = torch.autograd.grad(value, parameters, None, True, graph, materialize_grads=True)
        return torch.cat([part.to_dense().flatten() for part in parts])

    x = x.double() if x.is_floating_point() else x
    outputs = (module(row[None].clone()).flatten() for row in x)
    jacobian = torch.stack([torch.stack([gradient(value) for value in row]) for row in outputs])
    return torch.einsum("iak,jbk->ijab", jacobian, jacobian)


def mean(blocks):
    return blocks.diagonal(dim1=2, dim2=3).mean(2)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
@pytest.mark.parametrize("name", MODULES)
def test_any_module_gives_the_products_of_its_jacobians_and_is_left_alone(name, device):
    if name == "sparse embedding" and device == "cuda" and not torch.backends.cuda.is_built():
        pytest.skip("the stand-in has no sparse tensors")
    module, x = build(name)
    state, rows = copy.deepcopy(module.state_dict()), x.clone()
    attributes = [dict(vars(part)) | dict(part._parameters.items()) for part in module.modules()]
    found = EmpiricalNTK(module).blocks(x.to(device))
    assert found.device.type == device
    torch.testing.assert_close(found.cpu(), by_autograd(*build(name)), **ROUNDING)

    torch.testing.assert_close((module.state_dict(), x), (state, rows), rtol=0, atol=0)
    assert all(parameter.grad is None for parameter in module.parameters())
    for part, before in zip(module.modules(), attributes, strict=True):
        after = vars(part) | dict(part._parameters.items())
        assert part.training and after.keys() == before.keys()
        assert all(after[key] is value for key, value in before.items())


@pytest.mark.parametrize("max_memory", [1e9, 30_000])
@pytest.mark.parametrize("name", ["called twice", "transposed too", "own backward"])
def test_every_form_agrees_however_the_work_is_cut_up(name, max_memory):
    module, x = build(name)
    kernel, blocks = EmpiricalNTK(module, max_memory), by_autograd(*build(name))
    torch.testing.assert_close(kernel.blocks(x), blocks, **ROUNDING)
    torch.testing.assert_close(kernel.blocks(x[:2], x[1:]), blocks[:2, 1:], **ROUNDING)
    torch.testing.assert_close(kernel(x), mean(blocks), **ROUNDING)
    torch.testing.assert_close(kernel(x[1:], x[:2]), mean(blocks)[1:, :2], **ROUNDING)
    torch.testing.assert_close(kernel.diag(x), mean(blocks).diagonal(), **ROUNDING)


def test_linear_layers_form_no_jacobian_and_other_layers_only_what_fits(monkeypatch):
    sizes, unfactored = [], gradients._unfactored
    monkeypatch.setattr(gradients, "_unfactored", lambda j: sizes.append(j.nbytes) or unfactored(j))
    layer, x = nn.Linear(100, 100, bias=False), torch.ones(50, 100)
    EmpiricalNTK(nn.Sequential(layer, nn.ReLU(), layer))(x)
    assert not sizes
    EmpiricalNTK(Using(lambda m, x: (x @ m.f.weight)[:, :2], f=layer), max_memory=4e6)(x)
    assert 0 < 2 * max(sizes) < 4e6
    with pytest.raises(MemoryError, match="allowed by max_memory"):
        EmpiricalNTK(Using(lambda m, x: x @ m.f.weight, f=layer), max_memory=1e4)(x)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
@pytest.mark.parametrize("name", ["tied", "hooked", "own backward"])
def test_gradients_reach_the_rows_and_the_parameters(name, device):
    def derivatives(gram):
        module, x = build(name)
        x = x.double().requires_grad_()
        weights = torch.arange(25.0).double().view(5, 5).sin()
        loss = (gram(module.double(), x).cpu() * weights).sum()
        first = torch.autograd.grad(
            loss, [x, *module.parameters()], create_graph=True, materialize_grads=True
        )
        return first, torch.autograd.grad(first[0].square().sum(), x)

    expected = derivatives(lambda module, x: mean(by_autograd(module, x, graph=True)))
    for gram in (
        lambda module, x: EmpiricalNTK(module, 30_000)(x.to(device)),
        lambda module, x: EmpiricalNTK(module)(x.to(device), 1 * x.to(device)),
    ):
        torch.testing.assert_close(derivatives(gram), expected, rtol=1e-9, atol=1e-10)


def test_arrays_give_arrays_and_modes_without_gradients_give_none():
    module, x = build("plain")
    kernel, expected = EmpiricalNTK(module), mean(by_autograd(*build("plain")))
    np.testing.assert_allclose(kernel(x.tolist()), expected, **ROUNDING)
    for mode in torch.no_grad, torch.inference_mode:
        with mode():
            found = kernel(x.double())
        assert not found.requires_grad
        torch.testing.assert_close(found, expected, **ROUNDING)
    assert kernel(x[:0]).shape == (0, 0)
    assert kernel.blocks(x, x[:0]).shape == (5, 0, 2, 2)


def test_whole_numbers_serve_as_floats_or_as_indices():
    table, x = build("embedding")
    np.testing.assert_array_equal(
        EmpiricalNTK(table)(x.double().numpy()), EmpiricalNTK(table)(x.numpy())
    )
    torch.testing.assert_close(EmpiricalNTK(nn.Linear(3, 1))(x), (x @ x.T + 1).double())


def test_float32_made_inside_the_forward_pass_is_promoted():
    module = Using(lambda m, x: m.f(x.float()) @ torch.ones(2, 1), f=nn.Linear(3, 2))
    x = torch.eye(3).double()
    torch.testing.assert_close(EmpiricalNTK(module)(x), 2 * (x + 1))


def test_it_combines_with_other_kernels_and_fits_images():
    module, x = build("convolution")
    gram, kernel = 2 * mean(by_autograd(*build("convolution"))) + 1, 2 * EmpiricalNTK(module) + 1
    torch.testing.assert_close(kernel(x), gram, **ROUNDING)
    y = torch.arange(3.0).double()
    model = KernelRidge(kernel, ridge=[1 / 3]).fit(x[:3], y, validation=(x[3:], y[:2]))
    gains = torch.linalg.solve(gram[:3, :3] + torch.eye(3), gram[:3, 3:])
    expected = y @ gains, (gram[3:, 3:] - gram[3:, :3] @ gains).diagonal().sqrt()
    torch.testing.assert_close(model.predict(x[3:], return_std=True), expected)
    np.testing.assert_allclose(model.predict(x[3:].numpy()), expected[0])
    density = torch.distributions.MultivariateNormal(0 * y, gram[:3, :3] + torch.eye(3))
    torch.testing.assert_close(model.log_marginal_likelihood(kernel), density.log_prob(y))
    with pytest.raises(ValueError, match=r"the fit's shape \(2, 5, 5\), not \(5, 5, 2\)"):
        model.predict(x.movedim(1, 3))
    with pytest.raises(ValueError, match="must be a 2-D array"):
        KernelRidge().fit(x[:3], y)


def test_a_compiled_module_has_the_kernel_of_the_original():
    module, x = build("plain")
    found = EmpiricalNTK(torch.compile(module, backend="eager")).blocks(x)
    torch.testing.assert_close(found, by_autograd(module, x), **ROUNDING)


def test_threads_share_a_module_and_leave_it_alone():
    module, x = build("plain")
    before = list(map(id, module.parameters()))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(EmpiricalNTK(module), [x] * 12))
    assert list(map(id, module.parameters())) == before and module.training
    torch.testing.assert_close(found, [mean(by_autograd(module, x))] * 12, **ROUNDING)


def stale():
    layer = nn.Linear(3, 3).double()
    return Using(lambda m, x: x @ m.view, layer=layer, view=layer.weight.T)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: torch.tanh, "must be a torch.nn.Module"),
        (lambda: nn.Tanh(), "parameter that requires grad"),
        (lambda: Using(lambda m, x: x, f=around()), "must depend on a parameter"),
        (lambda: nn.LazyLinear(2), "call the module once"),
        (lambda: nn.Linear(3, 2, dtype=torch.complex64), "must be real"),
        (lambda: nn.Linear(4, 2), r"must accept these rows, of shape \(3,\)"),
        (lambda: nn.Embedding(4, 2), "must accept these rows.*indices"),
        (lambda: nn.LSTM(3, 2), "one tensor of real numbers, not tuple"),
        (lambda: square(lambda m, x: x - x.mean(0)), "that row alone"),
        (lambda: square(lambda m, x: nn.functional.dropout(x)), "from call to call"),
        (lambda: silent(square(lambda m, x: x - x.mean(0))), "that row alone"),
        (lambda: silent(square(lambda m, x: nn.functional.dropout(x))), "from call to call"),
        (lambda: nn.Bilinear(3, 3, 1), "must accept these rows.*input2"),
        (lambda: nn.Linear(3, 1, device="meta"), "must have values"),
        (lambda: around(nn.BatchNorm1d(12, track_running_stats=False)), "one row at a time"),
        (lambda: square(lambda m, x: x.log()), "outputs must be finite"),
        (lambda: square(lambda m, x: Cube.apply(0 * x).sqrt()), "gradients must be finite"),
        (stale, "in its forward pass"),
        (lambda: Using(lambda m, x: m.f(m.g[0](x)), f=around(), g=[nn.Linear(3, 3)]), "register"),
    ],
)
def test_what_has_no_tangent_kernel_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        EmpiricalNTK(make())(build("plain")[1])


def test_rows_that_do_not_fit_are_refused():
    kernel = EmpiricalNTK(around())
    with pytest.raises(ValueError, match="same dimension"):
        kernel(np.ones((2, 3)), np.ones((2, 4)))
    with pytest.raises(ValueError, match="NaN"):
        kernel([[1.0, 2.0, np.nan]])
    with pytest.raises(ValueError, match=r"must accept these rows.*out of range"):
        EmpiricalNTK(build("embedding")[0])([[0, 1, 2], [0, 9, 2], [0, 1, 2]])
