"""A small paper with a headline, a slip, a written proof and a theorem that Coq has checked."""

from contextlib import suppress

import sympy as sp
from matplotlib.figure import Figure

from checks.engine import Paper
from checks.engine.audit import Audit
from checks.engine.paper import claims_of
from checks.inputs.printed import Printed
from checks.report.document import document
from checks.report.review import read_review
from theory.derivation import Derivation
from theory.papers.dichotomy import formal_ties
from theory.symbols import L

PROOF = "theory/papers/dichotomy/ridge_span.md"
WORDS = {
    "summary": {"title": "The gap is real.", "claims": ["main.gap"]},
    "finding": [
        {
            "claims": ["main.base"],
            "title": "The base is {derived main.base}, not {printed main.base}",
            "true": "It doubles, and {measured main.base} is measured.",
            "why": "A step fails.",
            "survives": "The gap stands.",
            "survivors": ["main.gap"],
        }
    ],
    "stands": [{"title": "The share is {derived share}", "claims": ["share"]}],
    "names": {"main.base": "growth per layer", "share": "energy share"},
}


def derive():
    steps = Derivation("Why it doubles", proof=PROOF)
    steps.argued("n", sp.Symbol("err%") + 7777 * 2**L, "By the span of the fit")
    return steps


def curve():
    figure = Figure(figsize=(2, 1))
    figure.subplots().set(xlabel="depth", ylabel="samples")
    return figure


def toy(*, words=WORDS, crash=None, figure=curve, gap=lambda evidence: True):
    printed = {"slip": "2**(L-1)", "main.base": "4", "share": "12/pi**4"}
    paper = Paper("toy", "A toy", printed=printed, findings=words, verdicts={"main.gap": "holds"})

    def claim(id, *arguments, **options):
        return lambda gather: paper.claim(id, *arguments, **options)(
            (lambda evidence: 1 / 0) if id == crash else gather
        )

    @claim("slip", "Lemma 1", "The frequency is 2^(L-1).")
    def slip(evidence):
        evidence.derived(2**L, "By counting")
        evidence.correction("Print 2^L.", severity="slip", survives="All else.", printed="2**L")

    @claim("share", "Lemma 2", "The share is 12/pi^4.", figure=figure)
    def share(evidence):
        evidence.derived(12 / sp.pi**4, "By Parseval's identity")
        evidence.measured(0.12319, "An FFT", tolerance=1e-5, reason="aliasing")

    @claim("main.step", "Step 1", "A step.", depends_on=["share"])
    def step(evidence):
        evidence.test(False, "It fails at n = 3")
        evidence.correction("Drop it.", severity="proof", survives="Nothing.", checked=True)

    @claim("main.base", "Corollary 1", "It quadruples.", depends_on="main.step", derivation=derive)
    def base(evidence):
        evidence.derived(2, "From both bounds")
        evidence.measured(2 + evidence.rng.random() / 100, "A fit", tolerance=0.1, reason="noise")
        evidence.correction("Halve the 4.", severity="result", survives="The gap.", printed="2")
        evidence.defence("The 4 is for another ridge.", outcome="It is never named.")

    @claim("main.gap", "Corollary 2", "There is a gap.", depends_on=["main.base"])
    def has_gap(evidence):
        evidence.test(gap(evidence), "By inspection")
        evidence.formal_note(formal_ties.few_samples(), "The kernel's side")

    return paper


def audited(paper, *, only=None, printed=None, **options):
    revisions = [(id, Printed.read(text)) for id, text in (printed or {}).items()]
    audit = Audit(claims_of(paper), device="cpu", printed=revisions, **options)
    for claim in audit.claims:
        with suppress(ZeroDivisionError):
            if only is None or claim.id in only:
                audit.run(claim)
    return audit


def reviewed(paper, **options):
    return read_review(document(audited(paper, **options)))
