"""`ntk-audit phase`."""

import click

from checks.cli import options


@click.command(epilog='Example: ntk-audit phase tanh --weight-std 1.3 --bias-std "sqrt(0.05)"')
@click.argument("activation")
@click.option("--weight-std", metavar="NUMBER", help="[default: sqrt(2) for relu, else 1]")
@click.option("--bias-std", metavar="NUMBER", help="[default: 0]")
@click.option("--slope", metavar="NUMBER", help="Of leaky_relu.  [default: 0.01]")
@click.option("--power", metavar="INTEGER", help="Of relu.  [default: 1]")
@options.plot_option
@options.json_option
def command(activation: str, plot: options.Plot, as_json: bool, **numbers: str | None) -> None:
    """Whether a deep network is ordered or chaotic, and where the edge lies.

    ACTIVATION is abs, erf, gelu, leaky_relu, relu, silu, sin or tanh. A NUMBER may be a formula.
    """
    from checks.formulas.formula import parse_formula
    from checks.report.phase import phase_lines
    from checks.tools.phase import phase

    given = {name: parse_formula(text) for name, text in numbers.items() if text is not None}
    report = phase(activation.lower(), **given)
    if plot:
        from checks.tools.phase_plot import plot_phase

        plot.draw(plot_phase(report))
    options.echo(report.as_json() if as_json else phase_lines(report))
