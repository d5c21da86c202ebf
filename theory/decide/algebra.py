"""SymPy's rewritings, withheld from expressions on which they would take too long."""

from collections.abc import Mapping
from math import comb, prod

import sympy as sp
from flint import fmpq, fmpq_mpoly_ctx

from theory.decide.balls import ball_function
from theory.decide.memory import remembered

MOST_TERMS = 600
MOST_OPERATIONS = 400
MOST_DEGREE = 64
MOST_BITS = 2**18  # in a number that SymPy is asked to write out
_BITS_PER_FACTOR = 16  # of a factorial
_MOST_SHOWN_BITS = 2_000
_MOST_FACTORED_BITS = 256  # in a coefficient
_MAGNIFYING = (sp.exp, sp.floor, sp.ceiling, sp.sin, sp.cos, sp.tan)


def require_writable(expr: sp.Basic, values: Mapping[sp.Symbol, sp.Expr]) -> None:
    """Raises OverflowError if these values would make a number as long as 2^2^40."""
    for node in sp.postorder_traversal(expr):
        if node.is_Pow and not (node.exp.is_Rational and abs(node.exp.p) <= MOST_DEGREE):
            count, bits = node.exp, _bits(node.base.xreplace(values))
        elif isinstance(node, sp.gamma | sp.factorial | sp.binomial | sp.harmonic):
            count, bits = node.args[-1 if node.func is sp.binomial else 0], _BITS_PER_FACTOR
        else:
            if isinstance(node, _MAGNIFYING) and _is_vast(node.args[0].xreplace(values)):
                raise OverflowError(f"{shown(node)} is too large to write out")
            continue
        if abs(count.xreplace(values).as_coeff_Add(rational=True)[0]) * bits > MOST_BITS:
            raise OverflowError(f"{shown(node)} is too large to write out")


def _is_vast(expr: sp.Expr) -> bool:
    """SymPy would work such a number out to its units, to round it or to take its exponential."""
    if expr.is_Rational or expr.free_symbols:
        return False
    ball = ball_function(expr)({})
    return not (ball.is_nan() or abs(ball) < 2**_MOST_SHOWN_BITS)


def put_in(expr: sp.Expr, values: Mapping[sp.Symbol, sp.Expr]) -> sp.Expr:
    require_writable(expr, values)
    return expr.xreplace(values)


def _bits(expr: sp.Basic) -> int:
    return max((max(abs(x.p), x.q).bit_length() - 1 for x in expr.atoms(sp.Rational)), default=0)


def shown(expr: sp.Basic) -> str:
    """With very long numbers rounded, since Python refuses to print them."""
    long = [x for x in expr.atoms(sp.Rational) if _bits(x) > _MOST_SHOWN_BITS]
    return str(expr.xreplace({x: x.n() for x in long}))


def sealed(expr: sp.Expr) -> sp.Expr:
    """With each sum, product or integral as an unknown function, since its index is no variable."""

    def unknown(node: sp.Expr) -> sp.Expr:
        return sp.Function(sp.srepr(node))(*sorted(node.free_symbols, key=sp.default_sort_key))

    nodes = expr.atoms(sp.Sum, sp.Product, sp.Integral)
    return expr.xreplace({node: unknown(node) for node in nodes})


def without_decimals(expr: sp.Basic) -> sp.Basic:
    """A decimal as the fraction that it is written as."""
    return expr.xreplace({number: sp.Rational(str(number)) for number in expr.atoms(sp.Float)})


def expanded_size(expr: sp.Expr) -> int:
    """At least the number of terms that multiplying out would give."""
    sizes = [expanded_size(part) for part in expr.args if isinstance(part, sp.Expr)]
    if expr.is_Add:
        return sum(sizes)
    if expr.is_Mul:
        return prod(sizes)
    if expr.is_Pow and sizes[0] > 1:
        whole = int(abs(expr.exp.as_coeff_Add(rational=True)[0]))
        return (
            max(comb(min(whole, MOST_TERMS) + sizes[0] - 1, sizes[0] - 1), 1)
            if sizes[0] <= MOST_TERMS
            else sizes[0]
        )
    return 1 if max(sizes, default=0) <= MOST_TERMS else max(sizes)


