"""`ntk-audit decay`."""

from dataclasses import asdict
from typing import Any

import click

from checks.cli import options

_PLOTTED = [*range(1, 15), *(k + odd for k in (16, 22, 32, 44, 64, 90, 128, 200) for odd in (0, 1))]


def _dimension(ctx: click.Context, option: click.Parameter, text: str) -> Any:
    if len(text) == 1 and text.isalpha():
        import sympy as sp

        return sp.Symbol(text, integer=True, positive=True)
    return click.INT(text, option, ctx)


@click.command(
    epilog='Example: ntk-audit decay "ntk(4)" --dim 3 --compare "exp(-sqrt(1-u))"',
    context_settings=options.FORMULA_ARGUMENT,
)
@click.argument("kernel")
@click.option(
    "--dim",
    required=True,
    callback=_dimension,
    metavar="INTEGER|LETTER",
    help="The number of coordinates: 2 is the circle. A letter, such as d, stands for any.",
)
@click.option("--compare", metavar="KERNEL", help="Also decide whether this one has the same RKHS.")
@options.plot_option
@options.parameters_option
@options.json_option
def command(
    kernel: str, compare: str | None, plot: options.Plot, as_json: bool, **settings: Any
) -> None:
    """The exact law of a kernel's eigenvalues on the sphere.

    KERNEL is a formula in the cosine u, such as "k0(k0(u))" or "ntk(9, bias_std=0.1)".
    """
    from checks.report.decay import decay_lines
    from checks.tools.decay import compare_rkhs, decay

    if plot and not isinstance(settings["dim"], int):
        raise click.UsageError("--plot must have a number for --dim.")
    report = decay(kernel, **settings)
    comparison = None if compare is None else compare_rkhs(kernel, compare, **settings)
    if plot:
        from checks.tools.spectrum import spectrum
        from checks.tools.spectrum_plot import plot_spectrum

        plot.draw(plot_spectrum(spectrum(kernel, _PLOTTED, **settings)))
    rkhs = comparison and {"other": compare, "same": comparison.same, **asdict(comparison)}
    lines = decay_lines(report, comparison, compare)
    options.echo(report.as_json() | {"rkhs": rkhs} if as_json else lines)
