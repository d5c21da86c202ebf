"""What a name stands for: a definition, a power, a product, a derivative, or nothing known."""

import re
from functools import cached_property

from checks.formulas.printing import latex
from checks.formulas.tree import (
    ALWAYS,
    ONE,
    PI,
    TWO,
    UNIT,
    ZERO,
    Node,
    Unreadable,
    function,
    letters,
    name,
    node,
    number,
    ungrouped,
)
from checks.source.conventions import COUNTS, FUNCTION_LETTERS, is_arithmetical, measured_sphere
from checks.source.expansion import Expansion
from checks.source.heads import Head, head_of
from checks.source.meaning import DOUBTFUL, IMAGINARY, Scope, is_bound
from checks.source.opaque import IN_ONE_DIMENSION

_CONSTANTS = {r"\pi": PI, "e": Node("constant", "e"), r"\mathbf{I}": ONE}
_SPECIAL = {(r"\Gamma", 1): "gamma", (r"\Gamma", 2): "uppergamma", (r"\zeta", 1): "zeta"} | {
    (r"\gamma", 2): "lowergamma",
    (r"\mathrm{ReLU}", 1): "relu",
    **{(letter, 2): "beta" for letter in ("B", r"\mathrm{B}", r"\mathrm{Beta}")},
}

_MATRICES = {r"\Sigma", r"\Lambda", r"\mathbf{\Sigma}", r"\mathbf{\Lambda}"}
_DOTTED = re.compile(r"\\(dd?)ot\{(\\?[a-z]+)\}")


