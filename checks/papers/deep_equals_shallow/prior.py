"""The kernel as a prior. These are a third party's remarks: Bietti and Bach make none of them."""

import math

import numpy as np
import scipy
import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.deep_equals_shallow import paper
from numerics.kernels import NNGP, NTK
from numerics.papers.deep_equals_shallow.prior import coefficient_variances, log_bayes_factor, waves
from numerics.spectra import circle_spectrum, grid_eigenvalues, sphere_spectrum
from theory.arccosine import shallow_eigenvalue
from theory.derivation import is_identity
from theory.papers.deep_equals_shallow import prior
from theory.symbols import D, d

POINTS = 64


def _grid_variance_is_exact(frequency: int) -> bool:
    n, block = 512, waves(512, frequency)
    covariance = 2 * block.T @ NTK(2, bias=True)(waves(n, 1)) @ block / n**2
    exact = float(shallow_eigenvalue(frequency, bias=True))
    # The grid adds mu_(frequency + j n) for every j, in all about 2/(3 n^2).
    return np.allclose(covariance, exact * np.eye(2), rtol=0, atol=1 / n**2)


@paper.claim(
    "prior.variances",
    "Summary, remarks",
    "The summary, not the authors: a kernel's Gaussian process gives each "
    "harmonic coefficient the variance mu_k, and the RKHS norm is its density's quadratic form.",
    derivation=prior.derive,
)
def variances(evidence: Evidence) -> None:
    covariance, levels = prior.circle_covariance(2)
    evidence.test(
        covariance == sp.diag(*levels),
        "By the Karhunen-Loeve theorem the coefficients are uncorrelated, with the eigenvalues as "
        "variances. That is machine-checked on the circle up to frequency 2",
        by=prior.derive().part("Prior variances"),
    )
    evidence.tie(
        "The covariance from a Gram matrix is the NTK's eigenvalue in closed form",
        _grid_variance_is_exact,
        frequency=st.integers(1, 20),
    )
    top, draws = 6, 4000
    sampled = coefficient_variances(NNGP(3), 256, top, draws, evidence.rng)
    ratios = sampled / circle_spectrum(NNGP(3), range(1, top + 1)).values
    low, high = np.array(scipy.stats.chi2.interval(1 - 1e-6 / top, 2 * draws)) / (2 * draws)
    evidence.confirm(
        low < ratios.min() and ratios.max() < high,
        f"In {draws} sampled functions, variance over eigenvalue is {ratios.min():.2f} to "
        f"{ratios.max():.2f}; chance allows {low:.2f} to {high:.2f} (false alarms: 1e-6)",
        kind="statistical",
    )


def _dense_log_factor(depth: int, frequency: int, s: float, q: float) -> float:
    """The log Bayes factor for absence, on data and noise made to have the given s and q."""
    kernel = NTK(depth, bias=True)
    noise = math.sqrt(POINTS * grid_eigenvalues(kernel, POINTS)[frequency] / s)
    y = noise * math.sqrt(2 * q / POINTS) * waves(POINTS, frequency).sum(axis=1)
    return log_bayes_factor(kernel, frequency, y + waves(POINTS, frequency + 1)[:, 0], noise)


def _factors_agree(depth: int, frequency: int, s: float, q: float) -> bool:
    exact = prior.log_bayes_factor().subs({prior.N: 2, prior.s: s, prior.q: q})
    # Two log likelihoods of size up to 1e3 are subtracted, from matrices of condition up to 1e5.
    return math.isclose(_dense_log_factor(depth, frequency, s, q), exact, abs_tol=1e-8)


@paper.claim(
    "prior.occam",
    "Summary, remarks",
    "The summary, not the authors: a Savage-Dickey test prunes a block of high "
    "degree exactly when the data do not overcome its prior variance.",
    depends_on=["prior.variances"],
    derivation=prior.derive,
)
def occam(evidence: Evidence) -> None:
    steps = prior.derive().part("Is one degree absent")
    evidence.confirm(
        is_identity(prior.savage_dickey(), prior.log_bayes_factor()),
        f"The Savage-Dickey ratio is the Bayes factor, whose log is {prior.log_bayes_factor()} "
        "for N coefficients with mean square q and prior variance s, in units of their noise",
        by=steps,
    )
    evidence.tie(
        "That formula matches the marginal likelihoods of a Gaussian process with the NTK",
        _factors_agree,
        depth=st.integers(2, 5),
        frequency=st.integers(1, 20),
        s=st.floats(0.01, 10),
        q=st.floats(0, 10),
    )
    evidence.note('The summary does not say what "overcome" means', kind="reading")
    share = prior.threshold_share()
    finding = f"A high degree is kept once its mean square, less the noise, passes {share} of mu_k"
    with evidence.reading("the signal exceeds the prior variance"):
        evidence.test(share == 1, finding, by=steps)
    with evidence.reading("the signal exceeds a fixed multiple of it"):
        evidence.test(0 < share < sp.oo, finding, by=steps)
    s = 0.01
    below, above = (_dense_log_factor(3, 20, s, 1 + part * s) for part in (0.49, 0.51))
    evidence.correction(
        "A block of high degree is pruned when its mean square, less the noise, is under half its "
        "prior variance.",
        severity="slip",
        survives="The prior variance sets the scale. But as mu_k -> 0 the Bayes factor tends to 1, "
        "so at high degrees the test is indifferent and noise decides.",
        checked=below > 0 > above,
    )


def _penalty_exponent(depth: int, dim: int) -> float:
    degrees = np.array([100, 200])
    levels = sphere_spectrum(NTK(depth, bias=True), dim, degrees).values
    penalties = [float(prior.occam_penalty().subs(prior.s, 100 * level)) for level in levels]
    return (np.diff(np.log(penalties)) / np.diff(np.log(degrees + dim / 2 - 1))).item()


@paper.claim(
    "prior.occam.schedule",
    "Summary, remarks",
    "The summary, not the authors: the decay k^-d schedules the Occam factor "
    "over the degrees, and for ReLU networks that schedule does not depend on the depth.",
    depends_on=["prior.variances", "deep.ntk"],
    derivation=prior.derive,
)
def schedule(evidence: Evidence) -> None:
    exponent = prior.penalty_exponent()
    evidence.derived(exponent, "The exponent of the penalty for each coefficient, at any depth")
    evidence.tie(
        "From degree 100 to 200, at n/sigma^2 = 100, computed penalties fall with that exponent",
        # The curvature of log(1 + s) moves the slope by at most s, which is under 0.015 here.
        lambda depth, dim: abs(_penalty_exponent(depth, dim) - exponent.subs(d, dim)) < 0.015,
        depth=st.integers(2, 5),
        dim=st.integers(2, 4),
    )
    evidence.confirm(
        prior.circle_penalty().has(D),
        f"Only the exponent is free of the depth: the penalty on the circle is "
        f"{prior.circle_penalty()}. It shrinks with k, so high degrees are not pruned harder",
    )
