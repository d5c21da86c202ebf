"""A target as a user gives it: a built-in, a formula, or the name of a table."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from checks.errors import InputError, refusals, suggest
from checks.formulas.coordinates import PointFormula, column_of, coordinates_in, names_in, on_floats
from checks.formulas.formula import parse_formula
from checks.formulas.harmonic_shape import turned
from checks.inputs.kernels import Parameters, parameter_values
from checks.inputs.samples import read_samples
from numerics.fourier.expansion import Expansion, expand_function
from numerics.targets import (
    EMBEDDINGS,
    CircleTarget,
    CoordinateTarget,
    Parity,
    Sawtooth,
    Target,
    unit_interval,
)
from theory.harmonics.singularities import jump_at_seam, tall_peak, varies
from theory.symbols import theta, u

_TABLES = (".csv", ".tsv", ".txt", ".dat", ".xls", ".xlsx")
_z = sp.Symbol("z", real=True)


def require_embedding(embedding: object) -> str:
    if not isinstance(embedding, str) or embedding not in EMBEDDINGS:
        hint = suggest(str(embedding), EMBEDDINGS)
        raise InputError(f"the embedding must be {' or '.join(EMBEDDINGS)}, not {embedding}.{hint}")
    return embedding


def _whole(number: sp.Expr, name: str) -> int:
    if not isinstance(number, sp.Integer):
        raise InputError(f"{name} must be given a whole number, as in {name}(4), not {number}")
    return int(number)


def _triangle(periods: int) -> sp.Expr:
    return sp.acos(sp.cos(periods * theta)) / sp.pi


@dataclass(frozen=True)
class _Formula:
    """A formula as a function of NumPy angles. Each built-in that it calls stands as a symbol."""

    expression: sp.Expr
    built_ins: Mapping[sp.Symbol, CircleTarget | Parity]
    embedding: str

    def __call__(self, angles: NDArray) -> NDArray:
        values = {symbol: built_in(angles) for symbol, built_in in self.built_ins.items()}
        if self.expression.has(_z):
            values[_z] = unit_interval(angles, self.embedding)
        return on_floats(self.expression, {theta: angles, **values}) + np.zeros_like(angles)

    def written_out(self) -> sp.Expr:
        """In theta alone, for theta from 0 to 2 pi."""
        z = theta / (2 * sp.pi) if self.embedding == "periodic" else _triangle(1)
        teeth = {s: _triangle(cast(Sawtooth, f).fundamental) for s, f in self.built_ins.items()}
        return self.expression.xreplace({_z: z, **teeth})


def _expanded(formula: _Formula) -> Expansion:
    target, exact = expand_function(formula), formula.written_out().xreplace({theta: u})
    with np.errstate(all="ignore"):
        height = 2 * float(np.nanmax(abs(formula(np.linspace(1e-5, 2 * np.pi - 1e-5, 2**16)))))
    if (peak := tall_peak(exact, height, 1e-3 * target.mean_square)) is not None:
        raise InputError(
            f"it has a peak near theta = {peak:.6g}, and a peak must be wider than 1e-4, the limit"
        )
    if target.energies()[1:].sum() <= 1e-22 * target.mean_square and varies(exact):
        raise InputError(
            "it must vary by more than 1e-11 of its size, and its square must not underflow: "
            "float64 cannot resolve it. Subtract its mean, or scale it up"
        )
    if (jump := jump_at_seam(exact)) is not None:
        size = f"{float(jump):.3g}" if float(jump) else "less than 1e-300"
        note = f"the target jumps by {size} at theta = 0 (theta runs from 0 to 2 pi)"
        return replace(target, warnings=(note,))
    return target


def formula_of(target: CircleTarget) -> sp.Expr | None:
    """The target as a formula in theta, if it was typed as one."""
    function = target.function if isinstance(target, Expansion) else None
    return function.written_out() if isinstance(function, _Formula) else None


def _in_coordinates(text: str, symbols: Mapping[str, sp.Symbol], parameters: Parameters) -> Target:
    if other := min(names_in(text) & {"theta", "z", "sawtooth", "parity"}, default=None):
        raise InputError(f"off the circle a target must not use both {min(symbols)} and {other}")
    expression = parse_formula(text, parameter_values(parameters, set()) | dict(symbols))
    used = tuple(sorted(expression.free_symbols or {*symbols.values()}, key=column_of))
    formula = PointFormula(expression, used)
    fewer = turned(formula)
    simpler = CoordinateTarget(fewer, tuple(range(len(fewer.coordinates)))) if fewer else None
    return CoordinateTarget(formula, tuple(map(column_of, used)), simpler)


def _on_circle(coordinate: sp.Symbol) -> sp.Expr:
    if column_of(coordinate) > 1:
        raise InputError(f"the circle has x1 and x2, so a target in {coordinate} must have a dim")
    return (sp.cos, sp.sin)[column_of(coordinate)](theta)


def parse_target(
    text: str,
    parameters: Parameters | None = None,
    embedding: str = "reflection",
    *,
    on_circle: bool = True,
) -> Target:
    """Reads a target, or raises `InputError` with the cause.

    `text` is `sawtooth(L)`, `parity(k)`, a formula in `theta` or `z` that may call `sawtooth`, or
    the path of a table. `embedding` says how z in [0, 1] and the sawtooth go on the circle, unless
    the call says so itself, as in `sawtooth(6, embedding=periodic)`. A formula may instead use the
    coordinates `x1`, `x2`, ..., which `on_circle` are the cosine and the sine of theta.
    """
    require_embedding(embedding)
    if not isinstance(text, str):
        raise InputError(f'a target must be text, as "sawtooth(4)" or "x1*x2", not {text!r}')
    if text.lower().endswith(_TABLES) or (os.path.isfile(text) and not text.isidentifier()):
        return read_samples(Path(text), embedding)
    coordinates = coordinates_in(text, "x", parameters or {})
    if not on_circle and (bare := names_in(text) & {"x", "y"} - {*(parameters or ())}):
        raise InputError(f"a point's coordinates must be written x1, x2, ..., not {min(bare)}")
    if coordinates and not on_circle:
        return _in_coordinates(text, coordinates, parameters or {})
    built_ins: dict[sp.Symbol, CircleTarget | Parity] = {}

    def stand_in(target: CircleTarget | Parity) -> sp.Symbol:
        symbol = sp.Symbol(str(target), real=True)
        built_ins[symbol] = target
        return symbol

    def sawtooth(depth: sp.Expr, *, embedding: object = embedding) -> sp.Symbol:
        return stand_in(Sawtooth(_whole(depth, "sawtooth"), require_embedding(embedding)))

    calls: dict[str, Callable[..., sp.Expr]] = {
        "sawtooth": sawtooth,
        "parity": lambda order: stand_in(Parity(_whole(order, "parity"))),
    }
    variables = {"theta": theta, "z": _z}
    variables |= parameter_values(parameters or {}, {*variables, *calls})
    variables |= {name: _on_circle(symbol) for name, symbol in coordinates.items()}
    expression = parse_formula(text, variables, calls)
    if expression in built_ins:
        return built_ins[expression]
    if any(isinstance(target, Parity) for target in built_ins.values()):
        raise InputError("parity(k) lives on the hypercube, and cannot be part of a formula")
    with refusals(f"cannot use the formula {text[:60]!r}: "):
        return _expanded(_Formula(expression, built_ins, embedding))
