"""Reads a LaTeX paper's words, and numbers its statements as LaTeX would."""

import re
from dataclasses import dataclass, field

from checks.formulas.tokens import Stream, Token
from checks.formulas.vocabulary import commands
from checks.source.passages.numbering import Numbering
from checks.source.passages.text import NUMBERED, Item, Span, Word
from checks.source.passages.writer import DISPLAYS, Row, Writer

_SECTIONS = commands("chapter section subsection subsubsection paragraph")
_REFERENCES = commands("ref eqref cref Cref autoref")
_CITATIONS = commands("cite citep citet citealp citealt parencite textcite")
_ESCAPED = commands("% & $ # _ { }")
_SPACES = {"\\ ", "\\\n", r"\quad", r"\qquad"}
_UNSEEN_ARGUMENTS = dict.fromkeys(
    commands(
        "includegraphics bibliography bibliographystyle documentclass vspace hspace href color "
        "textcolor cline cmidrule rowcolor cellcolor"
    ),
    1,
) | dict.fromkeys(commands("multirow setlength"), 2)
_TABULARS = {"tabular": 1, "longtable": 1, "tabular*": 2, "tabularx": 2}  # and their arguments
_NOT_TEXT = ("tikzpicture", "thebibliography")
_ONE_NUMBER = ("equation", "multline", "dmath")
_IN_SENTENCE = re.compile("subequations|small|footnotesize|center")
_PARAGRAPH = "\n\n"


@dataclass
class _Table:
    name: str
    cell_start: int
    row: int = 1
    column: int = 1


