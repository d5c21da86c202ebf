"""One run of pytest in a process of its own, with one module swapped as it is imported.

No file is changed on disk. The processes are forked from one that has loaded the libraries.
"""

import multiprocessing
import os
import resource
import signal
import threading
from importlib.machinery import SourceFileLoader
from multiprocessing.connection import wait
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import Phase, settings

_LIBRARIES = [
    "hypothesis.strategies",
    "matplotlib.figure",
    "pandas",
    "scipy.stats",
    "sklearn.model_selection",
    "sympy",
    "torch",
    "torch._dynamo",
]
_MEMORY_LIMIT = 8 * 2**30
# A test counts as hung once it has used this many CPU seconds, and this multiple of its own.
_GRACE, _SLOWDOWN = 15, 5

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(_LIBRARIES)
# start() polls every child. If two threads poll one, its exit code reads 255: a false catch.
_POLLING = threading.Lock()


class Outcome(NamedTuple):
    status: str  # "survived", "failed" or "hung"
    test: str = ""  # the one that failed or hung; empty if nothing could be imported

    @property
    def caught(self):
        return self.status in ("failed", "hung")


def trial(tests, path=None, source=None):
    """Run `tests`, from ids to their usual CPU seconds, in order, with `source` for `path`."""
    current = CONTEXT.Array("c", 2000, lock=False)
    process = CONTEXT.Process(target=_run, args=(tests, path, source, current))
    with _POLLING:
        process.start()
    wait([process.sentinel])
    with _POLLING:
        process.join()
    if process.exitcode in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        return Outcome("survived")
    status = "hung" if process.exitcode == -signal.SIGPROF else "failed"
    return Outcome(status, current.value.decode())


def swap_module(path, source):
    """From now on, importing the file at `path` runs `source`."""
    target, get_code = Path(path).resolve(), SourceFileLoader.get_code

    def swapped(loader, name):
        if Path(loader.path).resolve() == target:
            return loader.source_to_code(source, loader.path)
        return get_code(loader, name)

    SourceFileLoader.get_code = swapped


class _InOrder:
    def __init__(self, tests, current):
        self.tests, self.current = tests, current

    def pytest_sessionstart(self):
        # Hypothesis would spend longer on shrinking a failure than on finding it.
        settings.register_profile("unshrunk", settings(), phases=[Phase.explicit, Phase.generate])
        settings.load_profile("unshrunk")

    def pytest_collection_modifyitems(self, items):
        collected = {item.nodeid: item for item in items}
        items[:] = [collected[test] for test in self.tests if test in collected]

    def pytest_runtest_logstart(self, nodeid):
        self.current.value = nodeid.encode()
        _allow(self.tests[nodeid])


def _allow(seconds):
    signal.setitimer(signal.ITIMER_PROF, _GRACE + _SLOWDOWN * seconds)


def _run(tests, path, source, current):
    silence = os.open(os.devnull, os.O_WRONLY)
    for stream in 1, 2:
        os.dup2(silence, stream)
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_LIMIT, _MEMORY_LIMIT))
    if path:
        swap_module(path, source)
    _allow(_GRACE)
    options = ["-x", "--tb=no", "-p", "no:cacheprovider"]
    places = {"checks" if test.startswith("checks/") else test.split("::")[0] for test in tests}
    os._exit(pytest.main([*options, *sorted(places)], [_InOrder(tests, current)]))
