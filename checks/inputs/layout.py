"""Where the rows of a table of data start, what sets its cells apart, and what its columns are."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from checks.errors import InputError
from checks.inputs.cells import is_number
from checks.inputs.rows import DELIMITERS, MAX_TITLE_LINES, cells_of

MAX_COLUMNS = 10_000
_PROBES = 9  # the last rows of the head, which stand for the table's body
_WRAPPED = re.compile(r'(?=[\s\S])(?:(?<![^\n\t;,|])"(?:[^"]|"")*+"(?![^\n\t;,|])|.)*+\n?')
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "inf", "-inf"}


@dataclass(frozen=True)
class Layout:
    """The rows start after `line`. An unnamed column, such as pandas' index, has the name ""."""

    line: int
    delimiter: str
    names: list[str]
    numeric: set[int]  # the columns in which some rows have a number
    has_header: bool


def numbered(count: int) -> list[str]:
    """Names for columns that have none, as in a formula."""
    return [f"x{column + 1}" for column in range(count)]


def find_layout(head: list[str], known: Collection[str]) -> Layout:
    """From a file's first lines. Whatever is above a line with the `known` names is a title."""
    if any("\0" in line for line in head[:2]):
        raise InputError("it is not UTF-8 text: save it as CSV UTF-8, or with numpy.save")
    head = _whole_rows(head)
    body = [line for line in head if line.strip(DELIMITERS + "\r\n") and line[0] != "#"]
    if not body:
        raise InputError("it is empty")
    probes = body[-min(_PROBES, (len(body) + 1) // 2) :]
    delimiter = max(DELIMITERS, key=lambda mark: _share_of_numbers(probes, mark))
    rows = [_trimmed(cells_of(line, delimiter)) for line in probes]
    counts = Counter(place for row in rows for place in _numbers(row))
    numeric = {place for place, count in counts.items() if 2 * count >= len(rows)}
    if not numeric:
        raise InputError(f"no rows of numbers are in its first {MAX_TITLE_LINES} lines")
    width = Counter(map(len, rows)).most_common(1)[0][0]
    if width > MAX_COLUMNS:
        raise InputError(f"it has more than {MAX_COLUMNS:,} columns, the limit")

    above: dict[int, list[str]] = {}
    words = {name.lower() for name in known if not is_number(name)}
    named = (at for at, line in enumerate(head) if words <= {*cells_of(line.lower(), delimiter)})
    first = next(named, 0)
    for start, line in enumerate(head[first:], first):
        cells = _trimmed(cells_of(line, delimiter))
        if not line.startswith("# ") and _is_data(cells, numeric, width, above):
            break
        if cells:
            above[start] = cells
    headers = [at for at, cells in above.items() if _may_be_header(cells, width)]
    if not headers:
        _require_no_misfit(head, above, width, delimiter)
        return Layout(start, delimiter, numbered(width), set(counts), has_header=False)
    # Blank lines part a title from the header, and a row of units follows the header at once.
    best = next((at for at in headers if {*range(at, max(above))} <= above.keys()), headers[-1])
    return Layout(start, delimiter, above[best], set(counts), has_header=True)


def _whole_rows(head: list[str]) -> list[str]:
    """A quoted cell may hold line breaks. Its later lines become blank, to keep the numbering."""
    rows = _WRAPPED.findall("".join(head))
    return [line for row in rows for line in [row, *[""] * row[:-1].count("\n")]]


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _numbers(cells: list[str]) -> set[int]:
    return {place for place, cell in enumerate(cells) if is_number(cell)}


def _share_of_numbers(lines: list[str], delimiter: str) -> tuple[bool, float]:
    """Whether the delimiter parts the lines at all, and the share of the cells that are numbers."""
    rows = [_trimmed(cells_of(line, delimiter))[:100] for line in lines]
    cells = sum(map(len, rows))
    numbers = sum(len(_numbers(row)) for row in rows)
    return numbers > 0 and 2 * cells >= 3 * len(rows), numbers / max(cells, 1)


def _may_be_header(cells: list[str], width: int) -> bool:
    """A spreadsheet pads a title with empty cells. Only an index's name is empty in a header."""
    return len(cells) >= width and all(cells[1:width])


def _is_data(cells: list[str], numeric: set[int], width: int, above: dict[int, list[str]]) -> bool:
    """A row with a gap or a fault is data, so that it is refused and not skipped."""
    if not _numbers(cells) & numeric:
        return False
    if any(_may_be_header(row, width) and not _numbers(row) for row in above.values()):
        return True
    names = [cell for cell in cells if cell]
    counted = len(names) > 1 and names == [str(count) for count in range(len(names))]
    if counted and not above:  # pandas calls columns 0, 1, 2, ...
        return False
    words = [cells[place] for place in numeric - _numbers(cells) if place < len(cells)]
    # Numbers that name columns, such as years or wavelengths, are whole and rise.
    numbers = [cells[place] for place in sorted(_numbers(cells))]
    rising = all(map(str.isdecimal, numbers)) and numbers == sorted({*numbers}, key=int)
    return not rising or all(word.lower() in _MISSING or word[:1].isdigit() for word in words)


def _require_no_misfit(
    head: list[str], above: dict[int, list[str]], width: int, delimiter: str
) -> None:
    """Text over the rows may be a header of another width, and then their cells are misread."""
    for at in [at for at in above if not head[at].startswith("#")][-1:]:
        if len(above[at]) > 1 or (delimiter, width) == (",", 2):
            hint = " (for decimal commas, separate columns with ;)" if delimiter == "," else ""
            raise InputError(
                f"a header must name each of the {width} cells of a row, and line {at + 1} names "
                f"{sum(map(bool, above[at]))}{hint}"
            )
