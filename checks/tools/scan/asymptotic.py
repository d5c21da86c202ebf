"""Expansions with O and o, orders of growth, equivalences and limits.

Where a paper does not say which limit it means, each one that makes sense is a reading.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from checks.formulas.tree import INFINITY, ONE, ZERO
from checks.source.conventions import SMALL
from checks.source.meaning import symbols
from checks.tools.scan.growth import ALLOWS, COSTLY, NO_VALUE, Finding, Growth
from checks.tools.scan.orders import (
    base_symbols,
    without_remainders,
)
from checks.tools.scan.outcome import Outcome, shown
from checks.tools.scan.trends import Direction
from checks.tools.scan.trials import constant_factor
from checks.tools.scan.values import Undefined

_EXPONENTIAL = 1e6  # a slope that no power has


class Asymptotic(Growth):
    def directions(self, names: set[str]) -> Iterator[Direction]:
        for symbol in sorted(names - self.constants):
            if symbol.partition("_")[0] not in SMALL:
                yield Direction(symbol, None)
            if not self.sampler.is_whole(symbol):
                yield Direction(symbol, Fraction(0))
                sums = (p for p in self.scale.walk() if p.kind == "add" and ONE in p.args)
                if any(symbols(part) == {symbol} for part in sums):
                    yield from (Direction(symbol, Fraction(end), -end) for end in (1, -1))

    def stated(self) -> list[Direction]:
        found = []
        for limit in self.reading.limits:
            variable, target = limit.args
            if variable.kind == "symbol" and not symbols(target):
                if target == INFINITY:
                    found.append(Direction(variable.text, None))
                elif target.kind == "number" or (
                    target.kind == "neg" and target.args[0].kind == "number"
                ):
                    end = Fraction(target.text) if target.text else -Fraction(target.args[0].text)
                    side = -1 if limit.text == "-" or (end > 0 and not limit.text) else 1
                    found.append(Direction(variable.text, end, side))
        return found

    def _in_direction(self, direction: Direction) -> list[Finding]:
        wanted = 2 if self.reading.has(*COSTLY) or self.quick else 4
        bases = list(self.sampler.points(8))
        if self.sampler.is_whole(direction.symbol):  # both parities come first
            bases[1:] = sorted(
                bases[1:], key=lambda p: (p[direction.symbol] - bases[0][direction.symbol] + 1) % 2
            )
        starts = {tuple(next(direction.points(base, [3])).values()): base for base in bases}
        bases, found = list(starts.values())[:wanted], []
        exponents = {
            x
            for s in (self.left, self.right)
            for p in s.walk()
            if p.kind == "pow"
            for x in symbols(p.args[1])
        }
        if bases and not self.quick and len(exponents - {direction.symbol}) > 1 and wanted > 2:
            bases += self.sampler.corners(bases[0], exponents - {direction.symbol})
        for base in bases:
            found.append(self._along(direction, base))
            if not found[-1].holds and (self.quick or found[-1].trend is NO_VALUE):
                break
        found = [finding for finding in found if finding.trend is not NO_VALUE]
        is_joint = (
            len(base_symbols(self.scale)) > 1 and not self.stated()
        )  # then it is a bound, not a limit
        return found if is_joint or any(finding.is_meant for finding in found) else []

    def _is_idle(self, direction: Direction) -> bool:
        """Whether the right side only tends to a number, so that no one means that limit."""
        if direction.target is None or self.reading.has(*COSTLY):
            return False
        with suppress(Undefined):
            for base in self.sampler.points(1):
                sizes = [self._value(self.right, p) for p in direction.points(base, (20, 40))]
                return bool(abs(sizes[0] / sizes[1] - 1) < 1e-2)
        return False

    def outcome(self) -> Outcome:
        reading, names = self.reading, set(self.sampler.names)
        if self.sign == "?" or (self.is_expansion and self.sign not in ("=", r"\le", r"\ge")):
            return Outcome("silent", "its order terms are combined in a way that is not understood")
        if (
            reading.has("unknown")
            or self.sampler.is_empty
            or (self.is_expansion and "Omega" in str(self.right))
        ):
            return Outcome("silent", "it rests on the growth of something that has no formula")
        explicit = without_remainders(self.right) if self.is_expansion else ZERO
        if (
            implicit := reading.symbols_of(explicit)
            - reading.symbols_of(self.left)
            - base_symbols(self.scale)
        ):
            return Outcome("silent", f"it introduces ${min(implicit)}$, which has no formula")
        fixed = {x for constant in self.constants for x in reading.notes.letters[constant]}
        moving = (
            (base_symbols(self.scale) - self.constants or symbols(self.scale))
            - fixed
            - self.constants
        )
        stated = self.stated()
        if reading.stated_limit and len(stated) > 1:
            return Outcome("silent", "several symbols go to their limits together")
        if reading.stated_limit and stated:
            directions = stated
        elif self.sign == r"\to":
            directions = stated[:1]
        else:
            exponents = (symbols(self.left) & symbols(self.right)) - base_symbols(self.scale)
            others = set() if self.is_expansion else names - fixed - exponents
            given = {direction.symbol for direction in stated}
            directions = stated + list(self.directions((moving | others) - given))
        moving |= {direction.symbol for direction in stated}
        if any(x in reading.notes.letters[y] for x in moving for y in names - {x} - self.constants):
            return Outcome("silent", "it rests on the growth of something that has no formula")
        if len(moving) > 1 and not self.is_expansion:
            directions = [d for d in directions if d in stated or not self._is_idle(d)]
        results = {d: found for d in directions if (found := self._in_direction(d))}
        return self._weighed(results, moving)

    def _weighed(self, results: dict[Direction, list[Finding]], moving: set[str]) -> Outcome:
        def all_are(direction: Direction, holds: bool) -> bool:
            return all(finding.holds is holds for finding in results[direction])

        idle = [d for d, found in results.items() if all(f.trend.kind == "constant" for f in found)]
        telling = [d for d in results if d not in idle or all_are(d, False)] or idle
        held = [d for d in telling if all_are(d, True) and d.symbol in moving]
        failed = [d for d in telling if all_are(d, False)]
        if not results:
            return Outcome("silent", "no limit was found in which its sides have values")
        is_bound = self.sign in ALLOWS and not self.is_expansion
        if held and not (is_bound and any(d.symbol in moving for d in failed)):
            return Outcome("agrees", f"it agrees as ${held[0]}$, at the values tried")
        if (
            "range" in self.reading.choices
            and not any(f.holds for d in results for f in results[d])
            and not failed
        ):
            return Outcome("silent", "its growth cannot be told")
        guilty = [d for d in failed if d.symbol in moving]
        if len(failed) < len(telling) or not guilty:
            return Outcome("mixed", "it fails in some limits or at some values only")
        guilty.sort(key=lambda direction: direction in idle)
        first, reading = results[guilty[0]][0], self.reading
        left, right = (
            reading.symbols_of(side) - self.constants for side in (self.left, self.right)
        )
        loose = reading.notes.dependent | (
            reading.tied - reading.pinned if len(left) > 1 else set()
        )
        if not self.is_expansion and len(left) > 1 and not self.stated():
            loose |= reading.confined  # such symbols may have to move together
        conclusive = right <= left and not left & loose and (left == right or not self.is_expansion)
        is_joint = self.sign not in ALLOWS and left != right and not self.stated()
        # Other symbols may move too, though hardly fast enough to make up for an exponential.
        is_alone = not is_joint and left <= right | {guilty[0].symbol}
        conclusive &= is_alone or abs(first.trend.slope) > _EXPONENTIAL
        what = (
            "what is left over, divided by the remainder,"
            if self.is_expansion
            else "the ratio of the sides"
        )
        limit, factor = first.trend.limit, None
        behaviour = (
            f"tends to {shown(limit, 4)}"
            if limit is not None
            else {"grows": "grows without bound", "vanishes": "tends to 0"}[first.trend.kind]
        )
        if limit is not None and self._is_exact():
            factor = constant_factor(
                [f.trend.limit for f in results[guilty[0]] if f.trend.limit is not None]
            )
        reason = f"as ${guilty[0]}$, {what} {behaviour}"
        # Any bound can be repaired, but an exact order in one symbol seldom by chance.
        is_sharp = self.sign not in ALLOWS and len(base_symbols(self.scale) - self.constants) == 1
        return Outcome(
            "fails",
            reason,
            first.witness,
            conclusive and (guilty[0].symbol in reading.ranged or not self.constants_matter()),
            self.is_expansion or (is_sharp and not is_joint) or bool(factor),
            factor,
        )

    def constants_matter(self) -> bool:
        """A bare C may depend on anything, unless the link says which symbol moves."""
        bare = [x for x in self.constants if len(self.reading.notes.letters[x]) == 1]
        return bool(bare) and not self.reading.stated_limit and len(self.sampler.names) > 2
