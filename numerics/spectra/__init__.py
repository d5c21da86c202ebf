"""Eigenvalues of kernels, with error estimates: for a uniform measure, or on given rows."""

from numerics.spectra.circle import circle_spectrum, grid_eigenvalues
from numerics.spectra.cube import cube_spectrum
from numerics.spectra.data import GramSpectrum, gram_spectrum
from numerics.spectra.spectrum import Spectrum
from numerics.spectra.sphere import sphere_spectrum

__all__ = [
    "GramSpectrum",
    "Spectrum",
    "circle_spectrum",
    "cube_spectrum",
    "gram_spectrum",
    "grid_eigenvalues",
    "sphere_spectrum",
]
