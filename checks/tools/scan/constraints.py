"""Whether an equation that is false of most values could be true of those that the paper means."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from checks.formulas.tree import INFINITY, ZERO
from checks.source.conventions import SMALL
from checks.source.reading import Reading
from checks.tools.scan.compiling import BINDERS
from checks.tools.scan.evaluation import Point
from checks.tools.scan.trials import Trial, Trials, trial
from checks.tools.scan.values import Undefined

_LONG = 24  # parts. A shorter step may be a substitution that the prose explains
_SHORT = 10  # as in ab = -ba, which says what kind of thing a and b are
_LADDER = [Fraction(x) for x in ("1/64", "3/8", "9/8", "13/4", "41/4", "401/4")]
_SINGLED_OUT = [Fraction(x) for x in ("0", "1", "-1", "1/2", "2")]
_ANALYTIC = {"gamma", "factorial", "factorial2", "binomial", "hypergeometric", "rising", "beta"}


def fixed(reading: Reading) -> set[str]:
    """The symbols that may have one particular value."""
    return reading.pinned | reading.notes.dependent | reading.notes.opaque


def _at(trials: Trials, points: Iterator[Point]) -> Iterator[Trial]:
    for point in points:
        with suppress(Undefined):
            yield trial(trials.reading, trials.evaluator, point)


def essential(trials: Trials, first: Trial) -> set[str]:
    """The symbols on which the ratio of the sides depends, as far as moving each one shows."""

    def matters(symbol: str) -> bool:
        others = [x for x in trials.sampler.pools[symbol] if x != first.point[symbol]][:4]
        ratio, same = first.left / first.right, 0
        for found in _at(trials, ({**first.point, symbol: x} for x in others)):
            if not found.is_trivial:
                if not abs(found.left / found.right / ratio - 1) < 1e-7:
                    return True
                if (same := same + 1) == 2:
                    return False
        return True

    left, right = map(trials.reading.symbols_of, (trials.reading.left, trials.reading.right))
    if left != right or len(left) == 1 or trials.is_costly:
        return left | right
    return set(filter(matters, sorted(left)))


def _is_analytic(reading: Reading) -> bool:
    parts = (part for side in (reading.left, reading.right) for part in reading.parts(side))
    return reading.has("sum", "prod", "integral", "limit", "extreme") or any(
        p.text in _ANALYTIC for p in parts
    )


def is_unconstrained(trials: Trials, failed: list[Trial], names: set[str]) -> bool:
    """`names` are the essential symbols. Only a constraint on those can make it true."""
    reading = trials.reading
    left, right = map(reading.symbols_of, (reading.left, reading.right))
    loose = fixed(reading) | (reading.tied if len(names) > 1 else set())
    if left != right or names & loose or (reading.has("unknown") and (names or not left)):
        return False
    is_analytic = _is_analytic(reading)
    length = len(reading.parts(reading.left) + reading.parts(reading.right))
    is_long = length >= _LONG
    if left and length < _SHORT and not (is_analytic or reading.notes.used):
        return False
    if (
        not names
        or (is_analytic and reading.is_step)
        or (reading.is_general and (is_analytic or is_long))
    ):
        return True
    reals = (x for x in sorted(names) if not trials.sampler.is_whole(x))
    crosses = len({found.sign for found in failed}) > 1
    if (crosses and not is_analytic) or any(_crosses(trials, failed[0], x) for x in reals):
        return False
    if is_analytic or reading.notes.used:
        return True
    if not (reading.is_chained and is_long) or reading.is_related(names):
        return False
    return not any(_meets(trials, found, x, names) for x in sorted(names) for found in failed[:2])


def holds_in_a_limit(trials: Trials, first: Trial) -> bool:
    """Whether the ratio of the sides nears 1 in a limit that its sentence states or hints at."""
    reading, start = trials.reading, first.point
    far, close = (100, 0.05) if reading.has("sum", "prod", "integral", "rule") else (10**12, 1e-3)
    scales = {INFINITY: Fraction(far), ZERO: Fraction(1, far)}
    stated = {x.args[0].text: scales.get(x.args[1], 1) for x in reading.limits}
    moves: list[Mapping[str, Fraction | int]] = [stated] if reading.stated_limit else []
    if reading.is_near_a_limit:
        large = [x for x in start if trials.sampler.is_whole(x) or len(start) == 1]
        small = [x for x in start if x in SMALL | {r"\theta"} or len(start) == 1]
        moves += [stated, dict.fromkeys(large, far), *({x: far} for x in large)]
        moves += [{x: scales[ZERO]} for x in small]
    points = ({x: value * move.get(x, 1) for x, value in start.items()} for move in moves)
    return any(abs(found.left / found.right - 1) < close for found in _at(trials, points))


def holds_when_large(trials: Trials, first: Trial) -> bool:
    """Whether it is an approximation for a large count, which some write with an equals sign."""
    far = 100 if trials.reading.has("sum", "prod", "integral", "rule") else 10**12
    counts = (x for x in first.point if trials.sampler.is_whole(x) and not trials.is_costly)
    found = _at(trials, ({**first.point, x: first.point[x] * far} for x in counts))
    return any(abs(result.left / result.right - 1) < max(5 / far, 1e-3) for result in found)


def is_two_valued(trials: Trials) -> bool:
    """Whether it is a polynomial identity that says its one symbol is an indicator or a sign."""
    reading = trials.reading
    if len(reading.symbols) != 1 or reading.notes.used or reading.has("function", "div", *BINDERS):
        return False
    points = ({reading.symbols[0]: Fraction(x)} for x in (1, 0, -1))
    signs = [found.sign for found in _at(trials, points)]
    return signs[:1] == [0] and 0 in signs[1:]


def _crosses(trials: Trials, first: Trial, symbol: str) -> bool:
    """Whether the sides cross as one symbol moves, so that it may be the root."""
    points = filter(trials.sampler.admits, ({**first.point, symbol: x} for x in _LADDER))
    return any(found.sign and found.sign != first.sign for found in _at(trials, points))


def _meets(trials: Trials, first: Trial, symbol: str, names: set[str]) -> bool:
    """Whether it holds once the symbol is a simple number, or simply related to another."""
    values = list(_SINGLED_OUT)
    for y in (first.point[other] for other in names - {symbol}):
        values += [y, -y, 1 - y, y + 1, y - 1, 2 * y, y / 2, y * y]
        values += [1 / y, y / (y - 1)] if y not in (0, 1) else []
    found = _at(trials, ({**first.point, symbol: value} for value in values))
    return any(result.sign == 0 and not result.is_trivial for result in found)
