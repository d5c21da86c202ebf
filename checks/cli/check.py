"""`ntk-audit check`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from checks.cli import options
from checks.cli.anchor import source_option
from checks.inputs.files import OutputFile


@click.command("check", epilog="Example: ntk-audit check -k lemma1 --audit-json audit.json")
@options.keyword_option
@options.audit_options
@options.audit_json_option
@source_option
@click.option("--fail-on", default="", metavar="VERDICT,...", help="Exit 1 on these verdicts.")
@click.option("-v", "--verbose", is_flag=True, help="Also show every claim.")
@options.json_option
def command(
    keyword: str | None,
    audit_json: OutputFile | None,
    sources: tuple[Path, ...],
    verbose: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Audit the built-in papers, or your own claims in PATH.

    Exits 1 if a claim crashes, or if its verdict is not the recorded one.
    """
    from checks.cli import running
    from checks.engine.selection import select
    from checks.report import document, terminal

    choose = partial(select, expression=keyword)
    # A source is matched against all the claims, and an outline does not know its anchors.
    audit = running.start_audit(choose=None if sources else choose, **settings)
    chosen = choose(audit.claims)
    passages = running.passages(audit, chosen, sources)
    if audit_json:
        audit_json.require_not_input()
    running.run_claims(audit, chosen)
    if audit_json:
        document.write_document(audit, audit_json, passages)
    running.show(audit, terminal.summary(audit, verbose, passages), as_json, passages)
    running.finish(audit)
