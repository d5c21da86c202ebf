"""`ntk-audit spectrum`."""

import re
from collections.abc import Iterator
from typing import Any

import click

from checks.cli import options
from checks.cli.data_options import data_options, settings_for
from checks.errors import InputError

_ITEM = re.compile(r"(\d{1,18})(?:(?:\.\.|-)(\d{1,18}))?")


def _degrees(text: str) -> Iterator[int]:
    for item in text.replace(",", " ").split():
        match = _ITEM.fullmatch(item)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise InputError(
                f"a degree must be a whole number, or a range such as 0..20, not {item[:30]!r}"
            )
        yield from range(int(match[1]), int(match[2] or match[1]) + 1)


@click.command(
    epilog='Example: ntk-audit spectrum "ntk(4)" --domain sphere --dim 100 --degrees 0..2,10',
    context_settings=options.FORMULA_ARGUMENT,
)
@click.argument("kernel")
@options.domain_option
@options.dim_option
@click.option("--degrees", default="0..10", show_default=True, help="Such as 0,1,40 or 0..20.")
@click.option("--certified", is_flag=True, help="Prove every error bound, by ball arithmetic.")
@data_options
@click.option("--top", default=10, show_default=True, help="With --data, how many to list.")
@options.plot_option
@options.parameters_option
@options.device_option
@options.json_option
def command(plot: options.Plot, as_json: bool, **given: Any) -> None:
    """A kernel's eigenvalues, with error bounds.

    KERNEL is a formula in the cosine u, such as "ntk(3)/3 + 1" or "exp(-sqrt(1-u))". With --data
    they are those of K/n on your rows, and KERNEL may be a formula in two rows' coordinates,
    distance or product, such as "exp(-(x1-y1)**2)", "exp(-dist)" or "(1 + dot)**2".
    """
    settings = settings_for(given, {"top", "device"}, {"domain", "dim", "degrees", "certified"})
    (_on_data if "data" in settings else _on_domain)(plot, as_json, **settings)


def _on_domain(
    plot: options.Plot, as_json: bool, domain: str | None, degrees: str, **settings: Any
) -> None:
    from checks.report.tools import spectrum_lines
    from checks.tools.spectrum import spectrum

    domain = options.chosen_domain(domain, settings["dim"])
    report = spectrum(degrees=_degrees(degrees), domain=domain, **settings)
    if plot:
        from checks.tools.spectrum_plot import plot_spectrum

        plot.draw(plot_spectrum(report))
    options.echo(report.as_json() if as_json else spectrum_lines(report))


def _on_data(plot: options.Plot, as_json: bool, **settings: Any) -> None:
    from checks.report.tools import data_spectrum_lines
    from checks.tools.spectrum_data import data_spectrum

    report = data_spectrum(**settings)
    if plot:
        from checks.tools.spectrum_plot import plot_data_spectrum

        plot.draw(plot_data_spectrum(report))
    options.echo(report.as_json() if as_json else data_spectrum_lines(report))
