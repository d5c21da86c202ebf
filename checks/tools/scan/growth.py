"""Whether an expansion or an order of growth holds along one path to a limit."""

from dataclasses import dataclass, replace

from flint import arb, ctx

from checks.formulas.tree import INFINITY, ONE, ZERO, Node, node
from checks.source.meaning import symbols
from checks.source.reading import Reading
from checks.tools.scan.evaluation import Evaluator, Point
from checks.tools.scan.orders import factors, unspecified_constants, whole_order, without_orders
from checks.tools.scan.outcome import Witness
from checks.tools.scan.points import Sampler
from checks.tools.scan.trends import GENTLE, MIDDLE, STEEP, Direction, Ladder, Trend, trend
from checks.tools.scan.values import Undefined

NO_VALUE = Trend("unclear")
COSTLY = ("integral", "limit", "extreme")
_AS_SIGN = {
    "Theta": r"\asymp",
    "Omega": r"\gtrsim",
    "O": r"\lesssim",
    "soft": r"\lesssim",
    "o": "o",
}
# The trends of left/right that each sign allows, and those that refute it.
_BOUNDED = {"settles", "constant"}
ALLOWS = {
    r"\lesssim": _BOUNDED | {"vanishes"},
    r"\gtrsim": _BOUNDED | {"grows"},
    "o": {"vanishes"},
}


@dataclass(frozen=True)
class Finding:
    """In one direction, from one point."""

    holds: bool | None
    trend: Trend
    is_meant: bool = True
    witness: Witness | None = None


