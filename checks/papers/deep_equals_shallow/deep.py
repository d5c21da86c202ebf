"""Corollaries 2 and 3: deep ReLU kernels decay as shallow ones do. Step kernels do not."""

import math

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.inputs.kernels import parse_kernel
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import (
    CALLS,
    DIMS,
    PARITIES,
    follows,
    follows_its_derived_law,
    measure_slope,
    measured_spectrum,
)
from numerics.kernels import NNGP, NTK
from theory.endpoints.kernels import Gain
from theory.papers.deep_equals_shallow import deep, shallow, sphere, step
from theory.symbols import L, d, k


def _follows_the_symbolic_law(name: str, depth: int, dim: int, parity: int) -> bool:
    law = deep.endpoints(name).law(parity).subs(L, depth)
    return follows(law, f"{CALLS[name]}({depth})", dim, parity)


def _grows(evidence: Evidence, kernel: str, size: sp.Expr, summary: str, name: str) -> None:
    """The factor left out of `size` depends on the dimension alone."""
    evidence.derived(
        size,
        summary,
        name=name,
        where=deep.DEEP,
        vanishing=deep.GAIN,
        fixed=(),
        by=deep.derive().part(f"{kernel} kernel"),
    )


def _corollary(evidence: Evidence, name: str) -> list[sp.Expr]:
    """The evidence that both corollaries share. Returns the sizes of the two constants."""
    ends, steps = deep.endpoints(name), deep.derive().part(f"{name} kernel")
    summary = f"nu = {ends.nu} at every depth"
    evidence.derived(sphere.exponent(ends.nu), summary, name="exponent", fixed=[d], by=steps)
    measure_slope(evidence, f"{CALLS[name]}(4)", parity=1)
    evidence.test(
        deep.has_both_parities(name) and ends.minus != 0,
        "For L >= 3, P is in (0, 1/2] and so 0 < |c_-1| < |c_1|: the parities' constants differ "
        "and neither is zero",
        by=steps,
    )
    sizes = [
        (ends.amplitude(parity) / ends.plus.subs(L, 2)).subs(Gain(L), deep.GAIN)
        for parity in (0, 1)
    ]
    for word, size in zip(("even", "odd"), sizes, strict=True):
        summary = f"The constant for {word} k, up to a factor free of L"
        _grows(evidence, name, size, summary, "growth")
    evidence.tie(
        "Computed spectra follow the law for a symbolic depth",
        lambda depth, dim, parity: _follows_the_symbolic_law(name, depth, dim, parity),
        examples=12,
        depth=st.integers(3, 8),
        dim=DIMS,
        parity=PARITIES,
    )
    return sizes


@paper.claim(
    "deep.nngp",
    "Corollary 2",
    "From depth 3 on, the random-feature kernel of a ReLU network has mu_k ~ C(d, L) k^(-d-2), "
    "with a constant that depends on the parity of k and grows linearly with the depth L.",
    depends_on=["sphere.decay-theorem", "deep.expansions", "deep.nngp.recursion"],
    derivation=deep.derive,
)
def random_features(evidence: Evidence) -> None:
    _corollary(evidence, "RF")


@paper.claim(
    "deep.ntk",
    "Corollary 3",
    "From depth 3 on, the NTK of a ReLU network has mu_k ~ C(d, L) k^-d, with a constant that "
    "depends on the parity of k and grows as L^2, or as L once the kernel is divided by L.",
    depends_on=["sphere.decay-theorem", "deep.expansions"],
    derivation=deep.derive,
)
def tangent_kernel(evidence: Evidence) -> None:
    for size in _corollary(evidence, "NTK"):
        _grows(evidence, "NTK", size / L, "The same for the NTK over L", "normalised")


