"""Predictions on generated data sets, against the mean of many fits in plain NumPy.

A design is a kind of rows, a kernel and an n, drawn at random. Its cells are three kinds of labels
and four ridges. `python -m tests.benchmarks.bench_data SEED DESIGNS` lists another draw's worst.
"""

import sys
from itertools import product

import numpy as np

from checks.tools import kernel
from checks.tools.curve_data import forecast_for, tuning_ridges
from numerics.curves.data import RowPredictor
from tests.benchmarks.bench_curves import Cell, summary
from tests.benchmarks.harness import Comparison, measure

ROWS = {
    "Gaussian": lambda rng, z: z,
    "uniform": lambda rng, z: rng.uniform(-1.7, 1.7, z.shape),
    "uneven columns": lambda rng, z: 3 * z / np.arange(1, z.shape[1] + 1),
    "heavy tails": lambda rng, z: z / np.sqrt(rng.chisquare(3, (len(z), 1))),
    "skewed": lambda rng, z: np.exp(z) / 2,
    "clusters": lambda rng, z: z[rng.zipf(1.6, len(z)) % 30] + 0.2 * z,
    "a curve": lambda rng, z: np.sin(np.outer(z[:, 0], rng.normal(0, 1, z.shape[1])) + z[0]),
    "sparse counts": lambda rng, z: rng.poisson(0.3, z.shape) * 1.0,
    "repeats": lambda rng, z: z[rng.integers(0, len(z) // 3, len(z))],
}
LABELS = {
    "linear": lambda x: x.sum(axis=1),
    "smooth": lambda x: np.sin(2 * x.sum(axis=1)) + x[:, 0] * x[:, -1] * x.shape[1],
    "sign": lambda x: np.sign(x[:, 0] - np.median(x[:, 0])),
    "rare class": lambda x: 1.0 * (x.sum(axis=1) >= np.quantile(x.sum(axis=1), 0.97)),
}
KERNELS = ["ntk(2)", "ntk(4, bias=true)", "nngp(3)", "exp(-dist)", "exp(-dist**2/2)"]
KERNELS += ["exp(-5*dist**2)", "1 + dot", "(1 + dot)**3"]
COUNT, SEED, DESIGNS = 600, 101, 70


def draw_design(rng):
    kind, text = str(rng.choice(list(ROWS))), str(rng.choice(KERNELS))
    dim, n = int(rng.choice([1, 2, 4, 8, 20, 60])), round(np.exp(rng.uniform(2.5, 6.1)))
    x = ROWS[kind](rng, rng.standard_normal((COUNT, dim))) / dim**0.5
    labels = {}
    for name, noise in zip(rng.choice(list(LABELS), 3), [0, 0.1, 0.7], strict=True):
        y = LABELS[name](x)
        labels[f"{name} with noise {noise}"] = y + noise * y.std() * rng.standard_normal(COUNT)
    size = np.trace(kernel(text)(x)) / COUNT
    ridges = [size * 10 ** rng.uniform(*decades) for decades in [(-9, -5), (-5, -3), (-3, 0)]]
    return f"{kind}, dim {dim}", text, x, labels, n, ["tuned", *ridges]


def forecasts_of(design):
    _, text, x, labels, n, ridges = design
    predictors = [RowPredictor(kernel(text), x, y) for y in labels.values()]
    return [forecast_for(one, n, ridge)[1] for one, ridge in product(predictors, ridges)]


def _errors(gram, y, n, ridges, rng):
    """Of one split, by kind of labels and ridge. The first ridge is leave-one-out's choice."""
    own, rest = np.split(rng.permutation(len(gram)), [n])
    values, vectors = np.linalg.eigh(gram[np.ix_(own, own)])
    grid = np.r_[ridges, tuning_ridges(np.trace(gram) / len(gram), n)]
    gains = 1 / (np.maximum(values, 0)[:, None] + n * grid)
    cross, rows = gram[np.ix_(rest, own)], []
    for column in y.T:
        fits = vectors @ (gains * (column[own] @ vectors)[:, None])
        left_out = np.square(fits / (vectors**2 @ gains)).mean(axis=0)
        used = [len(ridges) + left_out[len(ridges) :].argmin(), *range(len(ridges))]
        rows.append(np.square(cross @ fits[:, used] - column[rest, None]).mean(axis=0))
    return np.ravel(rows)


def cells_of(design, rng):
    kind, text, x, labels, n, ridges = design
    forecasts, gram, y = forecasts_of(design), kernel(text)(x), np.column_stack([*labels.values()])
    printed, risks = np.array([not forecast.objection for forecast in forecasts]), []
    while len(risks) < 12_000 // n + 10:
        risks += [_errors(gram, y, n, ridges[1:], rng) for _ in range(12 + 2000 // n)]
        means, errors = np.mean(risks, axis=0), np.std(risks, axis=0, ddof=1) / len(risks) ** 0.5
        if (errors <= 0.04 * means)[printed].all():
            break
    cases = zip(product(labels, ridges), forecasts, means, errors, strict=True)
    for (name, ridge), forecast, *measured in cases:
        case = f"{text} on {kind}, {name}, n = {n}, ridge {ridge:.5}"
        rule = "tuned" if ridge == "tuned" else "fixed ridge"
        yield Cell(rule, case, None if forecast.objection else forecast.risk, *measured)


def _generators(seed, designs):
    return (np.random.default_rng([seed, index]) for index in range(designs))


def draw_map(seed, designs):
    return [cell for rng in _generators(seed, designs) for cell in cells_of(draw_design(rng), rng)]


def compare(work, options):
    designs = DESIGNS * work
    fits = measure(lambda: draw_map(SEED, designs), repeats=1)
    ours = measure(lambda: [forecasts_of(draw_design(r)) for r in _generators(SEED, designs)], 1)
    yield Comparison(
        f"Predicted risks on {designs} generated data sets of {COUNT} rows",
        ours,
        "the same and fits, to a standard error of 4% or 12,000 samples",
        fits,
        summary(fits.result),
    )


if __name__ == "__main__":
    every = draw_map(*map(int, sys.argv[1:]))
    shown = sorted((c for c in every if c.predicted is not None), key=lambda cell: -cell.miss)
    print(*shown[:20], summary(every), sep="\n")
