"""Which claims should run in the same process, since it does each piece of theory only once."""

from collections.abc import Callable, Sequence
from inspect import getmodule, ismodule, isroutine
from typing import Any

from checks.engine.paper import Claim

_ALIKE = 0.6  # the share of their theory that two derivations must have in common


def _reach(derivation: Callable[[], Any] | None) -> frozenset[str]:
    """The modules of the papers' theory that it draws on, at any remove."""
    seen: set[str] = set()
    found: list[Any] = [derivation]
    while found:
        value = found.pop()
        module = getmodule(value) if ismodule(value) or isroutine(value) else None
        if module and module.__name__.startswith("theory.papers.") and module.__name__ not in seen:
            seen.add(module.__name__)
            found += vars(module).values()
    return frozenset(seen)


def batches_of(claims: Sequence[Claim]) -> list[list[Claim]]:
    """Those that reach furthest take longest, so they come first."""
    reaches = {claim: _reach(claim.derivation) for claim in claims}

    def is_alike(one: Claim, other: Claim) -> bool:
        if one.derivation and one.derivation is other.derivation:
            return True
        return len(reaches[one] & reaches[other]) > _ALIKE * len(reaches[one] | reaches[other])

    batches: list[list[Claim]] = []
    for claim in sorted(claims, key=lambda claim: -len(reaches[claim])):
        if batch := next((batch for batch in batches if is_alike(claim, batch[0])), None):
            batch.append(claim)
        else:
            batches.append([claim])
    return batches
