"""Reads integrals, limits, derivatives and a function's values at its ends."""

from typing import TYPE_CHECKING

from checks.formulas import vocabulary as words
from checks.formulas.tokens import closing, split, step
from checks.formulas.tree import (
    NOTHING,
    ONE,
    PI,
    TWO,
    ZERO,
    Node,
    Unreadable,
    function,
    is_letter,
    letters,
    name,
    node,
)

if TYPE_CHECKING:
    from checks.formulas.latex import Latex

_D = ("d", r"\partial")
_GAUSSIAN_MEASURE = ("D", r"\mathcal{D}", r"\mathrm{D}")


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


def _gaussian(reader: "Latex", below: list[str], above: list[str]) -> Node | None:
    """Physicists write Dz for the standard normal law."""
    letter, reader.place = reader.peek(1), reader.place + 2
    variable = name(letter, reader.indices(reader.scripts()[0]))
    integrand = reader.product() if reader.continues() else ONE
    if letters(integrand) & {*_GAUSSIAN_MEASURE}:
        return None
    exponent = node("neg", node("div", node("pow", variable, TWO), TWO))
    density = node("div", function("exp", exponent), function("sqrt", node("mul", TWO, PI)))
    ends = map(reader.read, (below or ["-", r"\infty"], above or [r"\infty"]))
    return node("integral", variable, *ends, node("mul", integrand, density))


def integral(reader: "Latex", _: str) -> Node | None:
    below, above, _ = reader.scripts()
    texts, start = reader.texts, reader.place
    if not (found := _differentials(texts, start)):
        if reader.peek() in _GAUSSIAN_MEASURE and reader.peek(1) in tuple("tuwxyz"):
            return _gaussian(reader, below, above)
        raise Unreadable("an integral must name its variable")
    at = found[0] if found[0] == start else found[-1]
    inner = reader.inner(texts[at + 1 :])
    variable = name(inner.next())
    if inner.peek() in ("_", "'"):
        indices, _above, primes = inner.scripts()
        variable = name(variable.text, inner.indices(indices), (), primes)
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
    elif not (below or above) and weight == ONE and variable.kind == "name":
        return node("integral", variable, NOTHING, NOTHING, integrand)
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


def limit(reader: "Latex", _: str) -> Node | None:
    below, operand = reader.scripts()[0], reader.product()
    path = approach(reader, below)
    return path._replace(args=(*path.args, operand)) if is_letter(path.args[0]) else None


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
            return node("operator", name(letter), ONE, text="partial")
    reader.place += in_brackets
    if reader.take(r"\frac") and reader.peek(reader.peek() == "{") in _D:
        above, below = reader.inner(reader.argument()), reader.inner(reader.argument())
        if (
            below.take(*_D)
            and words.is_name(below.peek())
            and (not in_brackets or reader.take(")"))
        ):
            kind = "partial" if above.next() == r"\partial" else ""
            order = above.exponent() if above.take("^") else ONE
            letter, (indices, _, _) = below.next(), below.scripts()
            if below.peek():
                raise Unreadable("it has a mixed derivative")
            variable = name(letter, below.indices(indices))
            if not above.peek():
                return node("operator", variable, order, text=kind)
            return node("derivative", variable, order, above.sum(), text=kind)
    reader.place = start
    return None


def coefficient(reader: "Latex") -> Node | None:
    """[z^n] F(z), the coefficient in a power series."""
    start = reader.place
    if reader.peek() == "[" and reader.peek(2) == "^" and words.is_name(letter := reader.peek(1)):
        power = reader.inner(reader.bracketed()[2:])
        order = power.exponent()
        if (
            not power.peek()
            and reader.continues()
            and letter in letters(series := reader.product())
        ):
            value = node("derivative", name(letter), order, series)
            at_zero = node("at", name(letter), ZERO, NOTHING, value)
            return node("div", at_zero, function("factorial", order))
    reader.place = start
    return None
