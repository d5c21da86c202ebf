"""What `decay` prints. A formula stays on one line."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from checks.tools.decay import DecayReport
from checks.tools.spectrum import as_decimals, describe
from theory.harmonics.laws import AMPLITUDE, ParityLaw
from theory.harmonics.rkhs import Comparison

if TYPE_CHECKING:
    from checks.tools.decay_fit import MeasuredLaw

_WITHOUT_A_POWER = {
    "zero": "= 0 from some degree on",
    "faster-than-power": "falls faster than any power",
}
_ANSWERS = {True: "yes", False: "no", None: "undecided"}


def _derived(law: ParityLaw) -> Iterator[str]:
    if law.exact is None:
        yield f"mu_k {_WITHOUT_A_POWER[law.kind]}"
        return
    constant = "constant" if law.constant is None else f"{as_decimals(law.constant)[0]:.12g}"
    yield f"mu_k ~ {constant} * k^({law.exponent})"
    yield f"        constant = {law.exact}, from the power nu = {law.nu}"
    if law.exact.has(AMPLITUDE):
        yield "        c = {:g} +/- {:g}".format(*as_decimals(law.amplitude_ball))


def _measured(law: "MeasuredLaw", dim: int) -> Iterator[str]:
    if law.degrees is None:
        yield f"not decided: the kernel has no exact form, and {law.reason}"
        return
    shifted = "k" if dim == 2 else f"(k + {dim / 2 - 1:g})"
    yield f"mu_k is near {law.constant:.3g} * {shifted}^({law.exponent:.3f})"
    yield "        measured between degrees {} and {}, and not proved".format(*law.degrees)


def decay_lines(report: DecayReport, rkhs: Comparison | None, other: str | None) -> Iterator[str]:
    yield f"{report.kernel} on the sphere, dim {report.dim}\n"
    for parity, law in (("even", report.even), (" odd", report.odd)):
        lines = _derived(law) if isinstance(law, ParityLaw) else _measured(law, report.dim)
        yield f"{parity} k: " + "\n".join(lines)
    known = report.definiteness.positive is not None or report.definiteness.checked_to is not None
    unknown = "Positive definiteness is not decided."
    yield from ["", *report.definitions, describe(report.definiteness) if known else unknown]
    if rkhs:
        yield f"\nSame RKHS as {other}: {_ANSWERS[rkhs.same]}"
        for name, inclusion in vars(rkhs).items():
            yield f"  {name.replace('_', ' ')}: {_ANSWERS[inclusion.holds]}; {inclusion.reason}"
