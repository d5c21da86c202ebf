"""What mathematicians leave unsaid: the habits of letters, and functions that go by a name."""

import re
from collections.abc import Iterator

from checks.formulas.tree import Node, name
from checks.formulas.vocabulary import commands
from checks.source.chains import Clause

COUNTS = set("ijklmndLNMKD") | {r"\ell"}  # taken to be whole numbers
INDICES = COUNTS | set("pqrsth")  # may stand for one another in a script
SMALL = commands("epsilon varepsilon delta eta")  # taken to lie between 0 and 1
FUNCTION_LETTERS = set("fghFG") | commands("phi varphi psi Phi Psi")

_HERMITE = r"k! \sum_{j=0}^{\lfloor k/2 \rfloor} \frac{(-1)^j (Ax)^{k-2j}}{j! (k-2j)! B^j}"
_PROBABILISTS = _HERMITE.replace("A", "").replace("B", "2")
_PHYSICISTS = _HERMITE.replace("A", "2").replace("B", "1")
_GEGENBAUER = r"\frac{(2A)_k}{k!} {}_2F_1(-k, k+2A; A+1/2; (1-x)/2)"
_SPHERICAL = r"{}_2F_1(-k, k+d-2; (d-1)/2; (1-x)/2)"
_IN_DIMENSION = [_SPHERICAL, _GEGENBAUER.replace("A", r"\frac{d-2}{2}")]
_IN_DIMENSION += [_SPHERICAL.replace("x", x) for x in ("x/d", r"x/\sqrt{d}")]  # on a larger sphere
# Each normalisation in common use is a reading. The key has the number of superscripts.
_FAMILIES = {
    ("hermite", 0): [
        rf"\frac{{1}}{{\sqrt{{k!}}}} {_PROBABILISTS}",
        _PROBABILISTS,
        _PHYSICISTS,
        rf"\frac{{1}}{{\sqrt{{2^k k! \sqrt{{\pi}}}}}} {_PHYSICISTS}",
    ],
    ("legendre", 0): [r"{}_2F_1(-k, k+1; 1; (1-x)/2)", _SPHERICAL],
    ("gegenbauer", 0): _IN_DIMENSION,
    ("gegenbauer", 1): [
        _GEGENBAUER.replace("A", "d"),
        *_IN_DIMENSION,
    ],
    ("jacobi", 2): [r"\frac{(d+1)_k}{k!} {}_2F_1(-k, k+d+b+1; d+1; (1-x)/2)"],
    ("laguerre", 1): [r"\frac{(d+1)_k}{k!} {}_1F_1(-k; d+1; x)"],
    ("laguerre", 0): [r"{}_1F_1(-k; 1; x)"],
    ("chebyshev", 0): [r"\cos(k \arccos(x))", r"\frac{\sin((k+1) \arccos(x))}{\sqrt{1-x^2}}"],
}
_HEADS = [["P_k(x)"], ["P_k^d(x)", "P_k^{(d)}(x)"], ["P_k^{d,b}(x)", "P_k^{(d,b)}(x)"], []]
_NAMED = (
    r"(?P<family>hermite|legendre|gegenbauer|ultraspherical|laguerre|chebyshev|jacobi|bessel)"
    r"\W+(polynomial|function)s?"
)
_NAMED_BEFORE = re.compile(
    rf"{_NAMED}( of the \w+ kind)?\W*((\w+\W+){{0,2}}|(which we )?denoted?( by| as)?\s*)$"
)
_VARIED = re.compile(r"\b(shifted|variance|rescaled|associated|spherical bessel)\b")
_NAMED_AFTER = re.compile(rf"\W*(is|are|be|denotes?|for|the)\b[^.]{{0,60}}?{_NAMED}")


