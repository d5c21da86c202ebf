"""Loads the papers that a user's own files declare."""

import importlib.util
import sys
import traceback
from pathlib import Path

from checks.engine.paper import Paper
from checks.inputs.errors import InputError


def describe_crash(error: BaseException, file: str) -> str:
    """The error, with the last line of `file` that led to it."""
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
    ]
    place = f"{Path(file).name}, line {frames[-1].lineno}: " if frames else ""
    return f"{place}{type(error).__name__}: {error}"


def _papers_in(file: Path) -> list[Paper]:
    name = file.stem
    module = sys.modules.get(name)
    if getattr(module, "__file__", None) != str(file):  # or a sibling has imported it already
        name = f"_claims_{name}" if module or importlib.util.find_spec(name) is None else name
        spec = importlib.util.spec_from_file_location(name, file)
        assert spec is not None and spec.loader is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except (Exception, SystemExit) as error:
            raise InputError(f"cannot load {file}: {describe_crash(error, str(file))}") from None
    return [value for value in vars(module).values() if isinstance(value, Paper)]


def load_papers(path: Path) -> list[Paper]:
    """The papers that a Python file declares, or the files in a folder. This runs them."""
    path = path.resolve()
    files = sorted(path.glob("*.py")) if path.is_dir() else [path]
    if any(file.suffix != ".py" for file in files):
        raise InputError(f"{path} is not a Python file of claims, or a folder of them")
    sys.path.append(str(path if path.is_dir() else path.parent))
    papers = list(dict.fromkeys(paper for file in files for paper in _papers_in(file)))
    if not papers:
        raise InputError(f"{path} declares no paper: it needs `paper = Paper(...)` at top level")
    if len({paper.name for paper in papers}) < len(papers):
        raise InputError(f"{path} declares two papers with the same name")
    return papers
