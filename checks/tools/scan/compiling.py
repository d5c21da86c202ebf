"""A tree as a function of its symbols' balls: arithmetic, conditions and recursions."""

import itertools
import math
import operator
import random
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce

from flint import acb, arb, ctx, fmpq

from checks.formulas.tree import TWO, Node
from checks.tools.scan import analysis, functions, values
from checks.tools.scan.functions import FUNCTIONS
from checks.tools.scan.values import Pole, Undefined, Value, centre, whole

Values = dict[str, Value]
Compiled = Callable[[Values], Value]
Rules = Mapping[str, tuple[tuple[str, ...], Node]]
_CONSTANTS = {"pi": arb.pi, "e": arb.const_e, "oo": arb.pos_inf, "euler": arb.const_euler}
_CONSTANTS["i"] = lambda: acb(0, 1)
_HOLDS = {"<": (-1,), r"\le": (-1, 0), ">": (1,), r"\ge": (0, 1), "=": (0,), r"\ne": (-1, 1)}
BINDERS = {"integral", "limit", "sum", "prod", "derivative", "iterate", "series", "extreme"}
_IMPURE = BINDERS | {"unknown", "order", "rule"}
_OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": operator.add,
    "mul": operator.mul,
    "neg": operator.neg,
    "pow": values.power,
}


class OutOfSteps(Exception):
    """A relation has used up its share of work."""


class Budget:
    """Counts operations, not seconds, so that a verdict does not depend on the machine."""

    def __init__(self, steps: int, shared: "Budget | None" = None) -> None:
        self.left = steps
        # Readings and repairs mostly leave one side as it was.
        self.known: dict[object, tuple[Value, set[object], bool]] = shared.known if shared else {}
        self.paid: set[object] = shared.paid if shared else set()  # integrals

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps


def ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


@cache
def _instance(title: str) -> tuple[float, ...]:
    draw = random.Random(title)
    return tuple(draw.uniform(0.4, 1.4) for _ in range(5))


def weight(tree: Node) -> int:
    return sum(1 for _ in tree.walk())


def _applied(function: Callable[..., Value], parts: list[Compiled]) -> Compiled:
    """One and two arguments are written out, since most of a scan's time is spent here."""
    match parts:
        case [only]:
            return lambda at: function(only(at))
        case [first, second]:
            return lambda at: function(first(at), second(at))
    return lambda at: function(*[part(at) for part in parts])


def _quotient(above: Compiled, below: Compiled) -> Compiled:
    def run(at: Values) -> Value:
        value = above(at)
        try:
            return value / below(at)
        except Pole:
            return value * 0

    return run


