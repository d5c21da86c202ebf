"""Formulas, prose and written proofs as HTML in which text stays text."""

import html
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePath
from typing import Any
from xml.etree.ElementTree import Element, tostring

import jinja2
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from checks.report.values import Value
from theory.proof.notation import NO_BREAK, Style, as_mathematics, typeset
from theory.proof.written import PROOF_NAME, proof_text

_SAFE_ATTRIBUTES = {"mathvariant", "stretchy", "fence", "form", "linethickness", "accent"}
_SAFE_ATTRIBUTES |= {"columnalign", "movablelimits"}
_THIN_SPACE = re.compile(r"0?\.\d+em|[12]em")
_TALL = ("mfrac", "mtable", "munder", "munderover", "msubsup")
_BREAKS = tuple("+−=<>≤≥∧∨,")
_CLOSING = tuple(")]}|‖⟩⌉⌋!′")
_FUNCTIONS = ("log", "ln", "exp", "sin", "cos", "tan", "arccos", "acos", "min", "max")
_LONG_FORMULA = 20  # characters
_PROGRAM = re.compile(r"^(python|ntk-audit|make) |[a-z]{2}\.[a-z]{2}|[a-z]{3}_[a-z]{3}")
_HEADINGS_ABOVE = 2  # a proof's title is a heading of the third level


def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("checks.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"prose": prose, "mathml": mathml, "value": value, "dollars": dollars}
    environment.filters["around_proofs"] = PROOF_NAME.split
    environment.filters["file_name"] = lambda path: PurePath(path).name or path
    return environment


def _make_inert(element: Element) -> None:
    """The library's own serialiser unescapes everything, a symbol named <script> included."""
    element.text = element.text and html.unescape(element.text)
    element.attrib = {
        name: setting
        for name, setting in element.items()
        if name in _SAFE_ATTRIBUTES or (name == "width" and _THIN_SPACE.fullmatch(setting))
    }
    if not any(inner.tag in _TALL for inner in element.iter()):
        for bracket in element.iterfind("mo[@fence]"):  # stretchy ones are set too wide
            bracket.set("stretchy", "false")


def _space_as_tex_does(element: Element) -> None:
    """Browsers take the converter's signs for letters, or for binary operators."""
    if element.text == "~":
        element.tag, element.text, element.attrib = "mo", "∼", {"form": "infix"}
    elif element.text == "/":
        element.attrib |= {"lspace": "0", "rspace": "0"}
    elif element.text == r"\arg":
        element.text = "arg"
    elif element.text == "∞":
        element.tag = "mi"
    elif element.tag == "mi" and re.fullmatch("[Α-Ω]", element.text or ""):
        element.set("mathvariant", "normal")
    if element.tag not in ("mrow", "math", "mtd"):
        return  # the children of a fraction or a power are not neighbours
    for before, after in pairwise(element):
        if after.text == "−" and before.tag == "mo" and before.text not in _CLOSING:
            after.set("form", "prefix")
        if after.text in _FUNCTIONS and before.tag != "mo":
            after.set("class", "after-factor")
        if before.text in _FUNCTIONS and after.tag not in ("mo", "mrow"):
            after.set("class", "after-factor")


def _terms(root: Element) -> Iterator[list[Element]]:
    """A long formula, cut before each outermost sign: MathML itself never breaks a line."""
    parts = list(root[0]) if len(root) == 1 and root[0].tag == "mrow" else list(root)
    is_long = len("".join(root.itertext())) > _LONG_FORMULA
    term: list[Element] = []
    for part in parts:
        if is_long and term and part.tag == "mo" and part.text in _BREAKS and term[-1].tag != "mo":
            yield term
            term = []
            part.set("form", "infix")
        term.append(part)
    yield term


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = True) -> Markup:
    """MathML, which browsers typeset without scripts or web fonts."""
    try:
        root = convert_to_element(latex)
    except Exception:  # the converter has an exception of its own for each kind of bad LaTeX
        return Markup("<code>{}</code>").format(latex)
    for element in root.iter():
        _make_inert(element)
    for element in root.iter():
        _space_as_tex_does(element)
    pieces = []
    for term in _terms(root):
        math = Element("math", {"displaystyle": "true"} if display else {})
        math.extend(term)
        pieces.append(tostring(math, encoding="unicode", short_empty_elements=False))
    return Markup("<wbr>".join(pieces))


def _escaped(text: str) -> str:
    """With no place to break a line inside a quotient."""
    return str(escape(re.sub("/(?=[α-ω(])", "/\N{WORD JOINER}", text)))


def _italic(text: str) -> str:
    """A letter that stands alone is a variable."""
    parts = re.split(r"(?<![A-Za-z])([A-Za-z]\u0302?)(?![A-Za-z])", text)
    return "".join(f"<i>{part}</i>" if n % 2 else _escaped(part) for n, part in enumerate(parts))


_PROSE = Style(_escaped, "<sup>{}</sup>", "<sub>{}</sub>", NO_BREAK)


def prose(text: object) -> Markup:
    """What stands between backticks is a command, and is left as it is."""
    parts = enumerate(re.split(r"`([^`]+)`", str(text)))
    return Markup("").join(
        Markup("<code>{}</code>").format(part) if n % 2 else Markup(typeset(part, _PROSE))
        for n, part in parts
    )


def _formula(text: str) -> Markup:
    return Markup(typeset(as_mathematics(text), _PROSE._replace(text=_italic)))


def dollars(text: str) -> Markup:
    """Text with LaTeX between dollars."""
    parts = enumerate(text.split("$"))
    return Markup("").join(mathml(part) if n % 2 else escape(part) for n, part in parts)


def value(shown: Value) -> Markup:
    if not shown.latex:
        return prose(shown)
    case = Markup(' <span class="case">({})</span>').format(prose(shown.case))
    return mathml(shown.latex) + (case if shown.case else "")


def _linked_proof(name: str, link: Token) -> str:
    target = str(link.attrGet("href")).partition("#")[0]
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), target)) if target else name


def _parser() -> MarkdownIt:
    def rule(render: Any) -> Any:
        return lambda _, tokens, index, *__: str(render(tokens[index].content))

    def formula(text: str) -> Markup:
        if _PROGRAM.search(text):
            return Markup("<code>{}</code>").format(text)
        return Markup('<span class="typed">{}</span>').format(_formula(text))

    def display(text: str) -> Markup:
        return Markup('<pre class="typed">{}</pre>').format(_formula(text.rstrip()))

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    rules = {"text": prose, "code_inline": formula, "code_block": display, "fence": display}
    for kind, render in rules.items():
        parser.add_render_rule(kind, rule(render))
    return parser


def written_proofs(names: Iterable[str]) -> dict[str, tuple[str, Markup]]:
    """The title and body of each written proof among `names`, and of those that they link to."""
    parser, waiting = _parser(), list(names)
    proofs: dict[str, tuple[str, Markup]] = {}
    while waiting:
        name = waiting.pop(0)
        if name in proofs or not (text := proof_text(name)):
            continue
        _, title, _, *tokens = parser.parse(text)
        for token in tokens:
            if token.type.startswith("heading"):
                token.tag = f"h{min(int(token.tag[1]) + _HEADINGS_ABOVE, 6)}"
            for link in (child for child in token.children or [] if child.type == "link_open"):
                waiting.append(target := _linked_proof(name, link))
                link.attrs = {"href": f"#{target}"} if proof_text(target) else {}
        proofs[name] = title.content, Markup(parser.renderer.render(tokens, parser.options, {}))
    return proofs
