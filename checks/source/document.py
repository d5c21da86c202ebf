"""A paper as a list of clauses: each formula, with its place and the sentence around it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from checks.formulas import vocabulary as words
from checks.formulas.tokens import Stream, Token
from checks.formulas.typography import INDEPENDENTLY
from checks.source import displays
from checks.source.chains import Clause, Side, chain
from checks.source.displays import spoken_sign

_DISPLAYS = re.compile(
    r"equation|align(at|ed)?|flalign|gather|multline|eqnarray|displaymath|math|dmath|IEEEeqnarray"
)
_NOT_MATHEMATICS = re.compile("algorithm.*|tikzpicture|thebibliography|tabular.?")
_LAYOUT = re.compile(
    "document|itemize|enumerate|description|center|subequations|small|minipage|quote|appendi.*"
    "|widetext|.*box|.*framed|compact.*"
)
_HEADINGS = words.commands("part chapter section subsection subsubsection")
_REFERENCES = words.commands("ref eqref cref Cref autoref")
_SKIPPED = words.commands(
    "cite citep citet citealp includegraphics bibliography href vspace hspace"
)
_ABBREVIATED = re.compile(
    r"(\b(\w|eqs?|eqn|cf|resp|fig|sec|thm|al|vs|prop|lem|def))$", re.IGNORECASE
)
_TYPED_HEADING = re.compile(r"Theorem|Lemma|Proposition|Corollary|Definition|Remark|Example|#")
_CLOSERS = {r"\(": r"\)", r"\[": r"\]"}
_ABSURD = ("contradict", "contrary", "absurd", "impossib")
_ANNOUNCES = re.compile(r"\b(assum|suppos|by contra|towards?|sake of|to the contra)")
_ABSURD_SENTENCES, _ABSURD_CLAUSES = 12, 20
_LOOK_BACK = 400  # characters of a sentence
_FIRST_WORDS = 160  # characters
_MAX_FORMULA = 20_000  # tokens


class _Block(NamedTuple):
    """A theorem, a proof or the like."""

    title: str
    ids: tuple[int, ...]  # its own, after those of the statement that it proves
    kind: str


@dataclass
class _Reader:
    is_latex: bool
    clauses: list[Clause] = field(default_factory=list)
    section: int = 0
    sentence: int = 0
    lead: str = ""
    opening: str = ""
    earlier: str = ""
    blocks: list[_Block] = field(default_factory=list)
    count: int = 0  # of blocks
    last_statement: tuple[int, ...] = ()
    proved_here: tuple[int, ...] = ()  # by a section "Proof of Lemma 2"
    labels: dict[str, tuple[int, ...]] = field(default_factory=dict)
    skipping: int = 0
    absurd_until: int = 0  # a sentence

    def say(self, text: str) -> None:
        self.lead = (self.lead + text.lower())[-_LOOK_BACK:]
        self.earlier = (self.earlier + text.lower())[-2 * _LOOK_BACK :]
        self.opening += text.lower() if len(self.opening) < _FIRST_WORDS else ""
        if self.clauses and self.clauses[-1].sentence < self.sentence:
            self.clauses[-1].sequel += text.lower() * (len(self.clauses[-1].sequel) < _FIRST_WORDS)
        if self.clauses and (last := self.clauses[-1]).sentence == self.sentence:
            last.after += text.lower() if len(last.after) < _LOOK_BACK else ""

    def contradiction(self) -> None:
        """It is either announced, or has been reached."""
        if _ANNOUNCES.search(self.lead):
            self.absurd_until = self.sentence + _ABSURD_SENTENCES
            return
        self.absurd_until = self.sentence + 1
        for clause in self.clauses[-_ABSURD_CLAUSES:]:
            clause.is_absurd |= self.sentence - clause.sentence < 3

    def end_sentence(self) -> None:
        self.sentence, self.lead = self.sentence + 1, ""

    def formula(self, tokens: list[Token], displayed: bool) -> None:
        if self.skipping or len(tokens) > _MAX_FORMULA:
            return
        if not self.is_latex:  # a display may wrap an environment, as MathJax allows
            inner = Stream(tokens)
            if inner.take(r"\begin") and _DISPLAYS.fullmatch(inner.word().rstrip("*")):
                tokens = self.environment(inner)
        try:
            parts = list(displays.parts(tokens))
        except RecursionError:
            return
        for part in parts:
            if isinstance(part, str):
                self.end_sentence() if part == ". " else self.say(part)
                continue
            sides, signs, limit = chain(part)
            if [sign.text for sign in signs] == [INDEPENDENTLY]:
                signs, self.lead = [signs[0].respelled(r"\sim")], f"independent {self.lead}"
            if not signs and self.continued(sides[0]):
                continue
            blocks = (*self.proved_here, *(n for block in self.blocks for n in block.ids))
            in_proof = any("proof" in block.kind for block in self.blocks)
            place = (self.section, blocks, in_proof, self.sentence, self.lead, displayed)
            title = self.blocks[-1].kind if self.blocks else ""
            is_absurd = self.sentence < self.absurd_until
            self.clauses.append(
                Clause(len(self.clauses), sides, signs, *place, title, is_absurd, limit=limit)
            )
            self.clauses[-1].opening, self.clauses[-1].earlier = self.opening, self.earlier
            self.lead += "$"

    def continued(self, side: Side) -> bool:
        """Adds a link to the last chain, if words such as "which grows as" are its sign."""
        if not self.clauses or (last := self.clauses[-1]).sentence != self.sentence:
            return False
        sign = spoken_sign(last.before, last.after, len(last.sides[-1].tokens))
        if not sign or not side.tokens or not {t.text for t in last.signs} <= {"=", r"\coloneqq"}:
            return False
        last.sides.append(side)
        last.signs.append(side.tokens[0].respelled(sign))
        last.after, self.lead = "", f"{last.lead}$"
        return True

    def environment(self, stream: Stream) -> list[Token]:
        tokens, depth = [], 1
        while stream:
            token = stream.pop()
            depth += (token.text == r"\begin") - (token.text == r"\end")
            if depth == 0:
                stream.argument()
                break
            tokens.append(token)
        return tokens

    def inline(self, stream: Stream, end: str) -> list[Token]:
        """Up to its closing sign. A stray dollar spoils no more than its paragraph."""
        tokens, depth = [], 0
        while stream and ((token := stream.pop()).text != end or depth > 0):
            if token.text.count("\n") > 1:
                return []
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        return tokens

    def referred(self, title: list[Token]) -> tuple[int, ...]:
        found = re.search(r"ref\{([^},]*)", "".join(token.text for token in title))
        return self.labels.get(found[1], ()) if found else ()

    def begin(self, stream: Stream) -> None:
        title = stream.word().rstrip("*")
        if _DISPLAYS.fullmatch(title):
            if title in ("alignat", "IEEEeqnarray"):
                stream.argument()
            self.formula(self.environment(stream), title != "math")
        elif _NOT_MATHEMATICS.fullmatch(title):
            self.skipping += 1
        elif not _LAYOUT.fullmatch(title):
            self.count += 1
            heading = stream.optional() or []
            kind = stream.word() if title == "restatable" else title
            proved = (self.referred(heading) or self.last_statement) if "proof" in title else ()
            self.blocks.append(_Block(title, (*proved, self.count), kind.lower()))
            self.end_sentence()
        elif title == "document":
            self.clauses.clear()

    def end(self, title: str) -> None:
        if _NOT_MATHEMATICS.fullmatch(title):
            self.skipping = max(0, self.skipping - 1)
        elif self.blocks and self.blocks[-1].title == title:
            ids = self.blocks.pop().ids
            if not re.search("proof|figure|table|remark", title):
                self.last_statement = ids
            self.end_sentence()

    def command(self, text: str, stream: Stream) -> None:
        if text in _CLOSERS:
            self.formula(self.inline(stream, _CLOSERS[text]), text == r"\[")
        elif text == r"\ensuremath":
            self.formula(stream.argument(), False)
        elif text == r"\begin":
            self.begin(stream)
        elif text == r"\end":
            self.end(stream.word().rstrip("*"))
        elif text in _HEADINGS:
            stream.take("*")
            stream.optional()
            heading = stream.argument()
            self.section, self.proved_here = self.section + 1, self.referred(heading)
            self.opening = self.earlier = (
                "".join(token.text for token in heading).lower()[:99] + " "
            )
            self.last_statement, self.blocks = self.proved_here, []
            self.end_sentence()
        elif text == r"\label":
            self.labels[stream.word()] = self.blocks[-1].ids if self.blocks else ()
        elif text in _REFERENCES or text in _SKIPPED:
            while stream.optional() is not None:
                pass
            stream.argument()
            self.say(" (ref) " if text in _REFERENCES else " ")
        elif text in (r"\item", r"\paragraph", r"\footnote", r"\par"):
            self.end_sentence()

    def read(self, stream: Stream) -> None:
        starts_line = True
        while stream:
            text = stream.pop().text
            if text == "$":
                if displayed := bool(stream) and stream.rest[-1].text == "$":
                    stream.pop()
                self.formula(self.inline(stream, "$"), displayed)
                if displayed:
                    stream.take("$")
            elif text[0] == "\\":
                self.command(text, stream)
            elif (text.count("\n") > 1 and not self.lead.rstrip().endswith(":")) or (
                text in ".?" and not _ABBREVIATED.search(self.lead[-6:])
            ):
                self.say("?" if text == "?" else "")
                self.end_sentence()
            elif text not in "{}":
                if starts_line and not self.is_latex and _TYPED_HEADING.fullmatch(text):
                    self.section += 1
                self.say(" " if text.isspace() or text == "~" else text)
                if text.lower().startswith(_ABSURD):
                    self.contradiction()
            starts_line = "\n" in text or (starts_line and text == "*")


def clauses(tokens: list[Token], is_latex: bool = True) -> list[Clause]:
    reader = _Reader(is_latex)
    reader.read(Stream(tokens))
    return reader.clauses
