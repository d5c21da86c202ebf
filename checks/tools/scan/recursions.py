"""Compiles a use of a recursion, or of a definition in parts. Each term is computed once."""

from contextlib import suppress

from flint import arb

from checks.formulas.tree import Node
from checks.tools.scan.compiling import Budget, Compiled, Compiler, Rules, Values
from checks.tools.scan.values import Endless, TooSlow, Undefined, Value, as_integer

MOST_DEPTH, MOST_TERMS = 60, 2_100
_STRIDE = 16


def _key(value: Value) -> object:
    count = as_integer(value)
    return id(value) if count is None else (count,)


class Recursions(Compiler):
    def __init__(self, rules: Rules, budget: Budget) -> None:
        super().__init__(rules, budget)
        self._terms: dict[object, tuple[Value, list[Value]]] = {}  # the inputs keep their ids

    def _is_plain(self, title: str) -> bool:
        """Whether it calls itself with only its first argument changed."""
        names, body = self.rules[title]
        calls = [part for part in body.walk() if part.kind == "rule" and part.text == title]
        kept = tuple(Node("symbol", x) for x in names[1:])
        return bool(calls and names) and all(call.args[1:] == kept for call in calls)

    def _bind_rule(self, tree: Node) -> Compiled:
        if tree.text not in self.rules:
            raise Undefined("a name is defined by itself")
        parts, (names, body) = [*map(self._compile, tree.args)], self.rules[tree.text]
        bodies = (part for _, other in self.rules.values() for part in other.walk())
        own = {x for given, _ in self.rules.values() for x in given}
        outer = sorted({part.text for part in bodies if part.kind == "symbol"} - own)
        outer += sorted({part.text for part in body.walk()} & (own - {*names}))
        is_plain = self._is_plain(tree.text)

        def term(at: Values, args: list[Value]) -> Value:
            inputs = [*args, *map(at.get, outer)]
            if (key := (tree.text, *map(_key, inputs))) not in self._terms:
                if self._depth > MOST_DEPTH:
                    raise Endless("a recursion does not reach a first case")
                self._depth += 1
                try:
                    value = self._metered(body)(at | dict(zip(names, args, strict=True)))
                finally:
                    self._depth -= 1
                self._terms[key] = value, inputs
            return self._terms[key][0]

        def run(at: Values) -> Value:
            args = [part(at) for part in parts]
            if is_plain and not self._depth and (last := as_integer(args[0]) or 0) > 2 * _STRIDE:
                if last > MOST_TERMS:
                    raise TooSlow("a recursion has too many terms")
                with suppress(Endless):  # from below, so that the stack stays shallow
                    for index in range(last % _STRIDE + _STRIDE, last, _STRIDE):
                        term(at, [arb(index), *args[1:]])
            return term(at, args)

        return run
