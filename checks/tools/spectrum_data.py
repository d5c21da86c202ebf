"""The spectrum of a kernel on a user's own rows."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from checks.errors import refusals
from checks.inputs.coordinates import kernel_name
from checks.inputs.data import Selection, read_data
from checks.inputs.devices import choose_device
from checks.inputs.kernels import Parameters
from checks.tools.on_data import kernel_for, notes_on
from numerics.arguments import require_integer

if TYPE_CHECKING:
    from numerics.spectra.data import DecayFit, GramSpectrum

_FEWEST_FOUND = 100  # so that a short list still has a decay to fit


@dataclass(frozen=True)
class Ranked:
    """One eigenvalue of K/n. Each share is also summed from the first rank to this one."""

    rank: int
    value: float
    error: float
    trace_share: float
    trace_share_so_far: float
    label_share: float | None
    label_share_so_far: float | None


@dataclass(frozen=True)
class DataSpectrum:
    """What `data_spectrum` returns. `found` is explained in `numerics.spectra.GramSpectrum`."""

    kernel: str
    data: str
    rows: int
    columns: int
    eigenvalues: list[Ranked]
    trace: float
    effective_rank: float
    resolved: int
    decay_fit: "DecayFit | None"
    alignment: float | None
    warnings: list[str]
    found: "GramSpectrum"

    @property
    def title(self) -> str:
        return f"{self.kernel} on {self.data}: {self.rows:,} rows of dim {self.columns:,}"

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "found"} | {
            "eigenvalues": list(map(asdict, self.eigenvalues)),
            "decay_fit": self.decay_fit and self.decay_fit._asdict(),
        }


def data_spectrum(
    kernel: Any,
    data: Any,
    label: Any = None,
    *,
    top: int = 10,
    device: str | None = None,
    parameters: Parameters | None = None,
    **selection: Any,
) -> DataSpectrum:
    """The `top` eigenvalues of K/n, for a formula, a `Kernel` or a callable.

    `data` is a table's path, a .npy file, an array, a DataFrame or a tensor. `label` and the other
    keywords are those of `checks.inputs.data.Selection`.

    >>> report = data_spectrum("dot", [[2, 0], [0, 1]], [1, 0])
    >>> [(item.value, item.trace_share, item.label_share) for item in report.eigenvalues]
    [(2.0, 0.8, 1.0), (0.5, 0.2, 0.0)]
    """
    require_integer(top, "the number of eigenvalues to list", 1)
    table = read_data(data, Selection(label, **selection))
    function = kernel_for(kernel, table, parameters)
    from numerics.spectra import gram_spectrum

    leading, device = max(top, _FEWEST_FOUND), choose_device(device)
    with refusals():
        found = gram_spectrum(function, table.rows, table.labels, leading=leading, device=device)
    values, errors, labelled = found.values[:top], found.errors[:top], found.label_shares
    columns = [values, errors, values / found.trace, np.cumsum(values) / found.trace]
    columns += [np.full(top, None)] * 2 if labelled is None else [labelled, np.cumsum(labelled)]
    listed = zip(*(column.tolist() for column in columns), strict=False)
    return DataSpectrum(
        kernel_name(kernel),
        table.name,
        len(table.rows),
        table.rows.shape[1],
        [Ranked(rank, *row) for rank, row in enumerate(listed, start=1)],
        found.trace,
        found.effective_rank,
        found.resolved,
        found.decay,
        found.alignment,
        notes_on(kernel, table) + _notes(found, top, len(table.rows)),
        found,
    )


def _notes(found: "GramSpectrum", top: int, rows: int) -> list[str]:
    notes, lost = [], found.values <= found.errors
    for rank in np.flatnonzero(lost[:top])[:1] + 1:
        notes.append(f"from rank {rank} on, the eigenvalues cannot be told from zero")
    for rank in np.flatnonzero((~lost & (found.errors > 1e-3 * found.values))[:top])[:1] + 1:
        notes.append(f"the error at rank {rank} is over 0.1% of the eigenvalue")
    if found.resolved == len(found.values) < rows:
        notes.append(f"only {found.resolved} eigenvalues were found, and more may be resolved")
    return notes
