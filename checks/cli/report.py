"""`ntk-audit report`."""

from pathlib import Path
from typing import Any

import click

from checks.cli import options
from checks.cli.anchor import source_option
from checks.inputs.files import OutputFile


@click.command("report", epilog="Example: ntk-audit report --out report")
@click.option("--out", required=True, type=click.Path(path_type=Path), help="Folder to write to.")
@options.keyword_option
@options.audit_options
@options.audit_json_option
@source_option
def command(
    path: Path | None,
    out: Path,
    keyword: str | None,
    audit_json: OutputFile | None,
    sources: tuple[Path, ...],
    **settings: Any,
) -> None:
    """Write the audit as a web page, and its errata as Markdown and LaTeX.

    PATH holds your own claims. OUT/index.html is self-contained and works offline.
    """
    from checks.cli import running
    from checks.engine.selection import select
    from checks.report.commands import run_options
    from checks.report.document import write_document
    from checks.report.folder import report_folder
    from checks.report.page import write_report

    report_folder(out, audit_json)  # refuses now, and not after the audit
    audit = running.start_audit(path, **settings)
    chosen = select(audit.claims, keyword)
    passages = running.passages(audit, chosen, sources)
    if audit_json:
        audit_json.require_not_input()
    running.run_claims(audit, chosen)
    for file in write_report(audit, out, run_options(audit, path, settings["printed"]), passages):
        click.echo(f"wrote {file}")
    if audit_json:
        write_document(audit, audit_json, passages)
    running.finish(audit, announce=True)
