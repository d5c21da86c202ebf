"""What the commands that run claims have in common."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import click
from rich.console import Console, RenderableType
from rich.progress import Progress

from checks.cli.options import echo
from checks.engine import workers
from checks.engine.audit import Audit
from checks.engine.loading import Choice, built_in_papers, load_papers
from checks.engine.paper import Claim
from checks.report.document import Beside, document
from checks.report.tables import render


def start_audit(path: Path | None, choose: Choice | None = None, **options: Any) -> Audit:
    """Of the built-in claims, only those that `choose` returns can then be run."""
    load = partial(load_papers, path) if path else partial(built_in_papers, choose)
    return Audit.start(load, **options)


def passages(audit: Audit, claims: Sequence[Claim], sources: Sequence[Path]) -> Beside:
    if not sources:
        return None
    from checks.tools.beside import beside  # the scan is slow to import

    return beside(claims, sources, audit.printed_for, among=audit.claims)


def run_claims(audit: Audit, claims: Sequence[Claim]) -> None:
    """One claim's crash does not stop the rest: the audit keeps it, and the run fails."""
    console = Console(stderr=True)
    # A bar that refreshed itself would need a thread, and a process with threads must not fork.
    quiet = not console.is_terminal
    bar = Progress(console=console, transient=True, auto_refresh=False, disable=quiet)
    with bar, closing(workers.parcels(audit, claims)) as finished:
        for claim, parcel in bar.track(finished, len(claims), description="Auditing"):
            try:
                workers.enter(audit, claim, parcel)
            except (Exception, SystemExit):
                if claim not in audit.errors:
                    raise


def show(
    audit: Audit, parts: Iterable[RenderableType], as_json: bool, beside: Beside = None
) -> None:
    if as_json:
        echo(document(audit, beside))
    elif text := render(parts, colour=sys.stdout.isatty()):
        click.echo(text)


def finish(audit: Audit, *, announce: bool = False) -> None:
    """Exits 1 if the run fails. `announce` says why, for output that does not."""
    for claim, message in audit.problems.items() if announce else ():
        click.echo(f"Error: {claim.id}: {message}", err=True)
    sys.exit(1 if audit.problems else 0)
