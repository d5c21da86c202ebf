"""A hints file: what a reader knows and the paper's LaTeX does not say."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from checks.errors import InputError, suggest
from checks.formulas.tokens import tokenize
from checks.source.chains import Clause
from checks.source.conditions import Facts
from checks.source.definitions import EQUALS
from checks.source.document import clauses
from checks.source.heads import head_of

_KEYS = ("format", "definitions", "ranges", "conventions", "dismiss")
_LOGARITHMS = {"e": 0, "2": 1, "10": 2}
_PLACE = re.compile(r"(.+):(\d+)")
_MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class Hints:
    clauses: list[Clause] = field(default_factory=list)
    settled: dict[object, int] = field(default_factory=dict)  # choices that are no longer open
    dismissed: dict[tuple[str, int], str] = field(default_factory=dict)


def _formulas(document: dict[str, object], key: str) -> list[Clause]:
    texts, found = document.get(key, []), list[Clause]()
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"the hints' {key} must be a list of LaTeX formulas in single quotes")
    for text in texts:
        if not text.isprintable():
            raise InputError(f"the hint {text!r} must be on one line, in single quotes")
        parts = clauses(tokenize(f"${text.strip(' $')}$"))
        if key == "ranges":
            is_usable = bool(Facts(parts).all)
        else:
            is_usable = len(parts) == 1 and [s.text in EQUALS for s in parts[0].signs] == [True]
            is_usable = is_usable and bool(
                head_of(parts[0].sides[0].tree) and parts[0].sides[1].tree
            )
        if not is_usable:
            example = r"'d \ge 3'" if key == "ranges" else "'f(x) = x^2'"
            raise InputError(f"the hint {text!r} must be a formula such as {example}")
        for part in parts:  # each is a sentence of its own
            part.index, part.sentence = part.index + len(found), len(found)
        found += parts
    return found


def read_hints(path: Path) -> Hints:
    if path.stat().st_size > _MAX_BYTES:
        raise InputError(f"a hints file must have at most {_MAX_BYTES:,} bytes, the limit")
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        advice = "LaTeX goes in single quotes"
        raise InputError(f"{path} must be TOML in UTF-8 ({advice}): {error}") from None
    for key in sorted(document.keys() - set(_KEYS)):
        raise InputError(
            f"a hint must be one of {', '.join(_KEYS)}, not {key!r}.{suggest(key, _KEYS)}"
        )
    if document.get("format", 1) != 1:
        raise InputError("the format of a hints file must be 1")
    conventions, dismiss = document.get("conventions", {}), document.get("dismiss", {})
    if not isinstance(conventions, dict) or not isinstance(dismiss, dict):
        raise InputError("the hints' conventions and dismiss must be tables")
    base = str(conventions.get("log", "e"))
    if conventions.keys() - {"log"} or base not in _LOGARITHMS:
        raise InputError("a convention must be log = 'e', '2' or '10'")
    dismissed = {}
    for place, reason in dismiss.items():
        if not (found := _PLACE.fullmatch(place)) or not isinstance(reason, str):
            raise InputError(f"a dismissal must read 'FILE:LINE' = 'the reason', not {place!r}")
        dismissed[found[1], int(found[2])] = reason
    settled: dict[object, int] = {"base of log": _LOGARITHMS[base]} if conventions else {}
    return Hints(
        _formulas(document, "definitions") + _formulas(document, "ranges"), settled, dismissed
    )
