"""Whether the context of a link could explain its failure."""

from itertools import takewhile
from operator import eq

from checks.formulas.tree import NOTHING, Node, is_letter, letters, name, node
from checks.source import setting, wording
from checks.source.chains import Side
from checks.source.conditions import ORDERINGS
from checks.source.conventions import FUNCTION_LETTERS
from checks.source.heads import head_of
from checks.source.meaning import symbols
from checks.source.paper import APPROXIMATE, ASYMPTOTIC, Link, Paper
from checks.source.reading import Reading
from checks.tools.scan.compiling import BINDERS
from checks.tools.scan.orders import whole_order
from checks.tools.scan.outcome import Outcome

_PLAIN_FUNCTIONS = {*map(name, FUNCTION_LETTERS)}
_VAGUE = {rf"\mathrm{{{word}}}" for word in ("poly", "polylog", "const", "negl", "Const")}
_FEW = 3
RICH = 14  # tokens. A shorter relation is within one slip of a true one by chance


def footprint(reading: Reading) -> list[set[str]]:
    return [
        reading.symbols_of(side) | reading.unknowns_of(side)
        for side in (reading.left, reading.right)
    ]


def _plain_letters(side: Side) -> set[str]:
    """But for a function's arguments, which are no constants."""
    parts = side.tree.walk() if side.tree else ()
    calls = (part for part in parts if part.kind in ("call", "function"))
    arguments = {x.text for call in calls for x in call.args[call.kind == "call" :] if is_letter(x)}
    return {part.text for part in parts if is_letter(part)} - arguments


def _has_parity(paper: Paper, link: Link) -> bool:
    """Whether the odd or even of its sentence is said of a symbol."""
    trees = [side.tree for side in link.clause.sides if side.tree]
    facts = (f for tree in trees for x in letters(tree) for f in paper.in_sentence(x, link.clause))
    return any(tree.has("parity") for tree in (*trees, *(fact.tree for fact in facts)))


def why_not_asserted(paper: Paper, link: Link) -> str | None:
    clause, role = link.clause, wording.role(link.clause)
    if wording.is_doubted(clause):
        return "its sentence does not simply assert it"
    is_order = link.sign in ASYMPTOTIC or any(s.tree and s.tree.has("order") for s in clause.sides)
    if link.sign not in APPROXIMATE and wording.is_rough(clause, is_order):
        return "its sentence says that it is not exact"
    if all(side.tree and side.tree.kind == "number" for side in (link.left, link.right)):
        return "it is not meant as arithmetic"
    if paper.redefined & {*link.left.texts, *link.right.texts}:
        return "the paper gives a standard function a meaning of its own"
    if link.sign in ORDERINGS and (setting.confines(clause) or wording.describes(clause)):
        return "its range is given in words"
    left, right = (side.tree or NOTHING for side in (link.left, link.right))
    if left.kind == "order" and not whole_order(right):
        return "its left side may be a function, and not an order"
    is_summed = left.has("sum") or right.has("sum")
    if is_summed and setting.names_a_parity(clause) and not _has_parity(paper, link):
        return "its sum may be over one parity"
    if r"\dagger" in link.left.texts + link.right.texts:
        return "its factors may not commute"
    if not any(
        side.tree and letters(side.tree) - {"e", r"\pi"} for side in (link.left, link.right)
    ):
        return None  # no one supposes a fact about numbers
    is_first = link.place == 0 or link.sign in ORDERINGS
    is_solved = len(clause.signs) == 1 and wording.is_solved(clause, paper.clauses)
    is_supposed = wording.is_supposed(clause) or (role != "claim" and link.sign in ORDERINGS)
    if is_solved or (is_first and is_supposed):
        return "it is a hypothesis, or an equation to be solved"
    shared = {*link.left.texts} & {*link.right.texts}
    varying = paper.varying | ({"C", "c"} if link.sign in ORDERINGS else set())
    if shared & _VAGUE or varying & _plain_letters(link.left) & _plain_letters(link.right):
        return "its constant may change from one side to the other"
    if (
        link.sign in ORDERINGS
        and sum(len(side.tokens) for side in clause.sides) < RICH - 4
        and wording.qualifies(clause)
    ):
        return "it is a condition"
    return None


def is_bare(link: Link, reading: Reading) -> bool:
    """Whether a side is a symbol with no meaning of its own, to which the link may give one."""
    kinds, head = ("symbol", "unknown"), head_of(link.left.tree)
    if link.sign == "=" and head and not head.slots:
        return not any(d.clause is link.clause for d in reading.notes.used)
    if link.sign in ORDERINGS and len(set(map(frozenset, footprint(reading)))) == 1:
        return reading.has("unknown") and reading.left.kind in kinds
    if reading.right.kind == "symbol" and reading.left.kind not in kinds:
        names, own = set(reading.symbols), reading.conditions[: reading.binding]
        is_bounded = link.sign in ORDERINGS and names in map(symbols, own)
        if is_bounded or (link.sign == "=" and names == reading.symbols_of(reading.left)):
            return False
    return reading.left.kind in kinds or (reading.right.kind in kinds and not reading.notes.used)


