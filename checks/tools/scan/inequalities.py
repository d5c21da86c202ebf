"""Inequalities, tried at points over a wide range."""

from contextlib import suppress
from fractions import Fraction

from checks.source.meaning import symbols
from checks.source.reading import Reading
from checks.tools.scan.evaluation import Evaluator
from checks.tools.scan.outcome import Outcome
from checks.tools.scan.points import Sampler
from checks.tools.scan.thresholds import fails_without_end, failure_at_an_edge
from checks.tools.scan.trials import Trial, Trials, is_self_contained, trial
from checks.tools.scan.values import Undefined

EVERYWHERE = "it fails at every point tried"


def _holds_if_negative(trials: Trials, failed: Trial, wrong: int) -> bool:
    bounded = set().union(*map(symbols, trials.sampler.conditions))
    for symbol in failed.point.keys() & set("stuvwxyz") - bounded:
        with suppress(Undefined):
            points = ({**failed.point, symbol: Fraction(-x, 8)} for x in (1, 5, 13, 83))
            if all(trial(trials.reading, trials.evaluator, p).sign != wrong for p in points):
                return True
    return False


def inequality(reading: Reading, evaluator: Evaluator, sign: str, quick: bool) -> Outcome:
    """A symbol whose range the link does not state may be confined by its context. So the
    inequality must fail however those are set, for some value of the others."""
    wrong = 1 if sign in ("<", r"\le") else -1
    sampler = Sampler(reading, evaluator, wide=True)
    trials, found = Trials(reading, evaluator, sampler), []
    for result in () if sampler.is_empty else trials(20 if reading.has("integral", "sum") else 40):
        found.append(result)
        if quick and result.sign == wrong:
            return Outcome("fails", "", result.witness)
    if found and not reading.has("unknown") and (edge := failure_at_an_edge(trials, wrong)):
        reason = "it fails just inside its stated condition"
        return Outcome("fails", reason, edge.witness, True, repairable=False, is_stated=True)
    if not (failed := [result for result in found if result.sign == wrong]):
        if found and sign in "<>" and not any(result.sign for result in found):
            return Outcome("mixed", "its sides are equal wherever they were tried")
        where = f"the {len(found)} points" if len(found) > 1 else "the one point"
        return Outcome("agrees", f"it holds at {where} tried") if found else trials.nothing()
    if reading.has("unknown") and not all(result.same_instances for result in failed):
        return Outcome("silent", "it rests on a property of a function that has no formula")
    simplest = min(failed, key=lambda result: result.complexity)
    loose = (
        reading.tied
        | reading.confined
        | reading.notes.dependent
        | {limit.args[0].text for limit in reading.limits}
    )
    unranged = [x for x in sampler.names if x not in reading.ranged or x in loose]
    # Sides that cannot be told apart say nothing, nor do negative ones where a bound is positive.
    is_positive = all(result.left > 0 and result.right > 0 for result in failed)
    held = [
        f for f in found if f.sign == -wrong and not (is_positive and f.left < 0 and f.right < 0)
    ]
    if not held and _holds_if_negative(trials, simplest, wrong):
        return Outcome("mixed", "it holds for negative values, which its context may ensure")
    if not held and (
        len(failed) > max(5 - 3 * trials.is_costly, len(found) / 3) or not reading.symbols
    ):
        is_alone = len(sampler.names) == 1 and not (
            reading.tied | reading.notes.dependent | reading.notes.opaque
        ) & {*sampler.names}
        conclusive = (is_self_contained(reading) and len(sampler.names) <= 3) or (
            is_alone and not reading.has("unknown")
        )
        return Outcome(
            "fails",
            EVERYWHERE,
            simplest.witness,
            conclusive,
            not reading.has("unknown"),
        )
    if not reading.has("unknown") and fails_without_end(trials, wrong):
        return Outcome("fails", "it fails over a long enough range", simplest.witness, True)
    settings = {
        tuple((x, result.point[x]) for x in unranged) for result in found if result.sign != wrong
    }
    if (
        len(unranged) < len(sampler.names)
        and len(failed) > 1
        and not reading.unknowns_of(reading.left)
        and all(any(f.sign == wrong for f in trials(16, dict(s))) for s in sorted(settings)[:16])
    ):
        reason = "it fails within its stated range"
        return Outcome("fails", reason, simplest.witness, conclusive=True, repairable=False)
    return Outcome("mixed", "it holds only for some values, which its context may ensure")
