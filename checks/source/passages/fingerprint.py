"""A passage's fingerprint, from which it is found again in another version of its paper.

It holds no text, only short hashes: one of the whole passage, a few of runs of three words inside
it (marks), and a few of such runs around it that occur once in the paper (landmarks). Marks
recognise a passage that was edited. Landmarks tell it from a restatement, and show a move.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from checks.errors import InputError
from checks.source.passages.text import NUMBERED, Span, Text

Status = Literal["found", "moved", "changed", "lost"]

RUN = 3  # words
MARKS = 16
_COMMON = 1_000  # places; a mark that has more says nothing
_DISTANCES = (0, 10, 30, 90, 270, 810, 2430)  # of the landmarks on each side, in words
_FORMAT = re.compile(
    r"(\d{1,7}) ([0-9a-f]{12}) ([0-9a-f]{4}) ((?:[0-9a-f]{4}){1,16}) (\d{1,7})"
    r"((?: -?\d{1,7}:[0-9a-f]{4}){0,14})"
)


def short_hash(texts: Iterable[str], digits: int) -> str:
    return hashlib.sha256(" ".join(texts).encode()).hexdigest()[:digits]


@dataclass(frozen=True)
class Fingerprint:
    """`rival` is how many marks the most similar other passage had, or all of them and one more
    for each exact copy. A landmark's distance is from the start if negative, and else from the end.
    """

    length: int
    digest: str
    numbers: str  # a hash of the numbers by which it cites and refers
    marks: tuple[str, ...]
    rival: int
    landmarks: tuple[tuple[int, str], ...]

    def __str__(self) -> str:
        own = f"{self.length} {self.digest} {self.numbers} {''.join(self.marks)} {self.rival}"
        return own + "".join(f" {distance}:{run}" for distance, run in self.landmarks)

    @classmethod
    def read(cls, written: str) -> "Fingerprint":
        if not (parts := _FORMAT.fullmatch(written)) or int(parts[1]) < RUN:
            raise InputError("a fingerprint must be as `ntk-audit anchor` wrote it")
        landmarks = tuple((int(d), run) for d, run in re.findall(r"(-?\d+):(\w+)", parts[6]))
        marks = tuple(re.findall("....", parts[4]))
        return cls(int(parts[1]), parts[2], parts[3], marks, int(parts[5]), landmarks)


class Match(NamedTuple):
    status: Status
    span: Span | None = None
    note: str = ""


def _offsets(length: int, count: int) -> list[int]:
    """Of the marks: evenly spaced, from the first run to the last."""
    return [n * (length - RUN) // max(count - 1, 1) for n in range(count)]


class Finder:
    def __init__(self, text: Text) -> None:
        self.text, self.words = text, [word.text for word in text.words]
        starts = range(len(self.words) - RUN + 1)
        self.runs = [short_hash(self.words[n : n + RUN], 4) for n in starts]
        self.places: dict[str, list[int]] = defaultdict(list)
        for place, run in enumerate(self.runs):
            self.places[run].append(place)

    def fingerprint(self, span: Span) -> Fingerprint:
        if (length := span.stop - span.start) < RUN:
            raise InputError(f"a passage must have at least {RUN} words")
        offsets = _offsets(length, min(MARKS, length - RUN + 1))
        marks = tuple(self.runs[span.start + offset] for offset in offsets)
        landmarks = tuple(sorted(set(self._landmarks(span))))
        made = Fingerprint(length, self._digest(span), self._numbers(span), marks, 0, landmarks)
        if twins := sum(copy != span for copy in self._copies(made)):
            return replace(made, rival=len(marks) + twins)
        others = (count for count, other in self._similar(made) if not other.overlaps(span))
        return replace(made, rival=max(others, default=0))

    def _digest(self, span: Span) -> str:
        return short_hash(self.words[slice(*span)], 12)

    def _numbers(self, span: Span) -> str:
        words = self.text.words[slice(*span)]
        return short_hash((word.shown.strip() for word in words if word.text == NUMBERED), 4)

    def _landmarks(self, span: Span) -> Iterator[tuple[int, str]]:
        for distance in _DISTANCES:
            before = range(span.start - RUN - distance, -1, -1)
            after = range(span.stop + distance, len(self.runs))
            for origin, places in ((span.start, before), (span.stop, after)):
                place = next((n for n in places if len(self.places[self.runs[n]]) == 1), None)
                if place is not None:
                    yield place - origin, self.runs[place]

    def _copies(self, wanted: Fingerprint) -> list[Span]:
        spans = (Span(start, start + wanted.length) for start in self.places[wanted.marks[0]])
        return [span for span in spans if self._digest(span) == wanted.digest]

    def _similar(self, wanted: Fingerprint) -> list[tuple[int, Span]]:
        """Separate passages, each with the number of marks that it has in order, most first."""
        offsets, slack = _offsets(wanted.length, len(wanted.marks)), 12 + wanted.length // 3
        chains: list[list[tuple[int, int]]] = []  # of (place, offset); the best to end at each
        hits = sorted(
            (place, -offset)
            for offset, mark in zip(offsets, wanted.marks, strict=True)
            if len(self.places[mark]) <= _COMMON
            for place in self.places[mark]
        )
        for place, negated in hits:
            best: list[tuple[int, int]] = []
            for chain in reversed(chains):
                (last, reached), gap = chain[-1], place - chain[-1][0]
                if gap > wanted.length + slack:
                    break
                fits = last < place and reached < -negated and abs(gap + negated + reached) <= slack
                if fits and len(chain) > len(best):
                    best = chain
            chains.append([*best, (place, -negated)])
        found: list[tuple[int, Span]] = []
        for chain in sorted(chains, key=lambda chain: (-len(chain), chain[-1][0] - chain[0][0])):
            if len(chain) < 2 or len(found) > 20:
                break
            span = Span(chain[0][0], chain[-1][0] + RUN)
            if not any(span.overlaps(other) for _, other in found):
                found.append((len(chain), span))
        return found

    def _standing(self, wanted: Fingerprint, span: Span) -> Iterator[tuple[int, int]]:
        """Each landmark that still occurs once: its distance then, and now."""
        for distance, run in wanted.landmarks:
            if len(places := self.places[run]) == 1:
                yield distance, places[0] - (span.start if distance < 0 else span.stop)

    def _support(self, wanted: Fingerprint, span: Span) -> int:
        """The landmarks that stand about where they did."""
        return sum(_is_near(then, now) for then, now in self._standing(wanted, span))

    def _is_neighbour(self, wanted: Fingerprint, span: Span) -> bool:
        """Whether it holds a landmark, and so was beside the passage, as the next row would be."""
        length = span.stop - span.start
        inside = (now if then < 0 else now + length for then, now in self._standing(wanted, span))
        return any(0 <= offset <= length - RUN for offset in inside)

    def _has_moved(self, wanted: Fingerprint, span: Span) -> bool:
        """An edit nearby displaces landmarks too, but takes none to the other side, and another
        paragraph that moves past seldom takes two."""
        standing = list(self._standing(wanted, span))
        sides = [[pair for pair in standing if (pair[0] < 0) == side] for side in (True, False)]
        crossed = sum((then < 0) != (now < 0) for then, now in standing)
        has_crossed = crossed >= (2 if self._support(wanted, span) else 1)
        return has_crossed and not any(side and all(_is_near(*x) for x in side) for side in sides)

    def find(self, wanted: Fingerprint) -> Match:
        if not (copy := self._own_copy(wanted)):
            return self._edited(wanted)
        if not self._support(wanted, copy):  # it may be a new copy of a passage that was edited
            edited = self._edited(wanted, but=copy)
            if edited.span and self._is_in_place(wanted, edited.span):
                return edited
        return self._unedited(wanted, copy)

    def _own_copy(self, wanted: Fingerprint) -> Span | None:
        """Of several, the one nearest the landmarks. If some are gone, it may be among those."""
        copies, twins = self._copies(wanted), max(wanted.rival - len(wanted.marks), 0)
        if len(copies) <= 1 and not twins:
            return copies[0] if copies else None
        supports = {
            s: self._support(wanted, s) for s in copies if not self._is_neighbour(wanted, s)
        }
        most = max(supports.values(), default=0)
        best = [span for span, support in supports.items() if support == most > 0]
        is_sure = len(best) == 1 and (len(copies) > twins or self._is_in_place(wanted, best[0]))
        return best[0] if is_sure else None

    def _is_in_place(self, wanted: Fingerprint, span: Span) -> bool:
        """Whether the nearest landmark on either side still adjoins it, as do half of all."""
        standing = dict(self._standing(wanted, span))
        distances = [distance for distance, _ in wanted.landmarks]
        nearest = [d for d in distances if d < 0][-1:] + [d for d in distances if d >= 0][:1]
        adjoins = any(d in standing and _is_near(d, standing[d]) for d in nearest)
        return adjoins and 2 * self._support(wanted, span) >= len(standing)

    def _unedited(self, wanted: Fingerprint, span: Span) -> Match:
        whole = self.text.whole(span)
        kept = {then < 0 for then, now in self._standing(wanted, span) if then == now}
        if (whole.start < span.start and True not in kept) or (
            whole.stop > span.stop and False not in kept
        ):
            return Match("changed", whole, "Its sentence has grown.")
        note = "" if self._numbers(span) == wanted.numbers else "The numbers that it cites differ."
        return Match("moved" if self._has_moved(wanted, span) else "found", span, note)

    def _edited(self, wanted: Fingerprint, but: Span | None = None) -> Match:
        """It must be much like the old passage and in its place, or more like it than any was."""
        total, placed, alike = len(wanted.marks), [], []
        for count, core in self._similar(wanted):
            span = self.text.whole(core)
            is_neighbour = self._is_neighbour(wanted, core if 4 * count >= 3 * total else span)
            if is_neighbour or (but and but.overlaps(core)):
                continue
            if 4 * count >= total and self._is_in_place(wanted, span):
                placed.append(span)
            elif 2 * count >= total and count >= wanted.rival + max(2, total // 4):
                alike.append(span)
        if len(found := placed or alike) == 1:
            return Match("changed", found[0], "Its words differ.")
        if found:
            return Match("lost", note=f"{len(found)} passages resemble it equally.")
        return Match("lost", note="No passage is close enough to it.")


def _is_near(then: int, now: int) -> bool:
    return abs(now - then) <= 2 + abs(then) // 4
