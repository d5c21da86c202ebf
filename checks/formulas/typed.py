"""The dialect that users type: `2u`, `cos(3 theta)`, `|u|`, `2**-k`, `ntk(4, bias=true)`.

It has the grammar of LaTeX formulas, but a run of letters is one name, and `2^10` is 1024.
"""

import re
from collections.abc import Sequence
from typing import Self

from checks.formulas import vocabulary as words
from checks.formulas.grammar import Grammar
from checks.formulas.tokens import split
from checks.formulas.tree import Node, Unreadable, node, number

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_TOKEN = re.compile(rf"{_NUMBER}|\\[A-Za-z]+|\\.|[A-Za-z_]\w*|\*\*|\S", re.ASCII)
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_WORD = re.compile(r"\\(?:mathrm|operatorname|text)\{(\w+)\}")
_LOGARITHM = re.compile(r"\\log_(10|2)")
_SIGNS = {*"+-*/^(),=|{}[]!"} | words.commands(
    "frac sqrt binom cdot lvert rvert lfloor rfloor lceil rceil"
)
_IGNORED = words.SIZES | words.SPACES | {"$", r"\!"}
_BARS = {(r"\left", "|"): r"\lvert", (r"\right", "|"): r"\rvert"}


def _texts(source: str) -> list[str]:
    source = re.sub(r"_\{(\w+)\}", r"_\1", _WORD.sub(r" \1 ", source))
    source = _LOGARITHM.sub(r" log\1 ", source.replace(r"\{", "(").replace(r"\}", ")"))
    pieces = _TOKEN.findall(source)
    texts = []
    for before, piece in zip(["", *pieces], pieces, strict=False):
        text = (
            "^" if piece == "**" else _BARS.get((before, piece), words.SPELLINGS.get(piece, piece))
        )
        if text in words.LETTERS | words.FUNCTIONS:
            text = text[1:].removeprefix("var")
        if text == ".":
            raise Unreadable("attribute access is not allowed (write cos(x), not np.cos(x))")
        if text in _SIGNS or _NAME.fullmatch(text) or re.fullmatch(_NUMBER, text, re.ASCII):
            texts.append(text)
        elif text not in _IGNORED:
            raise Unreadable(f"{piece!r} is not allowed")
    return texts


def read_typed(source: str, values: set[str]) -> Node:
    """`values` are the names that stand for numbers, so that `u(1-u)` is a product."""
    if not (texts := _texts(source)):
        raise Unreadable("it is empty")
    return Typed(texts, values=values).whole()


class Typed(Grammar):
    def __init__(
        self, texts: Sequence[str], depth: int = 0, values: set[str] | None = None
    ) -> None:
        super().__init__(texts, depth)
        self.values = values or set()

    def inner(self, texts: Sequence[str]) -> Self:
        return type(self)(texts, self.depth + 1, self.values)

    def signed(self) -> Node:
        """A leading minus belongs to the first factor, as in Python."""
        return (
            super().signed() if self.place and self.texts[self.place - 1] != "|" else self.product()
        )

    def is_operator(self, text: str) -> bool:
        is_known = f"\\{text}" in words.FUNCTIONS or text in ("log2", "log10")
        return is_known and text not in self.values

    def argument(self) -> list[str]:
        if (text := self.peek()).isdigit() and len(text) > 1:  # \frac12
            self.texts[self.place : self.place + 1] = text[0], text[1:]
        return super().argument()

    def exponent(self) -> Node:
        return self.nested()

    def factor(self) -> Node:
        value = self.atom()
        if self.take("!"):
            value = self.factorial(value)
        if self.take("^"):
            is_bare = self.peek() not in ("(", "{")
            value = node("pow", value, self.exponent())
            is_constant = value.args[0].kind == "number" or value.args[0].text == "e"
            if is_bare and is_constant and _NAME.match(self.peek()) and self.peek(1) != "(":
                raise Unreadable("an exponent such as that of e^2u must be in brackets")
        if re.match(_NUMBER, self.peek()):
            raise Unreadable(f"{self.peek()} is not allowed there (write products with *)")
        return value

    def atom(self) -> Node:
        text = self.peek()
        if text == ",":
            raise Unreadable("it has a comma outside a call (write decimals with a point)")
        if re.match(_NUMBER, text):
            return number(self.next())
        if not _NAME.match(text):
            return super().atom()
        self.next()
        if self.peek() == "(" and text not in self.values:
            parts = split(self.bracketed(), ",")
            return node("call", *map(self._argument, parts if parts[-1] else parts[:-1]), text=text)
        if self.is_operator(text) and (self.peek() == "^" or self.continues()):  # \cos^2\theta
            return self.applied(text, None, self.read(self.argument()) if self.take("^") else None)
        return Node("symbol", text)

    def _argument(self, texts: list[str]) -> Node:
        if texts[1:2] == ["="]:
            return node("option", self.read(texts[2:]), text=texts[0])
        return self.read(texts)
