"""A power law fitted to eigenvalues in floats, for a kernel that has no exact form."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from numerics.kernels import Kernel
from numerics.spectra import Spectrum, sphere_spectrum

_OCTAVES = np.array([16, 32, 64, 128, 256, 512])
_RESOLVED = 1e-4  # an eigenvalue's error, relative to it
_SETTLED, _NOISE = 0.02, 1e-3  # changes in the exponent from one octave to the next
_FITS = 0.02


@dataclass(frozen=True)
class MeasuredLaw:
    """mu_k is near constant * (k + dim/2 - 1)**exponent between `degrees`, along one parity.

    That is a measurement, and says nothing certain of later degrees. `exponent_error` is how far
    the exponent still moved in the last octave. With no settled power, `reason` says why.
    """

    kind: Literal["measured", "not-decided"]
    exponent: float | None = None
    exponent_error: float | None = None
    constant: float | None = None
    degrees: tuple[int, int] | None = None
    reason: str = ""


def _fit(spectrum: Spectrum, dim: int, parity: int) -> MeasuredLaw:
    values, degrees = spectrum.values, _OCTAVES + parity
    resolved = spectrum.errors[degrees] < _RESOLVED * abs(values[degrees])
    degrees = degrees[np.logical_and.accumulate(resolved)][-4:]
    if len(degrees) < 4:
        reason = f"the eigenvalues are lost in rounding by degree {_OCTAVES[3] + parity}"
        return MeasuredLaw("not-decided", reason=reason)
    # In this variable a fractional power's eigenvalues have no correction of the first order.
    shifted = np.arange(len(values)) + dim / 2 - 1
    slopes = np.diff(np.log(abs(values[degrees]))) / np.diff(np.log(shifted[degrees]))
    before, last = abs(np.diff(slopes))
    exponent, top = slopes[-1], degrees[-1]
    between = np.arange(degrees[-2], top + 1, 2)  # a kink inside makes them oscillate
    misfit = values[between] / values[top] / (shifted[between] / shifted[top]) ** exponent - 1
    if last > min(_SETTLED, max(_NOISE, before / 2)) or abs(misfit).max() > _FITS:
        reason = f"the eigenvalues have not settled on a power by degree {top}"
        return MeasuredLaw("not-decided", reason=reason)
    constant, span = values[top] / shifted[top] ** exponent, (int(degrees[-2]), int(top))
    return MeasuredLaw("measured", float(exponent), float(last + _NOISE), float(constant), span)


def measured_laws(kernel: Kernel, dim: int) -> tuple[MeasuredLaw, MeasuredLaw]:
    """For even and for odd degrees."""
    spectrum = sphere_spectrum(kernel, dim, range(_OCTAVES[-1] + 2))
    return _fit(spectrum, dim, 0), _fit(spectrum, dim, 1)
