"""Finding claims: by id, and by a `-k` expression."""

import ast
import re
from collections.abc import Sequence

from checks.engine.paper import Claim, is_key
from checks.errors import InputError, suggest


def find_claim(claims: Sequence[Claim], id: str) -> Claim:
    """By `paper:id`, or by a bare id where that is unique. Letter case is ignored."""
    wanted = id.strip().lower()
    matches = [claim for claim in claims if wanted in (claim.id.lower(), claim.full_id.lower())]
    if len(matches) > 1:
        raise InputError(f"{id!r} could be {' or '.join(claim.full_id for claim in matches)}")
    if not matches:
        raise InputError(f"there is no claim {id!r}.{suggest(id, [c.id for c in claims])}")
    return matches[0]


def one_claim(claims: Sequence[Claim], id: str) -> list[Claim]:
    return [find_claim(claims, id)]


def with_constants(claims: Sequence[Claim], expression: str | None, every: bool) -> list[Claim]:
    """Those that print a value. Unless more are asked for, only the key ones."""
    chosen = select(claims, expression)
    return [claim for claim in chosen if (every or expression or is_key(claim)) and claim.printed]


def select(claims: Sequence[Claim], expression: str | None) -> list[Claim]:
    """As pytest's `-k`: parts of ids or paper names, joined by `and`, `or` and `not`."""
    if not expression or not expression.strip():
        return list(claims)
    quoted = re.sub(
        r"[^\s()]+",
        lambda word: word[0] if word[0] in ("and", "or", "not") else f"[{word[0]!r}]",
        expression.strip().lower(),
    )

    def matches(node: ast.expr, name: str) -> bool:
        match node:
            case ast.List(elts=[ast.Constant(value=str(word))]):
                return word in name
            case ast.UnaryOp(operand=operand):
                return not matches(operand, name)
            case ast.BoolOp(op=op, values=values):
                return (all if isinstance(op, ast.And) else any)(matches(v, name) for v in values)
        raise SyntaxError

    try:
        tree = ast.parse(quoted, mode="eval").body
        chosen = [claim for claim in claims if matches(tree, claim.full_id.lower())]
    except (SyntaxError, RecursionError, MemoryError):
        raise InputError("-k takes parts of claim ids, joined by and, or, not") from None
    if not chosen:
        names = [name for claim in claims for name in (claim.id, claim.id.partition(".")[0])]
        raise InputError(f"no claim matches {expression!r}.{suggest(expression, names)}")
    return chosen
