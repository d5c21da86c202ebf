"""The numbers that LaTeX gives to sections, statements, equations and tables."""

from collections import Counter
from dataclasses import dataclass, field
from string import ascii_lowercase, ascii_uppercase

STATEMENTS = (
    *("theorem", "lemma", "corollary", "proposition", "remark", "definition"),
    *("conjecture", "claim", "assumption", "example", "fact"),
)


@dataclass
class Numbering:
    """`theorems` gives each such environment its title and its counter. Classes define the usual
    ones out of sight, and most give each its own counter."""

    theorems: dict[str, tuple[str, str]] = field(
        default_factory=lambda: {kind: (kind.title(), kind) for kind in STATEMENTS}
    )
    within: dict[str, str] = field(
        default_factory=lambda: {"subsection": "section", "subsubsection": "subsection"}
    )
    counts: Counter[str] = field(default_factory=Counter)
    in_appendix: bool = False
    lettered: int | None = None  # the equations so far, inside `subequations`
    latest: str = ""  # what a label would now refer to

    def declare(
        self, name: str, title: str, shared: str = "", parent: str = "", numbered: bool = True
    ) -> None:
        """A kind of statement, which may share a counter or be numbered within one."""
        counter = self.theorems.get(shared, ("", shared))[1] or name
        self.theorems[name] = (title, counter if numbered else "")
        if parent:
            self.number_within(name, parent)

    def number_within(self, counter: str, parent: str) -> None:
        if counter not in self._lineage(parent):
            self.within[counter] = parent

    def _lineage(self, counter: str) -> list[str]:
        return (
            [*self._lineage(self.within[counter]), counter] if counter in self.within else [counter]
        )

    def step(self, counter: str) -> str:
        if counter == "equation" and self.lettered is not None:
            self.latest = self._written(counter) + ascii_lowercase[self.lettered % 26]
            self.lettered += 1
            return self.latest
        self.counts[counter] += 1
        for other in self.within:
            if counter in self._lineage(other)[:-1]:
                self.counts[other] = 0
        self.latest = self._written(counter)
        return self.latest

    def _written(self, counter: str) -> str:
        return ".".join(
            ascii_uppercase[(self.counts[part] - 1) % 26]
            if part == "section" and self.in_appendix
            else str(self.counts[part])
            for part in self._lineage(counter)
        )
