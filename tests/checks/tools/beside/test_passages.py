"""An anchor survives what happens to a paper, and never passes another passage off as its own."""

import re
import tarfile
import textwrap

import pytest

from checks.errors import InputError
from checks.inputs.anchors import Anchor, add_anchor
from checks.tools.beside import beside, make_anchor
from tests.checks.tools.beside.sums import (
    APPENDIX,
    LEMMA,
    OPENING,
    PAPER,
    REMARK,
    TABLE,
    THEOREM,
    claims_in,
    edited,
    line_of,
    set_beside,
)

SENTENCE = (
    "A pile of height $n$ can be taken down in\n$S = 2^{n-1}$ orders, as the boatswain knew. "
)


def unusual(data):
    statuses = {id.removeprefix("piles:"): claim["status"] for id, claim in data["claims"].items()}
    return {id: status for id, status in statuses.items() if status != "found"}


def passage(data, id):
    return data["claims"][f"piles:{id}"]["passages"][0]


def wording(data, id):
    return "".join(part["text"] for part in passage(data, id)["parts"])


def test_a_passage_is_shown_with_its_name_its_lines_and_macros_expanded(folder):
    data = set_beside(folder)
    shown = passage(data, "rows")
    assert (shown["name"], shown["first_line"], shown["last_line"]) == ("Lemma 1", 9, 12)
    assert shown["parts"][0] == {"kind": "text", "text": "Lemma 1 (Rows). Let "}
    assert {"kind": "math", "text": r"T_n = \frac{1}{2} n(n+1)"} in shown["parts"]
    assert wording(data, "layers").endswith("by Lemma 1.")


def test_the_file_of_anchors_holds_none_of_the_text(folder):
    stored = (folder / "anchors.toml").read_text()
    assert "format = 1" in stored
    assert not re.search(r"boatswain|triangle|whole|2\^|1\.50", stored)


@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join(
            textwrap.fill(part, 31, break_long_words=False) for part in PAPER.split("\n\n")
        ),
        "\ufeff" + PAPER.replace("\n", "\r\n"),
        edited("Let $n", "Let % say more here\n$n", "T_n =", r"T_n\,=", r"\ge 1", r"\geq1"),
        edited(r"\half n", r"\tfrac{1}{2} n", "$S = 2^{n-1}$", r"\(S = 2^{n-1}\)"),
        edited("whole number", r"\emph{whole} number"),
        PAPER.replace("{rows}", "{lem:triangle}"),
        edited("Sailors", "Much else could be said of the ships. " * 40 + "Sailors"),
        edited("Rust made", "Some text on both sides. Rust made", "frames.", "frames. More here."),
    ],
    ids=[
        "reflowed",
        "CRLF",
        "spacing",
        "spelling",
        "emphasis",
        "relabelled",
        "inserted",
        "surrounded",
    ],
)
def test_what_leaves_the_words_alone_changes_nothing(folder, text):
    data = set_beside(folder, text)
    assert unusual(data) == {}
    assert {v["status"] for c in data["claims"].values() for v in c["values"]} == {"confirmed"}


def test_an_archive_of_several_files_is_the_same_paper(folder):
    (folder / "main.tex").write_text(edited(LEMMA, r"\input{part}"))
    (folder / "part.tex").write_text(LEMMA)
    with tarfile.open(folder / "paper.tar.gz", "w:gz") as archive:
        for name in "main.tex", "part.tex":
            archive.add(folder / name, name)
    data = beside(claims_in(folder), [folder / "paper.tar.gz"], scan=False)
    assert unusual(data) == {} and passage(data, "rows")["file"] == "part.tex"


def test_a_moved_paragraph_is_followed_and_its_neighbours_stay(folder):
    text = OPENING + LEMMA + THEOREM + TABLE + REMARK + APPENDIX
    data = set_beside(folder, text)
    assert unusual(data) == {"orders": "moved"}
    assert passage(data, "orders")["first_line"] == int(line_of("Sailors", text))


def test_renumbering_is_reported(folder):
    data = set_beside(folder, edited(LEMMA, r"\begin{lemma}Iron is heavy.\end{lemma}" + LEMMA))
    assert unusual(data) == {"rows": "moved", "layers": "moved"}
    assert (passage(data, "rows")["name"], passage(data, "rows")["note"]) == (
        "Lemma 2",
        "It was Lemma 1.",
    )


