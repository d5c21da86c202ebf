"""Infinite sums, limits and maxima.

Each result is a ball, widened by an estimate of the method's own error. That part is an estimate
and not a bound, so a refutation that rests on it must clear it by a wide margin.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from flint import arb, ctx

from checks.tools.scan import quadrature
from checks.tools.scan.values import Undefined, Value, finite, size, widened

_HALVINGS, _BEFORE_THE_TAIL = 40, 64
_CHECKPOINTS = (16, 32, 64, 128, 256, 512, 1024)  # even, so that an alternating sum is smooth


def extrapolated(values: Sequence[arb]) -> arb:
    """The limit of a sequence whose gaps shrink geometrically, by Aitken's rule, repeated."""
    gaps = [after - before for before, after in pairwise(values)]
    if gaps[-1].contains(0) or size(gaps[-1]) < 1e-30 * size(values[-1]):
        return widened(values[-1], 2 * size(gaps[-1]))
    if not all(abs(after) < 0.87 * abs(before) for before, after in pairwise(gaps[-3:])):
        raise Undefined("a limit does not settle")
    best, error = values[-1], 7 * size(gaps[-1])
    while len(values) > 3:
        triples = zip(values, values[1:], values[2:], strict=False)
        values = [c - (c - b) * (c - b) / (c - 2 * b + a) for a, b, c in triples]
        spread = 2 * size(values[-1] - values[-2])
        if not spread < error:
            break
        best, error = values[-1], spread
    return widened(best, error)


def tail(term: Callable[[arb], arb], first: int, known: Sequence[arb]) -> arb:
    """What follows these terms, by Euler and Maclaurin, if they decay smoothly and slowly."""
    if not all(isinstance(value, arb) for value in known):
        raise Undefined("a sum does not settle")
    places = [first + j for j, value in enumerate(known) if not value.is_zero()][-4:]
    step = places[-1] - places[-2] if len(places) == 4 else 0
    if step not in (1, 2) or places[-1] - places[0] != 3 * step:
        raise Undefined("a sum does not settle")
    a, b, c, d = (known[place - first] for place in places)
    start = arb(places[-1]) + step / 2
    middle, following = term(start), term(start + step / 2)
    if not (0.8 < d / c < 1 and abs(2 * middle / (d + following) - 1) < 0.01):
        raise Undefined("a sum does not settle")
    area = start * quadrature.integral(lambda x: term(start * x), arb(1), arb.pos_inf(), [])
    return widened(area / step + (following - d) / 24, size(d - 3 * c + 3 * b - a) / 100)


def infinite_sum(terms: Iterator[Value], rest: Callable[[list[arb]], arb] | None = None) -> Value:
    """`rest` may know what follows the first terms."""
    known: list[arb] = []
    total, earlier, before, block, partial = arb(0), arb(0), arb(0), arb(0), []
    negligible = arb(2) ** (-ctx.prec * 3 // 4)
    for count, term in enumerate(terms, 1):
        total, block = total + finite(term), block + size(term)
        known += [term] * (count <= _BEFORE_THE_TAIL)
        if rest and count == _BEFORE_THE_TAIL:
            with suppress(Undefined):
                return total + finite(rest(known))
        if count in _CHECKPOINTS:
            partial.append(total)
            if count == _CHECKPOINTS[-1]:
                break
        if count % 16 == 0:
            if count > (256 if size(total).is_zero() else 16) and block <= negligible * size(total):
                return widened(total, 16 * block)
            is_growing = count >= 48 and block > 30 * before > 0
            change = size(total - earlier) if block < 0.999 * before else block  # signs may cancel
            if is_growing or (
                count >= 128 and count in _CHECKPOINTS and change > 0.1 * size(total)
            ):
                raise Undefined("a sum does not settle")
            earlier, before, block = total, block, arb(0)
    if not all(isinstance(value, arb) for value in partial):
        raise Undefined("a sum does not settle")
    return extrapolated(partial)


def _places(low: arb, high: arb) -> list[float]:
    """A grid that is dense near each finite end."""
    spread = [2.0 ** (j / 2) for j in range(-40, 41)]
    a, b = float(low), float(high)
    if low.is_finite() and high.is_finite():
        return [a, *(a + (b - a) * x / (1 + x) for x in spread), b]
    if low.is_finite() or high.is_finite():
        return sorted(a + x if low.is_finite() else b - x for x in [0, *spread])
    return sorted([0, *spread, *(-x for x in spread)])


def largest(function: Callable[[arb], arb], low: arb, high: arb, counts: bool) -> arb:
    """The best point of a grid, refined by halving. `counts` confines it to whole numbers."""
    values: dict[float, arb] = {}

    def visit(places: Iterable[float]) -> tuple[float, float, float]:
        for x in {float(round(x)) if counts else x for x in places} - values.keys():
            with suppress(Undefined):
                values[x] = finite(function(arb(x)))
        if len(grid := sorted(values)) < 2:
            raise Undefined("a maximum cannot be found")
        best = max(range(len(grid)), key=lambda j: values[grid[j]].mid())
        return grid[max(best - 1, 0)], grid[best], grid[min(best + 1, len(grid) - 1)]

    before, best, after = visit(grid := _places(low, high))
    is_end = best in (before, after)
    if is_end and not any(end.is_finite() and float(end) == best for end in (low, high)):
        # It is approached but not reached.
        ordered = [values[x] for x in grid if x in values][:: 1 if best == after else -1]
        return extrapolated(ordered[-13::4])
    for _ in range(_HALVINGS):
        before, best, after = visit([(before + best) / 2, (best + after) / 2])
    error = max(abs(values[x] - values[best]).mid() for x in (before, after))
    return widened(values[best], arb(0) if counts else error + 1e-13 * size(values[best]))
