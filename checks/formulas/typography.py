"""Removes what only affects a formula's looks, so that each meaning has one spelling.

Afterwards a letter with its font and accent is one token, and so is each word of prose.
"""

import re
from collections.abc import Iterator, Sequence

from checks.formulas import vocabulary as words
from checks.formulas.tokens import OPENING, Stream, Token, spelled, tokenize

GAP = r"\,"  # kept only before a bracket, where it may set off a remark
INDEPENDENTLY = r"\simiid"  # a ~ with "i.i.d." over it
_SIDED = {("l", "|"): r"\lvert", ("r", "|"): r"\rvert", ("l", r"\|"): r"\lVert"} | {
    ("r", r"\|"): r"\rVert",
    ("l", "<"): r"\langle",
    ("r", ">"): r"\rangle",
}
_BEFORE_A_MATRIX = OPENING - {"{"} | {"|", r"\|"}
_PAIRS = {
    (":", "="): r"\coloneqq",
    ("=", ":"): r"\eqqcolon",
    (r"\cdot", r"\cdot"): r"\dots",
    (r"\dots", r"\cdot"): r"\dots",
    (r"\cdot", r"\dots"): r"\dots",
    ("<", "="): r"\le",
    (">", "="): r"\ge",
    ("<", "<"): r"\ll",
    (">", ">"): r"\gg",
    ("|", "|"): r"\|",
    (r"\lvert", r"\lvert"): r"\lVert",
    (r"\rvert", r"\rvert"): r"\rVert",
    (r"\not", "="): r"\ne",
    (r"\not", r"\in"): r"\notin",
    (r"\quad", r"\quad"): r"\quad",
    (".", "."): r"\dots",
    (r"\dots", "."): r"\dots",
}


def plain(tokens: Sequence[Token]) -> list[Token]:
    result: list[Token] = []
    bars = 0
    for token in _plain(Stream(tokens)):
        bars += token.text == "|"
        last = result[-1].text if result else ""
        if last == GAP and token.text != "(":
            result.pop()
            last = result[-1].text if result else ""
        if (last, token.text) in _PAIRS and not (last == "|" and bars % 2):  # |a||b| is no norm
            token = result.pop().respelled(_PAIRS[last, token.text])
        elif token.text == "}" and len(result) > 1 and result[-2].text == "{":
            before = result[-3].text if len(result) > 2 else ""
            if (
                last in words.RELATIONS
                or (last in (":", "d") and before != r"\frac")
                or (last == "," and before.isdigit())
            ):  # {=} and 1{,}000
                inner = result.pop()
                result[-1:] = [] if last == "," else [inner]
                continue
        result.append(token)
    result = result[:-1] if result and result[-1].text == GAP else result
    return _without_layout(_without_empty_groups(result))


def _without_empty_groups(tokens: list[Token]) -> list[Token]:
    """They only adjust spacing, unless they carry a script, as in {}_2F_1."""
    result: list[Token] = []
    for token, after in zip(tokens, [*tokens[1:], Token("")], strict=False):
        if token.text == "}" and result and result[-1].text == "{" and after.text not in ("_", "^"):
            del result[-2 if result[-2:-1] and result[-2].text in ("_", "^") else -1 :]
        else:
            result.append(token)
    return result


def _without_layout(tokens: list[Token]) -> list[Token]:
    """An array with no bracket before it only sets out rows, as one inside cases does."""
    result: list[Token] = []
    kept: list[bool] = []
    for token in tokens:
        if token.text == r"\begin{array}":
            kept.append(bool(result) and result[-1].text in _BEFORE_A_MATRIX)
            result += [token] * kept[-1]
        elif token.text != r"\end{array}" or not kept or kept.pop():
            result.append(token)
    return result


def plain_texts(latex: str) -> list[str]:
    return [token.text for token in plain(tokenize(latex))]


def _plain(stream: Stream) -> Iterator[Token]:
    hidden = 0  # \left. opens nothing, so its \right must close nothing
    braces = 0  # that open cases
    while stream:
        token = stream.pop()
        text = words.SPELLINGS.get(token.text, token.text)
        texts: Sequence[str] = ()
        if text.isspace() or text in words.SILENT or text == "$":
            continue
        if text.isalpha():
            is_function = len(text) > 2 and f"\\{text}" in words.FUNCTIONS  # with no backslash
            texts = [_word(text)] if is_function or words.PLAIN_WORDS.fullmatch(text) else text
        elif text in words.SKIPS:
            while re.fullmatch(r"[-.\d]|pt|mu|em|ex|[cm]m|in", stream.peek()):
                stream.take(stream.peek())
        elif text in words.SPACES:
            texts = [GAP]
        elif text in words.SIZES:
            side = {r"\left": "l", r"\right": "r"}.get(text, text[-1])
            bracket = stream.word()
            bracket = words.SPELLINGS.get(bracket, bracket)
            if bracket == "|" and side == "r" and hidden:
                hidden, texts = hidden - 1, ["|"]
            elif (side, bracket, stream.peek()) == ("l", r"\{", r"\begin"):
                braces, texts = braces + 1, [r"\begin{cases}"]
            elif braces and (side, bracket) == ("r", "."):
                braces, texts = braces - 1, [r"\end{cases}"]
            elif bracket == ".":
                hidden += side == "l"
            elif bracket:
                texts = [_SIDED.get((side, bracket), bracket)]
        elif text in words.DROPPED_WITH_ARGUMENT:
            stream.take("*")
            stream.argument()
        elif text in words.WRAPPERS or text == r"\textcolor":
            if text == r"\textcolor":
                stream.argument()
            stream.push(stream.argument())
        elif text in (r"\overset", r"\stackrel", r"\underset", r"\xrightarrow"):
            _annotated(text, token, stream)
        elif text in (r"\begin", r"\end"):
            title = stream.word().rstrip("*")
            if text == r"\begin" and title in ("array", "alignedat", "subarray"):
                stream.argument()
            texts = [] if title in words.ROW_ENVIRONMENTS else [f"{text}{{{title}}}"]
        elif text == r"\\":
            if stream and stream.rest[-1].text == "[":
                stream.optional()
            texts = [text]
        elif text in (r"\dv", r"\pdv"):
            _derivative(token, stream)
        elif text in (r"\intertext", r"\shortintertext"):
            yield token.respelled(";")
            yield from _prose(stream.argument(), token)
        elif text in words.TEXT:
            yield from _prose(stream.argument(), token)
        elif text in words.FONTS or text in words.UPRIGHT or text in words.ACCENTS:
            texts = _decorated(text, stream)
        else:
            texts = [text]
        yield from map(token.respelled, texts)


