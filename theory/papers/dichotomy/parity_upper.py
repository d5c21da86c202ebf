"""The samples that suffice for the NTK on a parity: far fewer than Proposition 6 requires."""

from functools import cache

import sympy as sp

from theory.bounds import Bound, at_most
from theory.decide import decide
from theory.derivation import Derivation, derivation
from theory.papers.dichotomy import hypercube, parity
from theory.papers.dichotomy.bracket import mu, trace
from theory.symbols import D, d, epsilon, k, n, sigma

penalty = sp.Symbol("tau", positive=True)  # n times the ridge
N, K, kappa = sp.symbols("N K kappa", positive=True)  # corners, condition number and trace
SMALL_ERROR = epsilon <= sp.S.Half


def ridgeless_risk() -> sp.Expr:
    """Above the risk as the ridge tends to 0, on any target with values in [-1, 1]."""
    return 2 * sigma**2 * N / n + 4 * K * (1 + sigma**2) * N * sp.exp(-n / N)


def cube() -> dict[sp.Symbol, sp.Expr]:
    """No eigenvalue exceeds the trace, and the floor is least at k = d."""
    return {N: 2**d, K: trace() / hypercube.plain_floor().subs(k, d)}


@cache
def ridgeless_samples() -> sp.Expr:
    """One term for each term of that risk, which it brings down to epsilon**2 / 2."""
    terms = sp.Add.make_args(ridgeless_risk())
    return sp.Add(*(sp.solve(term - epsilon**2 / 2, n)[0] for term in terms))


def ridgeless_bound() -> Bound:
    """The order of those samples, whatever k."""
    return at_most("n_KRR", 2**d * d / epsilon**2, depends_on=[sigma, D])


def ridge_risk() -> sp.Expr:
    """Above the risk at the ridge penalty / n, on a parity whose eigenvalue is mu."""
    return (1 + kappa / penalty) ** 2 * (sigma**2 + penalty / (n * mu)) - sigma**2


def ridge_choice() -> dict[sp.Symbol, sp.Expr]:
    """A penalty and a sample size that bring that risk to epsilon**2."""
    chosen = kappa * (1 + 6 * sigma**2 / epsilon**2)
    return {penalty: chosen, n: 8 * chosen / (mu * epsilon**2)}


def ridge_samples() -> sp.Expr:
    return ridge_choice()[n].subs({kappa: trace(), mu: hypercube.plain_floor()})


def ridge_bound() -> Bound:
    """The order of those samples: about d**k / k! at a fixed error."""
    rate = hypercube.plain_floor().subs(D, 2) ** -1 / epsilon**4
    return at_most("n_KRR", rate, depends_on=[sigma, D])


def _has_order(steps: Derivation, samples: sp.Expr, bound: Bound) -> None:
    decision = at_most(bound.quantity, samples).implies(bound, given=[SMALL_ERROR])
    steps.proved("in order", bound.relation, "For epsilon <= 1/2.", decision)
    steps.constant(f"samples, {steps.steps[-1].section.lower()}", bound.rate)


def _ridgeless(steps: Derivation) -> None:
    steps.section("As the ridge tends to 0")
    steps.uses(hypercube.derive().part("Every"))
    risk = steps.argued(
        "risk bound",
        ridgeless_risk(),
        "Once all N corners are seen, the fit is the mean label at each. Until then its size is "
        "bounded through the ratio K of the largest eigenvalue to the least.",
    )
    parts = sp.Add.make_args(ridgeless_samples())
    halves = [t for t in risk.args for s in parts if sp.simplify(t.subs(n, s)) == epsilon**2 / 2]
    steps.checked("", sp.Add(*halves), risk, "Each of its terms is brought to epsilon^2 / 2 ...")
    samples = steps.computed("n", ridgeless_samples(), "... by one term of this.")
    steps.computed("N, K", sp.Tuple(*cube().values()), "On the cube, for the NTK of depth D.")
    _has_order(steps, sp.expand_log(samples.subs(cube())), ridgeless_bound())


def _with_ridge(steps: Derivation) -> None:
    steps.section("With a ridge fixed in advance")
    steps.uses(hypercube.derive().part("Every"))
    risk = steps.argued(
        "risk bound",
        ridge_risk(),
        "For the ridge tau/n and a kernel of trace kappa. Leaving a sample out multiplies its "
        "residual by at most 1 + kappa/tau, and the fit's objective is at most the target's.",
    )
    choice = ridge_choice()
    steps.defined("tau, n", sp.Tuple(*choice.values()), "The ridge is then mu epsilon^2 / 8.")
    spare = sp.factor(epsilon**2 - risk.subs(choice))
    enough = sp.Ge(spare, 0, evaluate=False)
    steps.proved("epsilon^2 less that bound", enough, "So the error is reached.", decide(enough))
    _has_order(steps, ridge_samples(), ridge_bound())


@derivation("The samples that suffice on a parity", proof=parity.PROOF)
def derive(steps: Derivation) -> None:
    _ridgeless(steps)
    _with_ridge(steps)
