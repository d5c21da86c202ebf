"""Networks as layers that compose, each with its finite form and its kernel."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from numerics.networks.activation import Activation
from numerics.networks.dense import Dense
from numerics.networks.serial import Residual, Serial, mlp

if TYPE_CHECKING:
    from numerics.networks.conversion import from_module
    from numerics.networks.random_network import RandomNetwork

__all__ = ["Activation", "Dense", "RandomNetwork", "Residual", "Serial", "from_module", "mlp"]


def __getattr__(name: str) -> Any:
    # On demand, since these are made of the kernels, whose presets are made of the layers.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "conversion" if name == "from_module" else "random_network"
    return getattr(import_module(f"{__name__}.{home}"), name)
