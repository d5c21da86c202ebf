"""A paper's claims as its source declares them, read without the seconds that importing it takes.

It is read afresh in every run, and says only where a claim is and what it is linked to.
"""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from checks.engine.evidence import Evidence
from checks.engine.findings import AuditError
from checks.engine.paper import Paper

_LINKS = ("depends_on", "same_cause_as")
_MENTION = re.compile(r"\.claim\b|\bclaim\(")


@dataclass(frozen=True)
class Declaration:
    id: str
    module: str
    links: dict[str, Any]


def _links(call: ast.Call) -> dict[str, Any]:
    if any(keyword.arg is None for keyword in call.keywords):
        raise ValueError("**options may hold a link")
    return {k.arg: ast.literal_eval(k.value) for k in call.keywords if k.arg and k.arg in _LINKS}


def _declared_in(file: Path) -> Iterator[Declaration]:
    """Raises ValueError if only running the file can tell."""
    source = file.read_text(encoding="utf-8")
    unexplained = len(_MENTION.findall(source))
    for node in ast.parse(source, file).body if unexplained else ():
        match node:
            case ast.Assign([ast.Name("claim")], ast.Call(ast.Name("partial"), [_]) as call):
                unexplained -= not _links(call)
            case ast.FunctionDef(decorator_list=decorators):
                for decorator in reversed(decorators):
                    match decorator:
                        case ast.Call(
                            ast.Attribute(ast.Name("paper"), "claim") | ast.Name("claim"),
                            [ast.Constant(str(id)), *_],
                        ):
                            unexplained -= 1
                            yield Declaration(id, file.stem, _links(decorator))
    if unexplained:
        raise ValueError(f"{file} may declare other claims")


def declarations(folder: Path) -> list[Declaration] | None:
    """Those of the folder's modules. None if any id or link is computed, as in a loop."""
    try:
        return [found for file in sorted(folder.glob("[!.]*.py")) for found in _declared_in(file)]
    except ValueError:
        return None


def _not_loaded(_: Evidence) -> None:
    raise AuditError("this claim was not chosen, so its module was not loaded")


def outlined(paper: Paper, declared: list[Declaration]) -> Paper:
    """A copy in which each claim that is not loaded has its id and its links, and nothing else."""
    twin = copy.copy(paper)
    twin._claims = {}
    for found in declared:
        twin.claim(found.id, "", "", **found.links)(_not_loaded)
    twin._claims |= {id: replace(claim, paper=twin) for id, claim in paper._claims.items()}
    return twin
