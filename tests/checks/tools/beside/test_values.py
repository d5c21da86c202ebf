"""Printed values against the paper's own formulas."""

from dataclasses import replace

import pytest

from checks.inputs.anchors import add_anchor
from checks.inputs.printed import Printed, read_values
from checks.tools.beside import beside, make_anchor
from tests.checks.tools.beside.sums import claims_in, edited, set_beside


def unconfirmed(data):
    return {
        f"{id.removeprefix('piles:')} {value['name']}": (value["status"], value["paper"])
        for id, claim in data["claims"].items()
        for value in claim["values"]
        if value["status"] != "confirmed"
    }


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("2^{n-1}", "2^n", {"orders value": ("differs", "2^n")}),
        ("2^{n-1}", "2^{n-1}+1", {"orders value": ("differs", "2^{n-1}+1")}),
        ("2^{n-1}", r"3\cdot2^{n-1}", {"orders value": ("differs", r"3\cdot2^{n-1}")}),
        ("2^{n-1}", "2^n/2", {}),
        ("A pile of", "In calm weather a small pile of", {}),
        ("1.50", "1.5", {"crews day": ("differs", "1.5")}),
        (
            "1.50 & 2.25",
            "2.25 & 1.50",
            {"crews day": ("differs", "2.25"), "crews night": ("differs", "1.50")},
        ),
        ("$S = 2^{n-1}$", "many", {"orders value": ("not found", None)}),
        ("(2n+1)}{3}", "(2n+1)}{6}", {"layers sum": ("not found", None)}),
        (r"W \le C", r"W \ge C", {"layers work": ("differs", "C n^4")}),
    ],
)
def test_a_revised_paper(folder, old, new, expected):
    assert unconfirmed(set_beside(folder, edited(old, new))) == expected


def test_a_value_that_the_paper_only_implies_is_not_confirmed(folder):
    with (folder / "anchors.toml").open("a") as file:
        file.write(
            '[[passage]]\nclaim = "layers"\nlabel = "layers"\nvalues.work.absent = "Implied."'
        )
    work = set_beside(folder)["claims"]["piles:layers"]["values"][1]
    assert (work["status"], work["note"]) == ("not found", "Implied.")


def test_the_values_in_force_are_the_ones_checked(folder):
    def printed(claim):
        return read_values("2**n") if claim.id == "orders" else claim.printed

    data = set_beside(folder, printed=printed)
    assert unconfirmed(data) == {"orders value": ("differs", "2^{n-1}")}


@pytest.mark.parametrize(
    ("written", "form", "let", "right", "wrong"),
    [
        (r"$3.4\times10^{-5}$", "", {}, "3.4e-5", "3.4e-6"),
        (r"$1\%$", "", {}, "<= 1/100", "<= 1/10"),
        ("k^(−d−1)", "k**value", {}, "-d - 1", "-d"),
        (r"$\Gamma(1-d)$", "", {}, "-d*gamma(-d)", "d*gamma(-d)"),
        ("four", "", {}, "4", "5"),
        ("$k^{-d-2}$", "k**value", {}, "-> -d - 2", "-> -d"),
        (r"$\lceil\log_2 k\rceil$", "", {}, "ceil(log2(k))", "log2(k)"),
        (r"$c_1 (k^\star)^2\|f\|^2$", "c_1*value", {"F": "term1**2"}, "k_star**2*F", "k_star*F"),
        (r"$u(1-u)^2$", "", {}, "u - 2*u**2 + u**3", "u**2*(1 - u)**2"),
        (r"$\Gamma(d/2)/\sqrt\pi$", "", {}, "gamma(d/2)/sqrt(pi)", "gamma(d)/sqrt(pi)"),
        (r"$\binom{k+d}{d}$", "", {}, "binomial(k + d, k)", "binomial(k + d, d - 1)"),
        ("$x^{x^{x^{x^x}}}$", "", {}, "x**x**x**x**x", "x**x"),
    ],
)
def test_notation(folder, written, form, let, right, wrong):
    paper, anchors = folder / "note.md", folder / "anchors.toml"
    paper.write_text(f"The answer is {written} in the end.")
    anchor = make_anchor(paper, "1", values={"value": written}, claim="rows")
    anchor.values["value"] = replace(anchor.values["value"], form=form, let=let)
    anchors.unlink()
    add_anchor(anchors, anchor)
    for text, status in (right, "confirmed"), (wrong, "differs"):
        values = {"value": Printed.read(text)}
        data = beside(claims_in(folder)[:1], [paper], lambda _, values=values: values, scan=False)
        assert data["claims"]["piles:rows"]["values"][0]["status"] == status


@pytest.mark.parametrize(
    ("old", "new"), [(r"W \le n^4", r"W \ge n^4"), ("W = O(n^4)", r"W = \Omega(n^4)")]
)
def test_a_bound_that_was_turned_round_at_its_recorded_place_differs(folder, old, new):
    paper, anchors = folder / "note.md", folder / "anchors.toml"
    text = "We count the work of building a pile by hand. It comes to ${}$ for every tall pile."
    paper.write_text(text.format(old))
    anchors.unlink()
    add_anchor(anchors, make_anchor(paper, "1", values={"work": "n^4"}, claim="layers"))
    paper.write_text(text.format(new))
    found = unconfirmed(beside(claims_in(folder), [paper], scan=False))
    assert found["layers work"] == ("differs", "n^4")
