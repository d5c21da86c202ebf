"""Users' arrays and tables as checked tensors."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor

from numerics.gradients import carries_gradient


def column_names(table: Any) -> list[Any]:
    """Of a DataFrame; nothing else has any."""
    return list(getattr(table, "columns", ()))


def require_no_gaps(table: Any, name: str) -> None:
    """Masked entries and missing dates would pass for numbers once they are floats."""
    if np.ma.is_masked(table):
        raise ValueError(f"{name} has masked entries, which must be filled or dropped")
    kinds = table.dtypes if hasattr(table, "select_dtypes") else [getattr(table, "dtype", None)]
    dated = any(getattr(kind, "kind", "") in ("m", "M") for kind in kinds)
    if dated and np.any(np.asarray(table != table)):
        raise ValueError(f"{name} has missing dates, which must be filled or dropped")


def require_same_order(names: list[Any], table: Any, name: str) -> None:
    """Columns are matched by position, which would be wrong for a reordered DataFrame."""
    found = column_names(table)
    if found != names and len(found) == len(names) and set(found) == set(names):
        raise ValueError(f"the columns of {name} must be in the order {names}, not {found}")


def real_tensor(values: Any, name: str) -> Tensor:
    """Finite real `values` as a float64 tensor, which may share their memory."""
    if isinstance(values, Tensor):
        if values.is_complex() or values.layout != torch.strided:
            raise ValueError(f"{name} must be a dense tensor of real numbers")
        tensor = values.detach().to(torch.float64)
    else:
        tensor = torch.from_numpy(_real_array(values, name))
    # The extremes show any NaN or infinity without a mask as large as the input.
    if tensor.numel() and not all(map(math.isfinite, torch.aminmax(tensor))):
        place = (~tensor.isfinite()).nonzero()[0].tolist()
        kind = "NaN" if tensor[tuple(place)].isnan() else "an infinite value"
        raise ValueError(f"{name} contains {kind} at index {place}: every entry must be finite")
    return tensor


def point_tensor(points: Any, name: str) -> Tensor:
    """`points` as a float64 matrix with one point a row."""
    tensor = real_tensor(points, name)
    if tensor.ndim != 2 or tensor.shape[1] == 0:
        raise ValueError(
            f"{name} must be a 2-D array of shape (points, dim) with dim >= 1, not of shape "
            f"{tuple(tensor.shape)}: each row is a point, so a single point is [[1.0, 0.0]]"
        )
    return tensor


def with_gradient(checked: Tensor, given: Any) -> Tensor:
    """`checked`, which was read from `given`, with the gradient that the reading dropped."""
    return given.to(torch.float64) if carries_gradient(given) else checked


def _real_array(values: Any, name: str) -> np.ndarray:
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} must be dense, and is a sparse matrix: pass {name}.toarray()")
    require_no_gaps(values, name)
    try:
        if np.iscomplexobj(values):
            raise TypeError("it is complex")
        # torch can share neither a read-only array nor one with negative strides.
        array = np.require(values, np.float64, ["C", "W", "E"])
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None
    return array.copy() if min(array.strides, default=0) < 0 else array
