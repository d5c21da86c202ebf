import pytest
import sympy as sp

from theory.derivation import DerivationError
from theory.piecewise import PiecewiseLinear, fourier_coefficient, on_circle, sawtooth, spectrum
from theory.piecewise.odd_sum import m
from theory.symbols import theta


@pytest.mark.parametrize("embedding", ["reflection", "periodic"])
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_the_induction_agrees_with_summing_over_the_kinks(depth, embedding):
    function = on_circle(sawtooth(depth), embedding)
    for k in range(13):
        direct = complex(fourier_coefficient(function, k))
        assert complex(spectrum.coefficient(k, depth, embedding)) == pytest.approx(
            direct, abs=1e-15
        )


@pytest.mark.parametrize(("embedding", "z"), [("reflection", 0.3), ("periodic", 0.15)])
def test_the_series_sums_to_the_sawtooth(embedding, z):
    series = spectrum.series(3, embedding).subs(theta, 0.3 * sp.pi)
    partial = series.replace(sp.Sum, lambda term, _: sum(term.subs(m, i).n() for i in range(1, 41)))
    assert float(partial) == pytest.approx(float(sawtooth(3)(z)), abs=1 / (10 * 40))  # its tail


@pytest.mark.parametrize("points", [[(0, 0), (1, 1)], [(0, 0), (0.25, 1), (1, 0)]])
def test_the_induction_refuses_what_is_not_a_row_of_tents(points):
    with pytest.raises(DerivationError, match="not a row of equal tents"):
        spectrum.copies_of_tent(PiecewiseLinear.through(points))
