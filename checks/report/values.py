"""A value of the audit's JSON, such as `<= 12/pi**4 (L=5)`, in readable text and in LaTeX.

It is rewritten and never simplified, so a printed value keeps its order and its last zero.
"""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce

from checks.formulas.formula import plain_spelling
from theory.proof.notation import GREEK

# A formula has a space before a bracket only after an operator or a comma.
_PARTS = re.compile(r"(?:(<=|>=|<~|>~|->|~|=) )?(.*?)(?:(?<![-+*/,<>=&|]) \((.*)\))?", re.S)
_RELATIONS = {"<=": "le", ">=": "ge", "<~": "lesssim", ">~": "gtrsim", "->": "to", "~": "sim"}
_AROUND = {
    "sqrt": r"\sqrt{{{}}}",
    "Abs": r"\left|{}\right|",
    "ceil": r"\left\lceil {}\right\rceil ",
    "ceiling": r"\left\lceil {}\right\rceil ",
    "floor": r"\left\lfloor {}\right\rfloor ",
    "gamma": r"\Gamma \left({}\right)",
    "acos": r"\arccos \left({}\right)",
}
_LETTER = re.compile(rf"([A-DF-Za-df-z]|{'|'.join(GREEK)})\b")  # 2e would start an exponent
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


class _Unreadable(Exception):
    pass


@dataclass(frozen=True)
class _Form:
    text: str
    latex: str
    binding: int = _ATOM

    def within(self, binding: int) -> "_Form":
        if self.binding >= binding:
            return self
        return _Form(f"({self.text})", rf"\left({self.latex}\right)")


def _name(name: str) -> str:
    base, _, script = name.partition("_")
    latex = base if len(base) == 1 else rf"\mathrm{{{base}}}"
    if base in GREEK:
        latex = rf"\{base.replace('epsilon', 'varepsilon')} "
    if indexed := re.fullmatch(r"([A-Za-z])(\d+)", name):
        return f"{indexed[1]}_{{{indexed[2]}}}"
    if script == "star":
        return f"{{{latex}^*}}"
    script = script.replace("_", ",")
    return r"\infty " if name == "oo" else f"{latex}_{{{_name(script)}}}" if script else latex


def _product(left: _Form, right: _Form, after_quotient: bool) -> _Form:
    right = right.within(_PRODUCT + right.text.startswith("-"))
    first = left.within(_POWER if after_quotient else _PRODUCT).text
    is_number = right.text[0] in "0123456789."
    is_tight = first.lstrip("-").isdigit() and _LETTER.match(right.text)
    text = first + ("*" if is_number else "" if is_tight else " ") + right.text
    sign = r"\cdot " if is_number or right.latex.startswith(r"\frac") else r"\,"
    return _Form(text, left.within(_PRODUCT).latex + sign + right.latex, _PRODUCT)


def _as_one_quotient(node: ast.BinOp) -> ast.BinOp:
    """a/b*c/d as (a*c)/(b*d), which would otherwise be set as a fraction inside a fraction."""
    above: list[ast.expr] = []
    below: list[ast.expr] = []
    rest: ast.expr = node
    while isinstance(rest, ast.BinOp) and isinstance(rest.op, ast.Mult | ast.Div):
        (above if isinstance(rest.op, ast.Mult) else below).insert(0, rest.right)
        rest = rest.left
    if len(below) < 2:
        return node
    top, bottom = (
        reduce(lambda left, right: ast.BinOp(left, ast.Mult(), right), factors)
        for factors in ([rest, *above], below)
    )
    return ast.BinOp(top, ast.Div(), bottom)


def _binary(node: ast.BinOp, left: _Form, right: _Form) -> _Form:
    match node.op:
        case ast.Add() | ast.Sub():
            sign = "+" if isinstance(node.op, ast.Add) else "-"
            right = right.within(_PRODUCT + right.text.startswith("-"))
            return _Form(f"{left.text} {sign} {right.text}", left.latex + sign + right.latex, _SUM)
        case ast.Mult():
            return _product(left, right, isinstance(getattr(node.left, "op", None), ast.Div))
        case ast.Div():
            text = f"{left.within(_PRODUCT).text}/{right.within(_POWER).text}"
            return _Form(text, rf"\frac{{{left.latex}}}{{{right.latex}}}", _PRODUCT)
        case ast.Pow():
            base, is_short = left.within(_ATOM), re.fullmatch(r"-?(\d+|[A-Za-z])", right.text)
            is_ratio = re.fullmatch(r"-?\d+/\d+", right.text)
            return _Form(
                f"{base.text}^" + (right.text if is_short else f"({right.text})"),
                f"{{{base.latex}}}^{{{right.text if is_ratio else right.latex}}}",
                _POWER,
            )
    raise _Unreadable


