"""`ntk-audit explain`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from checks.cli import options


@click.command("explain", epilog="Example: ntk-audit explain lemma1.frequency")
@click.argument("claim_id")
@options.audit_options
@options.json_option
def command(claim_id: str, path: Path | None, as_json: bool, **settings: Any) -> None:
    """Rerun one claim, with its evidence, correction and defence.

    PATH holds your own claims.
    """
    from checks.cli import running
    from checks.engine.selection import one_claim
    from checks.report import terminal
    from checks.report.commands import rerun_commands, run_options

    choose = partial(one_claim, id=claim_id)
    audit = running.start_audit(path, choose, **settings)
    running.run_claims(audit, choose(audit.claims))
    again = run_options(audit, path, settings["printed"])
    parts = [
        part
        for result in audit.results.values()  # none if it crashed
        for part in terminal.explanation(audit, result, rerun_commands(result, again))
    ]
    running.show(audit, parts, as_json)
    running.finish(audit, announce=True)
