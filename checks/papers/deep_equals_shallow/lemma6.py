"""Lemma 6: the eigenvalues of (1 - u^2)^nu. Its proof has the right exponent."""

import sympy as sp

from checks.engine import Evidence
from checks.papers.deep_equals_shallow import paper
from checks.papers.deep_equals_shallow._spectra import (
    measure_constant,
    measure_slope,
    measured_spectrum,
    vanishing_degrees,
)
from theory.papers.deep_equals_shallow import even_power
from theory.papers.deep_equals_shallow.even_power import EVEN, PARAMETERS, a, b, c
from theory.papers.deep_equals_shallow.sphere import FRACTIONAL, nu, ratio
from theory.symbols import d, k

_POWERS = ("(1-u**2)**(1/2)", "u*(1-u**2)**(1/2)")  # by parity
_KERNEL = {d: sp.Integer(3), nu: sp.S.Half}
_CASE = _KERNEL | {k: sp.Integer(2)}
_DOMAIN = (d >= 2, FRACTIONAL)
_SPELLED = (
    "gamma(nu + d/2)*gamma((d - 1)/2)*gamma((k + 1)/2)*gamma(k/2 - nu)"
    "/(sqrt(pi)*gamma(-nu)*gamma((d + k - 1)/2)*gamma(nu + k/2 + d/2))"
)


def _weigh_the_series(evidence: Evidence, at: dict[sp.Symbol, sp.Expr]) -> None:
    """The 3F2 in one case, as a sum of three terms and by quadrature."""
    steps = even_power.derive().part("A series that ends")
    evidence.derived(even_power.summed_at(_CASE), "The sum of its three terms", at=at, by=steps)
    values = measured_spectrum(_POWERS[0], 3).values
    evidence.measured(
        values[2] / values[0],
        "mu_2/mu_0 for (1 - u^2)^(1/2) on the 2-sphere, which is that 3F2",
        at=at,
        tolerance=1e-12,
        reason="the quadrature's rounding",
    )


@paper.claim(
    "lemma6.decay",
    "Lemma 6",
    "For a fractional nu > 0, the coefficients of (1 - u^2)^nu vanish at odd k, and at even k are "
    "asymptotic to C k^(-d - 2 nu - 1). Those of u (1 - u^2)^nu do the same, parities exchanged.",
    depends_on=["lemma6.series"],
    derivation=even_power.derive,
)
def decay(evidence: Evidence) -> None:
    for parity, word in enumerate(("even", "odd")):
        summary = f"From the closed form, at {word} k"
        evidence.derived(
            even_power.exponent(parity), summary, name=word, fixed=[d, nu], where=_DOMAIN
        )
        measure_slope(evidence, _POWERS[parity], parity, name=word, at=dict(_KERNEL))
        silent = vanishing_degrees(_POWERS[parity], 3) == list(range(1 - parity, 40, 2))
        evidence.confirm(silent, f"The other parity of {_POWERS[parity]} is zero", kind="numerical")
    evidence.correction(
        "End both exponents in + 1, and not - 1.",
        severity="slip",
        survives="Theorems 1 and 7, which print the right exponent.",
        printed=dict.fromkeys(("even", "odd"), "-> -d - 2*nu + 1"),
    )
    evidence.defence(
        "The lemma's own proof ends on the right exponent, in Eq. 43.",
        outcome="True: only the statement is misprinted.",
    )