_GAUSSIAN = r"(the |an? )?standard (normal|gaussian)( distribution| law| random variable)?"
_CDF = r"(cdf|c\.d\.f\.?|(cumulative )?distribution function)"
_PDF = r"(pdf|p\.d\.f\.?|(probability )?density( function)?)"
_FUNCTIONS = {
    f"{_GAUSSIAN} {_CDF}|{_CDF} of {_GAUSSIAN}": r"\frac{\erfc(-x/\sqrt{2})}{2}",
    f"{_GAUSSIAN} {_PDF}|{_PDF} of {_GAUSSIAN}": r"\frac{\exp(-x^2/2)}{\sqrt{2\pi}}",
    "(logistic sigmoid|sigmoid)( function)?": r"\frac{1}{1+\exp(-x)}",
    "digamma function": r"\digamma(x)",
    "(relu|rectified linear( unit)?)( activation| non-?linearity)?( function)?": r"\max(x, 0)",
    "(heaviside( step)?|unit step) function": r"\frac{1 + \sign(x)}{2}",
    "softplus( activation)?( function)?": r"\ln(1 + \exp(x))",
}
_ALTERED = re.compile(r"(ed|leaky|smooth|deep|of( the)?)[ -]+(relu|rectified|softplus|sigmoid)")
_EULER = re.compile(r"euler(\W+mascheroni|'s)? constant")
_MEASURES = {rf"\mathrm{{{word}}}" for word in ("Vol", "vol", "Area", "area")}


def measured_sphere(tree: Node) -> Node | None:
    """The n in |S^n| or Vol(S^n)."""
    is_measured = tree.kind == "call" and len(tree.args) == 2 and tree.args[0].text in _MEASURES
    if is_measured or (tree.kind, tree.text) == ("function", "abs"):
        inner = tree.args[-1]
        if inner.kind == "name" and not inner.args[0].args and len(inner.args[1].args) == 1:
            (dimension,) = inner.args[1].args
            is_shifted = dimension.kind == "add" and dimension.args[0].text in ("d", "n")
            is_likely = inner.text in ("S", r"\mathcal{S}") and (is_measured or is_shifted)
            return dimension if is_likely or inner.text == r"\mathbb{S}" else None
    return None


def is_arithmetical(tree: Node) -> bool:
    """Whether number theory reads it otherwise: a sum over p, or Legendre's symbol (a/p)."""
    if tree.kind == "group" and tree.args[0].kind == "div":
        return tree.args[0].args[1] in (name("p"), name("q"))
    return tree.kind in ("sum", "prod") and tree.args[0].text == "p"


def is_eulers_constant(clause: Clause) -> bool:
    return clause.sides[0].texts == [r"\gamma"] and bool(
        _EULER.search(clause.before + clause.after)
    )


def named_function(clause: Clause) -> str | None:
    """The formula in x of a letter that the prose names, as in "F is the normal density"."""
    if _ALTERED.search(clause.before[-40:]):
        return None
    for words, body in _FUNCTIONS.items():
        after = rf"\s*(is|be|denotes?|(stands? )?for) (the |a )?({words})\b(?! net)"
        if re.match(after, clause.after) or re.search(rf"\b({words})\s*$", clause.before):
            return body
    return None


def is_of_a_family(clause: Clause) -> bool:
    """As in "The Hermite polynomials satisfy ..."."""
    return bool(re.search(rf"{_NAMED} (satisfy|obey|have)\W*$", clause.before))


def families(letter: str, superscripts: int, before: str, after: str) -> Iterator[tuple[str, str]]:
    """Heads and bodies for a letter that the prose calls a classical polynomial."""
    named = _NAMED_BEFORE.search(before) or _NAMED_AFTER.match(after)
    if named and letter not in COUNTS - {"L", "K"}:
        family = named["family"].replace("ultraspherical", "gegenbauer")
        bodies = _FAMILIES.get((family, superscripts), [])
        if family == "bessel" and letter in "IJKY" and not superscripts:
            bodies = [rf"\bessel{letter.lower()}(k, x)"]
        if (family == "chebyshev" and letter not in "TU") or _VARIED.search(before + after):
            return
        yield from ((head, body) for body in bodies for head in _HEADS[min(superscripts, 3)])
