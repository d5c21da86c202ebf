"""Runs claims in several processes. A claim's seed comes from its id, so no result changes."""

import traceback
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

from checks.engine import transfer
from checks.engine.audit import Audit
from checks.engine.batches import batches_of
from checks.engine.paper import Claim
from checks.processes import affordable_processes, can_fork, in_processes, sparing_what_is_loaded

LOST = "its worker was lost"
_MOST_BY_DEFAULT = 8  # more would only repeat the derivations that claims share


@dataclass(frozen=True)
class Parcel:
    """What a worker made of a claim. `packed` is None if this process must run it itself."""

    packed: bytes | None = None
    traceback: str = ""


def _attempt(audit: Audit, full_id: str) -> Parcel:
    claim, trace = next(claim for claim in audit.claims if claim.full_id == full_id), ""
    try:
        audit.run(claim)
    except (Exception, SystemExit):
        if claim not in audit.errors:  # bad input, or a fault of the engine's: either ends the run
            return Parcel()
        trace = traceback.format_exc()
    try:
        return Parcel(transfer.pack(audit, claim), trace)
    except Exception:  # pickle raises several types, as for a class made inside a function
        return Parcel()


def _loaded_again(settings: dict[str, Any]) -> Callable[[str], Parcel]:
    return partial(_attempt, Audit.of(**settings))


def parcels(
    audit: Audit, claims: Sequence[Claim]
) -> Generator[tuple[Claim, Parcel | None], None, None]:
    """For each claim as it finishes; None if its worker was lost. Closing this ends the workers."""
    with sparing_what_is_loaded():
        yield from _parcels(audit, claims)


def _parcels(audit: Audit, claims: Sequence[Claim]) -> Iterator[tuple[Claim, Parcel | None]]:
    batches = [[claim.full_id for claim in batch] for batch in batches_of(claims)]
    on_cpu = audit.device == "cpu"
    jobs = audit.jobs or (min(affordable_processes(), _MOST_BY_DEFAULT, len(batches)) * on_cpu)
    fork = on_cpu and can_fork()
    if jobs < 2 or not (fork or audit.load):
        yield from ((claim, Parcel()) for claim in claims)
        return
    settings = {f.name: getattr(audit, f.name) for f in fields(audit) if f.init}
    del settings["claims"]  # they hold functions, which cannot be sent
    prepare = partial(partial, _attempt, audit) if fork else partial(_loaded_again, settings)
    by_id = {claim.full_id: claim for claim in claims}
    with closing(in_processes(batches, jobs, prepare, fork=fork)) as finished:
        for full_id, parcel in finished:
            yield by_id[full_id], parcel


def enter(audit: Audit, claim: Claim, parcel: Parcel | None) -> None:
    """Puts the claim in the audit. If it must run here, this raises as `Audit.run` does."""
    if parcel is None:
        audit.record(claim, error=LOST)
        return
    if parcel.packed:
        with suppress(Exception):  # as for an object of a module that only the worker has loaded
            transfer.unpack(audit, parcel.packed)
            return
    audit.run(claim)
