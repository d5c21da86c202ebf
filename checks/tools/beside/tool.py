"""Sets claims beside their papers' sources, as plain data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from checks.engine.paper import Claim, claims_of
from checks.errors import refusals
from checks.inputs.anchors import Anchor
from checks.inputs.printed import Values
from checks.source.passages.fingerprint import Match
from checks.source.passages.text import Text
from checks.tools.beside.coverage import coverage
from checks.tools.beside.findings import findings
from checks.tools.beside.locating import Source, anchors_of, identify
from checks.tools.beside.values import Checked, Passage, check_value
from checks.tools.scan import tool as scanning

Data = dict[str, Any]
_WORST_FIRST = ("lost", "changed", "moved", "found")


def beside(
    claims: Sequence[Claim],
    sources: Sequence[Path | str],
    printed: Callable[[Claim], Values] | None = None,
    scan: bool = True,
    among: Sequence[Claim] = (),
) -> Data:
    """The `sources`, each with its coverage and the scan's findings, and the `claims` by full id.
    Those whose source was not given are listed as `elsewhere`.

    `printed` gives the values in force, if they are not the paper's. A source may also be the
    paper of a claim `among` those that were not selected. Coverage counts all of a paper's claims.
    """
    anchors = {
        paper: anchors_of(paper) for paper in dict.fromkeys(c.paper for c in (*claims, *among))
    }
    found = identify([Path(path) for path in sources], anchors)
    values, passages = {}, {}
    for paper in dict.fromkeys(source.paper for source in found):
        for claim in claims_of(paper):
            own = [anchor for anchor in anchors[paper] if anchor.claim == claim.id]
            if (here := _passages(claim, found)) or not own:
                in_force = printed(claim) if printed and claim in claims else claim.printed
                with refusals(f"the anchor of {claim.id}: "):
                    passages[claim], values[claim] = here, _values(in_force, own, here)
    paths = dict.fromkeys(source.path for source in found)
    scans = {path: scanning.scan(path) for path in paths if scan}
    described = [_source(source, values, scans.get(source.path)) for source in found]
    refuted = [finding for source in described for finding in source["findings"]]
    return {
        "sources": described,
        "claims": {
            claim.full_id: _claim(passages[claim], values[claim])
            | {"findings": [finding for finding in refuted if claim.full_id in finding["claims"]]}
            for claim in claims
            if claim in passages
        },
        "elsewhere": [claim.full_id for claim in claims if claim not in passages],
    }


def _passages(claim: Claim, sources: Sequence[Source]) -> list[Passage]:
    return [
        (source.text, anchor, match)
        for source in sources
        for anchor, match in source.matches
        if source.paper is claim.paper and anchor.claim == claim.id
    ]


def _values(printed: Values, anchors: list[Anchor], passages: list[Passage]) -> list[Checked]:
    """All but those that stand only in a source that was not given."""
    pinned = {name for anchor in anchors for name in anchor.values}
    elsewhere = pinned - {name for _, anchor, _ in passages for name in anchor.values}
    return [
        checked
        for name, value in printed.items()
        if name not in elsewhere
        for checked in check_value(name, value, passages)
    ]


def _source(
    source: Source, values: Mapping[Claim, list[Checked]], scan: scanning.Scan | None
) -> Data:
    declared = {claim.id for claim in claims_of(source.paper)}
    unknown = dict.fromkeys(
        a.claim for a, _ in source.matches if a.claim and a.claim not in declared
    )
    return {
        "path": str(source.path),
        "paper": source.paper.name,
        "source": source.name,
        "warnings": source.text.warnings
        + [f"{id} has an anchor, but is no claim" for id in unknown],
        "coverage": coverage(source, values),
        "findings": [asdict(r) | {"claims": ids} for r, ids in findings(source, scan)]
        if scan
        else [],
        "scan": scan and scan.summary,
    }


def _claim(passages: list[Passage], values: list[Checked]) -> Data:
    statuses = [match.status for _, _, match in passages]
    worst: dict[str, Checked] = {}
    for checked in values:
        worst.setdefault(checked.name, checked)
    return {
        "status": min(statuses, key=_WORST_FIRST.index) if statuses else "unanchored",
        "passages": [_passage(*passage) for passage in passages],
        "values": [checked.as_json() for checked in worst.values()],
    }


def _passage(text: Text, anchor: Anchor, match: Match) -> Data:
    span = match.span
    item = text.item_at(span) if span else None
    place = text.location(span) if span else (None, None, None)
    return {
        "source": anchor.source,
        "status": match.status,
        "note": match.note,
        "name": item.name if item else "",
        **dict(zip(("file", "first_line", "last_line"), place, strict=True)),
        "parts": text.parts(span) if span else [],
    }
