"""What the words around a formula say of its setting: a limit, a parity, another case."""

import re
from collections.abc import Sequence

from checks.source.chains import Clause

_IDENTITY = re.compile(
    r"\b(identit(y|ies)|\w+'s (theorem|formula)|(?!the |a |this |following )\w+ formula)\b[^$]*$"
)
_LIMIT = re.compile(r"\b(stirling|continuum|limit|dominant|leading|lineari[sz]|approx|asymptotic)")
_CONTRAST = re.compile(
    r"\b((for|in|with) (the|an?|this|that)|without|when|while|if|now|instead|second|other|case"
    r"|for \$)"
)
_PROPERTY = re.compile(
    r"symmetr|orthogonal|orthonormal|cent(re|er)ed|mean.zero|zero.mean|indicator|\bsigns?\b|vanish"
    r"|\b(odd|even)\b|normali[sz]|homogene|periodic|binary|rademacher|eigenfunction"
)
_TURN = re.compile(
    r"now (?:turn|consider|take)|turn(?:ing)? (?:now )?to|instead|from now on|(?:by|in) contrast"
    r"|(?:for|with) the [\w -]{2,20} (?:activation|kernel|function|nonlinearity|loss|distribution)"
)
_RANGE = re.compile(
    r"\b(past|beyond|near|eventually|locally|otherwise|neighbou?rhood"
    r"|(in|on) (this|that|the \w+) (range|regime|region|case|interval|event|phase))\b"
)
_RECENT = 200  # characters
_PARITY = re.compile(r"\b(odd|even|parity|otherwise)\b")


def is_identity(clause: Clause) -> bool:
    """Whether it is cited as true of all values."""
    is_applied = re.search(r"\b(by|using|from|apply\w*|gives|yields|becomes)\b", clause.lead)
    return bool(_IDENTITY.search(clause.lead)) and not is_applied


def speaks_of_a_limit(clause: Clause, clauses: Sequence[Clause]) -> bool:
    if {sign.text for sign in clause.signs} & {r"\approx", r"\simeq", r"\sim"}:
        return False  # its author marks what is not exact
    if re.search(r"\b(limit|high.dimension\w*)\b", clause.opening):
        return True
    near = (c for c in clauses[max(0, clause.index - 8) : clause.index + 4])
    return any(
        _LIMIT.search(c.lead + c.after) or {s.text for s in c.signs} & {r"\ll", r"\gg"}
        for c in near
        if c.sentence == clause.sentence
    )


def minds_parity(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """Whether odd and even are told apart anywhere near it, or in its theorem."""
    near = clauses[max(0, clause.index - 40) : clause.index + 6]
    words = (c.lead + c.after for c in near if c.section == clause.section or clause.sees(c))
    return any(map(_PARITY.search, (clause.opening, clause.earlier, *words)))


def confines(clause: Clause) -> bool:
    """Whether its sentence limits it to a range that is given in words."""
    return bool(_RANGE.search(clause.lead + clause.after))


def names_a_parity(clause: Clause) -> bool:
    return bool(re.search(r"\b(odd|even)\b", clause.lead + clause.after))


def has_turned(clause: Clause, since: Clause) -> bool:
    """Whether the words just before it move on to another example, which reuses the letters."""
    before = _TURN.findall(since.earlier[-_RECENT:] + since.after)
    turns = {*_TURN.findall(clause.earlier[-_RECENT:])} - {*before}
    return bool(turns) and since.sentence < clause.sentence


def contrasts(clause: Clause) -> bool:
    """Whether its sentence opens a setting of its own: "For the Laplace kernel, ..."."""
    return bool(_CONTRAST.search(clause.lead))


def recalls(clause: Clause) -> bool:
    return bool(re.search(r"\brecall|\(ref\)", clause.lead)) and not contrasts(clause)


def rewrites(clause: Clause) -> bool:
    return bool(re.search(r"rewrit|written|simplif|equivalently|alternative", clause.lead))


def cites_a_property(clause: Clause) -> bool:
    """Whether it gives a reason that an arbitrary function or sequence would not meet."""
    return bool(_PROPERTY.search(clause.lead + clause.after))
