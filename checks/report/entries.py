"""A claim's entry in the audit's JSON, and the words that every renderer uses for it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from checks.engine.findings import FAILING, Defence, Verdict
from checks.inputs.printed import SINGLE
from checks.report.values import Value
from theory.formal import Theorem

_WIDEST_ROW = 130  # characters

Remarks = list[tuple[str, str]]  # texts under their labels


@dataclass(frozen=True, kw_only=True)
class EvidenceEntry:
    """Only a quantity has a `name` and a `value`."""

    kind: str
    summary: str
    supports: bool | None
    reading: str | None
    range: str | None
    where: str | None = None
    assumes: list[str] = field(default_factory=list)
    because: str | None = None
    name: str | None = None
    value: str | None = None

    @property
    def shown(self) -> Value:
        return Value.read(self.value or "", {})

    @property
    def scope(self) -> str:
        return "; ".join(filter(None, [self.range, self.where]))

    def __str__(self) -> str:
        reading = f"[{self.reading}] " if self.reading else ""
        name = "" if self.name in (SINGLE, None) else f"({self.name}) "
        scope = f" [{self.scope}]" if self.scope else ""
        value = f": {self.shown}" if self.shown else ""
        because = f" Compared: {self.because}." if self.because else ""
        return f"{reading}{name}{self.summary.removesuffix('.')}{scope}{value}.{because}"


class ValueRow(NamedTuple):
    """`true` is `derived`, unless that is a mere counterexample and a correction is known.

    `original` is the paper's own value, where `printed` is a revision.
    """

    name: str
    label: str
    printed: Value
    derived: Value
    measured: Value
    true: Value
    original: Value
    fails: bool

    @property
    def is_wide(self) -> bool:
        """Whether its formulas are too long to stand side by side."""
        return sum(len(each.readable) for each in (self.printed, self.derived)) > _WIDEST_ROW


@dataclass(frozen=True, kw_only=True)
class Entry:
    """The JSON's fields, in its order. The JSON of release 0.1.0 lacks those with a default."""

    id: str
    paper: str
    location: str
    statement: str
    verdict: Verdict
    severity: str | None
    basis: str | None = None
    assumes: list[str] = field(default_factory=list)
    basis_range: str | None = None
    witness: dict[str, str] | None = None
    fixed: list[str] = field(default_factory=list)
    cause: str | None = None
    key: bool
    printed: dict[str, str]
    derived: dict[str, str]
    measured: dict[str, str]
    names: dict[str, str] = field(default_factory=dict)
    featured: list[str] = field(default_factory=list)  # the values that the terminal shows
    decimals: dict[str, str] = field(default_factory=dict)  # by formula
    revised: dict[str, str] = field(default_factory=dict)  # what the paper printed instead
    correction: str | None
    corrected: dict[str, str]
    corrected_fixed: list[str] = field(default_factory=list)
    corrected_where: str | None = None
    correction_checked: bool
    correction_verdict: Verdict | None = None
    correction_basis: str | None = None
    correction_assumes: list[str] = field(default_factory=list)
    survives: str | None
    defences: list[Defence]
    readings: dict[str, Verdict]
    open_because: str | None
    depends_on: list[str]
    used_by: list[str] = field(default_factory=list)
    rests_on_failed: list[str]
    evidence: list[EvidenceEntry]
    theorems: list[Theorem] = field(default_factory=list)
    recorded: str | None
    seconds: float

    @property
    def full_id(self) -> str:
        return f"{self.paper}:{self.id}"

    @property
    def grade(self) -> str:
        return self.verdict + (f" ({self.severity})" if self.severity else "")

    @property
    def place(self) -> str:
        """The first place that states the claim."""
        return self.location.partition(";")[0] or self.id

    @cached_property
    def value_rows(self) -> list[ValueRow]:
        """For the printed values alone, if there are any."""
        return [self._row(name) for name in self.printed or self.derived | self.measured]

    def _row(self, name: str) -> ValueRow:
        printed, corrected, original = (
            Value.read(values.get(name, ""), self.decimals, has_case=False)
            for values in (self.printed, self.corrected, self.revised)
        )
        derived, measured = (
            Value.read(values.get(name, ""), self.decimals)
            for values in (self.derived, self.measured)
        )
        true = derived
        if corrected and (derived.relation or derived.case or not derived):
            relation = corrected.relation or (original or printed).relation
            fixed = self.corrected_fixed and f"{', '.join(self.corrected_fixed)} fixed"
            case = "; ".join(filter(None, [fixed or "", self.corrected_where]))
            true = replace(corrected, relation=relation, case=case)
        fails = any(item.name == name and item.supports is False for item in self.evidence)
        return ValueRow(name, self.label(name), printed, derived, measured, true, original, fails)

    def verdict_of(self, row: ValueRow) -> str:
        """The claim's, unless it fails by another of its values."""
        if row.fails or self.verdict not in FAILING or not any(r.fails for r in self.value_rows):
            return self.verdict
        agrees = any(item.name == row.name and item.supports for item in self.evidence)
        return "agrees" if agrees else "open"

    def label(self, name: str) -> str:
        key = self.id.rpartition(".")[2] if name == SINGLE else name
        return self.names.get(name) or re.sub(r"[._]", " ", key)

    @property
    def remedy(self) -> str | None:
        """The correction. Its words were written for the paper, so a revision gets values alone."""
        if not self.revised:
            return self.correction
        rows = [row for row in self.value_rows if row.fails and row.true]
        edits = " and ".join(f"{row.true} ({row.label})" for row in rows)
        return f"The evidence gives {edits}." if self.correction and edits else None

    @property
    def grounds_remarks(self) -> Remarks:
        """The case and the conditions of the verdict, under their labels."""
        witness = ", ".join(f"{name} = {value}" for name, value in (self.witness or {}).items())
        is_path = re.search(r"\bm\b", " ".join((self.witness or {}).values()))
        return _given(
            ("Witness", witness + (", as m -> oo" if is_path else "")),
            ("Fixed", _dependence(self.fixed, any("~" in v for v in self.printed.values()))),
            *(("Reading", f"{name}: {verdict}") for name, verdict in self.readings.items()),
            ("Open because", self.open_because),
        )

    @property
    def proofs(self) -> list[str]:
        """The written proofs and cited theorems that any of its evidence uses."""
        used = [name for item in self.evidence for name in item.assumes]
        return list(dict.fromkeys([*self.assumes, *self.correction_assumes, *used]))

    @property
    def repair_remarks(self) -> Remarks:
        """The correction and what survives."""
        if self.revised:
            return _given(("Correction", self.remedy))
        added = [_dependence(self.corrected_fixed), self.corrected_where]
        return _given(
            ("Correction" if self.correction_checked else "Suggestion", self.correction),
            ("Provided", "; ".join(filter(None, added))),
            ("Survives", self.survives),
        )

    @property
    def defence_remarks(self) -> Remarks:
        """Each defence, then its outcome. They defend the paper's values, and not a revision's."""
        rows: Remarks = []
        for defence in [] if self.revised else self.defences:
            outcome = "Tested" if defence.checked else "Argued", defence.outcome
            rows += [("Defence", defence.text), outcome]
        return _given(*rows)

    @property
    def formal_remarks(self) -> Remarks:
        """What Coq has checked. These texts are to be shown exactly as they are."""
        if not self.theorems:
            return []
        rows = []
        for theorem in self.theorems:
            rows += [("Coq proves", f"{theorem.name}:\n{theorem.statement}")]
            rows += [("In words", theorem.reading)]
        axioms = {axiom.rpartition(".")[2] for theorem in self.theorems for axiom in theorem.axioms}
        trusted = f"the standard library's: {', '.join(sorted(axioms))}" if axioms else "none"
        return [*rows, ("Definitions", "theory/formal/coq/Statements.v"), ("Axioms", trusted)]


def _given(*rows: tuple[str, str | None]) -> Remarks:
    return [(label, text) for label, text in rows if text]


def _dependence(fixed: list[str], is_order: bool = False) -> str:
    if fixed:
        return f"the hidden constant may depend on {', '.join(fixed)}"
    return "nothing: the hidden constant is absolute" if is_order else ""


Papers = list[tuple[str, list[Entry]]]  # each paper's title and claims


def read_papers(document: Mapping[str, Any]) -> Papers:
    """From an audit's JSON, of this release or an earlier one."""
    claims: dict[str, list[Entry]] = {name: [] for name in document["papers"]}
    for claim in document["claims"]:
        defences = [Defence(**defence) for defence in claim["defences"]]
        evidence = [EvidenceEntry(**item) for item in claim["evidence"]]
        theorems = [Theorem(**theorem) for theorem in claim.get("theorems", [])]
        parts = {"defences": defences, "evidence": evidence, "theorems": theorems}
        claims[claim["paper"]].append(Entry(**claim | parts))
    return [(title, claims[name]) for name, title in document["papers"].items()]
