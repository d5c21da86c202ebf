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
_WORD = re.compile(
    rf"{_ALONE}(?:(?:{'|'.join(GREEK)}|oo)(?![A-Za-z]|\.[a-z])|sqrt(?=\())"
    r"|(?<![<>=!~-])(?:<=|>=|<~|>~|!=|->)(?![<>=])"
)
_GROUP = r"\((?:[^()]|\([^()]*\))+\)"
_LETTER = "A-Za-zΑ-ω"
# c_k* stays as typed: its star may belong to k or to c.
_SCRIPT = re.compile(
    rf"(?<=[\w)\]|*'])\^({_GROUP}|-?\d+(?:\.\d+)?|-?[{_LETTER}∞](?![{_LETTER}_(]))"
    rf"|(?:(?<=(?<![\w.])[{_LETTER}])|(?<=\d[Α-ω])|(?<=\|)|(?<=\bsum))"
    rf"_({_GROUP}|-?[{_LETTER}0-9∞]+(?![\w*]|\.[a-z]))"
)


class Style(NamedTuple):
    """How one medium shows plain text, and wraps what is raised or lowered."""

    text: Callable[[str], str]
    raised: str
    lowered: str


def _signs(text: str) -> str:
    text = re.sub(r"(?<=[\w)])\*\*(?=[\w(-])", "^", text)
    text = re.sub(r"(?<=[^\W_]|\))\*(?=[^\W_]|\()", "·", text)
    text = re.sub(r"(?<=\b[A-Za-z])_star\b", "*", text)
    return _WORD.sub(lambda found: GREEK.get(found[0]) or SIGNS[found[0]], text)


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
    text, parts, start = _signs(text), [], 0
    for found in _SCRIPT.finditer(text):
        script = found[1] or found[2]
        if script.startswith("(") and len(script) > len("(D)"):  # that one is no power
            script = script[1:-1]
        form = style.raised if found[1] else style.lowered
        inner = typeset(script.replace("-", "−"), style)
        parts += [style.text(text[start : found.start()]), form.format(inner)]
        start = found.end()
    return "".join([*parts, style.text(text[start:])])
