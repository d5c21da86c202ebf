"""Direct solves: Cholesky for one ridge, an eigendecomposition for a path or a singular system."""

import torch
from torch import Tensor

from numerics.memory import allocate, require_memory
from numerics.ridge.solution import RESIDUAL_LIMIT, KernelSum, Solution, System, relative_residuals

# The sizes up to which factorising is about as fast as iterating.
MOST_FOR_ONE_RIDGE, MOST_FOR_PATH = 16_384, 4096

_EPSILON = torch.finfo(torch.float64).eps
# Far beyond rounding: an eigenvalue this negative, against the largest, is the kernel's own.
_INDEFINITE = _EPSILON**0.5
# Every eigenvalue carries the rounding of the largest, so a row this much heavier than most
# drowns them. Cholesky's rounding follows each row's own scale.
_UNEVEN = 1e6


def solve_dense(system: System) -> Solution:
    """Solve (K + shift I) a = y for each shift, in O(n^3) time.

    A system that is singular to working precision gets its least-squares solution of smallest
    norm, which is the limit of a vanishing ridge. No jitter is added.
    """
    kernel, x, y, shifts, _, _, max_memory = system
    n = len(x)
    gram_bytes = 8 * n * n
    advice = "solver='iterative' needs a quarter of that or less"
    if len(shifts) == 1:
        require_memory(2 * gram_bytes, f"a dense fit of {n:,} points", advice, x.device, max_memory)
        matrix = kernel(x)
        if (factor := factorise(matrix, float(shifts[0]))) is not None:
            coefficients = substitute(factor, y)
            return _solution(system, coefficients, relative_residuals(y, matrix @ coefficients))
        del matrix
    # The matrix, its eigenvectors, and LAPACK's divide-and-conquer workspace of 2 n^2.
    task = f"an eigendecomposition for {n:,} points"
    require_memory(4 * gram_bytes, task, advice, x.device, max_memory)
    gram = kernel(x)
    return (_by_choleskys if is_uneven(gram) else _by_eigendecomposition)(system, gram)


def is_uneven(gram: Tensor) -> bool:
    """Whether one row would drown the others in an eigendecomposition."""
    sizes = gram.diagonal()[gram.diagonal() > 0]
    return bool(len(sizes) and sizes.max() > _UNEVEN * sizes.median())


def unevenness(gram: Tensor) -> str:
    heaviest = int(gram.diagonal().argmax())
    return f"the weighted k(x, x) at row {heaviest} is over {_UNEVEN:g} times that of most rows"


def _noise_floor(n: int, norm: float) -> float:
    """How far rounding moves the eigenvalues of a matrix with this norm."""
    return max(n**0.5, 8) * _EPSILON * norm


def factorise(matrix: Tensor, shift: float) -> Tensor | None:
    """Add `shift` to the diagonal and give the Cholesky factor, or None if that is singular.

    Singular means so to working precision, once the diagonal is scaled to ones.
    """
    floor = _noise_floor(len(matrix), len(matrix))
    diagonal = matrix.diagonal().add_(shift)
    # The transpose is the same matrix, already in LAPACK's column order.
    factor = allocate(*matrix.shape, device=matrix.device).copy_(matrix).mT
    failure = matrix.new_empty((), dtype=torch.int32)
    torch.linalg.cholesky_ex(factor, out=(factor, failure))
    if failure:
        return None
    small = shift <= floor * float(diagonal.max())
    return None if small and _smallest_eigenvalue(factor, diagonal) <= floor else factor


def _solution(
    system: System, coefficients: Tensor, residuals: Tensor, errors: Tensor | None = None
) -> Solution:
    fits, solved = KernelSum(system.kernel, system.x, coefficients), residuals <= RESIDUAL_LIMIT
    return Solution("cholesky", coefficients, fits, residuals, solved, leave_one_out=errors)


