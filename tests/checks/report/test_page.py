"""The page in a real browser, and the errata in real Markdown and LaTeX."""

import shutil
import subprocess

import pytest
import sympy as sp
from markdown_it import MarkdownIt

from checks.engine import Paper
from checks.report.page import write_report
from tests.checks.report.toy import PROOF, audited, curve, toy
from theory.derivation import Derivation

HOSTILE = r"<script>alert(1)</script> \input{x} *a*_b_ [c](d) $e$ 50% &amp; #1 ~^ --flag"
BROWSER_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
DEAD_LINKS = """[...document.querySelectorAll("a[href]")].map((a) => a.getAttribute("href"))
    .filter((href) => !document.getElementById(decodeURIComponent(href.slice(1))))"""
CUT_OFF = """[...document.querySelectorAll(".values td, dd, svg.figure")]
    .filter((e) => e.getBoundingClientRect().right > innerWidth).length"""


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {missing} on PATH")


def hostile_paper():
    def derive():
        steps = Derivation(HOSTILE)
        steps.defined(HOSTILE, sp.Symbol(r"\text{<script>alert(2)</script>}") / 3, HOSTILE)
        return steps

    paper = Paper('p"q', HOSTILE + " θ ≤ é 中", printed={"<script>": "3"})

    @paper.claim("<script>", HOSTILE, HOSTILE, derivation=derive, figure=curve)
    def wrong(evidence):
        evidence.derived(2, HOSTILE)
        evidence.correction(HOSTILE, severity="slip", survives=HOSTILE, printed="2")
        evidence.defence(HOSTILE, outcome=HOSTILE)

    return paper


def hostile_source():
    place = {"file": HOSTILE, "first_line": 1, "last_line": 2}
    formula = (
        r"\href{javascript:alert(3)}{x}\text{<img src=x onerror=alert(4)>}\style{color:red}{y}"
    )
    kinds = {"text": HOSTILE, "math": formula, "display": r"\frac{"}
    parts = [{"kind": kind, "text": text} for kind, text in kinds.items()]
    moved = {"source": "paper", "status": "moved", "note": HOSTILE, "name": "", "parts": parts}
    value = {"name": "value", "printed": "3", "status": "differs", "paper": "5", "note": ""}
    false = place | {"source": formula, "reason": HOSTILE, "witness": None, "repair": None}
    claim = {"status": "moved", "passages": [place | moved], "values": [value], "findings": [false]}
    source = {"path": "/home/referee/main.tex", "warnings": [HOSTILE], "scan": None}
    source |= {"findings": [false | {"claims": []}]}
    gap = place | {"name": "Theorem 9", "claims": [], "reason": None}
    claims = {'p"q:<script>': claim}
    return {"sources": [source | {"coverage": [gap]}], "claims": claims, "elsewhere": []}


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    out = tmp_path_factory.mktemp("hostile")
    write_report(audited(hostile_paper()), out, beside=hostile_source())
    return out


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    write_report(audited(toy()), out := tmp_path_factory.mktemp("toy"))
    return out


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS)


@pytest.fixture
def visit(browser):
    """Opens a report, which must ask for nothing else and raise no error."""
    page, faults = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda fault: faults.append(str(fault)))

    def check(request):
        if not request.url.startswith("data:") and not request.is_navigation_request():
            faults.append(request.url)

    def go(folder, width=1280, height=500):
        page.set_viewport_size({"width": width, "height": height})
        page.goto((folder / "index.html").as_uri())
        return page

    page.on("request", check)
    yield go
    page.close()
    assert faults == []


def test_the_first_screen_says_what_fails_what_is_true_and_how_sure(visit, report):
    page = visit(report)
    headline = page.locator(".headline")
    box = headline.bounding_box()
    assert box["y"] + box["height"] < 500
    for words in "The base is 2, not 4", "It doubles", "The gap stands", "in part checked by Coq":
        assert words in headline.inner_text()
    assert page.inner_text(".lede") == "The gap is real. 1 finding breaks a stated result."


def test_links_lead_to_proofs_and_both_ways_between_claims(visit, report):
    page = visit(report)
    assert page.evaluate(DEAD_LINKS) == []
    page.click(".headline a")
    page.locator("[id='toy:main.base'] dt:text('Depends on') + dd a").click()
    page.locator("[id='toy:main.step'] dt:text('Used by') + dd a").click()
    page.locator("[id='toy:main.base']").get_by_text("Why it doubles").click()
    steps = page.locator("#derivation-1")
    assert "7777" in steps.locator(".formula").text_content()
    steps.locator(f"a[href='#{PROOF}']").click()
    assert page.locator(f"[id='{PROOF}'] .typed").first.is_visible()


