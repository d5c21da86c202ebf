"""The kernels of any network as formulas in the cosine u, which is the covariance of the inputs.

They stay unevaluated, so that a formula is short at any depth. `theory.endpoints` and
`theory.harmonics` take them like any other formula.
"""

from functools import cached_property
from typing import Self

import sympy as sp
from flint import ctx

from theory.arccosine import k0, k1
from theory.endpoints.kernels import NetworkKernel, Nngp, Ntk
from theory.networks.activations import Definition
from theory.networks.degrees import ABSENT, CONSTANT, LINEAR, Degrees
from theory.networks.hermite import Analytic
from theory.networks.layers import RELU, Dense, Serial, require_network
from theory.networks.numbers import Numbers, TopDegrees, WithArcs
from theory.symbols import u

_MOST_WRITTEN_OUT = 3  # activations
_WORK_ON_A_LAYER, _WORK_ON_A_SERIES = 10, 40  # multiplications of balls, beyond a plain ReLU's


class Blueprint(sp.AtomicExpr):
    """A network and which of its two kernels is meant, as a leaf of a SymPy expression."""

    is_number = is_commutative = True
    network: Serial
    tangent: bool
    label: str  # how it is printed
    _content: str

    def __new__(cls, network: Serial, tangent: bool, label: str = "") -> Self:
        self = super().__new__(cls)
        self._content = f"{'ntk' if tangent else 'nngp'}({network})"
        self.network, self.tangent, self.label = network, tangent, label or self._content
        return self

    def __getnewargs__(self) -> tuple[Serial, bool, str]:
        return self.network, self.tangent, self.label

    def _hashable_content(self) -> tuple[str]:
        return (self._content,)

    def _sympystr(self, _: sp.StrPrinter) -> str:
        return self.label

    @cached_property
    def definitions(self) -> list[Definition]:
        return [layer.definition for layer in self.network.activations()]

    @cached_property
    def degrees(self) -> Degrees:
        return self.network.kernel(self.tangent, TopDegrees())(LINEAR)

    @property
    def is_expanded(self) -> bool:
        """Whether an activation has no closed form."""
        return any(isinstance(known.moment, Analytic) for known in self.definitions)

    @property
    def extra_work(self) -> int:
        return len(self.definitions) * (_WORK_ON_A_SERIES if self.is_expanded else _WORK_ON_A_LAYER)

    @cached_property
    def on_diagonal(self) -> sp.Expr | None:
        """The value at u = 1, where it is short: if each layer is linear in the variance."""
        if self.network.may_add_means or not all(x.is_homogeneous for x in self.definitions):
            return None
        return self.network.kernel(self.tangent, Numbers())(sp.S.One)


class Layered(NetworkKernel):
    """Layered(blueprint, x). None of its Taylor coefficients is negative."""

    @classmethod
    def eval(cls, blueprint: Blueprint, cosine: sp.Expr) -> sp.Expr | None:
        degrees = blueprint.degrees
        if cosine == 0 and degrees.even == ABSENT:
            return sp.S.Zero
        if cosine == 1:
            return blueprint.on_diagonal
        if not cosine.could_extract_minus_sign():
            return None
        # Where one parity ends at once, the mirror image is written so that the other cancels.
        if degrees.even <= 0:
            return 2 * cls(blueprint, 0) - cls(blueprint, -cosine)
        if degrees.odd == ABSENT:
            return cls(blueprint, -cosine)
        if degrees.odd == 1 and cosine != -1:
            return cls(blueprint, -cosine) + cosine * (cls(blueprint, 1) - cls(blueprint, -1))
        return None

    @property
    def blueprint(self) -> Blueprint:
        return self.args[0]

    @property
    def depth(self) -> int:
        """One more than the number of activations."""
        return len(self.blueprint.definitions) + 1

    @property
    def is_shallow(self) -> bool:
        kinks = sum(known.kinked for known in self.blueprint.definitions)
        short = self.depth == 2 or (kinks == 1 and self.depth <= 1 + _MOST_WRITTEN_OUT)
        return short and not self.blueprint.is_expanded

    def written_out(self) -> sp.Expr:
        """In elementary functions; ValueError if it has no closed form."""
        return self.blueprint.network.kernel(self.blueprint.tangent, WithArcs(k0, k1))(self.cosine)

    def _eval_evalf(self, prec: int) -> sp.Expr | None:
        from theory.endpoints.balls import constant_ball  # which evaluates this class

        if not self.cosine.is_number:
            return None
        with ctx.workprec(4 * prec):  # a root at an endpoint halves the digits
            ball = constant_ball(self)
        if not ball.is_finite():
            return None
        mantissa, exponent = map(int, ball.mid().man_exp())
        known = max(1, min(prec, ball.rel_accuracy_bits()))
        return sp.Float(
            sp.Float(mantissa, precision=prec) * sp.Float(2) ** exponent, precision=known
        )

    def _sympystr(self, printer: sp.StrPrinter) -> str:
        cosine = "" if self.cosine == u else f"({printer.doprint(self.cosine)})"
        return self.blueprint.label + cosine


