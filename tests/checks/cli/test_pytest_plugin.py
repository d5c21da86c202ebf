"""`pytest checks/`, in one process and under pytest-xdist."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import sympy as sp

from checks.conftest import Gatherer
from checks.engine import Paper, transfer
from checks.engine.audit import Audit
from checks.engine.paper import claims_of
from checks.report.document import document

ROOT = Path(__file__).parents[3]


def audit_with_pytest(*options):
    command = [sys.executable, "-m", "pytest", "checks/", "-q", "--device=cpu", *options]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_under_xdist_the_json_and_the_table_hold_every_claim(tmp_path):
    pytest.importorskip("xdist")
    ids = ["lemma1.coefficient", "lemma1.frequency"]
    run = audit_with_pytest("-n2", "-k", " or ".join(ids), f"--audit-json={tmp_path / 'a.json'}")
    claims = json.loads((tmp_path / "a.json").read_text())["claims"]
    assert (run.returncode, sorted(claim["id"] for claim in claims)) == (0, ids)
    assert "coefficient at k*" in run.stdout
    assert "frequency is 2^L" in run.stdout


def test_the_json_never_replaces_the_printed_file(tmp_path):
    file = tmp_path / "revised.toml"
    file.write_text('"lemma1.frequency" = "2**L"')
    run = audit_with_pytest(f"--printed={file}", f"--audit-json={file}")
    assert (run.returncode, "must not be an input" in run.stderr) == (2, True)
    assert file.read_text() == '"lemma1.frequency" = "2**L"'


def test_bad_input_found_midway_leaves_the_last_json(tmp_path):
    (tmp_path / "typo.toml").write_text('"lemma1.coefficient" = "q"')
    (tmp_path / "a.json").write_text("the last audit")
    options = [f"--printed={tmp_path / 'typo.toml'}", f"--audit-json={tmp_path / 'a.json'}"]
    run = audit_with_pytest("-v", "-k", "lemma1.frequency or lemma1.coefficient", *options)
    assert (run.returncode, "1 passed" in run.stdout, "uses 'q'" in run.stdout) == (2, True, True)
    assert (tmp_path / "a.json").read_text() == "the last audit"


def test_a_claim_whose_worker_is_lost_is_a_problem():
    paper = Paper("p")
    for id in "a", "ba":
        paper.claim(id, "", "")(print)
    audit = Audit(claims_of(paper), device="cpu")
    Gatherer(audit).pytest_handlecrashitem("checks/papers/__init__.py::p:a")
    assert [problem["id"] for problem in document(audit)["problems"]] == ["a"]


def test_results_and_crashes_cross_between_processes_unchanged():
    paper = Paper("p", printed={"a": "3", "b": "6"})
    unevaluated = sp.Mul(2, 3, evaluate=False)
    paper.claim("a", "", "")(lambda evidence: evidence.derived(unevaluated, "By hand."))
    paper.claim("b", "", "", depends_on=["a"])(lambda evidence: evidence.derived(5, "By hand."))
    paper.claim("c", "", "")(lambda evidence: 1 / 0)
    worker = Audit(claims_of(paper), device="cpu")
    gatherer = replace(worker)
    for claim in worker.claims[:2]:
        worker.run(claim)
    with pytest.raises(ZeroDivisionError):
        worker.run(worker.claims[2])
    for claim in reversed(worker.claims):
        transfer.unpack(gatherer, transfer.pack(worker, claim))
    assert document(gatherer) == document(worker)
