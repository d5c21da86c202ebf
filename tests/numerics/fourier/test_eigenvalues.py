import numpy as np
import pytest

from numerics.curves.predicted import Modes
from numerics.fourier.eigenvalues import Eigenvalues
from numerics.fourier.expansion import expand_function
from numerics.spectra import Spectrum
from numerics.targets import Sawtooth


def true(k):
    """Even degrees fall as k^-2 and odd ones as k^-4."""
    return np.where(k % 2, 3 / np.maximum(k, 1.0) ** 4, 1 / np.maximum(k, 1.0) ** 2)


def table(values, error=1e-13, tail=0.0):
    size = len(values)
    return Spectrum(
        np.arange(size), values, np.full(size, error), (1,) + (2,) * (size - 1), tail, error
    )


def test_each_parity_follows_its_law_from_where_the_table_is_still_accurate():
    noisy = true(np.arange(1024)) + 1e-13
    k = np.array([0, 1, 2, 1001, 1022, 1024, 10**6, 10**6 + 1, 2**53])
    assert Eigenvalues(table(noisy), (2, 4))(k) == pytest.approx(true(k), rel=1e-4, abs=0)


def test_without_a_power_law_what_is_unresolved_is_zero():
    eigenvalues = Eigenvalues(
        table(np.array([1, 0.5, 2e-13, -5e-14])), ("zero", "faster-than-power")
    )
    assert eigenvalues(np.arange(6)).tolist() == [1, 0.5, 2e-13, 0, 0, 0]
    assert not eigenvalues.is_cut_short


@pytest.mark.parametrize("depth", [3, 12])
def test_bands_predict_what_every_frequency_does(depth):
    k, target = np.arange(2**19), Sawtooth(depth)
    energies = np.where(k, 2, 1) * abs(target.coefficients(k)) ** 2
    full = Modes(true(k), np.where(k, 2, 1), energies, 1 / 2**19, 1 / 3 - energies.sum())
    banded = Eigenvalues(table(true(k[:512]), 1e-20), (2, 4)).modes(target)
    assert banded.trace == pytest.approx(1 + np.pi**2 / 12 + np.pi**4 / 16, rel=1e-5)
    n = 50 * 2**depth
    assert banded.tuned(n, 0.5).risk == pytest.approx(full.tuned(n, 0.5).risk, rel=0.007)


def test_a_slow_law_keeps_its_whole_trace():
    values = np.r_[1, np.arange(1, 512) ** -1.05]
    modes = Eigenvalues(table(values), (1.05, 1.05)).modes(Sawtooth(1))
    assert modes.trace == pytest.approx(1 + 2 * 20.5808, rel=1e-3)  # zeta(1.05)


def test_with_no_law_the_rest_of_the_trace_and_of_the_target_are_tails():
    eigenvalues = Eigenvalues(table(true(np.arange(8)), tail=0.25), ("unknown", "unknown"))
    target = expand_function(lambda theta: 1.0 * (theta < np.pi))
    modes = eigenvalues.modes(target)
    assert eigenvalues.is_cut_short
    assert modes.tail_mass == 0.25
    beyond = 1 / (np.pi**2 * target.frequencies[-1])  # the sum of 2 / (pi k)^2 over odd k
    assert modes.tail_power == pytest.approx(beyond, rel=0.05)  # the last terms are aliased


def test_a_law_starts_from_the_last_clear_entry_of_its_own_parity():
    values = np.array([1, 0.5, 0.3, 0.2, 0.1, 5e-10, 5e-10, 0])  # the last three are not clear
    found = Eigenvalues(table(values), (2, 3))(np.arange(10))
    expected = [*values[:5], 0.2 * (3 / 5) ** 3, 0.1 * (4 / 6) ** 2, 0.2 * (3 / 7) ** 3]
    assert found == pytest.approx([*expected, 0.1 / 4, 0.2 / 27])
    unanchored = Eigenvalues(table(np.array([1, 0.5, 0, 0])), (2, 2))
    assert unanchored(np.arange(5)) == pytest.approx([1, 0.5, 0, 0.5 / 9, 0])


@pytest.mark.parametrize(
    ("laws", "cut_short"),
    [((2, 4), False), ((2, "zero"), False), ((2, "unknown"), True), (("zero", "zero"), True)],
)
def test_a_table_is_cut_short_if_no_law_accounts_for_its_tail(laws, cut_short):
    assert Eigenvalues(table(true(np.arange(8)), tail=0.25), laws).is_cut_short is cut_short
    assert not Eigenvalues(table(true(np.arange(8)), tail=1e-13), laws).is_cut_short


@pytest.mark.parametrize("frequency", [0, 1, 6, 7, 8, 9, 5000, 5001])
def test_a_frequency_lands_in_a_band_of_its_own_eigenvalue(frequency):
    target = expand_function(lambda theta: 3 * np.cos(frequency * theta))
    modes = Eigenvalues(table(true(np.arange(8))), (2, 4)).modes(target)
    # Half a band is 0.35% in the frequency, and four times that in an odd eigenvalue.
    tolerance = 0.014 if frequency > 9 else 1e-12
    own = modes.eigenvalues[modes.power.argmax()]
    assert own == pytest.approx(true(np.array(frequency)), rel=tolerance, abs=0)
    assert modes.power.max() == pytest.approx(target.mean_square)
    assert modes.tail_power == 0


def test_a_negative_eigenvalue_is_refused():
    with pytest.raises(ValueError, match=r"frequency 1 is -0\.5"):
        Eigenvalues(table(np.array([1, -0.5])), ("zero", "zero"))
