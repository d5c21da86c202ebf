"""Eigenvalues as balls that are proved to contain them, on a sphere or on the cube.

The precision is raised until each ball has `accuracy` bits of relative accuracy, however small the
eigenvalue. Zeros that follow from a polynomial parity part are exact. Any other zero comes back
as a tiny ball around 0, since no precision can tell it from a small number.
"""

import contextlib
import math
from collections.abc import Callable, Sequence
from functools import partial

import sympy as sp
from flint import arb, ctx, fmpq

from theory.endpoints.balls import ball_function, binary_size, constant_ball
from theory.endpoints.coefficients import PRECISION
from theory.endpoints.elementary import UNDEFINED, Ball
from theory.endpoints.expansion import expand
from theory.endpoints.functions import Trait, having
from theory.endpoints.kernels import NetworkKernel, layer_count
from theory.endpoints.parity import degree_bound, parity_part
from theory.endpoints.regularity import margins, require_real
from theory.endpoints.series import Window
from theory.harmonics import gegenbauer
from theory.harmonics.cube import krawtchouk_weights
from theory.harmonics.formulas import monomial_eigenvalue, multiplicity
from theory.harmonics.quadrature import Integrand, Panel, cosine, panels
from theory.harmonics.resolution import finest_bits, useful_bits
from theory.harmonics.singularities import varies
from theory.networks.kernels import Layered
from theory.symbols import u

ACCURACY = 44  # bits: 6e-14
MAX_BITS = 40_000
MAX_WORK = 6e7  # in units of about one multiplication of two short balls, a microsecond
_MAX_EXACT_DEGREE = 200  # of a polynomial kernel whose eigenvalues are summed exactly
_EXACT_BITS = 4096  # at which such a sum becomes a ball
# Next to a singularity the work grows as the square of the bits, and the eigenvalues fall only as
# a power. A ball that still holds 0 there is nearly always a true zero, and not worth much more.
_WORK_ON_A_ZERO = 2e7
_GRADED_LEVEL = 16


class WorkLimitError(ValueError):
    """An enclosure would take more than `MAX_WORK`."""


def sphere_enclosures(
    formula: sp.Expr,
    dim: int,
    degrees: Sequence[int],
    accuracy: int = ACCURACY,
    most_bits: int = MAX_BITS,
) -> list[arb]:
    """The eigenvalues on the unit sphere of R^dim; dim = 2 is the circle.

    The formula may have kinks and jumps. One that is unbounded or not real raises ValueError.
    """
    with ctx.workprec(_EXACT_BITS):
        if formula.is_polynomial(u) and not ball_function(formula)(arb(1)).is_finite():
            raise ValueError("the formula has a coefficient that is not real")
    require_real(formula)
    found: dict[int, arb] = {}
    for parity in {degree % 2 for degree in degrees}:
        part, wanted = parity_part(formula, parity), [k for k in degrees if k % 2 == parity]
        if (mirrored := parity_part(_symmetric(formula), parity)).is_polynomial(u):
            part = mirrored
        if _is_simpler(part, formula):
            _require_bounded(formula)  # a pole may have cancelled from the part
        found |= _polynomial_eigenvalues(part, dim, wanted)
        if wanted := sorted(set(wanted) - found.keys()):
            top = wanted[-1]
            bits = int(multiplicity(dim, top)).bit_length() + 2 * top.bit_length()
            found |= _refined(
                partial(_integrate, formula, dim),
                wanted,
                bits + accuracy + 12,
                accuracy,
                most_bits,
                useful_bits(formula, dim),
            )
    return [found[degree] for degree in degrees]


def cube_enclosures(formula: sp.Expr, dim: int, degrees: Sequence[int]) -> list[arb]:
    """The eigenvalues on the parities of each order, for the corners of the cube in R^dim."""
    found = {k: arb(0) for k in degrees if _vanishes(parity_part(formula, k % 2), k)}
    rest = sorted(set(degrees) - found.keys()) or [0]  # the sum also checks the formula's values
    enclose = partial(_sum_on_cube, formula, dim)
    most_bits = min(MAX_BITS, 128 + dim + finest_bits(formula))
    found = _refined(enclose, rest, 128 + dim, ACCURACY, most_bits) | found
    return [found[degree] for degree in degrees]


