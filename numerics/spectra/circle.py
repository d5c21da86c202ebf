"""Spectra on the circle by FFT: of the integral operator, and of an equispaced Gram matrix."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import fft

from numerics.arguments import require_integer
from numerics.kernels import as_kernel
from numerics.memory import require_memory
from numerics.spectra.panels import ORDER, panel_count, sample
from numerics.spectra.spectrum import EPSILON, Spectrum, checked_degrees, from_orthonormal

MAX_DEGREE = 2**22
_BATCH = 2**16


def circle_spectrum(kernel: Any, degrees: Iterable[int]) -> Spectrum:
    """mu_k, the mean of profile(t) cos(k t) over the circle, for each k in `degrees`.

    The j-th Gauss nodes of all panels form an equispaced grid, so one FFT per node sums the
    quadrature for every degree, with no aliasing. The error is absolute, some 1e-15 of the
    profile's size, so an eigenvalue below that is not resolved.

    >>> from numerics import NTK
    >>> circle_spectrum(NTK(2), [1]).values.round(12).tolist()
    [0.5]
    """
    wanted = checked_degrees(degrees, MAX_DEGREE)
    kernel = as_kernel(kernel).on_sphere(2)
    every = np.arange(wanted.max() + 1)
    count = fft.next_fast_len(panel_count(len(every)))
    panels = sample(kernel, count)
    values, aliases = np.zeros(len(every)), every % (2 * count)
    for node in range(ORDER):
        sums = fft.fft(panels.values[:, node], 2 * count)[aliases]
        phase = every * panels.angles[0, node]
        values += panels.weights[node] * (sums.real * np.cos(phase) + sums.imag * np.sin(phase))
    error = panels.uncertainty.mean() + 4 * EPSILON * np.abs(panels.values).mean()
    roots = np.where(every == 0, 1, math.sqrt(2))
    multiplicities = [1] + [2] * (len(every) - 1)
    return from_orthonormal(
        wanted, values * roots, error * roots, multiplicities, kernel.profile(0.0)
    )


def grid_eigenvalues(kernel: Any, n: int) -> np.ndarray:
    """Eigenvalues of K/n for `n` equispaced points, at the frequencies 0, 1, ..., n - 1.

    Entry r is the sum of mu_k over all k = r (mod n): aliasing lifts it above mu_r.

    >>> from numerics import NTK
    >>> grid_eigenvalues(NTK(2), 2).round(12).tolist()
    [1.0, 1.0]
    """
    require_integer(n, "n", 1)
    require_memory(48 * int(n), f"an FFT of {n:,} points", "use a smaller n")
    kernel = as_kernel(kernel).on_sphere(2)
    half = np.arange(n // 2 + 1) * (math.tau / n)
    batches = [kernel.profile(half[i : i + _BATCH]) for i in range(0, len(half), _BATCH)]
    return fft.irfft(np.concatenate(batches), n)
