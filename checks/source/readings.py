"""Every plausible reading of a link, each with the conditions that it is stated under."""

import re
from collections import deque
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, field

from checks.formulas.printing import latex
from checks.formulas.tree import INFINITY, UNIT, ZERO, Node, Unreadable, function, name
from checks.source import wording
from checks.source.antiderivatives import differentiated
from checks.source.conditions import ORDERINGS, Fact
from checks.source.conventions import COUNTS
from checks.source.meaning import BOUND, TERM_BY_TERM, Choices, Notes, symbols
from checks.source.names import Resolver
from checks.source.opaque import IN_ONE_DIMENSION
from checks.source.paper import Link, Paper

MOST_READINGS = 24
_MOST_LIKELY = 8
_MOST_FACTS = 8  # for each letter
_FOR_ALL = re.compile(r"for (all|any|every)(\W|and)*$")
_MOST_CHANGES = 2  # from the likeliest reading


@dataclass
class Reading:
    left: Node
    right: Node
    notes: Notes
    choices: Choices
    conditions: list[Node] = field(default_factory=list)  # the nearest first
    claimed: set[Node] = field(default_factory=set)  # those of them that are not supposed
    binding: int = 0  # how many of them the link's own sentence states
    in_scope: int = 0  # how many of them are not from elsewhere in the paper
    limits: list[Node] = field(default_factory=list)  # such as k -> oo
    stated_limit: bool = False  # by the link's own sentence
    ranged: set[str] = field(default_factory=set)  # its sentence or theorem gives their range
    tied: set[str] = field(default_factory=set)  # by an equation that is not understood
    pinned: set[str] = field(default_factory=set)  # by such an equation in one symbol alone
    confined: set[str] = field(default_factory=set)  # to a range that is not understood
    fractions: set[str] = field(default_factory=set)
    is_chained: bool = False  # a later step of a chain, or a theorem: no equation to be solved
    is_step: bool = False  # a later step of a chain
    is_near_a_limit: bool = False  # its sentence speaks of one, or of an approximation
    is_general: bool = False  # it is cited as an identity
    minds_parity: bool = True  # the words "odd" or "even" are near
    equations: list[set[str]] = field(default_factory=list)  # the letters of short ones, anywhere

    _parts: dict[int, tuple[Node, list[Node]]] = field(default_factory=dict, init=False)

    def parts(self, side: Node) -> list[Node]:
        """Of a side, and of the recursions that it calls."""
        if id(side) not in self._parts:
            found, seen = list(side.walk()), set()
            for part in found:
                if part.kind == "rule" and part.text not in seen:
                    if part.text not in self.notes.rules:
                        raise Unreadable("a name is defined by itself")
                    seen.add(part.text)
                    found += self.notes.rules[part.text][1].walk()
            self._parts[id(side)] = side, found
        return self._parts[id(side)][1]

    def symbols_of(self, side: Node) -> set[str]:
        return {p.text for p in self.parts(side) if p.kind == "symbol" and BOUND not in p.text}

    def unknowns_of(self, side: Node) -> set[str]:
        found = {part.text for part in self.parts(side) if part.kind == "unknown"}
        return found | (self.symbols_of(side) & self.notes.opaque)

    @property
    def symbols(self) -> list[str]:
        return sorted(self.symbols_of(self.left) | self.symbols_of(self.right))

    def is_related(self, names: set[str]) -> bool:
        """Whether the paper has, anywhere, a short equation in these symbols alone."""
        written = {letter for symbol in names for letter in self.notes.letters[symbol]}
        return any(used <= written for used in self.equations)

    def has(self, *kinds: str) -> bool:
        return any(p.kind in kinds for side in (self.left, self.right) for p in self.parts(side))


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


def _facts(
    paper: Paper, link: Link, written: set[str]
) -> tuple[list[Fact], list[Fact], list[Fact]]:
    """Those of its sentence, those in scope before it, and ranges from elsewhere."""
    at, own, local, remote = link.clause, [], [], []
    for letter in sorted(written):
        own += paper.hinted_facts.near(letter, at) + paper.in_sentence(letter, at)
        near = sorted(paper.facts.near(letter, at), key=lambda f: abs(f.clause.index - at.index))
        visible = [f for f in near if f.clause.index < at.index and at.sees(f.clause)]
        parities = [f for f in visible if f.tree.kind == "parity"]
        if len({f.tree for f in parities}) > 1 and not re.search(
            "assum|suppos|let", parities[0].clause.lead
        ):
            visible = [f for f in visible if f not in parities]  # both cases were treated
        local += [f for f in visible if f not in own][: 2 * _MOST_FACTS]
        remote += [f for f in near if f.is_range and f not in visible][:_MOST_FACTS]
    return own, local, remote


