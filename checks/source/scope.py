"""Which of a paper's definitions a name can mean at a given place, and how surely."""

from checks.source import wording
from checks.source.chains import Clause
from checks.source.conventions import INDICES
from checks.source.definitions import Definitions
from checks.source.heads import Definition, Head, Trust


def meanings(
    known: Definitions, use: Head, at: Clause, hidden: Clause | None
) -> list[tuple[Definition, Trust]]:
    """The likeliest first. `hidden` is a clause that is being judged, and so proves nothing."""
    if hints := [d for d in known.hints if d.head.letter == use.letter and d.fits(use)]:
        return [(hints[0], "sure")]
    fitting = [d for d in known.near(use.letter, at) if d.fits(use)]
    fitting = [d for d in fitting if d.kind != "special" or (d.clause is at and at is not hidden)]
    fitting = [d for d in fitting if d.clause is not hidden or d.kind in ("stated", "convention")]
    fitting = [d for d in fitting if d.kind != "restated" or not wording.is_required(d.clause)]
    if not fitting:
        return []
    trailing = wording.attached(at, known.clauses)
    ranked = sorted((_rank(d, at, trailing), n) for n, d in enumerate(fitting))
    found: dict[object, tuple[Definition, Trust]] = {}
    for (group, _), place in ranked:
        one = fitting[place]
        if (trust := _trust(one, group, fitting, not found)) is not None:
            found.setdefault((one.head, one.body), (one, trust))
    return list(found.values())


def _rank(found: Definition, at: Clause, trailing: list[Clause]) -> tuple[int, int]:
    """0: later in the sentence; 1: earlier and in scope; 2 and 3: elsewhere; 4: a guess."""
    own, distance = found.clause, abs(found.clause.index - at.index)
    if found.kind == "convention":
        return 4, distance
    if (
        own.index > at.index
        and own.sentence == at.sentence
        and (own in trailing or (found.kind == "stated" and wording.role(own) == "definition"))
    ):
        return 0, distance
    if own.index <= at.index and at.sees(own):
        return 1, distance
    return 2 + (own.index > at.index) + 3 * own.in_proof, distance


def _trust(one: Definition, group: int, rivals: list[Definition], first: bool) -> Trust | None:
    head = one.head
    if one.kind == "convention":  # only Gegenbauer's C with its parameter has one meaning
        return "sure" if first and head.above and head.letter == "C" else "doubtful"
    if group < 2:
        return "sure" if first else "doubtful" if head.args else "excuse"
    if one.kind == "case" or not any(map(one.is_variable, head.slots)):
        # Some value is set somewhere for most letters. Only a normalisation is likely to last.
        if not one.body or one.body.kind != "number":
            return "excuse"
        lasts = one.body.text == "1" and head.letter not in INDICES and group <= 4
        return "excuse" if lasts else None
    if group > 4:
        return "excuse"
    is_distinctive = head.args and (len(head.slots) > 1 or head.letter.startswith("d\\"))
    bodies = {d.body for d in rivals if d.kind == "stated" and len(d.head.args) == len(head.args)}
    is_only = len(bodies) == 1 and not wording.is_example(one.clause)
    first = first or all(len(d.head.args) != len(head.args) or d.body == one.body for d in rivals)
    return (
        "sure"
        if first
        and (is_distinctive or (is_only and head.below and (head.args or not one.clause.blocks)))
        else "doubtful"
    )
