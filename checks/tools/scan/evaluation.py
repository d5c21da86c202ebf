"""A reading's sides at a point, in ball arithmetic, with the operators that bind a variable."""

import itertools
import math
import operator
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce

from flint import arb, arb_series, ctx

from checks.formulas.tree import INFINITY, Node, node
from checks.tools.scan import analysis, values
from checks.tools.scan.compiling import BINDERS, Budget, Compiled, Rules, Values, ball, weight
from checks.tools.scan.integrals import Integrals
from checks.tools.scan.recursions import MOST_TERMS
from checks.tools.scan.values import Divergent, TooSlow, Undefined, Value, whole

MOST_DERIVATIVES = 80
_INSTANCE_TERMS = 6  # an unknown sequence is given no terms after this index

Point = Mapping[str, Fraction]


class Evaluator(Integrals):
    def __init__(self, rules: Rules, budget: Budget) -> None:
        super().__init__(rules, budget)
        self._identities: dict[Node, tuple[object, set[str]]] = {}

    def side(self, tree: Node, point: Point) -> arb:
        """With its O-terms left out. Remembered, with what it touched."""
        if tree not in self._identities:
            bodies = [body for _, body in self.rules.values() if tree.has("rule")]
            names = {part.text for body in (tree, *bodies) for part in body.walk()}
            self._identities[tree] = tuple(bodies), names
        rules, names = self._identities[tree]
        key = (rules, tree, ctx.prec, *(pair for pair in point.items() if pair[0] in names))
        if key not in self.budget.known:
            before, self.touched, self.estimated = self.estimated, set(), False
            self.orders = lambda *_: arb(0)
            try:
                found: arb | Undefined = self.value(tree, point)
            except Undefined as error:
                found = error.with_traceback(None)
            self.budget.known[key] = found, self.touched, self.estimated
            self.estimated = before
        value, self.touched, estimated = self.budget.known[key]
        if isinstance(value, Undefined):
            raise type(value)(*value.args)
        self.estimated |= estimated
        return value

    def value(self, tree: Node, point: Point) -> arb:
        self._intervals, self._depth, self._in_order, self._terms = [], 0, False, {}
        try:
            value = self._metered(tree)({x: ball(v) for x, v in point.items()})
            return values.finite(value if isinstance(value, arb) else arb("nan"))
        except (
            ValueError,
            TypeError,
            AttributeError,
            ZeroDivisionError,
            OverflowError,
            RecursionError,
        ):
            # flint's ways of refusing an argument, such as a series where it takes only a number
            raise Undefined("a side has no real value") from None

    def holds(self, condition: Node, point: Point) -> bool:
        try:
            return self.value(condition, point) == 1
        except Undefined:
            return False

    def _progression(self, _: Node, parts: list[Compiled], at: Values) -> Value:
        first, second, last = (part(at) for part in parts)
        step = second - first
        if not 0 <= (count := whole((last - first) / step)) < MOST_TERMS or whole(2 * step) == 0:
            raise Undefined("its factors do not lead to the last")
        return math.prod(first + j * step for j in range(count + 1))

    def _bind_series(self, tree: Node) -> Compiled:
        """The last term shows the pattern, and the leading terms say where it starts."""
        function = self._function_of(tree, tree.args[1])
        last, *leading = map(self._compile, tree.args[2:])

        def run(at: Values) -> Value:
            term, end, given = function(at), whole(last(at)), [part(at) for part in leading]
            for start in range(4):
                with suppress(Undefined):
                    gaps = (term(arb(start + j)) - value for j, value in enumerate(given))
                    if end < MOST_TERMS and all(values.size(gap) < 1e-40 for gap in gaps):
                        return sum(map(term, map(arb, range(start, end + 1))), arb(0))
            raise Undefined("its terms do not lead to the last")

        return run

    def _bind_iterate(self, tree: Node) -> Compiled:
        step, (times, start) = (
            self._function_of(tree, tree.args[1]),
            map(self._compile, tree.args[2:]),
        )

        def run(at: Values) -> Value:
            if not 0 <= (count := whole(times(at))) < MOST_TERMS:
                raise TooSlow("it is iterated too often")
            function = step(at)
            return reduce(lambda x, _: function(x), range(count), start(at))

        return run

    def _bind_derivative(self, tree: Node) -> Compiled:
        function, cost = self._function_of(tree, tree.args[2]), weight(tree.args[2])
        order, place = self._compile(tree.args[1]), self._compile(tree.args[3])
        outer = {part.text for part in tree.args[2].walk() if part.kind == "symbol"}

        def run(at: Values) -> Value:
            if not 0 <= (count := whole(order(at))) <= MOST_DERIVATIVES:
                raise TooSlow("its derivative is of too high an order")
            if any(isinstance(at.get(x), arb_series) for x in outer):
                raise Undefined("it has a mixed derivative")
            self.budget.spend(cost * (1 + count // 4))
            slope, x = partial(values.differentiated, function(at), count), place(at)
            is_end = not self._intervals and isinstance(x, arb) and abs(abs(x) - 1) < 1e-20
            with suppress(*[Undefined, ValueError] * is_end):
                return values.finite(slope(x)) if is_end else slope(x)
            self.estimated = True  # from inside [-1, 1], where a series has no end point
            inside = (x * (1 - arb(2) ** -j) for j in range(8, 49, 8))
            return analysis.extrapolated([values.finite(slope(y)) for y in inside])

        return run

    def _bind_limit(self, tree: Node) -> Compiled:
        function, target = self._function_of(tree, tree.args[2]), self._compile(tree.args[1])
        is_costly = tree.args[2].has("sum", "prod", "integral", "rule", "iterate")
        powers = range(4, 9) if is_costly else range(8, 41, 8)

        def run(at: Values) -> Value:
            end, self.estimated = target(at), True
            if end.is_finite():
                places = [
                    end
                    + arb(2) ** -j * (-1 if tree.text == "-" or (end == 1 and not tree.text) else 1)
                    for j in powers
                ]
            else:
                places = [arb(2**j if end > 0 else -(2**j)) for j in powers]
            return analysis.extrapolated([values.finite(function(at)(x)) for x in places])

        return run

    def _bind_extreme(self, tree: Node) -> Compiled:
        function, ends = (
            self._function_of(tree, tree.args[3]),
            [*map(self._compile, tree.args[1:3])],
        )
        sign, counts = 1 if "max" in tree.text else -1, "whole" in tree.text

        def run(at: Values) -> Value:
            value, self.estimated = function(at), True
            low, high = (end(at) for end in ends)
            return sign * analysis.largest(lambda x: sign * value(x), low, high, counts)

        return run

    def _bind_sum(self, tree: Node) -> Compiled:
        index, first, last, condition, term = tree.args
        neutral = node("number", text="0" if tree.kind == "sum" else "1")
        guarded = node("cases", term, condition, neutral, node("all")) if condition.args else term
        function, ends = self._function_of(tree, guarded), list(map(self._compile, (first, last)))
        is_instance, smooth = term.has("unknown"), self._function_of(tree, term)
        is_plain = not term.has("cases", "rule", *BINDERS) and not any(
            part.text in ("<", r"\le", r"\ne") for part in condition.args
        )

        def terms(at: Values, indices: Iterator[int] | range) -> Iterator[Value]:
            return map(function(at), map(arb, indices))

        def run(at: Values) -> Value:
            start, end = (part(at) for part in ends)
            if not start.is_finite() and last == INFINITY and tree.kind == "sum":
                both = terms(at, itertools.count(0)), terms(at, itertools.count(-1, -1))
                self.estimated = True
                return analysis.infinite_sum(map(operator.add, *both))
            low = whole(start)
            if last == INFINITY and index not in guarded.walk() and tree.kind == "sum":
                raise Divergent("its terms do not depend on the index, so the sum is infinite")
            if last == INFINITY and not is_instance:
                self.estimated, endless = True, terms(at, itertools.count(low))
                if tree.kind == "prod":
                    return analysis.infinite_sum(x.log() for x in endless).exp()
                if not is_plain:
                    return analysis.infinite_sum(endless)
                return analysis.infinite_sum(endless, partial(analysis.tail, smooth(at), low))
            high = _INSTANCE_TERMS if last == INFINITY else whole(end)
            if high - low > MOST_TERMS:
                raise TooSlow("it has too many terms")
            found = terms(at, range(low, high + 1))
            return sum(found, arb(0)) if tree.kind == "sum" else math.prod(found, start=arb(1))

        return run

    _bind_prod = _bind_sum
