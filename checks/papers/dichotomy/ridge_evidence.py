"""Evidence on ridge regression that Theorem 4, its corollaries and the discussion share."""

from functools import cache

import numpy as np
import pandas as pd
import sympy as sp
from hypothesis import strategies as st

import numerics
from checks.engine import Evidence
from checks.papers.dichotomy.experiments.sawtooth import EXPERIMENT
from checks.papers.dichotomy.experiments.sawtooth.regimes import REGIMES, spectrum
from checks.papers.dichotomy.experiments.sawtooth.tables import growth
from checks.sweeps import recorded_figure, recorded_run
from numerics.curves.equispaced import EquispacedRisk
from numerics.curves.measured import Trials, circle_sampler
from numerics.fourier.expansion import expand_function
from numerics.kernels import NTK, Kernel
from numerics.spectra import circle_spectrum
from numerics.targets import CircleTarget, Sawtooth
from theory.bounds import Bound
from theory.papers.dichotomy import ridge_lower, ridge_rate, ridge_span, ridge_upper, shrinkage
from theory.proof.grounds import Grounds
from theory.symbols import D, epsilon, n, sigma

SHALLOW = NTK(2, bias=True)
# The paper's kernel depths, and errors small enough that the sawtooth has to be learned.
SAWTOOTH_RANGE = [D >= 2, shrinkage.SMALL_ERROR]
samples_figure = recorded_figure(EXPERIMENT, "samples-needed")


def on_the_sawtooth(evidence: Evidence, bound: Bound, summary: str, by: Grounds) -> None:
    """Records a bound over that range, to be set against one with an absolute constant."""
    evidence.derived(bound, summary, by=by, fixed=(), where=SAWTOOTH_RANGE, vanishing=epsilon)


def sawtooth_run(evidence: Evidence) -> pd.DataFrame:
    live = {"kind": "agreement", "regime": "tuned", "L": 8}
    return recorded_run(evidence, EXPERIMENT, live=live)


def rows_of(run: pd.DataFrame, kind: str, regime: str, estimator: str = "ridge") -> pd.DataFrame:
    return run[(run.kind == kind) & (run.regime == regime) & (run.estimator == estimator)]


def confirm_doubling(evidence: Evidence, run: pd.DataFrame) -> None:
    """The recorded searches on random points. 2.83 is halfway from 2 to 4 on a log scale."""
    for regime in "noiseless", "tuned":
        rows = rows_of(run, "search", regime)
        factor, span = growth(rows)
        evidence.confirm(
            factor.high < 8**0.5,
            f"On random points ({REGIMES[regime].label}; n up to {rows.n.max():,.0f}), the "
            f"samples needed grow by a factor of {factor.value:.3f} a layer over L = {span} (95% "
            f"interval {factor.low:.3f} to {factor.high:.3f})",
            kind="statistical",
        )


def cosine(frequency: int) -> CircleTarget:
    return expand_function(lambda theta: np.cos(frequency * theta))


def at_depth_two(expression: sp.Expr, values: dict[sp.Symbol, float]) -> float:
    """A proved bound, with the constants of the depth-2 kernel."""
    return float(
        expression.xreplace(_shallow_constants() | {s: sp.Float(v) for s, v in values.items()})
    )


@cache
def _shallow_constants() -> dict[sp.Symbol, sp.Float]:
    return {symbol: value.n() for symbol, value in shrinkage.shallow_constants().items()}


def tie_upper_bound(evidence: Evidence) -> None:
    bound = sp.Add(*ridge_upper.risk_terms()).subs(ridge_upper.N, ridge_upper.sawtooth_norm())

    def fit_obeys(depth: int, arcs_per_tooth: int, noise: float) -> bool:
        arcs = arcs_per_tooth * 2**depth
        values = {shrinkage.k_star: 2**depth, ridge_upper.m: arcs, sigma: noise, n: 170 * arcs}
        trials = Trials(SHALLOW, circle_sampler(Sawtooth(depth)), noise, evidence.rng, 500)
        risk = trials.risk(170 * arcs, at_depth_two(ridge_upper.chosen_ridge(), values))
        return risk <= at_depth_two(bound, values) < 1 / 12  # and the bound is not a trivial one

    evidence.tie(
        "Fits on random points obey the proved upper bound",
        fit_obeys,
        examples=5,
        depth=st.integers(1, 3),
        arcs_per_tooth=st.integers(18, 24),
        noise=st.floats(0, 0.8),
    )


