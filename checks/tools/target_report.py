"""What `analyse_target` returns."""

import importlib
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from checks.inputs.kernels import KernelFormula
from checks.tools.target_samples import Prediction
from numerics.fourier.rkhs import RkhsNorm
from numerics.targets import Target
from theory.folders import paper_folders
from theory.piecewise import PiecewiseLinear


class PaperValue(NamedTuple):
    """What a paper's formula gives for a network. With no label, it is left out of the text."""

    value: float | None
    label: str = ""
    formula: str = ""


@dataclass(frozen=True)
class Architecture:
    """A network's size. Each of the papers' values is also an attribute, and a JSON field."""

    depth: int
    width: int
    variation_norm: float
    pieces: int  # on [0, 1]
    by_papers: dict[str, PaperValue] = field(default_factory=dict, hash=False)

    def __getattr__(self, name: str) -> float | None:
        if name not in vars(self).get("by_papers", ()):
            raise AttributeError(name)
        return self.by_papers[name].value


@dataclass(frozen=True)
class Harmonic:
    frequency: int
    magnitude: float  # |c_k|
    share: float  # of the variance, with -k


@dataclass(frozen=True)
class TargetReport:
    """`frequency`, `delta` and `norm_squared` are the paper's k*, delta and integral of f^2.

    Off the circle a frequency is a degree, and the measure of the domain is 1.
    """

    target: str
    kernel: str
    frequency: int
    delta: float
    norm_squared: float
    mean: float
    variance: float
    trusted_up_to: int | None
    spectrum: list[Harmonic]  # the strongest first
    rkhs: RkhsNorm
    prediction: Prediction
    architecture: Architecture | None
    warnings: list[str]
    function: Target = field(repr=False)
    exact: PiecewiseLinear | None = field(default=None, repr=False)  # a network's, on [0, 1]

    def as_json(self) -> dict[str, Any]:
        """Plain data. An infinite norm, which JSON cannot hold, is null with `finite` false."""
        data = asdict(replace(self, function=None, exact=None))  # type: ignore[arg-type]
        del data["prediction"]["risk_at"]
        if size := data["architecture"]:
            size |= {name: found.value for name, found in size.pop("by_papers").items()}
        if self.rkhs.finite is False:
            data["rkhs"]["squared"] = None
        return {item.name: data[item.name] for item in fields(self) if item.repr}


def with_architecture(
    report: TargetReport, formula: KernelFormula, depth: int, width: int, norm: float, pieces: int
) -> TargetReport:
    """With the values that `of_network` gives in each paper's `target_values.py`, if it has one."""
    size = Architecture(depth, width, norm, pieces)
    for folder in paper_folders(Path(__file__).parents[1] / "papers"):
        if (folder / "target_values.py").exists():
            module = importlib.import_module(f"checks.papers.{folder.name}.target_values")
            for name, value in module.of_network(report, size, formula).items():
                size.by_papers[f"{folder.name}:{name}" if name in size.by_papers else name] = value
    return replace(report, architecture=size)
