"""Taylor coefficients at u = 0 of a kernel, from Cauchy's integral by one FFT."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from numerics.arguments import require_integer
from numerics.kernels.relu import MAX_DEPTH

_OVERSAMPLING = 8


class Taylor(NamedTuple):
    nngp: np.ndarray
    ntk: np.ndarray


def taylor_coefficients(function: Callable[[np.ndarray], np.ndarray], count: int) -> np.ndarray:
    """b_0 .. b_(count-1) of a function that is analytic in the unit disc, to about 1e-14 absolute.

    It is evaluated on a circle of radius exp(-4/count). Dividing by its powers magnifies rounding
    by at most e**4, and the coefficients that alias are damped by e**-32.
    """
    require_integer(count, "count", 1, 2**20)
    points, radius = _OVERSAMPLING * count, np.exp(-4 / count)
    values = function(radius * np.exp(2j * np.pi * np.arange(points) / points))
    return np.fft.fft(values)[..., :count].real / (points * radius ** np.arange(count))


def relu_taylor(depth: int, count: int) -> Taylor:
    """The same for the bias-free ReLU kernels."""
    require_integer(depth, "depth", 1, MAX_DEPTH)

    def kernels(cosine: np.ndarray) -> np.ndarray:
        covariance = tangent = cosine
        for _ in range(depth - 1):
            step = 1 - np.arccos(covariance) / np.pi
            covariance = covariance * step + np.sqrt(1 - covariance**2) / np.pi
            tangent = tangent * step + covariance
        return np.stack([covariance, tangent])

    return Taylor(*taylor_coefficients(kernels, count))
