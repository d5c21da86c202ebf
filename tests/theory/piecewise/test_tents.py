import pytest
import sympy as sp

from theory.piecewise import composition, reflected_sawtooth_layers, sawtooth, tent


@pytest.mark.parametrize("depth", [1, 2, 7])
def test_the_sawtooth_alternates_on_the_dyadic_grid(depth):
    assert sawtooth(depth).corners() == [
        (sp.Rational(i, 2**depth), i % 2) for i in range(2**depth + 1)
    ]


def test_the_tent_off_the_unit_interval():
    assert (tent()(-1), tent()(2), sawtooth(2)(2)) == (0, -2, 0)


@pytest.mark.parametrize("depth", [2, 3, 6])
def test_two_folds_in_three_make_the_reflection(depth):
    layers = reflected_sawtooth_layers(depth)
    assert [len(layer.kinks()) for layer in layers] == [2, 2] + [1] * (depth - 2)
    assert [layer.variation_norm() for layer in layers] == [8, 8] + [4] * (depth - 2)
    network, cells = composition(layers).restricted(0, 2), 2**depth
    assert list(network.kinks()) == [sp.Rational(i, cells) for i in range(1, 2 * cells)]
    assert all(network(sp.Rational(i, cells)) == i % 2 for i in range(2 * cells + 1))


def test_depths_out_of_range_are_refused():
    for depth in 0, 18:
        with pytest.raises(ValueError, match=r"from 1 to 17.*the limit is 200,000"):
            sawtooth(depth)
    with pytest.raises(ValueError, match="has three"):
        reflected_sawtooth_layers(1)
