"""Kernels and kernel ridge regression in floating point, on the CPU or CUDA."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numerics.kernels import NNGP, NTK, Laplace
    from numerics.networks.empirical import EmpiricalNTK
    from numerics.ridge import KernelRidge

__all__ = ["NNGP", "NTK", "EmpiricalNTK", "KernelRidge", "Laplace"]
_HOMES = {"EmpiricalNTK": "numerics.networks.empirical", "KernelRidge": "numerics.ridge"}


def __getattr__(name: str) -> Any:
    # On demand, so that a Gram matrix does not wait for scikit-learn to load.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "numerics.kernels")), name)