def tie_lower_bound(evidence: Evidence) -> None:
    def share_obeys(size: int, frequency: int, ridge: float) -> bool:
        theta = evidence.rng.uniform(0, 2 * np.pi, size)
        wave = np.column_stack([np.cos(frequency * theta), np.sin(frequency * theta)])
        fit = numerics.KernelRidge(SHALLOW, ridge).fit(
            np.column_stack([np.cos(theta), np.sin(theta)]), wave
        )
        share = spectrum(2).head[frequency] * float((fit.dual_coef_ * wave).sum())
        return share <= at_depth_two(
            ridge_lower.learned_share(), {shrinkage.k_star: frequency, n: size}
        )

    evidence.tie(
        "On random points, no fit learns more of a high frequency than the proved bound allows",
        share_obeys,
        examples=12,
        size=st.integers(1, 100),
        frequency=st.integers(200, 1000),
        ridge=st.sampled_from([0, 1e-6, 1e-2]),
    )


def tie_span_bound(evidence: Evidence, kernel: Kernel = SHALLOW) -> None:
    """The samples are about a wavelength apart, where the bound is nearest to being attained."""
    degrees = np.arange(1, 200)
    bracket = degrees**2 * circle_spectrum(kernel, degrees).values
    constants = {shrinkage.a: bracket.min(), shrinkage.b: bracket.max()}
    grid = np.linspace(0, 2 * np.pi, 2**14, endpoint=False)

    def best_fit_obeys(size: int, frequency: int, spacing: float) -> bool:
        theta = np.arange(size) * spacing / frequency
        rows = (np.column_stack([np.cos(angles), np.sin(angles)]) for angles in (grid, theta))
        sections = np.asarray(kernel(next(rows), next(rows)))
        basis, _ = np.linalg.qr(sections - sections.mean(axis=0))
        share = (abs(basis.T @ np.exp(1j * frequency * grid)) ** 2).mean() * size / len(grid)
        return (
            share
            <= ridge_span.fit_share().subs(constants | {shrinkage.k_star: frequency, n: size})
            < 1
        )

    evidence.tie(
        "No sum of the kernel's sections has more of a high frequency than the bound allows",
        best_fit_obeys,
        examples=6,
        size=st.integers(3, 10),
        frequency=st.integers(400, 1000),
        spacing=st.floats(2, 4),
    )


def tie_split_bias(evidence: Evidence) -> None:
    def bias_obeys(depth: int, arcs_per_tooth: int) -> bool:
        values = {shrinkage.k_star: 2**depth, ridge_upper.m: arcs_per_tooth * 2**depth}
        exact = EquispacedRisk(spectrum(2), Sawtooth(depth), 2 * values[ridge_upper.m] + 1, 0)
        bias = exact(at_depth_two(ridge_upper.chosen_ridge(), values))
        # The bound is loose by a constant, of about 500. Another power of m would outgrow that.
        return 1 <= at_depth_two(ridge_upper.sawtooth_bias(), values) / bias < 1000

    evidence.tie(
        "The exact bias on equispaced points falls as the proved bound does, and stays under it",
        bias_obeys,
        examples=6,
        depth=st.integers(2, 20),
        arcs_per_tooth=st.integers(20, 5000),
    )


def tie_variance_floor(evidence: Evidence) -> None:
    floor = ridge_lower.variance_floor()

    def variance_obeys(size: int, ridge: float) -> bool:
        noisy, clean = (
            EquispacedRisk(spectrum(2), cosine(1), size, noise)(ridge) for noise in (1, 0)
        )
        return noisy - clean >= at_depth_two(floor, {n: size, shrinkage.ridge: ridge, sigma: 1}) > 0

    evidence.tie(
        "The exact variance on equispaced points is above the proved floor",
        variance_obeys,
        examples=8,
        size=st.integers(10**3, 10**8),
        ridge=st.floats(0, 1e-5),
    )


def tie_sharp_rate(evidence: Evidence) -> None:
    risk = ridge_rate.limiting_risk()

    def limit_is_reached(depth: int, kernel_depth: int, periods: int, bandwidth: float) -> bool:
        noise, teeth, kernel = 6 * depth, 2**depth, spectrum(kernel_depth)
        exact = EquispacedRisk(kernel, Sawtooth(depth), periods * noise**2 * teeth, noise)
        derived = float(risk.xreplace({ridge_rate.s: 1 / periods, shrinkage.x: bandwidth}))
        # The limit leaves out terms in D/K, and K is at least 2^13 here.
        return abs(exact(kernel.constant / (bandwidth * teeth) ** 2) / derived - 1) < 1e-3

    evidence.tie(
        "At sigma = 6L the exact risk on equispaced points is the derived function of sigma^2 k*/n",
        limit_is_reached,
        examples=12,
        depth=st.integers(14, 30),
        kernel_depth=st.integers(2, 4),
        periods=st.integers(10, 5000),
        bandwidth=st.floats(0.5, 8),
    )
