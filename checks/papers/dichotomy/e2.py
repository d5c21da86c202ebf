"""Experiment E2: the errors that the paper quotes on smooth targets, and the network's floor."""

import math

import torch
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.dichotomy import paper
from checks.papers.dichotomy.experiments import e2, e2_choices
from checks.papers.dichotomy.reproduction import (
    ORDER_FACTOR,
    listed,
    reproduce,
    scatter_factor,
    smooth_runs,
    spread,
)
from checks.papers.dichotomy.restarts import medians
from checks.sweeps import recorded_figure, recorded_frame
from numerics.training.two_layer import TwoLayerNetworks
from theory.papers.dichotomy import approximation
from theory.symbols import k, w

_CHOICES = recorded_figure(e2_choices.EXPERIMENT, "e2-choices")
_OTHER = dict(zip(e2.METHODS, reversed(e2.METHODS), strict=True))


def _note_other_choices(evidence: Evidence, n: int, method: str) -> None:
    variants = medians(recorded_frame(e2_choices.EXPERIMENT), ["n", "variant"])["median"]
    errors = listed(variants.loc[n, :, method])
    evidence.note(f"The {method} under other choices. {errors}", kind="statistical")


@paper.claim(
    "e2.small-n",
    "Section 6, E2",
    "At k = 1 and n = 50 the network beats the kernel, with an error of 2.5e-6 against 3.4e-5.",
    same_cause_as="experiments.protocol",
    figure=_CHOICES,
)
def small_n(evidence: Evidence) -> None:
    evidence.note(
        "The paper does not say where z lies. Section 3 has z = theta/pi on the whole circle, and "
        "defines the sawtooth on [0, 1].",
        kind="reading",
    )
    others = medians(recorded_frame(e2_choices.EXPERIMENT), ["variant", "n"])
    domains = {"z in [0, 2]": medians(smooth_runs(evidence), e2.PROBLEM).loc[1, 50]}
    domains |= {domain: others.loc[domain, 50] for domain in ("z in [-1, 1]", "z in [0, 1]")}
    for domain, cells in domains.items():
        with evidence.reading(domain):
            for method, other in _OTHER.items():
                rule = {"factor": scatter_factor(cells), "rival": cells.loc[other, "median"]}
                reproduce(evidence, cells.loc[method], f"The {method}", name=method, **rule)
    for method in e2.METHODS:
        _note_other_choices(evidence, 50, method)
    evidence.correction(
        "Say where the inputs lie. These two errors reproduce on [0, 1].",
        severity="slip",
        survives="On every domain tried, the two methods are close at small n.",
    )


@paper.claim(
    "e2.large-n",
    "Section 6, E2",
    "At n = 5000 (taken to be for k = 1, on the whole circle) the kernel's error is about 1e-11, "
    "and the network's about 1e-7.",
    figure=_CHOICES,
)
def large_n(evidence: Evidence) -> None:
    cells = medians(smooth_runs(evidence), e2.PROBLEM).loc[1, 5000]
    for method, other in _OTHER.items():
        evidence.measured(
            cells.loc[method, "median"],
            f"The {method} at k = 1, n = 5000: {spread(cells.loc[method])}",
            name=method,
            reason="an order of magnitude already stands for a factor 10",
            kind="statistical",
            reproduction=True,
            rival=cells.loc[other, "median"],
        )
        _note_other_choices(evidence, 5000, method)


def _broken_line_error(frequency: int, width: int) -> float:
    knots = torch.linspace(0, 2, width + 1, dtype=torch.float64)
    network = TwoLayerNetworks.broken_line(knots, torch.cos(frequency * math.pi * knots))
    z = (torch.arange(64 * width, dtype=torch.float64) + 0.5) / (32 * width)
    return network.errors(z[:, None], torch.cos(frequency * math.pi * z)).item()


@paper.claim(
    "e2.floor",
    "Sections 6 and 14, E2",
    "The trained network reaches its approximation floor, which lies below the statistical error "
    "(read: its error of about 1e-7 at n = 5000 is that floor).",
    derivation=approximation.derive,
)
def floor(evidence: Evidence) -> None:
    frame = smooth_runs(evidence)
    width, bound = int(frame["width"].max()), approximation.interpolation_error()
    largest = medians(frame, e2.PROBLEM)["median"].loc[:, 5000].unstack("method")
    floors = [bound.subs({k: frequency, w: width}).n(30) for frequency in largest.index]
    evidence.derived(
        max(floors),
        f"A network of width {width} that interpolates the target has at most this error, k <= 5",
        side="upper",
    )
    evidence.tie(
        "The formula is the error of an explicit network, to the midpoint rule's 1e-6",
        lambda frequency, width: math.isclose(
            _broken_line_error(frequency, width),
            bound.subs({k: frequency, w: width}).n(30),
            rel_tol=1e-6,
        ),
        frequency=st.integers(1, 5),
        width=st.integers(11, 100),
    )
    evidence.note(
        "The paper prints this value as the network's error, and says that the network is at its "
        "floor. Its O(1/w^2) is true as an upper bound on the floor.",
        kind="reading",
    )
    excess = largest["network"] / [float(value) for value in floors]
    evidence.correction(
        "The floor of the squared error is O(1/w^4). The trained network stops on an optimisation "
        f"plateau, here {excess.min():.0e} to {excess.max():.0e} times above it.",
        severity="proof",
        survives="The control stands: the network does not beat the kernel. But the kernel's lead "
        "at large n measures the optimiser, and is not a statistical comparison.",
        printed="<= 3e-10",
        checked=excess.min() > ORDER_FACTOR,
    )
    evidence.defence(
        "The floor is 1/w^2 in squared error, about what the network reaches.",
        outcome="Then it is not below the statistical error: the kernel is under it for every k.",
        checked=(largest["kernel"] < width**-2).all(),
    )
    double = medians(recorded_frame(e2_choices.EXPERIMENT), ["variant", "n"])["median"]
    evidence.defence(
        "Single precision sets the floor.",
        outcome=f"In float64 the network stops at {double['float64', 5000, 'network']:.1e}.",
        checked=double["float64", 5000, "network"] > ORDER_FACTOR * float(floors[0]),
    )
