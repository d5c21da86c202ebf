"""A small paper written for these tests, its claims, and a way to edit it."""

import runpy
from pathlib import Path

from checks.engine.paper import claims_of
from checks.inputs.anchors import add_anchor
from checks.tools.beside import beside, make_anchor

OPENING = r"""\documentclass{article}
\newtheorem{theorem}{Theorem}
\newtheorem{lemma}[theorem]{Lemma}
\newcommand{\half}{\frac{1}{2}}
\begin{document}
\section{Counting}
We count the cannonballs in a pile, first by rows and then by layers. Nobody doubts the answer.
"""
LEMMA = r"""
\begin{lemma}[Rows]\label{rows}
Let $n \ge 1$ be a whole number. Then a triangle with $n$ rows
holds $T_n = \half n(n+1)$ balls, which is fewer than any square around it.
\end{lemma}
"""
REMARK = r"""
Sailors stacked them on deck in brass frames. A pile of height $n$ can be taken down in
$S = 2^{n-1}$ orders, as the boatswain knew. Rust made the lower layers hard to lift.
"""
THEOREM = r"""
\begin{theorem}\label{layers}
For every $n \ge 1$ the squares add up to
\begin{equation}
\sum_{j=1}^n j^2 = \frac{n(n+1)(2n+1)}{3}.
\end{equation}
Moreover the work of building the pile is $W \le C n^4$, by Lemma~\ref{rows}.
\end{theorem}
"""
TABLE = r"""
\begin{table}
\caption{Timings of two crews, measured in the harbour during a calm week.}
\begin{tabular}{ccc}
height & day crew & night crew \\
3 & 1.50 & 2.25 \\
4 & 3.75 & 4.10 \\
\end{tabular}
\end{table}
"""
APPENDIX = r"""
\appendix
\section{Recollections}
For the reader who skipped ahead, we repeat ourselves. A pile of height $n$ can be taken down in
$S = 2^{n-1}$ orders, as the boatswain knew. That ends what we have to tell.
\begin{align}
a &= b + c \nonumber \\
  &= d.
\end{align}
\end{document}
"""
PAPER = OPENING + LEMMA + REMARK + THEOREM + TABLE + APPENDIX
CLAIMS = """
from checks.engine import Paper

paper = Paper("piles", printed={
    "rows": "n*(n + 1)/2",
    "orders": "2**(n - 1)",
    "layers": {"sum": "n*(n + 1)*(2*n + 1)/3", "work": "<~ n**4"},
    "crews": {"day": "1.50", "night": "2.25"},
})
for id in "rows", "orders", "layers", "crews":
    @paper.claim(id, "Section 1", "It is as the paper says.")
    def gather(evidence):
        evidence.undecided("Only its passage matters here.")
"""


def line_of(words, text=PAPER):
    return str(text[: text.index(words)].count("\n") + 1)


def write_piles(folder: Path):
    """The paper, its claims and their anchors."""
    paper, anchors = folder / "piles.tex", folder / "anchors.toml"
    paper.write_text(PAPER)
    (folder / "claims.py").write_text(CLAIMS)
    rows = f"{line_of('height &')}-{line_of('4 & 3.75')}"
    for anchor in (
        make_anchor(paper, "rows", claim="rows", values={"value": r"\frac{1}{2}n(n+1)"}),
        make_anchor(paper, line_of("$S ="), "boatswain", {"value": "2^{n-1}"}, claim="orders"),
        make_anchor(paper, "layers", claim="layers"),
        make_anchor(paper, rows, claim="crews", values={"day": "1.50", "night": "2.25"}),
        make_anchor(paper, rows, reason="A setting.", columns=[1]),
    ):
        add_anchor(anchors, anchor)


def claims_in(folder):
    return claims_of(runpy.run_path(str(folder / "claims.py"))["paper"])


def edited(*pairs, text=PAPER):
    """The first occurrence of each text is replaced."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


def set_beside(folder, text=PAPER, scan=False, **options):
    (folder / "new.tex").write_bytes(text.encode())
    return beside(claims_in(folder), [folder / "new.tex"], scan=scan, **options)
