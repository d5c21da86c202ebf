"""A formula as it is written, before its names have a meaning.

SymPy's expressions cannot hold this: whether `k(k+1)` is a product, or `f^2(x)` a square, depends
on what the paper has defined. Where notation itself is ambiguous, as in `1/2x`, an `either` node
keeps each reading.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple


class Unreadable(ValueError):
    """A formula is outside the notation that is understood. The message names the part."""


class Node(NamedTuple):
    """`kind` says what `text` and `args` hold:

    | kind | text | args |
    |---|---|---|
    | number, symbol, constant | as written | |
    | name | the letter | `below` (subscripts) and `above` (superscripts; its text is the primes) |
    | call | | a name, then its arguments. It may turn out to be a product |
    | add, neg, mul, div, pow, group, either | | the operands |
    | function | its name | the arguments |
    | sum, prod | | index, first, last, condition, term |
    | integral | | variable, start, end, integrand |
    | extreme | max or min | variable, start, end, operand |
    | primed | the primes | a bracket, and its reading as `opaque` |
    | derivative | | variable, order, operand |
    | limit | the side: +, - or none | variable, target, operand |
    | order | O, o, Theta, Omega, omega or soft | the size |
    | cases | | a value and its condition, in turn |
    | relation, parity, all | the sign, or the remainder | the operands |
    | opaque | | the tokens of something with no scalar formula, such as a norm |
    """

    kind: str
    text: str = ""
    args: tuple["Node", ...] = ()

    def walk(self) -> tuple["Node", ...]:
        """Itself, and then its parts in the order they are written."""
        return _parts(self) if self.args else (self,)

    def has(self, *kinds: str) -> bool:
        return any(part.kind in kinds for part in self.walk())


@lru_cache(maxsize=4096)
def _parts(tree: Node) -> tuple[Node, ...]:
    found, stack = [], [tree]
    while stack:
        found.append(part := stack.pop())
        stack += part.args[::-1]
    return tuple(found)


def node(kind: str, *args: Node, text: str = "") -> Node:
    return Node(kind, text, args)


def number(value: object) -> Node:
    return Node("number", str(value))


def function(title: str, *args: Node) -> Node:
    return Node("function", title, args)


@lru_cache(maxsize=4096)
def _letter(letter: str) -> Node:
    return Node("name", letter, _NO_SCRIPTS)


def name(
    letter: str, below: Iterable[Node] = (), above: Iterable[Node] = (), primes: str = ""
) -> Node:
    if not (below or above or primes):
        return _letter(letter)
    return Node("name", letter, (Node("below", "", (*below,)), Node("above", primes, (*above,))))


def product(factors: Iterable[Node]) -> Node:
    parts = tuple(factors)
    return parts[0] if len(parts) == 1 else Node("mul", "", parts) if parts else ONE


def is_letter(part: Node) -> bool:
    """A name with no scripts."""
    return part.kind == "name" and part.args == _NO_SCRIPTS


def letters(part: Node) -> set[str]:
    return {inner.text for inner in part.walk() if inner.kind == "name"}


def ungrouped(part: Node) -> Node:
    while part.kind == "group":
        part = part.args[0]
    return part


ZERO, ONE, TWO = number(0), number(1), number(2)
INFINITY, PI, UNIT, EULER = (Node("constant", text) for text in ("oo", "pi", "i", "euler"))
LOOSELY = "loosely"  # the text of an `either` whose later readings are sloppy
NOTHING, ALWAYS, DOTS = Node("nothing"), Node("all"), Node("dots")
_NO_SCRIPTS = Node("below"), Node("above")
