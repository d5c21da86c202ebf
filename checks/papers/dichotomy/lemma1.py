"""Lemma 1, restated as Lemma 2: the spectrum of the sawtooth on the circle."""

from functools import cache, partial

import numpy as np
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import paper
from numerics.fourier.expansion import Expansion
from numerics.fourier.samples import expand_samples
from numerics.targets import EMBEDDINGS, Sawtooth, unit_interval
from theory.papers.dichotomy import formal_ties, lemma1
from theory.papers.dichotomy.odd_sum import j, m
from theory.piecewise import PiecewiseLinear, fourier_coefficient, on_circle
from theory.symbols import L

DEPTH, POINTS = 5, 2**14
THETA = 2 * np.pi * (np.arange(POINTS) + 0.5) / POINTS
AT = {L: DEPTH}
ALIASING = "the midpoint rule errs by under 1/M^2 with M points to a tooth"
depths, embeddings = st.integers(1, 8), st.sampled_from(EMBEDDINGS)
claim = partial(paper.claim, location="Lemma 1", derivation=lemma1.derive)


@cache
def fft(depth: int = DEPTH, embedding: str = "reflection") -> Expansion:
    """The FFT of the network's values. It knows nothing of the series."""
    return expand_samples(THETA, Sawtooth(depth, embedding)(THETA))


def aliasing(depth: int = DEPTH) -> float:
    return (2**depth / POINTS) ** 2


@claim(
    "lemma1.frequency",
    statement="The evenly reflected sawtooth has the fundamental frequency k* = 2^(L-1).",
    depends_on=["sawtooth.peaks"],
)
def frequency(evidence: Evidence) -> None:
    evidence.derived(lemma1.fundamental(L), "the reflection puts every tooth on the circle twice")
    evidence.formal(formal_ties.frequency(), "the largest coefficient, for every L")
    peak = fft().dominant_frequency()
    evidence.measured(peak, "the FFT's largest bin", at=AT, reason="a bin is an integer")
    evidence.tie(
        "the FFT peaks at the derived k*, under either embedding",
        lambda depth, how: fft(depth, how).dominant_frequency() == lemma1.fundamental(depth, how),
        depth=depths,
        how=embeddings,
    )
    half = lemma1.fundamental(L) / 2
    evidence.defence(
        "It is a factor of 2, and z = theta / (2 pi) with no reflection gives the printed series.",
        outcome="True, so this is a slip. But the lemma and its proof both reflect, and then the "
        "coefficient at the printed frequency is zero.",
        checked=lemma1.coefficient(half) == 0
        and lemma1.fundamental(L, "periodic") == half.powsimp(),
    )
    evidence.correction(
        "Print k* = 2^L. Or keep k*, and embed by z = theta / (2 pi) with no reflection.",
        severity="slip",
        survives="Everything else: the coefficient, the norm and delta are unchanged, and k* is "
        "still exponential in L.",
        printed="2**L",
    )


@claim(
    "lemma1.series",
    statement="Beside its mean 1/2, the sawtooth has only the cosines at odd multiples j of its "
    "fundamental, with the amplitudes -4/(pi j)^2 (read: with the frequency corrected to 2^L).",
    depends_on=["sawtooth.peaks"],
)
def series(evidence: Evidence) -> None:
    amplitude = 2 * lemma1.harmonic(2 * m - 1).subs(m, (j + 1) / 2)
    evidence.derived(lemma1.harmonic(0), "the tent's area", name="mean")
    evidence.derived(amplitude, "from the kinks of one tent", name="amplitude")
    evidence.test(lemma1.harmonic(2 * m) == 0, "the even harmonics vanish")

    def agree(depth: int, how: str, halves: int) -> bool:
        k = halves * lemma1.fundamental(depth, how) // 2
        exact = complex(lemma1.coefficient(k, depth, how))
        return abs(fft(depth, how).series[k] - exact) < aliasing(depth)

    summary = "c_k is the FFT's, at the harmonics and between them"
    evidence.tie(summary, agree, depth=depths, how=embeddings, halves=st.integers(0, 14))


