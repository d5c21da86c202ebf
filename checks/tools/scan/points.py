"""Points that meet a reading's conditions. They are seeded, and simple enough to check by hand."""

import random
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from checks.formulas.tree import ZERO, Node, node
from checks.source.conventions import SMALL
from checks.source.meaning import is_bound, symbols
from checks.source.reading import Reading
from checks.tools.scan.evaluation import Evaluator, Point
from checks.tools.scan.values import Undefined

_TRIES, _ENOUGH = 60, 4


def _fractions(text: str) -> list[Fraction]:
    return [Fraction(word) for word in text.split()]


# 0, 1 and 2 are left out where possible: too much is true there by accident, or false by neglect.
_COUNTS = _fractions("3 4 5 6 7 8")
_REALS = _fractions("1/4 3/4 3/8 5/8 1/8 7/8 5/4 7/4 19/8")
_WIDE_COUNTS = _fractions(f"2 3 4 5 7 10 17 40 101 1000 1000001 {2**40}")
_WIDE_REALS = _fractions(
    f"1/1024 1/16 1/4 1/2 3/4 15/16 1023/1024 5/4 5/2 41/4 4001/4 1/{2**30} {2**32 + 1}/4"
)
_LARGER = _fractions("9 12 21 30 75 200")
_LAST_RESORT = _fractions("2 1 0 -1/4 -3/4 -5/4 -3 -4")


def _unspoken(reading: Reading, is_inequality: bool) -> Iterator[Node]:
    """A sum from j to l means j <= l, and whoever bounds (1 - x)^n means x < 1."""
    for part in (p for side in (reading.left, reading.right) for p in side.walk()):
        condition = None
        if part.kind in ("sum", "prod") and all(map(symbols, part.args[1:3])):
            condition = node("relation", *part.args[1:3], text=r"\le")
        elif is_inequality and part.kind == "pow" and part.args[1].has("symbol"):
            is_sum = part.args[0].kind == "add" and symbols(part.args[0])
            condition = node("relation", part.args[0], ZERO, text=">") if is_sum else None
        if condition and not is_bound(condition) and not condition.has("unknown", "rule"):
            yield condition


def _is_special(point: Point) -> bool:
    """Too much is true where two values are equal, or add up to 1."""
    pairs = combinations(point.values(), 2)
    return len(point) < 5 and any(x == y or x + y == 1 for x, y in pairs)


