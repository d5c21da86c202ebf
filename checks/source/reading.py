"""One meaning of a link: its sides with no name left, and what is known of its symbols."""

from dataclasses import dataclass, field

from checks.formulas.tree import Node, Unreadable
from checks.source.meaning import BOUND, Choices, Notes


@dataclass
class Reading:
    left: Node
    right: Node
    notes: Notes
    choices: Choices
    conditions: list[Node] = field(default_factory=list)  # the nearest first
    claimed: set[Node] = field(default_factory=set)  # those of them that are not supposed
    dropped: set[Node] = field(default_factory=set)  # those that contradict nearer ones
    binding: int = 0  # how many of them the link's own sentence states
    in_scope: int = 0  # how many of them are not from elsewhere in the paper
    limits: list[Node] = field(default_factory=list)  # such as k -> oo
    stated_limit: bool = False  # by the link's own sentence
    ranged: set[str] = field(default_factory=set)  # its sentence or theorem gives their range
    tied: set[str] = field(default_factory=set)  # by an equation that is not understood
    pinned: set[str] = field(default_factory=set)  # by such an equation in one symbol alone
    confined: set[str] = field(default_factory=set)  # to a range that is not understood
    fractions: set[str] = field(default_factory=set)
    is_chained: bool = False  # a later step of a chain, or a theorem: no equation to be solved
    is_step: bool = False  # a later step of a chain
    is_near_a_limit: bool = False  # its sentence speaks of one, or of an approximation
    is_general: bool = False  # it is cited as an identity
    minds_parity: bool = True  # the words "odd" or "even" are near
    equations: list[set[str]] = field(default_factory=list)  # the letters of short ones, anywhere

    _parts: dict[int, tuple[Node, list[Node]]] = field(default_factory=dict, init=False)

    def parts(self, side: Node) -> list[Node]:
        """Of a side, and of the recursions that it calls."""
        if id(side) not in self._parts:
            found, seen = list(side.walk()), set()
            for part in found:
                if part.kind == "rule" and part.text not in seen:
                    if part.text not in self.notes.rules:
                        raise Unreadable("a name is defined by itself")
                    seen.add(part.text)
                    found += self.notes.rules[part.text][1].walk()
            self._parts[id(side)] = side, found
        return self._parts[id(side)][1]

    def symbols_of(self, side: Node) -> set[str]:
        return {p.text for p in self.parts(side) if p.kind == "symbol" and BOUND not in p.text}

    def unknowns_of(self, side: Node) -> set[str]:
        found = {part.text for part in self.parts(side) if part.kind == "unknown"}
        return found | (self.symbols_of(side) & self.notes.opaque)

    @property
    def symbols(self) -> list[str]:
        return sorted(self.symbols_of(self.left) | self.symbols_of(self.right))

    def is_related(self, names: set[str]) -> bool:
        """Whether the paper has, anywhere, a short equation in these symbols alone."""
        written = {letter for symbol in names for letter in self.notes.letters[symbol]}
        return any(used <= written for used in self.equations)

    def has(self, *kinds: str) -> bool:
        return any(p.kind in kinds for side in (self.left, self.right) for p in self.parts(side))
