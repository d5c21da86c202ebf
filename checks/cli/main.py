"""The `ntk-audit` command."""

import importlib
import pkgutil
import signal
from typing import Any

import click

from checks import cli
from checks.cli.failures import explained
from numerics.machine import keep_threads_within_quota
from theory.proof.output import escape_unencodable

_NOT_COMMANDS = {"data_options", "failures", "main", "options", "running"}


class Commands(click.Group):
    """Finds a command in each module of this package, and reports mistakes without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({found.name for found in pkgutil.iter_modules(cli.__path__)} - _NOT_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        from checks.errors import suggest

        names = self.list_commands(ctx)
        if cmd_name not in names:
            ctx.fail(f"there is no command {cmd_name!r}.{suggest(cmd_name, names)}")
        return importlib.import_module(f"{cli.__name__}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        escape_unencodable()
        keep_threads_within_quota()
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, click.ClickException, click.Abort, click.exceptions.Exit):
            raise  # click ends these quietly, or with their own message
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(128 + signal.SIGINT)
        except Exception as error:
            if message := explained(error):
                raise message from None
            raise


@click.group(cls=Commands, epilog="Example: ntk-audit check -k lemma1")
@click.version_option(package_name="ntk-audit")
def main() -> None:
    """Audit theorems about the neural tangent kernel, symbolically and numerically."""
