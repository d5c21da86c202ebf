"""The network kernels as unevaluated functions, so that a formula stays short at any depth."""

from collections.abc import Callable
from typing import Any

import sympy as sp

from theory.arccosine import AntipodalCosine, k0, k1
from theory.arccosine.antipodal import antipodal_floats
from theory.networks.layers import relu_network
from theory.symbols import u


class NetworkKernel(sp.Function):
    """A function of a cosine, which is its last argument. It is analytic on (-1, 1)."""

    is_real = True

    @property
    def cosine(self) -> sp.Expr:
        return self.args[-1]

    @property
    def depth(self) -> int:
        """The number of weight layers."""
        return 2 if len(self.args) == 1 else int(self.args[0])

    @property
    def is_shallow(self) -> bool:
        """Whether writing it out may show a symmetry."""
        return self.depth == 2

    def written_out(self) -> sp.Expr:
        """In terms of acos and square roots. The size triples with each layer."""
        return network(self, self.cosine, k0, k1)

    def _eval_evalf(self, prec: int) -> sp.Expr | None:
        if not self.cosine.is_number:
            return None
        digits = prec  # more than three times too many, since a root at an endpoint halves them
        cosine = self.cosine.n(digits)
        return network(self, cosine, lambda x: k0(x).n(digits), lambda x: k1(x).n(digits))

    def _sympystr(self, printer: sp.StrPrinter) -> str:
        """As a user types it; a deep kernel of another cosine x is followed by (x)."""
        name, cosine = type(self).__name__.lower(), f"({printer.doprint(self.cosine)})"
        if len(self.args) == 1:
            return name + cosine
        bias = ", bias=true" if isinstance(self, Ntk) and self.bias else ""
        return f"{name}({self.depth}{bias}){'' if self.cosine == u else cosine}"


class Gain(sp.Function):
    """P(L), the product of k0(s(l)) over 2 <= l < L, where s(2) = 0 and s(l + 1) = k1(s(l))."""

    is_positive = True

    def _eval_evalf(self, prec: int) -> sp.Expr | None:
        return antipodal_floats(self.args[0], prec)[1] if self.args[0].is_Integer else None

    def _sympystr(self, printer: sp.StrPrinter) -> str:
        return f"P({self.args[0]})"


class K0(NetworkKernel):
    """K0(x) = 1 - acos(x)/pi."""

    @classmethod
    def eval(cls, cosine: sp.Expr) -> sp.Expr | None:
        if isinstance(cosine, AntipodalCosine):  # so that a product over the layers telescopes
            (layer,) = cosine.args
            return Gain(layer + 1) / (Gain(layer) if layer > 4 else cls(1 / sp.pi) / 2)
        if isinstance(cosine, K0 | Step) and not cosine.is_number:
            return Step(cosine.depth + 1, cosine.cosine)
        return k0(cosine) if cosine in (-1, 0, 1) else None


class K1(NetworkKernel):
    """K1(x) = x K0(x) + sqrt(1 - x**2)/pi."""

    @classmethod
    def eval(cls, cosine: sp.Expr) -> sp.Expr | None:
        if isinstance(cosine, AntipodalCosine):
            return AntipodalCosine(cosine.args[0] + 1)
        if isinstance(cosine, K1 | Nngp) and not cosine.is_number:
            return Nngp(cosine.depth + 1, cosine.cosine)
        if cosine == AntipodalCosine(3):
            return AntipodalCosine(4)
        return k1(cosine) if cosine in (-1, 0, 1) else None


class Nngp(NetworkKernel):
    """Nngp(depth, x): the random-feature kernel, K1 composed depth - 1 times."""


class Step(NetworkKernel):
    """Step(depth, x): the kernel of step activations, K0 composed depth - 1 times."""


class Ntk(NetworkKernel):
    """Ntk(depth, bias, x): the tangent kernel, whose recursion starts at bias + x (bias 0 or 1)."""

    @property
    def bias(self) -> int:
        return int(self.args[1])


def network(node: sp.Expr, cosine: Any, k0: Callable, k1: Callable) -> Any:
    """The recursion of a ReLU or step kernel, on any values that add and multiply."""
    if isinstance(node, Ntk):
        return relu_network(node.depth, cosine, cosine + node.bias, k0, k1)[1]
    return relu_network(node.depth, cosine, None, k0, k0 if isinstance(node, Step | K0) else k1)[0]


def layer_count(formula: sp.Expr) -> int:
    """How many hidden layers one evaluation of the formula runs through."""
    nodes = sp.preorder_traversal(formula)
    return sum(node.depth - 1 for node in nodes if isinstance(node, NetworkKernel))
