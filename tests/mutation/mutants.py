"""The mutants that Cosmic Ray's operators make of `theory` and `numerics`, and a seeded sample."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator

PACKAGES = ("theory", "numerics")
NO_MATHEMATICS = (
    "theory/__main__.py",
    "theory/__init__.py",
    "theory/folders.py",
    "theory/proof/notation.py",
    "theory/proof/output.py",
    "theory/proof/rendering.py",
    "theory/proof/written.py",
    "numerics/machine.py",
    "numerics/tensors.py",
    "numerics/__init__.py",
    "numerics/arguments.py",
    "numerics/memory.py",
)

# The slips that a person could make. Cosmic Ray's other swaps, such as << for +, mostly raise a
# TypeError at once, and would flatter the score.
_ARITHMETIC = "Add_Sub Sub_Add Mul_Div Div_Mul Pow_Mul FloorDiv_Mul Mod_FloorDiv"
_NEGATIONS = "Eq_NotEq NotEq_Eq Lt_GtE LtE_Gt Gt_LtE GtE_Lt Is_IsNot IsNot_Is"
_BOUNDARIES = "Lt_LtE LtE_Lt Gt_GtE GtE_Gt"
OPERATORS = [
    *(f"ReplaceBinaryOperator_{swap}" for swap in _ARITHMETIC.split()),
    *(f"ReplaceComparisonOperator_{swap}" for swap in f"{_NEGATIONS} {_BOUNDARIES}".split()),
    *(f"ReplaceUnaryOperator_Delete_{sign}" for sign in ("USub", "Not", "Invert")),
    "NumberReplacer",
    "ReplaceTrueWithFalse",
    "ReplaceFalseWithTrue",
    "ReplaceAndWithOr",
    "ReplaceOrWithAnd",
    "ReplaceBreakWithContinue",
    "ReplaceContinueWithBreak",
    "ZeroIterationForLoop",
]


@dataclass(frozen=True)
class Mutant:
    id: str  # from the text of its line, so that edits elsewhere leave it alone
    path: str
    line: int
    scope: range  # the lines of the function that holds it, or of the whole file
    operator: str
    occurrence: int

    def source(self):
        operator = get_operator(f"core/{self.operator}")()
        return mutate_code(_read(self.path), operator, self.occurrence)

    def change(self):
        """Its line, before and after."""
        texts = _read(self.path), self.source()
        return tuple(text.splitlines()[self.line - 1].strip() for text in texts)


def all_mutants():
    paths = sorted(path.as_posix() for name in PACKAGES for path in Path(name).rglob("*.py"))
    return [mutant for path in paths if path not in NO_MATHEMATICS for mutant in _mutants_of(path)]


def sample(mutants, count, seed):
    """Uniform, and by hash, so that an edit changes only the sample's mutants that it touches."""
    return sorted(mutants, key=lambda mutant: _digest(seed, mutant.id))[:count]


def _mutants_of(path):
    text = _read(path)
    lines, nodes = text.splitlines(), list(ast_nodes(get_ast(text)))
    for name in OPERATORS:
        operator, seen = get_operator(f"core/{name}")(), Counter()
        places = [(node, start) for node in nodes for start, _ in operator.mutation_positions(node)]
        for occurrence, (node, (line, _)) in enumerate(places):
            code = lines[line - 1].strip()
            seen[code] += 1
            function = node.search_ancestor("funcdef")
            first, last = (
                (function.start_pos[0], function.end_pos[0]) if function else (1, len(lines) + 1)
            )
            identity = _digest(path, name, code, seen[code])[:10]
            yield Mutant(identity, path, line, range(first, last), name, occurrence)


def _read(path):
    return Path(path).read_text(encoding="utf-8")


def _digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()
