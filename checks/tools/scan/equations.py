"""Equations and rounded numbers, tried at points."""

from contextlib import suppress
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
_LONG = 24  # parts. A shorter step may be a substitution that the prose explains
_LADDER = [Fraction(x) for x in ("1/64", "3/8", "9/8", "13/4", "41/4", "401/4")]
_SINGLED_OUT = [Fraction(x) for x in ("0", "1", "-1", "1/2", "2")]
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
        return Outcome("silent", "both sides vanish wherever they were tried")
    if not failed:
        where = f"{len(held)} points" if len(held) > 1 else "the one point"
        return Outcome("agrees", f"the sides agree at {where} tried") if held else trials.nothing()
    has_parity = reading.has("parity") or any(c.kind == "parity" for c in reading.conditions)
    if has_parity and held and all(size(f.left + f.right) < CLOSE * size(f.left) for f in failed):
        return Outcome("fails", "the sides differ in sign", failed[0].witness, factor=EITHER_SIGN)
    if held and (wrong := _wrong_case(reading, trials, held, failed)):
        held, failed = [], wrong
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
    conclusive = is_self_contained(reading) and _is_no_condition(reading, trials, failed)
    return Outcome("fails", "the sides differ", failed[0].witness, conclusive, factor=factor)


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


def _is_no_condition(reading: Reading, trials: Trials, failed: list[Trial]) -> bool:
    """Whether it cannot be an equation that the context's values satisfy."""
    if not reading.symbols:
        return True
    crosses = len({found.sign for found in failed}) > 1
    reals = [x for x in reading.symbols if not trials.sampler.is_whole(x)]
    if _is_analytic(reading) or (reading.notes.used and not crosses):
        return reading.is_chained or not any(_has_root(trials, failed[0], x) for x in reals)
    if (
        crosses
        or not reading.is_chained
        or len(reading.parts(reading.left) + reading.parts(reading.right)) < _LONG
    ):
        return False
    return not any(
        _has_root(trials, found, x, True) for x in reading.symbols for found in failed[:2]
    )


def _has_root(trials: Trials, first: Trial, symbol: str, anywhere: bool = False) -> bool:
    """Whether the sides cross as one symbol moves. With `anywhere`, it is enough that they meet,
    and it also takes the other symbols' values and those that a context would single out."""
    values = [*_LADDER, *([*_SINGLED_OUT, *first.point.values()] if anywhere else [])]
    for point in ({**first.point, symbol: value} for value in values):
        with suppress(Undefined):
            if anywhere or trials.sampler.admits(point):
                sign = trial(trials.reading, trials.evaluator, point).sign
                if sign != first.sign and (sign or anywhere):
                    return True
    return False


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
