"""What gathering evidence leaves behind: plain values, which know nothing of what is printed."""

from dataclasses import dataclass, field
from typing import Literal

import sympy as sp

from checks.engine.scope import Scope
from checks.inputs.printed import Values
from theory.bounds import Bound
from theory.decide import Domain
from theory.formal import Theorem
from theory.proof.grounds import Grounds, Kind

Severity = Literal["slip", "proof", "conjecture", "result"]  # the gravest last
Side = Literal["exact", "upper", "lower"]
Verdict = Literal["holds", "supported", "unsupported", "refuted", "ambiguous", "open"]

STANDING = ("holds", "supported")
FAILING = ("refuted", "unsupported")
_SAMPLED = ("numerical", "statistical")


class AuditError(Exception):
    """The audit itself is at fault, as when its two layers disagree. Never a verdict."""


@dataclass(frozen=True, kw_only=True)
class Finding:
    grounds: Grounds
    summary: str
    reading: str | None = None
    scope: Scope = field(default_factory=Scope)

    @property
    def kind(self) -> Kind:
        return self.grounds.kind

    @property
    def over(self) -> str | None:
        """The finite range covered, in words."""
        case = ", ".join(f"{name} = {value}" for name, value in self.scope.at.items())
        return self.scope.text or case or None

    @property
    def is_partial(self) -> bool:
        """Whether it covers less than the claim's whole range, and so can only support it."""
        return self.over is not None


@dataclass(frozen=True, kw_only=True)
class Proposition(Finding):
    """A failed `test` is a counterexample; a failed `step` merely does not follow."""

    role: Literal["test", "step"]
    outcome: bool

    @property
    def is_partial(self) -> bool:
        return super().is_partial or self.kind in _SAMPLED


@dataclass(frozen=True, kw_only=True)
class Quantity(Finding):
    """A value, known to lie in `[low, high]`, to set against the printed one of that name.

    With `bound`, it is known only up to a constant factor.
    """

    name: str
    value: sp.Expr
    low: sp.Expr
    high: sp.Expr
    measured: bool
    side: Side = "exact"
    bound: Bound | None = None
    rivals: tuple[sp.Expr, ...] = ()
    reproduction: bool = False
    extrapolated: bool = False

    @property
    def is_partial(self) -> bool:
        is_fitted = self.kind in _SAMPLED and bool(self.value.free_symbols)
        return super().is_partial or self.extrapolated or is_fitted

    def __str__(self) -> str:
        if self.extrapolated and self.high.is_infinite:
            return "no limit"
        if self.measured and not self.value.is_Integer:
            return f"{float(self.value):.5g}"
        shown = str(self.value.n(6) if self.value.has(sp.Float) else self.value)
        signs = {"upper": "<~ ", "lower": ">~ "} if self.bound else {"upper": "<= ", "lower": ">= "}
        return signs.get(self.side, "") + shown


@dataclass(frozen=True)
class Correction:
    """`verdict` and `grounds` are those of the claim when it is judged with `printed`."""

    text: str
    severity: Severity | None = None
    survives: str | None = None
    printed: Values = field(default_factory=dict)
    checked: bool = False
    fixed: frozenset[sp.Symbol] = frozenset()
    where: Domain = field(default_factory=Domain)
    verdict: Verdict | None = None
    grounds: Grounds | None = None


@dataclass(frozen=True)
class Defence:
    text: str
    outcome: str
    checked: bool


@dataclass
class Findings:
    items: list[Finding] = field(default_factory=list)
    correction: Correction | None = None
    defences: list[Defence] = field(default_factory=list)
    undecided: str | None = None
    theorems: list[Theorem] = field(default_factory=list)  # behind the formal evidence
    rerun: str | None = None  # the command behind a recorded run

    @property
    def quantities(self) -> list[Quantity]:
        return [item for item in self.items if isinstance(item, Quantity)]

    @property
    def readings(self) -> list[str]:
        return list(dict.fromkeys(item.reading for item in self.items if item.reading))
