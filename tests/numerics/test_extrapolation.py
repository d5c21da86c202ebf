import numpy as np
import pytest

from numerics.extrapolation import extrapolate, extrapolate_exponent

DOUBLING = 10 * 2.0 ** np.arange(6)
SIZES = {"doubling": DOUBLING, "close": np.arange(100.0, 104), "linear": np.arange(8.0, 16)}


@pytest.mark.parametrize(
    ("sequence", "power", "limit", "precision"),
    [
        (lambda n: 2 + 3 / n, None, 2, 1e-9),
        (lambda n: 2 - n**-0.5, None, 2, 1e-9),
        (lambda n: 2 - n**-0.1, 0.1, 2, 1e-6),
        (lambda n: (1 + 1 / n) ** n, 1, np.e, 1e-4),
        (lambda n: (1 + 1 / n) ** n, None, np.e, 1e-3),
        (lambda n: n * np.sin(1 / n), 2, 1, 1e-10),
        (lambda n: 7 + 0 * n, None, 7, 1e-12),
    ],
)
def test_a_settling_sequence_has_its_limit_within_a_small_error(sequence, power, limit, precision):
    found = extrapolate(DOUBLING, sequence(DOUBLING), power)
    assert abs(found.value - limit) <= found.error <= precision


def test_an_exponent_is_freed_of_its_correction():
    found = extrapolate_exponent(DOUBLING, -((DOUBLING + 3) ** -1.5), power=1)
    assert abs(found.value + 1.5) <= found.error <= 0.005  # the last slope is off by 0.02


@pytest.mark.parametrize(
    "sequence", [np.log, np.sqrt, np.sin, lambda n: np.log(np.log(n)), lambda n: np.log(n) ** 0.5]
)
@pytest.mark.parametrize("noise", [0, 1e-5, 1e-3])
def test_a_drifting_sequence_has_no_limit(sequence, noise):
    draws = np.random.default_rng(0).uniform(-noise, noise, (20, len(DOUBLING)))
    assert not any(extrapolate(DOUBLING, sequence(DOUBLING) + x, errors=noise) for x in draws)


def test_a_wrong_power_gives_no_limit():
    assert extrapolate(DOUBLING, 1 + DOUBLING**-0.5, power=2) is None


@pytest.mark.parametrize("sizes", SIZES.values(), ids=SIZES)
@pytest.mark.parametrize("sequence", [lambda n: 1 + 10 / n, lambda n: 1 + 1 / n + 5 / n**2])
@pytest.mark.parametrize("noise", [1e-5, 1e-3, 1e-2])
@pytest.mark.parametrize("power", [None, 1])
def test_noise_and_close_sizes_widen_the_error_enough(sizes, sequence, noise, power):
    draws = np.random.default_rng(0).uniform(-noise, noise, (20, len(sizes)))
    for found in filter(
        None, (extrapolate(sizes, sequence(sizes) + x, power, noise) for x in draws)
    ):
        assert abs(found.value - 1) <= found.error


@pytest.mark.parametrize(
    ("sizes", "values"),
    [([1, 2, 4], [3, 2, 1]), ([1, 2, 2, 4], [4, 3, 2, 1]), ([1, 2, 3, 4], [1, 1, 1, np.nan])],
)
def test_bad_input_is_refused(sizes, values):
    with pytest.raises(ValueError, match="must"):
        extrapolate(sizes, values)


def test_an_exponent_needs_values_of_one_sign():
    with pytest.raises(ValueError, match="one sign"):
        extrapolate_exponent(DOUBLING, np.cos(DOUBLING))


def test_unequal_spans_do_not_bias_an_exponent():
    sizes = np.array([60, 90, 134, 200, 300])
    found = extrapolate_exponent(sizes, sizes**-3.0 * np.exp(2 / sizes**2), power=2)
    assert abs(found.value + 3) < 1e-12  # the slope is linear in size^-2, so only rounding is left
