"""What a paper prints, as data: a string with a relation, and TOML files of them."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import sympy as sp

from checks.errors import InputError, suggest
from checks.formulas.arithmetic import binomial, factorial, gamma
from checks.formulas.formula import Builder, parse_formula, plain_spelling

FORMAT = 1
MAX_FILE_BYTES = 200_000
MAX_DOTS_IN_LINE = 500  # tomllib takes quadratic time and memory over a dotted key
SINGLE = "value"  # the name of a claim's printed value, where it has only one

_CALLS: dict[str, Builder] = {
    "gamma": gamma,
    "Gamma": gamma,
    "factorial": factorial,
    "binomial": binomial,
}
_SPELLINGS = {"≤": "<=", "≥": ">=", "≲": "<~", "≳": ">~", "≍": "~", "∼": "~", "→": "->"}
_MARKER = re.compile(rf"\s*(<=|>=|<~|>~|->|~|=|[{''.join(_SPELLINGS)}])?(.*)", re.DOTALL)
_ROUNDED = re.compile(r"[-+]?((\d+\.\d*|\.\d+)([eE][-+]?\d+)?|\d+[eE][-+]?\d+)")
_POWER_OF_TEN = re.compile(r"([-+]?[\d.]+)\*10\*\*\(?([-+]?\d+)\)?")
_RELATIONS = {
    "=": "equal",
    "<=": "at most",
    ">=": "at least",
    "->": "tends to",
    "~": "of the order of",
    "<~": "at most of the order of",
    ">~": "at least of the order of",
}


@dataclass(frozen=True)
class Printed:
    """`marker` is a key of `_RELATIONS`. Without one, a decimal is rounded and the rest exact."""

    formula: str
    marker: str = ""

    @classmethod
    def read(cls, text: str) -> "Printed":
        parts = _MARKER.fullmatch(text)
        assert parts is not None
        printed = cls(parts[2].strip().replace("−", "-"), _SPELLINGS.get(parts[1], parts[1] or ""))
        printed.expression()
        return printed

    @property
    def relation(self) -> str:
        if self.marker:
            return _RELATIONS[self.marker]
        return "rounded" if self.is_rounded else "equal"

    @property
    def is_rounded(self) -> bool:
        return self.marker in ("", "->") and bool(_ROUNDED.fullmatch(self._decimal))

    @property
    def _decimal(self) -> str:
        """Scientific notation as 1.23e-1. A product of whole numbers written with * is exact."""
        scaled = _POWER_OF_TEN.fullmatch(plain_spelling(self.formula).replace(" ", ""))
        is_scientific = scaled and ("." in scaled[1] or "*" not in self.formula)
        return f"{scaled[1]}e{scaled[2]}" if scaled and is_scientific else self.formula

    @property
    def half_unit(self) -> sp.Rational:
        """Half a unit in the last printed place of a rounded value."""
        return sp.Integer(10) ** int(Decimal(self._decimal).as_tuple().exponent) / 2

    def expression(self, symbols: Mapping[str, sp.Expr] | None = None) -> sp.Expr:
        return parse_formula(self.formula, symbols, _CALLS, free=True)

    def __str__(self) -> str:
        return f"{self.marker} {self.formula}".strip()


Values = dict[str, Printed]


def _read_value(value: Any) -> Printed:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{value!r} is not a printed value: write it as a string, in quotes")
    return Printed.read(str(value))


def read_values(entry: Any) -> Values:
    """One claim's printed values, from a string or a table of strings."""
    named = leaves(entry) if isinstance(entry, Mapping) else [(SINGLE, entry)]
    return {name: _read_value(value) for name, value in named}


def revised(original: Values, changes: Values) -> Values:
    """`original` with some values replaced. One with no marker keeps the old one's relation."""
    if not original:
        raise InputError("this claim has no printed value")
    if list(changes) == [SINGLE] and len(original) == 1:
        changes = dict(zip(original, changes.values(), strict=True))
    if unknown := changes.keys() - original.keys():
        name = min(unknown)
        problem = "give a table" if name == SINGLE else f"there is no value named {name!r}"
        raise InputError(f"{problem}.{suggest(name, original)} It prints: {', '.join(original)}")
    return original | {
        name: replace(new, marker=new.marker or original[name].marker)
        for name, new in changes.items()
    }


def leaves(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def read_table(path: Path, example: str = '"lemma1.frequency" = "2**L"') -> dict[str, Any]:
    """A versioned TOML file. Numbers stay as typed, so that -1.980 keeps its last zero."""
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes, the limit")
    if any(line.count(b".") > MAX_DOTS_IN_LINE for line in content.splitlines()):
        raise InputError(f"a line of {path} has more than {MAX_DOTS_IN_LINE} dots, the limit")
    try:
        table = tomllib.loads(content.decode("utf-8-sig"), parse_float=str)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply") from None
    except ValueError as error:
        hint = f"A line reads {example}, with straight quotes"
        raise InputError(f"{path} is not TOML: {error}. {hint}") from None
    version = table.pop("format", FORMAT)
    if str(version) != str(FORMAT):
        raise InputError(f"{path} has format {version!r}, and this release reads format {FORMAT}")
    return table


def read_overrides(path: Path) -> list[tuple[str, Printed]]:
    """A `--printed` file, by dotted key: quoted ids, bare ids and tables all come out alike."""
    try:
        given = list(leaves(read_table(path)))
    except RecursionError:
        raise InputError(f"{path} is nested too deeply") from None
    if not given:
        raise InputError(f"{path} gives no printed value")
    overrides = []
    for key, value in given:
        try:
            overrides.append((key, _read_value(value)))
        except InputError as error:
            raise InputError(f"{path}, {key[:60]}: {error}") from None
    return overrides
