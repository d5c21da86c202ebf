"""The highest even and odd powers in a series that has no negative coefficient.

Nothing cancels in such series, so these two degrees add, multiply and compose exactly. They tell
whether a kernel is even or odd, and whether its eigenvalues of one parity end.
"""

import math
from dataclasses import dataclass

ABSENT, ENDLESS = -math.inf, math.inf


def _of_product(first: float, second: float) -> float:
    return ABSENT if ABSENT in (first, second) else first + second


@dataclass(frozen=True)
class Degrees:
    even: float = ABSENT
    odd: float = ABSENT

    def __add__(self, other: "Degrees") -> "Degrees":
        return Degrees(max(self.even, other.even), max(self.odd, other.odd))

    def __mul__(self, other: "Degrees") -> "Degrees":
        return Degrees(
            max(_of_product(self.even, other.even), _of_product(self.odd, other.odd)),
            max(_of_product(self.even, other.odd), _of_product(self.odd, other.even)),
        )

    def __pow__(self, exponent: int) -> "Degrees":
        if exponent == 0:
            return CONSTANT
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def of_parity(self, parity: int) -> float:
        return self.odd if parity else self.even

    def derivative(self) -> "Degrees":
        return Degrees(self.odd - 1, self.even - 1 if self.even else ABSENT)

    def of(self, inner: "Degrees") -> "Degrees":
        """Of the composition with a series that is not constant."""
        total = Degrees()
        for parity, top in enumerate((self.even, self.odd)):
            if top == ENDLESS:
                total += inner ** (2 + parity) * Degrees(even=ENDLESS)
            elif top != ABSENT:
                total += inner ** int(top)
        return total


CONSTANT, LINEAR = Degrees(even=0), Degrees(odd=1)
