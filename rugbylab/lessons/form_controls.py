"""The parts of a template's form: its files, its columns' roles and its settings."""

import ast
import html
import itertools
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd
import traitlets

from rugbylab._core.checks import as_list
from rugbylab._core.columns import name_key
from rugbylab.lessons.controls import WHOLE_LABEL, TickBoxes, choice, tick
from rugbylab.lessons.live import close_all
from rugbylab.reports.markup import table_markup, tag
from rugbylab.reports.templates.analysis import RESULTS, Analysis
from rugbylab.reports.templates.settings import FLAG, LABELS, PATH, Setting, Settings
from rugbylab.reports.templates.template import Template

MOST_FILES, MOST_CHOICES, MOST_COLUMNS, FIRST_ROWS = 300, 100, 500, 5

Control = tuple[widgets.Widget, Callable[[Any], Any]]  # and how to read its value


def files_nearby(template: Template) -> list[str]:
    """List what the template could open in this folder and the next, newest first."""

    def inside(folder: Path) -> Iterator[Path]:
        paths = itertools.islice(folder.glob("[!.~_]*"), MOST_FILES)
        return (path for path in paths if path != RESULTS)

    top = list(inside(Path()))
    paths = [
        *top,
        *(path for folder in top if folder.is_dir() for path in inside(folder)),
    ]
    files = [p for p in paths if p.suffix.lower() in template.endings and p.is_file()]
    files.sort(key=lambda path: path.stat().st_mtime, reverse=True)
    folders = [f"{p.parent.as_posix()}/" for p in files if template.reads_folders]
    return [*dict.fromkeys(folders), *(path.as_posix() for path in files[:MOST_FILES])]


def table_preview(table: pd.DataFrame) -> str:
    """Show a table's first rows."""
    top = table.iloc[:FIRST_ROWS, :MOST_COLUMNS].astype(object)
    cells = top.map(lambda v: f"{v:.10g}" if isinstance(v, float) else str(v))
    cells = cells.map(lambda text: text.removesuffix(" 00:00:00")).mask(top.isna(), "")
    return table_markup(cells.rename(columns=str, index=lambda _: "").rename_axis(None))


def notes_markup(notes: list[str]) -> str:
    """List what the reader left out or changed."""
    return f'<div class="scroll">{tag("ul", notes)}</div>' if notes else ""


def words(markup: str = "") -> widgets.HTML:
    """Make a place for HTML in which a pair of $ is not maths."""
    place = widgets.HTML(markup)
    place.add_class("mathjax_ignore")
    place.add_class("tex2jax_ignore")
    return place


def button(label: str, action: Callable[[], None], style: str = "") -> widgets.Button:
    layout = {"width": "max-content", "max_width": "95%"}
    made = widgets.Button(description=label, button_style=style, layout=layout)
    made.on_click(lambda _: action())
    return made


def row(*parts: widgets.Widget) -> widgets.HBox:
    layout = {"flex_flow": "row wrap", "flex": "none", "align_items": "center"}
    return widgets.HBox(parts, layout=layout)


def text_box(label: str, value: str = "", width: int = 90) -> widgets.Text:
    """Make a box that reports its text on Enter, or when it is left."""
    layout = {"width": f"{width + 7 * len(label)}px", "margin": "2px 14px 2px 2px"}
    return widgets.Text(
        value,
        description=label,
        continuous_update=False,
        style=WHOLE_LABEL,
        layout=layout,
    )


def refill(box: widgets.Box, parts: Sequence[widgets.Widget]) -> None:
    """Replace a box's parts, and free the old ones."""
    old, box.children = box.children, parts
    for part in old:
        close_all(part)


class FileMenus(widgets.HBox):
    """Menus of the files nearby and of a workbook's sheets, and a box for any other."""

    def __init__(
        self, open_file: Callable[..., None], again: Callable[[], None]
    ) -> None:
        super().__init__(layout={"flex_flow": "row wrap"})
        self._open, self._again, self._showing = open_file, again, ""

    def show(self, analysis: Analysis) -> None:
        file = analysis.settings[analysis.template.file.name]
        files = [
            file,
            *(name for name in files_nearby(analysis.template) if name != file),
        ]
        sheets, sheet = analysis.sheets(), analysis.settings["READING"].get("sheet")
        if self._showing == (showing := repr([files, sheets, sheet])):
            return
        menus = [choice("File", [(str(name), n) for n, name in enumerate(files)], 0)]
        menus[0].observe(lambda moved: self._open(files[moved["new"]]), "value")
        if len(sheets) > 1:
            menus.append(choice("Sheet", sheets, sheet if sheet in sheets else None))
            menus[1].observe(lambda moved: self._open(file, moved["new"]), "value")
        path = text_box("or type a path", width=220)
        path.observe(lambda typed: self._open(typed["new"].strip(" \"'")), "value")
        refill(self, [*menus, path, button("Look again", self._again)])
        self._showing = showing


