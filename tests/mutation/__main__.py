"""python -m tests.mutation: how many seeded faults in `theory` and `numerics` are caught."""

import hashlib
import json
import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import click
import pytest

from tests.mutation.mutants import PACKAGES, all_mutants, sample
from tests.mutation.reach import Reach
from tests.mutation.trial import Outcome, swap_module, trial

RUNS = Path("build/mutation")


@click.group()
def main():
    """Mutation testing. Run it from the root of the repository."""
    os.environ["OMP_NUM_THREADS"] = "1"


@main.command()
@click.option("--seed", default=0, show_default=True)
@click.option("--count", default=300, show_default=True, type=click.IntRange(1))
@click.option("--jobs", default=2, show_default=True, type=click.IntRange(1))
def score(seed, count, jobs):
    """Try a sample of mutants and list the survivors. A stopped run resumes."""
    folder = RUNS / _fingerprint()
    folder.mkdir(parents=True, exist_ok=True)
    reach, mutants = Reach(folder), all_mutants()
    chosen = sample(mutants, count, seed)

    @cache
    def fails_anyway(test):
        return trial({test: reach.seconds[test]}).caught

    def judge(mutant, tests):
        saved = folder / f"{mutant.id}.json"
        if not saved.exists():
            outcome = trial(_in_order(tests, mutant), mutant.path, mutant.source())
            # A test that also fails alone, with no mutant, would make a false catch.
            if outcome.test and fails_anyway(outcome.test):
                raise click.ClickException(f"{outcome.test} fails with no mutant")
            saved.write_text(json.dumps(outcome))
        outcome = Outcome(*json.loads(saved.read_text()))
        if not outcome.caught:
            before, after = mutant.change()
            place = f"{mutant.path}:{mutant.line}"
            click.echo(f"{mutant.id} {place} {outcome.status}\n  - {before}\n  + {after}")
        return outcome

    with ThreadPoolExecutor(jobs) as pool:
        outcomes = list(pool.map(judge, chosen, [reach.tests_of(mutant) for mutant in chosen]))
    click.echo(f"seed {seed}: {len(chosen)} of {len(mutants):,} mutants")
    for package in PACKAGES:
        pairs = zip(chosen, outcomes, strict=True)
        _tally(package, [outcome for mutant, outcome in pairs if mutant.path.startswith(package)])
    _tally("all", outcomes)


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("mutant_id")
@click.argument("pytest_arguments", nargs=-1, type=click.UNPROCESSED)
def attempt(mutant_id, pytest_arguments):
    """Run pytest on one mutant, to see whether a new test catches it."""
    mutant = next((mutant for mutant in all_mutants() if mutant.id == mutant_id), None)
    if mutant is None:
        raise click.BadParameter(f"no mutant is {mutant_id}: its line may have changed")
    swap_module(mutant.path, mutant.source())
    sys.exit(pytest.main(list(pytest_arguments)))


def _in_order(tests, mutant):
    """Quickest first, after any that caught this mutant before the last edit."""
    earlier = {json.loads(path.read_text())[1] for path in RUNS.glob(f"*/{mutant.id}.json")}
    return dict(sorted(tests.items(), key=lambda pair: (pair[0] not in earlier, pair[1])))


def _fingerprint():
    """Of all the code, so that no outcome outlives an edit."""
    paths = sorted(
        path for top in (*PACKAGES, "checks", "tests") for path in Path(top).rglob("*.py")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]


def _tally(name, outcomes):
    if outcomes:
        caught = sum(outcome.caught for outcome in outcomes)
        counts = Counter(outcome.status for outcome in outcomes)
        detail = ", ".join(f"{count} {status}" for status, count in counts.most_common())
        share = caught / len(outcomes)
        click.echo(f"{name}: caught {caught} of {len(outcomes)}, {share:.1%} ({detail})")


if __name__ == "__main__":
    main()
