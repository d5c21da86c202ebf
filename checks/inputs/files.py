"""Output folders and files, as users name them. A bad one fails before any computing."""

import tempfile
from pathlib import Path

from checks.inputs.errors import InputError


def require_writable(folder: Path) -> None:
    """Creates the folder and tries it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write to the folder {folder}: {error.strerror}") from None


def require_plot_path(path: Path) -> None:
    from matplotlib.backend_bases import FigureCanvasBase

    if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise InputError(f"the plot's name must end in .png, .pdf or .svg, not {path.name!r}")
    if not path.parent.is_dir():
        raise InputError(f"the plot's folder {str(path.parent)!r} does not exist")
