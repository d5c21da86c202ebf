"""Equations, tried at points."""

from flint import arb

from checks.formulas.tree import ZERO
from checks.source.reading import Reading
from checks.tools.scan import constraints
from checks.tools.scan.decimals import has_decimals, rounded
from checks.tools.scan.evaluation import Evaluator
from checks.tools.scan.outcome import Outcome, Witness
from checks.tools.scan.points import Sampler
from checks.tools.scan.trials import CLOSE, Trial, Trials, constant_factor
from checks.tools.scan.values import Divergent, Undefined, size

POINTS = 8
VANISH = "both sides vanish wherever they were tried"
EITHER_SIGN = r"\pm 1"


def _informative(held: list[Trial], reading: Reading) -> list[Trial]:
    says_zero = "number" in (reading.left.kind, reading.right.kind)
    return [found for found in held if says_zero or not found.is_trivial]


def _is_accident(held: list[Trial], failed: list[Trial], reading: Reading) -> bool:
    """Whether it holds only where both sides vanish, or at one value of one symbol."""
    if not (held := _informative(held, reading)):
        return True
    return len(failed) >= 2 * len(held) + 1 and any(
        len({found.point[x] for found in held}) == 1 for x in held[0].point
    )


def _splits_by_parity(held: list[Trial], failed: list[Trial]) -> bool:
    def parities(trials: list[Trial], symbol: str) -> set[object]:
        return {found.point[symbol] % 2 for found in trials}

    return any(
        (parities(held, x), parities(failed, x)) in (({0}, {1}), ({1}, {0})) for x in held[0].point
    )


def equation(reading: Reading, evaluator: Evaluator, quick: bool) -> Outcome:
    """With `quick`, the first failure ends it."""
    if has_decimals(reading) and not reading.symbols:
        return rounded(reading, evaluator, is_exact=True)
    count = (POINTS - 3 * reading.has("integral")) * (1 + (reading.right.kind == "cases"))
    sampler = Sampler(reading, evaluator)
    trials, held, failed = Trials(reading, evaluator, sampler), list[Trial](), list[Trial]()
    for found in () if sampler.is_empty else trials(count):
        (failed if found.sign else held).append(found)
        if failed and quick:
            return Outcome("fails", "", found.witness)
    if isinstance(trials.obstacle, Divergent) and not held + failed:
        return _divergent(reading, evaluator, sampler)
    if held and not failed and not _informative(held, reading) and reading.symbols:
        return Outcome("silent", VANISH)
    if len(held) == 1 and not failed and "range" in reading.choices and trials.obstacle:
        return trials.nothing()
    if not failed:
        where = f"{len(held)} points" if len(held) > 1 else "the one point"
        return Outcome("agrees", f"the sides agree at {where} tried") if held else trials.nothing()
    has_parity = reading.has("parity") or any(c.kind == "parity" for c in reading.conditions)
    if has_parity and held and all(size(f.left + f.right) < CLOSE * size(f.left) for f in failed):
        return Outcome("fails", "the sides differ in sign", failed[0].witness, factor=EITHER_SIGN)
    if held and (wrong := _wrong_case(reading, trials, held, failed)):
        held, failed = [], wrong
    if not _is_accident(held, failed, reading):
        if (
            not reading.minds_parity
            and reading.right != ZERO
            and not reading.has("unknown")
            and _splits_by_parity(held, failed)
        ):
            return Outcome("fails", "it holds for one parity only", failed[0].witness)
        return Outcome("mixed", "it holds at some points only, so it may be meant for those")
    if not all(found.same_instances for found in failed):
        return Outcome("silent", "it rests on a property of a function that has no formula")
    if reading.symbols and len(failed) < 3:
        return Outcome("silent", "its sides have a value at too few of the points tried")
    if has_decimals(reading) and all(abs(f.left - f.right) < size(f.left) / 10 for f in failed):
        return Outcome("mixed", "its decimals may be rounded")
    ratios = [found.left / found.right for found in failed]
    factor = constant_factor(ratios) if reading.symbols else None
    if not factor and constraints.holds_in_a_limit(trials, failed[0]):
        return Outcome("mixed", "it holds in a limit, which its sentence may mean")
    if constraints.is_two_valued(trials):
        return Outcome("mixed", "it holds for 0 and 1, or for both signs, which its symbol may be")
    essential = set() if factor else constraints.essential(trials, failed[0])
    if len(essential) == 1 < len(reading.symbols) and not essential & constraints.fixed(reading):
        factor = rf"\text{{a function of }}{min(essential)}"
    simplest = min(failed, key=lambda found: found.complexity)
    is_close = not factor and constraints.holds_when_large(trials, failed[0])
    conclusive = constraints.is_unconstrained(trials, failed, essential)
    return Outcome(
        "fails", "the sides differ", simplest.witness, conclusive and not is_close, factor=factor
    )


def _wrong_case(
    reading: Reading, trials: Trials, held: list[Trial], failed: list[Trial]
) -> list[Trial]:
    """The failures in one of the right side's own cases, if that case never holds."""
    if reading.right.kind != "cases" or reading.right.text:
        return []

    def case(found: Trial) -> int:
        met = [trials.evaluator.holds(when, found.point) for when in reading.right.args[1::2]]
        return met.index(True)

    wrong = case(failed[0])
    return [] if wrong in map(case, held) else [found for found in failed if case(found) == wrong]


def _divergent(reading: Reading, evaluator: Evaluator, sampler: Sampler) -> Outcome:
    for point in sampler.points(1):
        sides: list[arb | str] = []
        for side in (reading.left, reading.right):
            try:
                sides.append(evaluator.value(side, point))
            except Undefined as error:
                sides.append("infinite" if isinstance(error, Divergent) else "")
        if "" not in map(str, sides) and any(isinstance(side, arb) for side in sides):
            reason = "the terms of an infinite sum do not depend on its index"
            return Outcome(
                "fails", reason, Witness.at(point, sides[0], sides[1], False), conclusive=True
            )
    return Outcome("silent", "it has an infinite sum")
