"""Each row's gradients in a module's parameters, as outer products where they are such.

A weight that enters only through `linear` has the gradient sum_t backward_t forward_t', over the
vectors forward_t that it multiplies. Every other parameter gets its whole Jacobian. Each row goes
through the module as a batch of its own, so nothing is assumed of how the module lays out a batch.
"""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from numerics.networks.empirical.running import Runner
from numerics.networks.empirical.trial import Trial, try_rows

# Against the largest gradient: two ways to it differ by the order of their sums.
_SAME_GRADIENT = 1e-10


class Outer(NamedTuple):
    """For each row and output, the outer product of two vectors."""

    backward: Tensor  # (rows, outputs, k)
    forward: Tensor  # (rows, 1, l)


Gradient = list[Outer]  # in one parameter: their sum, which is empty for an unused one
_Choice = Callable[[Tensor], Tensor]  # from a row's outputs to those that are differentiated


class _Call(NamedTuple):
    weight: int  # its place among the parameters
    shape: torch.Size  # of the result, for a batch of one row


class Differentiator:
    """How to differentiate one module, as found by a trial on a few rows.

    Attributes:
        outputs: how many numbers the module gives for a row.
    """

    def __init__(self, runner: Runner, rows: Tensor) -> None:
        self._runner = runner
        leaves = [parameter.detach().requires_grad_() for parameter in runner.parameters]
        with torch.enable_grad():
            trial = try_rows(runner, leaves, rows)
            self.outputs, self._activations = len(trial.by_output), runner.floats
            self._method = self._vectorised
            self._calls, self._whole = self._find_linear_calls(leaves, rows[:1])
        # Factors miss a weight's use in a derivative that the module itself takes.
        if not self._reproduces(trial, rows):
            self._calls, self._whole = [], list(range(len(leaves)))
            if not self._reproduces(trial, rows):
                self._method = self._row_by_row

    def __call__(
        self, parameters: Sequence[Tensor], rows: Tensor, outputs: slice
    ) -> list[Gradient]:
        """For each parameter, the gradients of some of the outputs at each of the rows."""
        return self._method(parameters, rows, lambda values: values[outputs])

    def floats_per_row(self, outputs: int) -> int:
        """Roughly, at the peak: one set of gradients is held while another is made."""
        whole = sum(self._runner.parameters[place].numel() for place in self._whole)
        return (2 + 2 * outputs) * self._activations + 4 * outputs * whole

    @torch.no_grad()
    def _reproduces(self, trial: Trial, rows: Tensor) -> bool:
        parameters = [parameter.detach() for parameter in self._runner.parameters]
        try:
            found = self._vectorised(parameters, rows, lambda v: v.double()[None] @ trial.by_output)
        except Exception:  # vmap refuses branches on data, and much else, in many ways
            return False
        totals = list(map(torch.zeros_like, parameters))
        for total, gradient in zip(totals, found, strict=True):
            for backward, forward in gradient:
                matrix = total.view(backward.shape[2], forward.shape[2])
                matrix.addmm_(backward[:, 0].T, trial.by_row[:, None] * forward[:, 0])
        return trial.agrees(totals, _SAME_GRADIENT)

    def _find_linear_calls(
        self, leaves: list[Tensor], row: Tensor
    ) -> tuple[list[_Call], list[int]]:
        """The calls that factor their weight's gradient, and the parameters that none does.

        With `linear` cut out of the graph, a weight that is still reached has some other use.
        """
        places = {id(leaf): place for place, leaf in enumerate(leaves) if leaf.ndim == 2}
        calls = []

        def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
            if id(weight) not in places:
                return functional.linear(input, weight, bias)
            result = functional.linear(input, weight.detach(), bias)
            calls.append(_Call(places[id(weight)], result.shape))
            return result

        try:
            with self._runner.using(leaves) as run:
                others = _reached(run(row, linear), leaves)
        except (RuntimeError, ValueError):  # the module itself differentiates in a weight
            return [], list(range(len(leaves)))
        whole = []
        for place, (leaf, other) in enumerate(zip(leaves, others, strict=True)):
            vectors = sum(math.prod(call.shape[:-1]) for call in calls if call.weight == place)
            # Factors cost a product for every two vectors, which many of them do not repay.
            if other is not None or (vectors > 1 and vectors**2 * sum(leaf.shape) > leaf.numel()):
                whole.append(place)
        return [call for call in calls if call.weight not in whole], whole

    def _vectorised(
        self, parameters: Sequence[Tensor], rows: Tensor, choose: _Choice
    ) -> list[Gradient]:
        factored = {id(parameters[call.weight]) for call in self._calls}
        # The gradient in a zero that is added to a layer's result is that in the result.
        variables = [parameters[call.weight].new_zeros(call.shape) for call in self._calls]
        variables += [parameters[place] for place in self._whole]
        count = len(self._calls)

        def evaluate(variables: list[Tensor], row: Tensor) -> tuple[Tensor, list[Tensor]]:
            inputs: list[Tensor] = []

            def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
                result = functional.linear(input, weight, bias)
                if id(weight) not in factored:
                    return result
                inputs.append(input.clone())
                return result + variables[len(inputs) - 1]

            varied = dict(enumerate(parameters))
            varied.update(zip(self._whole, variables[count:], strict=True))
            with self._runner.using(list(varied.values())) as run:
                return choose(run(row[None], linear).flatten()), inputs

        differentiate = torch.func.vmap(torch.func.jacrev(evaluate, has_aux=True), (None, 0))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "There is a performance drop")
            jacobians, inputs = differentiate(variables, rows)
        gradients: list[Gradient] = [[] for _ in parameters]
        for call, backward, forward in zip(self._calls, jacobians[:count], inputs, strict=True):
            backward = backward.reshape(*backward.shape[:2], -1, call.shape[-1])
            forward = forward.reshape(len(rows), 1, -1, forward.shape[-1])
            gradients[call.weight] += map(Outer, backward.unbind(2), forward.unbind(2))
        for place, jacobian in zip(self._whole, jacobians[count:], strict=True):
            gradients[place] = _unfactored(jacobian)
        return gradients

    def _row_by_row(
        self, parameters: Sequence[Tensor], rows: Tensor, choose: _Choice
    ) -> list[Gradient]:
        graph = torch.is_grad_enabled()
        leaves = [
            p if graph and p.requires_grad else p.detach().requires_grad_() for p in parameters
        ]
        with torch.enable_grad(), self._runner.using(leaves) as run:
            found = [
                _reached(value, leaves, graph)
                for row in rows
                for value in choose(run(row[None]).flatten())
            ]
        gradients = []
        for leaf, parts in zip(leaves, zip(*found, strict=True), strict=True):
            dense = [torch.zeros_like(leaf) if part is None else part.to_dense() for part in parts]
            gradients.append(_unfactored(torch.stack(dense).unflatten(0, (len(rows), -1))))
        return gradients


def _reached(output: Tensor, leaves: list[Tensor], graph: bool = False) -> Sequence[Tensor | None]:
    """The gradient of the output's sum in each leaf; None where it does not depend on one."""
    if not output.requires_grad:
        return [None] * len(leaves)
    return torch.autograd.grad(
        output.sum(), leaves, retain_graph=True, create_graph=graph, allow_unused=True
    )


def _unfactored(jacobian: Tensor) -> Gradient:
    rows, outputs = jacobian.shape[:2]
    return [Outer(jacobian.reshape(rows, outputs, -1), jacobian.new_ones(rows, 1, 1))]
