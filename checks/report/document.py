"""An audit as plain data. This is the JSON format, and what the other renderers read."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import sympy as sp

from checks.engine.audit import Audit, Result
from checks.engine.findings import STANDING, Quantity
from checks.engine.judging import Judged
from checks.engine.paper import Claim, is_key, wording_of
from checks.inputs.files import OutputFile
from checks.inputs.printed import SINGLE
from checks.report.causes import findings_of, successes_of, summary_of
from checks.report.entries import Entry, EvidenceEntry

FORMAT = 1
Beside = Mapping[str, Any] | None
_MAKERS: dict[str, Callable[..., list[Any]]] = {
    "summaries": summary_of,
    "findings": findings_of,
    "stands": successes_of,
}


def _shown(result: Result, quantity: Quantity) -> str:
    """A bound that is set against an order of growth is known only up to a constant."""
    printed = result.printed.get(quantity.name)
    is_order = printed and "~" in printed.marker and quantity.value.free_symbols
    return re.sub("^([<>])= ", r"\1~ ", str(quantity)) if is_order else str(quantity)


def _values(result: Result, measured: bool) -> dict[str, str]:
    """One value for each name: a counterexample if there is one, or else the most general.

    An ambiguous claim shows the first reading under which it stands.
    """
    outcomes = result.judgement.outcomes
    standing = [name for name, verdict in result.judgement.readings.items() if verdict in STANDING]
    if result.verdict == "ambiguous" and standing:
        outcomes = [pair for pair in outcomes if pair[0].reading in (None, standing[0])]
    judged = [
        (finding, outcome)
        for finding, outcome in outcomes
        if isinstance(finding, Quantity) and finding.measured == measured
    ]
    values = {}
    for name in dict.fromkeys(quantity.name for quantity, _ in judged):
        quantity, _ = min(
            (pair for pair in judged if pair[0].name == name),
            key=lambda pair: (
                pair[1] is not False,
                bool(pair[0].scope.at),
                pair[1] is None,
                pair[0].kind != "formal",
            ),
        )
        case = [f"{symbol}={value}" for symbol, value in quantity.scope.at.items()]
        case += [quantity.reading] if quantity.reading else []
        values[name] = _shown(result, quantity) + (f" ({', '.join(case)})" if case else "")
    return values


def _decimals(result: Result) -> dict[str, str]:
    """Of each exact number that is not written as a decimal already, by its formula."""
    corrected = result.correction.printed if result.correction else {}
    typed = [*result.printed.values(), *result.claim.printed.values(), *corrected.values()]
    exact = {each.formula: each.expression() for each in typed if not each.is_rounded}
    exact |= {str(q.value): q.value for q in result.findings.quantities if not q.measured}
    return {
        formula: sp.sstr(value.n(5), full_prec=False)
        for formula, value in exact.items()
        if value.is_number and value.is_real and not re.fullmatch(r"[-+\d.eE]+", formula)
    }


def _names(result: Result) -> dict[str, str]:
    """One name given alone is that of the claim's only value, whatever its key."""
    names = wording_of(result.claim.paper).names.get(result.claim.id, {})
    if list(names) == [SINGLE] and len(result.printed) == 1:
        return dict.fromkeys(result.printed, names[SINGLE])
    return names


def _featured(result: Result) -> list[str]:
    featured, id = wording_of(result.claim.paper).featured, result.claim.id
    return [name for name in result.printed if {(id, name), (id, "")} & {*featured}]


def _evidence(result: Result, judged: Judged) -> EvidenceEntry:
    finding, comparison = judged
    return EvidenceEntry(
        kind=finding.kind,
        summary=finding.summary,
        supports=judged.outcome,
        reading=finding.reading,
        range=finding.over,
        where=str(comparison.domain) or str(finding.scope.where) or None,
        assumes=list(finding.grounds.assumes),
        because=comparison.reason,
        name=finding.name if isinstance(finding, Quantity) else None,
        value=_shown(result, finding) if isinstance(finding, Quantity) else None,
    )


