"""Claims that are read from their source, and not imported."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import checks.papers
from checks.engine import Paper
from checks.engine.audit import Audit
from checks.engine.findings import AuditError
from checks.engine.loading import built_in_papers
from checks.engine.outline import declarations, outlined
from checks.engine.paper import claims_of
from checks.engine.selection import one_claim
from theory.folders import paper_folders

PLAIN = '@paper.claim("a", "", "", depends_on=["b"], same_cause_as="c")\ndef a(evidence): ...\n'


def links(paper):
    return {claim.id: (claim.depends_on, claim.same_cause_as) for claim in claims_of(paper)}


def test_the_outline_of_each_built_in_paper_is_what_importing_it_gives():
    folders = paper_folders(Path(checks.papers.__file__).parent)
    for folder, paper in zip(folders, built_in_papers(), strict=True):
        declared = declarations(folder)
        assert declared, f"{folder.name} computes an id or a link, so it is always loaded whole"
        assert links(outlined(Paper("empty"), declared)) == links(paper)


@pytest.mark.parametrize(
    "source",
    [
        'for id in "xy":\n    paper.claim(id, "", "")(print)',
        '@paper.claim(f"x{1}", "", "")\ndef x(evidence): ...',
        '@paper.claim(id="x", location="", statement="")\ndef x(evidence): ...',
        '@paper.claim("x", "", "", depends_on=STEPS)\ndef x(evidence): ...',
        '@paper.claim("x", "", "", **shared)\ndef x(evidence): ...',
        'step = partial(paper.claim, location="")\n@step("x", statement="")\ndef x(evidence): ...',
        'claim = partial(paper.claim, depends_on=["a"])\n@claim("x", "", "")\ndef x(evidence): ...',
        'if True:\n    @paper.claim("x", "", "")\n    def x(evidence): ...',
    ],
)
def test_a_paper_with_a_computed_declaration_has_no_outline(tmp_path, source):
    (tmp_path / "plain.py").write_text(PLAIN)
    assert links(outlined(Paper("p"), declarations(tmp_path))) == {"a": (("b",), ("c",))}
    (tmp_path / "other.py").write_text(source)
    assert declarations(tmp_path) is None


def test_an_outline_gives_no_verdict(tmp_path):
    (tmp_path / "plain.py").write_text(PLAIN)
    claims = claims_of(outlined(Paper("p"), declarations(tmp_path)))
    with pytest.raises(AuditError, match="not loaded"):
        Audit(claims, device="cpu").run(claims[0])


def test_choosing_one_claim_still_lists_them_all():
    chosen = built_in_papers(partial(one_claim, id="lemma1.delta"))
    assert list(map(links, chosen)) == list(map(links, built_in_papers()))


@pytest.mark.parametrize(
    ("arguments", "shown", "unneeded"),
    [
        ("explain lemma1.frequncy", "Did you mean 'lemma1.frequency'", "torch hypothesis"),
        ("check -k lemna1", "Did you mean 'lemma1'", "torch hypothesis"),
        ("explain lemma1.delta --device cpu", "holds", "pandas matplotlib sklearn scipy.stats"),
    ],
)
def test_a_quick_answer_loads_no_library_that_it_does_not_need(arguments, shown, unneeded):
    script = (
        "import atexit, sys; from checks.cli.main import main; "
        "atexit.register(lambda: print(*sys.modules)); main()"
    )
    command = [sys.executable, "-c", script, *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    output, _, loaded = done.stdout.rstrip().rpartition("\n")
    assert shown in output + done.stderr
    assert set(loaded.split()) & {"sympy", *unneeded.split()} == {"sympy"}
