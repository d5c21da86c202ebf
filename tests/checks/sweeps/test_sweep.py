import importlib
import json
import math
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest

from checks import processes
from checks.errors import InputError
from checks.sweeps import Settings, cluster
from checks.sweeps.store import Store, read_results
from checks.sweeps.sweep import run_sweep
from checks.sweeps.task import Outcome, Task

HERE = Path(__file__).parent


@pytest.fixture
def toy(monkeypatch):
    monkeypatch.syspath_prepend(HERE)
    return importlib.import_module("toy_protocol").toy


@pytest.fixture
def unbroken(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    run_sweep(toy(folder), Settings(), folder)
    return totals(folder)


def totals(out):
    frame = read_results(out / "toy.csv")
    return dict(zip(frame["index"], frame["total"], strict=True))


def started(folder):
    return [int(line) for line in (folder / "started").read_text().split()]


def test_a_rerun_after_sigkill_repeats_no_finished_cell(toy, unbroken, tmp_path):
    experiment = toy(tmp_path)
    order = sorted(experiment.cells(None), key=lambda cell: Task.of(experiment, cell, "cpu").key)
    victim = order[3]["index"]
    (tmp_path / f"kill-{victim}").touch()
    script = "import toy_protocol; toy_protocol.sweep_from_command_line()"
    killed = subprocess.run([sys.executable, "-c", script, tmp_path, tmp_path / "out"], cwd=HERE)
    assert killed.returncode == -signal.SIGKILL
    (tmp_path / f"kill-{victim}").unlink()

    sweep = run_sweep(experiment, Settings(), tmp_path / "out")
    assert (sweep.reused, sweep.computed) == (3, 3)
    assert sorted(started(tmp_path)) == sorted([*range(6), victim])
    assert totals(tmp_path / "out") == unbroken


def test_local_processes_match_serial_and_survive_a_lost_worker(toy, unbroken, tmp_path):
    (tmp_path / "kill-2").touch()
    sweep = run_sweep(toy(tmp_path), Settings(), tmp_path, jobs=2)
    problems = [(task.cell["index"], outcome.status) for task, outcome in sweep.problems]
    assert problems == [(2, "failed: its worker was lost")]
    assert totals(tmp_path) == {index: unbroken[index] for index in (0, 1, 3, 4, 5)}


def test_dask_matches_serial_and_survives_a_lost_worker(toy, unbroken, tmp_path):
    distributed = pytest.importorskip("distributed")
    (tmp_path / "kill-2").touch()
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    scheduler = {"allowed_failures": 0}
    with distributed.LocalCluster(host="127.0.0.1", scheduler_kwargs=scheduler, **options) as local:
        sweep = run_sweep(toy(tmp_path), Settings(), tmp_path, scheduler=local.scheduler_address)
    problems = [(task.cell["index"], outcome.status) for task, outcome in sweep.problems]
    assert problems == [(2, "failed: its worker was lost")]
    assert totals(tmp_path) == {index: unbroken[index] for index in (0, 1, 3, 4, 5)}


def test_bad_cells_are_reported_and_only_failed_ones_are_retried(toy, unbroken, tmp_path):
    (tmp_path / "raise-1").touch()
    (tmp_path / "diverge-4").touch()
    sweep = run_sweep(toy(tmp_path), Settings(), tmp_path)
    statuses = [outcome.status for _, outcome in sweep.problems]
    assert statuses == ["failed: ArithmeticError: as asked", "diverged"]
    (tmp_path / "raise-1").unlink()
    assert run_sweep(toy(tmp_path), Settings(), tmp_path).computed == 1
    assert totals(tmp_path)[1] == unbroken[1]
    assert (tmp_path / "toy.png").exists()


def test_an_overflow_fails_its_cell_even_if_it_was_saved_as_a_success(toy, tmp_path):
    (tmp_path / "overflow-3").touch()
    experiment = toy(tmp_path)
    task = Task.of(experiment, experiment.cells(None)[3], "cpu")
    Store(tmp_path)
    old = {"format": 1, **task.settings, **vars(Outcome("ok", [{"total": math.inf}], {}))}
    (tmp_path / "cells" / f"{task.key}.json").write_text(json.dumps(old))
    sweep = run_sweep(experiment, Settings(), tmp_path)
    assert [o.status for _, o in sweep.problems] == ["failed: its result total is infinite"]
    assert 3 not in totals(tmp_path)


def test_cells_are_strict_json_and_resume_to_the_same_table(toy, tmp_path):
    (tmp_path / "never-0").touch()
    (tmp_path / "diverge-4").touch()
    experiment = replace(toy(tmp_path), unbounded=("n",))
    run_sweep(experiment, Settings(), tmp_path)
    table = (tmp_path / "toy.csv").read_bytes()
    for cell in (tmp_path / "cells").iterdir():
        json.loads(cell.read_text(), parse_constant=pytest.fail)
    assert run_sweep(experiment, Settings(), tmp_path).reused == 6
    assert (tmp_path / "toy.csv").read_bytes() == table
    assert read_results(tmp_path / "toy.csv")["n"][0] == math.inf


@pytest.mark.parametrize(("cores", "free", "jobs"), [(3, 64e9, 3), (64, 2.5e9, 2), (64, 1e8, 1)])
def test_the_default_processes_fit_the_cores_and_the_memory(monkeypatch, cores, free, jobs):
    monkeypatch.setattr(processes, "usable_cores", lambda: cores)
    monkeypatch.setattr(processes, "free_memory", lambda: (int(free), ""))
    assert processes.affordable_processes() == jobs


@pytest.fixture
def threads_cluster():
    """A scheduler with no workers yet. Those that join are threads, so they share our mocks."""
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 0, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    options |= {"processes": False, "protocol": "tcp"}
    with distributed.LocalCluster(host="127.0.0.1", **options) as local:
        yield local


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:x", "tpc://127.0.0.1:x", "tcp://"])
def test_a_malformed_address_makes_no_client(monkeypatch, address):
    monkeypatch.setattr(pytest.importorskip("distributed"), "Client", None)
    with pytest.raises(InputError, match="cannot reach"), cluster.connect(address):
        pass


def test_a_sweep_says_that_it_waits_for_a_worker(toy, threads_cluster, tmp_path, capsys):
    address = threads_cluster.scheduler_address
    sweep = threading.Thread(
        target=run_sweep, args=(toy(tmp_path), Settings(), tmp_path), kwargs={"scheduler": address}
    )
    sweep.start()
    said, deadline = "", time.monotonic() + 60
    while "Waiting" not in said and time.monotonic() < deadline:
        time.sleep(0.05)
        said += capsys.readouterr().err
    threads_cluster.scale(1)
    sweep.join()
    assert f"dask worker {address}" in said
    assert len(totals(tmp_path)) == 6


def test_the_workers_devices_count(toy, threads_cluster, tmp_path, monkeypatch):
    def choose(requested, dask_worker):
        if requested == "cuda" and dask_worker.name != 0:
            raise InputError("it has no GPU")
        return requested or ("cuda" if dask_worker.name == 0 else "cpu")

    def devices(requested):
        address = threads_cluster.scheduler_address
        run_sweep(toy(tmp_path), Settings(), tmp_path, device=requested, scheduler=address)
        return set(read_results(tmp_path / "toy.csv")["device"])

    monkeypatch.setattr(cluster, "choose_device", choose)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.cuda.get_device_name", lambda device: "a stand-in")
    threads_cluster.scale(1)
    assert devices("cuda") == devices(None) == {"cuda"}
    threads_cluster.scale(2)
    threads_cluster.wait_for_workers(2)
    with cluster.connect(threads_cluster.scheduler_address) as mixed:
        assert mixed.device(None) == "cpu"
        with pytest.raises(InputError, match=r"on the Dask worker .*no GPU"):
            mixed.device("cuda")


def test_results_under_other_settings_are_not_reused(toy, unbroken, tmp_path):
    run_sweep(toy(tmp_path), Settings(), tmp_path)
    assert run_sweep(toy(tmp_path, revision=2), Settings(), tmp_path).reused == 0
    assert run_sweep(toy(tmp_path, gain=2), Settings(), tmp_path).reused == 0
    assert totals(tmp_path) == {index: 2 * total for index, total in unbroken.items()}


def test_an_unwritable_folder_fails_before_any_computing(toy, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot write"):
        run_sweep(toy(tmp_path), Settings(), tmp_path / "file" / "out")
    assert not (tmp_path / "started").exists()
