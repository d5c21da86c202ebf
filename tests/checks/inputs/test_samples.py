import tracemalloc

import numpy as np
import pytest

from checks.errors import InputError
from checks.inputs import rows
from checks.inputs.samples import read_samples

THETA = np.arange(16) * np.pi / 8
Y = 1500 * np.cos(3 * THETA) + 0.5


def table(header="theta,y", row="{t:.9f},{y:.6f}"):
    rows = (
        row.format(t=t, y=y, d=np.degrees(t), z=t / 2 / np.pi)
        for t, y in zip(THETA, Y, strict=True)
    )
    return "\n".join([header, *rows]) + "\n"


def read(tmp_path, content, embedding="reflection"):
    path = tmp_path / "samples.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_samples(path, embedding)


SEMICOLONS = table("theta;y", "{t:.9f};{y:.6f}")
GROUPED = table("theta;y", "{t:.9f};{y:,.6f}")
SAVED = {
    "clean": table(),
    "semicolons": SEMICOLONS,
    "tabs": table().replace(",", "\t"),
    "spaces": table(" theta    y ", "{t:14.9f} {y:14.6f} "),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": table('"theta","y"', '"{t:.9f}","{y:.6f}"').replace(".", ","),
    "thousands": GROUPED,
    "thousands, swapped": GROUPED.translate(str.maketrans(".,", ",.")),
    "thousands, spaced": GROUPED.translate(str.maketrans(".,", ",\N{NO-BREAK SPACE}")),
    "typeset minus": table().replace("-", "−"),
    "byte-order mark and CRLF": "\ufeff" + table().replace("\n", "\r\n"),
    "CR": table().replace("\n", "\r"),
    "case and padding": table(" Theta , Y (mV) ", " {t:.9f} , {y:.6f} "),
    "blank rows and comments": table().replace("\n", "\n\n,\n# a note\n"),
    "other columns": table(",y,z,note,θ,", '1,{y:.6f},0,"a, b",{t:.9f},'),
    "short rows": table("theta,y,note"),
    "title": "Run 3, theta against y\n\n" + SEMICOLONS,
    "title in another encoding": ("Meßreihe\n" + table()).encode("cp1252"),
    "numpy": table("# theta y", "{t:.18e} {y:.18e}"),
    "a note of two lines": table("theta,note,y", '{t:.9f},"first\nsecond",{y:.6f}'),
    "a comment with quotes and commas": table().replace("\n", '\n# a,"b,c,d,e\n'),
    "a delimiter after each row": table(row="{t:.9f},{y:.6f},"),
    "rows of blanks": table().replace("\n", "\n  \n , \n"),
    "degrees": table("Theta (degrees),y", "{d:g},{y:.6f}"),
    "degree sign": table("theta [°],y", "{d:g},{y:.6f}"),
    "units row": table("theta,y\n(deg),V", "{d:g},{y:.6f}"),
    "turns": table("z,y", "{z},{y:.6f}"),
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(kind, tmp_path):
    target = read(tmp_path, SAVED[kind], "periodic")
    assert target.coefficients(range(8)) == pytest.approx([0.5, 0, 0, 750, 0, 0, 0, 0], abs=1e-5)


def test_z_is_reflected_by_default(tmp_path):
    rows = "".join(f"{z},{np.cos(3 * np.pi * z)}\n" for z in np.linspace(0, 1, 11))
    target = read(tmp_path, "z,y\n" + rows)
    assert (target.frequencies.tolist(), target.trusted_up_to) == ([0, 3], 9)


def test_declared_radians_may_go_round_twice(tmp_path):
    rows = "".join(f"{t},{np.sin(2 * t)}\n" for t in np.linspace(0, 4 * np.pi, 40))
    assert read(tmp_path, "theta_rad,y\n" + rows).coefficients(2) == pytest.approx(-0.5j)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table(row="{d:g},{y}"), "line 17.*337.5.*degrees"),
        (table(row="{z},{y}"), "call the column z"),
        (table("z,y"), r"line 5.*1\.1781.*outside"),
        (table() + "\n1.5,\n", "line 19: y is empty"),
        (table() + "1.5\n", "line 18: y is empty"),
        (table() + "Total,8\n", "line 18: theta is 'Total'"),
        (table() + "1,10³\n", "line 18: y is '10³'"),
        (table() + "1,nan\n", "line 18: y is nan"),
        (table() + "1,1e200\n", "line 18: y is 1e\\+200"),
        (table().replace(".", ","), "line 2 .*cells.*decimal commas"),
        (table("theta y w", "{t} {y}"), "line 2 .*2 cells.*3"),
        (table("theta,y,note") + '1,2,"open\n2,3,\n', "line 18 .*quotation"),
        (SEMICOLONS + "1;2,5\n", "line 3 .*0.392699082.*line 18 .*2,5"),
        (SEMICOLONS + "1;2,500\n", "line 18 has 2,500"),
        ("theta;y\n0;1\n2;1,500\n4;3\n5;1\n", "line 3.*1,500.*thousands"),
        ("theta;y\n0,5;1.000\n2;2.000\n", "line 2 .*1.0 .*line 2 .*0,5"),
        (table() + "1,2,3,4,5\n", "line 18 .*5 cells.*2"),
        (table() + "1,2,3\n", "line 18 .*than 2 cells"),
        (table("theta,y,note") + '1,2,"\n2,3,\n3,4,"\n', "line 18 .*quotation"),
        (table("theta,y,note") + '1,2,"a\nb"\n# c\n\n2,x,\n', "line 22: y is 'x'"),
        (table() + "#N/A,1\n", "line 18: theta is '#N/A'"),
        (table() + "1,-inf\n", "line 18: y is -inf"),
        (table() + "1,2\x005\n", "line 18: y .*plain number"),
        (table(row="{t},TRUE"), "line 2: y is 'True'"),
        (table("theta,y,Y"), "two named y"),
        (table("angle,value"), "no header.*line 1 .*'angle,value'"),
        (table("x,y,z", "{t},{y},{z}"), "no header"),
        ("theta,y\n", "no rows"),
        ("\n", "it is empty"),
        (table().encode("utf-16"), "save it as CSV UTF-8"),
    ],
)
def test_what_is_doubtful_is_named_with_its_line(content, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("module", "limit", "cause"),
    [(rows, "MAX_ROWS", "15 rows"), (rows, "MAX_BYTES", "15 bytes")],
)
def test_limits(module, limit, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(module, limit, 15)
    with pytest.raises(InputError, match=cause):
        read(tmp_path, table())


@pytest.mark.parametrize("before", ["", "theta,y\n" + "1,2\n" * 200], ids=["first", "later"])
def test_an_endless_line_is_refused_without_being_read(before, tmp_path):
    read(tmp_path, table())  # so that importing pandas is not counted
    path = tmp_path / "line.csv"
    path.write_text(before + "1," * 10**7)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="at most 1,000,000 characters"):
            read_samples(path, "periodic")
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 4
    finally:
        tracemalloc.stop()


def test_lines_and_decimal_marks_are_followed_from_block_to_block(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "_CELLS_AT_ONCE", 6)
    whole_degrees = "".join(f"{d};{np.cos(np.radians(d)):.9f}\n\n" for d in range(0, 360, 5))
    target = read(tmp_path, "theta_deg;y\n" + whole_degrees.replace(".", ",") + "\n" * 9)
    assert target.coefficients(1) == pytest.approx(0.5)
    with pytest.raises(InputError, match="line 18: y is 'x'"):
        read(tmp_path, table() + "1,x\n")
    with pytest.raises(InputError, match="line 18 has 2,5"):
        read(tmp_path, SEMICOLONS + "1;2,5\n")
    for good in range(4):  # wherever in a block the row falls
        with pytest.raises(InputError, match=f"line {18 + good} has .* cells"):
            read(tmp_path, table() + "1,2\n" * good + "1,2,3,4,5\n")
