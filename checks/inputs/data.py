"""A user's rows and labels, from a table, a .npy file, an array, a DataFrame or a tensor."""

import os
import tokenize
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from checks.errors import InputError, refusals, suggest
from checks.inputs.cells import MAX_VALUE
from checks.inputs.classes import one_hot
from checks.inputs.layout import find_layout, numbered
from checks.inputs.rows import MAX_TITLE_LINES, open_table, read_columns, read_line, reading

MAX_LABEL = 1e50  # a standard error takes its fourth power


@dataclass(frozen=True)
class Selection:
    """Which columns to use, and how to scale them. Nothing is scaled unless it is asked for.

    `label` is a column's name, a .npy file or the labels themselves; with `classes` each distinct
    label becomes a one-hot row. The rest are used, or only `columns`, less those in `drop`. Columns
    with no header are called x1, x2, and so on. `fan_in` divides the rows by the root of their dim.
    """

    label: Any = None
    columns: Sequence[Any] = ()
    drop: Sequence[Any] = ()
    classes: bool = False
    standardise: bool = False
    unit_rows: bool = False
    fan_in: bool = False

    def __post_init__(self) -> None:
        if self.unit_rows and self.fan_in:
            raise InputError("rows must be scaled by --unit-rows or by --fan-in, not by both")

    @property
    def label_column(self) -> str | None:
        named = isinstance(self.label, str | int | np.integer) and not _is_npy(self.label)
        return str(self.label) if named else None


@dataclass(frozen=True)
class Data:
    name: str
    rows: NDArray  # float64, (n, dim)
    labels: NDArray | None  # float64, (n, outputs)
    notes: list[str]


