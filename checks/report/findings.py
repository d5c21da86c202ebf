"""The manual's findings page, from an audit's JSON."""

import json
import sys
from pathlib import Path

from checks.report.entries import Entry
from checks.report.errata import escape_markdown as text
from checks.report.errata import markdown_findings
from checks.report.review import Review, read_review

_PREFACE = """# Findings

Generated from the audit by `make findings`. [Reading a verdict](../verdicts.md) defines the terms,
and `ntk-audit explain CLAIM_ID` reruns a claim and shows its values, evidence and defences."""


def _row(claim: Entry) -> str:
    cells = [text(claim.location), text(claim.statement), claim.grade, claim.basis or ""]
    return f"| `{claim.id}` | {' | '.join(cells)} |"


def findings_page(review: Review) -> str:
    blocks = [_PREFACE]
    for paper in review.papers:
        blocks += [f"## {text(paper.title)}", paper.tally, *markdown_findings(paper)]
        header = ["| claim | place | statement | verdict | basis |", "|---|---|---|---|---|"]
        blocks += ["### Every claim", "\n".join([*header, *map(_row, paper.claims)])]
    return "\n\n".join(blocks)


if __name__ == "__main__":
    print(findings_page(read_review(json.loads(Path(sys.argv[1]).read_bytes()))))