def entry_of(audit: Audit, result: Result) -> Entry:
    claim, correction, grounds = result.claim, result.correction, result.judgement.grounds
    cause, original = audit.cause(claim), claim.printed
    repair = correction.grounds if correction else None
    ranges = dict.fromkeys(each.finding.over for each in result.judgement.forcing)
    return Entry(
        id=claim.id,
        paper=claim.paper.name,
        location=claim.location,
        statement=claim.statement,
        verdict=result.verdict,
        severity=result.severity,
        basis=grounds.kind if grounds else None,
        assumes=list(grounds.assumes) if grounds else [],
        basis_range="; ".join(filter(None, ranges)) or None,
        witness=result.judgement.witness,
        fixed=result.judgement.fixed,
        cause=cause.id if cause else None,
        key=is_key(claim),
        printed={name: str(printed) for name, printed in result.printed.items()},
        derived=_values(result, measured=False),
        measured=_values(result, measured=True),
        names=_names(result),
        featured=_featured(result),
        decimals=_decimals(result),
        revised={n: str(p) for n, p in original.items() if p != result.printed[n]},
        correction=correction.text if correction else None,
        corrected={n: str(p) for n, p in correction.printed.items()} if correction else {},
        corrected_fixed=sorted(map(str, correction.fixed)) if correction else [],
        corrected_where=str(correction.where) or None if correction else None,
        correction_checked=bool(correction and correction.checked),
        correction_verdict=correction.verdict if correction else None,
        correction_basis=repair.kind if repair else None,
        correction_assumes=list(repair.assumes) if repair else [],
        survives=correction.survives if correction else None,
        defences=result.findings.defences if result.verdict != "holds" else [],
        readings=result.judgement.readings,
        open_because=result.findings.undecided if result.verdict == "open" else None,
        depends_on=list(claim.depends_on),
        used_by=[c.id for c in audit.claims if c.paper is claim.paper and claim.id in c.depends_on],
        rests_on_failed=[premise.claim.id for premise in audit.failed_premises(claim)],
        evidence=[_evidence(result, judged) for judged in result.judgement.judged],
        theorems=result.findings.theorems,
        recorded=result.findings.rerun,
        seconds=round(result.seconds, 3),
    )


def describe(entry: Entry) -> dict[str, Any]:
    """A claim's entry as JSON, in which only a quantity has the fields `name` and `value`."""
    claim = asdict(entry)
    for item in claim["evidence"]:
        if item["name"] is None:
            del item["name"], item["value"]
    return claim


def _findings(entries: dict[Claim, Entry]) -> dict[str, list[dict[str, Any]]]:
    parts: dict[str, list[dict[str, Any]]] = {key: [] for key in _MAKERS}
    for paper in dict.fromkeys(claim.paper for claim in entries):
        own = {claim: entry for claim, entry in entries.items() if claim.paper is paper}
        unsettled = {c.id for c, e in own.items() if c.recorded_verdict not in (None, e.verdict)}
        for key, make in _MAKERS.items():
            made = make(list(own.values()), wording_of(paper), unsettled)
            parts[key] += [{"paper": paper.name} | asdict(each) for each in made]
    return parts


def document(audit: Audit, beside: Beside = None) -> dict[str, Any]:
    """`beside` is what `checks.tools.beside` found in the papers' own sources."""
    entries = {claim: entry_of(audit, result) for claim, result in audit.results.items()}
    ran = [claim for claim in audit.claims if claim in audit.results or claim in audit.errors]
    return {
        "format": FORMAT,
        "version": version("ntk-audit"),
        "scale": audit.scale,
        "device": audit.device,
        "seed": audit.seed,
        "papers": {claim.paper.name: claim.paper.title for claim in ran},
        "not_run": len(audit.claims) - len(ran),
        **_findings(entries),
        "claims": list(map(describe, entries.values())),
        "changed": [
            {"id": claim.id, "paper": claim.paper.name, "from": r.unrevised, "to": r.verdict}
            for claim, r in audit.results.items()
            if r.verdict != r.unrevised
        ],
        "problems": [
            {"id": claim.id, "paper": claim.paper.name, "message": message}
            for claim, message in audit.problems.items()
        ],
        **({"beside": beside} if beside else {}),
    }


def write_document(audit: Audit, file: OutputFile, beside: Beside = None) -> None:
    file.write(json.dumps(document(audit, beside), indent=2, allow_nan=False).encode() + b"\n")
