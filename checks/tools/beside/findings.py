"""Ties the scan's refuted relations to the claims whose passage holds them."""

from collections.abc import Iterator

from checks.formulas.typography import GAP, plain_texts
from checks.source.passages.text import Span, Text
from checks.tools.beside.locating import Source
from checks.tools.scan.tool import Relation, Scan


def findings(source: Source, scan: Scan) -> Iterator[tuple[Relation, list[str]]]:
    for relation in scan.having("refuted"):
        spans = _formulas(source.text, relation)
        ids = (id for id, passage in source.claimed if any(map(passage.overlaps, spans)))
        yield relation, list(dict.fromkeys(ids))


def _formulas(text: Text, relation: Relation) -> list[Span]:
    """Those on its lines that spell it, since one line can be a whole paragraph."""
    lines = text.on_lines(relation.file, relation.first_line, relation.last_line) or Span(0, 0)
    places = {text.words[place].formula: place for place in range(*lines)}
    spans = {index: Span(place, place + 1) for index, place in places.items() if index is not None}
    wanted = _spelling(relation.source)
    spelling = [spans[index] for index in spans if wanted in _spelling(text.formulas[index].latex)]
    return spelling or list(spans.values())


def _spelling(latex: str) -> str:
    return "".join(text for text in plain_texts(latex) if text not in (GAP, "&", r"\\", r"\quad"))
