import math

import mpmath
import pytest
import sympy as sp
from flint import arb, arb_poly, ctx

from theory.arccosine import shallow_eigenvalue
from theory.endpoints.balls import ball_function
from theory.harmonics.enclosures import sphere_enclosures
from theory.harmonics.laws import decay_law
from theory.networks import Activation, Dense, Residual, Serial, mlp
from theory.networks.activations import DEFINITIONS
from theory.networks.eigenvalues import eigenvalue
from theory.networks.kernels import network_formula, nngp, ntk
from theory.networks.taylor import taylor_coefficients
from theory.symbols import d, k, u

SHALLOW = [
    mlp(2, Activation("relu", power=3), 1.5),
    Serial(Dense(), Residual(Activation("leaky_relu", slope=0.2), Dense(1.5, 0.3), scale=0.5)),
    mlp(2, "erf", 1.5),
    mlp(2, "gelu", 1.5),
    mlp(2, "sin", 1.5, 0.3),
]


@pytest.mark.parametrize(
    ("network", "dim"), list(zip(SHALLOW, [5, 4, 2, 3, 7], strict=True)), ids=range(5)
)
def test_closed_forms_lie_in_the_enclosures(network, dim):
    general = eigenvalue(network)
    for degree, ball in enumerate(sphere_enclosures(ntk(network), dim, range(6))):
        exact = (
            eigenvalue(network, dim, degree) if degree < 4 else general.subs({d: dim, k: degree})
        )
        assert float(exact) == pytest.approx(float(ball), rel=1e-12, abs=0)


def test_on_the_circle_relu_has_the_papers_eigenvalues():
    for degree in range(7):
        assert sp.simplify(eigenvalue(mlp(2), 2, degree) - 2 * shallow_eigenvalue(degree)) == 0


@pytest.mark.parametrize(
    "network", [mlp(3), mlp(2, "erf", 1, 0.1), mlp(2, "relu", 1, 0.1), mlp(2, "tanh")]
)
def test_eigenvalues_with_no_closed_form_are_refused(network):
    with pytest.raises(ValueError, match="no closed form"):
        eigenvalue(network)


@pytest.mark.parametrize("tangent", [True, False])
def test_the_law_is_the_limit_of_the_closed_form(tangent):
    network = mlp(2, Activation("relu", power=2))
    even, odd = decay_law(network_formula(network, tangent), d)
    far = eigenvalue(network, 5, 2001, tangent=tangent)
    assert even.kind == "zero" and eigenvalue(network, 5, 2000, tangent=tangent) == 0
    # The shift by d/2 - 1 leaves a correction of the order of k**-2.
    assert float(far / (odd.exact * (2001 + 1.5) ** odd.exponent).subs(d, 5)) == pytest.approx(
        1, abs=1e-4
    )


@pytest.mark.parametrize(
    ("network", "kinds"),
    [
        (mlp(50, "erf", 1.5), ("zero", "faster-than-power")),
        (mlp(50, "tanh", 30, 0.1), ("faster-than-power", "faster-than-power")),
        (mlp(2, "silu"), ("faster-than-power", "zero")),
        (mlp(4, "abs"), ("power", "zero")),
        (mlp(2, "relu", 1, 0.1), ("power", "power")),
        (Serial(Dense(), Activation("sin"), Dense(1, 1)), ("zero", "faster-than-power")),
        (Serial(Dense(), Activation("erf"), mlp(2)), ("power", "faster-than-power")),
        (Serial(Dense(), Residual(Activation("abs"), Dense())), ("power", "zero")),
    ],
    ids=range(8),
)
def test_each_parity_has_its_kind(network, kinds):
    assert tuple(law.kind for law in decay_law(ntk(network), 3)) == kinds


def test_a_bias_leaves_only_the_aligned_end():
    """k0(1 - a t) = 1 - sqrt(2 a t)/pi, where a = 1/2 is the weights' share of the variance."""
    even, odd = decay_law(ntk(mlp(2, "relu", 1, 1)), 2)
    assert even.amplitude == odd.amplitude == -1 / sp.pi


def test_at_depth_fifty_the_constant_is_exact_where_it_is_short():
    """abs has the slope 1 - 2 acos(u)/pi, so layer l adds 2l of ReLU's kinks at each end."""
    even, _ = decay_law(ntk(mlp(50, "abs")), 3)
    assert even.amplitude == -2 * 2 * sum(range(50)) * sp.sqrt(2) / sp.pi


@pytest.mark.parametrize("bias_std", [0, 0.2])
def test_taylor_coefficients_are_the_derivatives(bias_std):
    network = mlp(2, "gelu", 1.4, bias_std)
    written = sp.lambdify(u, nngp(network).written_out(), "mpmath")
    with mpmath.workdps(30):
        expected = list(map(float, mpmath.taylor(written, 0, 4)))
    found = taylor_coefficients(network, 5, tangent=False)
    assert list(map(float, found)) == pytest.approx(expected, rel=1e-13, abs=1e-25)


def test_taylor_coefficients_of_relu_and_their_zeros():
    """2 (u k0 + k1) = 2u + (2/pi) (1 + 3u**2/2 + 5u**4/24 + ...)."""
    found = taylor_coefficients(mlp(2), 40)
    assert [float(b) for b in found[:5]] == pytest.approx(
        [2 / math.pi, 2, 3 / math.pi, 0, 5 / 12 / math.pi]
    )
    assert found[39].is_zero() and found[38].rel_accuracy_bits() > 53


@pytest.mark.parametrize("name", DEFINITIONS)
def test_the_taylor_series_of_every_activation_sums_to_its_kernel(name):
    network = mlp(3, name, 1.2, 0.1)
    with ctx.workprec(100):
        at_a_quarter = arb_poly(taylor_coefficients(network, 30))(arb(0.25))
        assert abs(at_a_quarter - ball_function(ntk(network))(arb(0.25))) < 1e-16
    assert taylor_coefficients(network, 1)[0].overlaps(taylor_coefficients(network, 2)[0])


@pytest.mark.parametrize("power", [3, 8])
def test_a_power_of_relu_sets_the_law_at_any_depth(power):
    network = Serial(mlp(2, "gelu"), Activation("relu", power=power))
    assert [law.nu for law in decay_law(nngp(network), 3)] == [power + sp.S.Half] * 2


def test_a_chaotic_network_keeps_its_variance():
    """Each layer forgets its input, so two outputs share the last bias alone."""
    (shared,) = taylor_coefficients(mlp(50, "sin", 30, 1), 1, tangent=False)
    assert float(shared) == 1


def test_a_residual_network_has_the_published_laws():
    """Belfer and others, Spectral Analysis of the NTK for Deep Residual Networks: k**-d."""
    block = Residual(Dense(), Activation("relu"), Dense(), scale=0.1)
    one, many = (decay_law(ntk(Serial(Dense(), *[block] * count)), d) for count in (1, 5))
    assert [law.exponent for law in (*many, one[0])] == [-d] * 3 and one[1].kind == "zero"


def test_the_ends_of_a_product_may_cancel():
    """The odd part of ntk(2) is u, so the even part of its product with an odd kernel is smooth."""
    even, odd = decay_law(ntk(mlp(2, "tanh")) * ntk(mlp(2)), 3)
    assert (even.kind, odd.exponent) == ("faster-than-power", -3)
