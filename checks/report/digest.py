"""A review's findings and constants in a terminal, in as much detail as a few screens allow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, groupby

from rich.text import Text

from checks.report.causes import Finding
from checks.report.entries import Entry, ValueRow
from checks.report.layout import heading, labelled, paragraph, readable, table
from checks.report.review import PaperReview, Review, counted
from checks.report.tables import WIDTH

MOST_LINES = 75  # pytest's own lines must fit in 80 too
_INDENT = 12
_MINOR = {"conjecture": "Conjecture", "proof": "Proof", "slip": "Slips"}


@dataclass(frozen=True)
class Detail:
    """How a paper's findings show, and how many there are of each thing. None is all."""

    minor: str = "in full"
    titles: int | None = None  # of minor findings of one severity
    run_on: bool = False  # a finding's parts share lines
    full: int | None = None  # major findings in full
    most: int | None = None  # entries of any other list


def _shorter() -> Iterator[Detail]:
    yield from (Detail(minor) for minor in ("in full", "a line each", "titles"))
    yield from (Detail("titles", titles) for titles in (8, 6, 5, 4, 3, 2))
    yield from (Detail("titles", titles, True) for titles in (4, 3, 2, 1))
    yield from (Detail("titles", 1, True, full) for full in (8, 6, 5, 4, 3, 2, 1))
    yield from (Detail("titles", 1, True, 1, most) for most in (24, 16, 12, 8, 6, 4, 3, 2, 1))
    yield Detail("titles", 1, True, 0, 1)


def _some(items: Sequence[str], most: int | None) -> list[str]:
    shown = list(items[:most])
    return shown + [f"and {len(items) - len(shown)} more"] * (len(shown) < len(items))


def _titled(finding: Finding) -> str:
    is_placed = finding.place in finding.title
    return finding.title if is_placed else f"{finding.title} ({finding.place})"


def _finding(number: int, finding: Finding, width: int, detail: Detail) -> list[Text]:
    kind = "" if finding.is_major else f" [{finding.severity}]"
    survival = f" ({finding.survival.words})" if finding.survival and detail == Detail() else ""
    rows = {
        "Paper": finding.says,
        "In fact": finding.true,
        "Why": finding.why,
        "But": finding.caveat,
        "How sure": finding.how_sure,
        "Survives": finding.survives and finding.survives + survival,
        "Claims": ", ".join(finding.claims) if detail == Detail() else "",
    }
    if detail.full is not None and number > detail.full:
        rows = {label: rows[label] for label in ("In fact", "How sure")}
    title = paragraph(readable(_titled(finding)) + kind, width, f"{number}.", style="bold")
    if detail.run_on and not (rows.get("Why") or rows.get("But")):  # too long for one paragraph
        parts = " ".join(f"{label}: {text}" for label, text in rows.items() if text)
        lines = paragraph(readable(parts.replace("How sure: ", "")), width, indent=3)
        for line in lines:
            line.highlight_words([f"{label}:" for label in rows], "dim")
        return title + lines
    texts = ((f"   {label}", readable(text)) for label, text in rows.items())
    return title + labelled(texts, width, _INDENT)


def _minor(findings: list[Finding], width: int, detail: Detail) -> Iterator[Text]:
    for severity, group in groupby(findings, lambda finding: str(finding.severity)):
        titles = _some(list(map(_titled, group)), detail.titles)
        text = ("\n" if detail.minor == "a line each" else "; ").join(titles)
        yield from paragraph(readable(text), width, _MINOR[severity], _INDENT)


def _paper(paper: PaperReview, review: Review, width: int, detail: Detail) -> Iterator[Text]:
    yield from heading(paper.title, width)
    yield from labelled([("", readable(paper.summary))], width, 0)
    yield from paragraph(f"Claims: {paper.counts or 'none judged'}", width, style="dim")
    if not paper.findings:
        yield from paragraph(review.no_failure, width)
    spelt = [each for each in paper.findings if each.is_major or detail.minor == "in full"]
    for number, finding in enumerate(spelt[: detail.most], 1):
        yield from _finding(number, finding, width, detail)
    if left := len(spelt) - len(spelt[: detail.most]):
        yield Text(f"and {counted(left, 'more finding')}")
    yield from _minor(paper.findings[len(spelt) :], width, detail)
    stands = [f"{each.title} ({each.certainty.words})" for each in paper.successes]
    yield from labelled([("Stands", readable("\n".join(stands)))], width, _INDENT)


def constants(
    rows: Sequence[tuple[Entry, ValueRow]], width: int, title: str, *, brief: bool = False
) -> list[Text]:
    """A row for each value. With `brief`, one that has a name goes without its place."""
    cells = [
        [
            row.label if brief and row.name in claim.names else f"{claim.place}: {row.label}",
            f"{row.printed} (revised)" if row.original else str(row.printed),
            str(row.true),
            str(row.measured),
            claim.verdict_of(row),
        ]
        for claim, row in rows
    ]
    header = [title, "printed", "derived", "measured", "verdict"]
    return table([header, *([readable(cell) for cell in row] for row in cells)], width)


def notices(review: Review, width: int, detail: Detail) -> Iterator[Text]:
    for notice in review.notices:
        text = "\n".join(filter(None, [notice.text, *_some(notice.items, detail.most)]))
        yield from paragraph(text, width, f"{notice.heading}:", style="bold yellow")


def _lines(review: Review, width: int, detail: Detail) -> Iterator[Text]:
    yield from notices(review, width, detail)
    for paper in review.papers:
        yield from _paper(paper, review, width, detail)
    for paper in review.papers:
        if rows := paper.featured[: detail.most]:
            yield Text()
            yield from constants(rows, width, paper.name, brief=width < WIDTH)
        if left := len(paper.featured) - len(rows):
            yield Text(f"and {counted(left, 'more value')}")


def digest(review: Review, width: int, room: int | None) -> list[Text]:
    """In the most detail that fits in `room` lines; with None, in full."""
    for detail in _shorter():
        lines = list(dropwhile(lambda line: not line, _lines(review, width, detail)))
        if room is None or len(lines) <= room:
            break
    return lines
