from itertools import product
from math import comb, prod

import pytest
import sympy as sp

from theory.arccosine import ntk
from theory.harmonics.cube import cube_eigenvalue, krawtchouk_weights
from theory.symbols import u


@pytest.mark.parametrize(("dim", "order"), [(1, 0), (1, 1), (5, 2), (6, 3), (7, 7)])
def test_eigenvalues_are_sums_over_the_corners(dim, order):
    kernel = 1 / (3 - u)
    terms = (
        prod(z[:order]) * kernel.subs(u, sp.Rational(sum(z), dim))
        for z in product((1, -1), repeat=dim)
    )
    assert cube_eigenvalue(kernel, dim, order) == sum(terms) / 2**dim


def test_the_eigenvalues_sum_to_the_trace():
    parts = (comb(5, j) * cube_eigenvalue(ntk(2, bias=True), 5, j) for j in range(6))
    assert sp.expand(sum(parts)) == 3


@pytest.mark.parametrize(("dim", "order"), [(0, 0), (3, 4), (3, -1)])
def test_a_missing_parity_is_refused(dim, order):
    with pytest.raises(ValueError, match="has no parity"):
        krawtchouk_weights(dim, order)