def _symmetric(formula: sp.Expr) -> sp.Expr:
    """The same function except at isolated points, with kinks and steps whose parity SymPy sees.

    The even part of floor(u) is then -1/2, whose zero eigenvalues no quadrature could settle.
    """
    written = {}
    for node in formula.atoms(*having(Trait.KINK | Trait.ROUNDING)):
        x = node.args[0]
        if len(node.args) > 2 or any(margin for part in node.args for margin in margins(part)):
            continue
        if isinstance(node, having(Trait.KINK)):
            written[node] = node.rewrite(sp.Abs, deep=False)
        elif varies(x):  # and is analytic, so it is a whole number only at isolated points
            written[node] = (
                x + sp.atan(sp.cot(sp.pi * x)) / sp.pi + node.func(sp.S.Half) - sp.S.Half
            )
    return formula.xreplace(written)


def _vanishes(part: sp.Expr, degree: int) -> bool:
    return bool(part == 0 or (part.is_polynomial(u) and degree > degree_bound(part)))


def _polynomial_eigenvalues(part: sp.Expr, dim: int, degrees: list[int]) -> dict[int, arb]:
    found = {degree: arb(0) for degree in degrees if _vanishes(part, degree)}
    if part.is_polynomial(u) and degree_bound(part) <= _MAX_EXACT_DEGREE:
        terms = sp.Poly(part, u).terms()
        for k in set(degrees) - found.keys():
            exact = sp.Add(*(value * monomial_eigenvalue(dim, j, k) for (j,), value in terms))
            with ctx.workprec(_EXACT_BITS):
                found[k] = constant_ball(sp.expand(exact))
    return found


def _refined(
    enclose: Callable[[list[int], int, bool], list[arb]],
    degrees: list[int],
    bits: int,
    accuracy: int,
    most_bits: float = MAX_BITS,
    resolution: float = math.inf,
) -> dict[int, arb]:
    """Calls `enclose`, whose error is about 2**-bits of the kernel, with more and more bits."""
    found: dict[int, arb] = {}
    while degrees and (not found or bits <= most_bits):
        bits = int(min(bits, resolution))
        hopeful = not found or not any(found[degree].contains(0) for degree in degrees)
        try:
            found |= zip(degrees, enclose(degrees, bits, hopeful), strict=True)
        except WorkLimitError:
            if not found:
                raise
            break
        if bits == resolution:
            break
        degrees = [k for k in degrees if found[k].rel_accuracy_bits() < accuracy]
        worst = min((found[k].rel_accuracy_bits() for k in degrees), default=0)
        bits += accuracy + 12 - worst if worst > 0 else bits
    return found


def _cost(precision: int) -> float:
    return 1 + (precision / 1200) ** 1.6


def _evaluation_cost(formula: sp.Expr) -> int:
    extra = sum(node.blueprint.extra_work for node in formula.atoms(Layered))
    return 4 * sp.count_ops(formula) + 30 * layer_count(formula) + extra + 10


def _spend(work: float, limit: float = MAX_WORK) -> None:
    if work > limit:
        raise WorkLimitError(
            f"certifying these eigenvalues takes more than {MAX_WORK:.0e} operations on balls, the "
            "limit (about a minute); ask for lower degrees, or a lower dimension or depth"
        )


def _is_simpler(part: sp.Expr, formula: sp.Expr) -> bool:
    """Whether the symbolic part is worth using: expanding a formula can inflate its balls."""
    if part.is_polynomial(u):
        return not formula.is_polynomial(u)
    return len(_singular_nodes(part)) < len(_singular_nodes(formula))


def _singular_nodes(formula: sp.Expr) -> set[sp.Expr]:
    roots = {power for power in formula.atoms(sp.Pow) if not power.exp.is_Integer}
    functions = formula.atoms(NetworkKernel, sp.Abs, *having(Trait.ARC))
    return {node for node in roots | functions if node.has(u)}


def _require_bounded(formula: sp.Expr) -> None:
    for half in (formula, formula.xreplace({u: -u})):
        integrand = Integrand(ball_function(half), partial(_bound_near_ends, formula), 2, 0)
        for count, _ in enumerate(panels(integrand, ACCURACY)):
            _spend(24 * count * _evaluation_cost(formula))


def _part_function(formula: sp.Expr, parity: int) -> Callable[[Ball], Ball]:
    part = parity_part(formula, parity)
    if part == formula or _is_simpler(part, formula):
        return ball_function(part)
    function, sign = ball_function(formula), (-1) ** parity
    return lambda x: (function(x) + sign * function(-x)) / 2


def _bound_near_ends(formula: sp.Expr, distance: arb) -> arb:
    """A bound on the formula within `distance` of u = 1 and u = -1, from its series there."""
    window, bound = Window(6, max(0, math.floor(-binary_size(distance)))), arb(0)
    for end in (1, -1):
        series = expand(formula, end, window)
        with ctx.workprec(PRECISION):
            if any(value.sign() for exponent, value in series.terms.items() if exponent < 0):
                raise ValueError(f"the formula is infinite at u = {end}, so it is not a kernel")
            bound += series.size() if series.valuation >= 0 else UNDEFINED
    return bound


