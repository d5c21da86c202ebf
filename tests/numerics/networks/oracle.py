"""Networks' kernels by the textbook recursion in the covariance, with 80 digits."""

from numerics.networks import Activation, Dense, Residual
from tests.numerics.kernels.fifty_digits import mp


def _angle(p, q, c):
    return mp.acos(max(-1, min(1, c / mp.sqrt(p * q))))


def _power(n):
    """Cho and Saul's J_n."""

    def moment(p, q, c):
        t = _angle(p, q, c)
        s, u, rest = mp.sin(t), mp.cos(t), mp.pi - t
        arcs = [
            rest,
            s + rest * u,
            3 * s * u + rest * (1 + 2 * u**2),
            15 * s - 11 * s**3 + rest * (9 * u + 6 * u**3),
        ]
        return mp.sqrt(p * q) ** n * arcs[n] / (2 * mp.pi)

    return moment


def _leaky(slope):
    return (
        lambda p, q, c: (1 - slope) ** 2 * _power(1)(p, q, c) + slope * c,
        lambda p, q, c: (1 - slope) ** 2 * _power(0)(p, q, c) + slope,
    )


def _gelu(p, q, c):
    """Tsuchida, Pearce, van der Heide, Roosta and Gallagher (2021)."""
    rest = mp.sqrt((1 + p) * (1 + q) - c**2)
    ratio = (c**2 + p * q * rest**2) / ((1 + p) * (1 + q) * rest)
    return c / 4 + (ratio + c * mp.atan(c / rest)) / (2 * mp.pi)


_SMOOTH = {
    "erf": lambda p, q, c: 2 / mp.pi * mp.asin(2 * c / mp.sqrt((1 + 2 * p) * (1 + 2 * q))),
    "gelu": _gelu,
    "sin": lambda p, q, c: mp.exp(-(p + q) / 2) * mp.sinh(c),
}


def moments(layer):
    """E[f(a) f(b)] and E[f'(a) f'(b)], from both variances and the covariance."""
    if layer.function in _SMOOTH:
        moment = _SMOOTH[layer.function]
        return moment, lambda p, q, c: mp.diff(lambda t: moment(p, q, t), c)
    if n := layer.power:
        return _power(n), lambda *given: n**2 * _power(n - 1)(*given)
    return _leaky(mp.mpf({"relu": 0, "abs": -1}.get(layer.function, layer.slope or 0.01)))


def _through(layer, p, q, c, t):
    if isinstance(layer, Dense):
        w, b = mp.mpf(layer.weight_std) ** 2, mp.mpf(layer.bias_std) ** 2
        return w * p + b, w * q + b, w * c + b, w * (t + c) + b
    if isinstance(layer, Activation):
        moment, slope = moments(layer)
        return moment(p, p, p), moment(q, q, q), moment(p, q, c), t * slope(p, q, c)
    state = start = p, q, c, t
    for part in layer.layers:
        state = _through(part, *state)
    if isinstance(layer, Residual):
        return [old + mp.mpf(layer.scale) ** 2 * new for old, new in zip(start, state, strict=True)]
    return state


def entry(network, x, y):
    """(NNGP, NTK) of two rows, whose floats are read exactly."""
    x, y = ([mp.mpf(float(value)) for value in row] for row in (x, y))
    p, q, c = (mp.fdot(a, b) / len(x) for a, b in ((x, x), (y, y), (x, y)))
    return tuple(map(float, _through(network, p, q, c, 0)[2:]))
