"""Networks as layers that compose, each with its finite form and its kernel."""

from numerics.networks.random_network import RandomNetwork

__all__ = ["RandomNetwork"]
