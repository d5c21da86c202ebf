import math
from decimal import Decimal

import pytest
from flint import arb, ctx

from checks.tools.spectrum import BALLS, FLOATS, as_decimals, spectrum
from checks.tools.spectrum_plot import plot_spectrum


@pytest.mark.parametrize(
    ("kernel", "domain", "dim", "expected"),
    [  # from 50-digit quadrature and exact sums, rounded to float64
        ("ntk(2)", "circle", 2, {1: 0.5, 3: 0.0, 64: 4.9533652880825515e-05}),
        ("ntk(4, bias=true)", "circle", None, {0: 1.8395371995324914, 65: 0.00021596127202619874}),
        ("nngp(3)", "sphere", 3, {1: 0.10749089373906172, 41: 5.83210225820005e-09}),
        ("exp(-sqrt(1-u))", "sphere", 4, {0: 0.3986950829023544, 40: 3.188942549933861e-07}),
        ("ntk(4)", "sphere", 100, {10: 7.957453480629262e-16, 1: 0.009216037371451312}),
        ("ntk(4)", "cube", 30, {1: 0.031464827429216066, 30: 2.022093919038317e-10}),
    ],
)
def test_reference_values_lie_within_the_stated_error(kernel, domain, dim, expected):
    report = spectrum(kernel, expected, domain=domain, dim=dim)
    assert report.definiteness.positive and not report.warnings
    for item, (degree, true) in zip(report.eigenvalues, expected.items(), strict=True):
        assert item.degree == degree
        assert abs(item.value - Decimal(true)) <= item.error + Decimal(math.ulp(true))
        assert item.error <= Decimal("1e-9") * item.value


def test_a_tiny_eigenvalue_is_enclosed_and_not_set_to_zero():
    large, tiny = spectrum("exp(u)", [1, 150], dim=1000).eigenvalues
    assert (large.method, tiny.method) == (FLOATS, BALLS)
    assert tiny.multiplicity == math.comb(1149, 999) - math.comb(1147, 999)
    with ctx.workprec(200):
        true = arb(500).gamma() * 2**499 * arb(1).bessel_i(649)
        assert arb(str(tiny.value), str(tiny.error)).contains(true)
    assert 0 < tiny.error < tiny.value / 10**12 < Decimal("1e-400")


def test_certified_and_indefinite_kernels_never_use_floats():
    assert spectrum("exp(u)", [0], dim=3, certified=True).eigenvalues[0].method == BALLS
    (bump,) = spectrum("exp(-1e12*(u-0.3)**2)", [0], dim=3).eigenvalues
    assert float(bump.value) == pytest.approx(math.sqrt(math.pi) / 2e6, rel=1e-12)


def test_a_kernel_past_the_range_of_floats():
    (item,) = spectrum("1e400*exp(u)", [0], dim=3).eigenvalues
    assert float(item.value.scaleb(-400)) == pytest.approx(math.sinh(1), rel=1e-12)


@pytest.mark.parametrize(
    ("kernel", "domain", "dim", "degrees", "positive", "negative"),
    [
        ("1 - u**2", "sphere", 3, [0], False, 2),
        ("abs(u)", "sphere", 3, [2], False, 4),
        ("exp(u) - u**20/1e15", "sphere", 3, [20], False, 20),
        ("exp(u) - u**20/1e15", "sphere", 3, [1], None, None),
        ("abs(u)", "cube", 3, [0], True, None),
        ("abs(u)", "cube", 6, [0], False, 4),
    ],
)
def test_a_negative_eigenvalue_is_reported_with_its_degree(
    kernel, domain, dim, degrees, positive, negative
):
    document = spectrum(kernel, degrees, domain=domain, dim=dim).as_json()
    assert (document["positive_definite"], document["negative_degree"]) == (positive, negative)


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [  # on the 2-sphere, mu_k is half the integral of the kernel times Legendre's P_k
        ("floor(u)", {0: -1 / 2, 1: 1 / 4, 2: 0, 3: -1 / 16, 10: 0}),
        ("ceil(2*u)", {0: 1 / 2, 1: 5 / 8, 2: 0, 10: 0}),
        ("floor(u + 1/2)", {0: 0, 1: 3 / 8, 2: 0}),
        ("floor(u)**2", {0: 1 / 2, 1: -1 / 4, 2: 0, 3: 1 / 16, 10: 0}),
        ("ceil(u)*u**2 + sign(u)**2", {0: 7 / 6, 1: 1 / 8, 2: 1 / 15, 4: 0}),
        ("relu(u)", {0: 1 / 4, 1: 1 / 6, 2: 1 / 16, 3: 0, 9: 0}),
    ],
)
def test_zeros_from_the_symmetry_of_a_step_or_kink_are_exact(kernel, expected):
    report = spectrum(kernel, expected, dim=3)
    assert [float(item.value) for item in report.eigenvalues] == pytest.approx(
        list(expected.values()), rel=1e-12
    )
    assert not report.warnings


def test_a_zero_that_cannot_be_proved_carries_a_warning():
    (warning,) = spectrum("cos(2*acos(u))", [4], domain="cube", dim=4).warnings
    assert "degree 4" in warning and "may be exactly zero" in warning


def test_a_zero_beside_a_jump_is_given_up_early():
    """On the circle mu_k is 2 sin(k pi/3)/(k pi). To reach the work limit takes a minute."""
    report = spectrum("sign(u - 1/2)", [3], domain="circle")
    assert abs(report.eigenvalues[0].value) <= report.eigenvalues[0].error
    assert Decimal("1e-120") < report.eigenvalues[0].error < Decimal("1e-60")
    assert "may be exactly zero" in report.warnings[0]


def test_the_error_covers_the_rounding_of_the_value():
    with ctx.workprec(300):
        value, error = as_decimals(arb(2) / 3)
    assert value == Decimal("0.66666666666666667")
    assert Decimal("3.3e-18") < error < Decimal("3.5e-18")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dim": 1001}, "the limit of 1,000,"),
        ({"dim": 1}, "from 2"),
        ({"dim": 2.5}, "whole number"),
        ({}, "needs dim"),
        ({"domain": "circle", "dim": 3}, "must have dim 2"),
        ({"domain": "spere"}, "Did you mean 'sphere'"),
        ({"dim": 3, "degrees": [-1]}, "from 0"),
        ({"dim": 3, "degrees": [10**6]}, "the limit of 100,000,"),
        ({"dim": 3, "degrees": range(10**12)}, "5,000 degrees"),
        ({"dim": 3, "degrees": []}, "between 1 and"),
        ({"domain": "cube", "dim": 3, "degrees": [4]}, "cube of dim 3 .* limit of 3,"),
        ({"dim": 3, "kernel": "exp(u) + 1e-30/(1 - 2*u)"}, "unbounded"),
    ],
)
def test_bad_requests_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        spectrum(**{"kernel": "ntk(2)", "degrees": [0], **options})


def test_the_plot_draws_the_law_through_the_eigenvalues():
    points, power, refined, note = (
        plot_spectrum(spectrum("k1(u)", [0, 2, 3, 60], dim=3)).axes[0].lines
    )
    assert list(points.get_xdata()) == [2, 60]
    assert power.get_ydata()[0] == pytest.approx(math.log10(3 / math.pi / 2**5))
    assert refined.get_ydata()[-1] == pytest.approx(points.get_ydata()[-1], abs=0.04)  # at k = 61
    assert "zero" in note.get_label()
