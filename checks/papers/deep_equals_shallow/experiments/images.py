"""Classifying MNIST or Fashion-MNIST by kernel ridge regression, at depths 2 to 5."""

import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import psutil

from checks.errors import InputError
from checks.inputs.idx import LabelledImages, read_image_folder
from checks.sweeps import Cell, Experiment, Row, Settings, new_figure, saved_as
from numerics.kernels import NNGP, NTK
from numerics.ridge import ridge_path

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEBIAN_FOLDER = Path("/usr/share/datasets/fashion-mnist")
KERNELS = {"RF": NNGP, "NTK": NTK}
DEPTHS = (2, 3, 4, 5)
FULL_SIZE = 50_000
# scikit-learn's bundled 8 x 8 digits take the same steps, so one cell can be rerun anywhere.
CONTROL: Cell = {"dataset": "digits", "checksum": "none", "data": "scikit-learn", "split": 0} | {
    "n": 300,
    "validation_points": 200,
    "test_points": 297,
    "kernel": "NTK",
    "depth": 3,
}

_RIDGES = (1e-3, 1e-4, 1e-5, 1e-6, 0.0)  # ends at 0, so that no better ridge lies below it
_TOL = 1e-3  # moves a score by under 1e-3, against a gap of 1 between right and wrong labels
_MOST_IMAGES = {"quick": (2000, 1000, 2000), "paper": (FULL_SIZE, 10_000, 10_000)}
_FASHION_CHECKSUM = "crc32-c7a95b27"
_MNIST_LABEL_COUNTS = [5923, 6742, 5958, 6131, 5842, 5421, 5918, 6265, 5851, 5949]


