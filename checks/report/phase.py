"""What `phase` prints."""

from collections.abc import Iterator

from flint import arb

from checks.tools.phase import PhaseReport

_DIGITS = 10


def _shown(ball: arb | None, otherwise: str) -> str:
    """Ten digits, or fewer and the error, if that is all that was proved."""
    if ball is None:
        return otherwise
    if not ball.is_finite():
        return "infinite"
    if ball.is_exact() or ball.rel_accuracy_bits() > 4 * _DIGITS:
        return f"{float(ball):.{_DIGITS}g}"
    return str(ball.str(_DIGITS, more=True)).strip("[]")


def _chi(ball: arb | None) -> str:
    """The phase turns on which side of 1 it is, which ten digits may not show."""
    shown = _shown(ball, "not given")
    if ball is None or shown != "1" or ball.contains(1):
        return shown
    return f"1 {'+' if ball > 1 else '-'} {float(abs(ball - 1)):.2g}"


def _edge(report: PhaseReport) -> str:
    if report.edge is None:
        return "none at this bias_std"
    weight = report.edge.weight_variance
    place = f"weight_std {_shown(weight.sqrt(), '')} (squared: {_shown(weight, '')})"
    if report.edge.reached:
        return place
    if not report.edge.variance.is_finite():
        return f"{place}, but with a bias the variance is unbounded there"
    variance = _shown(report.edge.variance, "")
    return f"{place}, but only at the variance {variance}, which unit inputs do not tend to"


def phase_lines(report: PhaseReport) -> Iterator[str]:
    found = report.phase
    weight, bias = float(report.weight_std), float(report.bias_std)
    yield f"{report.name}, weight_std {weight:.10g}, bias_std {bias:.10g}: {found.kind}\n"
    lost = "not given" if found.kind == "unbounded" else "no single limit: the layers become linear"
    rows = {
        "fixed variance": _shown(found.variance, ""),
        "fixed correlation": _shown(found.correlation, lost),
        "chi": _chi(found.chi),
        "depth scale": _shown(found.depth_scale, "not given"),
        "edge of chaos": _edge(report),
    }
    yield from (f"{name:<19}{value}" for name, value in rows.items())