@paper.claim(
    "lemma6.watson",
    "Lemma 6, Eq. 38",
    "Watson's theorem gives 3F2(a, b, c; (a + b + 1)/2, 2c; 1) as four gamma functions over three.",
    derivation=even_power.derive,
)
def watson(evidence: Evidence) -> None:
    steps = even_power.derive().part("Watson")
    converges = [2 * c - a - b > -1, c > 0]
    evidence.derived(even_power.watson(), "Watson's theorem", where=converges, by=steps)
    _weigh_the_series(evidence, {x: PARAMETERS[x].subs(_CASE) for x in (a, b, c)})
    evidence.correction(
        "Divide by Gamma(c + (1 - b)/2) too.",
        severity="slip",
        survives="Everything after it: Eq. 39 applies the theorem with that factor in place.",
        printed="gamma(1/2)*gamma(c + 1/2)*gamma((a + b + 1)/2)*gamma(c + (1 - a - b)/2)"
        "/(gamma((a + 1)/2)*gamma((b + 1)/2)*gamma(c + (1 - a)/2)*gamma(c + (1 - b)/2))",
    )
    missing = sp.gamma((c + (1 - b) / 2).subs(PARAMETERS))
    evidence.defence(
        "The factor was lost in copying, and is used.",
        outcome=f"True: it is the {missing} of Eq. 39.",
        checked=even_power.series().has(missing),
    )


@paper.claim(
    "lemma6.series",
    "Lemma 6, Eq. 39",
    "The coefficient of (1 - u^2)^nu is a beta integral times a 3F2 at 1, which is a ratio of "
    "eight gamma functions and vanishes at odd k.",
    depends_on=["sphere.legendre", "lemma6.watson"],
    derivation=even_power.derive,
)
def series(evidence: Evidence) -> None:
    steps = even_power.derive().part("The closed form")
    evidence.derived(even_power.series(), "By Watson's theorem", where=_DOMAIN, by=steps)
    _weigh_the_series(evidence, _CASE)
    mean, found = even_power.mean().subs(_KERNEL), measured_spectrum(_POWERS[0], 3)
    evidence.confirm(
        abs(found.values[0] - float(mean)) <= found.errors[0],
        f"Quadrature finds the factor before the 3F2, {mean} in that case",
        kind="numerical",
    )


@paper.claim(
    "lemma6.closed-form",
    "Lemma 6, Eqs. 41 and 59",
    "For even k, reflecting two gamma functions turns that 3F2 into a form with Gamma(-1/2) in "
    "its denominator.",
    depends_on=["lemma6.series"],
    derivation=even_power.derive,
)
def closed_form(evidence: Evidence) -> None:
    steps = even_power.derive().part("The closed form")
    summary = "By Euler's reflection formula"
    evidence.derived(even_power.even_series(), summary, where=[*_DOMAIN, EVEN], by=steps)
    _weigh_the_series(evidence, _CASE)
    evidence.correction(
        "Double it: Gamma(-1/2) should be -Gamma(1/2).",
        severity="slip",
        survives="Its dependence on k, and so the exponent, and Lemma 8.",
        printed=_SPELLED,
    )
    evidence.defence(
        "Only the dependence on k is used later.",
        outcome="True of every numbered statement, but the constant of Eq. 44 is halved.",
        checked=ratio(sp.gamma(-sp.S.Half), -sp.gamma(sp.S.Half)) == 2,
    )


@paper.claim(
    "lemma6.constant",
    "Lemma 6, Eq. 44",
    "At even k, the coefficients of (1 - u^2)^nu are asymptotic to C(d, nu) k^(1 - d - 2 nu), "
    "with the constant that the proof gives.",
    depends_on=["lemma6.closed-form"],
    derivation=even_power.derive,
)
def constant(evidence: Evidence) -> None:
    value = even_power.duplicated(even_power.constant())
    evidence.derived(value, "By Stirling's formula", where=_DOMAIN)
    measure_constant(evidence, _POWERS[0], sp.S.Half)
    evidence.correction(
        "Double it.",
        severity="slip",
        survives="The exponent, and the constant's sign.",
        printed="2**(d + 2*nu - 1)*gamma(d/2)*gamma(nu + (d - 1)/2)/(sqrt(pi)*gamma(-nu))",
    )
    evidence.defence(
        "The lemma says only that there is a constant.",
        outcome="True: the value is given in its proof alone.",
    )
