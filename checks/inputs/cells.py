"""The numbers in a table's cells, with either decimal mark."""

import re

from checks.errors import InputError

MAX_VALUE = 1e100

_TYPESET = str.maketrans("−–－．，\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}", "---.,  ")
_DOUBTFUL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")  # 1,234
# Thousands set apart by something that cannot be the decimal mark: 1,234.5 or 1.234,5 or 1 234.
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([ '’]|[,.](?=.*[,.]))\d{3}(?:\1\d{3})*(?:(?!\1)[,.]\d+)?")


def is_number(cell: str) -> bool:
    try:
        Cells().read(cell, "", 0)
    except InputError:
        return False
    return True


class Cells:
    """Reads cells, and remembers the decimal marks, which only the whole table can settle."""

    def __init__(self) -> None:
        self.first: dict[str, tuple[int, str]] = {}  # the line and text of the first of each kind

    def saw_point(self, line: int, cell: str) -> None:
        self.first.setdefault("point", (int(line), cell))

    def read(self, cell: str, column: str, line: int) -> float:
        try:
            number = float(cell)
        except ValueError:
            number = self._read_formatted(cell.strip(), column, line)
        else:
            if "point" not in self.first and "." in cell:
                self.saw_point(line, cell.strip())
        if not abs(number) <= MAX_VALUE:
            raise InputError(
                f"line {line}: {column} is {cell.strip()[:40]}, not a number up to {MAX_VALUE:g}"
            )
        return number

    def _read_formatted(self, cell: str, column: str, line: int) -> float:
        text = cell.translate(_TYPESET)
        if grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        if "," in text:
            doubtful = _DOUBTFUL.fullmatch(text) and not grouped
            self.first.setdefault("doubtful" if doubtful else "comma", (line, cell))
        elif "." in text:
            self.saw_point(line, cell)
        try:
            return float(text.replace(",", "."))
        except ValueError:
            problem = f"is {cell[:40]!r}, which is not a plain number" if cell else "is empty"
            raise InputError(f"line {line}: {column} {problem}") from None

    def require_one_reading(self) -> None:
        comma, doubtful = self.first.get("comma"), self.first.get("doubtful")
        if "point" in self.first and (other := comma or doubtful):
            line, text = self.first["point"]
            raise InputError(
                f"line {line} has {text} but line {other[0]} has {other[1]}: use one decimal mark, "
                "and no separator for thousands"
            )
        if doubtful and not comma:
            raise InputError(
                f"line {doubtful[0]}: the comma in {doubtful[1]} could mark decimals or thousands: "
                "write decimals with a point, and no separator for thousands"
            )
