"""The commands of mathematical LaTeX, by what they do."""

import re
import unicodedata


def commands(names: str) -> set[str]:
    return {"\\" + name for name in names.split()}


def _aliases(table: dict[str, str]) -> dict[str, str]:
    return {
        spelling if len(spelling) == 1 else "\\" + spelling: usual
        for usual, spellings in table.items()
        for spelling in spellings.split()
    }


_GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
GREEK = _GREEK | {title.capitalize(): letter.upper() for title, letter in _GREEK.items()}
LETTERS = commands(" ".join(GREEK)) | commands(
    "ell varepsilon varphi vartheta varrho varsigma varkappa varpi hbar"
)
FUNCTIONS = commands(
    "sin cos tan cot sec csc sinh cosh tanh coth sech arcsin arccos arctan arcsinh arccosh arctanh "
    "csch exp log ln erf erfc erfi digamma sign relu max min besselj bessely besseli besselk"
)
RELATIONS = {"=", "<", ">"} | commands(
    "coloneqq eqqcolon equiv le ge ne approx sim simeq asymp lesssim gtrsim propto ll gg to mapsto "
    "in notin subset supset preceq succeq gets perp simiid"
)
EXPECTATIONS = {r"\mathbb{E}", r"\mathbf{E}", r"\mathrm{E}", "E"}
PROBABILITIES = {r"\mathbb{P}", r"\mathbf{P}", r"\mathrm{P}", "P", r"\Pr", r"\mathrm{Pr}"}
VARIANCES = {r"\mathrm{Var}", r"\mathrm{var}"}
COMPARISONS = {"=", "<", ">", r"\le", r"\ge", r"\ne"}
SPELLINGS = (
    {letter: "\\" + title for title, letter in GREEK.items()}
    | _aliases({r"\le": "leq leqslant leqq ≤", r"\ge": "geq geqslant geqq ≥", r"\ne": "neq ≠"})
    | _aliases({"<": "lt", ">": "gt", r"\approx": "≈ approxeq", r"\in": "∈", r"\infty": "∞"})
    | _aliases({r"\coloneqq": "triangleq doteq coloneq defeq ≔", r"\gets": "leftarrow"})
    | _aliases({r"\to": "rightarrow longrightarrow → downarrow uparrow searrow nearrow"})
    | _aliases({r"\subset": "subseteq subsetneq", r"\supset": "supseteq", r"\simeq": "cong"})
    | _aliases({r"\preceq": "prec preccurlyeq", r"\succeq": "succ succcurlyeq"})
    | _aliases({r"\implies": "Rightarrow Longrightarrow Leftarrow Longleftarrow impliedby"})
    | _aliases({r"\iff": "Leftrightarrow Longleftrightarrow", r"\top": "intercal"})
    | _aliases({r"\frac": "dfrac tfrac cfrac nicefrac sfrac", r"\binom": "dbinom tbinom"})
    | _aliases({r"\dots": "ldots cdots dotsc dotsb dotsm hdots …", r"\cdot": "times × ·"})
    | _aliases({"|": "vert mid", r"\|": "Vert", r"\{": "lbrace", r"\}": "rbrace", ":": "colon"})
    | _aliases({"[": "lbrack", "]": "rbrack", "-": "− –", "*": "ast", r"\ell": "ℓ"})
    | _aliases({r"\quad": "qquad hfill", r"\sqrt": "√", r"\\": "cr newline", r"\sign": "sgn"})
    | _aliases({rf"\arc{f}": f"a{f} ar{f} {f}inv" for f in ("sinh", "cosh", "tanh")})
    | _aliases({r"\arcsin": "asin", r"\arccos": "acos", r"\arctan": "atan arctg", r"\tan": "tg"})
    | _aliases({":": "vcentcolon", "i": "imath", r"\dagger": "dag", r"\Gamma": "varGamma"})
    | _aliases({r"\sum": "∑", r"\prod": "∏", r"\int": "∫ intop", r"\partial": "∂", r"\pm": "±"})
    | _aliases({r"\epsilon": "ϵ", r"\phi": "ϕ", r"\sim": "∼ thicksim", "'": "′ ’"})
    | _aliases({r"\lesssim": "lessapprox precsim ≲", r"\gtrsim": "gtrapprox succsim ≳"})
)
FONTS = _aliases(
    {
        r"\mathbf": "mathbf bm boldsymbol pmb bf mathbold",
        r"\mathcal": "mathcal mathscr cal",
        r"\mathbb": "mathbb mathbbm mathds Bbb",
        r"\mathfrak": "mathfrak",
    }
)
UPRIGHT = commands("mathrm mathsf mathtt mathit operatorname rm sf tt it")
SWITCHES = commands("bf cal rm sf tt it")  # these last to the end of their group
TEXT = commands("text textrm textit textbf textsf texttt textsc textup textnormal mbox hbox emph")
ACCENTS = _aliases(
    {r"\bar": "bar overline", r"\hat": "hat widehat", r"\tilde": "tilde widetilde"}
    | {"\\" + accent: accent for accent in ("dot", "ddot", "vec", "check", "breve", "underline")}
)
SIZES = commands("left right middle") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
SILENT = commands(
    "nonumber notag limits nolimits displaystyle textstyle scriptstyle scriptscriptstyle ! "
    "allowbreak qedhere small footnotesize scriptsize tiny large normalsize relax xspace protect "
    "displaybreak noindent hfil centering sloppy negthinspace negmedspace negthickspace "
    "mathop mathrel mathbin mathord mathopen mathclose ensuremath mathstrut strut nobreak /"
)
SPACES = {"~", "\\ ", "\\\n"} | commands(", ; : > enspace thinspace medspace thickspace space")
SKIPS = commands("kern mkern hskip mskip")  # a length follows
DROPPED_WITH_ARGUMENT = commands(
    "label tag color hspace vspace phantom hphantom vphantom ref eqref cref Cref cite footnote "
    "mspace noalign citep citet"
)
WRAPPERS = commands(
    "cancel bcancel boxed smash lefteqn mathclap mathllap mathrlap shoveleft shoveright substack"
)
ROW_ENVIRONMENTS = {"aligned", "split", "gathered", "alignedat", "multlined", "subarray"}
CONNECTIVES = set(
    re.split(r"\s+", "if for and or where with as when otherwise else odd even is all then s.t.")
)
PLAIN_WORDS = re.compile(r"He|Tr|Pr|[Vv]ol|Area|Var|Cov|ReLU|Relu|relu|Tanh|Erf")
_DECORATED = re.compile(
    r"\\(math(bf|cal|bb|frak|rm)|bar|hat|tilde|d?dot|vec|check|breve|underline)\{"
)


def is_name(text: str) -> bool:
    return (len(text) == 1 and text.isalpha()) or text in LETTERS or bool(_DECORATED.match(text))


def is_prose(text: str) -> bool:
    return text.startswith(r"\text{")