def cells(settings: Settings) -> list[Cell]:
    if settings.data is None and not DEBIAN_FOLDER.is_dir():
        raise InputError(
            "no images were found: install Debian's dataset-fashion-mnist, or pass --data DIR, "
            "a folder with the four IDX files of MNIST or Fashion-MNIST"
        )
    folder = Path(settings.data or DEBIAN_FOLDER).resolve()
    train, test = read_image_folder(folder)
    if len(train.labels) < 6:
        raise InputError(f"{folder} has under 6 training images, too few to hold a sixth out")
    most_train, most_validation, most_test = _MOST_IMAGES[settings.scale]
    validation_points = min(most_validation, len(train.labels) // 6)
    shared = _identify(train, test) | {
        "data": str(folder),
        "split": 0,
        "n": min(most_train, len(train.labels) - validation_points),
        "validation_points": validation_points,
        "test_points": min(most_test, len(test.labels)),
    }
    return [CONTROL] + [shared | {"kernel": k, "depth": d} for d, k in product(DEPTHS, KERNELS)]


def _identify(train: LabelledImages, test: LabelledImages) -> dict[str, Any]:
    """The data sets share their file names, so they are told apart by their contents."""
    crc = 0
    for array in (*train, *test):
        crc = zlib.crc32(array.data, crc)
    checksum = f"crc32-{crc:08x}"
    is_mnist = np.bincount(train.labels).tolist() == _MNIST_LABEL_COUNTS
    name = "fashion-mnist" if checksum == _FASHION_CHECKSUM else "mnist" if is_mnist else "other"
    return {"dataset": name, "checksum": checksum}


def _load(cell: Cell) -> tuple[LabelledImages, LabelledImages]:
    if cell["dataset"] != CONTROL["dataset"]:
        return read_image_folder(Path(cell["data"]))
    from sklearn.datasets import load_digits  # slow to import

    digits = load_digits()
    images, labels = (15 * digits.images).astype(np.uint8), digits.target.astype(np.uint8)
    cut = -cell["test_points"]
    return LabelledImages(images[:cut], labels[:cut]), LabelledImages(images[cut:], labels[cut:])


@saved_as("checks.experiments.protocols.images.run")
def run(cell: Cell, seed: int, device: str) -> list[Row]:
    """Accuracies in percent, for each ridge. All ridges and classes are one block solve."""
    train, test = _load(cell)
    rng = np.random.default_rng(seed)
    fitted, rest = np.split(rng.permutation(len(train.labels)), [cell["n"]])
    tested = rng.permutation(len(test.labels))[: cell["test_points"]]
    classes = np.unique(train.labels)

    def pixels(source: LabelledImages, chosen: np.ndarray) -> np.ndarray:
        return source.images[chosen].reshape(len(chosen), -1) / 255

    def accuracy(source: LabelledImages, chosen: np.ndarray) -> np.ndarray:
        guesses = classes[path.predict(pixels(source, chosen)).argmax(axis=2)]
        return 100 * (guesses == source.labels[chosen]).sum(axis=1) / len(chosen)

    kernel = KERNELS[cell["kernel"]](cell["depth"])
    targets = (train.labels[fitted, None] == classes) - 1 / len(classes)
    with _resident_bytes() as readings:
        path = ridge_path(
            kernel,
            pixels(train, fitted),
            targets,
            _RIDGES,
            solver="iterative",
            tol=_TOL,
            device=device,
        )
    results = {
        "ridge": _RIDGES,
        "validation_accuracy": accuracy(train, rest[: cell["validation_points"]]),
        "test_accuracy": accuracy(test, tested),
        "residual": path.residuals,
        "converged": path.converged,
        "iterations": path.iterations,
        "peak_gigabytes": round(max(readings) / 1e9, 2),
    }
    return pd.DataFrame(results).to_dict("records")


@contextmanager
def _resident_bytes() -> Iterator[list[int]]:
    """The process's resident memory, 20 times a second. `getrusage` would span earlier cells."""
    process, finished = psutil.Process(), threading.Event()
    readings = [process.memory_info().rss]

    def watch() -> None:
        while not finished.wait(0.05):
            readings.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield readings
    finally:
        finished.set()


def accuracies(frame: pd.DataFrame) -> pd.DataFrame:
    """For each kernel and depth, the row whose ridge did best on the validation images."""
    rows = frame[frame["dataset"] != CONTROL["dataset"]].dropna(subset="validation_accuracy")
    keys = ["dataset", "n", "kernel", "depth"]
    best = rows.loc[rows.groupby(keys)["validation_accuracy"].idxmax()]
    results = ["ridge", "validation_accuracy", "test_accuracy", "test_points", "converged"]
    return best[keys + results].reset_index(drop=True)


def unbracketed(frame: pd.DataFrame) -> list[tuple[str, int]]:
    """The (kernel, depth) of one data set whose chosen ridge lacks a solved ridge on some side.

    A ridge of 0 needs none below it.
    """
    solved = frame[frame["converged"].eq(True)].groupby(["kernel", "depth"])["ridge"]
    chosen = accuracies(frame).set_index(["kernel", "depth"])["ridge"]
    below, above = chosen.gt(solved.min()) | chosen.eq(0), chosen.lt(solved.max())
    return list(chosen.index[~(below & above)])


def standard_error(percent: Any, images: Any) -> Any:
    """The binomial standard error of an accuracy in percent."""
    return np.sqrt(percent * (100 - percent) / images)


def draw(frame: pd.DataFrame) -> dict[str, "Figure"]:
    figure = new_figure(6.5, 4)
    axes = figure.subplots()
    for (dataset, n, kernel), rows in accuracies(frame).groupby(["dataset", "n", "kernel"]):
        errors = standard_error(rows["test_accuracy"], rows["test_points"])
        label = f"{kernel}, {dataset}, n = {n:,}"
        axes.errorbar(
            rows["depth"], rows["test_accuracy"], errors, fmt="o-", capsize=3, label=label
        )
    axes.set(xlabel="depth", xticks=DEPTHS, ylabel="test accuracy (%), with its standard error")
    axes.grid(alpha=0.3)
    axes.legend()
    return {"images": figure}


EXPERIMENT = Experiment(
    "images",
    cells,
    run,
    draw,
    tables=lambda frame: {"images-accuracy": accuracies(frame)},
    revision=2,
    exclusive=True,
    seeded_by=("split",),
)
