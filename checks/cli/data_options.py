"""The options with which `spectrum` and `curve` take a user's own data."""

from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from checks.errors import InputError


def _names(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    return [name.strip() for text in texts for name in text.split(",") if name.strip()]


_OPTIONS = [
    click.option("--data", metavar="FILE", help="Your own rows: a CSV or .npy file."),
    click.option("--label", metavar="COLUMN", help="The labels' column, or a .npy file of them."),
    click.option("--classes", is_flag=True, help="Each distinct label is a class, fitted one-hot."),
    click.option(
        "--columns", multiple=True, callback=_names, metavar="A,B", help="Use only these."
    ),
    click.option("--drop", multiple=True, callback=_names, metavar="A,B", help="Leave these out."),
    click.option("--standardise", is_flag=True, help="Give each column mean 0 and variance 1."),
    click.option("--unit-rows", is_flag=True, help="Then divide each row by its norm."),
    click.option("--fan-in", is_flag=True, help="Or divide by the root of dim, as a layer does."),
]
NAMES = {"data", "label", "classes", "columns", "drop", "standardise", "unit_rows", "fan_in"}


def data_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def settings_for(
    settings: dict[str, Any], with_data: set[str], without: set[str]
) -> dict[str, Any]:
    """Without the options of the other kind of input, which are refused if they were given."""
    context, has_data = click.get_current_context(), settings["data"] is not None
    unused = without if has_data else NAMES | with_data
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name in unused and source is ParameterSource.COMMANDLINE:
            raise InputError(f"{option.opts[0]} must {'not ' * has_data}be given with --data")
    return {name: value for name, value in settings.items() if name not in unused}
