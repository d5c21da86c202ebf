"""What one reading of a relation comes to."""

from dataclasses import dataclass
from typing import Literal

from flint import arb

from checks.tools.scan.evaluation import Point


@dataclass(frozen=True)
class Witness:
    """Where a relation fails. For a limit, `point` is a late point on the way to it."""

    point: dict[str, str]
    left: str
    right: str
    limit: str | None = None
    error: Literal["bounded", "estimated"] = "bounded"

    @classmethod
    def at(
        cls,
        point: Point,
        left: arb | str,
        right: arb | str,
        estimated: bool,
        limit: str | None = None,
    ) -> "Witness":
        values = {symbol: str(value) for symbol, value in point.items()}
        return cls(
            values, shown(left), shown(right), limit, "estimated" if estimated else "bounded"
        )


def shown(value: arb | str, digits: int = 10) -> str:
    if isinstance(value, str):
        return value
    if value.contains(0):
        return "0"
    digits = max(1, min(digits, int(0.3 * value.rel_accuracy_bits())))
    mantissa, e, exponent = value.mid().str(digits, radius=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent


@dataclass(frozen=True)
class Outcome:
    """`mixed`: it holds at some points or in some limit, so no other reading may refute it.
    `silent`: this reading gives it no value.

    A failure is `conclusive` if nothing that the context could add would explain it. Otherwise it
    counts only with a repair, and if it is not `repairable`, never.
    """

    kind: Literal["agrees", "fails", "mixed", "silent"]
    reason: str
    witness: Witness | None = None
    conclusive: bool = False
    repairable: bool = True
    factor: str | None = None  # by which the right side is off, if that is a constant
    is_stated: bool = False  # it fails under the very conditions that are given for it
