"""Claims beside their paper: each one's passage, its printed values, and what has no claim."""

from checks.tools.beside.making import make_anchor
from checks.tools.beside.tool import beside

__all__ = ["beside", "make_anchor"]
