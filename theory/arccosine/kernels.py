"""The arc-cosine kernels, and the NTK built from them, as exact functions of a cosine."""

import sympy as sp

from theory.networks.layers import relu_network
from theory.symbols import u


def k0(cosine: sp.Expr) -> sp.Expr:
    """Twice the covariance of two unit steps whose Gaussian inputs have this correlation."""
    return 1 - sp.acos(cosine) / sp.pi


def k1(cosine: sp.Expr) -> sp.Expr:
    """Twice the second moment of two ReLUs whose Gaussian inputs have this correlation."""
    return cosine * k0(cosine) + sp.sqrt(1 - cosine**2) / sp.pi


def require_depth(depth: int, least: int = 1) -> None:
    if not isinstance(depth, int | sp.Integer) or depth < least:
        raise ValueError(f"depth must be an integer of at least {least}, not {depth!r}")


def ntk(depth: int, cosine: sp.Expr = u, *, bias: bool = False) -> sp.Expr:
    """T_l = T_(l-1) k0(S_(l-1)) + S_l, from T_1 = u, or from T_1 = 1 + u with a bias.

    Here S_1 = u and S_l = k1(S_(l-1)). The formula triples in size with each layer.

    >>> ntk(2, sp.S.Zero), ntk(3, sp.S.One, bias=True)
    (1/pi, 4)
    """
    require_depth(depth)
    return relu_network(depth, cosine, cosine + int(bias), k0, k1)[1]
