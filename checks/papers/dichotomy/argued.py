"""Evidence from a bound that a page of notes/proofs/ proves."""

from typing import Any

from checks.engine import Evidence
from theory.bounds import Bound


def argued_bound(evidence: Evidence, bound: Bound, summary: str, **options: Any) -> None:
    """The side is the bound's own, so an upper bound is never offered as a lower one.

    `options` are those of `Evidence.derived`.
    """
    evidence.derived(bound.rate, summary, kind="argued", side=bound.side, **options)
