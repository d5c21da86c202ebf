"""The claims' figures as images for the page, each with a description made from its own labels."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from checks.engine.loading import describe_crash

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DOTS_PER_INCH = 110


@dataclass(frozen=True)
class Image:
    address: str
    width: int
    height: int
    description: str


def _description(figure: "Figure") -> str:
    panels = []
    for axes in figure.axes:
        labels = " against ".join(filter(None, [axes.get_ylabel(), axes.get_xlabel()]))
        panels.append(": ".join(filter(None, [axes.get_title(), labels])))
    text = "; ".join(filter(None, dict.fromkeys([figure.get_suptitle(), *panels])))
    return " ".join(text.replace("$", "").split())


def draw(make: Callable[[], "Figure | None"], file: str) -> Image | str | None:
    """The image, or why it could not be drawn. None if `make` gives no figure."""
    from matplotlib.figure import Figure

    png = io.BytesIO()
    try:
        if (figure := make()) is None:
            return None
        if not isinstance(figure, Figure):
            return f"its function must return a Matplotlib Figure, not {type(figure).__name__}"
        figure.savefig(png, format="png", dpi=_DOTS_PER_INCH, bbox_inches="tight")
    except (Exception, SystemExit) as error:
        return describe_crash(error, file)
    content = png.getvalue()
    width, height = int.from_bytes(content[16:20]), int.from_bytes(content[20:24])  # PNG's header
    address = f"data:image/png;base64,{base64.b64encode(content).decode()}"
    return Image(address, width, height, _description(figure))
