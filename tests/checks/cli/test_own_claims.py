"""The commands that run claims, on a file outside the package."""

import json

import pytest
from click.testing import CliRunner

from checks.cli.main import main

CLAIMS = """
from checks.engine import Paper
from theory.symbols import L

paper = Paper(
    "mine",
    printed={"lemma1.norm": "2**(L-1)", "sizes": {"peaks": "<= L", "slope": "-1.980"}},
    verdicts={"lemma1.norm": "refuted"},
)

@paper.claim("lemma1.norm", "Lemma 1", "A [bold]norm.")
def norm(evidence):
    evidence.derived(2**L, "By hand.")

@paper.claim("sizes", "Table 1", "Two sizes.", depends_on=["lemma1.norm"])
def sizes(evidence):
    evidence.derived(L, "By hand.", name="peaks")
    evidence.measured(-1.9798, "A fit.", name="slope", reason="exact")
"""


@pytest.fixture
def run(tmp_path):
    def invoke(*arguments, claims=CLAIMS, printed=None):
        (tmp_path / "claims.py").write_text(claims)
        arguments = [*arguments, str(tmp_path / "claims.py"), "--device", "cpu"]
        if printed is not None:
            (tmp_path / "printed.toml").write_bytes(printed)
            arguments += ["--printed", str(tmp_path / "printed.toml")]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return invoke


def verdicts(result):
    return [claim["verdict"] for claim in json.loads(result.stdout)["claims"]]


def test_the_summary_fits_and_starts_with_the_findings(run):
    result = run("check")
    assert result.exit_code == 0
    assert max(map(len, result.stdout.splitlines())) <= 100
    assert result.stdout.index("norm is 2^L, not 2^(L - 1)") < result.stdout.index("-1.980")


def test_the_json_has_the_promised_fields(run, tmp_path):
    run("check", "--audit-json", str(tmp_path / "new" / "audit.json"))
    document = json.loads((tmp_path / "new" / "audit.json").read_text())
    expected = {
        "id": "lemma1.norm",
        "paper": "mine",
        "location": "Lemma 1",
        "statement": "A [bold]norm.",
        "verdict": "refuted",
        "severity": None,
        "printed": {"value": "2**(L-1)"},
        "derived": {"value": "2**L"},
        "measured": {},
        "correction": "Print 2**L.",
        "depends_on": [],
    }
    first, second = document["claims"]
    assert document["format"] == 1
    assert {name: first[name] for name in expected} == expected
    assert [(e["kind"], e["summary"]) for e in first["evidence"]] == [("exact", "By hand.")]
    assert second["rests_on_failed"] == ["lemma1.norm"]


def test_explain_and_constants(run):
    assert "A [bold]norm." in run("explain", "mine:lemma1.norm").stdout
    assert "-1.980" in run("constants").stdout
    assert "Did you mean 'lemma1.norm'" in run("explain", "lemma1.nrom").stderr


@pytest.mark.parametrize(
    ("keyword", "expected"),
    [("LEMMA1", ["refuted"]), ("mine and not (lemma1.norm or x-y)", ["holds"])],
)
def test_selection(run, keyword, expected):
    assert verdicts(run("check", "--json", "-k", keyword)) == expected


@pytest.mark.parametrize(
    ("arguments", "old", "new", "code", "message"),
    [
        (["--fail-on", "open, refuted"], "", "", 1, "--fail-on lists"),
        (["--fail-on", "refutd"], "", "", 2, "Did you mean 'refuted'"),
        (["-k", "size s"], "", "", 2, "joined by and"),
        (["-k", "lemna1"], "", "", 2, "Did you mean 'lemma1'"),
        ([], ': "refuted"', ': "holds"', 1, "recorded verdict is holds"),
        ([], "-1.9798", "1/0", 1, "line 18: ZeroDivisionError"),
        ([], "import L", "import Ell", 2, "line 3: ImportError"),
        ([], "from checks", "raise SystemExit(0)\nfrom checks", 2, "SystemExit"),
        ([], '["lemma1.norm"]', '["lemma1.nrm"]', 2, "declares no such claim"),
        ([], '["lemma1.norm"]', '["sizes"]', 2, "depend on each other"),
    ],
)
def test_exit_codes(run, arguments, old, new, code, message):
    result = run("check", *arguments, claims=CLAIMS.replace(old, new))
    assert result.exit_code == code
    assert message in result.output


@pytest.mark.parametrize(
    "content",
    [
        b'"lemma1.norm" = "2**L"',
        b'\xef\xbb\xbfformat = 1\r\n\r\n# revised\r\n"Lemma1.Norm" = " 2^L "\r\n',
        b"lemma1.norm = '2**L'",
        b'[lemma1]\nnorm = "2**L"',
        b'"mine:lemma1.norm" = "2**L"\nsizes = { slope = -1.980, peaks = "2*L" }',
    ],
)
def test_a_revision_changes_the_verdict_and_does_not_fail_the_run(run, content):
    result = run("check", "--json", printed=content)
    assert (result.exit_code, verdicts(result)) == (0, ["holds", "holds"])
    assert [change["from"] for change in json.loads(result.stdout)["changed"]] == ["refuted"]


def test_an_unquoted_number_keeps_its_last_zero(run):
    assert verdicts(run("check", "--json", printed=b"sizes.slope = -1.9800"))[1] == "refuted"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'"lemma1.nrm" = "1"', "Did you mean 'lemma1.norm'"),
        (b'"lemma1.norm" = "2**l"', "Did you mean 'L'"),
        (b'"lemma1.norm" = 2**L', "is not TOML"),
        (b'"lemma1.norm" = [1]', "as a string"),
        (b'sizes = "1"', "give a table"),
        (b'sizes.slop = "1"', "Did you mean 'slope'"),
        (b'sizes.slope = "1"\n"sizes.slope" = "2"', "twice"),
        (b"format = 2", "reads format 1"),
        (b"", "no printed value"),
        ('sizes.slope = "1"'.encode("utf-16"), "save it as UTF-8"),
        (b"a = " + b"[" * 10_000, "nested too deeply"),
        (b"a." * 50_000 + b"a = 1", "limit"),
        (b'"lemma1.norm" = "9**9**9**9"', "limit"),
        (b'"lemma1.norm" = "' + b"(" * 10_000 + b'"', "limit"),
        (b'"lemma1.norm" = "ntk(10**9)"', "not a known function"),
        (b"'lemma1.norm' = '__import__(\"os\")'", "not allowed"),
        (b'"lemma1.norm" = "L.func"', "attribute access"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_revision_is_refused_with_the_cause(run, content, message):
    result = run("check", printed=content)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_report_writes_json_and_its_commands_repeat_the_run(run, tmp_path):
    out = ["--out", str(tmp_path), "--seed", "-3", "--audit-json"]
    assert (
        run("report", *out, str(tmp_path / "a.json"), printed=b"sizes.peaks = 'L'").exit_code == 0
    )
    assert json.loads((tmp_path / "a.json").read_text())["findings"][0]["claims"] == ["lemma1.norm"]
    again = (
        f"explain sizes {tmp_path / 'claims.py'} --printed {tmp_path / 'printed.toml'} --seed=-3"
    )
    assert again in (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "report's own files" in run("report", *out, str(tmp_path / "errata.md")).stderr
