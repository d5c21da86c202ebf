"""The Fisher matrix in the kernel regime: whole degrees, shared eigenvalues and plateaus."""

from functools import cache

import sympy as sp

from theory.arccosine import singularity
from theory.decide import limit
from theory.derivation import Derivation, derivation
from theory.harmonics.formulas import monomial_eigenvalue, power_eigenvalue
from theory.papers.deep_equals_shallow import deep, sphere
from theory.proof.written import written_proof
from theory.symbols import d, k, n, u

PROOF = written_proof(__file__)

N = sp.Symbol("N", integer=True, positive=True)  # the multiplicity of a degree
MAX_POWER = 6


def monomial_on_harmonic(power: int, degree: int) -> sp.Expr:
    """The mean over unit y of (x.y)**power (a.y)**degree, where a.a = 0, with u for x.a.

    Such powers of a complex a span the harmonics of that degree. The moment is taken for a
    Gaussian y from its generating function, and divided by the moment of |y|.
    """
    s, r = sp.symbols("s r")
    # Of exp(s**2/2 + s r u), only one term of the series has the total degree that is wanted.
    order = (power + degree) // 2
    term = sp.Poly(s**2 / 2 + s * r * u, s, r) ** order
    scale = sp.factorial(power) * sp.factorial(degree) / sp.factorial(order)
    moment = scale * term.coeff_monomial(s**power * r**degree)
    return moment / sp.prod([d + 2 * j for j in range(order)])


@cache
def degrees_are_eigenspaces() -> bool:
    """Whether each u**p multiplies all harmonics of one degree by one number, in any dimension."""
    return all(
        sp.cancel(monomial_on_harmonic(p, j) - monomial_eigenvalue(d, p, j) * u**j) == 0
        for p in range(MAX_POWER + 1)
        for j in range(p + 2)
    )


def products_are_similar() -> bool:
    """Whether J J^T and J^T J, padded with zero eigenvalues, are similar, for J of any shape."""
    j, transpose = sp.symbols("J J^T", commutative=False)
    shear = sp.Matrix([[1, j], [0, 1]])
    gram = sp.Matrix([[j * transpose, 0], [transpose, 0]])
    fisher = sp.Matrix([[0, 0], [transpose, transpose * j]])
    inverse = shear.subs(j, -j)
    differences = inverse * shear - sp.eye(2), inverse * gram * shear - fisher
    return all(difference.expand() == sp.zeros(2) for difference in differences)


def squared_spread() -> sp.Expr:
    """The mean squared distance from 1 of the eigenvalues of G, a degree's sample covariance.

    The vector Y of its N harmonics has |Y|^2 = N at every point and E Y Y^T = I. So E tr G^2 has
    n terms |Y|^4 and n (n - 1) terms tr I.
    """
    trace_of_square = (n * N**2 + n * (n - 1) * N) / n**2
    return sp.factor((trace_of_square - 2 * N + N) / N)


@cache
def level_ratio() -> sp.Expr:
    """mu_(k+1) / mu_k for the leading singular term of the NTK, at any depth from 2 on."""
    nu = singularity("ntk", bias=True).exponent
    ratio = power_eigenvalue(d, nu, k + 1) / power_eigenvalue(d, nu, k)
    return sp.cancel(sp.expand_func(ratio))


@cache
def level_exponent() -> sp.Expr:
    """The power of k by which the plateaus fall."""
    return limit(sp.cancel(k * (level_ratio() - 1)), k)


@derivation("The Fisher matrix in the kernel regime", proof=PROOF)
def derive(steps: Derivation) -> None:
    steps.section("A threshold sees whole degrees")
    steps.computed(
        "u^4 applied to the harmonic (a.y)^2",
        monomial_on_harmonic(4, 2),
        "Here a.a = 0 and u = x.a: the harmonic comes back, times a number that is free of a.",
    )
    steps.checked(
        f"likewise for every power up to {MAX_POWER}",
        degrees_are_eigenspaces(),
        True,
        "By Gaussian moments. For any continuous kernel this is the Funk-Hecke theorem.",
    )
    steps.uses(sphere.derive().part("One eigenvalue"))
    steps.section("J^T J and J J^T")
    steps.checked(
        "similar once padded with zeros",
        products_are_similar(),
        True,
        "The shear [[I, J], [0, I]] carries [[J J^T, 0], [J^T, 0]] to [[0, 0], [J^T, J^T J]]. "
        "Both are block triangular, so their non-zero eigenvalues are those of the two products.",
    )
    steps.section("Plateaus")
    steps.uses(steps.part("A threshold", "J^T J"), deep.derive().part("biased NTK kernel"))
    steps.cited(
        "limit of an entry of J J^T",
        sp.Function("kappa")(u),
        "In probability, as the widths grow.",
        name="the convergence of the NTK at initialisation",
    )
    steps.argued(
        "bound on the expected sum of squared errors of the eigenvalues of K/n",
        sp.Symbol("kappa(1)") ** 2 / n,
        "The Hoffman-Wielandt inequality, for the sample covariance of the features.",
    )
    spread = steps.computed(
        "relative spread of a plateau",
        sp.sqrt(squared_spread()),
        "The root mean square over one degree's eigenvalues, with the other degrees left out.",
    )
    gap = steps.computed(
        "relative step to the next plateau",
        sp.factor(1 - level_ratio()),
        "From the Gamma ratio for the NTK's leading singular term, sqrt(1 - u).",
    )
    needed = steps.computed(
        "n at which the two are equal",
        sp.factor(sp.solve(spread**2 - gap**2, n)[0]),
        "With fewer points, degree k merges with its neighbours.",
    )
    steps.constant("exponent of the levels", level_exponent())
    steps.constant("points needed to resolve degree k", needed)
