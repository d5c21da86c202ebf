"""Finds a paper's anchors in a source, and works out which paper a source is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from checks.engine.paper import Paper, claims_of
from checks.errors import InputError, refusals
from checks.inputs.anchors import Anchor, read_anchors
from checks.source.passages.fingerprint import Finder, Fingerprint, Match
from checks.source.passages.reading import read_text
from checks.source.passages.text import Span, Text

_RECOGNISED = 0.25  # the share of its anchors that a version of a paper must have


@dataclass(frozen=True)
class Source:
    """A file that the user gave, as the document `name` of a paper."""

    path: Path
    text: Text
    paper: Paper
    name: str
    matches: list[tuple[Anchor, Match]]

    @cached_property
    def claimed(self) -> list[tuple[str, Span]]:
        """Each passage that was found, with the full id of its claim."""
        ids = {claim.id: claim.full_id for claim in claims_of(self.paper)}
        return [(ids[a.claim], m.span) for a, m in self.matches if m.span and a.claim in ids]


def anchors_file(paper: Paper) -> Path | None:
    """Beside its claims. The paper's name in front lets several papers share a folder."""
    folders = dict.fromkeys(Path(claim.file).parent for claim in claims_of(paper) if claim.file)
    names = (f"{paper.name}.anchors.toml", "anchors.toml")
    files = (folder / name for name in names for folder in folders)
    return next((file for file in files if file.is_file()), None)


def anchors_of(paper: Paper) -> list[Anchor]:
    return read_anchors(file) if (file := anchors_file(paper)) else []


def locate(anchor: Anchor, finder: Finder) -> Match:
    labelled = finder.text.labelled(anchor.label)
    if not anchor.fingerprint:
        if not labelled:
            return Match("lost", note=f"No one statement or equation has the label {anchor.label}.")
        return Match("found", finder.text.whole(labelled.span), "Found by its label alone.")
    match = finder.find(Fingerprint.read(anchor.fingerprint))
    if labelled and not (match.span and match.span.overlaps(labelled.span)):
        if match.status in ("lost", "changed"):  # the label is better evidence than a likeness
            return Match("changed", finder.text.whole(labelled.span), "Only its label is left.")
        return match._replace(status="moved", note=f"It has left {labelled.name}.")
    if match.span is None:
        return match._replace(
            note=f"{match.note} It was at {anchor.at}." if anchor.at else match.note
        )
    item = finder.text.item_at(match.span)
    if item and anchor.name and item.name.split() != anchor.name.split():
        note = f"It was {anchor.name}."
        return Match("changed" if match.status == "changed" else "moved", match.span, note)
    if match.status == "moved" and anchor.at:
        return match._replace(note=f"It was at {anchor.at}. {match.note}".strip())
    return match


def identify(paths: Sequence[Path], anchored: Mapping[Paper, list[Anchor]]) -> list[Source]:
    documents: dict[tuple[Paper, str], list[Anchor]] = {}
    for paper, anchors in anchored.items():
        for anchor in anchors:
            documents.setdefault((paper, anchor.source), []).append(anchor)
    if not documents:
        raise InputError(
            "for --source the claims must have an anchors.toml: `ntk-audit anchor` writes one"
        )
    sources: dict[tuple[Paper, str], Source] = {}
    for path in dict.fromkeys(paths):
        finder, recognised = Finder(read_text(path)), False
        for (paper, name), anchors in documents.items():
            with refusals(f"{anchors_file(paper)}: "):
                matches = [(anchor, locate(anchor, finder)) for anchor in anchors]
            if _share(matches) < _RECOGNISED:
                continue
            if other := sources.get((paper, name)):
                raise InputError(f"{other.path} and {path} are both {paper.name}: give one of them")
            sources[paper, name], recognised = Source(path, finder.text, paper, name, matches), True
        if not recognised:
            names = ", ".join(dict.fromkeys(paper.name for paper, _ in documents))
            raise InputError(
                f"the source {path} must be a paper under audit ({names}), but hardly any of "
                "their passages are in it"
            )
    return list(sources.values())


def _share(matches: list[tuple[Anchor, Match]]) -> float:
    return sum(match.span is not None for _, match in matches) / len(matches)
