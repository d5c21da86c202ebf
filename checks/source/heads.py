"""A definition, and the pattern of scripts and arguments that its name takes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from checks.formulas.tree import Node, is_letter, letters, name, node, ungrouped
from checks.source.chains import Clause
from checks.source.conventions import INDICES

Trust = Literal["sure", "doubtful", "excuse"]  # an excuse can save a relation, but not refute it


class Head(NamedTuple):
    """A name with what is attached to it: \\kappa_1^{(l)}(u)."""

    letter: str
    primes: str
    below: tuple[Node, ...]
    above: tuple[Node, ...]
    args: tuple[Node, ...]

    @property
    def slots(self) -> tuple[Node, ...]:
        return (*self.below, *map(ungrouped, self.above), *self.args)

    @property
    def name(self) -> Node:
        return name(self.letter, self.below, self.above, self.primes)

    @property
    def tree(self) -> Node:
        return node("call", self.name, *self.args) if self.args else self.name


def head_of(tree: Node | None) -> Head | None:
    if tree and tree.kind == "order" and tree.text == "Theta" and is_letter(tree.args[0]):
        return Head(r"\Theta", "", (), (), tree.args)  # the usual name of a tangent kernel
    named, args = (tree.args[0], tree.args[1:]) if tree and tree.kind == "call" else (tree, ())
    if not named or named.kind != "name":
        return None
    below, above = named.args
    return Head(named.text, above.text, below.args, above.args, args)


def shifted(slot: Node) -> tuple[Node, Node] | None:
    """The letter and the number in `l + 1`."""
    if slot.kind == "add" and len(slot.args) == 2 and is_letter(slot.args[0]):
        return None if letters(slot.args[1]) else (slot.args[0], slot.args[1])
    return None


@dataclass(eq=False)
class Definition:
    """`kind`: a `restated` one follows another with no word that announces it; a `special` one
    gives a particular value; a `case` is a condition, as in "for l = 2"."""

    clause: Clause
    head: Head
    body: Node | None  # None if it cannot be read
    kind: Literal["stated", "restated", "special", "case", "convention", "hint"]
    source: str
    link: int = -1  # of its clause, if it is one

    @cached_property
    def letters(self) -> set[str]:
        return letters(self.body) if self.body else set()

    def is_variable(self, slot: Node) -> bool:
        """A letter in a script that the body never uses is a label, as g is in E_g."""
        if slot in self.head.args:
            is_particular = self.body and not is_letter(slot) and slot.text not in self.letters
            return slot.kind == "opaque" or (slot.kind == "name" and not is_particular)
        letter = (shifted(slot) or [slot])[0]
        return is_letter(letter) and (not self.body or letter.text in self.letters)

    def fits(self, use: Head) -> bool:
        own = self.head
        extra = use.below[len(own.below) :]  # P_k may be written P_{k,d} to show what it depends on
        if extra and not (
            own.below and all(is_letter(x) and x.text in self.letters for x in extra)
        ):
            return False
        if own.primes != use.primes or len(own.above) != len(use.above):
            return False
        if len(own.below) > len(use.below) or (own.args and len(own.args) != len(use.args)):
            return False
        if [x.kind == "group" for x in own.above] != [x.kind == "group" for x in use.above]:
            return False
        scripts = zip(own.below + own.above, use.below[: len(own.below)] + use.above, strict=True)
        return all(self._fits(ungrouped(a), ungrouped(b)) for a, b in scripts) and all(
            self.is_variable(a) or a == b for a, b in zip(own.args, use.args, strict=False)
        )

    def _fits(self, slot: Node, given: Node) -> bool:
        if not self.is_variable(slot) or given.kind in ("label", "opaque"):
            return slot == given
        if self.kind == "convention":
            return True
        (letter,) = letters(slot)
        others = letters(given) - INDICES - {letter.upper()}  # R is often the last value of r
        return letter in letters(given) or (letter in INDICES and not others)
