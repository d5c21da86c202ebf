"""`pytest checks/`: each claim is one item, shown with its verdict."""

import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from checks.engine import transfer, workers
from checks.engine.audit import Audit
from checks.engine.loading import built_in_papers
from checks.engine.paper import Claim
from checks.errors import InputError
from checks.inputs.files import OutputFile
from checks.processes import tuned_for_claims
from checks.report import document, terminal

_AUDIT = pytest.StashKey[Audit]()
_OUTPUT = pytest.StashKey[OutputFile]()
_AHEAD = pytest.StashKey["Ahead"]()
_PAPERS = Path(__file__).parent / "papers"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("ntk-audit").addoption
    add("--scale", choices=["quick", "paper"], default="quick", help="Small or the paper's ranges.")
    add("--device", help="cpu, cuda or cuda:N (default: CUDA if present).")
    add("--seed", type=int, default=0, help="Seeds every random draw.")
    add("--audit-json", type=Path, metavar="FILE", help="Write the audit as JSON.")
    add("--printed", type=Path, metavar="FILE", help="A TOML file that overrides printed values.")
    add("--fail-on", default="", metavar="VERDICT,...", help="Fail on these verdicts.")
    add("--jobs", type=int, help="Processes (default: one a core, on the CPU).")


def pytest_configure(config: pytest.Config) -> None:
    names = ("scale", "device", "seed", "printed", "fail_on")
    options = {name: config.getoption(name) for name in names}
    # Under pytest-xdist, workers run the claims, and the first process gathers and writes them.
    path = None if _is_worker(config) else config.getoption("audit_json")
    stack = ExitStack()
    config.add_cleanup(stack.close)
    stack.enter_context(tuned_for_claims())
    try:
        options["jobs"] = _jobs(config)
        if path:
            output = config.stash[_OUTPUT] = stack.enter_context(OutputFile(path))
        config.stash[_AUDIT] = Audit.start(built_in_papers, **options)
        if path:
            output.require_not_input()
    except (InputError, OSError) as error:
        pytest.exit(str(error), returncode=2)
    if not _is_worker(config):
        config.pluginmanager.register(Gatherer(config.stash[_AUDIT]))


def _is_worker(config: pytest.Config) -> bool:
    return hasattr(config, "workerinput")


def _jobs(config: pytest.Config) -> int | None:
    """A debugger and a measure of coverage see this process alone, and xdist has its own."""
    jobs, option = config.getoption("jobs"), partial(config.getoption, default=None)
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs must be at least 1, not {jobs}")
    if _is_worker(config) or option("usepdb") or option("trace"):
        return 1
    return 1 if jobs is None and (sys.gettrace() or option("maxfail")) else jobs


class Ahead:
    """Runs the session's claims in workers, while pytest takes its items one by one."""

    def __init__(self, session: pytest.Session) -> None:
        claims = [item.claim for item in session.items if isinstance(item, ClaimItem)]
        self._finished = workers.parcels(session.config.stash[_AUDIT], claims)
        self._early: dict[Claim, workers.Parcel | None] = {}
        session.config.add_cleanup(self._finished.close)

    def parcel(self, claim: Claim) -> workers.Parcel | None:
        while claim not in self._early and (arrived := next(self._finished, None)):
            self._early[arrived[0]] = arrived[1]
        return self._early.pop(claim, workers.Parcel())  # asked for twice, it runs here


def pytest_collection_finish(session: pytest.Session) -> None:
    session.config.stash[_AHEAD] = Ahead(session)


class Gatherer:
    """Enters in the audit what pytest-xdist's workers report."""

    def __init__(self, audit: Audit) -> None:
        self._audit = audit

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if refusal := getattr(report, "refusal", None):
            pytest.exit(refusal, returncode=2)
        if packed := getattr(report, "packed_claim", None):
            transfer.unpack(self._audit, bytes.fromhex(packed))

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, crashitem: str) -> None:
        for claim in self._audit.claims:
            if crashitem.endswith(f"::{claim.full_id}"):
                self._audit.record(claim, error=workers.LOST)


class ClaimItem(pytest.Item):
    refusal: str | None = None

    def __init__(self, *, claim: Claim, **arguments: Any) -> None:
        super().__init__(name=claim.full_id, **arguments)
        self.claim = claim

    def runtest(self) -> None:
        audit = self.config.stash[_AUDIT]
        parcel = self.config.stash[_AHEAD].parcel(self.claim)
        try:
            workers.enter(audit, self.claim, parcel)
        except InputError as error:
            if self.claim in audit.errors:
                raise
            self.refusal = str(error)  # a worker cannot end the run itself
            raise pytest.fail.Exception(self.refusal, pytrace=False) from None
        if crash := audit.errors.get(self.claim):
            pytest.fail(parcel.traceback if parcel else crash, pytrace=False)
        result = audit.results[self.claim]
        self.user_properties.append(("verdict", result.verdict))
        if complaint := audit.complaint(result):
            pytest.fail(complaint, pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        # Given the bare name, pytest rewrites its dots.
        return self.path, None, f"claim {self.name}"


class Claims(pytest.File):
    def collect(self) -> Iterator[ClaimItem]:
        for claim in self.config.stash[_AUDIT].claims:
            yield ClaimItem.from_parent(self, claim=claim)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Claims | None:
    if file_path == _PAPERS / "__init__.py":
        return Claims.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, Any]:
    report = yield
    if isinstance(item, ClaimItem) and report.when == "call":
        report.refusal = item.refusal
        if _is_worker(item.config):
            report.packed_claim = transfer.pack(item.config.stash[_AUDIT], item.claim).hex()
    return report


def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
    verdict = dict(getattr(report, "user_properties", [])).get("verdict")
    if report.when == "call" and report.passed and verdict:
        return "passed", str(verdict)[0], str(verdict).upper()
    return None


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    audit = config.stash[_AUDIT]
    if audit.results or audit.errors:
        # By lines: pytest escapes all of a text that its encoding cannot hold, line ends included.
        table = terminal.render(
            terminal.summary(audit, config.option.verbose > 0), colour=terminalreporter.hasmarkup
        )
        for line in table.splitlines():
            terminalreporter.write_line(line)


def pytest_sessionfinish(session: pytest.Session, exitstatus: int) -> None:
    audit, output = session.config.stash[_AUDIT], session.config.stash.get(_OUTPUT, None)
    # Bad input or Ctrl-C must not put part of an audit in the place of a whole one.
    abandoned = exitstatus == pytest.ExitCode.INTERRUPTED and not session.config.option.maxfail
    if output and not abandoned and (audit.results or audit.errors):
        try:
            document.write_document(audit, output)
        except InputError as error:
            pytest.exit(str(error), returncode=2)
