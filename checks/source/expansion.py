"""Writes a name's definition out, or makes a rule of it if it is recursive or has cases."""

from collections.abc import Hashable, Iterator

from checks.formulas.printing import latex
from checks.formulas.tree import (
    ONE,
    ZERO,
    Node,
    Unreadable,
    function,
    is_letter,
    letters,
    name,
    node,
)
from checks.source import wording
from checks.source.chains import Clause
from checks.source.conventions import COUNTS
from checks.source.heads import Definition, Head, Trust, shifted
from checks.source.meaning import Choices, Scope, symbols
from checks.source.opaque import Opaque
from checks.source.paper import Paper

MOST_MEANINGS = 5
_BESIDE = 6  # clauses within which a base case or another branch belongs to a definition


class Expansion(Opaque):
    def __init__(self, paper: Paper, clause: Clause, choices: Choices) -> None:
        super().__init__(paper, clause, choices)
        self._open: list[Definition] = []
        self._recursive: set[Definition] = set()
        self._rule_names: dict[Definition, str] = {}
        self.sequences: set[str] = set()  # unknown, and summed over: a_1 is then a term too

    def choose(self, question: Hashable, *answers: Trust) -> int:
        settled = self.paper.settled.get(question)
        return super().choose(question, *answers) if settled is None else settled

    def meanings(self, head: Head) -> list[tuple[Definition, Trust]]:
        found = self.paper.meanings(head, self.at, self.clause)
        if self.at is not self.clause:  # inside a definition, only what is likely
            likely = [pair for pair in found if pair[1] != "excuse"]
            return likely[: 1 if likely and likely[0][1] == "sure" else 2]
        return found[:MOST_MEANINGS]

    def applied(self, tree: Node, args: tuple[Node, ...], scope: Scope) -> Node:
        raise NotImplementedError

    def is_function(self, tree: Node, scope: Scope) -> bool:
        """Whether a name that has no argument here is defined as a function of one."""
        if tree.kind != "name" or tree in scope:
            return False
        head = Head(tree.text, "", tree.args[0].args, tree.args[1].args, (name("x"),))
        found = [d for d, trust in self.meanings(head) if trust != "excuse"]
        return tree.text == r"\mathrm{ReLU}" or any(d.head.args or self._is_map(d) for d in found)

    def _is_map(self, found: Definition) -> bool:
        """Defined with no argument, but from functions: f = g \\circ g."""
        if found.head.args or not found.body or found in self._open:
            return False
        self._open.append(found)
        parts = [found.body] if found.body.kind == "name" else found.body.args
        answer = found.body.has("iterate", "compose") or any(self.is_function(p, {}) for p in parts)
        self._open.pop()
        return answer

    def _defined(self, head: Head, scope: Scope) -> Node | None:
        found = [pair for pair in self.meanings(head) if self._takes(pair[0], head, scope)]
        if not found:
            return None
        options: list[tuple[Definition | None, Trust]] = list(found)
        is_set = found[0][1] == "sure" and not self.paper.is_past(found[0][0], self.at)
        if not head.args and (self.at is self.clause or not head.slots or not is_set):
            # It may be meant as any number.
            options.insert(is_set, (None, "doubtful" if is_set else "sure"))
        elif found[0][1] == "excuse" or (found[0][1] == "doubtful" and head.slots == head.args):
            options.insert(0, (None, "sure"))
        question = (head.letter, head.primes, *(d and d.clause.index for d, _ in options[:2]))
        options = [
            (d, "excuse" if d and self.paper.is_past(d, self.at) else trust) for d, trust in options
        ]
        chosen = options[self.choose(question, *(trust for _, trust in options))][0]
        is_circular = (
            chosen in self._open and chosen and not any(map(chosen.is_variable, chosen.head.slots))
        )
        is_implicit = chosen and not chosen.head.slots and chosen.head.letter in chosen.letters
        if not chosen or not chosen.body or is_circular or is_implicit:
            if found[0][1] == "sure" and found[0][0].kind != "case":
                self.notes.dependent.add(latex(head.name))
            return None
        if len(head.args) == len(chosen.head.args) == 1 and self.at is self.clause:
            # A kernel keeps its name as a function of the angle, and of its cosine.
            is_angle = [r"\theta" in letters(x) for x in (*chosen.head.args, *head.args)]
            if is_angle[0] != is_angle[1] and self.choose(("angle", head.letter), "sure", "excuse"):
                head = head._replace(
                    args=(function("arccos" if is_angle[0] else "cos", *head.args),)
                )
        return self._written_out(chosen, head, scope)

    def _takes(self, found: Definition, head: Head, scope: Scope) -> bool:
        if found.head.args and found.body and not found.letters:
            return False  # one branch of a function, as in "f(x) = 1 for x > 0"
        if found.kind == "case" and found.body in (ZERO, ONE) and head.letter in COUNTS:
            uses = sum(side.texts.count(head.letter) for side in self.clause.sides)
            if uses > 3 and len(self.clause.before.split()) > 3:
                return False  # no one writes k so often to mean 0
        for slot, part in zip(found.head.args, head.args, strict=False):
            if not is_letter(slot) and slot != part and self.is_function(part, scope):
                return False  # it is defined for one particular function
        if not head.args or found.head.args or self._is_map(found):
            return True
        return (
            len(head.args) == 1
            and self.is_function(head.args[0], scope)
            and len(self._called(found)) == 1
        )

    def _called(self, found: Definition) -> set[str]:
        """The functions in a body that are bare letters, for which a use may give another."""
        calls = (part.args for part in (found.body or ONE).walk() if part.kind == "call")
        return {
            f.text for f, *args in calls if is_letter(f) and [x.kind for x in args] == ["name"]
        } - {r"\Gamma"}

    def _bindings(self, found: Definition, head: Head, scope: Scope) -> Iterator[tuple[Node, Node]]:
        given = head._replace(below=head.below[: len(found.head.below)]).slots
        for slot, part in zip(found.head.slots, given, strict=False):
            if not found.is_variable(slot):
                continue
            if shift := shifted(slot):
                yield shift[0], node("add", self.resolve(part, scope), node("neg", shift[1]))
            elif (
                slot in found.head.args
                and (slot == part or slot.text in self._called(found))
                and self.is_function(part, scope)
            ):
                yield slot, node("alias", part)
            else:
                yield slot, self.resolve(part, scope)
        if head.args and not found.head.args and not self._is_map(found):
            yield name(min(self._called(found))), node("alias", head.args[0])

    def _body(self, found: Definition, head: Head, scope: Scope) -> tuple[Node, Node]:
        """Its value, and the condition under which the paper gives it."""
        assert found.body
        inner = {**scope, **dict(self._bindings(found, head, scope))}
        is_map = bool(head.args) and self._is_map(found)
        args = tuple(self.resolve(x, scope) for x in head.args) if is_map else ()
        self.notes.used[found] = None
        outer, self.at = self.at, self.at if found.kind == "hint" else found.clause
        self._open.append(found)
        try:
            guard = node("all", *(self.resolve(x, inner) for x in self.paper.guards(found)))
            if is_map:
                return self.applied(found.body, args, inner | {x: x for x in args}), guard
            return self.resolve(found.body, inner), guard
        finally:
            self.at = outer
            self._open.pop()

    def _shows_arguments(self, found: Definition, head: Head, value: Node, scope: Scope) -> bool:
        """False for L(W) = sum of w_i^2, whose dependence on W is not in its letters."""
        parts = set(value.walk())
        if not value.has("unknown") and not symbols(value) & self.notes.opaque:
            return True
        for slot, given in self._bindings(found, head, scope):
            if (
                slot in found.head.args
                and given.kind not in ("alias", "number")
                and not given.has("sum", "integral", "iterate", "derivative")
                and given not in parts
                and not any(latex(given) in part.text for part in parts)
            ):
                return False
        return True

    def _written_out(self, found: Definition, head: Head, scope: Scope) -> Node | None:
        if found in self._open:
            self._recursive.add(found)
        elif found not in self._recursive and not self.paper.guards(found):
            value, _ = self._body(found, head, scope)
            if found not in self._recursive:
                return value if self._shows_arguments(found, head, value, scope) else None
        if any(self.is_function(part, scope) for part in head.args):
            if found in self._open:
                raise Unreadable(f"{latex(head.tree)} is defined by itself")
            return node("cases", *self._body(found, head, scope))
        is_given = [found.is_variable(x) for x in found.head.slots] + [True] * len(head.args)
        given = head._replace(below=head.below[: len(found.head.below)]).slots
        args = [self.resolve(x, scope) for x, keep in zip(given, is_given, strict=False) if keep]
        self.counts(*args[: len(args) - len(head.args)] if found in self._recursive else ())
        if found not in self._rule_names:
            self._tabulate(found, head, is_given)
        return node("rule", *args, text=self._rule_names[found])

    def _tabulate(self, found: Definition, head: Head, is_given: list[bool]) -> None:
        """A recursion or a definition in parts, with the base cases and branches beside it."""
        title = self._rule_names[found] = f"{latex(found.head.name)}:{len(self._rule_names)}"
        own = found.head._replace(args=head.args)
        slots = [self.fresh() if keep else x for x, keep in zip(own.slots, is_given, strict=False)]
        scope = {x: x for x in slots if x.kind == "symbol"}
        low, high = len(own.below), len(own.below) + len(own.above)
        general = own._replace(
            below=tuple(slots[:low]), above=tuple(slots[low:high]), args=tuple(slots[high:])
        )
        bases, branches = [], []
        for other in self.paper.definitions.near(own.letter, found.clause):
            is_beside = abs(other.clause.index - found.clause.index) <= _BESIDE
            if (
                not other.body
                or not found.fits(other.head)
                or (other.kind != "stated" and not is_beside)
            ):
                continue
            pairs = zip(other.head.slots, slots, strict=False)
            fixed = [
                node("relation", x, y, text="=")
                for x, y in pairs
                if x.kind == "number" and y in scope
            ]
            is_value = len(own.slots) > len(own.args) and any(
                x.kind == "number" for x in other.head.args
            )
            if is_value:
                continue  # a value at one argument is claimed of it, and starts no recursion
            if fixed and len(other.head.slots) == len(slots):
                bases.append((other, fixed))
            elif other is found or (is_beside and self.paper.guards(other)):
                branches.append((other, fixed))
        given = [
            pair
            for pair in bases
            if wording.role(pair[0].clause) == "definition"
            or pair[0].clause.sentence <= found.clause.sentence
        ]
        bases = given or bases  # later values are claims
        bases = [pair for pair in bases if pair[0].clause is not self.clause] or bases
        bases.sort(key=lambda pair: abs(pair[0].clause.index - found.clause.index))
        cases: list[Node] = []
        for other, fixed in bases + (branches or [(found, [])]):
            value, guard = self._body(other, general, scope)
            cases += [value, node("all", *fixed, guard)]
        self.notes.rules[title] = tuple(x.text for x in scope), node("cases", *cases)
