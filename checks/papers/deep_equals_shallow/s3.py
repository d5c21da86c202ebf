"""Section 4 and Figure 1: regression on S^3, which the text reports in words, with no numbers."""

import math

import numpy as np
import scipy
import sympy as sp

from checks.engine import Evidence
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import eigenvalues, exact_law
from checks.papers.deep_equals_shallow.experiments import random_features, s3
from checks.sweeps import recorded_figure, recorded_run
from theory.papers.deep_equals_shallow import sphere
from theory.symbols import d, k

_SIMILAR_SLOPES = 0.1  # under a third of the exponent 1/3 that a jump on S^3 allows
_LEVEL = 1e-4


@paper.claim(
    "s3.target",
    "Section 4",
    "The target exp(-(1 - u)^(3/2)) + exp(-(1 + u)^(3/2)) is even and has the decay of k1, so it "
    "lies in the RKHS of k1.",
    depends_on=["laplace.generalised", "shallow.decay"],
    derivation=sphere.derive,
)
def target(evidence: Evidence) -> None:
    texts = "exp(-(1-u)**(3/2)) + exp(-(1+u)**(3/2))", "k1(u)"
    function, kernel = (exact_law(text, 4) for text in texts)
    term = sphere.multiplicity_growth().subs(d, 4) * k ** (2 * function.exponent)
    power = sphere.power_of(term / k**kernel.exponent, k)
    evidence.test(
        exact_law(texts[0], 4, 1).kind == "zero" and function.nu == kernel.nu and power < -1,
        f"Its squared norm is a sum over even k of terms of order k^{power}, and k1 has no zero "
        "eigenvalue there",
        by=sphere.derive().part("The law", "Signs", "Counting"),
    )
    top, bottom = (eigenvalues(text, 4, [60])[0] for text in texts)
    expected = float(sp.sympify(function.amplitude) / kernel.amplitude)
    evidence.confirm(
        math.isclose(top / bottom, expected, rel_tol=0.01),  # the next term is of order k^-2
        f"At degree 60 the ratio of their coefficients is {top / bottom:.3f}, near {expected:.3f}",
        kind="numerical",
    )


@paper.claim(
    "s3.rates",
    "Section 4, Figure 1",
    "For the indicator of a cap on S^3, the NTK, random-feature and Laplace kernels learn at "
    "similar rates if the ridge may be small enough. If it may not, the NTK and Laplace kernels "
    "can do better at large n.",
    figure=recorded_figure(s3.EXPERIMENT, "s3"),
)
def rates(evidence: Evidence) -> None:
    frame = recorded_run(evidence, s3.EXPERIMENT, live={"n": 20}, columns=("test_error",))
    # The paper tunes on the test set, so both ways are tried.
    for data in "validation", "test":
        slopes, rival = (
            s3.slopes(s3.tuned(frame, floor, data)) for floor in (s3.SMALL_FLOOR, s3.LARGE_FLOOR)
        )
        evidence.step(
            np.ptp(slopes) <= _SIMILAR_SLOPES < np.ptp(rival),
            f"With ridges down to {s3.SMALL_FLOOR:g}, tuned on {data} data, the slopes run from "
            f"{slopes.min():.3f} to {slopes.max():.3f}. Within {_SIMILAR_SLOPES} is similar, which "
            f"those with ridges down to {s3.LARGE_FLOOR:g} are not: they span {np.ptp(rival):.2f}.",
            kind="statistical",
            over="the seven kernels, up to n = 5000",
        )
        errors = s3.tuned(frame, s3.LARGE_FLOOR, data).loc[frame["n"].max()]
        ratios = errors[list(s3.FAST_DECAY)].min(axis=1) / errors[list(s3.SLOW_DECAY)].max(axis=1)
        evidence.step(
            (ratios > 1).all(),
            f"With ridges down to {s3.LARGE_FLOOR:g}, tuned on {data} data, at n = "
            f"{frame['n'].max():,} the best random-feature kernel has {ratios.min():.2f} to "
            f"{ratios.max():.2f} times the error of the worst other, in {len(ratios)} repeats.",
            kind="statistical",
            over="the seven kernels, at n = 5000",
        )


@paper.claim(
    "s3.random-features",
    "Section 4, Figure 1",
    "On the smooth target, with sqrt(n) random features, a two-layer ReLU network beats a "
    "three-layer one.",
    figure=recorded_figure(random_features.EXPERIMENT, "random-features"),
)
def shallow_features_win(evidence: Evidence) -> None:
    frame = recorded_run(evidence, random_features.EXPERIMENT, live={"n": 10})
    largest = frame[frame["n"] == frame["n"].max()]
    for column, data in ("test_error", "validation"), ("test_tuned_error", "test"):
        errors = largest.pivot(index="draw", columns="widths", values=column)
        log_ratios = np.log(errors[random_features.DEEP] / errors[random_features.SHALLOW])
        test = scipy.stats.ttest_1samp(log_ratios, 0, alternative="greater")
        evidence.step(
            test.pvalue < _LEVEL,
            f"At n = {frame['n'].max():,}, tuned on {data} data, three layers have "
            f"{np.exp(log_ratios.mean()):.1f} times the error of two, as a geometric mean of "
            f"{len(errors)} draws (one-sided p = {test.pvalue:.0e}, against {_LEVEL:g}).",
            kind="statistical",
            over="one target, at the largest n",
        )
