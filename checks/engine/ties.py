"""Runs a Hypothesis property as evidence."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from unittest import mock

from hypothesis import HealthCheck, Phase, Verbosity, configuration, given, seed, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from checks.engine.findings import AuditError


@contextmanager
def _in_scratch_folder() -> Iterator[None]:
    """Hypothesis would otherwise leave a folder wherever the audit is run."""
    with tempfile.TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(None)


@contextmanager
def _without_local_constants() -> Iterator[None]:
    """Hypothesis also draws the constants of every local module that happens to be imported.

    A seed would then not fix the cases. It has no setting for this.
    """
    providers.CONSTANTS_CACHE.cache.clear()
    try:
        with mock.patch.object(providers, "_get_local_constants", Constants):
            yield
    finally:
        providers.CONSTANTS_CACHE.cache.clear()


def count_agreeing(
    agrees: Callable[..., Any], strategies: Mapping[str, Any], examples: int, start: int
) -> int:
    """How many drawn cases agreed. Raises with a case that does not."""
    count = 0

    @seed(start)
    @settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,  # Hypothesis turns this on under CI
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow],
        verbosity=Verbosity.quiet,
    )
    @given(st.fixed_dictionaries(dict(strategies)))
    def run(case: dict[str, Any]) -> None:
        nonlocal count
        try:
            outcome = agrees(**case)
        except AssertionError as error:
            raise AuditError(f"the layers disagree at {case}: {error}") from error
        if outcome is not None and not outcome:
            raise AuditError(f"the layers disagree at {case}")
        count += 1

    with _in_scratch_folder(), _without_local_constants():
        run()
    return count
