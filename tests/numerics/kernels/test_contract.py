"""What every kernel must do. A new kind of kernel joins `KERNELS`."""

import importlib
import pickle
import pkgutil
import warnings

import numpy as np
import pytest
import torch
from numerics.kernels.readings import reading
from sklearn.base import clone
from sklearn.decomposition import KernelPCA
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.kernel_approximation import Nystroem
from sklearn.svm import SVC
from torch import nn

import numerics
from numerics import NNGP, NTK, EmpiricalNTK, KernelRidge, Laplace
from numerics.kernels import ActivationNNGP, ActivationNTK, AngleKernel, Kernel, as_kernel
from numerics.networks import Activation, Dense, Residual, Serial, from_module, mlp
from numerics.ridge.images import Unflattened
from numerics.spectra import cube_spectrum

DIM = 3
ROUNDING = 1e-11  # the promised accuracy of an expansion, on entries of order 1


def cubic(x, y):
    return (1 + x @ y.T) ** 3


def gaussian(angle):
    return torch.exp(-2 * torch.sin(angle / 2) ** 2)


def converted_module():
    with torch.random.fork_rng(devices=[]), warnings.catch_warnings(action="ignore"):
        torch.manual_seed(0)  # the warning is that so few columns leave the limit a gap
        return from_module(nn.Sequential(nn.Linear(DIM, 64), nn.ReLU(), nn.Linear(64, 1)))


RESIDUAL = Serial(
    Dense(1.5, 0.1),
    Residual(Activation("gelu"), Dense(1.4), scale=0.2),
    Activation("relu"),
    Dense(),
)
KERNELS = {
    "ntk": NTK(3, bias=True),
    "nngp": NNGP(3),
    "laplace": Laplace(2.0),
    "angle": AngleKernel(gaussian),
    "activation ntk": ActivationNTK("tanh", 3),
    "activation nngp": ActivationNNGP("erf", 2),
    "reading": reading("B", 3),
    "relu": mlp(3, "relu", 1.5, 0.1).ntk,
    "power": mlp(2, Activation("relu", power=2), 1.0, 0.3).ntk,
    "sine": mlp(3, "sin", 1.5, 0.3).nngp,
    "silu": mlp(2, "silu", 1.3, 0.3).ntk,
    "kinked": mlp(2, nn.Hardtanh(), 1.5, 0.3).ntk,
    "residual": RESIDUAL.ntk,
    "on a sphere": RESIDUAL.nngp.on_sphere(DIM),
    "converted": converted_module().ntk,
    "function": as_kernel(cubic),
    "reshaped": Unflattened(NTK(2), (DIM,)),
    "combined": 2 * RESIDUAL.ntk + Laplace() * cubic + 0.5,
    "empirical": EmpiricalNTK(mlp(2, "tanh", 1.5, 0.3).sample(DIM, 32, seed=0)),
}


@pytest.fixture(params=KERNELS)
def kernel(request):
    return KERNELS[request.param]


def unit_rows(n, seed=0):
    x = np.random.default_rng(seed).standard_normal((n, DIM))
    return x / np.linalg.norm(x, axis=1, keepdims=True)


def descendants(kind):
    return {kind}.union(*map(descendants, kind.__subclasses__()))


def kinds_in(kernel):
    parts = (part for part in kernel.get_params().values() if isinstance(part, Kernel))
    return set(type(kernel).__mro__).union(*(type(part).__mro__ for part in parts))


def test_every_public_kind_of_kernel_is_here():
    for module in pkgutil.walk_packages(numerics.__path__, "numerics."):
        importlib.import_module(module.name)
    ours = {kind.__name__ for kind in descendants(Kernel) if kind.__module__.startswith("numerics")}
    here = {kind.__name__ for kernel in KERNELS.values() for kind in kinds_in(kernel)}
    assert {name for name in ours if not name.startswith("_")} <= here


def test_its_matrices_are_one_positive_function_of_pairs(kernel):
    x = unit_rows(8)
    gram = kernel(x)
    assert (type(gram), gram.dtype) == (np.ndarray, np.float64)
    assert (gram == gram.T).all()
    assert np.linalg.eigvalsh(gram)[0] > -ROUNDING
    assert kernel(x[2:5], x[::-1]) == pytest.approx(gram[2:5, ::-1], abs=ROUNDING)
    assert kernel.diag(x) == pytest.approx(gram.diagonal(), abs=ROUNDING)
    assert kernel(torch.from_numpy(x)).tolist() == kernel(x.tolist()).tolist() == gram.tolist()
    assert kernel(x[:0], x).shape == (0, 8)


