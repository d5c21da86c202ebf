import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import iv, zeta

from numerics.fourier.eigenvalues import Eigenvalues
from numerics.fourier.expansion import Expansion, expand_function, expand_polyline
from numerics.fourier.rkhs import rkhs_norm
from numerics.fourier.samples import expand_samples
from numerics.spectra import Spectrum
from numerics.targets import Sawtooth

K = np.arange(256)


def kernel(values, *laws):
    errors = np.full(len(K), 1e-16)
    return Eigenvalues(Spectrum(K, values, errors, (1,) + (2,) * K[-1], 0.0, 1e-14), laws)


# With these the squared norm is mean(f)^2 plus the mean square of the first or second derivative.
SOBOLEV = kernel(np.maximum(K, 1.0) ** -2, 2, 2)
SECOND = kernel(np.maximum(K, 1.0) ** -4, 4, 4)
EXPONENTIAL = kernel(iv(K, 1), "faster-than-power", "faster-than-power")  # exp(cos(angle))
EVEN = kernel(np.maximum(K, 1.0) ** -2 * (K % 2 == 0), 2, "zero")
TRIANGLE = expand_polyline(np.array([0, 0.25, 1]), np.array([0, 1.0, 0]))


@pytest.mark.parametrize(
    ("target", "eigenvalues", "squared", "tolerance", "reason"),
    [
        (lambda: Sawtooth(20), SOBOLEV, 1 / 4 + (2**20 / np.pi) ** 2, 1e-7, "k^-2, as at a kink"),
        (lambda: Sawtooth(1), EVEN, 1 / 4 + (2 / np.pi) ** 2, 1e-7, "mu_k falls as k^-2"),
        (lambda: TRIANGLE, SOBOLEV, 1 / 4 + (4 + 4 / 3) / (2 * np.pi) ** 2, 1e-7, "kink"),
        (
            lambda: expand_function(lambda t: abs(np.sin(t))),
            SOBOLEV,
            4 / np.pi**2 + 1 / 2,
            1e-5,
            "kink",
        ),
        (
            lambda: expand_function(lambda t: np.cos(t) + np.cos(90 * t)),
            SECOND,
            (1 + 90**4) / 2,
            1e-12,
            "finite sum",
        ),
        (
            lambda: expand_function(lambda t: np.exp(np.cos(t))),
            EXPONENTIAL,
            math.e,
            1e-12,
            "rounding",
        ),
        (
            lambda: expand_function(lambda t: np.exp(np.cos(t))),
            SOBOLEV,
            iv(0, 1) ** 2 + iv(1, 2) / 2,
            1e-12,
            "rounding",
        ),
        (lambda: expand_function(lambda t: 3 + 0 * t), SOBOLEV, 9, 1e-15, "constant"),
    ],
)
def test_finite_norms(target, eigenvalues, squared, tolerance, reason):
    """An extrapolated tail is off by the square of the share of the series that it stands for."""
    norm = rkhs_norm(target(), eigenvalues)
    assert (norm.finite, norm.at_least) == (True, False)
    assert norm.squared == pytest.approx(squared, rel=tolerance)
    assert reason in norm.reason


@pytest.mark.parametrize(
    ("target", "eigenvalues", "reason"),
    [
        (lambda: expand_function(lambda t: 1.0 * (t < 1)), SOBOLEV, "k^-1, as at a jump"),
        (lambda: expand_polyline(np.array([0, 1.0]), np.array([1, 1 + 1e-9])), SOBOLEV, "jump"),
        (lambda: Sawtooth(3), SECOND, "mu_k falls as k^-4"),
        (lambda: Sawtooth(3), kernel(np.maximum(K, 1.0) ** -3, 3, 3), "mu_k falls as k^-3"),
        (lambda: Sawtooth(3), EXPONENTIAL, "faster than any power"),
        (lambda: expand_function(lambda t: np.cos(2 * t) + np.cos(5 * t)), EVEN, "frequency 5"),
    ],
)
def test_infinite_norms(target, eigenvalues, reason):
    norm = rkhs_norm(target(), eigenvalues)
    assert (norm.finite, norm.squared, norm.at_least) == (False, math.inf, False)
    assert reason in norm.reason


@pytest.mark.parametrize(
    ("function", "eigenvalues", "reason"),
    [
        (lambda t: abs(np.sin(t)) ** 0.5, SOBOLEV, "on the border"),
        (lambda t: np.cos(30 * t), EXPONENTIAL, "at frequency 30 from zero"),
        (lambda t: 1 / (2 + np.cos(t)), EXPONENTIAL, "from zero"),
        (lambda t: np.cos(30_000 * t) * abs(np.sin(t)), SOBOLEV, "found for the target"),
        (lambda t: abs(np.sin(t)), kernel(1 / (1 + K**2), "unknown", "unknown"), "for the kernel"),
    ],
)
def test_what_is_not_decided_says_so(function, eigenvalues, reason):
    norm = rkhs_norm(expand_function(function), eigenvalues)
    assert (norm.finite, norm.at_least) == (None, True)
    assert reason in norm.reason


def power_law(even, odd, *, scale=1.0, decay=None):
    """c_k = k^-rate up to 1,024, with a rate for each parity and too large an error to be exact."""
    k = np.arange(1.0, 1025)
    series = scale * np.r_[0, k ** -np.where(k % 2, odd, even)]
    return Expansion(np.cos, series, 2 * series @ series, scale * 3e-9, decay)


