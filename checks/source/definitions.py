"""Finds the definitions in a paper."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence

from checks.formulas.printing import latex
from checks.formulas.tree import ZERO, Node, name
from checks.source import wording
from checks.source.chains import Clause, Side
from checks.source.conditions import enumeration
from checks.source.conventions import (
    INDICES,
    measured_sphere,
)
from checks.source.heads import Definition, Head, head_of, shifted
from checks.source.spoken import GIVEN_BY, both_signs, implied, in_words

EQUALS = {"=", r"\coloneqq", r"\eqqcolon", r"\equiv"}
_GENERAL = ("stated", "restated", "convention")
_NEARBY = 60  # definitions of a letter that are looked at, on each side of a use


def differential(clause: Clause) -> Head | None:
    """The density that `d\\nu(t) = w(t) dt` defines."""
    match [side.texts for side in clause.sides]:
        case [["d", measure, "(", x, ")"], [*_, "d", y]] if x == y:
            return Head(f"d{measure}", "", (), (), (name(x),))
    return None


def _can_be_defined(head: Head, body: Node | None, announced: bool) -> bool:
    scripts = head.slots[: len(head.slots) - len(head.args)]
    if not all(x.kind in ("number", "label", "opaque", "name") or shifted(x) for x in scripts):
        return False
    if not all(x.kind in ("name", "opaque", "number") for x in head.args):
        return False
    if (body and body.has("order")) or len(set(head.args)) < len(head.args):
        return False
    if head.above and head.above[0].kind != "group" and not head.args:  # x^2 = ... defines nothing
        is_function = body is not None and body.has("iterate", "compose")
        repeats = body is not None and any(
            (h := head_of(part)) and h.letter == head.letter and h.above for part in body.walk()
        )
        if head.above[0] == ZERO:  # no one means a power by that
            return True
        return head.above[0].kind != "number" and (announced or is_function or repeats)
    return True


class Definitions:
    def __init__(self, clauses: Sequence[Clause], hinted: Sequence[Clause] = ()) -> None:
        self.clauses = clauses
        self.all: list[Definition] = []
        self.hints: list[Definition] = []
        self.called: set[str] = set()  # letters that are somewhere applied to a single symbol
        self.calls: dict[Node, list[tuple[Clause, tuple[Node, ...]]]] = defaultdict(list)
        self._by_letter: dict[str, list[Definition]] = defaultdict(list)
        self._by_link: dict[tuple[int, int], Definition] = {}
        for clause in hinted:
            if head := head_of(clause.sides[0].tree):
                source = "=".join(map(str, clause.sides))
                self.hints.append(Definition(clause, head, clause.sides[1].tree, "hint", source))
        for clause in clauses:
            for tree in filter(None, (side.tree for side in clause.sides)):
                for call in (p for p in tree.walk() if p.kind == "call" and len(p.args) == 2):
                    if call.args[1].kind in ("name", "number"):
                        self.called.add(call.args[0].text)
                        self.calls[call.args[0]].append((clause, call.args[1:]))
            for found in self._found(clause):
                self.all.append(found)
                self._by_letter[found.head.letter].append(found)
                self._by_link.setdefault((clause.index, found.link), found)

    def made_by(self, clause: Clause, link: int) -> Definition | None:
        return self._by_link.get((clause.index, link))

    def near(self, letter: str, clause: Clause) -> list[Definition]:
        known = self._by_letter.get(letter, [])
        place = bisect(known, clause.index, key=lambda found: found.clause.index)
        start = max(0, place - _NEARBY)
        return known[: min(start, _NEARBY)] + known[start : place + _NEARBY]

    def _found(self, clause: Clause) -> Iterator[Definition]:
        sides, signs = clause.sides, [sign.text for sign in clause.signs]
        if not signs:
            yield from in_words(clause, self.clauses)
        elif signs[0] in EQUALS:
            yield from implied(clause)
            if pair := list(both_signs(clause)):
                yield from pair
                return
        if signs == [r"\mapsto"] and clause.before.strip() == ":" and clause.index:
            head, variable = head_of(self.clauses[clause.index - 1].sides[0].tree), sides[0].tree
            if head and not head.args and variable and variable.kind == "name":
                head = head._replace(args=(variable,))
                source = f"{latex(head.tree)}={sides[1]}"
                yield Definition(clause, head, sides[1].tree, "stated", source)
        if measure := differential(clause):
            source = f"{sides[0]}={sides[1]}"
            yield Definition(clause, measure, Side(sides[1].tokens[:-2]).tree, "stated", source, 0)
            return
        if signs[:1] == ["="] and enumeration(clause, self.clauses):
            return
        for link, sign in enumerate(signs):
            if sign not in EQUALS:
                continue
            if link and not (sign != "=" or set(signs[:link]) <= EQUALS):
                continue
            left, right = sides[link : link + 2]
            forwards = sign != r"\eqqcolon" and self._defined(clause, link, left.tree, right.tree)
            if forwards and (link == 0 or forwards.kind != "restated"):
                yield forwards
            last = head_of(right.tree)
            is_new = (
                last
                and last.slots
                and not any(d.fits(last) for d in self.near(last.letter, clause))
            )
            if (
                sign == r"\eqqcolon"
                or (is_new and link == len(signs) - 1 and (link or not forwards))
            ) and (backwards := self._defined(clause, link, right.tree, left.tree)):
                yield backwards

    def _defined(
        self, clause: Clause, link: int, left: Node | None, body: Node | None
    ) -> Definition | None:
        role = wording.role(clause)
        announced = clause.signs[link].text != "=" or (role != "claim" and link == 0)
        if not (head := head_of(left)) or not _can_be_defined(head, body, announced):
            return None
        if measured_sphere(head.tree) or (
            head.letter == r"\pi" and not head.slots and not announced
        ):
            return None
        source = "=".join(map(str, clause.sides[link : link + 2]))
        found = Definition(clause, head, body, "stated", source, link)
        if not head.slots or (
            not head.args and role == "hypothesis" and not any(map(found.is_variable, head.slots))
        ):
            is_case = role in ("case", "hypothesis") and not re.search("assum|suppos", clause.lead)
            is_index = head.letter in INDICES and body is not None and body.kind == "number"
            is_case |= is_index and role == "claim"  # "above index p = 2" sets nothing
            found.kind = "case" if is_case and clause.signs[link].text == "=" else "stated"
            return found
        earlier = [d for d in self.near(head.letter, clause) if d.body and d.fits(head)]
        earlier = [d for d in earlier if d.kind in _GENERAL and d.head.slots]
        general = [d for d in earlier if any(map(d.is_variable, d.head.slots))]
        fixed = [
            x
            for x in head.slots
            if x.kind == "number" or (x.text in INDICES and not found.is_variable(x))
        ]
        narrower = any(
            not set(fixed) <= set(d.head.slots) or d.is_variable(x) for d in general for x in fixed
        )
        is_aside = head.primes and re.search(r"\b(with|where)\s*$", clause.before)
        if any(x.kind == "number" for x in head.args) or narrower:
            found.kind = "special"
        elif (
            (general or self._is_derivative(head, clause))
            and clause.signs[link].text == "="
            and (role != "definition" or link or GIVEN_BY.search(clause.before) or is_aside)
        ):
            found.kind = "restated"
        return found

    def _is_derivative(self, head: Head, clause: Clause) -> bool:
        plain = head._replace(primes="")
        if (dotted := re.fullmatch(r"\\dd?ot\{([a-z])\}", head.letter)) and head.args == (
            name("t"),
        ):
            head, plain = head._replace(primes="'"), plain._replace(letter=dotted[1])
        known = (d for d in self.near(plain.letter, clause) if d.body and d.head.args)
        return bool(head.primes) and len(head.args) == 1 and any(d.fits(plain) for d in known)
