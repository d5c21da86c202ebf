"""Appendix B.1: Taylor coefficients. Corollary 9 fails, though not for the ReLU kernels."""

import math

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.inputs.kernels import parse_kernel
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import PARITIES, exact_law
from numerics.papers.deep_equals_shallow.taylor import relu_taylor, taylor_coefficients
from numerics.spectra import sphere_spectrum
from theory.harmonics.formulas import stirling
from theory.papers.deep_equals_shallow import deep, sphere, taylor
from theory.papers.deep_equals_shallow.sphere import FRACTIONAL, c_minus, c_plus, nu
from theory.symbols import L, k

_ROUNDING = 1e-13  # of a coefficient from Cauchy's integral


@paper.claim(
    "lemma8.coefficients",
    "Lemma 8",
    "For a fractional nu > 0 and even k, (1 - u^2)^nu has the Taylor coefficient C_nu 2^k "
    "Gamma((k + 1)/2) Gamma(k/2 - nu)/k!, which is asymptotic to C'_nu k^(-nu-1).",
    depends_on=["lemma6.closed-form", "lemma8.limit"],
    derivation=taylor.derive,
)
def lemma8(evidence: Evidence) -> None:
    steps, constant = taylor.derive().part("For (1 - u^2)"), taylor.lemma8_constant()
    summary = f"C_nu = {constant}. The lemma leaves it open, so Eq. 59's factor 2 does no harm"
    evidence.test(constant.free_symbols == {nu}, summary, by=steps)
    power = sphere.power_of(stirling(taylor.even_coefficient(), k), k)
    evidence.derived(
        power, "By Stirling", name="exponent", fixed=[nu], where=[FRACTIONAL], by=steps
    )
    degrees = np.array([60, 90, 134, 200, 300])
    evidence.exponent(
        list(degrees),
        taylor_coefficients(lambda z: np.sqrt(1 - z**2), 512)[degrees],
        "The slope of the coefficients from Cauchy's integral",
        name="exponent",
        at={nu: sp.S.Half},
        power=1,
        errors=_ROUNDING,
    )


@paper.claim(
    "lemma8.limit",
    "Appendix B.1",
    "A kernel's Taylor coefficients b_k can be recovered from its eigenvalues, as d grows.",
    depends_on=["sphere.legendre"],
    derivation=taylor.derive,
)
def recovered(evidence: Evidence) -> None:
    evidence.test(
        taylor.limit_in_high_dimension() == taylor.BINOMIAL,
        "N(d, k) mu_k tends to b_k: in closed form for (1 - u)^nu, and by a written proof for any "
        "series that converges absolutely on [-1, 1]",
        by=taylor.derive().part("For (1 - u)", "For a kernel whose"),
    )
    high = sphere_spectrum(parse_kernel("ntk(3)").kernel, 2000, range(4))
    masses = high.values * [float(count) for count in high.multiplicities]
    near = abs(masses / relu_taylor(3, 64).ntk[:4] - 1).max() < 0.01  # the gap is about k^2/d
    evidence.confirm(near, "At d = 2000, N mu_k is within 1% of b_k for k <= 3", kind="numerical")


def _even_law(amplitude: sp.Expr | int, power: sp.Expr) -> float:
    """What the corollary gives for b_400."""
    return float(taylor.law().subs({c_plus: amplitude, c_minus: 0, nu: power, k: 400}))


