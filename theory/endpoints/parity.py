"""The even and odd parts of a formula. They give the eigenvalues of even and of odd degree.

No finite number of terms can show that a part has no singularity at all, or that it is a
polynomial. So the part is formed symbolically, where terms cancel to all orders at once.
"""

import math
from functools import lru_cache

import sympy as sp
from flint import arb, ctx

from theory.endpoints.balls import ball_function
from theory.endpoints.coefficients import UndecidedError
from theory.endpoints.kernels import NetworkKernel
from theory.symbols import u

_MAX_EXPANDED_TERMS = 500
_MAX_SIMPLIFIED_OPERATIONS = 40
_MAX_HIDDEN_DEGREE = 600


def _term_count(node: sp.Expr) -> float:
    """A bound on the number of terms that `sympy.expand` writes, inside functions too."""
    counts = [min(_term_count(argument), 1e6) for argument in node.args]
    if node.is_Mul:
        return math.prod(map(float, counts))
    if node.is_Pow and node.exp.is_Rational:
        copies = min(max(1, int(abs(node.exp))), _MAX_EXPANDED_TERMS)
        return min(math.comb(int(counts[0]) + copies - 1, copies), 10**6)
    return sum(counts) if node.is_Add else max(counts, default=1)


def _expanded(formula: sp.Expr) -> sp.Expr:
    if _term_count(formula) > _MAX_EXPANDED_TERMS:
        return formula
    return sp.expand(formula, power_exp=False, power_base=False, log=False)


@lru_cache(maxsize=256)
def parity_part(formula: sp.Expr, parity: int) -> sp.Expr:
    """(f(u) + f(-u))/2 for parity 0, and (f(u) - f(-u))/2 for parity 1.

    Shallow kernels are written with asin, which SymPy knows to be odd.
    """
    shallow = [
        node
        for node in formula.atoms(NetworkKernel)
        if node.is_shallow and not node.cosine.has(NetworkKernel)
    ]
    written = formula.xreplace({node: node.written_out() for node in shallow})
    written = written.replace(sp.acos, lambda x: sp.pi / 2 - sp.asin(x))
    mirrored = (-1) ** parity * written.xreplace({u: -u})
    return sp.Add(*(_expanded(term / 2) for term in sp.Add.make_args(written + mirrored)))


def degree_bound(node: sp.Expr) -> int:
    """At least the degree of a polynomial. For other formulas, the degree that they could hide."""
    if not node.has(u) or node == u:
        return int(node == u)
    if node.is_Pow and node.exp.is_Rational:
        return int(sp.ceiling(abs(node.exp) * degree_bound(node.base)))
    inner = [degree_bound(argument) for argument in node.args]
    if isinstance(node, sp.sin | sp.cos) and node.has(sp.asin, sp.acos):  # Chebyshev polynomials
        return max(inner) * (1 + int(max([0, *map(abs, node.atoms(sp.Rational))])))
    return sum(inner) if node.is_Mul else max(inner)


def is_polynomial(part: sp.Expr) -> bool:
    """Whether an analytic formula is a polynomial, perhaps in disguise, like cos(3 acos(u)).

    "Yes" is proved by simplifying. "No" rests on a finite difference, proved not to vanish, whose
    order is well above `degree_bound`.
    """
    if part.is_polynomial(u):
        return True
    order = 2 * min(degree_bound(part), _MAX_HIDDEN_DEGREE) + 33
    function = ball_function(part)
    with ctx.workprec(4096 + 16 * order):
        values = (function(arb(j + 1) / (2 * order)) for j in range(order + 1))
        difference = sum((-1) ** j * math.comb(order, j) * y for j, y in enumerate(values))
    if abs(difference) > 0 and degree_bound(part) <= _MAX_HIDDEN_DEGREE:
        return False
    if sp.count_ops(part) <= _MAX_SIMPLIFIED_OPERATIONS and degree_bound(part) <= 64:
        written = sp.expand(sp.expand_trig(part))
        if written.is_polynomial(u) or sp.simplify(written).is_polynomial(u):
            return True
    raise UndecidedError(
        "its eigenvalues fall faster than any power, but whether they end in zeros could not be "
        "decided; if the formula is a polynomial, write it as one"
    )
