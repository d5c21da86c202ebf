"""Runs claims, and holds what became of them."""

import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from checks.engine.cross_check import cross_check
from checks.engine.evidence import Evidence
from checks.engine.findings import FAILING, STANDING, Correction, Findings, Verdict
from checks.engine.judging import Judgement, checked_correction, correction_from_derived, judge
from checks.engine.loading import describe_crash
from checks.engine.overrides import check_symbols, match_overrides
from checks.engine.paper import Claim, Paper, check_references, claims_of
from checks.errors import InputError, suggest
from checks.inputs.devices import choose_device
from checks.inputs.printed import Printed, Values, read_overrides
from numerics.devices import computing_on


@dataclass(frozen=True)
class Result:
    """`unrevised` is the verdict on what the paper prints, whatever `--printed` says."""

    claim: Claim
    findings: Findings
    printed: Values
    judgement: Judgement
    unrevised: Verdict
    correction: Correction | None
    seconds: float

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def severity(self) -> str | None:
        return self.correction.severity if self.correction else None


def _verdicts(names: str) -> set[str]:
    listed = {name.strip().lower() for name in names.split(",")} - {""}
    if name := min(listed - {*get_args(Verdict)}, default=None):
        raise InputError(
            f"--fail-on: {name!r} is not a verdict.{suggest(name, get_args(Verdict))} "
            f"The verdicts: {', '.join(get_args(Verdict))}"
        )
    return listed


@dataclass
class Audit:
    """One run, with the options of `ntk-audit check`. `claims` are all that it could run.

    `load` gives their papers again, in a worker that is not a copy of this process.
    """

    claims: Sequence[Claim]
    scale: str = "quick"
    device: str | None = None
    seed: int = 0
    printed: Sequence[tuple[str, Printed]] = ()
    fail_on: str = ""
    jobs: int | None = None
    load: Callable[[], list[Paper]] | None = None
    results: dict[Claim, Result] = field(default_factory=dict, init=False)
    errors: dict[Claim, str] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self._fatal = _verdicts(self.fail_on)
        self._overrides = match_overrides(self.printed, self.claims)
        self.device = choose_device(self.device)

    @classmethod
    def start(
        cls, load: Callable[[], list[Paper]], printed: Path | None = None, **options: Any
    ) -> "Audit":
        """Reads `printed` first, so that a bad file is refused before the claims load torch."""
        return cls.of(load, printed=read_overrides(printed) if printed else [], **options)

    @classmethod
    def of(cls, load: Callable[[], list[Paper]], **options: Any) -> "Audit":
        papers = load()
        for paper in papers:
            check_references(paper)
        claims = [claim for paper in papers for claim in claims_of(paper)]
        return cls(claims, load=load, **options)

    def run(self, claim: Claim) -> Result:
        """Gathers and judges. A crash is kept in `errors` and raised again."""
        started = time.perf_counter()
        seed = zlib.crc32(f"{self.seed} {claim.full_id}".encode())
        try:
            printed = claim.printed
            grounds = claim.derivation().grounds if claim.derivation else None
            evidence = Evidence(self.scale, str(self.device), seed, grounds)
            findings = evidence._findings
            with computing_on(evidence.device):
                claim.gather(evidence)
            cross_check(findings.quantities, printed)
            unrevised = judgement = judge(findings, printed)
            correction = checked_correction(findings, printed)
        except (Exception, SystemExit) as error:  # or `sys.exit(0)` would pass the whole run
            self.record(claim, error=describe_crash(error, claim.file))
            raise
        if claim in self._overrides:
            printed = self._overrides[claim]
            check_symbols(claim, findings, printed)
            judgement = judge(findings, printed)
        if judgement.verdict in STANDING:
            correction = None
        elif correction is None or unrevised.verdict in STANDING:
            correction = correction_from_derived(judgement)
        seconds = time.perf_counter() - started
        result = Result(claim, findings, printed, judgement, unrevised.verdict, correction, seconds)
        self.record(claim, result)
        return result

    def record(self, claim: Claim, result: Result | None = None, error: str | None = None) -> None:
        """Keeps the papers' order, in whatever order the claims finish."""
        results = self.results | ({claim: result} if result else {})
        errors = self.errors | ({claim: error} if error else {})
        self.results = {c: results[c] for c in self.claims if c in results}
        self.errors = {c: errors[c] for c in self.claims if c in errors}

    def printed_for(self, claim: Claim) -> Values:
        """The values in force, after `--printed`."""
        return self._overrides.get(claim, claim.printed)

    def complaint(self, result: Result) -> str | None:
        """Why this result fails the run, if it does."""
        if result.claim.recorded_verdict not in (None, result.unrevised):
            return (
                f"{result.unrevised}, but the recorded verdict is {result.claim.recorded_verdict}"
            )
        if result.verdict in self._fatal:
            return f"{result.verdict}, which --fail-on lists"
        return None

    @property
    def problems(self) -> dict[Claim, str]:
        """What fails the run."""
        complaints = {claim: self.complaint(result) for claim, result in self.results.items()}
        return self.errors | {claim: text for claim, text in complaints.items() if text}

    def failed_premises(self, claim: Claim) -> list[Result]:
        """The failed claims, among those run, on which this one rests at any remove.

        A claim that stands on its own evidence shields those that use it from its premises.
        """
        reached: set[Claim] = set()
        frontier = claim.premises
        while frontier:
            premise = frontier.pop()
            result = self.results.get(premise)
            if premise not in reached and not (result and result.verdict in STANDING):
                reached.add(premise)
                frontier += premise.premises
        return [r for c, r in self.results.items() if c in reached and r.verdict in FAILING]

    def cause(self, claim: Claim) -> Claim | None:
        """The failure that this one comes from: the first at the root of those it rests on."""
        if claim not in self.results or self.results[claim].verdict not in FAILING:
            return None
        earlier = [*claim.same_cause, *(result.claim for result in self.failed_premises(claim))]
        return next(filter(None, map(self.cause, earlier)), claim)

    def by_root_cause(self) -> dict[Claim, list[Result]]:
        """Each failure that comes from no other, with the failures that come from it."""
        causes = {claim: cause for claim in self.results if (cause := self.cause(claim))}
        return {
            root: [self.results[claim] for claim in causes if claim is not root is causes[claim]]
            for root in causes
            if causes[root] is root
        }
