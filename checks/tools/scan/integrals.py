"""Compiles integrals. They are most of a scan's work, so each is computed once."""

from collections.abc import Iterator
from typing import NamedTuple

from flint import ctx

from checks.formulas.tree import ONE, Node, node
from checks.source.meaning import BOUND
from checks.tools.scan import quadrature
from checks.tools.scan.compiling import Compiled, Values
from checks.tools.scan.recursions import Recursions
from checks.tools.scan.values import Undefined, Value, centre

_MOST_REMEMBERED = 20_000
_COST_OF_RECALL = 200  # steps


class _Result(NamedTuple):
    value: Value | Undefined
    touched: set[object]
    steps: int


_known: dict[object, _Result] = {}


def _renamed(tree: Node, names: dict[str, str]) -> Node:
    """With its bound variables numbered in order."""
    if tree.kind == "symbol" and BOUND in tree.text:
        return Node("symbol", names.setdefault(tree.text, str(len(names))))
    return tree._replace(args=tuple(_renamed(part, names) for part in tree.args))


def _kinks(tree: Node) -> Iterator[Node]:
    """What changes sign where the tree is not smooth, the innermost first."""
    for part in tree.args:
        yield from _kinks(part)
    if tree.kind == "function" and tree.text in ("abs", "relu", "sign"):
        yield tree.args[0]
    elif tree.kind == "relation" or (tree.kind == "function" and tree.text in ("max", "min")):
        yield node("add", tree.args[0], node("neg", tree.args[-1]))


class Integrals(Recursions):
    def _bind_integral(self, tree: Node) -> Compiled:
        variable, integrand = tree.args[0], tree.args[3]
        for part in (part for part in integrand.walk() if part.kind == "derivative"):
            jumps = part.args[1] != ONE or part.args[2].has("cases") or "sign" in str(part.args[2])
            if jumps and any(_kinks(part.args[2])):
                raise Undefined("a derivative under its integral may have a point mass")
        function, ends = self._function_of(tree, integrand), [*map(self._compile, tree.args[1:3])]
        gaps = (gap for gap in dict.fromkeys(_kinks(integrand)) if variable in gap.walk())
        kinks = [self._function_of(tree, gap) for gap in gaps if not gap.has("integral", "sum")]
        may_turn = integrand.has("rule")  # at 0, in a way that cannot be seen from here

        def compute(at: Values) -> Value:
            start, end = (part(at) for part in ends)
            self._intervals.append((float(centre(start)), float(centre(end))))
            try:
                turns = [kink(at) for kink in kinks] + [lambda x: x] * may_turn
                return quadrature.integral(function(at), start, end, turns)
            finally:
                self._intervals.pop()

        rules = self.rules.items() if tree.has("rule") else ()
        whole = node("all", tree, *(node(title, body, text=str(x)) for title, (x, body) in rules))
        shape = repr(_renamed(whole, {}))
        names = [*dict.fromkeys(part.text for part in whole.walk() if part.kind == "symbol")]
        is_fixed = not tree.has("order")

        def run(at: Values) -> Value:
            self.estimated = True
            if self._intervals or not is_fixed:
                return compute(at)
            key = shape, ctx.prec, self._depth, *(repr(at.get(name)) for name in names)
            return self._recalled(key, compute, at)

        return run

    def _recalled(self, key: object, compute: Compiled, at: Values) -> Value:
        """A link pays in full for its first use, so no verdict depends on what came before."""
        if key in _known:
            self.budget.spend(_COST_OF_RECALL if key in self.budget.paid else _known[key].steps)
        else:
            if len(_known) > _MOST_REMEMBERED:
                _known.clear()
            before, self.touched, left = self.touched, set(), self.budget.left
            try:
                value = compute(at)
            except Undefined as error:
                value = error.with_traceback(None)
            finally:
                touched, self.touched = self.touched, before
            _known[key] = _Result(value, touched, left - self.budget.left)
        self.budget.paid.add(key)
        value, touched, _ = _known[key]
        self.touched |= touched
        if isinstance(value, Undefined):
            raise type(value)(*value.args)
        return value
