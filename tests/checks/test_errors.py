"""Only bad input may become an `InputError`, or otherwise exit with status 2."""

import pytest

from checks.cli.failures import explained
from checks.inputs.targets import parse_target
from checks.tools.decay import compare_rkhs, decay
from checks.tools.spectrum import spectrum


@pytest.mark.parametrize(
    ("place", "call"),
    [
        ("checks.inputs.targets.expand_function", lambda: parse_target("cos(theta)")),
        ("checks.inputs.samples.expand_samples", lambda: parse_target("table.csv")),
        ("checks.formulas.formula.plain_spelling", lambda: parse_target("theta")),
        ("checks.tools.spectrum_balls.sphere_enclosures", lambda: spectrum("abs(u)", [0], dim=3)),
        ("checks.tools.decay.decay_law", lambda: decay("k0(u)", 3)),
        ("theory.endpoints.expansion._expand", lambda: decay("sqrt(7 - 7*u)", 3)),
        ("theory.harmonics.rkhs.decay_law", lambda: compare_rkhs("u", "u", 3)),
    ],
)
def test_a_value_error_from_a_bug_keeps_its_traceback(place, call, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text("theta,y\n0,1\n2,0\n4,1\n", encoding="utf-8")
    monkeypatch.setattr(place, "{0[x}".format)  # compiled, so it fails in the frame that calls it
    with pytest.raises(ValueError, match="expected '}'") as caught:
        call()
    error = caught.value
    while error.__traceback__.tb_frame.f_code.co_filename == __file__:  # not a user's callback
        error.__traceback__ = error.__traceback__.tb_next
    assert explained(error) is None
