"""Work shared among processes on this machine. A process that is lost costs only its own task."""

import atexit
import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

import psutil
from threadpoolctl import threadpool_limits

from numerics.machine import free_memory, usable_cores

Task = TypeVar("Task")
Done = TypeVar("Done")
_BYTES_FOR_A_PROCESS = 10**9  # the libraries take half of this, before any work
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_THREAD_COUNTS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def affordable_processes() -> int:
    """One for each usable core, as far as the memory goes."""
    return max(1, min(usable_cores(), free_memory()[0] // _BYTES_FOR_A_PROCESS))


def can_fork() -> bool:
    """A copy of this process would hang on another thread's lock, and could not use CUDA."""
    torch = sys.modules.get("torch")
    in_use = torch is not None and (torch.cuda.is_initialized() or torch.get_num_threads() > 1)
    # macOS has fork, but its system libraries do not survive one.
    return sys.platform == "linux" and threading.active_count() == 1 and not in_use


@contextmanager
def tuned_for_claims() -> Iterator[None]:
    """One thread for torch and BLAS, here and in each child, since sums depend on their number.

    Garbage is also collected seldom: the libraries' objects stay, and visiting them took seconds.
    """
    atexit.register(gc.freeze)
    with ExitStack() as undo:
        undo.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        if torch := sys.modules.get("torch"):
            undo.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        undo.enter_context(threadpool_limits(1))
        for name in _THREAD_COUNTS:
            if name in os.environ:
                undo.callback(os.environ.__setitem__, name, os.environ[name])
            else:
                undo.callback(os.environ.pop, name, None)
            os.environ[name] = "1"
        yield


@contextmanager
def sparing_what_is_loaded() -> Iterator[None]:
    """Hides the objects so far from the collector, which Hypothesis runs over all of them.

    A copy of this process then also leaves their memory shared.
    """
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _serve(pipe: Connection, prepare: Callable[[], Callable[[Any], Any]] | bytes) -> None:
    """Leaves Ctrl-C to the parent, and exits with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    work = (pickle.loads(prepare) if isinstance(prepare, bytes) else prepare)()
    with suppress(EOFError, ConnectionError):  # the parent is gone
        while True:
            done = work(pipe.recv())
            for stream in sys.stdout, sys.stderr:
                stream.flush()
            pipe.send(done)


class _Worker:
    def __init__(self, prepare: Callable[[], Any], fork: bool) -> None:
        context: Any = multiprocessing.get_context("fork" if fork else "spawn")
        self.pipe, its_end = context.Pipe()
        # Unpickling may load libraries for seconds, so it waits until Ctrl-C is dealt with.
        arguments = its_end, prepare if fork else pickle.dumps(prepare)
        self.process = context.Process(target=_serve, args=arguments)
        self.process.start()
        its_end.close()

    def stop(self) -> None:
        """With whatever it has started, which ignores Ctrl-C as it does."""
        descendants = []
        with suppress(psutil.Error):
            if self.process.is_alive():
                descendants = psutil.Process(self.process.pid).children(recursive=True)
        self.process.kill()
        for process in descendants:
            with suppress(psutil.Error):
                process.kill()
        self.process.join()
        self.pipe.close()


def _shares(batches: Sequence[Sequence[Task]], jobs: int) -> list[Iterator[Task]]:
    """Each has a stretch of neighbouring batches, and then takes from the end of the longest."""
    ends = [len(batches) * job // jobs for job in range(jobs + 1)]
    stretches = [deque(batches[ends[job] : ends[job + 1]]) for job in range(jobs)]

    def share(own: deque[Sequence[Task]]) -> Iterator[Task]:
        while longest := max(stretches, key=len):
            yield from own.popleft() if own else longest.pop()

    return [share(stretch) for stretch in stretches]


def in_processes(
    batches: Sequence[Sequence[Task]],
    jobs: int,
    prepare: Callable[[], Callable[[Task], Done]],
    *,
    fork: bool = False,
) -> Generator[tuple[Task, Done | None], None, None]:
    """Each task as it finishes, with what came of it, or with None if its process was lost.

    A process calls `prepare` once, for the function that does its tasks. A batch is not split.
    Closing the generator ends every process.
    """
    workers: list[_Worker] = []
    running: dict[Any, tuple[Task, _Worker, Iterator[Task]]] = {}

    def carry_on(share: Iterator[Task], worker: _Worker | None = None) -> None:
        task = next(share, None)
        if worker and (task is None or not worker.process.is_alive()):
            worker.stop()
            worker = None
        if task is not None:
            if worker is None:
                workers.append(worker := _Worker(prepare, fork))
            running[worker.pipe] = task, worker, share
            with suppress(ConnectionError):  # it has just died, as waiting for it will show
                worker.pipe.send(task)

    try:
        for share in _shares(batches, jobs):
            carry_on(share)
        while running:
            for pipe in wait(list(running)):
                task, worker, share = running.pop(pipe)
                try:
                    done = worker.pipe.recv()
                except (EOFError, OSError):
                    done = None
                    worker.stop()
                carry_on(share, worker)
                yield task, done
    finally:
        for worker in workers:
            worker.stop()
