"""What the shape of a formula in coordinates tells about its harmonics."""

from collections.abc import Callable

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from checks.formulas.coordinates import PointFormula

_IN_THE_SPAN = 1e-13  # of a form's norm: what is left of it is rounding


def possible_degrees(formula: PointFormula, last: int, *, on_cube: bool) -> set[int] | None:
    """All that it can have, however weakly; None unless they are sure to end by `last`."""
    degrees: set[int] = set()
    for term in sp.Add.make_args(formula.expression):
        used = term.free_symbols
        tops = [len(used)] * on_cube
        if term.is_polynomial() or not used:
            tops.append(_degree(term))
        if not tops or min(tops) > last:
            return None
        same, mirrored = sp.signsimp(term), sp.signsimp(term.xreplace({x: -x for x in used}))
        degrees.update(
            range(int(mirrored == -same), min(tops) + 1, 1 + (mirrored in (same, -same)))
        )
    return degrees


def _degree(polynomial: sp.Expr) -> int:
    """At least its degree, found without multiplying it out."""
    if polynomial.is_Symbol or not polynomial.free_symbols:
        return int(polynomial.is_Symbol)
    if polynomial.is_Pow:
        return int(polynomial.exp) * _degree(polynomial.base)
    parts = list(map(_degree, polynomial.args))
    return sum(parts) if polynomial.is_Mul else max(parts)


def turned(formula: PointFormula) -> PointFormula | None:
    """The same after a rotation, if that leaves fewer coordinates: sin(x1 + x2) has one."""
    axes = np.empty((0, len(formula.coordinates)))

    def in_new_axes(weights: NDArray) -> sp.Expr:
        nonlocal axes
        rest = weights
        for _ in range(2):  # the second time for the first one's rounding
            rest = rest - (axes @ rest) @ axes
        if np.linalg.norm(rest) > _IN_THE_SPAN * np.linalg.norm(weights):
            axes = np.vstack([axes, rest / np.linalg.norm(rest)])
        return sp.Add(*map(sp.Mul, (axes @ weights).tolist(), formula.coordinates))

    expression = _with_forms(formula.expression, formula.coordinates, in_new_axes)
    fewer = 0 < len(axes) < len(formula.coordinates)
    return PointFormula(expression, formula.coordinates[: len(axes)]) if fewer else None


def _with_forms(
    node: sp.Expr, coordinates: tuple[sp.Symbol, ...], replaced: Callable[[NDArray], sp.Expr]
) -> sp.Expr:
    """With each linear form replaced by a function of its weights."""
    weights, others = np.zeros(len(coordinates)), []
    for term in sp.Add.make_args(node):
        factors = sp.Mul.make_args(term)
        varying = [factor for factor in factors if factor.free_symbols]
        numbers = [factor for factor in factors if not factor.free_symbols]
        if not varying:
            others.append(term)
        elif len(varying) == 1 and varying[0].is_Symbol and all(x.is_real for x in numbers):
            weights[coordinates.index(varying[0])] += np.prod(list(map(float, numbers)))
        else:
            others.append(term.func(*(_with_forms(x, coordinates, replaced) for x in term.args)))
    return sp.Add(*others, *([replaced(weights)] if weights.any() else []))
