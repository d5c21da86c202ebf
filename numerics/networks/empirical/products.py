"""Inner products of gradients, tile by tile, so that memory is bounded in both passes."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from numerics.memory import available_memory, require_memory
from numerics.networks.empirical.gradients import Differentiator, Gradient

# Rows i and j, outputs a and b, parameters k.
TRACE, BLOCKS, DIAGONAL = "iak,jak->ij", "iak,jbk->ijab", "iak,iak->i"

_LONGEST_SIDE = 1024
_ROWS_THAT_REPAY = 128  # with fewer in a tile, making the gradients outweighs multiplying them


@dataclass(frozen=True)
class Products:
    """The contraction `pattern` of the Jacobians at two sets of rows. A trace is a mean."""

    differentiate: Differentiator
    pattern: str
    max_memory: float

    def __call__(self, parameters: Sequence[Tensor], x: Tensor, y: Tensor | None = None) -> Tensor:
        return _Recomputed.apply(self, x, y, *parameters)

    def total(self, x: Tensor, y: Tensor | None, parameters: Sequence[Tensor]) -> Tensor:
        outputs, columns = self.differentiate.outputs, len(x if y is None else y)
        tail = {TRACE: [columns], BLOCKS: [columns, outputs, outputs], DIAGONAL: []}[self.pattern]
        shape = torch.Size([len(x), *tail])
        require_memory(8 * shape.numel(), "the empirical NTK", "use fewer points", x.device)
        total = parameters[0].new_zeros(shape)
        for index, tile in self.tiles(x, y, parameters):
            if not tile.isfinite().all():
                raise ValueError("the module's gradients must be finite, but hold NaN or infinity")
            total[index] += tile
        return total

    def tiles(
        self, x: Tensor, y: Tensor | None, parameters: Sequence[Tensor]
    ) -> Iterator[tuple[tuple[slice, ...], Tensor]]:
        """Terms of the result, each with its place. Without y, half are mirror images."""
        symmetric, y = y is None, x if y is None else y
        height, group = self._tile_shape(max(len(x), len(y), 1), x.device)
        groups = _slices(self.differentiate.outputs, group)
        lefts, rights = (list(itertools.product(_slices(len(z), height), groups)) for z in (x, y))
        for count, (i, a) in enumerate(lefts):
            left = self.differentiate(parameters, x[i], a)
            if symmetric:
                yield self._index(i, i, a, a), self._product(left, left)
            if self.pattern == DIAGONAL:
                continue
            for j, b in rights[:count] if symmetric else rights:
                if self.pattern == BLOCKS or a == b:
                    tile = self._product(left, self.differentiate(parameters, y[j], b))
                    yield self._index(i, j, a, b), tile
                    if symmetric:
                        mirrored = tile.transpose(0, 1).mT if self.pattern == BLOCKS else tile.T
                        yield self._index(j, i, b, a), mirrored

    def _index(self, *slices: slice) -> tuple[slice, ...]:
        return slices[: len(self.pattern.partition("->")[2])]

    def _product(self, left: list[Gradient], right: list[Gradient]) -> Tensor:
        terms = (
            [torch.einsum(self.pattern, *pair) for pair in zip(one, other, strict=True)]
            for one, other in itertools.chain(*map(itertools.product, left, right))
        )
        total = torch.mul(*next(terms))
        for backward, forward in terms:
            total.addcmul_(backward, forward)
        return total if self.pattern == BLOCKS else total.div_(self.differentiate.outputs)

    def _tile_shape(self, rows: int, device: torch.device) -> tuple[int, int]:
        """How many rows and how many outputs to differentiate at once."""

        def size(height: int, group: int) -> int:
            side = height * group if self.pattern == BLOCKS else height
            return 8 * (height * self.differentiate.floats_per_row(group) + 4 * side**2)

        height, group = min(rows, _LONGEST_SIDE), self.differentiate.outputs
        budget = min(self.max_memory, available_memory(device) / 2)
        while size(height, group) > budget and height * group > 1:
            if height > _ROWS_THAT_REPAY or group == 1:
                height = height * 3 // 4
            else:
                group = -(-group // 2)
        task, advice = "differentiating the module", "freeze some parameters, or set max_memory"
        require_memory(size(height, group), task, advice, device, self.max_memory)
        return height, group


class _Recomputed(torch.autograd.Function):
    """Keeps no graph. The backward pass makes each tile again, and differentiates it."""

    @staticmethod
    def forward(ctx: Any, products: Products, x: Tensor, y: Tensor | None, *rest: Tensor) -> Tensor:
        ctx.products = products
        ctx.save_for_backward(x, y, *rest)
        return products.total(x, y, rest)

    @staticmethod
    def backward(ctx: Any, weights: Tensor) -> tuple[Tensor | None, ...]:
        graph, needed = torch.is_grad_enabled(), ctx.needs_input_grad[1:]
        with torch.enable_grad():
            # Views, so that each gradient is partial even if y was computed from x.
            inputs: list[Any] = [None if t is None else t.view_as(t) for t in ctx.saved_tensors]
            wanted = list(itertools.compress(inputs, needed))
            totals = [torch.zeros_like(tensor) for tensor in wanted]
            for index, tile in ctx.products.tiles(inputs[0], inputs[1], inputs[2:]):
                if tile.requires_grad:
                    parts = torch.autograd.grad(
                        tile, wanted, weights[index], True, graph, materialize_grads=True
                    )
                    totals = [total + part for total, part in zip(totals, parts, strict=True)]
        return None, *(totals.pop(0) if need else None for need in needed)


def _slices(length: int, step: int) -> list[slice]:
    return [slice(start, start + step) for start in range(0, length, step)]
