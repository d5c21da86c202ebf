"""Corollary 1, the quotient: how far ridge regression is above the floor on the sawtooth."""

import sympy as sp

from checks.engine import Evidence
from checks.papers.dichotomy import paper, ridge_evidence
from checks.papers.dichotomy.ridge_evidence import on_the_sawtooth, rows_of
from theory.decide import Domain, dominated
from theory.papers.dichotomy import corollary1, formal_ties, theorem4
from theory.symbols import D, L


@paper.claim(
    "corollary1.ratio",
    "Corollary 1",
    "On the sawtooth, ridge regression needs Omega(4^L/(D^2 L^4 log L)) times the minimax number "
    "of samples (read: as in corollary1.krr).",
    depends_on=["corollary1.krr", "corollary1.floor"],
    derivation=corollary1.derive,
)
def ratio(evidence: Evidence) -> None:
    steps = corollary1.derive()
    on_the_sawtooth(
        evidence,
        theorem4.sawtooth_ratio_at_most(),
        "Since n_minimax >= 1",
        steps.part("Enough samples"),
    )
    on_the_sawtooth(
        evidence,
        corollary1.true_ratio(),
        "The true lower bound over the floor",
        steps.part("The gap, for a ridge fixed"),
    )
    ridge_evidence.tie_sharp_rate(evidence)
    evidence.correction(
        "The ratio is at least c 2^L epsilon^(-2/3)/(L^2 log(L/epsilon)), where c depends on "
        "D alone.",
        severity="result",
        survives="The gap is still exponential in L, with base 2.",
        printed="2**L/(L**2*epsilon**(2/3)*log(L/epsilon))",
        fixed=[D],
    )
    evidence.defence(
        "The true floor may be far lower than its upper bound, which would raise the ratio.",
        outcome="Not enough: the ratio fails even if one sample were enough for the network.",
        checked=theorem4.counterexample().proved,
    )


@paper.claim(
    "corollary1.exponential",
    "Corollary 1; title",
    "On the sawtooth, the gap between ridge regression and the minimax floor is exponential in L "
    "(read: at a fixed kernel depth, and any fixed error under the target's variance).",
    depends_on=["eq1.decay", "corollary1.floor"],
    derivation=corollary1.derive,
    figure=ridge_evidence.samples_figure,
)
def exponential(evidence: Evidence) -> None:
    gap = corollary1.any_fit_ratio().rate
    evidence.test(
        dominated(sp.Rational(3, 2) ** L, gap, Domain([L >= 2])).proved,
        f"However the ridge is chosen, even from the data, the ratio is at least of order {gap}, "
        "by a proof other than the paper's",
        by=corollary1.derive().part("The gap, however"),
    )
    floor = formal_ties.few_samples()
    evidence.formal_note(
        floor,
        f"The kernel's side at D = 2: however the ridge is chosen, the risk is at least "
        f"{floor.value}. Other depths, and the network's side, are argued",
    )
    run = ridge_evidence.sawtooth_run(evidence)
    network = rows_of(run, "search", "tuned", "subfamily").sort_values("L").iloc[-1]
    kernel = rows_of(run, "search", "tuned").set_index("L").loc[network.L]
    evidence.confirm(
        kernel.low > network.high,
        f"At L = {network.L:.0f} and sigma = 1/2 the kernel needs {kernel.n:,.0f} samples, and "
        f"exact ERM over a subfamily of the class {network.n:.0f}",
        kind="statistical",
    )
    ridge_evidence.tie_span_bound(evidence)
