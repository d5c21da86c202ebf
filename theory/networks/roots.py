"""Zeros of a real function of balls. Each is enclosed between two points with proved signs."""

from collections.abc import Callable

from flint import arb

Function = Callable[[arb], arb]

SMALLEST, LARGEST = 1e-18, 1e18  # a search that passes these is taken to go on to 0 or infinity
WIDTH = 2.0**-80  # to which a zero is enclosed, relative to its size
_FIRST_STEP = 1 + 2.0**-30  # it shows which way the function leans at the start
_HALVINGS = 30  # of a dip


def _sign(ball: arb) -> int:
    """0 if it is not known. The product of two balls can lose a sign that each has."""
    return (ball > 0) - (ball < 0)


def _around(function: Function, point: arb, most: arb) -> arb | None:
    """For a point at which the sign is not known: the nearest change of sign within `most`."""
    reach = WIDTH * abs(point)
    while 0 < reach < most:
        low, high = (point - reach).lower(), (point + reach).upper()
        if _sign(function(low)) * _sign(function(high)) < 0:
            return low.union(high)
        reach *= 16
    return None


def root_between(function: Function, first: arb, second: arb) -> arb:
    """By the Illinois method, from two exact points with opposite signs."""
    (a, at_a), (b, at_b) = ((x, function(x).mid()) for x in (first, second))
    while abs(a - b) > WIDTH * abs(a + b):
        x = (b - at_b * (b - a) / (at_b - at_a)).mid()
        if _sign(x - a) * _sign(x - b) >= 0:
            x = ((a + b) / 2).mid()
        value = function(x)
        if not _sign(value):
            found = _around(function, x, abs(a - b))
            return a.union(b) if found is None else found
        a, at_a = (a, at_a / 2) if _sign(value) == _sign(at_b) else (b, at_b)
        b, at_b = x, value.mid()
    return a.union(b)


def _crossing(function: Function, first: arb, second: arb, sign: int) -> arb | None:
    """A point with the other sign, near where the function dips closest to 0 between these."""
    for _ in range(_HALVINGS):
        left, right = ((first + share * (second - first)).mid() for share in (0.49, 0.51))
        at_left, at_right = sign * function(left), sign * function(right)
        if at_left < 0 or at_right < 0:
            return left if at_left < 0 else right
        first, second = (first, right) if at_left < at_right else (left, second)
    return None


def first_root(function: Function, start: arb) -> arb:
    """The first zero from a positive `start`, in the direction of the sign there; else 0 or inf.

    Wherever the samples turn away from 0, the dip is searched for two zeros that lie close. Three
    zeros within one step could still be mistaken for one.
    """
    here = start.mid()
    value = function(here)
    if not (sign := _sign(value)):
        found = _around(function, here, here)
        return start if found is None else found
    path, factor = [(here, abs(value))], _FIRST_STEP
    while SMALLEST < here < LARGEST:
        here = (here * factor if sign > 0 else here / factor).mid()
        value, factor = function(here), 1.5 if 1e-2 < here < 1e2 else 4
        if _sign(value) == -sign:
            return root_between(function, path[-1][0], here)
        if not _sign(value):
            continue
        if len(path) > 1 and path[-2][1] > path[-1][1] < abs(value):
            crossing = _crossing(function, path[-2][0], here, sign)
            if crossing is not None:
                return root_between(function, path[-2][0], crossing)
        path.append((here, abs(value)))
    return arb("inf") if sign > 0 else arb(0)