@pytest.mark.parametrize(
    ("rate", "finite"), [(1.4, False), (1.45, None), (1.55, None), (1.6, True), (2.2, True)]
)
def test_a_measured_rate_decides_only_away_from_the_border(rate, finite):
    norm = rkhs_norm(power_law(rate, rate), SOBOLEV)
    assert (norm.finite, norm.at_least) == (finite, finite is None)
    if finite:
        # Octaves that end at k = 1,024 misjudge the margin 2 rate - 3 by under 0.01, and the tail
        # is inversely proportional to the margin.
        tail = 2 * zeta(2 * rate - 2, 1025)
        assert norm.squared == pytest.approx(
            2 * zeta(2 * rate - 2), abs=tail * 0.01 / (2 * rate - 3)
        )
    elif finite is None:
        assert norm.squared == pytest.approx(2 * np.sum(np.arange(1.0, 1025) ** (2 - 2 * rate)))


@pytest.mark.parametrize(("rate", "finite"), [(1.5, False), (1.55, True)])
def test_a_known_rate_decides_right_up_to_the_border(rate, finite):
    assert rkhs_norm(power_law(rate, rate, decay=rate), SOBOLEV).finite is finite


@pytest.mark.parametrize(
    ("even", "odd", "finite", "reason"),
    [
        (2, 1, False, "jump"),
        (1.5, 1, False, "jump"),
        (2, 1.5, None, "border"),
        (1.5, 2, None, "border"),
        (2, 1.7, True, "k^-1.7"),  # the parity with the larger share gives the reason
    ],
)
@pytest.mark.parametrize("scale", [1e-20, 1e20])
def test_the_rougher_parity_decides(even, odd, finite, reason, scale):
    norm = rkhs_norm(power_law(even, odd, scale=scale), SOBOLEV)
    assert (norm.finite, norm.at_least) == (finite, finite is None)
    assert reason in norm.reason


@pytest.mark.parametrize(("last_octave", "steady"), [(0.9, True), (0.7, False)])
def test_a_rate_that_changes_between_octaves_is_not_trusted(last_octave, steady):
    target = power_law(2, 2)
    target.series[513:] *= last_octave  # adds 0.15 or 0.51 to the last rate
    assert ("no law of decay" not in rkhs_norm(target, SOBOLEV).reason) is steady


@pytest.mark.parametrize(("frequency", "ceiling"), [(30, 2e-16), (300, 3e-14 + 1e-14)])
def test_the_lower_bound_takes_the_largest_value_that_the_eigenvalue_could_have(frequency, ceiling):
    table = replace(EXPONENTIAL.table, tail_mass=3e-14)
    target = expand_function(lambda t: 4 * np.cos(frequency * t))
    assert rkhs_norm(target, replace(EXPONENTIAL, table=table)).squared == pytest.approx(
        8 / ceiling
    )


def test_a_steep_power_law_that_reaches_rounding_is_not_taken_for_a_smooth_function():
    """Its k^-6 meets mu_k = k^-12 in a divergent sum, though the last terms known are tiny."""
    target = replace(power_law(6, 6), error=1e-15)
    steep = kernel(np.maximum(K, 1.0) ** -12, 12, 12)
    assert rkhs_norm(target, steep).finite is False


def test_an_unresolved_eigenvalue_gives_a_lower_bound():
    norm = rkhs_norm(expand_function(lambda t: np.cos(30 * t)), EXPONENTIAL)
    assert 1e15 < norm.squared < 0.5 / iv(30, 1)


def test_a_steep_ramp_is_finite_though_it_looks_like_a_jump():
    ramp = expand_polyline(np.array([0, 1e-7, 1]), np.array([0, 1.0, 0]))
    norm = rkhs_norm(ramp, SOBOLEV)
    assert (norm.finite, norm.at_least) == (True, True)
    assert 100 < norm.squared < 1e7 / (2 * np.pi) ** 2


def test_samples_give_the_sum_over_their_band():
    theta = np.arange(128) * np.pi / 64
    smooth = rkhs_norm(expand_samples(theta, np.cos(3 * theta) + np.cos(64 * theta)), SOBOLEV)
    assert (smooth.finite, smooth.squared, smooth.at_least) == (None, pytest.approx(4.5), True)
    assert smooth.reason.endswith("above 63, so this is the sum up to there")
    assert "still growing" in rkhs_norm(expand_samples(theta, theta), SOBOLEV).reason


@pytest.mark.parametrize(
    ("terms", "growing"),
    [
        ({1: 6, 20: 1, 63: 3}, True),
        ({1: 9, 20: 1, 63: 3}, False),  # the last octave is under a quarter of the sum
        ({1: 1, 20: 4, 63: 3}, False),  # or under the octave before
        ({10: 4, 20: 1, 32: 3}, True),
    ],
)
def test_samples_are_said_to_be_growing_by_their_last_octave(terms, growing):
    theta = np.arange(128) * np.pi / 64
    values = sum((2 * term) ** 0.5 * np.cos(k * theta) / k for k, term in terms.items())
    norm = rkhs_norm(expand_samples(theta, values), SOBOLEV)
    assert norm.squared == pytest.approx(sum(terms.values()))
    assert ("still growing" in norm.reason) is growing


def test_the_sum_over_samples_leaves_out_frequencies_that_the_kernel_lacks():
    theta = np.arange(32) * np.pi / 16
    norm = rkhs_norm(expand_samples(theta, np.cos(2 * theta) + np.cos(3 * theta)), EVEN)
    assert (norm.finite, norm.squared, norm.at_least) == (None, pytest.approx(2), True)
