"""An audit's JSON, of this release or an earlier one, as every renderer reads it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from checks.engine.wording import Wording
from checks.report.causes import Finding, Success, findings_of
from checks.report.certainty import MODEL_WRITTEN, MODEL_WRITTEN_MEANS, Certainty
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
    "proof": ("breaks only a step of an argument", "break only steps of arguments"),
    "slip": ("is a slip of a constant or a word", "are slips of a constant or a word"),
    "": ("has no stated severity", "have no stated severity"),
}


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _listed(values: list[Any], predicates: dict[str, tuple[str, str]]) -> str:
    counts = Counter(values)
    return _joined(
        [f"{counts[k]} {forms[counts[k] > 1]}" for k, forms in predicates.items() if counts[k]]
    )


@dataclass(frozen=True)
class PaperReview:
    name: str
    title: str
    claims: list[Entry]
    findings: list[Finding]
    successes: list[Success]
    summary: str  # one sentence on the whole paper, if its auditor's still fits

    def claim(self, id: str) -> Entry | None:
        """None if it was not judged."""
        return next((claim for claim in self.claims if claim.id == id), None)

    def members(self, finding: Finding) -> list[Entry]:
        return [claim for id in finding.claims if (claim := self.claim(id))]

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
        severities = [each.severity for each in self.findings]
        if not any(severities):
            return text
        kinds = _listed([severity or "" for severity in severities], _SEVERITIES)
        return f"{text} Those that fail make {counted(len(self.findings), 'finding')}: {kinds}."

    @property
    def verdict_on_results(self) -> str:
        grave = sum(each.severity == "result" for each in self.findings)
        if not grave:
            is_known = all(each.severity for each in self.findings)
            kind = "breaks" if is_known else "is marked as breaking"
            return f"Of {counted(len(self.findings), 'finding')}, none {kind} a stated result."
        return f"{counted(grave, 'finding')} {_SEVERITIES['result'][grave > 1]}."

    @property
    def assurance(self) -> str:
        """How much of the major findings a machine has checked."""
        major = [each for each in self.findings if each.is_major]
        formal = [str(n) for n, each in enumerate(major, 1) if each.failure.basis == "formal"]
        parts = [part for each in major for part in (each.failure, each.repair, each.survival)]
        parts += [each.certainty for each in self.successes]
        sentences = []
        if formal:
            which = "refutations" if formal[1:] else "the refutation in finding"
            sentences.append(f"The proof assistant Coq has checked {which} {_joined(formal)}.")
        if any(part and MODEL_WRITTEN in part.words for part in parts):
            sentences.append(MODEL_WRITTEN_MEANS)
        return " ".join(sentences)

    @property
    def constants(self) -> list[tuple[Entry, ValueRow]]:
        """The printed values of the key claims or, with none, of all claims."""
        rows = [(claim, row) for claim in self.claims if claim.printed for row in claim.value_rows]
        return [(claim, row) for claim, row in rows if claim.key] or rows

    @property
    def featured(self) -> list[tuple[Entry, ValueRow]]:
        rows = [(claim, row) for claim in self.claims for row in claim.value_rows]
        return [(claim, row) for claim, row in rows if row.name in claim.featured] or self.constants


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


def _has_strayed(found: Mapping[str, Any]) -> bool:
    statuses = {each["status"] for each in [*found["passages"], *found["values"]]}
    return bool(statuses & {"changed", "lost", "differs"})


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
    beside = document.get("beside", {}).get("claims", {})
    if strayed := [id.partition(":")[2] for id, found in beside.items() if _has_strayed(found)]:
        text = (
            f"For {counted(len(strayed), 'claim')} the passage is changed or lost, or prints "
            "another value. A verdict is on the text that was audited, so reread:"
        )
        yield Notice("The source differs", text, strayed)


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
        summaries = [e["title"] for e in document.get("summaries", []) if e["paper"] == name]
        papers.append(PaperReview(name, title, claims, findings, successes, "".join(summaries)))
    claims = [claim for paper in papers for claim in paper.claims]
    judged = {(claim.paper, claim.id) for claim in claims}
    crashed = any((each["paper"], each["id"]) not in judged for each in document["problems"])
    run = "ntk-audit {version}, {scale} scale, seed {seed}, on {device}".format(**document)
    is_whole = not (crashed or document.get("not_run"))
    return Review(run, list(_notices(document, claims)), papers, is_whole, document.get("beside"))
