import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import expm

from numerics.curves import equispaced
from numerics.curves.equispaced import EquispacedRisk
from numerics.curves.kinked import KinkedSpectrum
from numerics.curves.predicted import Modes
from numerics.fourier.expansion import expand_function
from numerics.targets import Sawtooth


def bernoulli(angle):
    """The kernel with mu_0 = 1 and mu_k = 1/k^2."""
    t = np.abs(angle) % (2 * np.pi)
    return 1 + np.pi**2 / 3 - np.pi * t + t**2 / 2


def table(size):
    return np.r_[1, 1 / np.arange(1, size) ** 2]


def waves(theta):
    return 0.5 + np.cos(theta) + 0.7 * np.sin(5 * theta)


WAVES = expand_function(waves)


def dense_risk(n, noise, inverse):
    """Fits on the grid by dense algebra. Twelve turns average a degree-5 target exactly."""
    nodes, weights = np.polynomial.legendre.leggauss(24)
    grid = 2 * np.pi * np.arange(n) / n
    test = (grid[:, None] + np.pi * (nodes + 1) / n).ravel()
    weights = np.tile(weights, n) / (2 * n)
    hat = bernoulli(test[:, None] - grid) / n @ inverse(bernoulli(grid[:, None] - grid) / n)
    turns = 2 * np.pi * np.arange(12) / 12
    errors = hat @ waves(grid[:, None] + turns) - waves(test[:, None] + turns)
    return weights @ ((errors**2).mean(axis=1) + noise**2 * (hat**2).sum(axis=1))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.integers(1, 40),
    st.sampled_from([0, 1e-3, 0.3]),
    st.sampled_from([0, 0.8]),
    st.sampled_from([11, 16]),
)
def test_ridge_risk_equals_a_dense_fit(n, ridge, noise, size):
    exact = EquispacedRisk(KinkedSpectrum(table(size)), WAVES, n, noise)(ridge)
    dense = dense_risk(n, noise, lambda gram: np.linalg.inv(gram + ridge * np.eye(n)))
    assert exact == pytest.approx(dense, rel=1e-9)


def test_other_estimators_equal_dense_fits():
    spectrum, n, ridge = KinkedSpectrum(table(16)), 17, 0.07
    stopped = EquispacedRisk(spectrum, WAVES, n, 0.4, equispaced.early_stopping)(ridge)
    flow = dense_risk(n, 0.4, lambda g: np.linalg.solve(g, np.eye(n) - expm(-g / ridge)))
    assert stopped == pytest.approx(flow, rel=1e-9)
    cut = EquispacedRisk(spectrum, WAVES, n, 0.4, equispaced.spectral_cutoff)(ridge)
    truncated = dense_risk(n, 0.4, lambda g: np.linalg.pinv(g, ridge / np.linalg.norm(g, 2)))
    assert cut == pytest.approx(truncated, rel=1e-9)


@pytest.mark.parametrize("n", [5001, 6000])
@pytest.mark.parametrize("ridge", [0, 1e-6])
def test_the_integral_over_residues_equals_their_sum(n, ridge):
    short, long = (KinkedSpectrum(table(size)) for size in (512, 4096))
    risks = [EquispacedRisk(spectrum, WAVES, n, 1)(ridge) for spectrum in (short, long)]
    assert risks[0] == pytest.approx(risks[1], rel=1e-6)


def test_sizes_past_int64_give_the_variance_of_a_broken_line():
    risk = EquispacedRisk(KinkedSpectrum(table(64)), Sawtooth(30), 10**22, 3)(0)
    assert risk == pytest.approx(2 * 9 / 3, rel=1e-7)


def test_tuned_risk_follows_the_three_quarter_law():
    s = 1e-7
    risk = EquispacedRisk(KinkedSpectrum(table(64)), Sawtooth(20), int(2**20 / s), 1).tuned()
    assert risk.risk == pytest.approx(2 / 3 * 6**0.25 * s**0.75, rel=1e-5)
    assert risk.ridge == pytest.approx((np.pi / 2**20) ** 2 * (s / 6) ** 0.5, rel=1e-3)


