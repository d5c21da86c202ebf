"""An equation with indefinite integrals says that its sides have the same derivative."""

from checks.formulas.tree import NOTHING, ONE, ZERO, Node, Unreadable, letters, node


def _is_indefinite(tree: Node) -> bool:
    return tree.kind == "integral" and tree.args[1] == NOTHING


def _is_free(letter: str, tree: Node) -> bool:
    if _is_indefinite(tree) or tree.kind == "opaque":
        return False
    if tree.kind in ("integral", "sum") and tree.args[0].text == letter:
        return False
    return tree.text == letter or any(_is_free(letter, part) for part in tree.args)


def _derivative(tree: Node, variable: Node) -> Node:
    if _is_indefinite(tree):
        return tree.args[3]
    if variable.text not in letters(tree):
        return ZERO
    if not any(map(_is_indefinite, tree.walk())):
        return node("derivative", variable, ONE, tree)
    moving = [part for part in tree.args if variable.text in letters(part)]
    if tree.kind in ("add", "neg", "group") or (tree.kind == "mul" and len(moving) == 1):
        parts = (
            _derivative(x, variable) if x in moving or tree.kind != "mul" else x for x in tree.args
        )
        return node(tree.kind, *parts)
    raise Unreadable("an integral has no range")


def differentiated(sides: list[Node]) -> list[Node] | None:
    """Both sides, if their integrals have no range and their variable is also outside them."""
    variables = {part.args[0] for side in sides for part in side.walk() if _is_indefinite(part)}
    if len(variables) != 1 or not any(_is_free(min(variables).text, side) for side in sides):
        return None
    return [_derivative(side, min(variables)) for side in sides]