class RoleMenus(widgets.VBox):
    """A menu for each column. They last while the columns do, so that focus stays."""

    def __init__(self, assign: Callable[[Hashable, str], None]) -> None:
        super().__init__(layout={"max_height": "330px", "overflow": "auto"})
        self._assign, self._is_drawing = assign, False
        self.menus: dict[Hashable, widgets.Dropdown] = {}

    def show(self, roles: pd.DataFrame, labels: list[str]) -> None:
        roles = roles.head(MOST_COLUMNS)
        if list(roles.index) != list(self.menus):
            self.menus = {name: self._menu(name) for name in roles.index}
            refill(
                self,
                [row(m, words()) for m in self.menus.values()],
            )
        self._is_drawing = True
        for line, (role, why) in zip(self.children, roles.to_numpy(), strict=True):
            menu, remark = line.children
            if list(menu.options) != labels:
                menu.options = labels
            menu.value, remark.value = role, html.escape(why)
        self._is_drawing = False

    def _menu(self, name: Hashable) -> widgets.Dropdown:
        # ipywidgets 7 would read a description as HTML, and 8 would show the escapes.
        label = str(name).replace("<", "‹").replace("$", "＄")
        style, layout = (
            {"description_width": "200px"},
            {"width": "420px", "flex": "none"},
        )
        menu = widgets.Dropdown(description=label, style=style, layout=layout)

        def chosen(change: Any) -> None:
            if not self._is_drawing:
                self._assign(name, change["new"])

        menu.observe(chosen, "value")
        return menu


class LabelBoxes(widgets.VBox):
    """Boxes for each recording's player and session. Empty ones keep the file's own."""

    value = traitlets.Dict()

    def __init__(
        self, label: str, names: Sequence[str], given: Mapping[str, Any]
    ) -> None:
        self._given = {name_key(name): list(labels) for name, labels in given.items()}
        self._boxes = {
            name: [
                text_box(what, str(own or ""), 120)
                for what, own in zip(
                    ["Player", "Session"],
                    self._given.get(name_key(name), ["", ""]),
                    strict=False,
                )
            ]
            for name in names
        }
        lines = [
            row(words(html.escape(name)), *boxes) for name, boxes in self._boxes.items()
        ]
        heading = words(f"{label}, where the files don't give them rightly:")
        layout = {"width": "100%", "max_height": "260px", "overflow": "auto"}
        super().__init__([heading, *lines], layout=layout)
        self._read()
        for box in itertools.chain(*self._boxes.values()):
            box.observe(self._read, "value")

    def _read(self, change: Any = None) -> None:
        typed = {
            n: [b.value.strip() or None for b in bs] for n, bs in self._boxes.items()
        }
        self.value = {
            name: (*labels, *self._given.get(name_key(name), [])[2:])  # and any date
            for name, labels in typed.items()
            if any(labels)
        }


class SettingControls(widgets.HBox):
    """A control for each setting. Each lasts while it is right, so that focus stays."""

    def __init__(self, change: Callable[[Settings], None]) -> None:
        super().__init__(layout={"flex_flow": "row wrap"})
        self._change = change
        self.controls: dict[str, widgets.Widget] = {}
        self._showing: dict[str, str] = {}

    def show(
        self, listed: Sequence[Setting], data: pd.DataFrame, now: Settings
    ) -> None:
        for setting in filter(lambda setting: setting.label, listed):
            options = setting.choices(data, now) if setting.choices else None
            if self._showing.get(setting.name) != repr([options, now[setting.name]]):
                self._replace(setting, now[setting.name], options)
        self.children = list(self.controls.values())

    def _replace(
        self, setting: Setting, value: Any, options: Sequence[Any] | None
    ) -> None:
        def changed(moved: Any) -> None:
            self._showing[setting.name] = repr([options, read(moved["new"])])
            self._change({setting.name: read(moved["new"])})

        if setting.name in self.controls:
            close_all(self.controls[setting.name])
        control, read = _control(setting, value, options)
        control.observe(changed, "value")
        if options is not None and not len(options):
            control.layout.display = "none"
        self.controls[setting.name] = control
        self._showing[setting.name] = repr([options, value])


def _control(setting: Setting, value: Any, options: Sequence[Any] | None) -> Control:
    if setting.kind is FLAG:
        return tick(setting.label, value), bool
    if options is None or len(options) > MOST_CHOICES:
        return _typed(setting, value)
    if setting.kind is LABELS:
        return LabelBoxes(setting.label, options, value), dict
    if isinstance(value, dict):
        return _typed(setting, value)
    return (_ticks if setting.is_a_list else _menu)(setting, value, options)


def _typed(setting: Setting, value: Any) -> Control:
    def read(text: str) -> Any:
        if not text.strip():
            return setting.default
        try:
            return (
                text.strip() if setting.kind is PATH else ast.literal_eval(text.strip())
            )
        except (ValueError, SyntaxError):
            return text.strip()  # a name, or else the setting's check will refuse it

    is_short = setting.kind.accepts(1000) and not setting.kind.accepts("a")
    shown = "" if value in (None, {}, []) else str(value)
    return text_box(setting.label, shown, 90 if is_short else 240), read


def _ticks(setting: Setting, value: Any, options: Sequence[Any]) -> Control:
    given = {name_key(name): name for name in as_list(value or [])}
    others = [given[key] for key in given if key not in map(name_key, options)]
    known = {str(option).replace("<", "‹"): option for option in [*options, *others]}
    ticked = [shown for shown, option in known.items() if name_key(option) in given]
    boxes = TickBoxes(setting.label, list(known), ticked)
    return boxes, lambda shown: [known[name] for name in shown] or setting.default


def _menu(setting: Setting, value: Any, options: Sequence[Any]) -> Control:
    values = [None, *options] if setting.default is None else list(options)
    if name_key(value) not in map(name_key, values):
        values.append(value)
    shown = [("–" if v is None else str(v), place) for place, v in enumerate(values)]
    place = list(map(name_key, values)).index(name_key(value))
    return choice(setting.label, shown, place), values.__getitem__
