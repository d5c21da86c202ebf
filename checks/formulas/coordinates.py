"""Formulas in the coordinates of a point, x1, x2, ..., or of two, with y1, y2, ..., on floats."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray
from scipy import special

from checks.errors import InputError
from checks.formulas import floats
from checks.formulas.formula import plain_spelling

if TYPE_CHECKING:
    from torch import Tensor

DISTANCE, PRODUCT = sp.Symbol("dist", nonnegative=True), sp.Symbol("dot", real=True)
_ENTRIES_AT_ONCE = 2**20


def names_in(text: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w*", re.sub(r"_\{(\w+)\}", r"_\1", plain_spelling(text))))


def coordinates_in(text: str, letters: str, taken: Collection[str]) -> dict[str, sp.Symbol]:
    """The names such as x2 or x_2 in `text`, but for those that are `taken`, with their symbols."""
    found = {}
    for name in sorted(names_in(text) - set(taken)):
        if match := re.fullmatch(rf"([{letters}])_?([0-9]{{1,9}})", name):
            if not int(match[2]):
                raise InputError(f"coordinates must count from {match[1]}1, so {name} is not one")
            found[name] = sp.Symbol(f"{match[1]}{int(match[2])}", real=True)
    return found


def column_of(coordinate: sp.Symbol) -> int:
    return int(coordinate.name[1:]) - 1


def on_floats(
    node: sp.Expr,
    values: Mapping[sp.Expr, Any],
    number: Callable[[float], Any] = np.float64,
    libraries: tuple[ModuleType, ModuleType] = (np, special),
) -> Any:
    """The formula where its symbols have these values, which may be arrays that broadcast."""
    if node in values:
        return values[node]
    if not node.args:
        if not node.is_real:
            raise InputError(f"a formula must be real and finite, but this one involves {node}")
        return number(float(node))
    parts = (on_floats(part, values, number, libraries) for part in node.args)
    return floats.apply(node, parts, *libraries)


@dataclass(frozen=True)
class PointFormula:
    """A function of `coordinates`, each given as an array."""

    expression: sp.Expr
    coordinates: tuple[sp.Symbol, ...]

    def __call__(self, arrays: Sequence[NDArray]) -> NDArray:
        return on_floats(self.expression, dict(zip(self.coordinates, arrays, strict=True)))


@dataclass(frozen=True, repr=False)
class PairFormula:
    """The matrix of a formula over all pairs of rows. It may also use their `dist` and `dot`."""

    expression: sp.Expr

    def __repr__(self) -> str:
        return str(self.expression)

    def __call__(self, x: "Tensor", y: "Tensor") -> "Tensor":
        gram, height = x.new_empty(len(x), len(y)), 1 + _ENTRIES_AT_ONCE // max(len(y), 1)
        for top in range(0, len(x), height):
            gram[top : top + height] = self._block(x[top : top + height], y)
        return gram

    def _block(self, x: "Tensor", y: "Tensor") -> "Tensor":
        import torch

        values = {}
        for symbol in self.expression.free_symbols:
            if symbol == DISTANCE:  # by differences: through x.y, near rows lose half their digits
                values[symbol] = torch.cdist(x, y, compute_mode="donot_use_mm_for_euclid_dist")
            elif symbol == PRODUCT:
                values[symbol] = x @ y.T
            elif (column := column_of(symbol)) < x.shape[1]:
                values[symbol] = x[:, column, None] if symbol.name[0] == "x" else y[:, column]
            else:
                raise InputError(
                    f"the kernel uses {symbol}, so a point must have {column + 1} coordinates or "
                    f"more, not {x.shape[1]}"
                )
        return on_floats(self.expression, values, x.new_tensor, (torch, torch.special))
