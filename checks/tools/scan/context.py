"""Whether the context of a link could explain its failure."""

from checks.formulas.tree import letters
from checks.source import wording
from checks.source.conditions import ORDERINGS
from checks.source.heads import head_of
from checks.source.paper import Link, Paper
from checks.source.readings import Reading
from checks.tools.scan.outcome import Outcome

RICH = 14  # tokens. A shorter relation is within one slip of a true one by chance


def footprint(reading: Reading) -> list[set[str]]:
    return [
        reading.symbols_of(side) | reading.unknowns_of(side)
        for side in (reading.left, reading.right)
    ]


def why_not_asserted(paper: Paper, link: Link) -> str | None:
    clause, role = link.clause, wording.role(link.clause)
    if wording.is_doubted(clause):
        return "its sentence does not simply assert it"
    if not any(
        side.tree and letters(side.tree) - {"e", r"\pi"} for side in (link.left, link.right)
    ):
        return None  # no one supposes a fact about numbers
    is_first = link.place == 0 or link.sign in ORDERINGS
    if is_first and (role == "hypothesis" or (role != "claim" and link.sign in ORDERINGS)):
        return "it is a hypothesis, or an equation to be solved"
    if (
        link.sign in ORDERINGS
        and len(link.left.tokens + link.right.tokens) < RICH - 4
        and wording.qualifies(clause)
    ):
        return "it is a condition"
    return None


def is_bare(link: Link, reading: Reading) -> bool:
    """Whether a side is a symbol with no meaning of its own, to which the link may give one."""
    kinds, head = ("symbol", "unknown"), head_of(link.left.tree)
    if link.sign == "=" and head and not head.slots:
        return not any(d.clause is link.clause for d in reading.notes.used)
    return reading.left.kind in kinds or (reading.right.kind in kinds and not reading.notes.used)


def is_conclusive(paper: Paper, link: Link, reading: Reading, found: Outcome) -> bool:
    made = paper.definitions.made_by(link.clause, link.place)
    may_redefine = made is not None and made.kind == "restated"
    return found.conclusive and reading.notes.trust == "sure" and not may_redefine


def could_be_a_slip(link: Link, reading: Reading, found: Outcome) -> bool:
    """Whether a repair, if one is found, would be more than chance."""
    left, right = footprint(reading)
    is_rich = len(link.left.tokens + link.right.tokens) >= RICH and bool(reading.symbols)
    is_defined = any(d.head.slots for d in reading.notes.used)
    if left != right and not (
        is_defined or reading.has("sum", "prod", "integral", "derivative", "limit")
    ):
        return False
    return found.repairable and (is_rich or (is_defined and reading.notes.trust == "sure"))
