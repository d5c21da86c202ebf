"""What the tools on a user's own data share: the kernel, checked against the rows."""

from typing import TYPE_CHECKING, Any

import numpy as np

from checks.errors import InputError, is_refusal
from checks.formulas.coordinates import names_in
from checks.inputs.coordinates import kernel_on_rows
from checks.inputs.data import Data
from checks.inputs.kernels import Parameters

if TYPE_CHECKING:
    from numerics.kernels import Kernel


_LARGE_VARIANCE = 2


def kernel_for(kernel: Any, data: Data, parameters: Parameters | None) -> "Kernel":
    """Rows are never normalised unasked: a kernel that needs unit rows is refused on others."""
    found, norms = kernel_on_rows(kernel, parameters), np.linalg.norm(data.rows, axis=1)
    worst = int(np.argmax(abs(norms - 1)))
    try:
        found(data.rows[[worst]])
    except ValueError as error:
        if not (is_refusal(error) and "unit sphere" in str(error)):
            raise
        raise InputError(
            f"this kernel must have unit rows, and row {worst + 1} of {data.name} has norm "
            f"{norms[worst]:.6g}. Divide each row by its norm with --unit-rows, or use a kernel "
            'for any rows, such as "ntk(3)", "exp(-dist**2)" or "(1 + dot)**2"'
        ) from None
    return found


def notes_on(kernel: Any, data: Data) -> list[str]:
    """The data's own, and one where a network's formula may not mean what its user thinks."""
    variance = float(np.square(data.rows).sum(axis=1).mean())
    options = names_in(kernel) & {"activation", "bias_std"} if isinstance(kernel, str) else None
    if not options or variance <= _LARGE_VARIANCE:
        return list(data.notes)
    scale = (
        f"in a formula the input's covariance is x.y, and x.x averages {variance:.3g} here; "
        "--standardise --fan-in brings it to 1"
    )
    return [*data.notes, scale]
