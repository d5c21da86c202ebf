"""What a paper says of its symbols' ranges, in formulas and in words."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from checks.formulas.calculus import approach
from checks.formulas.latex import Latex, read_side
from checks.formulas.tokens import split
from checks.formulas.tree import (
    DOTS,
    INFINITY,
    ONE,
    ZERO,
    Node,
    Unreadable,
    is_letter,
    letters,
    node,
)
from checks.source import wording
from checks.source.chains import Clause

ORDERINGS = {"<", ">", r"\le", r"\ge", r"\ne"}
_MOST_TOKENS = 40  # a longer inequality is a result, not a range
_NEARBY = 40  # mentions of a letter that are looked at, on each side of a relation
_IS = r"\s*(?:(?:is|are|be|being|an?|any|positive|nonnegative|non-negative)\s+)*"
_ADJECTIVES = {
    r"non-? ?integers?|not (an )?integers?": lambda x: node("fraction", x),
    r"odd": lambda x: node("parity", x, text="1"),
    r"even(?! (if|when|though|for))": lambda x: node("parity", x, text="0"),
    r"(?<!non-)(?<!non)integers?": lambda x: node("whole", x),
    r"(?<!non-)negative|non-?positive": lambda x: _relation(x, "<", ZERO),
    r"(sufficiently |very )?large( enough)?": lambda x: node("limit", x, INFINITY),
    r"(sufficiently |very )?(small|tiny)( enough)?": lambda x: node("limit", x, ZERO),
}
_PATTERNS = [
    (
        re.compile(rf"{_IS}({words})\b"),
        re.compile(rf"\b({words})( integers?| values of)?\s*$"),
        make,
    )
    for words, make in _ADJECTIVES.items()
]


@dataclass(frozen=True)
class Fact:
    """`tree` is a `relation`, `parity`, `whole`, `fraction`, `real` or `limit`; or a `tie`: its
    names are constrained in a way that is not understood (with text, only to a range)."""

    clause: Clause
    tree: Node

    @cached_property
    def is_result(self) -> bool:
        """A long inequality that is claimed, and so no condition on what follows."""
        is_long = sum(len(side.texts) for side in self.clause.sides) > _MOST_TOKENS // 2
        return is_long and self.tree.kind == "relation" and wording.role(self.clause) == "claim"

    @cached_property
    def is_range(self) -> bool:
        """About one symbol alone, so that it may hold throughout the paper."""
        is_plain = any(part.kind == "name" for part in self.tree.args)
        uses = sum(part.kind == "name" for part in self.tree.walk())
        return (
            self.tree.kind in ("relation", "whole")
            and len(letters(self.tree)) == 1
            and (is_plain or uses == 1)
        )


def _relation(left: Node, sign: str, right: Node) -> Node:
    return node("relation", left, right, text=sign)


def _membership(subject: Node, sign: str, texts: list[str]) -> Iterator[Node]:
    whole = texts[0] in (r"\mathbb{N}", r"\mathbb{Z}") and texts[1:3] != ["^", "d"]
    if sign == r"\notin":
        yield node("fraction" if whole else "tie", subject)
    elif whole:
        yield node("whole", subject)
    elif texts[0] in "[(]" and texts[-1] in "])[" and len(ends := split(texts[1:-1], ",")) == 2:
        yield _relation(read_side(ends[0]), r"\le" if texts[0] == "[" else "<", subject)
        yield _relation(subject, r"\le" if texts[-1] == "]" else "<", read_side(ends[1]))
    elif texts[0] == "[" or (
        texts[0] == r"\{" and (r"\dots" in texts or texts[1:-1] == ["0", ",", "1"])
    ):
        items = [read_side(item) for item in split(texts[1:-1], ",")]
        yield from _counted(subject, items[0] if texts[0] != "[" else ONE, items[-1])
    elif texts[0] != r"\mathbb{R}":
        yield node("tie", subject, text="<" if texts[0].startswith(r"\mathbb{R") else "")
    elif "+" in texts or ">" in texts:
        yield _relation(ZERO, "<", subject)
    elif len(texts) == 1:
        yield node("real", subject)


def _counted(subject: Node, first: Node, last: Node) -> Iterator[Node]:
    yield node("whole", subject)
    yield _relation(first, r"\le", subject)
    if last != DOTS:
        yield _relation(subject, r"\le", last)


def enumeration(clause: Clause, clauses: Sequence[Clause]) -> list[Node]:
    """The values in `j = 1, 2, ..., n`, if the clause begins such a list."""
    items = [clause.sides[-1].tree]
    for later in clauses[clause.index + 1 : clause.index + 8]:
        if later.signs or later.sentence != clause.sentence or later.before.strip() != ";":
            break
        items.append(later.sides[0].tree)
    return [item for item in items if item] if len(items) > 1 else []


def _stated(clause: Clause, clauses: Sequence[Clause], first: Node | None) -> Iterator[Node]:
    trees = [first, *(side.tree for side in clause.sides[1:])]
    for place, token in enumerate(clause.signs):
        sign, left, right = token.text, trees[place], trees[place + 1]
        texts = clause.sides[place + 1].texts
        if left is None or not texts:
            continue
        if sign in (r"\in", r"\notin"):
            yield from _membership(left, sign, texts)
        elif sign == r"\to" and left.kind == "name":
            limit = approach(Latex([]), ["x", sign, *texts])
            yield limit._replace(args=(left, limit.args[1]))
        elif (
            sign in (r"\gg", r"\ll")
            and right
            and is_letter(larger := (right, left)[sign == r"\gg"])
        ):
            yield node("limit", larger, INFINITY)
            yield node("tie", left, right, text="<")
        elif (
            sign == "="
            and left.kind == "name"
            and not any(x.kind == "number" for x in left.args[1].args)
        ):
            if items := enumeration(clause, clauses):
                yield from _counted(left, items[0], items[-1])
        elif len(texts) + len(clause.sides[place].texts) > _MOST_TOKENS:
            if sign in ORDERINGS and "name" in (left.kind, right and right.kind):
                yield node("tie", left if left.kind == "name" else right or left, text="<")
        elif (
            sign in ORDERINGS
            and right
            and not (left.has("order", "dots") or right.has("order", "dots"))
        ):
            yield _relation(left, sign, right)
        elif sign != "=":
            yield node("tie", left, *filter(None, [right]), text="<")
        elif (
            left.kind not in ("call", "pochhammer", "function")
            and wording.role(clause) != "claim"
            and texts[-2:-1] != ["d"]
        ):
            yield node("tie", left, *filter(None, [right]))


def _facts(clause: Clause, clauses: Sequence[Clause]) -> Iterator[Node]:
    subject = clause.sides[0].tree
    with suppress(Unreadable):
        yield from _stated(clause, clauses, subject)
    if not subject or subject.kind != "name":
        return
    for after, before, make in _PATTERNS:
        if after.match(clause.after) or before.search(clause.before):
            yield make(subject)
    if not clause.signs:  # "a, b > 0" speaks of a too
        for later in clauses[clause.index + 1 : clause.index + 5]:
            if later.sentence != clause.sentence or later.before.strip() != ";":
                break
            if later.signs:
                with suppress(Unreadable):
                    yield from _stated(later, clauses, subject) if len(later.signs) == 1 else ()
                break


class Facts:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._by_letter: dict[str, list[Fact]] = defaultdict(list)
        self.all = [Fact(clause, tree) for clause in clauses for tree in _facts(clause, clauses)]
        for fact in self.all:
            for letter in letters(fact.tree):
                self._by_letter[letter].append(fact)

    def near(self, letter: str, clause: Clause) -> list[Fact]:
        facts = self._by_letter.get(letter, [])
        place = bisect(facts, clause.index, key=lambda fact: fact.clause.index)
        return [
            f for f in facts[max(0, place - _NEARBY) : place + _NEARBY] if f.clause is not clause
        ]
