import gzip
import io
import tarfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.errors import InputError
from checks.formulas.latex import read_latex
from checks.formulas.tree import Unreadable
from checks.source import files
from checks.source.paper import read_paper

MAIN = r"""\documentclass{article}\newcommand{\sq}[1]{#1^2}
\begin{document}\input{parts/a} % $1 = 2$
\end{document}"""
PART = "Text.\n\\begin{align}\n\\sq{3} &= 4 + 5 \\\\\n &\\leq 10\n\\end{align}"
EXPECTED = [("3^2 = 4+5", ("parts/a.tex", 3, 3)), (r"4+5 \le 10", ("parts/a.tex", 3, 4))]


def links(path):
    return [(str(link), link.location) for link in read_paper(path).links()]


def tar(path, members):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return path


def test_folders_and_archives_give_the_same_links(tmp_path):
    members = {"main.tex": MAIN, "parts/a.tex": PART}
    (tmp_path / "p/parts").mkdir(parents=True)
    with zipfile.ZipFile(tmp_path / "p.zip", "w") as zipped:
        for name, text in members.items():
            (tmp_path / "p" / name).write_text(text.replace("\n", "\r\n"), encoding="utf-8-sig")
            zipped.writestr(f"top/{name}", text)
    for path in ("p", "p/main.tex", "p.zip", tar(tmp_path / "2101.00001", members)):
        assert links(tmp_path / path) == EXPECTED


def test_markdown_has_no_comments_and_its_code_is_skipped(tmp_path):
    (tmp_path / "a.md").write_text("50% of `$1 = 2$`\n\n\\(2 + 2 = 4\\)")
    assert links(tmp_path / "a.md") == [("2+2 = 4", ("a.md", 3, 3))]


def test_nothing_outside_the_folder_is_read(tmp_path):
    (tmp_path / "out.tex").write_text("$1 + 1 = 3$")
    (tmp_path / "p").mkdir()
    (tmp_path / "p/link.tex").symlink_to(tmp_path / "out.tex")
    text = rf"\input{{../out}} \input{{{tmp_path}/out.tex}} \input link \input{{main}}"
    (tmp_path / "p/main.tex").write_text(text)
    archive = tar(tmp_path / "p/a.tgz", {"main.tex": text, "../out.tex": "$1 + 1 = 3$"})
    for path in (tmp_path / "p/main.tex", archive):
        paper = read_paper(path)
        assert not paper.clauses
        assert sum("skipped" in warning for warning in paper.warnings) == 4


def test_bad_archives_are_refused(tmp_path, monkeypatch):
    whole = tar(tmp_path / "a.tgz", {"main.tex": MAIN * 50}).read_bytes()
    (tmp_path / "cut.tgz").write_bytes(whole[:-40])
    with pytest.raises(InputError, match="must be whole"):
        read_paper(tmp_path / "cut.tgz")
    monkeypatch.setattr(files, "MAX_TEXT", 1000)
    (tmp_path / "b.gz").write_bytes(gzip.compress(b"x " * 5000))
    for name in ("a.tgz", "b.gz"):
        with pytest.raises(InputError, match="the limit"):
            read_paper(tmp_path / name)


@pytest.mark.parametrize("macro", [r"\def\a{\a}", r"\def\a{\a\a}", r"\def\a#1{\a{#1#1}}"])
def test_a_runaway_macro_spoils_only_its_own_use(tmp_path, macro):
    (tmp_path / "a.tex").write_text(macro + r" \a{x} and $2 + 2 = 4$")
    paper = read_paper(tmp_path / "a.tex")
    assert [str(link) for link in paper.links()] == ["2+2 = 4"]
    assert "expands to over" in paper.warnings[0]


PIECES = (
    r"x k d 1 2 . , + - / ^ _ ' ! | = ( ) [ ] { } & $ # \\ \frac \sum \int \lim \to \left \right "
    r"\sqrt \text \bar \mathbf \cos \dots \in \le \begin{cases} \end{cases} \underbrace \circ \| O "
    r"\mathbb{E} \choose \def \newcommand \begin{align} \end{align} \overset \partial \quad"
)


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=14).map(" ".join))
def test_any_latex_is_read_or_refused(tmp_path_factory, latex):
    try:
        assert read_latex(latex).kind
    except Unreadable as error:
        assert str(error)
    file = tmp_path_factory.getbasetemp() / "fuzz.tex"
    file.write_text(f"$f(x) = {latex}$ and \\[ {latex} \\]")
    assert all(link.location[1] == 1 for link in read_paper(file).links())


def test_a_tar_header_cannot_fill_the_memory(tmp_path):
    header = tarfile.TarInfo("x")
    header.type, header.size = tarfile.XHDTYPE, 10 * files.MAX_TEXT
    with gzip.open(tmp_path / "a.tgz", "wb", compresslevel=1) as archive:
        archive.write(header.tobuf(tarfile.USTAR_FORMAT) + bytes(2 * files.MAX_TEXT))
    with pytest.raises(InputError, match="the limit"):
        read_paper(tmp_path / "a.tgz")


def test_a_paper_with_nothing_to_judge_says_so(tmp_path):
    (tmp_path / "a.md").write_text("\n")
    with pytest.raises(InputError, match="must not be empty"):
        read_paper(tmp_path / "a.md")
    (tmp_path / "a.md").write_text("Words alone.")
    assert "no formula was found" in read_paper(tmp_path / "a.md").warnings[0]
    (tmp_path / "a.md").write_text("As GitHub has it: $`2 + 2 = 4`$")
    assert links(tmp_path / "a.md") == [("2+2 = 4", ("a.md", 1, 1))]