def _form(node: ast.expr, source: str) -> _Form:
    match node:
        case ast.Constant(value=int() | float()):
            typed = source[node.col_offset : node.end_col_offset]
            if scaled := re.fullmatch(r"([\d.]+)[eE]\+?(-?\d+)", typed):
                return _Form(typed, rf"{scaled[1]}\times 10^{{{int(scaled[2])}}}", _POWER)
            if re.fullmatch(r"[\d.]+", typed):
                return _Form(typed, typed)
        case ast.Name() if not node.id.startswith("_"):
            name = node.id.replace("lamda", "lambda")
            return _Form(name, _name(name))
        case ast.UnaryOp(op=ast.USub()):
            inner = _form(node.operand, source)
            inner = inner.within(_PRODUCT + inner.text.startswith("-"))
            return _Form(f"-{inner.text}", f"-{inner.latex}", _PRODUCT)
        case ast.BinOp():
            node = _as_one_quotient(node)
            return _binary(node, _form(node.left, source), _form(node.right, source))
        case ast.Call(func=ast.Name(id="factorial"), args=[argument], keywords=[]):
            inner = _form(argument, source).within(_ATOM)
            return _Form(f"{inner.text}!", f"{inner.latex}!", _POWER)
        case ast.Call(func=ast.Name(id=name), keywords=[]) if name.isalnum():
            parts = [_form(argument, source) for argument in node.args]
            latex = ",".join(part.latex for part in parts)
            around = _AROUND.get(name, rf"\mathrm{{{{{name}}}}}\left({{}}\right)")
            return _Form(f"{name}({', '.join(p.text for p in parts)})", around.format(latex))
    raise _Unreadable


@lru_cache(maxsize=4096)
def _read(formula: str) -> _Form | None:
    source = re.sub(r"\blambda\b", "lamda", plain_spelling(formula))  # a keyword of Python's
    if not re.fullmatch(r"[\w +\-*/().,]+", source, re.ASCII):
        return None
    try:
        return _form(ast.parse(source, mode="eval").body, source)
    except (SyntaxError, ValueError, RecursionError, MemoryError, _Unreadable):
        return None


@dataclass(frozen=True)
class Value:
    """
    >>> value = Value.read("<= 12/pi**4 (L=5)", {"12/pi**4": "0.12319"})
    >>> print(value, "|", value.latex)
    <= 12/pi^4 = 0.12319 (L=5) | \\le \\frac{12}{{\\pi }^{4}}=0.12319
    """

    relation: str
    formula: str
    case: str = ""
    decimal: str = ""

    @classmethod
    def read(cls, text: str, decimals: Mapping[str, str], *, has_case: bool = True) -> "Value":
        parts = _PARTS.fullmatch(text)
        assert parts is not None
        relation, formula, case = parts.groups("")
        if case and not has_case:
            formula, case = f"{formula} ({case})", ""
        return cls("" if relation == "=" else relation, formula, case, decimals.get(formula, ""))

    @property
    def readable(self) -> str:
        """The formula alone, as prose has it."""
        form = _read(self.formula)
        return form.text if form else self.formula

    @property
    def latex(self) -> str | None:
        """All but the case. None for a notation that can only be shown as it was typed."""
        if not (form := _read(self.formula)):
            return None
        relation = rf"\{_RELATIONS[self.relation]} " if self.relation else ""
        decimal = _read(self.decimal)
        return relation + form.latex + (f"={decimal.latex}" if decimal else "")

    def __bool__(self) -> bool:
        return bool(self.formula)

    def __str__(self) -> str:
        decimal, case = self.decimal and f"= {self.decimal}", self.case and f"({self.case})"
        return " ".join(filter(None, [self.relation, self.readable, decimal, case]))
