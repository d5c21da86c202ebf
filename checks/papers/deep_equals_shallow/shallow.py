"""The two-layer kernels: Eqs. 12 and 13, and the bias that closes the parity gap."""

import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import (
    DIMS,
    PARITIES,
    follows,
    measure_slope,
    vanishing_degrees,
)
from theory.endpoints.expansion import expand
from theory.endpoints.kernels import network
from theory.endpoints.positivity import has_nonnegative_taylor_series
from theory.endpoints.series import Window
from theory.harmonics.laws import decay_law
from theory.papers.deep_equals_shallow import deep, homogeneous, shallow, sphere
from theory.papers.deep_equals_shallow.shallow import law
from theory.symbols import d, k, u

_SLOW_PARITY = {"k0": ("k0(u)", 1), "k1": ("k1(u)", 0), "NTK": ("ntk(2)", 0)}


@paper.claim(
    "shallow.decay",
    "Section 3.2, Eqs. 12-13",
    "At each end, k0 has the power t^(1/2) and k1 has t^(3/2). So k0 decays as k^-d at odd "
    "degrees, and k1 as k^(-d-2) at even ones. The two-layer NTK has k0's decay, on the other "
    "parity.",
    depends_on=["sphere.decay-theorem"],
    derivation=shallow.derive,
)
def two_layer_decay(evidence: Evidence) -> None:
    for name, length in (("k0", 2), ("k1", 3)):
        series = expand(shallow.KERNELS[name], 1, Window(length + 1))
        *_, remainder = series.terms
        steps = shallow.derive().part(f"{name}: series")
        leading = series.without(remainder).to_sympy()
        evidence.derived(leading, f"{name}(1 - t)", name=f"{name}_series", by=steps)
        following = sp.Rational(remainder)
        evidence.derived(following, "Its next power", name=f"{name}_remainder", by=steps)
        opposite = expand(shallow.KERNELS[name], -1, Window(4))
        _, following, *_ = map(sp.Rational, opposite.terms)
        root = shallow.first_root(-1, name)
        evidence.derived(root, f"{name}(-1 + t)", name=f"{name}_opposite", by=steps)
        evidence.derived(following, "Its next power", name=f"{name}_opposite_remainder", by=steps)
        text, parity = _SLOW_PARITY[name]
        power = sphere.power_of(law(name, parity), k)
        evidence.derived(power, "Theorem 1", name=f"{name}_exponent", fixed=[d])
        measure_slope(evidence, text, parity, name=f"{name}_exponent")
    swapped = law("NTK", 0) == law("k0", 1) and law("NTK", 1) is law("k0", 0) is None
    evidence.test(swapped, "The NTK has k0's law on even degrees, where k0 has zeros")

    def agrees(name: str, dim: int) -> bool:
        text, parity = _SLOW_PARITY[name]
        silent = set(range(3 - parity, 40, 2)) == set(vanishing_degrees(text, dim))
        return silent and follows(law(name, parity), text, dim, parity)

    evidence.tie(
        "One parity follows the law and the other is zero",
        agrees,
        name=st.sampled_from(list(_SLOW_PARITY)),
        dim=DIMS,
    )


@paper.claim(
    "shallow.bias",
    "Section 3.2",
    "A bias that starts at zero gives the two-layer NTK (u + 1) k0 + k1, which has no parity "
    "constraint.",
    depends_on=["sphere.decay-theorem"],
    derivation=shallow.derive,
)
def bias(evidence: Evidence) -> None:
    kernel = shallow.KERNELS["biased NTK"]
    step, relu = sp.symbols("k0 k1", positive=True)
    evidence.derived(
        network(kernel, u, lambda _: step, lambda _: relu),
        "The recursion from 1 + u",
        by=shallow.derive().part("biased NTK: series"),
    )
    evidence.test(
        law("biased NTK", 0) == law("biased NTK", 1) == law("NTK", 0),
        "The factor 1 + u removes the root at u = -1, so both parities have the same law",
    )
    evidence.test(
        has_nonnegative_taylor_series(kernel),
        "No Taylor coefficient is negative, so no low degree is zero either",
        by=sphere.derive().part("Signs"),
    )
    text = "ntk(2, bias=true)"
    evidence.tie(
        "Both parities follow the law, and no eigenvalue vanishes",
        lambda dim, parity: (
            follows(law("biased NTK", parity), text, dim, parity)
            and not vanishing_degrees(text, dim)
        ),
        dim=DIMS,
        parity=PARITIES,
    )


@paper.claim(
    "shallow.features",
    "Section 3.2",
    "Random features times (1, x) have the kernel (1 + u) k. With the ReLU it decays as the deep "
    "random-feature kernel does, and with the step as the deep NTK does, on both parities.",
    depends_on=["sphere.decay-theorem", "deep.nngp", "deep.ntk"],
    derivation=shallow.derive,
)
def vector_features(evidence: Evidence) -> None:
    for name, deep_kernel in ("k1", "RF"), ("k0", "NTK"):
        laws = decay_law((1 + u) * shallow.KERNELS[name], 2)  # nu is free of the dimension
        evidence.test(
            all(found.nu == deep.endpoints(deep_kernel).nu for found in laws),
            f"The factor 1 + u leaves {name} its nu = {laws[0].nu} at u = 1 alone, so neither "
            f"parity cancels. That is the nu of the deep {deep_kernel} kernel",
        )
        evidence.confirm(
            all(
                follows(sphere.law(found.amplitude, found.nu), f"(1+u)*{name}(u)", 3, parity)
                for parity, found in enumerate(laws)
            ),
            "Quadrature on the 2-sphere agrees",
            kind="numerical",
        )


@paper.claim(
    "shallow.parity",
    "Section 2.2",
    "After Bach: for the activation max(0, x)^s, mu_k decays as k^(-d - 2s) on the parity opposite "
    "to that of s, and is in the end zero on the opposite parity.",
    depends_on=["sphere.decay-theorem"],
    derivation=homogeneous.derive,
)
def homogeneous_activations(evidence: Evidence) -> None:
    s = homogeneous.s
    exponent = sphere.exponent(homogeneous.singular_power())
    evidence.derived(exponent, "For a whole s, by Theorem 1", name="exponent", fixed=[d, s])
    measure_slope(evidence, "k1(u)", parity=0, at={d: 3, s: 1})
    vanishes = [homogeneous.amplitude(s + j).is_zero for j in (0, 1)]
    with evidence.reading("opposite to the parity that decays"):
        evidence.test(vanishes[0], "The parity of s vanishes")
    with evidence.reading("opposite to that of s, again"):
        evidence.test(vanishes[1], "The other parity is the one that decays as a power")
    evidence.note(
        "The second reading contradicts itself, and Section 3.2 uses the words in the first way.",
        kind="reading",
    )
    evidence.correction(
        "Say that mu_k is in the end zero on the parity of s.",
        severity="slip",
        survives="All that the authors draw from it.",
        checked=all(vanishing_degrees(f"k{j}(u)", 3) == list(range(j + 2, 40, 2)) for j in (0, 1)),
    )
