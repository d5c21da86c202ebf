"""The LaTeX operators that have a syntax of their own."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from checks.formulas import calculus, cases, ranges
from checks.formulas.tokens import split
from checks.formulas.tree import DOTS, Node, Unreadable, function, node, number

if TYPE_CHECKING:
    from checks.formulas.latex import Latex


def _braced(reader: "Latex", _: str) -> Node:
    """A brace only labels its part, unless it counts the functions in a composition."""
    value = reader.read(reader.argument())
    below, above, _ = reader.scripts()
    if DOTS not in value.args:
        return node("group", value)
    if value.kind != "compose" or len(set(value.args)) != 2:
        raise Unreadable("it leaves terms out")
    count = [t for t in below or above if not t.startswith((r"\text{", r"\mathrm{"))]
    return node("iterate", value.args[0], reader.read(count))


def hypergeometric(reader: "Latex") -> Node | None:
    """pFq, with its parameters in a row or in a matrix. The first argument is p."""
    start = reader.place
    if reader.peek() == "{" and reader.peek(1) == "}":
        reader.place += 2
    if reader.take("_") and (upper := "".join(reader.argument())).isdigit() and reader.take("F"):
        lower = "".join(reader.scripts()[0])
        if lower.isdigit() and reader.peek() in ("(", "["):
            inside = reader.bracketed()
            inside = [t for t in inside if not t.startswith((r"\begin{", r"\end{")) and t != "&"]
            parts = [part for part in split(inside, ",", ";", "|", r"\\", r"\atop") if part]
            if len(parts) == int(upper) + int(lower) + 1:
                return function("hypergeometric", number(upper), *map(reader.read, parts))
    reader.place = start
    return None


READERS: dict[str, Callable[["Latex", str], Node | None]] = {
    **dict.fromkeys((r"\sum", r"\prod"), ranges.sum_or_product),
    **dict.fromkeys((r"\underbrace", r"\overbrace"), _braced),
    **dict.fromkeys((r"\begin{cases}", r"\begin{dcases}"), cases.cases),
    r"\int": calculus.integral,
    r"\lim": calculus.limit,
}
