"""Labels that name classes, as one-hot rows."""

import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from checks.errors import InputError

MAX_CLASSES = 1_000


def one_hot(labels: NDArray) -> tuple[NDArray, list[str]]:
    """A column for each class, in the order in which they first appear; and notes."""
    import pandas as pd

    codes, spellings = pd.factorize(labels[:, 0])
    if labels.shape[1] > 1 or codes.min() < 0:
        raise InputError("classes must be one column of labels, with none missing")
    merged, kinds = pd.factorize(np.array(list(map(_plain, spellings)), dtype=object))
    if not 2 <= len(kinds) <= MAX_CLASSES:
        raise InputError(f"there must be 2 to {MAX_CLASSES:,} classes, not {len(kinds):,}")
    codes, seen = merged[codes], dict[str, str]()
    for place, kind in enumerate(kinds):  # single letters may differ by case, as in handwriting
        if len(kind) > 1 and (other := seen.setdefault(kind.casefold().rstrip("."), kind)) != kind:
            raise InputError(
                f"a class must have one spelling, and row {np.argmax(codes == place) + 1} has "
                f"{kind!r} where another has {other!r}"
            )
    notes = []
    if lone := [repr(kind[:30]) for kind in kinds[np.bincount(codes) == 1]]:
        shown = ", ".join(lone[:3] + ["..."] * (len(lone) > 3))
        notes.append(f"of the {len(kinds):,} classes, these have one row only: {shown}")
    return np.eye(len(kinds))[codes], notes


def _plain(label: Any) -> str:
    """The same for spellings that look alike, and for 1 and 1.0."""
    text = " ".join(unicodedata.normalize("NFKC", str(label)).split())
    whole, _, decimals = text.partition(".")
    return whole if whole.lstrip("-").isdecimal() and not decimals.strip("0") else text
