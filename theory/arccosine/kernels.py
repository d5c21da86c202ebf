"""The arc-cosine kernels, and the NTK built from them, as exact functions of a cosine."""

import sympy as sp

from theory.symbols import u

# Of the kernel that the paper displays, (1 + u) k0^(D) + k1^(D).
READINGS = {
    "V": "the recursion with no bias",
    "A": "the recursion started at 1 + u",
    "B": "the superscript on k0 is the product of k0 over the layers",
    "C": "the superscript on k0 is k0 at the last hidden layer",
    "E": "the superscript on k0 is composition",
}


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
    """T_l = T_(l-1) k0(S_(l-1)) + S_l, from T_1 = u, or from T_1 = 1 + u with a bias."""
    require_depth(depth)
    covariance, tangent = cosine, cosine + int(bias)
    for _ in range(depth - 1):
        covariance, tangent = k1(covariance), tangent * k0(covariance) + k1(covariance)
    return tangent
