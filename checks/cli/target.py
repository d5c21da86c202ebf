"""`ntk-audit target`."""

from typing import Any

import click

from checks.cli import options


@click.command(
    epilog='Example: ntk-audit target "sawtooth(6)" --noise 0.5 --error 0.01 --plot target.png',
    context_settings=options.FORMULA_ARGUMENT,
)
@click.argument("target")
@click.option("--kernel", default="ntk(4, bias=true)", show_default=True, help="A formula in u.")
@click.option(
    "--error", type=float, help="The mean squared error to reach.  [default: 1% of the variance]"
)
@click.option("--noise", default=0.0, show_default=True, help="The noise's standard deviation.")
@click.option(
    "--embedding",
    type=click.Choice(["reflection", "periodic"], case_sensitive=False),
    default="reflection",
    show_default=True,
    help="How a function of z in [0, 1] goes on the circle.",
)
@options.domain_option
@click.option("--dim", type=int, help="The number of coordinates.  [default for a parity: 30]")
@click.option("--top", default=5, show_default=True, help="How many harmonics to list.")
@options.plot_option
@options.parameters_option
@options.json_option
def command(plot: options.Plot, as_json: bool, **settings: Any) -> None:
    """A target's Fourier spectrum, its RKHS norm, and the samples that a kernel needs.

    TARGET is sawtooth(L), parity(k), a formula in theta such as "abs(sin(3*theta))", one in
    coordinates such as "x1*x2 + sin(x3)", or a CSV file with the columns theta and y.
    """
    from checks.report.tools import target_lines
    from checks.tools.target import analyse_target

    report = analyse_target(**settings)
    if plot:
        from checks.tools.target_plot import plot_target

        plot.draw(plot_target(report))
    options.echo(report.as_json() if as_json else target_lines(report))
