"""A scan as lines for the terminal, as a page, and as a starter file of claims."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from checks.inputs.files import OutputFolder
from checks.report.markup import templates
from checks.tools.scan.tool import Relation, Scan

FILES = ("scan.html", "open_claims.py")
_MOST_REASONS = 4
_CLAIMS = '''"""The relations that `ntk-audit scan` left open. Give each its evidence, or delete it.

Copy this file before you edit it, then run: ntk-audit check FILE
"""

from checks.engine import Evidence, Paper

paper = Paper("scanned", {title!r})
'''
_CLAIM = """

@paper.claim("relation.{n}", {place!r}, {source!r})
def relation_{n}(evidence: Evidence) -> None:
    evidence.undecided({reason!r})
"""


def details(relation: Relation) -> Iterator[tuple[str, str]]:
    """Labelled lines, with formulas between dollars."""
    yield "why", relation.reason
    if witness := relation.witness:
        if witness.point:
            yield "at", ", ".join(f"${x} = {value}$" for x, value in witness.point.items())
        note = " (the error is estimated)" if witness.error == "estimated" else ""
        yield "sides", f"{witness.left} and {witness.right}{note}"
    if relation.conditions:
        yield "given", ", ".join(f"${condition}$" for condition in relation.conditions)
    yield from (("using", f"${definition}$") for definition in relation.definitions)
    if relation.repair:
        yield "repair", relation.repair


def summary(scan: Scan) -> str:
    counts, total = scan.summary, len(scan.relations)
    return (
        f"Decided {total - counts['open']} of {total} relations: {counts['refuted']} refuted, "
        f"{counts['holds']} proved, {counts['supported']} supported. {counts['open']} are open."
    )


def lines(scan: Scan) -> Iterator[str]:
    def printable(text: str) -> str:  # a paper must not steer the terminal
        return "".join(c for c in text.replace("$", "") if c.isprintable())

    for relation in scan.having("refuted"):
        yield printable(f"{relation.place}: refuted: {relation.source}")
        yield from (printable(f"  {label:<7}{text}") for label, text in details(relation))
        yield ""
    yield from (printable(f"warning: {warning}") for warning in scan.warnings)
    yield summary(scan)
    reasons = (re.sub(r"\$.*\$", "a name", r.reason) for r in scan.having("open"))
    for reason, count in Counter(r.partition(":")[0] for r in reasons).most_common(_MOST_REASONS):
        yield printable(f"{count:>6}  {reason}")


def scan_folder(out: Path) -> OutputFolder:
    """Refuses a folder in which a scan would replace someone's file."""
    folder = OutputFolder(out, lambda _: False)
    folder.require_replaceable(FILES)
    return folder


def write_scan(scan: Scan, folder: OutputFolder) -> list[Path]:
    template = templates().get_template("scan.html")
    page = template.render(scan=scan, summary=summary(scan), details=details)
    claims = _CLAIMS.format(title=scan.paper) + "".join(
        _CLAIM.format(n=n, place=r.place, source=r.source, reason=r.reason)
        for n, r in enumerate(scan.having("open"), 1)
    )
    return folder.write(dict(zip(FILES, (page.encode(), claims.encode()), strict=True)))
