"""What a paper numbers, each with its claims or the reason why it has none."""

from collections.abc import Mapping
from typing import Any

from checks.engine.paper import Claim
from checks.inputs.anchors import Anchor
from checks.source.passages.fingerprint import Match
from checks.source.passages.text import Item
from checks.tools.beside.locating import Source
from checks.tools.beside.values import Checked


def coverage(source: Source, values: Mapping[Claim, list[Checked]]) -> list[dict[str, Any]]:
    """A statement has the claims whose passage overlaps it, and a cell those that print it."""
    cells = [
        (claim.full_id, checked.span)
        for claim, own in values.items()
        for checked in own
        if claim.paper is source.paper and checked.text is source.text and checked.span
    ]
    rows = []
    for item in sorted(source.text.items, key=lambda item: item.span.start):
        spans = cells if item.kind == "cell" else source.claimed
        claims = list(dict.fromkeys(id for id, span in spans if span.overlaps(item.span)))
        if item.kind == "equation" and any(a.name == item.name for a, _ in _excuses(source, item)):
            claims = []  # it only shares a sentence with what they claim
        file, first, last = source.text.location(item.span)
        place = {"file": file, "first_line": first, "last_line": last}
        reason = None if claims else _reason(source, item)
        rows.append(
            {"kind": item.kind, "name": item.name, **place, "claims": claims, "reason": reason}
        )
    return rows


def _excuses(source: Source, item: Item) -> list[tuple[Anchor, Match]]:
    """The anchors whose reason applies to it, the narrowest first."""
    found = [
        (anchor.name != item.name, match.span.stop - match.span.start, place)
        for place, (anchor, match) in enumerate(source.matches)
        if anchor.reason and match.span and match.span.overlaps(item.span)
        if not anchor.columns or item.column in anchor.columns
    ]
    return [source.matches[place] for *_, place in sorted(found)]


def _reason(source: Source, item: Item) -> str | None:
    """One for an edited passage may no longer be true, and says so."""
    for anchor, match in _excuses(source, item):
        return anchor.reason + " (The passage has changed since.)" * (match.status == "changed")
    return None
