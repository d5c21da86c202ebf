"""An inequality in the extreme case from which it was made.

Take "if m >= 8 log(2/delta), then 2 exp(-m/8) <= delta". Where the sides, or their logarithms, are
in a constant ratio all along the edge of the condition, it was solved from the inequality. A
failure there is a slip in a constant, and no other condition is to be looked for. Likewise where
the bound on a sum is a constant multiple of the infinite sum.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor

from flint import arb

from checks.formulas.tree import INFINITY, Node
from checks.source.meaning import symbols
from checks.tools.scan.evaluation import Point
from checks.tools.scan.points import Sampler
from checks.tools.scan.trials import Trial, Trials, trial
from checks.tools.scan.values import Undefined

_FEWEST_PARTS = 6  # a shorter condition, such as a <= b, was made for nothing in particular
_POINTS = 5
_HUGE = Fraction(10**9)


def _edges(trials: Trials) -> Iterator[tuple[str, Node, bool]]:
    """The symbol that a condition bounds, the bound, and whether it is a lower one."""
    reading, names = trials.reading, set(trials.sampler.names)
    for condition in reading.conditions[: reading.in_scope]:
        is_own = condition in reading.conditions[: reading.binding]
        if condition.kind != "relation" or symbols(condition) != names or len(names) < 2:
            continue
        for way in (1, -1):
            subject, bound = condition.args[::way]
            if (
                subject.kind == "symbol"
                and subject.text not in symbols(bound) | reading.notes.dependent
                and len(bound.walk()) >= _FEWEST_PARTS
                and (is_own or subject.text in reading.ranged - reading.confined - reading.tied)
            ):
                yield subject.text, bound, (condition.text in (">", r"\ge")) == (way == 1)


def _is_constant(values: list[arb]) -> bool:
    return all(abs(value / values[0] - 1) < 1e-6 for value in values)


def _inside(trials: Trials, point: Point, symbol: str, is_lower: bool) -> Point:
    """The nearest simple value that meets the condition."""
    steps = 1 if trials.sampler.is_whole(symbol) else 8 * ceil(8 / (abs(point[symbol]) or 1))
    count = floor(point[symbol] * steps) + 1 if is_lower else ceil(point[symbol] * steps) - 1
    return {**point, symbol: Fraction(count, steps)}


def failure_at_an_edge(trials: Trials, wrong: int) -> Trial | None:
    reading, evaluator = trials.reading, trials.evaluator
    for symbol, bound, is_lower in _edges(trials):
        edge, inside = list[Trial](), list[Trial]()
        for point in trials.sampler.points(4 * _POINTS):
            with suppress(Undefined, OverflowError):
                point = {**point, symbol: Fraction(float(evaluator.value(bound, point)))}
                if trials.sampler.admits(near := _inside(trials, point, symbol, is_lower)):
                    edge.append(trial(reading, evaluator, point))
                    inside.append(trial(reading, evaluator, near))
        ratios = [found.left / found.right for found in edge]
        if len({str(found.point) for found in edge}) < _POINTS or abs(ratios[0] - 1) < 1e-3:
            continue
        if _is_constant(ratios) or _is_constant([f.left.log() / f.right.log() for f in edge]):
            failed = [found for found in inside if found.sign == wrong]
            if failed and all(found.sign == wrong for found in edge):
                return min(failed, key=lambda found: found.complexity)
    return None


def _endless(tree: Node, end: Node) -> Node:
    args = [_endless(part, end) for part in tree.args]
    if tree.kind in ("sum", "integral") and symbols(args[2]) == {end.text}:
        args[2] = INFINITY
    return tree._replace(args=tuple(args))


def fails_without_end(trials: Trials, wrong: int) -> bool:
    """Whether it fails in one ratio, once the upper end of a sum or an integral is infinite."""
    reading = trials.reading
    for symbol in {*reading.symbols} - reading.confined - reading.tied - reading.notes.dependent:
        left, right = (_endless(x, Node("symbol", symbol)) for x in (reading.left, reading.right))
        own = [x for x in trials.sampler.conditions if symbol in symbols(x)]
        if symbol in symbols(left) | symbols(right) or not all(
            symbols(x) == {symbol} and trials.evaluator.holds(x, {symbol: _HUGE}) for x in own
        ):
            continue
        others = [x for x in reading.conditions if symbol not in symbols(x)]
        endless = replace(reading, left=left, right=right, conditions=others)
        found = list(Trials(endless, trials.evaluator, Sampler(endless, trials.evaluator))(4))
        if len(found) >= (3 if endless.symbols else 1) and all(f.sign == wrong for f in found):
            return _is_constant([f.left / f.right for f in found])
    return False
