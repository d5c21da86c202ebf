"""Reads the operators that run over a range: sums, products, maxima and minima."""

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from checks.formulas import vocabulary as words
from checks.formulas.cases import condition
from checks.formulas.tokens import split
from checks.formulas.tree import (
    ALWAYS,
    INFINITY,
    LOOSELY,
    NOTHING,
    ONE,
    ZERO,
    Node,
    Unreadable,
    letters,
    name,
    node,
    number,
)

if TYPE_CHECKING:
    from checks.formulas.latex import Latex

EXTREMES = {r"\max": "max", r"\sup": "max", r"\min": "min", r"\inf": "min"}
_BINDERS = {r"\sum", r"\prod", r"\int", r"\lim", *EXTREMES}
_FIRST_OF = {  # whether N has 0 is left to the reading
    r"\mathbb{Z}": node("neg", INFINITY),
    r"\mathbb{N}": NOTHING,
    **dict.fromkeys((r"\mathbb{N}_0", r"\mathbb{Z}_\ge0"), ZERO),
    **dict.fromkeys((r"\mathbb{N}^*", r"\mathbb{N}_+", r"\mathbb{N}^+", r"\mathbb{Z}_>0"), ONE),
}


def _listed(reader: "Latex", index: Node, items: list[list[str]]) -> list[Node]:
    """k = 1, 3, 5, ... or k = 0, ..., n or s = -1, 1."""
    gap = items.index([r"\dots"]) if [r"\dots"] in items else len(items)
    shown, rest = [*map(reader.read, items[:gap])], items[gap + 1 :]
    if gap == len(items) and len(shown) == 2:
        outside = node("relation", index, ZERO, text=r"\ne")
        if shown in ([ZERO, ONE], [node("neg", ONE), ONE]):
            return [index, *shown, node("all", outside) if ZERO not in shown else ALWAYS]
    elif shown and gap < len(items) and len(rest) < 2:
        last = reader.read(rest[0]) if rest else INFINITY
        if len(shown) == 1:
            return [index, shown[0], last, ALWAYS]
        values = [int(x.text) for x in shown if x.kind == "number" and x.text.isdigit()]
        if len(values) == len(shown):
            steps = {after - before for before, after in pairwise(values)}
            parity = node("all", node("parity", index, text=str(values[0] % 2)))
            if steps in ({1}, {2}):
                return [index, number(values[0]), last, parity if steps == {2} else ALWAYS]
    raise Unreadable("its range is not understood")


def _range(reader: "Latex", below: list[str], above: list[str]) -> list[Node]:
    """The index, its first and last values, and what else it must meet."""
    last = reader.read(above) if above else NOTHING
    if below and words.is_name(below[0]):
        primes = "'" * (below[1:2] == ["'"])
        index, rest = name(below[0], primes=primes), below[1 + len(primes) :]
        sign, rest = rest[:1], rest[1:]
        if not sign:
            return [index, NOTHING, last, ALWAYS]
        if sign == [r"\in"] and rest[:1] == ["["] and "," not in rest:
            return [index, ONE, reader.read(rest[1:-1]), ALWAYS]
        if sign == [r"\in"] and (word := "".join(t for t in rest if t not in "{}")) in _FIRST_OF:
            return [index, _FIRST_OF[word], INFINITY, ALWAYS]
        rest = rest[1:-1] if sign == [r"\in"] and rest[:1] == [r"\{"] else rest
        rest = ["-", "1", ",", "1"] if rest == [r"\pm", "1"] else rest
        is_list = r"\dots" in rest or ("," in rest and not any(map(words.is_name, rest)))
        if sign in (["="], [r"\in"]) and is_list and not any(map(words.is_prose, rest)):
            found = _listed(reader, index, split(rest, ","))
            return [*found[:2], last, found[3]] if above else found
    parts, first = list(condition(reader, below).args), NOTHING
    if not parts:
        raise Unreadable("a sum must have an index")
    index = parts[0].args[0]
    if parts[0].text in ("<", r"\le") and len(parts) > 1 and parts[1].args[0] == parts[0].args[1]:
        index = parts[0].args[1]
        first = parts[0].args[0]
        last = parts[1].args[-1]
    elif parts[0].text in ("=", ">", r"\ge"):
        first = parts[0].args[1]
        last = INFINITY if last == NOTHING and parts[0].text != "=" else last
        parts = parts[parts[0].text == "=" :]
    elif parts[0].kind != "parity":
        raise Unreadable("its range is not stated")
    if (
        index.kind != "name"
        or index.args[0].args
        or index.args[1].args
        or any(part.text == "=" for part in parts)
    ):
        raise Unreadable("a sum must have one index")
    return [index, first, last, node("all", *parts)]


def _operand(reader: "Latex", index: list[str]) -> Node:
    """With the terms after it that have its index, as in a sum of a_i + b_i with no brackets."""
    terms = [reader.product()]
    while reader.peek() in ("+", "-") and index:
        place, texts = reader.place, list(reader.texts)
        term = reader.signed()
        if index[0] not in letters(term) or _BINDERS & {*reader.texts[place : reader.place]}:
            reader.place, reader.texts = place, texts
            break
        terms.append(term)
    return terms[0] if len(terms) == 1 else node("add", *terms)


def sum_or_product(reader: "Latex", command: str) -> Node | None:
    is_first = reader.place == 1  # nothing multiplies it
    below, above, _ = reader.scripts()
    is_plain = below[1:2] == ["="] and below[0] not in above and command == r"\sum"
    term = _operand(reader, below[:1] if is_plain else [])
    ranges = [(below, above)]
    match below:
        case [i, ",", j, "=", *first]:
            ranges = [([j, "=", *first], above), ([i, "=", *first], above)]
        case ["1", r"\le", i, "<", j, r"\le", *last]:
            ranges = [([i, "=", "1"], [j, "-", "1"]), ([j, "=", "2"], last)]

    def over(value: Node) -> Node:
        for ends in ranges:
            value = node(command[1:], *_range(reader, *ends), value)
        return value

    try:
        if (
            is_plain
            and is_first
            and re.fullmatch(r"[-+]\d+", "".join(reader.texts[reader.place :]))
        ):
            tail = reader.signed()  # it may be meant to be inside
            outside, inside = node("add", over(term), tail), over(node("add", term, tail))
            return node("either", outside, inside, text=LOOSELY)
        return over(term)
    except Unreadable:
        return None


def extreme(reader: "Latex", command: str, below: list[str]) -> Node | None:
    """A largest or least value over an interval: the variable, the ends and the operand."""
    names = [text for text in below if words.is_name(text)]
    variable = below[:1] if below[:1] == names[:1] else names[:1]
    operand = _operand(reader, variable)
    ends = {"<": INFINITY, ">": node("neg", INFINITY)}
    try:
        within = ALWAYS if below[1:] == [r"\in", r"\mathbb{R}"] else condition(reader, below)
    except Unreadable:
        return None
    for part in within.args:
        side = {r"\le": "<", r"\ge": ">"}.get(part.text, part.text)
        if side not in ends or not variable or name(variable[0]) not in part.args:
            return None
        is_first = part.args[0] == name(variable[0])
        ends[side if is_first else "<>"[side == "<"]] = part.args[is_first]
    if not variable or variable[0] not in letters(operand) or operand.has("opaque"):
        return None
    operand = node("cases", operand, within)
    return node("extreme", name(variable[0]), ends[">"], ends["<"], operand, text=EXTREMES[command])