def _as_preset(network: Serial, tangent: bool) -> sp.Expr | None:
    """ReLU commutes with scaling, so with no biases the weights only scale the papers' kernel."""
    dense = [layer for layer in network.layers[::2] if isinstance(layer, Dense)]
    if 2 * len(dense) != len(network.layers) + 1 or set(network.layers[1::2]) != {RELU}:
        return None
    if any(layer.bias_variance for layer in dense):
        return None
    first, depth = dense[0], len(dense)
    scale = sp.Mul(*(layer.weight_variance for layer in dense)) / 2 ** (depth - 1)
    if not tangent:
        return scale * Nngp(depth, u)
    bias = first.bias_rate / first.weight_variance
    usual = first.weight_rate == first.weight_variance and all(x.has_usual_rates for x in dense[1:])
    return scale * Ntk(depth, bias, u) if usual and bias in (0, 1) else None


def network_formula(network: Serial, tangent: bool, label: str = "") -> sp.Expr:
    """The tangent kernel, or the covariance. It prints as `label`, if that is given."""
    require_network(network)
    if (preset := _as_preset(network, tangent)) is not None:
        return preset
    if not any(network.activations()):
        return sp.expand(network.kernel(tangent, Numbers())(u))
    return Layered(Blueprint(network, tangent, label), u)


def ntk(network: Serial) -> sp.Expr:
    """The tangent kernel.

    >>> from theory.networks import mlp
    >>> ntk(mlp(4, weight_std=2))
    32*ntk(4)
    """
    return network_formula(network, True)


def nngp(network: Serial) -> sp.Expr:
    """The covariance of the network's output."""
    return network_formula(network, False)


def top_degrees(formula: sp.Expr) -> Degrees | None:
    """For a polynomial with positive coefficients in u and `Layered` kernels; otherwise None."""
    if formula == u:
        return LINEAR
    if isinstance(formula, Layered):
        return formula.blueprint.degrees if formula.cosine == u else None
    if not formula.has(u):
        return CONSTANT if formula.is_positive else None
    if formula.is_Pow and formula.exp.is_Integer and formula.exp > 0:
        base = top_degrees(formula.base)
        return base and base ** int(formula.exp)
    if not (formula.is_Add or formula.is_Mul):
        return None
    total = Degrees() if formula.is_Add else CONSTANT
    for part in map(top_degrees, formula.args):
        if part is None:
            return None
        total = total + part if formula.is_Add else total * part
    return total


def is_smooth_network(formula: sp.Expr) -> bool:
    """Whether it is a multiple of such a polynomial, in networks with no kinked activation."""
    nodes = formula.atoms(Layered)
    smooth = not any(known.kinked for node in nodes for known in node.blueprint.definitions)
    return bool(nodes and smooth and (top_degrees(formula) or top_degrees(-formula)))
