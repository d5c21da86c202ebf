"""Samples of a target from a table, as spreadsheets and scripts save it."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from checks.errors import InputError
from checks.inputs.rows import (
    DELIMITERS,
    MAX_TITLE_LINES,
    cells_of,
    open_table,
    read_columns,
    read_line,
    reading,
)
from numerics.fourier.expansion import Expansion
from numerics.fourier.samples import expand_samples

_UNIT = r"(deg|°|rad)(?:rees?|ians?|s)?\W*"
_POSITION = re.compile(rf"(theta|θ|z)(?:[\W_]+?(?:in[ _])?{_UNIT})?")
_VALUE = re.compile(r"y( ?[(\[].*[)\]])?")  # with its unit, if it has one


@dataclass(frozen=True)
class _Header:
    line: int
    delimiter: str
    columns: int
    position: int
    value: int
    unit: str | None  # "z", "rad", "deg" or "°"; None where the header does not say


def _names(line: str, delimiter: str) -> list[str]:
    return [cell.lower() for cell in cells_of(line, delimiter)]


def _with_units_row(header: _Header, lines: list[str]) -> _Header:
    """Takes in a row of units under the header, if there is one."""
    row = _names(lines[header.line], header.delimiter) if header.line < len(lines) else []
    unit = len(row) == header.columns and re.fullmatch(rf"\W*?{_UNIT}", row[header.position])
    if unit and header.unit is None:
        return replace(header, line=header.line + 1, unit=unit[1])
    return header


def _find_header(lines: list[str]) -> _Header:
    """The first line that names both columns. The delimiter is the one that sets them apart."""
    for delimiter in DELIMITERS:
        for number, line in enumerate(lines, start=1):
            names = _names(line, delimiter)
            found = {
                i: match for i, name in enumerate(names) if (match := _POSITION.fullmatch(name))
            }
            # Beside an x, a z is a third coordinate and not a position in [0, 1].
            positions = [i for i in found if found[i][1] != "z"]
            if not positions and "x" not in names:
                positions = list(found)
            values = [i for i, name in enumerate(names) if _VALUE.fullmatch(name)]
            if not positions or not values:
                continue
            if len(positions) > 1 or len(values) > 1:
                raise InputError(f"line {number} has two columns of angles, or two named y")
            name, unit = found[positions[0]].groups()
            return _Header(
                number,
                delimiter,
                len(names),
                positions[0],
                values[0],
                name if name == "z" else unit,
            )
    for number, line in enumerate(lines, start=1):
        if "\0" in line:
            raise InputError("it is not UTF-8 text: save it as CSV UTF-8")
        if line.strip():
            raise InputError(
                f"no header with the columns theta and y is in the first {MAX_TITLE_LINES} lines "
                f"(line {number} is {line.strip()[:40]!r})"
            )
    raise InputError("it is empty")


def _radians(positions: NDArray, sources: NDArray, unit: str | None) -> NDArray:
    if unit in ("deg", "°"):
        return np.radians(positions)
    far = np.argmax(abs(positions))
    if unit is None and abs(positions[far]) > 6.3:  # 2 pi, rounded as coarsely as anyone would
        raise InputError(
            f"line {sources[far]}: theta is {positions[far]:g}, past 2 pi, so the angles look like "
            "degrees. Say which they are in the header: 'theta (degrees)' or 'theta (radians)'"
        )
    if unit is None and positions.min() >= 0 and positions.max() <= 1:
        raise InputError(
            "theta stays within [0, 1], which is a sixth of the circle in radians. For a function "
            "on [0, 1], call the column z"
        )
    return positions


def _embedded(z: NDArray, values: NDArray, sources: NDArray, embedding: str) -> Expansion:
    if (outside := (z < 0) | (z > 1)).any():
        raise InputError(f"line {sources[outside][0]}: z is {z[outside][0]:g}, outside [0, 1]")
    if embedding == "periodic":
        return expand_samples(math.tau * z, values)
    return expand_samples(math.pi * z, values, mirrored=True)


def read_samples(path: Path, embedding: str) -> Expansion:
    """The target in a table with the columns theta (or z) and y, or `InputError` with the cause."""
    with reading(path), open_table(path) as file:
        head = [line for _ in range(MAX_TITLE_LINES) if (line := read_line(file))]
        header = _with_units_row(_find_header(head), head)
        wanted = {"z" if header.unit == "z" else "theta": header.position, "y": header.value}
        rest = "".join(head[header.line :])
        positions, values, sources = read_columns(
            rest, file, header.line, header.delimiter, header.columns, wanted
        )
        if header.unit == "z":
            return _embedded(positions, values, sources, embedding)
        return expand_samples(_radians(positions, sources, header.unit), values)
