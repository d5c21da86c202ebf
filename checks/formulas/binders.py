"""The LaTeX operators that bind a variable or hold a condition: sums, integrals, cases."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from checks.formulas import vocabulary as words
from checks.formulas.tokens import closing, outermost, split, step
from checks.formulas.tree import (
    ALWAYS,
    DOTS,
    INFINITY,
    NOTHING,
    ONE,
    ZERO,
    Node,
    Unreadable,
    function,
    is_letter,
    name,
    node,
    number,
)
from checks.formulas.vocabulary import COMPARISONS

if TYPE_CHECKING:
    from checks.formulas.latex import Latex

_FILLERS = {rf"\text{{{word}}}" for word in ("if", "for", "when", "is", "an", "a")} | {".", "&"}
_PARITIES = {r"\text{even}": "0", r"\text{odd}": "1"}
_D = ("d", r"\partial")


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
        signs = [text for _, text in outermost(piece) if text in COMPARISONS]
        if parities := [text for text in piece if text in _PARITIES]:
            rest = [text for text in piece if text not in _PARITIES]
            subject = split(rest, *COMPARISONS)[0]
            parts.append(node("parity", reader.read(subject), text=_PARITIES[parities[0]]))
            piece = rest
        elif piece and not signs and piece[0] not in (r"\text{otherwise}", r"\text{else}"):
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


def _cases(reader: "Latex", _: str) -> Node:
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


def _range(reader: "Latex", below: list[str], above: list[str]) -> list[Node]:
    """The index, its first and last values, and what else it must meet."""
    last = reader.read(above) if above else NOTHING
    if len(below) == 1 and words.is_name(below[0]):
        return [name(below[0]), NOTHING, last, ALWAYS]
    if below[1:3] == [r"\in", "["] and "," not in below:
        return [name(below[0]), ONE, reader.read(below[3:-1]), ALWAYS]
    if below[1:] == [r"\in", r"\mathbb{Z}"]:
        return [name(below[0]), node("neg", INFINITY), INFINITY, ALWAYS]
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
    if not is_letter(index) or any(part.text == "=" for part in parts):
        raise Unreadable("a sum must have one index")
    return [index, first, last, node("all", *parts)]


def _sum(reader: "Latex", command: str) -> Node | None:
    below, above, _ = reader.scripts()
    term = reader.product()
    ranges = [(below, above)]
    match below:
        case [i, ",", j, "=", *first]:
            ranges = [([j, "=", *first], above), ([i, "=", *first], above)]
        case ["1", r"\le", i, "<", j, r"\le", *last]:
            ranges = [([i, "=", "1"], [j, "-", "1"]), ([j, "=", "2"], last)]
    try:
        for ends in ranges:
            term = node(command[1:], *_range(reader, *ends), term)
        return term
    except Unreadable:
        return None


def _differentials(texts: list[str], start: int) -> list[int]:
    """Where `dx` stands after an integral sign: outermost, or in the numerator of a fraction."""
    found: list[int] = []
    depth, numerator, nested = 0, range(0), 0
    for place in range(start, len(texts) - 1):
        text, ahead = texts[place], texts[place + 2 : place + 3]
        if depth == 0 and found and len(found) > nested and text in ("+", "-", r"\int"):
            break
        if depth == 0 and text == r"\frac" and texts[place + 1] == "{":
            numerator = range(place, closing(texts, place + 1))
        nested += depth == 0 and text == r"\int"
        outside = depth == 0 or (depth == 1 and place in numerator)
        if (
            text == "d"
            and outside
            and texts[place - 1] not in ("^", "_")
            and words.is_name(texts[place + 1])
            and texts[place + 1] != "d"
            and ahead != ["^"]
        ):
            found.append(place)
        depth += step(text)
    return found


def _integral(reader: "Latex", _: str) -> Node | None:
    below, above, _ = reader.scripts()
    texts, start = reader.texts, reader.place
    if not (found := _differentials(texts, start)):
        raise Unreadable("an integral must name its variable")
    at = found[0] if found[0] == start else found[-1]
    inner = reader.inner(texts[at + 1 :])
    variable = inner.named() if texts[at + 2 : at + 3] == ["_"] else name(inner.next())
    end, weight = at + 1 + inner.place, ONE
    if texts[end : end + 1] == ["("] and at > start:  # a measure, as in d\tau(z)
        inside = texts[end + 1 : (last := closing(texts, end))]
        measure, variable, end = variable.text, reader.index(inside), last + 1
        weight = node("call", name(f"d{measure}"), variable)
    if at == start or sum(map(step, texts[start:at])) != 0:
        texts[at:end] = ["{", "1", "}"]
        integrand = reader.product()
    else:
        body = texts[start : at - (texts[at - 1] == r"\cdot")]
        integrand, reader.place = reader.read(body), end
    if below == [r"\mathbb{R}"]:
        below, above = ["-", r"\infty"], [r"\infty"]
    elif below[:2] == [r"\mathbb{R}", "_"] and "+" in below:
        below, above = ["0"], [r"\infty"]
    elif not (below or above) and weight == ONE and {"e", r"\exp"} & {*texts[start : reader.place]}:
        return node("integral", variable, NOTHING, INFINITY, integrand)
    elif below[:1] == ["["] and not above and len(ends := split(below[1:-1], ",")) == 2:
        below, above = ends
    if not (below and above and variable.kind == "name"):
        return None
    integrand = integrand if weight == ONE else node("mul", integrand, weight)
    return node("integral", variable, reader.read(below), reader.read(above), integrand)


def approach(reader: "Latex", texts: list[str]) -> Node:
    """`t \\to 0^+`, as a limit with no operand."""
    if len(parts := split(texts, r"\to")) != 2:
        raise Unreadable("a limit must have one variable")
    target, side = parts[1], ""
    if (marks := [text for text in target[1:] if text in ("+", "-")]) and set(
        target[target.index(marks[0], 1) :]
    ) <= {"+", "-", "}"}:
        side, target = marks[0], split(target, "^", "_")[0]
        target = target[:-1] if target[-1:] == [side] else target
    return node("limit", reader.read(parts[0]), reader.read(target), text=side)


def _limit(reader: "Latex", _: str) -> Node | None:
    below, operand = reader.scripts()[0], reader.product()
    limit = approach(reader, below)
    return limit._replace(args=(*limit.args, operand)) if is_letter(limit.args[0]) else None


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


def evaluated(reader: "Latex", value: Node, below: list[str], above: list[str]) -> Node:
    """F(t)|_a^b, or F(t)|_{t=a}: the variable, the ends and F."""
    variable = NOTHING
    if below[1:2] == ["="]:
        variable, below = name(below[0]), below[2:]
    above = above[2:] if above[1:2] == ["="] else above
    return node("at", variable, reader.read(below), reader.read(above) if above else NOTHING, value)


def derivative(reader: "Latex") -> Node | None:
    """d/dt as an operator that awaits its operand, or df/dt whole."""
    start, in_brackets = reader.place, reader.peek() == "("
    match reader.texts[start : start + 4]:
        case [r"\partial", "_", letter, after] if words.is_name(letter) and after != "^":
            reader.place += 3
            return node("operator", name(letter), ONE)
    reader.place += in_brackets
    if reader.take(r"\frac") and reader.peek() == "{" and reader.peek(1) in _D:
        above, below = reader.inner(reader.argument()), reader.inner(reader.argument())
        if (
            below.take(*_D)
            and words.is_name(below.peek())
            and (not in_brackets or reader.take(")"))
        ):
            above.next()
            order = above.exponent() if above.take("^") else ONE
            letter, (indices, _, _) = below.next(), below.scripts()
            if below.peek():
                raise Unreadable("it has a mixed derivative")
            variable = name(letter, below.indices(indices))
            if not above.peek():
                return node("operator", variable, order)
            return node("derivative", variable, order, above.sum())
    reader.place = start
    return None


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
    **dict.fromkeys((r"\sum", r"\prod"), _sum),
    **dict.fromkeys((r"\underbrace", r"\overbrace"), _braced),
    **dict.fromkeys((r"\begin{cases}", r"\begin{dcases}"), _cases),
    r"\int": _integral,
    r"\lim": _limit,
}