@pytest.mark.parametrize(
    ("id", "old", "new"),
    [
        ("rows", "fewer", "no more"),
        ("rows", r"n \ge 1", r"n \ge 2"),
        ("rows", r"\frac{1}{2}}", r"\frac{1}{3}}"),
        ("rows", "around it.", "around it. Assume that $n$ is odd."),
        ("orders", "2^{n-1}", "2^n-1"),
        ("orders", "knew.", "knew, unless it rains."),
        ("orders", "A pile", "In fair weather, A pile"),
        ("crews", "3.75", "3.57"),
    ],
)
def test_any_edit_is_a_change(folder, id, old, new):
    data = set_beside(folder, edited(old, new))
    assert unusual(data) == {id: "changed"}
    assert passage(data, id)["first_line"] == passage(set_beside(folder), id)["first_line"]


def test_a_restatement_does_not_stand_in_for_a_deleted_passage(folder):
    for text in edited(SENTENCE, ""), edited(SENTENCE, "", "boatswain", "cook"):
        data = set_beside(folder, text)
        assert unusual(data) == {"orders": "lost"} and passage(data, "orders")["parts"] == []


def test_a_new_copy_does_not_displace_the_original(folder):
    data = set_beside(folder, edited("Nobody", SENTENCE + "Nobody"))
    assert passage(data, "orders")["first_line"] == int(line_of("Sailors")) + 1


def test_a_new_copy_does_not_hide_an_edit_of_the_original(folder):
    text = edited("fewer", "more", r"\appendix", LEMMA.replace(r"\label{rows}", "") + r"\appendix")
    data = set_beside(folder, text.replace(r"\label{rows}", ""))
    assert unusual(data) == {"rows": "changed"} and "more than" in wording(data, "rows")


def test_a_rewritten_statement_is_followed_by_its_label_and_without_one_is_lost(folder):
    rewritten = "\n\\begin{lemma}\\label{rows}Triangles grow quadratically.\\end{lemma}\n"
    data = set_beside(folder, edited(LEMMA, rewritten))
    assert unusual(data) == {"rows": "changed"} and "quadratically" in wording(data, "rows")
    data = set_beside(folder, edited(LEMMA, rewritten.replace("{rows}", "{other}")))
    assert unusual(data) == {"rows": "lost"}


def test_a_label_alone_is_an_anchor(folder):
    (folder / "anchors.toml").unlink()
    add_anchor(folder / "anchors.toml", Anchor("rows", label="rows"))
    data = set_beside(folder)
    assert "triangle" in wording(data, "rows")
    assert unusual(data) == dict.fromkeys(("orders", "layers", "crews"), "unanchored")


def test_another_paper_is_refused_and_so_are_two_versions(folder):
    with pytest.raises(InputError, match=r"must be a paper under audit \(piles\)"):
        set_beside(folder, "Let $n \\ge 1$ be a whole number. Then it has a successor.")
    set_beside(folder)
    with pytest.raises(InputError, match="are both piles"):
        beside(claims_in(folder), [folder / "new.tex", folder / "piles.tex"])


def test_coverage_lists_what_has_no_claim(folder):
    rows = set_beside(folder)["sources"][0]["coverage"]
    assert {row["name"]: row["claims"] or row["reason"] for row in rows} == {
        "Lemma 1": ["piles:rows"],
        "Theorem 2": ["piles:layers"],
        "Eq. (1)": ["piles:layers"],
        "Table 1, row 2, column 1": "A setting.",
        "Table 1, row 2, column 2": ["piles:crews"],
        "Table 1, row 2, column 3": ["piles:crews"],
        "Table 1, row 3, column 1": "A setting.",
        "Table 1, row 3, column 2": None,  # in the claim's passage, but it prints no such value
        "Table 1, row 3, column 3": None,
        "Eq. (2)": None,
    }


def test_an_equation_with_its_own_reason_is_not_covered_by_its_sentence(folder):
    text = edited(r"\nonumber", "")
    set_beside(folder, text)
    for line, fields in ("a &=", {"claim": "rows"}), ("&= d", {"reason": "A definition."}):
        add_anchor(
            folder / "anchors.toml", make_anchor(folder / "new.tex", line_of(line), **fields)
        )
    rows = set_beside(folder, text)["sources"][0]["coverage"][-2:]
    assert [row["claims"] or row["reason"] for row in rows] == [["piles:rows"], "A definition."]


def test_a_finding_goes_to_the_claim_whose_sentence_holds_it(folder):
    text = edited("lift.", r"lift, since $\frac{1}{2} + \frac{1}{3} = \frac{2}{5}$.")
    data = set_beside(folder, text, scan=True)  # on the line of "orders", but not in its sentence
    assert [f["claims"] for f in data["sources"][0]["findings"]] == [[], ["piles:layers"]]
    assert "(2n+1)" in data["claims"]["piles:layers"]["findings"][0]["source"]
