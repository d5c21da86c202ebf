"""Learning curves by experiment: draw a sample, fit it, and test on fresh points."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from numerics.curves.tuning import require_problem

# Draws n inputs, as rows, and returns them with the target's noiseless values there.
Sampler = Callable[[int, np.random.Generator], tuple[np.ndarray, np.ndarray]]


def circle_sampler(target: Callable[[np.ndarray], np.ndarray]) -> Sampler:
    """Uniform points of the circle, for a target that is a function of the angle."""

    def draw(n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        theta = rng.uniform(0, 2 * np.pi, n)
        return np.column_stack([np.cos(theta), np.sin(theta)]), target(theta)

    return draw


def sphere_sampler(target: Callable[[np.ndarray], np.ndarray], dim: int) -> Sampler:
    """Uniform unit vectors of R^dim, for a target that is a function of the rows."""

    def draw(n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        x = rng.standard_normal((n, dim))
        x /= np.linalg.norm(x, axis=1, keepdims=True)
        return x, target(x)

    return draw


def cube_sampler(target: Callable[[np.ndarray], np.ndarray], dim: int) -> Sampler:
    """Corners of the cube, with replacement. The target sees signs, and the kernel unit rows."""

    def draw(n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        signs = rng.choice([-1.0, 1.0], (n, dim))
        return signs / np.sqrt(dim), target(signs)

    return draw


@dataclass(frozen=True)
class Trials:
    """Independent runs of kernel ridge regression with Gaussian noise on the labels."""

    kernel: Any  # a `Kernel` or a callable
    sampler: Sampler
    noise: float
    rng: np.random.Generator
    test_size: int = 10_000
    device: str | None = None

    def risk(self, n: int, ridge: float | Sequence[float]) -> float:
        """One fit's mean squared error against the noiseless target, on points it never saw.

        Several ridges are tuned over by `KernelRidge`, from the n noisy labels alone: the test
        points are drawn after the fit.
        """
        from numerics.ridge import KernelRidge  # here, so that a prediction loads no solver

        require_problem(n, float(np.min(ridge)), self.noise)
        x, labels = self._sample(n)
        seed = int(self.rng.integers(2**32))
        model = KernelRidge(self.kernel, ridge, device=self.device, random_state=seed)
        return float(self._test(model.fit(x, labels).predict))

    def risks(self, n: int, ridges: np.ndarray) -> np.ndarray:
        """The error of each ridge, on one sample and one set of test points."""
        from numerics.ridge import ridge_path

        x, labels = self._sample(n)
        path = ridge_path(self.kernel, x, labels, ridges, device=self.device)
        return self._test(path.predict)

    def _sample(self, n: int) -> tuple[np.ndarray, np.ndarray]:
        x, values = self.sampler(n, self.rng)
        return x, values + self.noise * self.rng.standard_normal(n)

    def _test(self, predict: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        x, values = self.sampler(self.test_size, self.rng)
        return np.mean((predict(x) - values) ** 2, axis=-1)
