"""Lays out the part of the dependency graph that lies downstream of a failed claim."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import networkx as nx

from checks.engine.findings import FAILING, STANDING
from checks.report.entries import Entry

BOX_HEIGHT, ROW, GAP, CHARACTER = 36, 44, 40, 7.4  # pixels; the labels are monospaced

Point = tuple[float, float]


@dataclass(frozen=True)
class Layout:
    """`boxes` maps a claim to its top left corner; `routes` run from a premise to its user."""

    boxes: dict[str, Point]
    routes: dict[tuple[str, str], list[Point]]
    box_width: float
    width: float
    height: float


def curve_through(route: list[Point]) -> str:
    """An SVG path. Each piece stays inside the rectangle that its two ends span."""
    return " ".join(
        f"M{x0:g} {y0:g} C{(x0 + x1) / 2:g} {y0:g} {(x0 + x1) / 2:g} {y1:g} {x1:g} {y1:g}"
        for (x0, y0), (x1, y1) in pairwise(route)
    )


def _downstream(claims: list[Entry]) -> nx.DiGraph:
    tainted = {
        claim.id
        for claim in claims
        if claim.verdict in FAILING or (claim.rests_on_failed and claim.verdict not in STANDING)
    }
    return nx.DiGraph(
        (parent, claim.id) for claim in claims for parent in claim.depends_on if parent in tainted
    )


def _corners(graph: nx.DiGraph, box_width: float) -> dict:
    """Each node is level with its predecessors where there is room, so that few edges cross."""
    corners: dict = {}
    order, top = {node: index for index, node in enumerate(graph)}, 2.0
    for component in nx.weakly_connected_components(graph):
        for column, nodes in enumerate(nx.topological_generations(graph.subgraph(component))):
            wanted = {n: fmean([corners[p][1] for p in graph.pred[n]] or [top]) for n in nodes}
            free = top
            for node in sorted(nodes, key=lambda node: (wanted[node], order[node])):
                corners[node] = 2 + column * (box_width + GAP), max(free, wanted[node])
                free = corners[node][1] + ROW
        top = max(y for _, y in corners.values()) + 1.5 * ROW
    return corners


def lay_out(claims: list[Entry]) -> Layout | None:
    """Premises on the left. None where nothing rests on a failure."""
    graph = _downstream(claims)
    if not graph:
        return None
    box_width = CHARACTER * max(len("unsupported"), *map(len, graph)) + 16
    column = {id: i for i, ids in enumerate(nx.topological_generations(graph)) for id in ids}
    # An edge takes an empty slot in each column that it skips, so it never runs behind a box.
    stops = {
        (start, end): [
            start,
            *((start, end, i) for i in range(column[start] + 1, column[end])),
            end,
        ]
        for start, end in graph.edges
    }
    slots = nx.DiGraph()
    for path in stops.values():
        nx.add_path(slots, path)
    corners = _corners(slots, box_width)
    routes = {}
    for edge, path in stops.items():
        passed = [corners[slot] for slot in path]
        sides = [(x + dx, y + BOX_HEIGHT / 2) for x, y in passed for dx in (0, box_width)]
        routes[edge] = sides[1:-1]
    right, bottom = map(max, zip(*corners.values(), strict=True))
    boxes = {id: corners[id] for id in graph}
    return Layout(boxes, routes, box_width, right + box_width + 2, bottom + ROW)
