"""Expectations, variances and probabilities over one scalar variable whose law is given."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from checks.formulas.cases import condition
from checks.formulas.latex import Latex, read_latex, read_side
from checks.formulas.tokens import OPENING, closing, split
from checks.formulas.tree import ALWAYS, ONE, ZERO, Node, Unreadable, name, node
from checks.formulas.vocabulary import EXPECTATIONS, PROBABILITIES, VARIANCES
from checks.source import wording
from checks.source.chains import Clause

_SENTENCES = 12  # after it is given, in which a law is believed
INDEPENDENT = r"independent|i\.?i\.?d\.?"
_STANDARD = re.compile(r"standard (normal|gaussian)(?! (random )?(vector|matri|process))")
_IS_STANDARD = re.compile(
    rf"\s*(be|is|are|denotes?) (an?|the|(two )?({INDEPENDENT})) {_STANDARD.pattern}"
)
_STANDARD_BEFORE = re.compile(rf"{_STANDARD.pattern}( random)?( variable)?\s*$")

# The variable as a function of z, and the mean of F. Its parameters are a and b. Where there are
# several, books differ: the normal's b may be its deviation, and the exponential's a its mean.
_NORMAL = r"\int_{-\infty}^\infty F \cdot \exp(-z^2/2) dz \cdot (2\pi)^{-1/2}"
_HALF_LINE = r"\int_0^\infty F \cdot \exp(-z) \cdot z^{A} dz \cdot \frac{1}{(A)!}"
_BETA = r"\frac{(a+b-1)!}{(a-1)! \cdot (b-1)!}"
_MEANS = {
    ("normal", 2): [(r"a + \sqrt{b} z", _NORMAL), ("a + b z", _NORMAL)],
    ("uniform", 2): [("a + (b - a) z", r"\int_0^1 F dz")],
    ("pair", 2): [("a + (b - a) z", r"\sum_{z=0}^1 F/2")],
    ("exp", 1): [(value, _HALF_LINE.replace("A", "0")) for value in ("z/a", "a z")],
    ("chi", 1): [("2 z", _HALF_LINE.replace("A", "a/2-1"))],
    ("beta", 2): [("z", rf"\int_0^1 F \cdot z^{{a-1}} \cdot (1-z)^{{b-1}} dz \cdot {_BETA}")],
    ("bernoulli", 1): [("z", r"\sum_{z=0}^1 F \cdot a^z \cdot (1-a)^{1-z}")],
    ("binomial", 2): [("z", r"\sum_{z=0}^a F \cdot \binom{a}{z} \cdot b^z \cdot (1-b)^{a-z}")],
    ("poisson", 1): [("z", r"\sum_{z=0}^\infty F \cdot \exp(-a) \cdot a^z / z!")],
}
_NAMES = {
    "normal": "n|normal",
    "uniform": "u|unif|uniform",
    "exp": "exp|exponential",
    "beta": "beta",
    "bernoulli": "ber|bern|bernoulli",
    "binomial": "bin|binom|binomial",
    "poisson": "poi|pois|poisson",
}


@dataclass(frozen=True)
class Law:
    family: str
    parameters: tuple[Node, ...]

    @property
    def forms(self) -> list[tuple[Node, Node]]:
        return _forms(self.family, len(self.parameters))


STANDARD = Law("normal", (ZERO, ONE))


@cache
def _forms(family: str, count: int) -> list[tuple[Node, Node]]:
    return [(read_latex(value), read_latex(mean)) for value, mean in _MEANS[family, count]]


def _law(texts: list[str]) -> Law:
    while texts[:1] == ["{"] and closing(texts, 0) == 2:  # as a macro leaves them
        texts = [texts[1], *texts[3:]]
    if texts[:1] == [r"\chi"]:
        reader = Latex(texts[1:])
        below, above, _ = reader.scripts()
        count = below or (reader.bracketed() if reader.peek() == "(" else [])
        if above == ["2"] and not reader.peek():
            return Law("chi", (read_side(count),))
    word = re.sub(r"\\math\w+|\W", "", "".join(texts[:1])).lower()
    family = next((key for key, names in _NAMES.items() if re.fullmatch(names, word)), "")
    rest = texts[1:]
    if family == "uniform" and rest[:2] in (["(", "["], ["(", r"\{"]):
        rest = rest[1:-1]
    if not rest or rest[0] not in OPENING or closing(rest, 0) != len(rest) - 1:
        raise Unreadable("its law is not known")
    inside = ["-", "1", ",", "1"] if rest[1:-1] == [r"\pm", "1"] else rest[1:-1]
    found = Law(
        "pair" if family == "uniform" and rest[0] == r"\{" else family,
        tuple(map(read_side, split(inside, ","))),
    )
    is_vector = any(re.search(r"^[A-Z]$|mathbf|Sigma|Lambda", text) for text in inside)
    if (found.family, len(found.parameters)) not in _MEANS or (is_vector and family == "normal"):
        raise Unreadable("its law is not known")
    return found


def _known(texts: list[str]) -> Law | None:
    try:
        return _law(texts)
    except Unreadable:
        return None


class Laws:
    """Where a variable is introduced, with its law if that is given and known."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._by_name: dict[Node, list[tuple[Clause, Law | None]]] = defaultdict(list)
        for clause in clauses:
            subject, signs = clause.sides[0].tree, [sign.text for sign in clause.signs]
            if not subject or subject.kind != "name":
                continue
            if signs == [r"\sim"]:
                self._add(subject, clause, _known(clause.sides[1].texts), clauses)
            elif _IS_STANDARD.match(clause.after) or _STANDARD_BEFORE.search(clause.before):
                self._add(subject, clause, STANDARD, clauses)
            elif signs[:1] == ["="] or (not signs and wording.role(clause) == "definition"):
                self._by_name[subject].append((clause, None))

    def _add(
        self, subject: Node, clause: Clause, law: Law | None, clauses: Sequence[Clause]
    ) -> None:
        """In "x, y ~ N(0, 1)" the law is that of x too."""
        self._by_name[subject].append((clause, law))
        for other in clauses[max(0, clause.index - 1) : clause.index]:
            is_listed = other.sentence == clause.sentence and other.after.strip() in (
                ";",
                ",",
                "and",
            )
            if is_listed and not other.signs and (tree := other.sides[0].tree):
                self._by_name[tree].append((clause, law))

    def of(self, variable: Node, at: Clause) -> tuple[Clause, Law | None] | None:
        known = self._by_name.get(variable, [])
        place = bisect(known, at.index, key=lambda pair: pair[0].index)
        later = [p for p in known[place : place + 1] if p[0].sentence == at.sentence and p[1]]
        earlier = [p for p in known[max(0, place - 1) : place] if at.sees(p[0])]
        found = (p for p in later + earlier if at.sentence - p[0].sentence <= _SENTENCES)
        return next(found, None)


