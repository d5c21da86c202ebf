"""Domains, limits, and what a verdict reports of its own grounds."""

import pytest
import sympy as sp

from checks.engine import Paper
from checks.engine.audit import Audit
from checks.engine.findings import AuditError
from checks.engine.paper import claims_of
from checks.report import document, terminal
from theory.arccosine import ntk
from theory.bounds import at_least, at_most
from theory.derivation import Derivation, DerivationError
from theory.symbols import D, L, d, epsilon, k, n, theta, u, w

a, r, p = sp.symbols("a r p", positive=True)
ANGLE = "(sin(theta) + 2*(pi-theta)*cos(theta))/pi"
ODD = sp.Eq(sp.Mod(k, 2), 1)


def run(gather, printed=None, derivation=None):
    paper = Paper("test", printed={"c": printed} if printed else None)
    paper.claim("c", "here", "A claim.", derivation=derivation)(gather)
    audit = Audit(claims_of(paper), device="cpu")
    return audit, audit.run(audit.claims[0])


def entry(*arguments, **options):
    return document.describe(document.entry_of(*run(*arguments, **options)))


@pytest.mark.parametrize(
    ("printed", "value", "options", "verdict"),
    [
        ("<~ (L + d)/n", L * d / n, {}, "refuted"),
        ("<~ 1", L * w / (L + w), {}, "refuted"),
        ("<~ 1", sp.Piecewise((k, ODD), (1, True)), {"growing": k}, "refuted"),
        ("<~ max(L, w)", L * w, {}, "refuted"),
        ("1", sp.erf(30), {}, "refuted"),
        ("<~ 1", (2 / w) ** L, {"growing": L, "least": {w: 2}}, "holds"),
        ("<~ 1", (2 / w) ** L, {"growing": L}, "refuted"),
        ("<~ L", sp.Min(L, w), {}, "holds"),
        ("~ 2**(L/2)", 2 ** sp.floor(L / 2), {}, "holds"),
        ("~ n**(-2*a*r/(1+2*a*r))", 3 * n ** (1 / (1 + 2 * a * r) - 1), {"growing": n}, "holds"),
        (ANGLE, ntk(2, sp.cos(theta)), {"over": "0 <= theta <= pi"}, "unsupported"),
        (ANGLE, ntk(2, sp.cos(theta)), {"where": [theta >= 0, theta <= sp.pi]}, "holds"),
        (ANGLE, ntk(2, sp.cos(theta)), {}, "refuted"),
        ("<= 1", u**2, {}, "holds"),
        ("<= 1", u**2, {"over": "-1 <= u <= 1"}, "supported"),
        ("<= 100", L**2, {"over": "depths 2 to 10"}, "unsupported"),
        ("<~ 1", L**2, {"over": "depths 2 to 10"}, "unsupported"),
        ("2**(L-1)", 2**L, {"over": "depths 2 to 10"}, "refuted"),  # at every point, and so there
        ("1.23×10⁻¹", 12 / sp.pi**4, {}, "holds"),
        ("1.24*10**-1", 12 / sp.pi**4, {}, "refuted"),
        ("gamma(k + 1)", sp.factorial(k), {}, "holds"),
        ("~ 4**k/sqrt(k)", sp.binomial(2 * k, k), {}, "holds"),
        (
            "factorial(k)*binomial(d, k)",
            sp.gamma(d + 1) / sp.gamma(d - k + 1),
            {"where": d >= k},
            "holds",
        ),
        ("2*gamma", 2 * sp.Symbol("gamma", positive=True), {}, "holds"),
        ("<~ L/n", L**3 / n**2, {"where": n >= L**2}, "holds"),
        ("<~ L/n", L**3 / n**2, {"where": n >= L}, "refuted"),
        ("<~ L*w*log(L)", L * w, {}, "holds"),
        ("<~ 1", 1 / epsilon, {"where": epsilon**2 < a * r}, "refuted"),
        ("<~ 1", 1 / epsilon, {"where": 2 * epsilon <= a}, "refuted"),
        ("<~ 1", 1 / epsilon, {"where": L * epsilon <= 1}, "refuted"),
        ("<~ 1", 1 / epsilon, {"where": L * epsilon <= w}, "refuted"),
        ("<~ 1", 1 / a, {"where": a * r <= n * w}, "refuted"),
        ("<~ 1", 1 / epsilon, {"where": 1 / epsilon >= a * r}, "refuted"),
        (">~ n", -(n**2), {}, "unsupported"),
        (">~ 2**L", at_least("N", 2**L, [D]), {"fixed": ()}, "unsupported"),
        (">~ 2**L", at_least("N", 2**L, [D]), {"fixed": D}, "holds"),
        (">~ 4**L/D", at_most("N", 2**L, [D]), {"fixed": ()}, "refuted"),
        (">~ D*2**L", at_most("N", 2**L, [D]), {"fixed": ()}, "unsupported"),
        ("<= L", at_most("N", L), {}, "unsupported"),
        (">~ 1/epsilon**3", L / epsilon**2, {"vanishing": epsilon, "fixed": ()}, "refuted"),
        ("-> -3/2", -sp.Rational(3, 2) - 3 / p, {"growing": p}, "holds"),
        ("-> -1", -sp.Rational(3, 2) - 3 / p, {"growing": p}, "refuted"),
        ("-> -3/2", -1.568, {"at": {p: 42}}, "unsupported"),
        ("-> -3/2", -1.5, {"at": {p: 42}}, "unsupported"),
    ],
    ids=str,
)
def test_derived_against_printed(printed, value, options, verdict):
    assert entry(lambda e: e.derived(value, "x", **options), printed)["verdict"] == verdict


