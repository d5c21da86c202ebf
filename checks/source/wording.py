"""What the words around a formula do with it: assert it, suppose it, or define by it."""

import re
from collections.abc import Sequence
from typing import Literal

from checks.formulas.tree import Node, node
from checks.source.chains import Clause
from checks.source.displays import BESIDE

Role = Literal["claim", "definition", "case", "hypothesis"]

_CUES: dict[Role, str] = {
    "claim": "then|ha(ve|s)|gets?|obtain(s|ed)?|yield(s|ing)?|gives?|giving|follows?|hence|thus"
    "|therefore|so|since|because|impl(y|ies|ying)|shows?|note|recall(ing)?|know|see|finds?|us(e|es|ed|ing)"
    "|holds?|satisf(y|ies)|becomes?|observe|conclude|leads?|leading|states|fact|identity",
    "definition": "let(ting)?|defin(e|es|ed|ing|ition)|denot(e|es|ed|ing)|where|with|set(ting)?"
    "|given by|writ(e|ing)|put|introduce|call|consider(ing)?|tak(e|ing)|choos(e|ing)|fix|pick",
    "case": r"for(?! which\W*$)|at|case",
    "hypothesis": "if|when(ever)?|assum(e|es|ing|ption)|suppos(e|ing)|unless|provided|such that"
    r"|s\.t|solv(e|es|ing)|solutions?|(?<!square )roots?|iff|conditions?|requir(e|es|ing)"
    r"|needs?|want|whether"
    r"|suffices?|ensures?|until|as long as|subject to|constraints?|event|satisfying|for which\W*$"
    r"|equivalent(ly)? to|unique|determined by|look(ing)? for|seek",
}
_CUE = re.compile("|".join(rf"\b(?P<{role}>{cues})\b" for role, cues in _CUES.items()))
# These colour the rest of their sentence, whatever verb follows.
_DOUBT = re.compile(
    r"\b(not (true|hold|have|the case|imply|satisf\w+)|false|fails?|contradict\w*"
    r"|incorrect\w*|wrong"
    r"|erroneous\w*|typo|mistaken?|naive\w*|would|cannot|never|instead of|rather than"
    r"|if and only if"
    r"|iff|solv(e|es|ing)|fixed.point|heuristic\w*|(suffices?|enough|sufficient) to (have"
    r"|take|choose)"
    r"|(must|should) (have|satisfy)|modulo|mod|characteristic (two|2|p)|in (distribution|law)"
    r"|skew|anti-?(commut|symm)\w+|commutat\w+|in (the ring|binary)|finite field|stopping time"
    r"|rescaling|absorb\w+|abus\w+|adjusting|enlarging|redefining|renaming|replacing \$ +by"
    r"|balancing|hope|conditionally|conditioned|after training|printed"
    r"|invalid|branch|(normali[sz]e|scale|cho(ose|sen?)|pick)\w* [^.,]{0,30}so that"
    r"|equating|self.consisten\w+|saddle.point|stationary points?|to zero (gives|yields)"
    r"|(?<!we )(?<!the )claim(s|ed) that)\b"
)
_DOUBT_AFTER = re.compile(
    r"\W*((is|are) (false|wrong|not|incorrect|impossible|equivalent)|(does|do|need|may) not|fails"
    r"|cannot|iff|(holds? )?(if and )?only|has (a|no|two|one|exactly) |which is (false"
    r"|absurd|a contr)"
    r"|(after|by) (adjusting|enlarging|redefining|renaming|rescaling|absorbing)|which is not"
    r"|is \w+ (invalid|false)|a contradiction"
    r"|implies|in (characteristic|distribution|law)|which (forces|is off))|.*\?$"
)
_DENIAL = re.compile(
    r"\W*(but |however\W+)?(this|that)( \w+)? (is (\w+ )?"
    r"(off|wrong|false|incorrect|not (true|correct))|fails)"
)
# These make an equation or inequality approximate. The second kind also hides factors in an order.
_ROUGHLY = re.compile(
    r"\b((leading|first|second|lowest|lower|higher).order(?! (condition|optimal|method))"
    r"|approximate(ly|d)?|roughly|informally|drop(ping)?|discard(ing)?"
    r"|in (the|this) [^.,]{0,30}limit|asymptotically)\b"
)
_HIDES = re.compile(
    r"\b(up to (an? )?(\w+ )?(constant|factor|log|polylog|term|sign|normali)"
    r"|ignor|neglect|omit|hiding|treating|suppress)"
)
_REGIME = re.compile(r"\b(for bounded|(is|are) (a )?(constant|bounded)|proportional)\b")
_SOLVES = re.compile(r"\s*(satisfies|obeys|is given by)( the)?( \w+)?( equation)?\W*$")
_CONCLUDES = re.compile(
    r"\b(so|hence|thus|therefore|forc\w+|i\.e\.?|that is|whence|only)\W*(that\W*)?$"
)
_VARIES = re.compile(r"line to line|(values?|may|can) (may |can )?(change|vary|differ)")
_SUPPOSING = ("ass", "def", "conj", "cond", "hyp", "quest", "problem", "exercise")
_ATTACHES = re.compile(
    r"[\s,;(]*((holds?|valid|for|if|when(ever)?|where|with|as|provided|that|and|all|any|every|each"
    r"|an?|is|are|both|odd|even|integers?|non-?integer|positive|real|fixed|large|small|enough"
    r"|sufficiently|the|limit|in|uniformly)\b[\s,;()]*)*"
)
_EXAMPLE = re.compile(
    r"\b(assum|suppos|example|instance|e\.g|case|if |when|choos|tak|consider|such as)"
)


