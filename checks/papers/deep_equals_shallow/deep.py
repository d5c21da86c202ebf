"""Corollaries 2 and 3: deep ReLU kernels decay as shallow ones do. Step kernels do not."""

import math

import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.inputs.kernels import parse_kernel
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import (
    DIMS,
    PARITIES,
    PROOF,
    follows,
    follows_its_derived_law,
    measure_slope,
    vanishing_degrees,
)
from checks.tools.decay import compare_rkhs, decay
from numerics.kernels import NNGP, NTK
from theory import deep, sphere, step
from theory.endpoints.kernels import Gain
from theory.symbols import L, d, k

_CALLS = {"RF": "nngp", "NTK": "ntk"}
_GAIN = sp.Symbol("P", positive=True)  # P(L), which stays in (0, 1/2]


def _follows_the_symbolic_law(name: str, depth: int, dim: int, parity: int) -> bool:
    ends = deep.endpoints(name)
    law = sphere.law(ends.amplitude(parity), ends.nu).subs(L, depth)
    return follows(law, f"{_CALLS[name]}({depth})", dim, parity)


def _corollary(evidence: Evidence, name: str) -> sp.Expr:
    """The evidence that both corollaries share. Returns the size of the even constant."""
    ends = deep.endpoints(name)
    evidence.derived(sphere.exponent(ends.nu), f"nu = {ends.nu} at every depth", name="exponent")
    measure_slope(evidence, f"{_CALLS[name]}(4)", parity=1)
    evidence.test(
        deep.has_both_parities(name) and ends.minus != 0,
        "For L >= 3, P is in (0, 1/2] and so 0 < |c_-1| < |c_1|: the parities' constants differ "
        f"and neither is zero ({PROOF})",
        kind="argued",
    )
    sizes = [
        (ends.amplitude(parity) / ends.plus.subs(L, 2)).subs(Gain(L), _GAIN) for parity in (1, 0)
    ]
    for word, size in zip(("odd", "even"), sizes, strict=True):
        summary = f"The constant for {word} k, up to a factor free of L; P is in (0, 1/2]"
        evidence.derived(size, summary, name="growth", growing=L)
    evidence.tie(
        "Computed spectra follow the law for a symbolic depth",
        lambda depth, dim, parity: _follows_the_symbolic_law(name, depth, dim, parity),
        examples=12,
        depth=st.integers(3, 8),
        dim=DIMS,
        parity=PARITIES,
    )
    return sizes[-1]


@paper.claim(
    "deep.nngp",
    "Corollary 2",
    "Bietti and Bach, as summarised: from depth 3 on, the random-feature kernel decays as a fixed "
    "power, with a constant that depends on the parity and grows with the depth as stated.",
    depends_on=["sphere.decay-theorem"],
    derivation=deep.derive,
)
def random_features(evidence: Evidence) -> None:
    _corollary(evidence, "RF")


@paper.claim(
    "deep.ntk",
    "Corollary 3",
    "Bietti and Bach, as summarised: from depth 3 on, the NTK decays as a fixed power on both "
    "parities, with a constant that grows with the depth as stated, with and without division "
    "by L.",
    depends_on=["sphere.decay-theorem"],
    derivation=deep.derive,
)
def tangent_kernel(evidence: Evidence) -> None:
    size = _corollary(evidence, "NTK")
    evidence.derived(size / L, "The same for the NTK over L", name="normalised", growing=L)


