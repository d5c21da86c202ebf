"""The Fisher matrix. These are a third party's remarks: Bietti and Bach make none of them."""

import math

import numpy as np
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.deep_equals_shallow import paper
from numerics.kernels import NTK, AngleKernel
from numerics.networks import RandomNetwork
from numerics.papers.deep_equals_shallow.fisher import (
    fisher_eigenvalues,
    operator_eigenvalues,
    plateau_sizes,
    repeated,
)
from numerics.spectra import sphere_spectrum
from theory.harmonics.formulas import monomial_eigenvalue, multiplicity
from theory.papers.deep_equals_shallow import fisher
from theory.symbols import d, k


def _operator_has_whole_blocks(power: int) -> bool:
    degrees = range(power + 1)
    levels = [float(monomial_eigenvalue(3, power, degree)) for degree in degrees]
    exact = np.sort(np.repeat(levels, [int(multiplicity(3, degree)) for degree in degrees]))[::-1]
    computed = operator_eigenvalues(AngleKernel(lambda angle: angle.cos() ** power), power + 1)
    # The rule is exact, which leaves the rounding of a matrix of norm at most 1.
    return np.allclose(computed, np.pad(exact, (0, len(computed) - len(exact))), rtol=0, atol=1e-13)


@paper.claim(
    "fisher.threshold",
    "Summary, remarks",
    "The summary, not the authors: a cut-off on the kernel's eigenvalues keeps or "
    "drops each harmonic degree as a whole.",
    depends_on=["sphere.multiplicity"],
    derivation=fisher.derive,
)
def threshold(evidence: Evidence) -> None:
    evidence.test(
        fisher.degrees_are_eigenspaces(),
        "By the Funk-Hecke theorem, a continuous kernel multiplies all harmonics of a degree by "
        f"one number. Powers of u up to {fisher.MAX_POWER} are machine-checked, in every dimension",
        by=fisher.derive().part("A threshold"),
    )
    evidence.tie(
        "The operator on the 2-sphere, diagonalised with no use of harmonics, has those blocks",
        _operator_has_whole_blocks,
        power=st.integers(0, 8),
    )
    odd, even = sphere_spectrum(NTK(3), 2, [7, 8]).values
    evidence.confirm(
        odd < even,
        "The degrees kept need not be the lowest: the depth-3 NTK on the circle has "
        f"mu_7 = {odd:.5f} below mu_8 = {even:.5f}",
        kind="numerical",
    )


def _spectra_agree(widths: list[int], points: int, bias: bool, seed: int) -> bool:
    network = RandomNetwork(3, widths, seed, bias)
    x = np.random.default_rng([seed, 1]).standard_normal((points, 3))
    size = max(points, network.parameter_count)
    first, second = (
        np.pad(np.linalg.eigvalsh(matrix), (size - len(matrix), 0))
        for matrix in (network.fisher(x), network.tangent_gram(x))
    )
    # A symmetric eigensolver errs by a few roundings of the largest eigenvalue.
    return np.allclose(first, second, rtol=0, atol=1e-12 * first[-1])


@paper.claim(
    "fisher.shared-eigenvalues",
    "Summary, remarks",
    "The summary, not the authors: the Gauss-Newton matrix J^T J and the empirical "
    "NTK J J^T have the same non-zero eigenvalues.",
    derivation=fisher.derive,
)
def shared_eigenvalues(evidence: Evidence) -> None:
    evidence.test(
        fisher.products_are_similar(),
        "Padded with zero eigenvalues, the two are similar matrices, for J of any shape",
        by=fisher.derive().part("J^T J"),
    )
    evidence.tie(
        "The two spectra agree for real ReLU networks, with more points than parameters or fewer",
        _spectra_agree,
        widths=st.lists(st.integers(1, 6), min_size=1, max_size=3),
        points=st.integers(1, 60),
        bias=st.booleans(),
        seed=st.integers(0, 10**6),
    )


def _levels_step_as_derived(dim: int, depth: int, degree: int) -> bool:
    level, later = sphere_spectrum(NTK(depth, bias=True), dim, [degree, degree + 2]).values
    ratios = [fisher.level_ratio().subs({d: dim, k: j}) for j in (degree, degree + 1)]
    # The next singular terms are (depth/degree)^2 of the level, and change by 2/degree of that.
    return math.isclose(later / level, math.prod(ratios), rel_tol=(2 * depth / degree) ** 2 / 4)


@paper.claim(
    "fisher.plateaus",
    "Summary, remarks",
    "The summary, not the authors: in the kernel regime the leading Fisher "
    "eigenvalues form plateaus of height n mu_k and size N(d, k), which fall as k^-d.",
    depends_on=["fisher.shared-eigenvalues", "sphere.multiplicity", "deep.ntk", "shallow.bias"],
    derivation=fisher.derive,
)
def plateaus(evidence: Evidence) -> None:
    evidence.derived(
        fisher.level_exponent(),
        "Each fixed plateau appears as the width, and then n, grows. The exponent of their levels, "
        "at any depth",
    )
    evidence.tie(
        "Computed levels fall by the derived ratio",
        _levels_step_as_derived,
        dim=st.integers(2, 5),
        depth=st.integers(2, 5),
        degree=st.integers(60, 120),
    )
    width, n = 2000, 500
    network = RandomNetwork(3, [width], int(evidence.rng.integers(2**32)), bias=True)
    eigenvalues = fisher_eigenvalues(network, n, evidence.rng)
    spectrum = sphere_spectrum(NTK(2, bias=True), 3, range(12))
    # Over 40 draws, every eigenvalue lay 10 standard deviations from changing its plateau.
    sizes = plateau_sizes(eigenvalues, spectrum.values)[:3]
    evidence.confirm(
        sizes == [multiplicity(3, degree) for degree in range(3)],
        f"A real network of width {width}, at {n} points of the 2-sphere, has {sizes} Fisher "
        "eigenvalues nearest to the first three levels",
        kind="statistical",
    )
    block = np.flatnonzero(repeated(spectrum) == spectrum.values[9])
    first, last, following = eigenvalues[[block[0], block[-1], block[-1] + 1]]
    evidence.confirm(
        first / last > last / following,
        "Unstated: degree k needs n well above N(d, k) k^2/d^2. Here degree 9 has merged: it "
        f"spreads over {first / last - 1:.0%}, with a step of {last / following - 1:.1%} after it",
        kind="statistical",
    )
