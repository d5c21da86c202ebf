"""Appendix C: the deep kernels' expansions at the two endpoints."""

import sympy as sp

from checks.engine import Evidence
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import measure_term
from theory.arccosine import singularity
from theory.decide import decide
from theory.endpoints.kernels import Gain
from theory.papers.deep_equals_shallow import deep, step
from theory.symbols import D, L


@paper.claim(
    "deep.expansions",
    "Appendices C.1 and C.2",
    "At u = 1 - t, the first fractional term is (L - 1) c t^(3/2) for the random-feature kernel, "
    "and -L (L - 1)/2 c' t^(1/2) for the NTK. At u = -1 its size is positive, and from depth 3 on "
    "below that of depth 2.",
    derivation=deep.derive,
)
def expansions(evidence: Evidence) -> None:
    for name, text in ("RF", "nngp(4) - u"), ("NTK", "ntk(4) - 4"):
        ends, key = deep.endpoints(name), name.lower()
        steps = deep.derive().part("Every depth")
        evidence.derived(ends.plus, "By induction on the depth", name=key, by=steps)
        measure_term(evidence, text, float(ends.nu), name=key, at={L: 4})
        share = ends.minus.subs(Gain(L), deep.GAIN) / ends.minus.subs(L, 2)
        evidence.test(
            all(decide(bound, where=deep.DEEP).proved for bound in (share > 0, share < 1)),
            f"At u = -1, later layers multiply the {name} kernel's term by P, in (0, 1/2]",
            by=deep.derive().part("Every depth", "What reaches"),
        )
    evidence.note(
        "For the NTK, the strict bound at u = -1 is an equality at depth 2. The corollary that it "
        "serves starts at depth 3.",
        kind="reading",
    )


@paper.claim(
    "deep.nngp.recursion",
    "Appendix C.1",
    "At u = -1, each layer multiplies the coefficient c_l of t^(3/2) by k1'(a_(l-1)), where a is "
    "the coefficient at u = 1. So c_3 = k1'(c) c, with c that of k1.",
    derivation=deep.derive,
)
def recursion(evidence: Evidence) -> None:
    second, third = (singularity("nngp").at_minus_one.subs(D, depth).doit() for depth in (2, 3))
    steps = deep.derive().part("Every depth")
    evidence.derived(
        third, "The chain rule takes k1' at the kernel's value, 0", at={L: 3}, by=steps
    )
    measure_term(evidence, "nngp(3) - 1/pi", 3 / 2, end=-1, gap=1, at={L: 3})
    evidence.correction(
        "Take k1' at b_(l-1), the kernel's value at u = -1.",
        severity="slip",
        survives="The inequality c_l < c_(l-1) that it serves, and Corollary 2.",
        printed="sqrt(2)/(3*pi)",
    )
    evidence.defence(
        "The display just above has b_(l-1).",
        outcome="True: this is a misprint, and the coefficients do fall.",
        checked=third < second,
    )


@paper.claim(
    "deep.step.constant",
    "Appendix C.3",
    "For L >= 2, one less the step kernel at u = 1 - t starts with c^e t^(2^(1-L)), where "
    "c = sqrt(2)/pi and e = 1 + 1/2 + ... + 2^(1-L).",
    derivation=step.derive,
)
def step_constant(evidence: Evidence) -> None:
    size = -step.coefficient()
    steps = step.derive().part("At u = 1")
    evidence.derived(size, "By induction on the depth", where=[L >= 2], by=steps)
    measure_term(evidence, "1 - step(3)", 1 / 4, at={L: 3})
    evidence.correction(
        "End the sum one term sooner, at 2^(2-L).",
        severity="slip",
        survives="The power of t, and so Corollary 10.",
        printed="(sqrt(2)/pi)**(2 - 2**(2 - L))",
    )
    count = sp.expand(sp.expand_log(sp.log(size) / sp.log(size.subs(L, 2)), force=True).cancel())
    evidence.defence(
        "All that is used of the constant is that it lies between c^2 and c.",
        outcome="True of the right constant too.",
        checked=all(decide(bound, where=[L >= 2]).proved for bound in (count >= 1, count <= 2)),
    )
