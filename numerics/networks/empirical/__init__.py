"""The tangent kernel of any torch module, at its present parameters."""

from numerics.networks.empirical.kernel import EmpiricalNTK

__all__ = ["EmpiricalNTK"]
