"""A Gaussian process on equispaced points of the circle, by dense linear algebra alone."""

import math

import numpy as np
import scipy

from numerics.kernels import Kernel


def waves(n: int, frequency: int) -> np.ndarray:
    """The cosine and sine of `frequency` at n equispaced points, as two columns."""
    angles = frequency * np.arange(n) * math.tau / n
    return np.column_stack([np.cos(angles), np.sin(angles)])


def coefficient_variances(
    kernel: Kernel, n: int, top: int, draws: int, rng: np.random.Generator
) -> np.ndarray:
    """For k = 1..top, the mean square of the two orthonormal coefficients of sampled functions."""
    functions = rng.multivariate_normal(np.zeros(n), kernel(waves(n, 1)), draws, method="cholesky")
    return np.array([2 * np.mean((functions @ waves(n, k) / n) ** 2) for k in range(1, top + 1)])


def log_bayes_factor(kernel: Kernel, frequency: int, y: np.ndarray, noise: float) -> float:
    """The log marginal likelihood of `y` without `frequency` in the prior, less that with it.

    `noise` is a standard deviation, and 0 < frequency < len(y) / 2.
    """
    n = len(y)
    gram, block = kernel(waves(n, 1)), waves(n, frequency)
    removal = np.eye(n) - 2 * block @ block.T / n
    without, within = (
        scipy.stats.multivariate_normal.logpdf(y, cov=prior + noise**2 * np.eye(n))
        for prior in (removal @ gram @ removal, gram)
    )
    return float(without - within)
