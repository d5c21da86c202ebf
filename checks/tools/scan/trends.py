"""How a ratio behaves as one symbol goes to a limit, judged from a ladder of points."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Literal

from flint import arb

from checks.tools.scan.analysis import extrapolated
from checks.tools.scan.evaluation import Point
from checks.tools.scan.values import Undefined, size


@dataclass(frozen=True)
class Ladder:
    powers: Sequence[int]  # of 2
    bits: int
    least_slope: float  # of a power law; a logarithm's slope is less, or keeps falling


# The first is far enough out for lower-order terms to be gone. Sums and integrals stop short.
STEEP = Ladder((24, 48, 72, 96), 1000, 0.03)
MIDDLE = Ladder((5, 7, 9, 11), 192, 0.2)
GENTLE = Ladder((3, 4, 5, 6), 192, 0.35)


@dataclass(frozen=True)
class Direction:
    symbol: str
    target: Fraction | None  # None is infinity
    side: int = 1

    def __str__(self) -> str:
        return rf"{self.symbol} \to " + (r"\infty" if self.target is None else str(self.target))

    def points(self, base: Point, powers: Sequence[int]) -> Iterator[Point]:
        start = base[self.symbol]
        for power in powers:
            if self.target is None:  # keeps its parity, or its being a fraction
                yield {**base, self.symbol: 2**power + start % 2}
            else:
                yield {**base, self.symbol: self.target + Fraction(self.side, 2**power)}


@dataclass(frozen=True)
class Trend:
    kind: Literal["grows", "vanishes", "settles", "constant", "unclear"]
    limit: arb | None = None
    slope: float = 0.0


def trend(ratios: list[arb], ladder: Ladder) -> Trend:
    if not all(ratio.is_finite() for ratio in ratios):
        return Trend("unclear")
    if ratios[-1].contains(0):
        return Trend("vanishes" if size(ratios[-1]) < 1e-9 else "unclear")
    if not all(ratio.rad() < 1e-4 * abs(ratio) for ratio in ratios):
        return Trend("unclear")
    if all(abs(ratio / ratios[0] - 1) < 1e-9 for ratio in ratios):
        return Trend("constant", ratios[-1])
    width = math.log(2) * (ladder.powers[1] - ladder.powers[0])
    *_, before, last = (float(abs(b / a).log()) / width for a, b in pairwise(ratios))
    is_straight = abs(last) > ladder.least_slope / 2 and abs(last - before) < 0.04 * abs(last)
    if is_straight or (abs(last) > ladder.least_slope and before and last / before > 0.85):
        return Trend("grows" if last > 0 else "vanishes", slope=last)
    try:
        limit = extrapolated(ratios)
    except Undefined:
        return Trend("unclear")
    is_near = limit.rad() < 0.2 * abs(limit) and abs(last) < ladder.least_slope
    return Trend("settles", limit) if is_near else Trend("unclear")
