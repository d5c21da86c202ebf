import json
import subprocess
import sys
from fractions import Fraction

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.cli.main import main
from checks.tools.scan.tool import scan

RECURSION = r"Let $g_0(x) = x$ and $g_n(x) = 2 g_{n-1}(x) + 1$. Then "
# Classical results, each with a slip that makes it false.
TRUE = [
    (r"\[ \sum_{j=1}^n j^2 = \frac{n(n+1)(2n+1)}{6} \]", "{6}", "{3}"),
    (r"\[ \int_0^\infty t^{s} e^{-t} dt = \Gamma(s+1) \]", "s+1", "s+2"),
    (r"\[ \sum_{k=1}^\infty \frac{1}{k^2} = \frac{\pi^2}{6} \]", "{6}", "{8}"),
    (r"\[ \frac{d}{dx} \arctan(x) = \frac{1}{1+x^2} \]", "1+x", "1-x"),
    (r"\[ \lim_{n \to \infty} (1 + x/n)^n = e^{x} \]", "e^{x}", "e^{2x}"),
    (r"As $t \to 0$, we have $\cos(t) = 1 - t^2/2 + O(t^4)$.", "/2", "/3"),
    (r"We have $n! \sim \sqrt{2 \pi n} (n/e)^n$.", r"2 \pi", r"\pi"),
    (r"We have $\pi^2/6 \approx 1.645$.", "1.645", "1.465"),
    (r"\[ \frac{1}{n(n+1)} \le \frac{1}{n^2} \]", "n+1", "n-1"),
    (RECURSION + r"$g_n(x) + 1 = 2^n (x + 1)$.", "2^n", "3^n"),
    (r"\[ \sum_{i=1}^n (a_i + 1)^2 = n + \sum_{i=1}^n (a_i^2 + 2 a_i) \]", "2 a_i", "3 a_i"),
]


def relations(folder, text):
    (folder / "a.tex").write_text(text)
    return scan(folder / "a.tex").relations


@pytest.mark.parametrize(("text", "old", "new"), TRUE)
def test_a_true_relation_stands_and_its_misprint_falls(tmp_path, text, old, new):
    assert relations(tmp_path, text)[-1].verdict in ("holds", "supported")
    spoilt = relations(tmp_path, text.replace(old, new))[-1]
    assert spoilt.verdict == "refuted"
    assert spoilt.witness.left != spoilt.witness.right


def test_a_proof_rests_on_what_is_supposed_and_not_on_what_is_claimed(tmp_path):
    bound = r"x^3 + y \le x + y"
    (supposed,) = relations(tmp_path, rf"For $0 < x < 1$ we have \[ {bound} \]")
    assert (supposed.verdict, set(supposed.conditions)) == ("holds", {"0<x", "x<1"})
    twice = relations(tmp_path, rf"We have \[ {bound} . \] Hence \[ {bound} . \]")
    assert [relation.verdict for relation in twice] == ["open", "open"]


def test_a_huge_number_is_not_written_out_for_a_proof(tmp_path):
    (found,) = relations(tmp_path, r"\[ 2^{10^{12}} \cdot (x + 1) \ge 2^{10^{12}} \cdot x \]")
    assert found.verdict == "supported"


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 9), st.integers(1, 9), st.booleans())
def test_a_witness_can_be_checked_by_hand(tmp_path_factory, a, b, is_true):
    middle = a + b + (not is_true)
    text = rf"\[ (x + {a})(x + {b}) = x^2 + {middle}x + {a * b} \]"
    (found,) = relations(tmp_path_factory.getbasetemp(), text)
    assert (found.verdict == "refuted") != is_true
    if found.witness:
        x = Fraction(found.witness.point["x"])
        assert float(found.witness.left) == pytest.approx((x + a) * (x + b))


def test_a_slow_formula_stops_nothing(tmp_path):
    slow = r"\sum_{i=1}^{1000} \sum_{j=1}^{1000} \sum_{k=1}^{1000} (i+j+k)"
    first, second = relations(tmp_path, rf"\[ {slow} = 7 \] \[ 2 + 2 = 4 \]")
    assert (first.verdict, second.verdict) == ("open", "holds")
    assert "the limit" in first.reason


def test_hints_exit_code_and_page(tmp_path):
    paper, hints, out = tmp_path / "a.tex", tmp_path / "h.toml", tmp_path / "out"
    paper.write_text("\\[ w_0(2x) = 2 w_0(x) + x^2 \\]\n$y + 1 = \\text{<script>}z$ $a^2 = <b>$")
    arguments = ["scan", str(paper), "--fail-on", "refuted", "--json", "--out", str(out)]

    def run(text):
        hints.write_text(text)
        return CliRunner().invoke(main, [*arguments, "--hints", str(hints)])

    assert json.loads(run("").stdout)["relations"][0]["verdict"] == "open"
    defined = "definitions = ['w_0(x) = x^2']\nranges = ['x > 2']\n"
    refuted = run(defined)
    assert refuted.exit_code == 1
    assert Fraction(json.loads(refuted.stdout)["relations"][0]["witness"]["point"]["x"]) > 2
    assert run(defined + "[dismiss]\n'a.tex:1' = 'known'").exit_code == 0
    assert run("definition = []").exit_code == 2
    page = (out / "scan.html").read_text()
    assert "<math" in page
    assert "<script" not in page
    assert CliRunner().invoke(main, ["check", str(out / "open_claims.py")]).exit_code == 0


def test_it_needs_no_torch():
    code = "import sys, checks.cli.main, checks.report.scan; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
