"""`ntk-audit anchor`, and what `--source` prints."""

import json

import pytest
from click.testing import CliRunner

from checks.cli.main import main
from checks.errors import InputError
from checks.inputs.anchors import read_anchors
from checks.report.beside import lines
from tests.checks.tools.beside.sums import CLAIMS, PAPER, edited, line_of, set_beside, write_piles

SPARE = 'paper.claim("spare", "Section 2", "It is left over.")(gather)'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_piles(tmp_path)
    return tmp_path


def anchor(*words):
    return CliRunner().invoke(main, ["anchor", "piles.tex", *words], catch_exceptions=False)


def test_it_adds_to_the_file(folder):
    before, reason = (folder / "anchors.toml").read_text(), 'Only "notation", as in \\eqref 🙂.'
    assert anchor(f"piles.tex:{line_of('&= d')}", "--reason", reason).exit_code == 0
    assert (folder / "anchors.toml").read_text(encoding="utf-8").startswith(before)
    assert set_beside(folder)["sources"][0]["coverage"][-1]["reason"] == reason


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["row", "--claim", "a"], "Did you mean 'rows'?"),
        (["pile.tex:9", "--claim", "a"], "Did you mean 'piles.tex'?"),
        (["900", "--claim", "a"], "must hold some of the paper's text"),
        (["rows"], "either --claim or --reason"),
        (["rows", "--claim", "a", "--words", "pyramid"], "occurs 0 times"),
        (["rows", "--claim", "a", "--value", "value=1"], "occurs 3 times"),
        (["rows", "--claim", "a", "--value", r"value=\ge"], "a formula that can be read"),
        (["rows", "--claim", "a", "--value", "1"], "NAME=LATEX"),
        (["rows", "--claim", "a", "--to", "piles.tex"], "is not TOML"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(folder, words, message):
    before = (folder / "anchors.toml").read_text()
    result = anchor(*words)
    assert result.exit_code == 2 and message in result.output
    assert (folder / "anchors.toml").read_text() == before
    assert (folder / "piles.tex").read_text() == PAPER


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "format 2"),
        ("claim =", "clam =", "passage 1: there is no key 'clam'. Did you mean 'claim'"),
        ('claim = "rows"', "claim = 3", "claim must be text"),
        ('claim = "rows"', "", "either a claim or a reason"),
        ('fingerprint = "', 'fingerprint = "x', "anchors.toml: a fingerprint must be"),
        ('place = "', 'place = "x', "the anchor of rows: the place of a value must be"),
        ('place = "', 'form = "2*(", place = "', "the anchor of rows: cannot read"),
        ('place = "', 'form = "n*(n + 1)/2", place = "', "the anchor of rows: a form must use"),
    ],
)
def test_a_damaged_file_is_refused(folder, old, new, message):
    file = folder / "anchors.toml"
    file.write_text(edited(old, new, text=file.read_text()))
    with pytest.raises(InputError, match=message):
        set_beside(folder)


def test_a_file_saved_on_windows_is_the_same(folder):
    file = folder / "anchors.toml"
    before = read_anchors(file)
    file.write_bytes(file.read_text().rstrip().replace("\n", "\r\n").encode("utf-8-sig"))
    assert anchor("rows", "--claim", "rows").exit_code == 0
    assert read_anchors(file)[:-1] == before


def test_the_summary_names_each_trouble(folder):
    anchor("rows", "--claim", "rose")
    shown = list(lines(set_beside(folder, edited("2^{n-1}", "2^n"))))
    assert shown[:4] == [
        "Passages: 3 found, 1 changed.",
        f"  orders: changed, at new.tex:{line_of('A pile')}. Its words differ.",
        "Printed values: 5 confirmed, 1 differs.",
        "  orders = 2**(n - 1): differs. The paper has 2^n.",
    ]
    assert "5 with a claim, 2 with a reason for none, 3 with neither" in shown[4]
    assert shown[-2].endswith("Eq. (2) has no claim.") and "rose has an anchor" in shown[-1]


def check(*words):
    return CliRunner().invoke(main, ["check", "claims.py", *words], catch_exceptions=False)


def test_check_shows_a_changed_passage_and_the_scans_findings(folder):
    (folder / "new.tex").write_text(edited("2^{n-1}", "2^n"))
    result = check("--source", "new.tex", "--audit-json", "audit.json")
    assert result.exit_code == 0 and "orders: changed" in result.output
    assert f"new.tex:{line_of('sum_')} (layers): " in result.output
    saved = json.loads((folder / "audit.json").read_text())["beside"]
    assert saved == json.loads(check("--source", "new.tex", "--json").stdout)["beside"]
    assert saved["claims"]["piles:orders"]["values"][0]["status"] == "differs"


@pytest.mark.parametrize("name", ["piles.tex", "anchors.toml"])
def test_the_json_never_replaces_the_paper_or_its_anchors(folder, name):
    before = (folder / name).read_bytes()
    assert check("--source", "piles.tex", "--audit-json", name).exit_code == 2
    assert (folder / name).read_bytes() == before


def test_a_source_is_recognised_although_no_claim_of_its_paper_is_chosen(folder):
    (folder / "other.py").write_text(CLAIMS.replace('"piles"', '"other"') + SPARE)
    (folder / "other.anchors.toml").write_text("format = 1")
    words = ["check", ".", "-k", "spare", "--source", "piles.tex"]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0 and "whose source was not given: 1." in result.output
