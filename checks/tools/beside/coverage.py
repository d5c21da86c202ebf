"""What a paper numbers, each with its claims or the reason why it has none."""

from collections.abc import Mapping
from typing import Any

from checks.engine.paper import Claim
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
        file, first, last = source.text.location(item.span)
        place = {"file": file, "first_line": first, "last_line": last}
        reason = None if claims else _reason(source, item)
        rows.append(
            {"kind": item.kind, "name": item.name, **place, "claims": claims, "reason": reason}
        )
    return rows


def _reason(source: Source, item: Item) -> str | None:
    """The narrowest that applies. One for an edited passage may no longer be true, and says so."""
    reasons = [
        (match.span.stop - match.span.start, anchor.reason, match.status == "changed")
        for anchor, match in source.matches
        if anchor.reason and match.span and match.span.overlaps(item.span)
        if not anchor.columns or item.column in anchor.columns
    ]
    if not reasons:
        return None
    _, reason, is_changed = min(reasons)
    return reason + " (The passage has changed since.)" * is_changed
