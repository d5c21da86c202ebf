"""Users' arrays as checked float64 tensors, and back."""

from typing import Any

import numpy as np
import torch
from sklearn.utils import check_array
from torch import Tensor

from numerics.tensors import require_no_gaps

# Rounding (cos, sin) and then its norm moves the norm by about two units in the last place.
UNIT_ULPS = 8
# Solvers and tuning square the labels, and those squares must neither vanish nor overflow.
_LEAST_LABEL, _GREATEST_LABEL = 1e-100, 1e100


def on_host(array: Any) -> Any:
    """A tensor as a NumPy array; anything else as it is."""
    if not isinstance(array, Tensor):
        require_no_gaps(array, "the data")
        return array
    return (array.float() if array.dtype == torch.bfloat16 else array).detach().cpu().numpy()


def for_products(matrix: Tensor) -> Any:
    """A view to multiply with. On a CPU, NumPy's thin and symmetric products are the faster."""
    return matrix.numpy() if matrix.is_cpu else matrix


def on_circle(x: Tensor) -> bool:
    """Whether every row is a unit vector of the plane, to the precision of its dtype."""
    tolerance = UNIT_ULPS * torch.finfo(x.dtype).eps
    return x.shape[1] == 2 and bool(((torch.hypot(*x.T) - 1).abs() <= tolerance).all())


def as_points(x: Any, device: torch.device) -> Tensor:
    """A float64 copy of the rows. Circle points given in float32 stay on the circle."""
    checked = check_array(on_host(x), dtype=[np.float64, np.float32], input_name="X")
    points = torch.from_numpy(np.array(checked, order="C")).to(device)
    if points.dtype == torch.float32 and on_circle(points):
        return torch.nn.functional.normalize(points.double())
    return points.double()


def as_targets(y: Any, points: Tensor) -> Tensor:
    """A float64 copy of y, with one value or one row of values for each point."""
    checked = check_array(on_host(y), dtype=np.float64, ensure_2d=False, input_name="y")
    if len(checked) != len(points):
        raise ValueError(f"y must have X's {len(points)} rows, not {len(checked)}")
    for size in np.atleast_1d(np.abs(checked).max(axis=0)):
        if size and not _LEAST_LABEL <= size <= _GREATEST_LABEL:
            raise ValueError(
                f"the largest value in a column of y must be 0, or from {_LEAST_LABEL:g} to "
                f"{_GREATEST_LABEL:g} in size, not {size:.3g}: rescale y"
            )
    return torch.from_numpy(np.array(checked, order="C")).to(points.device)


def as_ridges(ridge: Any) -> Tensor:
    """A number or a sequence of numbers as a vector."""
    ridges = np.atleast_1d(on_host(ridge))
    is_vector = ridges.dtype.kind in "iuf" and ridges.ndim == 1 and ridges.size > 0
    if not (is_vector and np.isfinite(ridges).all() and (ridges >= 0).all()):
        raise ValueError(
            f"ridge must be a finite number >= 0, or a sequence of them to tune over; got {ridge!r}"
        )
    return torch.from_numpy(ridges.astype(np.float64))


def as_times(time: Any, device: torch.device) -> Tensor:
    """A number or a sequence of numbers as a vector, which keeps any gradient."""
    times = np.atleast_1d(on_host(time))
    if not (times.dtype.kind in "iuf" and times.ndim == 1 and times.size and (times >= 0).all()):
        raise ValueError(f"time must be a number >= 0, or a sequence of them; got {time!r}")
    given = time if isinstance(time, Tensor) else torch.from_numpy(times.astype(np.float64))
    return given.to(device, torch.float64).reshape(-1)
