"""The ways in which a paper declares a macro."""

import re
from dataclasses import dataclass

from checks.formulas import vocabulary as words
from checks.formulas.tokens import Stream, Token, tokenize

_NEW = words.commands("newcommand renewcommand providecommand DeclareRobustCommand")
_DEF = words.commands("def gdef edef xdef")
_XPARSE = words.commands("NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand")
INPUT = words.commands("input include subfile import subimport usepackage RequirePackage")
# A paper may restyle these, but it does not change what they mean.
_KEPT = (
    words.commands("begin end item section subsection subsubsection paragraph label ref eqref cite")
    | words.commands("frac sqrt left right sum int le ge footnote [ ] ( ) \\ caption")
    | words.FUNCTIONS
    | words.ACCENTS.keys() - {r"\vec"}
    | _NEW
    | _DEF
    | INPUT
)


@dataclass(frozen=True)
class Macro:
    body: list[Token]
    count: int = 0
    default: list[Token] | None = None
    is_delimiter: bool = False  # takes a star or a size first


def _is_bracket(title: str, macro: Macro) -> bool:
    """Some papers make \\( a bracket that grows."""
    return title[1:] in "()[]" and any(part.text in words.SIZES for part in macro.body)


def declared(macros: dict[str, Macro], token: Token, stream: Stream) -> bool:
    """Learns a declaration, or skips what is switched off. False if the token is neither."""
    text, macro = token.text, None
    if text in _NEW or text in (r"\newenvironment", r"\renewenvironment"):
        stream.take("*")
        title, count = stream.word(), "".join(t.text for t in stream.optional() or [])
        default = stream.optional()
        macro = Macro(stream.argument(), int(count) if count in set("123456789") else 0, default)
        if "environment" in text:
            end = stream.argument()
            if any(t.text in ("equation", "align", "eqnarray", r"\[") for t in macro.body):
                macros |= {rf"\begin{{{title}}}": macro, rf"\end{{{title}}}": Macro(end)}
            return True
        if text == r"\providecommand" and title in macros:
            return True
    elif text in _DEF:
        title, pattern = stream.word(), "".join(t.text for t in stream.until("{")).strip()
        body = stream.until("}")
        if re.fullmatch(r"(#\d)*", pattern):
            macro = Macro(body, len(pattern) // 2)
    elif text in _XPARSE:
        title, shape = stream.word(), stream.word().replace(" ", "")
        body, found = stream.argument(), re.fullmatch(r"(o|O\{(.*)\})?(m*)", shape)
        if found:
            default = tokenize(found[2] or "") if found[1] else None
            macro = Macro(body, bool(found[1]) + len(found[3]), default)
    elif text == r"\let":
        title = stream.word()
        stream.take("=")
        other = stream.argument()
        macro = macros.get(other[0].text, Macro(other)) if other else None
        if other and other[0].text.startswith(r"\if"):
            return True
    elif text == r"\DeclareMathOperator":
        stream.take("*")
        title = stream.word()
        macro = Macro([Token(r"\operatorname"), Token("{"), *stream.argument(), Token("}")])
    elif text == r"\DeclarePairedDelimiter":
        title, left, right = stream.word(), stream.word(), stream.word()
        macro = Macro(tokenize(rf"\left{left} #1\right{right} "), 1, is_delimiter=True)
    elif text == r"\iffalse":
        depth = 1
        while stream and depth:
            word = stream.pop().text
            depth += word.startswith(r"\if") and word not in (r"\iff", r"\ifthenelse")
            depth -= word == r"\fi" or (word == r"\else" and depth == 1)
        return True
    elif text == r"\endinput":
        while stream and stream.rest[-1].file == token.file:
            stream.pop()
        return True
    else:
        return False
    if (
        macro
        and title.startswith("\\")
        and (title not in _KEPT or _is_bracket(title, macro))
        and "@" not in title
        and not any("@" in part.text for part in macro.body)
    ):  # TeX's internals only set type
        macros[title] = macro
    return True
