"""A paper as one run of tokens: files included, comments dropped and its own macros expanded.

This is substitution only. No TeX primitive runs, so a paper can neither write nor execute.
"""

import posixpath
import re
from dataclasses import dataclass, field

from checks.errors import InputError
from checks.formulas.tokens import Stream, Token, tokenize
from checks.source.declarations import INPUT, Macro, declared
from checks.source.files import MAX_TEXT, Files

MAX_EXPANSION = 20_000  # tokens from one use of a macro
MAX_GROWTH = 20  # tokens from all macros, for each token of the paper
MAX_INPUTS = 1_000
RUNAWAY = r"\runaway"
_VERBATIM = r"\\begin\{(verbatim|Verbatim|lstlisting|minted|comment|filecontents)(\*?)\}"
_HIDDEN = re.compile(
    rf"{_VERBATIM}.*?(?:\\end\{{\1\2\}}|\Z)|\\verb\*?([^a-zA-Z\s])[^\n]*?\3|\\url\{{[^{{}}\n]*\}}"
    r"|(\\.)|%[^\n]*",
    re.DOTALL,
)
_CODE = re.compile(r"^(```|~~~)(?!math).*?(^\1|\Z)|`[^`\n]+`|<!--.*?(-->|\Z)", re.M | re.DOTALL)
# From the packages physics, braket and commath, for papers that do not define them.
_USUAL = r"""\def\abs#1{\left|#1\right|} \def\norm#1{\left\|#1\right\|} \def\dd{\mathrm{d}}
\def\braket#1{\langle#1\rangle} \def\dif{\mathrm{d}} \def\Tr{\mathrm{Tr}} \def\tr{\mathrm{tr}}
\def\qty{} \def\order#1{O(#1)} \def\lg{\log_2}"""


@dataclass
class Expander:
    files: Files
    macros: dict[str, Macro] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    _inputs: int = 0
    _characters: int = 0
    _allowance: int = 10 * MAX_EXPANSION
    _parents: dict[str, str] = field(default_factory=dict)

    def paper(self) -> list[Token]:
        self.expand(tokenize(_USUAL))
        if not (text := self.files.read(self.files.main) or "").strip():
            raise InputError(f"the paper {self.files.main} must not be empty")
        return self.expand(self._tokens(self.files.main, text))

    def _tokens(self, name: str, text: str) -> list[Token]:
        self._characters += len(text)
        if self._characters > MAX_TEXT:
            raise InputError(f"a paper must have at most {MAX_TEXT:,} characters, the limit")
        if self.files.is_latex:  # an empty command keeps a line of comment from ending a paragraph
            text = _HIDDEN.sub(lambda m: m[4] or r"\relax " + "\n" * m[0].count("\n"), text)
        else:
            text = re.sub(r"\$`([^`\n]+)`\$", r"$\1$", text)  # GitHub's inline form
            text = _CODE.sub(lambda m: "\n" * m[0].count("\n"), text)
            text = re.sub(r"(?ms)^```math(.*?)^```", r"$$\1$$", text)
        tokens = tokenize(text, name)
        self._allowance += MAX_GROWTH * len(tokens)
        return tokens

    def expand(self, tokens: list[Token]) -> list[Token]:
        stream, result = Stream(tokens), list[Token]()
        floor, made, start = len(tokens), 0, 0  # of the use of a macro that is being expanded
        while stream:
            if len(stream.rest) <= floor:
                floor, made, start = len(stream.rest), 0, len(result)
            token = stream.pop()
            text = token.text
            if text[0] != "\\":
                result.append(token)
            elif text in (r"\begin", r"\end") and stream.peek() == "{":
                title = stream.word()
                if f"{text}{{{title}}}" in self.macros:
                    stream.push([token.respelled(f"{text}{{{title}}}")])
                elif (text, title) == (r"\end", "document") and token.file == self.files.main:
                    break
                else:
                    result += map(token.respelled, (text, "{", title or " ", "}"))
            elif text in self.macros:
                body = self._substituted(token, stream)
                floor = min(floor, len(stream.rest))
                made, self._allowance = made + len(body) + 1, self._allowance - len(body) - 1
                if self._allowance < 0:
                    raise InputError(
                        f"macros must not make a paper over {MAX_GROWTH} times as long"
                    )
                if made > MAX_EXPANSION:
                    self._warn(token, f"{text} expands to over {MAX_EXPANSION:,} tokens: skipped")
                    del stream.rest[floor:], result[start:]
                    result.append(token.respelled(RUNAWAY))
                    self.macros[text] = Macro([Token(RUNAWAY)])
                else:
                    stream.push(body)
            elif text in INPUT:
                stream.push(self._included(token, stream))
                floor = len(stream.rest)
            elif not declared(self.macros, token, stream):
                result.append(token)
        return result

    def _warn(self, token: Token, message: str) -> None:
        self.warnings.append(f"{token.file}:{token.line}: {message}")

    def _substituted(self, use: Token, stream: Stream) -> list[Token]:
        macro, arguments = self.macros[use.text], []
        if macro.is_delimiter and not stream.take("*"):
            stream.optional()
        if macro.default is not None:
            given = stream.optional()
            arguments.append(
                [use.respelled(t.text) for t in macro.default] if given is None else given
            )
        arguments += [stream.argument() for _ in range(macro.count - len(arguments))]
        result: list[Token] = []
        parts = iter(macro.body)
        for part in parts:
            text = next(parts, part).text if part.text == "#" else None
            if text and text in "123456789" and int(text) <= len(arguments):
                result += arguments[int(text) - 1]
            else:
                result.append(use.respelled(text or part.text))
            if len(result) > MAX_EXPANSION:
                break
        return result

    def _included(self, token: Token, stream: Stream) -> list[Token]:
        if token.text in (r"\usepackage", r"\RequirePackage"):
            stream.optional()
            names = [f"{name.strip()}.sty" for name in stream.word().split(",")]
            for name in names:  # only the macros of a package count
                self.expand(self._file(token, [name]) or [])
            return []
        name = ""
        if stream.peek() == "{":
            name = stream.word()
            name = posixpath.join(name, stream.word()) if "import" in token.text else name
        elif stream.peek():
            name = stream.word()
            while stream and not stream.rest[-1].text.isspace() and stream.rest[-1].text[0] != "\\":
                name += stream.pop().text
        name = name.strip('"')
        beside = posixpath.join(posixpath.dirname(token.file), name)
        tokens = self._file(token, [f"{name}.tex", name, f"{beside}.tex", beside])
        if tokens is None:
            self._warn(token, f"{name[:80]} is not in the paper's folder: skipped")
        return tokens or []

    def _file(self, token: Token, names: list[str]) -> list[Token] | None:
        for name in map(posixpath.normpath, names):
            if (text := self.files.read(name)) is None:
                continue
            ancestor: str | None = token.file
            while ancestor and ancestor != name:
                ancestor = self._parents.get(ancestor)
            if ancestor:
                self._warn(token, f"{name} includes itself: skipped")
                return []
            self._parents[name], self._inputs = token.file, self._inputs + 1
            if self._inputs > MAX_INPUTS:
                raise InputError(f"a paper must include at most {MAX_INPUTS:,} files, the limit")
            return self._tokens(name, text)
        return None