@claim(
    "lemma1.coefficient",
    statement="The Fourier coefficient at the fundamental has the size 2/pi^2 (read: with the "
    "frequency corrected to 2^L).",
    depends_on=["sawtooth.peaks"],
)
def coefficient(evidence: Evidence) -> None:
    evidence.derived(abs(lemma1.harmonic(1)), "two integrations by parts, for every L")
    evidence.formal(formal_ties.coefficient(), "from the tent's definition, for every L")
    largest = abs(fft().series[1:]).max()
    evidence.measured(largest, "by FFT", at=AT, tolerance=aliasing(), reason=ALIASING)

    def agree(values: list[int], how: str, k: int) -> bool:
        knots = np.linspace(0, 1, len(values))
        function = on_circle(PiecewiseLinear.through(zip(knots, values, strict=True)), how)
        sampled = expand_samples(THETA, np.interp(unit_interval(THETA, how), knots, values))
        # The slope's jumps sum to under 2^11, and each costs an eighth of a cell squared.
        error = abs(sampled.series[k] - complex(fourier_coefficient(function, k)))
        return error < 2**8 / POINTS**2

    evidence.tie(
        "the formula by kinks gives the FFT's c_k for any piecewise-linear function",
        agree,
        values=st.lists(st.integers(-4, 4), min_size=2, max_size=6),
        how=embeddings,
        k=st.integers(0, 20),
    )


@claim(
    "lemma1.norm",
    statement="The sum of j^-4 over odd j is pi^4/96, and so the squared norm is 2 pi/3.",
    depends_on=["sawtooth.peaks"],
)
def norm(evidence: Evidence) -> None:
    evidence.derived(lemma1.norm_squared(), "Parseval's identity", name="norm")
    evidence.derived(lemma1.odd_power_sum(4), "zeta(4) less its even terms", name="odd-sum")
    evidence.formal(formal_ties.norm(), "by integration, for every L", name="norm")
    evidence.formal(formal_ties.odd_sum(), "from the cosine series of a cubic", name="odd-sum")
    integral, tolerance = 2 * np.pi * fft().mean_square, 2 * np.pi * aliasing()
    evidence.measured(integral, "by FFT", name="norm", at=AT, tolerance=tolerance, reason=ALIASING)
    total = np.sum(np.arange(1.0, 2000, 2) ** -4)
    evidence.measured(total, "1000 terms", name="odd-sum", tolerance=1e-10, reason="the tail")
    mean_square = float(lemma1.mean_square())
    evidence.tie(
        "the mean square is the same at every depth, under either embedding",
        lambda depth, how: abs(fft(depth, how).mean_square - mean_square) < aliasing(depth),
        depth=depths,
        how=embeddings,
    )


@claim(
    "lemma1.delta",
    statement="The coefficient at the fundamental holds the share 12/pi^4 of the energy (read: "
    "with the frequency corrected to 2^L).",
    depends_on=["lemma1.coefficient", "lemma1.norm"],
)
def delta(evidence: Evidence) -> None:
    def share(depth: int = DEPTH, how: str = "reflection") -> float:
        return abs(fft(depth, how).series[1:]).max() ** 2 / fft(depth, how).mean_square

    exact = lemma1.delta()
    evidence.derived(exact, "|c(k*)|^2 over the mean square", name="exact")
    evidence.derived(exact, "the same, against the printed decimal", name="decimal")
    for name in "exact", "decimal":
        evidence.formal(formal_ties.delta(), "for every L", name=name)
    evidence.measured(share(), "by FFT", name="exact", at=AT, tolerance=aliasing(), reason=ALIASING)
    evidence.tie(
        "delta is the same at every depth, under either embedding",
        lambda depth, how: abs(share(depth, how) - float(exact)) < aliasing(depth),
        depth=depths,
        how=embeddings,
    )
