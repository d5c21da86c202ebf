"""A paper's findings in its auditor's words, and the names of its values. Plain data."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from checks.errors import InputError, suggest
from checks.inputs.printed import SINGLE, leaves

# {measured lemma1.norm odd-sum}: a column, a claim and, if it has several values, a name.
PLACEHOLDER = re.compile(r"\{(printed|derived|measured|corrected) ([^\s{}]+)(?: ([^{}]+))?\}")
_LISTS = ("claims", "survivors")


@dataclass(frozen=True, kw_only=True)
class Words:
    """They are used only while `claims` fail as recorded, and `survivors` stand.

    The first of `claims` leads. A text that is left out is taken from that claim.
    """

    title: str
    claims: tuple[str, ...]
    survivors: tuple[str, ...] = ()
    says: str = ""
    true: str = ""
    why: str = ""
    caveat: str = ""
    survives: str = ""

    @property
    def mentioned(self) -> list[str]:
        """Every claim on which the words rest."""
        texts = " ".join([self.title, self.says, self.true, self.why, self.caveat, self.survives])
        quoted = [found[2] for found in PLACEHOLDER.finditer(texts)]
        return list(dict.fromkeys([*self.claims, *self.survivors, *quoted]))


@dataclass(frozen=True, kw_only=True)
class Standing:
    """A result that stands, in a sentence that is used only while all of `claims` do."""

    title: str
    claims: tuple[str, ...]

    @property
    def mentioned(self) -> list[str]:
        return Words(title=self.title, claims=self.claims).mentioned


@dataclass(frozen=True)
class Wording:
    """`summary` is one sentence on the whole paper. `featured` are the terminal's constants."""

    summary: Standing | None = None
    findings: tuple[Words, ...] = ()
    standing: tuple[Standing, ...] = ()
    names: dict[str, dict[str, str]] = field(default_factory=dict)  # by claim id, then by value
    featured: tuple[tuple[str, str], ...] = ()  # a claim's id, and a value's name or ""

    @property
    def mentioned(self) -> Iterator[str]:
        yield from (id for words in self.findings for id in words.mentioned)
        yield from (id for words in self.standing for id in words.mentioned)
        yield from self.summary.mentioned if self.summary else ()
        yield from self.names
        yield from (id for id, _ in self.featured)


Form = TypeVar("Form", Words, Standing)


def _require_known(table: Mapping[str, Any], known: list[str], where: str) -> None:
    if key := min(table.keys() - set(known), default=None):
        raise InputError(
            f"{where} must not have the key {key!r}.{suggest(key, known)} "
            f"Its keys: {', '.join(known)}"
        )


def _read(form: type[Form], tables: Any, heading: str) -> Iterator[Form]:
    if not isinstance(tables, list | tuple) or not all(isinstance(t, Mapping) for t in tables):
        raise InputError(f"`{heading}` must be a list of tables: in TOML, [[{heading}]]")
    for number, table in enumerate(tables, 1):
        where = f"{heading} {number}"
        _require_known(table, [each.name for each in fields(form)], where)
        for key in ("title", "claims"):
            if not table.get(key):
                raise InputError(f"{where} must have `{key}`")
        values: dict[str, Any] = {}
        for key, value in table.items():
            parts = value if key in _LISTS and isinstance(value, list | tuple) else [value]
            if not all(isinstance(part, str) for part in parts):
                raise InputError(f"`{key}` of {where} must be text, not {value!r}")
            values[key] = tuple(parts) if key in _LISTS else " ".join(value.split())
        yield form(**values)


def read_wording(table: Mapping[str, Any]) -> Wording:
    _require_known(
        table, ["summary", "finding", "stands", "names", "featured"], "a paper's findings"
    )
    if not isinstance(given := table.get("names", {}), Mapping):
        raise InputError("`names` must be a table, by claim id")
    names = {
        id: dict(leaves(entry)) if isinstance(entry, Mapping) else {SINGLE: entry}
        for id, entry in given.items()
    }
    for id, named in names.items():
        if not all(isinstance(name, str) for name in named.values()):
            raise InputError(f"the names of the values of {id} must be text")
    featured, summary = table.get("featured", []), table.get("summary")
    if not isinstance(featured, list | tuple) or not all(isinstance(v, str) for v in featured):
        raise InputError('`featured` must be a list of texts, each "CLAIM" or "CLAIM VALUE"')
    if not isinstance(summary, Mapping | None):
        raise InputError("`summary` must be one table: in TOML, [summary]")
    return Wording(
        next(_read(Standing, [summary], "summary")) if summary else None,
        tuple(_read(Words, table.get("finding", []), "finding")),
        tuple(_read(Standing, table.get("stands", []), "stands")),
        names,
        tuple(each.partition(" ")[::2] for each in featured),
    )
