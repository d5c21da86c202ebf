"""An audit's JSON, of this release or an earlier one, as every renderer reads it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from checks.engine.wording import Wording
from checks.report.causes import Finding, Success, findings_of
from checks.report.certainty import MODEL_WRITTEN, Certainty
from checks.report.entries import Entry, ValueRow, read_papers

_VERDICTS = {  # singular, plural
    "holds": ("holds", "hold"),
    "supported": ("is supported by finite evidence", "are supported by finite evidence"),
    "unsupported": ("is unsupported", "are unsupported"),
    "refuted": ("is refuted", "are refuted"),
    "ambiguous": ("is ambiguous", "are ambiguous"),
    "open": ("is open", "are open"),
}
_SEVERITIES = {
    "result": ("breaks a stated result", "break stated results"),
    "conjecture": ("is a false conjecture", "are false conjectures"),
    "proof": ("breaks only a step of a proof", "break only steps of proofs"),
    "slip": ("is a slip of a constant or a word", "are slips of a constant or a word"),
}


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _listed(values: list[Any], predicates: dict[str, tuple[str, str]]) -> str:
    counts = Counter(values)
    parts = [f"{counts[k]} {forms[counts[k] > 1]}" for k, forms in predicates.items() if counts[k]]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


@dataclass(frozen=True)
class PaperReview:
    name: str
    title: str
    claims: list[Entry]
    findings: list[Finding]
    successes: list[Success]

    def claim(self, id: str) -> Entry | None:
        """None if it was not judged."""
        return next((claim for claim in self.claims if claim.id == id), None)

    @property
    def counts(self) -> str:
        counts = Counter(str(claim.verdict) for claim in self.claims)
        words = {"holds": _VERDICTS["holds"][counts["holds"] > 1]}
        return ", ".join(f"{counts[v]} {words.get(v, v)}" for v in _VERDICTS if counts[v])

    @property
    def tally(self) -> str:
        if not self.claims:
            return "No claim was judged."
        verdicts = _listed([claim.verdict for claim in self.claims], _VERDICTS)
        text = f"Of {counted(len(self.claims), 'claim')} audited, {verdicts}."
        causes: dict[str, set[str | None]] = {}
        for claim in self.claims:
            if claim.verdict == "refuted":
                causes.setdefault(claim.cause or claim.id, set()).add(claim.severity)
        gravest = [next((g for g in _SEVERITIES if g in found), None) for found in causes.values()]
        if not any(gravest):
            return text
        kinds = _listed(gravest, _SEVERITIES)
        return f"{text} What is refuted has {counted(len(causes), 'cause')}: {kinds}."

    @property
    def verdict_on_results(self) -> str:
        """How many findings break a stated result, and how much of that a machine has checked."""
        grave = [each for each in self.findings if each.severity == "result"]
        if not grave:
            kind = (
                "breaks"
                if all(each.severity for each in self.findings)
                else "is marked as breaking"
            )
            return f"Of {counted(len(self.findings), 'finding')}, none {kind} a stated result."
        verb = "breaks a stated result" if len(grave) == 1 else "break stated results"
        text = f"{counted(len(grave), 'finding')} {verb}."
        if formal := sum(each.failure.basis == "formal" for each in grave):
            text += f" The proof assistant Coq has checked {formal} of those refutations."
        parts = [part for each in grave for part in (each.failure, each.repair, each.survival)]
        if any(part and MODEL_WRITTEN in part.words for part in parts):
            text += " No person or proof assistant has verified the model-written proofs."
        return text

    @property
    def constants(self) -> list[tuple[Entry, ValueRow]]:
        """The printed values of key claims: the named ones, if any is. With none, of all claims."""
        rows = [(claim, row) for claim in self.claims if claim.printed for row in claim.value_rows]
        key = [(claim, row) for claim, row in rows if claim.key]
        return [(claim, row) for claim, row in key if row.name in claim.names] or key or rows


class Notice(NamedTuple):
    """A reason not to read the report as a whole audit of what the papers print."""

    heading: str
    text: str
    items: list[str]


@dataclass(frozen=True)
class Review:
    run: str
    notices: list[Notice]
    papers: list[PaperReview]
    is_whole: bool  # every claim was judged
    beside: Mapping[str, Any] | None  # the papers' own passages, with --source

    @property
    def no_failure(self) -> str:
        """What can be said of a paper without findings."""
        if self.is_whole:
            return "No claim is refuted or unsupported."
        return "Not every claim was judged. Of those that were, none is refuted or unsupported."


def _notices(document: Mapping[str, Any], claims: list[Entry]) -> Iterator[Notice]:
    judged = {(claim.paper, claim.id) for claim in claims}
    if problems := document["problems"]:
        lost = sum((each["paper"], each["id"]) not in judged for each in problems)
        text = f"{counted(lost, 'claim')} crashed, so findings may be missing." if lost else ""
        yield Notice("This run fails", text, [f"{p['id']}: {p['message']}" for p in problems])
    if skipped := document.get("not_run"):
        total = len(judged | {(each["paper"], each["id"]) for each in problems}) + skipped
        text = f"Only {total - skipped} of {total} claims ran. The rest may hold other failures."
        yield Notice("Partial", text, [])
    was = {(each["paper"], each["id"]): each["from"] for each in document["changed"]}
    revised = [claim for claim in claims if claim.revised or (claim.paper, claim.id) in was]
    if revised:
        items = [
            f"{claim.id}: {was[claim.paper, claim.id]} -> {claim.verdict}"
            if (claim.paper, claim.id) in was
            else f"{claim.id}: still {claim.verdict}"
            for claim in revised
        ]
        yield Notice("Revised", "These values are from --printed, and are not the paper's.", items)


def _stored(kind: type, fields: Mapping[str, Any]) -> Any:
    return kind(
        **{
            name: Certainty(**value) if isinstance(value, dict) else value
            for name, value in fields.items()
            if name != "paper"
        }
    )


def read_review(document: Mapping[str, Any]) -> Review:
    papers = []
    for name, (title, claims) in zip(document["papers"], read_papers(document), strict=True):
        findings, successes = (
            [_stored(kind, each) for each in document.get(key, []) if each["paper"] == name]
            for kind, key in ((Finding, "findings"), (Success, "stands"))
        )
        if "findings" not in document:  # release 0.1.0 stored none
            findings = findings_of(claims, Wording(), set())
        papers.append(PaperReview(name, title, claims, findings, successes))
    claims = [claim for paper in papers for claim in paper.claims]
    judged = {(claim.paper, claim.id) for claim in claims}
    crashed = any((each["paper"], each["id"]) not in judged for each in document["problems"])
    run = "ntk-audit {version}, {scale} scale, seed {seed}, on {device}".format(**document)
    is_whole = not (crashed or document.get("not_run"))
    return Review(run, list(_notices(document, claims)), papers, is_whole, document.get("beside"))
