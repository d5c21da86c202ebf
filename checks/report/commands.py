"""The shell commands that rerun a claim."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from checks.engine.audit import Audit, Result


def run_options(audit: Audit, path: Path | None, printed: Path | None) -> list[str]:
    """The arguments that repeat this run. `path` and `printed` are the files that it was given."""

    def argument(file: Path) -> str:
        return f"./{file}" if str(file).startswith("-") else str(file)

    options = [argument(path)] if path else []
    options += ["--printed", argument(printed)] if printed else []
    options += ["--scale", audit.scale] if audit.scale != "quick" else []
    return options + ([f"--seed={audit.seed}"] if audit.seed else [])


def rerun_commands(result: Result, options: Sequence[str]) -> list[str]:
    """`options` are those of `run_options`."""
    claim = result.claim
    commands = [shlex.join(["ntk-audit", "explain", claim.id, *options])]
    module = claim.derivation.__module__ if claim.derivation else ""
    if module.startswith("theory."):
        commands.append(f"python -m {module}")
    return commands + ([result.findings.rerun] if result.findings.rerun else [])