def _integrate(
    formula: sp.Expr, dim: int, degrees: list[int], bits: int, hopeful: bool
) -> list[arb]:
    top, part = degrees[-1], _part_function(formula, degrees[0] % 2)
    # Work per node: the kernel twice, and the polynomials by the cheaper of the two routes.
    walk_bits, moment_bits = bits + dim + 48, bits + math.ceil(1.28 * top) + 48
    walk = len(gegenbauer.walk_degrees(dim, degrees)) * (40 if dim % 2 else 6)
    routes = [
        (walk, walk_bits + (top.bit_length() if dim % 2 else 0), gegenbauer.by_dimension_walk),
        (
            10 + top / 16 + 3 * math.sqrt(top) + 4 * len(degrees) * top / (top + bits),
            moment_bits,
            gegenbauer.by_moments,
        ),
    ]
    kernel = 2 * _evaluation_cost(formula)
    polynomials, precision, route = min(routes, key=lambda r: (r[0] + kernel) * _cost(r[1]))
    per_node = (polynomials + kernel) * _cost(precision)
    _spend(per_node * (top + bits) / 2)

    rule: list[Panel] = []
    work, integrand = 0.0, Integrand(part, partial(_bound_near_ends, formula), dim, top)
    for panel in panels(integrand, bits + 10):
        rule.append(panel)
        work += panel.size * per_node + 12 * kernel * _cost(panel.precision)
        _spend(work, MAX_WORK if hopeful or panel.level < _GRADED_LEVEL else _WORK_ON_A_ZERO)
    nodes = []
    for panel in rule:
        with ctx.workprec(max(precision, panel.precision)):
            nodes += [(angle, weight * part(cosine(angle))) for angle, weight in panel.nodes()]
    with ctx.workprec(precision):
        # Either route cancels, and would magnify the values' own errors. |P_k| <= 1 bounds them.
        noise = sum(term.rad() * angle.sin() ** (dim - 2) for angle, term in nodes)
        nodes = [(angle, term.mid() if term.is_finite() else term) for angle, term in nodes]
        error = arb(0, sum(panel.error for panel in rule) + noise)
        area = (arb(dim) / 2).gamma() / (arb.pi().sqrt() * (arb(dim - 1) / 2).gamma())
        values = [2 * area * (total + error) for total in route(nodes, dim, degrees)]
    if not all(value.is_finite() for value in values):
        raise ValueError("the formula is undefined or not real somewhere in [-1, 1]")
    return values


def _sum_on_cube(
    formula: sp.Expr, dim: int, degrees: list[int], bits: int, hopeful: bool
) -> list[arb]:
    work = (dim + 1) * (_evaluation_cost(formula) + len(degrees)) * _cost(bits)
    _spend(work, MAX_WORK if hopeful else _WORK_ON_A_ZERO)
    with ctx.workprec(bits):
        values = [_at_corner(formula, fmpq(dim - 2 * distance, dim)) for distance in range(dim + 1)]
        return [
            sum(value * weight for value, weight in zip(values, weights, strict=True)) / 2**dim
            for weights in map(partial(krawtchouk_weights, dim), degrees)
        ]


def _at_corner(formula: sp.Expr, place: fmpq) -> arb:
    # A ball around a corner such as 1/3 would straddle a jump that lies exactly on it.
    for step in formula.atoms(*having(Trait.JUMP)):
        if step.args[0].is_rational_function(u):
            level = step.args[0].xreplace({u: sp.Rational(int(place.p), int(place.q))})
            formula = formula.xreplace({step: step.func(level)}) if level.is_Rational else formula
    # sign, sin or tanh of an undefined argument is a finite ball.
    arguments = (part for call in formula.atoms(sp.Function) for part in call.args if part.has(u))
    defined = all(ball_function(part)(arb(place)).is_finite() for part in arguments)
    value = ball_function(formula)(arb(place)) if defined else UNDEFINED
    if not value.is_finite() and abs(place) == 1:  # 0/0, as in acos(u)/sqrt(1 - u)
        with contextlib.suppress(ValueError):
            series = expand(formula, int(place), Window(6))
            if series.valuation >= 0 and series.order > 0:
                return constant_ball(series.terms[0].exact()) if 0 in series.terms else arb(0)
    if not value.is_finite():
        raise ValueError(f"the formula is infinite, undefined or not real at u = {place}")
    return value
