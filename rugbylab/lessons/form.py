"""The form that the five templates share: from a club's file to a saved page."""

import base64
import html
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from rugbylab.lessons import form_controls as parts
from rugbylab.lessons.form_controls import button, refill, row, words
from rugbylab.lessons.live import live_box, show_live, still_caption
from rugbylab.lessons.notebook import set_up
from rugbylab.reports.markup import tag
from rugbylab.reports.page import Report
from rugbylab.reports.templates.analysis import Analysis
from rugbylab.reports.templates.mistakes import Mistake, as_lines
from rugbylab.reports.templates.roles import IGNORED
from rugbylab.reports.templates.settings import Settings

STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")
OUT_OF_DATE = "The form has changed since this page was made. Run this cell again."
SAVERS: dict[str, Callable[[Report, Path], Path]] = {
    "Save the page": Report.save_page,
    "Save Excel tables": Report.save_tables,
    "Save the figures": lambda report, place: report.save_figures(place)[0].parent,
}


def _nothing() -> None:
    """Do nothing, so that the form is only drawn again."""


class Form:
    """Pick a file, check its columns, answer any questions and save the page.

    Parameters
    ----------
    template : str
        "classifiers", "match_outcomes", "plsca", "epv" or "gps".
    settings : dict
        The first cell's variables, which are ``globals()`` in a template.
    """

    def __init__(self, template: str, settings: Mapping[str, object]) -> None:
        set_up()
        self.analysis = Analysis(template, settings)
        self._in_notebook: Report | None = None
        self._files = parts.FileMenus(
            self._doing(self.analysis.open), self._doing(_nothing)
        )
        self._settings = parts.SettingControls(self._doing(self.analysis.change))
        self._answers, self._checks = row(), words()
        self._rows, self._message, self._result, self._cell = (
            words() for _ in range(4)
        )
        self._roles = parts.RoleMenus(self._doing(self.analysis.assign))
        self._bar = widgets.IntProgress(max=3, layout={"display": "none"})
        self._again = row(
            button("Guess the roles again", self._doing(self.analysis.guess_again)),
            button("Back to the first cell", self._doing(self.analysis.start_again)),
        )
        self._buttons = row(
            button("Make the page", self._doing(self._press), "primary"),
            *(button(label, self._doing(self._press, label)) for label in SAVERS),
        )
        self._middle = widgets.VBox(
            [
                self._rows,
                self._checks,
                words(tag("h3", "2. Each column's role")),
                self._roles,
                words(tag("h3", "3. Settings")),
                self._settings,
                words(tag("h3", "4. The page")),
            ]
        )
        self.view = live_box(
            [
                words(tag("h3", "1. Your file")),
                self._files,
                self._middle,
                self._message,
                self._answers,
                self._buttons,
                self._bar,
                self._result,
                self._again,
                self._cell,
            ],
            STYLE,
        )
        self.view.add_class("rugbylab-form")
        self._doing(_nothing)()

    @property
    def settings(self) -> Settings:
        """The settings now in force, by the first cell's names."""
        return self.analysis.settings

    def report(self) -> Report:
        """Make the page from the present settings, as the form's buttons do."""
        try:
            self._in_notebook = self.analysis.report()
        except Mistake as mistake:
            self._say(mistake)
            raise
        return self._in_notebook

    def _ipython_display_(self) -> None:
        show_live(self.view)
        still = self._message.value or self._rows.value
        markup = f'<div class="mathjax_ignore tex2jax_ignore">{still}</div>'
        display({"text/html": markup, "text/plain": "The first rows."}, raw=True)
        display(still_caption("▶ Run the cell for the form."), raw=True)

    def _doing(self, action: Callable[..., object], *given: Any) -> Callable[..., None]:
        """Wrap what a control does, so that the form follows and mistakes are shown."""

        def act(*more: Any) -> None:
            before, self._result.value = repr(self.settings), ""
            self._say(None)
            self._progress(1, "Reading")
            with self._telling():
                action(*given, *more)
            with self._telling():
                self._draw()
            self._bar.layout.display = "none"
            if self._in_notebook and repr(self.settings) != before:
                self._in_notebook.withdraw(OUT_OF_DATE)

        return act

    @contextmanager
    def _telling(self, then: Callable[[], None] = _nothing) -> Iterator[None]:
        """Show any error in the form, since Jupyter hides those of a callback."""
        try:
            yield
        except Mistake as mistake:
            self._say(mistake, then)
        except Exception as error:
            self._say(Mistake(f"rugbylab itself went wrong: {error!r}"))
            self._bar.layout.display = "none"
            raise

    def _say(
        self, mistake: Mistake | None, then: Callable[[], None] = _nothing
    ) -> None:
        """Show a message, with a button for each answer, which then carries on."""

        def answer(changes: Settings) -> None:
            self.analysis.change(changes)
            then()

        text = html.escape(mistake.question) if mistake else ""
        box = f'<div class="rugbylab-message" role="alert">{text}</div>'
        self._message.value = box if text else ""
        answers = mistake.answers.items() if mistake else []
        buttons = [button(a, self._doing(answer, to), "warning") for a, to in answers]
        refill(self._answers, buttons)

    def _draw(self) -> None:
        analysis, is_read = self.analysis, False
        try:
            analysis.settle()
            with analysis.plainly():
                columns = analysis.columns()
                # A browser sends a choice by its position, so new roles go at the end.
                roles = [IGNORED, *analysis.template.roles(self.settings)]
                labels = [role.label for role in roles]
                self._roles.show(columns.of_columns(self.settings), labels)
                self._rows.value = parts.table_preview(columns.table)
                is_read, self._checks.value = True, ""
                data = analysis.data()
                self._settings.show(analysis.template.settings, data, self.settings)
            notes = parts.notes_markup(data.attrs.get("notes", []))
            self._checks.value = notes
            self._checks.value = notes + analysis.preview().sections_html()
        finally:
            for part in (self._middle, self._buttons):
                part.layout.display = None if is_read else "none"
            self._files.show(analysis)
            lines = tag("pre", "\n".join(as_lines(self.settings)))
            title = "These choices, written as a first cell"
            self._cell.value = f"<details><summary>{title}</summary>{lines}</details>"

    def _progress(self, step: int, doing: str) -> None:
        self._bar.value, self._bar.description = step, doing
        self._bar.layout.display = None

    def _press(self, saver: str | None = None) -> None:
        with self._telling(then=lambda: self._press(saver)):
            self._make(saver)

    def _make(self, saver: str | None) -> None:
        self.analysis.data()
        self._progress(2, "Analysing")
        report = self.analysis.report()
        self._progress(3, "Saving")
        kept, done = self.analysis.remember(), []
        if saver:
            with self.analysis.plainly():
                saved = SAVERS[saver](report, self.analysis.place_to_save())
            done.append(
                f"<b>Saved {html.escape(saved.as_posix())}</b>{_download(saved)}"
            )
        if kept.exists():
            done.append(f"Your choices are kept for next time, in {kept.name}.")
        page = html.escape(report.to_html())
        self._result.value = (
            f'<p role="status">{"<br>".join(done)}</p>'
            f'<iframe title="The page" sandbox srcdoc="{page}"></iframe>'
        )


def _download(path: Path) -> str:
    """Link to a copy, for a server that isn't this computer."""
    if not path.is_file():
        return ""
    content = base64.b64encode(path.read_bytes()).decode()
    link = f'href="data:application/octet-stream;base64,{content}"'
    return f' (<a download="{html.escape(path.name)}" {link}><u>download</u></a>)'
