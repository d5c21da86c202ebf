"""Sets one derived or measured quantity against one printed value.

Every answer is True, False or None: "not shown" is never reported as "false".
"""

from collections.abc import Iterable
from itertools import islice, product

import sympy as sp

from checks.engine.findings import AuditError, Quantity
from checks.inputs.printed import Printed

ORDER_OF_MAGNITUDE = 10  # a number is of the order of another within this factor
_DIGITS = 50
_MAX_TRIALS = 64
_REALS = [sp.Rational(p, q) for p, q in [(1, 3), (5, 7), (9, 4), (1, 50), (31, 1), (-2, 5)]]


def _trials(symbols: Iterable[sp.Symbol]) -> Iterable[dict[sp.Symbol, sp.Expr]]:
    """Points that meet the symbols' assumptions, at which to look for a counterexample."""
    ordered = sorted(symbols, key=str)
    candidates = [
        [
            value
            for value in (map(sp.Integer, (2, 3, 1, 0, 8, 41)) if symbol.is_integer else _REALS)
            if not sp.failing_assumptions(value, **symbol.assumptions0)
        ]
        for symbol in ordered
    ]
    diagonal = zip(*candidates, strict=False)
    points = [*diagonal, *islice(product(*candidates), _MAX_TRIALS)]
    return (dict(zip(ordered, point, strict=True)) for point in points)


def _negative(number: sp.Expr) -> bool:
    """Whether a number is negative to 50 digits. A cancellation that leaves none is not."""
    value = number.n(_DIGITS)
    return bool(value.is_comparable and value.is_extended_negative)


def _at_most(left: sp.Expr, right: sp.Expr, least: dict[sp.Symbol, int]) -> bool | None:
    """Whether left <= right wherever the symbols' assumptions allow."""
    if left == right:
        return True
    gap = (right - left).doit()
    if gap.is_number:
        value = gap.n(_DIGITS)
        return not _negative(value) if value.is_Number else None  # complex, or not evaluated
    starts = {s: 1 for s in gap.free_symbols if s.is_integer and s.is_positive} | least
    shifts = {
        symbol: start + sp.Dummy(symbol.name, integer=symbol.is_integer, nonnegative=True)
        for symbol, start in starts.items()
    }
    shifted = gap.subs(shifts)
    if shifted.is_nonnegative or sp.expand(shifted).is_nonnegative:
        return True
    if any(_negative(shifted.subs(point).doit()) for point in _trials(shifted.free_symbols)):
        return False
    tidied = (tidy(gap).subs(shifts) for tidy in (sp.factor, sp.simplify))
    return True if any(form.is_nonnegative for form in tidied) else None


def _limit_is_finite(ratio: sp.Expr, symbol: sp.Symbol, point: sp.Expr) -> bool | None:
    real = sp.Dummy(positive=True)
    try:
        limit = sp.limit(ratio.subs(symbol, real), real, point)
    except (NotImplementedError, sp.PoleError):
        return None
    if limit.has(sp.Limit, sp.nan, sp.AccumBounds):
        return None
    return not limit.has(sp.oo, -sp.oo, sp.zoo)


def _order_at_most(left: sp.Expr, right: sp.Expr, quantity: Quantity) -> bool | None:
    """Whether left / right stays bounded in each of the quantity's limits."""
    if right == 0 or right.is_infinite:
        return left == 0 or bool(right.is_infinite)
    ratio = sp.powsimp(left / right)
    limits = quantity.limits or dict.fromkeys(ratio.free_symbols, sp.oo)
    return _all(_limit_is_finite(ratio, symbol, point) for symbol, point in limits.items())


def _all(answers: Iterable[bool | None]) -> bool | None:
    seen = set(answers)
    return False if False in seen else None if None in seen else True


def _sides(quantity: Quantity, printed: Printed) -> tuple[bool | None, bool | None]:
    """Whether the quantity is no larger, and no smaller, than the printed value allows."""
    expressions = [quantity.value, *quantity.at.values(), *quantity.limits, *quantity.least]
    symbols = {symbol.name: symbol for e in expressions for symbol in e.free_symbols}
    low = high = target = printed.expression(symbols | quantity.at)
    if quantity.measured and not target.is_number:
        return None, None
    if "~" in printed.marker and (
        quantity.value.free_symbols or not printed.expression().is_number
    ):
        if quantity.measured or (quantity.at and not symbols):
            return None, None  # one point says nothing of an order of growth
        value = quantity.value
        return _order_at_most(value, target, quantity), _order_at_most(target, value, quantity)
    if "~" in printed.marker:
        low, high = sorted([target / ORDER_OF_MAGNITUDE, target * ORDER_OF_MAGNITUDE])
    elif printed.relation == "rounded":
        low, high = target - printed.half_unit, target + printed.half_unit
    return (
        _at_most(quantity.low, high, quantity.least) if ">" not in printed.marker else None,
        _at_most(low, quantity.high, quantity.least) if "<" not in printed.marker else None,
    )


def compare(quantity: Quantity, printed: Printed) -> bool | None:
    """Whether the quantity bears the printed value out."""
    no_larger, no_smaller = _sides(quantity, printed)
    # An upper bound can prove "no larger" and refute "no smaller", and nothing else.
    if quantity.side == "upper":
        no_larger, no_smaller = no_larger or None, no_smaller and None
    elif quantity.side == "lower":
        no_larger, no_smaller = no_larger and None, no_smaller or None
    if "<" in printed.marker:
        return no_larger
    if ">" in printed.marker:
        return no_smaller
    return _all([no_larger, no_smaller])


def cross_check(quantities: list[Quantity]) -> None:
    """Raises unless each measurement agrees with each derived value for the same case."""
    for derived, measured in product(quantities, quantities):
        if (
            derived.measured
            or not measured.measured
            or derived.limits
            or derived.name != measured.name
            or derived.reading not in (None, measured.reading)
            or not derived.at.items() <= measured.at.items()
        ):
            continue
        case = {s: measured.at.get(s.name, s) for s in derived.value.free_symbols}
        expected = derived.value.subs(case).doit()
        if not expected.is_number or expected == measured.value:
            continue
        too_high = derived.side != "lower" and not _at_most(measured.low, expected, {})
        too_low = derived.side != "upper" and not _at_most(expected, measured.high, {})
        if too_high or too_low:
            raise AuditError(
                f"the layers disagree: derived {expected.n(15)}, measured {measured.value}: "
                f"{measured.summary}"
            )
