"""Checks a claim's printed values against its passages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from checks.inputs.anchors import Anchor, Pin
from checks.inputs.printed import Printed
from checks.source.passages.fingerprint import Match
from checks.source.passages.text import Span, Text
from checks.source.passages.values import agrees, readings, reverses, search, value_at

Passage = tuple[Text, Anchor, Match]
Status = Literal["differs", "not found", "confirmed"]  # the worst first


@dataclass(frozen=True)
class Checked:
    name: str
    printed: Printed
    status: Status = "not found"
    note: str = ""
    text: Text | None = None
    span: Span | None = None

    def as_json(self) -> dict[str, str | None]:
        paper = self.text.latex(self.span) if self.text and self.span else None
        own = {"name": self.name, "printed": str(self.printed), "status": self.status}
        return {**own, "paper": paper, "note": self.note}


def check_value(name: str, printed: Printed, passages: Sequence[Passage]) -> list[Checked]:
    """At each place that its anchors give, the worst first. With no place, it is searched for."""
    missing = Checked(name, printed)
    if pinned := [(text, match, a.values[name]) for text, a, match in passages if name in a.values]:
        checked = [_at(missing, *place) for place in pinned]
        return sorted(checked, key=lambda one: get_args(Status).index(one.status))
    for text, _, match in passages:
        if match.span and (span := search(text, match.span, printed)):
            return [
                _agreeing(missing, text, span, "It is in the passage; its role is not checked.")
            ]
    return [replace(missing, note="No formula or number of a passage reads as it.")]


def _at(value: Checked, text: Text, match: Match, pin: Pin) -> Checked:
    if pin.absent:
        return replace(value, note=pin.absent)
    if not match.span:
        return replace(value, note="A passage that held it is lost.")
    span = value_at(text, match.span, pin.place, match.status == "changed")
    if not span or not (read := readings(text, span)):
        return replace(value, note="No value can be read at its place in the passage.")
    meanings = ", ".join(f"{name} = {formula}" for name, formula in pin.let.items())
    note = f"Read as {pin.form}. " * bool(pin.form) + f"Here {meanings}." * bool(meanings)
    if any(agrees(reading, value.printed, pin.form, pin.let) for reading in read):
        return _agreeing(value, text, span, note.strip())
    return replace(value, status="differs", note=note.strip(), text=text, span=span)


def _agreeing(value: Checked, text: Text, span: Span, note: str) -> Checked:
    value = replace(value, status="confirmed", note=note, text=text, span=span)
    if reverses(text, span, value.printed):
        return replace(value, status="differs", note="The paper's bound goes the other way.")
    return value
