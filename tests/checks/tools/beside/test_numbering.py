"""What a paper numbers, in LaTeX and in plain text."""

import textwrap

from checks.source.passages.fingerprint import Finder, Fingerprint
from checks.source.passages.reading import read_text
from checks.tools.beside import make_anchor

TYPED = r"""# 1 Tides

The harbour charges $5 a night, and Lemma 1 says why [3].

**Lemma 1 (Spring tides).** Twice a month the range is
$$r = 2a. \tag{4}$$
It is less in between, as Theorem 2 of [7] shows for Fécamp.

*Proof.* Add the two waves.

| day | range |
|---|---|
| Monday | \(3.5\) |
"""


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_text(tmp_path / name)


def test_latex_numbers(tmp_path):
    text = read(
        tmp_path,
        "a.tex",
        r"""\documentclass{amsart}
        \newtheorem{thm}{Theorem}[section] \newtheorem{cor}[thm]{Corollary}
        \newtheorem*{rem}{Remark} \numberwithin{equation}{section}
        \begin{document} \section{One} \begin{thm}A.\end{thm} \begin{rem}B.\end{rem}
        \section*{Aside} \section{Two} \begin{cor}C.\end{cor}
        % \begin{thm}Gone.\end{thm}
        \begin{align} a &= \begin{cases} 1 \\ 2 \end{cases} \\ b &= 2 \notag \\
        c &= 3 \tag{K} \end{align}
        \[ d = 4 \] \begin{multline} e \\ = 5 \end{multline}
        \begin{subequations} \begin{gather} f = 6 \\ g = 7 \end{gather} \end{subequations}
        \appendix \section{Three} \begin{thm}D.\end{thm} \end{document}""",
    )
    assert [item.name for item in text.items] == [
        *("Theorem 1.1", "Corollary 2.1", "Eq. (2.1)", "Eq. (K)", "Eq. (2.2)"),
        *("Eq. (2.3a)", "Eq. (2.3b)", "Theorem A.1"),
    ]


def test_statements_declared_by_other_packages(tmp_path):
    text = read(
        tmp_path,
        "a.tex",
        r"""\documentclass{article}
        \declaretheorem[name={Theorem}, numberwithin = section]{thm}
        \declaretheorem{hint}[sibling=thm] \declaretheorem[numbered=no]{aside}
        \newaliascnt{lemma}{thm} \newtheorem{lemma}[lemma]{Lemma}
        \spnewtheorem{obs}{Observation}{\bfseries}{\itshape}
        \begin{document} \section{One}
        \begin{restatable}[Tides]{thm}{tides}\label{main}It floods.\end{restatable} It ebbs.
        \begin{aside}A.\end{aside} \begin{hint}B.\end{hint} \begin{lemma}C.\end{lemma}
        \begin{obs}D.\end{obs} \tides* \end{document}""",
    )
    names = ["Theorem 1.1", "Hint 1.2", "Lemma 1.3", "Observation 1"]
    assert [item.name for item in text.items] == names
    assert text.latex(text.labelled("main").span) == "Theorem 1.1 (Tides). It floods."


def test_typed_numbers(tmp_path):
    text = read(tmp_path, "a.md", TYPED)
    assert {item.name: text.location(item.span)[1:] for item in text.items} == {
        "Lemma 1": (5, 7),
        "Eq. (4)": (6, 6),
        "The table at line 11, row 2, column 2": (13, 13),
    }


def test_typed_text_may_be_reflowed_renumbered_and_saved_otherwise(tmp_path):
    read(tmp_path, "a.md", TYPED)
    wanted = Fingerprint.read(make_anchor(tmp_path / "a.md", "5-7", claim="tides").fingerprint)
    reflowed = "\n\n".join(textwrap.fill(part, 25) for part in TYPED.split("\n\n"))
    renumbered = TYPED.replace("Lemma 1", "Lemma 3.1").replace("[7]", "[8]").replace("{4}", "{5}")
    for text, note in (reflowed, ""), (TYPED.replace("é", "e\u0301"), ""), (renumbered, "differ"):
        match = Finder(read(tmp_path, "b.md", text)).find(wanted)
        assert match.status == "found" and note in match.note and bool(note) == bool(match.note)


def test_stored_fingerprints_keep_their_meaning(tmp_path):
    """Users' files of format 1 hold fingerprints like this one."""
    stored = (
        "39 b5b22b0843a8 a2ec 2e3fb2553f51264c5f0988925f92359d35e0059391b942ea2ae1ab20cb840f99 "
        "0 -13:cef0 -3:2456 0:859d 10:0e62"
    )
    text = read(tmp_path, "a.md", TYPED)
    match = Finder(text).find(Fingerprint.read(stored))
    assert match.status == "found" and text.location(match.span) == ("a.md", 5, 7)
