"""The two complexities of a target, and what they mean for a kernel."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from checks.errors import InputError
from checks.inputs.coordinates import kernel_on_sphere
from checks.inputs.domains import checked_dimension
from checks.inputs.kernels import Parameters
from checks.inputs.targets import parse_target, require_embedding
from numerics.arguments import MAX_NOISE, require_integer, require_not_negative, require_positive
from numerics.targets import CircleTarget, Parity, Sawtooth, Target
from theory.piecewise import tent

if TYPE_CHECKING:
    from torch import nn

    from checks.tools.target_report import TargetReport

PAPERS_KERNEL = "ntk(4, bias=true)"
PAPERS_DIM = 30


def analyse_target(
    target: "str | os.PathLike | nn.Module",
    kernel: Any = PAPERS_KERNEL,
    *,
    error: float | None = None,
    noise: float = 0.0,
    embedding: str = "reflection",
    domain: str | None = None,
    dim: int | None = None,
    parameters: Parameters | None = None,
    top: int = 8,
) -> "TargetReport":
    """Measures a built-in, a formula, a table of samples or a scalar ReLU `Sequential`.

    `error` is the mean squared error to reach, by default 1% of the variance, and `noise` the
    standard deviation of the noise. A network's input z in [0, 1] goes on the circle by
    `embedding`. A formula in the coordinates x1, x2, ... lives on the `domain`, by default the
    sphere if it has a `dim`; a parity, on the cube. `top` harmonics are listed. `kernel` is a
    formula, a `Kernel` or a callable.

    >>> report = analyse_target("sawtooth(6)", noise=0.5)
    >>> report.frequency, round(report.delta, 4), report.architecture.variation_norm
    (64, 0.1232, 36.0)
    """
    require_not_negative(noise, "the noise", MAX_NOISE)
    if error is not None:
        require_positive(error, "the error to reach")
    require_integer(top, "the number of harmonics to list", 0)
    on_circle, network = dim in (None, 2) and domain != "cube", None
    function: Target
    if isinstance(target, str | os.PathLike):
        name = os.fspath(target)
        function = parse_target(name, parameters, embedding, on_circle=on_circle)
    else:
        from checks.inputs.networks import network_target, read_network

        name, network = "a ReLU network", read_network(target)
        function = network_target(network, require_embedding(embedding))
    if isinstance(function, Parity):
        if domain not in (None, "cube"):
            raise InputError(f"the domain of a parity must be the cube, not {domain!r}")
        domain, dim = "cube", PAPERS_DIM if dim is None else dim
    elif isinstance(function, CircleTarget) and not on_circle:
        raise InputError(
            "dim must be 2 for a target on the circle: another dim, or the cube, is for a parity "
            "or a formula in x1, x2, ..."
        )
    domain = domain or ("circle" if dim is None else "sphere")
    dim = checked_dimension(domain, dim)
    formula = kernel_on_sphere(kernel, dim, parameters)

    # Only now, so that a mistake is reported without the seconds that torch takes to load.
    from checks.tools.target_degrees import of_coordinates, of_parity
    from checks.tools.target_measures import of_circle_target
    from checks.tools.target_report import with_architecture

    if isinstance(function, Parity):
        return of_parity(function, formula, dim, error, noise)
    if not isinstance(function, CircleTarget):
        return of_coordinates(name, function, formula, domain, dim, error, noise, top)
    report = of_circle_target(name, function, formula, error, noise, top)
    if network is not None:
        size = network.depth, network.width, network.variation_norm, len(network.function.lines)
        return replace(with_architecture(report, formula, *size), exact=network.function)
    if isinstance(function, Sawtooth):
        depth, layer = function.depth, tent()
        size = depth, len(layer.kinks()), depth * float(layer.variation_norm()), 2**depth
        return with_architecture(report, formula, *size)
    return report
