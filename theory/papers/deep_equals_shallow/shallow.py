"""The two-layer kernels k0, k1 and the NTK: their expansions, decay laws and parity gaps."""

from functools import cache

import sympy as sp

from theory.derivation import Derivation, derivation
from theory.endpoints.expansion import expand
from theory.endpoints.kernels import K0, K1, Ntk
from theory.endpoints.parity import parity_part
from theory.endpoints.series import Window
from theory.harmonics.laws import decay_law
from theory.papers.deep_equals_shallow import sphere
from theory.symbols import t, u

KERNELS = {"k0": K0(u), "k1": K1(u), "NTK": Ntk(2, 0, u), "biased NTK": Ntk(2, 1, u)}


@cache
def first_root(end: int, name: str = "k0") -> sp.Expr:
    """The first term with a fractional power of t, at u = 1 - t or at u = -1 + t."""
    terms = sp.Add.make_args(expand(KERNELS[name], end, Window(4)).to_sympy())
    powers = {term.as_coeff_exponent(t)[1]: term for term in terms}
    return powers[min(power for power in powers if not power.is_integer)]


@cache
def law(name: str, parity: int) -> sp.Expr | None:
    """The equivalent of mu_k on this parity, or None if that part of the kernel is a polynomial."""
    found = decay_law(KERNELS[name], 2)[parity]  # nu and the amplitude are free of the dimension
    return sphere.law(found.amplitude, found.nu) if found.kind == "power" else None


@derivation("Two-layer kernels on the sphere")
def derive(steps: Derivation) -> None:
    for name, kernel in KERNELS.items():
        steps.section(f"{name}: series")
        steps.defined(name, kernel.written_out(), "the recursion at depth 2")
        for end, place in ((1, "1 - t"), (-1, "-1 + t")):
            steps.computed(
                f"at u = {place}", expand(kernel, end, Window(4)).to_sympy(), "first terms"
            )
        steps.section(f"{name}: eigenvalues")
        steps.uses(sphere.derive().part("The law"))
        for parity, found in enumerate(decay_law(kernel, 2)):
            word = ("even", "odd")[parity]
            if (equivalent := law(name, parity)) is not None:
                steps.computed(f"leading term, {word} k", equivalent, f"nu = {found.nu}")
                steps.constant(f"{name}, {word} k", equivalent)
            else:
                reason = "a polynomial, so its eigenvalues vanish above its degree"
                steps.computed(f"{word} part", parity_part(kernel, parity), reason)
