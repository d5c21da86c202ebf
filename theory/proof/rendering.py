"""Renders a derivation as text, LaTeX or JSON."""

import json
import re
import sys
import textwrap
from collections.abc import Callable
from itertools import accumulate, groupby
from operator import attrgetter
from typing import Any

import click
import sympy as sp
from sympy.printing.pretty.pretty import PrettyPrinter

from theory.derivation import Derivation, Step
from theory.proof.notation import GREEK
from theory.proof.output import escape_unencodable, printable
from theory.proof.written import proof_text

WIDTH = 100
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "-": "-{}",  # or two would join into a dash
        "`": r"\textasciigrave{}",
    }
    | {"≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$", "→": r"$\to$", "∞": r"$\infty$"}
    | {"−": "$-$", "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''"}
    | {"≲": r"$\lesssim$", "≳": r"$\gtrsim$", "≠": r"$\ne$", "√": r"$\surd$", "·": r"$\cdot$"}
    | {letter: rf"$\{name}$" for name, letter in GREEK.items()}
)


def escape_latex(text: str) -> str:
    """Text that LaTeX prints as typed; a character that pdfLaTeX lacks, as its code point."""
    escaped = re.sub(r"\s+", " ", text).translate(_LATEX_ESCAPES)
    return re.sub("[^ -~À-ÿ]", lambda missing: f"(U+{ord(missing[0]):04X})", escaped)


def latex_of(expression: sp.Basic) -> str:
    """SymPy copies a name into LaTeX as it is, so that one such as err% would hide all after it."""

    def is_unsafe(name: str) -> bool:
        depths = list(accumulate((c == "{") - (c == "}") for c in name))
        return "&" in name or name.endswith("\\") or min(depths, default=0) < 0 or any(depths[-1:])

    names = {
        symbol: re.sub("[&{}]", r"\\\g<0>", symbol.name.replace("\\", r"\backslash "))
        for symbol in expression.atoms(sp.Symbol)
        if is_unsafe(symbol.name)
    }
    return re.sub(r"(?<!\\)[%#$]", r"\\\g<0>", sp.latex(expression, symbol_names=names))


def lead_in(step: Step) -> str:
    """What stands before a step's expression."""
    if step.expression.is_Relational or not isinstance(step.expression, sp.Expr | sp.Tuple):
        return f"{step.label}:" if step.label else ""
    return f"{step.label} =".lstrip()


def with_decimal(expression: sp.Basic) -> str:
    """An expression on one line, followed by its decimal value where it has one."""
    if expression.is_number and expression.is_finite and not expression.is_Integer:
        return str(expression) if expression.is_Float else f"{expression} = {expression.n(6)}"
    return str(expression)


def _wrapped(text: str, first: str, rest: str) -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _displayed(step: Step, indent: str) -> str:
    """The step in two dimensions where that fits, and otherwise on wrapped lines."""
    lead = f"{lead_in(step)} ".lstrip()
    formula = PrettyPrinter()._print(step.expression)
    picture, _ = formula.left(lead)
    lines = [(indent + line).rstrip() for line in picture.splitlines()]
    # SymPy draws a sum with Unicode even where it has fallen back on ASCII.
    if len(lines) <= 9 and max(map(len, lines)) <= WIDTH and all(map(printable, lines)):
        return "\n".join(lines)
    return _wrapped(f"{lead}{step.expression}", indent, indent + "    ")


def as_text(derivation: Derivation) -> str:
    blocks = [_wrapped(derivation.title, "", "") + "\n" + "=" * min(len(derivation.title), WIDTH)]
    section = ""
    for number, step in enumerate(derivation.steps, start=1):
        if step.section != section:
            section = step.section
            blocks.append(f"{section}\n{'-' * len(section)}")
        basis = step.basis.upper() if step.basis == "does not follow" else step.basis
        blocks.append(_wrapped(f"{step.reason} [{basis}]", f"{number:>3}. ", " " * 5))
        blocks.append(_displayed(step, " " * 9))
    if derivation.constants:
        lines = [
            _wrapped(f"{name} = {with_decimal(value)}", "  ", " " * 6)
            for name, value in derivation.constants.items()
        ]
        blocks.append("\n".join(["Constants", "---------", *lines]))
    return "\n\n".join(blocks)


def as_latex(derivation: Derivation) -> str:
    """A fragment that needs the amsmath and amssymb packages."""

    def display(lead: str, expression: sp.Basic) -> str:
        return rf"\[ \text{{{escape_latex(lead)}}}\ {latex_of(expression)} \]"

    lines = [rf"\section*{{{escape_latex(derivation.title)}}}"]
    for section, steps in groupby(derivation.steps, attrgetter("section")):
        if section:
            lines.append(rf"\subsection*{{{escape_latex(section)}}}")
        for step in steps:
            lines.append(rf"{escape_latex(step.reason)} \emph{{({step.basis})}}")
            lines.append(display(lead_in(step), step.expression))
    if derivation.constants:
        lines.append(r"\subsection*{Constants}")
        lines += [display(f"{name} =", value) for name, value in derivation.constants.items()]
    return "\n".join(lines)


def as_json(derivation: Derivation) -> dict[str, Any]:
    def forms(expression: sp.Basic) -> dict[str, str]:
        return {"expression": str(expression), "latex": latex_of(expression)}

    def entry(step: Step) -> dict[str, Any]:
        words = {"section": step.section, "label": step.label, "reason": step.reason}
        return words | {"basis": step.basis} | forms(step.expression)

    return {
        "format": 1,
        "title": derivation.title,
        "steps": [entry(step) for step in derivation.steps],
        "constants": [
            {"name": name} | forms(value) for name, value in derivation.constants.items()
        ],
    }


def command(derive: Callable[[], Derivation]) -> click.Command:
    """The command that prints one derivation."""

    @click.command(
        help=sys.modules[derive.__module__].__doc__,
        epilog="Example: python -m theory.lemma1 --latex",
    )
    @click.option("--latex", is_flag=True, help="Print a LaTeX fragment.")
    @click.option("--json", "use_json", is_flag=True, help="Print JSON.")
    @click.option("--proof", is_flag=True, help="Print the written proofs that it rests on.")
    def show(latex: bool, use_json: bool, proof: bool) -> None:
        escape_unencodable()
        if latex + use_json + proof > 1:
            raise click.UsageError("you must give at most one of --latex, --json and --proof")
        if proof:
            pages = filter(None, map(proof_text, derive().grounds.assumes))
            click.echo("\n".join(pages) or "No step of it rests on a written proof.")
        elif use_json:
            click.echo(json.dumps(as_json(derive()), indent=2))
        else:
            click.echo(as_latex(derive()) if latex else as_text(derive()))

    return show
