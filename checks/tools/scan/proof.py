"""Asks the sound judge for a proof of a relation that agreed wherever it was tried."""

from collections.abc import Callable
from functools import partial

import sympy as sp

from checks.formulas.tree import Node
from checks.source.opaque import IN_ONE_DIMENSION
from checks.source.readings import Reading
from theory.decide import Domain, compare

_MOST_PARTS = 120
_SIGNS = {"=": "==", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">=", r"\ne": "!="}
_CONSTANTS = {"pi": sp.pi, "e": sp.E}
_BUILDERS: dict[str, Callable[..., sp.Basic]] = {
    **{title: getattr(sp, title) for title in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{title: getattr(sp, title) for title in ("exp", "log", "ln", "sqrt", "erf", "gamma")},
    **{f"arc{title}": getattr(sp, f"a{title}") for title in ("sin", "cos", "tan")},
    "factorial": sp.factorial,
    "binomial": sp.binomial,
    "abs": sp.Abs,
    "max": sp.Max,
    "min": sp.Min,
    "add": sp.Add,
    "mul": sp.Mul,
    "pow": sp.Pow,
    "neg": lambda x: -x,
    "div": lambda x, y: x / y,
}


def _expression(tree: Node, names: dict[str, sp.Symbol]) -> sp.Basic:
    """Raises KeyError for what the judge does not take, such as an integral."""
    if tree.kind in ("symbol", "constant"):
        return (names if tree.kind == "symbol" else _CONSTANTS)[tree.text]
    if tree.kind == "number":
        return sp.Rational(tree.text)
    args = map(partial(_expression, names=names), tree.args)
    if tree.kind == "relation":
        return sp.Rel(*args, _SIGNS[tree.text])
    if tree.kind == "parity":
        return sp.Eq(sp.Mod(*args, 2), int(tree.text))
    return _BUILDERS[tree.text if tree.kind == "function" else tree.kind](*args)


def proved(reading: Reading, sign: str) -> str | None:
    """The domain on which it is proved, in words."""
    size = sum(1 for side in (reading.left, reading.right) for _ in side.walk())
    is_instance = (
        reading.notes.opaque or reading.notes.ways or reading.choices.get(IN_ONE_DIMENSION)
    )
    if size > _MOST_PARTS or is_instance or reading.notes.trust == "excuse":
        return None
    names = {
        x: sp.Symbol(f"x{n}", positive=True, integer=x in reading.notes.whole or None)
        for n, x in enumerate(reading.symbols)
    }
    try:
        left, right = (_expression(side, names) for side in (reading.left, reading.right))
        domain = Domain([_expression(condition, names) for condition in reading.conditions])
        if not compare(left, _SIGNS[sign], right, domain).proved:
            return None
    except (KeyError, ValueError, TypeError):
        return None
    return "proved for all positive values that meet its conditions" if names else "proved"
