"""Written proofs. Each lies beside the module of the result that it proves, and ships with it."""

import re
from pathlib import Path

_ROOT = Path(__file__).parents[2]
PROOF_NAME = re.compile(r"(theory(?:/\w+)+\.md)")


def written_proof(module_file: str) -> str:
    """The name of the proof beside this module: its path from the top of the installation."""
    page = Path(module_file).with_suffix(".md")
    if not page.is_file():
        raise FileNotFoundError(f"a written proof must lie beside its module, as {page}")
    return page.relative_to(_ROOT).as_posix()


def is_shipped_proof(name: str) -> bool:
    """Whether something assumed is one of this package's written proofs, and not a theorem."""
    return bool(PROOF_NAME.fullmatch(name)) and (_ROOT / name).is_file()


def proof_title(name: str) -> str | None:
    text = proof_text(name)
    return text.partition("\n")[0].lstrip("# ") if text else None


def proof_text(name: str) -> str | None:
    """The Markdown of a written proof, or None if the name is that of a cited theorem."""
    return (_ROOT / name).read_text(encoding="utf-8") if is_shipped_proof(name) else None
