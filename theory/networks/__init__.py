"""Infinitely wide networks: their layers, and one kernel recursion for every kind of number.

`kernels`, `taylor`, `eigenvalues` and `phase`, in this package, answer questions about a network.
"""

from theory.networks.layers import Activation, Dense, Residual, Serial, mlp

__all__ = ["Activation", "Dense", "Residual", "Serial", "mlp"]
