"""The conditions under which a link is stated."""

import re

from checks.formulas.printing import latex
from checks.formulas.tree import ZERO, Node, Unreadable, name
from checks.source import setting, wording
from checks.source.conditions import ORDERINGS, Fact
from checks.source.conventions import COUNTS
from checks.source.meaning import symbols
from checks.source.names import Resolver
from checks.source.paper import Link, Paper
from checks.source.reading import Reading

_MOST_FACTS = 8  # for each letter
_FOR_ALL = re.compile(r"for (all|any|every)(\W|and)*$")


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


def add_conditions(paper: Paper, link: Link, reading: Reading, resolver: Resolver) -> None:
    notes, free = reading.notes, set(reading.symbols)
    written = {letter for symbol in free for letter in notes.letters[symbol]}
    own, local, remote = _facts(paper, link, written)
    is_stale = any(f.tree.kind in ("parity", "relation") for f in local) and resolver.choose(
        "range", "sure", "doubtful"
    )
    settled: set[object] = set()
    is_statement = not link.clause.in_proof
    reading.is_step = link.place > 0
    reading.is_near_a_limit = setting.speaks_of_a_limit(link.clause, paper.clauses)
    reading.is_general = setting.is_identity(link.clause)
    reading.minds_parity = setting.minds_parity(link.clause, paper.clauses)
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
            is_supposed = wording.role(fact.clause) != "claim" or (
                fact.clause.index > link.clause.index and any(x.kind == "symbol" for x in tree.args)
            )
            reading.ranged |= about if (is_own and is_supposed) or in_statement else set()
        if is_own:
            reading.binding = len(reading.conditions)
        if fact not in remote:
            reading.in_scope = len(reading.conditions)
    notes.whole |= {x for x in free if re.sub(r"_\{.*\}$|'", "", x) in COUNTS}
    notes.whole |= {x for x in free & set("pqr") if paper.counts(x, link.clause)}
    notes.whole -= reading.fractions
    for fact in (f for f in own if f.is_range and _FOR_ALL.search(f.clause.lead)):
        reading.tied -= _names(fact.tree)  # it is a new variable, whatever the letter was before
        reading.pinned -= _names(fact.tree)
