"""A paper's findings: its failures by cause, in its auditor's words while those still fit."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from checks.engine.findings import FAILING, STANDING
from checks.engine.wording import PLACEHOLDER, Standing, Wording, Words
from checks.report.certainty import Certainty, of_corrections, of_verdicts
from checks.report.entries import Entry
from checks.report.values import Value

SEVERITIES = ("result", None, "conjecture", "proof", "slip")  # one that is not given may be grave
_SHORT_VALUE = 16  # characters; a longer formula would swamp a title


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One cause. The first of `claims` leads, and `worded` is false if the text is generated."""

    title: str
    place: str
    verdict: str
    severity: str | None
    says: str
    true: str
    why: str
    caveat: str
    survives: str
    failure: Certainty
    repair: Certainty | None
    survival: Certainty | None
    claims: list[str]
    survivors: list[str]
    worded: bool

    @property
    def is_major(self) -> bool:
        return self.severity in ("result", None)

    @property
    def how_sure(self) -> str:
        repair = f" Correction: {self.repair.words}." if self.repair else ""
        return f"{self.verdict.capitalize()}: {self.failure.words}.{repair}"


@dataclass(frozen=True)
class Success:
    """A main result that stands."""

    title: str
    certainty: Certainty
    claims: list[str]


def _filled(text: str, claims: Mapping[str, Entry]) -> str:
    def value(found: re.Match[str]) -> str:
        column, id, name = found.groups()
        values: dict[str, str] = getattr(claims[id], column)
        if not name and len(names := claims[id].printed or values) == 1:
            (name,) = names
        name = name or "value"
        if name not in values:
            return f"[{id} has no {column} value named {name}]"
        shown = Value.read(values[name], {}, has_case=column in ("derived", "measured"))
        return str(Value("", shown.formula, shown.case))

    return PLACEHOLDER.sub(value, text)


def _fits(words: Words | Standing, claims: Mapping[str, Entry], unsettled: set[str]) -> bool:
    if any(id not in claims or claims[id].revised or id in unsettled for id in words.mentioned):
        return False
    failing, standing = (
        (words.claims, words.survivors) if isinstance(words, Words) else ((), words.claims)
    )
    return all(claims[id].verdict in FAILING for id in failing) and all(
        claims[id].verdict in STANDING for id in standing
    )


def _gravity(claim: Entry) -> tuple[bool, int]:
    return claim.verdict != "refuted", SEVERITIES.index(claim.severity)


def _generated(lead: Entry) -> Words:
    """From the claim's own statement, correction and values."""
    wrong = [row for row in lead.value_rows if row.fails]
    # Not "Theorem 7 is refuted": the claim may be one step or one constant of it.
    title = f"A claim in {lead.place} is {lead.verdict}"
    if lead.verdict == "refuted" and len(wrong) == 1 and not lead.revised:
        true, printed = wrong[0].true, wrong[0].printed
        is_short = max(len(true.readable), len(printed.readable)) <= _SHORT_VALUE
        if true and is_short and not (true.case or printed.relation.strip("->")):
            title = f"{lead.place}: {wrong[0].label} is {true.readable}, not {printed.readable}"
    says = lead.statement
    if lead.revised:
        shown = [f"{row.printed} ({row.label})" for row in lead.value_rows if row.original]
        title += " as revised"
        says = f"The revision prints {' and '.join(shown)}."
    against = [item for item in lead.evidence if item.supports is False]
    doubts = [item for item in lead.evidence if item.because]
    reason = next(map(str, against + doubts), "The evidence does not show it.")
    survives = "" if lead.revised else lead.survives or ""
    return Words(
        title=title, claims=(lead.id,), says=says, true=lead.remedy or reason, survives=survives
    )


def _finding(members: list[Entry], words: Words | None, claims: Mapping[str, Entry]) -> Finding:
    gravest = min(members, key=lambda claim: (*_gravity(claim), not claim.key))
    lead = claims[words.claims[0]] if words else gravest
    plain = _generated(lead)
    texts = {
        name: _filled(getattr(words, name, ""), claims) or getattr(plain, name)
        for name in ("title", "says", "true", "why", "caveat", "survives")
    }
    named, survivors = (words or plain).claims, (words or plain).survivors
    # Words may gather several causes, such as misprints. The first claim named of each leads it.
    leads = list({claims[id].cause or id: claims[id] for id in reversed(named)}.values())
    places = {claim.place for claim in leads}
    return Finding(
        **texts,
        place=lead.place if len(places) == 1 else f"{len(places)} places",
        verdict=lead.verdict,
        severity=gravest.severity,
        failure=of_verdicts(leads),
        repair=of_corrections([claims[id] for id in named]),
        survival=of_verdicts([claims[id] for id in survivors]) if survivors else None,
        claims=list(dict.fromkeys([*named, *(claim.id for claim in members)])),
        survivors=list(survivors),
        worded=words is not None,
    )


def findings_of(entries: Sequence[Entry], wording: Wording, unsettled: set[str]) -> list[Finding]:
    """The gravest first. `unsettled` are the claims that left their recorded verdicts."""
    claims = {claim.id: claim for claim in entries}
    fitting = [words for words in wording.findings if _fits(words, claims, unsettled)]

    def cause(id: str) -> str:
        return claims[id].cause or id

    groups: dict[Words | str, list[Entry]] = {}
    for claim in entries:
        if claim.verdict in FAILING:
            naming = [words for words in fitting if claim.id in words.claims]
            akin = [words for words in fitting if cause(claim.id) in map(cause, words.claims)]
            first = [*naming, *akin]
            groups.setdefault(first[0] if first else cause(claim.id), []).append(claim)
    findings = [
        _finding(members, key if isinstance(key, Words) else None, claims)
        for key, members in groups.items()
    ]

    def rank(finding: Finding) -> tuple[int, int, bool]:
        # Words that have given way still say which cause is the headline.
        places = [n for n, w in enumerate(wording.findings) if {*w.claims} & {*finding.claims}]
        place = min(places, default=len(wording.findings))
        return SEVERITIES.index(finding.severity), place, finding.verdict != "refuted"

    return sorted(findings, key=rank)


def successes_of(entries: Sequence[Entry], wording: Wording, unsettled: set[str]) -> list[Success]:
    claims = {claim.id: claim for claim in entries}
    return [
        Success(
            _filled(words.title, claims),
            of_verdicts([claims[id] for id in words.claims]),
            list(words.claims),
        )
        for words in wording.standing
        if _fits(words, claims, unsettled)
    ]


def summary_of(entries: Sequence[Entry], wording: Wording, unsettled: set[str]) -> list[Success]:
    """A sentence on the whole paper needs every finding to be as it was worded, and no other."""
    claims = {claim.id: claim for claim in entries}
    if (
        not wording.summary
        or unsettled
        or any(claim.revised for claim in entries)
        or not all(_fits(words, claims, unsettled) for words in wording.findings)
        or any(each.is_major and not each.worded for each in findings_of(entries, wording, set()))
    ):
        return []
    return successes_of(entries, replace(wording, standing=(wording.summary,)), unsettled)
