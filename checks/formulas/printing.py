"""A tree as LaTeX."""

from checks.formulas.tokens import spelled
from checks.formulas.tree import Node

_CONSTANTS = {"oo": r"\infty", "pi": r"\pi", "e": "e", "i": "i", "euler": r"\gamma"}


def _listed(parts: tuple[Node, ...]) -> str:
    return ",".join(map(latex, parts))


def _factor(part: Node) -> str:
    return f"({latex(part)})" if part.kind in ("add", "neg", "mul", "div") else latex(part)


def latex(part: Node) -> str:
    """Equal trees give equal text, so this also names the symbols of a relation."""
    args = part.args
    match part.kind:
        case "name":
            scripts = [
                f"{sign}{{{_listed(s.args)}}}" for sign, s in zip("_^", args, strict=True) if s.args
            ]
            return part.text + args[1].text + "".join(scripts)
        case "constant":
            return _CONSTANTS[part.text]
        case "call":
            return f"{latex(args[0])}({_listed(args[1:])})"
        case "add":
            return "+".join(map(latex, args)).replace("+-", "-")
        case "neg":
            return f"-{_factor(args[0])}"
        case "mul":
            return r"\cdot ".join(map(_factor, args))
        case "div":
            return rf"\frac{{{latex(args[0])}}}{{{latex(args[1])}}}"
        case "pow" | "raised":
            return f"{{{_factor(args[0])}}}^{{{latex(args[1])}}}"
        case "group":
            return f"({latex(args[0])})"
        case "either":
            return latex(args[0])
        case "relation":
            return spelled([latex(args[0]), part.text, latex(args[1])])
        case "parity":
            return rf"{latex(args[0])}\text{{ {'odd' if part.text == '1' else 'even'}}}"
        case "opaque":
            return spelled(map(latex, args))
    if not args:
        return part.text or rf"\{part.kind}"
    return rf"\operatorname{{{part.text or part.kind}}}({_listed(args)})"
