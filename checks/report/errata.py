"""The findings, the constants and each claim that does not stand, as Markdown and as LaTeX."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from checks.report.causes import Finding
from checks.report.certainty import of_verdicts
from checks.report.entries import Entry, Remarks
from checks.report.review import PaperReview, Review
from checks.report.values import Value
from theory.proof.notation import Style, in_unicode, typeset
from theory.proof.rendering import escape_latex
from theory.proof.written import proof_title

_TERMS = (
    "Refuted: fails, under the paper's own definitions, in a case that it covers. Unsupported: "
    "does not follow or did not reproduce, with no counterexample. Ambiguous: readings of the text "
    "give different outcomes. Severity is slip (a constant or a word), proof (a step fails), "
    "conjecture (a guess, offered as one, fails) or result (a stated result fails)."
)
_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath,amssymb,array,longtable}
\usepackage[margin=2.4cm]{geometry}
\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}
\raggedright
\begin{document}"""
_COLUMNS = {"constant": 0.17, "printed": 0.22, "derived": 0.23, "measured": 0.14, "verdict": 0.11}
_RULE = r"\\\hline\noalign{\medskip}\endhead"
_MARKUP = re.compile(r"([\\`*_\[\]<>|#&~$])")
_LATEX = Style(escape_latex, r"\textsuperscript{{{}}}", r"\textsubscript{{{}}}")


class Verbatim(str):
    """Text in which nothing is a formula: an id, a message or a statement in Coq."""


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Items:
    rows: Remarks


@dataclass(frozen=True)
class Constants:
    rows: list[list[str | Value]]


Block = Heading | Items | Constants | str
Render = Callable[[str], str]


def _finding(number: int, finding: Finding) -> Iterator[Block]:
    grade = finding.verdict + (f", {finding.severity}" if finding.severity else "")
    survival = f" Evidence: {finding.survival.words}." if finding.survival else ""
    yield Heading(3, f"{number}. {finding.title} ({finding.place}; {grade})")
    rows = [
        ("The paper says", finding.says),
        ("What is true", finding.true),
        ("Why", finding.why),
        ("But", finding.caveat),
        ("How sure", finding.how_sure),
        ("What survives", finding.survives and finding.survives + survival),
        ("Claims", Verbatim(", ".join(finding.claims))),
    ]
    yield Items([row for row in rows if row[1]])


def _in_one_line(finding: Finding) -> str:
    survives = finding.survives and f" What survives: {finding.survives}"
    return f"{finding.title} (`{finding.claims[0]}`). {finding.true}{survives}"


def _findings(paper: PaperReview, *, brief: bool = False) -> Iterator[Block]:
    """With `brief`, a minor finding is one line."""
    if opening := " ".join(filter(None, [paper.summary, paper.assurance])):
        yield opening
    if paper.successes:
        yield Items([("Stands", f"{s.title} ({s.certainty.words}).") for s in paper.successes])
    spelt = [each for each in paper.findings if each.is_major or not brief]
    for number, finding in enumerate(spelt, 1):
        yield from _finding(number, finding)
    if rest := paper.findings[len(spelt) :]:
        yield Heading(3, "Lesser findings")
        yield Items([(str(each.severity).capitalize(), _in_one_line(each)) for each in rest])


def _assumed(name: str) -> str:
    title = proof_title(name)
    return f"the model-written proof “{title}” (in index.html)" if title else name


def _erratum(claim: Entry) -> Iterator[Block]:
    items = [("Claim before revision" if claim.revised else "Claim", claim.statement)]
    for row in claim.value_rows:
        if row.fails or row.original:
            shown = {"the paper printed": row.original}
            shown |= {"revised to" if row.original else "printed": row.printed}
            shown |= {"derived": row.derived, "measured": row.measured}
            text = "; ".join(f"{column} {value}" for column, value in shown.items() if value)
            items.append(("Value", f"{row.label}: {text}"))
    items += [(f"Evidence ({e.kind})", e.summary) for e in claim.evidence if e.supports is False]
    items += [("How sure", of_verdicts([claim]).words)] if claim.basis else []
    items += [("Rests on", "; ".join(map(_assumed, claim.assumes)))] if claim.assumes else []
    formal = [(label, Verbatim(text)) for label, text in claim.formal_remarks]
    yield Heading(3, Verbatim(f"{claim.location} ({claim.id}): {claim.grade}"))
    remarks = [*claim.grounds_remarks, *formal, *claim.repair_remarks, *claim.defence_remarks]
    yield Items([*dict.fromkeys(items), *remarks])


