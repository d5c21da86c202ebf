"""Both sides of a reading, compared at one point after another."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, ctx

from checks.source.reading import Reading
from checks.tools.scan.compiling import ball
from checks.tools.scan.evaluation import Evaluator, Point
from checks.tools.scan.outcome import Outcome, Witness
from checks.tools.scan.points import Sampler
from checks.tools.scan.values import Endless, Undefined, size

MARGIN = 30  # times an estimated error
_FEWEST = 3  # points, however costly
_SPARED = 0.85  # of the work that is left, for other readings
_PRECISIONS = (192, 1024)
CLOSE = 1e-5  # agreement to fewer digits than this is not support
_IRRATIONALS = {"": 0.0, r"\pi": 1.0, r"/\pi": -1.0, r"\sqrt{\pi}": 0.5, r"/\sqrt{\pi}": -0.5}


@dataclass(frozen=True)
class Trial:
    point: Point
    left: arb
    right: arb
    sign: int | None  # of left - right; None if it cannot be told
    estimated: bool
    same_instances: bool

    @property
    def witness(self) -> Witness:
        return Witness.at(self.point, self.left, self.right, self.estimated)

    @property
    def complexity(self) -> int:
        return sum(abs(x.numerator) + x.denominator for x in self.point.values())

    @property
    def is_trivial(self) -> bool:
        return self.left.contains(0) and self.right.contains(0)


def trial(reading: Reading, evaluator: Evaluator, point: Point) -> Trial:
    for bits in _PRECISIONS:
        sides, touched, evaluator.estimated = [], [], False
        with ctx.workprec(bits):
            for side in (reading.left, reading.right):
                sides.append(evaluator.side(side, point))
                touched.append(evaluator.touched)
            gap, scale = sides[0] - sides[1], size(sides[0]) + size(sides[1])
        sign = None
        if abs(gap.mid()) > (MARGIN if evaluator.estimated else 1) * gap.rad():
            sign = 1 if gap > 0 else -1
        elif gap.rad() <= (1e-2 if reading.has("limit") else CLOSE) * scale or size(gap) < 1e-15:
            sign = 0 if abs(gap.mid()) <= 3 * gap.rad() else None
        if sign is not None or evaluator.estimated:
            break
    # A sum that telescopes needs more terms of a sequence than its value does.
    is_same = touched[0] == touched[1] or (
        reading.has("sum") and all(touched) and (touched[0] < touched[1] or touched[0] > touched[1])
    )
    return Trial(point, sides[0], sides[1], sign, evaluator.estimated, is_same)


class Trials:
    """Skips the points at which a side has no value, and remembers why."""

    def __init__(self, reading: Reading, evaluator: Evaluator, sampler: Sampler) -> None:
        self.reading, self.evaluator, self.sampler = reading, evaluator, sampler
        self.obstacle: Undefined | None = None
        self.unsure = 0
        self._funds = evaluator.budget.left

    @property
    def is_costly(self) -> bool:
        """Whether the points so far have taken a good share of the link's work."""
        return self.evaluator.budget.left < self._funds * _SPARED

    def __call__(self, count: int, fixed: Point | None = None) -> Iterator[Trial]:
        found = missed = 0
        for point in self.sampler.points(4 * count, fixed):
            try:
                result = trial(self.reading, self.evaluator, point)
                self.unsure += result.sign is None
            except Undefined as error:
                self.obstacle, result = error, None
            if result and result.sign is not None:
                yield result
                found += not result.is_trivial or "number" in (
                    self.reading.left.kind,
                    self.reading.right.kind,
                )
            else:
                missed += 1
            patience = 2 if isinstance(self.obstacle, Endless) else max(count, 16)
            patience = min(patience, _FEWEST) if self.is_costly else patience
            if (
                found == count
                or (found >= _FEWEST and self.is_costly)
                or (missed >= patience and not found)
            ):
                return

    def nothing(self) -> Outcome:
        if self.unsure:
            return Outcome("mixed", "its sides cannot be computed accurately enough")
        return Outcome("silent", str(self.obstacle or "no point meets its conditions"))


def is_self_contained(reading: Reading) -> bool:
    """Both sides are about the same symbols, and the paper is not known to connect them."""
    left, right = (reading.symbols_of(side) for side in (reading.left, reading.right))
    loose = reading.tied | reading.notes.dependent | reading.notes.opaque
    return left == right and not left & loose and not reading.has("unknown")


def constant_factor(ratios: list[arb]) -> str | None:
    """The simple number that all of these are, as LaTeX."""
    if not all(r.is_finite() and r.rad() < 0.1 * abs(r) and r.overlaps(ratios[0]) for r in ratios):
        return None
    if ratios[0].rad() > 1e-6 * abs(ratios[0]):
        return next((x for x in ("-1", "2", "1/2") if ratios[0].overlaps(ball(Fraction(x)))), None)
    for suffix, power in _IRRATIONALS.items():
        for root, stretch in (("", arb(1)), (r"\sqrt{2}", arb(2).sqrt())):
            rest = ratios[0] / stretch / arb.pi() ** power
            if not 0.01 < abs(rest) < 100:
                continue
            guess = Fraction(float(rest)).limit_denominator(16)
            if guess and abs(rest - ball(guess)) < 1e-9 + 2 * rest.rad():
                lead = "" if guess == 1 and (root or suffix[:1] == "\\") else str(guess)
                return (f"({lead})" if "/" in lead and root + suffix else lead) + root + suffix
    return None
