"""Gradients in parameters and in rows of any length, and what scikit-learn tunes with them."""

import numpy as np
import pytest
import torch
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from torch.autograd import forward_ad

from numerics import NTK, Laplace
from numerics.kernels import AngleKernel, as_kernel
from numerics.networks import Activation, Dense, Residual, Serial, mlp

X = torch.from_numpy(np.random.default_rng(0).standard_normal((4, 3)))
X[3] = 1.3 * X[0] + 0.05  # near enough for a kinked activation's quadrature


def free(value):
    return torch.tensor(value, dtype=torch.float64, requires_grad=True)


def agrees(function, *arguments):
    """Along one random direction, backward and forward derivatives match a central difference."""
    rng = np.random.default_rng(1)
    moves = [torch.tensor(rng.standard_normal(part.shape)) for part in arguments]

    def at(step):
        return function(*(a.detach() + step * m for a, m in zip(arguments, moves, strict=True)))

    expected = (at(1e-6) - at(-1e-6)) / 2e-6  # at a kink it is off by about its step
    with forward_ad.dual_level():
        forward = forward_ad.unpack_dual(at(forward_ad.make_dual(free(0.0), free(1.0)))).tangent
    weights, step = torch.tensor(rng.standard_normal(expected.shape)), free(0.0)
    (backward,) = torch.autograd.grad((weights * at(step)).sum(), step)
    gaps = (forward - expected).abs().max(), (backward - (weights * expected).sum()).abs()
    return max(gaps) < 1e-5 * expected.abs().max()


@pytest.mark.parametrize(
    "activation", ["relu", "erf", "gelu", "sin", "tanh", torch.nn.Hardtanh(), np.arcsinh]
)
def test_in_rows_and_parameters_together(activation):
    def gram(x, weight, bias, scale, slope, factor):
        branch = Residual(Activation("leaky_relu", slope=slope), Dense(weight), scale=scale)
        net = Serial(Dense(weight, bias), Activation(activation), Dense(), branch)
        return (factor * net.ntk + net.nngp)(x)

    assert agrees(gram, X.clone().requires_grad_(), *map(free, [1.2, 0.3, 0.7, 0.1, 2.0]))


def test_in_the_width_of_laplaces_kernel():
    assert agrees(lambda c: Laplace(c)(torch.nn.functional.normalize(X)), free(1.5))


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_at_a_zero_row(activation):
    rows = torch.cat([X[:2], torch.zeros(1, 3)]).requires_grad_()
    assert agrees(mlp(3, activation, 1.2, 0.4).ntk, rows)


def test_a_zero_row_on_the_kink_keeps_its_value():
    rows = torch.cat([X[:2], torch.zeros(1, 3)]).requires_grad_()
    assert NTK(3, bias=True)(rows)[2].tolist() == pytest.approx([0.25] * 3)


@pytest.mark.parametrize("activation", ["erf", "tanh"])
def test_second_derivatives_of_a_smooth_kernel_on_the_diagonal(activation):
    kernel = mlp(3, activation, 1.2, 0.4).nngp
    rows = [X[:2].clone().requires_grad_() for _ in range(2)]
    assert torch.autograd.gradgradcheck(kernel, rows, fast_mode=True)


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_blocks_that_are_computed_again_give_the_same_gradient(activation, monkeypatch):
    def gradient():
        rows, weight = X.clone().requires_grad_(), free(1.2)
        mlp(3, activation, weight, 0.3).ntk(rows).square().sum().backward()
        return [*rows.grad.flatten().tolist(), weight.grad.item()]

    whole = gradient()
    monkeypatch.setattr("numerics.kernels.tracked._CPU_BLOCK", 4)
    monkeypatch.setattr("numerics.networks.expansion._FEW_PAIRS", 0)
    assert gradient() == pytest.approx(whole, rel=1e-11)


@pytest.mark.parametrize("activation", ["relu", "erf"])
@pytest.mark.parametrize("jacobian", [torch.func.jacrev, torch.func.jacfwd])
def test_torch_func_agrees_with_autograd(activation, jacobian, monkeypatch):
    monkeypatch.setattr("numerics.kernels.tracked._CPU_BLOCK", 6)
    kernel = mlp(2, activation, 1.2, 0.3).ntk
    expected = torch.autograd.functional.jacobian(kernel, X[:3])
    assert torch.allclose(jacobian(kernel)(X[:3]), expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    "kernel", [AngleKernel(lambda angle: np.cos(np.asarray(angle))), as_kernel(RBF())]
)
def test_numpy_code_gives_an_error_and_not_zeros(kernel):
    with pytest.raises(ValueError, match="must be written in torch"):
        kernel(torch.eye(2, requires_grad=True))


