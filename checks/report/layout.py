"""Lines of a terminal that break between words alone. Text is never read as markup."""

import shutil
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import zip_longest

from rich.text import Text

from checks.report.tables import WIDTH
from theory.proof.notation import GREEK, NO_BREAK, SIGNS, in_unicode, unbroken
from theory.proof.output import printable

NARROWEST = 80
_GAP = 2
_COLOURS = {"holds": "green", "supported": "green", "refuted": "red", "unsupported": "yellow"}
_COLOURS |= {"ambiguous": "cyan", "open": "cyan", "agrees": "green"}


def terminal_width() -> int:
    return max(NARROWEST, min(WIDTH, shutil.get_terminal_size((WIDTH, 0)).columns))


def readable(text: str) -> str:
    """With mathematical signs, if the output's encoding has them all."""
    return in_unicode(text) if printable("".join([*GREEK.values(), *SIGNS.values(), "⁻"])) else text


def _wrapped(text: str, width: int) -> list[str]:
    """Only a word that is longer than a whole line is cut."""
    inert = "".join(c for c in text if c.isprintable() or c.isspace())
    return [
        line.replace(NO_BREAK, " ")
        for paragraph in inert.splitlines()
        for line in textwrap.wrap(paragraph, width, break_on_hyphens=False)
    ]


def paragraph(
    text: str, width: int, label: str = "", indent: int = 0, style: str = ""
) -> list[Text]:
    """The label stands in the indent, before the first line."""
    indent = max(indent, len(label) + 1 if label else 0)
    lines = _wrapped(unbroken(text), width - indent)
    return [
        Text.assemble((lead.ljust(indent), "dim"), (line, style))
        for lead, line in zip_longest([label], lines, fillvalue="")
    ]


def labelled(rows: Iterable[tuple[str, str]], width: int, indent: int) -> list[Text]:
    return [line for label, text in rows if text for line in paragraph(text, width, label, indent)]


def heading(text: str, width: int) -> list[Text]:
    return [Text(), *paragraph(text, width, style="bold")]


def table(rows: Sequence[Sequence[str]], width: int) -> list[Text]:
    """The first row is the header. Columns are narrowed where that adds the fewest lines."""
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    widths = [max(map(len, column)) for column in columns]
    words = [
        max(len(word) for cell in column for word in [*cell.split(), " "]) for column in columns
    ]

    @cache
    def cells(index: int, size: int) -> list[list[str]]:
        return [_wrapped(cell, size) for cell in columns[index]]

    def cost(narrowed: int) -> tuple[bool, int, int]:
        trial = [cells(i, size - (i == narrowed)) for i, size in enumerate(widths)]
        is_cut = widths[narrowed] <= words[narrowed]
        height = sum(max(map(len, row)) for row in zip(*trial, strict=True))
        return is_cut, 0 if is_cut else height, -widths[narrowed]

    widths = [min(size, width) for size in widths]
    while sum(widths) + _GAP * (len(widths) - 1) > width:
        widths[min((i for i, size in enumerate(widths) if size > 1), key=cost)] -= 1
    lines = []
    for number, row in enumerate(zip(*map(cells, range(len(widths)), widths), strict=True)):
        for parts in zip_longest(*row, fillvalue=""):
            styled = [
                (part.ljust(size + _GAP), _COLOURS.get(part.rstrip("*"), "") if number else "dim")
                for part, size in zip(parts, widths, strict=True)
            ]
            lines.append(line := Text.assemble(*styled))
            line.rstrip()
    return lines
