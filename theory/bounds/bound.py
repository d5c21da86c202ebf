"""One-sided bounds up to a constant, and the operations that keep them true."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import sympy as sp

from theory.bounds.decision import Decision, bounded, m

Side = Literal["upper", "lower"]
OPPOSITE: dict[Side, Side] = {"upper": "lower", "lower": "upper"}


@dataclass(frozen=True)
class Bound:
    """`quantity` is at most, or at least, C * `rate`, where C > 0 depends on `depends_on` alone.

    An operation that would not give a true bound, such as dividing an upper bound by another,
    raises ValueError.
    """

    quantity: sp.Expr
    side: Side
    rate: sp.Expr
    depends_on: frozenset[sp.Symbol] = frozenset()

    @property
    def relation(self) -> sp.Rel:
        """The bound as a SymPy inequality, with its constant written out."""
        name = "C" if self.side == "upper" else "c"
        arguments = sorted(self.depends_on, key=str)
        constant = sp.Function(name)(*arguments) if arguments else sp.Symbol(name)
        compare = sp.Le if self.side == "upper" else sp.Ge
        return compare(self.quantity, constant * self.rate, evaluate=False)

    def __str__(self) -> str:
        return str(self.relation)

    def substitute(self, values: Mapping[sp.Symbol, sp.Expr | int]) -> "Bound":
        """A special case. A constant that depended on R depends on L once R = 6L."""
        after = sp.Tuple(self.rate, *self.depends_on).subs(values, simultaneous=True)
        return replace(self, rate=after[0], depends_on=frozenset(after[1:].free_symbols))

    def using(self, inner: "Bound") -> "Bound":
        """Replace a quantity in the rate by its own bound, which must point the right way.

        The rate must be a power of that quantity times logarithms that move the same way, or a
        sum of such terms, so that the inner constant comes out as a factor.
        """
        _require_no_subtraction(self.rate, inner.quantity)
        signs = set()
        for term in sp.Add.make_args(sp.expand_mul(self.rate)):
            if term.has(inner.quantity):
                power, logarithms = _power_and_logarithms(term, inner.quantity)
                signs |= {sp.sign(exponent) for exponent in (power, *logarithms)} - {0}
        if signs not in ({1}, {-1}):
            raise ValueError(f"{self.rate} neither rises nor falls with {inner.quantity}")
        needed = self.side if signs == {1} else OPPOSITE[self.side]
        if inner.side != needed:
            raise ValueError(f"{self} needs the {needed} bound on {inner.quantity}, not {inner}")
        if inner.quantity in self.depends_on:
            raise ValueError(f"the constant of {self} depends on {inner.quantity} in unknown ways")
        rate = self.rate.subs(inner.quantity, inner.rate)
        return replace(self, rate=rate, depends_on=self.depends_on | inner.depends_on)

    def solve_for(self, size: sp.Symbol, level: sp.Expr, name: str) -> "Bound":
        """Turn a bound on a risk into one on `name`, the least `size` that brings it to `level`.

        A rate a / size^p gives s = (a / level)^(1/p). A factor log(b size)^q multiplies that by
        log(b s)^(q/p), which is right up to a constant once b s >= 2. A sum of such terms gives
        the sum of the solutions.
        """
        if size in self.depends_on:
            raise ValueError(f"the constant of {self} depends on {size}")
        _require_no_subtraction(self.rate, size)
        terms = sp.Add.make_args(self.rate)
        solutions = []
        for term in terms:
            power, _ = _power_and_logarithms(term, size)
            if not power.is_negative:
                raise ValueError(f"{term} does not fall as a power of {size}")
            coefficient = term / size**power
            plain = coefficient.replace(
                lambda e: isinstance(e, sp.log) and e.has(size), lambda _: 1
            )
            first = (sp.powsimp(sp.expand_power_base(plain)) / level) ** (-1 / power)
            solutions.append((coefficient.subs(size, first) / level) ** (-1 / power))
        rate = sp.Add(*map(sp.expand_power_base, solutions))
        return replace(self, quantity=_quantity(name), rate=rate)

    def __mul__(self, other: "Bound") -> "Bound":
        if other.side != self.side:
            raise ValueError(f"{self} and {other} point opposite ways: their product is unbounded")
        quantity, rate = self.quantity * other.quantity, self.rate * other.rate
        return Bound(quantity, self.side, rate, self.depends_on | other.depends_on)

    def __truediv__(self, other: "Bound") -> "Bound":
        if other.side == self.side:
            raise ValueError(f"dividing {self} needs the {OPPOSITE[self.side]} bound, not {other}")
        return self * Bound(1 / other.quantity, self.side, 1 / other.rate, other.depends_on)

    def implies(self, other: "Bound", *, given: Iterable[sp.Rel] = ()) -> Decision:
        """Whether `other` follows from this bound alone, on the range that `bounded` describes.

        "false" says that it does not follow. It may still be true: see `contradicts`.
        """
        self._require_same_quantity(other)
        if other.side != self.side:
            return Decision("false", "a bound on one side says nothing of the other")
        if unknown := self.depends_on - other.depends_on:
            names = ", ".join(sorted(map(str, unknown)))
            return Decision("false", f"the constant depends on {names}", dict.fromkeys(unknown, m))
        ratio = self.rate / other.rate if self.side == "upper" else other.rate / self.rate
        return bounded(ratio, fixed=other.depends_on, given=given)

    def contradicts(self, other: "Bound", *, given: Iterable[sp.Rel] = ()) -> Decision:
        """Whether no constants make both true, as the lower rate outgrows the upper on a path."""
        self._require_same_quantity(other)
        if other.side == self.side:
            return Decision("false", "two bounds on the same side are compatible")
        lower, upper = (self, other) if self.side == "lower" else (other, self)
        fixed = self.depends_on | other.depends_on
        ratio = bounded(lower.rate / upper.rate, fixed=fixed, given=given)
        if ratio.status == "not proved":
            return ratio
        return replace(ratio, status="proved" if ratio.false else "false")

    def _require_same_quantity(self, other: "Bound") -> None:
        if other.quantity != self.quantity:
            raise ValueError(f"cannot compare bounds on {self.quantity} and on {other.quantity}")


def at_most(quantity: str | sp.Expr, rate: sp.Expr, depends_on: Iterable[sp.Symbol] = ()) -> Bound:
    """quantity <= C * rate, with C absolute unless `depends_on` says otherwise."""
    return Bound(_quantity(quantity), "upper", sp.S.One * rate, frozenset(depends_on))


def at_least(quantity: str | sp.Expr, rate: sp.Expr, depends_on: Iterable[sp.Symbol] = ()) -> Bound:
    """quantity >= c * rate, with c absolute unless `depends_on` says otherwise."""
    return Bound(_quantity(quantity), "lower", sp.S.One * rate, frozenset(depends_on))


def _quantity(name: str | sp.Expr) -> sp.Expr:
    return sp.Symbol(name, positive=True) if isinstance(name, str) else name


def _require_no_subtraction(rate: sp.Expr, x: sp.Symbol) -> None:
    """A constant on x comes out of a sum, but not out of a difference such as x - L."""
    coefficients: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(sp.expand_mul(rate)):
        coefficient, varying = term.as_independent(x, as_Add=False)
        coefficients[varying] = coefficients.get(varying, 0) + coefficient
    for coefficient in coefficients.values():
        subtracts = any(part.could_extract_minus_sign() for part in sp.Add.make_args(coefficient))
        if subtracts and not sp.factor(coefficient).is_nonnegative:
            raise ValueError(f"{rate} has a term that may be negative, so constants would matter")


def _power_and_logarithms(term: sp.Expr, x: sp.Symbol) -> tuple[sp.Expr, list[sp.Expr]]:
    """The exponents p and q_i of a term a x^p prod log(b_i x^r_i)^q_i with every r_i > 0."""
    power, logarithms = sp.S.Zero, []
    for factor in sp.Mul.make_args(sp.expand_power_base(term)):
        if not factor.has(x):
            continue
        base, exponent = factor.as_base_exp()
        inner = base.args[0] if isinstance(base, sp.log) else base
        coefficient, degree = inner.as_coeff_exponent(x)
        if coefficient.has(x) or exponent.has(x) or not degree.is_positive:
            raise ValueError(f"{term} is not a power of {x} times logarithms")
        if isinstance(base, sp.log):
            logarithms.append(exponent)
        else:
            power += degree * exponent
    return power, logarithms