@paper.claim(
    "deep.up-to-parity",
    "Abstract; Section 3",
    "Deep and two-layer ReLU networks have kernels with the same decay, and so the same RKHS up "
    "to parity constraints.",
    depends_on=["deep.nngp", "deep.ntk", "shallow.decay", "sphere.decay-fixes-rkhs"],
    derivation=deep.derive,
)
def up_to_parity(evidence: Evidence) -> None:
    for name, two_layers in ("RF", "k1"), ("NTK", "NTK"):
        quotient = sp.powsimp(deep.endpoints(name).law(0) / shallow.law(two_layers, 0))
        evidence.test(
            not quotient.has(k) and deep.has_both_parities(name),
            f"At even degrees, the deep {name} kernel's eigenvalues over the two-layer one's have "
            "a positive limit, and none is zero. So both spaces hold the same even functions",
            by=[deep.derive().part(f"{name} kernel"), sphere.derive().part("Inclusion")],
        )

    def has_a_steady_ratio(name: str, depth: int) -> bool:
        top, bottom = (measured_spectrum(f"{CALLS[name]}({x})", 3).values for x in (depth, 2))
        ratios = top[::2] / bottom[::2]
        return ratios.min() > 0 and math.isclose(ratios[-1], ratios[len(ratios) // 2], rel_tol=0.01)

    evidence.tie(
        "That ratio is positive up to degree 300, and from 150 on moves by under 1%",
        has_a_steady_ratio,
        examples=4,
        name=st.sampled_from(list(CALLS)),
        depth=st.integers(3, 4),
    )


@paper.claim(
    "deep.step",
    "Corollary 10",
    "The kernel of L layers of step activations decays as k^(1 - d - 2 nu) with nu = 1/2^(L-1), "
    "so with depth its RKHS grows towards the smoothness (d - 1)/2.",
    depends_on=["sphere.decay-theorem", "deep.step.constant"],
    derivation=step.derive,
)
def step_activations(evidence: Evidence) -> None:
    evidence.derived(
        step.singular_power(),
        "By induction, with k0 applied L - 1 times",
        name="nu",
        fixed=[L],
        by=step.derive().part("At u = 1"),
    )
    evidence.derived(step.limiting_order(), "The Sobolev order's limit", name="smoothness")
    angles = np.geomspace(1e-8, 1e-20, 5)
    inverses = 1 / (1 - parse_kernel("step(4)").kernel.profile(angles))
    evidence.exponent(
        list(2 / angles**2),
        inverses,
        "The slope of 1 - kernel against t, as t tends to 0",
        name="nu",
        at={L: 4},
        power=1 / 4,  # acos(1 - g) = sqrt(2g) (1 + g/12 + ...), and depth 3 has g ~ t^(1/4)
        errors=1e-15 * inverses**2,  # the kernel is a rounded number near 1
    )
    evidence.tie(
        "Computed spectra follow the derived law",
        lambda depth, dim: follows_its_derived_law(f"step({depth})", dim),
        depth=st.integers(2, 3),
        dim=DIMS,
    )


@paper.claim(
    "deep.normalisation",
    "Section 2.1",
    "If a layer's kernel is 1 at u = 1, as the ReLU's is, deep compositions are 1 there too, and "
    "neither explode nor vanish.",
    derivation=deep.derive,
)
def normalisation(evidence: Evidence) -> None:
    steps = deep.derive().part("Values at u = 1")
    evidence.derived(deep.endpoints("RF").value, "k1 composed any number of times", by=steps)
    evidence.measured(
        NNGP(1000).profile(0.0),
        "The same at depth 1000",
        tolerance=1e-12,
        reason="rounding through 1000 layers",
    )
    evidence.note(
        f"The NTK adds up its layers and has the value {deep.endpoints('NTK').value}; the "
        "paper's normalised NTK divides by that.",
        by=steps,
    )
    evidence.tie(
        "The NTK has that value",
        lambda depth: math.isclose(
            NTK(depth).profile(0.0), deep.endpoints("NTK").value.subs(L, depth)
        ),
        examples=5,
        depth=st.integers(2, 50),
    )