def test_back_restores_the_place_and_the_filter(visit, report):
    page = visit(report)

    def state():
        return page.input_value("[name=verdict]"), page.locator(".claim:visible").count()

    page.select_option("[name=verdict]", "holds")
    page.click("[id='toy:main.gap'] > summary")
    link = page.locator("[id='toy:main.gap'] dt:text('Depends on') + dd a")
    link.scroll_into_view_if_needed()
    height = link.bounding_box()["y"]
    link.click()  # to a claim that the filter hides
    assert state() == ("", 5)
    page.go_back()
    assert state() == ("holds", 2) and abs(link.bounding_box()["y"] - height) < 2
    page.go_forward()
    assert state() == ("", 5)
    page.select_option("[name=verdict]", "holds")
    page.goto("about:blank")
    page.go_back()
    assert state() == ("holds", 2) and page.inner_text("#count") == "2 of 5"


def test_the_keyboard_reaches_a_claim_and_focus_is_never_covered(visit, report):
    page = visit(report)
    page.focus(".headline a")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.parentElement.id") == "toy:main.base"
    page.keyboard.press("Enter")
    assert not page.locator("[id='toy:main.base'] .body").is_visible()
    for _ in range(12):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate("""() => {
            const box = document.activeElement.getClientRects()[0];
            const seen = document.elementFromPoint(box.x + 3, Math.max(box.bottom - 3, 0));
            return document.activeElement.contains(seen) }""")


def test_a_phone_shows_every_column_and_a_screen_reader_every_verdict(visit, report):
    page = visit(report, width=320)
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    assert (page.evaluate("document.documentElement.scrollWidth"), page.evaluate(CUT_OFF)) == (
        320,
        0,
    )
    assert page.get_by_role("img", name="Figure for share: samples against depth").is_visible()
    assert page.locator(".graph a").first.text_content().split() == ["main.step", "refuted"]


@needs("pdftotext", "pdfimages")
def test_it_prints_whole_although_it_is_folded_and_filtered(visit, report, tmp_path):
    page = visit(report)
    page.select_option("[name=verdict]", "holds")
    page.pdf(path=tmp_path / "page.pdf")
    text = " ".join(
        subprocess.check_output(["pdftotext", tmp_path / "page.pdf", "-"], text=True).split()
    )
    for words in "From both bounds", "0.12319", "By the span of the fit", "forall", "All else.":
        assert words in text
    assert " image " in subprocess.check_output(
        ["pdfimages", "-list", tmp_path / "page.pdf"], text=True
    )
    assert page.locator("details[open]").count() == 0


def test_a_partial_revised_and_failed_page_says_so(visit, tmp_path):
    only, printed = ["main.gap", "slip", "share"], {"slip": "2**L"}
    write_report(audited(toy(crash="share"), only=only, printed=printed), tmp_path, ["--seed=3"])
    page = visit(tmp_path)
    notices = page.locator("main > .problem > b").all_inner_texts()
    assert notices == ["This run fails.", "Partial.", "Revised."]
    assert page.evaluate(DEAD_LINKS) == []
    text = page.text_content("main")
    assert "main.base (not judged)" in text and "ntk-audit explain slip --seed=3" in text
    assert "No claim rests on" not in text and "The paper prints" in text


@pytest.mark.parametrize(
    ("figure", "remark"),
    [(lambda: None, None), (lambda: 1 / 0, "ZeroDivisionError"), (list, "not list")],
)
def test_a_figure_that_fails_costs_no_report(tmp_path, figure, remark):
    write_report(audited(toy(figure=figure), only=["share"]), tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert remark in page if remark else "could not be drawn" not in page


def test_text_stays_text_on_the_page(visit, hostile):
    page = visit(hostile, width=360)
    page.click(".finding a")
    assert page.inner_text(".statement").split() == HOSTILE.split()
    assert page.inner_text("blockquote").startswith(HOSTILE)
    assert "<script>alert(2)" in page.locator("#derivation-1 mfrac").text_content()
    assert page.locator("script, img, [onerror], math [href], math [style]").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_page_reports_what_its_source_shows(visit, hostile):
    page = visit(hostile)
    flags = page.locator(".claim > summary .flag").all_inner_texts()
    assert flags == ["passage moved", "printed value differs", "false formula in its passage"]
    text = page.inner_text("main")
    assert "1 neither: Theorem 9" in text and text.startswith("The source differs. For 1 claim")
    assert "main.tex" in text and "/home/referee" not in page.content()


def test_text_stays_text_in_markdown(hostile):
    parser = MarkdownIt().enable(["strikethrough", "table"])
    tokens = parser.parse((hostile / "errata.md").read_text(encoding="utf-8"))
    inline = [child for token in tokens for child in token.children or []]
    assert {child.type for child in inline} == {"text", "strong_open", "strong_close"}
    assert f" {HOSTILE}" in [child.content for child in inline]


@needs("pdflatex", "pdftotext")
def test_the_latex_compiles_and_text_stays_text(hostile):
    subprocess.run(["pdflatex", "-halt-on-error", "errata.tex"], cwd=hostile, check=True, input=b"")
    text = subprocess.check_output(["pdftotext", "errata.pdf", "-"], cwd=hostile, text=True)
    assert r"<script>alert(1)</script> \input{x}" in text
    assert "(U+4E2D)" in text
