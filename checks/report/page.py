"""The audit as one HTML file that needs no network."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from checks.engine.audit import Audit
from checks.engine.paper import Claim
from checks.report import certainty, errata, graph
from checks.report.commands import rerun_commands
from checks.report.document import Beside, document
from checks.report.figures import Image, draw
from checks.report.folder import report_folder
from checks.report.markup import templates, written_proofs
from checks.report.review import Review, counted, read_review
from theory.formal.record import SOURCES
from theory.proof.rendering import latex_of, lead_in


@dataclass(frozen=True)
class _Attached:
    """What the page shows of a claim beyond its JSON."""

    commands: list[str]
    derivation: int | None
    figure: Image | None


def _figures(audit: Audit) -> dict[Claim, Image]:
    """Each is drawn once. One that crashes fails the run, but does not cost the report."""
    files = {claim.figure: claim.file for claim in audit.results if claim.figure}
    drawn = {make: draw(make, file) for make, file in files.items()}
    images = {}
    for claim in list(audit.results):
        image = drawn[claim.figure] if claim.figure else None
        if isinstance(image, str):
            audit.record(claim, error=f"its figure could not be drawn: {image}")
        elif image:
            images[claim] = image
    return images


def _page(audit: Audit, review: Review, images: dict[Claim, Image], options: Sequence[str]) -> str:
    derivations = {d: d() for d in dict.fromkeys(c.derivation for c in audit.results) if d}
    attached = {
        claim.full_id: _Attached(
            rerun_commands(result, options),
            list(derivations).index(claim.derivation) + 1 if claim.derivation else None,
            images.get(claim),
        )
        for claim, result in audit.results.items()
    }
    claims = [claim for paper in review.papers for claim in paper.claims]
    assumed = [name for claim in claims for name in claim.proofs]
    assumed += [name for each in derivations.values() for name in each.grounds.assumes]
    formal = [claim for claim in claims if claim.theorems]
    environment = templates()
    environment.globals |= {
        "review": review,
        "claims": claims,
        "attached": attached,
        "derivations": list(derivations.values()),
        "images": list(dict.fromkeys(images.values())),
        "proofs": written_proofs(assumed),
        "formal": formal,
        "statements": (SOURCES / "Statements.v").read_text(encoding="utf-8") if formal else "",
    }
    environment.globals |= {"certainty": certainty, "graph": graph, "counted": counted}
    environment.globals |= {"latex_of": latex_of, "lead_in": lead_in}
    return environment.get_template("report.html").render()


def write_report(
    audit: Audit, out: Path, options: Sequence[str] = (), beside: Beside = None
) -> list[Path]:
    """The page and both errata. `options` are the arguments that repeat this run."""
    images = _figures(audit)
    review = read_review(document(audit, beside))
    files = {
        "index.html": _page(audit, review, images, options),
        "errata.md": errata.as_markdown(review),
        "errata.tex": errata.as_latex(review),
    }
    encoded = {name: text.encode(errors="backslashreplace") for name, text in files.items()}
    return report_folder(out).write(encoded)
