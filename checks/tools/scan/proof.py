"""Asks the sound judge for a proof of a relation that agreed wherever it was tried."""

from collections.abc import Callable, Sequence
from functools import partial

import sympy as sp

from checks.formulas.tree import Node
from checks.source.opaque import IN_ONE_DIMENSION
from checks.source.reading import Reading
from checks.tools.scan.functions import IN_SYMPY
from theory.decide import Domain
from theory.decide.identities import is_zero
from theory.decide.procedure import proved_on
from theory.decide.region import Region
from theory.decide.signs import SignProver
from theory.decide.witnesses import domain_points

# The effort is counted, not timed, so that a verdict does not depend on the machine.
_MOST_PARTS, _MOST_CONDITIONS, _STEPS, _POINTS = 100, 4, 6, 40
_LARGEST = 1000  # of a number in a power or a function
_SIGNS = {"=": "==", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">=", r"\ne": "!="}
_CONSTANTS = {"pi": sp.pi, "e": sp.E}
_BUILDERS: dict[str, Callable[..., sp.Basic]] = {
    **IN_SYMPY,
    "sqrt": sp.sqrt,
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
    args = [_expression(part, names) for part in tree.args]
    numbers = (x for x in args if tree.kind in ("pow", "function") and x.is_Rational)
    if any(abs(x.p) > _LARGEST or x.q > _LARGEST for x in numbers):
        raise ValueError("SymPy would write out a huge number")
    if tree.kind == "relation":
        return sp.Rel(*args, _SIGNS[tree.text])
    if tree.kind == "parity":
        return sp.Eq(sp.Mod(*args, 2), int(tree.text))
    return _BUILDERS[tree.text if tree.kind == "function" else tree.kind](*args)


def conditions(reading: Reading) -> list[Node]:
    """The nearest of those that the paper supposes. What it only claims may be false."""
    return [x for x in reading.conditions if x not in reading.claimed | reading.dropped][
        :_MOST_CONDITIONS
    ]


def _prove(sign: str, gaps: Sequence[sp.Expr], region: Region) -> bool:
    if sign == "=":
        return is_zero(gaps[0], region, SignProver(_STEPS))
    return SignProver(_STEPS).holds(gaps[0], region, strict=sign in "<>")


def proved(reading: Reading, sign: str) -> str | None:
    """The domain on which it is proved, in words."""
    size = sum(1 for side in (reading.left, reading.right) for _ in side.walk())
    is_instance = (
        reading.notes.opaque or reading.notes.ways or reading.choices.get(IN_ONE_DIMENSION)
    )
    if sign not in _SIGNS or size > _MOST_PARTS or is_instance or reading.notes.trust == "excuse":
        return None
    names = {
        x: sp.Symbol(f"x{n}", positive=True, integer=x in reading.notes.whole or None)
        for n, x in enumerate(reading.symbols)
    }
    try:
        left, right = (_expression(side, names) for side in (reading.left, reading.right))
        domain = Domain([_expression(condition, names) for condition in conditions(reading)])
        cases = domain.cases(left, right)
        gap = left - right if sign in (">", r"\ge") else right - left
        is_inhabited = next(domain_points(domain, cases, _POINTS), None) is not None
        if not (is_inhabited and proved_on(cases, [gap], partial(_prove, sign))):
            return None
    except (KeyError, ValueError, TypeError):
        return None
    return "proved for all positive values that meet its conditions" if names else "proved"