class Resolver(Expansion):
    def resolve(self, tree: Node, scope: Scope) -> Node:
        if is_arithmetical(tree) and self.paper.mentions("primes?"):
            raise Unreadable("it may be about primes")
        if tree.text == "abs" and letters(tree) & _MATRICES and not tree.has("opaque"):
            raise Unreadable("its bars may be a determinant")
        if tree.kind == "order" and tree.text == "Theta":
            kernel = name(r"\Theta")
            if self.is_function(kernel, {}) and not self.choose(("order", tree), "sure", "sure"):
                return self.named(node("call", kernel, *tree.args), scope)
            if any(is_bound(scope[x]) for x in tree.walk() if x in scope):
                raise Unreadable("its Theta may be a step function")
        if (dimension := measured_sphere(tree)) is None:
            return super().resolve(tree, scope)
        if self.choose("sphere", DOUBTFUL, "excuse"):  # some count the dimensions around it
            dimension = node("add", dimension, node("neg", ONE))
        half = node("div", node("add", self.resolve(dimension, scope), ONE), TWO)
        return node("div", node("mul", TWO, node("pow", PI, half)), function("gamma", half))

    def named(self, tree: Node, scope: Scope) -> Node:
        power = None
        if tree.kind == "raised":
            tree, power = tree.args[0], self.resolve(tree.args[1], scope)
        if (head := head_of(tree)) is None:
            value = self.applied(tree.args[0], tree.args[1:], scope)
        elif head.args and self._is_product(head, scope):
            factor = self.resolve(head.args[0], scope)
            factor = node("pow", factor, power) if power else factor
            return node("mul", self.resolve(head.name, scope), factor)
        else:
            value = self.value(head, scope)
        return node("pow", value, power) if power else value

    def _is_product(self, head: Head, scope: Scope) -> bool:
        bare, (first, *others) = name(head.letter), head.args
        if others or scope.get(bare, bare).kind == "alias" or first.kind == "opaque":
            return head.letter == r"\pi" and not others
        if bare in scope and not head.below and not head.primes:
            return True
        if head.letter == "e" or (
            head.letter == r"\pi" and not head.below and first.kind != "name"
        ):
            return True
        plain = head._replace(above=())
        if (head.letter, 1) in _SPECIAL or any(self.is_function(h.name, {}) for h in (head, plain)):
            return bare in first.walk() and not head.below
        if (
            first.kind in ("name", "number")
            or head.primes
            or any(x.kind == "group" for x in head.above)
        ):
            return False
        if (
            head.letter in FUNCTION_LETTERS
            or head.letter.startswith(r"\mathrm")
            or (head.below and first.kind != "add")
        ):
            return False
        if head.letter not in self.paper.definitions.called or plain.name in first.walk():
            return True
        if head.letter not in COUNTS:  # a function elsewhere in the paper
            self.distrust("doubtful")
        return not self.choose(("product", head.letter), "sure", "sure")

    def applied(self, tree: Node, args: tuple[Node, ...], scope: Scope) -> Node:
        """An expression in functions, at an argument."""
        if tree.kind == "iterate":
            variable, times = self.fresh(), self.resolve(tree.args[1], scope)
            self.counts(times)
            step = self.applied(tree.args[0], (variable,), {**scope, variable: variable})
            return node("iterate", variable, step, times, self.resolve(args[0], scope))
        if tree.kind == "compose":
            for part in reversed(tree.args):
                value = self.applied(part, args, scope)
                args, scope = (value,), {**scope, value: value}
            return value
        if tree.kind in ("add", "neg", "mul", "div", "group"):
            parts = [
                self.applied(x, args, scope)
                if x.kind != "name" or self.is_function(x, scope)
                else self.resolve(x, scope)
                for x in tree.args
            ]
            return parts[0] if tree.kind == "group" else node(tree.kind, *parts)
        if tree.kind == "name":
            return self.value(
                Head(tree.text, tree.args[1].text, tree.args[0].args, tree.args[1].args, args),
                scope,
            )
        return self.resolve(tree, scope)

    def value(self, head: Head, scope: Scope) -> Node:
        bare = scope.get(name(head.letter))
        if bare and bare.kind == "alias" and (other := head_of(bare.args[0])) and not head.below:
            head = other._replace(
                primes=head.primes, above=other.above or head.above, args=head.args
            )
            outer, self.at = self.at, self.clause  # it means what it did where it was passed
            value = self.value(head, {key: x for key, x in scope.items() if x is not bare})
            self.at = outer
            return value
        if head.tree in scope:
            return scope[head.tree]
        if bare and [latex(x) for x in head.below] == ["+"] and not head.args:
            part = function("relu", bare)
            return node("pow", part, self.resolve(head.above[0], scope)) if head.above else part
        if head.below and not head.args and self.at is self.clause:
            earlier = [
                args
                for args in self.paper.arguments(head, self.at)
                if self.is_function(args[0], {})
            ]
            if place := self.choose(
                ("argument of", head.letter), "sure", *[DOUBTFUL] * len(earlier)
            ):
                # m_k(f) may be shortened to m_k once f is fixed.
                head = head._replace(args=earlier[place - 1])
        plain = head._replace(above=())
        for index in (x for x in head.below if x.kind in ("add", "mul") and self.at is self.clause):
            self.notes.whole |= letters(index) & set("pqrRstT")
        if scope.get(plain.tree, ONE).kind == "alias":
            raise Unreadable(f"the function {head.letter} has no argument")
        if plain.tree not in scope and (defined := self._defined(head, scope)):
            return defined
        is_raised = len(head.above) == len(head.args) == 1 and self.is_function(plain.name, scope)
        if is_raised and self.choose(("iterate", head.letter), "sure", "excuse"):
            return self.applied(node("iterate", plain.name, head.above[0]), head.args, scope)
        if len(head.above) == 1 and head.above[0].kind not in ("group", "label", "opaque"):
            if head.args and head.above[0] == node("neg", ONE):
                raise Unreadable("it may take the inverse of a function")
            is_known = plain.tree in scope or self.meanings(plain) or (head.letter, 1) in _SPECIAL
            if (
                is_known
                or not head.args
                or (head.above[0].kind == "number" and head.above[0].text == "2")
            ):
                return node("pow", self.value(plain, scope), self.resolve(head.above[0], scope))
        if len(head.args) == 1 and head.primes and self._is_differentiable(head):
            return self._differentiated(head._replace(primes=""), number(len(head.primes)), scope)
        dotted = _DOTTED.fullmatch(head.letter)
        if dotted and len(head.args) == 1 and not head.primes:
            below_dots = head._replace(letter=dotted[2])
            if self.is_function(below_dots.name, scope):
                self.distrust("doubtful")
                return self._differentiated(below_dots, number(len(dotted[1])), scope)
        if len(head.above) == 1 and head.above[0].kind == "group" and not self.meanings(head):
            if len(head.args) == 1 and self.is_function(plain.name, scope):
                self.distrust(
                    "sure"
                    if self.at is not self.clause or letters(head.above[0]) <= set("kjnmr")
                    else "doubtful"
                )
                return self._differentiated(plain, self.resolve(head.above[0], scope), scope)
            if not head.args and (plain.tree in scope or head.letter == "e"):
                return node("pow", self.value(plain, scope), self.resolve(head.above[0], scope))
        return self._undefined(head, scope)

    @cached_property
    def _may_be_complex(self) -> bool:
        text = "".join(map(str, self.clause.sides))
        return bool(re.search(r"e\^|\\exp", text)) and not re.search(r"_(\{[^}]*)?\bi\b", text)

    def _derivative(self, tree: Node, scope: Scope) -> Node:
        """In dF/dx, a function F is taken at the arguments with which it was defined."""
        variable, order, operand = tree.args
        if (head := head_of(operand)) and not head.args:
            for found in reversed(self.paper.definitions.near(head.letter, self.at)):
                is_earlier = found.clause.index < self.at.index and self.at.sees(found.clause)
                if is_earlier and variable in found.head.args and found.head.name == operand:
                    return super()._derivative(
                        tree._replace(args=(variable, order, found.head.tree)), scope
                    )
        return super()._derivative(tree, scope)

    def _is_differentiable(self, head: Head) -> bool:
        return head.letter not in "Cc" and not head.letter.startswith(r"\mathbf")

    def _differentiated(self, head: Head, order: Node, scope: Scope) -> Node:
        variable, at = self.fresh(), self.resolve(head.args[0], scope)
        self.counts(order)
        operand = self.value(head._replace(args=(variable,)), {**scope, variable: variable})
        return node("derivative", variable, order, operand, at)

    def _undefined(self, head: Head, scope: Scope) -> Node:
        if head.letter in ("I", r"\mathbf{I}") and self.choices.get(IN_ONE_DIMENSION):
            return ONE
        if head.tree == name("i") and self._may_be_complex:
            if not self.choose(IMAGINARY, DOUBTFUL, "excuse"):
                return UNIT
        elif head.tree in (name("i"), name("j")):
            if self.choose((IMAGINARY, head.letter), "sure", "excuse"):
                return UNIT
        elif head.letter == "I" and not head.slots:
            self.choose(IN_ONE_DIMENSION, "sure", "doubtful")
        is_charge = head.tree == name("e") and self.paper.mentions("charges?|electrons?|coulomb")
        if is_charge and not re.search(r"e\^\{[^2]", "".join(map(str, self.clause.sides))):
            return self.symbol("e", {"e"})
        if not head.slots and not head.primes and head.letter in _CONSTANTS:
            return _CONSTANTS[head.letter]
        if head.slots == head.args and (title := _SPECIAL.get((head.letter, len(head.args)))):
            self.distrust("sure" if title == "gamma" else "doubtful")
            return function(title, *(self.resolve(x, scope) for x in head.args))
        if head.letter == r"\delta" and len(head.below) == len(head.slots) == 2:
            pair = [self.resolve(x, scope) for x in head.below]
            self.counts(*pair)
            return node("cases", ONE, node("relation", *pair, text="="), ZERO, ALWAYS, text="delta")
        below, above = ([self._index(x, scope) for x in part] for part in (head.below, head.above))
        if len(below) == 1 and not above and f"{head.letter}{head.primes}_{{#}}" in self.sequences:
            moving = below = [self._argument(head.below[0], scope)]
            self.counts(*below)
        else:
            moving = [x for x in below + above if is_bound(x)]
        shape = [
            [Node("token", "#") if x in moving else x for x in part] for part in (below, above)
        ]
        letter = scope.get(name(head.letter)) if head.below and head.letter not in COUNTS else None
        text = latex(name(head.letter, shape[0], shape[1], head.primes))
        if head.args and head.letter in "Cc" and not moving:  # a constant that depends on them
            return self.symbol(latex(head.tree), letters(head.tree))
        if moving or head.args or (letter and is_bound(letter)):
            args = [self._argument(x, scope) for x in head.args]
            return node("unknown", *map(ungrouped, moving), *args, text=text)
        is_vector = head.letter.startswith(r"\math") and not head.below
        return self.symbol(text, letters(head.tree), opaque=is_vector or bool(head.above))

    def _index(self, tree: Node, scope: Scope) -> Node:
        """With the variables put in, but no definition: x_c is not x_2 where c = 2."""
        if tree in scope:
            return scope[tree]
        if any(part in scope and is_bound(scope[part]) for part in tree.walk()):
            value = self.resolve(tree, scope)
            return node("group", value) if tree.kind == "group" else value
        return tree._replace(args=tuple(self._index(part, scope) for part in tree.args))

    def _argument(self, tree: Node, scope: Scope) -> Node:
        try:
            return self.resolve(tree, scope)
        except Unreadable:
            return self.symbol(latex(tree), letters(tree), opaque=True)
