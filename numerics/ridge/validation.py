"""The rows that only pick the ridge."""

import inspect
from typing import Any, NamedTuple

import numpy as np
import torch
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import Pipeline
from torch import Tensor

from numerics.ridge.arrays import as_targets, on_host
from numerics.ridge.fits import RidgePath


class Rows(NamedTuple):
    x: Tensor
    y: np.ndarray
    weights: np.ndarray

    def at(self, index: np.ndarray) -> "Rows":
        return Rows(self.x[index], self.y[index], self.weights[index])


def validation_errors(path: RidgePath, x: Any, y: Any, weights: Any = None) -> np.ndarray:
    """The mean squared error of each ridge; infinite for one that was not solved."""
    predictions = torch.from_numpy(path.predict(on_host(x)))
    targets = as_targets(y, predictions[0])
    if targets.shape != predictions.shape[1:]:
        raise ValueError(
            f"the validation y has shape {tuple(targets.shape)}, "
            f"but must have the predictions' shape {tuple(predictions.shape[1:])}"
        )
    squares = (predictions - targets).square().reshape(len(predictions), len(targets), -1)
    errors = np.average(squares.mean(2).numpy(), axis=1, weights=weights)
    return np.where(path.failed, np.inf, errors)


def is_pair(validation: Any) -> bool:
    two = isinstance(validation, tuple | list) and len(validation) == 2
    return two and not isinstance(validation[0], bool | np.bool_)


def as_mask(validation: Any, weights: np.ndarray) -> np.ndarray:
    mask, rows = np.asarray(on_host(validation)), len(weights)
    if mask.dtype != bool or mask.shape != (rows,):
        raise ValueError(
            f"validation must be a pair (X, y), or a boolean mask of the {rows} rows of X. "
            "Weights are given by name, as sample_weight"
        )
    if not (weights[mask].any() and weights[~mask].any()):
        raise ValueError(
            "the validation mask must mark some rows, and leave some, with some weight"
        )
    return mask


def require_untransformed(estimator: Any, pair: Any) -> None:
    """Refuse a pair (X, y) where scikit-learn has transformed the training data but not the pair.

    It tells a step nothing of the steps before it, so only the calls that led here can show that.
    Nor can the pair be put through them, since its owner may have done so already.
    """
    frame = inspect.currentframe()
    while frame and (frame := frame.f_back):
        owner = frame.f_locals.get("self")
        passed_on = owner is estimator and frame.f_locals.get("validation") is pair
        if not (passed_on or frame.f_globals.get("__name__", "").startswith("sklearn")):
            return  # the caller's own code made the pair
        steps = owner.steps[:-1] if isinstance(owner, Pipeline) else []
        transforms = any(step not in (None, "passthrough") for _, step in steps)
        if transforms or isinstance(owner, TransformedTargetRegressor):
            raise ValueError(
                f"inside a {type(owner).__name__}, validation must be a boolean mask of the rows "
                "of X: a separate pair (X, y) is not transformed as the training data are"
            )
