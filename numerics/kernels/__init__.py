"""The one kernel type, its Gram matrices, and the kernels that have a name."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numerics.kernels.algebra import Constant, Product, Scaled, Sum, as_kernel
from numerics.kernels.base import Kernel
from numerics.kernels.function import FunctionKernel
from numerics.kernels.laplace import Laplace
from numerics.kernels.sphere import AngleKernel

if TYPE_CHECKING:
    from numerics.kernels.activations import ActivationNNGP, ActivationNTK
    from numerics.kernels.relu import NNGP, NTK

__all__ = [
    "NNGP",
    "NTK",
    "ActivationNNGP",
    "ActivationNTK",
    "AngleKernel",
    "Constant",
    "FunctionKernel",
    "Kernel",
    "Laplace",
    "Product",
    "Scaled",
    "Sum",
    "as_kernel",
]

# A paper's own kernels are found here too, as `numerics.kernels.readings`.
__path__ += sorted(map(str, Path(__file__).parents[1].glob("papers/*/kernels")))


def __getattr__(name: str) -> Any:
    # On demand, since the presets are made of `numerics.networks`, which imports this package.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "activations" if name.startswith("Activation") else "relu"
    return getattr(import_module(f"{__name__}.{home}"), name)