def is_another_example(paper: Paper, link: Link, reading: Reading) -> bool:
    """Whether it gives a name a second closed form, as a paper does for its next kernel or case."""
    head, clause = head_of(link.left.tree), link.clause
    earlier = [d for d in reading.notes.used if head and d.head.letter == head.letter]
    is_value = bool(head and head.slots) and not letters(node("all", *head.slots if head else ()))
    for used in reading.notes.used:
        is_generic = is_value or not used.head.slots or used.head.tree.args[0] in _PLAIN_FUNCTIONS
        if is_generic and used.kind != "hint" and setting.has_turned(clause, used.clause):
            return True
        if (
            used.head.name in _PLAIN_FUNCTIONS
            and not clause.sees(used.clause)
            and used.kind != "hint"
        ):
            rivals = paper.definitions.near(used.head.letter, clause)
            bodies = {d.body for d in rivals if d.body and d.head.name == used.head.name}
            if sum(not body.has("opaque", *BINDERS) for body in bodies) > _FEW:
                return True  # the paper's letter for every example
        is_family = used.kind == "convention" and used.head.below and used.head.args
        if is_family and not reading.symbols_of(reading.right):
            return True  # it may say how they are normalised
    if not head or not earlier or not earlier[0].body or earlier[0].kind in ("hint", "convention"):
        return False
    given, body = earlier[0].clause, earlier[0].body
    is_proof = given.in_proof != clause.in_proof and bool({*given.blocks} & {*clause.blocks})
    if given is clause or is_proof or body.has(*BINDERS, "opaque", "compose"):
        return False
    if link.sign != "=" or reading.has("order"):  # the growth of a plain sequence
        is_plain = len(head.slots) == 1 and not head.args
        return is_plain and (not clause.sees(given) or setting.contrasts(clause))
    made = paper.definitions.made_by(clause, link.place)
    if not made or made.kind != "restated" or head.primes != earlier[0].head.primes:
        return False
    is_recalled = setting.recalls(clause) and head.letter not in FUNCTION_LETTERS
    if head.letter in letters(body) or is_recalled:
        return False
    if link.right.tree and link.right.tree.has(*BINDERS):
        return False
    return setting.contrasts(clause) or not (
        len(reading.notes.used) > 1 or setting.rewrites(clause)
    )


def is_conclusive(paper: Paper, link: Link, reading: Reading, found: Outcome) -> bool:
    made = paper.definitions.made_by(link.clause, link.place)
    may_redefine = made is not None and made.kind == "restated"
    # One value of a function, if no slip explains it, is likelier to be of its namesake.
    is_value = made is not None and made.kind == "special" and not reading.symbols
    return found.conclusive and reading.notes.trust == "sure" and not (may_redefine or is_value)


def _are_alike(link: Link) -> bool:
    left, right = link.left.texts, link.right.texts
    same = sum(sum(takewhile(bool, map(eq, left[::way], right[::way]))) for way in (1, -1))
    return max(len(left), len(right)) - same <= _FEW < same


def _may_cancel(reading: Reading, symbol: str) -> bool:
    """A symbol that stands once, outside every operator, is in the value of its side for good."""

    def outside(tree: Node) -> int:
        if tree.kind in BINDERS or tree.kind in ("rule", "order", "cases"):
            return 2 * any(part.text == symbol for part in reading.parts(tree))
        return (tree.text == symbol) + sum(map(outside, tree.args))

    return outside(reading.left) + outside(reading.right) != 1


def could_be_a_slip(link: Link, reading: Reading, found: Outcome) -> bool:
    """Whether a repair, if one is found, would be more than chance."""
    left, right = footprint(reading)
    is_defined = any(d.head.slots for d in reading.notes.used)
    if link.sign == "=" and not is_defined and _are_alike(link):
        return False  # no one sets out to write A = A, so the difference is the point
    if reading.has("unknown") and setting.cites_a_property(link.clause):
        return False
    if link.sign == "=" and not all(_may_cancel(reading, x) for x in left ^ right):
        return False
    is_operated = is_defined or reading.has(
        "sum", "series", "prod", "integral", "derivative", "limit", "extreme"
    )
    if (
        left != right
        and not is_operated
        and (link.sign != "=" or not (left < right or right < left))
    ):
        return False
    length = len(link.left.tokens + link.right.tokens) + _FEW * is_operated
    is_rich = length >= RICH and bool(reading.symbols or (is_operated and not reading.notes.used))
    return found.repairable and (is_rich or (is_defined and reading.notes.trust == "sure"))
