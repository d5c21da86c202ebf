"""Claims in several processes."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from checks import processes
from checks.engine import Paper, workers
from checks.engine.audit import Audit
from checks.engine.batches import batches_of
from checks.engine.paper import claims_of
from theory.papers.dichotomy import corollary1, lemma1, theorem4

MAIN = "from checks.cli.main import main; main()"
FORK = [sys.executable, "-c", MAIN]
SPAWN = [sys.executable, "-c", f"import checks.processes as p; p.can_fork = bool; {MAIN}"]
CLAIMS = """
import os, sys
import sympy as sp
from checks.engine import Paper
from theory.symbols import L

paper = Paper("mine", printed={"power2": "2**L", "power3": "2**L", "local": "1"})

for base in 2, 3:
    @paper.claim(f"power{base}", "", "", depends_on=["power2"] * (base - 2))
    def power(evidence, base=base):
        print("said by", base, file=sys.stderr)
        evidence.derived(base**L, f"Drawn: {evidence.rng.random()}")

@paper.claim("local", "", "")
def local(evidence):
    class Unsendable(sp.Symbol): ...
    evidence.derived(1, "By hand.")
    evidence.derived(Unsendable("x"), "By hand.", name="other")

paper.claim("crash", "", "")(lambda evidence: 1 / 0)
paper.claim("exit", "", "")(lambda evidence: sys.exit(0))
paper.claim("killer", "", "")(lambda evidence: os.kill(os.getpid(), 9))
paper.claim("last", "", "")(lambda evidence: evidence.test(True, os.environ["OMP_NUM_THREADS"]))
"""
SLOW = """
import subprocess, sys, time
from checks.engine import Paper

paper = Paper("slow")

def slow(evidence):
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    print("started", flush=True)
    time.sleep(60)

for id in "ab":
    paper.claim(id, "", "")(slow)
"""


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    file = tmp_path_factory.mktemp("jobs") / "mine.py"
    file.write_text(CLAIMS)

    def run(command, *options):
        arguments = [*command, "check", file, "--device", "cpu", "--json", *options]
        return subprocess.run(arguments, capture_output=True, text=True, timeout=120)

    return run


def timeless(done):
    audit = json.loads(done.stdout)
    return audit | {"claims": [claim | {"seconds": 0} for claim in audit["claims"]]}


@pytest.fixture(scope="module")
def serial(check):
    return timeless(check(FORK, "--jobs", "1", "-k", "not killer"))


@pytest.mark.parametrize(("command", "jobs"), [(FORK, "3"), (SPAWN, "2")], ids=["fork", "spawn"])
def test_workers_change_no_result_and_a_lost_one_costs_only_its_claim(check, serial, command, jobs):
    done = check(command, "--jobs", jobs)
    audit = timeless(done)
    assert [claim["id"] for claim in audit["claims"]] == ["power2", "power3", "local", "last"]
    assert audit["claims"] == serial["claims"]
    *crashes, lost = audit["problems"]
    assert (crashes, len(crashes), lost["id"]) == (serial["problems"], 2, "killer")
    assert (done.returncode, sorted(done.stderr.splitlines())) == (1, ["said by 2", "said by 3"])


def test_workers_judge_a_revision_and_refuse_a_bad_one(check, tmp_path):
    options = ["--jobs", "2", "-k", "power", "--printed", tmp_path / "revised.toml"]
    (tmp_path / "revised.toml").write_text('power3 = "3**L"')
    assert [c["verdict"] for c in timeless(check(SPAWN, *options))["claims"]] == ["holds"] * 2
    (tmp_path / "revised.toml").write_text('power3 = "3**l"')
    done = check(FORK, *options)
    assert (done.returncode, "Did you mean 'L'" in done.stderr) == (2, True)


def test_ctrl_c_leaves_no_process(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW)
    with subprocess.Popen(
        [*FORK, "check", tmp_path, "--device", "cpu", "--jobs", "2"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
    ) as process:
        process.stdout.read(2 * len("started\n"))
        family = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=30)  # a survivor would hold the pipes open
    assert (process.returncode, errors.strip(), len(family)) == (130, b"Interrupted.", 4)


@pytest.mark.parametrize(
    ("device", "affordable", "jobs", "expected"),
    [
        ("cpu", 2, None, [(2, True)]),
        ("cpu", 64, None, [(3, True)]),
        ("cpu", 1, None, []),
        ("cuda", 2, None, []),
        ("cuda", 2, 2, [(2, False)]),
    ],
)
def test_how_many_workers_start_and_how(monkeypatch, device, affordable, jobs, expected):
    paper, started = Paper("p"), []
    for id in "abc":
        paper.claim(id, "", "")(print)

    def record(batches, jobs, prepare, fork):
        started.append((jobs, fork))
        yield from ()

    monkeypatch.setattr(workers, "affordable_processes", lambda: affordable)
    monkeypatch.setattr(workers, "can_fork", lambda: True)
    monkeypatch.setattr(workers, "in_processes", record)
    audit = Audit.of(lambda: [paper], device="cpu", jobs=jobs)
    audit.device = device
    list(workers.parcels(audit, claims_of(paper)))
    assert started == expected


def test_a_process_that_has_started_cuda_is_not_forked(monkeypatch):
    import torch

    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    with processes.tuned_for_claims():
        assert not processes.can_fork()


def test_claims_that_share_their_theory_stay_together_and_the_heaviest_start_first():
    paper = Paper("p")
    for id, module in {"a": None, "b": lemma1, "c": theorem4, "d": None, "e": corollary1}.items():
        paper.claim(id, "", "", derivation=module and module.derive)(print)
    batches = [{claim.id for claim in batch} for batch in batches_of(claims_of(paper))]
    assert batches == [{"c", "e"}, {"b"}, {"a"}, {"d"}]
