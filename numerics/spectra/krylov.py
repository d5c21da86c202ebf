"""The largest eigenvalues of a Gram matrix that is too large to decompose, or even to hold."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from numerics.kernels import Kernel
from numerics.memory import available_memory, require_memory
from numerics.spectra.spectrum import EPSILON

TOLERANCE = 1e-6  # of a residual, relative to its eigenvalue
_MOST_PASSES = 12
_SPARE = 30  # more vectors than are asked for, since the last ones converge slowest
_ENTRIES_AT_ONCE = 2**24


class Eigenpairs(NamedTuple):
    """Of K/n, from the largest. `squares` is the sum of the squares of all the eigenvalues."""

    values: Tensor
    vectors: Tensor
    errors: Tensor  # an eigenvalue lies within this of each value
    trace: float
    squares: float
    labels_form: float  # y'Ky/n, summed over the columns of y


class _Gram:
    """The upper triangle of K/n in bands of rows, which are kept if they fit in half the memory."""

    def __init__(self, kernel: Kernel, x: Tensor) -> None:
        self._kernel, self._x = kernel, x
        self._height = max(_ENTRIES_AT_ONCE // len(x), 1)
        self._kept: dict[int, Tensor] = {}
        self._keeps = 4 * len(x) ** 2 < available_memory(x.device) / 2

    def bands(self) -> Iterator[tuple[int, Tensor]]:
        x = self._x
        for top in range(0, len(x), self._height):
            if (band := self._kept.get(top)) is None:
                rows, later = x[top : top + self._height], x[top + self._height :]
                # Alone, so that the diagonal is that of kernel(x), with any term of white noise.
                parts = [self._kernel(rows), *([self._kernel(rows, later)] if len(later) else [])]
                band = torch.cat(parts, dim=1).div_(len(x))
            if self._keeps:
                self._kept[top] = band
            yield top, band

    def times(self, vectors: Tensor) -> tuple[Tensor, float, float]:
        """The product, with the trace and the sum of the squared entries."""
        product, trace, squares = torch.zeros_like(vectors), 0.0, 0.0
        for top, band in self.bands():
            end = top + len(band)
            product[top:end] += band @ vectors[top:]
            product[end:] += band[:, len(band) :].T @ vectors[top:end]
            trace += float(band.diagonal().sum())
            squares += float(2 * band.norm() ** 2 - band[:, : len(band)].norm() ** 2)
        return product, trace, squares


def leading_eigenpairs(kernel: Kernel, x: Tensor, y: Tensor | None, count: int) -> Eigenpairs:
    """By block Lanczos, with one pass over the matrix for each block. It gives `count` or more."""
    n, size = len(x), count + _SPARE
    require_memory(
        8 * (4 * _MOST_PASSES * size * n + 4 * _ENTRIES_AT_ONCE),
        f"finding {count:,} eigenvalues for {n:,} rows",
        "ask for fewer",
        x.device,
    )
    gram, generator = _Gram(kernel, x), torch.Generator().manual_seed(0)
    image = torch.randn(n, size, generator=generator, dtype=x.dtype, device="cpu").to(x.device)
    basis, images, labels_form = x.new_empty(n, 0), x.new_empty(n, 0), 0.0
    for step in range(min(_MOST_PASSES, n // size)):
        block = image
        for _ in range(3):  # once the range is exhausted, only rounding is left to normalise
            block = torch.linalg.qr(block - basis @ (basis.T @ block)).Q
        if step == 0 and y is not None:
            image, trace, squares = gram.times(torch.cat([block, y], dim=1))
            image, labels_form = image[:, :size], float((y * image[:, size:]).sum())
        else:
            image, trace, squares = gram.times(block)
        basis, images = torch.cat([basis, block], dim=1), torch.cat([images, image], dim=1)
        values, turns = (part.flip(-1) for part in torch.linalg.eigh(basis.T @ images))
        vectors = basis @ turns[:, :size]
        errors = (images @ turns[:, :size] - vectors * values[:size]).norm(dim=0)
        floor = n**0.5 * EPSILON * values.abs().max()
        if (errors <= TOLERANCE * values[:size] + floor)[:count].all():
            break
    return Eigenpairs(values, vectors, errors + floor, trace, squares, labels_form)
