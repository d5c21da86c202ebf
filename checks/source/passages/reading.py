"""Reads the text of whatever `scan` takes."""

from pathlib import Path

from checks.formulas.tokens import tokenize
from checks.source.files import open_paper
from checks.source.macros import Expander
from checks.source.passages.latex import LatexReader
from checks.source.passages.text import Span, Text
from checks.source.passages.typed import TypedReader
from checks.source.passages.writer import Writer


def read_text(path: Path) -> Text:
    files = open_paper(path)
    expander = Expander(files)
    reader = LatexReader() if files.is_latex else TypedReader()
    reader.read(expander.paper())
    warnings = list(dict.fromkeys(expander.warnings))
    return Text(files.main, reader.words, reader.formulas, reader.items, warnings)


def occurrences(text: Text, within: Span, quoted: str) -> list[Span]:
    """Where a few words of prose stand, or a piece of a formula. Spaces do not count."""
    writer = Writer()
    writer.formula(tokenize(quoted.replace("$", "").replace(r"\(", "").replace(r"\)", "")), False)
    wanted = "".join(word.text for word in writer.words)
    found = []
    for start in range(*within):
        rest, stop = wanted, start
        while rest and stop < within.stop:
            word = text.words[stop]
            spellings = (word.text, word.shown.strip())
            if not (spelling := next((s for s in spellings if s and rest.startswith(s)), "")):
                break
            rest, stop = rest[len(spelling) :], stop + 1
        if wanted and not rest:
            found.append(Span(start, stop))
    return found