def _blocks(review: Review) -> Iterator[Block]:
    yield Heading(1, "Errata")
    yield Verbatim(f"From {review.run}.")
    for notice in review.notices:
        yield Items([(notice.heading, Verbatim(t)) for t in [notice.text, *notice.items] if t])
    for paper in review.papers:
        yield Heading(2, f"Findings: {paper.title}")
        yield paper.tally if paper.findings else f"{review.no_failure} {paper.tally}"
        yield from _findings(paper)
    for paper in review.papers:
        rows: list[list[str | Value]] = [
            [
                f"{claim.place}: {row.label}" + (" (revised)" if row.original else ""),
                *(row.printed, row.true, row.measured, claim.verdict_of(row)),
            ]
            for claim, row in paper.constants
        ]
        yield from (Heading(2, f"Constants: {paper.title}"), Constants(rows)) if rows else ()
    for paper in review.papers:
        failing = [claim for finding in paper.findings for claim in paper.members(finding)]
        listed = [*failing, *(c for c in paper.claims if c.verdict == "ambiguous")]
        yield from (Heading(2, f"Claim by claim: {paper.title}"), _TERMS) if listed else ()
        yield from (block for claim in listed for block in _erratum(claim))


def escape_markdown(text: str) -> str:
    """Text that Markdown shows as it was typed, provided that it does not start a line."""
    return _MARKUP.sub(r"\\\1", " ".join(text.split()))


def _markdown_prose(text: str) -> str:
    return _MARKUP.sub(r"\\\1", in_unicode(text))


def _with_commands(content: str | Value, prose: Render, command: Render) -> str:
    """What stands between backticks is a command."""
    parts = enumerate(re.split(r"`([^`|]+)`", str(content)))
    return "".join(command(part) if n % 2 else prose(part) for n, part in parts)


def _markdown(block: Block) -> str:
    def text(content: str | Value) -> str:
        if isinstance(content, Verbatim):
            return escape_markdown(content)
        return " ".join(_with_commands(content, _markdown_prose, "`{}`".format).split())

    match block:
        case Heading():
            return f"{'#' * block.level} {text(block.text)}"
        case Items():
            return "\n".join(f"- **{label}.** {text(content)}" for label, content in block.rows)
        case Constants():
            rows = [_COLUMNS, ["---"] * len(_COLUMNS), *(map(text, row) for row in block.rows)]
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return text(block)


def markdown_findings(paper: PaperReview) -> list[str]:
    return list(map(_markdown, _findings(paper, brief=True)))


def as_markdown(review: Review) -> str:
    return "\n\n".join(map(_markdown, _blocks(review))) + "\n"


def _in_latex(content: str | Value) -> str:
    if isinstance(content, Value) and content.latex:
        case = f" ({_in_latex(content.case)})" if content.case else ""
        return rf"$\displaystyle {content.latex}${case}"
    if isinstance(content, Verbatim):
        return escape_latex(content)
    return _with_commands(
        content, lambda text: typeset(text, _LATEX), lambda t: rf"\texttt{{{escape_latex(t)}}}"
    )


def _latex(block: Block) -> str:
    match block:
        case Heading():
            return rf"\{'sub' * (block.level - 1)}section*{{{_in_latex(block.text)}}}"
        case Items():
            items = [rf"\item[{label}.] {{}}{_in_latex(content)}" for label, content in block.rows]
            return "\n".join(
                [r"\begin{description}\setlength{\itemsep}{0pt}", *items, r"\end{description}"]
            )
        case Constants():
            ragged = r">{\raggedright\arraybackslash}"
            widths = "".join(rf"{ragged}p{{{share}\textwidth}}" for share in _COLUMNS.values())
            head = rf"\begin{{longtable}}{{{widths}}}" + " & ".join(_COLUMNS) + _RULE
            rows = [
                "{}" + " & ".join(map(_in_latex, row)) + r"\\\noalign{\medskip}"
                for row in block.rows
            ]
            return "\n".join([head, *rows, r"\end{longtable}"])
    return _in_latex(block)


def as_latex(review: Review) -> str:
    body = "\n\n".join(map(_latex, _blocks(review)))
    return f"% From {review.run}\n{_PREAMBLE}\n{body}\n\\end{{document}}\n"
