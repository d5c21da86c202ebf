"""Cuts prose and formulas into words, as far as LaTeX and plain text do that alike."""

import re
import unicodedata
from dataclasses import dataclass, field

from checks.formulas.tokens import Stream, Token, spelled
from checks.formulas.vocabulary import commands
from checks.source.passages.text import Formula, Item, Span, Word

DISPLAYS = re.compile(
    r"(equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray)\*?"
)
_CLOSERS = {r"\(": r"\)", r"\[": r"\]", "$": "$"}
_LOOKS = {"~", "&", "\\ ", "\\\n", r"\\"} | commands(
    ", ; : ! quad qquad left right big Big bigg Bigg bigl bigr Bigl Bigr displaystyle relax"
)
_SAME = {r"\tfrac": r"\frac", r"\dfrac": r"\frac", r"\leq": r"\le", r"\geq": r"\ge"}
_PLAIN = str.maketrans("‘’`“”–—−", "'''\"\"---")
_MAX_FORMULA = 20_000  # tokens


@dataclass
class Row:
    """A row of a display."""

    start: int
    stop: int = 0
    tag: str = ""
    labels: tuple[str, ...] = ()
    unnumbered: bool = False


def _is_wordlike(character: str) -> bool:
    return character.isalnum() or bool(unicodedata.combining(character))


@dataclass
class Writer:
    words: list[Word] = field(default_factory=list)
    formulas: list[Formula] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    spaced: bool = False
    begins: bool = False

    def add(self, text: str, shown: str, at: Token) -> Word:
        word = Word(text, " " * self.spaced + shown, at.file, at.line, begins=self.begins)
        self.words.append(word)
        self.spaced = self.begins = False
        return word

    def prose(self, token: Token, stream: Stream) -> None:
        text = token.text
        if text.isspace() or text == "~":
            self.spaced, self.begins = True, self.begins or text.count("\n") > 1
            return
        last = self.words[-1] if self.words and not (self.spaced or self.begins) else None
        if last and last.formula is None and _continues(last.text, text, stream):
            last.text, last.shown = _canonical(last.text + text), last.shown + text
        else:
            self.add(_canonical(text), text, token)

    def delimited(self, token: Token, stream: Stream) -> list[Row] | None:
        """Reads the formula that `token` opens. None if it opens none, as a stray dollar."""
        if token.text not in _CLOSERS:
            return None
        taken = [stream.pop()] if token.text == "$" and _next(stream) == "$" else []
        opened, depth = len(taken), 0
        while stream and len(taken) < _MAX_FORMULA and _next(stream).count("\n") < 2:
            if (part := stream.pop()).text == _CLOSERS[token.text] and depth <= 0:
                if opened:
                    stream.take("$")
                return self.formula(taken[opened:], bool(opened) or token.text == r"\[")
            depth += (part.text == "{") - (part.text == "}")
            taken.append(part)
        stream.push(taken)
        return None

    def formula(self, tokens: list[Token], displayed: bool) -> list[Row]:
        stream, rows, kept = Stream(tokens), [Row(len(self.words))], list[str]()
        spaced, lead, depth, aligned = self.spaced, "", 0, False
        while stream:
            token = stream.pop()
            text, row = token.text, rows[-1]
            if text == r"\label":
                row.labels += (stream.word(),)
            elif text == r"\tag":
                stream.take("*")
                row.tag = stream.word()
            elif text in (r"\nonumber", r"\notag"):
                row.unnumbered = True
            elif text in (r"\begin", r"\end") and DISPLAYS.fullmatch(_title(stream)):
                stream.argument()
            elif text.isspace() or text in _LOOKS:
                kept.append(" " if text.isspace() or text == r"\relax" else text)
                lead += " " if text in ("&", r"\\") and not depth else kept[-1]
                aligned |= text in ("&", r"\\") and not depth
                if text == r"\\" and not depth:
                    rows.append(Row(len(self.words)))
            else:
                depth += (text in ("{", r"\begin")) - (text in ("}", r"\end"))
                kept.append(text)
                self._symbols(token, lead, stream)
                lead = ""
            rows[-1].stop = len(self.words)
        latex = spelled(kept).strip()
        latex = rf"\begin{{align*}}{latex}\end{{align*}}" if aligned else latex
        self.formulas.append(Formula(latex, displayed, spaced))
        return [row for row in rows if row.start < row.stop]

    def _symbols(self, token: Token, lead: str, stream: Stream) -> None:
        """Each letter is a word, since TeX ignores the spaces between them, and so is a number."""
        text, last = token.text, self.words[-1] if self.words else None
        if last and last.formula == len(self.formulas):
            if not lead and _continues_number(last.text, text, stream):
                last.text, last.shown = last.text + text, last.shown + text
                return
            lead = lead or " " * (text.isalpha() and bool(re.fullmatch(r"\\\w+", last.text)))
        for piece in text if text.isalpha() else [text]:
            self.add(_SAME.get(piece, piece), lead + piece, token).formula = len(self.formulas)
            lead = ""

    def equation(self, number: str, row: Row) -> None:
        self.items.append(
            Item("equation", f"Eq. ({number})", Span(row.start, row.stop), row.labels)
        )

    def cell(self, start: int, table: str, row: int, column: int) -> None:
        """The words from `start` on, if they begin with a number. Other cells state no value."""
        words = [word.text for word in self.words[start:] if word.text not in "-+({*<>"]
        if words and re.match(r"\d|\\frac|\\approx|\\sim", words[0]):
            name = f"{table}, row {row}, column {column}"
            self.items.append(Item("cell", name, Span(start, len(self.words)), column=column))


def _next(stream: Stream) -> str:
    return stream.rest[-1].text if stream else ""


def _title(stream: Stream) -> str:
    """Of the environment that comes next, which `Expander` has made one token between braces."""
    return stream.rest[-2].text if len(stream.rest) > 1 else ""


def _canonical(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_PLAIN)


def _continues_number(last: str, text: str, stream: Stream) -> bool:
    is_digit = text.isdigit() or (text == "." and _next(stream).isdigit())
    return is_digit and last[0].isdigit()


def _continues(last: str, text: str, stream: Stream) -> bool:
    is_word = _is_wordlike(last[0]) and _is_wordlike(text[0])
    return is_word or _continues_number(last, text, stream)
