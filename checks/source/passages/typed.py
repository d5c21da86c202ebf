"""Reads Markdown or plain text, in which a paper's numbers are typed out."""

import re
from dataclasses import dataclass

from checks.formulas.tokens import Stream, Token
from checks.source.passages.numbering import STATEMENTS
from checks.source.passages.text import NUMBERED, Item, Span
from checks.source.passages.writer import Writer

_KINDS = "|".join(STATEMENTS)
_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*"
_STATEMENT = re.compile(rf"[#>*_\s]*({_KINDS})\s+({_NUMBER})[*_]*\s*(?:[(:\[—]|\.(?!\d)|$)", re.I)
_HEADING = re.compile(r"#+ |\d+(\.\d+)* +[A-Z]")
_BULLET = re.compile(r"•|[-*] ")
_PROOF = re.compile(r"[*_]*Proof\b")
_RULE = re.compile(r"\|?[-:| ]*-[-:| ]*")
_REFERRING = re.compile(rf"({_KINDS}|section|table|figure|appendix|equation|eq|fig)s?", re.I)
_LOOK_AHEAD = 80  # tokens of a line


@dataclass
class TypedReader(Writer):
    has_blank_lines: bool = False  # between paragraphs; otherwise each is one line
    statement: Item | None = None
    ends_with_line: bool = False
    table: str = ""
    row: int = 0
    column: int = 0
    cell_start: int = 0

    def read(self, tokens: list[Token]) -> None:
        breaks = [token.text.count("\n") for token in tokens if "\n" in token.text]
        self.has_blank_lines = 20 * sum(count > 1 for count in breaks) > len(breaks)
        stream, self.begins = Stream(tokens), True
        self._start_line(stream)
        while stream:
            token = stream.pop()
            if (rows := self.delimited(token, stream)) is not None:
                for row in (row for row in rows if row.tag):
                    self.equation(row.tag, row)
            elif token.text == "|" and self.row:
                self._end_cell()
                self.add("|", "|", token)
                self.column, self.cell_start = self.column + 1, len(self.words)
            else:
                self.prose(token, stream)
                if "\n" in token.text:
                    self._start_line(stream)
                elif "\t" in token.text:  # a row of a table that was pasted
                    self.ends_with_line = True
        self._end_cell()
        self._end_statement()
        self._hide_numbers()

    def _start_line(self, stream: Stream) -> None:
        ahead = "".join(token.text for token in reversed(stream.rest[-_LOOK_AHEAD:]))
        line = ahead.partition("\n")[0].strip()
        self._end_cell()
        self.begins |= self.ends_with_line or bool(_BULLET.match(line))
        has_ended = any(word.text in (".", "◻", "∎", "□") for word in self.words[-2:])
        is_fresh = self.begins or has_ended
        is_announced = any(word.text == ":" for word in self.words[-1:])
        statement = _STATEMENT.match(line) if is_fresh or is_announced else None
        is_heading = is_fresh and bool(_HEADING.match(line))
        is_new_paragraph = self.begins if self.has_blank_lines else has_ended
        is_inside = self.statement is not None and not has_ended  # as before a display or a list
        if statement or is_heading or _PROOF.match(line) or (is_new_paragraph and not is_inside):
            self._end_statement()
            self.begins |= is_fresh or bool(statement)
        if statement:
            kind, place = statement[1].lower(), len(self.words)
            self.statement = Item(kind, f"{kind.title()} {statement[2]}", Span(place, place))
            self.items.append(self.statement)
        self.ends_with_line, self.column = is_heading or line.startswith("|"), 0
        if not line.startswith("|"):
            self.row = 0
        elif _RULE.fullmatch(line):
            while stream and "\n" not in stream.rest[-1].text:
                stream.pop()
        else:
            self.table = self.table if self.row else f"The table at line {stream.rest[-1].line}"
            self.row, self.begins = self.row + 1, True

    def _end_cell(self) -> None:
        if self.row > 1 and self.column:
            self.cell(self.cell_start, self.table, self.row, self.column)

    def _end_statement(self) -> None:
        if self.statement:
            self.statement.span = Span(self.statement.span.start, len(self.words))
        self.statement = None

    def _hide_numbers(self) -> None:
        """Those of statements, sections and citations."""
        texts = ["", "", "", *(w.text if w.formula is None else "$" for w in self.words), ""]
        for place, word in enumerate(self.words):
            if word.formula is None and word.text[0].isdigit():
                *before, _, after = texts[place : place + 5]
                named = next((text for text in reversed(before) if text not in (".", "(")), "")
                if _REFERRING.fullmatch(named) or (before[-1], after) == ("[", "]"):
                    word.text = NUMBERED
