"""A file gives the table that a clean one would, or an error that names the cause."""

import csv
import datetime
import io
import sys
import unicodedata
import zipfile
from contextlib import suppress
from pathlib import Path
from unittest.mock import MagicMock, Mock

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from rugbylab._core.notes import quiet_notes
from rugbylab._core.questions import Question
from rugbylab.data import read_table
from rugbylab.data.files import delimited, workbooks

CLEAN = """\
player,date,distance,share,tackles
Zoë Müller,2024-03-01,5234.5,0.45,12
O’Neill,2024-03-14,980.25,0.5,
P03 £,2024-04-02,-4.5,0.615,1200
"""
TABLE = pd.read_csv(io.StringIO(CLEAN)).astype({"date": "datetime64[us]"})
HEADER, *ROWS = CLEAN.splitlines()


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="squad.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return write_and_read


def swapped(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def dated(*dates):
    return swapped(CLEAN, *np.c_[TABLE["date"].astype(str), dates].ravel())


EUROPEAN = swapped(CLEAN, ",", ";", ".", ",")
SAME = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": '"' + swapped(EUROPEAN, ";", '","', "\n", '"\n"')[:-1],
    "thousands commas": swapped(CLEAN, "5234.5", '"5,234.5"', "1200", '"1,200"'),
    "thousands points": swapped(EUROPEAN, "5234", "5.234", "1200", "1.200"),
    "thousands spaces": swapped(EUROPEAN, "5234", "5\u00a0234", "1200", "1\u202f200"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Loads, 2024\n\n" + EUROPEAN,
    "padded title": "Loads,,,,\nExported,2024-05-01,,,\n" + CLEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("\n", "\n\n  \n,,,,\n"),
    "empty columns": "".join(f",{row},,\n" for row in [HEADER, *ROWS]),
    "separator ends the data rows": HEADER + "\n" + ",\n".join(ROWS) + ",\n",
    "spaces before quotes": swapped(CLEAN, ",5234.5", ', "5,234.5"'),
    "spaces": swapped(CLEAN, ",", " , ", "Zoë M", "Zoë\u00a0M"),
    **{mark: CLEAN.replace("0.5,", f"0.5,{mark}") for mark in ["n/a", "-", "#DIV/0!"]},
    "per cent": swapped(CLEAN, "0.45", "45%", "0.5", "50 %", "0.615", "61.5%"),
    "units": swapped(CLEAN, "4.5,", "4.5 m,", ".25,", ".25m,"),
    "minus sign": CLEAN.replace("-4.5", "−4.5"),
    "day first": dated("01/03/2024", "14/03/2024", "02/04/2024"),
    "month first": dated("3/1/24", "3/14/24", "4/2/24"),
    "dots": dated("01.03.2024", "14.03.2024", "02.04.2024"),
    "month names": dated("Fri 1st March 2024", "14-Mar-24", '"Apr 2, 2024"'),
    "Excel's day numbers": dated("45352", "45365", "45384"),
}


@pytest.mark.parametrize("form", SAME)
def test_reads_as_the_clean_file(read, form):
    assert_frame_equal(read(SAME[form]), TABLE)


LEFT_OUT = {
    "row 5: Total": CLEAN + "Total,,6210.25,,1212\n",
    "row 6: SD": CLEAN + "Mean,,1,2,3\nSD,,1,2,3\n",
    "row 6: Typed up by the analyst": CLEAN + "\nTyped up by the analyst\n",
    "row 3: player": "\n".join([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "row 2: -": "\n".join([HEADER, "-,,-,-,-", *ROWS]),
}


@pytest.mark.parametrize("named", LEFT_OUT)
def test_rows_that_are_not_data_are_left_out_by_name(read, named):
    with pytest.warns(UserWarning, match=named):
        table = read(LEFT_OUT[named])
    assert_frame_equal(table, TABLE)
    assert named in " ".join(table.attrs["notes"])


# The file, what its error says, the argument that settles it, and the last cell.
AMBIGUOUS = [
    ("a;b\nx;1,234\n", "row 2: '1,234' could be.*decimal=", {"decimal": "."}, 1234),
    ("a;b\nx;1,234\n", "decimal=", {"decimal": ","}, 1.234),
    ("a\tb\nx\t1.234\n", "decimal=", {"decimal": ","}, 1234),
    ('a,b\nx,"1,734"\ny,"1,802"\n', "decimal=", {"decimal": ","}, 1.802),
    ("a,b\nx,01/02/24\n", "day_first=", {"day_first": True}, pd.Timestamp(2024, 2, 1)),
    ("a,b\nx,01/02/24\n", "day_first=", {"day_first": False}, pd.Timestamp(2024, 1, 2)),
    ("a,b\nx,2024-01-13\ny,tbc\n", r"missing=.*text=\['b'\]", {"text": ["B"]}, "tbc"),
    ("Team:,A\nBy:,B\n\na,b\nx,1\ny,2\n", "header_row=4", {"header_row": 4}, 2),
    ("a,2023,2024\nx,1,2\n", "header_row=1", {"header_row": 1}, 2),
    ("a,b\n,kg\nx,90\ny,80\n", r"header_row=\[1, 2\]", {"header_row": [1, 2]}, 80),
    (
        "a,b\n1,Доди Тиразе\n".encode("cp1251"),
        "encoding=",
        {"encoding": "cp1251"},
        None,
    ),
]


@pytest.mark.parametrize(("content", "error", "options", "last"), AMBIGUOUS)
def test_the_error_names_the_argument_that_settles_it(
    read, content, error, options, last
):
    with pytest.raises(Question, match=f"(?s)squad.csv: .*{error}") as asked:
        read(content)
    for answer in asked.value.answers.values():
        with suppress(Question), quiet_notes():  # it may lead to the next question
            read(content, **answer)
    assert read(content, **options).iloc[-1, -1] == (last or "Доди Тиразе")


@pytest.mark.parametrize(
    ("content", "given", "answers"),
    [
        ("a,b\nx;y,1\nz,2\n", {"separator": ";"}, [{"separator": ","}]),
        ("a\tb\nx\t1\n", {"separator": "tab"}, [{"separator": "\t"}]),
        ("\na,b\nx,1\n", {"header_row": 1}, [{"header_row": 2}]),
        ("a,b\nx,13/01/24\n", {"day_first": False}, [{"day_first": True}]),
        ("a,b\nx,9 m\ny,5 km\n", {"text": "a"}, [{"text": ["a", "b"]}]),
        ("a,b\né,1\n".encode("utf-16"), {"encoding": "utf8"}, [{"encoding": "utf-16"}]),
    ],
)
def test_a_wrong_argument_is_answered_with_those_that_work(
    read, content, given, answers
):
    with pytest.raises(Question, match=r"squad\.csv") as asked:
        read(content, **given)
    assert list(asked.value.answers.values()) == answers
    assert list(read(content, **given | answers[0])) == ["a", "b"]


def test_no_answer_is_offered_for_a_row_that_must_be_mended(read):
    with pytest.raises(ValueError, match="Row 3 has 4 cells") as refused:
        read("a,b,c\nx,1,2\ny,5,234,2\nz,1,2\n")
    assert not isinstance(refused.value, Question)


@pytest.mark.parametrize(
    ("content", "error"),
    [
        ("", "empty"),
        ("\n \n,,\n", "empty"),
        ("a,b\n", "no rows"),
        ('a,b\nP\'1",1\n"x\ny",2\n"z,3\n', "Row 4 opens a quotation mark"),
        pytest.param("a" + "," * 100_000 + "\nb", "100,001 columns", id="too wide"),
        ("P01,1.5,2\nP02,2.5,3\n", "should hold the column names"),
        ("a,,c\nx,1,2\ny,3,4\n", "should hold the column names"),
        ("a,b,b\nx,1,2\n", "more than one column called 'b'"),
        ("a,b,c\nx,1,2\ny,5,234,2\nz,1,2\n", "Row 3 has 4 cells"),
        ("a,b,c\nx,1,\ny,5,234,\nz,1,\n", "Row 3 has 4 cells"),
        ("a,b,c\nx,1,2\nz,1,2\ny,1", "Row 4 has 2 cells"),
        ('a,b\nw,0\n"x,1\n"y,2\nz,3\n', "Row 3 opens a quotation mark"),
        ("a;b\nx;1.5\ny;2,5\n", "row 3: '2,5' is not a number with '.'"),
        ("a,b\nx,45%\ny,0.5\n", "row 3: '0.5' is not in the same unit"),
        ("a,b\nx,900 m\ny,5 km\n", "row 3: '5 km' is not in the same unit"),
        ("a,b\nx,13/01/2024\ny,01/13/2024\n", "row 3.*month first"),
        ("a,b\nx,31/02/2024\n", "not a date"),
        ("a,b\nx,2024-13-01\n", "not a date"),
        ("a,b\nx,2024-01-01\ny,2024-01-02\nz,tbc\n", "row 4: 'tbc' is not a date"),
    ],
)
def test_a_broken_file_is_refused(read, content, error):
    with pytest.raises(ValueError, match=error):
        read(content)


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("a,b\nx,007\ny,012\n", ["007", "012"]),
        ("a,b\nx,12345678901234567\n", ["12345678901234567"]),
        ("a,Round\nx,1\ny,2\nz,Final\n", ["1", "2", "Final"]),
        ("a,zone\nx,5m\ny,22m\n", ["5m", "22m"]),
        ("a,b\n1,JB\n2,NA\n", ["JB", "NA"]),
        ("a,b\n1,None\n2,Knee\n", ["None", "Knee"]),
        ("a,b\nx,24-12\ny,6-30\n", ["24-12", "6-30"]),
        ("a,b\nx,TRUE\ny,false\n", [True, False]),
        ("a,Possession %\nx,45%\ny,55%\n", [45, 55]),
        ('a,b\nx,"1,234"\ny,980\n', [1234, 980]),
        ("a,b\nx,1.234\n", [1.234]),
        ("a;b\n0,5;1 000,013\n", [1000.013]),
        ("a,b\n1,'x'\n2,\"y,\n z\"\n", ["'x'", "y,\n z"]),
        ("b,a\nJB,1\nSD,2\n", [1, 2]),
        ("b,a\nHalf,1\nTotal,2\nHalf,3\nTotal,4\n", [1, 2, 3, 4]),
        ("a,b\nx,13/01/2024 12:05 AM\n", [pd.Timestamp("2024-01-13 00:05")]),
        ("a,b\nx,2024-06-01T15:00:00+01:00\n", [pd.Timestamp("2024-06-01 14:00Z")]),
        ("a\n1.5\n2\n", [1.5, 2]),
    ],
)
def test_values_keep_their_meaning(read, content, column):
    assert read(content).iloc[:, -1].tolist() == column


def test_labels_get_one_spelling_unless_kept_as_text(read):
    content = "level,n\nSENIOR,1\nSenior,2\nSenior.,3\nAcademy,4\n"
    with pytest.warns(UserWarning, match="to mean 'Senior'"):
        assert read(content)["level"].tolist() == ["Senior"] * 3 + ["Academy"]
    assert read(content, text="level")["level"].nunique() == 4


def test_headings_over_groups_of_columns_are_joined(read):
    content = ",For,,Against,\nmatch,runs,kicks,runs,kicks\n1,2,3,4,5\n"
    with pytest.raises(ValueError, match="header_row="):
        read(content)
    names = ["match", "For runs", "For kicks", "Against runs", "Against kicks"]
    assert list(read(content, header_row=[1, 2])) == names


def test_a_column_without_a_name_or_without_data_is_kept(read):
    assert list(read(",a,b,c\nx,1,2,\ny,3,4,\n")) == ["column 1", "a", "b", "c"]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def test_without_pyarrow_parquet_says_what_to_install(tmp_path, monkeypatch):
    TABLE.to_parquet(tmp_path / "a.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(ValueError, match="pip install pyarrow"):
        read_table(tmp_path / "a.parquet")


def test_excel_and_parquet_give_the_same_table(tmp_path):
    TABLE.to_excel(
        tmp_path / "a.XLSX", index=False, startrow=3, startcol=2, engine="xlsxwriter"
    )
    TABLE.set_index("player").to_parquet(tmp_path / "a.parquet")
    assert_frame_equal(read_table(tmp_path / "a.XLSX"), TABLE)
    assert_frame_equal(read_table(tmp_path / "a.parquet"), TABLE)


@pytest.mark.parametrize("name", ["squad.xls", "squad.ods"])
def test_other_workbooks_give_the_same_table(name):
    """These were written by xlwt and odfpy."""
    assert_frame_equal(read_table(Path(__file__).with_name(name)), TABLE)


def test_a_workbooks_real_numbers_are_never_reread(tmp_path):
    rows = [["a", "b"], [1.234, "2,5"], ["12,5", 1.234]]
    table = read_table(workbook(tmp_path / "a.xlsx", Data=rows, Blank=[]))
    assert table.to_numpy().tolist() == [[1.234, 2.5], [12.5, 1.234]]


def test_one_of_several_sheets_must_be_named(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Notes=[["Hello"]], Data=[["a"], [1]])
    for options in [{}, {"sheet": "Dta"}]:
        with pytest.raises(
            Question, match=r"(?s)a\.xlsx.*'Notes', 'Data'.*sheet='Data'"
        ):
            read_table(path, **options)
    assert read_table(path, sheet="Data")["a"].tolist() == [1]


def test_a_name_merged_down_belongs_to_each_row(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["player", "runs"])
        sheet.merge_range("A2:A3", "P01")
        sheet.write_column(1, 1, [4, 5])
    assert read_table(tmp_path / "a.xlsx")["player"].tolist() == ["P01", "P01"]


def test_dates_that_excel_may_have_swapped_are_refused(tmp_path):
    rows = [["date"], [datetime.date(2024, 1, 2)], ["13/02/2024"]]
    with pytest.raises(ValueError, match=r"row 3.*swapped"):
        read_table(workbook(tmp_path / "a.xlsx", Data=rows))


def test_files_that_are_absent_or_not_what_they_say(read, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="cannot be opened as a workbook"):
        read(CLEAN, "a.xlsx")
    with pytest.raises(ValueError, match=r"a\.parquet"):
        read(CLEAN, "a.parquet")
    with pytest.raises(ValueError, match=r"must end in \.xlsx"):
        read(workbook(tmp_path / "a.xlsx", Data=[["a"], [1]]).read_bytes())


@pytest.mark.parametrize(
    ("name", "most"),
    [("a.csv", delimited.MOST_BYTES), ("a.xlsx", workbooks.MOST_BYTES)],
)
def test_too_large_a_file_is_refused_unread(tmp_path, monkeypatch, name, most):
    monkeypatch.delattr(delimited, "_decode")
    monkeypatch.delattr(workbooks, "CalamineWorkbook")
    with (tmp_path / name).open("wb") as file:
        file.truncate(most + 1)
    with pytest.raises(ValueError, match="the limit is"):
        read_table(tmp_path / name)


@given(
    numbers=st.lists(st.floats(-1e7, 1e7), min_size=1, max_size=5),
    decimals=st.integers(0, 4),
    marks=st.sampled_from([".", ",", ".,", ",.", ", ", ".'"]),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_any_countrys_numbers_come_back(
    tmp_path_factory, numbers, decimals, marks, separator, encoding
):
    swap = str.maketrans({".": marks[0], ",": marks[1:]})
    written = [f"{number:,.{decimals}f}".translate(swap) for number in numbers]
    path = tmp_path_factory.mktemp("table") / "a.csv"
    table = pd.DataFrame({"player": "Seán", "load": written, "rate": f"0{marks[0]}5"})
    table.to_csv(path, sep=separator, encoding=encoding, index=False)
    table = read_table(path)
    assert table["load"].tolist() == [round(number, decimals) for number in numbers]
    assert set(table["player"]) == {"Seán"}


@pytest.mark.parametrize("is_filled", [True, False])
def test_a_stray_cell_far_down_a_sheet_is_refused_unread(
    tmp_path, monkeypatch, is_filled
):
    path = tmp_path / "a.xlsx"
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Near").write_column(0, 0, ["a", 1])
        sheet = book.add_worksheet("Far")
        sheet.write_column(0, 0, ["a", 2])
        sheet.write(999_999, 29, "x" * is_filled, book.add_format({"border": 1}))
    assert read_table(path, sheet="Near")["a"].tolist() == [1]
    if is_filled:
        opened = workbooks.CalamineWorkbook.from_path(path)
        unloadable = MagicMock(sheet_names=opened.sheet_names)
        unloadable.get_sheet_by_name.side_effect = AssertionError("it was loaded")
        unloadable.__enter__.return_value = unloadable
        monkeypatch.setattr(
            workbooks, "CalamineWorkbook", Mock(from_path=lambda _: unloadable)
        )
        with pytest.raises(ValueError, match=r"30,000,000 cells.*'Far'.*far below"):
            read_table(path, sheet="Far")
    else:
        assert read_table(path, sheet="Far")["a"].tolist() == [2]


@pytest.mark.parametrize(("usual", "last"), [(100, 100), (2, 100)])
def test_too_many_cells_are_refused_before_they_are_split(
    read, monkeypatch, usual, last
):
    monkeypatch.delattr(delimited, "_split")
    content = (b"1," * (usual - 1) + b"1\n") * (delimited.MOST_CELLS // 100)
    with pytest.raises(ValueError, match="50,000,100 cells; the limit is"):
        read(content + b"1," * (last - 1) + b"1\n")


def test_a_small_workbook_with_a_huge_sheet_is_refused_unread(tmp_path):
    path = tmp_path / "a.xlsx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            "xl/worksheets/sheet1.xml", bytes(workbooks.MOST_UNPACKED_BYTES + 1)
        )
    with pytest.raises(ValueError, match="bytes in a sheet; the limit is"):
        read_table(path)


@pytest.mark.parametrize("sign", ["✓", "£", "±", "½", "−x", "é", "#✓"])
def test_signs_in_utf_8_are_never_taken_for_windows_1252(read, sign):
    table = read(f"{sign},b\n" + f"{sign},1\n" * 50)
    assert table[sign].tolist() == [sign] * 50


@given(
    rows=st.lists(st.lists(st.text('ab,;¦ "\n', max_size=4), max_size=4), max_size=5),
    separator=st.sampled_from(",;\t¦"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n"]),
)
def test_ragged_and_quoted_rows_split_into_the_cells_that_were_written(
    tmp_path_factory, rows, separator, quoting, end
):
    path, rows = tmp_path_factory.mktemp("table") / "a.csv", [["title"], *rows]
    with path.open("w", newline="", encoding="utf-8") as file:
        dialect = {"delimiter": separator, "quoting": quoting, "lineterminator": end}
        csv.writer(file, **dialect).writerows(rows)
    sheet = delimited.open_text(path, separator, None)
    for number, row in enumerate(rows, start=1):
        found = sheet.text[number]
        padding = [""] * (len(found) - len(row))
        assert found.tolist() == [cell.strip() for cell in row] + padding
        assert sheet.widths[number] == len(row) or not row
