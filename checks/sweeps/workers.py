"""Cells on this machine. They are yielded as they finish, and a lost worker costs only its own."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing

from checks.processes import in_processes
from checks.sweeps.task import Outcome, Task

Finished = Generator[tuple[Task, Outcome], None, None]


def _executor() -> Callable[[Task], Outcome]:
    return Task.execute


def in_local_processes(tasks: Sequence[Task], jobs: int) -> Finished:
    with closing(in_processes([[task] for task in tasks], jobs, _executor)) as finished:
        for task, outcome in finished:
            yield task, outcome or Outcome.failure("its worker was lost")