def _annotated(command: str, token: Token, stream: Stream) -> None:
    """A remark over a sign is dropped, unless it says that the sign defines or is a limit."""
    if command == r"\xrightarrow":
        remark = (stream.optional() or []) + stream.argument()
        stream.push([token.respelled(r"\to"), *_scripted(token, remark)])
        return
    remark, base = stream.argument(), stream.argument()
    said, signs = "".join(part.text for part in remark), [part.text for part in plain(base)]
    has_arrow = re.search(r"\\(to|rightarrow)", said) and signs in (["="], [r"\sim"])
    is_limit = has_arrow or signs == [r"\to"]
    if signs == ["="] and re.search(r"def|\\Delta|triangle", said):
        base = [token.respelled(r"\coloneqq")]
    elif signs == ["="] and re.fullmatch(r"\W*(\\\w+\W*)?[dD?!]\W*|.*(law|dist).*", said):
        base = [token.respelled(r"\perp")]  # equal in law, or in question: not a relation of values
    elif signs == [r"\sim"] and re.search(r"i\W*i\W*d|ind", said):
        base = [token.respelled(INDEPENDENTLY)]
    elif is_limit or (command == r"\underset" and not set(signs) <= words.RELATIONS):
        base += _scripted(token, remark)
    stream.push(base)


def _derivative(token: Token, stream: Stream) -> None:
    """The physics package's \\dv[n]{f}{x}, or \\dv[n]{x}."""
    order = spelled(part.text for part in stream.optional() or []) or "1"
    parts = [stream.argument(), *([stream.argument()] if stream.peek() == "{" else [])]
    *operand, variable = (spelled(part.text for part in tokens) for tokens in parts)
    d = "d" if token.text == r"\dv" else r"\partial"
    fraction = rf"\frac{{{d}^{{{order}}} {''.join(operand)}}}{{{d} {variable}}}"
    stream.push(tokenize(fraction, token.file, token.line))


def _scripted(token: Token, script: list[Token]) -> list[Token]:
    return [token.respelled("_"), token.respelled("{"), *script, token.respelled("}")]


def _word(word: str) -> str:
    if word.lower() == "relu":
        return r"\mathrm{ReLU}"
    command = words.SPELLINGS.get("\\" + word.lower(), "\\" + word.lower())
    if command in words.FUNCTIONS:
        return command
    if word in ("d", "e", "i", "O", "o", "T"):
        return r"\top" if word == "T" else word
    return rf"\text{{{word}}}" if word in words.CONNECTIVES else rf"\mathrm{{{word}}}"


def _prose(content: list[Token], token: Token) -> Iterator[Token]:
    whole = "".join(part.text for part in content)
    if whole.strip() in ("-", "--"):
        yield token.respelled("-")
    elif re.fullmatch(r"[A-Za-z][\w-]*", whole):
        yield token.respelled(_word(whole))
    else:
        for place, piece in enumerate(re.split(r"\$|\\[()]", whole)):
            if place % 2:
                yield from plain(tokenize(piece, token.file, token.line))
                continue
            for word in re.findall(r"\\?[A-Za-z][A-Za-z.]*|\d+", piece):
                is_letter = len(word) == 1 and word.isalpha() and word != "a"
                yield token.respelled(word if is_letter else rf"\text{{{word.strip('.')}}}")


def _decorated(command: str, stream: Stream) -> list[str]:
    stream.take("*") if command == r"\operatorname" else None
    if command in words.SWITCHES:
        content = stream.until("}")
        stream.push([Token("}")])
    else:
        content = stream.argument()
        while content and (content[-1].text in words.FONTS or content[-1].text in words.ACCENTS):
            if not (more := stream.argument()):
                break
            content += [Token("{"), *more, Token("}")]
    texts = [part.text for part in plain(content)]
    while len(texts) == 3 and texts[0] == "{":
        texts = texts[1:2]
    if (
        len(texts) > 1
        and all(len(text) == 1 and text.isalpha() for text in texts)
        and (command in words.UPRIGHT or (command in words.FONTS and len(texts) > 2))
    ):
        return [_word("".join(texts))]
    if command in words.UPRIGHT:
        return [_word(texts[0])] if len(texts) == 1 and texts[0].isalpha() else texts
    if command in words.FONTS:
        font = words.FONTS[command]
        marked = [words.is_name(text) or texts == ["1"] for text in texts]
        return [f"{font}{{{t}}}" if mark else t for t, mark in zip(texts, marked, strict=True)]
    if texts and words.is_name(texts[0]) and texts[1:2] in ([], ["_"], ["^"]):
        return [f"{words.ACCENTS[command]}{{{texts[0]}}}", *texts[1:]]
    return [r"\overline", "{", *texts, "}"]
