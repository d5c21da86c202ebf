"""Cuts a formula or a display into chains of relations, and the words between them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from checks.formulas import vocabulary as words
from checks.formulas.tokens import Token, outermost, step
from checks.formulas.typography import GAP, plain

BESIDE = " ; "  # stands, in prose, between the parts of one formula
_OPERATORS = {"+", "-", "/", r"\cdot", r"\pm", r"\circ"}
_JOINS = _OPERATORS | words.RELATIONS
_SPOKEN = {r"\forall": " for all ", r"\exists": " there is ", r"\iff": " iff "} | {
    r"\implies": " iff ",  # either way, the formulas on both sides are conditional
    r"\land": " and ",
    ":": " : ",
    ".": ". ",
}
_SPOKEN |= dict.fromkeys((",", ";", r"\quad", "&"), BESIDE)
_VERBS = {
    r"\asymp": r"(grows|scales|decays|behaves) (asymptotically )?(as|like)",
    r"\to": r"(tends|converges) to",
    "=": r"equals|is equal to|evaluates to|simplifies to",
}
_SHORTEST_SUBJECT = 6  # tokens


def spoken_sign(before: str, words_after: str, length: int) -> str | None:
    """The sign that the words after a formula of this length amount to, if it is their subject."""
    is_object = re.search(r"\b(of|with|in|for|at|on|by|to|and|or|times|over|when|if)\s*$", before)
    if is_object and not re.search(r"(given by|equal to)\s*$", before):
        return None
    for sign, verbs in _VERBS.items():
        if length >= _SHORTEST_SUBJECT and re.fullmatch(
            rf"[\s,;]*(which )?({verbs})\s*", words_after
        ):
            return sign
    return None


def _texts(tokens: list[Token]) -> list[str]:
    return [token.text for token in tokens]


def _rows(tokens: list[Token]) -> Iterator[list[Token]]:
    """Without the marks of alignment, except those that begin a new column."""
    row: list[Token] = []
    depth, marks = 0, 0
    for place, token in enumerate(tokens):
        text = token.text
        depth += step(text) if text in ("{", "}") or text.startswith((r"\begin{", r"\end{")) else 0
        if depth <= 0 and text == r"\\":
            yield row
            row, marks = [], 0
        elif depth <= 0 and text == "&":
            beside = _texts(row[-1:] + tokens[place + 1 : place + 2])
            if marks and row and not _JOINS.intersection(beside):
                row.append(token)
            marks += 1
        else:
            row.append(token)
    yield row


def _remark_at(row: list[Token]) -> int:
    """Where a remark begins that is set beside a row, such as "by Lemma 2"."""
    texts = [*_texts(row), ""]
    for place, text in outermost(texts):
        is_apart = text in ("&", r"\quad") and not {texts[place - 1], texts[place + 1]} & _JOINS
        if place and (is_apart or words.is_prose(text) or _is_remark(texts, place)):
            return place
    return len(row)


def _joined(tokens: list[Token]) -> list[Token]:
    """One row, with a semicolon where a row begins a statement of its own."""
    result: list[Token] = []
    depth, start, remarks = 0, 0, list[Token]()  # remarks wait for the end of their chain
    rows = list(_rows(tokens))
    for row, following in zip(rows, [*rows[1:], []], strict=True):
        is_indented = _texts(row[:1]) in ([r"\quad"], [GAP])
        while row and row[0].text in (r"\quad", GAP):
            row = row[1:]
        if row[:2] and _texts(row[:2]) == ["{", "}"]:
            row = row[2:]
        if result and row and row[0].text in words.RELATIONS and depth <= 0:
            end = start + _remark_at(result[start:])
            if (
                not any(text in words.RELATIONS for text in _texts(result[end:]))
                or result[end].text == "&"
            ):
                remarks += [row[0].respelled(";"), *result[end:]] if result[end:] else []
                del result[end:]
        if result and row:
            texts, last = _texts(row), result[-1].text
            has_relation = any(text in words.RELATIONS for _, text in outermost(texts))
            if texts[0] in words.RELATIONS and last in (",", "."):
                result.pop()
            elif texts[0] == last and last in _JOINS:  # some repeat the sign after a break
                row = row[1:]
            elif (
                depth <= 0
                and last not in _JOINS
                and has_relation
                and texts[0] not in _JOINS - {"-"}
            ):
                result += [*remarks, row[0].respelled(";")]
                remarks = []
            elif depth <= 0 and not is_indented and not {last, texts[0]} & _JOINS:
                # It may be a further factor, or the start of the next chain.
                is_unclear = following and following[0].text in words.RELATIONS
                result += [row[0].respelled(r"\\")] if is_unclear else []
        depth += sum(map(step, _texts(row)))
        start = len(result)
        result += row
    return result + remarks


def _is_remark(texts: list[str], place: int) -> int:
    """The end of a bracket that is set off from a formula and holds words or a relation."""
    if texts[place] != "(" or texts[max(place - 1, 0)] not in (GAP, r"\quad", "&", ",", ";"):
        return 0
    depth, found = 0, False
    for end in range(place, len(texts)):
        depth += step(texts[end])
        found |= depth == 1 and (texts[end] in words.RELATIONS or words.is_prose(texts[end]))
        if depth == 0:
            return end if found else 0
    return 0


def parts(formula: list[Token]) -> Iterator[list[Token] | str]:
    tokens = _joined(plain(formula))
    texts = _texts(tokens)
    for place, _ in list(outermost(texts)):
        if end := _is_remark(texts, place):
            texts[place], texts[end] = ";", ";"
    spoken, start = {}, 0
    for place, text in outermost(texts):
        before, after = texts[place - 1] if place else "", "".join(texts[place + 1 : place + 2])
        if before in ("_", "^") or (text == "." and after.isdigit()):
            continue
        if (
            text == ","
            and before.isdigit()
            and "".join(texts[place + 1 : place + 4]).isdigit()
            and len(texts) > place + 3
        ):  # 10,000
            spoken[place] = ""
            continue
        if text == r"\quad" and (before in _JOINS or after in _JOINS):
            spoken[place] = ""
        elif text in _SPOKEN or words.is_prose(text):
            spoken[place] = _SPOKEN.get(text) or f" {text[6:-1]} "
    chain: list[Token] = []
    for start, end in pairwise([-1, *spoken, len(tokens)]):
        chain += tokens[start + 1 : end]
        if said := spoken.get(end, " "):
            if chain := [token for token in chain if token.text != GAP]:
                yield chain
            yield said
            chain = []