def read_data(source: Any, selection: Selection) -> Data:
    """`source` is a path or the rows themselves. What cannot be used raises `InputError`."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "the data"
    if isinstance(source, str | os.PathLike) and not _is_npy(source):
        names, rows, labels, notes = _from_table(Path(source), selection)
    else:
        table = _load(Path(source)) if _is_npy(source) else source
        with refusals(f"cannot use {name}: "):
            names, rows, labels, notes = _from_memory(table, selection)
    with refusals(f"cannot use {name}: "):
        if len(rows) < 2:
            raise InputError(f"it must have at least 2 rows, not {len(rows)}")
        if labels is None and selection.label is not None:
            labels = _given_labels(selection.label, source)
        if labels is not None:
            labels, on_classes = _checked_labels(labels, len(rows), selection.classes)
            notes += on_classes
        elif selection.classes:
            raise InputError("classes must have a label to be read from")
        return Data(name, _scaled(rows, selection), labels, notes + _oddities(rows, names))


_Read = tuple[list[str], NDArray, Any, list[str]]  # the names, the rows, the labels, and notes


def _is_npy(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and os.fspath(source).lower().endswith(".npy")


def _load(path: Path) -> NDArray:
    with reading(path):
        try:  # a map checks the header's shape against the file's size, and never unpickles
            return np.array(np.lib.format.open_memmap(path, mode="r"))
        except (ValueError, SyntaxError, tokenize.TokenError) as error:
            raise InputError(f"it must be one array of numbers from numpy.save ({error})") from None


def _from_table(path: Path, selection: Selection) -> _Read:
    with reading(path), open_table(path) as file:
        head = [line for _ in range(MAX_TITLE_LINES + 20) if (line := read_line(file))]
        known = [
            selection.label_column or "",
            *_listed(selection.columns),
            *_listed(selection.drop),
        ]
        layout = find_layout(head, [name for name in known if name])
        names = layout.names
        features, label, notes = _chosen(names, selection)
        for place in sorted({*features} - layout.numeric)[:1]:
            raise InputError(
                f"the column {names[place]!r} must hold numbers: leave it out with --drop, or "
                "give it as --label with --classes"
            )
        if label is not None and label not in layout.numeric and not selection.classes:
            raise InputError(f"the label {names[label]!r} must hold numbers, or go with --classes")
        places = [*features, *([] if label is None else [label])]
        repeated = len({names[place] for place in places}) < len(places)
        wanted = {f"column {at + 1}" if repeated else names[at]: at for at in places}
        as_text = list(wanted)[len(features) :] if selection.classes else []
        rest = "".join(head[layout.line :])
        *columns, lines = read_columns(
            rest, file, layout.line, layout.delimiter, len(names), wanted, as_text
        )
        rows = np.column_stack(columns[: len(features)])
        if len(rows) > 5 and rows[-1].all() and np.allclose(rows[-1], rows[:-1].sum(0), 1e-4, 0):
            raise InputError(f"line {lines[-1]} is the sum of the others, and must be removed")
    if not layout.has_header:
        notes.append("the table has no header, so its columns are called x1, x2, and so on")
    return [names[at] for at in features], rows, None if label is None else columns[-1], notes


def _from_memory(table: Any, selection: Selection) -> _Read:
    if hasattr(table, "columns") and hasattr(table, "iloc"):
        names, cells = list(map(str, table.columns)), table.iloc
    else:
        cells = _array(table, "the rows")
        if cells.ndim != 2:
            raise InputError(
                f"the rows must be a 2-D array of shape (points, columns), not {cells.shape}: "
                "reshape it, as x.reshape(len(x), -1)"
            )
        names = numbered(cells.shape[1])
    features, label, notes = _chosen(names, selection)
    rows = np.column_stack([_finite(cells[:, at], f"the column {names[at]!r}") for at in features])
    return [names[at] for at in features], rows, None if label is None else cells[:, label], notes


def _array(values: Any, name: str) -> NDArray:
    if hasattr(values, "toarray") or np.ma.is_masked(values):
        raise InputError(f"{name} must be dense, with no masked entries")
    if hasattr(values, "detach"):
        values = (values.double() if values.is_floating_point() else values).numpy(force=True)
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must be a rectangular array") from None


def _finite(values: Any, name: str, most: float = MAX_VALUE) -> NDArray:
    array = _array(values, name)
    try:
        if array.dtype.kind not in "biufO":
            raise TypeError
        array = array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must hold real numbers, with none missing") from None
    for place in np.argwhere(~(abs(array) <= most))[:1]:
        value = array[tuple(place)]
        raise InputError(f"{name} must hold numbers up to {most:g}: at index {place[0]} is {value}")
    return array


def _listed(names: Sequence[Any]) -> list[str]:
    return [names] if isinstance(names, str) else list(map(str, names))


def _place(name: str, names: list[str]) -> int:
    places = [at for at, other in enumerate(names) if other == name]
    folded = " ".join(name.lower().split())
    places = places or [at for at, other in enumerate(names) if other.lower() == folded]
    if len(places) > 1:
        raise InputError(f"a name must fit one column, and {len(places)} are called {name!r}")
    if not places:
        shown = ", ".join(names if len(names) <= 12 else [*names[:8], "...", names[-1]])
        raise InputError(f"it has no column {name!r}.{suggest(name, names)} It has: {shown}")
    return places[0]


def _chosen(names: list[str], selection: Selection) -> tuple[list[int], int | None, list[str]]:
    """The places of the features and of the label, and a note on any column that is skipped."""
    label = None if selection.label_column is None else _place(selection.label_column, names)
    features, notes = [_place(name, names) for name in _listed(selection.columns)], []
    if label in features or len(set(features)) < len(features):
        raise InputError("a column must be chosen once only, and not be the label too")
    dropped = {label, *(_place(name, names) for name in _listed(selection.drop))}
    if not features:
        features = list(range(len(names)))
        if names and names[0] in ("", "Unnamed: 0") and 0 not in dropped:  # pandas' and R's
            features.remove(0)
            notes.append("the first column has no name, so it is left out as an index")
    if not (features := [place for place in features if place not in dropped]):
        raise InputError("it must have a column besides the label and those that are dropped")
    return features, label, notes


def _given_labels(label: Any, source: Any) -> Any:
    if hasattr(label, "iloc") and hasattr(source, "iloc") and not label.index.equals(source.index):
        raise InputError("the labels must have the same index as the rows, in the same order")
    return _load(Path(label)) if _is_npy(label) else label


def _checked_labels(given: Any, count: int, classes: bool) -> tuple[NDArray, list[str]]:
    labels = _array(given, "the labels")
    if labels.ndim not in (1, 2) or len(labels) != count or not labels.size:
        raise InputError(f"its {count:,} rows must have a label each, not labels of {labels.shape}")
    labels = labels.reshape(count, -1)
    if classes:
        return one_hot(labels)
    return _finite(labels, "unless they are classes, the labels", MAX_LABEL), []


def _scaled(rows: NDArray, selection: Selection) -> NDArray:
    if selection.standardise:  # a constant column becomes 0, and its rounding is not blown up
        rows = rows - rows[0]
        rows = rows / np.where(rows.any(axis=0), abs(rows).max(axis=0), 1)
        rows = (rows - rows.mean(axis=0)) / np.where(rows.any(axis=0), rows.std(axis=0), 1)
    if selection.unit_rows:
        for row in np.flatnonzero(~rows.any(axis=1))[:1]:
            raise InputError(f"to be made a unit vector a row must not be 0, as row {row + 1} is")
        rows = rows / abs(rows).max(axis=1, keepdims=True)
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / rows.shape[1] ** 0.5 if selection.fan_in else rows


def _oddities(rows: NDArray, names: list[str]) -> list[str]:
    notes = []
    if len(rows) > 5 and len(names) > 1:
        counters = np.flatnonzero((np.diff(rows, axis=0) == 1).all(axis=0))
        notes += [f"the column {names[at]!r} counts the rows; --drop omits it" for at in counters]
    if repeats := len(rows) - len({row.tobytes() for row in rows + 0.0}):  # -0.0 + 0.0 is 0.0
        notes.append(f"repeated rows, here {repeats:,}, count as independent draws")
    return notes
