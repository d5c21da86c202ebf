"""A paper that has been read: its clauses, definitions, facts and the links of its chains."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from checks.formulas.tokens import spelled
from checks.formulas.tree import Node, is_letter, letters
from checks.source import scope, wording
from checks.source.chains import Clause, Side
from checks.source.conditions import ORDERINGS, Fact, Facts, enumeration
from checks.source.definitions import EQUALS, Definitions
from checks.source.document import clauses
from checks.source.files import open_paper
from checks.source.heads import Definition, Head, Trust, head_of
from checks.source.laws import Laws
from checks.source.macros import Expander

ASYMPTOTIC = {r"\sim", r"\asymp", r"\lesssim", r"\gtrsim", r"\propto", r"\to"}
APPROXIMATE = {r"\approx", r"\simeq"}
_JUDGED = EQUALS | (ORDERINGS - {r"\ne"}) | ASYMPTOTIC | APPROXIMATE
_SHORT = 20  # tokens
_LATELY = 30  # clauses
_LAWS = (r"\mathcal{", r"\mathbb{", r"\mathrm{")


@dataclass(frozen=True)
class Link:
    """Two sides of a chain, and the sign between them."""

    clause: Clause
    place: int
    left: Side
    sign: str
    right: Side

    def __str__(self) -> str:
        return spelled([*self.left.texts, f" {self.sign} ", *self.right.texts])

    @property
    def location(self) -> tuple[str, int, int]:
        sign = self.clause.signs[self.place]
        tokens = (*self.left.tokens, sign, *self.right.tokens)
        lines = [token.line for token in tokens if token.file == sign.file]
        return sign.file, min(lines), max(lines)


def _short_equation(clause: Clause) -> frozenset[str]:
    """The letters of an equation such as p + q = 1, which may bind them throughout."""
    trees = [side.tree for side in clause.sides if side.tree and len(side.tokens) < _SHORT]
    if len(trees) != 2 or [sign.text for sign in clause.signs] != ["="] or head_of(trees[0]):
        return frozenset()
    return frozenset(letters(trees[0]) | letters(trees[1])) - {"e", r"\pi"}


def _redefines(clause: Clause) -> bool:
    """As in "we define erf(x) = ...", which may differ from the usual function."""
    left = clause.sides[0].tree
    is_plain = left and left.kind == "function" and all(map(is_letter, left.args))
    is_special = is_plain and clause.sides[0].texts[0] in (r"\erf", r"\erfc", r"\sign", r"\log")
    return bool(is_special and clause.signs and re.search(r"\bdefine\s*$", clause.before))


class Paper:
    def __init__(self, found: Sequence[Clause], hinted: Sequence[Clause] = ()) -> None:
        self.clauses, self.main = found, ""
        self.warnings: list[str] = []
        self.settled: dict[object, int] = {}  # choices of reading that a hint has made
        defining = [
            c
            for c in hinted
            if c.signs and c.signs[0].text in EQUALS and not enumeration(c, hinted)
        ]
        self.definitions = Definitions(found, defining)
        self.facts, self.hinted_facts = Facts(found), Facts(hinted)
        self.laws = Laws(found)
        self.varying = {
            c.sides[0].texts[0] for c in found if c.sides[0].texts and wording.varies(c, found)
        }
        self.redefined = {c.sides[0].texts[0] for c in found if _redefines(c)}
        self.short_equations = [set(x) for x in set(filter(None, map(_short_equation, found)))]
        self._meanings: dict[object, list[tuple[Definition, Trust]]] = {}
        self._mentions: dict[str, bool] = {}
        self._guards: dict[Definition, list[Node]] = {}

    def mentions(self, pattern: str) -> bool:
        """Whether the words around any formula match. A field's notation goes with its words."""
        if pattern not in self._mentions:
            search = re.compile(rf"\b({pattern})\b").search
            self._mentions[pattern] = any(search(c.before + c.after) for c in self.clauses)
        return self._mentions[pattern]

    def meanings(self, use: Head, at: Clause, hidden: Clause) -> list[tuple[Definition, Trust]]:
        if (key := (use, at.index, hidden.index)) not in self._meanings:
            if len(self._meanings) > 10_000:
                self._meanings.clear()
            self._meanings[key] = scope.meanings(self.definitions, use, at, hidden)
        return self._meanings[key]

    def arguments(self, use: Head, at: Clause) -> list[tuple[Node, ...]]:
        """Those that a name was given earlier in the same theorem or proof."""
        calls = self.definitions.calls.get(use.name, [])
        place = bisect(calls, at.index, key=lambda call: call[0].index)
        seen = (
            args
            for clause, args in calls[max(0, place - 20) : place]
            if clause.blocks and at.sees(clause)
        )
        return list(dict.fromkeys(seen))[:2]

    def is_past(self, found: Definition, at: Clause) -> bool:
        """Whether a value that was set, as in "for l = 2", has since given way to a range."""
        if found.kind == "case" and found.clause.sentence != at.sentence:
            return True
        if (
            found.head.slots
            or not found.body
            or found.kind == "hint"
            or found.clause.index > at.index
        ):
            return False
        later = (f for f in self.facts.near(found.head.letter, at) if f.is_range)
        return not letters(found.body) and any(
            found.clause.index < f.clause.index < at.index for f in later
        )

    def in_sentence(self, letter: str, clause: Clause) -> list[Fact]:
        """The facts that its own sentence attaches to a clause, the nearest first."""
        trailing = wording.attached(clause, self.clauses)
        near = [f for f in self.facts.near(letter, clause) if f.clause.sentence == clause.sentence]
        earlier = [fact for fact in near if fact.clause.index < clause.index]
        return [fact for fact in near if fact.clause in trailing] + earlier[::-1]

    def counts(self, letter: str, at: Clause) -> bool:
        """Whether a letter was lately an index of summation, or had its factorial taken."""
        recent = (c for c in self.clauses[max(0, at.index - _LATELY) : at.index] if at.sees(c))
        return any(letter in side.indices for clause in recent for side in clause.sides)

    def guards(self, found: Definition) -> list[Node]:
        """The parity to which its sentence confines a definition."""
        if found not in self._guards:
            slots = [x for x in found.head.slots if found.is_variable(x) and x.kind == "name"]
            facts = [self.in_sentence(x.text, found.clause) for x in slots if found.kind != "hint"]
            parities = ([f.tree for f in own if f.tree.kind == "parity"] for own in facts)
            self._guards[found] = [trees[0] for trees in parities if trees]
        return self._guards[found]

    def links(self) -> Iterator[Link]:
        """Every link but those that define a name, give a range or name a distribution."""
        for clause in self.clauses:
            for place, sign in enumerate(clause.signs):
                left, right = clause.sides[place : place + 2]
                if sign.text == r"\in" and right.tree and right.tree.kind == "order":
                    yield Link(clause, place, left, "=", right)
                if sign.text not in _JUDGED or not left.tokens or not right.tokens:
                    continue
                made = self.definitions.made_by(clause, place)
                if made and made.kind in ("stated", "case"):
                    continue
                if sign.text == "=" and len(left.tokens) == 1 and enumeration(clause, self.clauses):
                    continue
                is_short = (
                    min(len(left.tokens), len(right.tokens)) == 1
                    and len(left.tokens + right.tokens) < 5
                )
                if (
                    sign.text in ORDERINGS | {r"\to"}
                    and is_short
                    and letters(left.tree or right.tree or Node(""))
                    | letters(right.tree or Node(""))
                ):
                    continue
                if (
                    sign.text in (r"\sim", r"\to")
                    and right.texts[0].startswith(_LAWS)
                    and "{O}" not in right.texts[0]
                ):
                    continue
                yield Link(clause, place, left, "=" if sign.text in EQUALS else sign.text, right)


def read_paper(path: Path, hinted: Sequence[Clause] = ()) -> Paper:
    files = open_paper(path)
    expander = Expander(files)
    paper = Paper(clauses(expander.paper(), files.is_latex), hinted)
    paper.main, paper.warnings = files.main, list(dict.fromkeys(expander.warnings))
    if not paper.clauses:
        paper.warnings.append(f"{files.main}: no formula was found, such as one between dollars")
    return paper
