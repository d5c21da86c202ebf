"""What mathematicians leave unsaid: the habits of letters, and functions that go by a name."""

import re
from collections.abc import Iterator

from checks.formulas.vocabulary import commands
from checks.source.document import Clause

COUNTS = set("ijklmndLNMKD") | {r"\ell"}  # taken to be whole numbers
INDICES = COUNTS | set("pqrsth")  # may stand for one another in a script
SMALL = commands("epsilon varepsilon delta eta")  # taken to lie between 0 and 1
FUNCTION_LETTERS = set("fghFG") | commands("phi varphi psi Phi Psi")

_HERMITE = r"k! \sum_{j=0}^{\lfloor k/2 \rfloor} \frac{(-1)^j (Ax)^{k-2j}}{j! (k-2j)! B^j}"
_PROBABILISTS = _HERMITE.replace("A", "").replace("B", "2")
_GEGENBAUER = r"\frac{(2A)_k}{k!} {}_2F_1(-k, k+2A; A+1/2; (1-x)/2)"
_SPHERICAL = r"{}_2F_1(-k, k+d-2; (d-1)/2; (1-x)/2)"
_IN_DIMENSION = [_SPHERICAL, _GEGENBAUER.replace("A", r"\frac{d-2}{2}")]
# Each normalisation in common use is a reading. The key has the number of superscripts.
_FAMILIES = {
    ("hermite", 0): [
        rf"\frac{{1}}{{\sqrt{{k!}}}} {_PROBABILISTS}",
        _PROBABILISTS,
        _HERMITE.replace("A", "2").replace("B", "1"),
    ],
    ("legendre", 0): [r"{}_2F_1(-k, k+1; 1; (1-x)/2)", _SPHERICAL],
    ("gegenbauer", 0): _IN_DIMENSION,
    ("gegenbauer", 1): [_GEGENBAUER.replace("A", "d"), *_IN_DIMENSION],
    ("laguerre", 0): [r"{}_1F_1(-k; 1; x)"],
    ("chebyshev", 0): [r"\cos(k \arccos(x))", r"\frac{\sin((k+1) \arccos(x))}{\sqrt{1-x^2}}"],
}
_NAMED = r"(hermite|legendre|gegenbauer|laguerre|chebyshev)\W+(polynomial|function)s?"
_NAMED_BEFORE = re.compile(rf"{_NAMED}\W*(\w+\W+){{0,2}}$")
_NAMED_AFTER = re.compile(rf"\W*(is|are|be|denotes?|for)\b[^.]{{0,60}}?{_NAMED}")


_GAUSSIAN = r"(the |an? )?standard (normal|gaussian)( distribution| law| random variable)?"
_CDF = r"(cdf|c\.d\.f\.?|(cumulative )?distribution function)"
_PDF = r"(pdf|p\.d\.f\.?|(probability )?density( function)?)"
_FUNCTIONS = {
    f"{_GAUSSIAN} {_CDF}|{_CDF} of {_GAUSSIAN}": r"\frac{\erfc(-x/\sqrt{2})}{2}",
    f"{_GAUSSIAN} {_PDF}|{_PDF} of {_GAUSSIAN}": r"\frac{\exp(-x^2/2)}{\sqrt{2\pi}}",
    "(logistic sigmoid|sigmoid)( function)?": r"\frac{1}{1+\exp(-x)}",
    "digamma function": r"\digamma(x)",
}


def named_function(clause: Clause) -> str | None:
    """The formula in x of a letter that the prose names, as in "F is the normal density"."""
    for words, body in _FUNCTIONS.items():
        after = rf"\s*(is|be|denotes?|(stands? )?for) (the )?({words})\b"
        if re.match(after, clause.after) or re.search(rf"\b({words})\s*$", clause.before):
            return body
    return None


def families(
    letter: str, superscripts: int, clause: Clause, after: str
) -> Iterator[tuple[str, str]]:
    """Heads and bodies for a letter that the prose calls a classical polynomial."""
    named = _NAMED_BEFORE.search(clause.before) or _NAMED_AFTER.match(after)
    if named and letter not in COUNTS - {"L"}:
        family = next(word for word in named.groups() if (word, 0) in _FAMILIES)
        for body in _FAMILIES.get((family, superscripts), []):
            yield from (
                (head, body)
                for head in (["P_k^d(x)", "P_k^{(d)}(x)"] if superscripts else ["P_k(x)"])
            )
