import math

import numpy as np
import pytest
import torch

from numerics.kernels import AngleKernel
from numerics.spectra.panels import panel_count, sample


def mean_against(panels, function):
    return (panels.weights * panels.values * function(panels.angles)).sum()


@pytest.mark.parametrize("frequency", [1, 285, 3001])
def test_the_panels_resolve_the_frequency_that_they_were_counted_for(frequency):
    panels = sample(AngleKernel(lambda t: t), panel_count(frequency))
    found = mean_against(panels, lambda t: np.cos(frequency * t))
    assert found == pytest.approx(-2 / (math.pi * frequency**2), abs=1e-13)  # the phases' rounding


def test_nodes_are_as_close_as_the_manual_says():
    gaps = np.diff(sample(AngleKernel(torch.cos), panel_count(0)).angles.ravel())
    assert 0.0023 < gaps.max() <= 0.0024


@pytest.mark.parametrize("scale", [1e-30, -1, 1e30])
def test_only_the_panel_with_a_jump_is_replaced_by_its_projection(scale):
    panels = sample(AngleKernel(lambda t: scale * (t < 1).double()), 10)
    changed = (panels.values != scale * (panels.angles < 1)).any(axis=1)
    assert np.flatnonzero(changed).tolist() == [3]
    assert mean_against(panels, lambda t: t**5) / scale == pytest.approx(
        1 / (6 * math.pi), abs=1e-14
    )
    assert 0 <= panels.uncertainty.min() <= panels.uncertainty.max() < 1e-14 * abs(scale)


@pytest.mark.parametrize("count", [8, 2100])  # few enough to bisect, and too many
def test_noise_is_reported_at_about_its_size(count):
    panels = sample(AngleKernel(lambda t: t + 1e-6 * torch.sin(1e9 * t**2 + 1e9 * t)), count)
    assert 1e-7 < np.median(panels.uncertainty) <= panels.uncertainty.max() < 1e-5


def test_a_smooth_profile_is_sampled_once_and_is_uncertain_by_its_rounding():
    sizes = []
    panels = sample(AngleKernel(lambda t: sizes.append(t.numel()) or 3 + t.cos()), 64)
    assert sum(sizes) == 64 * 34  # the nodes and both ends
    assert 2 * math.ulp(1) <= panels.uncertainty.min() <= panels.uncertainty.max() < 1e-14
