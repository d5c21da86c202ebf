"""An audit in a terminal."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import get_args

from rich.console import RenderableType
from rich.text import Text

from checks.engine.audit import Audit, Result
from checks.engine.findings import STANDING, Verdict
from checks.engine.paper import is_key
from checks.inputs.printed import SINGLE
from checks.report.document import entry_of
from checks.report.entries import Entry
from checks.report.tables import Row, pairs, words
from checks.report.tables import render as render

MOST_VALUES = 3  # of one claim in the summary; `explain` shows them all
_COLOURS = {"holds": "green", "supported": "green", "refuted": "red", "unsupported": "yellow"}


def _heading(text: str) -> Text:
    return Text(f"\n{text}", "bold")


def _coloured(text: str, verdict: Verdict) -> Text:
    return Text(text, _COLOURS.get(verdict, "cyan"))


def _short(values: Iterable[str], most: int = 36) -> list[str]:
    return [value if len(value) <= most else value[: most - 3] + "..." for value in values]


def _tables(
    audit: Audit, rows: Callable[[Entry], Iterable[Row]], **widths: int
) -> Iterator[RenderableType]:
    """One for each paper, with the `rows` of each claim."""
    for paper, results in groupby(audit.results.values(), lambda result: result.claim.paper):
        yield _heading(paper.title)
        yield words((row for result in results for row in rows(entry_of(audit, result))), **widths)


def _claim_rows(entry: Entry) -> Iterator[Row]:
    rows = entry.value_rows
    verdict = _coloured(entry.verdict + ("*" if entry.recorded else ""), entry.verdict)
    if entry.fixed:
        verdict = Text.assemble(verdict, f"\n{','.join(entry.fixed)} fixed")
    if len(rows) == 1:
        yield entry.id, *_short(rows[0][1:]), verdict
        return
    yield entry.id, "", "", "", verdict
    shown = rows if len(rows) <= MOST_VALUES + 1 else rows[:MOST_VALUES]
    yield from ((f"  {name}", *_short(values)) for name, *values in shown)
    if len(shown) < len(rows):
        yield [f"  and {len(rows) - len(shown)} more"]


def _failure(audit: Audit, result: Result) -> str:
    entry = entry_of(audit, result)
    return f"{entry.grade.capitalize()}. " + (entry.correction or f"Claimed: {entry.statement}")


def _failures(audit: Audit) -> Iterator[Row]:
    for root, consequences in audit.by_root_cause().items():
        yield root.id, _failure(audit, audit.results[root])
        # A key result is spelt out; the rest are named.
        key = [result for result in consequences if is_key(result.claim)]
        yield from ((f"  {result.claim.id}", _failure(audit, result)) for result in key)
        if rest := [result.claim.id for result in consequences if result not in key]:
            yield "  and with it", ", ".join(rest)


def _survivors(audit: Audit) -> Iterator[Row]:
    ids: dict[str, list[str]] = {}
    for claim, result in audit.results.items():
        if result.correction and result.severity == "result":
            ids.setdefault(str(result.correction.survives), []).append(claim.id)
    yield from (("\n".join(claims), survives) for survives, claims in ids.items())
    standing = [result for result in audit.results.values() if result.verdict in STANDING]
    if rescued := [r.claim.id for r in standing if audit.failed_premises(r.claim)]:
        yield "despite a failed step", ", ".join(rescued)
    yield "as printed", f"{len(standing)} of {len(audit.results)} claims hold or are supported."


def summary(audit: Audit, verbose: bool = False) -> Iterator[RenderableType]:
    widths = {"claim": 27, "printed": 19, "derived": 19, "measured": 19, "verdict": 12}
    yield from _tables(audit, _claim_rows, **widths)
    counts = Counter(result.verdict for result in audit.results.values())
    yield "\n" + ", ".join(f"{counts[v]} {v}" for v in get_args(Verdict) if counts[v])
    if any(result.findings.rerun for result in audit.results.values()):
        yield "* rests on a recorded run."
    yield "For a claim's evidence: ntk-audit explain CLAIM_ID"
    if audit.printed:
        changed = [r for r in audit.results.values() if r.verdict != r.unrevised]
        yield _heading("Changed by --printed")
        yield pairs((r.claim.id, f"{r.unrevised} -> {r.verdict}") for r in changed)
        if not changed:
            yield "No verdict."
    if failures := list(_failures(audit)):
        yield _heading("What fails, by root cause")
        yield pairs(failures)
    yield _heading("What survives")
    yield pairs(_survivors(audit))
    if audit.problems:
        yield _heading("This run fails")
        yield pairs((claim.id, text) for claim, text in audit.problems.items())


def _constant_rows(entry: Entry) -> Iterator[Row]:
    place, part = entry.short_name
    for name, *values in entry.value_rows:
        label = f"{place}: {part}" if name in (part, SINGLE) else f"{place}: {part} {name}"
        yield *_short([label], 31), *_short(values, 18), _coloured(entry.verdict, entry.verdict)


def constants(audit: Audit) -> Iterator[RenderableType]:
    widths = {"place": 31, "printed": 18, "derived": 18, "measured": 18, "verdict": 11}
    yield from _tables(audit, _constant_rows, **widths)
    yield "\nFor values in full: ntk-audit explain CLAIM_ID, or --json"


def explanation(audit: Audit, result: Result, commands: list[str]) -> Iterator[RenderableType]:
    claim, entry = result.claim, entry_of(audit, result)
    yield Text.assemble((f"{claim.id}: ", "bold"), _coloured(entry.grade, result.verdict))
    yield f"{claim.paper.title}, {claim.location}\n\n{claim.statement}\n"
    if rows := entry.value_rows:
        yield words(rows, name=20, printed=24, derived=29, measured=24)
    yield _heading("Evidence (+ for, - against)")
    signs = {True: "+", False: "-", None: " "}
    yield pairs(((f"{signs[e.supports]} {e.kind}", str(e)) for e in entry.evidence), width=14)
    if any(item.kind == "reading" for item in entry.evidence):
        yield "A reading is a judgement of the text, and is not computed."
    closing = entry.remarks
    closing += [("Depends on", ", ".join(claim.depends_on))] if claim.depends_on else []
    yield ""
    yield pairs(closing + [("Rerun", command) for command in commands], width=14)
