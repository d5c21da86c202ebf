"""Columns of numbers from the rows of a table, with the line of whatever cannot be used."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import numpy as np
from numpy.typing import NDArray

from checks.errors import InputError, refusals
from checks.inputs.cells import MAX_VALUE, Cells

if TYPE_CHECKING:
    from pandas import DataFrame, Series

MAX_BYTES = 2**30
MAX_TITLE_LINES = 100
MAX_ROWS = 10_000_000
MAX_LINE = 1_000_000
DELIMITERS = "\t;,| "
_CELLS_AT_ONCE = 2**18
_WIDEST_BLOCK = 64  # wider tables keep this one's height: a column has a fixed cost in each block
_COMMENT = re.compile("\n# .*")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Inside, whatever is wrong with the file is an `InputError` that names it."""
    try:
        with refusals(f"cannot use {path}: "):
            if path.stat().st_size > MAX_BYTES:
                raise InputError(f"it is larger than the limit of {MAX_BYTES:,} bytes")
            yield
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except csv.Error as error:
        raise InputError(f"cannot use {path}: {error}") from None


def open_table(path: Path) -> TextIO:
    """Numbers are ASCII, so a note in another encoding need not stop the reading."""
    return path.open(encoding="utf-8-sig", errors="replace")


def cells_of(line: str, delimiter: str) -> list[str]:
    """Of a line that may be a header, which NumPy writes as a comment."""
    text = line.lstrip("# ").rstrip(" \r\n")
    cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    return [" ".join(cell.split()) for cell in cells]


def read_line(file: TextIO) -> str:
    """The rest of the present line, which is refused before it can fill the memory."""
    line = file.readline(MAX_LINE + 1)
    if len(line) > MAX_LINE:
        raise InputError(f"a line must have at most {MAX_LINE:,} characters, the limit")
    return line


class _Body(io.TextIOBase):
    """A file in blocks of whole lines. A comment becomes blank, so lines keep their numbers."""

    def __init__(self, start: str, file: TextIO) -> None:
        self.start, self.file = start, file

    def read(self, size: int | None = -1) -> str:
        block = self.start + self.file.read(MAX_LINE // 4) + read_line(self.file)
        self.start = ""
        block = block.replace("\0", "\N{REPLACEMENT CHARACTER}")  # pandas would end the cell there
        return _COMMENT.sub("\n", "\n" + block)[1:] if "#" in block else block


def _blocks(body: _Body, delimiter: str, width: int, words: list[int]) -> Iterator["DataFrame"]:
    """Each line is a row, with one column more than the header, for cells that it does not name."""
    import pandas as pd  # slow to load, and most targets are not tables

    with pd.read_csv(
        body,
        sep=r"\s+" if delimiter == " " else delimiter,
        names=range(width + 1),
        index_col=False,
        skipinitialspace=True,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=[""],
        dtype_backend="numpy_nullable",  # whole numbers stay whole beside an empty cell
        dtype=dict.fromkeys(words, str),
        low_memory=False,
        chunksize=1 + _CELLS_AT_ONCE // min(width, _WIDEST_BLOCK),
    ) as blocks:
        yield from blocks


def _wrong_width(line: int, cells: str, width: int, delimiter: str) -> InputError:
    hint = " (for decimal commas, separate columns with ;)" if delimiter == "," else ""
    return InputError(f"line {line} has {cells} cells, and the header has {width}{hint}")


def _texts(column: "Series") -> list[str]:
    return [str(cell).strip() for cell in column.to_numpy(object, na_value="")]


def _inspect(block: "DataFrame", first: int, delimiter: str) -> tuple[NDArray, NDArray]:
    """Which cells hold something, and the line on which each row starts, with one for the next."""
    filled, heights = np.array(block.notna()), np.ones(len(block), np.int64)
    for place, column in block.select_dtypes(exclude="number").items():
        texts = _texts(column)
        filled[:, place] = list(map(bool, texts))
        if "\n" not in "".join(texts):
            continue
        heights += [text.count("\n") for text in texts]
        for row, text in enumerate(texts):  # a note may have several lines, but not rows of numbers
            if re.search(rf"\n\s*[-+]?\d[\d.,e+-]*{re.escape(delimiter)}\s*[-+]?\d", text):
                raise InputError(f"line {first + heights[:row].sum()} has a stray quotation mark")
    return filled, first + np.r_[0, heights.cumsum()]


def _numbers(column: "Series", name: str, lines: NDArray, cells: Cells) -> NDArray:
    """pandas has read a column of plain numbers. Any other is still text, cell for cell."""
    if column.dtype.kind not in "iuf":
        texts = zip(_texts(column), lines.tolist(), strict=True)
        return np.array([cells.read(text, name, line) for text, line in texts])
    values = column.to_numpy(float, na_value=np.nan)
    for row in np.flatnonzero(~(abs(values) <= MAX_VALUE))[:1]:
        cells.read("" if np.isnan(values[row]) else f"{values[row]:g}", name, lines[row])
    if column.dtype.kind == "f" and len(values):
        row = np.argmax(values != values.round())
        cells.saw_point(lines[row], str(values[row]))
    return values


def _words(column: "Series", name: str, lines: NDArray) -> NDArray:
    words = np.array(_texts(column), dtype=object)
    for line in lines[words == ""][:1]:
        raise InputError(f"line {line}: {name} is empty")
    return words


def read_columns(
    start: str,
    file: TextIO,
    line: int,
    delimiter: str,
    width: int,
    wanted: Mapping[str, int],
    as_text: Collection[str] = (),
) -> list[NDArray]:
    """The `wanted` columns, then each row's line. The text is `start` and the rest of `file`.

    It follows a header of `width` cells that ends on `line`. Columns hold numbers, but for those
    that are named in `as_text`.
    """
    from pandas.errors import ParserError, ParserWarning

    cells, parts, header, count = Cells(), [], line, 0
    words = [wanted[name] for name in as_text]
    try:
        with warnings.catch_warnings(action="ignore", category=ParserWarning):
            for block in _blocks(_Body(start, file), delimiter, width, words):
                filled, lines = _inspect(block, line + 1, delimiter)
                used, line = filled.any(axis=1), lines[-1] - 1
                # Between spaces, an empty cell would move its neighbours into the wrong column.
                short = used & ~filled[:, -2] & (delimiter == " ")
                for row in np.flatnonzero(filled[:, -1] | short)[:1]:
                    found = str(filled[row].sum()) if short[row] else f"more than {width}"
                    raise _wrong_width(lines[row], found, width, delimiter)
                if (count := count + used.sum()) > MAX_ROWS:
                    raise InputError(f"it has more than {MAX_ROWS:,} rows, the limit")
                lines, block = lines[:-1][used], block[used]
                columns = [
                    _words(block[place], name, lines)
                    if name in as_text
                    else _numbers(block[place], name, lines, cells)
                    for name, place in wanted.items()
                ]
                parts.append([*columns, lines])
    except ParserError as error:
        if wide := re.search(r"in line (\d+), saw (\d+)", str(error)):
            raise _wrong_width(header + int(wide[1]), wide[2], width, delimiter) from None
        if quote := re.search(r"string starting at row (\d+)", str(error)):
            place = header + int(quote[1]) + 1
            raise InputError(f"line {place} has a stray quotation mark") from None
        raise InputError(str(error).strip()) from None
    if not count:
        raise InputError(f"it has no rows under the header on line {header}")
    cells.require_one_reading()
    return [np.concatenate(column) for column in zip(*parts, strict=True)]
