"""A paper's text files, from a file, a folder or an archive. Nothing outside it is opened.

An archive is read in memory and never unpacked, so the names in it cannot reach the disk.
"""

import gzip
import io
import os
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from checks.errors import InputError

MAX_TEXT = 10_000_000  # bytes of LaTeX
MAX_UNPACKED = 500_000_000  # bytes of an archive, figures included
MAX_MEMBERS = 10_000
_GZIP = b"\x1f\x8b"
_PROSE = (".md", ".markdown", ".txt")
_SOURCES = (".tex", ".ltx", ".sty", ".def", *_PROSE)
_CLASS = re.compile(r"^[^%\n]*\\document(class|style)(?!.*\{(standalone|subfiles)\})", re.MULTILINE)


@dataclass(frozen=True)
class Files:
    """`read` takes a name relative to the main file's folder, and gives None if it may not."""

    main: str
    read: Callable[[str], str | None]

    @property
    def is_latex(self) -> bool:
        return not self.main.lower().endswith(_PROSE)


def _text(content: bytes, name: str) -> str:
    if content.startswith(b"%PDF"):
        raise InputError(f"{name} is a PDF: the paper must be given as its LaTeX source")
    if b"\0" in content:
        raise InputError(f"{name} must be text in UTF-8, or a .tar.gz, .gz or .zip archive")
    # Older papers have Latin-1 in names and comments; formulas lose nothing by its replacement.
    return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace").read()


def _within(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what} must be at most {limit:,}, the limit")


def _on_disk(folder: Path) -> Callable[[str], str | None]:
    root = Path(os.path.realpath(folder))

    def read(name: str) -> str | None:
        file = Path(os.path.realpath(root / name))
        if not file.is_relative_to(root) or not os.path.isfile(file):
            return None
        _within(file.stat().st_size, MAX_TEXT, f"the bytes of {name}")
        return _text(file.read_bytes(), name)

    return read


class _Metered(gzip.GzipFile):
    """tarfile reads a header whole, however long it says it is."""

    def read(self, size: int | None = -1) -> bytes:
        _within((size or 0) - 1, MAX_TEXT, "the bytes of text in an archive")
        _within(self.tell(), MAX_UNPACKED, "the unpacked bytes of an archive")
        return super().read(size)


def _members(path: Path) -> Iterator[tuple[str, int, Callable[[], bytes]]]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zipped:
            for entry in zipped.infolist():
                yield entry.filename, entry.file_size, lambda e=entry: zipped.read(e)  # type: ignore[misc]
        return
    with path.open("rb") as raw:
        is_compressed = raw.read(2) == _GZIP
    with _Metered(path) if is_compressed else path.open("rb") as stream:
        is_tar = stream.read(262)[257:] == b"ustar"
        stream.seek(0)
        if not is_tar:  # arXiv serves a paper of one file like this
            content = stream.read(MAX_TEXT + 1)
            yield f"{path.stem.removesuffix('.tex')}.tex", len(content), lambda: content
            return
        with tarfile.open(fileobj=stream, mode="r:") as tar:
            for member in tar:
                file = tar.extractfile(member) if member.isfile() else None
                yield member.name if file else "", member.size, file.read if file else bytes


def _unpacked(path: Path) -> dict[str, bytes]:
    contents, unpacked, kept = {}, 0, 0
    try:
        for count, (name, size, read) in enumerate(_members(path), 1):
            unpacked += size
            _within(count, MAX_MEMBERS, "the files in an archive")
            _within(unpacked, MAX_UNPACKED, "the unpacked bytes of an archive")
            name = posixpath.normpath(name)
            hidden = name.startswith(("/", "../")) or posixpath.basename(name).startswith("._")
            if name.lower().endswith(_SOURCES) and not hidden:
                kept += size
                _within(kept, MAX_TEXT, "the bytes of text in an archive")
                contents[name] = read()
    except (OSError, EOFError, RuntimeError, zlib.error, tarfile.TarError, zipfile.BadZipFile) as e:
        raise InputError(f"the archive {path.name} must be whole and unencrypted: {e}") from None
    return contents


def _main(names: list[str], read: Callable[[str], str | None], where: str) -> str:
    latex = [name for name in names if name.lower().endswith((".tex", ".ltx"))]
    found = [name for name in latex if _CLASS.search(read(name) or "")]
    found = found or latex or [name for name in names if name.lower().endswith(_PROSE)]
    if not found:
        raise InputError(f"{where} must hold a .tex, .md or .txt file")
    top = min(name.count("/") for name in found)
    found = [name for name in found if name.count("/") == top]
    usual = [name for name in found if Path(name).stem in ("main", "ms", "paper")]
    if len(found) > 1 and len(usual) != 1:
        listed = ", ".join(sorted(found)[:5])
        raise InputError(f"{where} must hold one main file, but has {listed}: give one of them")
    return (usual or found)[0]


def open_paper(path: Path) -> Files:
    if path.is_dir():
        names = []
        for count, file in enumerate(path.rglob("*"), 1):
            _within(count, MAX_MEMBERS, "the files in a paper's folder")
            names += [] if file.name.startswith(".") else [file.relative_to(path).as_posix()]
        main = path / _main(names, _on_disk(path), str(path))
        return Files(main.name, _on_disk(main.parent))
    if not path.is_file():
        raise InputError(f"the paper {path} must be a file or a folder")
    with path.open("rb") as stream:
        start = stream.read(262)
    if not (start.startswith((_GZIP, b"PK\x03\x04")) or start[257:] == b"ustar"):
        path = Path(os.path.realpath(path))  # the user named it, so a link is followed
        return Files(path.name, _on_disk(path.parent))
    contents = _unpacked(path)

    def read(name: str, folder: str = "") -> str | None:
        content = contents.get(posixpath.normpath(posixpath.join(folder, name)))
        return None if content is None else _text(content, name)

    folder, main_name = posixpath.split(_main(list(contents), read, path.name))
    return Files(main_name, lambda name: read(name, folder))
