from dataclasses import fields
from itertools import combinations, pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from checks.report.entries import Entry
from checks.report.graph import BOX_HEIGHT, lay_out


def entry(id, verdict, **given):
    blank = dict.fromkeys((field.name for field in fields(Entry)), ())
    known = {
        "id": id,
        "verdict": verdict,
    }
    return Entry(**blank | known | given)


def test_there_is_no_graph_where_nothing_rests_on_a_failure():
    claims = [entry("a", "holds"), entry("b", "refuted", depends_on=["a"])]
    assert lay_out(claims) is None


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.sets(st.sampled_from(list(combinations("abcdefg", 2))), min_size=1))
def test_no_line_runs_behind_a_box_and_no_boxes_overlap(edges):
    claims = [
        entry(id, "refuted", depends_on=sorted(start for start, end in edges if end == id))
        for id in "abcdefg"
    ]
    layout = lay_out(claims)
    assert set(layout.routes) == edges
    for (x0, y0), (x1, y1) in combinations(layout.boxes.values(), 2):
        assert abs(x0 - x1) >= layout.box_width or abs(y0 - y1) >= BOX_HEIGHT
    for route in layout.routes.values():
        for (x0, y0), (x1, y1) in pairwise(route):
            for x, y in layout.boxes.values():
                beside = x1 <= x or x0 >= x + layout.box_width
                assert beside or max(y0, y1) < y or min(y0, y1) > y + BOX_HEIGHT
