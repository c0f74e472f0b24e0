import re

import matplotlib.pyplot as plt
import nbformat
import openpyxl
import pandas as pd
import pytest
from nbclient.exceptions import CellExecutionError
from nbconvert import get_exporter
from python_calamine import CalamineWorkbook

from rugbylab._core.folders import NOTEBOOKS
from rugbylab.reports import page
from rugbylab.reports.sources import describe_source

NAMES = ["=1+1", "{=1+1}", "<b>", "$x_{", "https://example.org", "007"]


@pytest.fixture
def report():
    report = page.Report("<b>", "<b>", summary=NAMES, notes=NAMES, methods="<b>")
    report.add_section("<b>", "<b>")
    report.add_table("Names", pd.DataFrame({"=A1": NAMES, "<b>": 1.5}, index=NAMES))
    report.add_figure(plt.subplots()[1], "A figure")
    return report


def test_names_stay_text_on_the_page(report, monkeypatch):
    shown = []
    monkeypatch.setattr(page, "display", lambda data, **_: shown.append(data))
    report.show()
    report.show_methods()
    markup = "".join(data.get("text/html", "") for data in shown)
    assert "<b>" not in markup and "&lt;b&gt;" in markup
    assert re.search(r"rugbylab \d", shown[-1]["text/plain"])


def test_each_column_can_have_its_own_decimals(monkeypatch):
    shown, report = [], page.Report("Title", "Source")
    monkeypatch.setattr(page, "display", lambda data, **_: shown.append(data))
    table = pd.DataFrame({"a": [1234.56, None], "b": 0.12345, "c": 7})
    report.add_table("Figures", table, {"a": 1})
    report.show()
    cells = re.findall("<td[^>]*>(.*?)</td>", shown[1]["text/html"])
    assert cells == ["1,234.6", "0.123", "7", "–", "0.123", "7"]
    with pytest.raises(ValueError, match="'d' is not a column"):
        report.add_table("Figures", table, {"d": 1})


def test_names_stay_text_in_excel_and_no_file_is_replaced(report, tmp_path):
    (tmp_path / "results.xlsx").write_text("my work")
    saved = report.save_tables(tmp_path / "results.xlsx")
    assert (tmp_path / "results.xlsx").read_text() == "my work"
    assert saved.name == "results (2).xlsx"
    with CalamineWorkbook.from_path(saved) as workbook:
        rows = workbook.get_sheet_by_name("Names", load_merged_cells=False).to_python()
    assert rows == [["", "=A1", "<b>"], *([name, name, 1.5] for name in NAMES)]


@pytest.mark.parametrize(
    "path", sorted(NOTEBOOKS.glob("templates/*.ipynb")), ids=lambda path: path.stem
)
def test_each_template_becomes_an_offline_page_without_code(path):
    notebook = nbformat.read(path, as_version=4)
    assert notebook.cells[0].source.startswith("# Change this cell only")
    text, resources = get_exporter("coach")().from_notebook_node(notebook)
    assert resources["output_extension"] == ".html"
    for wanted in ["In plain words", "<table", "data:image/png", "<h2>Methods", "seed"]:
        assert wanted in text
    assert 1 <= re.search("<ul>.*?</ul>", text)[0].count("<li>") <= 3
    assert "p = 0.000" not in text
    assert re.search("(Real|Simulated) data: ", text)
    assert not re.search(r'<script|<link|src="http|FILE =|nbconvert', text)


def test_a_notebook_without_a_report_is_refused():
    with pytest.raises(ValueError, match="no report"):
        get_exporter("coach")().from_notebook_node(nbformat.v4.new_notebook())


def test_the_courses_data_keeps_its_credit():
    assert "Weaving" in describe_source("training_load")
    assert describe_source("training_load.csv") == "Data: training_load.csv"


def test_a_date_in_a_files_name_is_kept_and_a_missing_folder_is_named(report, tmp_path):
    saved = report.save_tables(tmp_path / "results 14.03.2024")
    assert saved.name == "results 14.03.2024.xlsx"
    with pytest.raises(FileNotFoundError, match=r"no folder .*nowhere"):
        report.save_page(tmp_path / "nowhere" / "page")


def test_the_page_and_excel_round_alike_and_never_show_a_p_of_zero(tmp_path):
    report = page.Report("Title", "Source")
    table = pd.DataFrame({"Gap": 1.2345, "p (adjusted)": 1e-9}, ["kicks_from_hand"])
    report.add_table("Wins: a / b", table, {"Gap": 1})
    cells = re.findall("<t[dh] [^>]*>(.*?)</t[dh]>", report.to_html())
    assert cells == ["kicks from hand", "1.2", "&lt;0.001"]
    sheet = openpyxl.load_workbook(report.save_tables(tmp_path / "a")).worksheets[1]
    assert [cell.value for cell in sheet[2]] == ["kicks_from_hand", 1.2345, 1e-9]
    assert sheet["B2"].number_format == "#,##0.0"
    assert "<0.001" in sheet["C2"].number_format


def test_the_command_stops_with_a_mistakes_own_words_and_no_traceback():
    def fail(notebook, resources):
        raise CellExecutionError("42 lines", "Mistake", "WORKERS is 0.")

    exporter = get_exporter("coach")()
    exporter.register_preprocessor(fail, enabled=True)
    with pytest.raises(SystemExit, match=r"^WORKERS is 0\.$"):
        exporter.from_notebook_node(nbformat.v4.new_notebook())
