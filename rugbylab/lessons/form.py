"""The form that the five templates share: from a club's file to a saved page."""

import base64
import html
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from rugbylab.lessons import form_controls as parts
from rugbylab.lessons.controls import choice
from rugbylab.lessons.form_controls import button, refill, row, words
from rugbylab.lessons.live import live_box, show_live, still_caption
from rugbylab.lessons.notebook import set_up
from rugbylab.reports.markup import tag
from rugbylab.reports.page import Report
from rugbylab.reports.templates.analysis import Analysis
from rugbylab.reports.templates.mistakes import Mistake, as_lines

STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")
OUT_OF_DATE = "The form has changed since this page was made. Run this cell again."
SAVERS: dict[str, Callable[[Report, Path], Path]] = {
    "Save the page": Report.save_page,
    "Save Excel tables": Report.save_tables,
    "Save the figures": lambda report, place: report.save_figures(place)[0].parent,
}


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
        self._shown: dict[str, str] = {}  # what each part was last drawn from
        self._files, self._settings, self._answers = row(), row(), row()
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
            button("Make the page", self._doing(self._make), "primary"),
            *(button(label, self._doing(self._make, label)) for label in SAVERS),
        )
        self._middle = widgets.VBox(
            [
                self._rows,
                words(tag("h3", "2. Each column's role")),
                self._roles,
                words(tag("h3", "3. Settings")),
                self._settings,
            ]
        )
        self.view = live_box(
            [
                words(tag("h3", "1. Your file")),
                self._files,
                self._middle,
                self._again,
                self._message,
                self._answers,
                self._buttons,
                self._bar,
                self._result,
                self._cell,
            ],
            STYLE,
        )
        self.view.add_class("rugbylab-form")
        self._doing(lambda: None)()

    @property
    def settings(self) -> dict[str, Any]:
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
        still = self._message.value or self._shown["still"]
        markup = f'<div class="mathjax_ignore tex2jax_ignore">{still}</div>'
        display({"text/html": markup, "text/plain": "The first rows."}, raw=True)
        display(still_caption("▶ Run the cell for the form."), raw=True)

    def _doing(self, action: Callable[..., object], *given: Any) -> Callable[..., None]:
        """Wrap what a control does, so that the form follows and mistakes are shown."""

        def act(*more: Any) -> None:
            before, self._result.value = repr(self.settings), ""
            self._say(None)
            self._progress(1, "Reading")
            try:
                for step in (lambda: action(*given, *more), self._draw):
                    try:
                        step()
                    except Mistake as mistake:
                        self._say(mistake)
                        self._shown.pop("settings", None)  # undo what was typed
            except Exception as error:
                # Jupyter hides errors in callbacks, and the form would seem dead.
                self._say(Mistake(f"rugbylab itself went wrong: {error!r}"))
                raise
            finally:
                self._bar.layout.display = "none"
            if self._in_notebook and repr(self.settings) != before:
                self._in_notebook.withdraw(OUT_OF_DATE)

        return act

    def _draw(self) -> None:
        self._middle.layout.display = "none"
        try:
            self.analysis.settle()
        finally:
            self._draw_files()
            self._draw_cell()
        columns = self.analysis.columns()
        with self.analysis.plainly():
            labels = [role.label for role in columns.listed(self.settings)]
            self._roles.show(columns.of_columns(self.settings), labels)
            self._rows.value = self._shown["still"] = parts.table_preview(
                columns.table, []
            )
            self._middle.layout.display = None
            data = self.analysis.data()
            self._draw_settings()
            self._rows.value = parts.table_preview(
                columns.table, data.attrs.get("notes", [])
            )
            self._rows.value += self.analysis.preview().sections_html()

    def _is_new(self, part: str, *state: object) -> bool:
        """Say whether a part needs drawing again. One that doesn't keeps its focus."""
        before, self._shown[part] = self._shown.get(part), repr(state)
        return before != self._shown[part]

    def _draw_files(self) -> None:
        template, open_file = self.analysis.template, self._doing(self.analysis.open)
        file, sheet = (
            self.settings[template.file.name],
            self.settings["READING"].get("sheet"),
        )
        nearby = parts.files_nearby(template)
        files = [file, *(name for name in nearby if name != file)]
        sheets = self.analysis.sheets()
        if not self._is_new("files", files, sheets, sheet):
            return
        menu = choice("File", [(str(name), n) for n, name in enumerate(files)], 0)
        menu.observe(lambda moved: open_file(files[moved["new"]]), "value")
        controls = [menu]
        if len(sheets) > 1:
            controls.append(choice("Sheet", sheets, sheet if sheet in sheets else None))
            controls[1].observe(lambda moved: open_file(file, moved["new"]), "value")
        path = parts.text_box("or type a path", width=220)
        path.observe(lambda typed: open_file(typed["new"].strip(" \"'")), "value")
        refill(self._files, [*controls, path, button("Look again", self._doing(list))])

    def _draw_settings(self) -> None:
        shown = [s for s in self.analysis.template.settings if s.label]
        options = [
            s.choices and s.choices(self.analysis.data(), self.settings) for s in shown
        ]
        if self._is_new("settings", options, [self.settings[s.name] for s in shown]):
            controls = [
                parts.setting_control(
                    s, self.settings[s.name], known, self._doing(self._set, s.name)
                )
                for s, known in zip(shown, options, strict=True)
                if known is None or len(known)
            ]
            refill(self._settings, controls)

    def _draw_cell(self) -> None:
        lines = tag("pre", "\n".join(as_lines(self.settings)))
        title = "These choices, written as a first cell"
        self._cell.value = f"<details><summary>{title}</summary>{lines}</details>"

    def _set(self, name: str, value: object) -> None:
        self.analysis.change({name: value})

    def _say(self, mistake: Mistake | None) -> None:
        text = html.escape(mistake.question) if mistake else ""
        box = f'<div class="rugbylab-message" role="alert">{text}</div>'
        self._message.value = box if text else ""
        answers = mistake.answers.items() if mistake else []
        refill(
            self._answers,
            [
                button(a, self._doing(self.analysis.change, to), "warning")
                for a, to in answers
            ],
        )

    def _progress(self, step: int, doing: str) -> None:
        self._bar.value, self._bar.description = step, doing
        self._bar.layout.display = None

    def _make(self, saver: str | None = None) -> None:
        self.analysis.settle()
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
    link = f"data:application/octet-stream;base64,{base64.b64encode(path.read_bytes()).decode()}"
    return (
        f' (<a download="{html.escape(path.name)}" href="{link}"><u>download</u></a>)'
    )
