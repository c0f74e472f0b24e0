"""Open the course as a student does: the rugbylab command, JupyterLab and Chromium."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")


@pytest.fixture
def server(tmp_path):
    """Start JupyterLab with settings of its own, and give its address and token."""
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    command = [sys.executable, "-m", "rugbylab.cli", str(tmp_path / "lessons")]
    options = ["--no-browser", "--allow-root", "--expose-app-in-browser"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    process = subprocess.Popen(
        command + options, env=os.environ | dict.fromkeys(places, str(tmp_path))
    )
    try:
        deadline = time.monotonic() + 120
        while not list(tmp_path.glob("jpserver-*-open.html")):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.2)
        yield json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())
    finally:
        process.terminate()
        process.wait(60)


def test_a_lesson_runs_with_live_widgets_and_rendered_maths(server, tmp_path):
    assert server["token"]
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        # JupyterLab draws only the cells in view, so make the view very tall.
        page = browser.new_page(viewport={"width": 1400, "height": 3000})
        page.goto(f"{server['url']}?token={server['token']}")
        expect(page.get_by_role("heading", name="00 · Start here").last).to_be_visible()

        page.goto(f"{server['url']}lab/workspaces/test/tree/05_plsca.ipynb")
        lesson = page.locator(".jp-NotebookPanel:visible")
        expect(lesson.locator("mjx-container").first).to_be_visible()
        expect(lesson.locator(".jp-RenderedImage img").nth(1)).to_be_visible()
        expect(lesson.get_by_text("model not found")).to_have_count(0)
        expect(lesson.locator("mjx-merror")).to_have_count(0)

        expect(page.get_by_text("| Idle")).to_be_visible()
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(8)")
        picture = lesson.locator("img.widget-image").first
        expect(picture).to_be_visible()
        before = picture.get_attribute("src")
        lesson.locator(".noUi-handle").first.press("ArrowRight")
        expect(picture).not_to_have_attribute("src", before)
        expect(picture).to_have_js_property("naturalWidth", 900)
        expect(lesson.locator(".widget-readout").first).to_have_text("2")
        page.screenshot(path=tmp_path / "lesson.png")
        browser.close()
