"""Reads named operators: functions, means, indicators and norms."""

from contextlib import suppress
from typing import TYPE_CHECKING

from checks.formulas import cases, ranges
from checks.formulas import vocabulary as words
from checks.formulas.tokens import OPENING, closing, outermost
from checks.formulas.tree import (
    NOTHING,
    Node,
    Unreadable,
    function,
    name,
    node,
    number,
)

if TYPE_CHECKING:
    from checks.formulas.latex import Latex

_RANDOM = words.EXPECTATIONS | words.PROBABILITIES | words.VARIANCES
_ALSO_LETTERS = {"E", "P", r"\mathbf{P}", r"\mathrm{P}"}
_OPERATORS = _RANDOM - _ALSO_LETTERS | words.commands("sup inf det dim nabla arg partial")
_INDICATORS = {r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}"}
_NAMED = _OPERATORS | _INDICATORS | words.FUNCTIONS
_MAY_INDICATE = {"I", r"\mathbf{I}", r"\delta", r"\chi"}


def comes_next(reader: "Latex") -> bool:
    return reader.peek() in _NAMED or _is_event(reader)


def _is_event(reader: "Latex") -> bool:
    """Whether a plain letter is used as an operator, as in E[X], P(X > t) and I(x > 0)."""
    text, after = reader.peek(), reader.peek(1)
    if text not in _ALSO_LETTERS and text not in _MAY_INDICATE:
        return False
    start = reader.place + 1 + (after == "_")
    if reader.peek(start - reader.place) not in OPENING:
        return False
    inside = {t for _, t in outermost(reader.texts[start + 1 : closing(reader.texts, start)])}
    return bool(inside & {*words.COMPARISONS, r"\sim"}) or (text, after) == ("E", "[")


def enclosed(reader: "Latex", start: int) -> Node:
    """A norm, an inner product, a set or a matrix."""
    is_norm = reader.peek() in (r"\lVert", r"\|")
    if reader.take(r"\overline"):
        reader.argument()
    elif reader.take(r"\|"):
        while reader.next() != r"\|":
            pass
    else:
        reader.bracketed()
    if not is_norm:
        return reader.opaque(start)
    bar = Node("token", r"\|")
    parts = [bar, *reader.opaque(start).args[1:-1], bar]
    below, above, _ = reader.scripts()
    if below not in ([], ["2"]):
        parts += [Node("token", text) for text in ("_", "{", *below, "}")]
    return (
        node("pow", node("opaque", *parts), reader.read(above)) if above else node("opaque", *parts)
    )


def operator(reader: "Latex", start: int) -> Node:
    text = reader.next()
    below, above, primes = reader.scripts()
    if text in words.FUNCTIONS and not primes and not (below and text != r"\log"):
        base, power = (reader.read(script) if script else None for script in (below, above))
        return reader.applied(text[1:], base, power)
    if text in words.FUNCTIONS and primes and not (below or above) and reader.peek() == "(":
        x = name("x", primes="'" * 9)  # no paper's own
        slope = node("derivative", x, number(len(primes)), function(text[1:], x))
        return node("at", x, reader.read(reader.bracketed()), NOTHING, slope)
    if text in ranges.EXTREMES and below and not above and reader.continues():
        return ranges.extreme(reader, text, below) or reader.opaque(start)
    operand, begins = list[str](), reader.place
    is_indicator = text in _INDICATORS or text in _MAY_INDICATE
    if reader.peek() in ("(", "[", r"\{") and not (text in _MAY_INDICATE and below):
        operand = reader.bracketed()
    elif not is_indicator and reader.continues():
        reader.product()
    if is_indicator and not above:
        with suppress(Unreadable):
            return cases.indicator(reader, operand or below)
    goes_on = reader.peek() == "^" or (reader.peek() == "(" == reader.texts[begins])
    if operand and text in words.EXPECTATIONS and goes_on:  # E(X - a)^2
        short, end, reader.place = reader.texts[start : reader.place], reader.place, begins
        reader.product()
        first = reader.read(["{", *short, "}", *reader.texts[end : reader.place]])
        return node("either", first, reader.opaque(start))
    return reader.opaque(start)