@paper.claim(
    "sphere.taylor",
    "Corollary 9",
    "If a power series on [-1, 1] is, at each end, a polynomial plus finitely many fractional "
    "powers from t^nu on, up to O(t^(ceil(nu) + 1)), then its coefficients are "
    "b_k = (c_1 + (-1)^k c_-1 + o(1)) C(nu) k^(-nu-1).",
    depends_on=["lemma8.coefficients"],
    derivation=taylor.derive,
)
def corollary9(evidence: Evidence) -> None:
    kernel, amplitude = taylor.FOURFOLD, taylor.fourfold_amplitude()
    evidence.test(
        amplitude == 0 or not taylor.skips_every_other_even_degree(kernel),
        f"{kernel} meets the hypotheses with nu = 1/2 and c_1 + c_-1 = {amplitude}. Yet b_k is "
        "positive where 4 divides k, and zero at every other even k, so no constant fits",
        over="this kernel",
        by=taylor.derive().part("A counterexample"),
    )
    found = taylor_coefficients(lambda z: 1 - np.sqrt(1 - z**4), 512)
    law = _even_law(amplitude, sp.S.Half)
    evidence.confirm(
        abs(found[2::4]).max() < _ROUNDING < found[4::4].min(),
        f"By Cauchy's integral, b_400 is {found[400] / law:.2f} times the law, and b_402 is zero",
        kind="numerical",
    )
    evidence.note(
        "The proof takes a remainder that is smooth at both ends to have small coefficients. That "
        "needs them to have one sign, and subtracting the singular terms does not keep that.",
        kind="reading",
    )
    # This has c_1 = c_-1 = -sqrt(2), and no other singularity. The next term is under 1%.
    twofold = taylor_coefficients(lambda z: 1 - np.sqrt(1 - z**2), 512)[400]
    evidence.correction(
        "Add: the function continues analytically a little past the unit disc, away from 1 and -1, "
        "and its two expansions hold for those complex arguments too.",
        severity="result",
        survives="The law for the ReLU kernels. Nothing else in the paper uses the corollary.",
        checked=math.isclose(twofold, _even_law(-2 * sp.sqrt(2), sp.S.Half), rel_tol=0.01),
    )
    flat = taylor_coefficients(lambda z: np.exp(-1 / (1 - z)) - np.sqrt(1 - z), 512)[256:]
    evidence.confirm(
        min(flat.max(), -flat.min()) > 10 * _even_law(-1, sp.S.Half) > 0,
        "The continuation alone is not enough: exp(-1/(1 - u)) - sqrt(1 - u) has it, and its first "
        "term is in no real expansion. Yet its b_k swing in sign, at over ten times the law",
        kind="numerical",
    )
    evidence.defence(
        "It is meant for kernels, whose coefficients are not negative, and under Theorem 7's "
        "hypothesis on derivatives.",
        outcome="The counterexample meets both.",
        checked=found.min() > -_ROUNDING and exact_law(str(kernel), 3).amplitude == amplitude,
    )
    signed = taylor_coefficients(lambda z: (1 - z) ** 1.5 + np.sqrt(1 + z**2), 512)[400]
    evidence.defence(
        "Section 3.1 speaks only of the order of decay.",
        outcome="That kernel has the order. But the corollary allows any signs, and "
        "(1 - u)^(3/2) + sqrt(1 + u^2) has nu = 3/2 and even coefficients of order k^(-3/2).",
        checked=abs(signed) > 100 * _even_law(1, sp.Rational(3, 2)) > 0,
    )


@paper.claim(
    "sphere.taylor.relu",
    "Section 3.1",
    "The Taylor coefficients decay as k^(-nu-1), in the case of the paper's deep ReLU kernels.",
    depends_on=["sphere.taylor", "deep.ntk", "deep.nngp"],
    derivation=taylor.derive,
)
def relu_kernels(evidence: Evidence) -> None:
    law, steps = taylor.law(), taylor.derive().part("For a kernel that is analytic")
    evidence.derived(law, "By the transfer theorem of singularity analysis", name="law", by=steps)
    power = sphere.power_of(law.subs({c_plus: 1, c_minus: 0}), k)
    evidence.derived(power, "Its power of k", name="exponent", fixed=[nu], by=steps)

    def agrees(name: str, depth: int, parity: int) -> bool:
        ends, degree = deep.endpoints(name), 2000 + parity
        at = {c_plus: ends.plus, c_minus: ends.minus, nu: ends.nu, k: degree}
        found = relu_taylor(depth, 2048)[name == "NTK"][degree]
        # The next term is smaller by about depth^2/k, at most 1.3% here.
        return math.isclose(found, law.subs(at).subs(L, depth), rel_tol=0.02)

    evidence.tie(
        "Cauchy's integral gives the derived law at degree 2000",
        agrees,
        examples=8,
        name=st.sampled_from(["RF", "NTK"]),
        depth=st.integers(3, 5),
        parity=PARITIES,
    )
