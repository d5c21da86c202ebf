"""Reads the value that stands at a place in a passage, and compares it with a printed value."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import groupby, islice, pairwise, product

import sympy as sp

from checks.errors import InputError
from checks.formulas import vocabulary
from checks.formulas.latex import read_latex
from checks.formulas.tokens import outermost
from checks.formulas.tree import ONE, Node, Unreadable, ungrouped
from checks.inputs.printed import Printed
from checks.source.passages.fingerprint import short_hash
from checks.source.passages.text import Span, Text

_COUNTS = "zero one two three four five six seven eight nine ten"
_IN_WORDS = {word: str(count) for count, word in enumerate(_COUNTS.split())}
_IN_WORDS |= {"half": "1/2", "linear": "1", "linearly": "1", "quadratic": "2", "quadratically": "2"}
_PLACE = re.compile(r"(\d{1,7})\+(\d{1,4}) ([0-9a-f]{8})")
_OPERATORS = {"add": "+", "mul": "*", "div": "/", "pow": "**"}
_FUNCTIONS = {"arccos": "acos", "arcsin": "asin", "arctan": "atan", "ln": "log"}
_UPPER, _LOWER = {r"\le", r"\lesssim", "<"}, {r"\ge", r"\gtrsim", ">"}
_OPPOSITES = ((r"\le", r"\ge"), ("<", ">"), (r"\lesssim", r"\gtrsim"), ("O", r"\Omega"))
_REVERSED = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}
_SEPARATORS = vocabulary.RELATIONS | {",", ";", ":", "."}
_CONSTANT = re.compile(r"[cC](_\w+)?")
_MAX_READINGS = 16
_MAX_GROWTH = 40  # words, by which an edited value may be longer
# Fractions and whole numbers, small and large: a ceiling can agree on one kind by chance.
_POINTS = ((2, 37), (100, 37), (3, 1), (21, 1))
_DIGITS = 60  # of which 20 must agree, so that 40 may cancel
_LARGEST = 1e30  # argument of a function, or exponent


def _edges(text: Text, span: Span, respelled: Mapping[str, str] = {}) -> list[str]:
    """Hashes of the two words before a value and the two after it."""
    places = (span.start - 2, span.start - 1, span.stop, span.stop + 1)
    words = (text.words[max(n, 0) : max(n + 1, 0)] for n in places)
    return [short_hash([respelled.get(w.text, w.text) for w in word], 2) for word in words]


def _kept(text: Text, span: Span, edges: list[str]) -> list[bool]:
    """Which of those words are as they were. A bound that was turned round is still its place."""
    now = zip(_edges(text, span), _edges(text, span, _REVERSED), strict=True)
    return [edge in either for edge, either in zip(edges, now, strict=True)]


def place_of(text: Text, passage: Span, value: Span) -> str:
    """Where a value stands in its passage, in a form that says nothing of the value."""
    return (
        f"{value.start - passage.start}+{value.stop - value.start} {''.join(_edges(text, value))}"
    )


def value_at(text: Text, passage: Span, place: str, is_edited: bool) -> Span | None:
    """In an edited passage, it is what stands between the same words, nearest the old place."""
    if not (parts := _PLACE.fullmatch(place)):
        raise InputError("the place of a value must be as `ntk-audit anchor` wrote it")
    start, length, edges = passage.start + int(parts[1]), int(parts[2]), re.findall("..", parts[3])
    if not is_edited:
        return Span(start, start + length) if start + length <= passage.stop else None
    found = []
    for first in range(*passage):
        if not _kept(text, Span(first, first), edges)[1]:
            continue
        for stop in range(first + 1, min(first + length + _MAX_GROWTH, passage.stop) + 1):
            same = _kept(text, Span(first, stop), edges)
            if same[2] and sum(same) > 2 and readings(text, Span(first, stop)):
                drift = abs(first - start) + abs(stop - first - length)
                found.append((drift + 4 * (4 - sum(same)), Span(first, stop)))
    return min(found)[1] if found else None


def readings(text: Text, span: Span) -> list[str]:
    """As typed formulas. There are several where notation is ambiguous, as in k(k + 1)."""
    latex = text.latex(span)
    if latex.lower() in _IN_WORDS:
        return [_IN_WORDS[latex.lower()]]
    if text.words[span.start].formula is None:  # plain text writes k^(-d)
        latex = re.sub(r"\^\(([^()]*)\)", r"^{\1}", latex)
    latex = re.sub(r"\\?%$", "/100", latex).replace(r"(\cdot)", r"(\mathrm{blank})")
    try:
        return _typed(read_latex(latex), {})
    except (Unreadable, RecursionError):
        return []


def _typed(tree: Node, terms: dict[Node, str]) -> list[str]:
    """What has no scalar formula, such as a norm, is named term1, term2, ... in turn."""

    def combined(template: str, *operands: Node) -> list[str]:
        choices = product(*(_typed(operand, terms) for operand in operands))
        return [template.format(*choice) for choice in islice(choices, _MAX_READINGS)]

    kind, args = tree.kind, tree.args
    if kind == "number":
        return [tree.text]
    if kind in _OPERATORS:
        return combined(_OPERATORS[kind].join(["({})"] * len(args)), *args)
    if kind in ("group", "neg"):
        return combined("-({})" if kind == "neg" else "({})", *args)
    if kind == "either":
        return [reading for choice in args for reading in _typed(choice, terms)]
    if kind == "function":
        title = _FUNCTIONS.get(tree.text, tree.text)
        return combined(f"{title}({', '.join(['{}'] * len(args))})", *args)
    if kind == "name":
        above = args[1].args
        is_power = len(above) == 1 and above[0].kind != "group"
        return combined(f"{_name(tree)}**({{}})", *above) if is_power else [_name(tree, *above)]
    call, power = args if kind == "raised" else (tree, ONE)  # the power of t(1-t)^2 or f(t)^2
    if call.kind == "call" and call.args[0].kind == "name":
        head, *inside = call.args
        if _name(head) == "Gamma" and len(inside) == 1:
            return combined("gamma({})**({})", *inside, power)
        as_product = combined("({})*({})**({})", head, *inside, power) if len(inside) == 1 else []
        if all(ungrouped(part).kind in ("name", "number") for part in inside):
            return combined("({})**({})", head, power) + as_product  # C(d, L) is a symbol
        if as_product:
            return as_product
    return [terms.setdefault(tree, f"term{len(terms) + 1}")]


def _name(tree: Node, *above: Node) -> str:
    r"""k^\star is k_star, C_{\mathrm{KRR}} is C_KRR, c_{-1} is c_minus_1, and R' is R_prime."""
    scripts = (part for script in (*tree.args[0].args, *above) for part in script.walk())
    spelled = [tree.text, *("minus" if part.kind == "neg" else part.text for part in scripts)]
    plain = re.sub(r"\\(math[a-z]+|var(?=[a-z]))", "", " ".join(spelled)).replace("*", " star")
    return "_".join(re.findall("[A-Za-z0-9]+", plain) + ["prime"] * len(tree.args[1].text))


