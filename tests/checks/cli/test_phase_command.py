import json

import pytest
from click.testing import CliRunner

from checks.cli.main import main


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def test_the_phase_as_text_and_as_a_picture(tmp_path):
    result = run(
        "phase", "relu", "--weight-std", "1", "--bias-std", "1/2", "--plot", str(tmp_path / "a.svg")
    )
    assert result.exit_code == 0 and "<svg" in (tmp_path / "a.svg").read_text()
    assert "ordered" in result.output and "fixed variance     0.5\n" in result.output
    assert "(squared: 2), but with a bias the variance is unbounded" in result.output


def test_the_phase_as_json():
    found = json.loads(run("phase", "erf", "--json").output)
    edge = found["edge_of_chaos"]["weight_std"]
    assert (found["phase"], found["correlation"]["value"]) == ("chaotic", 0)
    assert edge["value"] == pytest.approx(
        0.886226925452758, abs=edge["error"] + 1e-16
    )  # sqrt(pi)/2
    assert (
        json.loads(run("phase", "gelu", "--weight-std", "2", "--json").output)["variance"]
        == "infinite"
    )


def test_chi_shows_its_side_of_one():
    assert "1 + 7.2e-17" in run("phase", "relu", "--weight-std", "1.4142135623730951").output


def test_decay_says_when_a_law_is_only_measured():
    """Near 0 the kernel is 1 - |angle|, and |angle| has the coefficients -1/(pi k**2)."""
    output = run("decay", "exp(-sqrt((x1-y1)**2 + (x2-y2)**2))", "--dim", "2").output
    assert "mu_k is near 0.318 * k^(-2.000)" in output and "not proved" in output


def test_decay_takes_a_letter_for_the_dimension():
    result = run("decay", "ntk(2, bias=true)", "--dim", "d")
    assert "mu_k ~ constant * k^(-d)" in result.output and "gamma(d/2)" in result.output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("phase", "swish"), "one of abs, erf"),
        (("phase", "tanh", "--weight-std", "0"), "must be positive"),
        (("phase", "tanh", "--weight-std", "1e30"), "must lie between"),
        (("phase", "tanh", "--bias-std", "0,5"), "decimals with a point"),
        (("phase", "tanh", "--power", "2"), "must not be given a power"),
        (("decay", "u", "--dim", "2.5"), "not a valid integer"),
        (("decay", "u", "--dim", "d", "--plot", "a.png"), "must have a number"),
    ],
)
def test_mistakes_are_named(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2 and message in result.output