@paper.claim(
    "deep.same-rkhs",
    "Contribution; C2",
    "The summary's headline: ReLU networks of any depth have the same RKHS as two-layer ones, for "
    "the random-feature kernel and for the NTK.",
    depends_on=["deep.nngp", "deep.ntk"],
    derivation=deep.derive,
)
def same_rkhs(evidence: Evidence) -> None:
    comparisons = {call: compare_rkhs(f"{call}(3)", f"{call}(2)", 3) for call in _CALLS.values()}
    for call, found in comparisons.items():
        evidence.test(
            found.same, f"{call}(3) against {call}(2): {found.first_in_second.reason}", kind="exact"
        )
        at_two, at_three = (vanishing_degrees(f"{call}({depth})", 3) for depth in (2, 3))
        evidence.confirm(
            3 in at_two and not at_three, f"Quadrature agrees for {call}", kind="numerical"
        )
    evidence.note(
        "The summary itself reports the parity gap under Corollary 3, so only its headline "
        "overstates. The authors' own wording is not tested.",
        kind="reading",
    )
    repaired = (("ntk(3)", "ntk(2, bias=true)"), ("nngp(3)", "(1+u)*k1(u)"))
    evidence.correction(
        "Compare with the two-layer kernels that have no parity gap: the biased NTK, and "
        "(1 + u) k1(u).",
        severity="slip",
        survives="The exponent is free of the depth, and all depths from 3 on share one RKHS.",
        checked=all(map(deep.has_both_parities, _CALLS))
        and all(compare_rkhs(*pair, 3).same for pair in repaired),
    )
    evidence.defence(
        "The spaces are the same up to parity.",
        outcome="True: they hold the same even functions, and the shallow space lies in the "
        "deep one.",
        checked=all(
            found.second_in_first.holds
            and decay(f"{call}(2)", 3).even.nu == decay(f"{call}(3)", 3).even.nu
            for call, found in comparisons.items()
        ),
    )


@paper.claim(
    "deep.step",
    "Step activations",
    "Bietti and Bach, as summarised: the power nu of the step kernel shrinks with the depth, "
    "so its RKHS grows towards the stated smoothness.",
    depends_on=["sphere.decay-theorem"],
    derivation=step.derive,
)
def step_activations(evidence: Evidence) -> None:
    constants = step.derive().constants
    evidence.derived(constants["nu"], "By induction, with k0 applied L - 1 times", name="nu")
    evidence.derived(constants["limiting order"], "The Sobolev order's limit", name="smoothness")
    near, far = 1 - parse_kernel("step(4)").kernel.profile([1e-20, 1e-16])
    evidence.measured(
        math.log(far / near) / math.log(1e8),
        "The slope of 1 - kernel against t, from t = 5e-41 to 5e-33",
        name="nu",
        at={L: 4},
        tolerance=1e-6,
        reason="the next term is smaller by t^(1/4), and rounding costs 1e-11",
    )
    evidence.tie(
        "Computed spectra follow the derived law",
        lambda depth, dim: follows_its_derived_law(f"step({depth})", dim),
        depth=st.integers(2, 3),
        dim=DIMS,
    )


@paper.claim(
    "deep.normalisation",
    "Assumptions",
    "Bietti and Bach's assumption, as summarised: a layer's kernel is normalised at u = 1, so that "
    "deep compositions neither explode nor vanish.",
    derivation=deep.derive,
)
def normalisation(evidence: Evidence) -> None:
    evidence.derived(deep.endpoints("RF").value, "k1 composed any number of times, at u = 1")
    evidence.measured(
        NNGP(1000).profile(0.0),
        "The same at depth 1000",
        tolerance=1e-12,
        reason="rounding through 1000 layers",
    )
    evidence.note(
        f"The NTK adds up its layers and has the value {deep.endpoints('NTK').value}; the "
        "summary's normalised NTK divides by that.",
        kind="exact",
    )
    evidence.tie(
        "The NTK has that value",
        lambda depth: math.isclose(
            NTK(depth).profile(0.0), deep.endpoints("NTK").value.subs(L, depth)
        ),
        examples=5,
        depth=st.integers(2, 50),
    )


@paper.claim(
    "deep.constant",
    "Limitations",
    "The summary's own caveat: the theorem fixes the exponent, and leaves the constants C(d, L) "
    "uncharacterised.",
    depends_on=["deep.ntk"],
    derivation=deep.derive,
)
def constants_left_open(evidence: Evidence) -> None:
    constant = deep.derive().constants["NTK, even k"].subs(k, 1)
    evidence.derived(constant, "The NTK's constant for even k has this closed form")
    evidence.confirm(
        _follows_the_symbolic_law("NTK", 4, 3, 0), "Quadrature agrees", kind="numerical"
    )
    with evidence.reading("no closed form is given"):
        evidence.test(
            True, "The summary reports none; the paper itself was not read", kind="reading"
        )
    with evidence.reading("the method says nothing of them"):
        unknown = constant.free_symbols - {d, L}
        evidence.test(
            bool(unknown),
            "Theorem 1 fixes them in d and L, and Corollaries 2 and 3 give their growth",
            kind="exact",
        )
