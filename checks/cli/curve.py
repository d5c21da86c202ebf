"""`ntk-audit curve`."""

import math
import re
from dataclasses import asdict
from typing import Any, Literal

import click

from checks.cli import options
from checks.cli.data_options import data_options, settings_for
from checks.errors import InputError


def _sizes(text: str) -> list[int]:
    sizes = []
    for item in text.replace(",", " ").split():
        if re.fullmatch(r"0\d\d", item):
            raise InputError(f"commas separate sample sizes, so 10,000 must be 10000 in {text!r}")
        try:
            size = float(item)
        except ValueError:
            size = math.nan
        if not size.is_integer():
            raise InputError(
                f"a sample size must be a whole number, as 100 or 1e4, not {item[:30]!r}"
            )
        sizes.append(int(size))
    return sizes


def _ridge(text: str) -> float | Literal["tuned"]:
    if text.strip().lower() == "tuned":
        return "tuned"
    try:
        return float(text)
    except ValueError:
        raise InputError(
            f"the ridge must be a number, as 1e-4, or tuned, not {text[:30]!r}"
        ) from None


@click.command(
    epilog='Example: ntk-audit curve "ntk(4)" --target "sawtooth(6)" --n 1000,10000 --noise 0.5',
    context_settings=options.FORMULA_ARGUMENT,
)
@click.argument("kernel")
@options.domain_option
@options.dim_option
@click.option(
    "--target", help="sawtooth(L), parity(k), a formula in theta or in x1, x2, ..., or a CSV file."
)
@data_options
@click.option(
    "--n",
    "sizes",
    help="Sample sizes: to 2e6 on the circle, else to 5e4.  [default: 100,1000, or by the data]",
)
@click.option("--noise", default=0.0, show_default=True, help="The noise's standard deviation.")
@click.option(
    "--ridge",
    default="tuned",
    show_default=True,
    help="lambda in K + n lambda I, or tuned: the one of least risk.",
)
@click.option("--trials", default=5, show_default=True, help="Fits at each size; 0 only predicts.")
@click.option("--seed", default=0, show_default=True, help="Seeds the points and the noise.")
@options.plot_option
@options.parameters_option
@options.device_option
@options.json_option
def command(sizes: str | None, ridge: str, plot: options.Plot, as_json: bool, **given: Any) -> None:
    """A learning curve, predicted from the spectrum and measured.

    KERNEL is a formula in the cosine u, such as "ntk(4)" or "exp(-sqrt(1-u))". Errors are mean
    squared errors of kernel ridge regression: against a noiseless --target, or against the --label
    of held-out rows of --data. Where the theory does not hold, the prediction is left out.
    """
    settings = settings_for(given, set(), {"domain", "dim", "target", "noise"})
    settings["ridge"], counts = _ridge(ridge), None if sizes is None else _sizes(sizes)
    settings["progress"] = lambda n: click.echo(f"fitting n = {n:,}", err=True)

    from checks.report.tools import curve_lines
    from checks.tools.curve import Curve, learning_curve
    from checks.tools.curve_data import DataCurve, data_curve

    curve: Curve | DataCurve
    if "data" in settings:
        curve = data_curve(sizes=counts, **settings)
    elif settings["target"] is None:
        raise InputError("there must be something to learn: give --target, or --data and --label")
    else:
        settings["domain"] = options.chosen_domain(settings["domain"], settings["dim"])
        curve = learning_curve(sizes=[100, 1000] if counts is None else counts, **settings)
    if plot:
        from checks.tools.curve_plot import plot_curve

        plot.draw(plot_curve(curve))
    options.echo(asdict(curve) if as_json else curve_lines(curve))
