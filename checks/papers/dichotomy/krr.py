"""Section 3 on kernel regression: its sample complexity, and its link to lazy training."""

import math

from checks.engine import Evidence
from checks.papers.dichotomy import paper
from checks.papers.dichotomy.experiments import lazy
from checks.papers.dichotomy.experiments.sawtooth.regimes import REGIMES
from checks.sweeps import recorded_figure, recorded_run
from theory.decide import decide
from theory.papers.dichotomy import corollary1, ridge_lower, ridge_upper

_STANDARD_ERRORS = 4


@paper.claim(
    "krr.sample-complexity",
    "Section 3",
    "A target's sample complexity is the least n at which some estimator over a class reaches a "
    "given error on it (read: as a measure of how hard it is to learn).",
    derivation=corollary1.derive,
)
def sample_complexity(evidence: Evidence) -> None:
    with evidence.reading("any estimator with values in the class"):
        evidence.test(
            not ridge_upper.sawtooth_norm().is_finite,
            "The sawtooth has a finite RKHS norm and is a network. So in both classes the "
            "estimator that always answers with it needs no samples",
            by=ridge_upper.derive().part("The sawtooth"),
        )
    with evidence.reading("the limit of no ridge, with noise"):
        evidence.test(
            not decide(ridge_lower.ridgeless_floor() > 0).proved,
            "The variance has a floor, so at a small error it is infinite for every target",
            by=ridge_lower.derive().part("With noise"),
        )
    with evidence.reading("ridge regression with the best ridge, against the class's worst case"):
        base = corollary1.base(corollary1.true_samples().rate)
        evidence.test(
            base > 1,
            f"It is finite, and grows by {base} a layer. The audit uses this reading",
            by=corollary1.derive().part("Growth"),
        )
    tuned, bayes, fixed = (REGIMES[name].exact_samples(12) for name in ("tuned", "bayes", "fixed"))
    evidence.confirm(
        tuned < bayes < fixed == math.inf,
        f"The rule for the ridge matters. On equispaced points g_12 takes {tuned:,.0f} samples "
        f"with the best ridge and {bayes:,.0f} with sigma^2/n. With 1e-4 no number is enough",
        kind="numerical",
    )


@paper.claim(
    "krr.lazy-limit",
    "Section 3",
    "Kernel regression with vanishing ridge is the long-time limit of a lazily trained wide "
    "network, so its lower bounds hold for such training.",
    figure=recorded_figure(lazy.EXPERIMENT, "lazy"),
)
def lazy_limit(evidence: Evidence) -> None:
    live = {"part": "centred", "depth": 2, "bias": True, "width": 64}
    frame = recorded_run(evidence, lazy.EXPERIMENT, live=live)
    over = f"widths {frame['width'].min()} to {frame['width'].max()}"
    for (part, depth, bias), (exponent, error) in lazy.exponents(frame).iterrows():
        margin = _STANDARD_ERRORS * error
        network = f"Depth {depth}, {'with' if bias else 'no'} bias"
        rate = f"as width^({exponent:.2f} +- {margin:.2f})"
        if part == "kernel":
            summary = f"{network}: the tangent kernel nears the NTK {rate}; the CLT gives -1/2"
            agrees = abs(exponent + 0.5) <= margin < -exponent  # and a flat curve would not
            evidence.step(agrees, summary, kind="statistical", over=over)
        elif part == "centred":
            summary = f"{network}: trained from zero output, it nears the interpolant {rate}"
            evidence.step(exponent + margin < 0, summary, kind="statistical", over=over)
        else:
            summary = f"{network}: trained from its random output, its distance goes {rate}"
            evidence.note(summary, kind="statistical")
    evidence.note(
        "The limit needs a zero initial output, which the paper does not say. A random one adds a "
        "term of mean zero, so the risk can only rise and lower bounds still transfer. The limit "
        "is the ridgeless interpolant: what holds only for a tuned ridge does not transfer.",
        kind="reading",
    )
