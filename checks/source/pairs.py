"""Means over two jointly normal variables, as in the kernel of a wide layer."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from checks.formulas.latex import read_side
from checks.formulas.tokens import closing, split
from checks.formulas.tree import ONE, ZERO, Node, Unreadable, name, node, number
from checks.formulas.vocabulary import VARIANCES, is_name
from checks.source import laws
from checks.source.chains import Clause
from checks.source.heads import head_of
from checks.source.paper import Paper

_PROJECTIONS = (r"\mathrm{first}", r"\mathrm{second}")
_NORMAL = re.compile(r"(N|\\mathcal\{N\})\((0|\\mathbf\{0\}),")
_IDENTITY = re.compile(r"(I|\\mathbf\{I\})(_.*)?")
_CORRELATED = re.compile(r"standard (normal|gaussian)[\w ]* (correlation|covariance)\s*$")
_LATELY = 10  # clauses
_VECTOR = r"(?:\\math\w+\{\S+\}|\\[a-z]+|[A-Za-z])(?: _ \S+)?(?: ')?"


@dataclass(frozen=True)
class Pair:
    """Both have mean zero."""

    variables: tuple[Node, ...]
    covariance: tuple[Node, Node, Node]  # the first variance, the cross term, the second
    operand: Node


def _bare(texts: list[str]) -> list[str]:
    """Without the braces around single tokens that macros leave."""
    return re.sub(r"(?<!\S)\{ (\S+) \}(?!\S)", r"\1", " ".join(texts)).split()


def _covariance(law: list[str]) -> list[str]:
    law = _bare(law)
    if not _NORMAL.match("".join(law)) or closing(law, 1) != len(law) - 1:
        raise Unreadable("its law is not known")
    return law[4:-1]


def _entries(texts: list[str], paper: Paper, at: Clause) -> tuple[Node, Node, Node]:
    if (head := head_of(None if "&" in texts else read_side(texts))) and not head.args:
        for found, _ in paper.meanings(head, at, at)[:1]:
            is_near = found.head == head and abs(found.clause.sentence - at.sentence) < 4
            texts = found.clause.sides[found.link + 1].texts if is_near else texts
    texts = texts[1:-1] if texts[:1] in (["("], ["["]) else texts
    rows = [split(row, "&") for row in split(texts[1:-1], r"\\") if row]
    if (
        not texts[0].startswith(r"\begin")
        or closing(texts, 0) < len(texts) - 1
        or [*map(len, rows)] != [2, 2]
    ):
        raise Unreadable("its covariance is not written out")
    return read_side(rows[0][0]), read_side(rows[0][1]), read_side(rows[1][1])


def _inner_products(first: str, second: str) -> re.Pattern[str]:
    forms = (r"X \^ (?:\\top|T) Y", r"\\langle X , Y \\rangle", r"X \\cdot Y")
    either = (
        form.replace("X", "\0").replace("Y", b).replace("\0", a)
        for form in forms
        for a, b in ((first, second), (second, first))
    )
    return re.compile(rf"(?<!\S)(?:{'|'.join(either)})(?!\S)")


def _written(clauses: tuple[Clause, ...], fits: Callable[[str], object]) -> Iterator[Node]:
    """The norms and inner products of these clauses that fit."""
    trees = (side.tree for clause in clauses for side in clause.sides if side.tree)
    parts = (part for tree in trees for part in tree.walk() if part.kind == "opaque")
    return (part for part in parts if fits(" ".join(_bare([x.text for x in part.args]))))


def _projected(weight: str, operator: str, rest: list[str], clauses: tuple[Clause, ...]) -> Pair:
    """A standard normal vector w that enters only as w.x and w.y. With no norm in sight, x and y
    are taken to be unit vectors."""
    vectors: list[str] = []

    def projection(found: re.Match[str]) -> str:
        vector = next(filter(None, found.groups()))
        vectors.extend({vector} - {*vectors})
        return _PROJECTIONS[min(vectors.index(vector), 1)]

    pattern = _inner_products(re.escape(weight), f"({_VECTOR})")
    rest = pattern.sub(projection, " ".join(_bare(rest))).split()
    if weight in rest or len(vectors) != 2:
        raise Unreadable("it is not over two projections")
    cross = next(_written(clauses, _inner_products(*map(re.escape, vectors)).fullmatch), None)
    if not cross:
        raise Unreadable("the angle between its vectors is not written")
    norms = (next(_written(clauses, rf"\| {x} \|".__eq__), ONE) for x in vectors)
    first, second = (node("pow", norm, number(2)) for norm in norms)
    operand = laws.averaged(operator, rest)
    return Pair(tuple(map(name, _PROJECTIONS)), (first, cross, second), operand)


def _introduced(clause: Clause, paper: Paper, operand: Node) -> Pair | None:
    """By "(u, v) ~ N(0, ...)", or "(u, v) are standard normal with correlation r"."""
    texts = _bare(clause.sides[0].texts)
    if len(texts) < 5 or texts[0] != "(" or len(listed := split(texts[1:-1], ",")) != 2:
        return None
    variables = tuple(map(read_side, listed))
    if not {*variables} & {*laws.variables(operand)}:
        return None
    if [sign.text for sign in clause.signs] == [r"\sim"]:
        return Pair(variables, _entries(_covariance(clause.sides[1].texts), paper, clause), operand)
    cross = paper.clauses[clause.index + 1].sides[0].tree
    is_standard = cross and _CORRELATED.search(clause.after)
    return Pair(variables, (ONE, cross or ZERO, ONE), operand) if is_standard else None


def pair_of(texts: list[str], paper: Paper, at: Clause, judged: Clause) -> Pair:
    """Raises `Unreadable` unless these are the tokens of such a mean."""
    operator, below, rest = laws.operator_parts(texts)
    if operator in VARIANCES:
        raise Unreadable("it is not a mean")
    if len(parts := split(below, r"\sim")) == 2:
        subject, matrix = _bare(parts[0]), _covariance(parts[1])
        if len(subject) == 1 and is_name(subject[0]) and _IDENTITY.fullmatch("".join(matrix)):
            return _projected(subject[0], operator, rest, (at, judged))
        listed = split(subject[1:-1] if subject[:1] == ["("] else subject, ",")
        if len(listed) == 2:
            operand = laws.averaged(operator, rest)
            return Pair(tuple(map(read_side, listed)), _entries(matrix, paper, at), operand)
        raise Unreadable("its law is not known")
    operand = laws.averaged(operator, rest)
    for clause in reversed(paper.clauses[max(0, at.index - _LATELY) : at.index]):
        if at.sentence - clause.sentence < 3 and (pair := _introduced(clause, paper, operand)):
            return pair
    given = {x: found for x in laws.variables(operand) if (found := paper.laws.of(x, at))}
    standard = [x for x, (_, law) in given.items() if law == laws.STANDARD]
    if len(standard) == len(given) == 2 and not below:
        said = "".join(clause.lead + clause.after for clause, _ in given.values())
        if re.search(laws.INDEPENDENT, said) and not re.search("correlat|covarian", said):
            return Pair(tuple(standard), (ONE, ZERO, ONE), operand)
    raise Unreadable("it is not over two variables whose law is known")


def degree(tree: Node, radius: Node) -> Node | None:
    """The power of `radius` to which a tree is proportional, where its form shows one."""
    if radius not in tree.walk():
        return ZERO
    if tree == radius:
        return ONE
    if tree.kind == "pow" and radius not in tree.args[1].walk():
        inner = degree(tree.args[0], radius)
        return inner and (tree.args[1] if inner == ONE else node("mul", inner, tree.args[1]))
    parts = [degree(part, radius) for part in tree.args if part != ZERO]
    found = [part for part in parts if part]
    if len(found) < len(parts):
        return None
    if tree.kind == "mul":
        powers = [part for part in found if part != ZERO] or [ZERO]
        return powers[0] if len(powers) == 1 else node("add", *powers)
    if tree.kind == "div" and found[-1] == ZERO:
        return found[0]
    if tree.kind in ("relation", "all") or tree.text == "sign":
        return ZERO if len({*found}) == 1 else None
    if tree.kind == "cases":
        found = [
            x for x in (degree(value, radius) for value in tree.args[::2] if value != ZERO) if x
        ]
    is_linear = tree.kind in ("add", "neg", "cases") or tree.text in ("abs", "relu", "max", "min")
    return found[0] if is_linear and len({*found}) == 1 else None
