"""Options and output that several commands share."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from checks.inputs.domains import DOMAINS
from checks.inputs.files import OutputFile, PlotFile

FORMULA_ARGUMENT = {"ignore_unknown_options": True}  # a formula may start with a minus
Plot = PlotFile | None


def _parameters(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, Any]:
    from checks.formulas.formula import parse_parameters

    return parse_parameters(texts)


def _output(kind: type[OutputFile], ctx: click.Context, _: Any, path: Path | None) -> Any:
    """From here to the end of the command, the output cannot be read as an input."""
    return path and ctx.find_root().with_resource(kind(path))


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on stdout.")
scale_option = click.option(
    "--scale",
    type=click.Choice(["quick", "paper"], case_sensitive=False),
    default="quick",
    show_default=True,
    help="Small ranges, or the paper's own.",
)
device_option = click.option("--device", help="cpu, cuda or cuda:N.  [default: CUDA if present]")
parameters_option = click.option(
    "--set",
    "parameters",
    multiple=True,
    callback=_parameters,
    metavar="NAME=VALUE",
    help="Give a formula's parameter its value. May be repeated.",
)
plot_option = click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=partial(_output, PlotFile),
    help="Draw the result in this PNG, PDF or SVG file.",
)
audit_json_option = click.option(
    "--audit-json",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=partial(_output, OutputFile),
    help="Also write JSON here.",
)
domain_option = click.option(
    "--domain",
    type=click.Choice(DOMAINS, case_sensitive=False),
    help="[default: the sphere if --dim is given, else the circle]",
)
dim_option = click.option("--dim", type=int, help="The number of coordinates of a point.")
keyword_option = click.option(
    "-k", "keyword", metavar="EXPRESSION", help="Only claims whose id matches, as in pytest."
)


def chosen_domain(domain: str | None, dim: int | None) -> str:
    return domain or ("circle" if dim is None else "sphere")


def audit_options(command: Callable[..., None]) -> Callable[..., None]:
    """The path of a user's claims, and the options that `Audit` takes, under its names."""
    path = click.argument("path", required=False, type=click.Path(True, path_type=Path))
    printed = click.option(
        "--printed",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A TOML file that overrides printed values, to audit a revision.",
    )
    seed = click.option("--seed", type=int, default=0, help="Seeds every random draw.")
    jobs = click.option(
        "--jobs",
        type=click.IntRange(1, 1024),
        help="Processes.  [default: one a core for the built-in papers on the CPU, otherwise 1]",
    )

    @wraps(command)
    def tuned(**settings: Any) -> None:
        from checks.processes import tuned_for_claims

        if settings["path"] and not settings["jobs"]:  # they may share state, or want every thread
            command(**settings | {"jobs": 1})
        else:
            with tuned_for_claims():
                command(**settings)

    return path(scale_option(device_option(seed(printed(jobs(tuned))))))


def echo(output: Mapping[str, Any] | Iterable[str]) -> None:
    """Lines, or strict JSON, in which a value that can be infinite must be null or text."""
    if isinstance(output, Mapping):
        output = [json.dumps({"format": 1, **output}, indent=2, allow_nan=False)]
    click.echo("\n".join(output))