class Compiler:
    """`touched` collects where unknown functions were needed. Two sides that need them at
    different places agree only by a property of those functions, which no instance has."""

    def __init__(self, rules: Rules, budget: Budget) -> None:
        self.rules, self.budget = rules, budget
        self.touched: set[object] = set()
        self.estimated = False  # whether some error was estimated, not bounded
        self.orders: Callable[[Node, Value], Value] = lambda *_: arb(0)  # the value of an O-term
        self._compiled: dict[Node, tuple[Compiled, int]] = {}
        self._intervals: list[tuple[float, float]] = []
        self._depth, self._in_order = 0, False
        self._loop: Node | None = None  # the variable of the innermost loop being compiled

    def _metered(self, tree: Node) -> Compiled:
        if tree not in self._compiled:
            self._compiled[tree] = self._compile(tree), weight(tree)
        compiled, cost = self._compiled[tree]

        def run(at: Values) -> Value:
            self.budget.spend(cost * (1 + ctx.prec // 1024))
            return compiled(at)

        return run

    def _compile(self, tree: Node) -> Compiled:
        """What does not change in a loop is computed once."""
        if (
            not self._loop
            or not tree.args
            or any(p == self._loop or p.kind in _IMPURE for p in tree.walk())
        ):
            return self._built(tree)
        loop, self._loop = self._loop, None
        compiled, self._loop = self._built(tree), loop
        names = list({part.text for part in tree.walk() if part.kind == "symbol"})
        last: list[Value] = [None, None, None]

        def run(at: Values) -> Value:
            inputs = [*map(at.get, names)]
            if last[0] != ctx.prec or not all(map(operator.is_, inputs, last[1])):
                last[:] = ctx.prec, inputs, compiled(at)
            return last[2]

        return run

    def _built(self, tree: Node) -> Compiled:
        if tree.kind == "symbol":
            return operator.itemgetter(tree.text)
        if tree.kind == "number":
            exact = Fraction(tree.text)
            constant = ball(exact)
            return (lambda _: constant) if constant.is_exact() else lambda _: ball(exact)
        if tree.kind == "constant":
            return lambda _: _CONSTANTS[tree.text]()
        if binder := getattr(self, f"_bind_{tree.kind}", None):
            return binder(tree)
        parts = [self._compile(part) for part in tree.args]
        if tree.kind == "div":
            return _quotient(*parts)
        if tree.kind in ("add", "mul") and len(parts) != 2:
            return reduce(lambda *pair: _applied(_OPERATIONS[tree.kind], list(pair)), parts)
        if tree.kind == "pow" and tree.args[1] == TWO:
            return _applied(lambda x: x * x, parts[:1])
        if tree.kind == "pow" and tree.args[0].text in ("relu", "max"):  # its 0th power is a step
            return _applied(
                lambda x, y: x if centre(x).is_zero() and y >= 0 else values.power(x, y), parts
            )
        if tree.kind in _OPERATIONS:
            return _applied(_OPERATIONS[tree.kind], parts)
        if tree.text in ("max", "min") and len(parts) < 2:
            raise Undefined(f"the range of {tree.text} is not stated")
        if tree.kind == "function" and tree.text in FUNCTIONS:
            return _applied(FUNCTIONS[tree.text], parts)
        if method := getattr(self, f"_{tree.kind}", None):
            return lambda at: method(tree, parts, at)
        raise Undefined(f"{tree.text or tree.kind} cannot be evaluated")

    def _function(self, tree: Node, parts: list[Compiled], at: Values) -> Value:
        if tree.text != "hypergeometric":
            raise Undefined(f"{tree.text} cannot be evaluated")
        args = [part(at) for part in parts]
        try:
            value = functions.hypergeometric(*args)
            self.budget.spend(10 * len(args) + int(float(values.size(args[1]))))
        except functions.SlowSeries as series:
            self.budget.spend(10_000)
            value, self.estimated = analysis.infinite_sum(*series.args), True
        return value

    def _relation(self, tree: Node, parts: list[Compiled], at: Values) -> Value:
        gap = centre(parts[0](at)) - centre(parts[1](at))
        sign = 1 if gap > 0 else -1 if gap < 0 else 0 if gap.rad() < 1e-40 else None
        if sign is None:
            raise Undefined("a condition cannot be told")
        return arb(int(sign in _HOLDS[tree.text]))

    def _parity(self, tree: Node, parts: list[Compiled], at: Values) -> Value:
        return arb(int(whole(parts[0](at)) % 2 == int(tree.text)))

    def _all(self, _: Node, parts: list[Compiled], at: Values) -> Value:
        return arb(int(all(part(at) == 1 for part in parts)))

    def _cases(self, _: Node, parts: list[Compiled], at: Values) -> Value:
        for value, condition in zip(parts[::2], parts[1::2], strict=True):
            if condition(at) == 1:
                return value(at)
        raise Undefined("none of its cases applies")

    def _order(self, tree: Node, parts: list[Compiled], at: Values) -> Value:
        nested, self._in_order = self._in_order, True
        inside = parts[0](at)
        self._in_order = nested
        return inside if nested else self.orders(tree, inside)

    def _unknown(self, tree: Node, parts: list[Compiled], at: Values) -> Value:
        """A smooth, bounded and positive instance, the same wherever its name is."""
        args, (phase, *rates) = [part(at) for part in parts], _instance(tree.text)
        place: Sequence[object] = self._intervals or [round(float(centre(x)), 9) for x in args]
        self.touched.add((tree.text, *place))
        if "#,#" in tree.text:  # a matrix, which may well be symmetric
            rates, args = rates[:1], [*args, math.prod(args)]
        angle = sum((rate * x for rate, x in zip(itertools.cycle(rates), args)), arb(phase))
        return (angle.sin() + 1.5) / 3

    def _function_of(self, tree: Node, body: Node) -> Callable[[Values], Callable[[Value], Value]]:
        outer, self._loop = (
            self._loop,
            self._loop if tree.kind == "derivative" and self._loop else tree.args[0],
        )
        variable, compiled, self._loop = tree.args[0].text, self._metered(body), outer
        return lambda at: lambda x: compiled(at | {variable: x})
