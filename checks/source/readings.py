"""Every plausible reading of a link, each with the conditions that it is stated under."""

import re
from collections import deque
from collections.abc import Iterator, Set
from contextlib import suppress

from checks.formulas.tree import INFINITY, UNIT, Node, Unreadable, function, name
from checks.source.antiderivatives import differentiated
from checks.source.meaning import TERM_BY_TERM, Choices
from checks.source.names import Resolver
from checks.source.opaque import IN_ONE_DIMENSION
from checks.source.paper import Link, Paper
from checks.source.premises import add_conditions
from checks.source.reading import Reading

MOST_READINGS = 24
_MOST_LIKELY = 8
_MOST_CHANGES = 2  # from the likeliest reading


def sides(
    paper: Paper, link: Link, choices: Choices, sequences: Set[str] = frozenset()
) -> tuple[Reading, Resolver]:
    """Without its conditions."""
    trees = []
    for side in (link.left, link.right):
        if isinstance(side.reading, str):
            raise Unreadable(side.reading)
        trees.append(side.reading)
    resolver = Resolver(paper, link.clause, choices)
    resolver.sequences |= sequences
    if link.sign == "=" and (derivatives := differentiated(trees)):
        trees = derivatives
        resolver.notes.ways.append("after differentiating both sides")
    try:
        if all(resolver.is_function(tree, {}) for tree in trees):  # f' = g
            left, right = (resolver.applied(tree, (name("x"),), {}) for tree in trees)
        else:
            left, right = (resolver.resolve(tree, {}) for tree in trees)
    except RecursionError:
        raise Unreadable("its definitions nest too deeply") from None
    if any(UNIT in side.walk() for side in (left, right)):
        left, right = function("real", left), function("real", right)
        resolver.notes.ways.append("in their real parts")
    is_chained = link.place > 0 or link.clause.environment.startswith(
        ("thm", "theo", "lem", "prop")
    )
    reading = Reading(left, right, resolver.notes, choices, is_chained=is_chained)
    if link.sign != "=":  # an inequality of numbers says little of matrices
        reading.notes.options.pop(IN_ONE_DIMENSION, None)
    elif (starts := _series_starts(left)) == _series_starts(right) and len(starts) == 1:
        resolver.choose(TERM_BY_TERM, "sure", "doubtful")
    summed = {x for x in reading.unknowns_of(left) | reading.unknowns_of(right) if "_{#}" in x}
    terms = {re.sub(r"_\{.*\}$", "_{#}", x) for x in reading.symbols}
    if summed & terms and not sequences:
        return sides(paper, link, choices, summed & terms)
    return reading, resolver


def _series_starts(side: Node) -> list[Node]:
    return [part.args[1] for part in side.walk() if part.kind == "sum" and INFINITY in part.args]


def readings(paper: Paper, link: Link, excuses: bool = True) -> Iterator[Reading]:
    """The likeliest first. Raises `Unreadable` if even that one cannot be had."""
    queue: deque[Choices] = deque([{}])
    tried, seen = {frozenset[object]()}, set()
    for _ in range(2 * MOST_READINGS if excuses else _MOST_LIKELY):
        if not queue:
            return
        choices = queue.popleft()
        with suppress(*([Unreadable] if choices else [])):
            reading, resolver = sides(paper, link, choices)
            if reading.unknowns_of(reading.left) == reading.unknowns_of(reading.right):
                add_conditions(paper, link, reading, resolver)
            for question, answers in reading.notes.options.items():
                if question not in choices and len(choices) < _MOST_CHANGES:
                    wanted = (
                        n for n, trust in enumerate(answers) if n and (excuses or trust != "excuse")
                    )
                    for other in ({**choices, question: answer} for answer in wanted):
                        if (key := frozenset(other.items())) not in tried:
                            tried.add(key)
                            queue.append(other)
            rules = tuple(reading.notes.rules.values())
            shape = (reading.left, reading.right, rules, frozenset(reading.conditions))
            if shape not in seen:
                seen.add(shape)
                yield reading
