"""The rules that every committed notebook keeps. nbval runs them."""

import base64
import io
import re

import nbformat
import numpy as np
import pytest
from PIL import Image
from refresh import METADATA, clean, refresh

from rugbylab._core.folders import NOTEBOOKS
from rugbylab.lessons.cells import LESSONS, exercise_in, is_solution
from rugbylab.lessons.live import WIDGET_VIEW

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
    code = [cell for cell in cells if cell.cell_type == "code"]
    for position, cell in enumerate(code):
        assert is_solution(cell.source) == ("solution" in cell.metadata.get("tags", []))
        if is_solution(cell.source):
            assert cell.metadata.jupyter.source_hidden and not cell.outputs
        elif exercise := exercise_in(cell.source):
            assert cell.outputs[-1].data["text/plain"].startswith("Not attempted")
            assert len(cell.outputs) == 1, "a blank reuses one of the lesson's names"
            solution = next(c for c in code[position:] if is_solution(c.source))
            assert f"assert exercises.{exercise}.check(" in solution.source


def write(path, source):
    cell = nbformat.v4.new_code_cell(source)
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path)


def test_refresh_leaves_a_still_picture_in_place_of_a_widget(tmp_path):
    path = tmp_path / "lesson.ipynb"
    write(
        path, "from rugbylab.lessons.start_here import widgets\nwidgets.draw_a_line()"
    )
    refresh(path)
    picture, caption = nbformat.read(path, as_version=4).cells[0].outputs
    assert set(picture.data) == {"image/png", "text/plain"}
    assert (
        caption.data["text/plain"]
        == "▶ A still picture. Run the cell for its controls."
    )


def test_refresh_leaves_a_failing_notebook_alone(tmp_path):
    path = tmp_path / "lesson.ipynb"
    write(path, "1 / 0")
    before = path.read_bytes()
    with pytest.raises(Exception, match="ZeroDivisionError"):
        refresh(path)
    assert path.read_bytes() == before


def test_shrinking_a_picture_keeps_its_flat_areas_exact():
    pixels = np.random.default_rng(0).integers(0, 256, (60, 60, 3), dtype=np.uint8)
    pixels[:20], pixels[20:40] = (242, 242, 242), (0, 114, 178)
    Image.fromarray(pixels).save(png := io.BytesIO(), "png")
    data = {"image/png": base64.b64encode(png.getvalue()).decode()}
    output = nbformat.v4.new_output("display_data", data)
    clean(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output])]))
    small = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"])))
    assert small.mode == "P"
    assert (np.asarray(small.convert("RGB"))[:40] == pixels[:40]).all()


# Lesson 00 comes first, and lesson 10 follows any one of the others.
METHODS = [path for path in LESSONS if path.name[:2] not in ("00", "10")]


@pytest.mark.parametrize("path", METHODS, ids=lambda path: path.stem)
def test_the_map_gives_each_lessons_own_prerequisites(path):
    opening = nbformat.read(path, as_version=4).cells[0].source
    needed = re.findall(r"\[lesson (\d\d)\]", opening.partition("**First do**")[2])
    the_map = (NOTEBOOKS / "00_start_here.ipynb").read_text("utf-8")
    assert f"({path.name}) | {', '.join(needed)} |" in the_map


def test_the_tour_links_to_every_lesson():
    tour = (NOTEBOOKS / "tour.ipynb").read_text("utf-8")
    assert [path.name for path in LESSONS if f"({path.name})" not in tour] == []
