"""Numbers that are printed rounded."""

from fractions import Fraction

from checks.formulas.tree import Node, number
from checks.source.reading import Reading
from checks.tools.scan.compiling import ball
from checks.tools.scan.evaluation import Evaluator
from checks.tools.scan.outcome import Outcome, shown
from checks.tools.scan.trials import trial
from checks.tools.scan.values import Undefined, size


def _decimal(side: Node) -> Fraction | None:
    """One unit in the last place, if the side is a decimal."""
    match side.kind, side.args:
        case "neg", (inner,):
            return _decimal(inner)
        case "mul", (mantissa, Node("pow", _, (base, power))) if base == number(10):
            sign, digits = (-1, power.args[0].text) if power.kind == "neg" else (1, power.text)
            if (unit := _decimal(mantissa)) and digits.isdigit() and len(digits) < 4:
                return unit * Fraction(10) ** (sign * int(digits))
    if side.kind == "number" and "." in side.text:
        return Fraction(1, 10 ** len(side.text.partition(".")[2]))
    return None


def has_decimals(reading: Reading) -> bool:
    return any(_decimal(part) for side in (reading.left, reading.right) for part in side.walk())


def rounded(reading: Reading, evaluator: Evaluator, is_exact: bool) -> Outcome:
    """A decimal may be rounded or cut off. After "about" it may also be a few per cent off."""
    if reading.symbols:
        return Outcome("silent", "it does not say how close its sides must be")
    try:
        found = trial(reading, evaluator, {})
    except Undefined as error:
        return Outcome("silent", str(error))
    gap, scale = abs(found.left - found.right), size(found.left).max(size(found.right))
    units = [unit for side in (reading.left, reading.right) if (unit := _decimal(side))]
    if gap <= (ball(max(units)) if units else scale / 20):
        return Outcome(
            "agrees", f"the sides are {shown(found.left, 6)} and {shown(found.right, 6)}"
        )
    allowed = ball(max(units)) * 1.5 + (0 if is_exact else scale / 20) if units else scale / 2
    if (
        not gap > allowed
        or "number" == reading.left.kind == reading.right.kind
        or found.left * found.right == 0
    ):
        return Outcome("mixed", "it does not say how close its sides must be")
    return Outcome("fails", "the number is not the rounded value", found.witness, conclusive=True)
