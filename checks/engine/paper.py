"""A paper, and how its claims are declared."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from checks.engine.evidence import Evidence
from checks.engine.findings import Verdict
from checks.engine.wording import Wording, read_wording
from checks.errors import InputError, suggest
from checks.inputs.printed import Values, read_table, read_values

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from theory.derivation import Derivation

Gather = TypeVar("Gather", bound=Callable[[Evidence], None])
Table = Mapping[str, Any] | Path | str


@dataclass(frozen=True, eq=False)
class Claim:
    paper: "Paper"
    id: str
    location: str
    statement: str
    gather: Callable[[Evidence], None]
    depends_on: tuple[str, ...]
    derivation: Callable[[], "Derivation"] | None
    figure: Callable[[], "Figure | None"] | None
    same_cause_as: tuple[str, ...] = ()

    @property
    def full_id(self) -> str:
        return f"{self.paper.name}:{self.id}"

    @property
    def file(self) -> str:
        """Where its evidence is gathered, if that is known."""
        function = getattr(self.gather, "func", self.gather)  # a partial's
        return function.__code__.co_filename if hasattr(function, "__code__") else ""

    @property
    def premises(self) -> list["Claim"]:
        return [self.paper._claims[id] for id in self.depends_on]

    @property
    def same_cause(self) -> list["Claim"]:
        return [self.paper._claims[id] for id in self.same_cause_as]

    @property
    def printed(self) -> Values:
        try:
            return read_values(self.paper._printed.get(self.id, {}))
        except InputError as error:
            raise InputError(f"the printed value of {self.id}: {error}") from None

    @property
    def recorded_verdict(self) -> Verdict | None:
        return self.paper._verdicts.get(self.id)


def _table(source: Table | None) -> dict[str, Any]:
    return read_table(Path(source)) if isinstance(source, Path | str) else dict(source or {})


class Paper:
    """The claims of one paper.

    `printed` holds what it prints, by claim id, as a mapping or a TOML file. `verdicts`, in the
    same forms, records the verdicts last reached: a run that reaches another fails. `order`
    lists the starts of ids in the paper's order, and `key_claims` those in the table of
    constants. `findings`, a mapping or a TOML file, words the findings and names the
    values; without it they are generated from the claims.

    >>> paper = Paper("note", printed={"lemma1.sum": "L*(L + 1)/2"})
    >>> @paper.claim("lemma1.sum", "Lemma 1", "1 + ... + L = L (L + 1)/2.")
    ... def total(evidence): ...
    >>> print(claims_of(paper)[0].printed["value"])
    L*(L + 1)/2
    """

    def __init__(
        self,
        name: str,
        title: str = "",
        *,
        printed: Table | None = None,
        verdicts: Table | None = None,
        order: Sequence[str] = (),
        key_claims: Sequence[str] = (),
        findings: Table | None = None,
    ) -> None:
        self.name, self.title = name, title or name
        self._printed, self._verdicts = _table(printed), _table(verdicts)
        self._order, self._key_claims = list(order), list(key_claims)
        self._wording = read_wording(_table(findings))
        self._claims: dict[str, Claim] = {}

    def claim(
        self,
        id: str,
        location: str,
        statement: str,
        *,
        depends_on: Iterable[str] = (),
        same_cause_as: str | None = None,
        derivation: Callable[[], "Derivation"] | None = None,
        figure: Callable[[], "Figure | None"] | None = None,
    ) -> Callable[[Gather], Gather]:
        """Declares the decorated function as the one that gathers this claim's evidence.

        `depends_on` lists the claims of this paper that its proof uses. `same_cause_as` names one
        that it does not use, whose failure is the same finding as its own.
        """
        if not all(isinstance(text, str) for text in (id, location, statement)):
            raise InputError(f"a claim's id, location and statement must be text, unlike {id!r}'s")
        parents = (depends_on,) if isinstance(depends_on, str) else tuple(depends_on)
        twins = (same_cause_as,) if same_cause_as else ()

        def declare(gather: Gather) -> Gather:
            if id in self._claims:
                raise InputError(f"{self.name} declares the claim {id!r} twice")
            self._claims[id] = Claim(
                self, id, location, statement, gather, parents, derivation, figure, twins
            )
            return gather

        return declare


def claims_of(paper: Paper) -> list[Claim]:
    """In the paper's order."""

    def place(claim: Claim) -> int:
        starts = [s for s in paper._order if claim.id == s or claim.id.startswith(f"{s}.")]
        return paper._order.index(max(starts, key=len)) if starts else len(paper._order)

    return sorted(paper._claims.values(), key=place)


def wording_of(paper: Paper) -> Wording:
    return paper._wording


def is_key(claim: Claim) -> bool:
    return claim.id in claim.paper._key_claims or not claim.paper._key_claims


def check_references(paper: Paper) -> None:
    """Raises if the paper names a claim that it never declares, or an unknown verdict."""
    named = [*paper._printed, *paper._verdicts, *paper._key_claims, *paper._wording.mentioned]
    links = {claim.id: claim.depends_on + claim.same_cause_as for claim in claims_of(paper)}
    for id in named + [parent for parents in links.values() for parent in parents]:
        if id not in paper._claims:
            hint = suggest(id, paper._claims) or " In TOML, put an id in quotes."
            raise InputError(f"{paper.name} names {id!r}, but declares no such claim.{hint}")
    for id, name in paper._wording.featured:
        if name and name not in paper._claims[id].printed:
            raise InputError(f"{paper.name} features {name!r} of {id}, which prints no such value")
    try:
        TopologicalSorter(links).prepare()
    except CycleError as error:
        raise InputError(f"claims depend on each other: {' -> '.join(error.args[1])}") from None
    for id, verdict in paper._verdicts.items():
        if verdict not in get_args(Verdict):
            raise InputError(f"{verdict!r}, recorded for {id}, is not a verdict")
