import io

import numpy as np
import pandas as pd
import pytest
import torch

from checks.errors import InputError
from checks.inputs.data import Selection, read_data

X = np.array([[0.5, 1200.25], [-1.5, 3.0], [2.0, -40.5], [0.25, 7.0], [9.0, 1.5], [-3.0, 2.0]])
Y = np.array([1.0, -2.5, 0.0, 4.0, 1.5, 3.0])
FRAME = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": Y})
CLEAN = FRAME.to_csv(index=False)
BODY = CLEAN.partition("\n")[2]
SEMICOLONS = CLEAN.replace(",", ";")


def read(tmp_path, content, label="y", **selection):
    path = tmp_path / "rows.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_data(path, Selection(label, **selection))


def by_numpy(**options):
    text = io.StringIO()
    np.savetxt(text, FRAME, **options)
    return text.getvalue()


SAVED = {
    "clean": (CLEAN, "y"),
    "tabs": (CLEAN.replace(",", "\t"), "y"),
    "decimal commas": (SEMICOLONS.replace(".", ","), "y"),
    "decimal commas between spaces": (CLEAN.replace(",", " ").replace(".", ","), "y"),
    "thousands": (SEMICOLONS.replace("1200.25", "1,200.25"), "y"),
    "byte-order mark and CRLF": ("\ufeff" + CLEAN.replace("\n", "\r\n"), "y"),
    "case and padding": (CLEAN.replace(",", " , ").upper(), "y"),
    "titles": ("Trees, by plot, in spring\nExported,2024,\n\n" + CLEAN, "y"),
    "a title as wide as the header": ("Trees, by plot, in spring\n" + CLEAN, "y"),
    "a wrapped name": ('"a\n(m)",b,y\n' + BODY, "y"),
    "an inch mark in a title": ('Pipes of 5", by plot\n\n' + CLEAN, "y"),
    "units": ("a,b,y\nm,kg,s\n" + BODY, "y"),
    "blank rows and comments": (CLEAN.replace("\n", "\n\n,,\n# a note\n"), "y"),
    "a delimiter after each row": (CLEAN.replace("\n", ",\n"), "y"),
    "an index": (FRAME.to_csv(), "y"),
    "numbered columns": (pd.DataFrame(FRAME.to_numpy()).to_csv(index=False), 2),
    "numbered columns and an index": (pd.DataFrame(FRAME.to_numpy()).to_csv(), "2"),
    "wavelengths": ("400,410,y\n" + BODY, "y"),
    "a repeated name": ("a,a,y\n" + BODY, "y"),
    "no header": (BODY, "x3"),
    "a title and no header": ("Trees\n" + BODY, "x3"),
    "numpy": (by_numpy(), "x3"),
    "numpy with a header": (by_numpy(header="a b y"), "y"),
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(kind, tmp_path):
    data = read(tmp_path, *SAVED[kind])
    assert (data.rows.tolist(), data.labels[:, 0].tolist()) == (X.tolist(), Y.tolist())


def test_one_column(tmp_path):
    assert read(tmp_path, "t\n0.5\n2\n", None).rows.tolist() == [[0.5], [2]]


@pytest.mark.parametrize(
    ("content", "selection", "cause"),
    [
        (CLEAN, {"label": "z"}, "no column 'z'.*a, b, y"),
        ("y,Y,y\n" + BODY, {}, "2 are called"),
        (CLEAN.replace("0.5,", ",", 1), {}, "line 2: a is empty"),
        (CLEAN.replace("0.5,", "about 1,", 1), {}, "line 2: a is 'about 1'"),
        (BODY.replace("0.5,", "about 1,", 1), {"label": None}, "line 1: x1 is 'about 1'"),
        (BODY.replace("0.5,", "NaN,", 1), {"label": None}, "line 1: x1 is NaN"),
        (CLEAN.replace(".", ","), {}, "6 cells.*line 1 names 3.*decimal commas"),
        ("t\n0,5\n2,5\n", {"label": None}, "decimal commas"),
        (CLEAN + ",".join(map(str, FRAME.sum())), {}, "line 8 is the sum"),
        (FRAME.assign(tree="oak").to_csv(index=False), {}, "'tree' must hold numbers.*--drop"),
        (FRAME.assign(y="oak").to_csv(index=False), {}, "--classes"),
        (CLEAN, {"columns": ["a", "y"]}, "not be the label too"),
        (CLEAN, {"drop": ["a", "b"]}, "must have a column"),
        (CLEAN, {"label": None, "classes": True}, "must have a label"),
        ("a,y\n0,1\n1,2\n", {"unit_rows": True}, "not be 0, as row 1"),
        ("a,y\n1,2\n", {}, "at least 2 rows"),
        ("a,y\n", {}, "no rows"),
        ("\n", {}, "empty"),
        (CLEAN.encode("utf-16"), {}, "CSV UTF-8"),
    ],
)
def test_what_is_doubtful_is_named(content, selection, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content, **selection)


def test_classes_are_one_hot_and_columns_are_chosen(tmp_path):
    text = FRAME.assign(tree=["oak", "NA", "oak", " oak", "1", "NA"]).to_csv(index=False)
    data = read(tmp_path, text, "tree", classes=True, columns=["y", "a"])
    assert data.labels.tolist() == np.eye(3)[[0, 1, 0, 0, 2, 1]].tolist()
    assert data.rows.tolist() == np.c_[Y, X[:, 0]].tolist()


def test_a_class_has_one_spelling(tmp_path):
    def classes(*names):
        return read(tmp_path, FRAME.assign(y=names).to_csv(index=False), classes=True)

    data = classes("caf\u00e9", "cafe\u0301", "1", "1.0", "a", "A")
    assert data.labels.argmax(axis=1).tolist() == [0, 0, 1, 1, 2, 3]
    assert data.notes == ["of the 4 classes, these have one row only: 'a', 'A'"]
    for other in ("Oak", "oak."):
        with pytest.raises(InputError, match=f"row 6 has '{other}' where another has 'oak'"):
            classes("oak", "elm", "oak", "elm", "oak", other)


def test_a_note_of_two_lines_in_the_first_row(tmp_path):
    table = FRAME.assign(note=["see\nbelow", *"abcde"])[["a", "note", "b", "y"]]
    assert read(tmp_path, table.to_csv(index=False), drop=["note"]).rows.tolist() == X.tolist()
    with pytest.raises(InputError, match="line 4: b is empty"):
        read(tmp_path, table.to_csv(index=False).replace("3.0,-2.5", ",-2.5"), drop=["note"])


def test_counters_and_repeats_are_pointed_out():
    notes = read_data(FRAME.assign(id=range(6)), Selection()).notes
    assert len(notes) == 1 and "'id' counts the rows" in notes[0]
    assert read_data(np.r_[X, X[:2]], Selection()).notes[0].startswith("repeated rows, here 2,")


def test_every_form_in_memory_and_npy_files(tmp_path):
    np.save(tmp_path / "x.npy", np.asfortranarray(X, ">f4"))
    np.save(tmp_path / "y.npy", Y)
    for source, label in [
        (FRAME, "y"),
        (FRAME[["a", "b"]], FRAME.y),
        (X.tolist(), Y.tolist()),
        (torch.tensor(X, requires_grad=True), torch.tensor(Y).bfloat16()),
        (FRAME.to_numpy(), "x3"),
        (tmp_path / "x.npy", str(tmp_path / "y.npy")),
    ]:
        data = read_data(source, Selection(label))
        assert (data.rows.tolist(), data.labels[:, 0].tolist()) == (X.tolist(), Y.tolist())


def test_scaling_happens_only_when_asked_for_and_changes_no_input():
    x = np.c_[X, np.full(6, 0.1)]
    rows = read_data(x, Selection(standardise=True)).rows
    assert rows == pytest.approx(np.c_[(X - X.mean(0)) / X.std(0), np.zeros(6)])
    unit = read_data(x, Selection(unit_rows=True)).rows
    assert unit == pytest.approx(x / np.linalg.norm(x, axis=1, keepdims=True))
    assert x[:, :2].tolist() == X.tolist()


@pytest.mark.parametrize(
    ("source", "label", "cause"),
    [
        (Y, None, "2-D"),
        ([[1], [2, 3]], None, "rectangular"),
        (X * 1j, None, "real numbers"),
        (FRAME.assign(b=pd.Timestamp(0)), None, "'b' must hold real numbers"),
        (FRAME.assign(b=[1, 2, None, 3, 4, 5]), None, "'b' .* index 2 is nan"),
        (np.ma.masked_less(X, 0), None, "masked"),
        (X, Y[:5], "a label each"),
        (FRAME, FRAME.y[::-1], "same index"),
        ("nowhere.npy", None, "cannot read nowhere.npy"),
    ],
)
def test_bad_arrays_are_refused(source, label, cause):
    with pytest.raises(InputError, match=cause):
        read_data(source, Selection(label))


def test_a_npy_file_is_never_unpickled_or_trusted_for_its_size(tmp_path):
    path = tmp_path / "x.npy"
    np.save(path, X)
    whole = path.read_bytes()
    np.save(path, np.array([[{}], [{}]]), allow_pickle=True)
    for content in (path.read_bytes(), whole[:-8], whole[:20], b"", CLEAN.encode()):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"numpy\.save"):
            read_data(path, Selection())
