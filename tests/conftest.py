from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _cuda(request):
    """Tests marked `cuda` run on the GPU, or on the stand-in where there is none."""
    with ExitStack() as stack:
        if request.node.get_closest_marker("cuda"):
            import torch

            from tests.simulated_cuda import simulated_cuda

            if not torch.cuda.is_available():
                stack.enter_context(simulated_cuda())
        yield


@pytest.fixture(autouse=True)
def _same_examples_in_any_order(request):
    """Hypothesis would otherwise draw constants from whichever of our modules are imported."""
    with ExitStack() as stack:
        if request.node.get_closest_marker("hypothesis"):
            from checks.engine.ties import _without_local_constants

            stack.enter_context(_without_local_constants())
        yield


@pytest.fixture(autouse=True)
def _same_width_in_any_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
