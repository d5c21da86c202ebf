"""Kernel ridge regression: the system (K + n * ridge * I) a = y, and three ways to solve it."""

from numerics.ridge.estimator import KernelRidge
from numerics.ridge.fits import RidgePath
from numerics.ridge.path import ridge_path

__all__ = ["KernelRidge", "RidgePath", "ridge_path"]