@dataclass
class LatexReader(Writer):
    numbering: Numbering = field(default_factory=Numbering)
    numbers: dict[str, str] = field(default_factory=dict)  # by label
    references: list[tuple[Word, str, str]] = field(default_factory=list)
    statements: list[tuple[str, Item]] = field(default_factory=list)  # that are open
    tables: list[_Table] = field(default_factory=list)
    table_name: str = ""
    tabulars: int = 0  # in this table

    def read(self, tokens: list[Token]) -> None:
        stream = Stream(tokens)
        while stream:
            token = stream.pop()
            if (rows := self.delimited(token, stream)) is not None:
                self._number([row for row in rows if row.tag])
            elif self.tables and token.text in ("&", r"\\"):
                self._next_cell(token, stream)
            elif token.text[0] == "\\":
                self._command(token, stream)
            elif token.text not in ("{", "}"):
                self.prose(token, stream)
        for word, command, labels in self.references:
            found = ", ".join(self.numbers.get(x.strip(), x) for x in labels.split(","))
            word.shown += f"({found})" if command == r"\eqref" else found

    def _command(self, token: Token, stream: Stream) -> None:
        text = token.text
        if text == r"\begin":
            self._begin(stream.word(), token, stream)
        elif text == r"\end":
            self._end(stream.word(), token)
        elif text in _SECTIONS:
            if not stream.take("*") and text != r"\paragraph":
                self.numbering.step(text[1:])
            stream.optional()
            gap = token.respelled(_PARAGRAPH)
            stream.push([gap, *stream.argument(), gap])
        elif text == r"\label":
            self.numbers[label := stream.word()] = self.numbering.latest
            for _, item in self.statements[-1:]:
                item.labels += (label,)
        elif text in _REFERENCES:
            stream.take("*")
            self.references.append((self.add(NUMBERED, "", token), text, stream.word()))
        elif text in _CITATIONS:
            _skip_options(stream)
            self.add(NUMBERED, f"[{stream.word()}]", token)
        elif text == r"\ensuremath":
            self.formula(stream.argument(), False)
        elif text == r"\footnote":
            note = [token.respelled(" "), token.respelled("["), *stream.argument()]
            stream.push([*note, token.respelled("]")])
        elif text in (r"\item", r"\par", r"\caption"):
            self.begins = True
        elif text in _ESCAPED:
            self.add(text[1], text[1], token)
        elif text in _SPACES or text == r"\\":
            self.spaced = True
        elif text == r"\multicolumn":
            width, _ = stream.word(), stream.argument()
            for table in self.tables[-1:]:
                table.column += int(width) - 1 if re.fullmatch("[1-9][0-9]?", width) else 0
        elif text in _UNSEEN_ARGUMENTS:
            _skip_options(stream)
            for _ in range(_UNSEEN_ARGUMENTS[text]):
                stream.argument()
        else:
            self._declare(text, stream)

    def _declare(self, text: str, stream: Stream) -> None:
        numbering = self.numbering
        if text in (r"\newtheorem", r"\spnewtheorem"):
            numbered, name, shared = not stream.take("*"), stream.word(), _option(stream)
            numbering.declare(name, stream.word(), shared, _option(stream), numbered)
        elif text == r"\declaretheorem":
            before, name, after = _option(stream), stream.word(), _option(stream)
            self._declare_by_keys(name, f"{before},{after}")
        elif text == r"\newaliascnt":
            name = stream.word()
            numbering.declare(name, name.title(), shared=stream.word())
        elif text in (r"\numberwithin", r"\counterwithin"):
            numbering.number_within(stream.word(), stream.word())
        elif text == r"\setcounter":
            counter, count = stream.word(), stream.word()
            if re.fullmatch("[0-9]{1,6}", count):
                numbering.counts[counter] = int(count)
        elif text == r"\appendix":
            numbering.in_appendix, numbering.counts["section"] = True, 0

    def _declare_by_keys(self, name: str, options: str) -> None:
        """As thmtools does, which has several words for each option."""
        given = dict(re.findall(r"(\w+)\s*=[\s{]*([^,}]*[^,}\s])", options))
        title, shared, parent = (
            next((given[key] for key in keys.split() if key in given), "")
            for keys in (
                "name title heading",
                "sibling numberlike sharenumber",
                "numberwithin parent within",
            )
        )
        numbered = given.get("numbered") != "no"
        self.numbering.declare(name, title or name.title(), shared, parent, numbered)

    def _begin(self, title: str, token: Token, stream: Stream) -> None:
        if DISPLAYS.fullmatch(title):
            self._display(title, stream)
        elif title in _NOT_TEXT:
            _body(stream)
        elif title == "document":
            self.words.clear()
            self.items.clear()
        elif title == "subequations":
            self.numbering.step("equation")
            self.numbering.lettered = 0
        elif title in self.numbering.theorems:
            self._statement(title, title, stream.optional(), token, stream)
        elif title.rstrip("*") == "restatable":
            heading, kind, _ = stream.optional(), stream.word(), stream.argument()
            self._statement(title, kind, heading or stream.optional(), token, stream)
        elif not _IN_SENTENCE.fullmatch(title):
            stream.optional()
            self.begins = True
            if title.rstrip("*") in ("table", "figure"):
                number = self.numbering.step(title.rstrip("*"))
                self.table_name, self.tabulars = f"{title.rstrip('*').title()} {number}", 0
            elif title in _TABULARS:
                for _ in range(_TABULARS[title]):
                    stream.argument()
                self.tabulars += 1
                part = f", part {self.tabulars}" if self.tabulars > 1 else ""
                name = self.table_name and self.table_name + part
                self.tables.append(
                    _Table(name or f"The table at line {token.line}", len(self.words))
                )

    def _statement(
        self, environment: str, kind: str, heading: list[Token] | None, token: Token, stream: Stream
    ) -> None:
        title, counter = self.numbering.theorems.get(kind, (kind.title(), kind))
        name = f"{title} {self.numbering.step(counter)}" if counter else title
        item = Item(title.lower(), name, Span(len(self.words), len(self.words) + 1))
        self.statements.append((environment, item))
        self.items += [item] if counter else []
        self.begins = True
        self.add(title or environment, name, token)
        bracketed = [*map(token.respelled, " ("), *heading, token.respelled(")")] if heading else []
        stream.push([*bracketed, *map(token.respelled, ". ")])

    def _end(self, title: str, token: Token) -> None:
        if self.statements and self.statements[-1][0] == title:
            item = self.statements.pop()[1]
            self.spaced = self.begins = False
            self.add(r"\end", "", token)  # so that a sentence added at the end is a change
            item.span = Span(item.span.start, len(self.words))
        elif title in _TABULARS and self.tables:
            self._end_cell(self.tables.pop())
        elif title.rstrip("*") in ("table", "figure"):
            self.table_name = ""
        elif title == "subequations":
            self.numbering.lettered = None
        self.begins |= not _IN_SENTENCE.fullmatch(title)

    def _display(self, title: str, stream: Stream) -> None:
        if title.rstrip("*") in ("alignat", "IEEEeqnarray"):
            stream.argument()
        rows = self.formula(_body(stream), True)
        if title in _ONE_NUMBER and rows:
            labels = tuple(label for row in rows for label in row.labels)
            tag, unnumbered = max(row.tag for row in rows), any(row.unnumbered for row in rows)
            rows = [Row(rows[0].start, rows[-1].stop, tag, labels, unnumbered)]
        counts = not title.endswith("*") and title != "displaymath"
        self._number([row for row in rows if row.tag or (counts and not row.unnumbered)])

    def _number(self, rows: list[Row]) -> None:
        for row in rows:
            number = row.tag or self.numbering.step("equation")
            self.numbers |= dict.fromkeys(row.labels, number)
            self.equation(number, row)

    def _next_cell(self, token: Token, stream: Stream) -> None:
        self._end_cell(table := self.tables[-1])
        if token.text == "&":
            self.spaced, table.column = True, table.column + 1
            self.add("|", "| ", token)
        else:
            if stream and stream.rest[-1].text == "[":
                stream.optional()
            self.begins, table.row, table.column = True, table.row + 1, 1
        table.cell_start = len(self.words)

    def _end_cell(self, table: _Table) -> None:
        self.cell(table.cell_start, table.name, table.row, table.column)


def _option(stream: Stream) -> str:
    return "".join(token.text for token in stream.optional() or []).strip()


def _skip_options(stream: Stream) -> None:
    stream.take("*")
    while stream.optional() is not None:
        pass


def _body(stream: Stream) -> list[Token]:
    """Of the environment that has just begun."""
    tokens, depth = [], 1
    while stream:
        token = stream.pop()
        depth += (token.text == r"\begin") - (token.text == r"\end")
        if depth == 0:
            stream.argument()
            break
        tokens.append(token)
    return tokens
