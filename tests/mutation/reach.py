"""Which tests and claims run which lines, from one run of them all under coverage.py."""

import json
import sys
import time
from pathlib import Path

import coverage
import pytest

from tests.mutation.mutants import PACKAGES
from tests.mutation.trial import CONTEXT

SUITES = ("checks", "tests/numerics", "tests/theory", "tests/checks/tools")


class Reach:
    """Measured once, and kept in `folder`. Every test must pass."""

    def __init__(self, folder):
        lines, seconds = folder / "coverage.sqlite", folder / "seconds.json"
        if not seconds.exists():
            process = CONTEXT.Process(target=_trace, args=(lines, seconds))
            process.start()
            process.join()
            if process.exitcode:
                raise SystemExit("the tests fail with no mutant")
        self.seconds = json.loads(seconds.read_text())
        self._lines = coverage.CoverageData(lines)
        self._lines.read()

    def tests_of(self, mutant):
        """Those that enter its function, or its file for a constant, with their CPU seconds.

        Code that runs only on import is entered by none, so all are tried.
        """
        by_line = self._lines.contexts_by_lineno(str(Path(mutant.path).resolve()))
        tests = {test for line in mutant.scope for test in by_line.get(line, ())}
        return {test: self.seconds[test] for test in tests & self.seconds.keys()} or self.seconds


class _Tracer:
    def __init__(self, tracing):
        self.tracing, self.seconds = tracing, {}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        _clear_caches()
        self.tracing.switch_context(item.nodeid)
        start = time.process_time()
        result = yield
        self.seconds[item.nodeid] = time.process_time() - start
        return result


def _clear_caches():
    """Or a cached function would seem to be reached by its first caller alone."""
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in (*PACKAGES, "checks", "tests"):
            for value in list(vars(module).values()):
                if hasattr(type(value), "cache_clear") and value.__module__ == name:
                    value.cache_clear()


def _trace(lines, seconds):
    tracer = _Tracer(coverage.Coverage(lines, source=PACKAGES))
    with tracer.tracing.collect():
        status = pytest.main(["-q", "-p", "no:cacheprovider", *SUITES], [tracer])
    tracer.tracing.save()
    if status:
        sys.exit(status)
    seconds.write_text(json.dumps(tracer.seconds))