def agrees(
    reading: str, printed: Printed, form: str = "", let: Mapping[str, str] | None = None
) -> bool:
    """Whether `form`, with `printed` for `value` in it, is the reading at each point tried."""
    if form and "value" not in map(str, Printed(form).expression().free_symbols):
        raise InputError(f"a form must use the name value, unlike {form!r}")
    named = {name: Printed(text).expression() for name, text in (let or {}).items()}
    try:
        ours = Printed(form or "value").expression({"value": printed.expression(named)})
        theirs = Printed(reading).expression()
    except InputError:  # too large to hold, or not finite
        return False
    if ours == theirs:
        return bool(form) or _same_digits(reading, printed)
    symbols, agreements = sorted(ours.free_symbols | theirs.free_symbols, key=str), []
    for first, below in _POINTS:
        point = {x: sp.Rational(first + n * (n + 3), below) for n, x in enumerate(symbols)}
        with suppress(ArithmeticError, ValueError):  # a pole, as of gamma at a whole number
            left, right = _evaluated(ours, point), _evaluated(theirs, point)
            agreements.append(abs(left - right) <= 1e-20 * abs(right))
    return len(agreements) > 1 and all(agreements)


def _evaluated(formula: sp.Expr, point: Mapping[sp.Expr, sp.Expr]) -> sp.Expr:
    """From the inside out, so that a tower of powers is refused before it is computed."""
    args = [_evaluated(part, point) for part in formula.args]
    if args and not (formula.is_Add or formula.is_Mul) and abs(args[-1]) > _LARGEST:
        raise OverflowError
    value = (formula.func(*args) if args else point.get(formula, formula)).evalf(_DIGITS)
    if not value.is_finite:
        raise ZeroDivisionError
    return value


def _same_digits(reading: str, printed: Printed) -> bool:
    """1.50 says more than 1.5."""
    ours, theirs = (re.findall(r"\.(\d+)", text) for text in (printed.formula, reading))
    return not printed.is_rounded or not ours or not theirs or ours == theirs


def reverses(text: Text, span: Span, printed: Printed) -> bool:
    """Whether one of the paper and `printed` has it as a lower bound, and one as an upper."""
    before = [word.text for word in text.words[max(span.start - 3, 0) : span.start]]
    after = [word.text for word in text.words[span.stop : span.stop + 1]]
    order = next((word for word in reversed(before[:-1]) if word != "}"), "")
    if before[-1:] == ["("]:
        is_upper, is_lower = order == "O", order == r"\Omega"
    else:  # the middle of a chain is both
        is_upper = bool(_UPPER.intersection(before[-1:]) or _LOWER.intersection(after))
        is_lower = bool(_LOWER.intersection(before[-1:]) or _UPPER.intersection(after))
    return is_upper != is_lower and printed.marker[:1] == (">" if is_upper else "<")


def search(text: Text, passage: Span, printed: Printed) -> Span | None:
    """A side of a relation, the inside of an O(...) or a number in the prose that is the value."""
    for span in _terms(text, passage):
        for reading in readings(text, span):
            constants = [x for x in re.findall(r"\w+", reading) if _CONSTANT.fullmatch(x)]
            forms = ["", *(f"{x}*value" for x in constants if "~" in printed.marker)]
            if any(agrees(reading, printed, form) for form in forms):
                return span
    return None


def _terms(text: Text, passage: Span) -> Iterator[Span]:
    for formula, group in groupby(range(*passage), lambda place: text.words[place].formula):
        places = list(group)
        texts = [text.words[place].text for place in places]
        if formula is None:
            for n, place in enumerate(places):
                is_negative = texts[n - 1 : n] == ["-"] and text.words[place - 1].shown[0] == " "
                if texts[n][0].isdigit():
                    yield Span(place - is_negative, place + 1)
            continue
        cuts = [n for n, t in outermost(texts) if vocabulary.SPELLINGS.get(t, t) in _SEPARATORS]
        for cut, end in pairwise([-1, *cuts, len(texts)]):
            side = "".join(texts[cut + 1 : end])
            if side:
                yield Span(places[0] + cut + 1, places[0] + end)
            if re.fullmatch(r"(\\(tilde|mathcal))?\{?(O|\\Omega|\\Theta)\}?\(.+\)", side):
                yield Span(places[0] + texts.index("(", cut + 1) + 1, places[0] + end - 1)
