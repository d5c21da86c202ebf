"""What a layer is: its finite form, and its step of the kernels' recursion."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import Enum, auto
from typing import Self

import numpy as np
from torch import nn

from numerics.networks.state import Step, Units

# Within which a Gaussian process tunes a free standard deviation or scale.
TUNED = {"bounds": (1e-3, 1e1)}


class Form(Enum):
    """What a layer's units are like as the width grows."""

    INPUT = auto()
    GAUSSIAN = auto()
    WIDE = auto()


class Layer(ABC):
    @abstractmethod
    def propagate(self, units: Units) -> tuple[Units, Step]:
        """Its units, and what it does to pairs of rows."""

    @abstractmethod
    def module(self, fan_in: int, width: int, rng: np.random.Generator) -> nn.Module:
        """One draw of its finite form, whose dense layers have `width` units."""

    @abstractmethod
    def form_after(self, form: Form) -> Form:
        """Raise ValueError if it has no limit after units of that form."""

    def settled(self) -> Self:
        """With each function that a user gave as it is now, so that equal layers act alike."""
        return self

    def leaves(self) -> Iterator["Layer"]:
        yield self
