"""Reads conditions, and what is defined by them: cases and indicators."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from checks.formulas import vocabulary as words
from checks.formulas.tokens import closing, outermost, split
from checks.formulas.tree import ALWAYS, ONE, ZERO, Node, Unreadable, node
from checks.formulas.vocabulary import COMPARISONS

if TYPE_CHECKING:
    from checks.formulas.latex import Latex

_FILLERS = {rf"\text{{{word}}}" for word in ("if", "for", "when", "is", "an", "a")} | {".", "&"}
_OTHERWISE = {
    rf"\text{{{word}}}" for word in ("otherwise", "Otherwise", "else", "elsewhere", "o.w")
}
_MODULO_TWO = r"\\?[a-z]+(?:(?:\\equiv|=)([01])\\[pb]?mod2|\\b?mod2=([01]))"
_PARITIES = {r"\text{even}": "0", r"\text{odd}": "1"}


def _between(subject: list[str], interval: list[str]) -> list[str]:
    if not interval or interval[0] not in "[(" or len(ends := split(interval[1:-1], ",")) != 2:
        raise Unreadable("it has a condition that is not a comparison")
    low, high = (r"\le" if end in "[]" else "<" for end in (interval[0], interval[-1]))
    return [*ends[0], low, *subject, high, *ends[1]]


def is_bracket(texts: list[str], start: int) -> bool:
    """Whether braces hold an expression, and not a set."""
    end = closing(texts, start)
    inside = {text for _, text in outermost(texts[start + 1 : end])}
    is_set = inside & {",", ":", "|", ";", *words.RELATIONS} or texts[end + 1 : end + 2] == ["_"]
    return not is_set and bool(inside & {"+", "-", "/", r"\frac"})


def condition(reader: "Latex", texts: Sequence[str]) -> Node:
    """Such as `0 \\le k < n, k \\text{ odd}`."""
    parts = []
    for piece in split([t for t in texts if t not in _FILLERS], ",", r"\\", r"\text{and}"):
        if len(member := split(piece, r"\in")) == 2:
            piece = _between(*member)
        modular = re.fullmatch(_MODULO_TWO, "".join(piece).replace("{2}", "2"))
        if modular:
            piece = [piece[0], r"\text{odd}" if "1" in modular.groups() else r"\text{even}"]
        signs = [text for _, text in outermost(piece) if text in COMPARISONS]
        if parities := [text for text in piece if text in _PARITIES]:
            rest = [text for text in piece if text not in _PARITIES]
            subject = split(rest, *COMPARISONS)[0]
            parts.append(node("parity", reader.read(subject), text=_PARITIES[parities[0]]))
            piece = rest
        elif piece and not signs and piece[0] not in _OTHERWISE:
            raise Unreadable("it has a condition that is not a comparison")
        sides = [reader.read(side) for side in split(piece, *COMPARISONS)] if signs else []
        parts += [node("relation", *sides[i : i + 2], text=sign) for i, sign in enumerate(signs)]
    return node("all", *parts)


def indicator(reader: "Latex", texts: list[str]) -> Node:
    if texts[:1] == [r"\{"]:
        texts = texts[1:-1]
    if not (event := condition(reader, texts)).args:
        raise Unreadable("an indicator must have a condition")
    return node("cases", ONE, event, ZERO, ALWAYS)


def cases(reader: "Latex", _: str) -> Node:
    reader.place -= 1
    parts = []
    for row in filter(None, split(reader.bracketed(), r"\\")):
        value, *rest = split(row, "&", r"\quad", r"\text{if}", r"\text{for}")
        value = value[:-1] if value[-1:] in ([","], [";"]) else value
        when = [text for piece in rest for text in piece if text != ";"]
        if not when:
            raise Unreadable("a case must have a condition")
        parts += [reader.read(value), condition(reader, when)]
    return node("cases", *parts)