@dataclass(frozen=True)
class Mean:
    variable: Node
    law: Law
    operand: Node
    is_variance: bool
    is_near: bool  # its law is given in the same sentence, or the one before


def operator_parts(texts: list[str]) -> tuple[str, list[str], list[str]]:
    """The operator, its subscript and its operand. Raises `Unreadable` if it is no mean."""
    reader = Latex(texts)
    operator = reader.next()
    below, above, primes = reader.scripts()
    rest = texts[reader.place :]
    if above or primes or not rest or operator not in EXPECTATIONS | PROBABILITIES | VARIANCES:
        raise Unreadable("it is not an expectation")
    if rest[0] in OPENING and closing(rest, 0) == len(rest) - 1:
        rest = rest[1:-1]
    return operator, below, rest


def averaged(operator: str, texts: list[str]) -> Node:
    if operator in PROBABILITIES:
        return node("cases", ONE, condition(Latex([]), texts), ZERO, ALWAYS)
    return read_side(texts)


def variables(operand: Node) -> list[Node]:
    """Its names, without their powers."""
    parts = (part for part in operand.walk() if part.kind == "name")
    return [*dict.fromkeys(name(x.text, x.args[0].args, (), x.args[1].text) for x in parts)]


def mean_of(texts: list[str], laws: Laws, at: Clause) -> Mean:
    operator, below, rest = operator_parts(texts)
    operand, is_variance = averaged(operator, rest), operator in VARIANCES
    if (
        len(parts := split(below, r"\sim")) == 2
        and (variable := read_side(parts[0])).kind == "name"
    ):
        return Mean(variable, _law(parts[1]), operand, is_variance, True)
    given = {x: found for x in variables(operand) if (found := laws.of(x, at))}
    random = {x: pair for x, pair in given.items() if pair[1] or _is_drawn(pair[0])}
    if len(random) == 1:
        ((variable, (clause, law)),) = random.items()
        if law and (not below or read_side(below) == variable):
            return Mean(variable, law, operand, is_variance, at.sentence - clause.sentence < 2)
    raise Unreadable("it is not over one variable whose law is known")


def _is_drawn(clause: Clause) -> bool:
    return [sign.text for sign in clause.signs] == [r"\sim"]
