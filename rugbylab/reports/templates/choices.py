"""Keep what was chosen in a template's form, in a small file beside the notebook.

The file also holds the first cell as it then was. So a line of the cell that has been
changed since then wins, and a cell that names another data file starts afresh.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from rugbylab._core.checks import as_list
from rugbylab.reports.templates.settings import Settings
from rugbylab.reports.templates.template import Template

VERSION = 1


def choices_file(template: Template) -> Path:
    return Path(f"{template.name}.settings.json")


def load_choices(template: Template, cell: Settings) -> Settings:
    """Return the saved choices that still stand, given the first cell's settings."""
    if not (saved := _saved(template).get(_key(template, cell))):
        return {}
    then, now = saved["cell"], _as_json(cell)
    chosen = {n: v for n, v in saved["form"].items() if n in now and then[n] == now[n]}
    if "READING" in chosen and saved.get("sizes") != _sizes(template, cell | chosen):
        chosen["READING"] = without_row_numbers(chosen["READING"])
    return chosen


def without_row_numbers(reading: Settings) -> Settings:
    """Forget any answer about "row 17", which is another row once a file changes."""
    rows = {
        key: as_list(reading[key]) for key in ("keep", "leave_out") if key in reading
    }
    return reading | {k: [n for n in v if isinstance(n, str)] for k, v in rows.items()}


def save_choices(template: Template, cell: Settings, settings: Settings) -> None:
    """Keep the settings that differ from the first cell's."""
    cell, saved = _as_json(cell), _saved(template)
    form = {n: value for n, value in _as_json(settings).items() if value != cell[n]}
    then = {name: cell[name] for name in form}
    entry = {"cell": then, "form": form, "sizes": _sizes(template, settings)}
    if not form and not saved:
        return
    content = {"rugbylab": VERSION, "choices": saved | {_key(template, cell): entry}}
    draft = choices_file(template).with_suffix(".draft")
    draft.write_text(json.dumps(content, indent=2, ensure_ascii=False), "utf-8")
    draft.replace(choices_file(template))


def _saved(template: Template) -> dict[str, dict[str, Settings]]:
    if not (path := choices_file(template)).exists():
        return {}
    try:
        content = json.loads(path.read_text("utf-8"))
        choices = content["choices"]
        is_ours = content["rugbylab"] == VERSION and all(
            entry["cell"].keys() == entry["form"].keys() for entry in choices.values()
        )
    except (ValueError, KeyError, TypeError, AttributeError):
        is_ours = False
    if not is_ours:
        raise ValueError(
            f"{path.name} should hold this form's choices, but it is damaged or from a "
            "newer rugbylab. Rename or delete it to start afresh."
        )
    return choices


def _sizes(template: Template, settings: Settings) -> list[int]:
    with suppress(OSError):  # the form will say that the files have gone
        return [path.stat().st_size for path in template.files(settings)]
    return []


def _key(template: Template, cell: Settings) -> str:
    return str(_as_json(cell)[template.file.name])


def _as_json(settings: Settings) -> dict[str, Any]:
    return json.loads(json.dumps(settings, default=str))
