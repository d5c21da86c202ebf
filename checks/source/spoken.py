"""Definitions that are given in words, with no equals sign."""

import re
from collections.abc import Iterator, Sequence

from checks.formulas.latex import read_latex
from checks.formulas.tree import EULER, ONE, Node, function, name, node
from checks.source.chains import Clause, Side
from checks.source.conventions import families, is_eulers_constant, is_of_a_family, named_function
from checks.source.heads import Definition, Head, head_of

GIVEN_BY = re.compile(r"(given by|defined (as|by)|equal to)\s*$")
_INTRODUCES = re.compile(r"\b(let|write|use)\s*$")
_STANDS_FOR = re.compile(r"\s*(be|for|(to )?denote|stand for)( the \w+)?\s*")
_AREA = re.compile(
    r"\s*(is|be|for|denotes?|the) (the )?(surface( area| measure)?|area|volume) of"
    r"( the( unit)? (hyper)?sphere( in| of)?)?\s*"
)
_SHORTEST = 5  # tokens, of a formula that a letter may stand for


def _area(clause: Clause, later: Clause) -> Node | None:
    """In "w_d is the area of the sphere S^{d-1}", or "... of the sphere in R^d"."""
    tree = later.sides[0].tree
    if not (_AREA.fullmatch(clause.after) and tree and tree.kind == "name" and tree.args[1].args):
        return None
    dimension = tree.args[1].args[0]
    if tree.text == r"\mathbb{R}" and "sphere" in clause.after:
        dimension = node("add", dimension, node("neg", ONE))
    elif "S" not in tree.text:
        return None
    return function("abs", name(r"\mathbb{S}", (), [dimension]))


def _by_a_formula(clause: Clause, head: Head, rest: list[Clause]) -> Iterator[Definition]:
    """As in "let c_d be $...$", or "let m_k denote the mean, given by $...$"."""
    for later in rest:
        side, is_next = later.sides[0], later.index == clause.index + 1
        source = f"{clause.sides[0]}={side}"
        if is_next and head.slots and (area := _area(clause, later)):
            yield Definition(clause, head, area, "convention", f"{clause.sides[0]}=|{side}|")
        elif not later.signs and _INTRODUCES.search(clause.before):
            is_named = (
                is_next and _STANDS_FOR.fullmatch(later.before) and not later.after.strip(" ,;")
            )
            is_given = head.slots and GIVEN_BY.search(later.before)
            if is_given or (is_named and len(side.tokens) >= _SHORTEST):
                yield Definition(clause, head, side.tree, "stated", source)


def _is_new(clause: Clause) -> bool:
    """As in "let a_n be the Taylor coefficients", which hides an earlier a_n."""
    is_known = re.search(r"above|before|defined|\(ref\)|polynomial|area|volume", clause.after)
    is_let = re.search(r"\blet\s*$", clause.before) and re.match(r"\s*be( \w+){2}", clause.after)
    return bool(is_let) and not is_known


def in_words(clause: Clause, clauses: Sequence[Clause]) -> Iterator[Definition]:
    """What a formula with no sign is said to be, as in "h_k is the Hermite polynomial"."""
    texts, head = clause.sides[0].texts, head_of(clause.sides[0].tree)
    if texts[:1] == [r"\{"] and texts[2:3] == ["_"]:
        head = Head(texts[1], "", (name("k"),), (), ())
    if texts[:1] == ["("] and texts[2:3] == ["_"] and texts[4:5] == [")"]:
        head = Head(texts[1], "", (name(texts[3]),), (), ())
    if not head:
        return
    if clause.blocks and len(head.below) == len(head.slots) == 1 and _is_new(clause):
        yield Definition(clause, head, None, "stated", str(clause.sides[0]))
    if (body := named_function(clause)) and not head.below + head.above:
        found = Head(head.letter, "", (), (), (name("x"),))
        yield Definition(clause, found, read_latex(body), "convention", f"{head.letter}(x)={body}")
    if is_eulers_constant(clause):
        yield Definition(clause, head, EULER, "stated", r"\gamma=0.5772\dots")
    rest = [
        c for c in clauses[clause.index + 1 : clause.index + 4] if c.sentence == clause.sentence
    ]
    yield from _by_a_formula(clause, head, rest)
    after = " ".join(c.after for c in (clause, *rest[:1]))  # "h_k is the $k$-th Hermite ..."
    yield from _of_families(clause, head, after)


def _of_families(clause: Clause, head: Head, after: str) -> Iterator[Definition]:
    for left, body in (
        families(head.letter, len(head.above), clause.before, after) if head.slots else ()
    ):
        pattern = head_of(read_latex(left))
        assert pattern
        found, source = pattern._replace(letter=head.letter), f"{head.letter}{left[1:]}={body}"
        yield Definition(clause, found, read_latex(body), "convention", source)


def implied(clause: Clause) -> Iterator[Definition]:
    """The first sequence of functions in a relation that classical polynomials are said to obey."""
    tree = clause.sides[0].tree
    heads = (head_of(part) for part in (tree.walk() if tree and is_of_a_family(clause) else ()))
    if head := next((h for h in heads if h and h.below and h.args), None):
        yield from _of_families(clause, head, "")


def both_signs(clause: Clause) -> Iterator[Definition]:
    """The two definitions in x_\\pm = a \\pm b."""
    if len(clause.sides) == 2 and r"\pm" in clause.sides[0].texts[2:4]:
        for signs in ({r"\pm": "+", r"\mp": "-"}, {r"\pm": "-", r"\mp": "+"}):
            left, right = (
                Side(tuple(t.respelled(signs.get(t.text, t.text)) for t in side.tokens))
                for side in clause.sides
            )
            if head := head_of(left.tree):
                yield Definition(clause, head, right.tree, "stated", f"{left}={right}", 0)
