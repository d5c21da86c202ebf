"""Whole commands, from start to exit: beside importing torch and SymPy, and beside the release."""

import os
import subprocess
import sys
import time
from pathlib import Path
from shutil import unpack_archive
from tempfile import TemporaryDirectory

import psutil

from tests.benchmarks.harness import Comparison, Measurement

ROOT = Path(__file__).parents[2]
RELEASE = "91aa20e"
TURNS = 4
COMMAND = ("-c", "from checks.cli.main import main; main()")
IMPORT = ("-c", "import torch, sympy")
QUICK = {  # each with its exit code, and the most imports' time that it should take
    "explain lemma1.frequency": (0, 1.5),
    "explain sawtooth.peaks": (0, 1.5),
    "explain lemma1.frequncy": (2, 1),
    "check -k lemna1": (2, 1),
    "constants": (0, 3),
}
FULL = {
    "ntk-audit check": (*COMMAND, "check"),
    "pytest checks/": ("-m", "pytest", "checks/", "-q", "-p", "no:cacheprovider"),
}


def compare(work, options):
    if work > 1:  # a command has one size
        return
    process = psutil.Process()
    if hasattr(process, "cpu_affinity"):
        process.cpu_affinity(process.cpu_affinity()[:2])
    for words, (code, most) in QUICK.items():
        # By turns, so that both meet the same machine.
        arguments = (*COMMAND, *words.split())
        turns = [(_run(ROOT, arguments, code), _run(ROOT, IMPORT)) for _ in range(TURNS)]
        ours, peer = map(_best, zip(*turns, strict=True))
        yield _comparison(
            f"ntk-audit {words}", ours, '`python -c "import torch, sympy"`', peer, most
        )
    with TemporaryDirectory() as folder:
        released = _checked_out(Path(folder))
        for name, arguments in FULL.items():
            for tree in ROOT, released:
                _run(tree, (*arguments, "-k", "lemma1.delta"))  # which compiles it
            ours, peer = (_run(tree, arguments) for tree in (ROOT, released))
            yield _comparison(name, ours, f"the same at {RELEASE}", peer, 1)


def _comparison(command, ours, peer_name, peer, most):
    return Comparison(
        f"`{command}` on two cores",
        ours,
        peer_name,
        peer,
        f"takes {ours.seconds / peer.seconds:.2f} times as long (target: at most {most}), "
        f"and {ours.result / peer.result:.2f} times the CPU",
    )


def _best(measurements):
    return min(measurements, key=lambda measurement: measurement.seconds)


def _checked_out(folder):
    archive = folder / "release.zip"
    subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=ROOT, check=True)
    unpack_archive(archive, folder / "release")
    return folder / "release"


def _run(tree, arguments, code=0):
    """The memory is that of its largest process, and the result is the CPU time of them all."""
    environment = os.environ | {"PYTHONPATH": str(tree)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    environment.pop("OMP_NUM_THREADS", None)  # each command chooses its own threads
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *arguments], cwd=tree, env=environment, **quiet
    ) as child:
        _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if (found := os.waitstatus_to_exitcode(status)) != code:
        raise RuntimeError(f"{arguments} in {tree} must exit with {code}, not {found}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Measurement(seconds, usage.ru_maxrss * unit, usage.ru_utime + usage.ru_stime)
