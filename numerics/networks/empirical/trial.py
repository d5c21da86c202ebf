"""Autograd on a few rows: whether a module has a tangent kernel, and a check of faster ways."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from numerics.networks.empirical.running import Runner

# Against the largest gradient: above the rounding of a module that casts to float32 inside.
_SAME_IN_A_BATCH = 1e-4


class Trial(NamedTuple):
    """The gradient of sum_ia by_row[i] by_output[a] f(rows[i])[a], in each parameter."""

    by_row: Tensor
    by_output: Tensor
    gradients: Sequence[Tensor]

    def agrees(self, others: Sequence[Tensor], tolerance: float) -> bool:
        errors = (ours - theirs for ours, theirs in zip(self.gradients, others, strict=True))
        return max(map(_largest, errors)) <= tolerance * max(map(_largest, self.gradients))


def try_rows(runner: Runner, leaves: list[Tensor], rows: Tensor) -> Trial:
    """Raise ValueError unless each row has a Jacobian of its own in the parameters `leaves`."""
    with runner.using(leaves) as run:
        together = run(rows)
        try:
            alone = torch.stack([run(row[None]).flatten() for row in rows])
        except ValueError as error:
            cause = error.__cause__ or error
            raise ValueError(f"the module must take one row at a time: {cause}") from error
        if not alone.isfinite().all():
            raise ValueError("the module's outputs must be finite, but hold NaN or an infinity")
        _require_own_parameters(together, alone, leaves)
        by_row, by_output = (_uneven(count, rows.device) for count in alone.shape)

        def gradients(outputs: Tensor) -> Sequence[Tensor]:
            total = by_row @ outputs.reshape(alone.shape).to(rows.device, torch.float64) @ by_output
            parts = torch.autograd.grad(total, leaves, retain_graph=True, materialize_grads=True)
            return [part.to_dense() for part in parts]

        trial = Trial(by_row, by_output, gradients(alone))
        if not all(_largest(part) < torch.inf for part in trial.gradients):
            raise ValueError("the module's gradients must be finite, but hold NaN or infinity")
        # Not by the outputs, which many initialisations make zero, or zero but for rounding.
        if together.numel() != alone.numel() or not trial.agrees(
            gradients(together), _SAME_IN_A_BATCH
        ):
            raise ValueError(
                "in eval mode, the module's output at a row must depend on that row alone, with "
                "rows along the first axis, but it changed with the other rows or from call to call"
            )
    return trial


def _require_own_parameters(one: Tensor, other: Tensor, leaves: list[Tensor]) -> None:
    """Of two runs. A leaf of only one was made in it, as for a derivative in the input."""
    lasting, own = _sources(one) & _sources(other), set(map(id, leaves))
    if not lasting:
        raise ValueError("the module's output must depend on a parameter that requires grad")
    if not lasting <= own:
        raise ValueError(
            "each tensor that requires grad must be one of the module's parameters, or be "
            "computed from them in its forward pass: register or detach any other. "
            "A copy of a module reaches the original's through any closure that it holds"
        )


def _sources(output: Tensor) -> set[int]:
    """The ids of the leaves of its graph."""
    seen, waiting = set(), [output.grad_fn]
    while waiting:
        if (node := waiting.pop()) is not None and node not in seen:
            seen.add(node)
            waiting += (parent for parent, _ in node.next_functions)
    return {id(node.variable) for node in seen if hasattr(node, "variable")}


def _uneven(count: int, device: torch.device) -> Tensor:
    """Weights with no pattern under which errors would cancel."""
    return 2 + torch.arange(count, dtype=torch.float64, device=device).square().sin()


def _largest(values: Tensor) -> float:
    if not values.numel():
        return 0.0
    least, most = torch.aminmax(values)
    return float(torch.maximum(most, -least).nan_to_num(torch.inf, torch.inf))
