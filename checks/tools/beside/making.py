"""Makes an anchor from a place in a paper."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from checks.errors import InputError, suggest
from checks.inputs.anchors import Anchor, Pin
from checks.source.passages.fingerprint import Finder
from checks.source.passages.reading import occurrences, read_text
from checks.source.passages.text import Span, Text
from checks.source.passages.values import place_of, readings

_LINES = re.compile(r"(?:(.+):)?([0-9]{1,9})(?:[-–]([0-9]{1,9}))?")
_QUOTED_VALUE = re.compile(r"(.*?)<<(.+)>>(.*)", re.DOTALL)


def make_anchor(
    paper: Path | str | Finder,
    place: str,
    words: str = "",
    values: Mapping[str, str] | None = None,
    **fields: Any,
) -> Anchor:
    """`place` is `FILE:FIRST-LAST`, lines of the main file, or a label.

    `words` narrows it to the sentences that hold them, or that run from `FIRST ... LAST`. `values`
    quotes each printed value as the paper writes it; if that occurs twice, as `before <<it>>`.
    Neither is stored. `fields` are those of `Anchor`: a `claim` or a `reason`, and a `source`.
    """
    finder = paper if isinstance(paper, Finder) else Finder(read_text(Path(paper)))
    text = finder.text
    span = _placed(text, place.strip())
    if words:
        first, _, last = words.partition(" ... ")
        opening = _only(text, text.whole(span), first)
        rest = Span(opening.start, text.whole(span).stop)
        span = Span(opening.start, (_only(text, rest, last) if last else opening).stop)
    item, span = text.item_at(span), text.whole(span)
    item = text.item_at(span) or item  # one of its sentence's equations
    anchor = Anchor(
        at=written_location(text, span),
        name=item.name if item else "",
        label=item.labels[0] if item and item.labels else "",
        fingerprint=str(finder.fingerprint(span)),
        **fields,
    )
    pins = {name: _pin(text, span, quoted) for name, quoted in (values or {}).items()}
    return replace(anchor, values=pins)


def written_location(text: Text, span: Span) -> str:
    file, first, last = text.location(span)
    return f"{file}:{first}" + (f"-{last}" if last > first else "")


def _placed(text: Text, place: str) -> Span:
    if item := text.labelled(place):
        return item.span
    if not (parts := _LINES.fullmatch(place)):
        hint = suggest(place, (label for item in text.items for label in item.labels))
        raise InputError(
            f"{place!r} must be lines, as in main.tex:12-15, or the label of one statement or "
            f"equation.{hint}"
        )
    file, files = (parts[1] or text.main).removeprefix("./"), {word.file for word in text.words}
    if file not in files:
        raise InputError(
            f"{file} must be a file that holds the paper's text.{suggest(file, files)}"
        )
    if not (span := text.on_lines(file, int(parts[2]), int(parts[3] or parts[2]))):
        raise InputError(f"the lines {place} must hold some of the paper's text")
    return span


def _only(text: Text, within: Span, quoted: str) -> Span:
    if len(found := occurrences(text, within, quoted)) != 1:
        raise InputError(
            f"{quoted.strip()!r} must occur once in {written_location(text, within)}, with macros "
            f"expanded, but occurs {len(found)} times"
        )
    return found[0]


def _pin(text: Text, passage: Span, quoted: str) -> Pin:
    parts = _QUOTED_VALUE.fullmatch(quoted)
    before, value, after = parts.groups() if parts else ("", quoted, "")
    start, stop = _only(text, passage, f"{before} {value} {after}")
    if before.strip():
        start = occurrences(text, Span(start, stop), before)[0].stop
    span = occurrences(text, Span(start, stop), value)[:1]
    if not span or not readings(text, span[0]):
        raise InputError(f"{value.strip()!r} must be a number or a formula that can be read")
    return Pin(place_of(text, passage, span[0]))
