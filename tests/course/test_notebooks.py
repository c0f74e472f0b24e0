"""The rules that every committed notebook keeps. nbval runs them."""

import re

import nbformat
import pytest

from rugbylab.folders import NOTEBOOKS
from rugbylab.lessons.refresh import METADATA, WIDGET_VIEW, refresh

PATHS = sorted(p for p in NOTEBOOKS.rglob("*.ipynb") if "checkpoint" not in p.name)
each_notebook = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


@each_notebook
def test_is_clean(path):
    text = path.read_text(encoding="utf-8")
    notebook = nbformat.reads(text, as_version=4)
    nbformat.validate(notebook)
    assert len(text.encode()) <= 1_000_000
    assert notebook.metadata == METADATA
    assert WIDGET_VIEW not in text
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"
        if "image/png" in output.get("data", {}):
            assert output.metadata["image/png"]["alt"], "a figure has no description"


@each_notebook
def test_every_exercise_is_blank_and_has_a_silent_checked_solution(path):
    cells = nbformat.reads(path.read_text(encoding="utf-8"), as_version=4).cells
    is_solution = ["solution" in cell.metadata.get("tags", []) for cell in cells]
    for position, cell in enumerate(cells):
        check = re.search(r"exercises\.\w+\.check\(", cell.source)
        if is_solution[position]:
            assert check and f"assert {check[0]}" in cell.source
            assert cell.metadata.jupyter.source_hidden and not cell.outputs
        elif check and cell.cell_type == "code":
            assert cell.outputs[-1].data["text/plain"].startswith("Not attempted")
            assert is_solution[position + 1] and check[0] in cells[position + 1].source


def write(path, source):
    cell = nbformat.v4.new_code_cell(source)
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path)


def test_refresh_leaves_a_still_picture_in_place_of_a_widget(tmp_path):
    path = tmp_path / "lesson.ipynb"
    write(
        path, "from rugbylab.lessons.start_here import widgets\nwidgets.draw_a_line()"
    )
    refresh(path)
    (output,) = nbformat.read(path, as_version=4).cells[0].outputs
    assert set(output.data) == {"image/png", "text/plain"}


def test_refresh_leaves_a_failing_notebook_alone(tmp_path):
    path = tmp_path / "lesson.ipynb"
    write(path, "1 / 0")
    before = path.read_bytes()
    with pytest.raises(Exception, match="ZeroDivisionError"):
        refresh(path)
    assert path.read_bytes() == before
