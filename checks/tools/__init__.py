"""The commands `spectrum`, `decay`, `curve` and `target`, as Python functions."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numerics.kernels import Kernel


def kernel(text: str, /, **parameters: Any) -> "Kernel":
    """A formula as a kernel object, for `KernelRidge` and scikit-learn.

    A formula in the cosine `u` takes unit rows. One in the coordinates `x1`, `y1`, `x2`, ..., the
    distance `dist` or the product `dot` takes any rows. So do `ntk(...)` and `nngp(...)`, whose
    input's covariance is x.y, and sums and products of all these.

    >>> kernel("(c + u)**2", c=2)([[0.6, 0.8]], [[1.0, 0.0]]).round(12).tolist()
    [[6.76]]
    >>> kernel("min(x1, y1)")([[1.0], [3.0]]).tolist()
    [[1.0, 1.0], [1.0, 3.0]]
    """
    from checks.inputs.coordinates import kernel_on_rows  # SymPy and torch take seconds to load

    return kernel_on_rows(text, parameters)
