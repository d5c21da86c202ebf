"""`ntk-audit constants`."""

from functools import partial
from typing import Any

import click

from checks.cli import options


@click.command("constants", epilog="Example: ntk-audit constants -k lemma1")
@options.keyword_option
@click.option(
    "--all", "everything", is_flag=True, help="Every printed value, not just the key ones."
)
@options.audit_options
@options.json_option
def command(keyword: str | None, everything: bool, as_json: bool, **settings: Any) -> None:
    """Set printed constants beside derived and measured ones."""
    from checks.cli import running
    from checks.engine.selection import with_constants
    from checks.report import terminal

    choose = partial(with_constants, expression=keyword, every=everything)
    audit = running.start_audit(choose=choose, **settings)
    running.run_claims(audit, choose(audit.claims))
    running.show(audit, terminal.constants(audit), as_json)
    running.finish(audit, announce=True)
