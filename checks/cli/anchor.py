"""`ntk-audit anchor`."""

from pathlib import Path
from typing import Any

import click

source_option = click.option(
    "--source",
    "sources",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    metavar="PAPER",
    help="The paper itself, to check each claim against its passage. May be repeated.",
)


def _values(_: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in text for text in texts):
        raise click.BadParameter("it must be written NAME=LATEX, as in 'value=2^{L-1}'")
    return {name.strip(): latex for name, _, latex in (text.partition("=") for text in texts)}


@click.command("anchor", epilog="Example: ntk-audit anchor main.tex 12-15 --claim lemma1.sum")
@click.argument("paper", type=click.Path(exists=True, path_type=Path))
@click.argument("place")
@click.option("--claim", default="", metavar="ID", help="The claim that this passage makes.")
@click.option("--reason", default="", help="Or why it has no claim.")
@click.option(
    "--words", default="", help="Only the sentences that hold these, or 'FIRST ... LAST'."
)
@click.option(
    "--value",
    "values",
    multiple=True,
    callback=_values,
    metavar="NAME=LATEX",
    help="Where a printed value stands, quoted from the passage; if that occurs twice, as "
    "'words before <<it>>'. May be repeated.",
)
@click.option("--document", "source", default="paper", help="Its name, if claims quote several.")
@click.option(
    "--to",
    type=click.Path(dir_okay=False, path_type=Path),
    default="anchors.toml",
    show_default=True,
    help="The file to add it to, which must lie beside the claims.",
)
def command(paper: Path, place: str, to: Path, **fields: Any) -> None:
    """Tie a claim to its passage in PAPER, for --source. No text of the paper is stored.

    PLACE is FILE:FIRST-LAST, lines of the main file, or a LaTeX label.
    """
    from checks.inputs.anchors import add_anchor
    from checks.tools.beside import make_anchor

    if bool(fields["claim"]) == bool(fields["reason"]):
        raise click.UsageError("there must be either --claim or --reason")
    anchor = make_anchor(paper, place, **fields)
    add_anchor(to, anchor)
    click.echo(f"added {anchor.at}{anchor.name and f' ({anchor.name})'} to {to}")
