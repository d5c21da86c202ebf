"""A file of anchors: where in its paper each claim stands, and why other passages have no claim."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from checks.errors import InputError, suggest
from checks.inputs.files import write_atomically
from checks.inputs.printed import MAX_FILE_BYTES, read_table

FORMAT = 1
_KINDS: dict[type, str] = {str: "text in quotes", list: "a list", dict: "a table"}
_HEADER = f"""# Written by `ntk-audit anchor`. A fingerprint is a set of hashes, and holds no text.
format = {FORMAT}
"""


@dataclass(frozen=True)
class Pin:
    """Where a printed value stands in a passage. `form` is the paper's formula there in terms of
    `value`, as in `k**value`, and `let` gives the printed value's symbols in the paper's. Or
    `absent` says why the paper does not print it as such."""

    place: str = ""
    form: str = ""
    let: dict[str, str] = field(default_factory=dict)
    absent: str = ""


@dataclass(frozen=True)
class Anchor:
    """A passage, and the `claim` about it or the `reason` why there is none.

    `source` names the document, where a paper's claims quote several. `columns` confines a reason
    to those of a table. `at` and `name` say where the passage was.
    """

    claim: str = ""
    reason: str = ""
    columns: list[int] = field(default_factory=list)
    source: str = "paper"
    at: str = ""
    name: str = ""
    label: str = ""
    fingerprint: str = ""
    values: dict[str, Pin] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if bool(self.claim) == bool(self.reason):
            raise InputError("an anchor must have either a claim or a reason")
        if not self.label and not self.fingerprint:
            raise InputError("an anchor must have a label or a fingerprint")

    def as_toml(self) -> str:
        fields = asdict(self)
        pins = {f"values.{_toml(name)}": pin for name, pin in fields.pop("values").items()}
        given = {k: v for k, v in (fields | pins).items() if v and (k, v) != ("source", "paper")}
        return "\n[[passage]]\n" + "".join(f"{k} = {_toml(v)}\n" for k, v in given.items())


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{k} = {_toml(v)}" for k, v in value.items() if v) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def _checked(table: Any, example: Any) -> dict[str, Any]:
    """A table whose keys and types are those of a dataclass."""
    if not isinstance(table, dict):
        raise InputError(f"{table!r} must be a table")
    known = vars(example)
    for key, value in table.items():
        if key not in known:
            raise InputError(f"there is no key {key!r}.{suggest(key, known)}")
        if type(value) is not type(known[key]):
            raise InputError(f"{key} must be {_KINDS[type(known[key])]}")
    return table


def _anchor(table: Any) -> Anchor:
    fields, pins = _checked(table, Anchor("claim", label="label")), {}
    for name, entry in fields.get("values", {}).items():
        pins[name] = Pin(**_checked(entry, Pin()))
        if not all(isinstance(text, str) for text in pins[name].let.values()):
            raise InputError("each formula under let must be text in quotes")
    return replace(Anchor(**fields), values=pins)


def read_anchors(path: Path) -> list[Anchor]:
    table = read_table(path, 'claim = "lemma1.sum"')
    passages = table.pop("passage", [])
    if table or not isinstance(passages, list):
        raise InputError(f"{path} must hold only its format and [[passage]] tables")
    anchors = []
    for count, entry in enumerate(passages, 1):
        try:
            anchors.append(_anchor(entry))
        except InputError as error:
            raise InputError(f"{path}, passage {count}: {error}") from None
    return anchors


def add_anchor(path: Path, anchor: Anchor) -> None:
    """Appends it to a file of anchors, which it creates if there is none."""
    if path.exists():
        read_anchors(path)  # any other file is refused
    content = (path.read_bytes() if path.exists() else _HEADER.encode()) + anchor.as_toml().encode()
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} must stay within {MAX_FILE_BYTES:,} bytes, the limit")
    write_atomically(path, content)
