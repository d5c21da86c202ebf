"""Theorem 7, the full form of the decay theorem, and three steps of its proof."""

import sympy as sp
from hypothesis import strategies as st

from checks.engine import Evidence
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import (
    DIMS,
    PARITIES,
    eigenvalues,
    follows,
    measure_constant,
    measure_term,
)
from theory.decide import decide
from theory.papers.deep_equals_shallow import even_power, theorem7
from theory.papers.deep_equals_shallow.sphere import FRACTIONAL, c_minus, c_plus, nu
from theory.symbols import d, epsilon, k


def _psi(plus: sp.Expr | int, minus: sp.Expr | int, power: sp.Expr) -> str:
    return f"(({plus})*(1+u) + ({minus})*(1-u))*(1-u**2)**({power})/2**({power + 1})"


@paper.claim(
    "theorem7.decay",
    "Theorem 7",
    "Let a function be smooth on (-1, 1), and at each end a polynomial plus finitely many "
    "fractional powers from t^nu on, nu > 0, up to O(t^(nu + 1 + epsilon)). If these expansions "
    "may be differentiated, then mu_k = (c_1 + (-1)^k c_-1 + o(1)) C(d, nu) k^(1 - d - 2 nu).",
    depends_on=["lemma5.bound", "lemma6.decay", "theorem7.expansion", "theorem7.sum"],
    derivation=theorem7.derive,
)
def decay(evidence: Evidence) -> None:
    summary = "By the authors' proof, with its misprints put right"
    evidence.derived(even_power.exponent(0), summary, name="exponent", fixed=[d, nu])
    for parity, word in enumerate(("even", "odd")):
        evidence.derived(theorem7.amplitude(parity), f"The share of {word} degrees", name=word)

    def agrees(minus: int, dim: int, parity: int) -> bool:
        law = theorem7.amplitude(parity) * theorem7.constant() * k ** even_power.exponent(parity)
        text = f"3*(1-u)**(1/4) + ({minus})*(1+u)**(1/4)*exp(1+u) + (1-u**2)**(9/8)"
        return follows(
            law.subs({c_plus: 3, c_minus: minus, nu: sp.Rational(1, 4)}), text, dim, parity
        )

    evidence.tie(
        "A function with two fractional powers at each end follows the law",
        agrees,
        examples=6,
        minus=st.sampled_from([-2, 1]),
        dim=DIMS,
        parity=PARITIES,
    )


@paper.claim(
    "theorem7.expansion",
    "Theorem 7, proof",
    "The second term of psi_1 has the coefficient -((1 + nu) c_1 + c_-1)/2 at u = 1, and "
    "(c_1 - (1 + nu) c_-1)/2 at u = -1.",
    derivation=theorem7.derive,
)
def expansion(evidence: Evidence) -> None:
    steps, half = theorem7.derive().part("The function"), sp.S.Half
    at = {c_plus: 2, c_minus: 1, nu: half}
    for name, end, first in ("aligned", 1, "2*(1-u)**(1/2)"), ("opposite", -1, "(1+u)**(1/2)"):
        evidence.derived(
            theorem7.coefficient(end, 1),
            f"Its series at u = {end}",
            name=name,
            where=[FRACTIONAL],
            by=steps,
        )
        text = f"{_psi(2, 1, half)} - {first}"
        measure_term(evidence, text, 3 / 2, end=end, gap=1, name=name, at=at)
    evidence.correction(
        "Change the sign of c_-1 at u = 1, there and in the definition of psi_(r+1).",
        severity="slip",
        survives="Theorem 7, with the rest of its proof.",
        printed={"aligned": "-((1 + nu)*c_plus - c_minus)/2"},
    )
    evidence.defence(
        "The term is of higher order, so its coefficient cannot matter.",
        outcome="Not to the theorem. But as printed it is not cancelled, and Lemma 5 then bounds "
        "the remainder only by the order of the leading term.",
        checked=theorem7.margin(nu + 1) == 0,
    )


@paper.claim(
    "theorem7.sum",
    "Theorem 7, Eq. 55",
    "The kernel's coefficient is the sum of those of the remainder and of psi_1 to psi_r.",
    derivation=theorem7.derive,
)
def omitted_term(evidence: Evidence) -> None:
    # With c_-1 = 0 the misprinted sign of psi_(r+1) plays no part.
    at = {c_plus: 1, c_minus: 0, nu: sp.S.Half, d: 3}
    gap, steps = theorem7.extra_eigenvalue(2).subs(at), theorem7.derive().part("The extra term")
    evidence.derived(gap, "The coefficient of psi_(r+1)", at=at | {k: 2}, by=steps)
    summary = "The remainder has psi_(r+1) taken off too, so the sides differ by that"
    evidence.test(gap.is_zero, summary, at=at | {k: 2}, by=steps)
    plus, minus = (-theorem7.coefficient(end, 1).subs(at) for end in (1, -1))
    evidence.measured(
        eigenvalues(_psi(plus, minus, at[nu] + 1), 3, [2])[0],
        "The same by quadrature",
        at=at | {k: 2},
        tolerance=1e-12,
        reason="its rounding",
    )
    # Both orders are taken relative to the leading term.
    extra = even_power.exponent(0) - even_power.exponent(0).subs(nu, nu + 1)
    absorbed = decide(extra >= theorem7.margin(nu + 1 + epsilon), where=[epsilon <= 1]).proved
    evidence.correction(
        "Sum up to r + 1.",
        severity="slip",
        survives="The next two lines, and Theorem 7.",
        checked=absorbed,
    )
    evidence.defence(
        "The omitted term is of higher order.",
        outcome="True: the next line's O(...) absorbs it, for epsilon <= 1.",
        checked=absorbed,
    )


@paper.claim(
    "theorem7.constant",
    "Theorem 7, proof",
    "The constant of the decay theorem is that of Eq. 44, over 2^(nu + 1).",
    depends_on=["lemma6.constant"],
    derivation=theorem7.derive,
)
def constant(evidence: Evidence) -> None:
    steps, domain = theorem7.derive().part("The constant"), [d >= 2, FRACTIONAL]
    evidence.derived(theorem7.constant(), "From Lemma 6, corrected", where=domain, by=steps)
    measure_constant(evidence, "(1-u)**(1/2)", sp.S.Half)
    evidence.correction(
        "Double it, with Eq. 44.",
        severity="slip",
        survives="Theorems 1 and 7 and Corollaries 2 and 3, which give no value for the constant.",
        printed="2**(d + nu - 2)*gamma(d/2)*gamma(nu + (d - 1)/2)/(sqrt(pi)*gamma(-nu))",
    )
    evidence.defence(
        "The division by 2^(nu + 1) is right.",
        outcome="True: the error is inherited from Eq. 41.",
        checked=theorem7.share(0) == sp.factor((c_plus + c_minus) / 2 ** (nu + 1)),
    )
