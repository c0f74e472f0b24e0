"""Each platform's file names lead to the right student, and spreadsheets stay text."""

import io
import json
import zipfile

import pandas as pd
import pytest

from rugbylab.assignments import sheets
from rugbylab.assignments.submissions import Upload, read_uploads, sort_by_student

CLASS = {
    "123": "Ann Marie O'Neil",
    "1234": "Zoë Late",
    "4711": "Sam Jones",
    "4712": "Sam Jones",
    "lee": "",
    "ann.lee": "",
    "1": "",
}


def owners(*paths):
    placed, _ = sort_by_student([Upload(path, ()) for path in paths], CLASS, "epv")
    found = {upload.path: id for id, uploads in placed.items() for upload in uploads}
    return [found.get(path) for path in paths]


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("Ann Marie O'Neil_4711_assignsubmission_file_/work.ipynb", "123"),
        ("CW1/Zoe Late_123_assignsubmission_file_epv_123.ipynb", "1234"),  # a copy
        ("Sam Jones_9_assignsubmission_file/epv_4712.ipynb", "4712"),
        ("Sam Jones_4711_assignsubmission_file/work.ipynb", None),
        ("Annie O'Neil_9_assignsubmission_file/epv_123.ipynb", "123"),
        ("oneilannmarie_LATE_1234_4711_work-1.ipynb", "123"),
        ("latezoë_55_66_work.zip/a/epv_123.ipynb", "1234"),
        ("nobody_123_4711_work.ipynb", None),
        ("Task_1_1234_attempt_2027-03-01-14-05-59_epv_123.ipynb", "1234"),
        ("Task 1_ann.lee_attempt_2027-03-01-14-05-59_work.ipynb", "ann.lee"),
        ("epv_1234-1.ipynb", "1234"),
        ("epv_123 (1).ipynb", "123"),
        ("EPV_Ann.Lee.ipynb", "ann.lee"),
        ("epv_12345.ipynb", None),
        ("123 and 1234.ipynb", None),
        ("4711/Sam Jones_9_assignsubmission_file_epv_123.ipynb", "4711"),
    ],
)
def test_whose_file_it_is(path, owner):
    assert owners(path) == [owner]


def test_a_stranger_cannot_displace_a_students_own_upload():
    own, other = "oneilannmarie_5_6_epv_123.ipynb", "nickname_7_8_epv_123.ipynb"
    assert owners(own, other) == ["123", None]
    assert owners("one_5_6_epv_lee.ipynb", "two_7_8_epv_lee.ipynb") == [None, None]


def test_late_is_not_read_from_a_surname():
    assert Upload("latezoe_LATE_5_6_a.ipynb", ()).is_late("Zoë Late")
    assert Upload("Late/123.ipynb", ()).is_late("")
    assert not Upload("Zoë Late_5_assignsubmission_file/a.ipynb", ()).is_late(
        "Zoë Late"
    )
    assert not Upload("slateann_5_6_latest.ipynb", ()).is_late("Ann Slate")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("lee_5_999_b.ipynb", "lee_5_1000_a.ipynb"),
        (
            "T_1_attempt_2027-02-28-23-00-00_b.ipynb",
            "T_1_attempt_2027-03-01-09-00-00_a",
        ),
        ("epv_1.ipynb", "epv_1 (2).ipynb"),
    ],
)
def test_the_platforms_order_beats_the_files_dates(first, second):
    assert Upload(first, (2028,)).order < Upload(second, (2027,)).order


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_zips_inside_zips_are_read_and_nothing_is_unpacked(tmp_path):
    cell = {"cell_type": "code", "source": ["read('simulated_epv_", "4712.csv')"]}
    inner = {"b.ipynb": json.dumps({"cells": [cell]})}
    inner |= {"__MACOSX/b.ipynb": "", ".ipynb_checkpoints/b.ipynb": ""}
    download = tmp_path / "task 123.zip"
    download.write_bytes(zipped({"work.zip": zipped(inner), "1234.zip": b"cut off"}))
    placed, unplaced = sort_by_student(read_uploads(download), CLASS, "epv")
    assert [upload.path for upload in placed["4712"]] == ["work.zip/b.ipynb"]
    assert [upload.cells for upload in placed["1234"]] == [None]
    assert not unplaced and list(tmp_path.iterdir()) == [download]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ID\n007\n1e5\n", {"007": "", "1e5": ""}),
        ('id,name\n007,NA\n8,"Lee, Ann"\n', {"007": "NA", "8": "Lee, Ann"}),
        ("First name;Surname;ID number\nZoë;Late;12\n", {"12": "Zoë Late"}),
    ],
)
def test_a_class_list_is_read_as_text(tmp_path, text, expected):
    (tmp_path / "class.csv").write_text(text, encoding="cp1252")
    assert sheets.read_class(tmp_path / "class.csv") == expected


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("name,mark\nAnn,1\n", "needs a heading 'id'"),
        ("id,name\n7,Ann\n007,Bo\n", "row 3: the ID 007 is there twice"),
        ("id,name\n123/7,Ann\n", "row 2: '123/7' can't be an ID"),
        ("id,name\n7,Ann\n,Bo\n", "row 3: '' can't be an ID"),
        ("\n", "is empty"),
    ],
)
def test_a_bad_class_list_is_refused_by_row(tmp_path, text, problem):
    (tmp_path / "class.csv").write_text(text)
    with pytest.raises(ValueError, match=problem):
        sheets.read_class(tmp_path / "class.csv")


def test_the_rubric_survives_excel_and_refuses_impossible_marks(tmp_path):
    path = tmp_path / "rubric.csv"
    heading = "id;name;finding;uncertainty;limits;adjustment;comment\n"
    path.write_text(heading + "7;Ann;7,5;0;;-5;Good\n")
    marks = {"finding": 7.5, "uncertainty": 0, "adjustment": -5, "comment": "Good"}
    assert sheets.read_rubric(path, {"007": "Ann"}) == {"007": marks}
    path.write_text(heading + "7;Ann;11;0;;;\n")
    with pytest.raises(
        ValueError, match="row 2: finding must be a number from 0 to 10"
    ):
        sheets.read_rubric(path, {"007": "Ann"})


def test_no_name_becomes_a_formula(tmp_path):
    sheets.write(pd.DataFrame({"name": ["=1+1"], "change": [-5.0]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text("utf-8-sig").split()[1] == "'=1+1,-5"
