import numpy as np
import pytest
import torch

from numerics import NTK
from numerics.networks import mlp
from numerics.spectra import data, gram_spectrum, krylov, sphere_spectrum

RNG = np.random.default_rng
NET = mlp(3, "erf", weight_std=1.5, bias_std=0.3)


def linear(x, y):
    return x @ y.T


def brownian(x, y):
    return torch.minimum(x, y.T)


def test_orthogonal_columns_give_their_mean_squares():
    x = np.array([[3.0, 1], [3, -1], [-3, 1], [-3, -1]])
    found = gram_spectrum(linear, x, x[:, 0] / 3 + 2 * x[:, 1])
    assert found.values == pytest.approx([9, 1, 0, 0], abs=found.errors[0])
    assert (found.trace, found.effective_rank) == pytest.approx((10, 100 / 82))
    assert found.label_shares == pytest.approx([1 / 5, 4 / 5, 0, 0])
    assert found.alignment == pytest.approx((9 / 5 + 4 / 5) / 82**0.5)


def test_brownian_motion_is_resolved_to_a_quarter_and_its_decay_is_fitted():
    found = gram_spectrum(brownian, RNG(0).random((500, 1)))
    true = (np.pi * (np.arange(500) + 0.5)) ** -2
    assert 30 < found.resolved < 500 and abs(found.values[-1] / true[-1] - 1) > 0.25
    assert found.values[: found.resolved] == pytest.approx(true[: found.resolved], rel=0.25)
    assert found.decay.exponent == pytest.approx(-2.15, abs=0.15)  # (k - 1/2)^-2 is steeper early
    assert found.decay.last == found.resolved


def test_a_cluster_that_the_sample_spreads_is_not_resolved():
    """The 40 eigenvalues of degree 1 are equal, and 200 rows spread them by a factor of 7."""
    x = RNG(0).standard_normal((200, 40))
    found = gram_spectrum(NTK(3), x / np.linalg.norm(x, axis=1, keepdims=True))
    true = sphere_spectrum(NTK(3), 40, [0, 1]).values
    assert found.values[0] == pytest.approx(true[0], rel=0.05) and found.values[1] > 1.5 * true[1]
    assert (found.resolved, found.decay) == (1, None)


@pytest.mark.parametrize("free", [10**9, 0], ids=["kept", "recomputed"])
@pytest.mark.parametrize("kernel", [NET.ntk, linear], ids=["full rank", "rank 4"])
def test_many_rows_give_the_leading_eigenvalues(kernel, free, monkeypatch):
    x = RNG(1).standard_normal((300, 4))
    y, gram = np.c_[x[:, 0] ** 2, x[:, 1]], kernel(x, x) / 300
    monkeypatch.setattr(data, "MOST_DENSE", 10)
    monkeypatch.setattr(krylov, "_ENTRIES_AT_ONCE", 300 * 130)
    monkeypatch.setattr(krylov, "available_memory", lambda device: free)
    found = gram_spectrum(kernel, x, y, leading=8)
    values, vectors = (part[..., ::-1] for part in np.linalg.eigh(gram))
    assert (abs(found.values - values[:8]) <= found.errors).all()
    assert (found.errors <= 1e-6 * found.values + 1e-13).all()
    assert found.effective_rank == pytest.approx(values.sum() ** 2 / (values @ values))
    shares = np.square(vectors.T @ y).sum(axis=1) / np.square(y).sum()
    assert found.label_shares[:4] == pytest.approx(shares[:4], abs=1e-6)
    cosine = (gram * (y @ y.T)).sum() / np.linalg.norm(gram) / np.linalg.norm(y @ y.T)
    assert found.alignment == pytest.approx(cosine)


@pytest.mark.parametrize("most_dense", [10, 4096])
@pytest.mark.parametrize(
    ("kernel", "y", "cause"),
    [
        (lambda x, y: torch.cdist(x, y), None, "positive semi-definite"),
        (lambda x, y: 0 * x @ y.T, None, "must not be zero"),
        (lambda x, y: 1e-200 * x @ y.T, None, "rescale"),
        (linear, np.zeros(200), "not all be zero"),
        (linear, np.ones(3), "a label for each"),
    ],
)
def test_what_has_no_spectrum_is_refused(kernel, y, cause, most_dense, monkeypatch):
    monkeypatch.setattr(data, "MOST_DENSE", most_dense)
    with pytest.raises(ValueError, match=cause):
        gram_spectrum(kernel, RNG(0).standard_normal((200, 3)), y, leading=5)


def test_too_many_rows_or_eigenvalues_are_refused_at_once():
    with pytest.raises(ValueError, match="limit of 100,000"):
        gram_spectrum(linear, np.ones((100_001, 1)))
    with pytest.raises(ValueError, match="limit of 300"):
        gram_spectrum(linear, np.ones((5000, 1)), leading=301)


@pytest.mark.cuda
@pytest.mark.parametrize("most_dense", [10, 4096])
def test_cuda_gives_the_same_spectrum(most_dense, monkeypatch):
    monkeypatch.setattr(data, "MOST_DENSE", most_dense)
    x = RNG(2).standard_normal((250, 3))
    cpu, gpu = (gram_spectrum(NET.ntk, x, x[:, 0], leading=5, device=d) for d in ("cpu", "cuda"))
    assert gpu.values[:5] == pytest.approx(cpu.values[:5], rel=1e-9)
    assert gpu.label_shares[:5] == pytest.approx(cpu.label_shares[:5], abs=1e-6)
    assert gpu.doubts[:5] == pytest.approx(cpu.doubts[:5], rel=1e-4)