def _by_choleskys(system: System, gram: Tensor) -> Solution:
    """One factorisation for each shift."""
    fits, residuals, errors = [], [], []
    for shift in system.shifts.tolist():
        matrix = gram.clone()
        if (factor := factorise(matrix, shift)) is None:
            raise ValueError(
                "the rows must be of like size where the system is singular, but "
                f"{unevenness(gram)}: rescale the rows, or raise the ridge"
            )
        fits.append(substitute(factor, system.y))
        residuals.append(relative_residuals(system.y, matrix @ fits[-1]))
        misses = fits[-1] / torch.cholesky_inverse(factor).diagonal()[:, None]
        errors.append(misses.square().mean())
    return _solution(system, torch.cat(fits, 1), torch.cat(residuals), torch.stack(errors))


def substitute(factor: Tensor, y: Tensor) -> Tensor:
    """As `torch.cholesky_solve`, which would copy the factor."""
    halfway = torch.linalg.solve_triangular(factor, y, upper=False)
    return torch.linalg.solve_triangular(factor.mT, halfway, upper=True)


def _smallest_eigenvalue(factor: Tensor, diagonal: Tensor) -> float:
    """By inverse iteration. Rounding lets Cholesky succeed on many singular matrices."""
    generator = torch.Generator().manual_seed(0)
    probe = torch.randn(len(factor), 1, generator=generator, dtype=factor.dtype, device="cpu")
    probe, scale = probe.to(factor.device), diagonal.sqrt()[:, None]
    for _ in range(2):
        probe = scale * substitute(factor, scale * probe / probe.norm())
    return 1 / float(probe.norm())


def diagonalise(gram: Tensor, shifts: Tensor) -> tuple[Tensor, Tensor]:
    """Eigenvectors, and for each shift 1 / (eigenvalue + shift), or 0 if that sum is rounding."""
    eigenvalues, vectors = torch.linalg.eigh(gram)
    smallest, norm = float(eigenvalues[0]), float(eigenvalues.abs().max())
    if smallest < -_INDEFINITE * norm:
        raise ValueError(
            f"the kernel must be positive semi-definite, but has the eigenvalue {smallest:.3g}"
        )
    shifted = eigenvalues[:, None] + shifts
    # A negative eigenvalue is pure rounding, so it measures the noise as well.
    kept = shifted > max(_noise_floor(len(gram), norm), -2 * smallest)
    return vectors, torch.where(kept, 1 / shifted, 0.0)


def _by_eigendecomposition(system: System, gram: Tensor) -> Solution:
    kernel, x, y, shifts, *_ = system
    vectors, gains = diagonalise(gram, shifts)
    kept = gains > 0
    projections = vectors.T @ y

    def filtered(weights: Tensor) -> Tensor:
        return vectors @ (weights[:, :, None] * projections[:, None, :]).flatten(1)

    outputs = y.shape[1]
    coefficients = filtered(gains)
    unreachable = filtered((~kept).double())
    fitted = gram @ coefficients + shifts.repeat_interleave(outputs) * coefficients
    targets = y.repeat(1, len(shifts))
    return Solution(
        "eigendecomposition",
        coefficients,
        KernelSum(kernel, x, coefficients),
        relative_residuals(targets, fitted),
        relative_residuals(targets, fitted + unreachable) <= RESIDUAL_LIMIT,
        singular_rank=None if kept.all() else int(kept.sum(0).min()),
        leave_one_out=_leave_one_out(vectors.square(), gains, coefficients, unreachable),
    )


def _leave_one_out(
    squared_vectors: Tensor, gains: Tensor, coefficients: Tensor, unreachable: Tensor
) -> Tensor:
    """Leaving point i out, at the same shift, misses y_i by a_i / (K + shift I)^-1_ii.

    As the shift vanishes, the null space takes over both terms at the points that it touches.
    """
    shape = (*gains.shape, -1)
    inverse_diagonal = (squared_vectors @ gains)[:, :, None]
    null_diagonal = (squared_vectors @ (gains == 0).double())[:, :, None]
    misses = torch.where(
        null_diagonal > _INDEFINITE,
        unreachable.reshape(shape) / null_diagonal,
        coefficients.reshape(shape) / inverse_diagonal,
    )
    return misses.square().mean(dim=(0, 2))