class Growth:
    def __init__(self, reading: Reading, evaluator: Evaluator, sign: str, quick: bool) -> None:
        self.reading, self.evaluator, self.quick = reading, evaluator, quick
        self.left, self.right, self.sign = reading.left, reading.right, sign
        self.constants = unspecified_constants(reading)
        if self.left.has("order") and not self.right.has("order"):
            flipped = {r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}
            self.left, self.right = self.right, self.left
            self.sign = flipped.get(sign, sign) if sign == "=" or sign in flipped else "?"
        self.is_expansion = self.right.has("order") and not whole_order(self.right)
        self.scale = node("all", *(p for p in self.right.walk() if p.kind == "order"))
        if kind := whole_order(self.right):
            self.sign = self._sign_of_order(kind)
            self.left, self.right = without_orders(self.left), without_orders(self.right)
        elif not self.is_expansion:
            self.scale = self.right if symbols(self.right) - self.constants else self.left
            if self.constants:
                loose = {r"\le": r"\lesssim", r"\ge": r"\gtrsim", "<": r"\lesssim", ">": r"\gtrsim"}
                self.sign = loose.get(sign, r"\asymp" if sign in ("=", r"\sim") else sign)
        if not symbols(self.scale):
            self.scale = self.left
        self.sampler = Sampler(reading, evaluator)

    def _sign_of_order(self, kind: str) -> str:
        inner, sign = whole_order(self.left), _AS_SIGN[kind]
        if (self.left.has("order") and not inner) or (self.sign in (r"\ge", ">", r"\gtrsim")) != (
            kind == "Omega" and self.sign != "="
        ):
            return "?"
        if inner and _AS_SIGN[inner] != sign:
            return r"\lesssim" if inner != "Omega" != kind else "?"
        return (
            r"\lesssim"
            if inner == "o" or (kind == "Theta" and self.sign in (r"\le", "<"))
            else sign
        )

    def _value(self, side: Node, point: Point, kinds: tuple[str, ...] = ()) -> arb:
        """With its O-terms left out, or the most that those of these kinds can change it."""
        plain, change = self.evaluator.side(side, point), arb(0)
        for term in dict.fromkeys(p for p in side.walk() if p.kind == "order" and p.text in kinds):
            for sign in (1, -1):
                self.evaluator.orders = lambda p, x, t=term, s=sign: (
                    x * s / 64 if p == t else arb(0)
                )  # type: ignore[misc]
                try:
                    change += 64 * abs(self.evaluator.value(side, point) - plain)
                    break
                except Undefined:
                    if sign < 0:
                        raise
        return change if kinds else plain

    def _expansion(self, points: list[Point], ladder: Ladder) -> Finding:
        gaps, large, small, explicit = [], [], [], []
        for point in points:
            left, right = self._value(self.left, point), self._value(self.right, point)
            gap = {"=": abs(left - right), r"\le": left - right, r"\ge": right - left}[self.sign]
            gaps.append(gap.max(0) + self._value(self.left, point, ("O", "Theta")))
            large.append(self._value(self.right, point, ("O", "Theta", "soft")))
            small.append(self._value(self.right, point, ("o",)))
            explicit.append(right)

        def over(above: list[arb], *below: list[arb]) -> Trend:
            return trend([a / sum(b) for a, *b in zip(above, *below, strict=True)], ladder)

        # No one means a limit in which the remainder is as large as the rest.
        is_meant = explicit[-1].contains(0) or (
            over(large, explicit).kind == "vanishes" and over(small, explicit).kind != "grows"
        )
        found = over(gaps, large, small)
        if found.kind in _BOUNDED:  # enough for an O-term, but not for an o-term
            share = over(large, large, small).kind
            return Finding(None if share == "unclear" else share != "vanishes", found, is_meant)
        return Finding({"grows": False, "vanishes": True}.get(found.kind), found, is_meant)

    def _is_exact(self) -> bool:
        """Whether "~" must mean a ratio of one: no one writes pi or Gamma in a mere order."""
        marks = (p for p in self.right.walk() if p.text in ("pi", "gamma"))
        has_number = any(x.kind == "number" and x != ONE for x in factors(self.right))
        is_marked = any(marks) or (has_number and self.reading.stated_limit)
        return self.sign == r"\to" or (self.sign == r"\sim" and is_marked)

    def _comparison(self, points: list[Point], ladder: Ladder) -> Finding:
        lefts = [self._value(self.left, point) for point in points]
        if self.sign == r"\to" and self.right in (ZERO, INFINITY):
            found = trend(lefts, ladder)
            wanted = "vanishes" if self.right == ZERO else "grows"
            return Finding(None if found.kind == "unclear" else found.kind == wanted, found)
        if lefts[-1].contains(0):
            return Finding(None, Trend("unclear"))
        found = trend(
            [x / self._value(self.right, p) for x, p in zip(lefts, points, strict=True)], ladder
        )
        if found.kind == "unclear":
            return Finding(None, found)
        if found.limit is not None and self._is_exact():
            gap = abs(found.limit.mid() - 1)
            is_near = gap <= 2 * found.limit.rad() + 1e-12
            return Finding(
                True if is_near else False if gap > 5 * found.limit.rad() else None, found
            )
        return Finding(found.kind in ALLOWS.get(self.sign, _BOUNDED), found)

    def _along(self, direction: Direction, base: Point) -> Finding:
        sums = (p for side in (self.left, self.right) for p in self.reading.parts(side))
        is_endless = any(part.kind == "sum" and INFINITY in part.args for part in sums)
        is_costly = self.reading.has(*COSTLY) or (is_endless and direction.target is None)
        for ladder in [MIDDLE, GENTLE] if is_costly else [STEEP, MIDDLE, GENTLE]:
            points = list(direction.points(base, ladder.powers))
            with ctx.workprec(ladder.bits):
                if not self.sampler.admits(points[-1]):
                    break
                try:
                    self._value(self.left, points[-1])  # the likeliest to be out of reach
                    found = (self._expansion if self.is_expansion else self._comparison)(
                        points, ladder
                    )
                    if found.holds is False:
                        (near,) = direction.points(base, [min(10, ladder.powers[-1])])
                        right = (
                            "infinite" if self.right == INFINITY else self._value(self.right, near)
                        )
                        witness = Witness.at(
                            near, self._value(self.left, near), right, True, str(direction)
                        )
                        return replace(found, witness=witness)
                    return found
                except Undefined:
                    continue
        return Finding(None, NO_VALUE)