def test_it_refuses_bad_points(kernel):
    with pytest.raises(ValueError, match="NaN"):
        kernel(np.full((2, DIM), np.nan))
    with pytest.raises(ValueError, match="same dimension"):
        kernel(unit_rows(2), np.eye(DIM + 1))


def test_it_clones_and_pickles(kernel):
    x = unit_rows(4)
    for copy in clone(kernel), pickle.loads(pickle.dumps(kernel)):
        assert copy is not kernel
        assert (copy(x) == kernel(x)).all()


def test_it_adds_multiplies_and_scales(kernel):
    x, other = unit_rows(4), NNGP(2)
    combined = sum([np.float64(3) * kernel, other * kernel / 2, 1])
    assert combined(x) == pytest.approx(3 * kernel(x) + other(x) * kernel(x) / 2 + 1, abs=ROUNDING)


def test_its_gradient_is_its_central_difference_on_the_diagonal_too(kernel):
    x, direction = (torch.from_numpy(unit_rows(3, seed)) for seed in (0, 1))
    weights = torch.from_numpy(unit_rows(3, seed=2))

    def total(step):
        moved = nn.functional.normalize(x + step * direction)
        return (weights * kernel(moved)).sum() + kernel(moved, x).sum() + kernel.diag(moved).sum()

    step = torch.zeros((), dtype=torch.float64, requires_grad=True)
    (slope,) = torch.autograd.grad(total(step), step)
    with torch.no_grad():  # at a kink a central difference is off by about its step
        assert slope.item() == pytest.approx((total(1e-6) - total(-1e-6)).item() / 2e-6, abs=2e-5)


def test_scikit_learn_sees_its_matrix(kernel):
    x, new = unit_rows(8), unit_rows(3, seed=1)
    gram, cross, labels = kernel(x), kernel(new, x), x[:, 0] * x[:, 1]
    weights = np.linalg.solve(gram + 0.1 * np.eye(8), cross.T).T
    expected = weights @ labels, np.sqrt(kernel.diag(new) - (weights * cross).sum(axis=1))
    process = GaussianProcessRegressor(kernel, alpha=0.1).fit(x, labels)
    assert np.allclose(process.predict(new, return_std=True), expected, rtol=0, atol=1e-9)
    assert KernelRidge(kernel, ridge=0.1 / 8).fit(x, labels).predict(new) == pytest.approx(
        expected[0]
    )

    found = KernelPCA(2, kernel=kernel).fit(x).eigenvalues_
    assert found == pytest.approx(KernelPCA(2, kernel="precomputed").fit(gram).eigenvalues_)
    features = Nystroem(kernel, n_components=8, random_state=0).fit_transform(x)
    assert features @ features.T == pytest.approx(gram, abs=1e-8)
    margins = SVC(kernel="precomputed").fit(gram, labels > 0).decision_function(cross)
    assert SVC(kernel=kernel).fit(x, labels > 0).decision_function(new) == pytest.approx(margins)


def test_its_spectrum_on_the_cube_is_that_of_its_matrix(kernel):
    if isinstance(kernel, EmpiricalNTK):
        with pytest.raises(ValueError, match="a rotation changes it"):
            kernel.on_sphere(DIM)
        return
    corners = np.array([[(-1) ** (i >> j) for j in range(DIM)] for i in range(8)]) / np.sqrt(DIM)
    values = np.repeat(cube_spectrum(kernel, DIM, range(4)).values, [1, 3, 3, 1])
    assert np.sort(values) == pytest.approx(np.linalg.eigvalsh(kernel(corners)) / 8, abs=ROUNDING)


@pytest.mark.cuda
def test_cuda_matches_the_cpu(kernel):
    results = []
    for device in "cpu", "cuda":
        x = torch.from_numpy(unit_rows(5)).to(device)
        plain, tracked = kernel(x), kernel(x.requires_grad_())
        assert plain.device.type == tracked.device.type == device
        tracked.sum().backward()
        results.append(torch.cat([plain, tracked.detach(), x.grad.T]).cpu())
    assert (results[0] - results[1]).abs().max() < 10 * ROUNDING