def role(clause: Clause) -> Role:
    cues = list(_CUE.finditer(clause.lead))
    if not cues:
        return "claim"
    if cues[-1][0] == "such that" and has_a_constant(clause):
        return "claim"
    found: Role = cues[-1].lastgroup  # type: ignore[assignment]
    since = clause.lead[cues[-1].end() :]
    if found == "case" and "$" not in since and len(since.split()) > 5:
        return "claim"  # that "for" was about something else
    # "For x > 0, ..." and "If x > 0, ..." go on to what is claimed.
    goes_on = (
        "$" in since
        and BESIDE not in clause.before
        and not re.search(r"\b(and|or)\b", clause.before)
    )
    if (
        goes_on
        and found != "definition"
        and (clause.displayed or sum(len(side.texts) for side in clause.sides) > 12)
    ):
        return "claim"
    if clause.displayed and cues[-1][0] == "for" and "$" in since and cues[-1].start() < 3:
        return "claim"
    return "claim" if len(cues) == 1 and _concludes(clause) else found


def _concludes(clause: Clause) -> bool:
    """Whether it ends a sentence of the form "For ..., ...."."""
    opens = re.match(r"\s*(for|if|when)\b", clause.lead)
    return bool(opens) and clause.before.strip() == "," and not clause.after.strip()


def describes(clause: Clause) -> bool:
    """Whether words that assert nothing lead up to it, as in "For x > 0 our bound wins, ..."."""
    cues = [*_CUE.finditer(clause.lead)]
    is_case = cues and cues[-1].lastgroup == "case" and "$" in clause.lead[cues[-1].end() :]
    return bool(is_case) and len(clause.before.split()) > 3


def is_doubted(clause: Clause) -> bool:
    """Whether its sentence denies it, or makes it an equation to be solved."""
    is_denied = _DOUBT_AFTER.match(clause.after) or _DENIAL.match(clause.sequel)
    return clause.is_absurd or bool(_DOUBT.search(clause.lead) or is_denied)


def is_rough(clause: Clause, is_order: bool) -> bool:
    """Whether its sentence says that something is left out of it."""
    around = f"{clause.lead}${clause.after}"
    return bool(_HIDES.search(around) or (_REGIME if is_order else _ROUGHLY).search(around))


def is_supposed(clause: Clause) -> bool:
    return clause.environment.startswith(_SUPPOSING) or role(clause) == "hypothesis"


def is_required(clause: Clause) -> bool:
    """Whether it singles out values, as in "those c for which f(c) = c"."""
    return role(clause) == "hypothesis" and not re.search("assum|suppos", clause.before)


def has_a_constant(clause: Clause) -> bool:
    """Whether it is claimed in "there is a C such that ..."."""
    exists = re.search(r"\bthere (is|are|exists?)\b.*such that", clause.lead)
    is_constant = any({"C", "c"} & {*side.texts} for side in clause.sides)
    cues = [cue[0] for cue in _CUE.finditer(clause.lead) if cue.lastgroup == "hypothesis"]
    return bool(exists) and is_constant and cues == ["such that"]


def is_solved(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """Whether it is there to give a letter's value: "x satisfies ...", or "..., so x = 0"."""
    own = {part for side in clause.sides if side.tree for part in _numbers(side.tree)}
    if _SOLVES.match(clause.before) and "$" in clause.lead:
        return clauses[clause.index - 1].sides[0].tree in own and clause.signs[0].text == "="
    return any(
        later.sentence - clause.sentence < 2
        and _CONCLUDES.search(later.before)
        and [sign.text for sign in later.signs[:1]] == ["="]
        and later.sides[0].tree in own
        for later in clauses[clause.index + 1 : clause.index + 2]
    )


def _numbers(tree: Node) -> set[Node]:
    """Its names, but for those of functions."""
    if tree.kind == "name":
        return {tree._replace(args=(tree.args[0], node("above", text=tree.args[1].text)))}
    return set().union(*map(_numbers, tree.args[tree.kind == "call" :]))


def varies(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """Whether it is a constant that is said to change from one use to the next."""
    is_listed = clause.after.strip() in (";", ",", "and")  # as C is in "C, c are constants"
    listed = clauses[clause.index : clause.index + (3 if is_listed else 1)]
    after = "".join(c.after for c in listed if c.sentence == clause.sentence)
    is_constant = "constant" in clause.lead[-30:] + after
    return is_constant and bool(_VARIES.search(clause.lead + after))


def qualifies(clause: Clause) -> bool:
    """Whether it is attached to the formula before it."""
    return (
        "$" in clause.lead and bool(_ATTACHES.fullmatch(clause.before)) and not _concludes(clause)
    )


def is_example(clause: Clause) -> bool:
    return bool(_EXAMPLE.search(clause.lead))


def attached(clause: Clause, clauses: Sequence[Clause]) -> list[Clause]:
    """The clauses after it that qualify it: "... for k even, k -> oo"."""
    found: list[Clause] = []
    for later in clauses[clause.index + 1 : clause.index + 16]:
        if later.sentence != clause.sentence or not _ATTACHES.fullmatch(later.before):
            break
        if found and re.search(r"\band,? (for|if|when)\b", later.before):
            break
        is_long = later.signs and min(len(side.texts) for side in later.sides) > 5
        if is_long and found:  # the next row of a display has its own conditions
            break
        found += [] if is_long else [later]
    return found
