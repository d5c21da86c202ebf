"""Reads one side of a relation, as papers write it.

>>> read_latex(r"\\frac{12}{\\pi^4}").kind
'div'
"""

import re
from collections.abc import Sequence

from checks.formulas import binders, calculus, cases, operators
from checks.formulas import vocabulary as words
from checks.formulas.grammar import Grammar
from checks.formulas.tokens import closing, outermost, split
from checks.formulas.tree import (
    LOOSELY,
    Node,
    Unreadable,
    function,
    is_letter,
    name,
    node,
    number,
    product,
)
from checks.formulas.typography import plain_texts

MAX_TOKENS = 2_000
_ORDERS = {"O": "O", r"\mathcal{O}": "O", "o": "o", r"\Theta": "Theta", r"\Omega": "Omega"} | {
    rf"\tilde{{{letter}}}": "soft" for letter in ("O", r"\mathcal{O}", r"\Theta", r"\Omega")
}
_MARKS = {"*", "+", "-"} | words.commands("star dagger infty perp circ sharp flat")
_LATTICE = {r"\vee": "max", r"\wedge": "min"}
_TRANSPOSES = ([r"\top"], ["T"], [r"\mathbf{T}"])


def read_latex(latex: str) -> Node:
    return read_side(plain_texts(latex))


def read_side(texts: Sequence[str]) -> Node:
    if len(texts) > MAX_TOKENS:
        raise Unreadable(f"it has more than {MAX_TOKENS:,} tokens, the limit")
    try:
        return Latex(texts).whole()
    except RecursionError:
        raise Unreadable("it is nested too deeply") from None


