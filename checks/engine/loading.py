"""Loads papers: the built-in ones, and those that a user's own files declare."""

import importlib.util
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from checks.engine.outline import declarations, outlined
from checks.engine.paper import Claim, Paper, claims_of
from checks.errors import InputError
from theory.folders import paper_folders

Choice = Callable[[Sequence[Claim]], list[Claim]]


def describe_crash(error: BaseException, file: str) -> str:
    """The error, with the last line of `file` that led to it."""
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
    ]
    place = f"{Path(file).name}, line {frames[-1].lineno}: " if frames else ""
    return f"{place}{type(error).__name__}: {error}"


def _module_name(file: Path) -> str:
    """The name under which a sibling imports the file, unless that name is another module's."""
    name = file.stem
    if name in sys.modules:
        origin = getattr(sys.modules[name], "__file__", None)
    else:
        spec = importlib.util.find_spec(name) if name.isidentifier() else None
        origin = spec.origin if spec else None
    return name if origin == str(file) else f"_claims_{name.replace('.', '_')}"


def _papers_in(file: Path) -> list[Paper]:
    name = _module_name(file)
    if name != file.stem or name not in sys.modules:  # or a sibling has imported it already
        source = file.read_bytes()  # cached bytecode can miss an edit made within a second
        spec = importlib.util.spec_from_file_location(name, file)
        assert spec is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            exec(compile(source, file, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            raise InputError(f"cannot load {file}: {describe_crash(error, str(file))}") from None
    return [value for value in vars(sys.modules[name]).values() if isinstance(value, Paper)]


def load_papers(path: Path) -> list[Paper]:
    """The papers that a Python file declares, or the files in a folder. This runs them."""
    path = path.resolve()
    # Editors and macOS leave hidden companions, such as ._claims.py.
    files = sorted(path.glob("[!.]*.py")) if path.is_dir() else [path]
    if any(file.suffix != ".py" for file in files):
        raise InputError(f"{path} is not a Python file of claims, or a folder of them")
    sys.path.append(str(path if path.is_dir() else path.parent))
    papers = list(dict.fromkeys(paper for file in files for paper in _papers_in(file)))
    if not papers:
        raise InputError(f"{path} declares no paper: it needs `paper = Paper(...)` at top level")
    if len({paper.name for paper in papers}) < len(papers):
        raise InputError(f"{path} declares two papers with the same name")
    return papers


def _import(folder: Path, modules: Iterable[str]) -> None:
    for name in modules:
        importlib.import_module(f"checks.papers.{folder.name}.{name}")


def built_in_papers(choose: Choice | None = None) -> list[Paper]:
    """The `paper` of each folder in `checks/papers`, with the claims that its modules declare.

    `choose` sees their outlines, and may refuse before torch loads. Only the modules of the claims
    that it returns are then imported: the other claims stay outlines.
    """
    papers, outlines = {}, {}
    for folder in paper_folders(Path(__file__).parents[1] / "papers"):
        papers[folder] = importlib.import_module(f"checks.papers.{folder.name}").paper
        outlines[folder] = declared = declarations(folder) if choose else None
        modules = pkgutil.iter_modules([str(folder)])
        _import(folder, (found.name for found in modules if declared is None or found.ispkg))
    if choose is None:
        return list(papers.values())

    def so_far() -> list[Paper]:
        return [outlined(paper, outlines[folder] or []) for folder, paper in papers.items()]

    chosen = {claim.full_id for claim in choose([c for p in so_far() for c in claims_of(p)])}
    for folder, paper in papers.items():
        declared = outlines[folder] or []
        _import(folder, (d.module for d in declared if f"{paper.name}:{d.id}" in chosen))
    return so_far()
