"""The slips of a pen: small changes to one side of a relation.

A failed relation that one of them makes true is a misprint. If its failure came from a fact of
the context that was missed, no small change would make it true at every point.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from checks.formulas import vocabulary as words
from checks.formulas.tokens import closing, outermost
from checks.formulas.tree import Unreadable

_OPENS_A_TERM = {"", "+", "-", "(", "{", "[", ","}
_BEFORE_ZERO = {"=", "_", "", r"\ge", r"\to"}  # elsewhere a zero would strike out a term
_CONFUSED = {"+": ["-"], "-": ["+"], r"\sin": [r"\cos", r"\sinh"], r"\cos": [r"\sin", r"\cosh"]} | {
    r"\sinh": [r"\cosh", r"\sin"],
    r"\cosh": [r"\sinh", r"\cos"],
    r"\arcsin": [r"\arccos"],
    r"\arccos": [r"\arcsin"],
    r"\lfloor": [r"\lceil"],
    r"\lceil": [r"\lfloor"],
    r"\max": [r"\min"],
    r"\min": [r"\max"],
    r"\sqrt": [""],
    "!": ["", "! !"],
}


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    new: tuple[str, ...]

    def applied(self, texts: list[str]) -> list[str]:
        new = list(self.new)
        if len(new) != 1 and new and texts[self.start - 1 : self.start] in (["^"], ["_"]):
            new = ["{", *new, "}"]
        return texts[: self.start] + new + texts[self.end :]


def _edit(start: int, end: int, new: str) -> Edit:
    return Edit(start, end, tuple(new.split()))


def _numbers(texts: list[str]) -> Iterator[Edit]:
    for place, text in enumerate(texts):
        before = "".join(texts[max(0, place - 1) : place])
        if text in _CONFUSED:
            yield from (_edit(place, place + 1, other) for other in _CONFUSED[text])
        if text.isascii() and text.isdigit():
            digit = int(text)
            for other in dict.fromkeys(
                (digit - 1, digit + 1, digit - 2, digit + 2, 2 * digit, digit // 2)
            ):
                if other != digit and (other > 0 or (other == 0 and before in _BEFORE_ZERO)):
                    yield Edit(place, place + 1, tuple(str(other)))
        if (pair := "".join(texts[place : place + 2])).isdecimal() and len(pair) == 2:
            yield from (Edit(place, place + 2, tuple(str(int(pair) + by))) for by in (-1, 1))
        if (text == "-" and before in _OPENS_A_TERM | {"^"}) or text.isdigit():
            yield Edit(place, place + 1, ())
        if text in "+-" and "".join(texts[place + 1 : place + 2]).isdigit():
            yield Edit(place, place + 2, ())
        if text == ")" and texts[place + 1 : place + 2] != ["^"]:
            yield _edit(place + 1, place + 1, "^ 2")
        if text == "^" and "".join(texts[place + 1 : place + 2]).isdigit():
            yield _edit(place + 1, place + 2, f"- {texts[place + 1]}")


def _inversions(texts: list[str]) -> Iterator[Edit]:
    for place, text in enumerate(texts):
        if text == r"\frac" and texts[place + 1 : place + 2] == ["{"]:
            middle = closing(texts, place + 1) + 1
            if texts[middle : middle + 1] == ["{"]:
                end = closing(texts, middle) + 1
                yield Edit(place + 1, end, (*texts[middle:end], *texts[place + 1 : middle]))


def _negations(texts: list[str]) -> Iterator[Edit]:
    """b - a for a - b."""
    for place, text in enumerate(texts):
        if text in ("{", "(") and texts[place - 1 : place] != ["_"]:
            inside = texts[place + 1 : (end := closing(texts, place))]
            if any(sign in "+-" and at for at, sign in outermost(inside)):
                yield Edit(place + 1, end, ("-", "(", *inside, ")"))


def _factors(texts: list[str], letters: list[str]) -> Iterator[Edit]:
    for place, text in enumerate(texts):
        before = texts[place - 1] if place else ""
        if before in _OPENS_A_TERM and text not in ("+", "-"):
            for factor in ("-", r"2 \cdot", r"\frac 1 2", r"3 \cdot", r"4 \cdot", r"\sqrt 2 \cdot"):
                yield from [_edit(place, place, factor)] * (before != "-" or factor != "-")
        if text == "}" and texts[place - 1] not in _OPENS_A_TERM:
            endings = ("/ 2", "+ 1", "- 1")[: 2 if texts[place - 2 : place] == ["{", "1"] else 3]
            yield from (_edit(place, place, ending) for ending in endings)
    for place in [0, *(place + 1 for place, text in outermost(texts) if text in "+-")]:
        yield from (_edit(place, place, rf"{letter} \cdot") for letter in letters)


def _letters(texts: list[str], letters: list[str]) -> Iterator[Edit]:
    indices = [texts[p - 1] for p, text in enumerate(texts) if text == "=" and p]
    for place, text in enumerate(texts):
        after = "".join(texts[place + 1 : place + 2])
        if text not in [*letters, *indices, r"\pi"] or after in ("_", "=", "'"):
            continue
        is_bare = (
            place
            and texts[place - 1] in _OPENS_A_TERM - {"-"} | {"^", "_"}
            and after in ("", "}", ")", "+", "-", ",")
        )
        for form in ("X - 1", "X + 1", "2 X", "X / 2", "- X", "X ^ 2", r"\sqrt X"):
            new = form.replace("X", text)
            yield _edit(place, place + 1, new if is_bare else f"( {new} )")
        is_factor = not is_bare and texts[place - 1 : place] != [r"\sqrt"] and after != "^"
        yield _edit(place, place + 1, "" if is_factor else "1")
        yield from (_edit(place, place + 1, index) for index in indices if index != text)


def edits(texts: list[str], letters: list[str]) -> Iterator[Edit]:
    """The commonest first. `letters` are the relation's variables."""
    plain = [letter for letter in letters if words.is_name(letter)]
    try:
        yield from _numbers(texts)
        yield from _inversions(texts)
        yield from _negations(texts)
        yield from _letters(texts, plain)
        yield from _factors(texts, plain)
    except Unreadable:
        return