class Sampler:
    """A condition that leaves no point with those nearer to the link is taken to be about another
    use of the letter, and dropped. `is_empty` says that even the link's own leave none."""

    def __init__(self, reading: Reading, evaluator: Evaluator, wide: bool = False) -> None:
        self.reading, self.evaluator = reading, evaluator
        self.names, self.wide = reading.symbols, wide
        self.conditions: list[Node] = []
        self.joint: list[Node] = []
        self.is_empty, self.reals = False, set[str]()
        self.pools = {x: self._pool(x, wide) for x in self.names}
        for place, condition in enumerate([*reading.conditions, *_unspoken(reading, wide)]):
            about = symbols(condition)
            if len(about) == 1:
                kept = self._narrow(symbol := min(about), condition)
                if not kept and place < reading.in_scope and self.is_whole(symbol):
                    kept = self._as_real(symbol, condition)
            else:
                self.joint.append(condition)
                if not (kept := self._has_points(about)):
                    self.joint.pop()
                    reading.confined |= about
            self.conditions += [condition] if kept else []
            self.is_empty |= not kept and place < reading.binding
        reading.dropped = {*reading.conditions} - {*self.conditions}

    def is_whole(self, symbol: str) -> bool:
        return symbol in self.reading.notes.whole and symbol not in self.reals

    def _pool(self, symbol: str, wide: bool) -> list[Fraction]:
        if self.is_whole(symbol):
            return _WIDE_COUNTS if wide else _COUNTS
        pool = _WIDE_REALS if wide else _REALS
        return [x for x in pool if x < 1] if symbol.partition("_")[0] in SMALL else pool

    def _near_bounds(self, condition: Node) -> Iterator[Fraction]:
        for side in (side for side in condition.args if not symbols(side)):
            try:
                bound = Fraction(round(64 * float(self.evaluator.value(side, {}))), 64)
            except (Undefined, OverflowError):
                continue
            yield from (bound + sign * step for sign in (1, -1) for step in _COUNTS + _REALS[:4])
            yield from (bound * factor for factor in _REALS)

    def _narrow(self, symbol: str, condition: Node) -> bool:
        def meeting(pool: list[Fraction], conditions: list[Node]) -> list[Fraction]:
            holds = self.evaluator.holds
            return [x for x in pool if all(holds(c, {symbol: x}) for c in conditions)]

        pool = meeting(self.pools[symbol], [condition])
        if len(pool) < 2:
            own = [c for c in (*self.conditions, condition) if symbols(c) == {symbol}]
            more = dict.fromkeys([*self._near_bounds(condition), *_WIDE_REALS, *_LAST_RESORT])
            fitting = [x for x in more if (x.denominator == 1) == self.is_whole(symbol)]
            found = meeting(fitting, own)
            pool += ([x for x in found if x >= 0] or found)[:6]
        if pool:
            self.pools[symbol] = list(dict.fromkeys(pool))
        return bool(pool)

    def _as_real(self, symbol: str, condition: Node) -> bool:
        """A letter that usually counts does not, if it is said to lie between 0 and 1."""
        pool = [x for x in _REALS if x < 1 and self.evaluator.holds(condition, {symbol: x})]
        if pool:
            self.pools[symbol], self.reals = pool, self.reals | {symbol}
        return symbol in self.reals

    def _has_points(self, about: set[str]) -> bool:
        """Larger values are drawn on, if these leave too few."""
        if len(list(self.points(2 * _ENOUGH))) == 2 * _ENOUGH:
            return True
        before = dict(self.pools)
        for symbol in about:
            own = [c for c in self.conditions if symbols(c) == {symbol}]
            more = (x + (not self.is_whole(symbol)) * _REALS[0] for x in _LARGER)
            fitting = [x for x in more if all(self.evaluator.holds(c, {symbol: x}) for c in own)]
            is_small = symbol.partition("_")[0] in SMALL
            self.pools[symbol] = [*dict.fromkeys(self.pools[symbol] + fitting * (not is_small))]
        if not (found := any(True for _ in self.points(1))):
            self.pools = before
        return found

    def admits(self, point: Point) -> bool:
        """Whether it meets the conditions that are in scope."""
        near = self.reading.conditions[: self.reading.in_scope]
        return all(self.evaluator.holds(c, point) for c in self.conditions if c in near)

    def corners(self, base: Point, names: set[str]) -> Iterator[Point]:
        """Each of these symbols at one end of its values, and the others at the opposite end."""
        for symbol in sorted(names):
            for own, others in ((max, min), (min, max)):
                ends = {x: (own if x == symbol else others)(self.pools[x]) for x in names}
                if self.admits(corner := {**base, **ends}):
                    yield corner

    def points(self, count: int, fixed: Point | None = None) -> Iterator[Point]:
        """Each value of a symbol is used once before any is used again."""
        draw, seen = random.Random(0), set()
        decks: dict[str, list[Fraction]] = {x: [] for x in self.names}
        has_delta = any(
            p.text == "delta" for s in (self.reading.left, self.reading.right) for p in s.walk()
        )
        for attempt in range(_TRIES + 3 * count):
            point = {}
            for place, symbol in enumerate(self.names):
                if not decks[symbol]:
                    pool = self.pools[symbol]
                    turn = place % min(len(pool), 3)  # the first point has small, distinct values
                    decks[symbol] = [
                        *draw.sample(pool, len(pool)),
                        *([] if attempt else [pool[turn]]),
                    ]
                point[symbol] = decks[symbol].pop()
            if not (has_delta or self.wide or fixed) and _is_special(point) and attempt < 2 * count:
                continue
            if has_delta and attempt % 2 == 0:  # Kronecker's delta needs equal indices
                indices = [x for x in self.names if self.is_whole(x) and x != "d"]
                point |= {
                    x: point[indices[0]] for x in indices if point[indices[0]] in self.pools[x]
                }
            point |= fixed or {}
            if (key := tuple(point.values())) not in seen and all(
                self.evaluator.holds(condition, point) for condition in self.joint
            ):
                seen.add(key)
                yield point
                if len(seen) == count or not self.names:
                    return
