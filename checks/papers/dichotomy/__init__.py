"""The dichotomy paper (July 2026)."""

from pathlib import Path

from checks.engine import Paper

_HERE = Path(__file__).parent

paper = Paper(
    "dichotomy",
    "A Function-Space Dichotomy for Compositional Learning",
    printed=_HERE / "printed.toml",
    verdicts=_HERE / "verdicts.toml",
    findings=_HERE / "findings.toml",
    order=[
        *("arccos", "ntk", "spectrum", "eq1", "remark7", "class", "sawtooth", "lemma1", "krr"),
        *("prop1", "theorem2", "remark3", "theorem4", "remark5", "corollary1", "table1"),
        *("corollary2", "prop6", "experiments", "e1", "e2", "e3a", "e3b", "table2", "discussion"),
    ],
    key_claims=[
        "eq1.decay",
        "eq1.upper-uniform",
        "eq1.lower-uniform",
        "lemma1.frequency",
        "lemma1.coefficient",
        "lemma1.norm",
        "lemma1.delta",
        "theorem2.upper",
        "theorem2.lower",
        "theorem4.ratio",
        "corollary1.krr",
        "corollary1.growth",
        "corollary1.exponential",
        "corollary1.floor",
        "corollary2.krr",
        "e1.slopes",
    ],
)