@remembered
def is_small(expr: sp.Expr) -> bool:
    """Whether factoring or simplifying it is affordable."""
    exponents = [node.exp for node in expr.atoms(sp.Pow, sp.exp)]
    numbers = [number for exponent in exponents for number in exponent.atoms(sp.Rational)]
    is_high = any(max(abs(number.p), number.q) > MOST_DEGREE for number in numbers)
    if is_high or _bits(expr) > _MOST_FACTORED_BITS:
        return False
    return sp.count_ops(expr) <= MOST_OPERATIONS and expanded_size(expr) <= MOST_TERMS


@remembered
def multiplied_out(expr: sp.Expr) -> sp.Expr:
    return sp.expand(expr) if expanded_size(expr) <= MOST_TERMS else expr


@remembered
def split_logarithms(expr: sp.Expr) -> sp.Expr:
    """Multiplied out, with log(12 x) as 2 log(2) + log(3) + log(x)."""

    def by_primes(number: sp.Rational) -> sp.Expr:
        return sp.Add(*(power * sp.log(p) for p, power in sp.factorrat(number, limit=1000).items()))

    expr = sp.expand_log(expr)
    numbers = [node for node in expr.atoms(sp.log) if node.args[0].is_Rational and node.args[0] > 0]
    return multiplied_out(expr.xreplace({node: by_primes(node.args[0]) for node in numbers}))


@remembered
def with_common_bases(expr: sp.Expr) -> sp.Expr:
    """With 12^x as 2^(2x) 3^x, so that equal exponentials cancel."""

    def by_primes(node: sp.Pow) -> sp.Expr:
        primes = sp.factorrat(node.base, limit=1000).items()
        return sp.Mul(*(sp.Integer(p) ** sp.expand_mul(power * node.exp) for p, power in primes))

    def is_exponential(node: sp.Basic) -> bool:
        return node.is_Pow and node.base.is_Rational and node.base > 0 and not node.exp.is_number

    return expr.replace(is_exponential, by_primes)


@remembered
def cancels(expr: sp.Expr) -> bool:
    """Whether its numerator multiplies out to zero."""
    return split_logarithms(sp.together(with_common_bases(expr)).as_numer_denom()[0]) == 0


@remembered
def over_one_bar(expr: sp.Expr) -> sp.Expr:
    """As a product of what its terms share, and the rest."""
    return sp.factor_terms(sp.together(expr))


@remembered
def factored(expr: sp.Expr) -> sp.Expr:
    if not is_small(expr):
        return expr
    powers = (factor.as_base_exp() for factor in sp.Mul.make_args(sp.together(expr)))
    return sp.Mul(*(_by_flint(x) ** p if x.is_Add and p.is_Integer else x**p for x, p in powers))


def _by_flint(total: sp.Add) -> sp.Expr:
    """SymPy's own factoring can take minutes over a few terms in several variables."""
    flat = sp.expand(total)
    polynomial = sp.Poly(flat, expand=False) if flat.free_symbols else None
    if polynomial is None or polynomial.domain not in (sp.ZZ, sp.QQ):
        return total
    ring = fmpq_mpoly_ctx.get(("x", len(polynomial.gens)), "lex")
    content, factors = ring.from_dict({m: fmpq(c.p, c.q) for m, c in polynomial.terms()}).factor()

    def rational(number: fmpq) -> sp.Rational:
        return sp.Rational(int(number.p), int(number.q))

    parts = [
        sp.Poly(
            {tuple(map(int, m)): rational(c) for m, c in factor.terms()}, *polynomial.gens
        ).as_expr()
        ** int(times)
        for factor, times in factors
    ]
    return sp.Mul(rational(content), *parts)