@pytest.mark.parametrize("noise", [0, 0.3, 100])
def test_tuning_reaches_both_ends_of_the_spectrum(noise):
    risk = EquispacedRisk(KinkedSpectrum(table(16)), WAVES, 40, noise)
    scanned = min(map(risk, np.geomspace(1e-12, 1e8, 400)))
    # The least ridge tried shrinks the fit, whose size is 1, by at most 1e-6.
    assert risk.tuned().risk ** 0.5 <= scanned**0.5 + 1e-6


def test_the_cutoff_keeps_an_eigenvalue_equal_to_it():
    assert equispaced.spectral_cutoff(np.array([0.25, 0.5, 2]), 0.5).tolist() == [0, 2, 0.5]


def test_there_is_no_noise_unless_asked_for():
    spectrum, constant = KinkedSpectrum(table(16)), expand_function(np.ones_like)
    # The constant's aliases 7j carry 2 zeta(2) / 7^2 of its mass and 2 zeta(4) / 7^4 of its square.
    mass, square = np.pi**2 / (3 * 7**2), np.pi**4 / (45 * 7**4)
    expected = (mass**2 + square) / (1 + mass) ** 2
    assert EquispacedRisk(spectrum, constant, 7)(0) == pytest.approx(expected)


# Far from the law A/k^2 at first, and within 1e-3 of it over the last half.
UNEVEN = np.array([5, 0.2, 0.9, 0.1, 3.002 / 16, 3.001 / 25, 3.0005 / 36, 3 / 49])


def test_the_law_takes_over_where_the_table_ends():
    values = KinkedSpectrum(UNEVEN)(np.array([0, 3, 6, 7, 8, 2**40]))
    assert values == pytest.approx([*UNEVEN[[0, 3, 6, 7]], 3 / 64, 3 / 2**80], rel=1e-14, abs=0)


@pytest.mark.parametrize("n", [1, 3, 4, 7, 8, 9, 15, 16, 30])
def test_aliased_squares_equal_the_sum_over_all_integers(n):
    k = np.arange(-20_000, 20_001)  # the rest add under 1e-12
    mu = np.r_[UNEVEN, 3 / np.arange(8.0, 20_001) ** 2][abs(k)]
    residues = np.arange(n // 2 + 1.0)
    expected = np.bincount(k % n, mu**2)[: len(residues)]
    assert KinkedSpectrum(UNEVEN).aliased(n, residues, 2) == pytest.approx(expected, abs=1e-11)


def test_the_bands_count_every_frequency_up_to_their_limit():
    modes = KinkedSpectrum(UNEVEN).modes(WAVES)
    assert modes.multiplicities.sum() == 2 * 8 * 2**40 - 1
    assert modes.tail_mass == pytest.approx(2 * 3 / (8 * 2**40), rel=1e-9, abs=0)
    assert modes.power.sum() == pytest.approx(WAVES.mean_square)


def test_pooled_bands_predict_as_the_full_spectrum_does():
    target, size = Sawtooth(7), 2**17
    power = np.zeros(size)
    kept = target.frequencies < size
    power[target.frequencies[kept]] = target.energies()[kept]
    full = Modes(table(size), np.r_[1, np.full(size - 1, 2)], power, tail_mass=2 / (size - 0.5))
    pooled = KinkedSpectrum(table(32)).modes(target)
    assert pooled.trace == pytest.approx(bernoulli(0), rel=1e-12)
    assert pooled.risk(2000, 1e-5, 0.5) == pytest.approx(full.risk(2000, 1e-5, 0.5), rel=1e-4)


@pytest.mark.parametrize(
    "head",
    [
        table(64) ** 2,
        table(64) ** 1.001,
        table(64) * (2 + (-1) ** np.arange(64)),
        table(2),
        0 * table(64),
    ],
)
def test_a_table_without_the_law_is_refused(head):
    with pytest.raises(ValueError, match="do not settle"):
        KinkedSpectrum(head)


def test_a_negative_ridge_is_refused():
    with pytest.raises(ValueError, match="ridge"):
        EquispacedRisk(KinkedSpectrum(table(16)), WAVES, 5)(-1)
    with pytest.raises(ValueError, match="sample size"):
        EquispacedRisk(KinkedSpectrum(table(16)), WAVES, 0)
