"""KernelRidge's three solvers against a Gram matrix followed by a library's Cholesky solve."""

import numpy as np
import torch
from scipy import linalg

from numerics import NTK, KernelRidge
from numerics.memory import available_memory
from numerics.targets import Sawtooth
from tests.benchmarks.bench_gram import _neural_tangents
from tests.benchmarks.harness import Comparison, Measurement, measure

DEPTH = 4
RIDGE = 1e-4
PEER = "neural-tangents' Gram matrix + SciPy's Cholesky"


def compare(work, options):
    n = round(5000 * work ** (1 / 3))
    x, y = _sphere(n, 30)
    # The circle goes first, so that its peak memory is not hidden by memory freed earlier.
    circles = [(kernel, *_circle(kernel, work * 10**6)) for kernel in (NTK(DEPTH, True), NTK(2))]
    ours = measure(lambda: KernelRidge(NTK(DEPTH), RIDGE, solver="dense").fit(x, y))
    solve = _cholesky(x, y)
    peer, name = None, "needs --neural-tangents"
    if options.neural_tangents:
        peer, name = _then(_neural_tangents(options.neural_tangents, x, DEPTH), solve), PEER
    yield Comparison(f"dense fit, n = {n:,}", ours, name, peer, _agreement(ours, solve))
    for kernel, fit, accuracy in circles:
        case = f"circle fit, {kernel}, no ridge, n = {work * 10**6:,}"
        yield Comparison(case, fit, "none at this size", None, accuracy)
    yield _iterative(round(12_000 * work**0.5))


def _sphere(n, dim):
    x = np.random.default_rng(0).standard_normal((n, dim))
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    return x, np.sign(x[:, 0] * x[:, 1])


def _circle(kernel, n):
    def fit(size):
        theta = np.random.default_rng(0).uniform(0, 2 * np.pi, size)
        x, y = np.column_stack([np.cos(theta), np.sin(theta)]), Sawtooth(10)(theta)
        return measure(lambda: KernelRidge(kernel, 0).fit(x, y)), x, y

    ours, x, y = fit(n)
    # Eight equations, summed directly: independent of the fast product.
    miss = abs(kernel(x[:8], x) @ ours.result.dual_coef_ - y[:8]).max()
    growth = ours.seconds / fit(n // 10)[0].seconds
    accuracy = f"{ours.result.n_iter_} steps; equations off by {miss:.0e}"
    ours.result = None
    return ours, f"{accuracy}; {growth:.1f}x the time of n/10"


def _by_scipy(system, y):
    factor = linalg.cho_factor(system, lower=True, overwrite_a=True, check_finite=False)
    return linalg.cho_solve(factor, y, check_finite=False)


def _by_torch(system, y):
    factor = torch.from_numpy(system)
    torch.linalg.cholesky_ex(factor, out=(factor, torch.empty((), dtype=torch.int32)))
    halfway = torch.linalg.solve_triangular(factor, torch.from_numpy(y)[:, None], upper=False)
    return torch.linalg.solve_triangular(factor.mT, halfway, upper=True)[:, 0].numpy()


def _cholesky(x, y, solve=_by_scipy):
    """In place, unchecked, and in LAPACK's order. Building the matrix is not timed."""

    def once():
        system = NTK(DEPTH)(x)
        system.flat[:: len(x) + 1] += len(x) * RIDGE
        return measure(lambda: solve(system.T, y), repeats=1)

    return min((once() for _ in range(3 if len(x) < 16_000 else 1)), key=lambda run: run.seconds)


def _then(gram, solve):
    return Measurement(gram.seconds + solve.seconds, gram.peak_bytes + solve.peak_bytes)


def _agreement(ours, solve):
    error = np.linalg.norm(ours.result.dual_coef_ - solve.result) / np.linalg.norm(solve.result)
    return f"coefficients off the peer's by {error:.0e}"


def _iterative(n):
    x, y = _sphere(n, 10)
    ours = measure(lambda: KernelRidge(NTK(DEPTH), RIDGE, solver="iterative").fit(x, y))
    case = f"iterative fit, n = {n:,}"
    accuracy = f"{ours.result.n_iter_} steps; residual {ours.result.residual_:.0e}"
    if available_memory() < 1.25 * 8 * n * n:
        return Comparison(case, ours, f"Cholesky needs {8 * n * n / 1e9:.0f} GB", None, accuracy)
    # SciPy 1.17's threaded Cholesky ends in a segmentation fault at n = 37,947.
    library, method = ("SciPy", _by_scipy) if n < 16_000 else ("torch", _by_torch)
    gram, solve = measure(lambda: NTK(DEPTH)(x).shape), _cholesky(x, y, method)
    peer, accuracy = _then(gram, solve), f"{accuracy}; {_agreement(ours, solve)}"
    return Comparison(case, ours, f"our Gram matrix + {library}'s Cholesky", peer, accuracy)
