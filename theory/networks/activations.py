"""The table of activations. A new one is one entry in `DEFINITIONS`.

An activation f acts on a kernel through its moment E[f(x) f(y)], for Gaussians x and y of variance
`q` and correlation `u`. By Price's theorem E[f'(x) f'(y)] is the moment's derivative in u, over q.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import sympy as sp
from flint import arb

from theory.networks.degrees import ABSENT, ENDLESS, Degrees
from theory.networks.hermite import Analytic
from theory.symbols import u

q = sp.Symbol("q", positive=True)
MAX_POWER = 8


class ArcCosine(sp.Function):
    """ArcCosine(n, u): the moment of relu**n, scaled to 1 at u = 1. Orders 0 and 1 are k0, k1."""

    @classmethod
    def eval(cls, _order: sp.Integer, cosine: sp.Expr) -> sp.Expr | None:
        return (1 + cosine) / 2 if cosine in (1, -1) else None

    def fdiff(self, argindex: int = 2) -> sp.Expr:
        order, cosine = self.args
        return order**2 / (2 * order - 1) * ArcCosine(order - 1, cosine)


@dataclass(frozen=True)
class Definition:
    """`moment` is a formula in q and u or, with no closed form, the activation to be expanded.

    `degrees` are those of its Taylor series in u. With no kink it is smooth up to u = 1 and -1.
    At u = 1 it must increase with q. `mean` is E[f(x)] as a formula in q, for a closed form.
    """

    moment: sp.Expr | Analytic
    degrees: Degrees
    kinked: bool = False
    mean: sp.Expr = sp.S.Zero

    @cached_property
    def closed_forms(self) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        """The mean square; the dual, which is the moment over that; and the dual's slope."""
        assert isinstance(self.moment, sp.Expr)
        mean_square = self.moment.subs(u, 1)
        return mean_square, self.moment / mean_square, self.moment.diff(u) / mean_square

    @cached_property
    def mean_squares(self) -> tuple[sp.Expr, sp.Expr]:
        """Of the activation and of its slope, for a closed form."""
        assert isinstance(self.moment, sp.Expr)
        slope = sp.factor_terms(self.moment.diff(u).subs(u, 1)) / q
        return self.closed_forms[0], slope

    @cached_property
    def is_homogeneous(self) -> bool:
        """Whether the activation commutes with scaling by a positive number."""
        return isinstance(self.moment, sp.Expr) and not (self.moment / q).has(q)


def _relu(power: sp.Expr = sp.S.One) -> Definition:
    if power not in range(1, MAX_POWER + 1):
        raise ValueError(f"a power must be a whole number from 1 to {MAX_POWER}, not {power}")
    # relu(x)**n - x**n / 2 has the other parity, so the Hermite series of this one ends.
    degrees = Degrees(ENDLESS, int(power)) if power % 2 else Degrees(int(power), ENDLESS)
    moment = q**power * sp.factorial2(2 * power - 1) / 2 * ArcCosine(power, u)
    mean = sp.sqrt(2 * q) ** power * sp.gamma((power + sp.S.One) / 2) / (2 * sp.sqrt(sp.pi))
    return Definition(moment, degrees, kinked=True, mean=mean)


def _leaky_relu(slope: sp.Expr = sp.S.One / 100) -> Definition:
    """It is slope * x + (1 - slope) relu(x)."""
    moment = q * (slope * u + (1 - slope) ** 2 / 2 * ArcCosine(1, u))
    degrees = Degrees(ABSENT if slope == 1 else ENDLESS, ABSENT if slope == -1 else 1)
    return Definition(moment, degrees, kinked=slope != 1, mean=(1 - slope) * _relu().mean)


def _gelu() -> Definition:
    """x P(z < x), by Stein's lemma twice on the moment of the Gaussian distribution function."""
    covariance = q * u
    both = sp.S.One / 4 + sp.asin(covariance / (1 + q)) / (2 * sp.pi)
    density = 1 / (2 * sp.pi * sp.sqrt((1 + q) ** 2 - covariance**2))
    moment = covariance * both + (q**2 + covariance**2 * (1 - q) / (1 + q)) * density
    return Definition(moment, Degrees(ENDLESS, 1), mean=q / sp.sqrt(2 * sp.pi * (1 + q)))


_ODD = Degrees(odd=ENDLESS)
# On |Im z| <= 3/2, |cosh z| >= cos(3/2) > 1/15.
_TANH = Analytic(
    lambda z: z.tanh(), lambda z: z.sech() ** 2, strip=arb(1.5), bound=arb(225), degrees=_ODD
)
# With w = z/2 = x + iy the slope is (1 + tanh w + w sech(w)**2)/2, and |cosh w| >= cosh(x)/15.
_SILU = Analytic(
    lambda z: z / 2 * (1 + (z / 2).tanh()),
    lambda z: (1 + (z / 2).tanh() + z / 2 * (z / 2).sech() ** 2) / 2,
    strip=arb(3),
    bound=arb(300),
    degrees=Degrees(ENDLESS, 1),
)

DEFINITIONS: dict[str, Callable[..., Definition]] = {
    "abs": lambda: _leaky_relu(sp.S.NegativeOne),
    "erf": lambda: Definition(2 / sp.pi * sp.asin(2 * q * u / (1 + 2 * q)), _ODD),
    "gelu": _gelu,
    "leaky_relu": _leaky_relu,
    "relu": _relu,
    "silu": lambda: Definition(_SILU, _SILU.degrees),
    "sin": lambda: Definition(sp.exp(-q) * sp.sinh(q * u), _ODD),
    "tanh": lambda: Definition(_TANH, _TANH.degrees),
}
