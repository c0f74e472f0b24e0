"""Work a lesson as a student does, in JupyterLab on a laptop's screen."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update"]
RUGBYLAB = [sys.executable, "-m", "rugbylab.cli", ".", "--no-solutions"]
PLAIN_JUPYTERLAB = [sys.executable, "-m", "jupyterlab"]
NOTEBOOK = "jupyterapp.shell.currentWidget.content"


@contextmanager
def server(folder, command, lab=True):
    """Start JupyterLab in a folder, with settings of its own. Give its address."""
    home = folder / f".jupyter-{time.monotonic_ns()}"
    home.mkdir(parents=True)
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    environment = os.environ | dict.fromkeys(places, str(home))
    environment["JUPYTER_DATA_DIR"] = str(folder / ".data")  # remembers what's trusted
    options = ["--no-browser", "--allow-root", "--log-level=ERROR"]
    if lab:
        options += ["--expose-app-in-browser", "--LabApp.news_url=None"]
        options += ["--LabApp.extension_manager=readonly"]
    process = subprocess.Popen(command + options, cwd=folder, env=environment)
    try:
        deadline = time.monotonic() + 120
        while not list(home.glob("jpserver-*-open.html")):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.2)
        yield json.loads(next(home.glob("jpserver-*.json")).read_text())
    finally:
        process.terminate()
        process.wait(60)


@contextmanager
def laptop(width=1280, height=720):
    """Give a browser's page."""
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        context = browser.new_context(viewport={"width": width, "height": height})
        context.set_default_timeout(90_000)
        yield context.new_page()
        browser.close()


class Student:
    """Opens a lesson, and then uses only the keyboard and the toolbar."""

    def __init__(self, page, address, lesson):
        self.page = page
        page.goto(f"{address['url']}lab/tree/{lesson}?token={address['token']}")
        self.wait()
        self.cell = page.locator(".jp-NotebookPanel:visible .jp-Cell.jp-mod-active")
        self.cell.locator("h1, .jp-InputPrompt").last.click()

    def wait(self):
        expect(self.page.get_by_text("| Idle")).to_be_visible()
        running = self.page.locator(".jp-InputPrompt", has_text="[*]")
        expect(running).to_have_count(0)

    @property
    def source(self):
        """The text of the selected cell."""
        return self.page.evaluate(f"{NOTEBOOK}.activeCell.model.sharedModel.source")

    @property
    def position(self):
        return self.page.evaluate(f"{NOTEBOOK}.activeCellIndex")

    def run(self, typed=None):
        """Press Shift+Enter, after replacing the cell's text if any is given."""
        position = self.position
        if typed is not None:
            self.page.keyboard.press("Enter")
            expect(self.cell.locator(".cm-focused")).to_be_visible()
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(typed)
        self.page.keyboard.press("Shift+Enter")
        self.page.wait_for_function(f"{NOTEBOOK}.activeCellIndex > {position}")
        self.wait()
        return self.page.locator(f".jp-Cell[data-windowed-list-index='{position}']")

    def run_until(self, pattern):
        """Run cells until the selected one matches, and leave that one unrun."""
        while not re.search(pattern, self.source):
            assert self.source, f"no cell has {pattern}"
            self.run()

    def select(self, cell):
        cell.locator(".jp-InputPrompt").click()

    def save(self):
        with self.page.expect_response(
            lambda r: r.request.method == "PUT" and ".ipynb" in r.url
        ):
            self.page.keyboard.press("ControlOrMeta+s")

    def hand_in(self, path):
        downloads = []
        self.page.context.on(
            "page", lambda tab: tab.on("download", lambda d: downloads.append(d))
        )
        self.page.on("download", lambda d: downloads.append(d))
        self.page.get_by_text("Hand in", exact=True).locator(
            "visible=true"
        ).first.click()
        deadline = time.monotonic() + 90
        while not downloads:
            assert time.monotonic() < deadline, "nothing was downloaded"
            self.page.wait_for_timeout(100)
        downloads[0].save_as(path)
