"""Runs an experiment's cells, saving each as it finishes, so that a rerun resumes."""

from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

from rich import progress
from rich.console import Console

from checks.inputs.devices import choose_device
from checks.processes import affordable_processes
from checks.sweeps import cluster, workers
from checks.sweeps.experiment import Experiment, Settings
from checks.sweeps.outputs import ResultsFolder, drawn_files
from checks.sweeps.store import Store, read_results, results_csv
from checks.sweeps.task import Outcome, Task


@dataclass(frozen=True)
class Sweep:
    """What a run did. `problems` holds the cells that failed or diverged."""

    computed: int
    reused: int
    problems: list[tuple[Task, Outcome]]
    files: list[Path]


def _progress() -> progress.Progress:
    return progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("remaining"),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        speed_estimate_period=float("inf"),  # cells take from milliseconds to minutes
    )


def run_sweep(
    experiment: Experiment,
    settings: Settings,
    out: Path,
    *,
    device: str | None = "cpu",
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Sweep:
    """With no `device`, CUDA where the cells run has it. With no `jobs`, a paper-scale sweep on
    the CPU takes a process for each core.
    """
    cells = experiment.cells(settings)
    folder = ResultsFolder(experiment, out)
    store = Store(out)
    with cluster.connect(scheduler) if scheduler else nullcontext() as remote:
        device = remote.device(device) if remote else choose_device(device)
        tasks = {task.key: task for task in (Task.of(experiment, cell, device) for cell in cells)}
        outcomes = {key: saved for key, task in tasks.items() if (saved := store.load(task))}
        # In key order, cheap and dear cells are mixed, so the estimate of the time left is fair.
        pending = [tasks[key] for key in sorted(tasks.keys() - outcomes.keys())]
        if jobs is None:
            alone = experiment.exclusive or device != "cpu" or settings.scale == "quick"
            jobs = 1 if alone else affordable_processes()
        if remote:
            finished = remote.run(pending)
        elif jobs > 1:
            finished = workers.in_local_processes(pending, jobs)
        else:
            finished = ((task, task.execute()) for task in pending)

        with closing(finished), _progress() as bar:
            for task, outcome in bar.track(finished, len(pending), description=experiment.name):
                outcomes[task.key] = outcome
                if not outcome.failed:  # a failed cell is tried again by the next run
                    store.save(task, outcome)

    ordered = [(task, outcomes[key]) for key, task in tasks.items()]
    problems = [(task, outcome) for task, outcome in ordered if outcome.status != "ok"]
    files = []
    if any(outcome.rows for _, outcome in ordered):
        files += folder.write({f"{experiment.name}.csv": results_csv(ordered)})
    if files and not any(outcome.failed for _, outcome in problems):
        files += folder.write(drawn_files(experiment, read_results(files[0])))
    return Sweep(len(pending), len(tasks) - len(pending), problems, files)
