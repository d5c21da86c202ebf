"""Scans a paper: every link is judged on its own, on every core."""

import gc
import multiprocessing
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from checks.formulas.printing import latex
from checks.source.paper import Link, Paper, read_paper
from checks.tools.scan.hints import Hints
from checks.tools.scan.judging import judge
from checks.tools.scan.outcome import Witness
from checks.tools.scan.proof import conditions, proved
from checks.tools.scan.refutation import Judgement, Verdict
from numerics.machine import usable_cores

MAX_SECONDS = 20  # of processor time for one link; the count of steps nearly always ends it first
VERDICTS: tuple[Verdict, ...] = ("refuted", "holds", "supported", "open")
_FEW = 40  # links, which are not worth starting processes for

_work: tuple[Paper, list[Link]]  # which forked workers inherit


@dataclass(frozen=True)
class Relation:
    """Formulas are LaTeX, with the paper's macros expanded. In prose they stand between dollars."""

    file: str
    first_line: int
    last_line: int
    source: str
    verdict: Verdict
    reason: str
    witness: Witness | None
    repair: str | None
    conditions: tuple[str, ...]
    definitions: tuple[str, ...]

    @property
    def place(self) -> str:
        return f"{self.file}:{self.first_line}"


@dataclass(frozen=True)
class Scan:
    paper: str
    relations: list[Relation]
    definitions: list[dict[str, Any]]
    warnings: list[str]

    def having(self, verdict: Verdict) -> list[Relation]:
        return [relation for relation in self.relations if relation.verdict == verdict]

    @property
    def summary(self) -> dict[str, int]:
        counts = Counter(relation.verdict for relation in self.relations)
        return {verdict: counts[verdict] for verdict in VERDICTS}

    def as_json(self) -> dict[str, Any]:
        return {"summary": self.summary, **asdict(self)}


class _OutOfTime(BaseException):
    """Not an Exception, which SymPy catches in places."""


@contextmanager
def _at_most(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _OutOfTime

    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def _relation(place: int) -> Relation:
    paper, link = _work[0], _work[1][place]
    try:
        with _at_most(MAX_SECONDS):
            found = judge(paper, link)
    except _OutOfTime:
        found = Judgement("open", f"it needs more than {MAX_SECONDS} seconds, the limit")
    except Exception as error:  # one formula must not stop the scan
        found = Judgement("open", f"the scan failed on it: {type(error).__name__}")
    if found.reading:
        with suppress(_OutOfTime, Exception), _at_most(MAX_SECONDS):
            if domain := proved(found.reading, link.sign):
                given = tuple(map(latex, conditions(found.reading)))
                found = replace(found, verdict="holds", reason=domain, conditions=given)
    grounds = (found.witness, found.repair, found.conditions, found.definitions)
    file, first, last = link.location
    return Relation(file, first, last, str(link), found.verdict, found.reason, *grounds)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    gc.freeze()  # or each collection would walk the whole paper, and copy its pages
    gc.set_threshold(50_000)


def _relations(count: int) -> Iterator[Relation]:
    cores = usable_cores()
    if count < _FEW or cores == 1 or "fork" not in multiprocessing.get_all_start_methods():
        yield from map(_relation, range(count))
        return
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context("fork"), _start_worker)
    try:
        yield from pool.map(_relation, range(count), chunksize=4)
    finally:
        pool.shutdown(cancel_futures=True)


def scan(
    path: Path, hints: Hints | None = None, progress: Callable[[int, int], None] | None = None
) -> Scan:
    """`progress` is told how many links are done, and how many there are."""
    global _work
    hints = hints or Hints()
    paper = read_paper(path, hints.clauses)
    paper.settled = hints.settled
    _work = paper, list(paper.links())
    relations, unused = [], dict(hints.dismissed)
    for relation in _relations(len(_work[1])):
        for line in range(relation.first_line, relation.last_line + 1):
            if relation.verdict == "refuted" and (relation.file, line) in hints.dismissed:
                unused.pop((relation.file, line), None)
                reason = f"dismissed: {hints.dismissed[relation.file, line]}"
                relation = replace(
                    relation, verdict="open", reason=reason, witness=None, repair=None
                )
        relations.append(relation)
        if progress:
            progress(len(relations), len(_work[1]))
    starts = [(d, d.clause.sides[0].tokens) for d in paper.definitions.all if d.kind == "stated"]
    definitions = [
        {"file": t[0].file, "line": t[0].line, "source": d.source} for d, t in starts if t
    ]
    stale = [
        f"{file}:{line}: the hints dismiss it, but nothing is refuted there"
        for file, line in unused
    ]
    return Scan(paper.main, relations, definitions, paper.warnings + stale)
