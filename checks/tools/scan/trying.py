"""Tries one reading of a link, by the method that its sign calls for."""

from checks.source.conditions import ORDERINGS
from checks.source.meaning import IMAGINARY
from checks.source.paper import APPROXIMATE, ASYMPTOTIC
from checks.source.reading import Reading
from checks.tools.scan import decimals, equations, inequalities
from checks.tools.scan.asymptotic import Asymptotic
from checks.tools.scan.compiling import Budget, OutOfSteps
from checks.tools.scan.evaluation import Evaluator
from checks.tools.scan.orders import unspecified_constants
from checks.tools.scan.outcome import Outcome
from checks.tools.scan.values import Undefined

MAX_STEPS = 2_000_000  # of arithmetic for one link, and as many again to find its repair


def outcome(reading: Reading, sign: str, budget: Budget, quick: bool = False) -> Outcome:
    left, right = (reading.unknowns_of(side) for side in (reading.left, reading.right))
    if lacking := sorted(left ^ right, key=len):
        return Outcome("silent", "$" + lacking[0].replace("#", r"\cdot ") + "$ has no formula")
    if sign != "=" and IMAGINARY in reading.notes.options:
        return Outcome("silent", "it may have complex numbers")
    evaluator = Evaluator(reading.notes.rules, budget)
    try:
        if sign in ASYMPTOTIC or reading.has("order") or unspecified_constants(reading):
            return Asymptotic(
                reading,
                evaluator,
                "=" if sign in APPROXIMATE and reading.has("order") else sign,
                quick,
            ).outcome()
        if sign in APPROXIMATE:
            left, right = map(reading.symbols_of, (reading.left, reading.right))
            is_sharp = any(part.text in ("pi", "gamma") for part in reading.right.walk())
            is_power = reading.right.kind == "pow" and reading.right.args[0].kind == "symbol"
            if reading.stated_limit and (is_sharp or is_power) and left == right:
                return Asymptotic(reading, evaluator, r"\sim", quick).outcome()
            return decimals.rounded(reading, evaluator, is_exact=False)
        if sign in ORDERINGS:
            return inequalities.inequality(reading, evaluator, sign, quick)
        return equations.equation(reading, evaluator, quick)
    except Undefined as error:
        return Outcome("silent", str(error))


def is_sampled(reading: Reading) -> bool:
    """Whether it is a costly variant, which is tried in full only if it is to convict."""
    return (
        bool(reading.choices) and "range" not in reading.choices and reading.has("integral", "rule")
    )


def outcome_within(reading: Reading, sign: str, budget: Budget) -> Outcome:
    """A less likely reading must hold at once, and cheaply, to count."""
    if not reading.choices:
        return outcome(reading, sign, budget)
    is_excuse = reading.notes.trust == "excuse"
    share = Budget(steps := MAX_STEPS // (20 if is_excuse else 3), budget)
    try:
        return outcome(reading, sign, share, is_excuse or is_sampled(reading))
    except OutOfSteps:
        return Outcome("silent", "it is too slow")
    finally:
        budget.spend(0 if is_excuse else steps - max(share.left, 0))
