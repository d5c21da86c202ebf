"""A formula as a chain of sides and signs, with its place and the sentence around it."""

from dataclasses import dataclass
from functools import cached_property

from checks.formulas import vocabulary as words
from checks.formulas.calculus import approach
from checks.formulas.latex import Latex, read_side
from checks.formulas.tokens import Token, outermost, spelled
from checks.formulas.tree import Node, Unreadable


@dataclass(frozen=True)
class Side:
    tokens: tuple[Token, ...]

    @cached_property
    def texts(self) -> list[str]:
        return [token.text for token in self.tokens]

    @cached_property
    def reading(self) -> Node | str:
        """Its tree, or why it has none."""
        try:
            return read_side(self.texts)
        except Unreadable as error:
            return str(error)

    @property
    def tree(self) -> Node | None:
        return None if isinstance(self.reading, str) else self.reading

    @cached_property
    def indices(self) -> set[str]:
        """The letters that it uses as only a whole number can be."""
        parts = self.tree.walk() if self.tree else ()
        return {p.args[0].text for p in parts if p.kind == "sum" or p.text.startswith("factorial")}

    def __str__(self) -> str:
        return spelled(self.texts)


@dataclass(eq=False)
class Clause:
    """A chain `sides[0] signs[0] sides[1] ...`, or one side alone."""

    index: int
    sides: list[Side]
    signs: list[Token]
    section: int
    blocks: tuple[int, ...]  # the theorems and proofs around it, and the statement being proved
    in_proof: bool
    sentence: int
    lead: str  # its sentence so far, in lower case, with $ for each formula
    displayed: bool
    environment: str = ""  # the innermost theorem, proof or the like
    is_absurd: bool = False  # it may be a step towards a contradiction
    after: str = ""  # the words up to the next formula, or the end of the sentence
    limit: Node | None = None  # written under an arrow
    opening: str = ""  # the heading and first words of its section
    earlier: str = ""  # the words of its section that lead up to it, across sentences
    sequel: str = ""  # the first words of the next sentence

    @property
    def before(self) -> str:
        return self.lead.rpartition("$")[2]

    def sees(self, other: "Clause") -> bool:
        """Whether what `other` introduces is in scope here."""
        if other.blocks:
            return other.blocks[-1] in self.blocks
        return other.section == self.section


def chain(tokens: list[Token]) -> tuple[list[Side], list[Token], Node | None]:
    """The sides, the signs between them, and a limit that is written under a sign."""
    sides, signs, start, limit, bars = [], [], 0, None, 0
    texts = [token.text for token in tokens]
    for place, text in outermost(texts):
        bars += text == r"\|"
        if (
            text in words.RELATIONS
            and bars % 2 == 0
            and texts[place - 1 : place] not in (["^"], ["_"])
        ):
            sides.append(Side(tuple(tokens[start:place])))
            signs.append(tokens[place])
            start = place + 1
            if texts[start : start + 1] == ["_"]:
                reader, signs[-1] = Latex(texts[start:]), tokens[place].respelled(r"\perp")
                try:
                    script = reader.scripts()[0]
                    start += reader.place
                    limit, signs[-1] = approach(reader, script), tokens[place]
                except Unreadable:
                    pass  # a sign with a qualification of its own relates nothing that is known
    return [*sides, Side(tuple(tokens[start:]))], signs, limit
