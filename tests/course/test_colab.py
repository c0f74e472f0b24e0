"""See a widget move on ipywidgets 7, as on Colab. `.ci/colab` runs this.

Colab's own page can't be had, so this uses the classic notebook, which matches it.
"""

import sys

import ipywidgets
import nbformat
import pytest
from playwright.sync_api import expect
from student import CHROMIUM, laptop, server

from rugbylab.lessons.cells import lesson_path

pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH"),
    pytest.mark.skipif(ipywidgets.__version__[0] != "7", reason="Needs ipywidgets 7"),
]

CLASSIC = [sys.executable, "-m", "nbclassic"]
# The page's last step in setting up is to ask the kernel for its widgets. One that is
# made before the answer comes may be missed, or loaded twice.
WATCH_FOR_THE_ANSWER = """window.WebSocket = class extends WebSocket {
    constructor(...options) {
        super(...options);
        this.addEventListener("message", ({data}) => {
            window.isReady ||= String(data).includes("comm_info_reply");
        });
    }
}"""


def test_a_slider_moves_the_picture(tmp_path):
    lesson = nbformat.read(lesson_path(5), as_version=4)
    sources = [cell.source for cell in lesson.cells if cell.cell_type == "code"]
    last = next(n for n, text in enumerate(sources) if "widgets.drop_a_player" in text)
    cells = [nbformat.v4.new_code_cell(text) for text in sources[: last + 1]]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=lesson.metadata)
    nbformat.write(notebook, tmp_path / "lesson.ipynb")

    with laptop() as page, server(tmp_path, CLASSIC, lab=False) as address:
        page.add_init_script(WATCH_FOR_THE_ANSWER)
        page.goto(f"{address['url']}notebooks/lesson.ipynb?token={address['token']}")
        page.wait_for_function("() => window.isReady")
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        cell = page.locator(".code_cell").nth(last)
        picture, still = (
            cell.locator("img.widget-image"),
            cell.locator(".rugbylab-still"),
        )
        expect(picture).to_have_js_property("naturalWidth", 900)
        expect(still).to_be_attached()
        expect(cell.locator("img:visible")).to_have_count(1)
        before = picture.get_attribute("src")
        cell.get_by_label("Player left out", exact=True).press("ArrowRight")
        expect(picture).not_to_have_attribute("src", before)
        expect(still).to_contain_text("Player left out: 2")
        expect(page.locator(".output_error, .output_stderr")).to_have_count(0)