class Latex(Grammar):
    has_degrees = True
    operands = 0  # of derivatives that are being read: a bar after one evaluates the derivative

    def whole(self) -> Node:
        signs = {text for _, text in outermost(self.texts)} if _LATTICE.keys() & self.texts else {}
        if len(found := _LATTICE.keys() & signs) == 1 and not {"+", "-"}.intersection(signs):
            (sign,) = found
            return function(_LATTICE[sign], *map(self.read, split(self.texts, sign)))
        return super().whole()

    def opaque(self, start: int) -> Node:
        texts = self.texts[start : self.place]
        return node("opaque", *(name(t) if words.is_name(t) else Node("token", t) for t in texts))

    def scripts(self) -> tuple[list[str], list[str], str]:
        """The subscript, the superscript and the primes that come next."""
        found: dict[str, list[str]] = {}
        primes = ""
        while (sign := self.peek()) in ("_", "^", "'") and sign not in found:
            self.next()
            script = [r"\prime"] if sign == "'" else self.argument()
            if set(script) == {r"\prime"}:
                primes += "'" * len(script)
            else:
                found[sign] = script
        return found.get("_", []), found.get("^", []), primes

    def continues(self) -> bool:
        return super().continues() and (self.peek(), self.peek(1)) != ("|", "_")

    def finished(self, factors: list[Node]) -> Node:
        if (self.peek(), self.peek(1)) == ("|", "_") and not (self.open_bars or self.operands):
            self.next()
            return calculus.evaluated(self, product(factors), *self.scripts()[:2])
        if self.peek() == r"\circ":
            chain = [product(factors)]
            while self.take(r"\circ"):
                chain.append(self.nested())
            return node("compose", *chain)
        return product(factors)

    def factor(self) -> Node:
        start, value = self.place, self.atom()
        while True:
            if self.take("!"):
                value = self.factorial(value)
            elif self.peek() in ("_", "^", "'"):
                value = self.scripted(value, start)
            elif value.kind == "transposed":
                if self.continues():  # an inner product
                    self.nested()
                return self.opaque(start)
            elif value.kind == "operator":
                self.operands += 1
                operand = self.product()
                self.operands -= 1
                return node("derivative", *value.args, operand, text=value.text)
            elif value.kind == "iterate" and self.peek() == "(":
                value = node("call", value, *self.listed(self.bracketed()))
            else:
                return value

    def scripted(self, value: Node, start: int) -> Node:
        below, above, primes = self.scripts()
        if above in _TRANSPOSES:
            return node("transposed")
        if value.kind == "group" and below and above and self.texts[start] == "[":
            return calculus.evaluated(self, value, below, above)
        if value.kind == "group" and below == ["+"]:
            value, below = function("relu", value), []
        if value.kind == "call" and below == ["+"] and len(value.args) == 2:  # x (x - a)_+
            part = function("relu", value.args[1])
            return node(
                "mul", value.args[0], node("pow", part, self.read(above)) if above else part
            )
        if (
            value.kind == "group"
            and below
            and self.texts[start] == "("
            and not primes
            and len(indices := self.indices(below)) == 1
        ):
            value, below = node("pochhammer", value, *indices), []
        if primes and not (below or above) and value.kind == "group":
            return node("primed", value, self.opaque(start), text=primes)
        if below or primes or (above and (above[0] in _MARKS - {"-", "+"} or above == ["+"])):
            return self.opaque(start)
        if not above:
            return value
        exponent = self.read(above)
        if value.kind == "operator":
            return node("operator", value.args[0], exponent, text=value.text)
        if value.kind == "call":  # in t(1-t)^2 the power may belong to the bracket alone
            return node("raised", value, exponent)
        return node("pow", value, exponent)

    def atom(self) -> Node:
        start, text = self.place, self.peek()
        if text.isdigit() or (text == "." and self.peek(1).isdigit()):
            return self.number()
        if hypergeometric := binders.hypergeometric(self):
            return hypergeometric
        if operator := calculus.derivative(self) or calculus.coefficient(self):
            return operator
        if text == "{" and self.peek(2) == "}" and words.is_name(self.peek(1)):
            self.texts[start : start + 3] = [text := self.peek(1)]
        if text in binders.READERS:
            self.next()
            return binders.READERS[text](self, text) or self.opaque(start)
        if operators.comes_next(self):
            return operators.operator(self, start)
        if words.is_name(text):
            return self.named()
        if text == r"\{" and cases.is_bracket(self.texts, start):
            return node("group", self.read(self.bracketed()))
        if text in (r"\lVert", r"\|", r"\langle", r"\{", r"\overline") or "matrix}" in text:
            return operators.enclosed(self, start)
        return super().atom()

    def number(self) -> Node:
        digits = self.next()
        while self.peek().isdigit() or (self.peek() == "." and self.peek(1).isdigit()):
            digits += self.next()
        if digits.count(".") > 1 or not digits.isascii() or len(digits) > 100:
            raise Unreadable(f"{digits[:20]} is not a number")
        if self.peek() == r"\frac" and re.match(
            r"\\frac\{?\d\}?\{?\d\}?$", "".join(self.texts[self.place :])
        ):  # 2 1/2
            parts = number(digits), self.atom()
            return node("either", node("mul", *parts), node("add", *parts))
        rest = "".join(self.texts[self.place : self.place + 6])
        if re.fullmatch(r"e-?\d+", rest) and len(digits) < 5:
            raise Unreadable("it may be a number as programs write them")
        if re.match(r"[a-z]!(?!!)", rest):  # 2k! for (2k)!
            parts = number(digits), name(self.next())
            self.next()
            strict = node("mul", parts[0], function("factorial", parts[1]))
            return node("either", strict, function("factorial", node("mul", *parts)), text=LOOSELY)
        return number(digits)

    def indices(self, texts: list[str]) -> list[Node]:
        found: list[Node] = []
        for part in split(texts, ",", ";") if texts else []:
            if len(part) == 2 and all(map(words.is_name, part)):  # K_{ij}
                found += map(name, part)
            elif len(part) > 2 and all(len(text) == 1 and text.isalpha() for text in part):
                found.append(Node("label", "".join(part)))
            else:
                found.append(self.index(part))
        return found

    def index(self, texts: list[str]) -> Node:
        try:
            value = self.read(texts)
        except Unreadable:
            return self.inner(texts).swallowed()
        is_word = is_letter(value) and value.text.startswith(r"\mathrm")
        return Node("label", value.text[8:-1]) if is_word else value

    def swallowed(self) -> Node:
        self.place = len(self.texts)
        return self.opaque(0)

    def named(self) -> Node:
        letter = self.next()
        if letter in _ORDERS and self.peek() == "_" and letter not in (r"\Theta", r"\Omega"):
            is_limit = self.scripts()[0] in [[x] for x in "dklmnLN"] and letter == "o"
            # Otherwise its constant depends on something, or it holds in probability.
            letter = letter if is_limit else r"\tilde{O}"
        if letter in _ORDERS and self.peek() in ("(", "["):
            inside = self.bracketed()
            if len(split(inside, ",")) == 1:
                return node("order", self.read(inside), text=_ORDERS[letter])
            return node("call", name(letter), *self.listed(inside))
        below, above, primes = self.scripts()
        if above in _TRANSPOSES:
            return node("transposed")
        if above[:1] == [r"\circ"] and above[1:] and self.peek() == "(":
            return node("iterate", name(letter, self.indices(below)), self.read(above[1:]))
        if len(above) == 1 and (above[0] in _MARKS or above[0].startswith(r"\mathrm")):
            letter, above = f"{letter}^{{{above[0]}}}", []
        if above[:1] == ["("] and closing(above, 0) == len(above) - 1:
            raised = [node("group", self.index(part)) for part in split(above[1:-1], ",")]
        else:
            raised = [self.index(part) for part in split(above, ",")] if above else []
        value = name(letter, self.indices(below), raised, primes)
        if self.peek() == "{" and self.peek(1) == "(" and is_letter(value):
            self.texts[self.place : self.place] = self.bracketed_in_place()
        if self.peek() != "(":
            return value
        parts = split(self.bracketed(), ",", ";")
        if len(parts) == 1 and parts[0] != [r"\cdot"]:
            return node("call", value, self.read(parts[0]))
        return node("call", value, *map(self.index, parts))

    def bracketed_in_place(self) -> list[str]:
        """Takes the braces from a group, as macros leave them in f{(x)}."""
        start, inside = self.place, self.bracketed()
        del self.texts[start : self.place]
        self.place = start
        return inside
