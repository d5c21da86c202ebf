"""Readings of what has no scalar formula as it stands: a mean, a norm, a transpose."""

from contextlib import suppress
from functools import cached_property

from checks.formulas.latex import read_latex, read_side
from checks.formulas.tokens import closing, split
from checks.formulas.tree import ONE, PI, TWO, Node, Unreadable, letters, name, node
from checks.source.chains import Clause
from checks.source.laws import Mean, mean_of
from checks.source.meaning import DOUBTFUL, SURE, Choices, Operators, Scope, symbols
from checks.source.pairs import Pair, degree, pair_of
from checks.source.paper import Paper

# A true identity of vectors or matrices is true of numbers, where norms are absolute values.
IN_ONE_DIMENSION = "in one dimension"
_TRANSPOSES = (r"\top", "T", r"\mathbf{T}")
_PLAIN_NORMS = [[], ["1"], ["F"], [r"\mathrm{F}"], [r"\infty"], [r"\mathrm{op}"]]
_POLAR = (
    read_latex(r"\sqrt{a} \cdot r \cdot \cos(t)"),
    read_latex(r"r \cdot (b \cdot \cos(t) + \sqrt{a \cdot c - b^2} \cdot \sin(t)) / \sqrt{a}"),
)
_OVER_THE_CIRCLE = read_latex(r"\frac{2^{p/2} \cdot (p/2)!}{2\pi} \int_0^{2\pi} F dt")
_OVER_THE_PLANE = read_latex(
    r"\frac{1}{2\pi} \int_0^\infty r \cdot \exp(-r^2/2) \cdot (\int_0^{2\pi} F dt) dr"
)


def _transposes(texts: list[str]) -> list[slice]:
    found = []
    for place in (place for place, text in enumerate(texts) if text == "^"):
        after = texts[place + 1 : place + 4]
        if after[:1] and after[0] in _TRANSPOSES:
            found.append(slice(place, place + 2))
        elif after[::2] == ["{", "}"] and after[1] in _TRANSPOSES:
            found.append(slice(place, place + 4))
    return found


def _scalar(texts: list[str]) -> list[str] | None:
    if texts[0] == r"\|":
        end = len(texts) - texts[::-1].index(r"\|") - 1
        is_plain = texts[end + 3 : -1] in _PLAIN_NORMS
        return [r"\lvert", *texts[1:end], r"\rvert"] if is_plain else None
    if texts[0] == r"\langle" and closing(texts, 0) == len(texts) - 1:
        pair = split(texts[1:-1], ",")
        return ["(", *pair[0], ")", "(", *pair[1], ")"] if len(pair) == 2 else None
    if not (marks := _transposes(texts)) or texts[0].startswith(r"\mathbb"):
        return None
    before, after = texts[: marks[0].start], texts[marks[0].stop :]
    return [*before, *[r"\cdot"] * (after[:1] not in ([], ["_"], [")"])), *after]


class Opaque(Operators):
    def __init__(self, paper: Paper, clause: Clause, choices: Choices) -> None:
        super().__init__(clause, choices)
        self.paper = paper

    @cached_property
    def _has_horizon(self) -> bool:
        """Whether T is a number here, so that a raised T may be a power."""
        sides = [side.texts for side in self.clause.sides]
        return any(texts.count("T") > len(_transposes(texts)) for texts in sides)

    def _opaque(self, tree: Node, scope: Scope) -> Node:
        texts = [part.text for part in tree.args]
        with suppress(Unreadable):
            if texts and all(texts) and (value := self._reread(texts, scope)):
                return value
        return self._unknown(tree, scope)

    def _reread(self, texts: list[str], scope: Scope) -> Node | None:
        marks = [mark for mark in _transposes(texts) if "T" in texts[mark]]
        is_power = marks and self._has_horizon and not texts[0].startswith((r"\math", r"\|"))
        if is_power and not self.choose("T is a power", SURE, SURE):
            texts[marks[0]] = ["^", "{", "+", "T", "}"]
            return self.resolve(read_side(texts), scope)
        if scalar := _scalar(texts):
            is_wanted = self.choose(IN_ONE_DIMENSION, SURE, DOUBTFUL)
            return self.resolve(read_side(scalar), scope) if is_wanted else None
        try:
            mean = mean_of(texts, self.paper.laws, self.at)
        except Unreadable:
            return self._over_a_pair(pair_of(texts, self.paper, self.at, self.clause), scope)
        self.distrust(SURE if mean.is_near else DOUBTFUL)
        value = self._mean(mean, mean.operand, scope)
        if mean.is_variance:
            square = self._mean(mean, node("pow", mean.operand, TWO), scope)
            value = node("add", square, node("neg", node("pow", value, TWO)))
        # A letter that is nowhere else in the formula may be another random variable.
        written = [text for side in self.clause.sides for text in side.texts]
        hidden = {x for x in letters(mean.operand) if written.count(x) <= texts.count(x)}
        self.notes.dependent |= {x for x in symbols(value) if self.notes.letters[x] & hidden}
        return value

    def _over_a_pair(self, pair: Pair, scope: Scope) -> Node:
        """In polar coordinates, where the radius of a homogeneous operand integrates out."""
        self.distrust(DOUBTFUL)
        given = (self.resolve(x, scope) for x in pair.covariance)
        radius = self.fresh("r")
        parts = dict(zip(map(name, "abcrt"), (*given, radius, self.fresh("t")), strict=True))
        values = (self._filled(form, parts) for form in _POLAR)
        operand = self.resolve(
            pair.operand, {**scope, **dict(zip(pair.variables, values, strict=True))}
        )
        parts[name("F")] = operand
        if (power := degree(operand, radius)) is None:
            return self._filled(_OVER_THE_PLANE, parts)
        parts |= {name("F"): self._filled(operand, {radius: ONE}), name("p"): power}
        return self._filled(_OVER_THE_CIRCLE, parts)

    def _mean(self, mean: Mean, operand: Node, scope: Scope) -> Node:
        forms = mean.law.forms
        trust = [SURE, *[DOUBTFUL if mean.law.family == "exp" else "excuse"] * (len(forms) - 1)]
        value, total = forms[self.choose(("law", mean.law.family), *trust)]
        given = (self.resolve(x, scope) for x in mean.law.parameters)
        parts = {**dict(zip(map(name, "ab"), given, strict=False)), name("z"): self.fresh("z")}
        inner = {**scope, mean.variable: self._filled(value, parts)}
        return self._filled(total, parts | {name("F"): self.resolve(operand, inner)})

    def _filled(self, form: Node, parts: dict[Node, Node]) -> Node:
        """A form of ours, whose letters do not mean what the paper's do."""
        if form in parts:
            return parts[form]
        if form.kind == "group":
            return self._filled(form.args[0], parts)
        if form.kind == "name" and form.args[1].args:
            base, (power,) = name(form.text), form.args[1].args
            return node("pow", self._filled(base, parts), self._filled(power, parts))
        if form.kind == "name":
            return PI
        filled = form._replace(args=tuple(self._filled(part, parts) for part in form.args))
        self.counts(*filled.args[1:3] if form.kind == "sum" else ())
        return filled
