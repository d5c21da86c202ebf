"""Finds the O-terms and the unspecified constants in a side."""

import re
from collections.abc import Iterator

from checks.formulas.tree import ZERO, Node
from checks.source.meaning import symbols
from checks.source.reading import Reading

_CONSTANT = re.compile(r"[Cc]\b|[Cc]_")


def factors(tree: Node) -> Iterator[Node]:
    if tree.kind in ("mul", "neg", "div"):
        for part in tree.args:
            yield from factors(part)
    else:
        yield tree


def unspecified_constants(reading: Reading) -> set[str]:
    """A C that multiplies one side, and is nowhere else."""
    every = [p.text for s in (reading.left, reading.right) for p in s.walk() if p.kind == "symbol"]
    found = (part for side in (reading.left, reading.right) for part in factors(side))
    return {p.text for p in found if _CONSTANT.match(p.text) and every.count(p.text) == 1}


def base_symbols(tree: Node) -> set[str]:
    """Its symbols outside exponents."""
    if tree.kind == "symbol":
        return symbols(tree)
    return set().union(*map(base_symbols, tree.args[:1] if tree.kind == "pow" else tree.args))


def without_orders(tree: Node) -> Node:
    if tree.kind == "order":
        return without_orders(tree.args[0])
    return tree._replace(args=tuple(map(without_orders, tree.args)))


def without_remainders(tree: Node) -> Node:
    return (
        ZERO
        if tree.kind == "order"
        else tree._replace(args=tuple(map(without_remainders, tree.args)))
    )


def whole_order(side: Node) -> str | None:
    """The kind of O-term, if the side is nothing but a multiple of one."""
    top = [side] if side.kind != "mul" else side.args
    found = [part for part in top if part.kind == "order"]
    kinds = {part.text for part in found}
    return found[0].text if len(found) == 1 or kinds in ({"O"}, {"Theta"}) else None
