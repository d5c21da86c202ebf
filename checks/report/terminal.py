"""An audit in a terminal."""

from collections.abc import Iterator

from rich.text import Text

from checks.engine.audit import Audit, Result
from checks.report import digest
from checks.report.beside import lines as beside_lines
from checks.report.certainty import of_verdicts
from checks.report.document import Beside, document, entry_of
from checks.report.entries import Entry
from checks.report.layout import heading, labelled, paragraph, readable, table, terminal_width
from checks.report.review import Review, read_review
from checks.report.tables import render as render

_MOST_VALUES = 4  # of one claim in the list of all; `explain` shows every one
_INDENT = 14
_SIGNS = {True: "+", False: "-", None: " "}


def _values(claim: Entry, width: int) -> Iterator[Text]:
    for row in claim.value_rows[:_MOST_VALUES]:
        shown = {"revised to" if row.original else "printed": row.printed}
        shown |= {"derived": row.derived, "measured": row.measured}
        text = "; ".join(f"{column} {value}" for column, value in shown.items() if value)
        yield from paragraph(readable(f"{row.label}: {text}"), width, indent=4)
    if left := claim.value_rows[_MOST_VALUES:]:
        yield Text(f"    and {len(left)} more")


def _every_claim(review: Review, width: int) -> Iterator[Text]:
    for paper in review.papers:
        yield from heading(f"Every claim: {paper.title}", width)
        for claim in paper.claims:
            sure = f"; {of_verdicts([claim]).words}" if claim.basis else ""
            stored = "; recorded run" if claim.recorded else ""
            text = readable(f"  {claim.grade}{sure}{stored}")
            yield from paragraph(claim.id + text, width, style="bold")
            yield from _values(claim, width)


def summary(audit: Audit, verbose: bool = False, beside: Beside = None) -> Iterator[Text]:
    """The findings and the constants. `verbose` gives all in full, and then every claim."""
    review, width = read_review(document(audit, beside)), terminal_width()
    hint = "" if verbose else "-v shows every finding and claim; "
    closing = paragraph(f"{hint}ntk-audit explain CLAIM_ID shows the evidence.", width, style="dim")
    yield from digest.digest(review, width, None if verbose else digest.MOST_LINES - len(closing))
    if beside:
        yield from heading("Beside the paper", width)
        for line in beside_lines(beside):
            yield from paragraph(line.strip(), width, indent=len(line) - len(line.lstrip()))
    if verbose:
        yield from _every_claim(review, width)
    yield from closing


def constants(audit: Audit) -> Iterator[Text]:
    width = terminal_width()
    for paper in read_review(document(audit)).papers:
        if rows := [(claim, row) for claim in paper.claims for row in claim.value_rows]:
            yield from heading(paper.title, width)
            yield from digest.constants(rows, width, "constant")
    yield Text("\nFor a value's evidence: ntk-audit explain CLAIM_ID")


def explanation(audit: Audit, result: Result, commands: list[str]) -> Iterator[Text]:
    entry, width = entry_of(audit, result), terminal_width()
    revised = ", as revised by --printed" if entry.revised else ""
    yield from paragraph(f"{entry.id}: {entry.grade}{revised}", width, style="bold")
    yield from paragraph(f"{result.claim.paper.title}, {entry.location}", width)
    yield Text()
    yield from paragraph(readable(entry.statement), width, "Before revision:" if revised else "")
    if entry.value_rows:
        printed = ["the paper", "revised"] if revised else ["the paper", "printed"]
        cells = [
            [
                readable(str(cell))
                for cell in (r.label, r.original, r.printed, r.derived, r.measured)
            ]
            for r in entry.value_rows
        ]
        yield Text()
        yield from table([["name", *printed, "derived", "measured"], *cells], width)
    yield from heading("Evidence (+ for, - against)", width)
    evidence = [(f"{_SIGNS[e.supports]} {e.kind}", readable(str(e))) for e in entry.evidence]
    yield from labelled(evidence, width, _INDENT)
    if any(item.kind == "reading" for item in entry.evidence):
        yield Text("A reading is a judgement of the text, and is not computed.")
    yield Text()
    basis = f"{entry.basis}: {of_verdicts([entry]).words}" if entry.basis else ""
    rows = [("Basis", readable(basis)), ("Assumes", "; ".join(entry.assumes))]
    rows += [(label, readable(text)) for label, text in entry.grounds_remarks]
    rows += entry.formal_remarks
    rows += [(label, readable(text)) for label, text in entry.repair_remarks]
    rows += [(label, readable(text)) for label, text in entry.defence_remarks]
    rows += [("Depends on", ", ".join(entry.depends_on)), ("Used by", ", ".join(entry.used_by))]
    yield from labelled(rows + [("Rerun", command) for command in commands], width, _INDENT)
