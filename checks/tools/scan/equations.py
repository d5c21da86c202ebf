"""Equations and rounded numbers, tried at points."""

from fractions import Fraction

from flint import arb

from checks.formulas.tree import Node
from checks.source.readings import Reading
from checks.tools.scan.compiling import ball
from checks.tools.scan.evaluation import Evaluator
from checks.tools.scan.outcome import Outcome, Witness, shown
from checks.tools.scan.points import Sampler
from checks.tools.scan.trials import CLOSE, Trial, Trials, constant_factor, is_self_contained, trial
from checks.tools.scan.values import Divergent, Undefined, size

POINTS = 8
EITHER_SIGN = r"\pm 1"
_ANALYTIC = {"gamma", "factorial", "factorial2", "binomial", "hypergeometric", "rising", "beta"}


def _is_analytic(reading: Reading) -> bool:
    parts = (part for side in (reading.left, reading.right) for part in reading.parts(side))
    return reading.has("sum", "prod", "integral", "limit") or any(
        p.text in _ANALYTIC for p in parts
    )


def _decimal(side: Node) -> Fraction | None:
    """One unit in the last place, if the side is a decimal."""
    side = side.args[0] if side.kind == "neg" else side
    if side.kind == "number" and "." in side.text:
        return Fraction(1, 10 ** len(side.text.partition(".")[2]))
    return None


def _has_decimals(reading: Reading) -> bool:
    return any(_decimal(part) for side in (reading.left, reading.right) for part in side.walk())


def rounded(reading: Reading, evaluator: Evaluator, is_exact: bool) -> Outcome:
    """A decimal may be rounded or cut off. After "about" it may also be a few per cent off."""
    if reading.symbols:
        return Outcome("silent", "it does not say how close its sides must be")
    try:
        found = trial(reading, evaluator, {})
    except Undefined as error:
        return Outcome("silent", str(error))
    gap, scale = abs(found.left - found.right), size(found.left).max(size(found.right))
    units = [unit for side in (reading.left, reading.right) if (unit := _decimal(side))]
    if gap <= (ball(max(units)) if units else scale / 20):
        return Outcome(
            "agrees", f"the sides are {shown(found.left, 6)} and {shown(found.right, 6)}"
        )
    allowed = ball(max(units)) * 1.5 + (0 if is_exact else scale / 20) if units else scale / 2
    if (
        not gap > allowed
        or "number" == reading.left.kind == reading.right.kind
        or found.left * found.right == 0
    ):
        return Outcome("mixed", "it does not say how close its sides must be")
    return Outcome("fails", "the number is not the rounded value", found.witness, conclusive=True)


def _informative(held: list[Trial], reading: Reading) -> list[Trial]:
    says_zero = "number" in (reading.left.kind, reading.right.kind)
    return [found for found in held if says_zero or not found.is_trivial]


def _is_accident(held: list[Trial], failed: list[Trial], reading: Reading) -> bool:
    """Whether it holds only where both sides vanish, or at one value of one symbol."""
    if not (held := _informative(held, reading)):
        return True
    return len(failed) >= 3 * len(held) and any(
        len({found.point[x] for found in held}) == 1 for x in held[0].point
    )


def equation(reading: Reading, evaluator: Evaluator, quick: bool) -> Outcome:
    """With `quick`, the first failure ends it."""
    if _has_decimals(reading) and not reading.symbols:
        return rounded(reading, evaluator, is_exact=True)
    sampler = Sampler(reading, evaluator)
    trials, held, failed = Trials(reading, evaluator, sampler), list[Trial](), list[Trial]()
    for found in () if sampler.is_empty else trials(POINTS - 3 * reading.has("integral")):
        (failed if found.sign else held).append(found)
        if failed and quick:
            return Outcome("fails", "", found.witness)
    if isinstance(trials.obstacle, Divergent) and not held + failed:
        return _divergent(reading, evaluator, sampler)
    if held and not failed and not _informative(held, reading) and reading.symbols:
        return Outcome("silent", "both sides vanish wherever they were tried")
    if not failed:
        count = f"{len(held)} points" if len(held) > 1 else "the one point"
        return Outcome("agrees", f"the sides agree at {count} tried") if held else trials.nothing()
    has_parity = reading.has("parity") or any(c.kind == "parity" for c in reading.conditions)
    if has_parity and held and all(size(f.left + f.right) < CLOSE * size(f.left) for f in failed):
        return Outcome("fails", "the sides differ in sign", failed[0].witness, factor=EITHER_SIGN)
    if not _is_accident(held, failed, reading):
        return Outcome("mixed", "it holds at some points only, so it may be meant for those")
    if not all(found.same_instances for found in failed):
        return Outcome("silent", "it rests on a property of a function that has no formula")
    if reading.symbols and len(failed) < 3:
        return Outcome("mixed", "its sides have a value at too few of the points tried")
    if _has_decimals(reading) and all(abs(f.left - f.right) < size(f.left) / 10 for f in failed):
        return Outcome("mixed", "its decimals may be rounded")
    ratios = [found.left / found.right for found in failed]
    factor = constant_factor(ratios) if reading.symbols else None
    if not factor and not reading.has("integral", "unknown"):
        factor = _factor_in_one_symbol(reading, trials, failed[0])
    crosses = len({found.sign for found in failed}) > 1  # then it may be an equation with a root
    is_plain = not _is_analytic(reading) and (crosses or not reading.notes.used)
    conclusive = is_self_contained(reading) and (not is_plain or not reading.symbols)
    return Outcome("fails", "the sides differ", failed[0].witness, conclusive, factor=factor)


def _factor_in_one_symbol(reading: Reading, trials: Trials, first: Trial) -> str | None:
    """Whether all but one of its symbols cancel from the ratio of the sides."""
    loose = reading.tied | reading.notes.dependent | reading.notes.opaque
    for symbol in (x for x in first.point if x not in loose and len(first.point) > 1):
        others = list(trials(4, {symbol: first.point[symbol]}))
        gaps = (f.left / f.right / (first.left / first.right) - 1 for f in others)
        if len(others) > 2 and all(abs(gap) < 1e-9 for gap in gaps):
            return rf"\text{{a function of }}{symbol}"
    return None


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
