"""Gives the names in a formula their meaning, under one reading of what is ambiguous.

The result is a tree with no `name` left: definitions are written out, and what has none is a
`symbol`, or an `unknown` function or sequence. A recursion becomes a `rule`, kept in a table.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from itertools import count

from checks.formulas.printing import latex
from checks.formulas.tree import (
    DOTS,
    INFINITY,
    LOOSELY,
    NOTHING,
    ONE,
    TWO,
    ZERO,
    Node,
    Unreadable,
    function,
    letters,
    name,
    node,
    number,
    product,
    ungrouped,
)
from checks.source.chains import Clause
from checks.source.conventions import COUNTS
from checks.source.heads import Definition, Trust

MAX_STEPS = 20_000  # parts of one relation, with its definitions written out
BOUND = "#"  # in the name of a variable that an operator binds

TERM_BY_TERM = "term by term"  # a reading in which infinite sums are cut short
IMAGINARY = "i is imaginary"
_FIRST_TERMS = 5
_VARIABLES = {*"rstuxz", r"\theta", r"\rho"}

SURE: Trust = "sure"
DOUBTFUL: Trust = "doubtful"

Scope = Mapping[Node, Node]
Choices = Mapping[Hashable, int]


@dataclass
class Notes:
    """What was met on the way."""

    options: dict[Hashable, tuple[Trust, ...]] = field(default_factory=dict)
    trust: Trust = "sure"
    used: dict[Definition, None] = field(default_factory=dict)
    rules: dict[str, tuple[tuple[str, ...], Node]] = field(default_factory=dict)
    letters: dict[str, set[str]] = field(default_factory=dict)  # that each symbol is written with
    opaque: set[str] = field(default_factory=set)  # symbols that stand for a norm or the like
    dependent: set[str] = field(default_factory=set)  # symbols whose definition was not used
    whole: set[str] = field(default_factory=set)
    ways: list[str] = field(default_factory=list)  # in which the sides were changed, in words


def symbols(tree: Node) -> set[str]:
    return {p.text for p in tree.walk() if p.kind == "symbol" and BOUND not in p.text}


def is_bound(tree: Node) -> bool:
    return any(part.kind == "symbol" and BOUND in part.text for part in tree.walk())


class Operators:
    """Everything but names."""

    def __init__(self, clause: Clause, choices: Choices) -> None:
        self.clause, self.at, self.choices = clause, clause, choices
        self.notes, self._count, self.steps = Notes(), count(), 0

    def choose(self, question: Hashable, *answers: Trust) -> int:
        """Which answer this reading takes, given how far each can be trusted."""
        if len(answers) > 1:
            self.notes.options[question] = answers
        place = min(self.choices.get(question, 0), len(answers) - 1)
        self.distrust(answers[place])
        return place

    def distrust(self, trust: Trust) -> None:
        self.notes.trust = max(self.notes.trust, trust, key=("sure", "doubtful", "excuse").index)

    def fresh(self, letter: str = "x") -> Node:
        return Node("symbol", f"{letter}{BOUND}{next(self._count)}")

    def counts(self, *trees: Node) -> None:
        """Notes that a symbol is used as only a whole number can be."""
        for tree in trees:
            found = symbols(tree)
            self.notes.whole |= found if len(found) == 1 or not tree.has("div", "pow") else set()

    def named(self, tree: Node, scope: Scope) -> Node:
        raise NotImplementedError

    def resolve(self, tree: Node, scope: Scope) -> Node:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise Unreadable(f"written out, it has over {MAX_STEPS:,} parts, the limit")
        if tree in scope and scope[tree].kind != "alias":
            return scope[tree]
        kind, args = tree.kind, tree.args
        if kind in ("name", "call", "raised"):
            return self.named(tree, scope)
        if kind == "group":
            value = self.resolve(args[0], scope)
            is_floor = tree.text == "[" and self.choose("[x]", SURE, "excuse")
            return function("floor", value) if is_floor else value
        if kind == "either":
            others: Trust = "excuse" if tree.text == LOOSELY else SURE
            place = self.choose(
                tuple(part.kind for part in args), SURE, *[others] * (len(args) - 1)
            )
            return self.resolve(args[place], scope)
        if kind in ("dots", "label", "iterate", "compose", "nothing", "token"):
            raise Unreadable("it leaves terms out" if kind == "dots" else "it is not a number")
        if kind == "mul" and DOTS in args:
            return self._elided(args, scope)
        if kind == "add" and (gaps := [x for x in args if x in (DOTS, node("neg", DOTS))]):
            return self._continued(args, args.index(gaps[0]), scope)
        if special := getattr(self, f"_{kind}", None):
            return special(tree, scope)
        value = tree._replace(args=tuple(self.resolve(part, scope) for part in args))
        if kind == "function" and tree.text in ("factorial", "factorial2"):
            self.counts(*value.args)
        elif kind == "pow" and value.args[0].kind == "neg":
            self.counts(value.args[1])
        elif (kind, tree.text) == ("function", "log"):
            bases: list[Trust] = ["excuse"] if value.has("symbol") else ["excuse", "excuse"]
            base = (None, TWO, number(10))[self.choose("base of log", SURE, *bases)]
            return node("div", value, function("log", base)) if base else value
        return value

    def symbol(self, text: str, written: set[str], opaque: bool = False) -> Node:
        self.notes.letters.setdefault(text, written)
        self.notes.opaque |= {text} if opaque else set()
        return Node("symbol", text)

    def _unknown(self, tree: Node, scope: Scope) -> Node:
        values = [scope.get(part, part) for part in tree.args]
        if bound := list(dict.fromkeys(filter(is_bound, values))):
            shape = [Node("token", f"#{bound.index(v)}") if v in bound else v for v in values]
            return node("unknown", *bound, text=latex(node("opaque", *shape)))
        return self.symbol(latex(node("opaque", *values)), letters(tree), opaque=True)

    def _elided(self, factors: tuple[Node, ...], scope: Scope) -> Node:
        """a (a-1) ... (a-n): the two factors before the dots give the step."""
        place = factors.index(DOTS)
        before = [self.resolve(part, scope) for part in factors[:place]]
        if before and before[-1].kind == "mul":
            before[-1:] = before[-1].args
        after = [self.resolve(part, scope) for part in factors[place + 1 :]]
        if len(before) < 2 or not after:
            raise Unreadable("it leaves terms out")
        self.distrust("doubtful")
        return product([*before[:-2], node("progression", *before[-2:], after[0]), *after[1:]])

    def _continued(self, terms: tuple[Node, ...], place: int, scope: Scope) -> Node:
        """A sum with dots. At its end, they stand for what is smaller than the last term."""
        self.distrust("doubtful")
        before, after = (
            [self.resolve(x, scope) for x in xs] for xs in (terms[:place], terms[place + 1 :])
        )
        if len(before) > 1 and not after and symbols(before[-1]):
            return node("add", *before, node("order", before[-1], text="o"))
        new = letters(node("all", *terms[place + 1 : place + 2])) - letters(
            node("all", *terms[:place])
        )
        if len(before) < 2 or len(new) != 1:
            raise Unreadable("it leaves terms out")
        variable, inner = self._binding(index := name(min(new)), scope)
        last, term = self.resolve(index, scope), self.resolve(terms[place + 1], inner)
        self.counts(last)
        series = node("series", variable, term, last, *before[-2:])
        return node("add", *before[:-2], series, *after[1:])

    def _binding(self, variable: Node, scope: Scope) -> tuple[Node, Scope]:
        fresh = self.fresh(variable.text)
        return fresh, {**scope, variable: fresh}

    def _sum(self, tree: Node, scope: Scope) -> Node:
        index, first, last, condition, term = tree.args
        variable, inner = self._binding(index, scope)
        if first == NOTHING:
            first = (ZERO, ONE)[self.choose("first index", "doubtful", "doubtful")]
        if last in (NOTHING, INFINITY) and self.choices.get(TERM_BY_TERM):
            last = node("add", first, number(_FIRST_TERMS))
            self.distrust("doubtful")
        ends = (
            self.resolve(first, scope),
            self.resolve(INFINITY if last == NOTHING else last, scope),
        )
        self.counts(*ends)
        outside = []
        if (
            tree.kind == "prod"
            and term.kind == "mul"
            and index.text not in letters(term.args[-1])
            and self.choose("reach of a product", "sure", "sure")
        ):
            term, outside = product(term.args[:-1]), [self.resolve(term.args[-1], scope)]
        parts = (self.resolve(part, inner) for part in (condition, term))
        return product([node(tree.kind, variable, *ends, *parts), *outside])

    _prod = _sum

    def _integral(self, tree: Node, scope: Scope) -> Node:
        variable, inner = self._binding(tree.args[0], scope)
        start, end, integrand = tree.args[1:]
        if start == NOTHING:  # over all the values that the variable takes
            if not {"e", "exp"} & {part.text for part in integrand.walk()}:
                raise Unreadable("an integral has no range")
            start = (node("neg", INFINITY), ZERO)[self.choose("start", "doubtful", "doubtful")]
            end = INFINITY
        ends = (self.resolve(part, scope) for part in (start, end))
        return node(tree.kind, variable, *ends, self.resolve(integrand, inner), text=tree.text)

    def _extreme(self, tree: Node, scope: Scope) -> Node:
        ways = ["whole", "real"][:: 1 if tree.args[0].text in COUNTS else -1]
        is_short = tree.args[2] != INFINITY and not letters(tree.args[2]) - {r"\pi"}
        way = ways[0 if is_short else self.choose(("values of", tree.args[0]), SURE, "excuse")]
        return self._integral(tree._replace(text=f"{way} {tree.text}"), scope)

    def _primed(self, tree: Node, scope: Scope) -> Node:
        """A prime on a bracket in one variable is a derivative. Else it may be a transpose."""
        bracket, opaque = tree.args
        found = letters(bracket) & _VARIABLES
        if len(found) != 1 or bracket.has("opaque") or not bracket.has("function", "div", "pow"):
            return self.resolve(opaque, scope)
        self.distrust("doubtful")
        return self.resolve(
            node("derivative", name(min(found)), number(len(tree.text)), bracket), scope
        )

    def _derivative(self, tree: Node, scope: Scope) -> Node:
        variable, inner = self._binding(tree.args[0], scope)
        order, operand = self.resolve(tree.args[1], scope), self.resolve(tree.args[2], inner)
        if variable not in operand.walk():  # the dependence is not written
            return self._unknown(node("opaque", Node("token", r"\partial"), *tree.args), scope)
        if len(symbols(operand)) > 0 and self.at is self.clause and tree.text != "partial":
            self.distrust("doubtful")  # another symbol may depend on the variable too
        self.counts(order)
        return node("derivative", variable, order, operand, self.resolve(tree.args[0], scope))

    def _limit(self, tree: Node, scope: Scope) -> Node:
        variable, inner = self._binding(tree.args[0], scope)
        parts = self.resolve(tree.args[1], scope), self.resolve(tree.args[2], inner)
        return node("limit", variable, *parts, text=tree.text)

    def _at(self, tree: Node, scope: Scope) -> Node:
        variable, low, high, operand = tree.args
        if variable == NOTHING:
            parts = (p for side in self.at.sides if side.tree for p in side.tree.walk())
            if len(found := {p.args[0] for p in parts if p.kind == "integral"}) != 1:
                raise Unreadable("the variable that takes its end values is not named")
            (variable,) = found

        def at(end: Node) -> Node:
            return self.resolve(operand, {**scope, variable: self.resolve(end, scope)})

        return at(low) if high == NOTHING else node("add", at(high), node("neg", at(low)))

    def _pochhammer(self, tree: Node, scope: Scope) -> Node:
        base, length = (self.resolve(ungrouped(part), scope) for part in tree.args)
        if any(part.text.startswith(r"\mathbf") for part in tree.args[0].walk()):
            raise Unreadable("it takes an entry of a vector")
        is_falling = self.choose("(a)_n", "sure", "excuse")
        self.counts(length)
        return function("falling" if is_falling else "rising", base, length)
