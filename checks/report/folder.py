"""The folder that a report is written to."""

import re
from pathlib import Path

from checks.errors import InputError
from checks.inputs.files import OutputFile, OutputFolder

# How each file starts, where there is no ledger. With no claim judged, 0.1.0's errata are bare.
_TEXT = r"(Refuted: fails, under the paper's own|No claim is refuted, unsupported or ambiguous\.)"
_RELEASED = {
    "index.html": r'(?s:\s*<!doctype html>.*<h1>Audit report</h1>\s*<p class="quiet">ntk-audit )',
    "errata.md": rf"\n\Z|# Errata: .*\n\n{_TEXT}",
    "errata.tex": r"\\documentclass\{article\}\n(.*\n){3}\\sloppy\n\\begin\{document\}\n"
    rf"(\\end\{{document\}}|\\section\*\{{Errata: .*\n{_TEXT})",
}
_CURRENT = {
    "index.html": r'\s*<!doctype html>(.*\n){4}<meta name="generator" content="ntk-audit ',
    "errata.md": r"# Errata\n\nFrom ntk-audit ",
    "errata.tex": r"% From ntk-audit ",
}
_STARTS = {name: f"{start}|{_RELEASED[name]}" for name, start in _CURRENT.items()}


def _looks_ours(file: Path) -> bool:
    with file.open(encoding="utf-8", errors="replace") as text:
        return file.name in _STARTS and bool(re.match(_STARTS[file.name], text.read(100_000)))


def report_folder(out: Path, other: OutputFile | None = None) -> OutputFolder:
    """Refuses a folder in which a report would replace someone's file, or the `other` output."""
    if other and other.path.resolve() in [(out / name).resolve() for name in _STARTS]:
        raise InputError(f"{other.path} must not be one of the report's own files")
    folder = OutputFolder(out, _looks_ours)
    folder.require_replaceable(_STARTS)
    return folder
