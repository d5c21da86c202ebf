"""Formulas as they are typed in prose, such as `mu_k <= C epsilon^(-8/3)`, set in proper signs."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
GREEK = {
    name: unicodedata.lookup(
        f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name.replace('mbd', 'md')}"
    )
    for name in _NAMES.split()
}
SIGNS = {"<=": "≤", ">=": "≥", "<~": "≲", ">~": "≳", "!=": "≠", "->": "→", "oo": "∞", "sqrt": "√"}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

_ALONE = r"(?<![A-Za-z_\\])(?<![\w)]\.)"  # not the end of a word, a command or a dotted name
_NAMED = "| function| integral| distribution| method"  # "the gamma function" is English
_WORD = re.compile(
    rf"{_ALONE}(?:(?:{'|'.join(GREEK)}|oo)(?![A-Za-z]|\.[a-z]{_NAMED})|sqrt(?=\())"
    r"|(?<![<>=!~-])(?:<=|>=|<~|>~|!=|->)(?![<>=])"
)
_GROUP = r"\((?:[^()]|\([^()]*\))+\)"
_LETTER = "A-Za-zΑ-ω"
# c_k* stays as typed: its star may belong to k or to c.
_SCRIPT = re.compile(
    rf"(?<=[\w)\]|‖*'])\^({_GROUP}|-?\d+(?:\.\d+)?|-?[{_LETTER}∞](?![{_LETTER}_(]))"
    rf"|(?:(?<=(?<![\w.])[{_LETTER}])|(?<=\d[Α-ω])|(?<=[|‖⟩∫∑∏′])|(?<=\bsum))"
    rf"_({_GROUP}|-?[{_LETTER}0-9∞]+(?![\w*]|\.[a-z]))"
)


_MINUS = re.compile(r"(?<=\s)-(?=\s)|(?<![\w)\]'^-])-(?=[\d(√∞Α-ω]|[A-Za-z](?![A-Za-z]))")
_SCIENTIFIC = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)e(?:\+|(-))?0*(\d+)(?!\w)")
_TERM = r"(?:\S*[\^/·√²³Α-ω]\S*?|\S?(?:(?<![A-Za-z])[B-HJ-Zb-z]|\d+|log\S*?)\)*|[-+=<>≤≥≲≳→])"
_RUN = re.compile(rf"(?<!\S)(?:{_TERM}(?<![.,;:]) )+{_TERM}(?=[.,;:]?(?!\S))")
_LONGEST_UNBROKEN = 30  # characters; a phone's line must hold them
NO_BREAK = "\N{NO-BREAK SPACE}"


class Style(NamedTuple):
    """How one medium shows plain text, wraps what is raised or lowered, and spaces a formula."""

    text: Callable[[str], str]
    raised: str
    lowered: str
    space: str = " "


def _signs(text: str) -> str:
    text = re.sub(r"(?<=[\w)])\*\*(?=[\w(-])", "^", text)
    text = re.sub(r"(?<=[^\W_]|\))\*(?=[^\W_]|\()", "·", text)
    text = re.sub(r"(?<=\b[A-Za-z])_star\b", "*", text)
    text = re.sub(r"(?<![\w.\\])gamma(?=\()", "Gamma", text)  # SymPy's name for the function
    text = re.sub(r"(?<![A-Za-z_.\\])sqrt\((\d+)\)(?![\d^])", r"√\1", text).replace(" == ", " = ")
    return _WORD.sub(lambda found: GREEK.get(found[0]) or SIGNS[found[0]], text)


def unbroken(text: str, space: str = NO_BREAK) -> str:
    """With `space` inside each short formula, and inside the terms of a long one.

    >>> unbroken("of order K²/(D² ε²), for k ≤ d/2 or a third", "~")
    'of order K²/(D²~ε²), for k~≤~d/2 or a third'
    """

    def joined(run: re.Match[str]) -> str:
        is_short = len(run[0]) <= _LONGEST_UNBROKEN
        parts = [run[0]] if is_short else re.split("( [-+=<>≤≥≲≳→] )", run[0])
        return "".join(
            part if n % 2 or len(part) > _LONGEST_UNBROKEN else part.replace(" ", space)
            for n, part in enumerate(parts)
        )

    return _RUN.sub(joined, text)


def as_mathematics(formula: str) -> str:
    """The signs that are safe only in what is known to be a formula.

    >>> as_mathematics("<u, S u>_H <= ||fhat||^2 + int_I sum_k a_k")
    '⟨u, S u⟩_H <= ‖f̂‖^2 + ∫_I ∑_k a_k'
    """
    formula = re.sub(r"<([^\s<>=~][^<>]*, [^<>]*[^\s<>-])>(?![=~])", r"⟨\1⟩", formula)
    formula = re.sub(
        r"\b([a-z])hat(?![a-z])(?<![tw]hat)", "\\1\N{COMBINING CIRCUMFLEX ACCENT}", formula
    )
    large = {"int": "∫", "sum": "∑", "prod": "∏"}
    formula = re.sub(r"\b(int|sum|prod)(?=_)", lambda found: large[found[0]], formula)
    return formula.replace("||", "‖")


def in_unicode(text: str) -> str:
    """For a terminal or Markdown, where only digits can be raised.

    >>> in_unicode("mu_k <= 4**L/(D^2 epsilon^(8/3)), as in lemma1.delta")
    'μ_k ≤ 4^L/(D² ε^(8/3)), as in lemma1.delta'
    """
    whole = r"(?<=[\w)\]|*])\^(-?\d+)(?![\d^]|\.\d)"
    return re.sub(whole, lambda found: found[1].translate(_RAISED), _signs(text))


def typeset(text: str, style: Style) -> str:
    """
    >>> typeset("n_KRR >= 2^(L+1), by ridge_lower.md", Style(str, "^[{}]", "_[{}]"))
    'n_[KRR] ≥ 2^[L+1], by ridge_lower.md'
    """
    text = _SCIENTIFIC.sub(r"\1×10^\2\3", text)
    text, parts, start = _MINUS.sub("−", unbroken(_signs(text), style.space)), [], 0
    for found in _SCRIPT.finditer(text):
        script = found[1] or found[2]
        if script.startswith("(") and len(script) > len("(D)"):  # that one is no power
            script = script[1:-1]
        form = style.raised if found[1] else style.lowered
        inner = typeset(script.replace("-", "−"), style)
        parts += [style.text(text[start : found.start()]), form.format(inner)]
        start = found.end()
    return "".join([*parts, style.text(text[start:])])
