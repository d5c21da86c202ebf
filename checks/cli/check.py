"""`ntk-audit check`."""

from functools import partial
from typing import Any

import click

from checks.cli import options
from checks.inputs.files import OutputFile


@click.command("check", epilog="Example: ntk-audit check -k lemma1 --audit-json audit.json")
@options.keyword_option
@options.audit_options
@options.audit_json_option
@click.option("--fail-on", default="", metavar="VERDICT,...", help="Exit 1 on these verdicts.")
@click.option("-v", "--verbose", is_flag=True, help="Also show every claim.")
@options.json_option
def command(
    keyword: str | None,
    audit_json: OutputFile | None,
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
    audit = running.start_audit(choose=choose, **settings)
    if audit_json:
        audit_json.require_not_input()
    running.run_claims(audit, choose(audit.claims))
    if audit_json:
        document.write_document(audit, audit_json)
    running.show(audit, terminal.summary(audit, verbose), as_json)
    running.finish(audit)
