"""What `--source` found, as lines for the terminal."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from checks.inputs.printed import SINGLE

_MOST = 10  # lines of one kind; the page and the JSON have all
_LONGEST = 60  # characters of a formula


def lines(data: Mapping[str, Any]) -> Iterator[str]:
    for line in _lines(data):  # a paper must not steer the terminal
        yield "".join(character for character in line if character.isprintable())


def _lines(data: Mapping[str, Any]) -> Iterator[str]:
    claims = {id.partition(":")[2]: claim for id, claim in data["claims"].items()}
    if len(claims) < len(data["claims"]):  # two papers share an id
        claims = data["claims"]
    rest = f" Other claims, whose source was not given: {len(data['elsewhere'])}."
    counts = _counted(claim["status"] for claim in claims.values())
    yield f"Passages: {counts}." + rest * bool(data["elsewhere"])
    yield from _some(_passages(claims))
    values = [(id, value) for id, claim in claims.items() for value in claim["values"]]
    yield f"Printed values: {_counted(value['status'] for _, value in values)}."
    yield from _some(
        f"{id}{'' if v['name'] == SINGLE else '.' + v['name']} = {_cut(v['printed'])}: "
        + f"{v['status']}. "
        + (f"The paper has {_cut(v['paper'])}. " if v["paper"] else "")
        + v["note"]
        for id, v in sorted(values, key=lambda pair: pair[1]["status"])
        if v["status"] != "confirmed"
    )
    for source in data["sources"]:
        yield from _source(source)


def _passages(claims: Mapping[str, Any]) -> Iterator[str]:
    ids: dict[str, dict[str, None]] = defaultdict(dict)  # several claims may share a passage
    for status in ("lost", "changed", "moved", "found"):
        for id, claim in claims.items():
            for passage in claim["passages"]:
                if passage["status"] == status and (status != "found" or passage["note"]):
                    place = f", at {_place(passage)}" if passage["file"] else ""
                    ids[f"{status}{place}. {passage['note']}"][id] = None
    yield from (f"{', '.join(own)}: {trouble}" for trouble, own in ids.items())
    yield from (f"{id}: it has no anchor." for id, claim in claims.items() if not claim["passages"])


def _source(source: Mapping[str, Any]) -> Iterator[str]:
    items = source["coverage"]
    gaps = [item for item in items if not item["claims"] and not item["reason"]]
    claimed = sum(bool(item["claims"]) for item in items)
    if items:
        yield (
            f"{source['path']} has {len(items)} numbered statements, equations and table cells: "
            f"{claimed} with a claim, {len(items) - claimed - len(gaps)} with a reason for none, "
            f"{len(gaps)} with neither."
        )
    yield from _some(f"{_place(item)}: {item['name']} has no claim." for item in gaps)
    if total := sum((scan := source["scan"] or {}).values()):
        yield (
            f"Of {total} relations in {source['path']}, the scan refutes {scan['refuted']} and "
            f"leaves {scan['open']} open."
        )
    unclaimed_first = sorted(source["findings"], key=lambda finding: bool(finding["claims"]))
    yield from _some(map(_finding, unclaimed_first))
    yield from (f"warning: {warning}" for warning in source["warnings"])


def _finding(finding: Mapping[str, Any]) -> str:
    ids = ", ".join(id.partition(":")[2] for id in finding["claims"]) or "no claim"
    return f"{_place(finding)} ({ids}): {_cut(finding['source'])}"


def _cut(formula: str) -> str:
    return formula if len(formula) <= _LONGEST else f"{formula[: _LONGEST - 3]}..."


def _place(entry: Mapping[str, Any]) -> str:
    return f"{entry['file']}:{entry['first_line']}"


def _counted(statuses: Iterable[str]) -> str:
    return ", ".join(f"{n} {status}" for status, n in Counter(statuses).most_common()) or "none"


def _some(entries: Iterable[str]) -> Iterator[str]:
    listed = list(entries)
    yield from (f"  {entry}".rstrip() for entry in listed[:_MOST])
    if len(listed) > _MOST:
        yield f"  and {len(listed) - _MOST} more, which --json lists"
