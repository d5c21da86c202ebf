"""Sums, products, powers and brackets: the grammar that typed and LaTeX formulas share."""

from collections.abc import Sequence
from typing import Self

from checks.formulas import vocabulary as words
from checks.formulas.tokens import closing, split
from checks.formulas.tree import (
    DOTS,
    INFINITY,
    ONE,
    Node,
    Unreadable,
    function,
    node,
    number,
    product,
)
from checks.formulas.typography import GAP

MAX_DEPTH = 120
_ROUNDINGS = {r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_ENDS_A_RUN = {"", "+", "-", "/", "*", r"\cdot", r"\pm", r"\mp", r"\circ", r"\div"}
_ANGLES = {"x", "t"} | words.commands("theta phi varphi alpha omega pi")
_DEGREES = {str(15 * n) for n in range(1, 25)}
_OVER_A_PRODUCT = {r"\sum", r"\prod", r"\int", r"\lim"}


class Grammar:
    """Recursive descent. A dialect adds names, numbers and its own operators."""

    has_degrees = False  # whether cos 60 may mean a half

    def __init__(self, texts: Sequence[str], depth: int = 0) -> None:
        self.texts, self.place = [text for text in texts if text != GAP], 0
        self.depth, self.open_bars = depth, 0

    def peek(self, ahead: int = 0) -> str:
        place = self.place + ahead
        return self.texts[place] if place < len(self.texts) else ""

    def next(self) -> str:
        if not (text := self.peek()):
            raise Unreadable("it ends where a term must follow")
        self.place += 1
        return text

    def take(self, *texts: str) -> bool:
        found = self.peek() in texts
        self.place += found
        return found

    def bracketed(self) -> list[str]:
        """What the bracket that comes next holds."""
        start, end = self.place, closing(self.texts, self.place)
        self.place = end + 1
        return self.texts[start + 1 : end]

    def argument(self) -> list[str]:
        if self.peek() == "{":
            return self.bracketed()
        start = self.place
        if self.next() == r"\frac":  # x^\frac12 works, though it should not
            self.argument()
            self.argument()
        return self.texts[start : self.place]

    def inner(self, texts: Sequence[str]) -> Self:
        return type(self)(texts, self.depth + 1)

    def read(self, texts: Sequence[str]) -> Node:
        return self.inner(texts).whole()

    def listed(self, texts: Sequence[str]) -> list[Node]:
        return [self.read(part) for part in split(texts, ",", ";")]

    def whole(self) -> Node:
        for infix in (r"\over", r"\choose"):
            if infix in self.texts and len(parts := split(self.texts, infix)) == 2:
                pair = map(self.read, parts)
                return node("div", *pair) if infix == r"\over" else function("binomial", *pair)
        value = self.sum()
        if self.peek():
            raise Unreadable(f"{self.peek()} is not allowed there")
        return value

    def sum(self) -> Node:
        terms = [self.signed()]
        while self.peek() in ("+", "-", r"\pm"):
            terms.append(self.signed())
        return terms[0] if len(terms) == 1 else node("add", *terms)

    def signed(self) -> Node:
        sign = self.next() if self.peek() in ("+", "-", r"\pm") else "+"
        term = self.product()
        if sign == r"\pm" and term.kind != "order":
            raise Unreadable("it has both signs")
        return node("neg", term) if sign == "-" else term

    def product(self) -> Node:
        factors = self.run()
        while True:
            if self.take(r"\cdot", "*"):
                factors += self.run()
            elif self.take("/", r"\div"):
                above, (first, *rest) = product(factors), self.run()
                ends = (n for n, x in enumerate(rest) if x.kind in ("sum", "prod", "integral"))
                rest, operators = rest[: (end := next(ends, len(rest)))], rest[end:]
                factors = [node("div", above, product([first, *rest]))]
                if rest:  # 1/2x
                    factors = [
                        node("either", *factors, product([node("div", above, first), *rest]))
                    ]
                factors += operators
            else:
                return self.finished(factors)

    def finished(self, factors: list[Node]) -> Node:
        return product(factors)

    def continues(self) -> bool:
        text = self.peek()
        return text not in _ENDS_A_RUN and not (text == "|" and self.open_bars)

    def run(self) -> list[Node]:
        """Factors that stand side by side."""
        factors = [self.nested()]
        while self.continues():
            factors.append(self.nested())
        return factors

    def nested(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"its operators nest deeper than {MAX_DEPTH}, the limit")
        if self.peek() in ("-", "+"):
            value = node("neg", self.nested()) if self.next() == "-" else self.nested()
        else:
            value = self.factor()
        self.depth -= 1
        return value

    def factor(self) -> Node:
        raise NotImplementedError

    def factorial(self, value: Node) -> Node:
        return function("factorial2" if self.take("!") else "factorial", value)

    def atom(self) -> Node:
        """What both dialects write alike."""
        text = self.peek()
        if text in ("(", "[", "{") or text in _ROUNDINGS:
            value = self.read(self.bracketed())
            if text in _ROUNDINGS:
                return function(_ROUNDINGS[text], value)
            return value if text == "{" else node("group", value, text=text.strip("("))
        self.next()
        if text == "|":
            self.open_bars += 1
            value = self.sum()
            self.open_bars -= 1
            if not self.take("|"):
                raise Unreadable("the bar | must be closed")
            return function("abs", value)
        if text in (r"\frac", r"\binom"):
            pair = self.read(self.argument()), self.read(self.argument())
            return node("div", *pair) if text == r"\frac" else function("binomial", *pair)
        if text == r"\sqrt":
            order = self.read(self.bracketed()) if self.peek() == "[" else None
            value = self.read(self.argument())
            return node("pow", value, node("div", ONE, order)) if order else function("sqrt", value)
        if text in (r"\infty", r"\dots"):
            return INFINITY if text == r"\infty" else DOTS
        raise Unreadable(f"{text} is not allowed there")

    def applied(self, title: str, base: Node | None, power: Node | None) -> Node:
        """A named function, whose argument may have no brackets: \\cos k\\theta, \\log^2 n."""
        if power == node("neg", ONE) and title in ("sin", "cos", "tan", "sinh", "cosh", "tanh"):
            title, power = f"arc{title}", None
        if power and power.kind == "group":
            raise Unreadable(f"it takes a derivative or an iterate of {title}")

        def of(*args: Node) -> Node:
            if title in ("sin", "cos", "tan") and args[0].text in _DEGREES and self.has_degrees:
                raise Unreadable("its angle may be in degrees")
            value = function(title, *args)
            if base:
                value = node("div", function("ln", *args), function("ln", base))
            return node("pow", value, power) if power else value

        if (
            self.peek() == "{"
            and self.peek(1) == "("
            and closing(self.texts, self.place + 1) + 1 == closing(self.texts, self.place)
        ):
            return of(*self.listed(self.bracketed()[1:-1]))
        if self.peek() in ("(", "[", r"\{"):
            args = self.listed(self.bracketed())
            if len(args) == 1 and self.take("^"):  # log(x)^2
                exponent = self.exponent()
                inside = of(node("pow", args[0], exponent))
                return node("either", node("pow", of(*args), exponent), inside)
            if title in ("sin", "cos") and args[0].kind == "add" and self.peek() in _ANGLES:
                angle = self.nested()  # cos (k+1) t
                inside = of(node("mul", node("group", args[0]), angle))
                return node("either", node("mul", of(*args), angle), inside)
            return of(*args)
        braced = self.peek() == "{"
        factors = [self.nested()]
        while not braced and self.continues() and not self.is_operator(self.peek()):
            factors.append(self.nested())
        first, *rest = factors
        readings = [of(product(factors)), product([of(first), *rest])][: 1 + bool(rest)]
        if title in ("log", "ln") and first != number(2):
            readings.reverse()
        if self.take("/"):  # log n/2
            below = self.nested()
            readings = [node("div", reading, below) for reading in readings]
            readings.append(of(node("div", product(factors), below)))
        return readings[0] if len(readings) == 1 else node("either", *readings)

    def is_operator(self, text: str) -> bool:
        return text in words.FUNCTIONS or text in _OVER_A_PRODUCT

    def exponent(self) -> Node:
        return self.read(self.argument())