def test_an_upper_and_a_lower_bound_together_give_the_order():
    def gather(evidence):
        evidence.derived(at_most("N", 3 * L), "x")
        evidence.derived(at_least("N", L - sp.S.Half), "y")

    assert entry(gather, "~ L")["verdict"] == "holds"


def test_every_case_of_a_domain_must_be_shown():
    def gather(evidence):
        evidence.derived(1 / k**2, "odd", side="upper", where=ODD)
        evidence.derived(1 / k, "even", side="upper", where=sp.Eq(sp.Mod(k, 2), 0))

    assert entry(gather, "<~ 1/k**2")["verdict"] == "unsupported"


@pytest.mark.parametrize("options", [{}, {"at": {L: 3}}, {"over": "L <= 9"}])
@pytest.mark.parametrize("kind", ["numerical", "statistical"])
def test_a_numerical_test_only_supports(kind, options):
    assert entry(lambda e: e.test(True, "x", kind=kind, **options))["verdict"] == "supported"


@pytest.mark.parametrize(
    ("printed", "options", "verdict"),
    [
        ("0.068", {"interval": (0.02, 2.1), "rival": 1}, "unsupported"),
        ("0.068", {"interval": (0.02, 0.5), "rival": 1}, "holds"),
        ("<= 0.5", {"tolerance": 0.1}, "holds"),
        ("<= 0.25", {"tolerance": 0.1}, "supported"),
        ("<= 0.15", {"tolerance": 0.1}, "unsupported"),
        ("<= 0.05", {"tolerance": 0.1}, "refuted"),
    ],
)
def test_a_measurement_supports_only_what_its_interval_forces(printed, options, verdict):
    assert (
        entry(lambda e: e.measured(0.2, "x", reason="y", **options), printed)["verdict"] == verdict
    )


@pytest.mark.parametrize(("printed", "options"), [("-3/2", {"growing": p}), ("-> -3/2", {})])
def test_one_finite_value_does_not_refute_a_limit(printed, options):
    def gather(evidence):
        evidence.derived(-sp.Rational(3, 2), "the limit", **options)
        evidence.measured(-1.568, "a slope", at={p: 42}, tolerance=1e-3, reason="rounding")

    assert entry(gather, printed)["verdict"] == "holds"


@pytest.mark.parametrize(
    ("printed", "verdict"), [("-> -3/2", "supported"), ("-> -1.568", "unsupported")]
)
def test_an_extrapolated_slope_supports_its_limit_and_refutes_none(printed, verdict):
    sizes = [21, 42, 84, 168, 336, 672]
    values = [size**-1.5 * (1 + 3 / size) for size in sizes]
    assert entry(lambda e: e.exponent(sizes, values, "x"), printed)["verdict"] == verdict


def proof():
    steps = Derivation("A proof", proof="the written proof")
    steps.section("Algebra")
    steps.checked("square", (L + 1) ** 2, L**2 + 2 * L + 1, "Expand.")
    steps.section("Tail")
    steps.uses(steps.part("Algebra"))
    steps.cited("tail", sp.exp(-L), "By a tail bound.", name="Chernoff's bound")
    steps.section("End")
    steps.uses(steps.part("Tail"))
    steps.argued("risk", 1 / L, "See the proof.")
    return steps


@pytest.mark.parametrize(
    ("options", "basis", "assumes"),
    [
        ({"by": proof().part("Algebra")}, "exact", []),
        ({"by": proof().part("Tail")}, "cited", ["Chernoff's bound"]),
        ({"by": proof().part("End")}, "argued", ["the written proof", "Chernoff's bound"]),
        ({}, "argued", ["Chernoff's bound", "the written proof"]),
        ({"kind": "exact"}, "argued", ["Chernoff's bound", "the written proof"]),
    ],
)
def test_evidence_is_as_strong_as_its_weakest_step(options, basis, assumes):
    found = entry(lambda e: e.derived(1, "x", **options), "1", proof)
    assert (found["basis"], found["assumes"]) == (basis, assumes)


@pytest.mark.parametrize("printed", ["2**L", "3**L"])
def test_the_basis_is_the_strongest_evidence_that_is_enough_alone(printed):
    def gather(evidence):
        evidence.derived(2**L, "by prose", by=proof())
        evidence.derived(2**L, "by algebra")

    assert entry(gather, printed)["basis"] == "exact"


def test_a_failed_step_is_an_error_and_formal_cannot_be_typed():
    def wrong():
        steps = Derivation("A false step")
        steps.checked("square", (L + 1) ** 2, L**2 + 1, "Expand.")
        return steps

    with pytest.raises(DerivationError, match="square"):
        run(lambda e: e.derived(1, "one"), "1", wrong)
    with pytest.raises(AuditError, match="proof assistant"):
        run(lambda e: e.derived(1, "one", kind="formal"), "1")


def test_the_witness_and_the_fixed_symbols_are_reported():
    audit, result = run(lambda e: e.derived(D * L * w / (L + w), "x", fixed=D), "<~ 1")
    found = document.describe(document.entry_of(audit, result))
    assert (found["witness"], found["fixed"]) == ({"D": "1", "L": "m", "w": "m"}, ["D"])
    shown = terminal.render(terminal.explanation(audit, result, []), colour=False)
    assert "D = 1, L = m, w = m, as m → ∞" in shown and "may depend on D" in shown
    assert entry(lambda e: e.derived(L, "x"), "<~ L")["witness"] is None
