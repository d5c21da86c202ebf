"""Exact eigenvalues of a dot-product kernel on the hypercube {-1, 1}^d.

The kernel depends on the Hamming distance h alone, through the cosine 1 - 2h/d, so it is a
convolution on the cube and the parities are its eigenfunctions. Those of one order share an
eigenvalue, which is a finite sum over h with integer (Krawtchouk) weights.
"""

import sympy as sp
from flint import fmpz_poly

from theory.symbols import u


def krawtchouk_weights(dim: int, order: int) -> list[int]:
    """For h = 0..dim, the sum of a parity over the corners at distance h from (1, ..., 1).

    Flipping one of the parity's coordinates changes its sign and flipping any other does not, so
    these are the coefficients of (1 - z)**order * (1 + z)**(dim - order).
    """
    if dim < 1 or not 0 <= order <= dim:
        raise ValueError(f"the cube of dimension {dim} has no parity of order {order}")
    generating = fmpz_poly([1, -1]) ** order * fmpz_poly([1, 1]) ** (dim - order)
    return [int(weight) for weight in generating.coeffs()]


def cube_eigenvalue(kernel: sp.Expr, dim: int, order: int) -> sp.Expr:
    """The eigenvalue of a formula in u on the parities of this order, for the uniform measure.

    The terms cancel to about dim**-order, so let `evalf` choose the working precision.
    """
    return sp.Add(
        *(
            sp.Rational(weight, 2**dim) * kernel.xreplace({u: 1 - sp.Rational(2 * distance, dim)})
            for distance, weight in enumerate(krawtchouk_weights(dim, order))
        )
    )