def _names(tree: Node) -> set[str]:
    """Of its symbols, without those that are only subscripts or arguments."""
    if tree.kind in ("name", "opaque"):
        return {latex(tree if tree.kind == "opaque" else name(tree.text, tree.args[0].args))}
    return set().union(*map(_names, tree.args[:1] if tree.kind == "call" else tree.args))


def _add_conditions(paper: Paper, link: Link, reading: Reading, resolver: Resolver) -> None:
    notes, free = reading.notes, set(reading.symbols)
    written = {letter for symbol in free for letter in notes.letters[symbol]}
    own, local, remote = _facts(paper, link, written)
    is_stale = any(f.tree.kind in ("parity", "relation") for f in local) and resolver.choose(
        "range", "sure", "doubtful"
    )
    settled: set[object] = set()
    is_statement = not link.clause.in_proof
    reading.is_step = link.place > 0
    reading.is_near_a_limit = wording.speaks_of_a_limit(link.clause, paper.clauses)
    reading.is_general = wording.is_identity(link.clause)
    reading.minds_parity = wording.minds_parity(link.clause, paper.clauses)
    reading.equations = paper.short_equations
    if link.clause.limit:
        own.insert(0, Fact(link.clause, link.clause.limit))
    for fact in dict.fromkeys(own + local + remote):
        if fact.is_result and link.sign not in ORDERINGS and fact not in own:
            continue
        kind, helper = fact.tree.kind, Resolver(paper, link.clause, reading.choices)
        if kind == "tie":
            (reading.confined if fact.tree.text else reading.tied).update(free & _names(fact.tree))
            if not fact.tree.text and len(_names(fact.tree)) == 1:
                reading.pinned |= free & _names(fact.tree)
            continue
        try:
            tree = fact.tree._replace(args=tuple(helper.resolve(x, {}) for x in fact.tree.args))
        except (Unreadable, RecursionError):
            reading.confined |= free & _names(fact.tree)
            continue
        about, is_own = symbols(tree), fact in own
        in_statement = fact in local and fact.clause.blocks and not fact.clause.in_proof
        if not about or not about <= free or tree.has("unknown", "rule"):
            reading.confined |= about & free if fact not in remote else set()
        elif kind in ("whole", "fraction"):
            if tree.args[0].kind == "symbol" and (key := ("kind", tree.args[0])) not in settled:
                settled.add(key)
                (notes.whole if kind == "whole" else reading.fractions).update(about)
        elif kind == "real":
            reading.ranged |= about if is_own and _FOR_ALL.search(fact.clause.lead) else set()
        elif kind == "limit":
            reading.fractions |= about if tree.args[1] == ZERO else set()
            if is_own or not reading.stated_limit:
                reading.limits += (
                    [] if tree.args[0] in [x.args[0] for x in reading.limits] else [tree]
                )
                reading.stated_limit |= is_own
        elif kind == "parity" and tree.args not in settled:
            settled.add(tree.args)
            notes.whole |= about
            flipped = tree._replace(text=str(1 - int(tree.text)))
            reading.conditions.append(flipped if is_stale and not is_own else tree)
        elif kind == "relation" and (is_own or not is_stale or (in_statement and is_statement)):
            if tree.args == (reading.left, reading.right):
                continue  # it is this very link, stated elsewhere too
            reading.conditions += [] if tree in reading.conditions else [tree]
            if not fact.is_range and wording.role(fact.clause) == "claim":
                reading.claimed.add(tree)
            is_supposed = (
                wording.role(fact.clause) != "claim" or fact.clause.index > link.clause.index
            )
            reading.ranged |= about if (is_own and is_supposed) or in_statement else set()
        if is_own:
            reading.binding = len(reading.conditions)
        if fact not in remote:
            reading.in_scope = len(reading.conditions)
    notes.whole |= {x for x in free if re.sub(r"_\{.*\}$|'", "", x) in COUNTS}
    notes.whole |= {x for x in free & set("pqr") if paper.counts(x, link.clause)}
    notes.whole -= reading.fractions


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
                _add_conditions(paper, link, reading, resolver)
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
