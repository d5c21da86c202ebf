"""A paper as a run of words, which is the same however its lines are broken.

Stored fingerprints are hashes of `Word.text`, so a change to how words are cut or spelled needs a
new format of anchors.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

NUMBERED = "#"  # stands for a number that renumbering changes, as in "Lemma 3" or "[12]"
_CLOSERS = {")", "]", '"', "'", "*"}
_ABBREVIATION = re.compile(
    r"[a-z]|eqs?|eqn|cf|resp|fig|sec|thm|al|vs|prop|cor|lem|def|no|pp", re.IGNORECASE
)


class Span(NamedTuple):
    """Words `start` to `stop`, as in a slice."""

    start: int
    stop: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.stop and other.start < self.stop


@dataclass(slots=True)
class Word:
    """A word, number or sign. `shown` is how it is written, with the space before it."""

    text: str
    shown: str
    file: str
    line: int
    formula: int | None = None
    begins: bool = False  # a paragraph, an item or a row


class Formula(NamedTuple):
    latex: str
    displayed: bool
    spaced: bool


@dataclass
class Item:
    """A numbered statement or equation, or a table's cell."""

    kind: str
    name: str
    span: Span
    labels: tuple[str, ...] = ()
    column: int = 0

    @property
    def is_statement(self) -> bool:
        return self.kind not in ("equation", "cell")


@dataclass
class Text:
    main: str
    words: list[Word]
    formulas: list[Formula]
    items: list[Item]
    warnings: list[str]

    @cached_property
    def starts(self) -> list[int]:
        """The first word of each sentence, and then the number of words."""
        return [*filter(self._starts_sentence, range(len(self.words))), len(self.words)]

    def _starts_sentence(self, place: int) -> bool:
        word = self.words[place]
        if place == 0 or word.begins:
            return True
        if word.formula is None:
            if not word.shown[:1].isspace() or word.text[0].islower():
                return False
        elif word.formula == self.words[place - 1].formula:
            return False
        last = self.words[place - 1].formula
        if last is not None and self.formulas[last].displayed and word.formula is None:
            return word.text[0].isupper() or self.words[place - 1].text == "."
        end = place - 1
        while end > 1 and self.words[end].text in _CLOSERS and self.words[end].formula is None:
            end -= 1
        before = self.words[end - 1]
        is_short = before.formula is None and _ABBREVIATION.fullmatch(before.text)
        return self.words[end].text in (".", "?") and not is_short

    def whole(self, span: Span) -> Span:
        """Widened to whole sentences, so that no qualifier is cut off."""
        first = bisect_right(self.starts, span.start) - 1
        return Span(self.starts[first], self.starts[bisect_left(self.starts, span.stop)])

    def on_lines(self, file: str, first: int, last: int) -> Span | None:
        places = [n for n, w in enumerate(self.words) if w.file == file and first <= w.line <= last]
        return Span(places[0], places[-1] + 1) if places else None

    def location(self, span: Span) -> tuple[str, int, int]:
        words = self.words[slice(*span)]
        lines = [word.line for word in words if word.file == words[0].file]
        return words[0].file, min(lines), max(lines)

    def labelled(self, label: str) -> Item | None:
        items = [item for item in self.items if label in item.labels]
        return items[0] if len(items) == 1 else None

    def item_at(self, span: Span) -> Item | None:
        """The statement in which a passage starts, or else the one equation that it holds."""
        touched = [item for item in self.items if item.span.overlaps(span)]
        around = [item for item in touched if item.is_statement and item.span.start <= span.start]
        equations = [item for item in touched if item.kind == "equation"]
        return around[-1] if around else equations[0] if len(equations) == 1 else None

    def latex(self, span: Span) -> str:
        written = "".join(word.shown for word in self.words[slice(*span)])
        return re.sub(r"^(\s|~|\\[,;:! ])+", "", written).strip()

    def parts(self, span: Span) -> list[dict[str, str]]:
        """Prose and formulas in turn, for display."""
        parts: list[dict[str, str]] = []
        for kind, text in self._pieces(span):
            if parts and parts[-1]["kind"] == kind == "text":
                parts[-1]["text"] += text
            elif text := text if parts else text.lstrip():
                parts.append({"kind": kind, "text": text})
        return parts

    def _pieces(self, span: Span) -> Iterator[tuple[str, str]]:
        for index, group in groupby(self.words[slice(*span)], lambda word: word.formula):
            if index is None:
                for word in group:
                    yield "text", f"\n{word.shown.lstrip()}" if word.begins else word.shown
            else:
                formula = self.formulas[index]
                yield "text", "\n" if next(group).begins else " " * formula.spaced
                yield "display" if formula.displayed else "math", formula.latex