@pytest.mark.parametrize(
    "kernel",
    [
        mlp(2, torch.nn.Hardtanh(), 1.3, 0.3).nngp,
        mlp(2, "tanh", 4.0, 0.3).ntk,
        mlp(2, "relu", 1.3, 0.3).nngp,
        AngleKernel(lambda angle: angle.cos().exp()),
    ],
)
def test_the_covariance_of_slopes_at_one_point(kernel):
    def entry(s, t):
        return kernel(*(torch.stack([angle.cos(), angle.sin()])[None] for angle in (s, t)))[0, 0]

    s, t = free(0.3), free(0.3)
    (slope,) = torch.autograd.grad(entry(s, t), s, create_graph=True)
    with torch.no_grad():  # a kink leaves a second difference off by about its step
        expected = 2 * (entry(s, t) - entry(s + 1e-4, t)) / 1e-8
    assert torch.autograd.grad(slope, t)[0].item() == pytest.approx(expected.item(), rel=1e-3)


def test_in_a_rate_of_zero():
    rate = free(0.0)
    Serial(Dense(weight_rate=rate)).ntk(torch.ones(1, 2)).sum().backward()
    assert rate.grad.item() == pytest.approx(1)


def test_after_a_first_call_in_inference_mode():
    kernel = mlp(2, torch.nn.Hardtanh(-0.7, 0.9)).ntk
    with torch.inference_mode():
        kernel(X[:2])
    assert agrees(kernel, X[:2])


def test_a_step_of_an_optimiser_shows_in_the_next_matrix():
    weight = free(1.0)
    kernel, x = mlp(1, weight_std=weight).nngp, np.ones((1, 3))
    assert kernel(x).item() == pytest.approx(1)
    assert kernel.free_parameters() == [weight]
    weight.data += 1
    assert kernel(x).item() == pytest.approx(4)


def test_a_gaussian_process_tunes_the_free_parameters_alone():
    """On the rows of the identity, the likeliest w^2 x.y / dim has w^2 = dim mean(y^2)."""
    weight, labels = free(1.0), np.array([1.0, -2, 2])
    kernel = mlp(1, weight_std=weight).nngp + 0.0
    process = GaussianProcessRegressor(kernel).fit(np.eye(3), labels)
    assert np.exp(process.kernel_.theta) == pytest.approx([3], rel=1e-4)
    assert weight.item() == 1


def test_its_own_kernels_combine_with_these_and_keep_their_parameters():
    kernel = ConstantKernel(2.0) * mlp(2, "erf", free(1.5), 0.2).ntk + WhiteKernel(0.1)
    gram, slopes = kernel(X.numpy(), eval_gradient=True)
    for place, step in enumerate(1e-6 * np.eye(3)):
        moved = kernel.clone_with_theta(kernel.theta + step)(X.numpy())
        assert (moved - gram) / 1e-6 == pytest.approx(slopes[..., place], abs=1e-4)
    assert (NTK(2) + WhiteKernel(0.1)).n_dims == 1


def test_nested_parameters_change_only_their_own_kernel():
    part = NTK(2)
    kernel = (2 * part + Laplace()).set_params(first__kernel__depth=3, second__c=4.0)
    assert (kernel, part) == (2 * NTK(3) + Laplace(4.0), NTK(2))


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: torch.func.jacrev(mlp(2, "tanh").ntk)(X), "torch.autograd.functional.jacobian"),
        (lambda: mlp(2, bias_std=free(0.0)).ntk.theta, "bias_std must be positive"),
        (lambda: NTK(2) / 0, "divisor must be a positive"),
        (lambda: -1 * NTK(2), "factor must be a non-negative"),
        (lambda: NTK(2) + -1.0, "constant kernel must be a non-negative"),
        (lambda: (1e300 * NTK(2))([[1e100]]), "overflows"),
        (lambda: as_kernel("exp(u)"), r"checks.tools.kernel\('exp\(u\)'\)"),
        (lambda: as_kernel(mlp(2)), r"\.ntk or \.nngp"),
        (lambda: as_kernel(lambda angle: angle), "AngleKernel"),
        (lambda: as_kernel(RBF()).profile(1.0), r"on_sphere\(dim\)"),
        (lambda: as_kernel(RBF([1.0, 2.0])).on_sphere(2), "a rotation changes it"),
    ],
)
def test_bad_kernels_are_named(action, message):
    with pytest.raises(ValueError, match=message):
        action()
