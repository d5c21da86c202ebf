"""python -m tests.benchmarks [NAME...]: every tuned path beside its fastest peer, in Markdown."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click

from tests.benchmarks.harness import Options
from tests.benchmarks.table import HEADER, benchmark_rows

NAMES = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
ON_CUDA = "empirical", "networks"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--usual-only", is_flag=True, help="Skip the runs with 10 times the work.")
@click.option(
    "--neural-tangents",
    type=click.Path(exists=True, dir_okay=False, executable=True),
    help="The Python of an environment with tests/benchmarks/neural-tangents.txt installed.",
)
@click.option("--cuda", is_flag=True, help=f"Run {' and '.join(ON_CUDA)} on the GPU.")
def main(names, usual_only, neural_tangents, cuda):
    """Run the named benchmarks, or all of them."""
    if cuda and set(names) - set(ON_CUDA):
        raise click.UsageError(f"only {' and '.join(ON_CUDA)} run on the GPU")
    options = Options(neural_tangents, "cuda" if cuda else "cpu")
    click.echo(HEADER)
    context = multiprocessing.get_context("spawn")
    for name in names or (ON_CUDA if cuda else NAMES):
        for work in (1,) if usual_only else (1, 10):
            # A fresh process, so that no benchmark inherits another's caches or heap.
            with ProcessPoolExecutor(1, context) as pool:
                rows = pool.submit(benchmark_rows, name, work, options).result()
            for row in rows:
                click.echo(row)


if __name__ == "__main__":
    main()
